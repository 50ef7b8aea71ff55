//! Reads the cloud, and brings the record up to date with what the read shows.

use std::time::Duration;

use jiff::Timestamp;
use serde_json::Value;
use tokio::time::Instant;
use windlass_contract::{Effect, Error, Found, Mark, Naming, Observation, Presence, Purpose, Reason, short_hash};
use windlass_crds::envelope::ManagementAction;
use windlass_crds::envelope::annotation::ADOPT_FROM;
use windlass_crds::status::{Loss, Stage};
use windlass_runtime::{Exit, Phase, Problem, Readiness, freeze};

use super::connect::identity_changed;
use super::owners::{Owners, adopts_from};
use super::ownership::{Evidence, Ownership, Timeouts, ownership};
use super::resolve::wait_before_create;
use super::siblings::siblings;
use super::state::{External, Inputs, Plan, Reconcile, Rights, View, describe, external_name, stage};
use super::{limits, operation, password, record, report, restored, unconfirmed, untagged};

/// One read of the cloud.
pub struct Reading {
    pub found: Option<Found<Value>>,
    pub plan: Result<Plan, Error>,
    pub ownership: Ownership,
    began: Timestamp,
}

pub async fn read(inputs: &Inputs<'_>, reconcile: &mut Reconcile, external: &mut External) -> Result<Reading, Problem> {
    let (engine, object, record) = (inputs.engine, &reconcile.object, reconcile.status.record.as_ref());
    external.context.memory = record::memory(reconcile, external, engine.clock);
    external.context.memory.may_have_existed =
        restored::lacks_record(inputs, reconcile).await.map_err(|error| Phase::Observe.problem(error))?;
    external.context.name = external_name(reconcile).into();
    password::load(inputs, object, external).await.map_err(|error| Phase::Resolve.problem(error))?;
    external.context.siblings = siblings(inputs, object, &external.context);
    // The name is that of the last resource, if there was one, so that the next one gets a token of its own.
    external.context.token = short_hash(&[object.uid(), &external.context.name, &external.digest], 32);

    // These times are taken before the read, because the answer may be as old as the request.
    let (state, began, sent) = (&mut reconcile.state, engine.clock.now(), Instant::now());
    let since_create = record.and_then(|record| record::since_create(record, &state.expectations, engine.clock));
    engine.budget.begin_read(&object.key);
    (state.read_by, state.attempt.account) = (Some(sent), Some(external.session.account().into()));
    let observation = external.declaration.look(external.session.as_ref(), &external.context).await;
    let Observation { mut presence, mut plan } = observation.map_err(|error| Phase::Observe.problem(error))?;
    engine.metrics.observed(&object.key);
    let is_created = matches!(presence, Presence::Found(Found { mark: Mark::Unsupported { is_created: true }, .. }));
    match &mut presence {
        Presence::Found(found) => untagged::assume_mark(inputs, reconcile, &external.context, found),
        Presence::Unconfirmed(cause) => match unconfirmed::question(inputs, reconcile, &external.context, cause) {
            Some(question) => *cause = question,
            None => presence = Presence::Absent,
        },
        _ => {}
    }

    let state = &mut reconcile.state;
    plan.iter_mut().for_each(|plan| external.resolution.withhold(inputs.kind, plan));
    // The session would refuse each change too, but only after the record had said that it was sent.
    let is_applied = inputs.purpose == Purpose::Converge;
    if let Some(freeze) = freeze::of(&engine.store, object, Some(external.session.account())).filter(|_| is_applied) {
        let changes = plan.iter().flat_map(|plan| &plan.changes);
        state.attempt.failed.extend(changes.map(|change| (change.key.clone(), Phase::Update.problem(freeze.clone()))));
    }
    if let (Naming::Assigned, Presence::Found(Found { id: Some(id), .. })) = (inputs.naming, &presence) {
        state.attempt.name = id.clone();
    }
    state.absence = state.absence.after(matches!(presence, Presence::Absent | Presence::Taken(_)), sent);
    state.emptiness = state.emptiness.after(plan.as_ref().is_ok_and(|plan| plan.only_seems_empty), sent);
    let (settling, window) = (inputs.kind.descriptor().settling, engine.options.consistency_window);
    let ownership = ownership(&Evidence {
        resource: &describe(inputs, reconcile),
        presence: &presence,
        claimant: &external.context.claimant,
        record,
        since_create,
        absence: Some(reconcile.state.absence).filter(|_| doubts_absence(inputs, reconcile)),
        timeouts: Timeouts::new(settling, inputs.naming, external.context.goal, window),
    });
    // A create may succeed by overwriting another object's resource. Without the id, each poll would send it again.
    if let Some(record) = reconcile.status.record.as_mut().filter(|_| is_created && inputs.naming == Naming::Assigned) {
        record.name.clone_from(&reconcile.state.attempt.name);
    }
    let found = if let Presence::Found(found) = presence { Some(found) } else { None };
    Ok(Reading { found, plan, ownership, began })
}

/// Whether there is reason to think that the resource exists, so that one read is too little to deny it.
fn doubts_absence(inputs: &Inputs, Reconcile { object, status, state, .. }: &Reconcile) -> bool {
    let is_known = match stage(status) {
        Some(Stage::Adopting | Stage::Configuring | Stage::Established) => true,
        Some(Stage::Requested | Stage::Vanished) => false,
        // Without a status, a wrong "absent" would leak the resource, or create a second one with another id.
        None => object.is_terminating() || (state.was_restored && inputs.naming == Naming::Assigned),
    };
    // A read whose result is only shown leads to nothing that cannot be taken back.
    (is_known || status.adopted_by.is_some())
        && !state.expectations.deletion_accepted
        && inputs.purpose == Purpose::Converge
}

/// Records what a read has shown, and decides what the object may do about it.
pub fn accept(inputs: &Inputs, reconcile: &mut Reconcile, external: &External, reading: Reading) -> Result<View, Exit> {
    let Reading { found, plan, ownership, began } = reading;
    // The status stays as it is, so that the objects that refer to this one do not act on one read either.
    if ownership == Ownership::Missing {
        return Err(unsettled(inputs, reconcile, Phase::Observe, &ownership).into());
    }
    check_derived_name(inputs, reconcile, &ownership)?;
    let has_create = plan.iter().flat_map(|plan| &plan.changes).any(|change| change.effect == Effect::Create);
    let rights = match &ownership {
        _ if external.context.claimant.observer && found.is_some() => Ok(Rights::Watch),
        // The repeat may be the first create to arrive, so it needs all that a first one needs.
        Ownership::Undecided(error) if has_create && error.reason != Reason::Unconfirmed => {
            check_create(inputs, reconcile, external)
        }
        _ => rights(inputs, reconcile, external, ownership, found.as_ref()),
    };
    // Facts about a resource that is not this object's must not reach the objects that refer to this one.
    let shown = found.as_ref().filter(|_| matches!(rights, Ok(Rights::Watch | Rights::Change)));
    reconcile.status.at_provider = shown.map(|found| found.at_provider.clone());
    reconcile.status.drift.take_if(|_| shown.is_none());
    reconcile.readiness = match (&rights, stage(&reconcile.status)) {
        (Ok(Rights::Create), _) | (_, Some(Stage::Requested | Stage::Configuring)) => Some(Readiness::Creating),
        _ if shown.is_none() => Some(Readiness::Unavailable),
        _ => None,
    };

    let rights = rights?;
    // An object from a backup learns of its loss from the kind, and must still know of it after a restart.
    if let Some(error) = plan.as_ref().err().filter(|error| error.reason == Reason::Vanished) {
        let loss = || Loss { time: Some(inputs.engine.clock.time()), message: error.message.clone() };
        reconcile.status.last_loss.get_or_insert_with(loss);
        reconcile.readiness = Some(Readiness::Unavailable);
    }
    let plan =
        plan.map_err(|error| if rights == Rights::Create { Phase::Create } else { Phase::Update }.problem(error))?;
    report::announce_confirmed(inputs, reconcile, &plan);
    if plan.changes.is_empty() {
        reconcile.state.attribution.found_clean(began);
    }
    if let Some(record) = &mut reconcile.status.record {
        operation::review(record, &plan, &external.digest, inputs.engine.clock);
    }
    let mut view = View { found, plan, rights };
    limits::check_plan(inputs, reconcile, external, &mut view)?;
    Ok(view)
}

/// A derived name changes with a reference, as when a zone is created again. That is allowed once the old resource is gone.
fn check_derived_name(inputs: &Inputs, reconcile: &mut Reconcile, ownership: &Ownership) -> Result<(), Exit> {
    let (recorded, derived) = (external_name(reconcile), &reconcile.state.attempt.name);
    if inputs.naming != Naming::Derived || recorded == derived {
        return Ok(());
    }
    Err(match ownership {
        Ownership::Unsettled => unsettled(inputs, reconcile, Phase::Observe, ownership).into(),
        Ownership::Absent | Ownership::CreateFailed(_) => {
            record::absent(inputs, reconcile);
            Exit::Superseded
        }
        _ => {
            let (resource, source) = (describe(inputs, reconcile), "the fields or the annotation that name it");
            Phase::Connect.problem(identity_changed(&resource, "name", recorded, derived, source)).into()
        }
    })
}

/// The wait after a read that decides nothing.
pub fn unsettled(inputs: &Inputs, reconcile: &Reconcile, phase: Phase, ownership: &Ownership) -> Problem {
    let resource = describe(inputs, reconcile);
    let message = match ownership {
        Ownership::Missing => format!("{resource} does not show. Reading again, to be sure that it is gone"),
        _ => format!("waiting to see whether the create of {resource} took effect"),
    };
    let timeout = inputs.engine.options.consistency_window + Duration::from_secs(60);
    phase.problem(Error::waiting(Reason::Settling, timeout, message))
}

fn rights(
    inputs: &Inputs,
    reconcile: &mut Reconcile,
    external: &External,
    ownership: Ownership,
    found: Option<&Found<Value>>,
) -> Result<Rights, Problem> {
    let (owner, stage_before) = (found.and_then(|found| found.mark.owner()), stage(&reconcile.status));
    match ownership {
        Ownership::Unsettled | Ownership::Missing => Err(unsettled(inputs, reconcile, Phase::Create, &ownership)),
        Ownership::Undecided(error) => Err(Phase::Create.problem(error)),
        Ownership::CreateFailed(error) => {
            record::forget_intent(&mut reconcile.status, inputs.naming);
            Err(Phase::Create.problem(error))
        }
        Ownership::Absent => right_to_create(inputs, reconcile, external),
        Ownership::Ours => {
            record::found(inputs, reconcile, external, found.and_then(|found| found.id.clone()));
            // A resource's first settings are part of its creation.
            let is_configuring = stage(&reconcile.status) == Some(Stage::Configuring);
            let may_update = is_configuring || inputs.envelope.permits(ManagementAction::Update);
            Ok(if may_update { Rights::Change } else { Rights::Watch })
        }
        Ownership::Adoptable => {
            refuse_mutual_adoption(inputs, external, owner)?;
            // Any other record was about another resource, or from before another owner had this one.
            reconcile.status.record.take_if(|record| record.stage != Stage::Adopting);
            Ok(Rights::Claim)
        }
        Ownership::Foreign(error) => {
            match error.reason {
                _ if external.context.claimant.observer => {}
                Reason::OwnedByAnother => record::taken_over(&mut reconcile.status, inputs.naming, owner),
                Reason::NameTaken => record::absent(inputs, reconcile),
                _ if matches!(stage_before, Some(Stage::Requested | Stage::Adopting)) => {
                    record::forget_intent(&mut reconcile.status, inputs.naming);
                }
                _ => {}
            }
            Err(Phase::Observe.problem(error))
        }
    }
}

/// Two objects that name each other in `adopt-from` would swap the tag for ever, so the one that has it keeps it.
fn refuse_mutual_adoption(
    Inputs { engine, .. }: &Inputs,
    external: &External,
    mark: Option<&str>,
) -> Result<(), Problem> {
    let holder = mark.and_then(|mark| Owners::new(engine).object(mark));
    let Some(holder) = holder.filter(|holder| !holder.is_terminating() && adopts_from(holder, &external.context))
    else {
        return Ok(());
    };
    let holder = engine.registry.describe(&holder.key);
    let message = format!("this object and {holder} name each other in {ADOPT_FROM}. Remove it from {holder}");
    Err(Phase::Observe.problem(Error::terminal(Reason::OwnedByAnother, message)))
}

pub fn right_to_create(inputs: &Inputs, reconcile: &mut Reconcile, external: &External) -> Result<Rights, Problem> {
    if !external.context.claimant.observer {
        record::absent(inputs, reconcile);
    }
    check_create(inputs, reconcile, external)
}

fn check_create(inputs: &Inputs, reconcile: &mut Reconcile, external: &External) -> Result<Rights, Problem> {
    let is_observer = external.context.claimant.observer;
    let advice = if inputs.engine.options.observe_only {
        ". Windlass runs with --observe-only, so it creates nothing"
    } else if is_observer || !inputs.envelope.permits(ManagementAction::Create) {
        ". Correct the name and region, or add Create to spec.managementPolicies"
    } else if external.context.pinned {
        ", and the cloud picks the id of a new one. \
         Correct the annotation crossplane.io/external-name, or remove it to create one"
    } else {
        limits::refuse(external.limits.violations(), &mut reconcile.problems)?;
        return wait_before_create(inputs, &reconcile.object, external, &mut reconcile.problems)
            .map(|()| Rights::Create);
    };
    let message = format!("{} does not exist{advice}", describe(inputs, reconcile));
    Err(Phase::Observe.problem(Error::terminal(Reason::NotFound, message)))
}
