from functools import cache
from typing import ClassVar

from sandbox import seed
from tests.operator.kinds.base import TAG_QUOTAS, Field, Listing, Settings
from tests.operator.kinds.eks.common import (
    SEEDED,
    VERSION,
    EksKind,
    listed,
    pick,
    role,
    subnets,
    update,
)
from tests.operator.tenant import REGION


def enabled_logs(cluster):
    setups = cluster["logging"]["clusterLogging"]
    return sorted(type_ for setup in setups if setup["enabled"] for type_ in setup["types"])


@cache
def _group(account):
    return seed.security_group(account)


def _settings(account, _name):
    def read(name):
        found = CLUSTER.describe(account, name)
        shifts = found.get("zonalShiftConfig", {}).get("enabled", False)
        return enabled_logs(found), found["upgradePolicy"]["supportType"], shifts

    def tamper(name):
        logging = {"clusterLogging": [{"types": ["api"], "enabled": "api" not in read(name)[0]}]}
        update(account, "update_cluster_config", name=name, logging=logging)

    first = {"logging": ["audit", "api"], "supportType": "EXTENDED", "zonalShift": False}
    second = {"logging": ["scheduler", "audit"], "supportType": "STANDARD", "zonalShift": True}
    return Field(
        "logging",
        (first, (["api", "audit"], "EXTENDED", False)),
        (second, (["audit", "scheduler"], "STANDARD", True)),
        read,
        tamper,
        ([], "EXTENDED", False),
    )


def _network(account, _name):
    first = {
        "securityGroupIds": [],
        "endpointPrivateAccess": False,
        "endpointPublicAccess": True,
        "publicAccessCidrs": ["198.51.100.0/24"],
    }
    second = first | {
        "securityGroupIds": [_group(account)],
        "endpointPrivateAccess": True,
        "publicAccessCidrs": ["198.51.100.0/25", "203.0.113.0/24"],
    }

    def declared(fields):
        return {"vpcConfig": fields | {"subnetIds": subnets(account)}}, fields

    def tamper(name):
        opened = {"publicAccessCidrs": ["0.0.0.0/0"]}
        update(account, "update_cluster_config", name=name, resourcesVpcConfig=opened)

    return Field(
        "vpcConfig.publicAccessCidrs",
        declared(first),
        declared(second),
        lambda name: pick(CLUSTER.describe(account, name)["resourcesVpcConfig"], *first),
        tamper,
        second | {"securityGroupIds": []},
    )


def auto_mode(cluster):
    """EKS's three switches, and the built-in node pools."""
    compute = cluster.get("computeConfig", {})
    storage = cluster.get("storageConfig", {}).get("blockStorage", {})
    balancing = cluster["kubernetesNetworkConfig"].get("elasticLoadBalancing", {})
    switches = [each.get("enabled", False) for each in (compute, storage, balancing)]
    return switches, sorted(compute.get("nodePools", []))


def switch_auto_mode(account, name, *, enabled, balancing=(), **compute):
    switch = {"enabled": enabled}
    update(
        account,
        "update_cluster_config",
        name=name,
        computeConfig=switch | compute,
        storageConfig={"blockStorage": switch},
        kubernetesNetworkConfig={"elasticLoadBalancing": switch | dict(balancing)},
    )


def with_pools(account, *pools):
    return {"enabled": True, "nodePools": list(pools), "nodeRoleArn": role(account, "auto-nodes")}


def _auto_mode(account, _name):
    both = ([True] * 3, ["general-purpose", "system"])
    return Field(
        "autoMode",
        ({"autoMode": with_pools(account, "system")}, ([True] * 3, ["system"])),
        ({"autoMode": with_pools(account, "system", "general-purpose")}, both),
        lambda name: auto_mode(CLUSTER.describe(account, name)),
        lambda name: switch_auto_mode(account, name, enabled=False),
        both,
    )


class ClusterKind(EksKind):
    kind = "Cluster"
    noun = member = "cluster"
    arn_key = "arn"
    first_read, create_call, delete_call = "DescribeCluster", "CreateCluster", "DeleteCluster"
    lasting = (
        *("version", "roleArn", "logging", "accessConfig", "kubernetesNetworkConfig"),
        *("encryptionConfig", "upgradePolicy", "zonalShiftConfig", "deletionProtection"),
        *("computeConfig", "storageConfig", "outpostConfig"),
    )
    listings = (Listing("Cluster", "eks", "list_clusters", "clusters"),)
    holds_data = True
    quotas: ClassVar = TAG_QUOTAS | {
        "vpcConfig.securityGroupIds": 4,
        "vpcConfig.publicAccessCidrs": 40,
    }
    chosen_at_creation = ("version", "accessConfig")

    def __init__(self):
        self.fields = {"settings": _settings, "network": _network, "auto mode": _auto_mode}

    def least(self, account, name):
        network = {"subnetIds": subnets(account)}
        fields = {"region": REGION, "roleArn": role(account), "vpcConfig": network}
        return fields | {"deletionProtection": False}

    def rich(self, account, name):
        return self.least(account, name) | {
            "version": VERSION,
            "vpcConfig": {
                "subnetIds": subnets(account),
                "endpointPrivateAccess": True,
                "endpointPublicAccess": True,
                "publicAccessCidrs": ["203.0.113.0/24"],
            },
            "accessConfig": {
                "authenticationMode": "API",
                "bootstrapClusterCreatorAdminPermissions": False,
            },
            "kubernetesNetworkConfig": {"ipFamily": "ipv4", "serviceIpv4Cidr": "10.96.0.0/16"},
            "logging": ["audit", "api"],
            "forceDestroy": True,
            "supportType": "STANDARD",
            "zonalShift": True,
            "bootstrapSelfManagedAddons": False,
            "tags": {"team": "platform"},
        }

    def edit(self, account, name):
        return {"logging": ["authenticator"], "supportType": "EXTENDED"}

    def address(self, account, name):
        return {"name": name}

    def by_hand(self, account, name):
        return {
            "name": name,
            "roleArn": role(account),
            "resourcesVpcConfig": {"subnetIds": subnets(account)},
            "accessConfig": {"authenticationMode": "API_AND_CONFIG_MAP"},
        }

    def inventory(self, account):
        names = listed(account, "list_clusters", "clusters")
        return [name for name in names if not name.startswith(SEEDED)]

    def snapshot(self, account, name):
        network = self.describe(account, name)["resourcesVpcConfig"]
        endpoint = pick(
            network, "endpointPrivateAccess", "endpointPublicAccess", "publicAccessCidrs"
        )
        counts = {key: len(network[key]) for key in ("subnetIds", "securityGroupIds")}
        return super().snapshot(account, name) | endpoint | counts

    def add_data(self, account, it):
        """No read can show that a cluster is empty."""


CLUSTER = ClusterKind()


@CLUSTER.unmodelled_case
def gateway_api(account, name):
    """An update carries one member. Only this one has a part that the update could reset."""
    more = {"gatewayApi": {"crds": {"managed": True}}}
    return Settings(
        lambda: switch_auto_mode(account, name, enabled=True, balancing=more),
        lambda: CLUSTER.describe(account, name)["kubernetesNetworkConfig"],
        {"autoMode": with_pools(account, "system")},
        start={"autoMode": {"enabled": True}},
    )
