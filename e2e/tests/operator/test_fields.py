"""Every field of every kind: create, edit, drift, steady state and removal."""

import pytest

from sandbox import eventually
from tests.operator.kinds import KINDS
from tests.operator.tenant import unique

CASES = [
    pytest.param(kind, case, id=f"{kind.kind}-{name}")
    for kind in KINDS
    for name, case in ({"tags": kind.tags_field} | kind.fields).items()
    if name != "tags" or kind.takes_tags
]


@pytest.mark.parametrize(("kind", "case"), CASES)
def test_a_field_is_applied_edited_repaired_and_released(tenant, kind, case):
    name = unique()
    field, least = case(tenant.account, name), kind.least(tenant.account, name)
    (first, after_first), (second, after_second) = field.first, field.second

    it = tenant.make(kind, name, **first).ready()
    assert field.read(it.name) == after_first

    it.declare(**({key: least.get(key) for key in first} | second)).ready()
    assert field.read(it.name) == after_second
    it.event("UpdatedExternalResource", saying="updated ")
    assert "lastRepair" not in it.status

    # Paused, so that the operator does not repair one half of the tampering before the other.
    it.pause()
    field.tamper(it.name)
    assert field.read(it.name) != after_second
    it.resume()
    change = it.repaired(field.path)
    it.event("UpdatedExternalResource", saying=change["field"])
    assert field.read(it.name) == after_second
    it.ready()
    tenant.assert_quiet(kind, it.name)

    it.declare(**(field.without or {key: least.get(key) for key in second})).ready()
    assert field.read(it.name) == field.finally_
    assert eventually(lambda: "drift" not in it.status)
    assert it.warnings() == []
