//! A manifest to start from: the required fields with placeholders, and the other fields as comments.

use itertools::Itertools;
use serde_json::{Value, json};

use super::catalogue::names;
use super::crd_fields::describe;
use super::fields::{FORCE_DESTROY, REGION, SECRET_REF, TAGS, field_name};
use super::node::{Form, Node, join};
use super::placeholder::{self, EXAMPLE};
use super::resource_type::ResourceType;
use super::secrets::is_secret;

/// A recursive schema may require itself.
const DEEPEST: usize = 12;
const INDENT: &str = "    ";

pub fn starting_manifest(type_name: &str) -> Option<String> {
    let type_ = ResourceType::read(type_name)?;
    let (root, kind) = (type_.root(), names(type_.name));
    let mut set = vec![];
    let mut others = vec![];
    if !type_.is_global {
        set.push(format!("{REGION}: us-east-1"));
    }
    if type_.tagging.is_some() {
        others.push(format!("{TAGS}: {{team: {EXAMPLE}}}"));
    }
    if type_.holds_data {
        others.extend(["# Lets deletion destroy the resource and its data.".into(), format!("{FORCE_DESTROY}: true")]);
    }
    for (name, node) in root.fields().into_iter().filter(|(name, _)| type_.is_field(name)) {
        let (field, value) = entry(&type_, "", name, &node, 0);
        // The object's name does for the resource's, unless the type wants another form.
        let is_needed = match type_.name_property.as_deref() == Some(name) {
            true => value != EXAMPLE,
            false => root.is_required(name),
        };
        let lines = if is_needed { &mut set } else { &mut others };
        let description = describe(&type_, &node, name);
        lines.extend((!description.is_empty()).then(|| format!("# {description}")));
        lines.extend(serde_saphyr::to_string(&json!({field: value})).ok()?.lines().map(String::from));
    }
    let empty = if set.is_empty() { " {}" } else { "" };
    let fields = set.iter().map(|line| format!("{INDENT}{line}\n")).join("");
    let comments = others.iter().map(|line| format!("{INDENT}# {line}\n")).join("");
    let provider = type_.name.to_lowercase().replace("::", "-");
    let (api_version, kind) = (kind.resource.api_version, kind.resource.kind);
    Some(format!(
        "# This turns the type on. Apply it first, and wait until `kubectl get providers` shows it as healthy.
apiVersion: pkg.windlass.dev/v1beta1
kind: Provider
metadata:
  name: {provider}
spec:
  types: [\"{type_name}\"]
---
# The values are placeholders. `kubectl explain` describes the fields within these.
apiVersion: {api_version}
kind: {kind}
metadata:
  name: {EXAMPLE}
spec:
  forProvider:{empty}
{fields}{comments}"
    ))
}

/// The field for the property `name` of the object at `parent`, and its placeholder.
fn entry(type_: &ResourceType, parent: &str, name: &str, node: &Node, depth: usize) -> (String, Value) {
    let (field, path) = (field_name(type_, parent, name), join(parent, name));
    match is_secret(type_, &path, node) {
        true => (format!("{field}{SECRET_REF}"), json!({"name": EXAMPLE, "key": field})),
        false => (field, value(type_, &path, node, depth)),
    }
}

fn value(type_: &ResourceType, path: &str, node: &Node, depth: usize) -> Value {
    let least = |keyword: &str| node.keyword(keyword).and_then(Value::as_u64).unwrap_or(1).max(1) as usize;
    let inner = |node: Option<Node>| node.map_or(json!({}), |node| value(type_, path, &node, depth + 1));
    if let Some(first) = node.keyword("enum").and_then(|choices| choices.get(0)) {
        return first.clone();
    }
    match node.form() {
        _ if depth > DEEPEST => json!({}),
        Form::Any => json!({}),
        Form::Boolean => json!(false),
        Form::String => placeholder::text(path, node).into(),
        Form::Integer | Form::Number => placeholder::number(node),
        Form::List => vec![inner(node.items()); least("minItems")].into(),
        Form::Map => (1..=least("minProperties")).map(|at| (format!("key{at}"), inner(node.values()))).collect(),
        Form::Object => (node.fields().into_iter())
            .filter(|(name, _)| node.is_required(name) && type_.is_field(&join(path, name)))
            .map(|(name, inner)| entry(type_, path, name, &inner, depth + 1))
            .collect(),
    }
}
