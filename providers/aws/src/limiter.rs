//! Keeps calls under AWS's rates, for each account, region and service, and slows them when AWS throttles.
//!
//! Written here because the rate-limiting crates have fixed rates and no priorities.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use windlass_contract::{Fence, Priority, RequestContext, Result};

/// The share of each documented rate that Windlass takes, so that uneven arrival does not exceed it.
const SHARE: f64 = 0.9;
/// Reads leave this part of the burst untouched, so that polls can never crowd out a repair.
const KEPT_FOR_WRITES: f64 = 0.1;
/// A throttle cuts the rate to this share, and to `THROTTLED_CEILING` at most.
const THROTTLED_SHARE: f64 = 0.7;
const THROTTLED_CEILING: f64 = 35.0;
const THROTTLED_FLOOR: f64 = 1.0;
/// After a throttle the rate doubles in this time, until it is back.
const DOUBLING: Duration = Duration::from_secs(5);
/// A waiting call looks at the fence this often.
const LONGEST_SLEEP: Duration = Duration::from_millis(250);

/// A token bucket, as AWS documents its own: the burst, and the refill each second.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Rate(f64, f64);

/// For a service that documents no rate. It matters only once a throttle has cut it.
const UNDOCUMENTED: Rate = Rate(2000.0, 2000.0);

/// The rate of all of a service's calls together.
fn service_rate(service: &str) -> Rate {
    match service {
        "elasticloadbalancing" => Rate(40.0, 10.0),
        // EC2 has this limit for each filtered read. Sharing one bucket keeps Windlass under all of them.
        "ec2" => Rate(100.0, 20.0),
        "route53" => Rate(5.0, 5.0),
        "servicequotas" => Rate(5.0, 5.0),
        "acm" => Rate(8.0, 8.0),
        "tag" => Rate(15.0, 15.0),
        // AWS publishes no rate for Cloud Control. Users report throttling from about 25 calls a second.
        "cloudformation" => Rate(100.0, 20.0),
        _ => UNDOCUMENTED,
    }
}

/// The class of calls that an operation queues in, with its own rate.
fn class(service: &str, operation: &str, write: bool) -> (&'static str, Rate) {
    match (service, operation) {
        ("elasticloadbalancing", "CreateLoadBalancer" | "SetSubnets") => ("placement", Rate(10.0, 0.2)),
        ("elasticloadbalancing", "RegisterTargets" | "DeregisterTargets") => ("targets", Rate(20.0, 4.0)),
        ("elasticloadbalancing", _) if write => ("write", Rate(20.0, 3.0)),
        ("ec2", _) if write => ("write", Rate(50.0, 5.0)),
        ("secretsmanager", _) if write => ("write", Rate(50.0, 50.0)),
        ("wafv2", _) if write => ("write", Rate(1.0, 0.5)),
        ("wafv2", _) => ("read", Rate(1.0, 1.0)),
        _ => (if write { "write" } else { "read" }, UNDOCUMENTED),
    }
}

/// AWS counts by account, so ProviderConfigs for one account share their limiters.
#[derive(Default)]
pub struct Limiters(Mutex<HashMap<(String, String), Arc<Limiter>>>);

impl Limiters {
    pub fn of(&self, account: &str, region: &str) -> Arc<Limiter> {
        self.0.lock().entry((account.into(), region.into())).or_default().clone()
    }
}

/// The services of one account and region. Actions are spelt `service:Operation`.
#[derive(Default)]
pub struct Limiter(Mutex<HashMap<String, Service>>);

struct Service {
    all: Bucket,
    classes: HashMap<&'static str, (Bucket, Arc<PriorityQueue>)>,
}

/// A call takes the lock of its own priority and each higher one, so at most one less urgent call is ahead of it.
#[derive(Default)]
struct PriorityQueue([tokio::sync::Mutex<()>; Priority::ALL.len()]);

impl PriorityQueue {
    async fn reach_front(&self) -> Vec<tokio::sync::MutexGuard<'_, ()>> {
        let mut held = Vec::new();
        for gate in &self.0[RequestContext::priority() as usize..] {
            held.push(gate.lock().await);
        }
        held
    }
}

impl Limiter {
    /// Waits for the action's turn: within its class by priority, then first come, first served.
    pub async fn admit(&self, action: &str, write: bool, fence: &Fence) -> Result<()> {
        let queue = self.with(action, write, Instant::now(), |_, _, queue| queue.clone());
        let _front = queue.reach_front().await;
        loop {
            fence.check()?;
            match self.take(action, write, Instant::now()) {
                Ok(()) => return Ok(()),
                Err(wait) => tokio::time::sleep(wait.min(LONGEST_SLEEP)).await,
            }
        }
    }

    /// Waits for the reads that are queued now, without taking a token.
    pub async fn await_earlier_reads(&self, action: &str) {
        self.with(action, false, Instant::now(), |_, _, queue| queue.clone()).reach_front().await;
    }

    pub fn throttled(&self, action: &str, write: bool, now: Instant) {
        self.with(action, write, now, |all, class, _| {
            all.slow_down(now);
            class.tokens = class.tokens.min(1.0);
        });
    }

    /// Takes a token from both buckets, or says how long to wait.
    fn take(&self, action: &str, write: bool, now: Instant) -> Result<(), Duration> {
        self.with(action, write, now, |all, class, _| {
            let spare = if write { 0.0 } else { all.burst(now) * KEPT_FOR_WRITES };
            let wait = all.time_to(1.0 + spare, now).max(class.time_to(1.0, now));
            if !wait.is_zero() {
                return Err(wait);
            }
            all.tokens -= 1.0;
            class.tokens -= 1.0;
            Ok(())
        })
    }

    fn with<T>(
        &self,
        action: &str,
        write: bool,
        now: Instant,
        act: impl FnOnce(&mut Bucket, &mut Bucket, &Arc<PriorityQueue>) -> T,
    ) -> T {
        let (service, operation) = action.split_once(':').unwrap_or((action, ""));
        let (name, rate) = class(service, operation, write);
        let mut services = self.0.lock();
        let new_service = || Service { all: Bucket::new(service_rate(service), now), classes: HashMap::new() };
        let Service { all, classes } = services.entry(service.into()).or_insert_with(new_service);
        let (class, queue) = classes.entry(name).or_insert_with(|| (Bucket::new(rate, now), Arc::default()));
        all.refill(now);
        class.refill(now);
        act(all, class, queue)
    }
}

struct Bucket {
    full: Rate,
    tokens: f64,
    refilled: Instant,
    /// The refill that the last throttle left, and when.
    slowed: Option<(f64, Instant)>,
}

impl Bucket {
    fn new(Rate(burst, refill): Rate, now: Instant) -> Self {
        let full = Rate((burst * SHARE).max(1.0), refill * SHARE);
        Self { full, tokens: full.0, refilled: now, slowed: None }
    }

    fn refill_rate(&self, now: Instant) -> f64 {
        let recovered = |(rate, since): (f64, Instant)| rate * (now - since).div_duration_f64(DOUBLING).exp2();
        self.slowed.map_or(self.full.1, recovered).min(self.full.1)
    }

    /// The burst shrinks with the rate, but always has room for a read beside what is kept for writes.
    fn burst(&self, now: Instant) -> f64 {
        (self.full.0 * self.refill_rate(now) / self.full.1).max(self.full.0.min(2.0))
    }

    fn refill(&mut self, now: Instant) {
        let gained = (now - self.refilled).as_secs_f64() * self.refill_rate(now);
        self.tokens = (self.tokens + gained).min(self.burst(now));
        self.refilled = self.refilled.max(now);
    }

    fn time_to(&self, tokens: f64, now: Instant) -> Duration {
        Duration::from_secs_f64((tokens - self.tokens).max(0.0) / self.refill_rate(now))
    }

    fn slow_down(&mut self, now: Instant) {
        // Calls that were in flight together are throttled together, and count once.
        if self.slowed.is_none_or(|(_, since)| now - since >= Duration::from_millis(500)) {
            let rate = (self.refill_rate(now) * THROTTLED_SHARE).clamp(THROTTLED_FLOOR, THROTTLED_CEILING);
            self.slowed = Some((rate, now));
        }
        self.tokens = self.tokens.min(0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DESCRIBE: (&str, bool) = ("elasticloadbalancing:DescribeTags", false);
    const MODIFY: (&str, bool) = ("elasticloadbalancing:ModifyRule", true);

    /// How many calls of each action get through when all ask every millisecond of the span.
    fn admitted<const N: usize>(
        limiter: &Limiter,
        start: Instant,
        seconds: u64,
        actions: [(&str, bool); N],
    ) -> [u32; N] {
        let mut counts = [0; N];
        for now in (0..seconds * 1000).map(|millisecond| start + Duration::from_millis(millisecond)) {
            for (count, (action, write)) in counts.iter_mut().zip(actions) {
                *count += u32::from(limiter.take(action, write, now).is_ok());
            }
        }
        counts
    }

    #[test]
    fn each_class_stays_just_under_its_documented_rate() {
        let create = ("elasticloadbalancing:CreateLoadBalancer", true);
        let register = ("elasticloadbalancing:RegisterTargets", true);
        for (action, documented) in [(DESCRIBE, 640), (MODIFY, 200), (register, 260), (create, 22)] {
            let [count] = admitted(&Limiter::default(), Instant::now(), 60, [action]);
            assert!((documented * 8 / 10..documented).contains(&count), "{action:?}: {count}");
        }
    }

    #[test]
    fn reads_and_writes_share_one_rate_and_writes_go_first() {
        let [reads, writes] = admitted(&Limiter::default(), Instant::now(), 60, [DESCRIBE, MODIFY]);
        assert!(reads + writes < 640 && reads > 300 && writes > 160, "{reads} {writes}");
    }

    #[test]
    fn a_throttle_slows_its_own_service_until_it_recovers() {
        let (limiter, start) = (Limiter::default(), Instant::now());
        limiter.throttled("s3:GetBucketTagging", false, start);
        let actions = [("s3:GetBucketTagging", false), ("sts:GetCallerIdentity", false)];
        let [slowed, other] = admitted(&limiter, start, 1, actions);
        assert!(slowed < 40 && other == 1000, "{slowed} {other}");
        assert_eq!(admitted(&limiter, start + Duration::from_secs(86_400), 1, actions), [1000, 1000]);
    }

    #[tokio::test]
    async fn an_edit_overtakes_all_waiting_polls_but_one() {
        let (queue, order) = (PriorityQueue::default(), Mutex::new(Vec::new()));
        let call = |priority| {
            RequestContext::run(priority, async {
                let _front = queue.reach_front().await;
                tokio::task::yield_now().await;
                order.lock().push(RequestContext::priority());
            })
        };
        futures::future::join_all([Priority::Poll, Priority::Poll, Priority::Poll, Priority::Edit].map(call)).await;
        assert_eq!(*order.lock(), [Priority::Poll, Priority::Edit, Priority::Poll, Priority::Poll]);
    }

    #[test]
    fn endless_throttling_never_stops_calls_altogether() {
        let (limiter, start) = (Limiter::default(), Instant::now());
        (0..=60).for_each(|second| limiter.throttled(DESCRIBE.0, false, start + Duration::from_secs(second)));
        let [count] = admitted(&limiter, start + Duration::from_secs(60), 3, [DESCRIBE]);
        assert!((1..=4).contains(&count), "{count}");
    }
}
