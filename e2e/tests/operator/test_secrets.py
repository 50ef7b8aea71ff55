"""Secrets stay secret, tenants stay apart, and text stays text."""

import base64

import pytest

from sandbox import ApiError, seed
from tests.operator.kinds import BUCKET, LOAD_BALANCER
from tests.operator.kinds.bucket import setting
from tests.operator.kinds.elb import Balancer, listener
from tests.operator.tenant import RUN, unique
from tests.parallel import together

MARKUP = """</ID><a b="c">&amp; ]]> '%0A+&Action=Delete é"""


def signing_in(tenant, reference):
    urls = ("issuer", "authorizationEndpoint", "tokenEndpoint", "userInfoEndpoint")
    oidc = dict.fromkeys(urls, "https://id.example.com") | {"clientId": "app"}
    secure = listener(
        protocol="HTTPS",
        certificateArns=[seed.certificate(tenant.account)],
        defaultAuthenticate={"oidc": oidc | {"clientSecretRef": reference}},
    )
    return tenant.make(LOAD_BALANCER, listeners=[secure])


def test_nothing_secret_shows_at_the_loudest_log_level(tenant, operator):
    operator.stop()
    since = len(operator.log())
    operator.start(*RUN, env={"RUST_LOG": "trace"})
    account, client_secret = tenant.account, unique("client-secret")
    tenant.config.set_spec(assumeRoleChain=[{"roleARN": account.role("r")}])
    tenant.api.put_secret(tenant.namespace, "oidc", secret=client_secret)
    with account.fail("ValidationError", message=client_secret, operation="CreateListener"):
        it = signing_in(tenant, {"name": "oidc", "key": "secret"})
        it.stalled("RefusedByCloud")
    it.ready()
    bucket = tenant.make(BUCKET).ready()
    sessions = {call.access_key for call in account.calls()}
    assert len(sessions) > 1

    wrong = unique("wrong-secret")
    tenant.put_credentials(account.credentials_file.replace(account.key.secret, wrong))
    bucket.stalled("InvalidCredentials")
    tenant.put_credentials(f"{account.key.secret} {wrong}")
    bucket.stalled("InvalidCredentials", saying="line 1")

    log = operator.log()[since:]
    assert "DEBUG" in log
    told = str([log, *((each.get(), each.events()) for each in (it, bucket, tenant.config))])
    secrets = [client_secret, wrong, account.key.secret, *sessions]
    stored = (client_secret, account.credentials_file)
    encoded = [base64.b64encode(each.encode()).decode() for each in stored]
    assert [each for each in [*secrets, *encoded, "x-amz-security-token"] if each in told] == []


def test_a_secret_of_another_namespace_cannot_be_read(tenant, neighbour):
    neighbour.api.put_secret(neighbour.namespace, "oidc", secret="theirs")
    for reference in (
        {"namespace": neighbour.namespace, "name": "oidc"},
        {"name": f"../../{neighbour.namespace}/secrets/oidc"},
        {"name": f"oidc,metadata.namespace={neighbour.namespace}"},
    ):
        with pytest.raises(ApiError, match="clientSecretRef"):
            signing_in(tenant, reference | {"key": "secret"})
    it = signing_in(tenant, {"name": "oidc", "key": "secret"})
    it.wait("Reconciling", saying=f"Secret {tenant.namespace}/oidc does not exist")
    assert tenant.account.writes() == []


@together
def test_only_a_secret_that_the_object_controls_is_written_or_removed(tenant, neighbour, kind):
    def publishing(reference):
        return tenant.make(kind, spec={"writeConnectionSecretToRef": reference})

    for elsewhere in ({"namespace": neighbour.namespace, "name": "aws"}, {"name": "../aws"}):
        with pytest.raises(ApiError, match="writeConnectionSecretToRef"):
            publishing(elsewhere)

    first = publishing({"name": "details"}).ready()
    before = tenant.api.get("Secret", "details", tenant.namespace)
    second = publishing({"name": "details"})
    second.stalled("SecretNotOwned")
    second.set_spec(writeConnectionSecretToRef=None).ready()
    assert tenant.api.get("Secret", "details", tenant.namespace) == before

    taken = {"metadata": {"ownerReferences": None}, "stringData": {"arn": "mine now"}}
    after = tenant.api.patch("Secret", "details", taken, tenant.namespace)
    first.stalled("SecretNotOwned")
    first.set_spec(writeConnectionSecretToRef=None).ready()
    assert tenant.api.get("Secret", "details", tenant.namespace) == after


def test_a_reference_does_not_reach_another_namespace(tenant, neighbour):
    theirs = neighbour.make(BUCKET).ready()
    it = tenant.make(BUCKET, logging={"targetBucketRef": {"name": theirs.name}})
    it.wait("Reconciling", reason="ReferenceNotFound")
    theirs.delete().gone()


def test_markup_stays_text_in_xml_and_in_query_strings(tenant):
    rules = [{"id": MARKUP, "filter": {"prefix": MARKUP}, "expiration": {"days": 1}}]
    bucket = tenant.make(BUCKET, lifecycleRules=rules).ready()
    [rule] = setting(tenant.account, "bucket_lifecycle_configuration", bucket.name, "Rules")
    assert (rule["ID"], rule["Filter"]) == (MARKUP, {"Prefix": MARKUP})
    tenant.assert_quiet(BUCKET, bucket.name)

    answer = {"fixedResponse": {"statusCode": 200, "body": MARKUP}}
    it = tenant.make(LOAD_BALANCER, listeners=[listener(defaultAction=answer)]).ready()
    [action] = Balancer(tenant.account, it.name).listeners()[80]["DefaultActions"]
    assert action["FixedResponseConfig"]["MessageBody"] == MARKUP
    tenant.assert_quiet(LOAD_BALANCER, it.name)


@pytest.mark.parametrize("name", ["a/../b", "abc?policy", "abc#x", "arn:aws:s3:::abc", "a\nb"])
@together
def test_a_name_that_is_not_a_name_never_reaches_a_url(tenant, kind, name):
    if kind.kind in ("LaunchTemplate", "AutoScalingGroup") and name == "a/../b":
        name += "*"  # AWS lets these two have dots and slashes.
    it = tenant.make(kind, annotations={"crossplane.io/external-name": name})
    it.stalled("InvalidName")
    it.delete().gone()
    calls = [call for call in tenant.account.calls() if call.service != "sts"]
    if kind.naming == "derived" and not kind.named_after_object:
        # The deletion looks for what the spec names.
        calls = [call for call in calls if call.write or repr(name)[1:-1] in str(call.params)]
    assert calls == []


def test_a_line_break_cannot_forge_a_log_line(tenant, operator):
    forged = unique("forged")
    token = {"crossplane.io/reconcile-requested-at": f"x\n{forged}\x1b[2J"}
    tenant.make(BUCKET, annotations=token).event("ReconcileRequestHandled")
    [line] = [line for line in operator.log().splitlines() if forged in line]
    assert "ReconcileRequestHandled" in line
    assert "\x1b" not in line
