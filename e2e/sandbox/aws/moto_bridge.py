"""Hands a call to moto, in this process. The AWS host names only pick moto's handler."""

import re
from typing import Any

from botocore.awsrequest import AWSPreparedRequest
from moto.core.botocore_stubber import BotocoreStubber
from moto.ec2.models import ec2_backends

from sandbox.aws.messages import Reply, not_emulated
from sandbox.aws.world import Invocation

_ERROR_CODE = re.compile(rb'<Code>([^<]+)</Code>|"__type": ?"(?:[^"#]*#)?([^"]+)"')
_SERVERS_OWN_HEADERS = {"date", "server", "status"}


def forward(call: Invocation) -> Reply:
    prefix = call.operation.model.service_model.endpoint_prefix
    host = f"{prefix}.amazonaws.com" if prefix == "iam" else f"{prefix}.{call.region}.amazonaws.com"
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


def _reply(status: int, headers: Any, body: Any) -> Reply:
    content = body.encode() if isinstance(body, str) else body or b""
    kept = {k: str(v) for k, v in dict(headers).items() if k.lower() not in _SERVERS_OWN_HEADERS}
    found = _ERROR_CODE.search(content) if status >= 300 else None
    return Reply(status, content, kept, (found[1] or found[2]).decode() if found else None)
