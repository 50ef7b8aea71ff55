//! Holds the deletion of a resource that other objects use without a reference that counts.
//!
//! A cloud deletes a key although a bucket or a database depends on it. Such a kind takes part by reporting
//! `identifiers` among its facts.

use itertools::Itertools;
use serde_json::{Value, json};
use windlass_contract::parents;
use windlass_runtime::shares::{self, Consent};
use windlass_runtime::{Object, Problem, Request, Use, in_use};

use super::protection::is_same_place;
use crate::engine::Engine;
use crate::kinds::{MANAGED_CONTROLLER, managed};

/// `facts` are those of the resource that `owner` is about to delete.
pub fn hold(engine: &Engine, owner: &Object, facts: &Value) -> Result<(), Problem> {
    if parents::identifiers(facts).next().is_none() {
        return Ok(());
    }
    let objects = engine.registry.managed().flat_map(|(kind, _)| engine.store.all(kind));
    let users = objects.filter(|user| uses(engine, user, owner, facts)).map(|user| user.key.clone()).sorted();
    let (users, reader) = (users.collect_vec(), Request { controller: MANAGED_CONTROLLER, key: owner.key.clone() });
    users.iter().for_each(|user| engine.store.track(&reader, Use::Object(user.clone())));
    if users.is_empty() { Ok(()) } else { Err(in_use(&engine.registry, &users, "no longer name it")) }
}

/// Whether `user` has one of the resource's identifiers in its spec or among its facts, or still has the resource from
/// a reference whose share has ended. The facts count because a key stays in use when its field leaves the spec.
/// An object that has no share and no resource cannot be using it.
pub fn uses(engine: &Engine, user: &Object, owner: &Object, facts: &Value) -> bool {
    let Some((users_kind, _)) = managed(&engine.registry, user.key.kind) else { return false };
    let (kind, references) = (&engine.registry[owner.key.kind].resource.kind, users_kind.descriptor().references);
    // The ARN of a resource, or of its alias, means the same in every account and region.
    let is_identifier = |id: &str| {
        parents::identifiers(facts).contains(&id) && (id.starts_with("arn:") || is_same_place(engine, user, owner))
    };
    let recorded = json!(format!("{kind}/{}/{}", owner.key.namespace, owner.key.name));
    let is_shared = || shares::consent(&engine.store, owner, user.key.kind, &user.key.namespace) == Consent::Given;

    let takes_part = parents::identifiers(facts).next().is_some() && user.key != owner.key;
    let can_name_it = takes_part && references.iter().any(|reference| reference.parent_type == kind);
    let names_it = || {
        let named = parents::named_in(references, &user.spec["forProvider"]);
        named.iter().any(|parent| parent.reference.parent_type == kind && is_identifier(&parent.id))
    };
    let has_had_it = || {
        let its_facts = user.status["atProvider"].as_object().into_iter().flatten();
        user.status["record"]["uses"].as_array().is_some_and(|used| used.contains(&recorded))
            || (user.key.kind != owner.key.kind && its_facts.filter_map(|(_, it)| it.as_str()).any(&is_identifier))
    };
    can_name_it && (has_had_it() || (names_it() && (user.has_record() || user.is_unread() || is_shared())))
}
