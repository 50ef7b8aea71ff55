//! What a group launches: a template version, alone or inside a mixed instances policy.

use std::collections::BTreeSet;

use aws_sdk_autoscaling::types::{self as sdk, LaunchTemplateSpecification, MixedInstancesPolicy};
use windlass_crds::aws::auto_scaling_group::{GroupTemplate, InstanceType, MixedInstances, Parameters};

use crate::ec2::launch_template::conflicts::{self, Launcher};
use crate::ec2::launch_template::price;
use crate::resource::prelude::{Answer, Caller, Error};
use crate::unmodelled::{OptIn, overwrite};

const POOLS: &str = "mixedInstancesPolicy.spotInstancePools";
const MAX_PRICE: &str = "mixedInstancesPolicy.spotMaxPrice";
pub const OPT_IN: OptIn = OptIn { paths: &[POOLS, MAX_PRICE], item_key: |_| String::new() };

const LOWEST_PRICE: &str = "lowest-price";
const DEFAULT_SPOT_POOLS: i32 = 2;

pub fn fill_defaults(mixed: &mut MixedInstances) {
    mixed.on_demand_base_capacity.get_or_insert(0);
    mixed.on_demand_percentage_above_base_capacity.get_or_insert(100);
    mixed.spot_allocation_strategy.get_or_insert(LOWEST_PRICE.into());
    mixed.spot_max_price = mixed.spot_max_price.as_deref().filter(|text| !text.is_empty()).map(price);
}

/// Drops what AWS shows for every policy, unless it is declared. An import keeps a strategy that is not the usual one.
pub fn drop_undeclared(have: &mut MixedInstances, declared: Option<&MixedInstances>, is_import: bool) {
    let (declared, has_pools) = (declared.cloned().unwrap_or_default(), takes_pools(have));
    have.spot_instance_pools
        .take_if(|pools| declared.spot_instance_pools.is_none() && (*pools == DEFAULT_SPOT_POOLS || !has_pools));
    have.on_demand_allocation_strategy.take_if(|strategy| {
        declared.on_demand_allocation_strategy.is_none() && (!is_import || strategy == "prioritized")
    });
}

/// `None` for a group or an instance that comes from a launch configuration.
fn version(template: Option<&LaunchTemplateSpecification>) -> Option<GroupTemplate> {
    let LaunchTemplateSpecification { launch_template_id, version, .. } = template?.clone();
    Some(GroupTemplate { id: launch_template_id?, version: version.unwrap_or("$Default".into()) })
}

/// An instance type may have its own template. A refresh never moves its instances to the group's template.
pub fn is_current(instance: &sdk::Instance, group: &sdk::AutoScalingGroup) -> bool {
    let launched = version(instance.launch_template());
    let overrides = group.mixed_instances_policy().and_then(|policy| policy.launch_template());
    let mut own = overrides.into_iter().flat_map(|template| template.overrides());
    launched == from_sdk(group).0
        || own.any(|each| each.launch_template_specification.is_some() && each.instance_type == instance.instance_type)
}

pub fn from_sdk(group: &sdk::AutoScalingGroup) -> (Option<GroupTemplate>, Option<MixedInstances>) {
    let Some(policy) = group.mixed_instances_policy() else { return (version(group.launch_template()), None) };
    let (template, shares) = (policy.launch_template(), policy.instances_distribution());
    let overrides = stored_overrides(policy).iter().filter_map(|each| {
        let weighted_capacity = each.weighted_capacity().and_then(|weight| weight.parse().ok());
        Some(InstanceType { instance_type: each.instance_type.clone()?, weighted_capacity })
    });
    let mut mixed = MixedInstances {
        on_demand_base_capacity: shares.and_then(|shares| shares.on_demand_base_capacity),
        on_demand_percentage_above_base_capacity: shares
            .and_then(|shares| shares.on_demand_percentage_above_base_capacity),
        spot_allocation_strategy: shares.and_then(|shares| shares.spot_allocation_strategy.clone()),
        spot_instance_pools: shares.and_then(|shares| shares.spot_instance_pools),
        spot_max_price: shares.and_then(|shares| shares.spot_max_price.clone()),
        on_demand_allocation_strategy: shares.and_then(|shares| shares.on_demand_allocation_strategy.clone()),
        overrides: Some(overrides.collect()),
    };
    fill_defaults(&mut mixed);
    (version(template.and_then(|template| template.launch_template_specification())), Some(mixed))
}

fn stored_overrides(policy: &MixedInstancesPolicy) -> &[sdk::LaunchTemplateOverrides] {
    policy.launch_template().map(|template| template.overrides()).unwrap_or_default()
}

/// A setting of the stored policy that AWS does not allow together with the declared one.
pub fn conflict(
    mixed: &MixedInstances,
    stored: &MixedInstancesPolicy,
    managed: &BTreeSet<String>,
) -> Option<&'static str> {
    let selects_by_attributes = stored_overrides(stored).iter().any(|each| each.instance_requirements.is_some());
    let pools = stored.instances_distribution().and_then(|shares| shares.spot_instance_pools);
    if selects_by_attributes && mixed.overrides.as_ref().is_some_and(|types| !types.is_empty()) {
        Some("the overrides' InstanceRequirements")
    } else if pools.is_some_and(|pools| pools != DEFAULT_SPOT_POOLS) && !takes_pools(mixed) && !managed.contains(POOLS)
    {
        Some("SpotInstancePools")
    } else {
        None
    }
}

fn takes_pools(mixed: &MixedInstances) -> bool {
    mixed.spot_allocation_strategy.as_deref() == Some(LOWEST_PRICE)
}

/// AWS takes one of the two. Of the `stored` policy, all that `spec` has no field for stays. If `is_kept`, the
/// whole of it stays, apart from its template.
pub fn to_sdk(
    spec: &Parameters,
    template: Option<&GroupTemplate>,
    stored: Option<&MixedInstancesPolicy>,
    is_kept: bool,
    managed: &BTreeSet<String>,
) -> (Option<LaunchTemplateSpecification>, Option<MixedInstancesPolicy>) {
    let Some(GroupTemplate { id, version }) = template else { return (None, None) };
    let template = LaunchTemplateSpecification::builder().launch_template_id(id).version(version).build();
    let old_overrides = stored.map(stored_overrides).unwrap_or_default();
    let old_shares = stored.and_then(|stored| stored.instances_distribution.clone());
    let (mut overrides, shares) = match &spec.mixed_instances_policy {
        _ if is_kept && stored.is_some() => (old_overrides.to_vec(), old_shares),
        None => return (Some(template), None),
        Some(mixed) => (overrides(mixed, old_overrides), Some(distribution(mixed, old_shares, managed))),
    };
    // AWS shows a template's id and its name, and takes only one of them.
    for own in overrides.iter_mut().filter_map(|each| each.launch_template_specification.as_mut()) {
        own.launch_template_name.take_if(|_| own.launch_template_id.is_some());
    }
    let template =
        sdk::LaunchTemplate::builder().launch_template_specification(template).set_overrides(Some(overrides)).build();
    (None, Some(MixedInstancesPolicy::builder().launch_template(template).set_instances_distribution(shares).build()))
}

fn overrides(mixed: &MixedInstances, stored: &[sdk::LaunchTemplateOverrides]) -> Vec<sdk::LaunchTemplateOverrides> {
    let declared = mixed.overrides.iter().flatten().map(|each| {
        let old = stored.iter().find(|old| old.instance_type.as_ref() == Some(&each.instance_type)).cloned();
        let mut whole =
            old.unwrap_or_else(|| sdk::LaunchTemplateOverrides::builder().instance_type(&each.instance_type).build());
        whole.weighted_capacity = each.weighted_capacity.map(|weight| weight.to_string());
        whole
    });
    declared.chain(stored.iter().filter(|old| old.instance_type.is_none()).cloned()).collect()
}

fn distribution(
    mixed: &MixedInstances,
    stored: Option<sdk::InstancesDistribution>,
    managed: &BTreeSet<String>,
) -> sdk::InstancesDistribution {
    let mut shares = stored.unwrap_or_else(|| sdk::InstancesDistribution::builder().build());
    shares.on_demand_base_capacity = mixed.on_demand_base_capacity;
    shares.on_demand_percentage_above_base_capacity = mixed.on_demand_percentage_above_base_capacity;
    shares.spot_allocation_strategy = mixed.spot_allocation_strategy.clone();
    shares.on_demand_allocation_strategy =
        mixed.on_demand_allocation_strategy.clone().or(shares.on_demand_allocation_strategy);
    // An update keeps what it leaves out, so a removal sends the default.
    let [had_pools, had_price] = [shares.spot_instance_pools.is_some(), shares.spot_max_price.is_some()];
    overwrite(managed, POOLS, &mut shares.spot_instance_pools, mixed.spot_instance_pools);
    overwrite(managed, MAX_PRICE, &mut shares.spot_max_price, mixed.spot_max_price.clone());
    shares.spot_instance_pools = shares.spot_instance_pools.or(had_pools.then_some(DEFAULT_SPOT_POOLS));
    shares.spot_max_price = shares.spot_max_price.or(had_price.then(String::new));
    shares.spot_instance_pools.take_if(|_| !takes_pools(mixed));
    shares
}

/// Why Auto Scaling cannot launch from the template. It is checked only when the template or the mix is new.
pub async fn check_template(aws: &Caller<'_>, want: &Parameters, have: &Parameters) -> Answer<Option<Error>> {
    let (declares_mix, has_mix) = (want.mixed_instances_policy.is_some(), have.mixed_instances_policy.is_some());
    let is_new = want.launch_template != have.launch_template || (declares_mix && !has_mix);
    let Some(GroupTemplate { id, version }) = want.launch_template.as_ref().filter(|_| is_new) else { return Ok(None) };
    let is_mixed = declares_mix || (has_mix && !aws.manages("mixedInstancesPolicy", &want.mixed_instances_policy));
    conflicts::with_launcher(aws, Launcher::ScalingGroup { is_mixed }, id, version).await
}
