//! Sends the changes of one plan. When a change fails or is held back, only the changes that need it are skipped.

use std::collections::HashSet;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::Instant;
use windlass_contract::audit::Intent;
use windlass_contract::{Context, Effect, Error, Ids, Naming, Outcome, Reason};
use windlass_crds::status::{Operation, Record, Stage};
use windlass_runtime::{Api, Exit, Health, Key, Object, Phase, Problem, conditions};

use super::expectations::Cause;
use super::owners::successor;
use super::password::Ending;
use super::state::{Change, External, Inputs, Plan, Reconcile, Rights, Status, View, describe};
use super::{intent, operation, password, record, untagged};

/// Work that the cloud reports as under way, such as emptying a huge bucket, may take this long.
const UNDER_WAY: Duration = Duration::from_secs(24 * 3600);
/// After this many parts of one change, the object gives up its worker for a moment.
const MOST_PARTS: usize = 50;

/// Returns whether anything was written, in which case the cloud has to be read again.
pub async fn apply(
    inputs: &Inputs<'_>,
    reconcile: &mut Reconcile,
    external: &External,
    view: &View,
) -> Result<bool, Exit> {
    let View { plan, rights, .. } = view;
    let refused = plan.refusals.iter().map(|refusal| &refusal.field);
    let mut not_done: HashSet<&String> = external.missing_secrets.iter().chain(refused).collect();
    let (mut ids, mut is_checked, mut has_written) = (plan.ids.clone(), false, false);
    let (operation, mut managed_fields) = (operation::running(&reconcile.status).cloned(), Value::Null);

    for change in &plan.changes {
        let is_due = rights.allow(change.effect) && !change.needs.iter().any(|need| not_done.contains(need));
        if !is_due || obstacle(inputs, reconcile, plan, change).is_some() {
            not_done.insert(&change.key);
            continue;
        }
        if !std::mem::replace(&mut is_checked, true) {
            managed_fields = intent::managed_fields(inputs, reconcile).await;
            checkpoint(inputs, reconcile, external, view).await?;
        }
        let with_password = password::prepare(inputs, &reconcile.object, &external.context, change).await;
        let with_password = with_password.map_err(|error| {
            if *rights == Rights::Create {
                record::forget_intent(&mut reconcile.status, inputs.naming);
            }
            phase(change).problem(error)
        })?;
        let context = with_password.as_ref().unwrap_or(&external.context);
        let intent = intent::of(inputs, reconcile, external, change, *rights, &managed_fields);
        let Reconcile { object, status, state, .. } = &mut *reconcile;
        let (outcome, calls) =
            intent.run(send(inputs, object, external, context, change, &ids, &mut state.expectations.deleted)).await;
        state.history.add(&mut status.recent_writes, &intent, calls, true, inputs.engine.clock);
        let outcome = outcome?.map_err(|error| Error { message: context.redact(&error.message), ..error });
        expect(inputs, reconcile, external, change, &intent, *rights, &outcome);
        let ending = Ending::of(&outcome);
        let done =
            store_outcome(inputs, &reconcile.object.key, &mut reconcile.status, external, change, outcome, &mut ids);
        let stored = password::finish(inputs, &reconcile.object, external, change, with_password.as_ref(), ending);
        stored.await.map_err(|error| phase(change).problem(error))?;
        match done {
            Ok(()) => {
                has_written = true;
                // A note may say that the password is stored, so it must wait until that is true.
                if let Some(record) = reconcile.status.record.as_mut().filter(|_| !change.notes.is_empty()) {
                    record.notes.get_or_insert_default().extend(change.notes.clone());
                }
            }
            Err(error) => {
                reconcile.state.attempt.failed.insert(change.key.clone(), phase(change).problem(error));
                not_done.insert(&change.key);
            }
        }
        // After a create or a claim, the rest waits until a read shows that the resource is ours.
        // It also waits after the start of an operation, because the cloud takes one at a time.
        if *rights != Rights::Change || operation::running(&reconcile.status) != operation.as_ref() {
            break;
        }
    }
    let is_deleted = |change: &Change| change.effect == Effect::Delete && !not_done.contains(&change.key);
    reconcile.state.expectations.deletion_accepted |= has_written && plan.changes.iter().all(is_deleted);
    Ok(has_written)
}

/// Why this change is not to be sent now, apart from the changes that it needs.
pub fn obstacle(
    inputs: &Inputs,
    Reconcile { status, state, .. }: &Reconcile,
    plan: &Plan,
    change: &Change,
) -> Option<Problem> {
    let (time_to_show, window) = (inputs.kind.descriptor().settling.shown, inputs.engine.options.consistency_window);
    let sent_lately = || state.expectations.hold(change, time_to_show, window, Instant::now());
    let held = || Some(phase(change).problem(operation::obstacle(status, plan, change).or_else(sent_lately)?));
    state.attempt.failed.get(&change.key).cloned().or_else(held)
}

/// Runs before a round's first write. It stores what a crash must not lose, which for a create or a claim is the
/// record of intent, and it proves that the object is still as it was read.
async fn checkpoint(
    inputs: &Inputs<'_>,
    reconcile: &mut Reconcile,
    external: &External,
    view: &View,
) -> Result<(), Exit> {
    let (api, object, now) = (&inputs.engine.api, reconcile.object.clone(), inputs.engine.clock.time());
    let known = || record::existing_or_new(reconcile, external);
    let intent = |stage| Record { stage, id: None, first_seen_at: None, digest: None, ..known() };
    let mut record = match view.rights {
        Rights::Create => Some(Record { create_requested_at: Some(now.clone()), ..intent(Stage::Requested) }),
        Rights::Claim => Some(intent(Stage::Adopting)),
        _ => reconcile.status.record.clone(),
    };
    if let Some(record) = record.as_mut().filter(|_| !object.is_terminating()) {
        record::write_ahead(record, &view.plan, external);
    }

    let mut status = Status { record, ..reconcile.status.clone() };
    // A resource that has vanished must not stay Ready while it is being created again.
    if view.rights == Rights::Create && object.ready().0 {
        let message = format!("making {} again", describe(inputs, reconcile));
        let health =
            Health::Progressing(vec![Phase::Create.problem(Error::waiting(Reason::Provisioning, UNDER_WAY, message))]);
        let generation = status.observed_generation;
        conditions::set(&mut status, &health, reconcile.readiness, generation, now);
    }
    if json!(status.record) != object.status["record"] {
        reconcile.object = api.write_status(&object, &json!(status)).await?;
        api.publish(&reconcile.object, std::mem::take(&mut reconcile.events)).await;
    } else if !object.is_terminating() {
        // A deletion makes this check before each of its calls anyway.
        check_unchanged(api, &object).await?;
    }
    reconcile.status = status;
    Ok(())
}

async fn check_unchanged(api: &Api, object: &Object) -> Result<(), Exit> {
    let is_unchanged = api.read(object).await?.metadata.resource_version == object.metadata.resource_version;
    if is_unchanged { Ok(()) } else { Err(Exit::Superseded) }
}

/// Sends a change, part by part if it comes in parts. `has_deleted` is set once a part of a deletion is done.
/// A deletion never relies on the cache: Orphan, a pause, a successor or `allow.deletion: false` stops its next call.
async fn send(
    Inputs { engine, kind, .. }: &Inputs<'_>,
    object: &Object,
    External { config, session, .. }: &External,
    context: &Context,
    change: &Change,
    ids: &Ids,
    has_deleted: &mut bool,
) -> Result<Result<Outcome, Error>, Exit> {
    let mut parts = 1;
    loop {
        // Another ProviderConfig may belong to another shard, which starts work on the object at once.
        if engine.store.get(&object.key).is_some_and(|now| now.config_name() != object.config_name()) {
            return Err(Exit::Superseded);
        }
        if change.effect == Effect::Delete {
            if engine.read(config).await?.spec != config.spec {
                return Err(Exit::Superseded);
            }
            check_unchanged(engine, object).await?;
            if successor(engine, *kind, object, context).is_some() {
                return Err(Exit::Superseded);
            }
        }
        tracing::debug!(change = ?change.key, "applying");
        match change.step.apply(session.as_ref(), context, ids).await {
            Ok(Outcome::Partial(_)) if parts < MOST_PARTS => parts += 1,
            outcome => return Ok(outcome),
        }
        *has_deleted |= change.effect == Effect::Delete;
    }
}

/// Notes what later reads should show, now that a change has been sent.
fn expect(
    inputs: &Inputs,
    Reconcile { object, status, state, .. }: &mut Reconcile,
    external: &External,
    change: &Change,
    intent: &Intent,
    rights: Rights,
    outcome: &Result<Outcome, Error>,
) {
    let is_unanswered = outcome.as_ref().is_err_and(|error| error.unanswered);
    let is_done = matches!(outcome, Ok(Outcome::Done | Outcome::Made(_) | Outcome::Started(_)));
    let cause = Cause::of(intent);
    if cause == Cause::Repair && (is_done || is_unanswered) && !object.is_generated() {
        let goes_on = state.repair_goes_on();
        state.open_repair.begin(external.declaration.as_ref(), goes_on);
        state.open_repair.note(inputs.kind, &external.context, &change.differences);
    }
    match change.effect {
        Effect::Create if is_unanswered => state.expectations.unanswered_create = Some(Instant::now()),
        _ if rights != Rights::Change && outcome.is_err() && !is_unanswered => {
            record::forget_intent(status, inputs.naming)
        }
        Effect::Create => {}
        _ if is_done || is_unanswered => {
            state.expectations.sent(change, &intent.changes, cause, is_done, Instant::now())
        }
        _ => {}
    }
}

/// Stores the ids of a change that is done. For any other, returns why it is not.
fn store_outcome(
    inputs: &Inputs,
    key: &Key,
    status: &mut Status,
    external: &External,
    change: &Change,
    outcome: Result<Outcome, Error>,
    ids: &mut Ids,
) -> Result<(), Error> {
    let outcome = outcome.map_err(|error| match (change.effect, change.differences.as_slice()) {
        (Effect::Create | Effect::Delete, _) => error,
        (_, [only]) => error.at(&only.field),
        _ => error.at(change.key.split('/').next().unwrap_or_default()),
    })?;
    match (outcome, status.record.as_mut()) {
        (Outcome::Partial(message) | Outcome::Pending(message), _) => {
            return Err(Error::waiting(Reason::InProgress, UNDER_WAY, message));
        }
        (Outcome::Made(id), Some(record)) if change.effect == Effect::Create && inputs.naming == Naming::Assigned => {
            record::set_id(record, inputs.naming, id);
        }
        (Outcome::Made(id), Some(record)) if change.effect == Effect::Claim && record.stage == Stage::Adopting => {
            record.first_seen_at = Some(untagged::time_of_adoption(inputs, key, &id));
            record::set_id(record, inputs.naming, id);
            record.stage = Stage::Established;
        }
        (Outcome::Made(id), _) => drop(ids.insert(change.key.clone(), id)),
        (Outcome::Started(id), Some(record)) => {
            let (change, digest, time) =
                (change.key.clone(), external.digest.clone(), Some(inputs.engine.clock.time()));
            record.operation = Some(Operation { id, change, digest, time, failure: None });
        }
        (Outcome::Started(_) | Outcome::Done, _) => {}
    }
    Ok(())
}

fn phase(change: &Change) -> Phase {
    match change.effect {
        Effect::Create => Phase::Create,
        Effect::Claim | Effect::Update => Phase::Update,
        Effect::Delete => Phase::Delete,
    }
}
