//! Splits a document into the values that are compared, remembered and patched one by one.
//!
//! A leaf is a plain value, a whole list or a whole document. An index into a list would miss, because AWS reorders lists.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::Value;
use windlass_contract::Context;

use crate::access::items;
use crate::cloud_control::compare::property::Property;
use crate::cloud_control::compare::{choice, decoded, lists};
use crate::cloud_control::fields::{SECRET_REF, field_name, to_spec};
use crate::cloud_control::node::{Form, join};
use crate::cloud_control::resource_type::ResourceType;

#[derive(Clone)]
pub struct Leaf {
    pub property: Property,
    /// The way to it in AWS's document.
    pub keys: Vec<String>,
    /// Its path under `forProvider`.
    pub field: String,
    pub value: Value,
}

impl Leaf {
    pub fn root(type_: &'static ResourceType, document: Value) -> Self {
        Self { property: Property::root(type_), keys: vec![], field: String::new(), value: document }
    }

    pub fn children(&self) -> impl Iterator<Item = Self> {
        self.value.as_object().into_iter().flatten().map(|(key, value)| {
            let property = self.property.child(key);
            let name = match property.is_field {
                true => field_name(property.type_, &self.property.path, key),
                false => key.clone(),
            };
            let field = join(&self.field, &name) + if property.is_secret() { SECRET_REF } else { "" };
            Self { property, keys: [&self.keys[..], std::slice::from_ref(key)].concat(), field, value: value.clone() }
        })
    }

    /// Whether its keys are declared one by one.
    pub fn has_fields(&self) -> bool {
        let only_objects = || self.property.node.as_ref().is_some_and(|node| node.types().into_iter().eq(["object"]));
        self.value.is_object()
            && match self.property.form() {
                Form::Object | Form::Map => true,
                _ => self.property.holds_settings() && only_objects(),
            }
    }

    /// The leaves under this object. `fields` gets the path of all that is declared, with the objects on the way.
    pub fn split(&self, fields: &mut BTreeSet<String>) -> Vec<Self> {
        let mut leaves = Vec::new();
        for child in self.children() {
            fields.insert(child.field.clone());
            fields.extend(child.named_items(&child.value).map(|(field, _)| field));
            let inner = if child.has_fields() { child.split(fields) } else { vec![] };
            // A choice is written whole, so that it takes the place of the former one.
            let is_leaf = inner.is_empty() || child.value.as_object().and_then(choice).is_some();
            leaves.extend(if is_leaf { vec![child] } else { inner });
        }
        leaves
    }

    /// The items of a list whose items are declared one by one, each with its path.
    pub fn named_items<'a>(&self, list: &'a Value) -> impl Iterator<Item = (String, &'a Value)> {
        let key_fields = if list.is_array() { lists::key_fields(&self.property) } else { vec![] };
        let named = if key_fields.is_empty() { &[][..] } else { items(list) };
        named.iter().map(move |item| (join(&self.field, &lists::key_of(&key_fields, item)), item))
    }

    /// What another document has in this place.
    pub fn value_in(&self, document: &Value) -> Value {
        let Some((first, rest)) = self.keys.split_first() else { return document.clone() };
        rest.iter().fold(document[first].clone(), |value, key| decoded(&value)[key].clone())
    }

    /// Whether no update can change it.
    pub fn is_fixed(&self) -> bool {
        let Property { type_, path, .. } = &self.property;
        let are_fixed_tags = type_.tagging.as_ref().is_some_and(|it| it.property == *path && !it.is_updatable);
        self.property.is_create_only() || type_.is_fixed(path) || are_fixed_tags
    }

    /// Whether AWS never returns it, or a part of it.
    pub fn has_write_only(&self) -> bool {
        let Property { type_, path, .. } = &self.property;
        let may_have = self.property.is_write_only() || type_.write_only.under(path).next().is_some();
        may_have && !self.property.find(&self.value, &Property::is_write_only).is_empty()
    }

    /// What an update sends in the place of `live`.
    pub fn to_send(&self, context: &Context, live: &Value) -> Value {
        // AWS refuses a create-only value that its own read does not show, even if that has not changed.
        let mut value = self.property.without(&self.value, &|it| it.is_create_only() && it.is_write_only());
        // Leaving out a create-only value that AWS has chosen would count as a change of it.
        let settable = self.property.without(live, &|it| it.is_read_only() || it.is_secret());
        self.property.fill(&mut value, &settable, &Property::is_create_only);
        // The items that were never declared stay. They come last, because a secret is put in by its index.
        let declared = self.named_items(&self.value).map(|(field, _)| field).collect_vec();
        let is_foreign = |field: &String| !declared.contains(field) && !context.memory.managed.contains(field);
        if let Some(all) = value.as_array_mut() {
            all.extend(self.named_items(&settable).filter(|(field, _)| is_foreign(field)).map(|(_, it)| it.clone()));
        }
        value
    }

    /// A value for this place, as a spec spells it.
    pub fn spelt(&self, value: &Value) -> Value {
        let Property { type_, path, node, .. } = &self.property;
        node.as_ref().map_or_else(|| value.clone(), |node| to_spec(type_, path, node, value))
    }
}

pub fn pointer(keys: &[String]) -> String {
    keys.iter().map(|key| format!("/{}", key.replace('~', "~0").replace('/', "~1"))).join("")
}

/// Sets a value, and makes the objects on the way to it.
pub fn put(document: &mut Value, keys: &[String], value: Value) {
    let place = keys.iter().fold(document, |holder, key| {
        if !holder.is_object() {
            *holder = Value::Null;
        }
        &mut holder[key]
    });
    *place = value;
}
