"""Every field of every kind: create, edit, drift, steady state and removal."""

from functools import partial

import pytest

from sandbox import eventually
from tests.operator.audit import assert_every_write_is_recorded
from tests.operator.tenant import unique
from tests.parallel import side_by_side, together

AT_ONCE = 8


def go_through(tenant, kind, case, name_suffix=""):
    name = unique() + name_suffix
    field, least = case(tenant.account, name), kind.least(tenant.account, name)
    (first, after_first), (_, after_second) = field.first, field.second

    it = tenant.make(kind, name, **first).ready()
    assert field.read(name) == after_first

    it.declare(**field.to_second(least)).ready()
    assert field.read(name) == after_second
    it.event("UpdatedExternalResource", saying="updated ")
    assert "lastRepair" not in it.status

    # Paused, so that the operator does not repair one half of the tampering before the other.
    it.pause()
    field.tamper(name)
    assert field.read(name) != after_second
    it.resume()
    change = it.repaired(field.path)
    it.event("UpdatedExternalResource", saying=change["field"])
    # The repairs of one case may take turns, as a cluster's updates must.
    it.ready()
    assert field.read(name) == after_second
    tenant.assert_quiet(kind, name)

    it.declare(**field.to_last(least)).ready()
    assert field.read(name) == field.finally_
    assert eventually(lambda: "drift" not in it.status)
    assert it.warnings() == []


@pytest.mark.any_cloud
@pytest.mark.every_kind
@pytest.mark.timeout(600)
@pytest.mark.cloud_control
def test_a_field_is_applied_edited_repaired_and_released(new_tenant, operator, kinds):
    def trial(kind, case):
        with new_tenant(kind) as tenant:
            go_through(tenant, kind, case)
            found = assert_every_write_is_recorded(operator, tenant.account, tenant.namespace)
            assert {each["cause"] for each in found} == {"edit", "repair"}

    trials = {
        f"{kind.kind} {name}": partial(trial, kind, case)
        for kind in kinds
        for name, case in kind.fields.items()
    }
    side_by_side(trials, AT_ONCE)


@pytest.mark.with_tags
@pytest.mark.cloud_control
@together
def test_tags_are_applied_edited_repaired_and_released(tenant, kind):
    go_through(tenant, kind, kind.tags_field)
