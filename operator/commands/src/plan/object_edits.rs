//! Adds to a plan the edits that change no resource by themselves: those of guards, ProviderConfigs and namespaces.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use windlass_contract::diff;
use windlass_managed::dry_run::{Action, DryRun, Edit, PlannedChange};
use windlass_managed::provider;
use windlass_runtime::{Key, KindId, Object, Role};

use super::guards::{self, ADOPTION, CLASS, CONFIG, EXISTING, GRANTS, NETWORKING, PAUSE, RESOURCE};
use super::labels::Selector;

/// Each object that the dry run has changed, as it was before. It is null for a new object.
pub struct Originals(Arc<Mutex<BTreeMap<Key, Value>>>);

impl Originals {
    pub fn watch(dry_run: &DryRun) -> Self {
        let originals = Arc::<Mutex<BTreeMap<_, _>>>::default();
        let log = originals.clone();
        dry_run.store.subscribe(move |change| {
            log.lock().entry(change.key.clone()).or_insert_with(|| change.old.map(as_json).unwrap_or_default());
        });
        Self(originals)
    }

    /// `are_complete` is false if an object that seems new may well exist. `removed` are the objects that are pruned.
    pub fn add_edits(self, dry_run: &DryRun, removed: &[Arc<Object>], are_complete: bool) {
        let originals = std::mem::take(&mut *self.0.lock());
        for (key, before) in originals {
            let Some(object) = dry_run.store.get(&key).filter(|object| !object.is_terminating()) else { continue };
            let mut findings = dry_run.findings.lock();
            // A renamed object is compared with the one whose resource it takes over.
            let heir = findings.find(&object).filter(|it| it.action == Action::Adopt && it.name.is_some());
            let name = heir.and_then(|planned| planned.name.clone());
            let has_same_resource = |old: &&Arc<Object>| {
                (old.key.kind, old.region()) == (key.kind, object.region())
                    && findings.find(old).is_some_and(|planned| name.is_some() && planned.name == name)
            };
            let predecessor = removed.iter().find(has_same_resource).map(|old| as_json(old));

            let planned = findings.change_of(&object);
            if before.is_null() && !are_complete && planned.action != Action::Create {
                continue;
            }
            let known = planned.edits.len();
            let is_managed = matches!(dry_run.registry[key.kind].role, Role::Managed { .. });
            let exists = is_managed && matches!(planned.action, Action::Adopt | Action::Update | Action::None);
            let may_delete = guards::permits(&object.spec["managementPolicies"], "Delete") && !object.is_generated();
            if before.is_null() && predecessor.is_none() && exists && may_delete {
                guards::compare(EXISTING, &before, &as_json(&object), &mut planned.edits);
            }
            compare(dry_run, &object, &before, predecessor, &mut planned.edits);
            if planned.edits.len() > known {
                count_as_change(planned, known, before.is_null() && !is_managed);
            }
        }
    }
}

fn as_json(object: &Object) -> Value {
    let metadata = json!({"labels": object.metadata.labels, "annotations": object.metadata.annotations});
    json!({"metadata": metadata, "spec": object.spec})
}

/// The first `known` edits are those of the resource. `is_new` is for a new object that has no resource.
fn count_as_change(planned: &mut PlannedChange, known: usize, is_new: bool) {
    if planned.action == Action::Observe {
        let fields = planned.edits.drain(..known).map(|edit| edit.difference.field).join(", ");
        planned.notes.push(format!("these fields differ too, and are only observed: {fields}"));
    }
    if matches!(planned.action, Action::None | Action::Observe) {
        planned.action = if is_new { Action::Create } else { Action::Update };
    }
}

fn compare(dry_run: &DryRun, object: &Object, before: &Value, predecessor: Option<Value>, edits: &mut Vec<Edit>) {
    let (served, after) = (&dry_run.registry[object.key.kind], &as_json(object));
    match &served.role {
        Role::Config(_) => compare_config(before, after, edits),
        _ if Some(object.key.kind) == provider::kind(&dry_run.registry) => compare_config(before, after, edits),
        _ if object.key.kind == KindId::NAMESPACE => compare_labels(dry_run, before, after, edits),
        _ if object.is_generated() => guards::compare(NETWORKING, before, after, edits),
        _ if before.is_null() => {
            guards::compare(GRANTS, predecessor.as_ref().unwrap_or(before), after, edits);
            if let Some(old) = &predecessor {
                guards::compare(RESOURCE, old, after, edits);
                edits.extend(move_between_configs(dry_run, object, old));
            }
        }
        _ => {
            let pause = if served.has_conditions { PAUSE } else { &[] };
            for guards in [pause, RESOURCE, NETWORKING, ADOPTION, GRANTS, CLASS] {
                guards::compare(guards, before, after, edits);
            }
            edits.extend(move_between_configs(dry_run, object, before));
        }
    }
}

/// Every edit of a ProviderConfig is shown, because it decides what may be changed in the cloud.
fn compare_config(before: &Value, after: &Value, edits: &mut Vec<Edit>) {
    if before.is_null() {
        edits.extend(Edit::of_new("spec", &after["spec"]));
        let credentials = edits.iter_mut().filter(|edit| edit.touches("spec.credentials"));
        credentials.for_each(|edit| edit.widen(Some("the namespaces that it allows can act with these credentials")));
    } else {
        edits.extend(guards::unmarked(diff::between("spec", &before["spec"], &after["spec"])));
        [PAUSE, CONFIG].into_iter().for_each(|guards| guards::compare(guards, before, after, edits));
    }
    for Edit { difference, .. } in edits {
        difference.field = difference.field.trim_start_matches("spec.").to_owned();
    }
}

/// An object that names another ProviderConfig leaves the limits of the former one behind.
fn move_between_configs(dry_run: &DryRun, object: &Object, before: &Value) -> Option<Edit> {
    let names = [before["spec"]["providerConfigRef"]["name"].as_str()?, object.config_name()];
    let kind = object.index.lane.as_ref().filter(|_| names[0] != names[1])?.kind;
    let config = |name: &str| dry_run.store.get(&Key::new(kind, "", name)).map(|it| as_json(&it)).unwrap_or_default();
    let ([old, new], mut lifted) = (names.map(config), Vec::new());
    [PAUSE, CONFIG].into_iter().for_each(|guards| guards::compare(guards, &old, &new, &mut lifted));

    let mut edit = guards::unmarked(diff::between("spec.providerConfigRef.name", names[0], names[1])).next()?;
    edit.harm = lifted.iter().find_map(|it| it.harm);
    edit.is_destructive = edit.harm.is_some();
    lifted.iter().map(|it| it.widens_access.as_deref()).unique().for_each(|warning| edit.widen(warning));
    Some(edit)
}

/// A label can admit a namespace to a ProviderConfig, to an IngressClass or to a shared resource.
fn compare_labels(dry_run: &DryRun, before: &Value, after: &Value, edits: &mut Vec<Edit>) {
    let labels = |object: &Value| BTreeMap::<String, String>::deserialize(&object["metadata"]["labels"]);
    let [old, new] = [before, after].map(|object| labels(object).unwrap_or_default());
    if old == new {
        return;
    }
    let admits_now = |object: &Arc<Object>| {
        let shares = object.spec["shareWith"].as_array().into_iter().flatten().map(|share| &share["namespaces"]);
        let selectors = shares.chain([&object.spec["allow"]["namespaces"], &object.spec["namespaceSelector"]]);
        selectors.map(Selector::of).any(|selector| selector.matches(&new) && !selector.matches(&old))
    };
    let objects = dry_run.registry.iter().flat_map(|(kind, _)| dry_run.store.all(kind));
    let granted = objects.filter(admits_now).map(|object| dry_run.registry.describe(&object.key)).join(", ");
    if !granted.is_empty() {
        let widens_access = Some(format!("the namespace can now use {granted}"));
        let changed = guards::unmarked(diff::between("metadata.labels", &old, &new));
        edits.extend(changed.map(|edit| Edit { widens_access: widens_access.clone(), ..edit }));
    }
}
