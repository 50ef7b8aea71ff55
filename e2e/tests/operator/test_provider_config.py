import pytest

from sandbox import eventually
from tests.operator.kinds import BUCKET, KINDS, LOAD_BALANCER
from tests.operator.tenant import RUN, unique


def test_status_shows_the_account_and_counts_users(tenant):
    status = tenant.config.ready().status
    assert (status["account"], status["users"]) == (tenant.account.id, 0)
    users = [tenant.make(BUCKET), tenant.make(LOAD_BALANCER)]
    eventually(lambda: tenant.config.status["users"], equals=2)
    users[0].ready().delete()
    eventually(lambda: tenant.config.status["users"], equals=1)


def test_a_missing_config_or_secret_waits_then_fails_then_recovers(tenant):
    late = unique()
    without_config = tenant.make(BUCKET, spec={"providerConfigRef": {"name": late}})
    keyless = tenant.add_config(unique(), secret="later")
    without_secret = tenant.make(BUCKET, spec={"providerConfigRef": {"name": keyless.name}})
    for each in (without_config, without_secret):
        each.wait("Reconciling", saying="does not exist. Create it")
        each.event(saying="does not exist. Create it", type_="Normal")
        assert each.conditions()["Synced"]["status"] != "False"
    without_config.stalled("ProviderConfigNotFound", saying=late, timeout=60)
    for each in (keyless, without_secret):
        each.stalled("SecretNotFound", saying=f"Secret {tenant.namespace}/later")

    tenant.add_config(late)
    tenant.put_credentials(tenant.account.credentials_file, secret="later")
    for each in (without_config, without_secret, keyless):
        each.ready()


def test_a_rotated_secret_takes_effect_at_once(tenant):
    tenant.config.annotate("crossplane.io/poll-interval", "1h")
    it = tenant.make(BUCKET).ready()
    tenant.account.revoke(tenant.account.key)
    it.stalled("InvalidCredentials")
    key = tenant.account.new_key()
    tenant.put_credentials(key.credentials_file)
    it.ready()
    assert tenant.account.calls(service="s3")[-1].access_key == key.id


def test_revoked_credentials_show_on_the_config_and_its_users(tenant):
    it = tenant.make(BUCKET).ready()
    tenant.account.revoke(tenant.account.key)
    message = tenant.config.stalled("InvalidCredentials")
    assert tenant.account.key.id not in message
    assert tenant.config.conditions()["Ready"]["status"] == "False"
    it.stalled("InvalidCredentials", saying=f"ProviderConfig {tenant.config.name}")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", " \r\n").encode("utf-16"),
    ],
    ids=["notepad", "powershell"],
)
def test_a_file_saved_on_windows_signs_correctly(tenant, save):
    tenant.put_credentials(save(tenant.account.credentials_file), secret="windows")
    config = tenant.add_config(unique(), secret="windows")
    assert config.ready().status["account"] == tenant.account.id


def test_an_unreadable_file_is_explained_without_its_content(tenant, operator):
    key = tenant.account.key
    tenant.put_credentials(f"Access key ID,Secret access key\n{key.id},{key.secret}\n")
    tenant.config.stalled("InvalidCredentials", saying="CSV")
    tenant.put_credentials(f"[default]\naws_access_key_id = {key.id}\n{key.secret}\n")
    tenant.config.stalled("InvalidCredentials", saying="line 3")
    told = str([tenant.config.get(), tenant.config.events(), operator.log()])
    assert key.secret not in told
    assert key.id not in told


def test_a_role_chain_is_assumed_once_for_every_service_and_region(tenant, gateway):
    middle, last = gateway.new_account(), gateway.new_account()
    chain = [
        {"roleARN": middle.role("hop")},
        {"roleARN": last.role("windlass", external_id="platform"), "externalID": "wrong"},
    ]
    tenant.config.set_spec(assumeRoleChain=chain, accountId=last.id)
    tenant.config.stalled("AccessDenied", saying="externalID")

    chain[1]["externalID"] = "platform"
    assert tenant.config.set_spec(assumeRoleChain=chain).ready().status["account"] == last.id
    mark = gateway.mark()
    made = [tenant.make(BUCKET, region=region) for region in ("eu-west-1", "us-east-1")]
    made.append(tenant.make(LOAD_BALANCER))
    for each in made:
        each.ready().passes()
    assert len(BUCKET.inventory(last)) == 2
    assert gateway.calls(mark, operation="AssumeRole") == []


def test_a_role_session_is_renewed_before_it_expires(tenant, gateway):
    other = gateway.new_account()
    tenant.config.set_spec(assumeRoleChain=[{"roleARN": other.role("brief", session_seconds=14)}])
    it = tenant.make(BUCKET).ready()
    keys = lambda: {call.access_key for call in other.calls(service="s3")}  # noqa: E731
    eventually(keys, lambda used: len(used) > 1, what="a second session")
    assert {call.error for call in other.calls()} <= {None, "NoSuchBucket"}
    assert it.warnings() == []


def test_credentials_for_another_account_are_refused(tenant):
    tenant.config.set_spec(accountId="111122223333")
    tenant.make(BUCKET).stalled("WrongAccount", saying=tenant.account.id)
    assert tenant.account.calls(service="s3") == []


def test_a_static_endpoint_catches_every_call_including_sts(tenant, operator, gateway, minio):
    tenant.config.set_spec(
        endpoint={"url": gateway.url}, assumeRoleChain=[{"roleARN": tenant.account.role("r")}]
    )
    operator.stop()
    # Whatever misses the endpoint reaches a server that does not know these keys.
    elsewhere = dict.fromkeys(["AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_STS"], minio.url)
    operator.start(*RUN, env=elsewhere)
    mark = tenant.account.mark()
    by_service = {kind.group.partition(".")[0]: kind for kind in reversed(KINDS)}
    for each in [tenant.make(kind) for kind in by_service.values()]:
        each.ready()
    # A new Key looks for its owner tag in the tagging API.
    called = {call.service for call in tenant.account.calls(mark)}
    assert called == {"sts", "resourcegroupstaggingapi", *by_service}


def test_allow_limits_kinds_and_namespaces(tenant):
    tenant.config.set_spec(allow={"kinds": ["LoadBalancer"]})
    it = tenant.make(BUCKET, annotations={"crossplane.io/poll-interval": "1h"})
    it.stalled("NotAllowed", saying="allow.kinds")
    tenant.config.set_spec(allow={"kinds": None, "namespaces": {"matchLabels": {"tier": "prod"}}})
    it.stalled("NotAllowed", saying="tier=prod")
    assert tenant.account.calls(service="s3") == []
    tenant.api.create_namespace(tenant.namespace, {"tier": "prod"})
    it.ready()


def test_a_config_outlives_its_users_even_when_they_are_deleted_in_the_foreground(tenant):
    it = tenant.make(BUCKET).ready()
    tenant.config.delete().wait("Reconciling", reason="InUse", saying=it.name)
    with tenant.account.hold("before", operation="DeleteBucket") as deletion:
        it.delete(propagation="Foreground")
        deletion.wait()
        assert tenant.config.status["users"] == 1
    tenant.config.gone()
    assert BUCKET.inventory(tenant.account) == []


def test_deleting_everything_at_once_with_the_secret_first_finishes(tenant):
    made = [tenant.example(BUCKET).ready(), tenant.example(LOAD_BALANCER).ready()]
    tenant.api.delete("Secret", "aws", tenant.namespace)
    for each in (*made, tenant.config):
        each.delete()
    tenant.config.gone()
    assert BUCKET.inventory(tenant.account) + LOAD_BALANCER.inventory(tenant.account) == []


def test_only_named_secrets_are_watched(tenant):
    tenant.config.ready()
    # Secrets Manager's kind has the same plural, in a group of its own.
    in_core_group = [
        each for each in tenant.cluster.operator_watches(0) if each.uri.startswith("/api/")
    ]
    reads = [each for each in in_core_group if each.resource == "secrets"]
    assert tenant.namespace in {each.namespace for each in reads}
    assert all(each.namespace and "fieldSelector=metadata.name" in each.uri for each in reads)


def test_a_hung_account_does_not_delay_another(tenant, neighbour):
    neighbour.config.ready()
    with neighbour.account.hold("before", service="s3", times=None) as hung:
        for _ in range(40):
            neighbour.make(BUCKET)
        hung.wait(16)
        tenant.make(BUCKET).ready(timeout=15)
        assert all(call.status is None for call in hung.calls())
