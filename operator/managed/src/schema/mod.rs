//! A kind's schema, applied as the API server applies it.

mod structure;

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use kube::api::ObjectMeta;
use kube_cel::{CompiledSchema, ErrorKind};
use parking_lot::Mutex;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};
use windlass_contract::AnyKind;
use windlass_contract::references::is_unresolved;
use windlass_crds::{ApiResource, CustomResourceDefinition, values_from};

pub use structure::{FieldError, nearest};

const NAME: &str = r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$";
const LABEL_VALUE: &str = r"^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$";

static METADATA: LazyLock<Value> = LazyLock::new(|| {
    let mut schema = inlined::<ObjectMeta>();
    schema["required"] = json!(["name"]);
    schema["properties"]["name"] = json!({"type": "string", "maxLength": 253, "pattern": NAME});
    schema["properties"]["labels"]["additionalProperties"] =
        json!({"type": "string", "maxLength": 63, "pattern": LABEL_VALUE});
    schema
});

pub struct Schema {
    /// With every required field in its place, as it applies to an object without `spec.valuesFrom`.
    root: Value,
    /// As it applies to an object with `spec.valuesFrom`.
    relaxed: Value,
    /// The schema of `status.atProvider`.
    facts: Value,
    rules: OnceLock<CompiledSchema>,
    /// False for a built-in kind, because a cluster that is newer than this release may know more of its fields.
    is_complete: bool,
}

fn inlined<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::openapi3().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

impl Schema {
    pub fn of_crd(crd: &CustomResourceDefinition) -> Self {
        let stored = crd.spec.versions.iter().find(|version| version.storage);
        Self::new(json!(stored.and_then(|version| version.schema.as_ref()?.open_api_v3_schema.as_ref())), true)
    }

    /// A CRD is slow to build, so each kind's schema is made on first use, and kept as long as the kind is.
    pub(crate) fn of_kind(kind: &dyn AnyKind) -> &'static Self {
        static KNOWN: LazyLock<Mutex<HashMap<ApiResource, &'static Schema>>> = LazyLock::new(Mutex::default);
        let mut known = KNOWN.lock();
        let entry = known.entry(kind.descriptor().resource.clone());
        entry.or_insert_with(|| Box::leak(Box::new(Self::of_crd(&kind.crd()))))
    }

    pub fn built_in<K: JsonSchema>() -> Self {
        Self::new(inlined::<K>(), false)
    }

    /// Checks only the metadata, for a kind whose CRD belongs to another program.
    pub fn open() -> Self {
        Self::new(json!({"type": "object"}), false)
    }

    fn new(mut root: Value, is_complete: bool) -> Self {
        let fields = &mut root["properties"];
        (fields["apiVersion"], fields["kind"], fields["metadata"]) = (json!({}), json!({}), METADATA.clone());
        let mut facts = fields["status"]["properties"]["atProvider"].take();
        // A kind may keep its facts open so that no status is ever refused. It still lists them all.
        facts["x-kubernetes-preserve-unknown-fields"] = json!(false);
        // The API server ignores the status in an apply, so any is accepted.
        fields["status"] = json!({});
        let relaxed = root.clone();
        root["properties"].get_mut("spec").into_iter().for_each(values_from::restore_required);
        Self { root, relaxed, facts, rules: OnceLock::new(), is_complete }
    }

    /// The schema of `status.atProvider`.
    pub(crate) fn of_facts(&self) -> &Value {
        &self.facts
    }

    /// The schema of `spec.forProvider`.
    pub fn of_parameters(&self) -> &Value {
        &self.root["properties"]["spec"]["properties"]["forProvider"]
    }

    /// The object as it would be stored, with its defaults. `old` is what it replaces.
    pub fn admit(&self, object: Value, old: Option<&Value>) -> Result<Value, Vec<FieldError>> {
        self.check(object, old, true)
    }

    /// Checks an object whose values have been filled in. Unless the check `is_tentative`, writes will follow, so a
    /// placeholder in one field does not excuse a rule about several.
    pub(crate) fn first_error(&self, object: Value, old: Option<&Value>, is_tentative: bool) -> Option<FieldError> {
        self.check(object, old, is_tentative).err()?.into_iter().next()
    }

    fn check(&self, mut object: Value, old: Option<&Value>, is_tentative: bool) -> Result<Value, Vec<FieldError>> {
        drop_nulls(&mut object);
        let object = kube_cel::apply_defaults(&self.root, &object);
        let schema = if object["spec"]["valuesFrom"].is_null() { &self.root } else { &self.relaxed };
        let errors = structure::check(schema, &object, self.is_complete);
        let errors = if errors.is_empty() { self.broken_rules(&object, old, is_tentative) } else { errors };
        if errors.is_empty() { Ok(object) } else { Err(errors) }
    }

    /// Everything that the API server would refuse in a new object.
    pub fn errors(&self, object: &Value) -> Vec<FieldError> {
        self.admit(object.clone(), None).err().unwrap_or_default()
    }

    fn broken_rules(&self, object: &Value, old: Option<&Value>, is_tentative: bool) -> Vec<FieldError> {
        let rules = self.rules.get_or_init(|| kube_cel::compile_schema(&self.root));
        let errors = kube_cel::validate_compiled(rules, object, old).err().map(|errors| errors.into_vec());
        let broken = errors.into_iter().flatten().filter(|error| error.kind == ErrorKind::ValidationFailure);
        let is_known = |error: &FieldError| {
            let pointer = format!("/{}", error.field.replace(['.', '['], "/").replace(']', ""));
            let value = object.pointer(&pointer).unwrap_or(object);
            let has_fields = value.is_object() || value[0].is_object();
            (has_fields && !is_tentative) || !is_unresolved(&value.to_string())
        };
        broken.map(|error| FieldError::new(error.field_path, error.message)).filter(is_known).collect()
    }

    /// Removes each invalid field from `spec.forProvider`, and returns the errors of those fields.
    /// If the object is still invalid, it fails with all the errors.
    pub fn prune_invalid(&self, object: &mut Value) -> Result<Vec<FieldError>, Vec<FieldError>> {
        let mut dropped = Vec::new();
        while let Err(errors) = self.admit(object.clone(), None) {
            let removed = errors.iter().find_map(|error| {
                let path = error.field.strip_prefix("spec.forProvider.")?;
                let field = path.split(['.', '[']).next()?;
                object.pointer_mut("/spec/forProvider")?.as_object_mut()?.remove(field)?;
                Some(FieldError::new(format!("spec.forProvider.{field}"), format!("{path}: {}", error.problem)))
            });
            match removed {
                Some(error) => dropped.push(error),
                None => return Err(dropped.into_iter().chain(errors).collect()),
            }
        }
        Ok(dropped)
    }
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(fields) => {
            fields.retain(|_, value| !value.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}
