"""The errors behind the faults, in each service's own words."""

from sandbox.aws.decode import Operation
from sandbox.aws.identity import denial, refusal
from sandbox.aws.interference import Rule
from sandbox.aws.messages import AwsError
from sandbox.aws.world import Invocation
from sandbox.records import CLOUD_CONTROL, TAG_INDEX, Call

_THROTTLING = {
    "rest-xml": ("SlowDown", "Please reduce your request rate.", 503),
    "query": ("Throttling", "Rate exceeded", 400),
    "ec2": ("RequestLimitExceeded", "Request limit exceeded.", 503),
    "json": ("ThrottlingException", "Rate exceeded", 400),
    "rest-json": ("TooManyRequestsException", "Too Many Requests", 429),
}
_OWN_THROTTLING = {
    "sqs": ("RequestThrottled", "Request is throttled.", 403),
    TAG_INDEX: ("ThrottledException", "Rate exceeded", 400),
}
_CODES_FOR_500_AND_503 = {
    "rest-xml": ("InternalError", "ServiceUnavailable"),
    "query": ("InternalFailure", "ServiceUnavailable"),
    "ec2": ("InternalError", "Unavailable"),
    "json": ("InternalFailure", "ServiceUnavailable"),
    "rest-json": ("ServerException", "ServiceUnavailableException"),
}
_OWN_CODES_FOR_500 = {"kms": "KMSInternalException", "secretsmanager": "InternalServiceError"}


def throttling(operation: Operation) -> AwsError:
    return AwsError(*_OWN_THROTTLING.get(operation.service, _THROTTLING[operation.dialect]))


def error_for(invocation: Invocation, call: Call, rule: Rule) -> AwsError:
    operation = invocation.operation
    match call.fault:
        case "throttle":
            return throttling(operation)
        case "server-error":
            internal, unavailable = _CODES_FOR_500_AND_503[operation.dialect]
            internal = _OWN_CODES_FOR_500.get(operation.service, internal)
            if rule.injected["server-error"] % 2:
                return AwsError(internal, "We encountered an internal error.", 500)
            return AwsError(unavailable, "The service is unavailable.", 503)
        case "expire":
            return refusal(operation.dialect, "expired")
        case "deny":
            prefix = operation.model.service_model.signing_name
            action = (
                f"{'cloudformation' if call.service == CLOUD_CONTROL else prefix}:{operation.name}"
            )
            return denial(operation.dialect, invocation.caller, action, call.resource)
        case _:
            return AwsError(**rule.error)
