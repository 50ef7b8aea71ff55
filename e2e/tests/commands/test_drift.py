"""`windlass drift`."""

import json
import re
from functools import partial

import pytest
import yaml

from sandbox import eventually
from tests.commands.person import Person
from tests.operator.kinds import BUCKET, BY_NAME
from tests.operator.tenant import OWNER, Object, merged, unique
from tests.parallel import side_by_side

# No patch holds a secret, and no spec says that a bucket has no ownership controls.
NEVER_KEPT = {"configurationValues", "userData", "objectOwnership"}
# A spec that leaves these out leaves them as they are, so it cannot bring back their removal.
NEVER_REMOVED = {"kmsMasterKeyId", "serviceAccountRoleArn", "vpcId", "webAclArn"}
# Once a deleted target group has been created again, it is another group.
DELETED = {"targetGroups"}


def lost(said):
    return set(re.findall(r"^not kept: (\w+)", said, re.MULTILINE))


def in_effect(value):
    """A public access block with every switch off is the same as none."""
    is_off = isinstance(value, dict) and "BlockPublicAcls" in value and not any(value.values())
    return None if is_off else value


def drift(person, it, *arguments, exits=0):
    """The patch, and what was said about it."""
    name = f"{it.address[0]}/{it.name}"
    done = person.run("drift", name, "-n", it.tenant.namespace, *arguments, exits=exits)
    return yaml.safe_load(done.stdout), done.stderr


def is_kept(tenant, kind, case, home):
    """The patch is the same before and after the repair, and it brings the change back."""
    name, person = unique(), Person(home, tenant.cluster, tenant.account)
    field = case(tenant.account, name)
    it = tenant.make(kind, name, **field.first[0]).ready()
    it.declare(**field.to_second(kind.least(tenant.account, name))).ready().pause()
    field.tamper(name)
    by_hand = field.read(name)

    standing, said = drift(person, it, exits=(0, 2))
    assert lost(said) <= NEVER_KEPT, said
    it.resume().repaired(field.path)
    repaired, said = drift(person, it.ready(), exits=(0, 2))
    assert lost(said) <= NEVER_KEPT | NEVER_REMOVED | DELETED, said
    assert repaired == standing or lost(said) & DELETED, said
    tenant.api.patch(kind.qualified, name, repaired, tenant.namespace)
    it.ready()
    if not lost(said):
        assert in_effect(field.read(name)) == in_effect(by_hand), repaired


def run_cases(new_tenant, tmp_path_factory, cases):
    def trial(kind, case, home):
        with new_tenant(kind) as tenant:
            is_kept(tenant, kind, case, home)

    trials = {
        f"{kind.kind} {name}": partial(trial, kind, case, tmp_path_factory.mktemp("home"))
        for kind, name, case in cases
    }
    side_by_side(trials, 8)


def cases_of(kind):
    """Tags come last, so they stand in for a kind that has no other field to change."""
    tags = {"tags": kind.tags_field} if kind.takes_tags and not kind.fields else {}
    return [(kind, name, case) for name, case in (kind.fields | tags).items()]


@pytest.mark.any_cloud
@pytest.mark.every_kind
@pytest.mark.cloud_control
def test_a_change_by_hand_is_kept(new_tenant, tmp_path_factory, kinds):
    run_cases(new_tenant, tmp_path_factory, [cases_of(kind)[0] for kind in kinds])


@pytest.mark.any_cloud
@pytest.mark.exhaustive
@pytest.mark.timeout(600)
def test_a_change_to_any_other_field_is_kept(new_tenant, tmp_path_factory, kinds):
    run_cases(new_tenant, tmp_path_factory, [case for kind in kinds for case in cases_of(kind)[1:]])


def test_a_long_policy_and_tags_come_back_whole_with_their_references(tenant, person):
    def policy(*resources):
        statement = {"Effect": "Allow", "Action": "s3:GetObject", "Resource": [*resources]}
        return json.dumps({"Version": "2012-10-17", "Statement": [statement]})

    role, bucket, iam = BY_NAME["Role"], tenant.make(BUCKET).ready(), tenant.account.client("iam")
    it = tenant.make(
        role,
        arnRefs={"data": {"kind": "Bucket", "name": bucket.name}},
        inlinePolicies=[{"name": name, "policy": policy("$(data)/*")} for name in "ab"],
        tags={"team": "web", "old": "1"},
    )
    it.ready().pause()
    more = [f"arn:aws:s3:::{'x' * 50}-{number}" for number in range(30)]
    by_hand = policy(f"arn:aws:s3:::{bucket.name}/*", *more)
    iam.put_role_policy(RoleName=it.name, PolicyName="b", PolicyDocument=by_hand)
    role.set_tags(tenant.account, it.name, {OWNER: it.owner_tag, "team": "ops"})
    assert it.resume().repaired("inlinePolicies")["actual"].endswith("...")

    patch, said = drift(person, it.ready())
    fields = patch["spec"]["forProvider"]
    assert (said, fields["tags"]) == ("", {"team": "ops", "old": None})
    assert fields["inlinePolicies"][0] == {"name": "a", "policy": policy("$(data)/*")}
    [statement] = json.loads(fields["inlinePolicies"][1]["policy"])["Statement"]
    assert set(statement["Resource"]) == {"$(data)/*", *more}
    changes = person.plan([merged(it.manifest, patch)], exits=2).changes("Role", it.name)
    assert changes["tags.team"] == ("web", "ops")
    assert drift(person, it, "-o", "json")[0] == patch


def test_what_no_edit_can_keep_is_said_with_its_remedy(tenant, person):
    tenant.config.set_spec(defaultTags={"env": "prod"})
    it = tenant.make(BUCKET, tags={"team": "web"}).ready()
    assert drift(person, it) == ({}, "")

    it.pause()
    BUCKET.set_tags(tenant.account, it.name, {OWNER: it.owner_tag, "team": "ops"})
    patch, said = drift(person, it, exits=2)
    assert patch == {"spec": {"forProvider": {"tags": {"team": "ops"}}}}
    assert "not kept: tags.env: the patch does not keep it" in said

    BUCKET.destroy(tenant.account, it.name)
    assert "does not exist. No edit brings it or its data back" in drift(person, it, exits=1)[1]
    it.resume()
    eventually(lambda: it.status.get("lastLoss"), what="the loss", timeout=60)
    assert "has been created again" in drift(person, it.ready(), exits=1)[1]

    it.pause().change({"metadata": {"labels": {"windlass.dev/generated-for": "ingress-a"}}})
    assert "is generated from an Ingress or a Service" in drift(person, it, exits=1)[1]
    missing = Object(tenant, merged(it.manifest, {"metadata": {"name": "nope"}}))
    assert "nope does not exist" in drift(person, missing, exits=1)[1]
    assert "name one object" in person.run("drift", "bucket", exits=1).stderr
    assert "not a managed resource" in person.run("drift", "ingress/shop", exits=1).stderr
