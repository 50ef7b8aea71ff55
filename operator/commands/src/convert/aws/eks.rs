//! The EKS kinds.

use serde_json::{Value, json};

use super::common::{Converter, becomes, part_of, trim_external_name};
use super::compute::use_template;
use super::iam::ROLE;
use super::kms::KEY;
use super::network::{GROUP, SUBNET};
use crate::convert::fields::Fields;
use crate::convert::input::Link;

const CLUSTER: &str = "eks.Cluster";

pub const KINDS: &[Converter] = &[
    becomes(CLUSTER, "Cluster", cluster).late_init(&[
        "bootstrapSelfManagedAddons=true",
        "deletionProtection=false",
        "vpcConfig.endpointPublicAccess=true",
        "vpcConfig.endpointPrivateAccess=false",
        r#"vpcConfig.publicAccessCidrs=["0.0.0.0/0"]"#,
        "vpcConfig.controlPlaneEgressMode=AWS_MANAGED",
        "kubernetesNetworkConfig.ipFamily=ipv4",
        "kubernetesNetworkConfig.serviceIpv4Cidr=10.100.0.0/16",
        "kubernetesNetworkConfig.serviceIpv4Cidr=172.20.0.0/16",
        "kubernetesNetworkConfig.elasticLoadBalancing.enabled=false",
        "computeConfig.enabled=false",
        "storageConfig.blockStorage.enabled=false",
        "controlPlaneScalingConfig.tier=standard",
        "upgradePolicy.supportType=EXTENDED",
        r#"encryptionConfig.resources=["secrets"]"#,
    ]),
    becomes("eks.NodeGroup", "NodeGroup", node_group).late_init(&[
        "capacityType=ON_DEMAND",
        "diskSize=20",
        "amiType=CUSTOM",
        "updateConfig.maxUnavailable=1",
        "updateConfig.updateStrategy=DEFAULT",
    ]),
    becomes("eks.FargateProfile", "FargateProfile", fargate_profile),
    becomes("eks.Addon", "Addon", addon).late_init(&["namespaceConfig.namespace=kube-system"]),
    becomes("eks.AccessEntry", "AccessEntry", access_entry).late_init(&["type=STANDARD"]),
    part_of("eks.AccessPolicyAssociation", "principalArn", "eks.AccessEntry"),
    becomes("eks.PodIdentityAssociation", "PodIdentityAssociation", pod_identity)
        .late_init(&["disableSessionTags=false"]),
];

/// The cluster's name, or the selector if it matches nothing in the input.
fn cluster_of(fields: &Fields) -> Option<Value> {
    Some(match fields.resolve("clusterName", CLUSTER, true)? {
        Link::Object(cluster, _) => cluster.cloud_name().into(),
        Link::Name(named) => named["name"].clone(),
        Link::Value(value) | Link::Labels(value) => value.clone(),
    })
}

fn cluster(cluster: &mut Fields) {
    cluster.ignore(&["forceUpdateVersion"]);
    cluster.link("roleArn", ROLE, "roleArn");
    cluster.keep(&["version", "bootstrapSelfManagedAddons", "deletionProtection"]);
    cluster.keep(&["accessConfig.authenticationMode", "accessConfig.bootstrapClusterCreatorAdminPermissions"]);
    cluster.keep(&["kubernetesNetworkConfig.ipFamily", "kubernetesNetworkConfig.serviceIpv4Cidr"]);
    cluster.rename(&[
        ("enabledClusterLogTypes", "logging"),
        ("upgradePolicy.supportType", "supportType"),
        ("zonalShiftConfig.enabled", "zonalShift"),
    ]);
    cluster.block("encryptionConfig.provider", "encryptionConfig", |provider| provider.link("keyArn", KEY, "keyArn"));
    auto_mode(cluster);
    cluster.block("outpostConfig", "outpostConfig", |outpost| {
        match outpost.take("outpostArns").as_array().map(Vec::as_slice) {
            Some([only]) => outpost.set("outpostArn", only),
            _ => outpost.lose("outpostArns", "EKS takes exactly one Outpost. List one"),
        }
        outpost.keep(&["controlPlaneInstanceType", "etcdInstanceType", "etcdPlacement.spreadLevel"]);
        outpost.keep(&["controlPlanePlacement.groupName", "controlPlanePlacement.spreadLevel"]);
    });
    cluster.block("vpcConfig", "vpcConfig", |network| {
        network.keep(&["endpointPrivateAccess", "endpointPublicAccess", "publicAccessCidrs"]);
        network.links("subnetIds", "subnetId", SUBNET, "subnetIds");
        network.links("securityGroupIds", "securityGroupId", GROUP, "securityGroupIds");
    });
}

/// Windlass has one switch for EKS's three.
fn auto_mode(cluster: &mut Fields) {
    let enabled = cluster.take_flag("computeConfig.enabled");
    for other in ["storageConfig.blockStorage.enabled", "kubernetesNetworkConfig.elasticLoadBalancing.enabled"] {
        if cluster.take_flag(other).unwrap_or_default() != enabled.unwrap_or_default() {
            cluster.lose(other, "EKS takes only the value that computeConfig.enabled has. Set both alike");
        }
    }
    cluster.set("autoMode.enabled", enabled);
    // The pools and their role mean nothing while Auto Mode is off, nor does the role without pools.
    if enabled == Some(true) && cluster.peek("computeConfig.nodePools").get(0).is_some() {
        cluster.block("computeConfig", "autoMode", |compute| {
            compute.keep(&["nodePools"]);
            compute.link("nodeRoleArn", ROLE, "nodeRoleArn");
        });
    }
    cluster.ignore(&["computeConfig.nodePools", "computeConfig.nodeRoleArn"]);
}

fn node_group(group: &mut Fields) {
    group.link("clusterName", CLUSTER, "clusterName");
    trim_external_name(group, ':');
    group.link("nodeRoleArn", ROLE, "nodeRoleArn");
    group.links("subnetIds", "subnetId", SUBNET, "subnetIds");
    group.keep(&["amiType", "capacityType", "diskSize", "instanceTypes", "labels", "releaseVersion", "version"]);
    // A reference that is resolved once gives the cluster's version at the create, which is also the default.
    if ["versionRef", "versionSelector"].iter().all(|field| group.peek(field)["policy"]["resolve"] != "Always") {
        group.ignore(&["version"]);
    }
    group.keep(&["updateConfig.maxUnavailable", "updateConfig.maxUnavailablePercentage"]);
    group.rename(&[("forceUpdateVersion", "forceUpdate"), ("nodeRepairConfig.enabled", "nodeRepair")]);
    group.block("scalingConfig", "scalingConfig", |sizes| {
        if sizes.has("initialSize") {
            sizes.ignore(&["desiredSize"]);
        }
        sizes.keep(&["minSize", "maxSize", "desiredSize", "initialSize"]);
    });
    group.block("launchTemplate", "", |template| use_template(template, "id", "name"));
    group.list("taint", "taints", |taint| {
        let effects =
            json!({"NO_SCHEDULE": "NoSchedule", "NO_EXECUTE": "NoExecute", "PREFER_NO_SCHEDULE": "PreferNoSchedule"});
        let effect = taint.take_text("effect").map(|effect| effects.get(&effect).cloned().unwrap_or(effect.into()));
        taint.set("effect", effect);
        taint.keep(&["key", "value"]);
    });
}

fn fargate_profile(profile: &mut Fields) {
    profile.link("clusterName", CLUSTER, "clusterName");
    trim_external_name(profile, ':');
    profile.link("podExecutionRoleArn", ROLE, "podExecutionRoleArn");
    profile.links("subnetIds", "subnetId", SUBNET, "subnetIds");
    profile.list("selector", "selectors", |selector| selector.keep(&["namespace", "labels"]));
}

fn addon(addon: &mut Fields) {
    addon.link("clusterName", CLUSTER, "clusterName");
    addon.keep(&["addonName", "addonVersion", "resolveConflictsOnCreate", "resolveConflictsOnUpdate"]);
    if addon.source.is_live() && addon.take_text("namespaceConfig.namespace").is_some() {
        addon.note("namespaceConfig", "the add-on stays there, but a new one would go to its usual namespace");
    }
    addon.rename(&[("preserve", "preserveOnDelete")]);
    addon.link("serviceAccountRoleArn", ROLE, "serviceAccountRoleArn");
    addon.list("podIdentityAssociation", "podIdentityAssociations", |association| {
        association.keep(&["serviceAccount"]);
        association.link("roleArn", ROLE, "roleArn");
    });
    addon.decode("configurationValues", "it is no map in JSON or YAML. Correct it", |text| {
        serde_saphyr::from_str::<Value>(text).ok().filter(Value::is_object)
    });
}

fn access_entry(entry: &mut Fields) {
    entry.link("clusterName", CLUSTER, "clusterName");
    entry.link("principalArnFromRole", ROLE, "principalArn");
    // Crossplane writes the resolved value of that reference into `principalArn`.
    if let Some(arn) = entry.take_text("principalArn") {
        entry.out.as_object_mut().into_iter().for_each(|out| out.retain(|field, _| !field.starts_with("principalArn")));
        entry.set("principalArn", arn);
    }
    // EKS sets the groups and the user name of a node's entry. For other entries, it defaults the user name to an ARN.
    let is_for_nodes = entry.peek("type").as_str().is_some_and(|type_| type_ != "STANDARD");
    if is_for_nodes {
        entry.ignore(&["kubernetesGroups"]);
    }
    if is_for_nodes || entry.peek("userName").as_str().is_some_and(|name| name.starts_with("arn:")) {
        entry.ignore(&["userName"]);
    }
    entry.rename(&[("type", "type"), ("kubernetesGroups", "kubernetesGroups"), ("userName", "username")]);
    let cluster = cluster_of(entry);
    entry.fold("eks.AccessPolicyAssociation", &["accessPolicies"], |association| {
        if cluster_of(association) != cluster {
            association.lose("clusterName", "it is not clearly the cluster of its AccessEntry. Name both alike");
        }
        association
            .set("name", association.take_text("policyArn").and_then(|arn| arn.rsplit('/').next().map(String::from)));
        association.block("accessScope", "scope", |scope| scope.keep(&["type", "namespaces"]));
        association.out = json!({"accessPolicies": [association.out]});
    });
}

fn pod_identity(association: &mut Fields) {
    association.link("clusterName", CLUSTER, "clusterName");
    association.link("roleArn", ROLE, "roleArn");
    association.keep(&["namespace", "serviceAccount", "disableSessionTags", "targetRoleArn"]);
}
