//! A place in a resource's properties, with what the schema says about it.

use serde_json::Value;

use crate::cloud_control::node::{Form, Node, join};
use crate::cloud_control::resource_type::ResourceType;
use crate::cloud_control::secrets::is_secret;

/// A collection with such a name holds settings, and AWS fills in those that are left out.
const SETTINGS: [&str; 5] = ["Attributes", "Options", "Parameters", "Properties", "Settings"];

#[derive(Clone)]
pub struct Property {
    pub type_: &'static ResourceType,
    pub path: String,
    /// It is `None` inside JSON that the schema does not describe.
    pub node: Option<Node<'static>>,
    /// It is a named field of an object, and not an item or an entry.
    pub is_field: bool,
}

impl Property {
    pub fn root(type_: &'static ResourceType) -> Self {
        Self { type_, path: String::new(), node: Some(type_.root()), is_field: false }
    }

    pub fn child(&self, key: &str) -> Self {
        let (node, form) = (self.node.as_ref(), self.form());
        let (path, node) = match form {
            Form::Map => (self.path.clone(), node.and_then(Node::values)),
            _ => (join(&self.path, key), node.and_then(|node| node.field(key))),
        };
        Self { type_: self.type_, path, node, is_field: form == Form::Object }
    }

    pub fn item(&self) -> Self {
        let node = self.node.as_ref().and_then(Node::items);
        Self { type_: self.type_, path: self.path.clone(), node, is_field: false }
    }

    pub fn form(&self) -> Form {
        self.node.as_ref().map_or(Form::Any, Node::form)
    }

    pub fn keyword(&self, name: &str) -> Option<&'static Value> {
        self.node.as_ref()?.keyword(name)
    }

    /// Whether the schema's name for it has one of these endings. A key that the user chose has none.
    pub fn is_called(&self, endings: &[&str]) -> bool {
        self.node.is_some() && endings.iter().any(|ending| self.path.ends_with(ending))
    }

    pub fn holds_settings(&self) -> bool {
        self.is_called(&SETTINGS)
    }

    /// Whether each of its keys is declared by itself. Any other object is one document, such as a filter.
    pub fn has_fields(&self) -> bool {
        let is_described = |node: &Node| node.field_names().next().is_some() || node.values().is_some();
        self.node.as_ref().is_some_and(is_described) || self.holds_settings()
    }

    pub fn is_secret(&self) -> bool {
        self.is_field && self.node.as_ref().is_some_and(|node| is_secret(self.type_, &self.path, node))
    }

    pub fn is_read_only(&self) -> bool {
        self.type_.read_only.covers(&self.path)
    }

    pub fn is_write_only(&self) -> bool {
        self.type_.write_only.covers(&self.path)
    }

    /// Cloud Control never changes a part of the identifier, whether or not the schema marks it.
    pub fn is_create_only(&self) -> bool {
        self.type_.create_only.covers(&self.path) || self.type_.identifier.contains(&self.path)
    }

    /// The outermost parts of the value that pass the test.
    pub fn find<'a>(&self, value: &'a Value, test: &impl Fn(&Self) -> bool) -> Vec<(Self, &'a Value)> {
        match value {
            _ if test(self) => vec![(self.clone(), value)],
            Value::Object(fields) => fields.iter().flat_map(|(key, inner)| self.child(key).find(inner, test)).collect(),
            Value::Array(items) => items.iter().flat_map(|inner| self.item().find(inner, test)).collect(),
            _ => vec![],
        }
    }

    /// The value without the fields that pass the test.
    pub fn without(&self, value: &Value, test: &impl Fn(&Self) -> bool) -> Value {
        match value {
            Value::Object(fields) => (fields.iter().map(|(key, inner)| (key, self.child(key), inner)))
                .filter(|(_, child, _)| !test(child))
                .map(|(key, child, inner)| (key.clone(), child.without(inner, test)))
                .collect(),
            Value::Array(items) => items.iter().map(|inner| self.item().without(inner, test)).collect(),
            _ => value.clone(),
        }
    }

    /// Gives `value` the fields of `source` that it lacks and that pass the test.
    pub fn fill(&self, value: &mut Value, source: &Value, test: &impl Fn(&Self) -> bool) {
        match (value, source) {
            (Value::Object(fields), Value::Object(others)) => {
                for (key, other) in others {
                    let child = self.child(key);
                    match fields.get_mut(key) {
                        Some(inner) => child.fill(inner, other, test),
                        None if test(&child) => drop(fields.insert(key.clone(), other.clone())),
                        None => {}
                    }
                }
            }
            (Value::Array(items), Value::Array(others)) => {
                for item in items {
                    if let Some(other) = most_like(others, item) {
                        self.item().fill(item, other, test);
                    }
                }
            }
            _ => {}
        }
    }
}

/// The item that has the most fields in common with this one, if it has any.
pub fn most_like<'a>(items: &'a [Value], item: &Value) -> Option<&'a Value> {
    let likeness =
        |other: &&Value| item.as_object().into_iter().flatten().filter(|(key, value)| other[*key] == **value).count();
    items.iter().max_by_key(likeness).filter(|other| likeness(other) > 0)
}
