//! Judges an object's health from a reconcile's problems, and decides when to try again.

use std::collections::HashMap;
use std::time::Duration;

use itertools::Itertools;
use tokio::time::Instant;
use windlass_contract::{Class, Error, Reason};
use windlass_crds::status::Condition;

use crate::{Key, Registry};

/// How long a deletion may wait for the object's users before that counts as a failure.
const USERS_TO_GO: Duration = Duration::from_secs(3600);
/// How long a retryable failure does not stall the object.
const SHORT_OUTAGE: Duration = Duration::from_secs(60);
const FIRST_RETRY: Duration = Duration::from_millis(250);
const SLOWEST_WAIT: Duration = Duration::from_secs(10);
const SLOWEST_RETRY: Duration = Duration::from_secs(60);

/// What a reconcile was doing when it met a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Initialize,
    Connect,
    Resolve,
    Observe,
    Create,
    Update,
    Delete,
    Publish,
    /// The cloud holds what is declared, and the resource is not in service.
    Await,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub phase: Phase,
    pub error: Error,
}

impl Phase {
    pub fn problem(self, error: impl Into<Error>) -> Problem {
        Problem { phase: self, error: error.into() }
    }
}

/// The Ready condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    Available,
    Creating,
    Deleting,
    Unavailable,
}

#[derive(Clone, Debug)]
pub enum Health {
    Well,
    Paused,
    /// Its account is frozen, as the first problem says. The others are waits, which the freeze may be the cause of.
    Frozen(Vec<Problem>),
    /// Its problems may pass by themselves, so nobody needs to act yet.
    Progressing(Vec<Problem>),
    Stalled(Vec<Problem>),
}

/// How long each current problem has lasted, and how many reconciles in a row have had one.
#[derive(Default)]
pub struct Backoff {
    since: HashMap<Option<Reason>, Instant>,
    failures: u32,
    /// The reason of the latest problem, or `None` for an outage. A new problem is retried quickly again.
    topic: Option<Reason>,
}

impl Backoff {
    /// `before` holds the stored conditions, so that a restart does not reset a wait that has timed out.
    pub fn judge(&mut self, problems: &[Problem], before: &[Condition], now: Instant) -> Health {
        // Throttles, time-outs and server errors that take turns are one outage.
        let topic = |error: &Error| Some(error.reason).filter(|_| error.class != Class::Retryable);
        let is_first = self.failures == 0;
        self.since.retain(|known, _| problems.iter().any(|problem| topic(&problem.error) == *known));
        let stalled_on = find(before, "Stalled").and_then(|stalled| Reason::parse(&stalled.reason));

        let mut lasting = |Problem { error, .. }: &&Problem| {
            let timeout = match error.class {
                Class::Waiting { timeout } => timeout,
                Class::Retryable => SHORT_OUTAGE,
                Class::Terminal => return true,
            };
            let overdue_before = now.checked_sub(timeout).filter(|_| is_first && stalled_on == Some(error.reason));
            now - *self.since.entry(topic(error)).or_insert(overdue_before.unwrap_or(now)) >= timeout
        };
        let (stalled, passing): (Vec<&Problem>, Vec<&Problem>) = problems.iter().partition(&mut lasting);
        let Some(&worst) = stalled.first().or(passing.first()) else {
            self.failures = 0;
            return Health::Well;
        };
        self.failures = if self.topic == topic(&worst.error) { self.failures.saturating_add(1) } else { 1 };
        self.topic = topic(&worst.error);

        let owned = |problems: Vec<&Problem>| problems.into_iter().cloned().collect();
        if stalled.is_empty() { Health::Progressing(owned(passing)) } else { Health::Stalled(owned(stalled)) }
    }

    /// Whether any of the problems may pass by itself, and so calls for a look before the next poll.
    pub fn may_recover(&self, problems: &[Problem], now: Instant) -> bool {
        problems.iter().any(|problem| self.may_pass(&problem.error, now))
    }

    fn may_pass(&self, error: &Error, now: Instant) -> bool {
        match error.class {
            Class::Waiting { timeout } => {
                self.since.get(&Some(error.reason)).is_none_or(|since| now - *since < timeout)
            }
            Class::Retryable => true,
            Class::Terminal => false,
        }
    }

    /// When to look again: the soonest that any of the problems calls for.
    pub fn next_delay(&self, problems: &[Problem], poll: Duration, now: Instant) -> Duration {
        let backoff = FIRST_RETRY * 2u32.pow(self.failures.min(12));
        let delays = problems.iter().map(|Problem { error, .. }| match error.class {
            Class::Waiting { .. } if !self.may_pass(error, now) => poll,
            Class::Waiting { .. } => backoff.min(SLOWEST_WAIT).min(poll),
            Class::Retryable => backoff.min(SLOWEST_RETRY).min(poll.max(SLOWEST_WAIT)),
            Class::Terminal => poll,
        });
        delays.min().unwrap_or(poll).mul_f64(0.9 + fastrand::f64() / 5.0)
    }
}

/// Whether all that is wrong is that the cloud cannot be read just now.
pub fn is_outage(problems: &[Problem]) -> bool {
    let is_unread = |Problem { phase, error }: &Problem| {
        matches!(phase, Phase::Connect | Phase::Observe) && error.class == Class::Retryable
    };
    !problems.is_empty() && problems.iter().all(is_unread)
}

pub fn find<'a>(conditions: &'a [Condition], type_: &str) -> Option<&'a Condition> {
    conditions.iter().find(|condition| condition.type_ == type_)
}

impl Health {
    pub fn problems(&self) -> &[Problem] {
        match self {
            Self::Well | Self::Paused => &[],
            Self::Frozen(problems) | Self::Progressing(problems) | Self::Stalled(problems) => problems,
        }
    }

    /// The health in an account that may be frozen. A freeze is not a failure, and it hides none.
    pub fn under(self, freeze: Option<Error>) -> Self {
        let (held, mut others): (Vec<_>, Vec<_>) =
            self.problems().iter().cloned().partition(|problem| problem.error.reason == Reason::AccountFrozen);
        let freeze = freeze.map(|error| Phase::Update.problem(error)).or(held.into_iter().next());
        let Some(freeze) = freeze.filter(|_| !matches!(self, Self::Paused) && !self.is_short_outage()) else {
            return self;
        };
        let is_failure = |problem: &Problem| !matches!(problem.error.class, Class::Waiting { .. });
        if matches!(self, Self::Stalled(_)) && others.iter().any(is_failure) {
            others.push(freeze);
            return Self::Stalled(others);
        }
        others.insert(0, freeze);
        Self::Frozen(others)
    }

    /// Whether the cloud could not be read, for too short a time to count as a failure.
    pub fn is_short_outage(&self) -> bool {
        matches!(self, Self::Progressing(problems) if problems.get(..1).is_some_and(is_outage))
    }
}

pub fn shorten(text: &str, longest: usize) -> String {
    if text.len() <= longest { text.into() } else { format!("{}...", &text[..text.floor_char_boundary(longest - 3)]) }
}

/// The wait of a deletion for an object's users. `way_out` is what they can do other than be deleted.
pub fn in_use(registry: &Registry, users: &[Key], way_out: &str) -> Problem {
    const SHOWN: usize = 5;
    let names = users.iter().take(SHOWN).map(|user| registry.describe(user)).join(", ");
    let more = if users.len() > SHOWN { format!(" and {} more", users.len() - SHOWN) } else { String::new() };
    let message = format!("still in use by {names}{more}. It goes once they are deleted or {way_out}");
    Phase::Delete.problem(Error::waiting(Reason::InUse, USERS_TO_GO, message))
}

#[cfg(test)]
mod tests {
    use windlass_crds::config::ConfigStatus;

    use super::*;
    use crate::conditions::{self, HasConditions};

    const MINUTE: Duration = Duration::from_secs(60);

    fn shown(health: Health) -> String {
        let mut status = ConfigStatus::default();
        conditions::set(&mut status, &health, None, Some(1), crate::clock::Clock::System.time());
        status.conditions().iter().map(|condition| format!("{}={}", condition.type_, condition.status)).join(" ")
    }

    fn waiting() -> [Problem; 1] {
        [Phase::Resolve.problem(Error::waiting(Reason::NotFound, MINUTE, "no such thing"))]
    }

    #[test]
    fn a_wait_fails_only_once_it_is_overdue() {
        let (mut backoff, start) = (Backoff::default(), Instant::now());
        assert_eq!(shown(backoff.judge(&waiting(), &[], start)), "Synced=Unknown Ready=False Reconciling=True");
        assert_eq!(shown(backoff.judge(&waiting(), &[], start + MINUTE)), "Synced=False Ready=False Stalled=True");
        assert_eq!(shown(backoff.judge(&[], &[], start + MINUTE)), "Synced=True Ready=False");
        assert!(matches!(backoff.judge(&waiting(), &[], start + MINUTE * 2), Health::Progressing(_)));
    }

    #[test]
    fn an_overdue_wait_stays_overdue_after_a_restart() {
        let mut stored = ConfigStatus::default();
        assert!(
            conditions::set(
                &mut stored,
                &Health::Stalled(waiting().into()),
                None,
                Some(1),
                crate::clock::Clock::System.time()
            )
            .is_some()
        );
        let health = Backoff::default().judge(&waiting(), stored.conditions(), Instant::now() + MINUTE);
        let mut status = stored.clone();
        assert_eq!(conditions::set(&mut status, &health, None, Some(1), crate::clock::Clock::System.time()), None);
        assert_eq!(status, stored);
    }

    #[test]
    fn a_freeze_hides_an_overdue_wait_and_no_failure() {
        let freeze = || Some(Error::terminal(Reason::AccountFrozen, "frozen"));
        assert!(matches!(Health::Stalled(waiting().into()).under(freeze()), Health::Frozen(all) if all.len() == 2));
        let denied = vec![Phase::Observe.problem(Error::terminal(Reason::AccessDenied, "denied"))];
        assert_eq!(shown(Health::Stalled(denied).under(freeze())), "Synced=False Ready=False Stalled=True");
    }

    #[test]
    fn failures_that_take_turns_are_one_outage() {
        let (mut backoff, start) = (Backoff::default(), Instant::now());
        let failure = |reason| [Phase::Observe.problem(Error::retryable(reason, "down"))];
        assert!(backoff.judge(&failure(Reason::Throttled), &[], start).is_short_outage());
        assert!(matches!(backoff.judge(&failure(Reason::Unreachable), &[], start + SHORT_OUTAGE), Health::Stalled(_)));
    }

    #[test]
    fn a_terminal_error_waits_for_the_poll_and_a_retryable_one_backs_off() {
        let (mut backoff, now, poll) = (Backoff::default(), Instant::now(), MINUTE * 10);
        let mut delay = |error: Error| {
            let problems = [Phase::Update.problem(error)];
            backoff.judge(&problems, &[], now);
            backoff.next_delay(&problems, poll, now)
        };
        assert!(delay(Error::terminal(Reason::InvalidSpec, "no")) >= poll.mul_f64(0.9));
        let retries: Vec<_> = (0..20).map(|_| delay(Error::retryable(Reason::Throttled, "busy"))).collect();
        assert!(retries[0] < Duration::from_secs(1) && retries[0] < retries[1]);
        assert!((SLOWEST_RETRY.mul_f64(0.9)..=SLOWEST_RETRY.mul_f64(1.1)).contains(&retries[19]));
    }
}
