//! The settings that AWS does not allow together. EC2 stores nearly any template, and the launch fails later.

use aws_sdk_ec2::types::{self as sdk, RequestLaunchTemplateData, ResponseLaunchTemplateData};
use windlass_contract::references::is_unresolved;
use windlass_contract::{Class, Reason};
use windlass_crds::aws::ec2::launch_template::Parameters;

use super::request::IntoRequest;
use crate::resource::prelude::*;

/// A setting, by its field and by its name in EC2's API. One that has no field has an empty path.
type Setting = (&'static str, &'static str);

/// Refuses a version in which a declared setting would newly meet a kept one that excludes it.
/// The schema refuses a spec that declares both.
pub fn with_kept_setting(
    spec: &Parameters,
    stored: &ResponseLaunchTemplateData,
    next: &RequestLaunchTemplateData,
) -> Option<Error> {
    let (before, declared) = (exclusive_pairs(&stored.clone().into_request()), json!(spec));
    let [one, other] = exclusive_pairs(next).into_iter().find(|pair| !before.contains(pair))?;
    let is_declared = !one.0.split('.').fold(&declared, |value, step| &value[step]).is_null();
    let ((field, _), (its_field, kept)) = if is_declared { (one, other) } else { (other, one) };
    let by_spec = format!(", or by declaring {its_field} and then leaving it out");
    let message = format!(
        "spec.forProvider.{field}: EC2 does not allow this beside the template's {kept}, which the spec does not \
         manage. Undo the change, or first remove that setting in AWS{}",
        if its_field.is_empty() { "" } else { &by_spec }
    );
    Some(Error::terminal(Reason::UnmodelledSetting, message).with_field(field))
}

fn exclusive_pairs(data: &RequestLaunchTemplateData) -> Vec<[Setting; 2]> {
    use sdk::CapacityReservationPreference as Preference;
    let (place, reservation) = (data.placement(), data.capacity_reservation_specification());
    let target = reservation.and_then(|it| it.capacity_reservation_target());
    let preference = reservation.and_then(|it| it.capacity_reservation_preference());
    let spot = data.instance_market_options().and_then(|market| market.spot_options());
    let is_set = |text: Option<&str>| text.is_some_and(|text| !text.is_empty());
    let id = (
        is_set(target.and_then(|it| it.capacity_reservation_id())),
        ("capacityReservationId", "CapacityReservationId"),
    );
    let group = (
        is_set(target.and_then(|it| it.capacity_reservation_resource_group_arn())),
        ("capacityReservationResourceGroupArn", "CapacityReservationResourceGroupArn"),
    );
    let untargeted = (
        matches!(preference, Some(Preference::Open | Preference::None)),
        ("capacityReservationPreference", "CapacityReservationPreference"),
    );
    let mut pairs = vec![
        [id, group],
        [id, untargeted],
        [group, untargeted],
        [
            (data.instance_type.is_some(), ("instanceType", "InstanceType")),
            (data.instance_requirements.is_some(), ("instanceRequirements", "InstanceRequirements")),
        ],
        [
            (is_set(place.and_then(|it| it.group_name())), ("placementGroup", "Placement.GroupName")),
            (is_set(place.and_then(|it| it.group_id())), ("placement.groupId", "Placement.GroupId")),
        ],
        [
            (is_set(place.and_then(|it| it.availability_zone())), ("placement.availabilityZone", "")),
            (is_set(place.and_then(|it| it.availability_zone_id())), ("", "Placement.AvailabilityZoneId")),
        ],
        [
            (data.enclave_options().and_then(|it| it.enabled) == Some(true), ("nitroEnclaves", "EnclaveOptions")),
            (
                data.hibernation_options().and_then(|it| it.configured) == Some(true),
                ("hibernation", "HibernationOptions"),
            ),
        ],
        [
            (spot.is_some_and(|it| !is_persistent(&it.spot_instance_type)), ("instanceMarketOptions", "")),
            (spot.is_some_and(|it| it.valid_until.is_some()), ("", "SpotOptions.ValidUntil")),
        ],
    ];
    for each in data.network_interfaces() {
        let counted_and_listed = [
            (each.ipv4_prefix_count, each.ipv4_prefixes().len(), "Ipv4Prefixes"),
            (each.ipv6_address_count, each.ipv6_addresses().len(), "Ipv6Addresses"),
            (each.ipv6_prefix_count, each.ipv6_prefixes().len(), "Ipv6Prefixes"),
        ];
        pairs.extend(
            counted_and_listed
                .map(|(count, listed, list)| [(count > Some(0), ("networkInterfaces", "")), (listed > 0, ("", list))]),
        );
    }
    pairs.into_iter().filter(|[one, other]| one.0 && other.0).map(|[one, other]| [one.1, other.1]).collect()
}

fn is_persistent(type_: &Option<sdk::SpotInstanceType>) -> bool {
    *type_ == Some(sdk::SpotInstanceType::Persistent)
}

/// What launches instances from a template.
#[derive(Clone, Copy)]
pub enum Launcher {
    NodeGroup { has_instance_types: bool },
    ScalingGroup { is_mixed: bool },
}

/// Why the launcher cannot use this version. If EC2 will not show the version, the launcher's own service decides.
pub async fn with_launcher(aws: &Caller<'_>, launcher: Launcher, id: &str, number: &str) -> Answer<Option<Error>> {
    if aws.is_deleting() || is_unresolved(id) || is_unresolved(number) {
        return Ok(None);
    }
    let data = match super::data::version(aws, id, number).await {
        Err(failure) if failure.error.class == Class::Terminal => None,
        answer => answer?,
    };
    let unfit = data.and_then(|data| launcher.objection(&data));
    Ok(unfit.map(|problem| Error::invalid("launchTemplate", format!("version {number} of {id} {problem}"))))
}

impl Launcher {
    fn objection(self, data: &ResponseLaunchTemplateData) -> Option<&'static str> {
        let market = data.instance_market_options();
        let is_spot = market.is_some_and(|market| market.market_type == Some(sdk::MarketType::Spot));
        let objections = match self {
            Self::NodeGroup { has_instance_types } => vec![
                (
                    is_spot,
                    "asks for spot instances, which EKS refuses. Remove instanceMarketOptions, and use capacityType: SPOT",
                ),
                (
                    data.iam_instance_profile().is_some_and(|profile| profile.arn.is_some() || profile.name.is_some()),
                    "has an instance profile, which EKS makes itself from nodeRoleArn. Remove instanceProfile",
                ),
                (
                    data.network_interfaces().iter().any(|each| each.subnet_id().is_some_and(|id| !id.is_empty())),
                    "puts an interface in a subnet, which EKS refuses. Remove its SubnetId",
                ),
                (
                    data.hibernation_options().and_then(|options| options.configured) == Some(true),
                    "lets instances hibernate, which EKS refuses. Remove hibernation",
                ),
                (
                    data.instance_initiated_shutdown_behavior.is_some(),
                    "has a shutdown behavior, which EKS refuses. Remove instanceInitiatedShutdownBehavior",
                ),
                (
                    data.instance_requirements.is_some(),
                    "has instanceRequirements, which EKS does not support. List instanceTypes in the NodeGroup instead",
                ),
                (
                    has_instance_types && data.instance_type.is_some(),
                    "has an instanceType, and the NodeGroup has instanceTypes. Remove the template's",
                ),
            ],
            Self::ScalingGroup { is_mixed } => vec![
                (
                    is_spot && is_mixed,
                    "asks for spot instances, which a mixed instances policy does itself. Remove instanceMarketOptions",
                ),
                (
                    market
                        .and_then(|market| market.spot_options())
                        .is_some_and(|spot| is_persistent(&spot.spot_instance_type)),
                    "has a persistent spot request, and Auto Scaling takes only one-time ones. Remove spotInstanceType",
                ),
            ],
        };
        objections.into_iter().find_map(|(holds, objection)| holds.then_some(objection))
    }
}
