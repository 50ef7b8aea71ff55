//! Puts the values of `spec.valuesFrom` into `spec.forProvider`. All of it is pure.

mod entry;
mod path;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};
use windlass_contract::references::{self, is_unresolved, unknown};
use windlass_contract::{AnyKind, Error, FieldPath};
use windlass_crds::reference::Reference;
use windlass_crds::values_from::{ValueFrom, ValueSource};
use windlass_runtime::{Object, Use};

use crate::schema::Schema;
pub use entry::is_guard;
pub(crate) use entry::{Entry, invalid, is_from_secret};
pub(crate) use path::Path;

/// In a dry run, this fact of a resource that has yet to be created stands for all that it does not list.
pub(crate) const OTHER_FACTS: &str = "*";

/// `spec.forProvider` with the values of `spec.valuesFrom`. Its references are still as the user wrote them.
#[derive(Clone, Default)]
pub(crate) struct Filled {
    pub for_provider: Value,
    /// The fields that hold a stand-in, because their value is not known and is no text. Each has its placeholder.
    pub guesses: Vec<(Path, String)>,
}

impl Filled {
    /// `value` gives what an entry fills in, or none if that is not known. It is not asked about a Secret.
    pub fn new<'a>(
        spec: &Value,
        entries: impl IntoIterator<Item = &'a Entry<'a>>,
        mut value: impl FnMut(&Entry) -> Option<Value>,
    ) -> Self {
        let mut filled = Self { for_provider: spec["forProvider"].clone(), guesses: vec![] };
        for entry in entries {
            let known = match is_from_secret(&entry.from) {
                true => Some(json!({"name": entry.from.name, "key": entry.from.key})),
                false => value(entry).filter(|value| !value.as_str().is_some_and(is_unresolved)),
            };
            let value = known.or_else(|| entry.placeholder()).unwrap_or_else(|| {
                filled.guesses.push((entry.path.clone(), unknown(entry.source())));
                entry.stand_in()
            });
            entry.path.make(&mut filled.for_provider).into_iter().for_each(|place| *place = value.clone());
        }
        filled
    }

    /// A form of this spec, with a placeholder in the place of each stand-in.
    pub fn without_guesses(&self, for_provider: &Value) -> Value {
        let mut shown = for_provider.clone();
        for (path, placeholder) in &self.guesses {
            path.make(&mut shown).into_iter().for_each(|place| *place = json!(placeholder));
        }
        shown
    }
}

/// The entries as the user wrote them.
fn written(spec: &Value) -> Vec<ValueFrom> {
    Vec::deserialize(&spec["valuesFrom"]).unwrap_or_default()
}

/// The entries that can be filled, in the order to fill them, and what is wrong with the others.
pub(crate) fn entries(kind: &dyn AnyKind, spec: &Value) -> (Vec<Entry<'static>>, Vec<Error>) {
    match spec.get("valuesFrom") {
        Some(_) => checked(Schema::of_kind(kind).of_parameters(), kind.descriptor().references, spec),
        None => Default::default(),
    }
}

fn checked<'a>(schema: &'a Value, references: &'static [Reference], spec: &Value) -> (Vec<Entry<'a>>, Vec<Error>) {
    let each = written(spec).into_iter().map(|written| Entry::new(written, schema, references));
    let (mut entries, mut mistakes): (Vec<_>, Vec<_>) = each.partition_result();
    // The items that are added to a list must come in their order.
    entries.sort_by(|one, other| one.path.cmp(&other.path));
    let mut taken = spec["forProvider"].clone();
    entries.retain(|entry| entry.reserve(&mut taken).map_err(|mistake| mistakes.push(mistake)).is_ok());
    (entries, mistakes)
}

/// The managed resources that the entries name, each with whether the resource can be created before it. Then the
/// ConfigMaps and Secrets. An entry that has a mistake counts too, so that its source is not deleted first.
pub(crate) fn sources(kind: &dyn AnyKind, object: &Object) -> (Vec<(ValueSource, bool)>, Vec<Use>) {
    let (entries, _) = entries(kind, &object.spec);
    let (mut resources, mut keyed) = (Vec::new(), Vec::new());
    for ValueFrom { to, from } in written(&object.spec) {
        let reference = entries.iter().find(|entry| entry.to == to).and_then(Entry::plannable_as);
        let (namespace, name) = (object.key.namespace.clone(), from.name.clone());
        match from.key {
            _ if is_from_secret(&from) => keyed.push(Use::Secret { namespace, name }),
            Some(_) => keyed.push(Use::ConfigMap { namespace, name }),
            None => resources.push((from, reference.is_some_and(|reference| reference.late))),
        }
    }
    (resources, keyed)
}

/// `spec.forProvider` with the values that the object's status holds, for whoever cannot read the sources.
pub fn declared(kind: &dyn AnyKind, object: &Object) -> Value {
    as_stored(kind, object).for_provider
}

pub(crate) fn as_stored(kind: &dyn AnyKind, object: &Object) -> Filled {
    let (entries, _) = entries(kind, &object.spec);
    Filled::new(&object.spec, &entries, |entry| entry.stored_in(&object.status))
}

/// What [`windlass_contract::Kind::allows_deletion`] says of the object's spec.
pub(crate) fn allows_deletion(kind: &dyn AnyKind, object: &Object) -> Option<bool> {
    match kind.parse(&references::fill(kind.descriptor().references, &declared(kind, object), |_| None)) {
        Ok(declaration) => declaration.allows_deletion(),
        Err(_) => may_hide_data(object).then_some(false),
    }
}

/// The API server lets a spec with `valuesFrom` lack a required field. Such a spec cannot be parsed, so its resource
/// has to count as one that holds data.
pub(crate) fn may_hide_data(object: &Object) -> bool {
    object.spec.get("valuesFrom").is_some() && object.has_record()
}

/// Whether a field that a plan names is, holds or lies within the field at `path`.
pub(crate) fn touches(kind: &dyn AnyKind, field: &str, path: &str) -> bool {
    let is_near =
        |field: &str| FieldPath::new(field.split('[').next().unwrap_or(field)).overlaps(&FieldPath::new(path));
    is_near(field) || kind.spec_fields(field).iter().any(|field| is_near(field))
}

/// The source of the entry that decides a field of a plan, as in `key size of ConfigMap settings`.
pub fn source_of(kind: &dyn AnyKind, spec: &Value, field: &str) -> Option<String> {
    let (entries, _) = entries(kind, spec);
    entries.iter().find(|entry| touches(kind, field, &entry.path.outside_lists())).map(Entry::source)
}
