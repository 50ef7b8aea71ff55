//! A database's own subnet group and parameter groups.

use std::collections::BTreeMap;

use aws_sdk_rds::types::{self as sdk, ApplyMethod};
use itertools::Itertools;
use windlass_contract::Difference;
use windlass_crds::aws::rds::{Database, ParameterValues};

use super::model::{Call, Extra, Group, ParameterGroups, Rds, Scope, Task, WantedGroup, own_name};
use super::{changes, group_calls as calls};
use crate::resource::prelude::*;

const SUBNET_GROUP: &str = "subnetGroup";

/// A field that makes a parameter group.
pub struct Declaration<'a> {
    pub scope: Scope,
    pub field: &'static str,
    /// The word for it in the names of its groups.
    pub part: &'static str,
    pub values: Option<&'a ParameterValues>,
    /// The spec names an existing group instead.
    pub names_another: bool,
    pub attached: Vec<String>,
}

/// The family that a database's parameter groups are to have.
pub struct Family {
    pub name: String,
    /// The groups in use have another.
    pub is_new: bool,
}

/// Reads the object's own subnet group, and the subnets of the one that the database uses.
pub async fn read_subnets(
    aws: &Caller<'_>,
    scope: Scope,
    want: &Database,
    have: Option<&mut Database>,
) -> Answer<Option<Group>> {
    let (name, is_managed) = (own_name(aws.context, scope), aws.manages("subnetIds", &want.subnet_ids));
    let Some(have) = have else {
        return if is_managed || aws.is_deleting() { calls::subnet_group(aws, &name).await } else { Ok(None) };
    };
    let Some(attached) = have.subnet_group_name.as_ref().filter(|it| is_managed || **it == name) else {
        return Ok(None);
    };
    let group = calls::subnet_group(aws, attached).await?;
    have.subnet_ids = group.as_ref().map(|group| group.subnet_ids.clone());
    Ok(group.filter(|group| group.name == name))
}

pub async fn read_parameters(
    aws: &Caller<'_>,
    declaration: Declaration<'_>,
    family: &Family,
) -> Answer<ParameterGroups> {
    let Declaration { scope, field, part, values, names_another, attached } = declaration;
    let (prefix, memory) = (own_name(aws.context, format!("{part}-")), &aws.context.memory);
    let in_use = attached.iter().find(|name| name.starts_with(&prefix)).cloned();
    let mut groups = ParameterGroups { scope, field, is_declared: values.is_some(), attached, ..Default::default() };
    if values.is_none() && in_use.is_none() && !memory.notes.contains_key(&note(field)) && !aws.is_deleting() {
        return Ok(groups);
    }
    groups.existing = calls::parameter_groups(aws, scope, |name| name.starts_with(&prefix)).await?;
    let values = match (values, in_use.filter(|_| !names_another)) {
        _ if aws.is_deleting() => return Ok(groups),
        (Some(values), _) => values.clone(),
        (None, Some(_)) if memory.managed.contains(field) => ParameterValues::new(),
        // They are not managed, but a major upgrade must take them along.
        (None, Some(name)) => {
            let set = calls::parameters(aws, scope, &name, &[]).await?.into_values().filter(|it| it.is_set);
            set.map(|it| (it.name, it.value)).collect()
        }
        (None, None) => return Ok(groups),
    };
    let (name, names) = (format!("{prefix}{}", family.name.replace('.', "-")), values.keys().cloned().collect_vec());
    let exists = groups.existing.iter().any(|group| group.name == name);
    groups.wanted = Some(WantedGroup { name: name.clone(), family: family.name.clone(), values });
    // Another group takes a reboot, which an adoption must not call for without need.
    let other = groups.attached.iter().all_equal_value().ok().filter(|_| !family.is_new).cloned();
    if exists {
        groups.present = calls::parameters(aws, scope, &name, &names).await?;
    } else if let Some(other) = other {
        let present = calls::parameters(aws, scope, &other, &names).await?;
        if edits(&ParameterGroups { present, ..groups.clone() }).is_empty() {
            (groups.wanted, groups.equivalent) = (None, Some(other));
        }
    }
    Ok(groups)
}

/// It is kept while the object has such a group, so that one that is no longer in use is still found.
fn note(field: &str) -> String {
    format!("groups/{field}")
}

/// The values that would leave the wanted group as it is, with the names as the spec spells them.
pub fn as_spec(groups: &ParameterGroups) -> Option<ParameterValues> {
    let wanted = &groups.wanted.as_ref()?.values;
    let spelt = |name: &str| wanted.keys().find(|it| it.eq_ignore_ascii_case(name)).cloned();
    let entries = groups
        .present
        .values()
        .filter_map(|it| Some((spelt(&it.name).or(it.is_set.then(|| it.name.clone()))?, it.value.clone())));
    Some(entries.collect())
}

/// RDS may store a boolean in another spelling.
fn meaning(value: &str) -> &str {
    match value.trim().to_lowercase().as_str() {
        "on" | "true" => "1",
        "off" | "false" => "0",
        _ => value.trim(),
    }
}

/// The new value of each parameter that differs. `None` stands for its default.
fn edits(groups: &ParameterGroups) -> BTreeMap<&String, Option<&String>> {
    let Some(WantedGroup { values, .. }) = &groups.wanted else { return BTreeMap::new() };
    let holds = |name: &String, value: &String| {
        groups.present.get(&name.to_lowercase()).is_some_and(|present| meaning(&present.value) == meaning(value))
    };
    let changed = values.iter().filter(|(name, value)| !holds(name, value)).map(|(name, value)| (name, Some(value)));
    let is_wanted = |name: &String| values.keys().any(|wanted| wanted.eq_ignore_ascii_case(name));
    let unwanted = groups.present.values().filter(|it| it.is_set && !is_wanted(&it.name));
    changed.chain(unwanted.map(|it| (&it.name, None))).collect()
}

fn wanted_existing(groups: &ParameterGroups) -> Option<&Group> {
    groups.existing.iter().find(|group| groups.wanted.as_ref().is_some_and(|wanted| wanted.name == group.name))
}

fn differences(groups: &ParameterGroups) -> Vec<Difference> {
    let field = groups.field;
    let new = groups.wanted.iter().filter(|_| wanted_existing(groups).is_none());
    let new = new.flat_map(|group| diff::one(field, None, Some(&format!("the group {}", group.name))));
    let values = edits(groups).into_iter().flat_map(|(name, value)| {
        let present = groups.present.get(&name.to_lowercase()).map(|it| it.value.as_str());
        diff::one(&format!("{field}.{name}"), present.filter(|it| !it.is_empty()), value.map(String::as_str))
    });
    new.chain(values).collect()
}

/// The parameters to set, and those to reset.
pub fn requests(groups: &ParameterGroups) -> (Vec<sdk::Parameter>, Vec<sdk::Parameter>) {
    // A character set and its collation have to be in one call.
    let is_other = |name: &str| !name.starts_with("character_set") && !name.starts_with("collation");
    let parameters = edits(groups).into_iter().sorted_by_key(|(name, _)| is_other(name)).map(|(name, value)| {
        // Every parameter takes pending-reboot. In a new group that is enough, because nothing uses it yet.
        let present = groups.present.get(&name.to_lowercase());
        let is_dynamic = present.is_some_and(|it| it.is_dynamic);
        (sdk::Parameter::builder().parameter_name(present.map_or(name, |it| &it.name)))
            .set_parameter_value(value.cloned())
            .apply_method(if is_dynamic { ApplyMethod::Immediate } else { ApplyMethod::PendingReboot })
            .build()
    });
    parameters.partition(|parameter| parameter.parameter_value.is_some())
}

/// Creates the wanted group if it is missing, and gives it its values.
pub async fn write_parameters(aws: &Caller<'_>, groups: &ParameterGroups, tags: &Tags) -> Answer<()> {
    let Some(wanted) = &groups.wanted else { return Ok(()) };
    if wanted_existing(groups).is_none() {
        calls::create_parameter_group(aws, groups.scope, wanted, tags).await?;
    }
    let (set, reset) = requests(groups);
    calls::set_parameters(aws, groups.scope, &wanted.name, &set).await?;
    calls::reset_parameters(aws, groups.scope, &wanted.name, &reset).await
}

/// The groups that exist already, and that the database is going to be created with.
fn reused<'a>(want: &Database, extra: &'a Extra) -> Vec<&'a Group> {
    let subnet_group = extra.subnet_group.iter().filter(|_| want.subnet_ids.is_some());
    subnet_group.chain(extra.parameter_groups.iter().filter_map(wanted_existing)).collect()
}

fn check_owner(context: &Context, group: &Group, is_in_use: bool) -> Result<()> {
    changes::check_owner(context, &format!("the group {}", group.name), &group.tags, is_in_use)
}

pub fn check_create(context: &Context, want: &Database, extra: &Extra) -> Result<()> {
    reused(want, extra).into_iter().try_for_each(|group| check_owner(context, group, false))
}

/// The engine sends nothing but the create while the database is absent, so the create makes the groups.
pub async fn create(aws: &Caller<'_>, scope: Scope, want: &Database, extra: &Extra, tags: &Tags) -> Answer<()> {
    for group in reused(want, extra) {
        if !changes::is_ours(aws.context, &group.tags) {
            super::tag(aws, &group.arn, tags).await?;
        }
    }
    let name = own_name(aws.context, scope);
    let sorted = |ids: &[String]| ids.iter().cloned().sorted().dedup().collect_vec();
    match (want.subnet_ids.as_deref().map(sorted), &extra.subnet_group) {
        (Some(ids), None) => calls::create_subnet_group(aws, &name, &ids, tags).await?,
        (Some(ids), Some(group)) if ids != sorted(&group.subnet_ids) => calls::set_subnets(aws, &name, &ids).await?,
        _ => {}
    }
    for groups in &extra.parameter_groups {
        write_parameters(aws, groups, tags).await?;
    }
    Ok(())
}

/// Notes which fields are managed and have groups.
pub fn remember<R: Rds>(planner: &mut Planner<R>) {
    for groups in &planner.state.clone().extra.parameter_groups {
        planner.plan.managed.extend(groups.is_declared.then(|| groups.field.to_owned()));
        if groups.wanted.is_some() || groups.existing.iter().any(|it| changes::is_ours(planner.context, &it.tags)) {
            planner.plan.notes.insert(note(groups.field), "true".into());
        }
    }
}

/// Plans the groups of a database that exists. They come before the table's changes, which may attach them.
pub fn refine<R: Rds>(planner: &mut Planner<R>) {
    let edits = planner.plan.changes.extract_if(.., |change| changes::call_of(change).is_some()).collect_vec();
    let state = planner.state.clone();
    for (position, groups) in state.extra.parameter_groups.iter().enumerate() {
        let existing = wanted_existing(groups);
        let owner = existing.map_or(Ok(()), |it| check_owner(planner.context, it, groups.attached.contains(&it.name)));
        let differences = differences(groups);
        if let Err(error) = owner {
            planner.plan.refuse(groups.field, differences, error);
            continue;
        }
        existing.into_iter().for_each(|group| changes::retag(planner, &group.name, &group.arn, &group.tags));
        if !differences.is_empty() {
            changes::add(planner, groups.field, differences, Task::WriteParameters(position));
        }
    }
    planner.plan.changes.extend(edits);
    let unattached = state
        .extra
        .parameter_groups
        .iter()
        .filter(|groups| groups.wanted.as_ref().is_some_and(|wanted| !groups.attached.contains(&wanted.name)));
    if let Some(change) = changes::find(planner, Call::Version) {
        change.after(unattached.map(|groups| groups.field));
    }
    refine_subnets(planner);
}

fn refine_subnets<R: Rds>(planner: &mut Planner<R>) {
    let state = planner.state.clone();
    let Some(group) = &state.extra.subnet_group else {
        let name = R::database(&state.have).subnet_group_name.as_deref().unwrap_or_default();
        let problem = format!(
            "the database is in the subnet group {name}, which is not this object's, and cannot leave it. \
             Declare subnetGroupName in place of the subnets, and edit that group in AWS"
        );
        return changes::refuse(planner, Call::Subnets, Error::invalid("subnetIds", problem));
    };
    match check_owner(planner.context, group, true) {
        Ok(()) => changes::retag(planner, SUBNET_GROUP, &group.arn, &group.tags),
        Err(error) => changes::refuse(planner, Call::Subnets, error),
    }
}

/// Deletes the object's parameter groups that nothing uses or wants, as after a major upgrade.
pub fn delete_unused<R: Rds>(planner: &mut Planner<R>) {
    for groups in &planner.state.clone().extra.parameter_groups {
        let is_wanted = |name: &String| groups.wanted.as_ref().is_some_and(|wanted| wanted.name == *name);
        for Group { name, tags, .. } in &groups.existing {
            if changes::is_ours(planner.context, tags) && !is_wanted(name) && !groups.attached.contains(name) {
                let differences = diff::one(groups.field, Some(&format!("the group {name}")), None);
                let task = Task::DeleteParameterGroup(groups.scope, name.clone());
                changes::add(planner, &format!("{}/{name}", groups.field), differences, task);
            }
        }
    }
}

/// Deletes the groups of a database that is gone, or was never created.
pub fn teardown<R: Rds>(planner: &mut Planner<R>) {
    delete_unused(planner);
    let group = planner.state.extra.subnet_group.clone();
    if let Some(Group { name, .. }) = group.filter(|group| changes::is_ours(planner.context, &group.tags)) {
        changes::add(planner, SUBNET_GROUP, diff::one(SUBNET_GROUP, Some(&name), None), Task::DeleteSubnetGroup(name));
    }
}
