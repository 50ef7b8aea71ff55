//! Checks a value against the keywords of a structural schema, with messages that say how to correct it.

use std::collections::{HashMap, HashSet};
use std::net::{Ipv4Addr, Ipv6Addr};

use itertools::Itertools;
use regex::Regex;
use serde_json::{Map, Value};
use windlass_contract::references::is_unresolved;
use windlass_runtime::shorten;

const MAX_QUOTE_LENGTH: usize = 80;

/// What is wrong with a field, and what to do about it.
#[derive(Clone, Debug, PartialEq, derive_more::Display)]
#[display("{field}{}{problem}", if field.is_empty() { "" } else { ": " })]
pub struct FieldError {
    /// Such as `spec.rules[0].host`; empty for the whole object.
    pub field: String,
    pub problem: String,
}

impl FieldError {
    pub fn new(field: impl Into<String>, problem: impl Into<String>) -> Self {
        Self { field: field.into(), problem: problem.into() }
    }
}

thread_local! {
    static PATTERNS: std::cell::RefCell<HashMap<String, Option<Regex>>> = Default::default();
}

/// Unless the schema `is_complete`, an unknown field is an error only if it looks like a typo.
pub fn check(schema: &Value, value: &Value, is_complete: bool) -> Vec<FieldError> {
    let mut check = Validator { is_complete, errors: vec![] };
    check.value(schema, value, "");
    check.errors
}

/// The known word that was most likely meant, and whether it is close enough to be a typo.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<(&'a str, bool)> {
    let word = shorten(word, MAX_QUOTE_LENGTH).to_lowercase();
    let similarity = |other: &&str| strsim::jaro_winkler(&word, &other.to_lowercase());
    let best = known.into_iter().max_by(|one, other| similarity(one).total_cmp(&similarity(other)))?;
    Some((best, strsim::damerau_levenshtein(&word, &best.to_lowercase()) <= (word.len() / 4).clamp(1, 2)))
}

struct Validator {
    is_complete: bool,
    errors: Vec<FieldError>,
}

impl Validator {
    fn value(&mut self, schema: &Value, value: &Value, field: &str) {
        if value.as_str().is_some_and(is_unresolved) {
            return;
        }
        let problem =
            wrong_type(schema, value).or_else(|| wrong_size(schema, value)).or_else(|| wrong_format(schema, value));
        match (problem, value) {
            (Some(problem), _) => self.errors.push(FieldError::new(field, problem)),
            (None, Value::Object(fields)) => self.fields(schema, fields, field),
            (None, Value::Array(items)) => self.items(schema, items, field),
            (None, _) => {}
        }
    }

    fn fields(&mut self, schema: &Value, fields: &Map<String, Value>, within: &str) {
        let path = |key: &str| if within.is_empty() { key.to_owned() } else { format!("{within}.{key}") };
        let known = schema["properties"].as_object().filter(|_| schema["x-kubernetes-preserve-unknown-fields"] != true);
        let mut suggested = Vec::new();
        for (key, value) in fields {
            match (schema["properties"].get(key).or(schema.get("additionalProperties")), known) {
                (Some(inner), _) => self.value(inner, value, &path(key)),
                (None, Some(known)) => {
                    let Some((near, is_typo)) = nearest(key, known.keys().map(String::as_str)) else { continue };
                    let remedy = match parent_of(key, known) {
                        Some(parent) if !is_typo => format!("Move it under {parent}"),
                        _ if is_typo => format!("Did you mean {near}?"),
                        _ if self.is_complete => format!("Remove it; the nearest known one is {near}"),
                        _ => continue,
                    };
                    suggested.extend(is_typo.then_some(near));
                    self.errors.push(FieldError::new(path(key), format!("unknown field. {remedy}")));
                }
                (None, None) => {}
            }
        }
        let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let missing = required.filter(|key| !fields.contains_key(*key) && !suggested.contains(key));
        self.errors.extend(missing.map(|key| FieldError::new(path(key), "it is required. Add it")));
    }

    fn items(&mut self, schema: &Value, items: &[Value], within: &str) {
        let keys = schema["x-kubernetes-list-map-keys"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let (keys, mut seen) = (keys.collect_vec(), HashSet::new());
        for (index, item) in items.iter().enumerate() {
            let field = format!("{within}[{index}]");
            self.value(&schema["items"], item, &field);
            let identity = match schema["x-kubernetes-list-type"].as_str() {
                Some("map") => keys.iter().map(|key| format!("the {key} {}", quote(&item[key]))).join(" and "),
                Some("set") => format!("the value {}", quote(item)),
                _ => continue,
            };
            if !seen.insert(keys.iter().map(|key| &item[key]).chain(keys.is_empty().then_some(item)).collect_vec()) {
                self.errors.push(FieldError::new(field, format!("an earlier item has {identity} too. Keep one")));
            }
        }
    }
}

/// The sibling that has this key as a field, in case the key is indented too little.
fn parent_of<'a>(key: &str, known: &'a Map<String, Value>) -> Option<&'a String> {
    known.iter().find(|(_, inner)| inner["properties"].get(key).is_some()).map(|(parent, _)| parent)
}

fn quote(value: &Value) -> String {
    shorten(&value.to_string(), MAX_QUOTE_LENGTH)
}

/// The message never quotes the value, which may be a Secret's.
fn wrong_type(schema: &Value, value: &Value) -> Option<String> {
    let is_whole = value.is_i64() || value.is_u64();
    let (fits, wanted) = match schema["type"].as_str() {
        _ if schema["x-kubernetes-int-or-string"] == true => (is_whole || value.is_string(), "a whole number or text"),
        Some("string") => (value.is_string(), "text"),
        Some("integer") => (is_whole, "a whole number"),
        Some("number") => (value.is_number(), "a number"),
        Some("boolean") => (value.is_boolean(), "true or false"),
        Some("array") => (value.is_array(), "a list"),
        Some("object") => (value.is_object(), "a map"),
        _ => return None,
    };
    let found = match value {
        Value::Null => "empty",
        Value::Bool(_) => "true or false to YAML",
        Value::Number(_) if wanted == "a whole number" => "not one",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::Array(_) => "a list",
        Value::Object(_) => "a map",
    };
    let remedy = match (wanted, value) {
        ("text", Value::Null) => "Fill it in",
        ("text", _) => "Put it in quotes",
        ("a whole number" | "a number" | "true or false", Value::String(_)) => "Write it without quotes",
        ("a list", _) => "Start each item with a dash",
        _ => "Correct it",
    };
    (!fits).then(|| format!("it must be {wanted}, and is {found}. {remedy}"))
}

fn wrong_size(schema: &Value, value: &Value) -> Option<String> {
    let (size, [least, most], unit) = match value {
        Value::Number(number) => (number.as_f64()?, ["minimum", "maximum"], ""),
        Value::String(text) => (text.chars().count() as f64, ["minLength", "maxLength"], " characters"),
        Value::Array(items) => (items.len() as f64, ["minItems", "maxItems"], " items"),
        Value::Object(fields) => (fields.len() as f64, ["minProperties", "maxProperties"], " entries"),
        _ => return None,
    };
    let of_format = |limit: i32| (schema["format"] == "int32").then_some(f64::from(limit));
    let verb = if unit.is_empty() { "is" } else { "has" };
    let under =
        schema[least].as_f64().or(of_format(i32::MIN)).filter(|least| size < *least).map(|least| ("least", least));
    let over = schema[most].as_f64().or(of_format(i32::MAX)).filter(|most| size > *most).map(|most| ("most", most));
    under.or(over).map(|(end, limit)| format!("it {verb} {size}{unit}. Give at {end} {limit}"))
}

fn wrong_format(schema: &Value, value: &Value) -> Option<String> {
    if let Some(choices) = schema["enum"].as_array().filter(|choices| !choices.contains(value)) {
        let words = choices.iter().filter(|choice| !choice.is_null());
        let words = words.map(|choice| choice.as_str().map_or(choice.to_string(), String::from)).join(", ");
        return Some(format!("{} is not known. Give one of {words}", quote(value)));
    }
    let text = value.as_str()?;
    let wanted = match (schema["format"].as_str(), schema["pattern"].as_str()) {
        (Some("cidr"), _) if text.parse::<ipnet::IpNet>().is_err() => "a range such as 10.0.0.0/16".into(),
        (Some("ipv4"), _) if text.parse::<Ipv4Addr>().is_err() => "an IPv4 address".into(),
        (Some("ipv6"), _) if text.parse::<Ipv6Addr>().is_err() => "an IPv6 address".into(),
        (_, Some(pattern)) if !matches(pattern, text) => format!("a value that matches {pattern}"),
        _ => return None,
    };
    Some(format!("{} will not do. Give {wanted}", quote(value)))
}

fn matches(pattern: &str, text: &str) -> bool {
    PATTERNS.with_borrow_mut(|known| {
        let compiled = known.entry(pattern.into()).or_insert_with(|| Regex::new(pattern).ok());
        compiled.as_ref().is_none_or(|compiled| compiled.is_match(text))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn errors(value: Value, is_complete: bool) -> Vec<String> {
        let port =
            json!({"type": "object", "properties": {"port": {"type": "integer", "format": "int32", "minimum": 1}}});
        let schema = json!({"type": "object", "required": ["region"], "properties": {
            "region": {"type": "string", "pattern": "^[a-z]+$"},
            "tags": {"type": "object", "additionalProperties": {"type": "string"}},
            "inner": {"type": "object", "properties": {"versioning": {"enum": ["Enabled", null]}}},
            "ports": {"type": "array", "items": port, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["port"]},
        }});
        check(&schema, &value, is_complete).iter().map(FieldError::to_string).collect()
    }

    #[test]
    fn an_unknown_field_gets_the_nearest_known_one_and_no_second_error() {
        assert_eq!(errors(json!({"regoin": "a"}), true), ["regoin: unknown field. Did you mean region?"]);
        assert_eq!(
            errors(json!({"region": "a", "versioning": 1}), true),
            ["versioning: unknown field. Move it under inner"]
        );
    }

    #[test]
    fn a_built_in_kind_may_have_fields_that_are_newer_than_this_release() {
        let newer = json!({"region": "a", "trafficDistribution": 1});
        assert_eq!((errors(newer.clone(), false).len(), errors(newer, true).len()), (0, 1));
    }

    #[test]
    fn each_keyword_says_what_to_do() {
        let value = json!({"region": "A", "tags": {"a.b": 1}, "inner": {"versioning": "on"}, "ports": [{"port": 0}, {"port": 0}]});
        let expected = [
            "inner.versioning: \"on\" is not known. Give one of Enabled",
            "ports[0].port: it is 0. Give at least 1",
            "ports[1].port: it is 0. Give at least 1",
            "ports[1]: an earlier item has the port 0 too. Keep one",
            "region: \"A\" will not do. Give a value that matches ^[a-z]+$",
            "tags.a.b: it must be text, and is a number. Put it in quotes",
        ];
        assert_eq!(errors(value, true), expected);
    }
}
