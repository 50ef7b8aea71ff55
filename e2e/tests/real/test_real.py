"""The cases for buckets and load balancers that need nothing else to be made first."""

from functools import partial

import pytest

from tests.operator.kinds import BUCKET, LOAD_BALANCER
from tests.operator.tenant import OWNER
from tests.operator.test_fields import go_through
from tests.parallel import side_by_side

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


@pytest.mark.timeout(7200)
def test_buckets_and_load_balancers_keep_their_promises(new_tenant, request):
    def trial(run):
        with new_tenant() as tenant:
            run(tenant)

    runs = {f"{kind.kind} life": partial(live, kind=kind) for kind in CASES}
    # The gateway has seen every case elsewhere, so two of each kind do to keep this harness sound.
    is_full = any(map(request.config.getoption, ("--real-account", "--every-kind")))
    for kind, all_names in CASES.items():
        names = all_names if is_full else all_names[1:3]
        runs |= {
            f"{kind.kind} {name}": partial(go_through, kind=kind, case=kind.fields[name])
            for name in names
        }
    side_by_side({name: partial(trial, run) for name, run in runs.items()}, AT_ONCE)
