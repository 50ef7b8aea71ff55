//! The content of a new version: the spec, laid over all that the stored version has and the spec cannot express.

use std::collections::BTreeSet;

use aws_sdk_ec2::types::{self as sdk, RequestLaunchTemplateData, ResourceType, ResponseLaunchTemplateData};
use aws_smithy_types::base64;
use windlass_contract::tags::Tags;
use windlass_crds::aws::ec2::launch_template::{BlockDevice, NetworkInterface, Parameters, Volume};

use super::request::IntoRequest;
use super::{data, options};
use crate::arn::Arn;
use crate::ec2::to_tags;
use crate::sdk::{choice, non_empty};

/// What a new template is based on.
pub fn blank() -> ResponseLaunchTemplateData {
    ResponseLaunchTemplateData::builder().build()
}

/// `managed` holds the keys of the [`options::OPT_IN`] settings that an earlier spec has declared.
pub fn content(
    spec: &Parameters,
    stored: &ResponseLaunchTemplateData,
    managed: &BTreeSet<String>,
) -> RequestLaunchTemplateData {
    let mut next: RequestLaunchTemplateData = stored.clone().into_request();
    (next.image_id, next.key_name) = (spec.image_id.clone(), spec.key_name.clone());
    (next.instance_type, next.ebs_optimized) = (choice(&spec.instance_type), spec.ebs_optimized);
    next.iam_instance_profile = spec.instance_profile.as_ref().map(|profile| {
        let builder = sdk::LaunchTemplateIamInstanceProfileSpecificationRequest::builder();
        if Arn::is_arn(profile) { builder.arn(profile) } else { builder.name(profile) }.build()
    });
    next.network_interfaces =
        non_empty(spec.network_interfaces.iter().flatten().map(|each| interface(each, spec, stored)));
    // EC2 refuses groups beside interfaces.
    next.security_group_ids = groups(spec).filter(|_| next.network_interfaces.is_none());
    next.block_device_mappings = devices(spec, stored);
    if data::user_data(stored, spec) != spec.user_data {
        next.user_data = spec.user_data.as_ref().map(base64::encode);
    }
    retag(&mut next, &spec.instance_tags.clone().unwrap_or_default(), stored);

    let metadata = spec.metadata_options.clone().unwrap_or_default();
    amend!(
        next.metadata_options,
        LaunchTemplateInstanceMetadataOptionsRequest {
            http_tokens: choice(&metadata.http_tokens),
            http_endpoint: choice(&metadata.http_endpoint),
            http_put_response_hop_limit: metadata.http_put_response_hop_limit,
            instance_metadata_tags: choice(&metadata.instance_metadata_tags),
        }
    );
    amend!(next.monitoring, LaunchTemplatesMonitoringRequest { enabled: spec.monitoring });
    amend!(next.placement, LaunchTemplatePlacementRequest { group_name: spec.placement_group.clone() });
    let reservation = stored.capacity_reservation_specification();
    let mut target = reservation.and_then(|each| each.capacity_reservation_target.clone()).into_request();
    amend!(target, CapacityReservationTarget { capacity_reservation_id: spec.capacity_reservation_id.clone() });
    amend!(
        next.capacity_reservation_specification,
        LaunchTemplateCapacityReservationSpecificationRequest { capacity_reservation_target: target }
    );
    options::write(&mut next, spec, managed);
    next
}

/// Whether two stored versions would give the same next one, and so agree in all that the spec cannot express.
pub fn is_alike(spec: &Parameters, versions: [&ResponseLaunchTemplateData; 2], managed: &BTreeSet<String>) -> bool {
    let [one, other] = versions.map(|stored| {
        let mut next = content(spec, stored, managed);
        for specifications in next.tag_specifications.iter_mut() {
            specifications.sort_by(|a, b| a.resource_type.cmp(&b.resource_type));
            let lists = specifications.iter_mut().filter_map(|each| each.tags.as_mut());
            lists.for_each(|tags| tags.sort_by(|a, b| a.key.cmp(&b.key)));
        }
        next
    });
    one == other
}

fn groups(spec: &Parameters) -> Option<Vec<String>> {
    non_empty(spec.security_group_ids.iter().flatten().cloned())
}

/// An interface that has other groups than the primary one keeps them.
fn interface(
    declared: &NetworkInterface,
    spec: &Parameters,
    stored: &ResponseLaunchTemplateData,
) -> sdk::LaunchTemplateInstanceNetworkInterfaceSpecificationRequest {
    let slot_of = |each: &NetworkInterface| (each.network_card_index.unwrap_or(0), each.device_index);
    let slot = slot_of(declared);
    let old = stored.network_interfaces().iter().find(|old| data::slot(old) == slot);
    let [own_groups, usual_groups] =
        [old, data::primary(stored)].map(|each| each.map(|each| each.groups().iter().collect::<BTreeSet<_>>()));
    let is_primary = spec.network_interfaces.iter().flatten().all(|other| slot_of(other) >= slot);
    let blank = || sdk::LaunchTemplateInstanceNetworkInterfaceSpecificationRequest::builder().build();
    let mut next = old.cloned().map_or_else(blank, IntoRequest::into_request);
    (next.network_card_index, next.device_index) = (declared.network_card_index, Some(declared.device_index));
    next.interface_type = declared.interface_type.clone();
    next.associate_public_ip_address = declared.associate_public_ip_address;
    next.delete_on_termination = declared.delete_on_termination;
    if is_primary || old.is_none() || own_groups == usual_groups {
        next.groups = groups(spec);
    }
    next
}

fn devices(
    spec: &Parameters,
    stored: &ResponseLaunchTemplateData,
) -> Option<Vec<sdk::LaunchTemplateBlockDeviceMappingRequest>> {
    let (declared, stored) =
        (spec.block_device_mappings.as_deref().unwrap_or_default(), stored.block_device_mappings());
    let others = stored.iter().filter(|old| {
        data::is_not_ebs(old) && declared.iter().all(|each| old.device_name() != Some(&each.device_name))
    });
    let old = |each: &BlockDevice| stored.iter().find(|old| old.device_name() == Some(&each.device_name));
    non_empty(declared.iter().map(|each| device(each, old(each))).chain(others.cloned().map(IntoRequest::into_request)))
}

fn device(
    BlockDevice { device_name, ebs }: &BlockDevice,
    old: Option<&sdk::LaunchTemplateBlockDeviceMapping>,
) -> sdk::LaunchTemplateBlockDeviceMappingRequest {
    if let Some(old) = old.filter(|old| data::is_not_ebs(old) && *ebs == Volume::default()) {
        return old.clone().into_request();
    }
    let blank = || sdk::LaunchTemplateEbsBlockDeviceRequest::builder().build();
    let mut volume = old.and_then(|old| old.ebs.clone()).map_or_else(blank, IntoRequest::into_request);
    (volume.volume_size, volume.volume_type) = (ebs.volume_size, choice(&ebs.volume_type));
    (volume.iops, volume.throughput) = (ebs.iops, ebs.throughput);
    (volume.encrypted, volume.kms_key_id) = (ebs.encrypted, ebs.kms_key_id.clone());
    (volume.snapshot_id, volume.delete_on_termination) = (ebs.snapshot_id.clone(), ebs.delete_on_termination);
    // A declared volume takes the place of an instance store volume, or of a suppressed device.
    let old = old.filter(|old| !data::is_not_ebs(old));
    (sdk::LaunchTemplateBlockDeviceMappingRequest::builder().device_name(device_name).ebs(volume))
        .set_virtual_name(old.and_then(|old| old.virtual_name.clone()))
        .set_no_device(old.and_then(|old| old.no_device.clone()))
        .build()
}

/// A volume's tag follows the instance's only where the two agree. Other resources' tags stay as they are.
fn retag(next: &mut RequestLaunchTemplateData, wanted: &Tags, stored: &ResponseLaunchTemplateData) {
    let [on_instances, on_volumes] =
        [ResourceType::Instance, ResourceType::Volume].map(|type_| data::tags_on(stored, &type_));
    if *wanted == on_instances {
        return;
    }
    let follows = |key: &String| on_volumes.get(key) == on_instances.get(key);
    let mut for_volumes = on_volumes.clone();
    for_volumes.retain(|key, _| !follows(key));
    for_volumes.extend(wanted.clone().into_iter().filter(|(key, _)| follows(key)));

    let lists = [(ResourceType::Instance, wanted), (ResourceType::Volume, &for_volumes)];
    let mut others = next.tag_specifications.take().unwrap_or_default();
    others.retain(|each| lists.iter().all(|(type_, _)| each.resource_type.as_ref() != Some(type_)));
    let specifications = lists.into_iter().filter(|(_, tags)| !tags.is_empty()).map(|(type_, tags)| {
        sdk::LaunchTemplateTagSpecificationRequest::builder().resource_type(type_).set_tags(to_tags(tags)).build()
    });
    next.tag_specifications = non_empty(specifications.chain(others));
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use serde_json::json;

    use super::*;
    use crate::ec2::tags_of;
    use crate::testing::typed;

    fn spec(mut fields: serde_json::Value) -> Parameters {
        fields["region"] = json!("r");
        typed(fields)
    }

    #[test]
    fn user_data_that_is_not_text_stays_until_the_spec_has_other_text() {
        let bytes = b"\x1f\x8b\x08\xff";
        let stored = ResponseLaunchTemplateData::builder().user_data(base64::encode(bytes)).build();
        let sent = |text: Option<&str>| content(&spec(json!({"userData": text})), &stored, &BTreeSet::new()).user_data;
        assert_eq!(sent(None), stored.user_data);
        assert_eq!(sent(Some(&String::from_utf8_lossy(bytes))), stored.user_data);
        assert_eq!(sent(Some("#!")), Some(base64::encode("#!")));
    }

    #[test]
    fn a_volumes_own_tags_stay_and_those_that_it_shares_follow() {
        let on = |type_, tags| {
            sdk::LaunchTemplateTagSpecification::builder().resource_type(type_).set_tags(to_tags(&typed(tags))).build()
        };
        let stored = ResponseLaunchTemplateData::builder()
            .tag_specifications(on(
                ResourceType::Instance,
                json!({"both": "1", "gone": "1", "name": "node", "only": "1"}),
            ))
            .tag_specifications(on(
                ResourceType::Volume,
                json!({"both": "1", "gone": "1", "name": "disk", "backup": "daily"}),
            ))
            .build();
        let next = content(
            &spec(json!({"instanceTags": {"both": "2", "name": "x", "only": "1", "new": "1"}})),
            &stored,
            &BTreeSet::new(),
        );
        let expected = json!({"both": "2", "name": "disk", "backup": "daily", "new": "1"});
        assert_eq!(json!(tags_of(next.tag_specifications()[1].tags())), expected);
    }

    #[test]
    fn an_interface_with_groups_of_its_own_keeps_them() {
        let card = |index, group| {
            sdk::LaunchTemplateInstanceNetworkInterfaceSpecification::builder()
                .device_index(index)
                .groups(group)
                .build()
        };
        let cards = vec![card(0, "sg-old"), card(1, "sg-own"), card(2, "sg-old")];
        let stored = ResponseLaunchTemplateData::builder().set_network_interfaces(Some(cards)).build();
        let declared = [0, 1, 2, 3].map(|index| json!({"deviceIndex": index}));
        let next = content(
            &spec(json!({"securityGroupIds": ["sg-new"], "networkInterfaces": declared})),
            &stored,
            &BTreeSet::new(),
        );
        let groups = next.network_interfaces().iter().flat_map(|each| each.groups()).collect_vec();
        assert_eq!(groups, ["sg-new", "sg-own", "sg-new", "sg-new"]);
    }
}
