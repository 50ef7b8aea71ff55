use crate::aws::ARN;
use crate::aws::common::{GROUP_ID, KEY, KUBERNETES_VERSION, ROLE, Regional, SUBNET, SUBNET_ID};
use crate::reference::fact;
use crate::schema::{cidr, fixed, matching, rules};

managed!("eks.aws.windlass.dev", "Cluster", "clusters", "An EKS control plane.";
columns: [("Version", ".status.atProvider.version"), ("Endpoint", ".status.atProvider.endpoint")];
references: [
    Reference::one("roleArn", ROLE).attaches(),
    Reference::many("vpcConfig.subnetIds", SUBNET).attaches(),
    Reference::many("vpcConfig.securityGroupIds", &[fact("SecurityGroup", "id")]).attaches(),
    Reference::one("encryptionConfig.keyArn", KEY).attaches(),
    Reference::one("autoMode.nodeRoleArn", ROLE).attaches().kept_as("nodeRoleArn"),
    Reference::literal("outpostConfig.outpostArn").attaches(),
]);

pub const LOG_TYPES: [&str; 5] = ["api", "audit", "authenticator", "controllerManager", "scheduler"];

objects!(
    #[schemars(extend("x-kubernetes-validations" = rules(&[
        (
            "!has(self.autoMode) || !self.autoMode.enabled || !has(self.accessConfig) || !has(self.accessConfig.authenticationMode) || self.accessConfig.authenticationMode != 'CONFIG_MAP'",
            "autoMode needs accessConfig.authenticationMode API or API_AND_CONFIG_MAP",
        ),
        ("!has(self.outpostConfig) || !has(self.autoMode) || !self.autoMode.enabled", "a cluster on an Outpost cannot have autoMode"),
        ("!has(self.outpostConfig) || !has(self.encryptionConfig)", "a cluster on an Outpost cannot have encryptionConfig"),
        (
            "!has(self.outpostConfig) || !has(self.kubernetesNetworkConfig) || !has(self.kubernetesNetworkConfig.ipFamily) || self.kubernetesNetworkConfig.ipFamily == 'ipv4'",
            "a cluster on an Outpost cannot have ipFamily: ipv6",
        ),
        (
            "!has(self.outpostConfig) || !has(self.vpcConfig.endpointPrivateAccess) || self.vpcConfig.endpointPrivateAccess",
            "a cluster on an Outpost needs vpcConfig.endpointPrivateAccess",
        ),
        (
            "!has(self.outpostConfig) || has(self.outpostConfig.etcdInstanceType) || !has(self.vpcConfig.endpointPublicAccess) || !self.vpcConfig.endpointPublicAccess",
            "a cluster on an Outpost with EBS cannot have vpcConfig.endpointPublicAccess",
        ),
    ])))]
    pub struct Parameters {
        #[serde(flatten)]
        pub common: Regional,
        /// The Kubernetes version, raised one minor step at a time. Nodes move only when their own version is edited.
        #[schemars(length(max = 5), pattern(KUBERNETES_VERSION), extend("x-kubernetes-validations" = rules(&[(
            "int(self.substring(2)) <= int(oldSelf.substring(2)) + 1",
            "version cannot skip a Kubernetes version: raise it by one, and wait for Ready",
        )])))]
        pub version: Option<String>,
        /// The role that EKS acts as. It cannot be changed.
        #[schemars(length(max = 2048), pattern(ARN), extend("x-kubernetes-validations" = fixed("roleArn")))]
        pub role_arn: String,
        /// The control plane's network.
        pub vpc_config: VpcConfig,
        /// How IAM identities get access.
        pub access_config: Option<AccessConfig>,
        /// The addresses of pods and Services. It cannot be changed.
        #[schemars(extend("x-kubernetes-validations" = fixed("kubernetesNetworkConfig")))]
        pub kubernetes_network_config: Option<NetworkConfig>,
        /// Encrypts the cluster's data with a key of your own. It can be added, but not changed or lifted.
        pub encryption_config: Option<EncryptionConfig>,
        /// Has EKS run nodes, block storage and load balancers. Leaving it out later does not change it.
        pub auto_mode: Option<AutoMode>,
        /// Runs the control plane on an Outpost, as a local cluster. It cannot be changed.
        pub outpost_config: Option<OutpostConfig>,
        /// Every control plane log that goes to CloudWatch; [] means none.
        #[schemars(length(max = 5), extend("items" = serde_json::json!({"type": "string", "enum": LOG_TYPES})))]
        pub logging: Option<Vec<String>>,
        /// True makes EKS refuse to delete the cluster, and leaving it out later does not lift that. False lets Windlass delete the cluster, as forceDestroy does.
        pub deletion_protection: Option<bool>,
        /// Lets Windlass delete the cluster, with every Kubernetes object in it, when this object is deleted. Default: false.
        pub force_destroy: Option<bool>,
        /// At the end of standard support, EXTENDED, the default, keeps the version at a price; STANDARD upgrades.
        #[schemars(extend("enum" = ["STANDARD", "EXTENDED"]))]
        pub support_type: Option<String>,
        /// Lets traffic be shifted away from an impaired zone. Default: false.
        pub zonal_shift: Option<bool>,
        /// Whether EKS installs vpc-cni, kube-proxy and CoreDNS unmanaged. Default: true, and false with autoMode. It is sent on create only, since EKS does not report it.
        #[schemars(extend("x-kubernetes-validations" = fixed("bootstrapSelfManagedAddons")))]
        pub bootstrap_self_managed_addons: Option<bool>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[(
        "!has(self.endpointPublicAccess) || self.endpointPublicAccess || (has(self.endpointPrivateAccess) && self.endpointPrivateAccess)",
        "endpointPublicAccess: false needs endpointPrivateAccess: true",
    )])))]
    pub struct VpcConfig {
        /// Subnets in at least two zones. On an Outpost, one subnet is enough.
        #[schemars(length(min = 1, max = 32), extend("items" = matching(32, SUBNET_ID)))]
        pub subnet_ids: Vec<String>,
        /// Security groups besides the one that EKS makes.
        #[schemars(length(max = 5), extend("items" = matching(32, GROUP_ID)))]
        pub security_group_ids: Option<Vec<String>>,
        /// Whether the API server answers inside the VPC. Leaving it out later does not change it.
        pub endpoint_private_access: Option<bool>,
        /// Whether the API server answers on the internet. Leaving it out later does not change it.
        pub endpoint_public_access: Option<bool>,
        /// Who may reach the public endpoint. Leaving it out later does not widen it.
        #[schemars(length(min = 1, max = 40), extend("items" = cidr()))]
        pub public_access_cidrs: Option<Vec<String>>,
    }

    pub struct AccessConfig {
        /// API uses access entries only, CONFIG_MAP the aws-auth ConfigMap only. It moves only towards API. Default: API_AND_CONFIG_MAP, and CONFIG_MAP on an Outpost with EBS.
        #[schemars(extend("enum" = ["CONFIG_MAP", "API_AND_CONFIG_MAP", "API"]))]
        pub authentication_mode: Option<String>,
        /// Whether Windlass's own identity becomes a cluster admin. Default: true. It is sent on create only, since EKS does not report it.
        #[schemars(extend("x-kubernetes-validations" = fixed("bootstrapClusterCreatorAdminPermissions")))]
        pub bootstrap_cluster_creator_admin_permissions: Option<bool>,
    }

    pub struct NetworkConfig {
        /// Default: ipv4.
        #[schemars(extend("enum" = ["ipv4", "ipv6"]))]
        pub ip_family: Option<String>,
        /// The range of Service addresses, from /12 to /24.
        #[schemars(length(max = 18), extend("format" = "cidr"))]
        pub service_ipv4_cidr: Option<String>,
    }

    pub struct EncryptionConfig {
        /// The KMS key's ARN.
        #[schemars(length(max = 2048), pattern(ARN))]
        pub key_arn: String,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        (
            "(has(self.nodePools) && size(self.nodePools) > 0) == (has(self.nodeRoleArn) || has(self.nodeRoleArnRef) || has(self.nodeRoleArnSelector))",
            "set nodeRoleArn or its reference if nodePools lists a pool, and only then",
        ),
        ("self.enabled || !has(self.nodePools) || size(self.nodePools) == 0", "nodePools needs enabled: true"),
    ])))]
    pub struct AutoMode {
        /// Changing it to false ends Auto Mode's nodes and deletes its load balancers.
        pub enabled: bool,
        /// Every built-in node pool; [] means none. Removing one ends its nodes. Leaving the field out later removes none.
        #[schemars(length(max = 2), extend("items" = serde_json::json!({"type": "string", "enum": ["general-purpose", "system"]})))]
        pub node_pools: Option<Vec<String>>,
        /// The role of the built-in pools' nodes. It cannot be changed once it is set.
        #[schemars(length(max = 2048), pattern(ARN))]
        pub node_role_arn: Option<String>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("!has(self.etcdPlacement) || has(self.etcdInstanceType)", "etcdPlacement needs etcdInstanceType"),
    ])))]
    pub struct OutpostConfig {
        /// The Outpost's ARN.
        #[schemars(length(max = 2048), pattern(ARN), extend("x-kubernetes-validations" = fixed("outpostArn")))]
        pub outpost_arn: String,
        /// The type of the control plane's instances.
        #[schemars(length(min = 1, max = 64), extend("x-kubernetes-validations" = fixed("controlPlaneInstanceType")))]
        pub control_plane_instance_type: String,
        /// Where the control plane's instances run.
        #[schemars(extend("x-kubernetes-validations" = fixed("controlPlanePlacement")))]
        pub control_plane_placement: Option<ControlPlanePlacement>,
        /// The type of etcd's instances. An Outpost with instance store needs it, and one with EBS does not take it.
        #[schemars(length(min = 1, max = 64), extend("x-kubernetes-validations" = fixed("etcdInstanceType")))]
        pub etcd_instance_type: Option<String>,
        /// Where etcd's instances run.
        #[schemars(extend("x-kubernetes-validations" = fixed("etcdPlacement")))]
        pub etcd_placement: Option<Spread>,
    }

    pub struct ControlPlanePlacement {
        /// A placement group's name.
        #[schemars(length(min = 1, max = 255))]
        pub group_name: Option<String>,
        #[serde(flatten)]
        pub spread: Spread,
    }

    pub struct Spread {
        /// Puts each instance on another host, or in another rack.
        #[schemars(extend("enum" = ["host", "rack"]))]
        pub spread_level: Option<String>,
    }

    pub struct Facts {
        /// The cluster's ARN.
        pub arn: Option<String>,
        /// The API server's URL.
        pub endpoint: Option<String>,
        /// The API server's CA, in base64.
        pub certificate_authority: Option<String>,
        /// The issuer of its service account tokens.
        pub oidc_issuer: Option<String>,
        /// The id that takes the place of its name in tokens, if it is on an Outpost with EBS.
        pub local_cluster_id: Option<String>,
        /// The key of yours that encrypts its data.
        pub key_arn: Option<String>,
        /// The cluster's role, while Auto Mode is on. That Role then keeps the policies that Auto Mode needs.
        pub auto_mode_role_arn: Option<String>,
        /// The role of the nodes in Auto Mode's built-in pools.
        pub node_role_arn: Option<String>,
        /// The security group that EKS made, which Fargate pods and managed nodes use.
        pub security_group_id: Option<String>,
        /// The VPC that it is in.
        pub vpc_id: Option<String>,
        /// The range of Service addresses.
        pub service_cidr: Option<String>,
        /// The Kubernetes version that it runs.
        pub version: Option<String>,
        /// Whether EKS refuses to delete it.
        pub deletion_protection: Option<bool>,
    }
);
