//! Puts the values of references into a spec. It only reads the store.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use serde_json::Value;
use windlass_contract::references::{self, ObjectSelector, ReferenceQuery, UnknownFields};
use windlass_contract::{AnyKind, Error, Goal, Plan, Reason, parents};
use windlass_crds::envelope::KindRef;
use windlass_crds::reference::{Gives, Reference, Shape};
use windlass_runtime::shares::{self, Consent};
use windlass_runtime::{ARRIVAL, Key, Object, Store, graph};

use crate::values::{Filled, touches};

/// The slowest resources take most of an hour to become Ready.
const READINESS: Duration = Duration::from_secs(3600);

/// An object, and the value that it gives.
type Given = (Arc<Object>, Value);

/// `spec.forProvider` with the values of its references.
#[derive(Default)]
pub struct Resolution {
    pub for_provider: Value,
    /// The same with only the values of `spec.valuesFrom`.
    pub filled: Filled,
    /// The references that have no value, by their paths.
    pub unresolved: BTreeMap<&'static str, Shape>,
    /// The other fields whose value from `spec.valuesFrom` is missing or refused. They must stay as they are.
    pub held: BTreeSet<String>,
    /// One of those has no earlier value either, so the spec does not say what the user wants.
    pub has_gaps: bool,
    /// The fields whose values are not known. In a dry run, a reference can resolve to such a value.
    pub unknown: UnknownFields,
    /// The objects that gave a value, as the record lists them.
    pub used: BTreeSet<String>,
    /// The path, id and account of each value that came from its resource's owner, so that no tag needs reading.
    pub from_owners: BTreeSet<(&'static str, String, String)>,
    pub errors: Vec<Error>,
    /// The resource is not to be created before something that is missing is there.
    pub blocks_create: bool,
    /// The resource cannot be created, and perhaps not even named, without something that is missing.
    pub lacks_essentials: bool,
}

/// Why a reference has no value.
pub struct Unmet {
    pub error: Error,
    /// The object that should give the value refers back to the one that needs it.
    pub in_cycle: bool,
}

impl From<Error> for Unmet {
    fn from(error: Error) -> Self {
        Self { error, in_cycle: false }
    }
}

impl Resolution {
    /// Completes [`Self::filled`]. A deletion resolves nothing. `exists` says that the object has a record of its resource.
    pub fn add_references(&mut self, store: &Store, kind: &dyn AnyKind, object: &Object, exists: bool, goal: Goal) {
        let written = self.filled.for_provider.clone();
        self.for_provider = references::fill(kind.descriptor().references, &written, |query| {
            let answer = (goal == Goal::Exist).then(|| answer(store, object, exists, query))?;
            let unmet = |Unmet { error, in_cycle }| {
                self.note_unmet(Some(query.reference), Unmet { error: error.at(&query.field()), in_cycle });
            };
            let given = answer.map_err(unmet).ok()?;
            for (used, value) in &given {
                self.used.insert(in_record(store, &object.key, &used.key));
                // The status of a paused or newly edited object may be about a resource that it has lost.
                let owned =
                    used.owned_account().filter(|_| used.is_current() && !used.is_paused()).zip(parents::id_in(value));
                self.from_owners.extend(owned.map(|(account, id)| (query.reference.path, id.into(), account.into())));
            }
            Some(given.into_iter().map(|(_, value)| value).collect())
        });
        self.unknown = UnknownFields::of(&self.shown());
    }

    /// Notes a value that is missing. `reference` is that of its field, if the spec has a placeholder there.
    pub fn note_unmet(&mut self, reference: Option<&'static Reference>, Unmet { error, in_cycle }: Unmet) {
        let is_late = reference.is_some_and(|reference| reference.late);
        // Resources that refer to each other are created first and linked afterwards.
        self.blocks_create |= !(in_cycle && is_late);
        self.lacks_essentials |= !is_late;
        self.unresolved.extend(reference.map(|reference| (reference.path, reference.shape)));
        self.errors.push(error);
    }

    /// Whether every reference and every entry of `spec.valuesFrom` has given its value.
    pub fn is_complete(&self) -> bool {
        self.unresolved.is_empty() && self.held.is_empty()
    }

    /// The spec as a person should see it, with a placeholder for each value that is not known.
    pub fn shown(&self) -> Value {
        self.filled.without_guesses(&self.for_provider)
    }

    /// Takes out of a plan whatever depends on a value that is missing.
    pub fn withhold<Step>(&self, kind: &dyn AnyKind, plan: &mut Plan<Step>) {
        plan.withhold(&self.unresolved);
        plan.withhold_changes(|difference| self.held.iter().any(|path| touches(kind, &difference.field, path)));
    }
}

/// Fails unless an entry of `spec.dependsOn` is Ready.
pub fn check_dependency(store: &Store, user: &Object, on: &KindRef) -> Result<(), Error> {
    let found = referenced(store, user, &on.kind, on.namespace.as_deref(), &ObjectSelector::Name(on.name.clone()))?;
    let Some(unready) = found.iter().find(|object| !object.ready().0) else { return Ok(()) };
    refuse_cycle(store, user, unready, |_| true)?;
    Err(not_ready(store, user, unready))
}

/// The objects that a reference of `user` selects, Ready or not.
pub fn selected(store: &Store, user: &Object, query: &ReferenceQuery) -> Vec<Arc<Object>> {
    let kind = store.registry.managed_kind(query.source.kind);
    let namespace = query.namespace.as_deref().unwrap_or(&user.key.namespace);
    let found = kind.into_iter().flat_map(|kind| graph::select(store, &user.key, kind, namespace, &query.which));
    found.filter(|used| is_shared(store, used, user)).collect()
}

fn is_shared(store: &Store, used: &Object, user: &Object) -> bool {
    shares::consent(store, used, user.key.kind, &user.key.namespace) == Consent::Given
}

/// The object's name, with its namespace if that is not the user's.
fn address(user: &Key, used: &Key) -> String {
    if used.namespace == user.namespace { used.name.clone() } else { format!("{}/{}", used.namespace, used.name) }
}

/// How the record of `user` lists an object that has given a value.
pub fn in_record(store: &Store, user: &Key, used: &Key) -> String {
    format!("{}/{}", store.registry[used.kind].short_name(), address(user, used))
}

/// Each selected object with its value.
fn answer(store: &Store, user: &Object, exists: bool, query: &ReferenceQuery) -> Result<Vec<Given>, Unmet> {
    let objects = referenced(store, user, query.source.kind, query.namespace.as_deref(), &query.which)?;
    let facts = || match query.source.gives {
        Gives::Fact(fact) => fact.into(),
        Gives::Facts(facts) => facts.iter().map(|(_, fact)| fact).join(" or "),
    };
    let value = |used: &Arc<Object>| -> Result<Given, Unmet> {
        refuse_other_region(store, user, query.reference, used)?;
        let value = query.value(&used.status).ok_or_else(facts);
        Ok((used.clone(), once_usable(store, user, used, exists, query.reference.late, value)?))
    };
    objects.iter().map(value).collect()
}

/// Returns the value that `used` reports, if `user` may rely on it yet. Without a value, the text names the facts.
pub fn once_usable(
    store: &Store,
    user: &Object,
    used: &Arc<Object>,
    exists: bool,
    is_late: bool,
    value: Result<Value, String>,
) -> Result<Value, Unmet> {
    let in_cycle = || graph::path(store, used, &user.key, |_| true).is_some();
    let (ready, why_not) = used.ready();
    // The user may rely on the first settings of a new resource, such as a policy that lets logs in.
    let usable = ready || (exists && why_not != "Creating") || in_cycle();
    let lack = match value {
        Ok(value) if usable && used.status["atProvider"].is_object() => return Ok(value),
        Err(facts) if ready => lacks_value(store, used, &facts),
        _ => not_ready(store, user, used),
    };
    let cycle = refuse_cycle(store, user, used, |dependency| !dependency.late).err();
    Err(Unmet { error: cycle.filter(|_| !is_late).unwrap_or(lack), in_cycle: in_cycle() })
}

/// The objects that `user` selects. Fails if there are not as many as it expects.
pub fn referenced(
    store: &Store,
    user: &Object,
    kind: &str,
    namespace: Option<&str>,
    which: &ObjectSelector,
) -> Result<Vec<Arc<Object>>, Error> {
    let (registry, namespace) = (&store.registry, namespace.unwrap_or(&user.key.namespace));
    let id = registry.referenced_kind(kind)?;
    let found = graph::select(store, &user.key, id, namespace, which);
    if namespace != user.key.namespace {
        let is_in_sight = store.covers(id, namespace) || !found.is_empty();
        if !is_in_sight || !found.iter().all(|used| is_shared(store, used, user)) {
            let message = format!("it cannot be seen whether namespace {namespace} shares that {kind}");
            return Err(Error::waiting(Reason::ReferenceNotReady, ARRIVAL, message));
        }
        return refuse_unshared(store, user, kind, namespace, which, found.len()).map(|()| found);
    }
    let message = match which {
        ObjectSelector::Name(name) if found.is_empty() => {
            format!("{kind} {name} does not exist in namespace {namespace}. Create it, or correct the reference")
        }
        ObjectSelector::Labels { labels, count } if found.len() != *count => {
            let labels = labels.iter().map(|(key, value)| format!("{key}={value}")).join(",");
            let names = found.iter().take(count + 1).map(|object| &object.key.name).join(", ");
            format!(
                "count is {count}, but {} of kind {kind} in namespace {namespace} match {labels} [{names}]. \
                 Correct the labels or the count",
                found.len()
            )
        }
        _ => return Ok(found),
    };
    Err(Error::waiting(Reason::ReferenceNotFound, ARRIVAL, message))
}

/// The message is the same for an object that is missing and for one that is not shared.
fn refuse_unshared(
    store: &Store,
    user: &Object,
    kind: &str,
    namespace: &str,
    which: &ObjectSelector,
    found: usize,
) -> Result<(), Error> {
    let whom = format!("the kind {} in namespace {}", store.registry[user.key.kind].short_name(), user.key.namespace);
    let cause = match which {
        ObjectSelector::Name(name) if found == 0 => {
            format!("{kind} {namespace}/{name} does not exist, or is not shared with {whom}")
        }
        ObjectSelector::Labels { count, .. } if found != *count => format!(
            "count is {count}, but {found} of kind {kind} in namespace {namespace} match and are shared with {whom}"
        ),
        _ => return Ok(()),
    };
    let message = format!("{cause}. Correct the reference, or ask the owner to add you to spec.shareWith");
    Err(Error::waiting(Reason::NotShared, ARRIVAL, message))
}

pub fn refuse_other_region(store: &Store, user: &Object, reference: &Reference, used: &Object) -> Result<(), Error> {
    let (here, there) = (user.region(), used.region());
    if reference.crosses_regions || here.is_empty() || there.is_empty() || here == there {
        return Ok(());
    }
    let used = store.registry.describe(&used.key);
    Err(Error::terminal(Reason::InvalidSpec, format!("{used} is in {there}. Refer to one in {here}")))
}

fn refuse_cycle(store: &Store, user: &Object, used: &Arc<Object>, admits: graph::Filter) -> Result<(), Error> {
    let Some(back) = graph::path(store, used, &user.key, admits) else { return Ok(()) };
    let cycle = [&user.key].into_iter().chain(&back).map(|key| store.registry.describe(key)).join(" -> ");
    Err(Error::terminal(Reason::DependencyCycle, format!("this makes a cycle: {cycle}. Remove one of these links")))
}

fn not_ready(store: &Store, user: &Object, used: &Object) -> Error {
    let (kind, name) = (store.registry[used.key.kind].short_name(), address(&user.key, &used.key));
    Error::waiting(Reason::ReferenceNotReady, READINESS, format!("waiting for {kind} {name} to be Ready"))
}

fn lacks_value(store: &Store, used: &Object, facts: &str) -> Error {
    let (kind, name) = (store.registry[used.key.kind].short_name(), &used.key.name);
    let message = format!("{kind} {name} is Ready, but reports no {facts}. Write the value in place of the reference");
    Error::waiting(Reason::ReferenceNotReady, READINESS, message)
}
