"""`windlass import`."""

import json
import re

import pytest

from sandbox import eventually
from tests.commands.person import Person
from tests.operator import manifests
from tests.operator.kinds import BUCKET, BY_NAME, LOAD_BALANCER
from tests.operator.kinds.ec2.launch_template import GZIPPED, default_version
from tests.operator.manifests import all_ready, placed, unready
from tests.operator.permissions import not_allowed
from tests.operator.tenant import EXTERNAL_NAME, OWNER, REGION, Object, unique
from tests.parallel import together


def assert_only_adopts(plan):
    for key, entry in plan.entries.items():
        assert entry["action"] == "adopt", entry
        assert all(field.endswith(OWNER) for field in plan.changes(*key)), entry


def leave_behind(tenant, kind, it):
    """As if it had been made by hand."""
    it.set_spec(deletionPolicy="Orphan").delete().gone()
    if kind is LOAD_BALANCER:
        elb = tenant.account.client("elbv2")
        arns = [each["TargetGroupArn"] for each in elb.describe_target_groups()["TargetGroups"]]
        elb.remove_tags(ResourceArns=arns, TagKeys=[OWNER])
    kind.disown_parts(tenant.account, it.name)
    kind.set_tags(tenant.account, it.name, kind.user_tags(tenant.account, it.name))


@pytest.mark.every_kind
@together
def test_what_is_imported_plans_as_no_change_but_the_owner_tag(
    tenant, kind, tmp_path_factory, commands_policy
):
    outsider = Person(tmp_path_factory.mktemp("home"), None, tenant.account)
    made = tenant.example(kind, **kind.tagged(team="web")).ready()
    name = made.status["externalName"]
    leave_behind(tenant, kind, made)

    place = ("-n", tenant.namespace, "--provider-config", tenant.config.name)
    [found], said = outsider.manifests("import", kind.kind.lower(), name, *place)
    assert "applying it would" not in said
    assert (found["spec"]["deletionPolicy"], found["kind"]) == ("Orphan", kind.kind)
    listed = outsider.manifests("import", kind.kind, *place)[0]
    assert found["metadata"] in [each["metadata"] for each in listed]
    assert_only_adopts(outsider.plan([found], exits=2))
    assert not_allowed(outsider.calls(), commands_policy) == set()

    tenant.config.set_spec(allow={"adoption": True})
    mark = tenant.account.mark()
    it = Object(tenant, found).apply().ready()
    assert it.status["externalName"] == name
    assert all(it.owner_tag in str(call.params) for call in tenant.account.writes(mark))


@pytest.mark.every_kind
@together
def test_a_plain_resource_has_no_defaults_written_out(tenant, kind, tmp_path_factory):
    outsider, name = Person(tmp_path_factory.mktemp("home"), None, tenant.account), unique()
    kind.create(tenant.account, name)
    [found], _ = outsider.manifests("import", kind.kind, kind.external_name(tenant.account, name))
    assert set(found["spec"]["forProvider"]) <= {
        *kind.least(tenant.account, name),
        *kind.chosen_at_creation,
    }
    assert_only_adopts(outsider.plan([found], exits=2))


@pytest.mark.timeout(400)
def test_a_whole_platform_is_imported_with_references_in_place_of_ids(tenant, person):
    tenant.config.set_spec(defaultTags={"env": "prod"})
    objects = [placed(tenant, each) for each in manifests.read("examples/platform")]
    for it in objects:
        it.set_spec(deletionPolicy="Orphan")
    all_ready(tenant)
    for it in objects:
        it.delete()
    eventually(lambda: unready(tenant), equals={}, timeout=60)
    other = BUCKET.someone_elses(tenant.account)

    place = ("-n", tenant.namespace, "--provider-config", tenant.config.name)
    found, said = person.manifests("import", "--all", "--tag", "env=prod", *place)
    by_key = {
        (each["kind"], each["metadata"]["name"]): each["spec"]["forProvider"] for each in found
    }
    assert set(by_key) == {(it.kind, it.name) for it in objects}
    assert "applying it would" not in said
    assert other not in str(found)
    assert by_key["Subnet", "private-a"]["vpcIdRef"] == {"name": "prod"}
    assert by_key["Cluster", "prod"]["roleArnRef"]["name"] in {name for _, name in by_key}
    ids = re.findall(
        r'"\w+": \[?"(?:vpc|subnet|sg|nat|igw|lt)-[0-9a-f]{17}"', json.dumps(list(by_key.values()))
    )
    # The load balancer has its VPC's default group, which is AWS's own.
    assert ids == [
        f'"securityGroupIds": ["{by_key["LoadBalancer", "prod"]["securityGroupIds"][0]}"'
    ]
    assert "env" not in str([each.get("tags") for each in by_key.values()])

    mark = tenant.account.mark()
    person.plan(found, exits=0)
    for each in found:
        Object(tenant, each).apply()
    all_ready(tenant)
    assert tenant.account.writes(mark) == []


@pytest.mark.parametrize(
    ("tag", "manager"),
    [
        ("crossplane-kind", "Crossplane"),
        ("aws:cloudformation:stack-name", "CloudFormation"),
        ("elbv2.k8s.aws/cluster", "the AWS Load Balancer Controller"),
    ],
)
def test_it_warns_of_another_manager(outsider, account, tag, manager):
    name = BUCKET.someone_elses(account)
    account.plant_tags(name, {tag: "x"})
    [found], said = outsider.manifests("import", "bucket", name)
    assert f"warning: Bucket {name}: {manager} manages it" in said
    assert not any(key.startswith("aws:") for key in found["spec"]["forProvider"]["tags"])


def test_it_warns_of_another_owner(outsider, account):
    name = BUCKET.someone_elses(account)
    BUCKET.add_tags(account, name, {OWNER: "there/Bucket/theirs/site"})
    _, said = outsider.manifests("import", "bucket", name)
    assert "owned by there/Bucket/theirs/site" in said


def test_a_resource_is_found_by_what_people_call_it(outsider, account):
    tags = [{"ResourceType": "vpc", "Tags": [{"Key": "Name", "Value": "Main Network"}]}]
    made = account.client("ec2").create_vpc(CidrBlock="10.0.0.0/16", TagSpecifications=tags)["Vpc"]
    [found] = json.loads(outsider.run("import", "vpcs", "Main Network", "-o", "json").stdout)[
        "items"
    ]
    assert found["metadata"] == {
        "name": "main-network",
        "annotations": {EXTERNAL_NAME: made["VpcId"]},
    }
    # The default VPC is AWS's.
    assert outsider.manifests("import", "vpc")[0] == [found]

    name = BUCKET.someone_elses(account)
    del outsider.environment["AWS_REGION"]
    assert (
        outsider.manifests("import", "bucket", name)[0][0]["spec"]["forProvider"]["region"]
        == REGION
    )
    assert "Give --region" in outsider.run("import", "vpc", exits=1).stderr


def test_what_cannot_be_found_or_read_is_an_error_and_costs_only_itself(outsider, account):
    name = BUCKET.someone_elses(account)
    assert "Did you mean Bucket?" in outsider.run("import", "buckte", exits=1).stderr
    found, said = outsider.manifests("import", "bucket", name, "../no such", exits=1)
    assert (len(found), "there is none in the account" in said) == (1, True)
    with account.deny(operation="ListRoles"):
        found, said = outsider.manifests("import", "--all", "--tag", "team", exits=1)
    assert [each["metadata"]["name"] for each in found] == [name]
    assert "Role cannot be listed" in said
    for kind in BY_NAME:
        assert "there is none" in outsider.run("import", kind, "absent", exits=1).stderr


def test_an_edit_of_an_imported_template_keeps_what_the_manifest_cannot_say(tenant, tmp_path):
    account, name = tenant.account, unique()
    tags = {each: [{"Key": "on", "Value": each}] for each in ("volume", "instance")}
    data = {
        "InstanceType": "m5.large",
        "UserData": GZIPPED,
        "InstanceMarketOptions": {"MarketType": "spot", "SpotOptions": {"MaxPrice": "0.05"}},
        "DisableApiTermination": True,
        "Placement": {"Tenancy": "dedicated"},
        "CpuOptions": {"CoreCount": 1, "ThreadsPerCore": 1},
        "BlockDeviceMappings": [{"DeviceName": "/dev/sdb", "VirtualName": "ephemeral0"}],
        "TagSpecifications": [{"ResourceType": key, "Tags": tags[key]} for key in tags],
    }
    account.client("ec2").create_launch_template(LaunchTemplateName=name, LaunchTemplateData=data)
    tenant.config.set_spec(allow={"adoption": True})
    place = ("-n", tenant.namespace, "--provider-config", tenant.config.name)
    [found], _ = Person(tmp_path, None, account).manifests("import", "launchtemplate", name, *place)

    it = Object(tenant, found).apply().ready()
    assert account.writes(operation="CreateLaunchTemplateVersion") == []
    it.declare(instanceType="m6i.large").ready()
    assert default_version(account, name) == data | {"InstanceType": "m6i.large"}
