//! What a protected resource means for the deletion of the objects around it.
//!
//! Deleting a whole platform by mistake must not strip a cluster of its nodes, roles and network.
//! A kind takes part through [`windlass_contract::Kind::allows_deletion`], or by reporting
//! `deletionProtection` among its facts.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use windlass_contract::{Error, Reason, references};
use windlass_runtime::{Key, KindId, Object, graph};

use super::outcome::reason_to_keep;
use crate::engine::Engine;
use crate::kinds::{PROTECTED, managed};
use crate::reconcile::owners::may_reach;
use crate::values;

/// Why the resource of a protected object will stay although the object is deleted.
enum Protection {
    /// The object's policies keep it, for this reason.
    Kept(String),
    InTheCloud,
    NoForceDestroy,
}

/// Why the deletion of `object` has to wait for a protected object that is being deleted too.
pub fn hold(engine: &Engine, object: &Arc<Object>) -> Option<Error> {
    let keeps = reason_to_keep(engine, object).is_some();
    let mut deleted = protected(engine).filter(|(protected, _)| is_being_deleted(engine, protected));
    deleted.find_map(|(protected, protection)| {
        let name = engine.registry.describe(&protected.key);
        if keeps {
            let stranded = held_through_orphans(engine, &protected, object);
            let stranded = stranded.iter().map(|key| engine.registry.describe(key)).sorted().join(", ");
            let message = format!(
                "held back, because the resource of {name} stays and stands on objects that are being deleted. \
                 To keep theirs too, set spec.deletionPolicy: Orphan on {stranded}"
            );
            return (!stranded.is_empty()).then(|| Error::terminal(Reason::DeletionProtected, message));
        }
        let (cause, remedy) = match protection {
            Protection::Kept(why) => (format!("stays, as {why}"), "let that object delete its resource"),
            Protection::InTheCloud => ("has deletion protection".into(), "lift the protection in the cloud"),
            Protection::NoForceDestroy => ("holds data".into(), "set spec.forProvider.forceDestroy: true there"),
        };
        let message = format!(
            "held back, because {name} is being deleted too and its resource {cause}. \
             To delete both, {remedy}. To keep this one, set spec.deletionPolicy: Orphan"
        );
        (protected.key != object.key && is_connected(engine, &protected, object))
            .then(|| Error::terminal(Reason::DeletionProtected, message))
    })
}

/// Whether the object is protected, or connected to one that is.
pub fn is_near_protected(engine: &Engine, object: &Arc<Object>) -> bool {
    protected(engine).any(|(protected, _)| is_connected(engine, &protected, object))
}

fn protected(engine: &Engine) -> impl Iterator<Item = (Arc<Object>, Protection)> {
    engine.store.users(&PROTECTED).into_iter().filter_map(|object| {
        let may_own = (object.has_record() && object.status["atProvider"].is_object()) || object.is_unread();
        let protection = match reason_to_keep(engine, &object) {
            Some(why) => Protection::Kept(why),
            None if values::allows_deletion(managed(&engine.registry, object.key.kind)?.0, &object) == Some(false) => {
                Protection::NoForceDestroy
            }
            None if object.has_deletion_protection() => Protection::InTheCloud,
            None => return None,
        };
        may_own.then_some((object, protection))
    })
}

/// Kubernetes can take its time to mark each object of a namespace that is being deleted.
pub fn is_being_deleted(engine: &Engine, object: &Object) -> bool {
    let namespace = engine.store.get(&Key::new(KindId::NAMESPACE, "", &object.key.namespace));
    object.is_terminating() || namespace.is_some_and(|namespace| namespace.is_terminating())
}

/// A route table serves a cluster although neither names the other, so dependencies count in both directions.
fn is_connected(engine: &Engine, protected: &Arc<Object>, object: &Arc<Object>) -> bool {
    if graph_for(engine, protected, object).is_some_and(|it| it.around(&protected.key, |_| true).contains(&object.key))
    {
        return true;
    }
    if protected.key.namespace == object.key.namespace {
        return false;
    }
    if graph::path(&engine.store, object, &protected.key, |_| true).is_some() {
        return true;
    }
    let kind = engine.registry[protected.key.kind].short_name();
    let names_it = |(usual, id): &(&str, String)| *usual == kind && id == protected.reported_name();
    literal_ids(engine, object).iter().any(names_it) && is_same_place(engine, object, protected)
}

/// The graph around `protected`, unless `object` cannot be in it. Only a reference leads into another namespace.
fn graph_for(engine: &Engine, protected: &Object, object: &Object) -> Option<Graph> {
    let home = &protected.key.namespace;
    let may_be_in = *home == object.key.namespace || !graph::dependents(&engine.store, &object.key).is_empty();
    may_be_in.then(|| Graph::of_namespace(engine, home))
}

/// The objects whose resources would be deleted if the orphans left and so ended their hold.
/// It is empty if `orphan` has no part in that.
fn held_through_orphans(engine: &Engine, protected: &Object, orphan: &Object) -> Vec<Key> {
    let Some(graph) = graph_for(engine, protected, orphan) else { return vec![] };
    let all = graph.around(&protected.key, |_| true);
    let is_orphan = |object: &Object| is_being_deleted(engine, object) && reason_to_keep(engine, object).is_some();
    let held_anyway = match protected.key == orphan.key {
        true => HashSet::new(),
        false => graph.around(&protected.key, |object| !is_orphan(object)),
    };
    let is_at_risk = |object: &Object| is_being_deleted(engine, object) && object.has_record() && !is_orphan(object);
    let stranded = all.difference(&held_anyway).filter(|key| graph.objects.get(key).is_some_and(|it| is_at_risk(it)));
    stranded.filter(|_| all.contains(&orphan.key)).cloned().collect()
}

/// The ids and names that the spec writes out in place of a reference, each with the usual kind for its field.
pub fn literal_ids(engine: &Engine, object: &Object) -> Vec<(&'static str, String)> {
    let Some((kind, _)) = managed(&engine.registry, object.key.kind) else { return vec![] };
    references::written_out(kind.descriptor().references, values::declared(kind, object))
}

/// A name such as `prod` can stand for another resource in each account and region.
pub fn is_same_place(engine: &Engine, user: &Object, used: &Object) -> bool {
    let regions = [user.region(), used.region()];
    (regions[0] == regions[1] || regions.contains(&""))
        && used.status["record"]["account"].as_str().is_none_or(|account| may_reach(engine, user, account))
}

/// The managed objects of one namespace, joined by their references and by the ids that they write out.
///
/// It also has what is shared with them and they refer to, and what that refers to in turn. Those edges lead one way,
/// so that a share gives no hold on the owner's other objects, nor on those of others who use the same share.
struct Graph {
    objects: HashMap<Key, Arc<Object>>,
    neighbours: HashMap<Key, Vec<Key>>,
}

impl Graph {
    fn of_namespace(engine: &Engine, namespace: &str) -> Self {
        let objects = engine.registry.managed().flat_map(|(kind, _)| engine.store.in_namespace(kind, namespace));
        let mut objects: HashMap<_, _> = objects.map(|object| (object.key.clone(), object)).collect();
        let ids = objects.values().flat_map(|object| {
            [&object.status["externalName"], &object.status["atProvider"]["arn"]].map(|id| (id, object))
        });
        let by_id = ids.filter_map(|(id, object)| Some((id.as_str()?, object))).into_group_map();
        let edges = objects.values().flat_map(|user| {
            let referenced = graph::dependencies(&engine.store, user).into_iter().map(|used| used.key.clone());
            let ids = literal_ids(engine, user);
            let named = ids.iter().filter_map(|(_, id)| by_id.get(id.as_str())).flatten();
            let named = named.filter(|used| is_same_place(engine, user, used)).map(|used| used.key.clone());
            let both_ways = |used: Key| [(user.key.clone(), used.clone()), (used, user.key.clone())];
            referenced.chain(named).flat_map(both_ways).collect_vec()
        });
        let mut neighbours = edges.filter(|(from, _)| from.namespace == namespace).into_group_map();
        let mut open = neighbours.values().flatten().filter(|key| key.namespace != namespace).cloned().collect_vec();
        while let Some(key) = open.pop() {
            let Some(shared) = engine.store.get(&key).filter(|_| !objects.contains_key(&key)) else { continue };
            let used = graph::dependencies(&engine.store, &shared).iter().map(|used| used.key.clone()).collect_vec();
            open.extend(used.iter().cloned());
            neighbours.insert(key.clone(), used);
            objects.insert(key, shared);
        }
        Self { objects, neighbours }
    }

    /// `start`, and every object that it leads to through those that `passes` admits.
    fn around(&self, start: &Key, passes: impl Fn(&Object) -> bool) -> HashSet<Key> {
        let (mut open, mut seen) = (vec![start], HashSet::from([start.clone()]));
        while let Some(key) = open.pop() {
            let next = self.neighbours.get(key).into_iter().flatten();
            let next = next.filter(|next| self.objects.get(next).is_some_and(|object| passes(object)));
            open.extend(next.filter(|next| seen.insert((*next).clone())));
        }
        seen
    }
}
