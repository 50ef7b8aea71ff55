"""The cases that need nothing else to be made first."""

import json
from functools import partial

import pytest

from tests.operator.kinds import BUCKET, LOAD_BALANCER
from tests.operator.tenant import OWNER
from tests.operator.test_fields import go_through
from tests.parallel import side_by_side
from tests.real.account import FILTER, GROUP, TOPIC

CASES = {
    BUCKET: (
        "versioning",
        "public_access_block",
        "object_ownership",
        "policy",
        "lifecycle_rules",
        "cors_rules",
        "website",
    ),
    LOAD_BALANCER: (
        "subnet_ids",
        "attributes",
        "target_groups",
        "health_check",
        "group_attributes",
        "group_tags",
        "targets",
        "listeners",
        "default_action",
        "rules",
        "matches",
        "regexes_and_queries",
    ),
}
# An account may have 50 application load balancers in a region.
AT_ONCE = 8


def live(tenant, kind):
    account, it = tenant.account, tenant.example(kind, tags={"team": "web"}).ready()
    assert kind.tags(account, it.name) == {"team": "web", OWNER: it.owner_tag}
    tenant.assert_quiet(kind, it.name)
    it.declare(**kind.edit(account, it.name)).ready()
    kind.add_tags(account, it.name, {"team": "ops"})
    it.repaired("tags.team")
    it.set_spec(deletionPolicy="Orphan").delete().gone()
    assert it.name in kind.inventory(account)
    it.set_spec(deletionPolicy="Delete").ready().delete().gone()
    assert it.name not in kind.inventory(account)


def live_through_cloud_control(tenant, it, type_name, name, first, second):
    """`name` is a property that can be edited, and the other two are values for it."""
    account, field = tenant.account, name[0].lower() + name[1:]
    identifier = it.declare(**{field: first}).ready().status["externalName"]

    def value():
        return account.properties(type_name, identifier)[name]

    it.passes(2)
    assert (value(), it.status.get("lastRepair"), it.status.get("drift")) == (first, None, None)
    it.declare(**{field: second}).ready()
    assert value() == second
    patch = json.dumps([{"op": "add", "path": f"/{name}", "value": first}])
    account.request("update_resource", type_name, identifier, PatchDocument=patch)
    it.repaired(field)
    assert value() == second
    it.delete().gone()
    assert account.properties(type_name, identifier) is None


def logs(tenant):
    """A name that is given, and an identifier of two parts without tags."""
    group = tenant.generated(GROUP, forceDestroy=True).apply().ready()
    count = [{"metricName": "errors", "metricNamespace": group.name, "metricValue": "1"}]
    errors = tenant.generated(FILTER, logGroupName=group.name, metricTransformations=count)
    live_through_cloud_control(tenant, errors, FILTER, "FilterPattern", "ERROR", "WARN")
    live_through_cloud_control(tenant, group, GROUP, "RetentionInDays", 1, 3)


def topics(tenant):
    """An identifier that AWS assigns. The second topic is left for the clean-up."""
    tenant.generated(TOPIC).apply().ready()
    live_through_cloud_control(tenant, tenant.generated(TOPIC), TOPIC, "DisplayName", "a", "b")


@pytest.mark.timeout(7200)
def test_buckets_load_balancers_and_generated_kinds_keep_their_promises(new_tenant, request):
    def trial(run):
        with new_tenant() as tenant:
            run(tenant)

    runs = {f"{kind.kind} life": partial(live, kind=kind) for kind in CASES}
    runs |= {"logs": logs, "topics": topics}
    # The gateway has seen every case elsewhere, so two of each kind do to keep this harness sound.
    is_full = any(map(request.config.getoption, ("--real-account", "--every-kind")))
    for kind, all_names in CASES.items():
        names = all_names if is_full else all_names[1:3]
        runs |= {
            f"{kind.kind} {name}": partial(go_through, kind=kind, case=kind.fields[name])
            for name in names
        }
    side_by_side({name: partial(trial, run) for name, run in runs.items()}, AT_ONCE)
