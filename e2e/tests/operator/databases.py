"""What the tests of DBInstance and DBCluster share."""

import base64
import inspect
from functools import wraps
from urllib.parse import unquote, urlsplit

from sandbox import eventually
from tests.operator.kinds.rds import CLUSTER, INSTANCE
from tests.parallel import together

# Without a Lease to wait out, a restart after a kill is immediate.
RUN = ("run", "--poll", "1s", "--no-leader-election")
CONNECTED = {"writeConnectionSecretToRef": {"name": "connection"}}


def on_both(test):
    """Runs a test on both kinds in step, whatever kinds the run has selected."""
    run = together(test)

    @wraps(test)
    def both(**fixtures):
        run(kinds=[INSTANCE, CLUSTER], **fixtures)

    parameters = inspect.signature(run).parameters.values()
    both.__signature__ = inspect.Signature([each for each in parameters if each.name != "kinds"])
    return both


def connection(tenant, name="connection"):
    found = tenant.api.find("Secret", name, tenant.namespace) or {}
    return {key: base64.b64decode(value).decode() for key, value in found.get("data", {}).items()}


def can_log_in(tenant, kind, name):
    """Waits until the connection Secret has the password that the database has, and returns it."""

    def passwords():
        details = connection(tenant)
        in_uri = unquote(urlsplit(details.get("uri", "")).password or "")
        return {details.get("password"), in_uri, kind.password(tenant.account, name)}

    [password] = eventually(passwords, lambda found: len(found) == 1, what="a working password")
    return password


def passwords_sent(account, since=0):
    """The operation and the password of each of the operator's calls that has one."""
    calls = [call for call in account.writes(since) if "MasterUserPassword" in call.params]
    return [(call.operation, call.params["MasterUserPassword"]) for call in calls]


def stored_passwords(tenant):
    """The names of the Secrets in which Windlass keeps a password."""
    secrets = tenant.api.list("Secret", tenant.namespace)
    return [it["metadata"]["name"] for it in secrets if it["type"] == "windlass.dev/password"]


def facts(it):
    return it.status.get("atProvider", {})


def sends_nothing(it, since):
    """The operator has made no write since the mark, and two more reconciles make none."""
    it.passes()
    assert [(call.operation, call.params) for call in it.tenant.account.writes(since)] == []
