//! Shows how two values differ, field by field.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use crate::Difference;

/// The leaves at which two values differ. Both must already be in canonical form.
///
/// Maps on both sides are followed key by key. Anything else is shown whole, and null as no value.
pub fn between<T: Serialize + ?Sized>(field: &str, actual: &T, desired: &T) -> Vec<Difference> {
    let mut differences = Vec::new();
    collect(field, &to_value(actual), &to_value(desired), &mut differences);
    differences
}

pub fn one(field: &str, actual: Option<&str>, desired: Option<&str>) -> Vec<Difference> {
    vec![Difference { field: field.into(), actual: actual.map(Into::into), desired: desired.map(Into::into) }]
}

fn to_value<T: Serialize + ?Sized>(value: &T) -> Value {
    // Only a map with composite keys fails, and no API type has one.
    serde_json::to_value(value).unwrap_or_default()
}

fn collect(field: &str, actual: &Value, desired: &Value, differences: &mut Vec<Difference>) {
    match (actual, desired) {
        _ if actual == desired => {}
        (Value::Object(actual_fields), Value::Object(desired_fields)) => {
            for key in actual_fields.keys().chain(desired_fields.keys()).collect::<BTreeSet<_>>() {
                collect(&format!("{field}.{key}"), &actual[key], &desired[key], differences);
            }
        }
        _ => differences.push(Difference { field: field.into(), actual: show(actual), desired: show(desired) }),
    }
}

fn show(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn maps_are_followed_and_lists_shown_whole() {
        let actual = json!({"same": 1, "gone": "x", "deep": {"list": [1, 2]}});
        let desired = json!({"same": 1, "new": true, "deep": {"list": [2]}});
        let expected = [
            one("f.deep.list", Some("[1,2]"), Some("[2]")),
            one("f.gone", Some("x"), None),
            one("f.new", None, Some("true")),
        ];
        assert_eq!(between("f", &actual, &desired), expected.concat());
        assert_eq!(between("f", &actual, &actual), []);
    }
}
