//! A launch template's settings for purchasing, placement, processors and host names.

use serde_json::{Value, json};

use crate::aws::ARN;
use crate::schema::{rules, text};

/// US dollars an hour. It is text, so that no digit is lost.
pub(crate) const PRICE: &str = r"^[0-9]*\.?[0-9]+$";

fn one_of(words: &[&str]) -> Value {
    json!({"type": "string", "enum": words})
}

objects!(
    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("!has(self.spotOptions) || self.marketType == 'spot'", "spotOptions needs marketType: spot"),
    ])))]
    pub struct MarketOptions {
        /// How instances are bought.
        #[schemars(extend("enum" = ["spot", "capacity-block", "interruptible-capacity-reservation", "on-demand"]))]
        pub market_type: String,
        /// The terms of the spot request.
        pub spot_options: Option<SpotOptions>,
    }

    pub struct SpotOptions {
        /// The most US dollars an hour. Default: the on-demand price.
        #[schemars(length(max = 32), pattern(PRICE))]
        pub max_price: Option<String>,
        /// An AutoScalingGroup takes only one-time, the default.
        #[schemars(extend("enum" = ["one-time", "persistent"]))]
        pub spot_instance_type: Option<String>,
        /// What an interruption does. Default: terminate.
        #[schemars(extend("enum" = ["terminate", "stop", "hibernate"]))]
        pub instance_interruption_behavior: Option<String>,
    }

    pub struct Placement {
        /// The zone's name. A group's subnets take precedence.
        #[schemars(length(min = 1, max = 64))]
        pub availability_zone: Option<String>,
        /// Whether the hardware is shared with other accounts.
        #[schemars(extend("enum" = ["default", "dedicated", "host"]))]
        pub tenancy: Option<String>,
        /// host makes an instance restart on the same Dedicated Host.
        #[schemars(extend("enum" = ["default", "host"]))]
        pub affinity: Option<String>,
        /// The Dedicated Host.
        #[schemars(length(max = 32), pattern(r"^h-[0-9a-z]+$"))]
        pub host_id: Option<String>,
        /// The group of Dedicated Hosts.
        #[schemars(length(max = 2048), pattern(ARN))]
        pub host_resource_group_arn: Option<String>,
        /// The id of a placement group, as one that another account shares needs.
        #[schemars(length(max = 32), pattern(r"^pg-[0-9a-z]+$"))]
        pub group_id: Option<String>,
        /// The partition of the placement group.
        #[schemars(range(min = 1))]
        pub partition_number: Option<i32>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("has(self.coreCount) == has(self.threadsPerCore)", "set coreCount and threadsPerCore together"),
    ])))]
    pub struct CpuOptions {
        /// The number of cores.
        #[schemars(range(min = 1))]
        pub core_count: Option<i32>,
        /// 1 turns multithreading off.
        #[schemars(range(min = 1, max = 2))]
        pub threads_per_core: Option<i32>,
        /// AMD's memory encryption and attestation.
        #[schemars(extend("enum" = ["enabled", "disabled"]))]
        pub amd_sev_snp: Option<String>,
        /// Whether an instance can run virtual machines.
        #[schemars(extend("enum" = ["enabled", "disabled"]))]
        pub nested_virtualization: Option<String>,
    }

    pub struct PrivateDnsNameOptions {
        /// Whether the name is made from the IPv4 address or from the instance's id.
        #[schemars(extend("enum" = ["ip-name", "resource-name"]))]
        pub hostname_type: Option<String>,
        /// Whether the name from the id has an A record.
        pub enable_resource_name_dns_a_record: Option<bool>,
        /// Whether the name from the id has an AAAA record.
        pub enable_resource_name_dns_aaaa_record: Option<bool>,
    }

    pub struct ConnectionTracking {
        /// Seconds for an established TCP connection.
        #[schemars(range(min = 60, max = 432000))]
        pub tcp_established_timeout: Option<i32>,
        /// Seconds for a UDP flow with several exchanges.
        #[schemars(range(min = 60, max = 180))]
        pub udp_stream_timeout: Option<i32>,
        /// Seconds for any other UDP flow.
        #[schemars(range(min = 30, max = 60))]
        pub udp_timeout: Option<i32>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("has(self.vcpuCount.min) && has(self.memoryMib.min)", "vcpuCount and memoryMib each need a min"),
        (
            "!has(self.allowedInstanceTypes) || !has(self.excludedInstanceTypes)",
            "set either allowedInstanceTypes or excludedInstanceTypes",
        ),
        (
            "!has(self.spotMaxPricePercentageOverLowestPrice) || !has(self.maxSpotPriceAsPercentageOfOptimalOnDemandPrice)",
            "set either spotMaxPricePercentageOverLowestPrice or maxSpotPriceAsPercentageOfOptimalOnDemandPrice",
        ),
    ])))]
    pub struct InstanceRequirements {
        /// The number of vCPUs.
        pub vcpu_count: Range<i32>,
        /// The memory in MiB.
        pub memory_mib: Range<i32>,
        /// The memory for each vCPU, in GiB.
        pub memory_gib_per_vcpu: Option<Range<f64>>,
        /// Such as intel, amd or amazon-web-services.
        #[schemars(length(max = 8), extend("items" = text(32)))]
        pub cpu_manufacturers: Option<Vec<String>>,
        /// Default: both.
        #[schemars(length(max = 2), extend("items" = one_of(&["current", "previous"])))]
        pub instance_generations: Option<Vec<String>>,
        /// The only types to choose from, such as m6i.* or c*.
        #[schemars(length(max = 400), extend("items" = text(30)))]
        pub allowed_instance_types: Option<Vec<String>>,
        /// The types never to choose.
        #[schemars(length(max = 400), extend("items" = text(30)))]
        pub excluded_instance_types: Option<Vec<String>>,
        /// Default: excluded.
        #[schemars(extend("enum" = ["included", "excluded", "required"]))]
        pub bare_metal: Option<String>,
        /// Default: excluded.
        #[schemars(extend("enum" = ["included", "excluded", "required"]))]
        pub burstable_performance: Option<String>,
        /// Types with instance store volumes. Default: included.
        #[schemars(extend("enum" = ["included", "excluded", "required"]))]
        pub local_storage: Option<String>,
        /// Default: both.
        #[schemars(length(max = 2), extend("items" = one_of(&["hdd", "ssd"])))]
        pub local_storage_types: Option<Vec<String>>,
        /// The instance store in GB.
        pub total_local_storage_gb: Option<Range<f64>>,
        /// The bandwidth to EBS in Mbps.
        pub baseline_ebs_bandwidth_mbps: Option<Range<i32>>,
        /// The network bandwidth in Gbps.
        pub network_bandwidth_gbps: Option<Range<f64>>,
        /// The number of network interfaces.
        pub network_interface_count: Option<Range<i32>>,
        /// The number of GPUs and other accelerators.
        pub accelerator_count: Option<Range<i32>>,
        /// The accelerators' memory in MiB.
        pub accelerator_total_memory_mib: Option<Range<i32>>,
        /// Such as gpu or inference.
        #[schemars(length(max = 8), extend("items" = text(32)))]
        pub accelerator_types: Option<Vec<String>>,
        /// Such as nvidia.
        #[schemars(length(max = 16), extend("items" = text(32)))]
        pub accelerator_manufacturers: Option<Vec<String>>,
        /// Such as a10g or h100.
        #[schemars(length(max = 64), extend("items" = text(32)))]
        pub accelerator_names: Option<Vec<String>>,
        /// Only types that can hibernate.
        pub require_hibernate_support: Option<bool>,
        /// Only types that encrypt the traffic between instances.
        pub require_encryption_in_transit: Option<bool>,
        /// How much dearer than the cheapest type an on-demand one may be.
        #[schemars(range(min = 0))]
        pub on_demand_max_price_percentage_over_lowest_price: Option<i32>,
        /// How much dearer than the cheapest type a spot one may be.
        #[schemars(range(min = 0))]
        pub spot_max_price_percentage_over_lowest_price: Option<i32>,
        /// The highest spot price, as a share of the cheapest on-demand price.
        #[schemars(range(min = 0))]
        pub max_spot_price_as_percentage_of_optimal_on_demand_price: Option<i32>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("!has(self.min) || !has(self.max) || self.min <= self.max", "min cannot exceed max"),
    ])))]
    pub struct Range<Number> {
        /// The least.
        #[schemars(extend("minimum" = 0))]
        pub min: Option<Number>,
        /// The most.
        #[schemars(extend("minimum" = 0))]
        pub max: Option<Number>,
    }
);
