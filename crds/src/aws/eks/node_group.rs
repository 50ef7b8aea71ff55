use std::collections::BTreeMap;

use super::InCluster;
use crate::aws::ARN;
use crate::aws::common::{
    IN_CLUSTER, KUBERNETES_VERSION, ROLE, SUBNET, SUBNET_ID, Scaling, TEMPLATE, Taint, TemplateVersion,
};
use crate::schema::{exactly_one_of, fixed, matching, rules, text};

managed!("eks.aws.windlass.dev", "NodeGroup", "nodegroups", "A group of nodes that EKS manages.";
columns: [("Version", ".status.atProvider.version")];
references: [
    IN_CLUSTER,
    Reference::one("nodeRoleArn", ROLE).attaches(),
    Reference::many("subnetIds", SUBNET).attaches(),
    Reference::one("launchTemplate", TEMPLATE).attaches(),
]);

objects!(
    #[schemars(extend("x-kubernetes-validations" = rules(&[
        (
            "!has(self.diskSize) || !(has(self.launchTemplate) || has(self.launchTemplateRef) || has(self.launchTemplateSelector))",
            "with a launch template, diskSize belongs in its blockDeviceMappings",
        ),
        (
            "!has(self.instanceTypes) || size(self.instanceTypes) <= 20 || !(has(self.launchTemplate) || has(self.launchTemplateRef) || has(self.launchTemplateSelector))",
            "with a launch template, EKS takes 20 instanceTypes at most",
        ),
        ("self.scalingConfig.maxSize >= 1", "scalingConfig.maxSize must be at least 1"),
    ])))]
    pub struct Parameters {
        #[serde(flatten)]
        pub common: InCluster,
        /// The nodes' role. It cannot be changed.
        #[schemars(length(max = 2048), pattern(ARN), extend("x-kubernetes-validations" = fixed("nodeRoleArn")))]
        pub node_role_arn: String,
        /// The nodes' subnets. They cannot be changed.
        #[schemars(length(min = 1, max = 32), extend("items" = matching(32, SUBNET_ID)))]
        pub subnet_ids: Vec<String>,
        /// The group's size.
        pub scaling_config: Scaling,
        /// The nodes' Kubernetes version. An edit replaces the nodes, once the cluster has that version.
        #[schemars(length(max = 5), pattern(KUBERNETES_VERSION))]
        pub version: Option<String>,
        /// The release of EKS's image. An edit replaces the nodes.
        #[schemars(length(min = 1, max = 64))]
        pub release_version: Option<String>,
        /// Such as AL2023_x86_64_STANDARD, BOTTLEROCKET_ARM_64 or WINDOWS_CORE_2022_x86_64. It cannot be changed.
        #[schemars(length(max = 64), pattern(r"^[A-Za-z0-9_]+$"), extend("x-kubernetes-validations" = fixed("amiType")))]
        pub ami_type: Option<String>,
        /// Default: ON_DEMAND. It cannot be changed.
        #[schemars(extend("enum" = ["ON_DEMAND", "SPOT", "CAPACITY_BLOCK"], "x-kubernetes-validations" = fixed("capacityType")))]
        pub capacity_type: Option<String>,
        /// The instance types. They cannot be changed.
        #[schemars(length(min = 1, max = 40), extend("items" = text(64), "x-kubernetes-validations" = fixed("instanceTypes")))]
        pub instance_types: Option<Vec<String>>,
        /// The root volume's size in GiB. It cannot be changed.
        #[schemars(range(min = 1), extend("x-kubernetes-validations" = fixed("diskSize")))]
        pub disk_size: Option<i32>,
        /// What the nodes start from. A new version replaces them; the template itself cannot be changed.
        pub launch_template: Option<TemplateVersion>,
        /// Every label that EKS puts on the nodes; {} means none.
        #[schemars(extend("maxProperties" = 50, "additionalProperties" = text(63)))]
        pub labels: Option<BTreeMap<String, String>>,
        /// Every taint that EKS puts on the nodes; [] means none.
        #[schemars(length(max = 50), extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["key", "effect"]))]
        pub taints: Option<Vec<Taint>>,
        /// How many nodes are replaced at once. Default: one.
        pub update_config: Option<UpdateConfig>,
        /// Has EKS replace unhealthy nodes. Default: false.
        pub node_repair: Option<bool>,
        /// Lets an update evict pods that a disruption budget protects. Default: false.
        pub force_update: Option<bool>,
    }

    #[schemars(extend("x-kubernetes-validations" = exactly_one_of(&["maxUnavailable", "maxUnavailablePercentage"])))]
    pub struct UpdateConfig {
        /// A number of nodes.
        #[schemars(range(min = 1, max = 100))]
        pub max_unavailable: Option<i32>,
        /// A share of the nodes.
        #[schemars(range(min = 1, max = 100))]
        pub max_unavailable_percentage: Option<i32>,
    }

    pub struct Facts {
        /// The group's ARN.
        pub arn: Option<String>,
        /// The Kubernetes version that it runs.
        pub version: Option<String>,
        /// The release of the image that it runs.
        pub release_version: Option<String>,
        /// The Auto Scaling groups that EKS made for it.
        pub auto_scaling_groups: Option<Vec<String>>,
    }
);
