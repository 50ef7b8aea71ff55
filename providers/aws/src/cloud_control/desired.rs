//! `spec.forProvider`, turned into the document that Cloud Control takes.
//!
//! The document never holds a secret. A description of its source stands in its place until a call is sent, so the
//! document can be compared, hashed and shown.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Map, Value};
use windlass_contract::tags::Tags;
use windlass_contract::{Context, Error, Need, Reason, Result};
use windlass_crds::envelope::SecretKeyRef;

use super::fields::{FORCE_DESTROY, REGION, SECRET_REF, TAGS, field_name};
use super::node::{Form, Node, join};
use super::resource_type::{ResourceType, as_text, value_at};
use super::secrets::{self, is_secret};

/// What a secret property shows if it has a value that no declared Secret has.
const OTHER_SECRET: &str = "(another value)";

#[derive(Clone)]
pub struct Desired {
    pub type_: &'static ResourceType,
    /// The declared properties by AWS's names, without the tags.
    pub properties: Value,
    pub tags: Option<Tags>,
    pub force_destroy: bool,
    pub secrets: Vec<SecretProperty>,
}

#[derive(Clone, Debug)]
pub struct SecretProperty {
    /// A JSON pointer into [`Desired::properties`].
    pub pointer: String,
    pub need: Need,
}

/// Where a value is: by the schema's path, in the document, and in the spec.
#[derive(Default)]
struct Place {
    path: String,
    pointer: String,
    field: String,
}

impl Place {
    fn entry(&self, key: &str) -> Self {
        let pointer = format!("{}/{}", self.pointer, key.replace('~', "~0").replace('/', "~1"));
        Self { path: self.path.clone(), pointer, field: join(&self.field, key) }
    }
}

impl Desired {
    pub fn parse(type_: &'static ResourceType, for_provider: &Value) -> Result<Self> {
        let mut fields = for_provider.as_object().cloned().unwrap_or_default();
        fields.remove(REGION);
        let force_destroy = fields.remove(FORCE_DESTROY) == Some(Value::Bool(true));
        let tags = type_.tagging.as_ref().and_then(|_| fields.remove(TAGS)).unwrap_or_default();
        let tags = Option::deserialize(tags).map_err(|_| Error::invalid(TAGS, "give a map of texts"))?;
        let mut desired = Self { type_, properties: Value::Null, tags, force_destroy, secrets: vec![] };
        desired.properties = desired.object(&type_.root(), &Place::default(), &fields)?;
        Ok(desired)
    }

    fn convert(&mut self, node: Option<Node>, at: &Place, value: &Value) -> Result<Value> {
        let Some(node) = node else { return Ok(value.clone()) };
        match (node.form(), value) {
            (Form::Object, Value::Object(fields)) => self.object(&node, at, fields),
            (Form::Map, Value::Object(entries)) => (entries.iter())
                .map(|(key, value)| Ok((key.clone(), self.convert(node.values(), &at.entry(key), value)?)))
                .collect(),
            (Form::List, Value::Array(items)) => (items.iter().enumerate())
                .map(|(index, item)| self.convert(node.items(), &at.entry(&index.to_string()), item))
                .collect(),
            _ => Ok(value.clone()),
        }
    }

    fn object(&mut self, node: &Node, at: &Place, fields: &Map<String, Value>) -> Result<Value> {
        let type_ = self.type_;
        let property = |field: &str| {
            let name = node.field_names().find(|name| field_name(type_, &at.path, name) == field)?;
            let (path, inner) = (join(&at.path, name), node.field(name)?);
            (!type_.read_only.covers(&path)).then(|| (name, is_secret(type_, &path, &inner), inner))
        };
        let mut properties = Map::new();
        for (field, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
            let shown = join(&at.field, field);
            let (name, value) = match (property(field), field.strip_suffix(SECRET_REF).and_then(property)) {
                (Some((name, false, inner)), _) => {
                    let place = Place { path: join(&at.path, name), field: shown, ..at.entry(name) };
                    (name, self.convert(Some(inner), &place, value)?)
                }
                (_, Some((name, true, _))) => {
                    let SecretKeyRef { name: secret, key } = SecretKeyRef::deserialize(value)
                        .map_err(|_| Error::invalid(&shown, "give the name and the key of a Secret"))?;
                    let need = Need::secret(&secret, &key);
                    self.secrets.push(SecretProperty { pointer: at.entry(name).pointer, need });
                    (name, Value::Null)
                }
                (Some(_), _) => {
                    let problem = format!("it is a secret. Put it in a Secret, and name that in {field}{SECRET_REF}");
                    return Err(Error::invalid(&shown, problem));
                }
                (None, _) => {
                    let problem = format!("{} has no such field to set. Correct its name, or remove it", type_.name);
                    return Err(Error::invalid(&shown, problem));
                }
            };
            properties.insert(name.into(), value);
        }
        Ok(properties.into())
    }

    /// The identifier, for a type whose identifier is given. `given` is the name to use if the spec has none.
    pub fn identifier(&self, given: &str) -> String {
        let parts = self.type_.identifier.iter().map(|part| match value_at(&self.properties, part) {
            Value::Null if self.type_.name_property.as_ref() == Some(part) => None,
            value => Some(as_text(value)),
        });
        let parts = parts.collect_vec();
        // The annotation may hold the whole identifier.
        let given_parts = given.split('|').collect_vec();
        let given_part = |at: usize| if given_parts.len() == parts.len() { given_parts[at] } else { given };
        parts.iter().enumerate().map(|(at, part)| part.as_deref().unwrap_or(given_part(at))).join("|")
    }

    /// The declared properties, with a description of its source in the place of each secret.
    /// That text changes whenever the Secret does.
    pub fn document(&self, context: &Context) -> Value {
        let mut document = self.properties.clone();
        for SecretProperty { pointer, need } in &self.secrets {
            document.pointer_mut(pointer).into_iter().for_each(|place| *place = source_of(context, need).into());
        }
        document
    }

    /// Puts the secrets into a part of [`Self::document`] that is about to be sent. `at` is the part's JSON pointer.
    pub fn insert_secrets(&self, context: &Context, at: &str, part: &mut Value) -> Result<()> {
        for SecretProperty { pointer, need } in &self.secrets {
            let within = pointer.strip_prefix(at).filter(|rest| rest.is_empty() || rest.starts_with('/'));
            let Some(place) = within.and_then(|within| part.pointer_mut(within)) else { continue };
            let unusable = || {
                Error::terminal(
                    Reason::InvalidSecret,
                    format!("the {need} is not text, or not the JSON object that its field takes. Correct it"),
                )
            };
            let text = context.secrets.get(need).and_then(|value| value.expose_text());
            *place = text.and_then(|text| secrets::value(self.type_, pointer, text)).ok_or_else(unusable)?;
        }
        Ok(())
    }

    /// Replaces each secret that AWS has returned, so that it equals the one in [`Self::document`] if it is the same.
    pub fn hide_secrets(&self, context: &Context, live: &mut Value) {
        let mut open = vec![(self.type_.root(), String::new(), live)];
        while let Some((node, path, value)) = open.pop() {
            match (node.form(), value) {
                (Form::Object, Value::Object(fields)) => {
                    for (name, value) in fields {
                        let (Some(inner), path) = (node.field(name), join(&path, name)) else { continue };
                        if !is_secret(self.type_, &path, &inner) {
                            open.push((inner, path, value));
                            continue;
                        }
                        let is_same = |need: &&Need| {
                            let declared = context.secrets.get(need).and_then(|value| value.expose_text());
                            declared.is_some() && declared == value.as_str()
                        };
                        let ending = format!("/{name}");
                        let namesakes = self.secrets.iter().filter(|secret| secret.pointer.ends_with(&ending));
                        let need = namesakes.map(|secret| &secret.need).find(is_same);
                        *value = need.map_or(OTHER_SECRET.into(), |need| source_of(context, need)).into();
                    }
                }
                (_, Value::Object(entries)) => {
                    open.extend(entries.values_mut().filter_map(|value| Some((node.values()?, path.clone(), value))));
                }
                (_, Value::Array(items)) => {
                    open.extend(items.iter_mut().filter_map(|item| Some((node.items()?, path.clone(), item))));
                }
                _ => {}
            }
        }
    }
}

fn source_of(context: &Context, need: &Need) -> String {
    format!("({need}, revision {})", context.secret_revisions.get(need).map_or("unknown", String::as_str))
}
