"""What the shared suites cannot show of a generated kind, once its resource exists."""

import json
from base64 import b64decode

import pytest

from sandbox import eventually
from tests.commands.person import Person
from tests.operator.kinds.cloud_control import LOGIN, PASSWORD
from tests.operator.pacing import rerun
from tests.operator.tenant import ADOPT_FROM, Object
from tests.parallel import together

pytestmark = pytest.mark.cloud_control
UNMARKED = pytest.mark.sample("MetricFilter", "QueryDefinition", only=True)
ALLOW, POLL_INTERVAL = "windlass.dev/allow-adoption-by", "crossplane.io/poll-interval"


@pytest.mark.sample("User", "TransitGateway", "MetricFilter", "QueryDefinition", only=True)
@together
def test_a_poll_is_one_call_and_a_failed_update_or_delete_is_reported(tenant, kind):
    account, cloud = tenant.account, tenant.account.cloud_control
    it = tenant.example(kind).ready()
    it.annotate(POLL_INTERVAL, "1h").passes(1)
    mark = account.mark()
    it.passes(3)
    calls = [call.operation for call in account.calls(mark) if call.service != "sts"]
    assert calls == ["GetResource"] * 3
    it.annotate(POLL_INTERVAL, None)

    cloud.fail("UPDATE", code="InvalidRequest", message="Not in this state.")
    it.declare(**kind.edit(account, it.name)).stalled("UpdateFailed", saying="Not in this state")
    tenant.polls(kind, it.name, 2)
    assert len(account.writes(operation="UpdateResource")) == 1
    it.passes(1)
    it.ready()

    cloud.fail("DELETE", code="GeneralServiceException", message="It is in use.", times=-1)
    it.delete().wait("Stalled", saying="It is in use")
    assert kind.inventory(account) == [it.name]
    cloud.stop_failing()
    it.gone(60)
    assert kind.inventory(account) == []


@UNMARKED
@together
def test_a_resource_without_a_tag_passes_to_another_namespace_only_by_consent(
    tenant, neighbour, kind
):
    account = tenant.account
    tenant.config.set_spec(allow={"adoption": True, "adoptionFromOtherNamespaces": True})
    owner = tenant.make(kind).ready()
    mark = account.mark()
    draft = tenant.draft(kind, of=owner.name, spec={"adoptionPolicy": "IfUnowned"})
    draft.manifest["metadata"]["namespace"] = neighbour.namespace
    taker = Object(neighbour, draft.manifest).apply()
    taker.stalled("OwnedByAnother", saying=owner.owner_tag)
    taker.annotate(ADOPT_FROM, owner.owner_tag).stalled("OwnedByAnother", saying=ALLOW)
    assert "atProvider" not in taker.status
    taker.delete().gone()

    owner.annotate(ALLOW, f"{neighbour.namespace}/{taker.name}")
    taker.apply().ready()
    owner.stalled("OwnedByAnother", saying=taker.name)
    owner.delete().gone()
    assert account.writes(mark) == []
    taker.delete().gone()
    assert kind.inventory(account) == []


@pytest.mark.sample("User", only=True)
def test_a_secret_reaches_aws_and_shows_nowhere(new_tenant, operator, kind, tmp_path):
    rerun(operator, "--poll=1s", env={"RUST_LOG": "debug"})
    second, shown = "another-staple-7-horse", []

    def look(it, exits=(0, 1, 2)):
        plan = person.run("plan", "-f", person.save([it.manifest]), exits=exits)
        shown.extend([json.dumps(it.get()), plan.stdout, plan.stderr])

    with new_tenant(kind) as tenant:
        account, cloud = tenant.account, tenant.account.cloud_control
        person, it = (
            Person(tmp_path, tenant.cluster, account),
            tenant.draft(kind, loginProfile=LOGIN),
        )
        shown.append(str(person.plan([it.manifest], exits=2).report))
        # A handler may quote the value that it refuses.
        cloud.fail("CREATE", code="InvalidRequest", message=f"{PASSWORD} is weak.", acts=True)
        it.set_spec(writeConnectionSecretToRef={"name": "details"}).wait(
            "Stalled", saying="is weak"
        )
        look(it)

        cloud.fail("UPDATE", code="InvalidRequest", message=f"{second} was used before.")
        tenant.api.put_secret(tenant.namespace, "login", password=second)
        it.stalled("UpdateFailed", saying="was used before")
        look(it)
        it.passes(1)
        assert kind.model(account, it.ready().name)["LoginProfile"]["Password"] == second

        kind.tamper(account, it.declare(path="/a/").ready().name)
        it.repaired("path")
        assert kind.model(account, it.name)["LoginProfile"]["Password"] == second
        look(it.ready(), exits=0)
        details = tenant.api.get("Secret", "details", tenant.namespace)
        shown.append(str([b64decode(value) for value in details["data"].values()]))
        it.delete().gone()
        shown.append(json.dumps(eventually(it.events)))
    shown.append(operator.log())
    assert " DEBUG " in shown[-1]
    assert [text[:300] for text in shown if PASSWORD in text or second in text] == []
