//! Keeps a namespace from attaching to, writing into or passing on a resource without its owner's consent.

mod contested;
mod domains;
mod holds;
mod records;
mod verdict;

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::Value;
use windlass_contract::parents::{Freshness, Parent, SERVES, Served};
use windlass_contract::{Class, Error, Found, Naming, Purpose, Reason};
use windlass_crds::reference::{NO_KIND, Relation};
use windlass_runtime::{Event, Key, Object, Phase, Problem, Readiness, Request};

use super::record::is_drift;
use super::state::{Change, External, Inputs, Reconcile, Rights, View};
use crate::engine::Engine;
use crate::kinds::MANAGED_CONTROLLER;
pub use contested::refuse_deletion;
use verdict::ParentCheck;
pub use verdict::is_withheld;

/// The fields of a Record that say where it leads.
const TARGET_FIELDS: [&str; 3] = ["alias", "values", "ttl"];

/// Fails if the create or the adoption needs a consent that is missing. Any other change that does becomes a refusal.
/// A parent that is attached already, and that nothing is about to write to, only gets a Warning.
pub async fn guard(
    inputs: &Inputs<'_>,
    reconcile: &mut Reconcile,
    external: &External,
    view: &mut View,
) -> Result<(), Problem> {
    let (object, mut obstacles, mut warnings) = (reconcile.object.clone(), Vec::new(), BTreeSet::new());
    forget(inputs.engine, &object.key);
    if view.rights == Rights::Watch {
        return Ok(());
    }
    holds::apply(inputs.engine, &request(&object.key), &mut view.plan);
    let served = served(inputs.engine, &object);
    for parent in unproven(inputs, external, view) {
        let namespaces = asking(&object, served.as_ref(), &parent);
        if namespaces.is_empty() {
            continue;
        }
        let is_generated = served.is_some();
        let check = ParentCheck { reader: request(&object.key), parent: &parent, namespaces, is_generated };
        let writes = |change: &Change| {
            parent.is_written_by(change, is_repair(reconcile, external, change))
                && !(is_generated && follows_target(change))
        };
        let is_due = match view.rights {
            Rights::Create => true,
            // What a generated kind adopts may have been made for its parent, as a VPC's default network ACL is.
            // Its claim also sends the spec's write-only values, even in a rename.
            Rights::Claim if parent.reference.inferred.is_some() => true,
            Rights::Claim => {
                parent.reference.relation == Relation::Inside
                    && !view.found.as_ref().is_some_and(|found| is_inherited(&object, found))
            }
            _ => view.plan.changes.iter().any(writes),
        };
        let freshness = if is_due { Freshness::Now } else { Freshness::Recent };
        let Err(error) = check.decide(inputs, external, freshness).await else { continue };
        let path = parent.reference.path.split(".*").next().unwrap_or_default();
        // The create does not send a late field. That field may name the very resource that is being created,
        // and in a generated object it may come from one Ingress of many.
        let can_follow = parent.reference.late
            && (error.reason == Reason::NotPropagated || (is_generated && inputs.purpose == Purpose::Converge));
        match view.rights {
            _ if !is_due => warnings.extend(warning(&error.at(path))),
            Rights::Create if can_follow => {}
            Rights::Create | Rights::Claim => obstacles.push(error.at(path)),
            _ => {
                for change in view.plan.changes.extract_if(.., |change| writes(change)).collect_vec() {
                    // A key such as `listeners.80.rules.2` tells more than the path, which leaves items out.
                    let key = change.key.split('/').next().unwrap_or_default();
                    let names_item = key.split('.').nth(1).is_some_and(|item| item.parse::<u32>().is_ok());
                    let error = error.clone().at(if names_item { key } else { path });
                    view.plan.refuse(&change.key, change.differences, error);
                }
            }
        }
    }
    let objections = domains::objections(inputs, reconcile, external, view, &request(&object.key)).await;
    match view.rights {
        Rights::Create => obstacles.extend(objections),
        _ => warnings.extend(objections.iter().filter_map(warning)),
    }
    // A controller adopts only what it has found by the tags of the one that it takes over from.
    if view.rights == Rights::Claim && served.is_none() {
        obstacles.extend(check_adoption(inputs, external, &object, view).await.err());
    }
    let new = warnings.difference(&reconcile.state.unshared);
    reconcile.events.extend(new.map(|message| Event::warning(Reason::NotShared, message)));
    reconcile.state.unshared = warnings;
    stop_for(inputs, reconcile, obstacles)
}

/// An untagged resource may be a part of another namespace's, as a VPC's default security group is.
async fn check_adoption(inputs: &Inputs<'_>, external: &External, object: &Object, view: &View) -> Result<(), Error> {
    let Some(found) = view.found.as_ref().filter(|found| found.mark.owner().is_none()) else { return Ok(()) };
    if let Some(owner) = records::owner_of_another_kind(inputs.engine, object, &external.context.name, found) {
        let (name, owner) = (&external.context.name, inputs.engine.registry.describe(&owner.key));
        let message = format!("{name} is owned by {owner}. Delete that object with spec.deletionPolicy: Orphan first");
        return Err(Error::terminal(Reason::OwnedByAnother, message));
    }
    let Some(finder) = external.session.parent_finder() else { return Ok(()) };
    let Some(reference) = finder.as_part(&inputs.kind.descriptor().name) else { return Ok(()) };
    let id =
        found.at_provider[reference.field()].as_str().filter(|id| !id.is_empty()).unwrap_or(&external.context.name);
    let (parent, namespaces) = (&Parent { reference, id: id.into() }, vec![object.key.namespace.as_str()]);
    let check = ParentCheck { reader: request(&object.key), parent, namespaces, is_generated: false };
    check.decide_adoption(inputs.engine, finder, &external.context.region).await
}

/// A generated Record that stopped following its load balancer would lead nowhere, or to a stranger's address.
fn follows_target(change: &Change) -> bool {
    let is_target = |field: &str| field.split('.').next().is_some_and(|first| TARGET_FIELDS.contains(&first));
    !change.differences.is_empty() && change.differences.iter().all(|difference| is_target(&difference.field))
}

fn stop_for(inputs: &Inputs, reconcile: &mut Reconcile, mut obstacles: Vec<Error>) -> Result<(), Problem> {
    let is_wait = |error: &Error| matches!(error.class, Class::Waiting { .. });
    obstacles.sort_by_key(is_wait);
    if obstacles.iter().any(|error| matches!(error.reason, Reason::NotShared | Reason::OwnedByAnother)) {
        reconcile.readiness = Some(Readiness::Unavailable);
    }
    // The files of a dry run may well create the parent.
    let goes_on = inputs.purpose == Purpose::Preview && obstacles.iter().all(is_wait);
    let mut problems = obstacles.into_iter().map(|error| Phase::Create.problem(error));
    let first = if goes_on { None } else { problems.next() };
    reconcile.problems.extend(problems);
    first.map_or(Ok(()), Err)
}

/// After this, no change of a share wakes the object.
pub fn forget(engine: &Engine, key: &Key) {
    engine.store.untrack(&request(key));
}

fn request(key: &Key) -> Request {
    Request { controller: MANAGED_CONTROLLER, key: key.clone() }
}

/// Whom a generated object works for. Anybody can set the label, so it counts only in Windlass's own namespace.
pub fn served(engine: &Engine, object: &Object) -> Option<Served> {
    let is_generated = object.is_generated() && object.key.namespace == engine.options.namespace;
    is_generated.then(|| object.annotation(SERVES).and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default())
}

/// The namespaces of which one needs the consent. There is none for what a controller has chosen by itself.
fn asking<'a>(object: &'a Object, served: Option<&'a Served>, parent: &Parent) -> Vec<&'a str> {
    let Some(served) = served else { return vec![&object.key.namespace] };
    let is_named = served.values().any(|ids| ids.contains(&parent.id));
    let asks =
        |ids: &BTreeSet<String>| if is_named { ids.contains(&parent.id) } else { parent.reference.open_to_generated };
    served.iter().filter(|(_, ids)| asks(ids)).map(|(namespace, _)| namespace.as_str()).collect()
}

/// The parents, apart from those that a reference has got from their owner.
fn unproven(inputs: &Inputs, External { resolution, context, declaration, .. }: &External, view: &View) -> Vec<Parent> {
    let references = inputs.kind.descriptor().references;
    let mut parents = inputs.kind.parents(&resolution.for_provider);
    // An edit of the spec does not move an existing resource out of its parent.
    for reference in references.iter().filter(|reference| reference.relation == Relation::Inside) {
        let Some(found) = &view.found else { break };
        let in_name = context.name.split_once(':').filter(|_| inputs.naming == Naming::Derived).map(|(id, _)| id);
        if let Some(id) = found.at_provider[reference.field()].as_str().or(in_name) {
            parents.retain(|parent| parent.reference.path != reference.path);
            parents.push(Parent { reference, id: id.into() });
        }
    }
    // An annotation can point a generated kind at a part of another parent than the spec names.
    let is_part = |it: &Parent| it.reference.inferred.is_some() && it.reference.relation == Relation::Inside;
    let declared = parents.iter().filter(|it| is_part(it)).map(|it| it.reference.path).collect_vec();
    let is_adoption = view.rights == Rights::Claim;
    if let Some(found) = view.found.as_ref().filter(|_| is_adoption || !declared.is_empty()) {
        let shown = declaration.actual().into_iter().chain([found.at_provider.clone()]);
        let actual = shown.flat_map(|fields| inputs.kind.parents(&fields)).filter(|it| it.reference.inferred.is_some());
        parents.extend(actual.filter(|it| is_adoption || (is_part(it) && declared.contains(&it.reference.path))));
    }
    // A reference does not show that the owner has listed the kind, or leaves the setting to it.
    let needs_more = |it: &Parent| {
        let is_contested = it.reference.inferred.is_some_and(|inferred| !inferred.contested.is_empty());
        is_contested || (is_part(it) && it.reference.parent_type != NO_KIND)
    };
    let is_proven =
        |it: &Parent| resolution.from_owners.contains(&(it.reference.path, it.id.clone(), context.account.clone()));
    parents.retain(|it| needs_more(it) || !is_proven(it));
    parents.into_iter().unique_by(|it| (std::ptr::from_ref(it.reference), it.id.clone())).collect()
}

/// Whether the resource passes between two objects of one namespace, as in a rename.
pub fn is_inherited(object: &Object, found: &Found<Value>) -> bool {
    found.mark.owner().and_then(|mark| mark.split('/').nth(2)) == Some(&object.key.namespace)
}

fn is_repair(reconcile: &Reconcile, external: &External, change: &Change) -> bool {
    let Some(record) = &reconcile.status.record else { return false };
    change.differences.iter().all(|difference| is_drift(record, &difference.field, &external.digest))
}

fn warning(error: &Error) -> Option<String> {
    (error.reason == Reason::NotShared).then(|| format!("{error}. What is attached stays, and nothing new is attached"))
}
