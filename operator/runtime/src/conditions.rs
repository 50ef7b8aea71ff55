//! Turns an object's health into the conditions of its status, and into the event that announces them.

use itertools::Itertools;
use serde_json::Value;
use windlass_contract::Reason;
use windlass_contract::references::with_unknowns_in_words;
use windlass_crds::aws::target_group_binding::BindingStatus;
use windlass_crds::config::ConfigStatus;
use windlass_crds::provider::ProviderStatus;
use windlass_crds::status::{self, Condition, ManagedStatus, Time};

use crate::Event;
use crate::health::{Health, Phase, Problem, Readiness, find, shorten};

/// With these limits a status stays small.
const LONGEST_MESSAGE: usize = 3000;
const MOST_PROBLEMS: usize = 50;
const PAUSED: &str = "paused, deletion included. \
    To resume, remove the annotation crossplane.io/paused or fill spec.managementPolicies";

pub trait HasConditions {
    fn observed_generation(&self) -> Option<i64>;
    fn conditions(&self) -> &[Condition];
    fn set(&mut self, generation: Option<i64>, reason: String, all: Vec<Condition>, problems: Vec<status::Problem>);
}

macro_rules! has_conditions {
    ($($status:ty),*) => {$(
        impl HasConditions for $status {
            fn observed_generation(&self) -> Option<i64> {
                self.observed_generation
            }

            fn conditions(&self) -> &[Condition] {
                self.conditions.as_deref().unwrap_or_default()
            }

            fn set(&mut self, generation: Option<i64>, reason: String, all: Vec<Condition>, problems: Vec<status::Problem>) {
                (self.observed_generation, self.reason, self.conditions) = (generation, Some(reason), Some(all));
                self.problems = Some(problems).filter(|problems| !problems.is_empty());
            }
        }
    )*};
}

has_conditions!(ManagedStatus<Value>, ConfigStatus, BindingStatus, ProviderStatus);

/// Sets the conditions, in the order that Argo CD's and Flux's checks expect. `readiness` is `None` if the reconcile
/// has learnt nothing about it. Returns the event to publish once the status is stored, unless nothing has changed.
pub fn set(
    status: &mut impl HasConditions,
    health: &Health,
    readiness: Option<Readiness>,
    generation: Option<i64>,
    now: Time,
) -> Option<Event> {
    let (before, problems) = (status.conditions(), listed(health.problems()));
    let message = match health {
        Health::Paused => PAUSED.into(),
        _ => shorten(&problems.iter().map(|problem| &problem.message).join("; "), LONGEST_MESSAGE),
    };
    let condition = |type_: &str, status: &str, reason: &str| {
        let is_good = status == "True" && ["Synced", "Ready"].contains(&type_);
        let unchanged = find(before, type_).filter(|old| old.status == status);
        Condition {
            type_: type_.into(),
            status: status.into(),
            reason: reason.into(),
            message: if is_good { String::new() } else { message.clone() },
            observed_generation: generation,
            last_transition_time: unchanged.map_or(&now, |old| &old.last_transition_time).clone(),
        }
    };
    let synced = |status, reason: Reason| condition("Synced", status, reason.as_str());
    let (synced, progress, event) = match (health, health.problems().first()) {
        (Health::Paused, _) => {
            (synced("False", Reason::ReconcilePaused), None, Some(Event::normal(Reason::ReconciliationPaused, PAUSED)))
        }
        (Health::Frozen(_), _) => (
            synced("False", Reason::ReconcilePaused),
            None,
            Some(Event::normal(Reason::ReconciliationPaused, &message)),
        ),
        (Health::Well, _) | (_, None) => (synced("True", Reason::ReconcileSuccess), None, None),
        (Health::Progressing(_), Some(Problem { phase, error })) => (
            match phase {
                Phase::Await => synced("True", Reason::ReconcileSuccess),
                _ => synced("Unknown", Reason::ReconcilePending),
            },
            Some(condition("Reconciling", "True", error.reason.as_str())),
            Some(Event::normal(Reason::PendingExternalResource, &message)),
        ),
        (Health::Stalled(_), Some(Problem { phase, error })) => {
            let is_ownership = matches!(error.reason, Reason::NotOwned | Reason::OwnedByAnother);
            (
                synced("False", if is_ownership { error.reason } else { Reason::ReconcileError }),
                Some(condition("Stalled", "True", error.reason.as_str())),
                Some(Event::warning(warning_for(*phase), &message)),
            )
        }
    };
    let ready = match (readiness, find(before, "Ready")) {
        (Some(Readiness::Available), _) => condition("Ready", "True", "Available"),
        (Some(other), _) => condition("Ready", "False", &format!("{other:?}")),
        (None, Some(old)) if old.status == "True" => condition("Ready", "True", &old.reason),
        (None, old) => condition("Ready", "False", old.map_or("Unavailable", |old| &old.reason)),
    };
    // This is the condition that `kubectl get -o wide` takes its reason from.
    let is_frozen = matches!(health, Health::Frozen(_));
    let telling =
        progress.as_ref().unwrap_or(if is_frozen || matches!(health, Health::Paused) { &synced } else { &ready });
    let event = event.filter(|_| find(before, &telling.type_).is_none_or(|old| old.message != message));
    let reason = if is_frozen { Reason::AccountFrozen.to_string() } else { telling.reason.clone() };
    status.set(generation, reason, [synced, ready].into_iter().chain(progress).collect(), problems);
    event
}

fn listed(problems: &[Problem]) -> Vec<status::Problem> {
    let errors = problems.iter().map(|problem| &problem.error).unique_by(|error| &error.message);
    let listed = errors.take(MOST_PROBLEMS).map(|error| status::Problem {
        reason: error.reason.to_string(),
        field: error.field.as_ref().map(ToString::to_string),
        code: error.code.as_deref().map(String::from),
        message: shorten(&with_unknowns_in_words(&error.message), LONGEST_MESSAGE),
    });
    listed.collect()
}

/// These are Crossplane's event reasons.
fn warning_for(phase: Phase) -> Reason {
    match phase {
        Phase::Initialize => Reason::CannotInitializeManagedResource,
        Phase::Connect => Reason::CannotConnectToProvider,
        Phase::Resolve => Reason::CannotResolveResourceReferences,
        Phase::Observe | Phase::Await => Reason::CannotObserveExternalResource,
        Phase::Create => Reason::CannotCreateExternalResource,
        Phase::Update => Reason::CannotUpdateExternalResource,
        Phase::Delete => Reason::CannotDeleteExternalResource,
        Phase::Publish => Reason::CannotPublishConnectionDetails,
    }
}
