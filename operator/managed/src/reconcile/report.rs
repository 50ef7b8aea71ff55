//! Says in the status and in events what was changed or repaired, and what still differs.

use itertools::Itertools;
use windlass_contract::change_feed::Author;
use windlass_contract::sensitive::Redacted;
use windlass_contract::{Availability, Class, Difference, Error, Progress, Reason};
use windlass_crds::status::{Repair, Stage};
use windlass_runtime::{Event, Phase, Problem, Readiness, shorten};

use super::apply::obstacle;
use super::expectations::Cause;
use super::overwritten::differences;
use super::record::{self, non_empty};
use super::state::{External, Inputs, Plan, Reconcile, Rights, View, describe, stage};
use crate::engine::Engine;

/// With these limits a status stays small, whatever a resource holds.
pub const MOST_DIFFERENCES: usize = 50;
const LONGEST_VALUE: usize = 1024;
const LONGEST_VALUE_IN_EVENT: usize = 300;

/// Announces the writes that a fresh plan shows to have taken effect.
pub fn announce_confirmed(inputs: &Inputs, reconcile: &mut Reconcile, plan: &Plan) {
    let (resource, clock) = (describe(inputs, reconcile), inputs.engine.clock);
    let Reconcile { object, status, state, events, .. } = reconcile;
    let writes = state.expectations.confirmed(plan);
    let confirmed = |cause| shown(writes.iter().filter(|write| write.cause == cause).flat_map(|write| &write.shown));
    let [adopted, edited, repaired] = [Cause::Adoption, Cause::Edit, Cause::Repair].map(confirmed);
    if !adopted.is_empty() {
        events.push(Event::normal(Reason::AdoptedExternalResource, format!("adopted {resource}")));
    }
    if !edited.is_empty() {
        events.push(Event::normal(Reason::UpdatedExternalResource, format!("updated {}", in_words(&edited))));
    }
    if !repaired.is_empty() {
        let author = state.attribution.close(clock.now());
        let by = author.as_ref().map(|author| format!(" (changed by {author})")).unwrap_or_default();
        let message = format!("repaired drift: {}{by}", in_words(&repaired));
        events.push(Event::normal(Reason::UpdatedExternalResource, message));
        // One repair may be confirmed in parts.
        let earlier = status.last_repair.take().filter(|_| state.repair_goes_on()).unwrap_or_default();
        let (generation, overwritten) =
            (object.metadata.generation, state.open_repair.fields.to_stored(earlier.overwritten.as_deref()));
        let changes = shown(earlier.changes.iter().chain(&repaired));
        state.attempt.repaired.extend(repaired);
        status.last_repair = Some(Repair { time: Some(clock.time()), changes, generation, overwritten, ..earlier });
        state.history.close_repair(&mut status.recent_writes, author.as_ref());
        state.has_unlisted_repair = false;
        set_author(&mut status.last_repair, author);
    } else if plan.changes.is_empty() && state.history.has_open_repair() {
        state.history.close_repair(&mut status.recent_writes, state.attribution.close(clock.now()).as_ref());
        state.has_unlisted_repair = true;
    }
    let open = differences(plan).chain(state.expectations.unconfirmed()).collect_vec();
    state.open_repair.retain(inputs.kind, &open);
}

/// An audit event may arrive after the drift that it tells of has been repaired.
pub fn attribute_last_repair(engine: &Engine, Reconcile { object, status, state, .. }: &mut Reconcile) {
    let audit_events = engine.drift.take_audit_events(&object.key).unwrap_or_default();
    let author = state.attribution.learn(audit_events);
    state.history.attribute_last_repair(&mut status.recent_writes, author.as_ref());
    set_author(&mut status.last_repair, author.filter(|_| !state.has_unlisted_repair));
}

fn set_author(repair: &mut Option<Repair>, author: Option<Author>) {
    if let Some((repair, Author { actor, action })) = repair.as_mut().zip(author) {
        (repair.actor, repair.action) = (Some(actor), Some(action));
    }
}

/// Sets the drift, the record and the readiness, once a plan has been applied as far as it can be.
pub fn conclude(inputs: &Inputs, reconcile: &mut Reconcile, external: &External, view: &View) {
    let (View { found, plan, rights }, obstacles) = (view, obstacles(inputs, reconcile, view));
    let Reconcile { status, state, problems, readiness, .. } = reconcile;
    let is_waiting = |error: &Error| matches!(error.class, Class::Waiting { .. });
    let is_postponed = obstacles.iter().any(|problem| is_waiting(&problem.error))
        || plan.refusals.iter().any(|refusal| is_waiting(&refusal.error));
    problems.extend(obstacles);
    let Some(found) = found.as_ref().filter(|_| *rights != Rights::Claim) else { return };

    let refused = plan.refusals.iter().flat_map(|refusal| &refusal.differences);
    let differences = plan.changes.iter().flat_map(|change| &change.differences).chain(refused);
    status.drift = non_empty(shown(Redacted::new(&external.context, differences).iter()));
    state.repair_is_unfinished = is_postponed && state.repair_goes_on();

    let is_resolved = external.missing_secrets.is_empty() && external.resolution.is_complete();
    // What stays only for another resource's sake must not keep the objects that this one has let go.
    let is_applied = is_resolved && plan.changes.is_empty() && plan.refusals.iter().all(|it| it.error.is_from_users);
    let (is_complete, is_owner) = (is_applied && plan.refusals.is_empty(), !external.context.claimant.observer);
    if let Some(record) = status.record.as_mut().filter(|_| is_owner) {
        record::settle(record, plan, &external.digest);
        if is_complete {
            record.stage = Stage::Established;
        }
        // An update whose answer was lost has no recorded operation, and may still be taking up a dropped reference.
        if is_applied && record.operation.is_none() && !matches!(plan.progress, Progress::Busy(_)) {
            record.uses = non_empty(external.resolution.used.clone());
        }
    }
    let (ready, awaited) = match &found.availability {
        Availability::Available if is_owner && stage(status) == Some(Stage::Configuring) => (Readiness::Creating, None),
        Availability::Available => (Readiness::Available, None),
        Availability::Starting(error) => (Readiness::Creating, Some(error)),
        Availability::Unavailable(error) => (Readiness::Unavailable, Some(error)),
    };
    *readiness = Some(ready);
    let awaited = awaited.or(if let Progress::Busy(error) = &plan.progress { Some(error) } else { None });
    problems.extend(awaited.map(|error| Phase::Await.problem(error.clone())));
}

/// Why each change that is still planned has not been made.
pub fn obstacles(inputs: &Inputs, reconcile: &Reconcile, View { plan, rights, .. }: &View) -> Vec<Problem> {
    // A difference that is only watched is drift, and not a failure. A field that cannot be read is a failure.
    let refusals = plan.refusals.iter().filter(|refusal| *rights != Rights::Watch || refusal.differences.is_empty());
    let phase = |is_unread| if is_unread { Phase::Observe } else { Phase::Update };
    let mut problems = refusals.map(|it| phase(it.differences.is_empty()).problem(it.error.clone())).collect_vec();

    let due = plan.changes.iter().filter(|change| rights.allow(change.effect)).collect_vec();
    problems.extend(due.iter().filter_map(|change| obstacle(inputs, reconcile, plan, change)));
    if let Some(change) = due.first().filter(|_| problems.is_empty() && reconcile.problems.is_empty()) {
        let message = format!("{} keeps changing in the cloud. Stop whatever else writes to it", change.key);
        problems.push(Phase::Update.problem(Error::retryable(Reason::StillChanging, message)));
    }
    problems
}

fn shown<'a>(differences: impl IntoIterator<Item = &'a Difference>) -> Vec<Difference> {
    let short = |value: &Option<String>| value.as_ref().map(|value| shorten(value, LONGEST_VALUE));
    let shortened = |full: &Difference| Difference {
        field: full.field.clone(),
        actual: short(&full.actual),
        desired: short(&full.desired),
    };
    differences.into_iter().unique().take(MOST_DIFFERENCES).map(shortened).collect()
}

/// Such as `tags.team: ops -> web`.
fn in_words(differences: &[Difference]) -> String {
    let value =
        |value: &Option<String>| value.as_ref().map_or("(none)".into(), |value| shorten(value, LONGEST_VALUE_IN_EVENT));
    differences.iter().map(|it| format!("{}: {} -> {}", it.field, value(&it.actual), value(&it.desired))).join("; ")
}
