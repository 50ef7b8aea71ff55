//! Decides which other objects a change in the store concerns, and wakes them.

use serde_json::Value;
use windlass_contract::Priority;
use windlass_runtime::{Change, KindId, Object, Role, Store, Use};

use crate::kinds::{PROTECTED, shares_in};
use crate::shard;

pub fn wake_related(store: &Store, change: &Change) {
    let (key, role) = (change.key, &store.registry[change.key.kind].role);
    let began_deleting =
        change.old.zip(change.new).is_some_and(|(old, new)| old.is_terminating() != new.is_terminating());
    let is_managed = matches!(role, Role::Managed { .. });
    if began_deleting || change.affects(|old, new| concerns_users(role, old, new)) {
        // A ProviderConfig or a namespace has thousands of users, and the change concerns few of them.
        let priority = if is_managed { change.priority() } else { Priority::Poll };
        store.wake_users(&Use::Object(key.clone()), priority);
        store.wake_users(&Use::Members { kind: key.kind, namespace: key.namespace.clone() }, priority);
    }
    // Whatever copies a connection Secret has waited for the object that writes it to be Ready.
    if let Some((old, new)) = change.old.zip(change.new).filter(|_| is_managed)
        && let Some(name) = new.spec["writeConnectionSecretToRef"]["name"].as_str()
        && old.ready() != new.ready()
    {
        store.wake_users(&Use::Secret { namespace: key.namespace.clone(), name: name.into() }, change.priority());
    }
    if matches!(role, Role::Config(_)) && change.affects(|old, new| shard::of(old) != shard::of(new)) {
        store.wake(key, change.priority());
    }
    let [shared_before, shared_now] = [change.old, change.new].map(|object| object?.spec.get("shareWith"));
    if is_managed && shared_before != shared_now {
        store.wake_readers(&shares_in(&key.namespace));
    }
    // New labels may end a share, and then the namespace's objects no longer hold up a deletion.
    if key.kind == KindId::NAMESPACE
        && change.old.zip(change.new).is_some_and(|(old, new)| old.metadata.labels != new.metadata.labels)
    {
        let deleted = store.registry.managed().flat_map(|(kind, _)| store.terminating(kind, None));
        deleted.for_each(|key| store.wake(&key, Priority::Edit));
    }
    if let Some(old) = change.old.filter(|_| is_managed) {
        wake_unreferenced(store, old, change);
    }

    // A ProviderConfig counts its users, and an object that is being deleted waits for its users.
    let [before, after] = change.uses();
    for used in before.symmetric_difference(after).chain(after.iter().filter(|_| began_deleting)) {
        let waiting = match used {
            Use::Object(key) if store.is_terminating(key) => vec![key.clone()],
            Use::Object(key) if matches!(store.registry[key.kind].role, Role::Config(_)) => vec![key.clone()],
            Use::Members { kind, namespace } => store.terminating(*kind, Some(namespace)),
            _ => continue,
        };
        waiting.iter().for_each(|key| store.wake(key, Priority::Edit));
    }
}

fn concerns_users(role: &Role, old: &Object, new: &Object) -> bool {
    let is_relabelled = old.metadata.labels != new.metadata.labels;
    match role {
        Role::Managed { .. } => {
            is_relabelled
                || old.ready() != new.ready()
                || old.status["atProvider"] != new.status["atProvider"]
                || old.spec["deletionPolicy"] != new.spec["deletionPolicy"]
                || old.spec["shareWith"] != new.spec["shareWith"]
        }
        Role::Config(_) => old.spec != new.spec || shard::of(old) != shard::of(new),
        Role::Other => is_relabelled && new.key.kind == KindId::NAMESPACE,
    }
}

/// Wakes the objects that are connected to a changed one by something other than a reference.
fn wake_unreferenced(store: &Store, old: &Object, change: &Change) {
    let is_edited = change.affects(|old, new| new.is_edited_since(old));
    let differs = |part: fn(&Object) -> &Value| is_edited || change.affects(|old, new| part(old) != part(new));
    let mut woken = Vec::new();
    // An object that names the same resource may now inherit it, adopt it or delete it.
    if differs(|object| &object.status["record"]["stage"]) {
        let names = old.index.uses.iter().filter(|used| matches!(used, Use::ExternalName { .. }));
        woken.extend(names.flat_map(|name| store.user_keys(name)));
    }
    // Any deletion may have been held back for the sake of a protected object.
    if old.is_terminating() && old.index.uses.contains(&PROTECTED) && differs(|object| &object.status) {
        woken.extend(store.registry.iter().flat_map(|(kind, _)| store.terminating(kind, None)));
    }
    // An orphan may have stayed for the sake of an object that it reaches only through others.
    if old.is_terminating() && is_edited {
        woken.extend(store.user_keys(&PROTECTED).into_iter().filter(|key| store.is_terminating(key)));
    }
    woken.iter().filter(|key| **key != old.key).for_each(|key| store.wake(key, Priority::Edit));
}
