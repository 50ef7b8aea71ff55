//! Keeps a cluster's old nodes until the new ones that replace them are Ready.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use windlass_runtime::{KindId, Object, graph};

use super::protection::literal_ids;
use crate::engine::Engine;
use crate::kinds::managed;
use crate::reconcile::owners::may_reach;

/// The longest that a deletion waits. The AWS SDK gives a new node group 40 minutes.
pub const LONGEST_WAIT: Duration = Duration::from_secs(3600);

/// A new object of the same namespace that brings capacity for the same cluster as `old`, and is not Ready yet.
/// Where the cluster of either is not known, it may be the same.
pub fn unready(engine: &Engine, old: &Arc<Object>, account: &str) -> Option<Arc<Object>> {
    let parent = capacity_for(engine, old.key.kind)?;
    let served = parents(engine, old, parent);
    let kinds = engine.registry.managed().filter(|(kind, _)| capacity_for(engine, *kind) == Some(parent));
    let mut candidates = kinds.flat_map(|(kind, _)| engine.store.in_namespace(kind, &old.key.namespace));
    candidates.find(|new| {
        let is_young = new.metadata.creation_timestamp.iter().any(|time| engine.clock.since(time) < LONGEST_WAIT);
        let serves_the_same = || {
            let theirs = parents(engine, new, parent);
            served.is_empty() || theirs.is_empty() || !served.is_disjoint(&theirs)
        };
        is_young
            && !new.is_terminating()
            && !new.ready().0
            && new.region() == old.region()
            && may_reach(engine, new, account)
            && serves_the_same()
    })
}

pub fn capacity_for(engine: &Engine, kind: KindId) -> Option<&'static str> {
    managed(&engine.registry, kind)?.0.descriptor().capacity_for
}

/// The names of the resources of kind `parent` that the object writes out, or leads to by references.
fn parents(engine: &Engine, object: &Arc<Object>, parent: &str) -> BTreeSet<String> {
    let written = literal_ids(engine, object).into_iter().filter(|(kind, _)| *kind == parent).map(|(_, name)| name);
    let reached = graph::reachable(&engine.store, object).into_iter();
    let reached = reached.filter(|used| engine.registry[used.key.kind].short_name() == parent);
    written.chain(reached.map(|used| used.given_name().into())).collect()
}
