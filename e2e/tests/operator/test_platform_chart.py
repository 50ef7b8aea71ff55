"""The platform chart's optional parts, and what an upgrade does to a release."""

import json
import shutil
from pathlib import Path

import pytest

from sandbox import eventually
from sandbox.paths import REPOSITORY
from sandbox.process import ProcessError
from tests.operator.census import census
from tests.operator.kinds import KINDS
from tests.operator.kinds.ec2.base import only, tags_in
from tests.operator.kinds.ec2.route_table import routes_in
from tests.operator.manifests import all_ready, warnings, written
from tests.operator.tenant import REGION
from tests.operator.test_platform import CHART, PLACE, rendered, template

# The values of the chart's version 0.1.0, and what it rendered from each set in RELEASED_WITH.
RELEASED = Path(__file__).with_name("released_platform_chart")
RELEASED_WITH = {
    "defaults": "tags.team=web",
    "others": f"tags.Name=mine,singleNatGateway=false,zones={{{REGION}d,{REGION}a,{REGION}c}},"
    f"kmsKeyArn=arn:aws:kms:{REGION}:111122223333:key/1,deletionProtection=false,"
    "admins={arn:aws:iam::111122223333:role/a},nodeGroups.general.version=1.34",
}
NETWORK = {"VPC", "Subnet", "InternetGateway", "NATGateway", "RouteTable"}
ADDED = f"{REGION}b"
IN_ADDED_ZONE = (
    f"addedZones.{ADDED}=2,nodeGroups.b.zones={{{ADDED}}},"
    "nodeGroups.b.instanceTypes={m6i.large},nodeGroups.b.minSize=1,nodeGroups.b.maxSize=2"
)


def specs(chart, home, values):
    return {key: each["spec"] for key, each in rendered(home, values, chart=chart).items()}


@pytest.mark.parametrize("case", RELEASED_WITH)
def test_an_upgrade_from_the_released_chart_only_adds_name_tags(tmp_path, case):
    values, lines = RELEASED_WITH[case], (RELEASED / f"{case}.jsonl").read_text().splitlines()
    expected = {(kind, name): spec for kind, name, spec in map(json.loads, lines)}
    assert specs(CHART, tmp_path, f"{values},nameTags=false") == expected
    for (kind, name), spec in expected.items():
        if kind in NETWORK:
            spec["forProvider"]["tags"].setdefault("Name", name)
    assert specs(CHART, tmp_path, values) == expected

    # With --reuse-values, Helm takes the old chart's defaults in place of the new one's.
    reusing = shutil.copytree(REPOSITORY / CHART, tmp_path / "reusing")
    shutil.copy(RELEASED / "values.yaml", reusing)
    assert specs(reusing, tmp_path, values) == expected


def test_ipv6_on_a_running_platform_leaves_the_cluster_and_its_nodes_alone(tmp_path):
    before, after = rendered(tmp_path), rendered(tmp_path, "ipv6=true")
    changed = {kind for (kind, name), each in after.items() if before.get((kind, name)) != each}
    assert changed == {"VPC", "Subnet", "RouteTable", "EgressOnlyInternetGateway"}
    assert "assignIpv6AddressOnCreation" not in str(after)


def test_the_key_may_be_deleted_only_when_the_cluster_may(tmp_path):
    cases = {"tags.a=b": False, "forceDestroy=true": True, "deletionProtection=false": True}
    for value, may_go in cases.items():
        key = rendered(tmp_path, "createKmsKey=true", value)["Key", "shop"]
        assert key["spec"]["forProvider"]["forceDestroy"] is may_go


@pytest.mark.parametrize(
    ("value", "saying"),
    [
        (f"addedZones.{REGION}a=2", "is in zones already"),
        (f"addedZones.{REGION}b=2,addedZones.{REGION}d=2", "cannot have the number 2"),
        (f"addedZones.{REGION}b=7", "/addedZones"),
        (f"nodeGroups.general.zones={{{ADDED}}}", "neither in zones nor in addedZones"),
        ("routes.public[0].destination=0.0.0.0/0,routes.public[0].target=tgw-1", "has a route for"),
        ("createKmsKey=true,kmsKeyArn=arn:aws:kms:x", "either createKmsKey or kmsKeyArn"),
        ("dns64=true", "needs ipv6"),
    ],
)
def test_the_chart_refuses_values_that_conflict(tmp_path, value, saying):
    with pytest.raises(ProcessError, match=f"(?s)failed: .*{saying}"):
        rendered(tmp_path, value)


def test_kubectl_cannot_apply_values_that_the_platform_cannot_follow(tenant, tmp_path):
    """The ProviderConfig does not exist, so no object reaches AWS."""
    tenant.kinds |= {kind.qualified for kind in KINDS}
    kubectl, usual = tenant.cluster.kubectl, "providerConfig=none,addons=null,nodeGroups=null"

    def apply(values, *options):
        objects = template(tmp_path, usual, values)
        return kubectl("apply", "-n", tenant.namespace, "-f-", *options, input=objects, check=False)

    def written_by(values):
        done = apply(values, "--dry-run=server", "--output=name")
        managed = [name for name in done.stdout.split() if ".aws.windlass.dev/" in name]
        return managed, "Leave them region=" in done.stderr

    try:
        assert apply("ipFamily=ipv6").stderr == ""
        # The API server takes a moment to load a new policy.
        eventually(lambda: written_by("ipFamily=ipv4"), equals=([], True))
        for zones in (f"{REGION}c,{REGION}a", f"{REGION}a,{ADDED}"):
            assert written_by(f"ipFamily=ipv6,zones={{{zones}}}") == ([], True)
        assert apply(f"ipFamily=ipv6,addedZones.{ADDED}=2").stderr == ""

        # This is how the guide corrects a value before the cluster exists.
        tenant.api.delete("ConfigMap", "shop-fixed-values", tenant.namespace)
        eventually(lambda: apply("ipFamily=ipv4").stderr, equals="")
        left = ("egressonlyinternetgateway", "shop", "-n", tenant.namespace)
        kubectl("label", *left, "still=editable")
    finally:
        guards = "validatingadmissionpolicy,validatingadmissionpolicybinding"
        kubectl("delete", guards, "shop.default.platform.windlass.dev", "--ignore-not-found")


@pytest.mark.timeout(400)
def test_a_platform_with_every_option_gains_a_zone_and_then_goes(tenant):
    tenant.kinds |= {kind.qualified for kind in KINDS}
    account, before = tenant.account, census(tenant.account)
    ec2, eks = account.client("ec2"), account.client("eks")
    transit = ec2.create_transit_gateway()["TransitGateway"]["TransitGatewayId"]
    release = ("shop", f"--namespace={tenant.namespace}")
    values = [
        f"providerConfig={tenant.config.name},addons=null",
        "ipFamily=ipv6,createKmsKey=true,autoMode=true,forceDestroy=true",
        f"routes.private[0].destination=10.9.0.0/16,routes.private[0].target={transit}",
        "securityGroupRules.vpn.type=ingress,securityGroupRules.vpn.protocol=all",
        "securityGroupRules.vpn.cidrBlock=2001:db8::/32",
    ]

    def upgrade(*more):
        chosen = (f"--set={each}" for each in (*values, *more))
        tenant.cluster.helm("upgrade", "--install", *release, CHART, PLACE, *chosen)
        all_ready(tenant)

    def subnets():
        found = ec2.describe_subnets(Filters=only("tag:Name", "shop-*"))["Subnets"]
        return {tags_in(each)["Name"]: each for each in found}

    upgrade()
    cluster = eks.describe_cluster(name="shop")["cluster"]
    key = account.client("kms").describe_key(KeyId="alias/eks/shop")["KeyMetadata"]["Arn"]
    assert cluster["encryptionConfig"][0]["provider"]["keyArn"] == key
    assert cluster["kubernetesNetworkConfig"]["ipFamily"] == "ipv6"
    assert cluster["computeConfig"]["enabled"] is True

    old, mark = subnets(), account.mark()
    for value, saying in {
        f"zones={{{REGION}a,{REGION}c,{ADDED}}}": "in addedZones instead",
        f"zones={{{REGION}c,{REGION}a}}": "Leave them",
        "createKmsKey=false": "cannot be read without its key",
        "ipFamily=ipv4": "Leave it ipv6",
        "autoMode=null": "needs its roles",
    }.items():
        with pytest.raises(ProcessError, match=saying):
            upgrade(value)
    upgrade(IN_ADDED_ZONE)
    assert subnets().items() >= old.items()
    added = subnets()[f"shop-private-{ADDED}"]
    assert (added["CidrBlock"], added["AssignIpv6AddressOnCreation"]) == ("10.0.96.0/19", True)
    nodes = eks.describe_nodegroup(clusterName="shop", nodegroupName="shop-b")["nodegroup"]
    assert nodes["subnets"] == [added["SubnetId"]]
    its_table = only("association.subnet-id", added["SubnetId"])
    [table] = ec2.describe_route_tables(Filters=its_table)["RouteTables"]
    sorts = {to: target.split("-")[0] for to, target in routes_in(table).items()}
    assert sorts == {
        "0.0.0.0/0": "nat",
        "::/0": "eigw",
        "64:ff9b::/96": "nat",
        "10.9.0.0/16": "tgw",
    }
    assert {call.operation for call in account.writes(mark)} == {
        *("CreateSubnet", "ModifySubnetAttribute", "CreateRouteTable", "CreateRoute"),
        *("AssociateRouteTable", "CreateNodegroup"),
    }

    account.configure(deletion_seconds=0.5)
    with account.hold("before", operation="ScheduleKeyDeletion") as deletion:
        tenant.cluster.helm("uninstall", *release)
        deletion.wait(timeout=120)
        assert eks.list_clusters()["clusters"] == []
    all_ready(tenant)
    assert census(account) == before
    assert warnings(tenant) == []


@pytest.mark.timeout(400)
def test_a_rollback_leaves_the_cluster_its_key_and_auto_mode_its_rights(tenant):
    tenant.kinds |= {kind.qualified for kind in KINDS}
    account, helm = tenant.account, tenant.cluster.helm
    release = ("shop", f"--namespace={tenant.namespace}")
    values = (
        f"--set=providerConfig={tenant.config.name},addons=null,nodeGroups=null,forceDestroy=true"
    )
    cluster, key = (written(tenant, kind, "shop") for kind in ("Cluster", "Key"))
    kept = (key, written(tenant, "Role", "shop-auto-nodes"))
    clusters_role = written(tenant, "Role", "shop-cluster")

    def upgrade(*more):
        helm("upgrade", "--install", *release, CHART, PLACE, values, *more)
        all_ready(tenant)

    def roll_back():
        helm("rollback", *release, "1")
        cluster.ready()
        written(tenant, "Policy", "shop-cluster-key").gone()
        for each in (*kept, clusters_role):
            each.wait("Reconciling", reason="InUse", saying="Cluster")

    def orphan(it):
        kind, name, namespace = it.address
        tenant.api.patch(kind, name, {"spec": {"deletionPolicy": "Orphan"}}, namespace)
        return it

    upgrade()
    upgrade("--set=createKmsKey=true,autoMode=true")
    before, mark = [each.status["atProvider"] for each in (cluster, *kept)], account.mark()
    roll_back()

    # This is the way back that the guide gives.
    for each in kept:
        orphan(each).gone()
    upgrade("--set=createKmsKey=true,autoMode=true")
    assert [each.status["atProvider"] for each in (cluster, *kept)] == before

    # An orphaned cluster goes on running, so its object must not leave the other two to be deleted.
    roll_back()
    orphan(written(tenant, "OpenIDConnectProvider", "shop")).delete()
    orphan(clusters_role).delete()
    orphan(cluster).delete()
    for each in reversed(kept):
        cluster.wait("Stalled", reason="DeletionProtected", saying=each.kind)
        orphan(each).gone()
    cluster.gone()
    assert {call.operation for call in account.writes(mark)} == {
        *("AttachRolePolicy", "DetachRolePolicy", "CreatePolicy", "DeletePolicy"),
    }
    detached = account.writes(mark, operation="DetachRolePolicy")
    assert {call.params["PolicyArn"].split("/")[-1] for call in detached} == {"shop-cluster-key"}


def test_a_zone_that_eks_has_refused_can_move_to_added_zones(tenant, tmp_path):
    """The chart's version 0.1.0 had no checks, and let such an edit through."""
    tenant.kinds |= {kind.qualified for kind in KINDS}
    without_checks = shutil.ignore_patterns("checks.yaml")
    unchecked = shutil.copytree(REPOSITORY / CHART, tmp_path / "chart", ignore=without_checks)

    def upgrade(chart, value):
        values = f"--set=providerConfig={tenant.config.name},addons=null,nodeGroups=null,{value}"
        release = ("shop", str(chart), f"--namespace={tenant.namespace}")
        tenant.cluster.helm("upgrade", "--install", *release, PLACE, values)

    upgrade(unchecked, "singleNatGateway=true")
    all_ready(tenant)
    upgrade(unchecked, f"zones={{{REGION}a,{REGION}c,{ADDED}}}")
    written(tenant, "Cluster", "shop").wait("Stalled", saying="exact set of AZs")
    upgrade(CHART, f"addedZones.{ADDED}=2")
    all_ready(tenant, timeout=60)
    assert tenant.account.writes(operation="Delete*") == []
