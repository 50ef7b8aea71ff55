//! The values that the steps of a reconcile pass to each other.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;
use windlass_contract::limits::Limits;
use windlass_contract::parents::Parent;
use windlass_contract::{AnyKind, AnyStep, Context, Declaration, Difference, Effect, Found, Naming, Purpose, Session};
use windlass_crds::envelope::Envelope;
use windlass_crds::status::{ManagedStatus, Stage};
use windlass_runtime::{KindId, Object, Problem};

use super::expectations::Expectations;
use super::overwritten::OpenRepair;
use super::ownership::Streak;
use super::resolution::Resolution;
use crate::drift::DriftAttribution;
use crate::engine::Engine;
use crate::history::WriteHistory;

/// Applying a plan can reveal further changes, so a reconcile reads again after writing, this many times at most.
pub const ROUNDS: usize = 6;

pub type Status = ManagedStatus<Value>;
pub type Reconcile = windlass_runtime::Reconcile<Status, State>;
pub type Plan = windlass_contract::Plan<Box<dyn AnyStep>>;
pub type Change = windlass_contract::Change<Box<dyn AnyStep>>;

/// What stays the same throughout a reconcile.
pub struct Inputs<'a> {
    pub engine: &'a Engine,
    pub kind: &'a dyn AnyKind,
    pub naming: Naming,
    /// The kind of the object's ProviderConfig.
    pub config_kind: KindId,
    pub envelope: Envelope,
    pub purpose: Purpose,
}

/// What is kept between the reconciles of one object. Losing it does no harm.
#[derive(Default)]
pub struct State {
    /// The object has never been Ready, as far as its status shows.
    pub never_ready: bool,
    /// The object has arrived with its finalizer and without a status, as from a backup.
    pub was_restored: bool,
    pub expectations: Expectations,
    /// When this process first saw that the object is being deleted.
    pub terminating_since: Option<Instant>,
    /// The reads in a row that have not found the resource.
    pub absence: Streak,
    /// The reads in a row that have found it empty, by a count that can lag.
    pub emptiness: Streak,
    pub open_repair: OpenRepair,
    /// The latest repair is not the one in `status.lastRepair`, as when the resource was created again.
    pub has_unlisted_repair: bool,
    pub history: WriteHistory,
    pub attribution: DriftAttribution,
    /// A part of the last repair had to wait. When it is made, it is reported as part of that repair.
    pub repair_is_unfinished: bool,
    /// The broken limits that a Warning has been published for.
    pub warned_of: Vec<windlass_contract::Error>,
    /// The Warnings that have been given about parents that are attached and not shared.
    pub unshared: BTreeSet<String>,
    /// The zones that hold each of the resource's domains, and when they were read.
    pub zones_of_domains: Option<(Instant, Vec<(String, Parent)>)>,
    /// When a poll goes ahead without a turn from the budget. It is `None` while no poll is booked.
    pub read_by: Option<Instant>,
    pub attempt: Attempt,
}

impl State {
    pub fn new(object: &Object) -> Self {
        let ((is_ready, reason), status) = (object.ready(), &object.status);
        let is_established = status["record"]["stage"] == "Established";
        let has_finalizer = object.has_finalizer(object.dialect.finalizer());
        Self {
            never_ready: !is_ready && status["lastLoss"].is_null() && (!is_established || reason == "Creating"),
            was_restored: has_finalizer && status["conditions"].is_null() && !object.is_generated(),
            ..Default::default()
        }
    }

    /// Whether what is repaired now is a further part of `status.lastRepair`.
    pub fn repair_goes_on(&self) -> bool {
        !self.attempt.repaired.is_empty() || self.repair_is_unfinished
    }
}

/// What the latest reconcile has done. Each reconcile starts it afresh.
#[derive(Default)]
pub struct Attempt {
    /// The resource's name while there is no record. It is empty if it is not known.
    pub name: String,
    /// The changes that have failed, by key. The same reconcile does not try them again.
    pub failed: HashMap<String, Problem>,
    pub repaired: Vec<Difference>,
    /// The account whose read budget it spends, once it reads the cloud.
    pub account: Option<String>,
    pub has_written: bool,
    /// When a wait of a known length ends.
    pub wake_in: Option<Duration>,
}

/// What it takes to read and write the external resource.
pub struct External {
    pub declaration: Box<dyn Declaration>,
    pub session: Arc<dyn Session>,
    pub config: Arc<Object>,
    pub context: Context,
    /// A hash of the desired state.
    pub digest: String,
    pub resolution: Resolution,
    pub limits: Limits,
    /// The Secrets that are not there yet, as changes name them in their `needs`.
    pub missing_secrets: BTreeSet<String>,
}

/// What one read of the cloud has shown, and what may be done about it.
pub struct View {
    pub found: Option<Found<Value>>,
    pub plan: Plan,
    pub rights: Rights,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rights {
    /// Differences are reported, and left as they are.
    Watch,
    /// Only the create may be sent, because what it returns has to be checked first.
    Create,
    /// Only the owner tag may be written.
    Claim,
    Change,
}

impl Rights {
    pub fn allow(self, effect: Effect) -> bool {
        match self {
            Self::Watch => false,
            Self::Create => effect == Effect::Create,
            Self::Claim => effect == Effect::Claim,
            Self::Change => effect != Effect::Create,
        }
    }
}

pub fn stage(status: &Status) -> Option<Stage> {
    status.record.as_ref().map(|record| record.stage)
}

/// The recorded name of the resource, or else the one that the spec gives. It is empty if it is not known.
pub fn external_name(reconcile: &Reconcile) -> &str {
    reconcile.status.record.as_ref().map_or(&reconcile.state.attempt.name, |record| &record.name)
}

/// Such as `Bucket site.example.com`.
pub fn describe(inputs: &Inputs, reconcile: &Reconcile) -> String {
    let name = Some(external_name(reconcile)).filter(|name| !name.is_empty()).unwrap_or(&reconcile.object.key.name);
    format!("{} {name}", inputs.kind.descriptor().name)
}
