//! The instances of a cluster.

use std::time::Duration;

use aws_sdk_rds::types::DbCluster;
use itertools::Itertools;
use windlass_contract::{OWNER_TAG, Purpose, Reason};
use windlass_crds::aws::rds::cluster::Instance;

use super::model::{Extra, FoundMember, Member, Rds, Scope, Task};
use super::{NO_INSTANCE, changes, client, from_list, pending, server, status, to_list, version};
use crate::resource::prelude::*;

/// The position of the instances' groups in [`Extra::parameter_groups`].
pub const GROUPS: usize = 1;
pub const GROUPS_FIELD: &str = "instanceParameters";
/// What a field goes back to when it leaves the spec.
pub const DEFAULTS: [(&str, &str); 5] = [
    ("autoMinorVersionUpgrade", "true"),
    ("monitoringInterval", "0"),
    ("performanceInsightsEnabled", "false"),
    ("promotionTier", "1"),
    ("publiclyAccessible", "false"),
];
const REPLACEMENT: Duration = Duration::from_secs(3600);

pub fn identifier(cluster: &str, instance: &Instance) -> String {
    instance.external_name.clone().unwrap_or_else(|| format!("{cluster}-{}", instance.name))
}

/// The declared instances in their order, and then the others.
pub async fn read(aws: &Caller<'_>, declared: Option<&[Instance]>, cluster: &DbCluster) -> Answer<Vec<Member>> {
    let new = |it: &Instance| Member {
        identifier: identifier(aws.name(), it),
        declared: Some(it.clone()),
        ..Default::default()
    };
    let mut members = declared.into_iter().flatten().map(new).collect_vec();
    let mut listed = server::list(aws, Some(("db-cluster-id", aws.name()))).await?;
    listed.retain(|instance| instance.db_cluster_identifier() == Some(aws.name()));
    for instance in listed {
        let identifier = instance.db_instance_identifier.clone().unwrap_or_default();
        let position = members.iter().position(|member| member.identifier == identifier);
        let wanted = position.and_then(|position| members[position].declared.clone());
        let short = identifier.strip_prefix(&format!("{}-", aws.name()));
        let mut present = Instance {
            name: wanted.as_ref().map_or(short.unwrap_or(&identifier), |it| it.name.as_str()).into(),
            external_name: match &wanted {
                Some(wanted) => wanted.external_name.clone(),
                None => short.is_none().then(|| identifier.clone()),
            },
            server: server::observed(&instance),
            promotion_tier: instance.promotion_tier,
            parameter_group_name: server::parameter_group(&instance),
            preferred_maintenance_window: instance.preferred_maintenance_window().map(str::to_lowercase),
        };
        if let Some(wanted) = wanted.filter(|_| !aws.is_deleting()) {
            let key = &mut present.server.performance_insights_kms_key_id;
            server::respell_key(aws, &wanted.server.performance_insights_kms_key_id, key).await?;
        }
        let upcoming = instance.pending_modified_values().map(|it| {
            json!({"instanceClass": it.db_instance_class, "caCertificateIdentifier": it.ca_certificate_identifier})
        });
        let (settings, pending) = pending::overlay(&present, upcoming.unwrap_or_default())?;
        let entry =
            cluster.db_cluster_members().iter().find(|it| it.db_instance_identifier() == Some(identifier.as_str()));
        let found = Some(FoundMember {
            arn: instance.db_instance_arn.clone().unwrap_or_default(),
            status: instance.db_instance_status.clone().unwrap_or_default(),
            tags: from_list(instance.tag_list()),
            settings,
            pending,
            is_writer: entry.is_some_and(|it| it.is_cluster_writer == Some(true)),
            needs_reboot: server::needs_reboot(&instance)
                || entry.is_some_and(|it| it.db_cluster_parameter_group_status() == Some("pending-reboot")),
        });
        match position {
            Some(position) => members[position].found = found,
            None => members.push(Member { identifier, declared: None, found, is_unlisted: declared.is_some() }),
        }
    }
    Ok(members)
}

pub fn found(members: &[Member]) -> impl Iterator<Item = (&Member, &FoundMember)> {
    members.iter().filter_map(|member| Some((member, member.found.as_ref()?)))
}

/// The phase of a cluster that is at rest itself. Nobody can connect to it until an instance serves.
pub fn phase(context: &Context, members: &[Member]) -> Phase {
    let own = found(members).filter(|(member, it)| member.declared.is_some() || is_unwanted(context, member, it));
    let phases = own.map(|(_, it)| status::phase(&it.status)).collect_vec();
    let serves = found(members).any(|(_, it)| status::serves(&it.status));
    let is_busy = phases.iter().any(|it| matches!(it, Phase::Creating | Phase::Updating | Phase::Deleting));
    match members.iter().any(|member| member.declared.is_some()) && !serves {
        true if phases.contains(&Phase::Creating) => Phase::Creating,
        true => Phase::Degraded("none of its instances is available".into()),
        false if is_busy => Phase::Updating,
        false => Phase::Ready,
    }
}

fn is_unwanted(context: &Context, member: &Member, found: &FoundMember) -> bool {
    member.is_unlisted && !member.is_autoscaled() && changes::is_ours(context, &found.tags)
}

fn key(instance: &Instance) -> String {
    format!("instances.{}", instance.name)
}

pub fn refine<R: Rds>(planner: &mut Planner<R>) {
    let state = planner.state.clone();
    // Readers change first, so that the writer has one to fail over to.
    let by_role = state.extra.members.iter().sorted_by_key(|it| it.found.as_ref().is_some_and(|it| it.is_writer));
    for member in by_role {
        match (&member.declared, &member.found) {
            (Some(declared), None) => plan_create(planner, &member.identifier, declared),
            (Some(declared), Some(found)) => plan_modify(planner, &member.identifier, declared, found),
            (None, _) => {}
        }
    }
    plan_removals(planner);
}

/// The declared instance, with the default of each field that has just left it.
fn wanted<R: Rds>(planner: &mut Planner<R>, declared: &Instance, have: &Instance) -> Instance {
    let mut want = json!(declared);
    for (field, default) in DEFAULTS {
        let (path, default) = (format!("{}.{field}", key(declared)), serde_json::from_str(default).unwrap_or_default());
        let value = planner.plan.wanted(planner.context, &path, want.get(field).cloned(), default);
        want[field] = value.unwrap_or_default();
    }
    let mut want: Instance = serde_json::from_value(want).unwrap_or_else(|_| declared.clone());
    server::complete(&mut want.server, &have.server);
    let State { want: cluster, have: present, extra, .. } = &*planner.state;
    want.parameter_group_name = match version::changes_family(R::database(cluster), R::database(present), extra) {
        // The upgrade moves every instance. Until then, a new one needs the group that the others have.
        true => have.parameter_group_name.clone().or_else(|| group_in_use(extra)),
        false => want.parameter_group_name.or(extra.wanted_group(GROUPS)),
    };
    want
}

fn group_in_use(extra: &Extra) -> Option<String> {
    found(&extra.members).find_map(|(_, it)| it.settings.parameter_group_name.clone())
}

/// The changes that must be done before an instance can get this group.
fn needs(extra: &Extra, instance: &Instance) -> Option<&'static str> {
    let group = instance.parameter_group_name.as_ref()?;
    (extra.wanted_group(GROUPS).as_ref() == Some(group)).then_some(GROUPS_FIELD)
}

fn plan_create<R: Rds>(planner: &mut Planner<R>, identifier: &str, declared: &Instance) {
    let (state, key, want) = (planner.state.clone(), key(declared), wanted(planner, declared, &Instance::default()));
    // It shows every value, so that one that is not known yet holds the create back.
    let differences = diff::between(&key, &Value::Null, &json!(want));
    if let Some(error) = status::obstacle(&state.extra.status) {
        return planner.plan.refuse(&key, differences, error);
    }
    let change = changes::add(planner, &key, differences, Task::CreateMember(identifier.into(), want.clone()));
    change.after(needs(&state.extra, &want));
    change.widen((want.server.publicly_accessible == Some(true)).then(|| server::PUBLIC.to_owned()));
    // It need not wait for the other instances.
    change.takes_turns = status::phase(&state.extra.status) != Phase::Ready;
}

fn plan_modify<R: Rds>(planner: &mut Planner<R>, identifier: &str, declared: &Instance, found: &FoundMember) {
    let (state, key, have) = (planner.state.clone(), key(declared), &found.settings);
    let want = wanted(planner, declared, have);
    if let Err(error) = changes::check_owner(planner.context, &format!("the instance {identifier}"), &found.tags, true)
    {
        return planner.plan.refuse(&key, vec![], error);
    }
    if status::phase(&found.status) == Phase::Deleting {
        return;
    }
    changes::retag(planner, &key, &found.arn, &found.tags);
    if status::phase(&found.status) == Phase::Creating {
        return;
    }
    let (present, mut changed, mut differences) = (json!(have), json!(Instance::default()), Vec::new());
    for (field, value) in json!(want).as_object().into_iter().flatten() {
        let path = format!("{key}.{field}");
        let difference = diff::between(&path, &present[field], value);
        if field == "availabilityZone" || (field == server::INSIGHTS_KEY && !present[field].is_null()) {
            planner.refuse_as_fixed(&path, difference);
        } else if !difference.is_empty() {
            changed[field] = value.clone();
            differences.extend(difference);
        }
    }
    let mut changed: Instance = serde_json::from_value(changed).unwrap_or_default();
    server::add_companions(&mut changed.server, &want.server, &have.server);
    let keys = Vec::from_iter((!differences.is_empty()).then(|| key.clone()));
    match status::obstacle(&state.extra.status).or_else(|| status::obstacle(&found.status)) {
        _ if differences.is_empty() => {}
        Some(error) => planner.plan.refuse(&key, differences, error),
        None => {
            let change =
                changes::add(planner, &key, differences, Task::ModifyMember(identifier.into(), changed.clone()));
            change.after(needs(&state.extra, &changed));
            change.widen((changed.server.publicly_accessible == Some(true)).then(|| server::PUBLIC.to_owned()));
        }
    }
    pending::expedite(planner, Scope::Instance, identifier, &found.pending, &keys);
}

/// Instances go once every declared one is available, and the writer goes last.
fn plan_removals<R: Rds>(planner: &mut Planner<R>) {
    let (state, context) = (planner.state.clone(), planner.context);
    let members = &state.extra.members;
    let is_leaving = |it: &FoundMember| status::phase(&it.status) == Phase::Deleting;
    let is_up = |it: &FoundMember| status::phase(&it.status) == Phase::Ready;
    let awaited = members.iter().find(|it| it.declared.is_some() && !it.found.as_ref().is_some_and(is_up));
    let has_heir = members.iter().any(|it| match &it.found {
        Some(found) if it.declared.is_none() => !is_unwanted(context, it, found) && !is_leaving(found),
        _ => true,
    });
    let unwanted = found(members).filter(|(member, it)| is_unwanted(context, member, it) && !is_leaving(it));
    let mut earlier = Vec::new();
    for (Member { identifier, .. }, found) in unwanted.sorted_by_key(|(_, it)| it.is_writer) {
        let key = format!("instances/{identifier}");
        let differences = diff::one(&self::key(&found.settings), Some(identifier), None);
        // A dry run shows what is going to happen after the wait.
        if let Some(awaited) = awaited.filter(|_| context.purpose != Purpose::Preview) {
            let message = format!("{identifier} stays until {} is available", awaited.identifier);
            planner.plan.refuse(&key, differences, Error::waiting(Reason::ReplacementNotReady, REPLACEMENT, message));
            continue;
        }
        let change = changes::add(planner, &key, differences, Task::DeleteMember(identifier.clone()));
        change.after(&earlier).harm = Some(match (found.is_writer, has_heir) {
            (false, _) => "deletes a reader, and ends its connections",
            (true, true) => "deletes the writer, so the cluster fails over",
            (true, false) => "deletes the last instance, so nobody can connect to the cluster",
        });
        earlier.push(key);
    }
}

/// RDS deletes a cluster only once all its instances are being deleted. They hold no data.
pub fn teardown<R: Rds>(planner: &mut Planner<R>) -> Result<()> {
    let (state, context) = (planner.state.clone(), planner.context);
    let left = found(&state.extra.members).filter(|(_, it)| status::phase(&it.status) != Phase::Deleting);
    let (own, others): (Vec<_>, Vec<_>) = left.partition(|(member, it)| match it.tags.get(OWNER_TAG) {
        Some(_) => changes::is_ours(context, &it.tags),
        None => member.declared.is_some() || member.is_autoscaled(),
    });
    if !others.is_empty() {
        let message = format!(
            "the cluster has instances that are not this object's: {}. Delete them, or set spec.deletionPolicy: Orphan",
            others.iter().map(|(member, _)| &member.identifier).join(", ")
        );
        return Err(Error::terminal(Reason::InUse, message));
    }
    for (Member { identifier, .. }, _) in own.into_iter().sorted_by_key(|(_, it)| it.is_writer) {
        let (differences, task) =
            (diff::one("instances", Some(identifier), None), Task::DeleteMember(identifier.clone()));
        changes::add(planner, &format!("instances/{identifier}"), differences, task);
    }
    Ok(())
}

pub async fn create(aws: &Caller<'_>, identifier: &str, engine: &str, want: &Instance, tags: &Tags) -> Answer<Outcome> {
    let server = server::initial(&want.server);
    let request = client(aws).create_db_instance().db_instance_identifier(identifier).db_cluster_identifier(aws.name());
    let request = set!(with_server!(request, server), want, {
        set_db_parameter_group_name: parameter_group_name,
        set_preferred_maintenance_window: preferred_maintenance_window,
        set_promotion_tier: promotion_tier,
    });
    let request = request.engine(engine).set_availability_zone(server.availability_zone).set_tags(to_list(tags));
    done(call!(aws, "rds:CreateDBInstance", request))
}

/// A change that starts at once is an operation, so that the instances restart one at a time.
pub async fn modify(aws: &Caller<'_>, identifier: &str, changed: &Instance, is_immediate: bool) -> Answer<Outcome> {
    let request = client(aws).modify_db_instance().db_instance_identifier(identifier).apply_immediately(is_immediate);
    let request = set!(with_server!(request, changed.server), changed, {
        set_db_parameter_group_name: parameter_group_name,
        set_preferred_maintenance_window: preferred_maintenance_window,
        set_promotion_tier: promotion_tier,
    });
    call!(aws, "rds:ModifyDBInstance", request)?;
    Ok(if is_immediate { Outcome::Started(identifier.into()) } else { Outcome::Done })
}

pub async fn delete(aws: &Caller<'_>, identifier: &str) -> Answer<Outcome> {
    let request = client(aws).delete_db_instance().db_instance_identifier(identifier);
    done(call!(aws, "rds:DeleteDBInstance", request).none_on(&NO_INSTANCE))
}
