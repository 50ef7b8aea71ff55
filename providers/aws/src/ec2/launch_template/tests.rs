//! The settings that are managed only once they are declared.

use std::collections::BTreeSet;

use aws_sdk_ec2::types as sdk;

use super::*;
use crate::inventory::imported::overlaid;
use crate::resource::planner::plan;
use crate::testing::{context, keys, remember, typed};

fn spec(fields: Value) -> Parameters {
    let mut spec = typed(overlaid(json!({"region": "r"}), &fields));
    LaunchTemplate::prepare(&mut spec, &context("it")).unwrap();
    spec
}

/// The reading that `read` makes of this default version.
fn reading(stored: &ResponseLaunchTemplateData, spec: &Parameters, context: &Context) -> Reading<LaunchTemplate> {
    let have = OPT_IN.managed_part::<LaunchTemplate>(&data::from_sdk(stored.clone(), spec), spec, context).unwrap();
    let tags = windlass_contract::tags::desired(context, None);
    Live::new("lt-1", tags, have, Facts::default()).with(Extra { stored: Some(stored.clone()), matching: None })
}

fn made_by_hand() -> ResponseLaunchTemplateData {
    let card = |index| {
        let card = sdk::LaunchTemplateInstanceNetworkInterfaceSpecification::builder().device_index(index);
        card.delete_on_termination(true).description("by hand").build()
    };
    let cpu = sdk::LaunchTemplateCpuOptions::builder().core_count(2).threads_per_core(1).amd_sev_snp("enabled".into());
    ResponseLaunchTemplateData::builder()
        .cpu_options(cpu.build())
        .hibernation_options(sdk::LaunchTemplateHibernationOptions::builder().configured(true).build())
        .disable_api_termination(true)
        .network_interfaces(card(0))
        .network_interfaces(card(1))
        .build()
}

#[test]
fn a_setting_that_was_never_declared_is_no_difference() {
    let (spec, context) = (spec(json!({"networkInterfaces": [{"deviceIndex": 0}, {"deviceIndex": 1}]})), context("it"));
    let planned = plan(spec.clone(), &context, &reading(&made_by_hand(), &spec, &context)).unwrap();
    assert_eq!((keys(&planned), planned.managed.len()), (vec![], 0));
}

#[test]
fn a_setting_that_leaves_the_spec_is_removed_and_its_neighbours_stay() {
    let (stored, mut context) = (made_by_hand(), context("it"));
    let first = spec(json!({
        "cpuOptions": {"coreCount": 2, "threadsPerCore": 1},
        "disableApiTermination": true,
        "networkInterfaces": [{"deviceIndex": 0}, {"deviceIndex": 1, "description": "by hand"}],
    }));
    let settled = plan(first.clone(), &context, &reading(&stored, &first, &context)).unwrap();
    assert!(settled.changes.is_empty());
    remember(&mut context, &settled);

    let second = spec(json!({"networkInterfaces": [{"deviceIndex": 0}, {"deviceIndex": 1}]}));
    let removal = plan(second.clone(), &context, &reading(&stored, &second, &context)).unwrap();
    assert_eq!(removal.changes[0].harm, Some("new instances have no termination protection"));
    // The record keeps the keys until the removal has been seen.
    assert_eq!(removal.managed, settled.managed);
    let next = next_version::content(&second, &stored, &context.memory.managed);
    let only_encryption = sdk::LaunchTemplateCpuOptionsRequest::builder().amd_sev_snp("enabled".into()).build();
    assert_eq!((next.cpu_options(), next.disable_api_termination), (Some(&only_encryption), None));
    assert_eq!(next.network_interfaces().iter().map(|each| each.description()).collect_vec(), [Some("by hand"), None]);
}

#[test]
fn a_declared_setting_is_refused_beside_a_kept_one_that_excludes_it() {
    let (spec, context) = (spec(json!({"nitroEnclaves": true})), context("it"));
    let planned = plan(spec.clone(), &context, &reading(&made_by_hand(), &spec, &context)).unwrap();
    let message = &planned.refusals[0].error.message;
    assert!(planned.changes.is_empty());
    assert!(
        message.starts_with("spec.forProvider.nitroEnclaves:") && message.contains("declaring hibernation"),
        "{message}"
    );
}

#[test]
fn an_empty_list_of_licenses_is_not_sent() {
    let license = sdk::LaunchTemplateLicenseConfiguration::builder().license_configuration_arn("arn:a").build();
    let stored = ResponseLaunchTemplateData::builder().license_specifications(license).build();
    let next = next_version::content(&spec(json!({"licenseConfigurationArns": []})), &stored, &BTreeSet::new());
    assert_eq!(next.license_specifications, None);
}

#[test]
fn a_price_has_one_spelling() {
    assert_eq!(["0.050000", ".05", "10", "10.0"].map(price), ["0.05", "0.05", "10", "10"]);
}
