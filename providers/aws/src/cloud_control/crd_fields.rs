//! Turns a type's properties into the structural schema of its fields in `forProvider`.
//!
//! The schema cannot require every field that AWS does. `required.rs` reports the others.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use serde_json::{Map, Value, json};
use windlass_crds::aws::generated;

use super::crd_patterns;
use super::fields::{SECRET_REF, field_name};
use super::node::{Form, Node, join};
use super::resource_type::ResourceType;
use super::secrets::is_secret;

/// The API server neither checks nor prunes what such a field holds. `Desired` still checks its names.
pub const OPEN: &str = "x-kubernetes-preserve-unknown-fields";

const DEEPEST: usize = 16;
/// A larger bound says nothing, because etcd stores no such object, and it would raise the price of each rule.
const LARGEST_SIZE: u64 = 1_500_000;
/// The API server holds a bound as a float, and refuses every integer if that overflows.
const LARGEST_NUMBER: f64 = 9e15;
const LONGEST_DESCRIPTION: usize = 240;

/// The schema of an object with the type's own fields.
/// A type that is too large loses the descriptions of its inner fields, and then its deepest fields are left open.
pub fn of(type_: &ResourceType, most_bytes: usize) -> Value {
    let shorter = (1..=DEEPEST).rev().map(|deepest| (deepest, 2));
    let fitting = [(DEEPEST, DEEPEST)].into_iter().chain(shorter).find_map(|(deepest, described)| {
        let mut builder = Builder { type_, deepest, described, ancestors: vec![], bytes: 0, most_bytes };
        Some(builder.object(&type_.root(), "")).filter(|_| builder.bytes <= most_bytes)
    });
    fitting.unwrap_or_default()
}

struct Builder<'a> {
    type_: &'a ResourceType,
    /// How many levels of fields the schema has, and how many of those have descriptions.
    deepest: usize,
    described: usize,
    /// The definitions that are being expanded.
    ancestors: Vec<&'a str>,
    /// About how long the schema is so far, as JSON.
    bytes: usize,
    most_bytes: usize,
}

impl<'a> Builder<'a> {
    fn object(&mut self, node: &Node<'a>, path: &str) -> Value {
        let (type_, mut fields, mut required) = (self.type_, Map::new(), vec![]);
        for (name, inner) in node.fields() {
            let inner_path = join(path, name);
            if !type_.is_field(&inner_path) || self.bytes > self.most_bytes {
                continue;
            }
            let (mut field, is_secret) = (field_name(type_, path, name), is_secret(type_, &inner_path, &inner));
            let mut schema = if is_secret { generated::secret_ref() } else { self.schema(&inner, &inner_path) };
            if is_secret {
                field += SECRET_REF;
                self.bytes += schema.to_string().len();
            }
            // The object's name is the default name, and an import can know neither secrets nor write-only values.
            let is_unknowable = is_secret || type_.write_only.contains(&inner_path);
            let note = match node.is_required(name) && type_.name_property.as_ref() != Some(&inner_path) {
                true if is_unknowable => " The create needs it.",
                true => {
                    // The path to it comes a second time, for an object without valuesFrom.
                    self.bytes += field.len() + r#""properties":{"":{"required":[""]}}"#.len();
                    required.push(field.clone());
                    ""
                }
                false => "",
            };
            if depth(&inner_path) <= self.described {
                let description = (describe(type_, &inner, &inner_path) + note).trim_start().to_owned();
                self.bytes += description.len() + r#""description":"","#.len();
                if !description.is_empty() {
                    schema["description"] = description.into();
                }
            }
            self.bytes += field.len() + r#""":,"#.len();
            fields.insert(field, schema);
        }
        let mut schema = json!({"type": "object"});
        schema["properties"] = fields.into();
        if !required.is_empty() {
            schema["required"] = required.into();
        }
        schema
    }

    fn schema(&mut self, node: &Node<'a>, path: &str) -> Value {
        let is_recursive = node.definitions.iter().any(|definition| self.ancestors.contains(definition));
        let form = match node.form() {
            Form::Object | Form::Map | Form::List if is_recursive => Form::Any,
            Form::Object if depth(path) >= self.deepest => Form::Any,
            form => form,
        };
        let mut schema = without_children(node, form);
        self.bytes += schema.to_string().len() + if form == Form::Object { r#","properties":{}"#.len() } else { 0 };

        let outer = self.ancestors.len();
        self.ancestors.extend(&node.definitions);
        let mut element =
            |inner: Option<Node<'a>>| inner.map_or(json!({OPEN: true}), |inner| self.schema(&inner, path));
        match form {
            Form::List => schema["items"] = element(node.items()),
            Form::Map => schema["additionalProperties"] = element(node.values()),
            Form::Object => schema = self.object(node, path),
            _ => {}
        }
        self.ancestors.truncate(outer);
        schema
    }
}

/// AWS's description of the property at `path`, and what Windlass adds to it.
pub fn describe(type_: &ResourceType, node: &Node, path: &str) -> String {
    let source = match node.form() {
        Form::String => "The value comes from this key of a Secret.",
        Form::List => "This key of a Secret holds one value, or a JSON list of them.",
        _ => "This key of a Secret holds the value as a JSON object.",
    };
    let notes = [
        (is_secret(type_, path, node), source),
        (type_.name_property.as_deref() == Some(path), "Default: the object's name."),
        (type_.create_only.contains(path) || (depth(path) == 1 && type_.is_fixed(path)), "It cannot be changed."),
        (type_.write_only.covers(path), "It is write-only, so its drift cannot be seen."),
    ];
    let notes = notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note);
    [about(node).as_str()].into_iter().filter(|text| !text.is_empty()).chain(notes).join(" ")
}

fn depth(path: &str) -> usize {
    path.split('.').count()
}

/// The type and the bounds. AWS's defaults are left out, because a field that is not declared is not managed.
fn without_children(node: &Node, form: Form) -> Value {
    let (name, bounds) = match form {
        Form::Object => return json!({"type": "object"}),
        Form::Any if node.types().into_iter().eq(["object"]) => return json!({"type": "object", OPEN: true}),
        Form::Any => return json!({OPEN: true}),
        Form::Boolean => return json!({"type": "boolean"}),
        Form::Map => ("object", ["minProperties", "maxProperties"]),
        Form::List => ("array", ["minItems", "maxItems"]),
        Form::String => ("string", ["minLength", "maxLength"]),
        Form::Integer => ("integer", ["minimum", "maximum"]),
        Form::Number => ("number", ["minimum", "maximum"]),
    };
    let is_usable = |bound: &&Value| match (form, bound.as_f64()) {
        (Form::Number, Some(_)) => true,
        (Form::Integer, Some(bound)) => bound.abs() <= LARGEST_NUMBER && bound.fract() == 0.0,
        _ => bound.as_u64().is_some_and(|bound| (1..=LARGEST_SIZE).contains(&bound)),
    };
    let mut schema = json!({"type": name});
    for keyword in bounds {
        node.keyword(keyword).filter(is_usable).into_iter().for_each(|bound| schema[keyword] = bound.clone());
    }
    let pattern = node.keyword("pattern").and_then(Value::as_str).filter(|_| form == Form::String);
    match node.keyword("enum").filter(|_| matches!(form, Form::String | Form::Integer)) {
        Some(choices) => schema["enum"] = choices.clone(),
        None => pattern.and_then(crd_patterns::portable).into_iter().for_each(|it| schema["pattern"] = it.into()),
    }
    schema
}

pub fn about(node: &Node) -> String {
    summary(node.keyword("description").and_then(Value::as_str).unwrap_or_default())
}

/// The first sentences of one of AWS's descriptions, without their markup.
pub fn summary(description: &str) -> String {
    static MARKUP: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"\[([^\]]*)\]\(http[^)]*\)|``|</?(?:p|code|b|i|ul|li|note|important)>").ok());
    // Most types have only such a description.
    const EMPTY: [&str; 3] = ["resource type definition for", "definition of aws::", "resource schema for"];
    if description.len() < 100 && EMPTY.iter().any(|start| description.to_lowercase().starts_with(start)) {
        return String::new();
    }
    // AWS's documentation is the place for what follows these.
    const ENDS: [&str; 4] = ["For more information", "For more details", "*Allowed", "*Update requires"];
    let text = MARKUP.as_ref().map_or(description.into(), |markup| markup.replace_all(description, "$1"));
    let text = text.split_whitespace().join(" ");
    let text = ENDS.iter().fold(text.as_str(), |text, end| text.split(end).next().unwrap_or(text));
    let short = match text.len() > LONGEST_DESCRIPTION {
        true => &text[..text.floor_char_boundary(LONGEST_DESCRIPTION)],
        false => text,
    };
    match (short.len() < text.len(), short.rsplit_once(". "), short.rsplit_once(' ')) {
        (true, Some((sentences, _)), _) => format!("{sentences}."),
        (true, None, Some((words, _))) => format!("{words}..."),
        _ if short.trim().is_empty() => String::new(),
        _ => format!("{}.", short.trim_end_matches([' ', '.'])),
    }
}
