//! Keeps `status.record`: which resource the object owns, and which of its fields the object has managed.

use std::collections::BTreeSet;
use std::time::Duration;

use windlass_contract::{FieldPath, Memory, Naming, Reason, SEND_WITHIN};
use windlass_crds::status::{Loss, Record, Stage};
use windlass_runtime::{Clock, Event};

use super::expectations::Expectations;
use super::state::{External, Inputs, Plan, Reconcile, Status, describe, external_name, stage};

/// What the kind is told of earlier reconciles.
pub fn memory(Reconcile { status, .. }: &Reconcile, external: &External, clock: Clock) -> Memory {
    let existed = has_resource(status) || status.last_loss.is_some() || status.adopted_by.is_some();
    let Some(record) = &status.record else {
        return Memory { existed, ..Default::default() };
    };
    let requested = record.create_requested_at.as_ref().filter(|_| record.stage == Stage::Requested);
    Memory {
        create_sent: requested.map(|time| clock.since(time)),
        settled: record.digest.as_ref() == Some(&external.digest) && record.unapplied.is_none(),
        id: record.id.clone(),
        operation: record.operation.as_ref().map(|operation| operation.id.clone()),
        // An observer resets nothing to its default, so it does not report such a field as drift.
        managed: record.managed.clone().filter(|_| !external.context.claimant.observer).unwrap_or_default(),
        notes: record.notes.clone().unwrap_or_default(),
        existed,
        may_have_existed: false,
    }
}

/// Whether a read has shown the resource as this object's, and none has shown it gone.
fn has_resource(status: &Status) -> bool {
    matches!(stage(status), Some(Stage::Configuring | Stage::Established))
}

/// The time since a create could last have reached the cloud or, once a read has shown its result, since that read.
/// Returns `None` once this object has deleted the result.
pub fn since_create(record: &Record, expectations: &Expectations, clock: Clock) -> Option<Duration> {
    // Recorded times are whole seconds.
    const PRECISION: Duration = Duration::from_secs(1);
    if expectations.deletion_accepted {
        return None;
    }
    if record.stage != Stage::Requested {
        return Some(clock.since(record.first_seen_at.as_ref()?).saturating_sub(PRECISION));
    }
    let since_sent = clock.since(record.create_requested_at.as_ref()?).saturating_sub(PRECISION + SEND_WITHIN);
    Some(expectations.unanswered_create.map_or(since_sent, |given_up| given_up.elapsed().min(since_sent)))
}

/// The record, or a new one for the external resource.
pub fn existing_or_new(reconcile: &Reconcile, external: &External) -> Record {
    let record = reconcile.status.record.clone().unwrap_or_else(|| Record {
        account: external.session.account().into(),
        region: external.context.region.clone(),
        name: reconcile.state.attempt.name.clone(),
        ..Default::default()
    });
    Record { provider_config: external.config.key.name.clone(), ..record }
}

/// The resource is there, and it is this object's.
pub fn found(inputs: &Inputs, reconcile: &mut Reconcile, external: &External, id: Option<String>) {
    let mut record = existing_or_new(reconcile, external);
    let is_created = stage(&reconcile.status) == Some(Stage::Requested);
    match record.stage {
        Stage::Requested => {
            (record.stage, record.first_seen_at) = (Stage::Configuring, Some(inputs.engine.clock.time()))
        }
        Stage::Adopting | Stage::Vanished => record.stage = Stage::Established,
        _ => {}
    }
    id.into_iter().for_each(|id| set_id(&mut record, inputs.naming, id));
    (reconcile.status.record, reconcile.status.adopted_by) = (Some(record), None);
    if is_created {
        let message = format!("created {}", describe(inputs, reconcile));
        reconcile.events.push(Event::normal(Reason::CreatedExternalResource, message));
    }
}

pub fn set_id(record: &mut Record, naming: Naming, id: String) {
    if naming == Naming::Assigned {
        record.name = id.clone();
    }
    record.id = Some(id);
}

/// Another owner has the resource. An assigned id is kept, or the next reconcile would create a second resource.
pub fn taken_over(status: &mut Status, naming: Naming, new_owner: Option<&str>) {
    if has_resource(status) || status.adopted_by.is_some() {
        status.adopted_by = new_owner.map(Into::into);
    }
    status.record = status.record.take().filter(|_| naming == Naming::Assigned).map(vanished);
}

/// The resource is not there, or its name now belongs to another account.
pub fn absent(inputs: &Inputs, reconcile: &mut Reconcile) {
    // An object that has since been pointed at another name has lost nothing there.
    let has_same_name = reconcile.object.reported_name() == external_name(reconcile);
    let adopter = reconcile.status.adopted_by.take().filter(|_| has_same_name);
    let fate = adopter.map(|adopter| format!("taken over by {adopter}, and then deleted")).or_else(|| {
        let author = reconcile.state.attribution.suspect().map(|author| format!(" by {author}")).unwrap_or_default();
        has_resource(&reconcile.status).then(|| format!("deleted outside Windlass{author}"))
    });
    if let Some(fate) = fate {
        let (engine, resource) = (inputs.engine, describe(inputs, reconcile));
        let message = format!("{resource} was {fate}. Making it again does not bring back what it held");
        reconcile.events.push(Event::warning(Reason::VanishedExternalResource, &message));
        reconcile.status.last_loss = Some(Loss { time: Some(engine.clock.time()), message });
        reconcile.state.expectations.clear();
        engine.metrics.vanished(engine.registry.name(reconcile.object.key.kind)).inc();
    }
    forget_intent(&mut reconcile.status, inputs.naming);
}

/// No create or claim is outstanding. An object that has never had a resource is free to change its name again.
pub fn forget_intent(status: &mut Status, naming: Naming) {
    let had_id = |record: &Record| naming == Naming::Assigned && !record.name.is_empty();
    status.record = status.record.take().filter(|record| status.last_loss.is_some() || had_id(record)).map(vanished);
}

fn vanished(record: Record) -> Record {
    let (id, create_requested_at, operation, failed_operations, uses) = Default::default();
    Record { stage: Stage::Vanished, id, create_requested_at, operation, failed_operations, uses, ..record }
}

/// A time in the future comes from a wrong clock. Left as it is, it would make each wait last until then.
pub fn clamp_times(record: &mut Record, clock: Clock) {
    let operations = record.operation.iter_mut().chain(record.failed_operations.iter_mut().flatten());
    let times = [&mut record.create_requested_at, &mut record.first_seen_at];
    for time in times.into_iter().chain(operations.map(|operation| &mut operation.time)).flatten() {
        time.0 = time.0.min(clock.time().0);
    }
}

/// Adds what must be stored before a plan's first write, so that a crash forgets nothing.
pub fn write_ahead(record: &mut Record, plan: &Plan, External { digest, resolution, .. }: &External) {
    record.uses = non_empty(record.uses.take().into_iter().flatten().chain(resolution.used.clone()).collect());
    record.managed = non_empty(record.managed.take().into_iter().flatten().chain(plan.managed.clone()).collect());
    record.notes = non_empty(plan.notes.clone());
    record.digest.take_if(|recorded| recorded != digest);
}

/// Records a plan that has been applied as far as it can be.
pub fn settle(record: &mut Record, plan: &Plan, digest: &str) {
    let held = plan.refusals.iter().flat_map(|refusal| &refusal.differences);
    let differences = plan.changes.iter().flat_map(|change| &change.differences).chain(held);
    let differences = differences.map(|difference| &difference.field);
    // A refused field may not even have been read, so all of it is outstanding.
    let refused = || plan.refusals.iter().map(|refusal| &refusal.field);
    let outstanding: BTreeSet<_> = differences.chain(refused()).cloned().collect();

    // A field that has left the spec is remembered until it is back at its default, and no longer.
    let awaits_default = |field: &String| {
        outstanding.iter().any(|other| other.contains(field)) || refused().any(|other| overlap(field, other))
    };
    let kept = record.managed.take().into_iter().flatten().filter(awaits_default);
    record.managed = non_empty(kept.chain(plan.managed.clone()).collect());
    record.notes = non_empty(plan.notes.clone());
    record.unapplied =
        non_empty(outstanding.iter().filter(|field| !is_drift(record, field, digest)).cloned().collect());
    record.digest = Some(digest.into());
}

/// Whether a difference came about in the cloud, and not by an edit.
pub fn is_drift(record: &Record, field: &str, digest: &str) -> bool {
    record.digest.as_deref() == Some(digest)
        && !record.unapplied.iter().flatten().any(|unapplied| overlap(unapplied, field))
}

fn overlap(one: &str, other: &str) -> bool {
    FieldPath::new(one).overlaps(&FieldPath::new(other))
}

pub fn non_empty<T: Default + PartialEq>(collection: T) -> Option<T> {
    Some(collection).filter(|collection| *collection != T::default())
}
