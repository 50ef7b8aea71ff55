//! Shorthands for declaring API types.

use serde_json::{Value, json};

pub(crate) const OBJECT_NAME: &str = r"^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$";

/// Declares structs as Kubernetes spells them: camelCase, with unset fields left out.
macro_rules! objects {
    ($($item:item)*) => {$(
        #[serde_with::skip_serializing_none]
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

/// Declares enums that Windlass branches on. A value that only passes through to the cloud is a
/// string with an `enum` in its schema, so that the same type can hold whatever the cloud reports.
macro_rules! choices {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $item
    )*};
}

/// An `x-kubernetes-validations` list, from pairs of a CEL rule and its message.
pub(crate) fn rules(rules: &[(&str, &str)]) -> Value {
    rules.iter().map(|(rule, message)| json!({"rule": rule, "message": message})).collect()
}

/// The rule for a field that the cloud cannot change in place.
pub(crate) fn fixed(field: &str) -> Value {
    let message = format!("{field} cannot be changed in place; declare a second object and remove this one");
    rules(&[("self == oldSelf", &message)])
}

/// A field's name as a CEL rule spells it.
pub fn cel_name(field: &str) -> String {
    const RESERVED: &str = "as break const continue else false for function if import in let loop namespace null package \
        return true var void while";
    match RESERVED.split(' ').any(|word| word == field) {
        true => format!("__{field}__"),
        false => field
            .replace("__", "__underscores__")
            .replace('.', "__dot__")
            .replace('-', "__dash__")
            .replace('/', "__slash__"),
    }
}

/// A CEL expression that counts how many of the fields are set.
pub(crate) fn count_set(fields: &[&str]) -> String {
    let terms: Vec<_> = fields.iter().map(|field| format!("(has(self.{}) ? 1 : 0)", cel_name(field))).collect();
    terms.join(" + ")
}

pub(crate) fn exactly_one_of(fields: &[&str]) -> Value {
    let message = format!("set exactly one of {}", fields.join(", "));
    rules(&[(&format!("{} == 1", count_set(fields)), &message)])
}

/// A string of bounded length, for the items of lists and the values of maps.
pub(crate) fn text(max_length: u32) -> Value {
    json!({"type": "string", "maxLength": max_length})
}

pub(crate) fn matching(max_length: u32, pattern: &str) -> Value {
    json!({"type": "string", "maxLength": max_length, "pattern": pattern})
}

pub(crate) fn cidr() -> Value {
    json!({"type": "string", "maxLength": 49, "format": "cidr"})
}
