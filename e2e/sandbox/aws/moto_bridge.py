"""Hands a call to moto, in this process. The AWS host names only pick moto's handler."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from botocore.awsrequest import AWSPreparedRequest
from botocore.parsers import create_parser
from botocore.serialize import create_serializer
from moto.backends import get_backend
from moto.core.botocore_stubber import BotocoreStubber
from moto.ec2.models import ec2_backends
from moto.iam.models import iam_backends
from moto.sqs.models import sqs_backends

from sandbox.aws.messages import AwsError, Reply, not_emulated
from sandbox.aws.world import Invocation
from sandbox.records import Json

# The services that Windlass manages and that have no stand-in: moto holds all their state.
MOTO_SERVICES = ("acm", "kms", "rds", "secretsmanager")

_ERROR_CODE = re.compile(rb'<Code>([^<]+)</Code>|"__type": ?"(?:[^"#]*#)?([^"]+)"')
_SERVERS_OWN_HEADERS = {"date", "server", "status"}


def forward(call: Invocation) -> Reply:
    prefix = call.operation.model.service_model.endpoint_prefix
    is_global = prefix in ("iam", "route53")
    host = f"{prefix}.amazonaws.com" if is_global else f"{prefix}.{call.region}.amazonaws.com"
    headers = {name.lower(): value for name, value in call.request.headers}
    headers |= {"host": host, "x-moto-account-id": call.account}
    url = f"https://{host}{call.request.target}"
    prepared = AWSPreparedRequest(call.request.method, url, headers, call.request.body, False)
    try:
        answer = BotocoreStubber().process_request(prepared)
    except NotImplementedError:
        answer = None
    if answer is None:
        raise not_emulated(f"{call.operation.service} {call.operation.name}")
    return _reply(*answer)


def ask(call: Invocation, operation: str | None = None, /, **params: Any) -> Json:
    """moto's result, as boto3 would return it. A refusal is raised.

    Without `operation` it is the call itself that moto gets, with `call.params` as they now are.
    With it, it is that operation of the same service, with `params`.
    """
    if operation:
        model = call.operation.model.service_model.operation_model(operation)
        call = replace(call, operation=replace(call.operation, model=model), params=params)
    return result_of(call, forward(with_params(call, call.params)))


def with_params(call: Invocation, params: Json) -> Invocation:
    """The call as it would have arrived with these parameters."""
    serializer = create_serializer(call.operation.protocol, include_validation=False)
    sent = serializer.serialize_to_request(params, call.operation.model)
    body = urlencode(sent["body"]).encode() if isinstance(sent["body"], dict) else sent["body"]
    headers = call.request.headers.copy()
    headers.update(sent["headers"] | {"Content-Length": str(len(body))})
    return replace(call, request=replace(call.request, headers=headers, body=body), params=params)


def result_of(call: Invocation, reply: Reply) -> Json:
    answer = {"status_code": reply.status, "headers": reply.headers, "body": reply.body}
    parser = create_parser(call.operation.protocol)
    result: Json = parser.parse(answer, call.operation.model.output_shape)
    if reply.status >= 300:
        error = result["Error"]
        raise AwsError(reply.error or error["Code"], error.get("Message") or "", reply.status)
    result.pop("ResponseMetadata", None)
    return result


def backend(call: Invocation) -> Any:
    """moto's state of the call's service, in the caller's account and region."""
    return backends(call.operation.service)[call.account][call.region]


def backends(service: Any) -> Any:
    """moto's state of a service, by account and then by region."""
    return get_backend(service)


def ec2(call: Invocation) -> Any:
    """moto's EC2 in the caller's account and region."""
    return ec2_backends[call.account][call.region]


def free_addresses(call: Invocation, subnet: Any) -> int:
    """moto's count for one of its subnets, unless a test has set another."""
    return call.settings.get("free_addresses", {}).get(subnet.id, subnet.available_ip_address_count)


def iam(call: Invocation) -> Any:
    """moto's IAM in the caller's account."""
    return iam_backends[call.account]["aws"]


def sqs(call: Invocation) -> Any:
    """moto's SQS in the caller's account and region."""
    return sqs_backends[call.account][call.region]


def _reply(status: int, headers: Any, body: Any) -> Reply:
    content = body.encode() if isinstance(body, str) else body or b""
    kept = {k: str(v) for k, v in dict(headers).items() if k.lower() not in _SERVERS_OWN_HEADERS}
    return Reply(status, content, kept, _error_code(kept, content) if status >= 300 else None)


def _error_code(headers: dict[str, str], body: bytes) -> str | None:
    """The code as a client reads it."""
    if older := headers.get("x-amzn-query-error"):
        return older.partition(";")[0]
    found = _ERROR_CODE.search(body)
    return (found[1] or found[2]).decode() if found else None
