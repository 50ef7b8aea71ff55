"""`windlass convert`, for Auto Mode, local clusters and launch templates."""

from tests.commands.crossplane.converting import convert, fields
from tests.commands.crossplane.written import managed, to
from tests.operator.kinds.base import without
from tests.operator.kinds.ec2.launch_options import LICENSE, ON_A_HOST, RESERVATIONS, SPOT
from tests.operator.tenant import REGION

ROLE = "arn:aws:iam::111122223333:role/cluster"
OUTPOST = f"arn:aws:outposts:{REGION}:111122223333:outpost/op-0a"
ON = [{"enabled": True}]


def cluster(name, **more):
    return managed(
        "eks.Cluster", name, roleArn=ROLE, vpcConfig=[{"subnetIds": ["subnet-0a"]}], **more
    )


def template(name, **more):
    return managed("ec2.LaunchTemplate", name, name=name, **more)


def test_a_clusters_three_switches_become_one(offline):
    compute = [{"enabled": True, "nodePools": ["system"], "nodeRoleArnRef": to("nodes")}]
    switches = {"computeConfig": compute, "storageConfig": [{"blockStorage": ON}]}
    key = [{"provider": [{"keyArnRef": to("platform")}], "resources": ["secrets"]}]
    outpost = {"controlPlaneInstanceType": "m5.large", "controlPlanePlacement": {"groupName": "g"}}
    balancing = [{"elasticLoadBalancing": ON}]
    originals = [
        cluster("auto", kubernetesNetworkConfig=balancing, encryptionConfig=key, **switches),
        cluster("local", outpostConfig=[outpost | {"outpostArns": [OUTPOST]}]),
    ]
    objects, _ = convert(offline, originals)
    auto = fields(objects, "Cluster", "auto")
    assert (auto["autoMode"], auto["encryptionConfig"]) == (
        compute[0],
        {"keyArnRef": to("platform")},
    )
    assert fields(objects, "Cluster", "local")["outpostConfig"] == outpost | {"outpostArn": OUTPOST}
    assert "Set both alike" in convert(offline, [cluster("half", **switches)], exits=2)[1]


def test_a_launch_templates_settings_are_carried_over(offline):
    alike = ("placement", "cpuOptions", "privateDnsNameOptions", "metadataOptions")
    alike += ("blockDeviceMappings", "disableApiStop", "disableApiTermination")
    [ours] = ON_A_HOST["networkInterfaces"]
    renamed = (
        "secondaryPrivateIpAddressCount",
        "enaExpress",
        "enaExpressUdp",
        "connectionTracking",
    )
    interface = without(ours, *renamed) | {
        "ipv4AddressCount": 1,
        "enaSrdSpecification": {
            "enaSrdEnabled": True,
            "enaSrdUdpSpecification": {"enaSrdUdpEnabled": False},
        },
        "connectionTrackingSpecification": ours["connectionTracking"],
        "securityGroups": ["sg-0a"],
    }
    reservation = {
        "capacityReservationPreference": "capacity-reservations-only",
        "capacityReservationTarget": [{"capacityReservationResourceGroupArn": RESERVATIONS}],
    }
    host = template(
        "host",
        **{key: ON_A_HOST[key] for key in alike},
        networkInterfaces=[interface],
        capacityReservationSpecification=[reservation],
        enclaveOptions=ON,
        licenseSpecification=[{"licenseConfigurationArn": LICENSE}],
        maintenanceOptions=[{"autoRecovery": "disabled"}],
        networkPerformanceOptions=[{"bandwidthWeighting": "vpc-1"}],
    )
    required = without(SPOT["instanceRequirements"], "requireEncryptionInTransit")
    spot = without(SPOT, "instanceType") | {"instanceRequirements": required}
    theirs = without(spot, "cpuCredits", "hibernation") | {
        "creditSpecification": [{"cpuCredits": "standard"}],
        "hibernationOptions": [{"configured": True}],
    }
    objects, _ = convert(offline, [host, template("spot", **theirs)])
    here = {"region": REGION}
    with_groups = ON_A_HOST | here | {"securityGroupIds": ["sg-0a"]}
    assert fields(objects, "LaunchTemplate", "host") == with_groups
    assert fields(objects, "LaunchTemplate", "spot") == spot | here

    unlike = template("unlike", networkInterfaces=[interface, {"deviceIndex": 1}])
    assert "same security groups" in convert(offline, [unlike], exits=2)[1]
