"""A create makes one resource, and none is leaked or deleted without proof."""

import re
from functools import partial

import pytest

from tests.operator.kinds import GENERATED
from tests.operator.kinds.cloud_control import FILTER, GATEWAY, QUERY, TYPES, USER
from tests.operator.tenant import EXTERNAL_NAME, RUN
from tests.operator.test_stale_reads import patch_status, restored
from tests.parallel import side_by_side, together

TOPIC, CONFIRM = "AWS::SNS::Topic", "windlass.dev/confirm-absent"
ADOPT = {"adoptionPolicy": "IfUnowned"}
EACH = [kind.kind for kind in GENERATED]
pytestmark = [pytest.mark.cloud_control, pytest.mark.sample(*EACH, only=True)]


@pytest.fixture
def cases(new_tenant, operator):
    """Runs pairs of a function of (tenant, kind) and its kinds, side by side."""
    operator.turn_on(TOPIC, *TYPES)

    def trial(case, kind):
        with new_tenant(kind) as tenant:
            case(tenant, kind)

    def run(*pairs):
        each = [(case, kind) for case, *kinds in pairs for kind in kinds]
        side_by_side({f"{c.__name__} {k and k.kind}": partial(trial, c, k) for c, k in each})

    return run


def question(it, saying=""):
    """Waits until the object asks, and returns the code that answers "it has no resource"."""
    message = it.stalled("Unconfirmed", saying=saying, timeout=60)
    return re.search(rf"{CONFIRM}: (\w+)", message)[1]


def ends_with_one(tenant, kind, it):
    it.ready(60)
    assert kind.inventory(tenant.account) == [it.name]
    assert kind.belongs_to(tenant.account, it.name, it)
    it.delete().gone()
    assert kind.inventory(tenant.account) == []


def adopt(tenant, kind, it):
    tenant.config.set_spec(allow={"adoption": True})
    pointer = kind.pointer(tenant.account, it.name, it.name)
    it.change({"metadata": {"annotations": pointer}, "spec": ADOPT})


def killed_at_create(tenant, kind, operator, when):
    """Leaves the operator down, with a client token in the record and no request token."""
    lost = tenant.account.hang if when == "before" else partial(tenant.account.hold, when)
    with lost(operation="CreateResource", times=None) as create:
        it = tenant.example(kind)
        token = create.wait().params["ClientToken"]
        operator.kill()
    record = it.status["record"]
    assert (record["notes"]["clientToken"], record.get("operation")) == (token, None)
    return it


@pytest.mark.parametrize("when", ["before", "after"])
@together
def test_a_create_is_sent_again_with_its_token_although_the_spec_has_changed(
    tenant, kind, operator, when
):
    account = tenant.account
    it = killed_at_create(tenant, kind, operator, when)
    it.declare(**kind.edit(account, it.name))
    operator.start(*RUN)
    it.ready(60)
    first, again = kind.sent_creates(account)
    assert first.params["ClientToken"] == again.params["ClientToken"]
    assert again.error == ("ClientTokenConflictException" if when == "after" else None)
    _, property_, (_, edited, _) = kind.varied
    assert kind.model(account, it.name)[property_] == edited
    ends_with_one(tenant, kind, it)


@pytest.mark.parametrize("when", ["before", "after"])
@together
def test_an_object_that_is_deleted_after_a_lost_create_sends_no_other(tenant, kind, operator, when):
    account = tenant.account
    it = killed_at_create(tenant, kind, operator, when).delete()
    operator.start(*RUN)
    if when == "after" and not kind.is_marked:
        # Anybody's create of that time could have made it.
        question(it, saying="it may have made")
        question(it, saying=kind.external_name(account, it.name))
        assert kind.sent_deletes(account) == []
        kind.destroy(account, it.name)
    it.gone(90)
    assert (kind.inventory(account), len(kind.sent_creates(account))) == ([], 1)


@together
def test_a_client_token_that_aws_has_forgotten_is_not_sent_again(tenant, kind, operator):
    it = killed_at_create(tenant, kind, operator, "after")
    tenant.account.cloud_control.age_requests(8 * 24 * 3600)
    long_ago = "2020-01-01T00:00:00Z"
    record = {"createRequestedAt": long_ago, "notes": {"clientTokenTime": long_ago}}
    patch_status(it, {"record": record})
    operator.start(*RUN)
    if not kind.is_marked:
        question(it)
        adopt(tenant, kind, it)
    ends_with_one(tenant, kind, it)
    assert len(kind.sent_creates(tenant.account)) == 1


@together
def test_a_create_in_progress_outlasts_a_kill_and_the_deletion_of_its_object(
    tenant, kind, operator
):
    account = tenant.account
    with account.cloud_control.holding_requests():
        it = tenant.make(kind)
        it.wait("Reconciling", reason="Provisioning")
        operator.kill()
        it.delete()
        operator.start(*RUN)
        it.wait("Ready", "False", "Deleting")
    it.gone(60)
    assert [call.operation for call in account.writes()] == ["CreateResource", "DeleteResource"]
    assert kind.inventory(account) == []


def a_retry_gets_a_conflict(tenant, kind):
    tenant.account.configure(retries_conflict=True)
    with tenant.account.lose_reply(operation="CreateResource", times=1):
        ends_with_one(tenant, kind, tenant.make(kind))
    errors = [call.error for call in kind.sent_creates(tenant.account)]
    assert errors == [None, "ClientTokenConflictException"]


def nothing_is_left(tenant, kind):
    cloud = tenant.account.cloud_control
    cloud.fail("CREATE", code="InvalidRequest", message="No quota.", identifier=False, times=-1)
    it = tenant.make(kind)
    it.stalled("RefusedByCloud", saying="No quota")
    cloud.stop_failing()
    ends_with_one(tenant, kind, it)
    tokens = [call.params["ClientToken"] for call in kind.sent_creates(tenant.account)]
    assert len(set(tokens)) == len(tokens) > 1


def the_identifier_never_existed(tenant, kind):
    tenant.account.cloud_control.fail("CREATE", code="GeneralServiceException")
    ends_with_one(tenant, kind, tenant.make(kind))
    first, second = kind.sent_creates(tenant.account)
    assert second.time - first.time > 10, "a resource that is slow to show would be duplicated"


def the_identifier_is_none_at_all(tenant, _):
    cloud = tenant.account.cloud_control
    cloud.fail("CREATE", code="InvalidRequest", identifier="placeholder")
    it = tenant.generated(TOPIC).apply().ready()
    assert list(cloud.resources(TOPIC)) == [it.status["externalName"]]


def the_remains_have_our_tag(tenant, kind, *, identifier=True):
    how = {"code": "NotStabilized", "acts": True, "identifier": identifier}
    tenant.account.cloud_control.fail("CREATE", **how)
    it = tenant.make(kind)
    it.wait("Stalled", reason="Failed", saying="NotStabilized", timeout=60)
    it.passes()
    assert it.conditions()["Ready"]["status"] == "False"
    it.declare(**kind.edit(tenant.account, it.name))
    ends_with_one(tenant, kind, it)
    assert len(kind.sent_creates(tenant.account)) == 1


def the_remains_have_our_tag_and_are_not_named(tenant, kind):
    the_remains_have_our_tag(tenant, kind, identifier=False)


def unproven_remains(tenant, kind, **options):
    tenant.account.cloud_control.fail("CREATE", code="InvalidRequest", acts=True, drops_tags=True)
    it = tenant.make(kind, **options)
    question(it, saying="nothing proves")
    return it


def the_remains_are_adopted(tenant, kind):
    # The object's word is not enough, and a refused adoption must not start another create.
    it = unproven_remains(tenant, kind, spec=ADOPT)
    question(it, saying="allow.adoption: true")
    it.passes()
    assert len(tenant.account.writes()) == 1
    tenant.config.set_spec(allow={"adoption": True})
    it.event("AdoptedExternalResource")
    it.declare(**kind.edit(tenant.account, it.name))
    ends_with_one(tenant, kind, it)


def the_remains_hold_up_the_deletion(tenant, kind):
    it = unproven_remains(tenant, kind).delete()
    question(it, saying="deletionPolicy: Orphan")
    assert kind.sent_deletes(tenant.account) == []
    kind.destroy(tenant.account, it.name)
    it.gone(60)


def nothing_says_what_is_left(tenant, kind):
    tenant.account.cloud_control.fail("CREATE", code="ServiceTimeout", identifier=False)
    it = tenant.make(kind)
    code = question(it, saying="may have left a resource")
    it.annotate(CONFIRM, "yes").passes()
    assert len(kind.sent_creates(tenant.account)) == 1
    ends_with_one(tenant, kind, it.annotate(CONFIRM, code))


def it_exists_and_is_a_strangers(tenant, kind):
    account = tenant.account
    name = kind.someone_elses(account)
    theirs = kind.external_name(account, name)
    account.cloud_control.fail("CREATE", code="AlreadyExists", identifier=theirs, times=-1)
    it = tenant.make(kind)
    it.stalled("NotOwned", saying=theirs)
    assert "atProvider" not in it.status
    it.delete().gone()
    assert {call.operation for call in account.writes()} == {"CreateResource"}
    assert kind.inventory(account) == [name]


def it_exists_and_is_ours(tenant, kind, *, identifier=True):
    how = {"code": "AlreadyExists", "acts": True, "identifier": identifier}
    tenant.account.cloud_control.fail("CREATE", **how)
    it = tenant.make(kind)
    if not kind.is_marked:
        it.stalled("NotOwned")
        adopt(tenant, kind, it)
    ends_with_one(tenant, kind, it)
    assert len(kind.sent_creates(tenant.account)) == 1


def it_exists_and_is_ours_and_the_object_is_deleted(tenant, kind):
    cloud = tenant.account.cloud_control
    cloud.fail("CREATE", code="AlreadyExists", acts=True, identifier=False)
    with cloud.holding_requests():
        it = tenant.make(kind)
        it.wait("Reconciling", reason="Provisioning")
        it.delete().wait("Ready", "False", "Deleting")
    it.gone(60)
    assert kind.inventory(tenant.account) == []


def it_succeeds_without_its_tags(tenant, kind):
    tenant.account.cloud_control.fail("CREATE", drops_tags=True)
    ends_with_one(tenant, kind, tenant.make(kind))


def test_a_create_that_has_left_nothing_is_tried_again(cases):
    cases(
        (a_retry_gets_a_conflict, QUERY),
        (nothing_is_left, USER, QUERY),
        (the_identifier_never_existed, GATEWAY, QUERY),
        (the_identifier_is_none_at_all, None),
        (nothing_says_what_is_left, QUERY),
    )


def test_the_remains_of_a_create_are_neither_leaked_nor_deleted_without_proof(cases):
    cases(
        (the_remains_have_our_tag, USER, GATEWAY),
        (the_remains_have_our_tag_and_are_not_named, GATEWAY),
        (the_remains_are_adopted, GATEWAY, FILTER),
        (the_remains_hold_up_the_deletion, USER, QUERY),
        (it_succeeds_without_its_tags, GATEWAY),
    )


def test_already_exists_proves_nothing(cases):
    cases(
        (it_exists_and_is_a_strangers, GATEWAY, QUERY),
        (it_exists_and_is_ours, USER, FILTER),
        (it_exists_and_is_ours_and_the_object_is_deleted, GATEWAY),
    )


def hide_from_the_tag_index(tenant, it):
    tenant.account.configure(index_overrides={it.status["atProvider"]["arn"]: None})


def is_found_by_its_tag(tenant, kind):
    it = tenant.make(kind).ready()
    hide_from_the_tag_index(tenant, it)
    # More than one page, which only a search for a lost resource goes through.
    tenant.account.configure(page_size=1)
    other = kind.someone_elses(tenant.account)
    restored(it)().ready().delete().gone()
    assert (kind.inventory(tenant.account), len(kind.sent_creates(tenant.account))) == ([other], 1)


def an_orphan_is_found_by_its_tag(tenant, kind):
    it = tenant.make(kind, spec={"deletionPolicy": "Orphan"}).ready()
    hide_from_the_tag_index(tenant, it)
    it.delete().gone()
    ends_with_one(tenant, kind, it.set_spec(deletionPolicy="Delete"))


def is_pointed_at_its_resource(tenant, kind):
    it = restored(tenant.make(kind).ready())()
    if kind.naming == "assigned":
        question(it, saying=EXTERNAL_NAME)
    else:
        it.stalled("NotOwned", saying="adoptionPolicy: IfUnowned")
    it.passes()
    adopt(tenant, kind, it)
    ends_with_one(tenant, kind, it)
    assert len(kind.sent_creates(tenant.account)) == 1


def is_told_that_it_has_none(tenant, kind):
    it = tenant.make(kind).ready()
    restore = restored(it)
    kind.destroy(tenant.account, it.name)
    it.annotate(CONFIRM, question(restore())).ready()
    # The answer stays in Git, and must not answer for the next restore.
    question(restored(it)())
    question(it.delete(), saying="deletionPolicy: Orphan")
    it.set_spec(deletionPolicy="Orphan").gone()
    assert kind.inventory(tenant.account) == [it.name]


def test_an_object_without_its_record_finds_its_resource_or_asks(cases):
    cases(
        (is_found_by_its_tag, GATEWAY),
        (an_orphan_is_found_by_its_tag, GATEWAY),
        (is_pointed_at_its_resource, FILTER, QUERY),
        (is_told_that_it_has_none, QUERY),
    )
