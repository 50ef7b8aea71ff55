//! Turns what sweeps and events show into reads of the objects concerned. It decides nothing else.

mod attribution;

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use itertools::Itertools;
use parking_lot::Mutex;
use tokio::time::Instant;
use windlass_contract::change_feed::{Address, AuditEvent, Report, ResourceIds, SweepResult};
use windlass_contract::tags::{self, TagPolicy, Tags};
use windlass_contract::{Context, OWNER_TAG};
use windlass_runtime::Key;

pub use attribution::DriftAttribution;
use attribution::keep_latest;

#[derive(Default)]
pub struct DriftDetector(Mutex<State>);

/// Tags and handles are held as hashes. A collision costs one read too many, or leaves drift to the poll.
#[derive(Default)]
struct State {
    tracked: HashMap<Key, Tracked>,
    by_handle: HashMap<u64, Vec<Key>>,
    hasher: RandomState,
}

struct Tracked {
    config: Key,
    address: Option<Address>,
    handles: Vec<u64>,
    scope: Scope,
    /// `None` if no tag is declared.
    declared: Option<u64>,
    /// What the last sweep result showed, or at first what is declared. Only a change from it calls for a read.
    last_seen: Option<Seen>,
    has_shown: bool,
    is_drifted: bool,
    registered_at: Instant,
    /// Set while a read has been asked for.
    audit_events: Option<Vec<AuditEvent>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Seen {
    Missing,
    Tags(Option<u64>),
}

/// Which tags the object manages.
#[derive(Clone, Copy, Default)]
struct Scope {
    is_exclusive: bool,
    is_owner: bool,
}

/// What a reconcile leaves for the drift detector.
pub struct Registration<'a> {
    pub config: &'a Key,
    pub resource_ids: ResourceIds,
    /// With the tags that the spec declares. `None` for what has no tags.
    pub tagging: Option<(&'a Context, Option<Tags>)>,
    /// What earlier sweeps have shown is out of date.
    pub has_written: bool,
    /// The resource has drift that was not repaired, so a return to the declared tags also calls for a read.
    pub is_drifted: bool,
}

impl DriftDetector {
    pub fn register(&self, key: &Key, registration: Registration, now: Instant) {
        let Registration { config, resource_ids, tagging, has_written, is_drifted } = registration;
        let mut state = self.0.lock();
        let (scope, declared) = tagging.map_or_else(Default::default, |(context, declared)| {
            let scope = Scope { is_exclusive: declared.is_some(), is_owner: !context.claimant.observer };
            (scope, scope.hash(&state.hasher, &context.tag_policy, &tags::desired(context, declared.as_ref())))
        });
        let handles: Vec<_> = resource_ids.handles.iter().map(|handle| state.hasher.hash_one(handle)).collect();
        let former = state.remove(key);
        let same = former.as_ref().filter(|former| former.address == resource_ids.address);
        let unchanged = same.filter(|former| former.declared == declared && !has_written);
        for handle in &handles {
            state.by_handle.entry(*handle).or_insert_with(|| Vec::with_capacity(1)).push(key.clone());
        }
        let entry = Tracked {
            config: config.clone(),
            last_seen: unchanged.map_or(declared.map(|hash| Seen::Tags(Some(hash))), |former| former.last_seen),
            has_shown: same.is_some_and(|former| former.has_shown),
            audit_events: former.and_then(|former| former.audit_events),
            address: resource_ids.address,
            handles,
            scope,
            declared,
            is_drifted,
            registered_at: now,
        };
        state.tracked.insert(key.clone(), entry);
    }

    pub fn forget(&self, key: &Key) {
        self.0.lock().remove(key);
    }

    /// If a read of the object has been asked for: what the events have told.
    pub fn take_audit_events(&self, key: &Key) -> Option<Vec<AuditEvent>> {
        self.0.lock().tracked.get_mut(key)?.audit_events.take()
    }

    pub(crate) fn addresses(&self, config: &Key) -> (Vec<Key>, Vec<Address>) {
        let state = self.0.lock();
        let tracked = state.tracked.iter().filter(|(_, entry)| entry.config == *config);
        tracked.filter_map(|(key, entry)| Some((key.clone(), entry.address.clone()?))).unzip()
    }

    /// Says whether to read the object. A new resource gets `time_to_show` before it counts as missing.
    pub(crate) fn on_sweep(
        &self,
        key: &Key,
        result: &SweepResult,
        policy: &TagPolicy,
        began: Instant,
        time_to_show: Duration,
    ) -> bool {
        let State { tracked, hasher, .. } = &mut *self.0.lock();
        // A reconcile that has ended since may know better.
        let Some(entry) = tracked.get_mut(key).filter(|entry| entry.registered_at < began) else { return false };
        let may_be_unlisted = entry.address.as_ref().is_some_and(|address| address.is_generated)
            || began - entry.registered_at < time_to_show;
        let seen = match result {
            SweepResult::Nothing => return false,
            SweepResult::Missing if !entry.has_shown && may_be_unlisted => return false,
            SweepResult::Missing => Seen::Missing,
            SweepResult::Listed => Seen::Tags(entry.declared),
            SweepResult::Tagged(tags) => Seen::Tags(entry.scope.hash(hasher, policy, tags)),
        };
        entry.has_shown |= seen != Seen::Missing;
        entry.last_seen.replace(seen).is_some_and(|before| before != seen) && !entry.is_as_declared(seen)
    }

    /// The objects to read.
    pub(crate) fn on_event(&self, report: &Report, policy: &TagPolicy) -> Vec<Key> {
        let State { tracked, by_handle, hasher } = &mut *self.0.lock();
        let named = report.handles.iter().filter_map(|handle| by_handle.get(&hasher.hash_one(handle))).flatten();
        let mut concerned: Vec<_> = named.sorted().dedup().cloned().collect();
        concerned.retain(|key| tracked.get_mut(key).is_some_and(|entry| entry.on_event(report, hasher, policy)));
        concerned
    }
}

impl State {
    fn remove(&mut self, key: &Key) -> Option<Tracked> {
        let entry = self.tracked.remove(key)?;
        for handle in &entry.handles {
            let keys = self.by_handle.entry(*handle).or_default();
            keys.retain(|other| other != key);
            if keys.is_empty() {
                self.by_handle.remove(handle);
            }
        }
        Some(entry)
    }
}

impl Tracked {
    fn is_as_declared(&self, seen: Seen) -> bool {
        seen == Seen::Tags(self.declared) && !self.is_drifted
    }

    /// Returns whether the event calls for a read.
    fn on_event(&mut self, report: &Report, hasher: &RandomState, policy: &TagPolicy) -> bool {
        let is_ours = |(id, _): &&(String, Tags)| self.address.as_ref().is_some_and(|address| address.id == *id);
        if let Some((_, tags)) = report.tags.as_ref().filter(is_ours) {
            // Such an event does not say who made the change, but our own leave the declared tags.
            let seen = Seen::Tags(self.scope.hash(hasher, policy, tags));
            self.last_seen = Some(seen);
            if self.is_as_declared(seen) {
                return false;
            }
        }
        let audit_events = self.audit_events.get_or_insert_default();
        audit_events.push(report.audit_event.clone());
        keep_latest(audit_events);
        true
    }
}

impl Scope {
    fn hash(self, hasher: &RandomState, policy: &TagPolicy, tags: &Tags) -> Option<u64> {
        let counts = |key: &String| {
            (self.is_owner && (key == OWNER_TAG || policy.defaults.contains_key(key)))
                || (self.is_exclusive && !policy.spares(key))
        };
        let counted: Vec<_> = tags.iter().filter(|(key, _)| counts(key)).collect();
        (!counted.is_empty()).then(|| hasher.hash_one(counted))
    }
}

#[cfg(test)]
mod tests;
