"""Web ACL associations. The ACLs themselves are moto's."""

from typing import Any

from moto.wafv2.models import wafv2_backends

from sandbox.aws.elbv2.state import Balancer
from sandbox.aws.messages import require
from sandbox.aws.world import Invocation
from sandbox.records import Json

_MISSING = "AWS WAF couldn't perform the operation because your resource doesn't exist."


def associate_web_acl(call: Invocation) -> None:
    balancer = _balancer(call, "WAFUnavailableEntityException")
    require(call.params["WebACLArn"] in _acls(call), _MISSING, "WAFNonexistentItemException")
    balancer.web_acl = call.params["WebACLArn"]


def disassociate_web_acl(call: Invocation) -> None:
    _balancer(call, "WAFNonexistentItemException").web_acl = None


def get_web_acl_for_resource(call: Invocation) -> Json:
    acl = _acls(call).get(_balancer(call, "WAFNonexistentItemException").web_acl)
    if acl is None:
        return {}
    return {"WebACL": {name: value for name, value in acl.to_dict().items() if value is not None}}


def _acls(call: Invocation) -> Any:
    return wafv2_backends[call.account][call.region].wacls


def _balancer(call: Invocation, code_if_missing: str) -> Balancer:
    arn = call.params["ResourceArn"]
    require(
        ":loadbalancer/app/" in arn, f"The ARN isn't valid: {arn}", "WAFInvalidParameterException"
    )
    require(arn in call.elb.balancers, _MISSING, code_if_missing)
    return call.elb.balancers[arn]
