//! The changes that RDS has accepted and not made yet.

use aws_sdk_rds::types::PendingCloudwatchLogsExports;
use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::model::{Extra, Pending, Rds, Scope, Task};
use super::{changes, version};
use crate::resource::field::{itself, unordered};
use crate::resource::prelude::*;

/// The values of the note `pending/<scope>/<name>`. RDS itself does not say whether a change waits for the window.
const DEFERRED: &str = "deferred";
const SENT: &str = "sent";
/// The start of the id of an operation that upgrades the database. The version follows.
const UPGRADE: &str = "upgrade to ";

/// The settings as they are going to be, and the fields in which that differs from now.
pub fn overlay<T: Serialize + DeserializeOwned>(present: &T, values: Value) -> Result<(T, Pending)> {
    let (mut settings, mut pending) = (json!(present), Pending::new());
    for (field, value) in values.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        if unordered(settings[field].clone()) != unordered(value.clone()) {
            pending.insert(field.clone(), itself(value));
            settings[field] = value.clone();
        }
    }
    Ok((built(serde_json::from_value(settings))?, pending))
}

pub fn logs(present: &[String], pending: Option<&PendingCloudwatchLogsExports>) -> Option<Vec<String>> {
    let pending = pending?;
    let kept = present.iter().filter(|log| !pending.log_types_to_disable().contains(log));
    Some(kept.chain(pending.log_types_to_enable()).unique().cloned().collect())
}

/// The pending changes that the spec has taken back or amended. A request that applies at once would carry them out.
pub fn unwanted<R: Rds>(State { want, have, extra, .. }: &State<R>) -> Vec<&str> {
    let (want, have) = (json!(want), json!(have));
    let differs =
        |field: &str| !want[field].is_null() && unordered(want[field].clone()) != unordered(have[field].clone());
    extra.pending.keys().map(String::as_str).filter(|field| differs(field)).collect()
}

/// Applies what was left for the maintenance window, once `applyImmediately` is on and all of it is wanted.
/// `keys` are the changes of this instance or cluster. Any of them applies it too.
pub fn expedite<R: Rds>(planner: &mut Planner<R>, scope: Scope, name: &str, pending: &Pending, keys: &[String]) {
    let note = format!("pending/{scope}/{name}");
    let is_wanted = scope != R::SCOPE || unwanted(&planner.state).is_empty();
    let is_immediate = is_wanted && R::database(&planner.state.want).apply_immediately == Some(true);
    let was_deferred = planner.context.memory.notes.get(&note).is_some_and(|value| value == DEFERRED);
    if pending.is_empty() || (is_immediate && !was_deferred) {
        return;
    }
    planner.plan.notes.insert(note.clone(), DEFERRED.into());
    if !is_immediate {
        return;
    }
    let key = if scope == R::SCOPE { "applyImmediately".into() } else { format!("applyImmediately/{name}") };
    if keys.is_empty() {
        let now = format!("{} of {name} now", pending.keys().join(", "));
        let differences = diff::one("applyImmediately", Some("in the maintenance window"), Some(&now));
        changes::add(planner, &key, differences, Task::ApplyPending(scope, name.into()));
    }
    let applying = planner.plan.changes.iter_mut().filter(|change| change.key == key || keys.contains(&change.key));
    applying.for_each(|change| change.notes.push((note.clone(), SENT.into())));
}

/// The outcome of an upgrade that starts at once. It is followed, so that one that fails is not repeated at once.
pub fn upgrading(version: &str) -> Outcome {
    Outcome::Started(format!("{UPGRADE}{version}"))
}

/// Amends the phase and the failure by the operation that Windlass has started. RDS goes on saying "available" for
/// a moment after it has accepted one, and says it again after an upgrade has failed.
pub fn follow<R: Resource>(context: &Context, live: &mut Live<R>, extra: &Extra) {
    let Some(operation) = context.memory.operation.as_ref().filter(|_| live.phase == Phase::Ready) else { return };
    let running = extra.running_version.as_deref().unwrap_or_default();
    let member = extra.members.iter().find(|member| member.identifier == *operation);
    match operation.strip_prefix(UPGRADE) {
        Some(_) if extra.pending.contains_key(version::FIELD) => live.phase = Phase::Updating,
        Some(target) if !version::matches(target, running) => {
            live.failure = Some(format!("it still runs {running}, and its events in RDS say why"));
        }
        None if member.and_then(|it| it.found.as_ref()).is_some_and(|it| !it.pending.is_empty()) => {
            live.phase = Phase::Updating;
        }
        _ => {}
    }
}
