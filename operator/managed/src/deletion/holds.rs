//! The reasons for which a deletion has to wait. Each check only reads, and returns the wait as an error.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use windlass_contract::{Error, Reason};
use windlass_runtime::{ARRIVAL, DELETION_POLICY, Object, Phase, Problem, graph, in_use};

use super::{named_by, protection, replacement};
use crate::engine::Engine;

fn waiting(reason: Reason, timeout: Duration, message: impl Into<String>) -> Result<(), Problem> {
    Err(Phase::Delete.problem(Error::waiting(reason, timeout, message)))
}

/// Argo CD prunes a renamed object before it applies the new one, and `kubectl delete` marks objects one by one.
/// Each object counts from its own deletion timestamp, so the delays of a chain overlap.
pub fn for_delay(engine: &Engine, object: &Arc<Object>, remaining: Duration, keeps: bool) -> Result<(), Problem> {
    let may_be_held =
        || protection::is_near_protected(engine, object) || !named_by::needed_by(engine, object).is_empty();
    // A controller deletes its generated objects in order, and on purpose.
    if remaining.is_zero() || object.is_generated() || (keeps && !may_be_held()) {
        return Ok(());
    }
    let message = "waiting to see what else is deleted or applied together with this object";
    waiting(Reason::DeletionDelay, engine.options.deletion_delay + ARRIVAL, message)
}

/// An object without a record has nothing to lose.
pub fn for_protected(engine: &Engine, object: &Arc<Object>, has_record: bool) -> Result<(), Problem> {
    let hold = has_record.then(|| protection::hold(engine, object)).flatten();
    hold.map_or(Ok(()), |error| Err(Phase::Delete.problem(error)))
}

pub fn for_users(engine: &Engine, object: &Arc<Object>) -> Result<(), Problem> {
    engine.registry.check_all_listed().map_err(|error| Phase::Delete.problem(error))?;
    let leads = |from, to: &Object, admits: graph::Filter| graph::path(&engine.store, from, &to.key, admits).is_some();
    let is_essential: graph::Filter = |dependency| !dependency.late && !dependency.mention;
    // Objects that use each other, and are all being deleted, would wait for ever. Among those, an object only waits
    // for a user that could not have been created without it.
    let users = graph::dependents(&engine.store, &object.key);
    let users = users.iter().filter(|user| {
        let is_in_deleted_cycle = user.is_terminating() && leads(object, user, |_| true);
        !is_in_deleted_cycle || (leads(user, object, is_essential) && !leads(object, user, is_essential))
    });
    // A key that is being deleted waits for this object if this one names it, whatever the key's policy refers to.
    let waits_for_object = |user: &Object| named_by::uses(engine, object, user, &user.status["atProvider"]);
    let users = users.filter(|user| !(user.is_terminating() && waits_for_object(user)));
    let users = users.map(|user| user.key.clone()).collect_vec();
    if users.is_empty() { Ok(()) } else { Err(in_use(&engine.registry, &users, "no longer refer to it")) }
}

/// Format 1 stored a generated object with the policy Delete, even while an Ingress or a Service needed it.
/// The networking controllers migrate such an object by giving it the annotation.
pub fn for_migration(engine: &Engine, object: &Object) -> Result<(), Problem> {
    let is_generated = object.is_generated() && object.key.namespace == engine.options.namespace;
    if !is_generated || object.annotation(DELETION_POLICY).is_some() {
        return Ok(());
    }
    let message = format!(
        "an Ingress or a Service may still need it. Run Windlass with --cluster-name, \
         or annotate this object {DELETION_POLICY}: Delete"
    );
    waiting(Reason::InUse, ARRIVAL, message)
}

pub fn for_replacement(engine: &Engine, object: &Arc<Object>, account: &str, waited: Duration) -> Result<(), Problem> {
    let Some(new) = replacement::unready(engine, object, account).filter(|_| waited < replacement::LONGEST_WAIT) else {
        return Ok(());
    };
    let new = engine.registry.describe(&new.key);
    let message =
        format!("waiting, for an hour at most, until {new} is Ready, because it may be this one's replacement");
    waiting(Reason::ReplacementNotReady, replacement::LONGEST_WAIT, message)
}

/// For a resource whose count of messages or files has not been zero for long enough. Once the resource is gone, the
/// count is that of the other users of what it has left behind.
pub fn for_emptiness(engine: &Engine, resource: &str, exists: bool) -> Result<(), Problem> {
    let message = match exists {
        true => format!("{resource} seems to be empty. Reading again, because that count can lag"),
        false => format!("nothing seems to need what {resource} has left behind. Reading again, because lists can lag"),
    };
    waiting(Reason::Settling, engine.options.consistency_window + ARRIVAL, message)
}
