//! Decides whether a reconcile has to read the cloud, and what brings about the next reconcile.

use std::time::Duration;

use tokio::time::Instant;
use windlass_contract::{Priority, RequestContext};
use windlass_crds::envelope::ManagementAction;
use windlass_runtime::{Health, Requeue, is_outage};

use super::state::{External, Inputs, Reconcile};
use crate::budget::Booking;
use crate::drift::Registration;
use crate::engine::Engine;
use crate::kinds::managed;

/// After a restart, the first polls are delayed by this much so that they can be batched.
const FIRST_POLL_DELAY: Duration = Duration::from_secs(1);

/// A restart or new credentials wake every object. One that is healthy and unchanged waits for its usual poll.
pub fn may_skip_read(inputs: &Inputs, reconcile: &Reconcile, external: &External) -> bool {
    let (Reconcile { object, status, state, problems, events, .. }, observer) =
        (reconcile, external.context.claimant.observer);
    let is_applied = status.record.as_ref().is_some_and(|record| record.digest.as_ref() == Some(&external.digest));
    let has_work = status.drift.is_some() && !observer && inputs.envelope.permits(ManagementAction::Update);
    RequestContext::priority() == Priority::Poll
        && state.read_by.is_none_or(|deadline| Instant::now() < deadline)
        && !inputs.engine.budget.has_turn(&object.key)
        && object.is_settled()
        && problems.is_empty()
        && events.is_empty()
        && (state.attempt.name.is_empty() || status.external_name.as_ref() == Some(&state.attempt.name))
        && (observer || is_applied)
        && !has_work
}

/// Books a poll if the object has none, and returns when the poll goes ahead at the latest.
pub fn wait_for_poll(Inputs { engine, .. }: &Inputs, reconcile: &mut Reconcile, external: &External) -> Requeue {
    let (now, polling) = (Instant::now(), engine.options.polling);
    let deadline = reconcile.state.read_by.unwrap_or_else(|| {
        book(engine, reconcile, external.session.account(), Some(FIRST_POLL_DELAY.min(polling.poll / 4)));
        let latest = polling.deadline();
        now + reconcile.object.poll_interval().map_or(latest, |own| own.min(latest))
    });
    reconcile.state.read_by = Some(deadline);
    Requeue::poll(deadline.saturating_duration_since(now))
}

/// Tells the drift detector how to recognise the resource in sweeps and events.
pub fn watch_for_drift(engine: &Engine, Reconcile { object, status, state, .. }: &Reconcile, external: &External) {
    let Some((feed, facts)) = external.session.change_feed().zip(status.at_provider.as_ref()) else {
        return engine.drift.forget(&object.key);
    };
    let registration = Registration {
        config: &external.config.key,
        resource_ids: (external.declaration.resource_ids(&external.context, facts))
            .unwrap_or_else(|| feed.resource_ids(&external.context, &external.resolution.for_provider, facts)),
        tagging: Some((&external.context, external.declaration.tags(&external.context))),
        has_written: state.attempt.has_written,
        is_drifted: status.drift.is_some(),
    };
    engine.drift.register(&object.key, registration, Instant::now());
}

pub fn requeue(engine: &Engine, reconcile: &mut Reconcile, health: &Health) -> Requeue {
    let Reconcile { object, problems, backoff, state, .. } = &*reconcile;
    let (now, polling, own_interval) = (Instant::now(), engine.options.polling, object.poll_interval());
    let after = backoff.next_delay(problems, own_interval.unwrap_or(polling.poll), now);
    let is_unfinished = backoff.may_recover(problems, now);
    // A poll that meets an outage is still a poll. If the outage lasts, its retries come out of the budget.
    let is_failed_poll = RequestContext::priority() == Priority::Poll && is_outage(problems);
    let uses_budget = own_interval.is_none() && (!is_unfinished || (is_failed_poll && !health.is_short_outage()));
    let mut next = match state.attempt.account.as_deref().filter(|_| uses_budget) {
        Some(account) => {
            book(engine, reconcile, account, is_unfinished.then_some(after));
            Requeue::poll(polling.deadline())
        }
        None => {
            engine.budget.forget(&object.key);
            Requeue { after, priority: if is_unfinished && !is_failed_poll { Priority::Hint } else { Priority::Poll } }
        }
    };
    let sooner = state.attribution.reread_in(engine.clock.now()).into_iter().chain(state.attempt.wake_in).min();
    if let Some(after) = sooner.filter(|after| *after < next.after) {
        next = Requeue { after, priority: Priority::Hint };
    }
    reconcile.state.read_by = match is_unfinished {
        // A failed sign-in hits every object, and they must not all be read at once when it is over.
        true if is_failed_poll && state.attempt.account.is_none() => None,
        true => Some(now),
        false => Some(now + next.after),
    };
    next
}

fn book(engine: &Engine, Reconcile { object, state, .. }: &Reconcile, account: &str, due_in: Option<Duration>) {
    let was_poll =
        RequestContext::priority() == Priority::Poll && state.attempt.account.is_some() && !state.attempt.has_written;
    let batch = managed(&engine.registry, object.key.kind).map_or(1, |(kind, _)| kind.descriptor().polled_together);
    let booking = Booking { account, batch, spent: was_poll.then(RequestContext::calls), due_in };
    engine.budget.book(&object.key, booking, Instant::now());
}
