//! The settings of a template that are managed only once a spec has declared them.
//!
//! An adopted template often has them, and removing one unasked would replace every node.

use std::collections::BTreeSet;

use aws_sdk_ec2::types::{self as sdk, RequestLaunchTemplateData, ResponseLaunchTemplateData};
use serde_json::Value;
use windlass_crds::aws::ec2::launch_template::{
    ConnectionTracking, CpuOptions, MarketOptions, NetworkInterface, Parameters, Placement, PrivateDnsNameOptions,
    SpotOptions,
};

use super::requirements;
use crate::sdk::{choice, non_empty, text};
use crate::unmodelled::{OptIn, overwrite};

pub const OPT_IN: OptIn = OptIn {
    paths: &[
        "autoRecovery",
        "bandwidthWeighting",
        "blockDeviceMappings.ebs.volumeInitializationRate",
        "capacityReservationPreference",
        "capacityReservationResourceGroupArn",
        "cpuCredits",
        "cpuOptions.amdSevSnp",
        "cpuOptions.coreCount",
        "cpuOptions.nestedVirtualization",
        "cpuOptions.threadsPerCore",
        "disableApiStop",
        "disableApiTermination",
        "hibernation",
        "instanceInitiatedShutdownBehavior",
        "instanceMarketOptions",
        "instanceRequirements",
        "licenseConfigurationArns",
        "metadataOptions.httpProtocolIpv6",
        "networkInterfaces.connectionTracking.tcpEstablishedTimeout",
        "networkInterfaces.connectionTracking.udpStreamTimeout",
        "networkInterfaces.connectionTracking.udpTimeout",
        "networkInterfaces.description",
        "networkInterfaces.enaExpress",
        "networkInterfaces.enaExpressUdp",
        "networkInterfaces.enaQueueCount",
        "networkInterfaces.ipv4PrefixCount",
        "networkInterfaces.ipv6AddressCount",
        "networkInterfaces.ipv6PrefixCount",
        "networkInterfaces.primaryIpv6",
        "networkInterfaces.secondaryPrivateIpAddressCount",
        "nitroEnclaves",
        "placement.affinity",
        "placement.availabilityZone",
        "placement.groupId",
        "placement.hostId",
        "placement.hostResourceGroupArn",
        "placement.partitionNumber",
        "placement.tenancy",
        "privateDnsNameOptions.enableResourceNameDnsARecord",
        "privateDnsNameOptions.enableResourceNameDnsAaaaRecord",
        "privateDnsNameOptions.hostnameType",
    ],
    item_key,
};

/// Like `amend!`, but each field is set only if the setting with that key is managed.
macro_rules! amend_managed {
    ($managed:expr, $part:expr, $type_:ident { $($field:ident: $key:expr => $value:expr),* $(,)? }) => {{
        let mut old = $part.clone().unwrap_or_else(|| sdk::$type_::builder().build());
        $(overwrite($managed, $key, &mut old.$field, $value);)*
        amend!($part, $type_ { $($field: old.$field),* });
    }};
}

fn item_key(item: &Value) -> String {
    let slot = || format!("{}-{}", item["networkCardIndex"].as_i64().unwrap_or(0), item["deviceIndex"]);
    item["deviceName"].as_str().map_or_else(slot, Into::into)
}

/// One spelling for each price, since AWS may pad one with zeros.
pub fn price(text: &str) -> String {
    text.parse::<f64>().map_or_else(|_| text.into(), |number| number.to_string())
}

pub fn read(data: &ResponseLaunchTemplateData) -> Parameters {
    let reservation = data.capacity_reservation_specification();
    let licenses = data.license_specifications().iter().filter_map(|each| each.license_configuration_arn.clone());
    Parameters {
        instance_requirements: data.instance_requirements().map(requirements::from_sdk),
        instance_market_options: data.instance_market_options().and_then(|market| {
            let spot_options = market.spot_options().map(|spot| SpotOptions {
                max_price: spot.max_price().map(price),
                spot_instance_type: text(&spot.spot_instance_type),
                instance_interruption_behavior: text(&spot.instance_interruption_behavior),
            });
            Some(MarketOptions { market_type: text(&market.market_type)?, spot_options })
        }),
        capacity_reservation_resource_group_arn: reservation
            .and_then(|it| it.capacity_reservation_target()?.capacity_reservation_resource_group_arn.clone()),
        capacity_reservation_preference: reservation.and_then(|it| text(&it.capacity_reservation_preference)),
        placement: data.placement().map(|it| Placement {
            availability_zone: it.availability_zone.clone(),
            tenancy: text(&it.tenancy),
            affinity: it.affinity.clone(),
            host_id: it.host_id.clone(),
            host_resource_group_arn: it.host_resource_group_arn.clone(),
            group_id: it.group_id.clone(),
            partition_number: it.partition_number,
        }),
        cpu_options: data.cpu_options().map(|it| CpuOptions {
            core_count: it.core_count,
            threads_per_core: it.threads_per_core,
            amd_sev_snp: text(&it.amd_sev_snp),
            nested_virtualization: text(&it.nested_virtualization),
        }),
        cpu_credits: data.credit_specification().and_then(|it| it.cpu_credits.clone()),
        nitro_enclaves: data.enclave_options().and_then(|it| it.enabled),
        hibernation: data.hibernation_options().and_then(|it| it.configured),
        license_configuration_arns: non_empty(licenses),
        auto_recovery: data.maintenance_options().and_then(|it| text(&it.auto_recovery)),
        private_dns_name_options: data.private_dns_name_options().map(|it| PrivateDnsNameOptions {
            hostname_type: text(&it.hostname_type),
            enable_resource_name_dns_a_record: it.enable_resource_name_dns_a_record,
            enable_resource_name_dns_aaaa_record: it.enable_resource_name_dns_aaaa_record,
        }),
        bandwidth_weighting: data.network_performance_options().and_then(|it| text(&it.bandwidth_weighting)),
        disable_api_termination: data.disable_api_termination,
        disable_api_stop: data.disable_api_stop,
        instance_initiated_shutdown_behavior: text(&data.instance_initiated_shutdown_behavior),
        ..Default::default()
    }
}

pub fn read_interface(it: &sdk::LaunchTemplateInstanceNetworkInterfaceSpecification) -> NetworkInterface {
    let express = it.ena_srd_specification();
    NetworkInterface {
        description: it.description.clone(),
        secondary_private_ip_address_count: it.secondary_private_ip_address_count,
        ipv4_prefix_count: it.ipv4_prefix_count,
        ipv6_address_count: it.ipv6_address_count,
        ipv6_prefix_count: it.ipv6_prefix_count,
        primary_ipv6: it.primary_ipv6,
        ena_express: express.and_then(|express| express.ena_srd_enabled),
        ena_express_udp: express.and_then(|express| express.ena_srd_udp_specification()?.ena_srd_udp_enabled),
        ena_queue_count: it.ena_queue_count,
        connection_tracking: it.connection_tracking_specification().map(|tracking| ConnectionTracking {
            tcp_established_timeout: tracking.tcp_established_timeout,
            udp_stream_timeout: tracking.udp_stream_timeout,
            udp_timeout: tracking.udp_timeout,
        }),
        ..Default::default()
    }
}

/// `next` must already have the spec's interfaces and volumes, in the spec's order.
pub fn write(next: &mut RequestLaunchTemplateData, spec: &Parameters, managed: &BTreeSet<String>) {
    write_capacity(next, spec, managed);
    write_machine(next, spec, managed);
    let interfaces = next.network_interfaces.iter_mut().flatten();
    for (next, declared) in interfaces.zip(spec.network_interfaces.iter().flatten()) {
        write_interface(next, declared, managed);
    }
    let devices = next.block_device_mappings.iter_mut().flatten();
    for (next, declared) in devices.zip(spec.block_device_mappings.iter().flatten()) {
        let Some(volume) = &mut next.ebs else { continue };
        let key = format!("blockDeviceMappings.{}.ebs.volumeInitializationRate", declared.device_name);
        overwrite(managed, &key, &mut volume.volume_initialization_rate, declared.ebs.volume_initialization_rate);
    }
}

/// Which instances are bought, and where they run.
fn write_capacity(next: &mut RequestLaunchTemplateData, spec: &Parameters, managed: &BTreeSet<String>) {
    let required = spec.instance_requirements.as_ref();
    let required = required.map(|declared| requirements::to_sdk(declared, next.instance_requirements.clone()));
    overwrite(managed, "instanceRequirements", &mut next.instance_requirements, required);
    let market = spec.instance_market_options.as_ref().map(|it| market(it, next.instance_market_options.clone()));
    overwrite(managed, "instanceMarketOptions", &mut next.instance_market_options, market);

    let mut target = next.capacity_reservation_specification.clone().and_then(|it| it.capacity_reservation_target);
    amend_managed!(managed, target, CapacityReservationTarget {
        capacity_reservation_resource_group_arn:
            "capacityReservationResourceGroupArn" => spec.capacity_reservation_resource_group_arn.clone(),
    });
    let reservation = &mut next.capacity_reservation_specification;
    amend!(*reservation, LaunchTemplateCapacityReservationSpecificationRequest { capacity_reservation_target: target });
    amend_managed!(managed, *reservation, LaunchTemplateCapacityReservationSpecificationRequest {
        capacity_reservation_preference: "capacityReservationPreference" => choice(&spec.capacity_reservation_preference),
    });

    let place = spec.placement.clone().unwrap_or_default();
    amend_managed!(managed, next.placement, LaunchTemplatePlacementRequest {
        availability_zone: "placement.availabilityZone" => place.availability_zone,
        tenancy: "placement.tenancy" => choice(&place.tenancy),
        affinity: "placement.affinity" => place.affinity,
        host_id: "placement.hostId" => place.host_id,
        host_resource_group_arn: "placement.hostResourceGroupArn" => place.host_resource_group_arn,
        group_id: "placement.groupId" => place.group_id,
        partition_number: "placement.partitionNumber" => place.partition_number,
    });
    let license =
        |arn: String| sdk::LaunchTemplateLicenseConfigurationRequest::builder().license_configuration_arn(arn).build();
    let licenses = spec.license_configuration_arns.clone().map(|arns| arns.into_iter().map(license).collect());
    overwrite(managed, "licenseConfigurationArns", &mut next.license_specifications, licenses);
    next.license_specifications.take_if(|licenses| licenses.is_empty());
}

/// A spot request keeps its end date, which has no field.
fn market(
    declared: &MarketOptions,
    stored: Option<sdk::LaunchTemplateInstanceMarketOptionsRequest>,
) -> sdk::LaunchTemplateInstanceMarketOptionsRequest {
    let mut spot = stored.and_then(|stored| stored.spot_options).filter(|_| declared.market_type == "spot");
    let terms = declared.spot_options.clone().unwrap_or_default();
    amend!(
        spot,
        LaunchTemplateSpotMarketOptionsRequest {
            max_price: terms.max_price,
            spot_instance_type: choice(&terms.spot_instance_type),
            instance_interruption_behavior: choice(&terms.instance_interruption_behavior),
        }
    );
    let market = sdk::LaunchTemplateInstanceMarketOptionsRequest::builder();
    market.market_type(declared.market_type.as_str().into()).set_spot_options(spot).build()
}

/// How an instance is set up.
fn write_machine(next: &mut RequestLaunchTemplateData, spec: &Parameters, managed: &BTreeSet<String>) {
    let cpu = spec.cpu_options.clone().unwrap_or_default();
    amend_managed!(managed, next.cpu_options, LaunchTemplateCpuOptionsRequest {
        core_count: "cpuOptions.coreCount" => cpu.core_count,
        threads_per_core: "cpuOptions.threadsPerCore" => cpu.threads_per_core,
        amd_sev_snp: "cpuOptions.amdSevSnp" => choice(&cpu.amd_sev_snp),
        nested_virtualization: "cpuOptions.nestedVirtualization" => choice(&cpu.nested_virtualization),
    });
    amend_managed!(managed, next.credit_specification, CreditSpecificationRequest {
        cpu_credits: "cpuCredits" => spec.cpu_credits.clone(),
    });
    amend_managed!(managed, next.enclave_options, LaunchTemplateEnclaveOptionsRequest {
        enabled: "nitroEnclaves" => spec.nitro_enclaves,
    });
    amend_managed!(managed, next.hibernation_options, LaunchTemplateHibernationOptionsRequest {
        configured: "hibernation" => spec.hibernation,
    });
    amend_managed!(managed, next.maintenance_options, LaunchTemplateInstanceMaintenanceOptionsRequest {
        auto_recovery: "autoRecovery" => choice(&spec.auto_recovery),
    });
    amend_managed!(managed, next.network_performance_options, LaunchTemplateNetworkPerformanceOptionsRequest {
        bandwidth_weighting: "bandwidthWeighting" => choice(&spec.bandwidth_weighting),
    });
    let names = spec.private_dns_name_options.clone().unwrap_or_default();
    amend_managed!(managed, next.private_dns_name_options, LaunchTemplatePrivateDnsNameOptionsRequest {
        hostname_type: "privateDnsNameOptions.hostnameType" => choice(&names.hostname_type),
        enable_resource_name_dns_a_record:
            "privateDnsNameOptions.enableResourceNameDnsARecord" => names.enable_resource_name_dns_a_record,
        enable_resource_name_dns_aaaa_record:
            "privateDnsNameOptions.enableResourceNameDnsAaaaRecord" => names.enable_resource_name_dns_aaaa_record,
    });
    let metadata = spec.metadata_options.clone().unwrap_or_default();
    amend_managed!(managed, next.metadata_options, LaunchTemplateInstanceMetadataOptionsRequest {
        http_protocol_ipv6: "metadataOptions.httpProtocolIpv6" => choice(&metadata.http_protocol_ipv6),
    });
    overwrite(managed, "disableApiTermination", &mut next.disable_api_termination, spec.disable_api_termination);
    overwrite(managed, "disableApiStop", &mut next.disable_api_stop, spec.disable_api_stop);
    let shutdown = choice(&spec.instance_initiated_shutdown_behavior);
    overwrite(managed, "instanceInitiatedShutdownBehavior", &mut next.instance_initiated_shutdown_behavior, shutdown);
}

fn write_interface(
    next: &mut sdk::LaunchTemplateInstanceNetworkInterfaceSpecificationRequest,
    declared: &NetworkInterface,
    managed: &BTreeSet<String>,
) {
    let slot = item_key(&serde_json::json!(declared));
    let key = |setting: &str| format!("networkInterfaces.{slot}.{setting}");
    let counts = [
        (
            "secondaryPrivateIpAddressCount",
            &mut next.secondary_private_ip_address_count,
            declared.secondary_private_ip_address_count,
        ),
        ("ipv4PrefixCount", &mut next.ipv4_prefix_count, declared.ipv4_prefix_count),
        ("ipv6AddressCount", &mut next.ipv6_address_count, declared.ipv6_address_count),
        ("ipv6PrefixCount", &mut next.ipv6_prefix_count, declared.ipv6_prefix_count),
        ("enaQueueCount", &mut next.ena_queue_count, declared.ena_queue_count),
    ];
    counts.into_iter().for_each(|(setting, stored, count)| overwrite(managed, &key(setting), stored, count));
    overwrite(managed, &key("description"), &mut next.description, declared.description.clone());
    overwrite(managed, &key("primaryIpv6"), &mut next.primary_ipv6, declared.primary_ipv6);

    let mut udp = next.ena_srd_specification.clone().and_then(|express| express.ena_srd_udp_specification);
    amend_managed!(managed, udp, EnaSrdUdpSpecificationRequest {
        ena_srd_udp_enabled: &key("enaExpressUdp") => declared.ena_express_udp,
    });
    amend!(next.ena_srd_specification, EnaSrdSpecificationRequest { ena_srd_udp_specification: udp });
    amend_managed!(managed, next.ena_srd_specification, EnaSrdSpecificationRequest {
        ena_srd_enabled: &key("enaExpress") => declared.ena_express,
    });
    let idle = declared.connection_tracking.clone().unwrap_or_default();
    amend_managed!(managed, next.connection_tracking_specification, ConnectionTrackingSpecificationRequest {
        tcp_established_timeout: &key("connectionTracking.tcpEstablishedTimeout") => idle.tcp_established_timeout,
        udp_stream_timeout: &key("connectionTracking.udpStreamTimeout") => idle.udp_stream_timeout,
        udp_timeout: &key("connectionTracking.udpTimeout") => idle.udp_timeout,
    });
}
