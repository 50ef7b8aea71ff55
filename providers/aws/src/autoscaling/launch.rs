//! What a group launches: a template version, alone or inside a mixed instances policy.

use aws_sdk_autoscaling::types::{self as sdk, LaunchTemplateSpecification, MixedInstancesPolicy};
use windlass_crds::aws::auto_scaling_group::{InstanceType, MixedInstances, Parameters};
use windlass_crds::aws::common::TemplateVersion;

pub fn fill_defaults(mixed: &mut MixedInstances) {
    mixed.on_demand_base_capacity.get_or_insert(0);
    mixed.on_demand_percentage_above_base_capacity.get_or_insert(100);
    mixed.spot_allocation_strategy.get_or_insert("lowest-price".into());
}

fn version(template: Option<&LaunchTemplateSpecification>) -> TemplateVersion {
    let (id, version) =
        template.map(|each| (each.launch_template_id.clone(), each.version.clone())).unwrap_or_default();
    TemplateVersion { id: id.unwrap_or_default(), version: version.unwrap_or_default() }
}

/// An instance type may have a template of its own, whose instances no refresh would bring to the group's.
pub fn is_current(instance: &sdk::Instance, group: &sdk::AutoScalingGroup) -> bool {
    let launched = version(instance.launch_template());
    let overrides = group.mixed_instances_policy().and_then(|policy| policy.launch_template());
    let mut own = overrides.into_iter().flat_map(|template| template.overrides());
    launched == from_sdk(group).0
        || own.any(|each| each.launch_template_specification.is_some() && each.instance_type == instance.instance_type)
}

pub fn from_sdk(group: &sdk::AutoScalingGroup) -> (TemplateVersion, Option<MixedInstances>) {
    let Some(policy) = group.mixed_instances_policy() else { return (version(group.launch_template()), None) };
    let (template, shares) = (policy.launch_template(), policy.instances_distribution());
    let overrides = template.into_iter().flat_map(|template| template.overrides()).map(|each| InstanceType {
        instance_type: each.instance_type.clone().unwrap_or_default(),
        weighted_capacity: each.weighted_capacity().and_then(|weight| weight.parse().ok()),
    });
    let mut mixed = MixedInstances {
        on_demand_base_capacity: shares.and_then(|shares| shares.on_demand_base_capacity),
        on_demand_percentage_above_base_capacity: shares
            .and_then(|shares| shares.on_demand_percentage_above_base_capacity),
        spot_allocation_strategy: shares.and_then(|shares| shares.spot_allocation_strategy.clone()),
        overrides: Some(overrides.collect()),
    };
    fill_defaults(&mut mixed);
    (version(template.and_then(|template| template.launch_template_specification())), Some(mixed))
}

/// AWS takes one of the two. `kept` is a policy that is to stay as it is, apart from its template.
pub fn to_sdk(
    spec: &Parameters,
    kept: Option<MixedInstancesPolicy>,
) -> (Option<LaunchTemplateSpecification>, Option<MixedInstancesPolicy>) {
    let TemplateVersion { id, version } = &spec.launch_template;
    let template = LaunchTemplateSpecification::builder().launch_template_id(id).version(version).build();
    let (overrides, shares) = match (kept, &spec.mixed_instances_policy) {
        (Some(kept), _) => (kept.launch_template.and_then(|template| template.overrides), kept.instances_distribution),
        (None, None) => return (Some(template), None),
        (None, Some(mixed)) => {
            let overrides = mixed.overrides.iter().flatten().map(|each| {
                let weight = each.weighted_capacity.map(|weight| weight.to_string());
                sdk::LaunchTemplateOverrides::builder()
                    .instance_type(&each.instance_type)
                    .set_weighted_capacity(weight)
                    .build()
            });
            let shares = (sdk::InstancesDistribution::builder()
                .set_on_demand_base_capacity(mixed.on_demand_base_capacity))
            .set_on_demand_percentage_above_base_capacity(mixed.on_demand_percentage_above_base_capacity)
            .set_spot_allocation_strategy(mixed.spot_allocation_strategy.clone());
            (Some(overrides.collect()), Some(shares.build()))
        }
    };
    let template =
        sdk::LaunchTemplate::builder().launch_template_specification(template).set_overrides(overrides).build();
    (None, Some(MixedInstancesPolicy::builder().launch_template(template).set_instances_distribution(shares).build()))
}
