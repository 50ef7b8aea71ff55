//! The attributes by which a group chooses instance types.

use aws_sdk_ec2::types as sdk;
use windlass_crds::aws::ec2::launch_template::{InstanceRequirements, Range};

use crate::sdk::{choice, non_empty, text, word};

macro_rules! shown_range {
    ($stored:expr) => {
        $stored.as_ref().map(|range| Range { min: range.min, max: range.max })
    };
}

macro_rules! requested_range {
    ($declared:expr, $type_:ident) => {
        $declared.map(|range| sdk::$type_::builder().set_min(range.min).set_max(range.max).build())
    };
}

/// Writes both conversions from one list of the attributes.
macro_rules! attributes {
    (
        plain: $($plain:ident),*;
        words: $($word:ident),*;
        lists: $($list:ident),*;
        ranges: $($ours:ident = $theirs:ident as $type_:ident),*;
    ) => {
        pub fn from_sdk(stored: &sdk::InstanceRequirements) -> InstanceRequirements {
            InstanceRequirements {
                vcpu_count: shown_range!(stored.v_cpu_count).unwrap_or_default(),
                memory_mib: shown_range!(stored.memory_mib).unwrap_or_default(),
                $($plain: stored.$plain,)*
                $($word: text(&stored.$word),)*
                $($list: non_empty(stored.$list.iter().flatten().map(word)),)*
                $($ours: shown_range!(stored.$theirs),)*
            }
        }

        /// The attributes that have no field stay as they are in `stored`.
        pub fn to_sdk(
            declared: &InstanceRequirements,
            stored: Option<sdk::InstanceRequirementsRequest>,
        ) -> sdk::InstanceRequirementsRequest {
            let mut next = stored.unwrap_or_else(|| sdk::InstanceRequirementsRequest::builder().build());
            next.v_cpu_count = requested_range!(Some(&declared.vcpu_count), VCpuCountRangeRequest);
            next.memory_mib = requested_range!(Some(&declared.memory_mib), MemoryMiBRequest);
            $(next.$plain = declared.$plain;)*
            $(next.$word = choice(&declared.$word);)*
            $(next.$list = non_empty(declared.$list.iter().flatten().map(|each| each.as_str().into()));)*
            $(next.$theirs = requested_range!(declared.$ours.as_ref(), $type_);)*
            next
        }
    };
}

attributes! {
    plain: require_hibernate_support, require_encryption_in_transit, on_demand_max_price_percentage_over_lowest_price,
        spot_max_price_percentage_over_lowest_price, max_spot_price_as_percentage_of_optimal_on_demand_price;
    words: bare_metal, burstable_performance, local_storage;
    lists: cpu_manufacturers, instance_generations, allowed_instance_types, excluded_instance_types,
        local_storage_types, accelerator_types, accelerator_manufacturers, accelerator_names;
    ranges: memory_gib_per_vcpu = memory_gib_per_v_cpu as MemoryGiBPerVCpuRequest,
        total_local_storage_gb = total_local_storage_gb as TotalLocalStorageGbRequest,
        baseline_ebs_bandwidth_mbps = baseline_ebs_bandwidth_mbps as BaselineEbsBandwidthMbpsRequest,
        network_bandwidth_gbps = network_bandwidth_gbps as NetworkBandwidthGbpsRequest,
        network_interface_count = network_interface_count as NetworkInterfaceCountRequest,
        accelerator_count = accelerator_count as AcceleratorCountRequest,
        accelerator_total_memory_mib = accelerator_total_memory_mib as AcceleratorTotalMemoryMiBRequest;
}
