"""examples/platform and its chart, from nothing to Ready and back."""

import base64
import json
import random
from collections import Counter

import pytest
import yaml

from sandbox import eventually
from sandbox.process import ProcessError
from sandbox.tools import run_tool
from tests.operator import manifests
from tests.operator.census import census
from tests.operator.kinds import KINDS
from tests.operator.kinds.eks.common import role
from tests.operator.manifests import all_ready, fact, placed, unready, warnings
from tests.operator.platform_drift import drifts
from tests.operator.tenant import REGION

PLATFORM = manifests.read("examples/platform")
CHART = "examples/platform-chart"
PLACE = f"--set=region={REGION},zones={{{REGION}a,{REGION}c}}"
# Slow enough for Route 53's and EC2's rates. Without the Lease, a successor starts at once.
RUN = ("run", "--poll", "5s", "--no-leader-election")
# An unanswered create may cost EC2's settling time, and several may follow one another.
AFTER_KILLS = 400


@pytest.fixture
def tenant(tenant, operator):
    operator.stop()
    operator.start(*RUN)
    tenant.account.configure(enforce_rates=True, deletion_seconds=0.5)
    role(tenant.account)  # For a drift. It must be there before the first census.
    return tenant


def apply_shuffled(tenant, chance):
    objects = [placed(tenant, each) for each in chance.sample(PLATFORM, len(PLATFORM))]
    return {(each.kind, each.name): each.apply() for each in objects}


def delete_shuffled(objects, chance):
    objects["Cluster", "prod"].declare(forceDestroy=True)
    for each in chance.sample(list(objects.values()), len(objects)):
        each.delete()


def assert_made_once(account, before):
    """No more of each sort than is declared, and what AWS adds for a VPC and a cluster."""
    wanted = Counter(each["kind"] for each in PLATFORM)
    wanted += {"address": 1, "RouteTable": 1, "SecurityGroup": 2}
    found = Counter(sort for sort, _ in census(account) - before)
    sorts = set(found) - {"interface", "instance"}
    assert {sort: found[sort] for sort in sorts} == {sort: wanted[sort] for sort in sorts}


def assert_quiet(tenant, objects):
    """No write to the cloud or to Kubernetes while every object is polled twice."""
    cloud, kubernetes = tenant.account.mark(), tenant.cluster.mark()
    counts = Counter(kind for kind, _ in objects)
    wanted = Counter()
    for kind in KINDS:
        wanted[kind.first_read] += 2 * counts[kind.kind]

    def missing():
        return wanted - Counter(call.operation for call in tenant.account.calls(cloud))

    eventually(missing, equals={}, what="two polls of everything", timeout=60)
    assert tenant.account.writes(cloud) == []
    assert tenant.kubernetes_writes(kubernetes) == []


def assert_all_go(tenant, before, timeout=120):
    # An object that is being deleted counts as not Ready.
    eventually(lambda: unready(tenant), equals={}, what="all to go", timeout=timeout)
    assert census(tenant.account) == before


def assert_wired(tenant, objects):
    """The values that references carried, as AWS holds them."""
    ec2, iam, eks, dns = map(tenant.account.client, ("ec2", "iam", "eks", "route53"))
    cluster = eks.describe_cluster(name="prod")["cluster"]
    private = {fact(objects["Subnet", name]) for name in ("private-a", "private-c")}
    assert set(cluster["resourcesVpcConfig"]["subnetIds"]) == private
    table = fact(objects["RouteTable", "private"])
    [table] = ec2.describe_route_tables(RouteTableIds=[table])["RouteTables"]
    assert {each["SubnetId"] for each in table["Associations"]} == private

    [version] = ec2.describe_launch_template_versions(
        LaunchTemplateName="prod-bottlerocket", Versions=["$Default"]
    )["LaunchTemplateVersions"]
    assert (
        cluster["endpoint"] in base64.b64decode(version["LaunchTemplateData"]["UserData"]).decode()
    )

    issuer = cluster["identity"]["oidc"]["issuer"].removeprefix("https://")
    trust = iam.get_role(RoleName="prod-log-shipper")["Role"]["AssumeRolePolicyDocument"]
    assert trust["Statement"][0]["Condition"]["StringEquals"] == {
        f"{issuer}:sub": "system:serviceaccount:logging:shipper",
        f"{issuer}:aud": "sts.amazonaws.com",
    }
    policy = fact(objects["Policy", "prod-write-logs"], "arn")
    document = iam.get_policy_version(PolicyArn=policy, VersionId="v1")["PolicyVersion"]["Document"]
    assert f"{fact(objects['Bucket', 'prod-logs'], 'arn')}/pods/*" in json.dumps(document)

    records = dns.list_resource_record_sets(HostedZoneId=fact(objects["Zone", "example"]))
    [alias] = [each["AliasTarget"] for each in records["ResourceRecordSets"] if each["Type"] == "A"]
    assert fact(objects["LoadBalancer", "prod"], "dnsName").lower() in alias["DNSName"]

    secret = tenant.api.get("Secret", "prod-cluster", tenant.namespace)["data"]
    kubeconfig = yaml.safe_load(base64.b64decode(secret["kubeconfig"]))
    assert kubeconfig["clusters"][0]["cluster"]["server"] == cluster["endpoint"]
    assert list(kubeconfig["users"][0]["user"]) == ["exec"]


def assert_dns_came_first(tenant):
    """Fargate before CoreDNS, and CoreDNS before the add-on that needs it."""
    order = [
        call.params.get("addonName", call.operation)
        for call in tenant.account.writes(service="eks", operation="Create*")
    ]
    steps = ["CreateFargateProfile", "coredns", "aws-ebs-csi-driver"]
    assert sorted(steps, key=order.index) == steps


def tamper(cases):
    # EKS refuses to update what is in a cluster while the cluster itself is being updated.
    for key in sorted(cases, key=lambda key: key[0] == "Cluster"):
        cases[key].tamper()


def recover_from_drift(tenant, objects):
    cases = drifts(tenant.account, objects)
    assert {kind for kind, _ in cases} == {each["kind"] for each in PLATFORM}
    before = {key: case.read() for key, case in cases.items()}
    assert all(before.values())
    tamper(cases)
    for key, case in cases.items():
        objects[key].repaired(case.field)
        eventually(case.read, equals=before[key], what=f"{key} to be as it was")
    all_ready(tenant)


def test_every_kind_has_an_example():
    examples = PLATFORM + manifests.read("examples/application")
    assert {each["kind"] for each in examples} == {kind.kind for kind in KINDS}


@pytest.mark.timeout(400)
def test_the_platform_comes_up_stays_quiet_recovers_and_leaves_nothing(tenant):
    chance, before = random.Random(1), census(tenant.account)
    objects = apply_shuffled(tenant, chance)
    all_ready(tenant)
    assert_made_once(tenant.account, before)
    assert_wired(tenant, objects)
    assert_dns_came_first(tenant)
    assert_quiet(tenant, objects)
    recover_from_drift(tenant, objects)
    delete_shuffled(objects, chance)
    assert_all_go(tenant, before)
    assert warnings(tenant) == []


@pytest.mark.timeout(400)
def test_deleting_the_platforms_namespace_takes_nothing_from_under_the_cluster(tenant):
    # The credentials must outlive the namespace.
    tenant.api.put_secret("default", tenant.namespace, creds=tenant.credentials())
    secret = {"namespace": "default", "name": tenant.namespace}
    tenant.config.set_spec(credentials={"secretRef": secret})
    objects = apply_shuffled(tenant, random.Random(1))
    all_ready(tenant)
    cluster, mark = objects["Cluster", "prod"], tenant.account.mark()
    # The zone and its record are connected through the load balancer, which is in the same VPC.
    held = {f"{kind} {name}" for kind, name in objects}

    def assert_held(saying):
        def waits():
            told = {key: "".join(said) for key, said in unready(tenant).items()}
            return {key for key, said in told.items() if said.startswith("DeletionProtected")}

        objects["NodeGroup", "general"].wait("Stalled", saying=saying, timeout=60)
        eventually(waits, equals=held, timeout=60)
        assert tenant.account.writes(mark) == []

    tenant.api.delete("Namespace", tenant.namespace)
    assert_held("forceDestroy: true")
    cluster.set_spec(deletionPolicy="Orphan")
    assert_held("deletionPolicy is Orphan")


@pytest.mark.timeout(1200)
def test_so_it_does_when_the_operator_is_killed_at_random(tenant, operator, request):
    chance = random.Random(request.config.getoption("--soak-seed"))
    before = census(tenant.account)

    def kill_within(writes, since, times):
        """Kills the operator as the cloud receives some of its first `writes` after `since`."""
        for nth in sorted(chance.sample(range(1, writes), times)):
            eventually(
                lambda nth=nth: len(tenant.account.writes(since)) >= nth,
                what=f"write {nth}",
                timeout=AFTER_KILLS,
            )
            operator.kill()
            operator.start(*RUN)

    # Each object takes at least one write to come, and one to go.
    mark = tenant.account.mark()
    objects = apply_shuffled(tenant, chance)
    kill_within(len(objects), mark, times=5)
    all_ready(tenant, AFTER_KILLS)
    assert_made_once(tenant.account, before)
    assert_wired(tenant, objects)

    operator.kill()
    operator.start(*RUN)
    assert_quiet(tenant, objects)

    cases, mark = drifts(tenant.account, objects), tenant.account.mark()
    was = {key: case.read() for key, case in cases.items()}
    tamper(cases)
    kill_within(len(cases), mark, times=2)
    for key, case in cases.items():
        eventually(case.read, equals=was[key], what=f"{key} to be as it was", timeout=60)
    all_ready(tenant)

    mark = tenant.account.mark()
    delete_shuffled(objects, chance)
    kill_within(len(objects), mark, times=4)
    assert_all_go(tenant, before, AFTER_KILLS)
    assert warnings(tenant) == []


@pytest.mark.timeout(400)
def test_the_chart_installs_upgrades_and_uninstalls_with_helm_waiting(tenant):
    tenant.kinds |= {kind.qualified for kind in KINDS}
    eks, before = tenant.account.client("eks"), census(tenant.account)
    admin = "arn:aws:iam::111122223333:role/admin"
    release = ("shop", f"--namespace={tenant.namespace}", "--wait", "--timeout=2m")
    values = f"--set=providerConfig={tenant.config.name},admins={{{admin}}},tags.team=web"

    def install(version, *more):
        chosen = f"--set-string=kubernetesVersion={version}"
        tenant.cluster.helm("upgrade", "--install", *release, CHART, PLACE, values, chosen, *more)
        cluster = eks.describe_cluster(name="shop")["cluster"]
        nodes = eks.describe_nodegroup(clusterName="shop", nodegroupName="shop-general")[
            "nodegroup"
        ]
        assert [cluster["version"], nodes["version"]] == [version, version]
        assert [cluster["tags"]["team"], nodes["tags"]["team"]] == ["web", "web"]

    def kube_proxy():
        found = eks.describe_addon(clusterName="shop", addonName="kube-proxy")
        return found["addon"]["addonVersion"]

    install("1.34")
    assert unready(tenant) == {}
    assert admin in eks.list_access_entries(clusterName="shop")["accessEntries"]
    assert len(eks.list_addons(clusterName="shop")["addons"]) == 4
    install("1.35", "--set=forceDestroy=true")
    # An add-on's spec has not changed, so Helm does not wait for it.
    eventually(kube_proxy, lambda version: version.startswith("v1.35."))
    all_ready(tenant)
    tenant.cluster.helm("uninstall", *release)
    assert census(tenant.account) == before
    assert warnings(tenant) == []


def template(home, *values, chart=CHART):
    command = ["template", "shop", str(chart), PLACE, *(f"--set={value}" for value in values)]
    return run_tool("helm", command, home).stdout


def rendered(home, *values, chart=CHART):
    """The managed resources, without the objects that guard them."""
    found = filter(None, yaml.safe_load_all(template(home, *values, chart=chart)))
    managed = (each for each in found if ".windlass.dev/" in each["apiVersion"])
    return {(each["kind"], each["metadata"]["name"]): each for each in managed}


def test_by_default_the_chart_does_not_allow_the_clusters_deletion(tmp_path):
    fields = rendered(tmp_path)["Cluster", "shop"]["spec"]["forProvider"]
    assert (fields.get("forceDestroy"), fields.get("deletionProtection")) == (False, None)


def test_the_charts_other_values_give_objects_that_the_api_server_takes(
    installed, cluster, tmp_path
):
    key = f"arn:aws:kms:{REGION}:111122223333:key/1"
    found = rendered(
        tmp_path,
        f"singleNatGateway=false,cidr=172.20.0.0/16,kmsKeyArn={key},deletionProtection=true",
        "publicAccessCidrs={203.0.113.0/24},addons.kube-proxy=null,addons.coredns.version=Latest",
        "nodeGroups.general=null,nodeGroups.spot.instanceTypes={c7g.large}",
        "nodeGroups.spot.minSize=0,nodeGroups.spot.maxSize=9,nodeGroups.spot.capacityType=SPOT",
        "nodeGroups.spot.taints[0].key=spot,nodeGroups.spot.taints[0].effect=NoSchedule",
    )
    cluster.kubectl(
        "create", "--dry-run=server", "-f", "-", input=yaml.safe_dump_all(found.values())
    )
    declared = {key: each["spec"]["forProvider"] for key, each in found.items()}
    for zone, third in (("a", 32), ("c", 64)):
        name = f"shop-private-{REGION}{zone}"
        assert declared["Subnet", name]["cidrBlock"] == f"172.20.{third}.0/19"
        [route] = declared["RouteTable", name]["routes"]
        assert ("NATGateway", route["targetRef"]["name"]) in found
        assert route["targetRef"]["name"].endswith(zone)
    assert declared["Cluster", "shop"]["encryptionConfig"] == {"keyArn": key}
    assert declared["Cluster", "shop"]["vpcConfig"]["endpointPublicAccess"] is True
    assert ("Addon", "shop-kube-proxy") not in found
    waits_for = found["Addon", "shop-coredns"]["spec"]["dependsOn"]
    assert waits_for == [{"kind": "NodeGroup", "name": "shop-spot"}]


@pytest.mark.parametrize(
    ("value", "saying"),
    [
        ("region=", "/region"),
        (f"zones={{{REGION}a}}", "/zones"),
        ("zones={eu-west-1a,eu-west-1b}", "eu-west-1a is not in the region"),
        ("cidr=10.0.0.0/20", "/cidr"),
        ("nodeGroups.general.minSise=1", "'minSise' not allowed"),
    ],
)
def test_the_chart_refuses_a_bad_value(tmp_path, value, saying):
    with pytest.raises(ProcessError, match=f"(?s)failed: .*{saying}"):
        rendered(tmp_path, value)
