//! Finds the fields that have left the spec, and what sets each back to its default.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use windlass_contract::Context;

use super::leaves::Leaf;
use super::warnings::Warnings;
use crate::cloud_control::compare::property::Property;
use crate::cloud_control::compare::{Comparison, is_empty};

pub struct Reset {
    /// It has the live value.
    pub leaf: Leaf,
    /// Without one, the property is removed and AWS chooses.
    pub default: Option<Value>,
}

/// `live` is an object of the resource, and `declared` has the paths that the spec still holds.
pub fn find(context: &Context, live: &Leaf, declared: &BTreeSet<String>) -> Vec<Reset> {
    let (type_, mut resets) = (live.property.type_, Vec::new());
    for leaf in live.children().filter(|leaf| context.memory.managed.contains(&leaf.field) && !leaf.is_fixed()) {
        let Leaf { property, value, .. } = &leaf;
        let is_required =
            live.property.node.iter().any(|node| leaf.keys.last().is_some_and(|key| node.is_required(key)));
        let is_own = type_.name_property.as_ref() == Some(&property.path)
            || type_.tagging.as_ref().is_some_and(|tagging| tagging.property == property.path);
        // Leaving a protection out lifts nothing. That takes an explicit false.
        let must_stay = || {
            Warnings::between(context, property, value, &Value::Null).lifts_protection
                || !property.find(value, &Property::is_create_only).is_empty()
        };
        // The keys of a map, and the settings in a list, may have been declared by somebody else.
        let is_shared =
            || leaf.children().any(|it| !it.property.is_field && !context.memory.managed.contains(&it.field));
        if is_own {
            continue;
        }
        if declared.contains(&leaf.field) || is_required || must_stay() || (leaf.has_fields() && is_shared()) {
            resets.extend(if leaf.has_fields() { find(context, &leaf, declared) } else { vec![] });
            continue;
        }
        let others = || Leaf { value: json!([]), ..leaf.clone() }.to_send(context, value);
        let default = match leaf.named_items(value).next() {
            Some(_) => Some(others()).filter(|others| !is_empty(others)),
            None => property.keyword("default").filter(|it| !it.is_null() && !it.is_object()).cloned(),
        };
        let is_default = match &default {
            Some(Value::Array(others)) if value.as_array().is_some_and(|all| all.len() != others.len()) => false,
            Some(default) => Comparison::new(context).is_same(property, default, value),
            None => !value.is_object() && is_empty(value),
        };
        resets.extend((!is_default).then_some(Reset { leaf, default }));
    }
    resets
}
