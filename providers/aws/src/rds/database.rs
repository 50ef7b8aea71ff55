//! The steps that a DBInstance and a DBCluster take alike.

use aws_sdk_rds::types::CloudwatchLogsExportConfiguration;
use itertools::Itertools;
use windlass_contract::{Reason, tags};
use windlass_crds::aws::rds::cluster::Instance;
use windlass_crds::aws::rds::{Database, DatabaseFacts};

use super::groups::Family;
use super::model::{Call, Extra, Rds, Scope, Task, own_name};
use super::password::Credentials;
use super::version::FamilyGroup;
use super::{
    changes, client, deletion, group_calls, groups, loss, members, password, pending, server, snapshots, status,
    version,
};
use crate::inventory::imported::take;
use crate::resource::Spec;
use crate::resource::prelude::*;

const BACKUPS: &str = "backupRetentionPeriod";
const BACKUP_DAYS: i32 = 7;

pub fn prepare(spec: &mut Database, context: &Context) -> Result<()> {
    let name = &context.name;
    let is_valid = name.starts_with(|c: char| c.is_ascii_lowercase())
        && !name.ends_with('-')
        && !name.contains("--")
        && *name == name.to_lowercase();
    let problem = "must be in lower case, start with a letter, and have no hyphen at its end or after another";
    crate::names::refuse("name", name, (!is_valid).then_some(problem))?;
    version::check(spec)?;
    lower([&mut spec.subnet_group_name, &mut spec.parameter_group_name, &mut spec.preferred_maintenance_window]);
    if spec.password_secret_ref.is_some() {
        spec.manage_master_user_password.get_or_insert(false);
    }
    Ok(())
}

/// RDS stores names and windows in lower case.
pub fn lower<const N: usize>(texts: [&mut Option<String>; N]) {
    texts.into_iter().flatten().for_each(|text| text.make_ascii_lowercase());
}

/// For a database that the kind's fields would describe wrongly.
pub fn unsupported(context: &Context, what: &str) -> Error {
    let message = format!("{} is {what}, which this kind does not manage. Leave it to another tool", context.name);
    Error::terminal(Reason::UnmodelledSetting, message)
}

pub fn renamed(context: &Context, name: &str) -> Error {
    let message = format!(
        "{} has been renamed to {name} outside Windlass. Rename it back in AWS, or delete this object with \
         spec.deletionPolicy: Orphan and adopt the database under its new name",
        context.name
    );
    Error::terminal(Reason::IdentityChanged, message)
}

/// Reads what surrounds the database into `extra`.
pub async fn read(
    aws: &Caller<'_>,
    scope: Scope,
    want: &Database,
    mut have: Option<&mut Database>,
    extra: &mut Extra,
) -> Answer<Family> {
    let version = match have.as_deref_mut() {
        Some(_) if aws.is_deleting() => None,
        None if aws.is_deleting() => {
            if let Some(id) = &aws.context.memory.id {
                extra.unmarked_snapshots = snapshots::unmarked(aws, scope, aws.name(), id).await?;
            }
            None
        }
        Some(have) => {
            server::respell_key(aws, &want.kms_key_id, &mut have.kms_key_id).await?;
            let key = &mut have.master_user_secret_kms_key_id;
            server::respell_key(aws, &want.master_user_secret_kms_key_id, key).await?;
            let target = version::read_target(aws, want, have, extra).await?;
            extra.upgrade_target = target;
            version::goal(want, have, extra)
        }
        None => {
            read_sources(aws, scope, want, extra).await?;
            extra.source.as_ref().map(|source| source.version.clone()).or(want.engine_version.clone())
        }
    };
    let engine = have.as_ref().map_or(&want.engine, |have| &have.engine);
    let family = Family {
        name: version::family(engine, &version.unwrap_or_default()),
        is_new: have.as_ref().is_none_or(|have| version::changes_family(want, have, extra)),
    };
    let declaration = groups::Declaration {
        scope,
        field: "parameters",
        part: if scope == Scope::Instance { "instance" } else { "cluster" },
        values: want.parameters.as_ref(),
        names_another: want.parameter_group_name.is_some(),
        attached: have.iter().filter_map(|have| have.parameter_group_name.clone()).collect(),
    };
    let parameter_groups = groups::read_parameters(aws, declaration, &family).await?;
    have.iter_mut().for_each(|have| have.parameters = groups::as_spec(&parameter_groups));
    extra.parameter_groups.push(parameter_groups);
    extra.subnet_group = groups::read_subnets(aws, scope, want, have).await?;
    Ok(family)
}

/// Reads what an absent database could be restored from.
async fn read_sources(aws: &Caller<'_>, scope: Scope, want: &Database, extra: &mut Extra) -> Answer<()> {
    if let Some(from) = &want.restore_from {
        extra.source = snapshots::named(aws, scope, &from.snapshot).await?;
    }
    if let Some(source) = &mut extra.source {
        server::respell_key(aws, &want.kms_key_id, &mut source.key).await?;
    }
    if aws.context.memory.existed || aws.context.memory.may_have_existed {
        extra.latest_snapshot = snapshots::latest(aws, scope, aws.name()).await?;
        extra.retained_backups = snapshots::retained(aws, scope, aws.name()).await?;
    }
    Ok(())
}

/// Completes the reading of a database that exists.
pub async fn finish_read<R: Rds>(
    aws: &Caller<'_>,
    want: &Database,
    mut live: Live<R>,
    mut extra: Extra,
) -> Answer<Reading<R>> {
    if aws.is_deleting() && live.phase != Phase::Deleting && deletion::takes_snapshot(want) {
        extra.final_snapshot = deletion::free_snapshot_name(aws, R::SCOPE, &live.id).await?;
    }
    if extra.is_setting_password && matches!(live.phase, Phase::Ready | Phase::Updating) {
        live.phase = if password::is_first(aws.context) { Phase::Creating } else { Phase::Updating };
    }
    pending::follow(aws.context, &mut live, &extra);
    Ok(live.with(extra))
}

/// The facts that follow from the settings. The kind adds those that it alone can read.
pub fn facts(context: &Context, have: &Database, extra: &Extra) -> DatabaseFacts {
    let of_members = members::found(&extra.members).flat_map(|(_, it)| {
        it.pending.iter().map(|(field, value)| (format!("instances.{}.{field}", it.settings.name), value.clone()))
    });
    let pending: super::model::Pending = extra.pending.clone().into_iter().chain(of_members).collect();
    DatabaseFacts {
        arn: Some(extra.arn.clone()),
        status: Some(extra.status.clone()),
        engine_version: extra.running_version.clone(),
        pending_changes: Some(pending).filter(|pending| !pending.is_empty()),
        password_known: Some(password::known(context, have).is_some()),
        master_user_secret_arn: extra.managed_secret.clone(),
        subnet_group_name: have.subnet_group_name.clone(),
        parameter_group_name: have.parameter_group_name.clone(),
        deletion_protection: have.deletion_protection,
        ..Default::default()
    }
}

pub fn complete(want: &mut Database, have: Option<&Database>, extra: &Extra) {
    // The field's default would cancel the pending value, but could be shorter than the present one too.
    want.backup_retention_period = want.backup_retention_period.or(extra.backups_shorten_from);
    want.parameter_group_name = extra.wanted_group(0).or(want.parameter_group_name.take());
    if want.manage_master_user_password.or(have.and_then(|have| have.manage_master_user_password)) != Some(true) {
        want.master_user_secret_kms_key_id = None;
    }
    have.into_iter().for_each(|have| version::complete(want, have, extra));
}

pub fn check_create<R: Rds>(planner: &Planner<R>) -> Result<()> {
    let (context, want, extra) = (planner.context, R::database(&planner.state.want), &planner.state.extra);
    loss::check_loss(context, want, extra)?;
    loss::check_source(R::SCOPE, want, extra)?;
    password::check_create(context, want)?;
    groups::check_create(context, want, extra)
}

/// `own` makes the kind's own refusals. `other_groups` are those that a major upgrade replaces, besides the database's.
pub fn refine<R: Rds>(
    planner: &mut Planner<R>,
    resource_type: &str,
    mut other_groups: Vec<FamilyGroup>,
    own: impl FnOnce(&mut Planner<R>),
) {
    let (context, state) = (planner.context, planner.state.clone());
    let (want, have, extra) = (R::database(&state.want), R::database(&state.have), &state.extra);
    loss::refine(planner);
    groups::remember(planner);
    if planner.live.is_none() {
        planner.preview_arn(Arn::new(context, "rds", &format!("{resource_type}:{}", context.name)).to_string());
        return password::plan_create(planner);
    }
    // An error names the key, which the table takes from the first field of the call, whether that differs or not.
    for change in planner.plan.changes.iter_mut().filter(|change| changes::call_of(change).is_some()) {
        change.key = change.differences.first().map(|first| first.field.clone()).unwrap_or_default();
    }
    groups::refine(planner);
    password::refine(planner);
    let (present, wanted) = (have.parameter_group_name.clone(), want.parameter_group_name.clone());
    other_groups.insert(0, FamilyGroup { field: "parameterGroupName", present, wanted });
    version::refine(planner, &other_groups);
    refine_backups(planner, want, have);
    if want.apply_immediately != Some(true) {
        let field = if changes::is_planned(planner, "port") { "port" } else { "networkType" };
        let problem = "a change interrupts the database, and RDS cannot show it as pending. \
            Set applyImmediately: true when that is acceptable, or restore the value";
        changes::refuse(planner, Call::Restart, Error::invalid(field, problem));
    }
    own(planner);

    let is_modification = |call: Option<Call>| call.is_some_and(|call| ![Call::Task, Call::Subnets].contains(&call));
    let modifications = planner.plan.changes.iter().filter(|change| is_modification(changes::call_of(change)));
    let (keys, calls): (Vec<_>, Vec<_>) = modifications.map(|it| (it.key.clone(), changes::call_of(it))).unzip();
    if let Some(error) = status::obstacle(&extra.status) {
        keys.iter().for_each(|key| planner.refuse(key, error.clone()));
    }
    let carries = |call: &Option<Call>| ![Some(Call::Password), Some(Call::HttpEndpoint)].contains(call);
    let keys = keys.into_iter().zip(&calls).filter(|(_, call)| carries(call)).map(|(key, _)| key).collect_vec();
    pending::expedite(planner, R::SCOPE, &context.name, &extra.pending, &keys);
    members::refine(planner);
    if !extra.pending.contains_key(version::FIELD) && !changes::is_planned(planner, version::FIELD) {
        groups::delete_unused(planner);
    }
}

/// See [`Extra::backups_shorten_from`]. `upcoming` has the pending values.
pub fn backups_shorten_from(context: &Context, present: &Database, upcoming: &Database) -> Option<i32> {
    let is_shortened = upcoming.backup_retention_period < present.backup_retention_period;
    present.backup_retention_period.filter(|_| is_shortened && context.memory.managed.contains(BACKUPS))
}

fn refine_backups<R: Rds>(planner: &mut Planner<R>, want: &Database, have: &Database) {
    if want.backup_retention_period >= planner.state.extra.backups_shorten_from.or(have.backup_retention_period) {
        return;
    }
    planner.warn(BACKUPS, "deletes the automated backups that are older than that");
    // Only a value that somebody has written may destroy backups.
    if !planner.plan.managed.contains(BACKUPS) {
        planner.plan.changes.retain(|change| changes::call_of(change) != Some(Call::Backups));
    }
}

/// Makes the groups, and returns the settings to create the database with. The defaults apply only here, so that
/// they never change a database that is adopted.
pub async fn begin_create<R: Rds>(aws: &Caller<'_>, state: &State<R>, tags: &Tags) -> Answer<Database> {
    let want = R::database(&state.want).clone();
    groups::create(aws, R::SCOPE, &want, &state.extra, tags).await?;
    Ok(initial(want, own_name(aws.context, R::SCOPE)))
}

pub fn initial(want: Database, own_subnet_group: String) -> Database {
    let username = if want.engine.contains("postgres") { "postgres" } else { "admin" };
    Database {
        subnet_group_name: want.subnet_ids.is_some().then_some(own_subnet_group).or(want.subnet_group_name),
        username: want.username.or(Some(username.into())),
        storage_encrypted: want.storage_encrypted.or(Some(true)),
        backup_retention_period: want.backup_retention_period.or(Some(BACKUP_DAYS)),
        copy_tags_to_snapshot: want.copy_tags_to_snapshot.or(Some(true)),
        cloudwatch_logs_exports: want.cloudwatch_logs_exports.and_then(non_empty),
        ..want
    }
}

/// One modification of an instance or a cluster.
pub struct Modification<R: Rds> {
    /// Only the fields that differ have values. RDS acts on some even if they have not changed.
    pub changed: Spec<R>,
    pub credentials: Credentials,
    pub logs: Option<CloudwatchLogsExportConfiguration>,
    /// It applies everything that is pending too.
    pub is_immediate: bool,
    pub allows_major: Option<bool>,
}

impl<R: Rds> Modification<R> {
    pub fn new(context: &Context, state: &State<R>, edit: &Edit<Call>) -> Result<Self> {
        let mut changed = json!(Spec::<R>::default());
        for (field, value) in json!(state.want).as_object().into_iter().flatten().filter(|(it, _)| edit.touches(it)) {
            changed[field] = value.clone();
        }
        let changed: Spec<R> = built(serde_json::from_value(changed))?;
        let (want, have) = (R::database(&state.want), R::database(&state.have));
        let logs = R::database(&changed).cloudwatch_logs_exports.as_ref().map(|wanted| {
            let present = have.cloudwatch_logs_exports.as_deref().unwrap_or_default();
            let only_in =
                |one: &[String], other: &[String]| non_empty(one.iter().filter(|it| !other.contains(it)).cloned());
            let logs = CloudwatchLogsExportConfiguration::builder().set_enable_log_types(only_in(wanted, present));
            logs.set_disable_log_types(only_in(present, wanted)).build()
        });
        let is_password = edit.call == Call::Password;
        let starts_unwanted = pending::unwanted(state).into_iter().any(|field| !edit.touches(field));
        Ok(Self {
            changed,
            credentials: if is_password { Credentials::new(context, want, have) } else { Credentials::default() },
            logs,
            // RDS sets a password at once anyway.
            is_immediate: want.apply_immediately == Some(true) && !is_password && !starts_unwanted,
            allows_major: want.allow_major_version_upgrade.filter(|allows| *allows && edit.touches(version::FIELD)),
        })
    }

    pub fn outcome(&self, extra: &Extra) -> Outcome {
        let upgrade = R::database(&self.changed).engine_version.as_ref();
        let upgrade = upgrade.filter(|version| self.is_immediate && Some(*version) != extra.running_version.as_ref());
        upgrade.map_or(Outcome::Done, |version| pending::upgrading(version))
    }
}

/// Carries out a change of the children. Returns `None` for a modification of the database itself.
pub async fn edit_children<R: Rds>(aws: &Caller<'_>, state: &State<R>, edit: &Edit<Call>) -> Answer<Option<Outcome>> {
    let want = R::database(&state.want);
    if edit.call == Call::Subnets {
        let ids = want.subnet_ids.iter().flatten().unique().cloned().collect_vec();
        return done(group_calls::set_subnets(aws, &own_name(aws.context, R::SCOPE), &ids).await).map(Some);
    }
    if edit.call != Call::Task {
        return Ok(None);
    }
    let tags = tags::desired(aws.context, want.regional.tagged.tags.as_ref());
    let task: Task = edit.item()?;
    let outcome = match task {
        Task::WriteParameters(position) => match state.extra.parameter_groups.get(position) {
            Some(groups) => done(groups::write_parameters(aws, groups, &tags).await),
            None => Ok(Outcome::Done),
        },
        Task::DeleteParameterGroup(scope, name) => done(group_calls::delete_parameter_group(aws, scope, &name).await),
        Task::DeleteSubnetGroup(name) => done(group_calls::delete_subnet_group(aws, &name).await),
        Task::Retag { arn, set, remove } => {
            if !remove.is_empty() {
                super::untag(aws, &arn, &remove).await?;
            }
            if set.is_empty() { Ok(Outcome::Done) } else { done(super::tag(aws, &arn, &set).await) }
        }
        Task::ApplyPending(Scope::Instance, name) => members::modify(aws, &name, &Instance::default(), true).await,
        Task::ApplyPending(Scope::Cluster, name) => {
            let request = client(aws).modify_db_cluster().db_cluster_identifier(name).apply_immediately(true);
            done(call!(aws, "rds:ModifyDBCluster", request))
        }
        Task::CreateMember(name, instance) => {
            members::create(aws, &name, &R::database(&state.have).engine, &instance, &tags).await
        }
        Task::ModifyMember(name, changed) => {
            members::modify(aws, &name, &changed, want.apply_immediately == Some(true)).await
        }
        Task::DeleteMember(name) => members::delete(aws, &name).await,
        Task::StorePassword => Ok(Outcome::Done),
    };
    outcome.map(Some)
}

/// Keeps one of each two fields that exclude each other, and leaves AWS's own groups out.
pub fn finish_import(context: &Context, scope: Scope, imported: &mut ImportedResource) {
    let spec = &mut imported.for_provider;
    let is_own = spec["subnetGroupName"] == own_name(context, scope);
    take(spec, if is_own { "subnetGroupName" } else { "subnetIds" });
    if spec["parameters"].is_object() {
        take(spec, "parameterGroupName");
    }
    drop_default_groups(spec);
    if spec["manageMasterUserPassword"] != true {
        let remark =
            "AWS does not show its password, so the connection Secret has none until passwordSecretRef sets one";
        imported.remarks.push(remark.into());
    }
}

/// A major upgrade replaces these, so a spec that named one would not last.
pub fn drop_default_groups(spec: &mut Value) {
    for field in ["optionGroupName", "parameterGroupName", "subnetGroupName"] {
        if spec[field].as_str().is_some_and(|name| name.split(['.', ':']).next() == Some("default")) {
            take(spec, field);
        }
    }
}
