//! One entry of `spec.valuesFrom`, checked against the schema of its kind.

use itertools::Itertools;
use serde_json::{Value, json};
use windlass_contract::references::{is_unresolved, unknown};
use windlass_contract::sensitive::is_sensitive;
use windlass_contract::{Error, Reason};
use windlass_crds::reference::{Reference, Shape};
use windlass_crds::values_from::{SECRET, ValueFrom, ValueSource};

use super::path::Path;

/// The settings that decide where a resource is, and what may be destroyed or exposed. A deletion and the guards of
/// `windlass plan` read them from the object itself. So is any field for deletion protection.
const GUARDS: [&str; 16] = [
    "allowMajorVersionUpgrade",
    "blockDeviceMappings.ebs.deleteOnTermination",
    "blockPublicPolicy",
    "deleteAutomatedBackups",
    "deletionWindowDays",
    "emptyOnDelete",
    "forceDelete",
    "forceDestroy",
    "forceUpdate",
    "instanceRefresh.scaleInProtectedInstances",
    "pendingWindowInDays",
    "preserveOnDelete",
    "recoveryWindowDays",
    "region",
    "resolveConflictsOnUpdate",
    "skipFinalSnapshot",
];
/// How AWS's services spell the protection against a deletion.
const PROTECTIONS: [&str; 4] = ["deleteprotect", "deletionprotect", "disableapitermination", "terminationprotect"];
/// With 64 entries, the status then takes a third of what Kubernetes stores for an object.
const LONGEST_STORED: usize = 8 * 1024;

pub struct Entry<'a> {
    pub to: String,
    pub from: ValueSource,
    pub path: Path,
    schema: &'a Value,
    references: &'static [Reference],
}

/// Whether `valuesFrom` is refused for the field at this path, which leaves out the items of lists.
pub fn is_guard(path: &str) -> bool {
    let letters = path.replace(|letter: char| !letter.is_ascii_alphabetic(), "").to_lowercase();
    let protects = PROTECTIONS.iter().any(|words| letters.contains(words));
    GUARDS.contains(&path) || (protects && !path.starts_with("tags."))
}

pub fn is_from_secret(from: &ValueSource) -> bool {
    from.kind == SECRET && from.key.is_some()
}

pub fn invalid(to: &str, problem: impl std::fmt::Display) -> Error {
    Error::terminal(Reason::InvalidSpec, format!("valuesFrom: {to}: {problem}")).with_field(to)
}

impl<'a> Entry<'a> {
    /// `root` is the schema of `forProvider`.
    pub fn new(written: ValueFrom, root: &'a Value, references: &'static [Reference]) -> Result<Self, Error> {
        let ValueFrom { to, from } = written;
        let found = match (is_from_secret(&from), secret_reference(&to, root)) {
            (true, Some(found)) => Ok(found),
            (true, None) => Err("it is not a secret field, so a Secret cannot fill it. Use a ConfigMap".into()),
            (false, Some(_)) => Err("it is a secret field. Fill it from a Secret".into()),
            (false, None) => Path::parse(&to, root),
        };
        let (path, schema) = found.map_err(|problem| invalid(&to, problem))?;
        let entry = Self { to, from, path, schema, references };
        if !is_from_secret(&entry.from) {
            entry.check_fields(&Value::Null)?;
        }
        Ok(entry)
    }

    /// The reference for the same field, if it has one.
    pub fn reference(&self) -> Option<&'static Reference> {
        let path = self.path.names().join(".");
        self.references.iter().find(|reference| reference.path == path)
    }

    /// The reference for the same field, if the kind can plan with a placeholder in the place of this value.
    pub fn plannable_as(&self) -> Option<&'static Reference> {
        self.reference().filter(|reference| !reference.sources.is_empty() && self.placeholder().is_some())
    }

    /// Fails if the field has a value already, or cannot be reached. Otherwise it marks the field as taken.
    pub fn reserve(&self, for_provider: &mut Value) -> Result<(), Error> {
        let holder = self.path.parent().get(for_provider);
        let single = self.reference().filter(|reference| reference.shape == Shape::One);
        let mut rivals = single.into_iter().flat_map(|reference| [reference.by_name(), reference.by_label()]);
        if let Some(rival) = rivals.find(|rival| !holder[rival].is_null()) {
            return Err(invalid(&self.to, format!("{rival} sets it too. Remove one of the two")));
        }
        let place = self.path.make(for_provider).map_err(|problem| invalid(&self.to, problem))?;
        // The API server writes a default into the spec, although the user has left the field out.
        if !place.is_null() && *place != self.schema["default"] {
            return Err(invalid(&self.to, "forProvider or another entry sets it too. Remove one of the two"));
        }
        *place = json!(self.to);
        Ok(())
    }

    /// The source's value in the type of the field. Returns `None` if it is empty.
    pub fn convert(&self, value: &Value) -> Result<Option<Value>, Error> {
        if is_empty(value) {
            return Ok(None);
        }
        let parsed = |text: &str| serde_json::from_str::<Value>(text).ok();
        let converted = match (self.schema["type"].as_str(), value) {
            (_, Value::String(text)) if is_unresolved(text) => Some(value.clone()),
            (Some("string"), Value::String(text)) => Some(json!(trimmed(text))),
            (Some("string"), Value::Array(_)) => None,
            (Some("string"), other) => Some(json!(other.to_string())),
            (Some(_), Value::String(text)) => parsed(text),
            (None, Value::String(text)) => {
                let takes_number = self.schema["x-kubernetes-int-or-string"] == true;
                let fits = |it: &Value| if takes_number { it.is_i64() } else { it.is_object() || it.is_array() };
                parsed(text).filter(fits).or_else(|| Some(json!(trimmed(text))))
            }
            _ => Some(value.clone()),
        };
        let Some(converted) = converted else {
            let wanted = match self.schema["type"].as_str().unwrap_or_default() {
                "string" => "text. Name one item of the list, as in [0]",
                "boolean" => "true or false. Correct it",
                "array" => "a list. Write it as JSON, or fill one item, as in [0]",
                "object" => "a map. Write it as JSON, or fill one of its fields",
                _ => "a number. Correct it",
            };
            return Err(invalid(&self.to, format!("the {} is not {wanted}", self.source())));
        };
        self.check_fields(&converted)?;
        Ok(Some(converted).filter(|value| !is_empty(value)))
    }

    /// Refuses the fields that only the spec itself may set, whether the entry names one or its value holds one.
    fn check_fields(&self, value: &Value) -> Result<(), Error> {
        let links = self.references.iter().filter(|reference| !reference.sources.is_empty()).flat_map(|reference| {
            [reference.by_name(), reference.by_label()].map(|last| reference.within().map(String::from).chain([last]))
        });
        let links = links.map(|mut names| names.join(".") + ".").collect_vec();
        let is_link = |path: &str| {
            let names_secret = !path.starts_with("tags.") && path.split('.').any(is_secret_reference);
            names_secret || links.iter().any(|link| format!("{path}.").starts_with(link))
        };
        match self.fields_in(value).iter().find(|path| is_guard(path) || is_link(path)) {
            Some(path) if is_guard(path) => {
                Err(invalid(&self.to, format!("{path} has to show in the object itself. Set it in forProvider")))
            }
            Some(path) => Err(invalid(&self.to, format!("{path} names another object. Set it in forProvider"))),
            None => Ok(()),
        }
    }

    /// The paths of the entry's field and of each field in its value, without the items of lists.
    fn fields_in(&self, value: &Value) -> Vec<String> {
        let (mut open, mut paths) = (vec![(self.path.names().join("."), value)], Vec::new());
        while let Some((path, value)) = open.pop() {
            match value {
                Value::Array(items) => open.extend(items.iter().map(|item| (path.clone(), item))),
                Value::Object(fields) => open.extend(fields.iter().map(|(name, it)| (format!("{path}.{name}"), it))),
                _ => {}
            }
            paths.push(path);
        }
        paths
    }

    /// The value that the field had at the last reconcile that accepted it.
    pub fn stored_in(&self, status: &Value) -> Option<Value> {
        serde_json::from_str(status["valuesFrom"][&self.to].as_str()?).ok()
    }

    /// The value as the status holds it. One that is large, or that Windlass hides elsewhere, is not stored.
    pub fn to_stored(&self, value: &Value) -> Option<String> {
        let (text, is_hidden) = (value.to_string(), self.fields_in(value).iter().any(|path| is_sensitive(path)));
        (!is_hidden && text.len() <= LONGEST_STORED && !is_unresolved(&text)).then_some(text)
    }

    /// Such as `arn of Queue orders`.
    pub fn source(&self) -> String {
        let ValueSource { kind, name, field, key, .. } = &self.from;
        let part = field.clone().or_else(|| key.as_ref().map(|key| format!("key {key}"))).unwrap_or_default();
        format!("{part} of {kind} {name}")
    }

    /// A value that is not known yet, if the field can hold a placeholder.
    pub fn placeholder(&self) -> Option<Value> {
        let is_text = |schema: &Value| schema["type"] == "string" && schema["enum"].is_null();
        let text = unknown(self.source());
        if is_text(&self.schema["items"]) { Some(json!([text])) } else { is_text(self.schema).then(|| json!(text)) }
    }

    /// A value of the field's type that only lets the spec be parsed. Nothing may be planned from it.
    pub fn stand_in(&self) -> Value {
        stand_in(self.schema, &unknown(self.source()))
    }
}

fn stand_in(schema: &Value, text: &str) -> Value {
    match schema["type"].as_str() {
        _ if schema["enum"].is_array() => schema["enum"][0].clone(),
        Some("boolean") => json!(false),
        Some("integer" | "number") => json!(schema["minimum"].as_f64().unwrap_or_default() as i64),
        Some("array") => json!([]),
        Some("object") => {
            // A field that has a reference is required by a rule, and not by name.
            let is_needed = |name: &str| {
                schema["required"].as_array().is_some_and(|required| required.contains(&json!(name)))
                    || schema["properties"].get(format!("{name}Ref")).is_some()
                    || name
                        .strip_suffix('s')
                        .is_some_and(|stem| schema["properties"].get(format!("{stem}Refs")).is_some())
            };
            let fields = schema["properties"].as_object().into_iter().flatten().filter(|(name, _)| is_needed(name));
            fields.map(|(name, inner)| (name.clone(), stand_in(inner, text))).collect()
        }
        _ => json!(text),
    }
}

/// The field that names the key of a Secret for the secret field `to`, such as `passwordSecretRef` for `password`.
fn secret_reference<'a>(to: &str, root: &'a Value) -> Option<(Path, &'a Value)> {
    let spellings = ["", "SecretRef", "Ref", ".secretRef"].map(|ending| format!("{to}{ending}"));
    spellings.iter().filter_map(|text| Path::parse(text, root).ok()).find(|(path, schema)| {
        path.names().last().is_some_and(is_secret_reference) && schema["properties"]["key"].is_object()
    })
}

fn is_secret_reference(name: &str) -> bool {
    name == "secretRef" || name.ends_with("SecretRef")
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.iter().all(is_empty),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    }
}

/// YAML's block style and `kubectl --from-file` end one line with a line break. A text of several lines stays as it is.
fn trimmed(text: &str) -> &str {
    if text.trim().contains('\n') { text } else { text.trim() }
}
