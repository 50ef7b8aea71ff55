"""The AWS examples against moto's own server. docs/moto.md tells users what this shows."""

import json
import re
from base64 import b64decode
from collections import Counter
from types import SimpleNamespace

import pytest

from sandbox import Cluster, Operator, eventually
from sandbox.plain_moto import PlainMoto
from sandbox.workloads import Node, Pod, admit_pods, pod_manifest
from tests.frontends.network import CLUSTER, Network
from tests.operator.census import census
from tests.operator.tenant import REGION

FOLDERS = [f"examples/{each}" for each in ("", "crossplane", "events", "ingress", "platform")]
CLUSTER_GROUP = "Cluster prod is Ready, but reports no securityGroupId"
# moto has no such operation.
UNSUPPORTED = {
    "AccessEntry admins": "eks:DescribeAccessEntry",
    "AccessEntry nodes": "eks:DescribeAccessEntry",
    "Addon prod-coredns": "eks:DescribeAddon",
    "Addon prod-ebs-csi": "eks:DescribeAddon",
    "Addon prod-kube-proxy": "eks:DescribeAddon",
    "Addon prod-pod-identity-agent": "eks:DescribeAddon",
    "Addon prod-vpc-cni": "eks:DescribeAddon",
    "PodIdentityAssociation prod-karpenter": "eks:ListPodIdentityAssociations",
}
# moto makes no security group for a cluster.
WAITING = {
    "SecurityGroup nodes": CLUSTER_GROUP,
    "SecurityGroupRule nodes-to-cluster": CLUSTER_GROUP,
    "LaunchTemplate prod-bottlerocket": "waiting for SecurityGroup nodes",
    "AutoScalingGroup prod-mixed": "waiting for LaunchTemplate prod-bottlerocket",
}
REFUSED = {name: ("NotSupported", action) for name, action in UNSUPPORTED.items()}
READS = ("Describe", "Get", "List", "GET", "HEAD")


@pytest.fixture
def site(tmp_path):
    with (
        PlainMoto(tmp_path / "moto") as moto,
        Cluster(tmp_path / "cluster") as cluster,
        Operator(tmp_path / "operator", cluster, moto) as operator,
    ):
        crds = operator.crds("--upbound")
        cluster.restore_crds(crds)
        cluster.api.put_secret("windlass-system", "aws-secret", creds=moto.credentials_file)
        network = Network(moto)
        zone = moto.client("route53").create_hosted_zone(Name="example.com", CallerReference="a")
        moto.client("acm").request_certificate(DomainName="*.example.com")
        names = [(crd["spec"]["names"], crd["spec"]["group"]) for crd in crds]
        kinds = [
            f"{it['kind']}.{group}" for it, group in names if "managed" in it.get("categories", [])
        ]
        yield SimpleNamespace(
            moto=moto,
            cluster=cluster,
            api=cluster.api,
            operator=operator,
            network=network,
            zone=zone["HostedZone"]["Id"].rpartition("/")[2],
            kinds=kinds,
        )
        assert "panicked" not in operator.log()


def objects(site):
    return [(kind, each) for kind in site.kinds for each in site.api.list(kind)]


def unready(site):
    """The reason and message of each object that is not Synced and Ready, by kind and name."""
    found = {}
    for _, each in objects(site):
        status, metadata = each["status"], each["metadata"]
        conditions = status.get("conditions") or [{"status": "", "reason": "", "message": ""}]
        is_current = status["observedGeneration"] == metadata["generation"]
        is_ready = is_current and [it["status"] for it in conditions] == ["True", "True"]
        if not is_ready or "deletionTimestamp" in metadata:
            last = conditions[-1]
            found[f"{each['kind']} {metadata['name']}"] = last["reason"], last["message"]
    return found


def settles(site, expected, *, only=True):
    """Waits until these objects are not Ready, each with its reason and these words."""

    def surprises():
        found = unready(site)
        odd = {name: said for name, said in found.items() if only and name not in expected}
        for name, (reason, words) in expected.items():
            said = found.get(name, ("Ready or gone", ""))
            if said[0] != reason or words not in said[1]:
                odd[name] = said
        return odd

    eventually(surprises, equals={}, what="the examples to settle", timeout=120)


def set_spec(site, kind, name, **spec):
    site.api.patch(kind, name, {"spec": spec})


def operations(recording):
    """The operation of each request that moto has recorded, or for a REST API its method."""
    for request in map(json.loads, recording.splitlines()):
        body = b64decode(request["body"]).decode() if request["body_encoded"] else request["body"]
        action = re.match(r"Action=(\w+)", body or "")
        target = request["headers"].get("X-Amz-Target", "").rpartition(".")[2]
        yield target or (action[1] if action else request["method"])


def run_shop_pod(site, instance):
    node = Node(site.api, "node", instance.id, instance.address).create(instance.zone)
    admit_pods(site.api, "shop")
    site.api.create(pod_manifest("shop", "shop", {"app": "shop"}, {"http": 8080}, node.name))
    Pod(site.api, "shop", "shop", instance.address).run()


def records(site):
    found = site.moto.client("route53").list_resource_record_sets(HostedZoneId=site.zone)
    return {
        each["Name"] for each in found["ResourceRecordSets"] if each["Type"] not in ("NS", "SOA")
    }


def assert_ingresses_are_served(site, instance):
    hosts = {f"{name}.example.com." for name in ("shop", "tools", "mqtt")}
    eventually(lambda: records(site), lambda found: found >= hosts, timeout=120)
    elb = site.moto.client("elbv2")
    [binding] = site.api.list("TargetGroupBinding.elbv2.aws.windlass.dev", "shop")

    def targets():
        found = elb.describe_target_health(TargetGroupArn=binding["spec"]["targetGroupARN"])
        return [each["Target"]["Id"] for each in found["TargetHealthDescriptions"]]

    eventually(targets, equals=[instance.address])
    eventually(lambda: site.network.inbound(site.network.node_group), what="a rule for the pod")


def do_without_the_clusters_group(site):
    """The edits that docs/moto.md gives."""
    set_spec(
        site, "SecurityGroup", "nodes", forProvider={"ingress": [{"protocol": "all", "self": True}]}
    )
    group = {"securityGroupIdRef": None, "securityGroupId": site.spare_group}
    set_spec(site, "SecurityGroupRule", "nodes-to-cluster", forProvider=group)
    set_spec(site, "AutoScalingGroup", "prod-mixed", dependsOn=None)


def assert_a_second_reconcile_writes_nothing(site, refused):
    request = {"metadata": {"annotations": {"crossplane.io/reconcile-requested-at": "again"}}}
    everything = objects(site)

    def unhandled():
        waiting = [it for _, it in objects(site) if "lastHandledReconcileAt" not in it["status"]]
        return [it["metadata"]["name"] for it in waiting if it["kind"] != "TargetGroupBinding"]

    def calls():
        return Counter(operations(site.moto.recording()))

    site.moto.start_recording()
    # Bindings and Ingresses take no request for a reconcile, but a start reconciles them.
    site.operator.restart()
    bindings = sum(each["kind"] == "TargetGroupBinding" for _, each in everything)
    eventually(lambda: calls()["DescribeTargetHealth"] >= bindings, what="the bindings' reads")
    for kind, each in everything:
        site.api.patch(kind, each["metadata"]["name"], request, each["metadata"].get("namespace"))
    eventually(unhandled, equals=[], what="every object to be reconciled", timeout=120)
    assert calls().total() > len(everything)
    assert [each for each in calls() if not each.startswith(READS)] == []
    assert [
        each["metadata"]["name"] for _, each in objects(site) if "drift" in each["status"]
    ] == []
    settles(site, refused)


def assert_a_record_is_edited(site):
    kind, route53 = "Record.route53.aws.windlass.dev", site.moto.client("route53")
    place = {"zoneId": site.zone, "name": "edited.example.com", "type": "A"}
    head = {"apiVersion": "route53.aws.windlass.dev/v1beta1", "kind": "Record"}

    def addresses():
        found = route53.list_resource_record_sets(HostedZoneId=site.zone)["ResourceRecordSets"]
        ours = (each for each in found if each["Name"] == "edited.example.com.")
        return [it["Value"] for each in ours for it in each["ResourceRecords"]]

    spec = {"forProvider": place | {"values": ["192.0.2.1"]}}
    site.api.create(head | {"metadata": {"name": "edited", "namespace": "default"}, "spec": spec})
    eventually(addresses, equals=["192.0.2.1"])
    for address in ("192.0.2.2", "192.0.2.3"):
        site.api.patch(kind, "edited", {"spec": {"forProvider": {"values": [address]}}}, "default")
        eventually(addresses, equals=[address])
    site.api.delete(kind, "edited", "default")
    eventually(lambda: site.api.find(kind, "edited", "default"), equals=None)


def delete_everything(site, before):
    set_spec(site, "Cluster", "prod", forProvider={"forceDestroy": True})
    set_spec(site, "Bucket.s3.aws.windlass.dev", "site", deletionPolicy="Delete")
    # Windlass cannot see that these have no resource, so it would keep them.
    for name in UNSUPPORTED:
        set_spec(site, *name.split(), deletionPolicy="Orphan")
    site.cluster.kubectl("delete", "--wait=false", *(f"-f{each}" for each in FOLDERS))

    # moto keeps the interfaces of a deleted NAT gateway and of a group's terminated instances.
    held = {
        "NATGateway prod": ("CloudBusy", "to be disassociated"),
        "SecurityGroup nodes": ("CloudBusy", "the network interface"),
    }
    settles(site, held, only=False)
    ec2 = site.moto.client("ec2")
    for address in ec2.describe_addresses()["Addresses"]:
        ec2.disassociate_address(AssociationId=address["AssociationId"])
    for sort, name in census(site.moto) - before:
        if sort == "interface":
            ec2.delete_network_interface(NetworkInterfaceId=name)
    eventually(lambda: unready(site), equals={}, what="all to go", timeout=120)
    assert objects(site) == []


@pytest.mark.timeout(600)
def test_the_examples_come_up_stay_quiet_and_leave_nothing(site):
    instance, site.spare_group = site.network.instance(), site.network.security_group("spare")
    before = census(site.moto)
    site.operator.start(
        "run",
        "--poll=1h",
        "--no-leader-election",
        f"--cluster-name={CLUSTER}",
        f"--aws-region={REGION}",
        f"--aws-vpc-id={site.network.vpc}",
        "--dns-policy=sync",
        f"--dns-zone-id-filter={site.zone}",
    )
    site.cluster.kubectl("apply", *(f"-f{each}" for each in FOLDERS))
    run_shop_pod(site, instance)
    assert_ingresses_are_served(site, instance)
    settles(site, REFUSED | {name: ("ReferenceNotReady", why) for name, why in WAITING.items()})

    do_without_the_clusters_group(site)
    settles(site, REFUSED)
    assert_a_second_reconcile_writes_nothing(site, REFUSED)
    assert_a_record_is_edited(site)

    delete_everything(site, before)
    assert census(site.moto) == before
    assert (records(site), site.network.inbound(site.network.node_group)) == (set(), set())


@pytest.mark.timeout(300)
def test_the_application_comes_up_stays_quiet_and_goes(site):
    files = ("-fexamples/provider-config.yaml", "-fexamples/application")
    site.operator.start("run", "--poll=1h", "--no-leader-election")
    site.cluster.kubectl("apply", *files)
    settles(site, {})
    assert_a_second_reconcile_writes_nothing(site, {})

    for kind, each in objects(site):
        if each["kind"] in ("DBCluster", "DBInstance", "Key", "Secret"):
            set_spec(site, kind, each["metadata"]["name"], forProvider={"forceDestroy": True})
    site.api.delete("DBCluster", "orders-analytics", "default")
    # Windlass looks for a cluster that is gone by its id too, in case it was renamed.
    lacking = ("RefusedByCloud", "db-cluster-resource-id")
    settles(site, {"DBCluster orders-analytics": lacking})
    set_spec(site, "DBCluster", "orders-analytics", deletionPolicy="Orphan")
    settles(site, {})
    site.cluster.kubectl("delete", "--wait=false", "--ignore-not-found", *files)
    settles(site, {"Key orders": ("DeletionProtected", "final snapshots")})
    rds = site.moto.client("rds")
    for snapshot in rds.describe_db_snapshots(SnapshotType="manual")["DBSnapshots"]:
        rds.delete_db_snapshot(DBSnapshotIdentifier=snapshot["DBSnapshotIdentifier"])
    now = "crossplane.io/reconcile-requested-at=snapshots-deleted"
    site.cluster.kubectl("annotate", "--overwrite", "keys.kms.aws.windlass.dev", "orders", now)
    settles(site, {})
    assert rds.describe_db_instances()["DBInstances"] == []
    assert rds.describe_db_clusters()["DBClusters"] == []
