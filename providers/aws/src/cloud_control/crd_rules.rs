//! The CEL rules that refuse an edit of a field that AWS cannot change.
//!
//! The rules only give an earlier answer. CEL sees neither the values of references, nor fields without a type,
//! nor which item of a list is which. The plan refuses those edits.

use itertools::Itertools;
use serde_json::{Value, json};
use windlass_crds::aws::generated::cel_name;
use windlass_crds::reference::Reference;

use super::fields::{SECRET_REF, spec_path};
use super::node::join;
use super::resource_type::ResourceType;

/// A mistake can be corrected until the resource exists. It can also be corrected while the spec is refused,
/// because an adopted resource may differ from it in a field that cannot be changed.
const IS_CORRECTABLE: &str = "!has(oldSelf.status) || !has(oldSelf.status.record) \
    || !(oldSelf.status.record.stage in ['Configuring', 'Established']) \
    || (has(oldSelf.status.reason) && oldSelf.status.reason == 'InvalidSpec')";

/// `root` is the schema of the whole object. `references` are those that it has fields for.
pub fn add(root: &mut Value, type_: &ResourceType, references: &[&Reference]) {
    let rules = Rules { for_provider: &root["properties"]["spec"]["properties"]["forProvider"], references };
    let is_outermost = |path: &&str| path.rsplit_once('.').is_none_or(|(parent, _)| !type_.is_fixed(parent));
    let paths = type_
        .root()
        .field_names()
        .collect_vec()
        .into_iter()
        .chain(type_.create_only.iter().map(String::as_str))
        .unique();
    let fixed = paths.filter(|path| type_.is_fixed(path)).filter(is_outermost).map(|path| spec_path(type_, path));
    let fixed = fixed.flat_map(|path| [format!("{path}{SECRET_REF}"), path]).flat_map(|path| rules.comparable(path));
    let fixed = fixed.unique().map(|path| rules.fixed(&path)).collect_vec();

    if !fixed.is_empty() {
        root["x-kubernetes-validations"] = fixed.into();
    }
}

/// A path here is one under `forProvider`.
struct Rules<'a> {
    for_provider: &'a Value,
    references: &'a [&'a Reference],
}

impl Rules<'_> {
    /// The schema of a field that is in no list or map.
    fn schema(&self, path: &str) -> Option<&Value> {
        path.split('.').try_fold(self.for_provider, |it, field| it["properties"].get(field))
    }

    /// The fields that set the field from another object.
    fn reference_fields(&self, path: &str) -> Vec<String> {
        let parent = path.rsplit_once('.').map_or("", |(parent, _)| parent);
        let references = self.references.iter().filter(|it| it.path == path && !it.sources.is_empty());
        let fields = references.flat_map(|it| [it.by_name(), it.by_label()]).map(|field| join(parent, &field));
        fields.filter(|field| self.schema(field).is_some()).collect()
    }

    /// The conditions, of which any means that the field may get its value from elsewhere.
    fn is_filled(&self, spec: &str, path: &str) -> Vec<String> {
        let top = path.split('.').next().unwrap_or(path);
        let values_from =
            format!("(has({spec}.valuesFrom) && {spec}.valuesFrom.exists(v, v.to.matches('^{top}([^A-Za-z0-9]|$)')))");
        self.reference_fields(path).iter().map(|field| is_set(spec, field)).chain([values_from]).collect()
    }

    /// The parts of a field that CEL can compare. A reference within it may take the place of a literal value.
    fn comparable(&self, path: String) -> Vec<String> {
        let Some(schema) = self.schema(&path).filter(|schema| has_type(schema)) else { return vec![] };
        let is_within = |it: &&Reference| !it.sources.is_empty() && it.path.starts_with(&format!("{path}."));
        if !self.references.iter().any(is_within) {
            return vec![path];
        }
        let inner = schema["properties"].as_object().into_iter().flatten().map(|(field, _)| join(&path, field));
        let inner = inner.collect_vec();
        let references = inner.iter().flat_map(|path| self.reference_fields(path)).collect_vec();
        inner.into_iter().filter(|path| !references.contains(path)).flat_map(|path| self.comparable(path)).collect()
    }

    fn fixed(&self, path: &str) -> Value {
        let [new, old] = ["self.spec", "oldSelf.spec"];
        let (had, has) = (is_set(old, path), is_set(new, path));
        let is_same = format!("({has} ? {had} && {} == {} : !{had})", value(new, path), value(old, path));
        let ways = [is_same, IS_CORRECTABLE.into()].into_iter();
        let rule = ways.chain(self.is_filled(new, path)).chain(self.is_filled(old, path)).join(" || ");
        json!({
            "rule": rule,
            "message": format!("{path} cannot be changed in place; declare a second object and remove this one"),
            "fieldPath": format!(".spec.forProvider.{path}"),
            "reason": "FieldValueForbidden",
        })
    }
}

/// CEL does not know a field that may hold several types, nor a list or a map of such values.
fn has_type(schema: &Value) -> bool {
    schema["type"].is_string() && schema.get("items").or(schema.get("additionalProperties")).is_none_or(has_type)
}

fn value(spec: &str, path: &str) -> String {
    format!("{spec}.forProvider.{}", path.split('.').map(cel_name).join("."))
}

fn is_set(spec: &str, path: &str) -> String {
    let ends = path.match_indices('.').map(|(at, _)| at).chain([path.len()]);
    let all = ends.map(|end| format!("has({})", value(spec, &path[..end]))).join(" && ");
    if path.contains('.') { format!("({all})") } else { all }
}
