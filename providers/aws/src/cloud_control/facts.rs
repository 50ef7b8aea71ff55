//! What a resource reports: `status.atProvider`, the connection details, and what tells it from a later namesake.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};

use super::fields::{spec_path, to_spec};
use super::resource_type::{ResourceType, as_text, value_at};
use super::secrets::is_secret;
use crate::arn::Arn;

/// The paths of the properties that `status.atProvider` shows: what AWS decides, and what names the resource.
pub fn paths(type_: &ResourceType) -> impl Iterator<Item = &str> {
    type_.read_only.iter().chain(&type_.identifier).chain(&type_.name_property).map(String::as_str).unique()
}

/// It always has `arn` if the resource has one, whatever the type calls it.
pub fn at_provider(type_: &ResourceType, properties: &Value) -> Value {
    let mut shown = json!({});
    for path in paths(type_).filter(|path| !value_at(properties, path).is_null()) {
        *path.split('.').fold(&mut shown, |value, name| &mut value[name]) = value_at(properties, path).clone();
    }
    let mut facts = to_spec(type_, "", &type_.root(), &shown);
    if let Some(arn) = arn(type_, properties).filter(|_| facts["arn"].is_null()) {
        facts["arn"] = arn.into();
    }
    facts
}

/// The resource's own ARN. Some types report those of other resources too.
pub fn arn<'a>(type_: &ResourceType, properties: &'a Value) -> Option<&'a str> {
    let kind = type_.kind().to_lowercase();
    let is_own = |name: &&String| {
        let (name, is_identifier) = (name.to_lowercase(), type_.identifier == [name.as_str()]);
        let stem = name.strip_suffix("arn");
        is_identifier || stem.is_some_and(|stem| kind.ends_with(stem) || stem.ends_with(&kind) || stem == "resource")
    };
    let values = type_.read_only.iter().filter(is_own).filter_map(|name| properties[name].as_str());
    values.into_iter().find(|value| Arn::parse(value).is_some())
}

/// The facts that are plain values, with the secrets that AWS generates.
pub fn connection(type_: &ResourceType, properties: &Value) -> BTreeMap<String, String> {
    let plain = paths(type_).filter_map(|path| match value_at(properties, path) {
        Value::Null | Value::Array(_) | Value::Object(_) => None,
        value => Some((path, as_text(value))),
    });
    let is_generated = |path: &str| {
        type_.read_only.covers(path) || type_.root().at(path).is_none_or(|node| !is_secret(type_, path, &node))
    };
    let arn = arn(type_, properties).map(|arn| ("arn".to_owned(), arn.to_owned()));
    plain
        .filter(|(path, _)| is_generated(path))
        .map(|(path, value)| (spec_path(type_, path), value))
        .chain(arn)
        .collect()
}

/// The identifier as the properties spell it, if they have all its parts.
pub fn identifier(type_: &ResourceType, properties: &Value) -> Option<String> {
    let parts = type_.identifier.iter().map(|part| Some(value_at(properties, part)).filter(|it| !it.is_null()));
    Some(parts.collect::<Option<Vec<_>>>()?.into_iter().map(as_text).join("|"))
}

/// Whether the identifier ends in the resource's name, as a topic's ARN does. A later namesake then gets it too.
pub fn is_made_of_name(type_: &ResourceType, identifier: &str, properties: &Value) -> bool {
    let name = type_.name_property.as_ref().and_then(|name| properties[name].as_str());
    let start = name.and_then(|name| identifier.strip_suffix(name));
    start.is_some_and(|start| start.is_empty() || start.ends_with([':', '/', '|']))
}

/// When the resource was created, if the type reports that. It tells a resource from a later one of the same name.
pub fn creation_time(type_: &ResourceType, properties: &Value) -> Option<String> {
    const NAMES: [&str; 6] = ["CreatedAt", "CreatedTime", "CreateTime", "CreationDate", "CreationTime", "CreatedDate"];
    let reported = NAMES.into_iter().filter(|name| type_.read_only.covers(name)).map(|name| &properties[name]);
    reported.into_iter().find(|time| !time.is_null()).map(as_text)
}
