//! What a plan says about Providers, and about the generated kinds that are not turned on.

use std::collections::BTreeSet;

use itertools::Itertools;
use windlass_managed::dry_run::{Action, DryRun};
use windlass_managed::provider::{self, Selection};
use windlass_runtime::{Key, Object};

use crate::cluster::Snapshot;
use crate::terminal::counted;

const SHOWN: usize = 10;

/// Runs once the manifests have been applied to the copy. `touched` are the objects that were applied or deleted.
pub fn review<'a>(dry_run: &DryRun, touched: impl Iterator<Item = &'a Key>, snapshot: Option<&Snapshot>) {
    let (registry, store) = (&dry_run.registry, &dry_run.store);
    let kind = provider::kind(registry);
    for provider in touched.filter(|key| Some(key.kind) == kind).filter_map(|key| store.get(key)) {
        describe(dry_run, &provider, snapshot);
    }
    let listed = provider::listed_types(store);
    for id in snapshot.iter().flat_map(|snapshot| &snapshot.unserved) {
        let (name, Some(type_name)) = (registry.name(*id), registry[*id].type_name) else { continue };
        dry_run.add_note(match listed.contains_key(type_name) {
            true => format!("{name} is not turned on yet. Its objects can be applied once its Provider is healthy."),
            false => format!(
                "{name} is not turned on in the cluster, which applying will need. Add {type_name} to a Provider, \
                 or install its CRD from `windlass crds --type {type_name}`."
            ),
        });
    }
}

fn describe(dry_run: &DryRun, provider: &Object, snapshot: Option<&Snapshot>) {
    let (registry, store) = (&dry_run.registry, &dry_run.store);
    let Selection { wanted, errors, .. } = match provider.is_terminating() {
        true => Selection::default(),
        false => Selection::of(registry, &provider.spec),
    };
    let is_served = |id| snapshot.is_some_and(|snapshot| !snapshot.unserved.contains(&id));
    let new = wanted.values().filter(|kind| !registry.find(&kind.resource).is_some_and(is_served));
    let new = new.map(|kind| kind.name.clone()).collect_vec();

    let listed = provider::listed_types(store);
    let recorded = provider.status["types"].as_array().into_iter().flatten().filter_map(|name| name.as_str());
    let dropped: BTreeSet<_> = recorded.filter(|name| !listed.contains_key(name)).collect();
    let dropped =
        registry.iter().filter(|(id, it)| is_served(*id) && it.type_name.is_some_and(|it| dropped.contains(it)));
    let dropped = dropped.map(|(id, _)| id).collect_vec();
    let users = dropped.iter().flat_map(|id| store.keys_where(*id, |object| !object.is_terminating()));
    let users = users.map(|key| registry.describe(&key)).collect_vec();
    let dropped = dropped.iter().map(|id| registry.name(*id).to_owned()).collect_vec();

    let mut findings = dry_run.findings.lock();
    let planned = findings.change_of(provider);
    // Without a cluster, it is not known whether the CRDs are there already.
    if planned.action == Action::None && snapshot.is_some() && !(new.is_empty() && dropped.is_empty()) {
        planned.action = if provider.is_terminating() { Action::Prune } else { Action::Update };
    }
    let notes = [("it turns on", "kind", new), ("it turns off", "kind", dropped), ("that waits for", "object", users)];
    for (verb, noun, names) in notes.into_iter().filter(|(_, _, names)| !names.is_empty()) {
        let more = if names.len() > SHOWN { ", ..." } else { "" };
        let (count, shown) = (counted(names.len(), noun), names.iter().take(SHOWN).join(", "));
        planned.notes.push(format!("{verb} {count}: {shown}{more}"));
    }
    if !errors.is_empty() {
        planned.action = Action::Refuse;
        planned.problems.extend(errors.into_iter().map(|error| error.message));
    }
}
