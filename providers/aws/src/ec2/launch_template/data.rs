//! A version's content, as the spec shows it.

use aws_sdk_ec2::types::{self as sdk, ResourceType, ResponseLaunchTemplateData};
use aws_smithy_types::base64;
use windlass_contract::tags::Tags;
use windlass_crds::aws::ec2::launch_template::{BlockDevice, MetadataOptions, NetworkInterface, Parameters, Volume};

use super::options;
use crate::ec2::tags_of;
use crate::resource::prelude::{Answer, AnswerExt, Caller, text};

/// EC2's own default would leave an interface behind for each instance.
pub fn fill_defaults(interface: &mut NetworkInterface) {
    interface.network_card_index.get_or_insert(0);
    interface.interface_type.get_or_insert("interface".into());
    interface.delete_on_termination.get_or_insert(true);
}

/// The card and the position on it, which together tell one interface from another.
pub fn slot(interface: &sdk::LaunchTemplateInstanceNetworkInterfaceSpecification) -> (i32, i32) {
    (interface.network_card_index.unwrap_or(0), interface.device_index.unwrap_or(0))
}

/// The interface whose groups `securityGroupIds` is compared with.
pub fn primary(data: &ResponseLaunchTemplateData) -> Option<&sdk::LaunchTemplateInstanceNetworkInterfaceSpecification> {
    data.network_interfaces().iter().min_by_key(|each| slot(each))
}

pub fn tags_on(data: &ResponseLaunchTemplateData, type_: &ResourceType) -> Tags {
    let found = data.tag_specifications().iter().filter(|each| each.resource_type.as_ref() == Some(type_));
    found.flat_map(|each| tags_of(each.tags())).collect()
}

/// An instance store volume, or a device that is suppressed.
pub fn is_not_ebs(device: &sdk::LaunchTemplateBlockDeviceMapping) -> bool {
    device.ebs.is_none() && (device.virtual_name.is_some() || device.no_device.is_some())
}

/// User data that is not text, such as gzip, is no value of the field until the spec declares a text in its place.
/// A spec may hold the lossy text of those very bytes, from an import, and then it stands for them.
pub fn user_data(data: &ResponseLaunchTemplateData, spec: &Parameters) -> Option<String> {
    let encoded = data.user_data()?;
    let lossy = match base64::decode(encoded).map(String::from_utf8) {
        Ok(Ok(text)) => return Some(text),
        Ok(Err(binary)) => String::from_utf8_lossy(binary.as_bytes()).into(),
        Err(_) => encoded.into(),
    };
    spec.user_data.is_some().then_some(lossy)
}

/// Leaves out what the spec cannot express.
pub fn from_sdk(mut data: ResponseLaunchTemplateData, spec: &Parameters) -> Parameters {
    let further = options::read(&data);
    let groups = primary(&data).map(|interface| interface.groups().to_vec());
    let (instance_tags, user_data) = (Some(tags_on(&data, &ResourceType::Instance)), user_data(&data, spec));
    let is_declared =
        |name: Option<&str>| spec.block_device_mappings.iter().flatten().any(|each| Some(&*each.device_name) == name);
    for devices in data.block_device_mappings.iter_mut() {
        devices.retain(|each| !is_not_ebs(each) || is_declared(each.device_name()));
    }

    let interface = |each: sdk::LaunchTemplateInstanceNetworkInterfaceSpecification| NetworkInterface {
        device_index: each.device_index.unwrap_or(0),
        network_card_index: each.network_card_index.or(Some(0)),
        interface_type: each.interface_type.clone().or(Some("interface".into())),
        associate_public_ip_address: each.associate_public_ip_address,
        delete_on_termination: each.delete_on_termination,
        ..options::read_interface(&each)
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
            volume_initialization_rate: ebs.volume_initialization_rate,
            delete_on_termination: ebs.delete_on_termination,
        }),
    };
    Parameters {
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
            http_protocol_ipv6: text(&options.http_protocol_ipv6),
        }),
        monitoring: data.monitoring.and_then(|monitoring| monitoring.enabled),
        ebs_optimized: data.ebs_optimized,
        placement_group: data.placement.and_then(|placement| placement.group_name),
        capacity_reservation_id: (data.capacity_reservation_specification)
            .and_then(|reservation| reservation.capacity_reservation_target?.capacity_reservation_id),
        user_data,
        instance_tags,
        ..further
    }
}

pub async fn version(aws: &Caller<'_>, id: &str, number: &str) -> Answer<Option<ResponseLaunchTemplateData>> {
    let request = aws.ec2().describe_launch_template_versions().launch_template_id(id).versions(number);
    let reply = call!(aws, "ec2:DescribeLaunchTemplateVersions", request)
        .none_on(&["InvalidLaunchTemplateId.VersionNotFound"])?;
    let stored = reply.and_then(|reply| reply.launch_template_versions?.pop());
    Ok(stored
        .map(|stored| stored.launch_template_data.unwrap_or_else(|| ResponseLaunchTemplateData::builder().build())))
}
