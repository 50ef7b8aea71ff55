//! A version's content, to and from the SDK's types.

use aws_sdk_ec2::types::{self as sdk, RequestLaunchTemplateData, ResourceType, ResponseLaunchTemplateData};
use aws_smithy_types::base64;
use itertools::Itertools;
use windlass_crds::aws::ec2::launch_template::{BlockDevice, MetadataOptions, NetworkInterface, Parameters, Volume};

use crate::ec2::{tags_of, to_tags};
use crate::sdk::{choice, text};

/// EC2's own default would leave an interface behind for each instance.
pub fn fill_defaults(interface: &mut NetworkInterface) {
    interface.network_card_index.get_or_insert(0);
    interface.interface_type.get_or_insert("interface".into());
    interface.delete_on_termination.get_or_insert(true);
}

pub fn to_sdk(spec: &Parameters) -> RequestLaunchTemplateData {
    let spec = spec.clone();
    let groups = spec.security_group_ids.filter(|groups| !groups.is_empty());
    let interfaces = spec.network_interfaces.filter(|all| !all.is_empty());
    let interface = |each: NetworkInterface| {
        (sdk::LaunchTemplateInstanceNetworkInterfaceSpecificationRequest::builder().device_index(each.device_index))
            .set_network_card_index(each.network_card_index)
            .set_interface_type(each.interface_type)
            .set_associate_public_ip_address(each.associate_public_ip_address)
            .set_delete_on_termination(each.delete_on_termination)
            .set_groups(groups.clone())
            .build()
    };
    let profile = spec.instance_profile.map(|profile| {
        let builder = sdk::LaunchTemplateIamInstanceProfileSpecificationRequest::builder();
        if profile.starts_with("arn:") { builder.arn(profile) } else { builder.name(profile) }.build()
    });
    let metadata = spec.metadata_options.map(|options| {
        (sdk::LaunchTemplateInstanceMetadataOptionsRequest::builder().set_http_tokens(choice(&options.http_tokens)))
            .set_http_endpoint(choice(&options.http_endpoint))
            .set_http_put_response_hop_limit(options.http_put_response_hop_limit)
            .set_instance_metadata_tags(choice(&options.instance_metadata_tags))
            .build()
    });
    let reservation = spec.capacity_reservation_id.map(|id| {
        let target = sdk::CapacityReservationTarget::builder().capacity_reservation_id(id).build();
        sdk::LaunchTemplateCapacityReservationSpecificationRequest::builder()
            .capacity_reservation_target(target)
            .build()
    });
    let tags = spec.instance_tags.filter(|tags| !tags.is_empty()).map(|tags| {
        let on = |type_| {
            sdk::LaunchTemplateTagSpecificationRequest::builder().resource_type(type_).set_tags(to_tags(&tags)).build()
        };
        vec![on(ResourceType::Instance), on(ResourceType::Volume)]
    });
    (RequestLaunchTemplateData::builder().set_image_id(spec.image_id).set_instance_type(choice(&spec.instance_type)))
        .set_key_name(spec.key_name)
        .set_iam_instance_profile(profile)
        // EC2 refuses groups beside interfaces.
        .set_security_group_ids(groups.clone().filter(|_| interfaces.is_none()))
        .set_network_interfaces(interfaces.map(|all| all.into_iter().map(interface).collect()))
        .set_block_device_mappings(spec.block_device_mappings.map(|all| all.into_iter().map(device).collect()))
        .set_metadata_options(metadata)
        .set_monitoring(spec.monitoring.map(|on| sdk::LaunchTemplatesMonitoringRequest::builder().enabled(on).build()))
        .set_ebs_optimized(spec.ebs_optimized)
        .set_placement(
            spec.placement_group.map(|name| sdk::LaunchTemplatePlacementRequest::builder().group_name(name).build()),
        )
        .set_capacity_reservation_specification(reservation)
        .set_user_data(spec.user_data.map(base64::encode))
        .set_tag_specifications(tags)
        .build()
}

fn device(BlockDevice { device_name, ebs }: BlockDevice) -> sdk::LaunchTemplateBlockDeviceMappingRequest {
    let volume = (sdk::LaunchTemplateEbsBlockDeviceRequest::builder().set_volume_size(ebs.volume_size))
        .set_volume_type(choice(&ebs.volume_type))
        .set_iops(ebs.iops)
        .set_throughput(ebs.throughput)
        .set_encrypted(ebs.encrypted)
        .set_kms_key_id(ebs.kms_key_id)
        .set_snapshot_id(ebs.snapshot_id)
        .set_delete_on_termination(ebs.delete_on_termination);
    sdk::LaunchTemplateBlockDeviceMappingRequest::builder().device_name(device_name).ebs(volume.build()).build()
}

/// Where interfaces or tagged parts disagree among themselves, the one that differs from `spec` is shown.
pub fn from_sdk(data: ResponseLaunchTemplateData, spec: &Parameters) -> Parameters {
    let sorted = |groups: &[String]| groups.iter().cloned().sorted().dedup().collect_vec();
    let wanted = sorted(spec.security_group_ids.as_deref().unwrap_or_default());
    let groups =
        data.network_interfaces().iter().map(|each| sorted(each.groups())).find_or_first(|groups| *groups != wanted);
    let tags_on = |type_| {
        let found = data.tag_specifications().iter().find(|each| each.resource_type.as_ref() == Some(&type_));
        found.map(|each| tags_of(each.tags())).unwrap_or_default()
    };
    let wanted = spec.instance_tags.clone().unwrap_or_default();
    let instance_tags =
        [ResourceType::Instance, ResourceType::Volume].map(tags_on).into_iter().find_or_first(|tags| *tags != wanted);

    let interface = |each: sdk::LaunchTemplateInstanceNetworkInterfaceSpecification| NetworkInterface {
        device_index: each.device_index.unwrap_or(0),
        network_card_index: each.network_card_index.or(Some(0)),
        interface_type: each.interface_type.or(Some("interface".into())),
        associate_public_ip_address: each.associate_public_ip_address,
        delete_on_termination: each.delete_on_termination,
    };
    let device = |each: sdk::LaunchTemplateBlockDeviceMapping| BlockDevice {
        device_name: each.device_name.unwrap_or_default(),
        ebs: each.ebs.map_or_else(Volume::default, |ebs| Volume {
            volume_size: ebs.volume_size,
            volume_type: text(&ebs.volume_type),
            iops: ebs.iops,
            throughput: ebs.throughput,
            encrypted: ebs.encrypted,
            kms_key_id: ebs.kms_key_id,
            snapshot_id: ebs.snapshot_id,
            delete_on_termination: ebs.delete_on_termination,
        }),
    };
    let decoded =
        |encoded: String| base64::decode(&encoded).map_or(encoded, |bytes| String::from_utf8_lossy(&bytes).into());
    Parameters {
        common: Default::default(),
        image_id: data.image_id,
        instance_type: text(&data.instance_type),
        key_name: data.key_name,
        instance_profile: data.iam_instance_profile.and_then(|profile| profile.arn.or(profile.name)),
        security_group_ids: groups.or(data.security_group_ids),
        network_interfaces: data.network_interfaces.map(|all| all.into_iter().map(interface).collect()),
        block_device_mappings: data.block_device_mappings.map(|all| all.into_iter().map(device).collect()),
        metadata_options: data.metadata_options.map(|options| MetadataOptions {
            http_tokens: text(&options.http_tokens),
            http_endpoint: text(&options.http_endpoint),
            http_put_response_hop_limit: options.http_put_response_hop_limit,
            instance_metadata_tags: text(&options.instance_metadata_tags),
        }),
        monitoring: data.monitoring.and_then(|monitoring| monitoring.enabled),
        ebs_optimized: data.ebs_optimized,
        placement_group: data.placement.and_then(|placement| placement.group_name),
        capacity_reservation_id: (data.capacity_reservation_specification)
            .and_then(|reservation| reservation.capacity_reservation_target?.capacity_reservation_id),
        user_data: data.user_data.map(decoded),
        eks_bootstrap: None,
        instance_tags,
    }
}
