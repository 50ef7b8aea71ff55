"""Chooses who answers: the function that is named after the operation, or else moto.

Such a function is a stand-in, or in one of `MOTO_SERVICES` a mend of moto's own answer.
"""

from copy import deepcopy
from dataclasses import replace
from types import ModuleType

from botocore import xform_name

from sandbox.aws import (
    acm,
    autoscaling,
    ec2,
    eks,
    encode,
    events,
    iam,
    kms,
    moto_bridge,
    moto_pages,
    rds,
    route53,
    secretsmanager,
    service_quotas,
    sqs,
    sts,
    tag_index,
    waf,
)
from sandbox.aws.cloud_control import operations as cloud_control
from sandbox.aws.decode import check_constraints
from sandbox.aws.elbv2 import (
    balancers,
    capacity,
    listeners,
    quotas,
    rules,
    target_groups,
    targets,
    trust_stores,
)
from sandbox.aws.elbv2 import tagging as elb_tagging
from sandbox.aws.messages import Reply, not_emulated
from sandbox.aws.moto_bridge import MOTO_SERVICES
from sandbox.aws.s3 import buckets, documents, lifecycle, objects, policy, protection, tagging
from sandbox.aws.world import Invocation
from sandbox.records import CLOUD_CONTROL, TAG_INDEX

_STAND_INS: dict[str, list[ModuleType]] = {
    "s3": [buckets, documents, lifecycle, objects, policy, protection, tagging],
    "s3control": [tagging],
    "elbv2": [
        *(balancers, capacity, listeners, quotas, rules),
        *(elb_tagging, target_groups, targets, trust_stores),
    ],
    "acm": [acm],
    "autoscaling": autoscaling.MODULES,
    CLOUD_CONTROL: [cloud_control],
    "ec2": ec2.MODULES,
    "eks": eks.MODULES,
    "events": events.MODULES,
    "iam": iam.MODULES,
    "kms": [kms],
    "rds": rds.MODULES,
    "route53": route53.MODULES,
    "secretsmanager": [secretsmanager],
    "service-quotas": [service_quotas],
    "sqs": sqs.MODULES,
    "sts": [sts],
    TAG_INDEX: [tag_index],
    "wafv2": [waf],
}
# moto knows nothing of these stand-ins' resources, so its answers would mislead.
_WITHOUT_MOTO = ("autoscaling", CLOUD_CONTROL, "elbv2", "eks", "events", "route53", TAG_INDEX)


def perform(call: Invocation) -> Reply:
    if call.operation.service in MOTO_SERVICES:
        check_constraints(call.operation, call.params)
        return moto_pages.shortened(call, _answer)
    return _answer(call)


def _answer(call: Invocation) -> Reply:
    operation = call.operation
    if operation.service == "s3":
        buckets.admit(call)
    function = xform_name(operation.name)
    for module in _STAND_INS.get(operation.service, []):
        if handler := getattr(module, function, None):
            check_constraints(operation, call.params)
            # A copy, so that what a handler stores and edits never shows in the record of the call.
            result = handler(replace(call, params=deepcopy(call.params)))
            return result if isinstance(result, Reply) else encode.success(operation, result or {})
    if operation.service in _WITHOUT_MOTO and operation.name != "DescribeSSLPolicies":
        raise not_emulated(f"{operation.service} {operation.name}")
    return moto_bridge.forward(call)


def pretend(call: Invocation) -> Reply:
    """Answers a write without any lasting effect, and a read with nothing."""
    if not call.operation.is_write or call.operation.service not in _WITHOUT_MOTO:
        return encode.success(call.operation, {})
    # These replies describe the result, so the write is carried out on a throw-away copy.
    return perform(replace(call, world=call.world.fork(call.account)))
