//! Where a type keeps its tags, and in which shape. In a spec they are always a map.

use std::sync::LazyLock;

use regex::{Regex, bytes};
use serde_json::{Value, json};
use windlass_contract::tags::Tags;
use windlass_contract::{Context, OWNER_TAG};

use super::node::{Form, Node};

/// It has every character that an owner tag can have, but for the plus of a shortened one.
const SAMPLE_OWNER: &str = "0a1b2c3d-0000-4000-8000-000000000000/Topic.sns/team-a/orders.v2";

#[derive(Clone, Debug)]
pub struct Tagging {
    /// A top-level property.
    pub property: String,
    /// The fields of the key and of the value, if the tags are a list.
    pair: Option<(&'static str, &'static str)>,
    /// The owner tag fits, is set by the create itself, and can be read back.
    pub holds_owner: bool,
    pub is_updatable: bool,
    pub longest_value: Option<u64>,
}

impl Tagging {
    /// `is_listed` says whether a property is in a list of the schema, such as `readOnlyProperties`.
    /// Tags of any other shape are an ordinary field.
    pub fn of(schema: &Value, is_listed: impl Fn(&str, &str) -> bool) -> Option<Self> {
        let said = &schema["tagging"];
        let property = said["tagProperty"].as_str().map_or("Tags", |it| it.trim_start_matches("/properties/"));
        let node = Node::root(schema).field(property).filter(|_| !is_listed("readOnlyProperties", property))?;
        let (pair, key_fits, value) = match node.form() {
            Form::List => {
                let item = node.items()?;
                let names: Vec<_> = item.fields().into_keys().collect();
                let pair = [("Key", "Value"), ("TagKey", "TagValue")].into_iter().find(|it| names == [it.0, it.1])?;
                (Some(pair), item.field(pair.0).is_none_or(|key| accepts(&key, OWNER_TAG)), item.field(pair.1))
            }
            Form::Map | Form::Any => {
                let patterns: Vec<_> = node.key_patterns().collect();
                (None, patterns.is_empty() || patterns.iter().any(|it| may_match(it, OWNER_TAG)), node.values())
            }
            _ => return None,
        };
        let is_denied = |flag: &str| said[flag] == false || said["taggable"] == false || schema["taggable"] == false;
        Some(Self {
            property: property.into(),
            pair,
            holds_owner: key_fits
                && value.as_ref().is_none_or(|value| accepts(value, SAMPLE_OWNER))
                && !is_denied("tagOnCreate")
                && !is_listed("writeOnlyProperties", property),
            is_updatable: said["tagUpdatable"] != false
                && schema["handlers"]["update"].is_object()
                && !is_listed("createOnlyProperties", property),
            longest_value: value.and_then(|value| value.keyword("maxLength")?.as_u64()),
        })
    }

    /// The declared tags with the ProviderConfig's, and with the owner tag where it fits.
    pub fn desired(&self, context: &Context, declared: Option<&Tags>) -> Tags {
        let mut tags = windlass_contract::tags::desired(context, declared);
        tags.retain(|key, _| self.holds_owner || key != OWNER_TAG);
        tags
    }

    pub fn read(&self, properties: &Value) -> Tags {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        // A handler does not always answer in the shape of its schema.
        let (key, value) = self.pair.unwrap_or(("Key", "Value"));
        match &properties[&self.property] {
            Value::Array(tags) => tags.iter().map(|tag| (text(&tag[key]), text(&tag[value]))).collect(),
            Value::Object(tags) => tags.iter().map(|(key, value)| (key.clone(), text(value))).collect(),
            _ => Tags::new(),
        }
    }

    /// The value of the property.
    pub fn write(&self, tags: &Tags) -> Value {
        match self.pair {
            Some((key, value)) => tags.iter().map(|tag| json!({key: tag.0, value: tag.1})).collect(),
            None => json!(tags),
        }
    }
}

fn accepts(node: &Node, text: &str) -> bool {
    node.keyword("pattern").and_then(Value::as_str).is_none_or(|pattern| may_match(pattern, text))
        && node.keyword("maxLength").and_then(Value::as_u64).is_none_or(|longest| text.len() as u64 <= longest)
        && node.keyword("enum").is_none()
}

/// AWS's patterns are Java's. The ones that do not compile here use a look-ahead to refuse `aws:`.
fn may_match(pattern: &str, text: &str) -> bool {
    static BOUND: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\{\d+,\d{2,}\}").ok());
    // Without a bound on its repeats, a class compiles in a fraction of the time and memory.
    let pattern =
        BOUND.as_ref().map_or(pattern.into(), |bound| bound.replace_all(pattern, "*")).replace("(?!aws:)", "");
    // So it does without Unicode, which makes no difference to these texts.
    let ascii = pattern.replace(r"\p{L}", "[a-zA-Z]").replace(r"\p{N}", "[0-9]").replace(r"\p{Z}", "[ ]");
    let compiled = bytes::Regex::new(&format!("(?-u){ascii}")).or_else(|_| bytes::Regex::new(&pattern));
    compiled.map_or(true, |pattern| pattern.is_match(text.as_bytes()))
}
