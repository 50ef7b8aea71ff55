//! Reads the sources of `spec.valuesFrom`, and checks the filled spec as the API server would.
//!
//! A value that is missing or refused must change nothing. So the last accepted one stays in the spec, and the changes
//! to its field are withheld. Without such a value, nothing is planned at all.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};
use windlass_contract::references::{self, ObjectSelector, is_unresolved, unknown};
use windlass_contract::{Error, Goal, Purpose, Reason};
use windlass_crds::reference::NAME;
use windlass_crds::status::Stage;
use windlass_runtime::{ARRIVAL, Object};

use super::record::non_empty;
use super::resolution::{self, Resolution, Unmet};
use super::state::{Inputs, Reconcile, stage};
use crate::kinds::managed;
use crate::schema::Schema;
use crate::values::{self, Entry, Filled, OTHER_FACTS, Path, invalid, is_from_secret};

/// The values by the `to` of their entries.
type Values = BTreeMap<String, Value>;

/// Puts the values of `spec.valuesFrom` into the spec, and then those of its references.
pub async fn resolve(inputs: &Inputs<'_>, reconcile: &mut Reconcile, goal: Goal) -> Result<Resolution, Error> {
    let (object, exists) = (reconcile.object.clone(), reconcile.status.record.is_some());
    let (mut resolution, (entries, mistakes)) = (Resolution::default(), values::entries(inputs.kind, &object.spec));
    match (goal, mistakes.into_iter().next()) {
        (Goal::Gone, _) => resolution.filled = for_deletion(inputs, &object, &entries).await,
        (Goal::Exist, Some(mistake)) => return Err(mistake),
        (Goal::Exist, None) => {
            let has_resource = stage(&reconcile.status).is_some_and(|stage| stage != Stage::Vanished);
            let read = read_all(inputs, &object, &entries, &mut resolution).await;
            let accepted = accept(inputs, &object, &entries, read, has_resource, &mut resolution)?;
            let stored = entries.iter().filter_map(|it| Some((it.to.clone(), it.to_stored(accepted.get(&it.to)?)?)));
            reconcile.status.values_from = non_empty(stored.collect());
        }
    }
    resolution.add_references(&inputs.engine.store, inputs.kind, &object, exists, goal);
    Ok(resolution)
}

/// A deletion waits for no source. It goes by the stored values, which have passed every check.
/// Without a record it needs the resource's name, so it also reads the values that it lacks.
async fn for_deletion(inputs: &Inputs<'_>, object: &Object, entries: &[Entry<'_>]) -> Filled {
    let mut known = stored(object, entries);
    for entry in entries {
        if !object.has_record()
            && !is_from_secret(&entry.from)
            && !known.contains_key(&entry.to)
            && let Ok((value, _)) = read(inputs, object, entry, true).await
        {
            known.insert(entry.to.clone(), value);
        }
    }
    let has_value = |entry: &&Entry| is_from_secret(&entry.from) || known.contains_key(&entry.to);
    let [lean, whole] = [entries.iter().filter(has_value).collect_vec(), entries.iter().collect()]
        .map(|entries| Filled::new(&object.spec, entries, |entry| known.get(&entry.to).cloned()));
    // With a record, the spec no longer has to name the resource, and a field that never had a value can be left out.
    let can_be_lean = || {
        let resolved = references::fill(inputs.kind.descriptor().references, &lean.for_provider, |_| None);
        object.has_record() && inputs.kind.parse(&resolved).is_ok()
    };
    if entries.is_empty() || can_be_lean() { lean } else { whole }
}

fn stored(object: &Object, entries: &[Entry]) -> Values {
    entries.iter().filter_map(|entry| Some((entry.to.clone(), entry.stored_in(&object.status)?))).collect()
}

/// Returns the values that could be read, and notes in `resolution` what follows from the others.
async fn read_all(inputs: &Inputs<'_>, object: &Object, entries: &[Entry<'_>], resolution: &mut Resolution) -> Values {
    let mut values = Values::new();
    for entry in entries {
        if is_from_secret(&entry.from) {
            continue;
        }
        match read(inputs, object, entry, object.has_record()).await {
            Ok((value, used)) => {
                resolution.used.extend(used);
                values.insert(entry.to.clone(), value);
            }
            Err(Unmet { error, in_cycle }) => {
                let error = if error.field.is_some() { error } else { error.at(&entry.to).about("valuesFrom") };
                resolution.note_unmet(entry.plannable_as(), Unmet { error, in_cycle });
                if entry.plannable_as().is_none() {
                    resolution.held.insert(entry.path.outside_lists());
                    resolution.has_gaps |= entry.stored_in(&object.status).is_none();
                }
            }
        }
    }
    values
}

/// Fills the spec and checks it. Returns the values to store.
fn accept(
    inputs: &Inputs,
    object: &Object,
    entries: &[Entry],
    read: Values,
    has_resource: bool,
    resolution: &mut Resolution,
) -> Result<Values, Error> {
    let last = stored(object, entries);
    let fill = |first: &Values, second: &Values| {
        Filled::new(&object.spec, entries, |entry| {
            // The kind plans around a missing reference, so that needs no earlier value.
            let is_wanted = read.contains_key(&entry.to) || entry.plannable_as().is_none();
            first.get(&entry.to).or(second.get(&entry.to)).filter(|_| is_wanted).cloned()
        })
    };
    resolution.filled = fill(&read, &last);
    if object.spec.get("valuesFrom").is_none() {
        return Ok(Values::new());
    }
    let is_tentative = inputs.purpose == Purpose::Preview || resolution.has_gaps;
    let as_object = |filled: &Filled| {
        let mut spec = object.spec.clone();
        spec["forProvider"] = filled.without_guesses(&filled.for_provider);
        spec.as_object_mut().into_iter().for_each(|fields| drop(fields.remove("valuesFrom")));
        json!({"metadata": {"name": object.key.name}, "spec": spec})
    };
    let (schema, before) = (Schema::of_kind(inputs.kind), fill(&last, &read));
    let old = has_resource.then(|| as_object(&before));
    let Some(mistake) = schema.first_error(as_object(&resolution.filled), old.as_ref(), is_tentative) else {
        return Ok(last.into_iter().chain(read).collect());
    };
    let field = mistake.field.trim_start_matches("spec.forProvider").trim_start_matches('.');
    let mut error = Error::terminal(Reason::InvalidSpec, format!("with the values of spec.valuesFrom, {mistake}"));
    if !field.is_empty() {
        error = error.with_field(&field.replace('[', ".").replace(']', ""));
    }
    // As after an edit that the API server refuses, the resource is still looked after with the earlier values.
    if old.is_none_or(|old| schema.first_error(old, None, is_tentative).is_some()) {
        return Err(error);
    }
    let changed = entries.iter().filter(|entry| last.get(&entry.to) != read.get(&entry.to));
    resolution.held.extend(changed.map(|entry| entry.path.outside_lists()));
    resolution.note_unmet(None, error.into());
    resolution.filled = before;
    Ok(last)
}

/// The entry's value and, if it comes from an object, how the record lists that object.
async fn read(inputs: &Inputs<'_>, user: &Object, entry: &Entry<'_>, exists: bool) -> Result<Read, Unmet> {
    let (value, used) = match &entry.from.key {
        Some(key) => (json!(inputs.engine.config_map_value(&user.key.namespace, &entry.from.name, key).await?), None),
        None => read_fact(inputs, user, entry, exists)?,
    };
    // A placeholder is spared every check, so only a dry run may have one.
    if inputs.purpose == Purpose::Converge && is_unresolved(&value.to_string()) {
        return Err(invalid(&entry.to, format!("the {} holds a placeholder. Correct it", entry.source())).into());
    }
    let empty = || {
        let message = format!("the {} is empty. Put a value in it", entry.source());
        Error::waiting(Reason::ReferenceNotFound, ARRIVAL, message)
    };
    Ok((entry.convert(&value)?.ok_or_else(empty)?, used))
}

type Read = (Value, Option<String>);

fn read_fact(inputs: &Inputs, user: &Object, entry: &Entry, exists: bool) -> Result<Read, Unmet> {
    let (store, from) = (&inputs.engine.store, &entry.from);
    let field = from.field.as_deref().unwrap_or_default();
    let source = store.registry.managed_kind(&from.kind).and_then(|kind| managed(&store.registry, kind));
    let path = match source.filter(|_| field != NAME) {
        Some((kind, _)) => Path::parse(field, Schema::of_kind(kind).of_facts()).map(|(path, _)| Some(path)),
        None => Ok(None),
    };
    let path =
        path.map_err(|problem| invalid(&entry.to, format!("in status.atProvider of {}, {problem}", from.kind)))?;

    let which = ObjectSelector::Name(from.name.clone());
    let found = resolution::referenced(store, user, &from.kind, from.namespace.as_deref(), &which)?;
    let used = found.first().ok_or_else(|| invalid(&entry.to, "it names no object"))?;
    if let Some(reference) = entry.reference().filter(|reference| !reference.sources.is_empty()) {
        resolution::refuse_other_region(store, user, reference, used)?;
    }
    let facts = &used.status["atProvider"];
    let value = match path.map_or(&used.status[NAME], |path| path.get(facts)) {
        Value::Null => facts.get(OTHER_FACTS).map(|_| json!(unknown(entry.source()))),
        value => Some(value.clone()),
    };
    let is_late = entry.plannable_as().is_some_and(|reference| reference.late);
    let value = resolution::once_usable(store, user, used, exists, is_late, value.ok_or(field.into()))?;
    Ok((value, Some(resolution::in_record(store, &user.key, &used.key))))
}
