//! Deletes the resource. A deletion is the plan towards nothing, and it is done when a fresh plan is empty.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;
use windlass_contract::{Availability, Class, Error, Goal, Naming, Reason};
use windlass_runtime::{ARRIVAL, Crd, Event, Exit, Object, Phase, Problem, Readiness, graph};

use super::outcome::{Outcome, reason_to_keep};
use super::{argocd, holds, named_by};
use crate::engine::Engine;
use crate::reconcile::connect::connect_through;
use crate::reconcile::observe::{self, Reading};
use crate::reconcile::owners::{self, Owners};
use crate::reconcile::ownership::Ownership;
use crate::reconcile::state::{External, Inputs, ROUNDS, Reconcile, Rights, View, describe};
use crate::reconcile::{apply, password, record, report, resolve};

/// What a read of the cloud calls for.
pub enum Next {
    Finish(Outcome),
    /// This object names the same resource, and has yet to take it over.
    AwaitSuccessor(Arc<Object>),
    Delete(Box<View>),
}

/// Succeeds once the object may go, and returns the event that says what has become of the resource.
pub async fn delete(inputs: &Inputs<'_>, reconcile: &mut Reconcile) -> Result<Option<Event>, Exit> {
    let prepared = prepare(inputs, reconcile).await;
    let waited = since_deletion(inputs.engine, reconcile);
    let outcome = match argocd::await_sync(inputs.engine, reconcile, waited, prepared).await? {
        Some(outcome) => outcome,
        None => destroy(inputs, reconcile).await.or_else(|exit| explain_without_record(reconcile, exit))?,
    };
    Ok(outcome.event(inputs, reconcile))
}

/// Waits for all that comes before a deletion. Returns an outcome if the resource is not to be deleted.
pub async fn prepare(inputs: &Inputs<'_>, reconcile: &mut Reconcile) -> Result<Option<Outcome>, Exit> {
    let (engine, object) = (inputs.engine, reconcile.object.clone());
    reconcile.readiness = Some(Readiness::Deleting);
    match engine.crd(object.key.kind).await? {
        Crd::Served => {}
        Crd::Foreign => return Err(Exit::Skip(None)),
        // Kubernetes deletes every object of a CRD that is removed, which nobody means for their data.
        Crd::Absent | Crd::BeingRemoved => return Ok(Some(Outcome::Uninstalled)),
    }
    let kept = reason_to_keep(engine, &object);
    let remaining = engine.options.deletion_delay.saturating_sub(since_deletion(engine, reconcile));
    holds::for_delay(engine, &object, remaining, kept.is_some())
        .inspect_err(|_| reconcile.state.attempt.wake_in = Some(remaining))?;
    let has_record = reconcile.status.record.is_some();
    if let Err(hold) =
        holds::for_protected(engine, &object, has_record).and_then(|()| holds::for_users(engine, &object))
    {
        refresh_facts(inputs, reconcile, kept.is_some()).await?;
        return Err(hold.into());
    }
    match kept {
        None => holds::for_migration(engine, &object)?,
        Some(_) => named_by::hold_orphan(engine, &object)?,
    }
    Ok(kept.map(Outcome::Kept))
}

/// The deletion timestamp comes from another machine's clock, so one in the future counts from when it was seen.
fn since_deletion(engine: &Engine, Reconcile { object, state, .. }: &mut Reconcile) -> Duration {
    let seen = state.terminating_since.get_or_insert_with(Instant::now).elapsed();
    object.metadata.deletion_timestamp.as_ref().map_or(seen, |time| engine.clock.since(time).max(seen))
}

/// Other objects act on this one's status while it waits. A protected object must notice that it is no longer
/// protected, and one without a record must find the resource from which its users derive their names.
async fn refresh_facts(inputs: &Inputs<'_>, reconcile: &mut Reconcile, keeps: bool) -> Result<(), Exit> {
    let object = reconcile.object.clone();
    let holds_data = crate::values::allows_deletion(inputs.kind, &object).is_some_and(|allows| keeps || !allows);
    let holds_others = holds_data || object.has_deletion_protection();
    if !holds_others && (keeps || reconcile.status.record.is_some()) {
        return Ok(());
    }
    let mut external = match connect(inputs, reconcile).await {
        // Keeping a resource needs no credentials.
        Err(Exit::Problem(problem)) if keeps || problem.phase == Phase::Initialize => return Ok(()),
        connected => connected?,
    };
    let Reading { found, plan, ownership, .. } = observe::read(inputs, reconcile, &mut external).await?;
    match (ownership, found) {
        (Ownership::Unsettled | Ownership::Missing | Ownership::Undecided(_), _) => {}
        (Ownership::Ours, Some(found)) => {
            record::found(inputs, reconcile, &external, found.id);
            reconcile.status.at_provider = Some(found.at_provider);
            let successor = || owners::successor(inputs.engine, inputs.kind, &object, &external.context);
            if holds_others && !keeps && successor().is_none() {
                plan.map_err(|error| Phase::Delete.problem(error))?;
            }
        }
        _ => reconcile.status.at_provider = None,
    }
    Ok(())
}

async fn destroy(inputs: &Inputs<'_>, reconcile: &mut Reconcile) -> Result<Outcome, Exit> {
    let (engine, mut external) = (inputs.engine, connect(inputs, reconcile).await?);
    for round in 1..=ROUNDS {
        let view = match examine(inputs, reconcile, &mut external).await? {
            Next::Finish(outcome) => {
                let forgotten = password::forget_if_gone(inputs, reconcile, &external).await;
                forgotten.map_err(|error| Phase::Delete.problem(error))?;
                return Ok(outcome);
            }
            Next::AwaitSuccessor(successor) => {
                return Err(owners::waiting_for(engine, &reconcile.object, &successor).into());
            }
            Next::Delete(view) => view,
        };
        let (waited, has_begun) = (since_deletion(engine, reconcile), reconcile.state.expectations.deleted);
        if !has_begun {
            holds::for_replacement(engine, &reconcile.object, &external.context.account, waited)?;
        }
        if view.plan.only_seems_empty && !reconcile.state.emptiness.has_lasted(engine.options.consistency_window / 5) {
            holds::for_emptiness(engine, &describe(inputs, reconcile), view.found.is_some())?;
        }
        if round == ROUNDS || !apply::apply(inputs, reconcile, &external, &view).await? {
            let obstacles = report::obstacles(inputs, reconcile, &view);
            reconcile.problems.extend(obstacles);
            break;
        }
        // The next read shows the new attempt, and no longer why the last one failed.
        if let Some(Availability::Unavailable(error)) = view.found.map(|found| found.availability)
            && has_begun
            && error.class == Class::Terminal
        {
            reconcile.events.push(Event::warning(Reason::CannotDeleteExternalResource, error.message));
        }
    }
    Err(reconcile.problems.pop().map_or(Exit::Superseded, Exit::Problem))
}

/// Reads the cloud, and decides whether there is anything that this object may delete.
pub async fn examine(inputs: &Inputs<'_>, reconcile: &mut Reconcile, external: &mut External) -> Result<Next, Problem> {
    let Reading { found, plan, ownership, .. } = observe::read(inputs, reconcile, external).await?;
    let engine = inputs.engine;
    match ownership {
        Ownership::Unsettled | Ownership::Missing => {
            return Err(observe::unsettled(inputs, reconcile, Phase::Delete, &ownership));
        }
        Ownership::Undecided(error) => return Err(Phase::Delete.problem(error)),
        Ownership::Adoptable | Ownership::Foreign(_) | Ownership::CreateFailed(_) => {
            let owner = found.and_then(|found| Owners::new(engine).object(found.mark.owner()?));
            let new_owner = owner.filter(|_| reconcile.status.record.is_some()).map(|owner| owner.key.clone());
            return Ok(Next::Finish(new_owner.map_or(Outcome::OwnsNothing, Outcome::HandedOver)));
        }
        Ownership::Ours => {
            record::found(inputs, reconcile, external, found.as_ref().and_then(|found| found.id.clone()))
        }
        Ownership::Absent => {}
    }
    if plan.as_ref().is_ok_and(|plan| plan.changes.is_empty()) {
        let outcome = if reconcile.state.expectations.deleted { Outcome::Deleted } else { Outcome::OwnsNothing };
        return Ok(Next::Finish(outcome));
    }
    if let Some(successor) = owners::successor(engine, inputs.kind, &reconcile.object, &external.context) {
        // If only parts of the resource are left, the successor creates it again with those parts.
        let handed_over = Next::Finish(Outcome::HandedOver(successor.key.clone()));
        return Ok(if found.is_some() { Next::AwaitSuccessor(successor) } else { handed_over });
    }
    if engine.options.observe_only {
        let message = "Windlass runs with --observe-only, so it deletes nothing. \
            Restart it without, or set spec.deletionPolicy: Orphan";
        return Err(Phase::Delete.problem(Error::terminal(Reason::ObserveOnly, message)));
    }
    // An object that had no record has only now learnt that it has something to lose.
    holds::for_protected(engine, &reconcile.object, reconcile.status.record.is_some())?;
    let plan = plan.map_err(|error| Phase::Delete.problem(error))?;
    if let Some(found) = &found {
        named_by::hold(engine, &reconcile.object, &found.at_provider)?;
    }
    Ok(Next::Delete(View { found, plan, rights: Rights::Change }.into()))
}

/// Decides what a failed deletion means for an object that has no record of a resource.
pub fn explain_without_record(reconcile: &Reconcile, exit: Exit) -> Result<Outcome, Exit> {
    let Exit::Problem(Problem { phase, error }) = &exit else { return Err(exit) };
    match phase {
        _ if reconcile.status.record.is_some() => Err(exit),
        // A spec that was never valid has created nothing.
        Phase::Initialize if error.class == Class::Terminal => Ok(Outcome::OwnsNothing),
        // The object may have been restored without its status, so only a read can tell.
        Phase::Connect | Phase::Observe if error.class != Class::Retryable => {
            let remedy =
                "To let the object go without knowing whether it has a resource, set spec.deletionPolicy: Orphan";
            Err(phase.problem(Error { message: format!("{error}. {remedy}"), ..error.clone() }).into())
        }
        _ => Err(exit),
    }
}

/// If the object's ProviderConfig no longer leads to the resource, the recorded one may.
pub async fn connect(inputs: &Inputs<'_>, reconcile: &mut Reconcile) -> Result<External, Exit> {
    let named = &inputs.envelope.provider_config_ref.name;
    let recorded = reconcile.status.record.as_ref().map(|record| record.provider_config.clone());
    match (connect_through(inputs, reconcile, named, Goal::Gone).await, recorded) {
        (Err(Exit::Problem(_)), Some(recorded)) if recorded != *named => {
            connect_through(inputs, reconcile, &recorded, Goal::Gone).await
        }
        (Ok(_), None) if inputs.naming == Naming::Derived && reconcile.state.attempt.name.is_empty() => {
            Err(unnamed(inputs.engine, &reconcile.object).into())
        }
        // A name that was never valid must not be sent to the cloud, where it could mean something else.
        (Ok(external), None) => Ok(resolve::validate(&external).map(|()| external)?),
        (connected, _) => connected,
    }
}

/// An object that has no name has no resource, unless the name comes from an object that cannot be read just now.
fn unnamed(engine: &Engine, object: &Object) -> Problem {
    let Some(used) = graph::dependencies(&engine.store, object).into_iter().find(|used| used.is_unread()) else {
        return Phase::Initialize.problem(Error::terminal(Reason::InvalidName, "it never had a name"));
    };
    let message = format!("its name comes from {}, which has not been read", engine.registry.describe(&used.key));
    Phase::Observe.problem(Error::waiting(Reason::ReferenceNotReady, ARRIVAL, message))
}
