use std::collections::BTreeMap;

use crate::aws::common::{CLUSTER_NAME, GROUP, GROUP_ID, KEY, Regional, Taint};
use crate::aws::{ARN, Tags, tag_rules};
use crate::reference::{NAME, Source, fact, facts};
use crate::schema::{matching, rules, text};

mod options;
pub use options::*;

managed!("ec2.aws.windlass.dev", "LaunchTemplate", "launchtemplates", "A launch template. An edit makes a new default version, which references follow.";
limited: {launch_tags: &["instanceTags"]};
columns: [("Version", ".status.atProvider.version")];
references: [
    Reference::one("instanceProfile", &[fact("InstanceProfile", "arn")]).attaches(),
    Reference::many("securityGroupIds", GROUP).attaches(),
    Reference::one("eksBootstrap.cluster", CLUSTER).mention(),
    Reference::literal("capacityReservationId").attaches(),
    Reference::literal("blockDeviceMappings.ebs.snapshotId").attaches(),
    Reference::one("blockDeviceMappings.ebs.kmsKeyId", KEY).attaches(),
    Reference::literal("capacityReservationResourceGroupArn").attaches(),
    Reference::literal("licenseConfigurationArns").attaches(),
    Reference::literal("placement.hostId").attaches(),
    Reference::literal("placement.hostResourceGroupArn").attaches(),
    Reference::literal("placement.groupId").mention(),
    Reference::literal("imageId").mention(),
    Reference::literal("keyName").mention(),
    Reference::literal("placementGroup").mention(),
]);

const CLUSTER: &[Source] = &[Source {
    optional_facts: &[("localClusterId", "localClusterId")],
    ..facts(
        "Cluster",
        &[
            ("name", NAME),
            ("endpoint", "endpoint"),
            ("certificateAuthority", "certificateAuthority"),
            ("serviceCidr", "serviceCidr"),
        ],
    )
}];

objects!(
    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("!has(self.instanceType) || !has(self.instanceRequirements)", "set either instanceType or instanceRequirements"),
        (
            "!has(self.placementGroup) || !has(self.placement) || !has(self.placement.groupId)",
            "set either placementGroup or placement.groupId",
        ),
        (
            "!has(self.capacityReservationId) || !has(self.capacityReservationResourceGroupArn)",
            "set either capacityReservationId or capacityReservationResourceGroupArn",
        ),
        (
            "!has(self.capacityReservationPreference) || self.capacityReservationPreference == 'capacity-reservations-only' || !(has(self.capacityReservationId) || has(self.capacityReservationResourceGroupArn))",
            "beside a reservation, capacityReservationPreference must be capacity-reservations-only",
        ),
        (
            "!(has(self.nitroEnclaves) && self.nitroEnclaves && has(self.hibernation) && self.hibernation)",
            "an instance cannot have both nitroEnclaves and hibernation",
        ),
    ])))]
    pub struct Parameters {
        #[serde(flatten)]
        pub common: Regional,
        /// An AMI's id, or resolve:ssm: and a parameter's path. Leave it out for a NodeGroup that uses EKS's images.
        #[schemars(length(max = 2048), pattern(r"^(ami-[0-9a-z]+|resolve:ssm:\S+)$"))]
        pub image_id: Option<String>,
        /// The instance type, unless the group chooses.
        #[schemars(length(min = 1, max = 64))]
        pub instance_type: Option<String>,
        /// Has an AutoScalingGroup choose instance types by their attributes.
        pub instance_requirements: Option<InstanceRequirements>,
        /// Buys spot instances or a capacity block. A NodeGroup or a mixedInstancesPolicy asks for spot instances itself.
        pub instance_market_options: Option<MarketOptions>,
        /// The SSH key pair's name.
        #[schemars(length(min = 1, max = 255))]
        pub key_name: Option<String>,
        /// The instance profile's name or ARN. A NodeGroup's template may not have one.
        #[schemars(length(min = 1, max = 2048))]
        pub instance_profile: Option<String>,
        /// The security groups. With networkInterfaces, each interface gets them, unless it already has groups of its own.
        #[schemars(length(max = 16), extend("items" = matching(32, GROUP_ID)))]
        pub security_group_ids: Option<Vec<String>>,
        /// The network interfaces, such as those for EFA.
        #[schemars(length(max = 64))]
        pub network_interfaces: Option<Vec<NetworkInterface>>,
        /// The EBS volumes.
        #[schemars(length(max = 128), extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["deviceName"]))]
        pub block_device_mappings: Option<Vec<BlockDevice>>,
        /// The instance metadata service.
        pub metadata_options: Option<MetadataOptions>,
        /// Sends metrics every minute in place of every five.
        pub monitoring: Option<bool>,
        /// Gives EBS bandwidth of its own.
        pub ebs_optimized: Option<bool>,
        /// The placement group's name.
        #[schemars(length(min = 1, max = 255))]
        pub placement_group: Option<String>,
        /// The capacity reservation to launch into.
        #[schemars(length(max = 32), pattern(r"^cr-[0-9a-z]+$"))]
        pub capacity_reservation_id: Option<String>,
        /// The group of capacity reservations to launch into.
        #[schemars(length(max = 2048), pattern(ARN))]
        pub capacity_reservation_resource_group_arn: Option<String>,
        /// Whether instances use any matching reservation, none, or nothing but reservations.
        #[schemars(extend("enum" = ["open", "none", "capacity-reservations-only"]))]
        pub capacity_reservation_preference: Option<String>,
        /// The zone, tenancy and host.
        pub placement: Option<Placement>,
        /// The processor's settings.
        pub cpu_options: Option<CpuOptions>,
        /// Whether a burstable instance may spend more CPU credits than it has earned.
        #[schemars(extend("enum" = ["standard", "unlimited"]))]
        pub cpu_credits: Option<String>,
        /// Enables Nitro Enclaves.
        pub nitro_enclaves: Option<bool>,
        /// Lets instances hibernate. A NodeGroup's template may not.
        pub hibernation: Option<bool>,
        /// Every License Manager configuration that instances count against.
        #[schemars(length(max = 50), extend("items" = matching(2048, ARN)))]
        pub license_configuration_arns: Option<Vec<String>>,
        /// Whether EC2 moves an instance off failed hardware.
        #[schemars(extend("enum" = ["default", "disabled"]))]
        pub auto_recovery: Option<String>,
        /// The instances' host names.
        pub private_dns_name_options: Option<PrivateDnsNameOptions>,
        /// Shifts bandwidth towards the network or towards EBS.
        #[schemars(extend("enum" = ["default", "vpc-1", "ebs-1"]))]
        pub bandwidth_weighting: Option<String>,
        /// Protects instances from TerminateInstances. Auto Scaling can still end them.
        pub disable_api_termination: Option<bool>,
        /// Protects instances from StopInstances.
        pub disable_api_stop: Option<bool>,
        /// What a shutdown from inside the instance does. A NodeGroup's template may not have it.
        #[schemars(extend("enum" = ["stop", "terminate"]))]
        pub instance_initiated_shutdown_behavior: Option<String>,
        /// User data as plain text. With eksBootstrap it is more TOML for Bottlerocket, a script or NodeConfig for AL2023, or PowerShell for Windows.
        #[schemars(length(min = 1, max = 16384))]
        pub user_data: Option<String>,
        /// Writes the user data with which a node joins an EKS cluster.
        pub eks_bootstrap: Option<Bootstrap>,
        /// Tags for the instances and their volumes. A volume's tag that differs from the instance's is kept.
        #[schemars(extend("maxProperties" = 50, "additionalProperties" = text(256), "x-kubernetes-validations" = tag_rules()))]
        pub instance_tags: Option<Tags>,
    }

    pub struct NetworkInterface {
        /// The position on its network card.
        #[schemars(range(min = 0))]
        pub device_index: i32,
        /// The network card. Default: 0.
        #[schemars(range(min = 0))]
        pub network_card_index: Option<i32>,
        /// Default: interface.
        #[schemars(extend("enum" = ["interface", "efa", "efa-only"]))]
        pub interface_type: Option<String>,
        /// Whether it gets a public IPv4 address. Default: as the subnet says.
        pub associate_public_ip_address: Option<bool>,
        /// Whether it goes with its instance. Default: true.
        pub delete_on_termination: Option<bool>,
        /// What it is for.
        #[schemars(length(min = 1, max = 255))]
        pub description: Option<String>,
        /// How many further private IPv4 addresses it gets.
        #[schemars(range(min = 0))]
        pub secondary_private_ip_address_count: Option<i32>,
        /// How many /28 prefixes it gets.
        #[schemars(range(min = 0))]
        pub ipv4_prefix_count: Option<i32>,
        /// How many IPv6 addresses it gets.
        #[schemars(range(min = 0))]
        pub ipv6_address_count: Option<i32>,
        /// How many /80 prefixes it gets.
        #[schemars(range(min = 0))]
        pub ipv6_prefix_count: Option<i32>,
        /// Keeps its first IPv6 address for the instance's life.
        pub primary_ipv6: Option<bool>,
        /// Enables ENA Express for TCP.
        pub ena_express: Option<bool>,
        /// Enables ENA Express for UDP too.
        pub ena_express_udp: Option<bool>,
        /// The number of ENA queues.
        #[schemars(range(min = 1))]
        pub ena_queue_count: Option<i32>,
        /// When security groups forget an idle connection.
        pub connection_tracking: Option<ConnectionTracking>,
    }

    pub struct BlockDevice {
        /// Such as /dev/xvda.
        #[schemars(length(min = 1, max = 64))]
        pub device_name: String,
        /// The volume.
        pub ebs: Volume,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("!has(self.kmsKeyIdRef) || (has(self.encrypted) && self.encrypted)", "kmsKeyIdRef needs encrypted: true"),
    ])))]
    pub struct Volume {
        /// The size in GiB.
        #[schemars(range(min = 1, max = 65536))]
        pub volume_size: Option<i32>,
        /// The kind of storage.
        #[schemars(extend("enum" = ["gp2", "gp3", "io1", "io2", "st1", "sc1", "standard"]))]
        pub volume_type: Option<String>,
        /// Operations a second, for gp3, io1 and io2.
        #[schemars(range(min = 100))]
        pub iops: Option<i32>,
        /// MiB a second, for gp3.
        #[schemars(range(min = 125))]
        pub throughput: Option<i32>,
        /// Whether it is encrypted.
        pub encrypted: Option<bool>,
        /// The KMS key's ARN.
        #[schemars(length(min = 1, max = 2048))]
        pub kms_key_id: Option<String>,
        /// The snapshot that it starts from.
        #[schemars(length(max = 32), pattern(r"^snap-[0-9a-z]+$"))]
        pub snapshot_id: Option<String>,
        /// MiB a second at which it is filled from its snapshot.
        #[schemars(range(min = 100, max = 300))]
        pub volume_initialization_rate: Option<i32>,
        /// Whether it goes with its instance.
        pub delete_on_termination: Option<bool>,
    }

    pub struct MetadataOptions {
        /// required allows IMDSv2 only.
        #[schemars(extend("enum" = ["required", "optional"]))]
        pub http_tokens: Option<String>,
        /// Whether the service answers at all.
        #[schemars(extend("enum" = ["enabled", "disabled"]))]
        pub http_endpoint: Option<String>,
        /// 1 keeps pods from reaching it.
        #[schemars(range(min = 1, max = 64))]
        pub http_put_response_hop_limit: Option<i32>,
        /// Whether it serves the instance's tags.
        #[schemars(extend("enum" = ["enabled", "disabled"]))]
        pub instance_metadata_tags: Option<String>,
        /// Whether it answers over IPv6 too.
        #[schemars(extend("enum" = ["enabled", "disabled"]))]
        pub http_protocol_ipv6: Option<String>,
    }

    pub struct Bootstrap {
        /// The cluster to join.
        pub cluster: ClusterAccess,
        /// The image's operating system, which decides the format.
        pub family: Family,
        /// The nodes' labels.
        #[schemars(extend("maxProperties" = 50, "additionalProperties" = matching(63, r"^[-A-Za-z0-9_.]*$")))]
        pub labels: Option<BTreeMap<String, String>>,
        /// The nodes' taints.
        #[schemars(length(max = 50), extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["key", "effect"]))]
        pub taints: Option<Vec<Taint>>,
        /// The most pods on a node. Default: what the instance type has addresses for.
        #[schemars(range(min = 1))]
        pub max_pods: Option<i32>,
    }

    pub struct ClusterAccess {
        /// The cluster's name.
        #[schemars(length(max = 100), pattern(CLUSTER_NAME))]
        pub name: String,
        /// The API server's URL.
        #[schemars(length(max = 255), pattern(r"^https://\S+$"))]
        pub endpoint: String,
        /// The API server's CA, in base64.
        #[schemars(length(min = 1, max = 8192))]
        pub certificate_authority: String,
        /// The range of Service addresses.
        #[schemars(length(max = 49), extend("format" = "cidr"))]
        pub service_cidr: String,
        /// The id by which nodes sign in to a local cluster on an Outpost with EBS.
        #[schemars(length(max = 64), pattern(r"^[-0-9A-Za-z]+$"))]
        pub local_cluster_id: Option<String>,
    }

    pub struct Facts {
        /// The template's id.
        pub id: Option<String>,
        /// The template's ARN.
        pub arn: Option<String>,
        /// The last version that Windlass saw hold the spec. References use it.
        pub version: Option<String>,
    }
);

choices!(
    pub enum Family {
        #[default]
        Bottlerocket,
        #[serde(rename = "AL2023")]
        Al2023,
        Windows,
    }
);
