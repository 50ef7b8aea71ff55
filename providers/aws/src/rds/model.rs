//! What a read finds besides the spec and the facts, and the changes that a plan can hold.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use windlass_crds::aws::rds::cluster::Instance;
use windlass_crds::aws::rds::{Database, ParameterValues};

use crate::resource::Spec;
use crate::resource::prelude::*;

pub trait Rds: Resource<Call = Call, Extra = Extra> {
    const SCOPE: Scope;

    fn database(spec: &Spec<Self>) -> &Database;
}

/// RDS has one set of calls for instances, and another for clusters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, derive_more::Display)]
pub enum Scope {
    #[default]
    #[display("instance")]
    Instance,
    #[display("cluster")]
    Cluster,
}

/// Most of these are the same operation. They are apart so that one that is refused does not hold up the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    Protection,
    SecurityGroups,
    Password,
    Subnets,
    Backups,
    Settings,
    Monitoring,
    Insights,
    Storage,
    /// What RDS cannot be made to show as pending.
    Restart,
    HttpEndpoint,
    /// With the groups that belong to one major version.
    Version,
    /// The edit's item is a [`Task`].
    Task,
}

/// A change that is not in the table of fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    /// For the groups at this position in [`Extra::parameter_groups`].
    WriteParameters(usize),
    DeleteParameterGroup(Scope, String),
    DeleteSubnetGroup(String),
    Retag {
        arn: String,
        set: Tags,
        remove: Vec<String>,
    },
    /// Applies what is pending for the instance or cluster of this name.
    ApplyPending(Scope, String),
    CreateMember(String, Instance),
    /// Only the fields that are to change have values.
    ModifyMember(String, Instance),
    DeleteMember(String),
    /// Sends nothing. The engine stores the change's password.
    StorePassword,
}

/// The value that each field is going to have.
pub type Pending = BTreeMap<String, String>;

#[derive(Clone, Default)]
pub struct Extra {
    pub arn: String,
    pub status: String,
    /// The observed spec has these values already, so they are not drift.
    pub pending: Pending,
    /// RDS has accepted a new password, which does not work yet.
    pub is_setting_password: bool,
    /// The ARN of the secret in which AWS manages the password.
    pub managed_secret: Option<String>,
    /// The present retention in days, while a shorter one that the spec has declared is pending.
    pub backups_shorten_from: Option<i32>,
    pub running_version: Option<String>,
    /// The full version that an upgrade is to ask for.
    pub upgrade_target: Option<String>,
    /// The present size, if Windlass has asked for the growth that is pending.
    pub grows_from: Option<i32>,
    /// The group that has the name of this object's own, whoever owns it.
    pub subnet_group: Option<Group>,
    /// The database's own come first. A cluster has those of its instances too.
    pub parameter_groups: Vec<ParameterGroups>,
    pub members: Vec<Member>,
    pub global_cluster: Option<String>,
    /// While the database is absent: the snapshot that `restoreFrom` names.
    pub source: Option<Snapshot>,
    /// After a loss: the latest snapshot of the database.
    pub latest_snapshot: Option<String>,
    /// After a loss: the resource id of its retained automated backups.
    pub retained_backups: Option<String>,
    /// During a deletion: a name that no snapshot has.
    pub final_snapshot: String,
    /// After a deletion: the database's snapshots that have no owner tag.
    pub unmarked_snapshots: Vec<Snapshot>,
}

#[derive(Clone, Default)]
pub struct Group {
    pub name: String,
    pub arn: String,
    pub tags: Tags,
    /// Empty for a parameter group.
    pub subnet_ids: Vec<String>,
}

/// The groups that one field makes. Each major version needs another.
#[derive(Clone, Default)]
pub struct ParameterGroups {
    pub scope: Scope,
    pub field: &'static str,
    pub is_declared: bool,
    pub wanted: Option<WantedGroup>,
    /// A group in use that is not this object's, and has the declared values. It stays until they differ.
    pub equivalent: Option<String>,
    /// Those that are named like this object's own, whoever owns them.
    pub existing: Vec<Group>,
    /// The names of the groups in use, which may be anybody's.
    pub attached: Vec<String>,
    /// The wanted group's parameters that are set or wanted, by their names in lower case.
    pub present: BTreeMap<String, Parameter>,
}

#[derive(Clone, Default)]
pub struct WantedGroup {
    pub name: String,
    pub family: String,
    pub values: ParameterValues,
}

#[derive(Clone, Default)]
pub struct Parameter {
    /// As AWS spells it.
    pub name: String,
    pub value: String,
    /// Somebody has set it. A parameter that is set to its default does not count as set.
    pub is_set: bool,
    pub is_dynamic: bool,
}

/// An instance of a cluster that is declared, or exists, or both.
#[derive(Clone, Default)]
pub struct Member {
    pub identifier: String,
    pub declared: Option<Instance>,
    pub found: Option<FoundMember>,
    /// The spec lists the instances, and this one is not among them.
    pub is_unlisted: bool,
}

#[derive(Clone, Default)]
pub struct FoundMember {
    pub arn: String,
    pub status: String,
    pub tags: Tags,
    /// With the pending values.
    pub settings: Instance,
    pub pending: Pending,
    pub is_writer: bool,
    pub needs_reboot: bool,
}

#[derive(Clone, Default)]
pub struct Snapshot {
    pub name: String,
    pub arn: String,
    pub status: String,
    pub taken_at: Option<i64>,
    pub tags: Tags,
    /// The name and the resource id of the database that it was taken of.
    pub database: String,
    pub resource_id: Option<String>,
    pub engine: String,
    pub version: String,
    pub username: Option<String>,
    pub is_encrypted: bool,
    pub key: Option<String>,
    pub size: Option<i32>,
    pub storage_type: Option<String>,
    pub iops: Option<i32>,
    pub throughput: Option<i32>,
}

impl Extra {
    /// The name of the wanted group at this position in [`Self::parameter_groups`].
    pub fn wanted_group(&self, position: usize) -> Option<String> {
        let groups = self.parameter_groups.get(position)?;
        groups.wanted.as_ref().map(|wanted| wanted.name.clone()).or(groups.equivalent.clone())
    }
}

impl Member {
    /// Aurora Auto Scaling adds and removes such readers by itself.
    pub fn is_autoscaled(&self) -> bool {
        self.identifier.starts_with("application-autoscaling-")
    }
}

/// The name of a database's own subnet group, and the start of the names of its own parameter groups.
pub fn own_name(context: &Context, part: impl std::fmt::Display) -> String {
    format!("{}{}{part}", context.name, super::INFIX)
}
