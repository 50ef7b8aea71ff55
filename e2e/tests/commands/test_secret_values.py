"""What the commands make of a Secrets Manager Secret, whose value none of them may show."""

from tests.commands.crossplane.converting import convert, fields
from tests.commands.crossplane.written import managed, secrets, to
from tests.operator.kinds import BY_NAME
from tests.operator.kinds.secrets_manager import SECRET
from tests.operator.tenant import EXTERNAL_NAME, REGION, merged, unique

SOURCE = {"secretRef": {"name": "source", "key": "key"}}


def test_a_changed_value_is_planned_and_never_printed(tenant, person):
    old, new, by_hand = unique(), unique(), unique()
    tenant.api.put_secret(tenant.namespace, "source", key=old)
    it = tenant.make(SECRET, valueFrom=SOURCE).ready()
    source = {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": "source", "namespace": tenant.namespace},
    }
    person.plan([it.manifest, source | {"stringData": {"key": old}}], exits=0)
    files = [merged(it.manifest, {"spec": {"forProvider": {"recoveryWindowDays": 7}}})]
    plan = person.plan([*files, source | {"stringData": {"key": new}}], exits=2)
    shown = plan.changes("Secret", it.name)["valueFrom.secret"]
    assert shown == (it.status["atProvider"]["versionId"], "key key of Secret source")
    assert plan.marked("destructive") == {"valueFrom.secret", "recoveryWindowDays"}

    it.pause()
    SECRET.call(tenant.account, it.name, "put_secret_value", SecretString=by_hand)
    drift = person.run("drift", f"secret/{it.name}", "-n", tenant.namespace, exits=2)
    assert "valueFrom.secret: it may hold a secret" in drift.stderr
    mark = tenant.account.mark()
    imported = person.run("import", "secret", it.name)
    assert "its value is not imported" in imported.stderr
    assert tenant.account.calls(mark, operation="GetSecretValue") == []
    told = str([plan.report, drift, imported])
    assert [each for each in (old, new, by_hand) if each in told] == []

    with tenant.account.deny(operation="GetSecretValue"):
        unknown = person.plan([it.manifest], exits=(0, 2))
    assert "may not read the value" in str(unknown.report)


def test_a_connection_secret_that_the_same_files_bring_does_not_fail_the_plan(tenant, person):
    queue = tenant.draft(BY_NAME["Queue"], spec={"writeConnectionSecretToRef": {"name": "source"}})
    it = tenant.draft(SECRET, valueFrom={"secretRef": {"name": "source"}})
    plan = person.plan([it.manifest, queue.manifest], exits=2)
    assert plan.doing("create") == {("Queue", queue.name), ("Secret", it.name)}
    assert "does not exist" in str(person.plan([it.manifest], exits=1).report)


def test_crossplanes_secret_and_its_companions_become_one_object(offline):
    def version(name, namespace):
        source = {"name": "source", "namespace": namespace, "key": "key"}
        kind = "secretsmanager.SecretVersion"
        return managed(kind, name, secretIdRef=to(name), secretStringSecretRef=source)

    arn = f"arn:aws:secretsmanager:{REGION}:111122223333:secret:shop/db-main-AbCdEf"
    running = {"metadata": {"annotations": {EXTERNAL_NAME: arn}}}
    plain = merged(managed("secretsmanager.Secret", "db"), running)
    originals = [*secrets(), version("api", "shop"), plain, version("db", "shop")]
    objects, said = convert(offline, originals, "-n", "shop", "--manage")
    assert fields(objects, "Secret", "db") == {"region": REGION, "valueFrom": SOURCE}
    assert objects["Secret", "db"]["metadata"]["annotations"] == {EXTERNAL_NAME: "shop/db-main"}
    api = fields(objects, "Secret", "api")
    assert (api["rotation"]["schedule"], api["recoveryWindowDays"]) == ("rate(30 days)", 7)
    assert (api["replicas"], api["kmsKeyIdRef"]) == ([{"region": "eu-west-1"}], to("data"))
    assert "valueFrom" not in api
    assert "rotation replaces it" in said

    objects, said = convert(offline, [plain, version("db", "other")], "-n", "shop", exits=2)
    assert "valueFrom" not in fields(objects, "Secret", "db")
    assert "own namespace" in said
