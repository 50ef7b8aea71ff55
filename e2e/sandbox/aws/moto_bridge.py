"""Hands a call to moto, in this process. The AWS host names only pick moto's handler."""

import re
from typing import Any

from botocore.awsrequest import AWSPreparedRequest
from moto.core.botocore_stubber import BotocoreStubber
from moto.ec2.models import ec2_backends
from moto.iam.models import iam_backends
from moto.sqs.models import sqs_backends

from sandbox.aws.messages import Reply, not_emulated
from sandbox.aws.world import Invocation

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
