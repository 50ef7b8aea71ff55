"""The Resource Groups Tagging API: an index of tags across services, which may be wrong."""

import re
from collections.abc import Callable, Collection
from functools import partial

from moto.core.resource_tagging import make_tag_matcher, match_resource_type

from sandbox.aws import moto_tags, tags
from sandbox.aws.cloud_control.state import tags_by_arn
from sandbox.aws.ec2.tagging import by_arn as ec2_resources
from sandbox.aws.eks.clock import region as eks_region
from sandbox.aws.events.state import Buses
from sandbox.aws.iam.state import entities
from sandbox.aws.messages import require
from sandbox.aws.moto_bridge import MOTO_SERVICES
from sandbox.aws.route53.state import dns
from sandbox.aws.sqs.state import Queues
from sandbox.aws.world import GLOBAL_REGION, Invocation
from sandbox.records import Json

TagsByArn = dict[str, dict[str, str]]

_INVALID = "InvalidParameterException"
_BUCKET = "arn:aws:s3:::"
_UNTYPED = {"s3": "bucket", "sns": "topic", "sqs": "queue"}
_FILTERS = {"TagFilters", "ResourceTypeFilters"}
_PAGING = {"PaginationToken", "ResourcesPerPage", "TagsPerPage"}


def get_resources(call: Invocation) -> Json:
    params, asked = call.params, call.params.get("ResourceARNList")
    if asked:
        message = "ResourceARNList cannot be used with filters or with pagination parameters"
        require(not params.keys() & (_FILTERS | _PAGING), message, _INVALID)
        for arn in asked:
            require(arn.startswith("arn:") and arn.count(":") >= 5, f"{arn} is no ARN", _INVALID)
    has_tags = make_tag_matcher(params.get("TagFilters"))
    types = params.get("ResourceTypeFilters")
    found = [
        {"ResourceARN": arn, "Tags": tags.listed(held)}
        for arn, held in sorted(_indexed(call, asked and set(asked)).items())
        if has_tags(held) and match_resource_type(":".join(type_of(arn)), types)
    ]
    token = None
    if not asked:
        size = params.get("ResourcesPerPage", 50)
        found, token = call.page(found, params.get("PaginationToken") or None, size)
    return {"ResourceTagMappingList": found, "PaginationToken": token or ""}


def type_of(arn: str) -> tuple[str, str]:
    """The service and the resource type. The ARNs of S3, SNS and SQS leave the type out."""
    service, path = arn.split(":", 5)[2::3]
    return service, _UNTYPED.get(service, re.split("[/:]", path)[0])


def present_tags(call: Invocation, service: str, arns: Collection[str] | None = None) -> TagsByArn:
    """A copy of the tags of what the index covers of a service, by its name in ARNs."""
    if service == "s3":
        found = _buckets(call, arns)
    elif service == "cloudcontrolapi":
        found = tags_by_arn(call.world, call.account, call.region)
    else:
        found = _SERVICES[service](call) if service in _SERVICES else {}
    return {arn: dict(held) for arn, held in found.items() if not arns or arn in arns}


def _indexed(call: Invocation, asked: set[str] | None) -> TagsByArn:
    live = tags_by_arn(call.world, call.account, call.region)
    for service in {arn.split(":")[2] for arn in asked} if asked else ("s3", *_SERVICES):
        live |= present_tags(call, service, asked)
    # What has lost all its tags stays listed, unlike what never had any.
    known = call.world.indexed.setdefault((call.account, call.region), {})
    known |= {arn: held for arn, held in live.items() if held or arn in known}
    keeps_deleted = call.settings.get("index_keeps_deleted")
    overrides = call.settings.get("index_overrides", {})
    shown = {
        arn: overrides.get(arn, known.get(arn) if keeps_deleted or arn in live else None)
        for arn in asked or known.keys() | overrides.keys()
    }
    return {arn: held for arn, held in shown.items() if held is not None}


def _buckets(call: Invocation, arns: Collection[str] | None) -> TagsByArn:
    everyones = call.world.buckets
    named = (everyones.get(arn.removeprefix(_BUCKET)) for arn in arns or everyones)
    place = (call.account, call.region)
    return {each.arn: each.tags for each in named if each and (each.owner, each.region) == place}


def _elb(call: Invocation) -> TagsByArn:
    elb = call.elb
    sorts = (elb.balancers, elb.groups, elb.listeners, elb.rules)
    return {arn: sort[arn].tags for sort in sorts for arn in sort}


def _eks(call: Invocation) -> TagsByArn:
    clusters = eks_region(call).clusters.values()
    return {each.arn: each.tags for cluster in clusters for each in cluster.with_children()}


def _iam(call: Invocation) -> TagsByArn:
    if call.region != GLOBAL_REGION:
        return {}
    iam = entities(call)
    # Roles are not indexed.
    covered = [*iam.policies.values(), *iam.profiles.values(), *iam.providers.values()]
    return {each.arn: iam.tags.get(each.arn, {}) for each in covered}


def _zones(call: Invocation) -> TagsByArn:
    zones = dns(call).zones.values() if call.region == GLOBAL_REGION else ()
    return {f"arn:aws:route53:::hostedzone/{zone.id}": zone.tags for zone in zones}


def _queues(call: Invocation) -> TagsByArn:
    return {each.attributes["QueueArn"]: each.tags for each in call.state(Queues).by_name.values()}


def _rules(call: Invocation) -> TagsByArn:
    return {arn: rule.tags for arn, rule in call.state(Buses).by_arn().items()}


_SERVICES: dict[str, Callable[[Invocation], TagsByArn]] = {
    "ec2": ec2_resources,
    "eks": _eks,
    "elasticloadbalancing": _elb,
    "events": _rules,
    "iam": _iam,
    "route53": _zones,
    "sqs": _queues,
    **{service: partial(moto_tags.by_arn, service) for service in MOTO_SERVICES},
}
