//! Writes a resource as a spec, for `windlass drift`.

use itertools::Itertools;
use serde_json::{Value, json};
use windlass_contract::Context;

use super::leaves::{Leaf, put};
use crate::cloud_control::compare::property::Property;
use crate::cloud_control::compare::{Comparison, decoded};
use crate::cloud_control::desired::Desired;
use crate::cloud_control::fields::TAGS;
use crate::cloud_control::node::Form;
use crate::cloud_control::read::Live;
use crate::cloud_control::resource_type::as_text;

/// The `spec.forProvider` that would leave the resource as it is. What has not changed keeps its declared spelling.
pub fn as_spec(desired: &Desired, context: &Context, live: &Live) -> Option<Value> {
    let (type_, root) = (desired.type_, Leaf::root(desired.type_, desired.document(context)));
    let mut document = typed(&root.property, &root.property.without(&live.properties, &Property::is_read_only));
    for leaf in root.split(&mut Default::default()) {
        let mut actual = leaf.value_in(&document);
        let is_same = Comparison::new(context).is_same(&leaf.property, &leaf.value, &leaf.value_in(&live.properties));
        let declared = leaf.named_items(&leaf.value).map(|(field, _)| field).collect_vec();
        if is_same {
            actual = leaf.value.clone();
        } else if actual.is_null() {
            continue;
        } else if !declared.is_empty() {
            actual = leaf.named_items(&actual).filter(|it| declared.contains(&it.0)).map(|it| it.1.clone()).collect();
        } else if !leaf.value.is_string() {
            actual = decoded(&actual).into_owned();
        } else if actual.is_object() || actual.is_array() {
            actual = actual.to_string().into();
        }
        leaf.property.fill(&mut actual, &leaf.value, &Property::is_write_only);
        put(&mut document, &leaf.keys, actual);
    }
    let mut spec = root.spelt(&document);
    if let Some(tagging) = &type_.tagging {
        let tags = crate::as_spec::tags(context, desired.tags.as_ref(), &tagging.read(&live.properties));
        spec[TAGS] = if type_.write_only.covers(&tagging.property) { json!(desired.tags) } else { json!(tags) };
    }
    Some(spec)
}

/// A handler may return a number as a text, or the other way round, and the CRD would refuse that.
fn typed(at: &Property, value: &Value) -> Value {
    match (at.form(), value) {
        (Form::Any, _) | (_, Value::Null) => value.clone(),
        (Form::String, _) => as_text(value).into(),
        (_, Value::String(text)) => serde_json::from_str(text).unwrap_or_else(|_| value.clone()),
        (_, Value::Object(fields)) => fields.iter().map(|(key, it)| (key.clone(), typed(&at.child(key), it))).collect(),
        (_, Value::Array(items)) => items.iter().map(|item| typed(&at.item(), item)).collect(),
        _ => value.clone(),
    }
}
