//! The one work queue. An object is never worked on twice at once, and no lane can starve another.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::hash::Hash;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::Instant;

/// How many objects of one lane are worked on at once.
const LANE_WIDTH: usize = 16;

pub struct Queue<K = super::object::Key> {
    state: Mutex<State<K>>,
    changed: Notify,
}

struct State<K> {
    entries: HashMap<K, Entry<K>>,
    timers: BTreeSet<(Instant, K)>,
    lanes: HashMap<K, Lane<K>>,
}

struct Entry<K> {
    lane: K,
    phase: Phase<K>,
}

enum Phase<K> {
    Due(Instant),
    Lined,
    /// `again` holds the lane of a wake that came meanwhile.
    Running {
        again: Option<K>,
    },
}

struct Lane<K> {
    /// Changes go ahead of timers.
    woken: VecDeque<K>,
    timed: VecDeque<K>,
    running: usize,
}

impl<K> Default for Queue<K> {
    fn default() -> Self {
        let state = State { entries: HashMap::new(), timers: BTreeSet::new(), lanes: HashMap::new() };
        Self { state: Mutex::new(state), changed: Notify::new() }
    }
}

impl<K: Clone + Ord + Hash> Queue<K> {
    /// Asks for a pass as soon as may be.
    pub fn wake(&self, key: &K, lane: K) {
        self.state.lock().wake(key, lane);
        self.changed.notify_one();
    }

    /// Ends a pass, and sets when the next is due.
    pub fn done(&self, key: &K, next: Option<Duration>) {
        let mut state = self.state.lock();
        if let Some(Entry { lane, phase: Phase::Running { again } }) = state.entries.remove(key) {
            state.lane(&lane).running -= 1;
            match (again, next) {
                (Some(lane), _) => state.wake(key, lane),
                (None, Some(delay)) => {
                    let due = Instant::now() + delay;
                    state.timers.insert((due, key.clone()));
                    state.entries.insert(key.clone(), Entry { lane, phase: Phase::Due(due) });
                }
                (None, None) => {}
            }
        }
        self.changed.notify_one();
    }

    /// How many objects are due and not being worked on.
    pub fn depth(&self) -> usize {
        self.state.lock().entries.values().filter(|entry| matches!(entry.phase, Phase::Lined)).count()
    }

    /// Waits for an object to work on. Only one task may call this.
    pub async fn next(&self) -> K {
        loop {
            let next_timer = {
                let mut state = self.state.lock();
                if let Some(key) = state.take(Instant::now()) {
                    return key;
                }
                state.timers.first().map(|(due, _)| *due)
            };
            match next_timer {
                Some(due) => drop(tokio::time::timeout_at(due, self.changed.notified()).await),
                None => self.changed.notified().await,
            }
        }
    }
}

impl<K: Clone + Ord + Hash> State<K> {
    fn lane(&mut self, lane: &K) -> &mut Lane<K> {
        self.lanes.entry(lane.clone()).or_insert_with(|| Lane {
            woken: VecDeque::new(),
            timed: VecDeque::new(),
            running: 0,
        })
    }

    fn wake(&mut self, key: &K, lane: K) {
        match self.entries.get_mut(key).map(|entry| &mut entry.phase) {
            Some(Phase::Running { again }) => return *again = Some(lane),
            Some(Phase::Due(due)) => drop(self.timers.remove(&(*due, key.clone()))),
            // Its earlier place in line is skipped when that comes up.
            Some(Phase::Lined) | None => {}
        }
        self.lane(&lane).woken.push_back(key.clone());
        self.entries.insert(key.clone(), Entry { lane, phase: Phase::Lined });
    }

    fn take(&mut self, now: Instant) -> Option<K> {
        while self.timers.first().is_some_and(|(due, _)| *due <= now) {
            let (_, key) = self.timers.pop_first()?;
            let entry = self.entries.get_mut(&key)?;
            entry.phase = Phase::Lined;
            let lane = entry.lane.clone();
            self.lane(&lane).timed.push_back(key);
        }
        self.lanes.retain(|_, lane| lane.running + lane.woken.len() + lane.timed.len() > 0);
        for (name, lane) in self.lanes.iter_mut().filter(|(_, lane)| lane.running < LANE_WIDTH) {
            while let Some(key) = lane.woken.pop_front().or_else(|| lane.timed.pop_front()) {
                if let Some(entry) = self.entries.get_mut(&key)
                    && matches!(entry.phase, Phase::Lined)
                    && entry.lane == *name
                {
                    entry.phase = Phase::Running { again: None };
                    lane.running += 1;
                    return Some(key);
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drain(queue: &Queue<usize>, after: u64) -> Vec<usize> {
        std::iter::from_fn(|| queue.state.lock().take(Instant::now() + Duration::from_secs(after))).collect()
    }

    #[test]
    fn wakes_merge_and_one_during_a_pass_waits_for_its_end() {
        let queue = Queue::default();
        queue.wake(&1, 0);
        queue.wake(&1, 0);
        assert_eq!(drain(&queue, 0), [1]);
        queue.wake(&1, 0);
        assert_eq!(drain(&queue, 0), [0; 0]);
        queue.done(&1, None);
        assert_eq!(drain(&queue, 0), [1]);
        queue.done(&1, None);
        assert_eq!(drain(&queue, 3600), [0; 0]);
    }

    #[test]
    fn a_wake_goes_ahead_of_timers_and_replaces_its_own() {
        let queue = Queue::default();
        [1, 2].iter().for_each(|key| queue.wake(key, 0));
        drain(&queue, 0).iter().for_each(|key| queue.done(key, Some(Duration::from_secs(60))));
        assert_eq!(drain(&queue, 0), [0; 0]);
        queue.wake(&2, 0);
        assert_eq!(drain(&queue, 61), [2, 1]);
    }

    #[test]
    fn a_full_lane_does_not_hold_up_another() {
        let queue = Queue::default();
        (0..100).for_each(|key| queue.wake(&key, 0));
        assert_eq!(drain(&queue, 0).len(), LANE_WIDTH);
        assert_eq!(queue.depth(), 100 - LANE_WIDTH);
        queue.wake(&500, 1);
        assert_eq!(drain(&queue, 0), [500]);
    }
}
