"""What is particular to an Addon: its version, its values, conflicts and health."""

import json

from sandbox import eventually
from tests.operator.kinds.eks import ADDON, FARGATE_PROFILE
from tests.operator.kinds.eks.addon import DEFAULT_VERSION, LATEST_VERSION
from tests.operator.kinds.eks.common import VERSION, role, seeded_cluster, update


def version(it):
    return it.status["atProvider"]["version"]


def test_default_and_latest_follow_the_cluster_and_other_versions_stay(tenant):
    account, default = tenant.account, tenant.make(ADDON, addonVersion="Default")
    cluster, oldest = seeded_cluster(account, default.name), f"v{VERSION}.9-eksbuild.1"
    choices = {"aws-efs-csi-driver": "Latest", "metrics-server": oldest, "kube-proxy": None}
    latest, exact, left_out = (
        tenant.make(ADDON, clusterName=cluster, addonName=name, addonVersion=choice)
        for name, choice in choices.items()
    )
    addons = (default, latest, exact, left_out)
    before = [DEFAULT_VERSION, LATEST_VERSION, oldest, DEFAULT_VERSION]
    assert [version(each.ready()) for each in addons] == before

    update(account, "update_cluster_version", name=cluster, version="1.35")
    after = ["v1.35.9-eksbuild.2", "v1.35.10-eksbuild.1", oldest, DEFAULT_VERSION]
    eventually(lambda: list(map(version, addons)), equals=after)
    assert [each.ready().warnings() for each in addons] == [[]] * 4
    assert len(account.writes(operation="UpdateAddon")) == 2
    default.event("UpdatedExternalResource", saying="updated addonVersion")
    assert [each.status.get("lastRepair") for each in addons] == [None] * 4

    address = {"clusterName": cluster, "addonName": "aws-efs-csi-driver"}
    update(account, "update_addon", **address, addonVersion=after[0])
    assert latest.repaired("addonVersion")["desired"] == after[1]


def test_what_eks_does_not_offer_is_refused_by_name(tenant):
    unknown = tenant.make(ADDON, addonName="no-such-addon", addonVersion="Default")
    assert "addonName" in unknown.stalled("InvalidSpec", saying="no-such-addon")
    it = tenant.make(ADDON, addonVersion="v0.1.0-eksbuild.1")
    it.stalled("RefusedByCloud", saying="version specified is not supported")
    it.declare(addonVersion="Default", configurationValues={"replicas": 2})
    it.stalled("RefusedByCloud", saying="$.replicas")
    it.declare(configurationValues=None).ready()


def test_values_are_compared_by_meaning_and_an_update_keeps_what_is_not_declared(tenant):
    account, values = tenant.account, {"controller": {"replicaCount": 1, "args": ["b", "a"]}}
    it = tenant.make(ADDON, configurationValues=values).ready()
    address, mark = ADDON.address(account, it.name), account.mark()
    as_yaml = "controller:\n  args: [b, a]\n  replicaCount: 1\n"
    by_hand = {"configurationValues": as_yaml, "serviceAccountRoleArn": role(account)}
    update(account, "update_addon", **address, **by_hand)
    it.passes(1)
    assert account.writes(mark) == []

    reordered = {"controller": {"replicaCount": 1, "args": ["a", "b"]}}
    it.declare(configurationValues=reordered).ready()
    found = ADDON.describe(account, it.name)
    assert json.loads(found["configurationValues"]) == reordered
    assert found["serviceAccountRoleArn"] == role(account)


def test_a_conflict_is_reported_until_the_spec_says_how_to_resolve_it(tenant):
    account = tenant.account
    account.configure(edited_addons=["vpc-cni"])
    it = tenant.make(ADDON, addonName="vpc-cni")
    it.stalled("Failed", saying="ConfigurationConflict")
    it.delete().gone()
    it.declare(resolveConflictsOnCreate="OVERWRITE").ready()

    it.declare(addonVersion="Latest").stalled("UpdateFailed", saying="ConfigurationConflict")
    assert version(it.declare(resolveConflictsOnUpdate="PRESERVE").ready()) == LATEST_VERSION
    sent = [call.params.get("resolveConflicts") for call in account.writes(operation="UpdateAddon")]
    assert sent == [None, "PRESERVE"]

    it.declare(preserveOnDelete=True).delete().gone()
    deletes = account.writes(operation="DeleteAddon")
    assert [call.params.get("preserve", False) for call in deletes] == [False, True]


def test_coredns_is_not_ready_until_its_pods_have_somewhere_to_run(tenant):
    it = tenant.make(ADDON, addonName="coredns")
    it.wait("Reconciling", reason="Impaired", saying="InsufficientNumberOfReplicas")
    assert it.conditions()["Ready"]["status"] == "False"
    tenant.make(FARGATE_PROFILE, clusterName=seeded_cluster(tenant.account, it.name))
    assert it.ready().warnings() == []
