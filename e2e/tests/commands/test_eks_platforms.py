"""Keys, Auto Mode, local clusters and Windows nodes, from `plan` to `import`."""

import base64
import email
import json

import pytest
import yaml

from sandbox import ApiError, seed
from tests.operator.kinds import BY_NAME
from tests.operator.kinds.ec2 import LAUNCH_TEMPLATE
from tests.operator.kinds.eks import CLUSTER, NODE_GROUP
from tests.operator.kinds.eks.cluster import auto_mode, switch_auto_mode, with_pools
from tests.operator.kinds.eks.common import role, subnets
from tests.operator.tenant import REGION, merged

ON, OFF = [True] * 3, [False] * 3
OUTPOST = {
    "outpostArn": f"arn:aws:outposts:{REGION}:111122223333:outpost/op-0a",
    "controlPlaneInstanceType": "m5.large",
}


def imported(person, it):
    place = ("-n", it.tenant.namespace, "--provider-config", it.tenant.config.name)
    [found], said = person.manifests("import", it.kind, it.status["externalName"], *place)
    assert "would be refused" not in said
    return found["spec"]["forProvider"]


def planned(person, it, **fields):
    """The plan of an edit that replaces these fields."""
    manifest = merged(it.manifest, {"spec": {"forProvider": dict.fromkeys(fields)}})
    return person.plan([merged(manifest, {"spec": {"forProvider": fields}})], exits=2)


def joining(tenant, cluster, family, **fields):
    bootstrap = {"clusterRef": {"name": cluster.name}, "family": family}
    return tenant.make(LAUNCH_TEMPLATE, eksBootstrap=bootstrap, **fields)


def user_data(it):
    return LAUNCH_TEMPLATE.data(it.tenant.account, it.name)["UserData"]


def local_cluster(tenant, **outpost):
    """Returns the object, and the arguments with which its kubeconfig gets a token."""
    it = tenant.make(
        CLUSTER,
        spec={"writeConnectionSecretToRef": {"name": "kube"}},
        vpcConfig={"subnetIds": subnets(tenant.account)[:1]},
        outpostConfig=OUTPOST | outpost,
    ).ready()
    kubeconfig = tenant.api.get("Secret", "kube", tenant.namespace)["data"]["kubeconfig"]
    [user] = yaml.safe_load(base64.b64decode(kubeconfig))["users"]
    return it, " ".join(user["user"]["exec"]["args"])


def test_nothing_is_made_before_its_key(tenant):
    account, key_ref = tenant.account, {"name": "platform"}
    cluster = tenant.make(CLUSTER, encryptionConfig={"keyArnRef": key_ref})
    disk = {"deviceName": "/dev/xvda", "ebs": {"encrypted": True, "kmsKeyIdRef": key_ref}}
    template = tenant.make(LAUNCH_TEMPLATE, blockDeviceMappings=[disk])
    for each in (cluster, template):
        each.wait("Reconciling", reason="ReferenceNotFound")
        each.passes(1)
    assert account.writes() == []

    arn = tenant.make(BY_NAME["Key"], "platform").ready().status["atProvider"]["arn"]
    assert cluster.ready().status["atProvider"]["keyArn"] == arn
    [create] = account.writes(service="eks")
    assert create.params["encryptionConfig"] == [{"provider": {"keyArn": arn}}]
    [volume] = LAUNCH_TEMPLATE.data(account, template.ready().name)["BlockDeviceMappings"]
    assert volume["Ebs"]["KmsKeyId"] == arn


def test_auto_mode_waits_for_what_it_needs_and_only_an_explicit_false_ends_it(tenant, person):
    account, iam = tenant.account, tenant.account.client("iam")
    cluster_role = role(account, "untagged")
    named = {"RoleName": cluster_role.rpartition("/")[2]}
    trust = json.dumps(iam.get_role(**named)["Role"]["AssumeRolePolicyDocument"])
    without_tags = trust.replace(', "sts:TagSession"', "")
    iam.update_assume_role_policy(**named, PolicyDocument=without_tags)
    old = {"accessConfig": {"authenticationMode": "CONFIG_MAP"}, "roleArn": cluster_role}
    it, pools = tenant.make(CLUSTER, **old).ready(), with_pools(account, "system")

    def state():
        return auto_mode(CLUSTER.describe(account, it.name))

    it.declare(accessConfig=None, autoMode=pools).stalled("InvalidSpec", saying="access entries")
    it.declare(accessConfig={"authenticationMode": "API"})
    it.wait("Reconciling", saying="sts:TagSession")
    iam.update_assume_role_policy(**named, PolicyDocument=trust)
    it.passes(1)
    it.ready()
    assert state() == (ON, ["system"])
    assert [call.error for call in account.writes() if call.error] == []
    entry = account.client("eks").describe_access_entry(
        clusterName=it.name, principalArn=pools["nodeRoleArn"]
    )
    assert entry["accessEntry"]["type"] == "EC2"
    assert imported(person, it)["autoMode"] == pools

    it.declare(autoMode=pools | {"nodeRoleArn": role(account)})
    it.stalled("InvalidSpec", saying="autoMode.nodeRoleArn")
    it.declare(autoMode=None).ready()
    assert state() == (ON, ["system"])
    off = {"enabled": False}
    lost = {f"autoMode.{field}" for field in pools}
    assert planned(person, it, autoMode=off).marked("destructive") == lost
    it.declare(autoMode=off).ready()
    assert state() == (OFF, [])
    assert "autoMode" not in imported(person, it)

    it.declare(autoMode=None).ready()
    switch_auto_mode(account, it.name, **pools)
    it.declare(logging=["api"]).ready()
    assert state() == (ON, ["system"])


def test_nodes_and_tokens_know_a_cluster_on_an_outpost_with_ebs_by_its_id(tenant, person):
    account, (it, arguments) = tenant.account, local_cluster(tenant)
    found = CLUSTER.describe(account, it.name)
    assert f"get-token --cluster-id {found['id']}" in arguments
    assert found["accessConfig"]["authenticationMode"] == "CONFIG_MAP"
    assert "oidcIssuer" not in it.status["atProvider"]
    assert imported(person, it)["outpostConfig"] == OUTPOST

    template = joining(tenant, it, "AL2023").ready()
    [config] = email.message_from_string(user_data(template)).get_payload()
    cluster = json.loads(config.get_payload())["spec"]["cluster"]
    assert (cluster["name"], cluster["id"], cluster["enableOutpost"]) == (
        it.name,
        found["id"],
        True,
    )

    mark = account.mark()
    joining(tenant, it, "Bottlerocket").stalled("InvalidSpec", saying="Use AL2023")
    tenant.make(NODE_GROUP, clusterName=it.name).stalled("InvalidSpec", saying="AutoScalingGroup")
    it.declare(outpostConfig=None).passes()
    assert it.ready().status["atProvider"]["localClusterId"] == found["id"]
    it.declare(outpostConfig=OUTPOST | {"controlPlaneInstanceType": "c5.large"})
    it.stalled("InvalidSpec", saying="outpostConfig.controlPlaneInstanceType")
    assert account.writes(mark) == []


def test_a_cluster_on_an_outpost_with_instance_store_goes_by_its_name(tenant, person):
    spread = {"spreadLevel": "host"}
    own = {
        "etcdInstanceType": "m5.xlarge",
        "etcdPlacement": spread,
        "controlPlanePlacement": spread,
    }
    it, arguments = local_cluster(tenant, **own)
    assert f"get-token --cluster-name {it.name}" in arguments
    assert imported(person, it)["outpostConfig"] == OUTPOST | own
    assert f'cluster-name = "{it.name}"' in user_data(joining(tenant, it, "Bottlerocket").ready())


def test_what_a_cluster_cannot_combine_is_refused_at_apply(tenant):
    account, local = tenant.account, {"outpostConfig": OUTPOST}
    network = {"subnetIds": subnets(account), "endpointPublicAccess": True}
    refused = {
        "have autoMode": local | {"autoMode": {"enabled": True}},
        "have encryptionConfig": local | {"encryptionConfig": {"keyArn": seed.kms_key(account)}},
        "ipv6": local | {"kubernetesNetworkConfig": {"ipFamily": "ipv6"}},
        "endpointPublicAccess": local | {"vpcConfig": network},
        "set nodeRoleArn": {"autoMode": {"enabled": True, "nodePools": ["system"]}},
        "needs enabled": {"autoMode": with_pools(account, "system") | {"enabled": False}},
        "authenticationMode": {
            "autoMode": {"enabled": True},
            "accessConfig": {"authenticationMode": "CONFIG_MAP"},
        },
    }
    for saying, fields in refused.items():
        with pytest.raises(ApiError, match=saying):
            tenant.make(CLUSTER, **fields)


def test_windows_nodes_join_an_ipv4_cluster_only(tenant, person):
    account, windows = tenant.account, {"amiType": "WINDOWS_CORE_2022_x86_64"}
    four = tenant.make(CLUSTER)
    six = tenant.make(CLUSTER, kubernetesNetworkConfig={"ipFamily": "ipv6"})
    script = user_data(joining(tenant, four, "Windows", userData="Write-Host 'first'").ready())
    assert script.startswith("<powershell>\nWrite-Host 'first'\n")
    assert f"-APIServerEndpoint '{CLUSTER.describe(account, four.name)['endpoint']}'" in script
    group = tenant.make(NODE_GROUP, clusterName=four.name, diskSize=20, **windows).ready()
    assert (windows | {"diskSize": 20}).items() <= imported(person, group).items()

    assert 'cluster-dns-ip = "fd' in user_data(joining(tenant, six, "Bottlerocket").ready())
    joining(tenant, six, "Windows").stalled("InvalidSpec", saying="IPv6")
    tenant.make(NODE_GROUP, clusterName=six.name, **windows).stalled("InvalidSpec", saying="IPv6")
