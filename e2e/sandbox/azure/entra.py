"""A stand-in for the token endpoint. A key of the gateway's is a client id and its secret."""

import base64
import json

from sandbox.aws.identity import Identities, Principal
from sandbox.aws.messages import Reply, Request
from sandbox.azure.names import tenant_of

_SCOPE = "https://storage.azure.com/.default"
_JSON = {"Content-Type": "application/json"}


def token_for(account: str, client_id: str) -> str:
    claims = json.dumps({"tid": tenant_of(account), "appid": client_id}).encode()
    return f"e30.{base64.urlsafe_b64encode(claims).decode().rstrip('=')}.unsigned"


def bearer(identities: Identities, request: Request) -> Principal | None:
    try:
        claims = base64.urlsafe_b64decode(request.headers["Authorization"].split(".")[1] + "==")
        return identities.principals.get(json.loads(claims)["appid"])
    except (LookupError, ValueError):
        return None


def issue(client: Principal | None, request: Request) -> Reply:
    """A workload's federated token is the key's secret too."""
    proof = request.form.get("client_secret") or request.form.get("client_assertion")
    if not client or request.path.split("/")[1] != tenant_of(client.account):
        return refusal(400, 700016)
    if client.revoked or proof != client.key.secret:
        return refusal(401, 7000215)
    if request.form.get("scope") != _SCOPE:
        return refusal(400, 70011)
    token = token_for(client.account, client.key.id)
    fields = {"token_type": "Bearer", "expires_in": 3599, "ext_expires_in": 3599}
    return Reply(200, json.dumps(fields | {"access_token": token}).encode(), dict(_JSON))


def refusal(status: int, code: int) -> Reply:
    description = f"AADSTS{code}: Refused. Trace ID: 0 Timestamp: 2026-01-01 00:00:00Z"
    fields = {"error": "invalid_client", "error_description": description, "error_codes": [code]}
    return Reply(status, json.dumps(fields).encode(), dict(_JSON), str(code))
