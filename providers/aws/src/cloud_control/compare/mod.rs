//! Compares a declared value with the one that AWS returns, by meaning. What is not declared is not compared.

pub mod lists;
pub mod property;
#[cfg(test)]
mod tests;
mod text;

use std::borrow::Cow;

use itertools::Itertools;
use serde_json::{Map, Value};
use windlass_contract::Context;

use self::lists::Order;
use self::property::{Property, most_like};
use super::resource_type::as_text;
use crate::access::items;
use crate::arn::Arn;
use crate::partition::Partition;

/// AWS leaves out a property that has one of these values, unless the schema gives it another default.
const UNSET: [&str; 6] = ["", "0", "disabled", "false", "none", "off"];

#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    context: &'a Context,
    /// Any list or document may hold more than is declared.
    allows_additions: bool,
}

impl<'a> Comparison<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, allows_additions: false }
    }

    pub fn allowing_additions(self) -> Self {
        Self { allows_additions: true, ..self }
    }

    pub fn is_same(self, at: &Property, declared: &Value, live: &Value) -> bool {
        if declared == live || at.is_write_only() {
            return true;
        }
        if live.is_null() {
            return self.may_be_left_out(at, declared);
        }
        let (declared, live) = (decoded(declared), decoded(live));
        if let Some(policy) = policy(self.context, &declared) {
            return Some(policy) == self::policy(self.context, &live);
        }
        match (&*declared, &*live) {
            (Value::Object(declared), Value::Object(live)) => self.is_same_object(at, declared, live),
            (declared, live) if is_empty(declared) && is_empty(live) => true,
            // A property that takes a document may return it as YAML.
            (Value::Object(_), Value::String(text)) | (Value::String(text), Value::Object(_)) => {
                let Ok(parsed @ Value::Object(_)) = serde_saphyr::from_str::<Value>(text) else { return false };
                if declared.is_object() {
                    self.is_same(at, &declared, &parsed)
                } else {
                    self.is_same(at, &parsed, &live)
                }
            }
            (Value::Array(_), _) | (_, Value::Array(_)) => self.is_same_list(at, items(&declared), items(&live)),
            (Value::Object(_) | Value::Null, _) | (_, Value::Object(_)) => false,
            (declared, live) => text::is_same(self.context, at, declared, live),
        }
    }

    fn may_be_left_out(self, at: &Property, declared: &Value) -> bool {
        match (&*decoded(declared), at.keyword("default")) {
            (declared, _) if at.is_write_only() || is_empty(declared) => true,
            (Value::Object(fields), _) => fields.iter().all(|(key, inner)| self.may_be_left_out(&at.child(key), inner)),
            (declared, Some(default)) if !default.is_null() => self.is_same(at, declared, default),
            (Value::Array(_), _) => false,
            // In a document, such as a filter, false is a value like any other.
            (declared, _) => at.node.is_some() && UNSET.contains(&as_text(declared).to_lowercase().as_str()),
        }
    }

    fn is_same_object(self, at: &Property, declared: &Map<String, Value>, live: &Map<String, Value>) -> bool {
        let mut added = live.iter().filter(|(key, _)| !declared.contains_key(*key));
        if choice(declared).is_some_and(|key| !live.contains_key(key)) && live.values().any(Value::is_object) {
            return false;
        }
        (self.allows_additions || at.has_fields() || added.all(|(key, value)| is_empty(value) || is_reserved(key)))
            && declared.iter().all(|(key, it)| self.is_same(&at.child(key), it, live.get(key).unwrap_or(&Value::Null)))
    }

    fn is_same_list(self, at: &Property, declared: &[Value], live: &[Value]) -> bool {
        let (item, is_open) = (at.item(), self.allows_additions || !lists::key_fields(at).is_empty());
        let matches = |declared: &Value, live: &Value| self.is_same(&item, declared, live);
        let live = live.iter().filter(|item| !item["Key"].as_str().is_some_and(is_reserved)).collect_vec();
        match lists::order(at, declared) {
            _ if declared.len() > live.len() || (declared.len() < live.len() && !is_open) => false,
            Order::Counts if !is_open => declared.iter().zip(live).all(|(declared, live)| matches(declared, live)),
            _ => lists::can_pair(&declared.iter().collect_vec(), &live, &matches),
        }
    }

    /// Whether no spelling can explain the difference: a switch or a keyword has another value, or an item is missing.
    /// AWS may round a number, so the caller says whether another number counts.
    pub fn contradicts(self, at: &Property, declared: &Value, live: &Value, numbers_count: bool) -> bool {
        if is_empty(live) || self.is_same(at, declared, live) {
            return false;
        }
        match (&*decoded(declared), &*decoded(live)) {
            (Value::Object(fields), live @ Value::Object(_)) => {
                choice(fields).is_some()
                    || fields.iter().any(|(key, it)| self.contradicts(&at.child(key), it, &live[key], numbers_count))
            }
            (Value::Array(declared), Value::Array(live)) => {
                let item = at.item();
                let mut unmatched = declared.iter().filter(|it| !live.iter().any(|live| self.is_same(&item, it, live)));
                declared.iter().unique().count() > live.len()
                    || unmatched.any(|it| {
                        let other = most_like(live, it).or(live.first());
                        other.is_some_and(|other| self.contradicts(&item, it, other, numbers_count))
                    })
            }
            (declared, live) => {
                let is_switch = |value: &Value| ["true", "false"].contains(&as_text(value).as_str());
                (is_switch(declared) && is_switch(live))
                    || (declared.is_number() && numbers_count)
                    || at.keyword("enum").is_some_and(|keywords| items(keywords).contains(live))
            }
        }
    }

    /// A form that does not change with the layout of JSON, with what AWS decides, or with the order of these lists.
    pub fn canonical(self, at: &Property, value: &Value, sorted: &[Order]) -> Value {
        let value = decoded(value);
        policy(self.context, &value).unwrap_or_else(|| match &*value {
            Value::Object(fields) => (fields.iter().map(|(key, inner)| (key, at.child(key), inner)))
                .filter(|(_, child, _)| !child.is_read_only())
                .map(|(key, child, inner)| (key.clone(), self.canonical(&child, inner, sorted)))
                .collect(),
            Value::Array(items) => {
                let item = at.item();
                let mut all = items.iter().map(|inner| self.canonical(&item, inner, sorted)).collect_vec();
                if sorted.contains(&lists::order(at, items)) {
                    all.sort_by_cached_key(Value::to_string);
                }
                all.into()
            }
            plain => as_text(plain).into(),
        })
    }
}

/// The object or the list that a text holds as JSON, or else the value itself.
pub fn decoded(value: &Value) -> Cow<'_, Value> {
    let text = value.as_str().filter(|text| text.trim_start().starts_with(['{', '[']));
    text.and_then(|text| serde_json::from_str(text).ok()).map_or(Cow::Borrowed(value), Cow::Owned)
}

/// The canonical form of an IAM policy. Returns `None` for any other value.
pub fn policy(context: &Context, value: &Value) -> Option<Value> {
    if !items(&value["Statement"]).iter().any(|statement| statement["Effect"].is_string()) {
        return None;
    }
    // API Gateway writes out the ARN of the API itself, which its policy may abbreviate.
    let own_api = Arn::new(context, "execute-api", &format!("{}/", context.name)).to_string();
    let text = value.to_string().replace(&own_api, "execute-api:/");
    let mut policy = crate::policy::canonical(&text, Partition::of(&context.region).id).ok()?;
    // Some services give a policy an id.
    policy.as_object_mut()?.remove("Id");
    Some(policy)
}

/// The key of an object such as `{"Allow": {}}`, which chooses one of several options by naming it.
pub fn choice(fields: &Map<String, Value>) -> Option<&str> {
    let (key, value) = fields.iter().exactly_one().ok()?;
    value.as_object().is_some_and(Map::is_empty).then_some(key.as_str())
}

pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.values().all(is_empty),
        _ => false,
    }
}

/// AWS puts tags of its own on a resource, wherever the type keeps them.
fn is_reserved(key: &str) -> bool {
    key.starts_with("aws:")
}
