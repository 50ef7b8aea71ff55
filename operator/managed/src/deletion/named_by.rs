//! Holds the deletion of a resource that other objects use without a reference that counts.
//!
//! A cloud deletes a key although a bucket or a database depends on it. Such a kind takes part by reporting
//! `identifiers` among its facts. Any other kind takes part only through a reference that is marked `kept_as`.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};
use windlass_contract::{Error, Reason, parents};
use windlass_crds::envelope::annotation::EXTERNAL_NAME;
use windlass_runtime::shares::{self, Consent};
use windlass_runtime::{ARRIVAL, KindId, Object, Phase, Problem, Request, Use, in_use};

use super::outcome::reason_to_keep;
use super::protection::{is_being_deleted, is_same_place};
use crate::engine::Engine;
use crate::kinds::{MANAGED_CONTROLLER, managed};
use crate::reconcile::parents::refuse_deletion;
use crate::values::declared;

/// `facts` are those of the resource that `owner` is about to delete.
pub fn hold(engine: &Engine, owner: &Object, facts: &Value) -> Result<(), Problem> {
    refuse_deletion(engine, owner, facts).map_err(|error| Phase::Delete.problem(error))?;
    let has_identifiers = parents::identifiers(facts).next().is_some();
    let by_identifier = has_identifiers.then(|| renamed(engine, owner, facts)).flatten();
    if let Some(new) = by_identifier.or_else(|| namesake(engine, owner, facts)) {
        wake_on(engine, owner, Use::Object(new.key.clone()));
        let message = format!(
            "{} names the same resource, but not by its id. If this is a rename, give that object the annotation \
             {EXTERNAL_NAME}: {}. Otherwise delete that object until this one has gone",
            engine.registry.describe(&new.key),
            owner.reported_name()
        );
        return Err(Phase::Delete.problem(Error::waiting(Reason::InUse, ARRIVAL, message)));
    }
    let kinds = engine.registry.managed().map(|(kind, _)| kind);
    let kinds = kinds.filter(|kind| has_identifiers || !keeping_facts(engine, *kind, owner).is_empty());
    let objects = kinds.flat_map(|kind| engine.store.all(kind));
    let users = objects.filter(|user| uses(engine, user, owner, facts)).map(|user| user.key.clone());
    let users = users.sorted().collect_vec();
    users.iter().for_each(|user| wake_on(engine, owner, Use::Object(user.clone())));
    let way_out = "no longer need it. To keep the resource instead, set spec.deletionPolicy: Orphan";
    if users.is_empty() { Ok(()) } else { Err(in_use(&engine.registry, &users, way_out)) }
}

/// A new object beside `owner` that asks for one of its identifiers, as a renamed Key asks for its alias.
/// The deletion would free the alias for a new key, which could decrypt nothing that was written under that alias.
fn renamed(engine: &Engine, owner: &Object, facts: &Value) -> Option<Arc<Object>> {
    let (kind, _) = managed(&engine.registry, owner.key.kind)?;
    engine.store.in_namespace(owner.key.kind, &owner.key.namespace).into_iter().find(|other| {
        let spec = declared(kind, other);
        let fields = spec.as_object().into_iter().flat_map(|fields| fields.values());
        let listed = fields.filter_map(Value::as_array).flatten().filter_map(Value::as_str);
        let mut named = listed.chain(other.annotation(EXTERNAL_NAME));
        !other.is_terminating() && !other.has_record() && named.any(|id| is_identifier(engine, id, other, owner, facts))
    })
}

/// An object beside `owner` that has no resource yet and asks for the name of its resource, as a renamed Topic does.
fn namesake(engine: &Engine, owner: &Object, facts: &Value) -> Option<Arc<Object>> {
    let (kind, _) = managed(&engine.registry, owner.key.kind)?;
    engine.store.in_namespace(owner.key.kind, &owner.key.namespace).into_iter().find(|other| {
        !other.is_terminating()
            && other.status["record"]["id"].is_null()
            && other.annotation(EXTERNAL_NAME).is_none()
            && other.key != owner.key
            && kind.asks_for_name_of(&declared(kind, other), &other.key.name, facts)
            && is_same_place(engine, other, owner)
    })
}

/// The objects whose deletion would destroy something that the resource of `user` needs, such as its key.
pub fn needed_by(engine: &Engine, user: &Object) -> Vec<Arc<Object>> {
    // A controller deletes its generated objects in order, and on purpose.
    let kind = managed(&engine.registry, user.key.kind).filter(|_| user.has_record() && !user.is_generated());
    let named = kind.into_iter().flat_map(|(kind, _)| kind.parents(&declared(kind, user))).map(|it| it.reference);
    let types = kind.into_iter().flat_map(|(kind, _)| kind.descriptor().references).chain(named);
    let types = types.map(|it| it.parent_type).unique();
    let owners = types.filter_map(|name| engine.registry.managed_kind(name)).flat_map(|kind| engine.store.all(kind));
    let is_needed = |owner: &Object| owner.has_record() && uses(engine, user, owner, &owner.status["atProvider"]);
    owners.filter(|owner| is_needed(owner) && reason_to_keep(engine, owner).is_none()).collect()
}

/// Holds an object whose resource stays. If it left, nothing would tell the key that is deleted with it of that use.
pub fn hold_orphan(engine: &Engine, orphan: &Object) -> Result<(), Problem> {
    for owner in needed_by(engine, orphan).iter().filter(|owner| is_being_deleted(engine, owner)) {
        let kind = engine.registry[owner.key.kind].short_name().to_owned();
        let by_name = Use::ExternalName { kind, name: owner.reported_name().into() };
        // In a rename, the new object keeps the resource.
        if engine.store.users(&by_name).iter().any(|other| !is_being_deleted(engine, other)) {
            continue;
        }
        let watched = [Use::Object(owner.key.clone()), Use::UsersOf(by_name.into())];
        watched.into_iter().for_each(|used| wake_on(engine, orphan, used));
        let message = format!(
            "held back, because its resource stays and needs that of {}, which is being deleted. \
             To keep both, set spec.deletionPolicy: Orphan there too",
            engine.registry.describe(&owner.key)
        );
        return Err(Phase::Delete.problem(Error::terminal(Reason::DeletionProtected, message)));
    }
    Ok(())
}

fn wake_on(engine: &Engine, waiting: &Object, used: Use) {
    engine.store.track(&Request { controller: MANAGED_CONTROLLER, key: waiting.key.clone() }, used);
}

/// The ARN of a resource, or of its alias, means the same in every account and region.
fn is_identifier(engine: &Engine, id: &str, user: &Object, owner: &Object, facts: &Value) -> bool {
    parents::identifiers(facts).contains(&id) && (id.starts_with("arn:") || is_same_place(engine, user, owner))
}

/// Whether `user` has one of the resource's identifiers in its spec or among its facts, or still has the resource from
/// a reference whose share has ended. The facts count because a key stays in use when its field leaves the spec.
/// An object that has no share and no resource cannot be using it.
pub fn uses(engine: &Engine, user: &Object, owner: &Object, facts: &Value) -> bool {
    let shows_it = |fact: &&str| facts["arn"].is_string() && user.status["atProvider"][*fact] == facts["arn"];
    if keeping_facts(engine, user.key.kind, owner).iter().any(shows_it) {
        return true;
    }
    let Some((users_kind, _)) = managed(&engine.registry, user.key.kind) else { return false };
    let (kind, references) = (engine.registry[owner.key.kind].short_name(), users_kind.descriptor().references);
    let is_its = |id: &str| is_identifier(engine, id, user, owner, facts);
    let recorded = json!(format!("{kind}/{}/{}", owner.key.namespace, owner.key.name));
    let is_shared = || shares::consent(&engine.store, owner, user.key.kind, &user.key.namespace) == Consent::Given;

    let takes_part = parents::identifiers(facts).next().is_some() && user.key != owner.key;
    // A generated kind can name it in any field.
    let has_field = references.iter().any(|reference| reference.parent_type == kind);
    let can_name_it = takes_part && (has_field || engine.registry[user.key.kind].type_name.is_some());
    let names_it = || {
        let named = users_kind.parents(&declared(users_kind, user));
        named.iter().any(|parent| parent.reference.parent_type == kind && is_its(&parent.id))
    };
    let has_had_it = || {
        let its_facts = user.status["atProvider"].as_object().into_iter().flat_map(|all| all.values());
        let values = its_facts.flat_map(|fact| fact.as_array().map_or(std::slice::from_ref(fact), Vec::as_slice));
        user.status["record"]["uses"].as_array().is_some_and(|used| used.contains(&recorded))
            || (user.key.kind != owner.key.kind && values.filter_map(Value::as_str).any(&is_its))
    };
    can_name_it && (has_had_it() || (names_it() && (user.has_record() || user.is_unread() || is_shared())))
}

/// The facts in which an object of the kind `user` shows that it still has a resource of the kind of `owner`.
fn keeping_facts(engine: &Engine, user: KindId, owner: &Object) -> Vec<&'static str> {
    let references = managed(&engine.registry, user).into_iter().flat_map(|(kind, _)| kind.descriptor().references);
    let kind = engine.registry[owner.key.kind].short_name();
    references.filter(|reference| reference.parent_type == kind).filter_map(|reference| reference.kept_as).collect()
}
