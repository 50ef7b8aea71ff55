//! Reports a required field that has no value. The CRD does not ask for one that is write-only or secret,
//! that is in a list and has a reference, or that is in a part that it leaves open.

use serde_json::Value;
use windlass_contract::{Context, Error, Goal, Result};

use super::desired::Desired;
use super::fields::{SECRET_REF, field_name};
use super::node::{Form, Node, join};
use super::resource_type::ResourceType;
use super::secrets::is_secret;

/// A resource that may exist already keeps what its spec leaves out, but for the items of a list, which are sent whole.
pub fn check(desired: &Desired, context: &Context) -> Result<()> {
    let (claimant, type_) = (&context.claimant, desired.type_);
    if context.goal == Goal::Gone || claimant.observer {
        return Ok(());
    }
    let may_adopt = context.pinned || claimant.adopts_unowned || claimant.adopts_from.is_some();
    let is_new = !may_adopt && !context.memory.existed && !context.memory.may_have_existed;
    let missing = Check { type_, is_new }.find(&type_.root(), &desired.properties, "", "", false);
    missing.map_or(Ok(()), |field| Err(Error::invalid(&field, "it is required. Add it")))
}

struct Check<'a> {
    type_: &'a ResourceType,
    is_new: bool,
}

impl Check<'_> {
    /// The first field that `value` lacks. The value is at `path` in the schema, and at `field` in the spec.
    fn find(&self, node: &Node, value: &Value, path: &str, field: &str, is_in_list: bool) -> Option<String> {
        let type_ = self.type_;
        match (node.form(), value) {
            (Form::Object, Value::Object(properties)) => node.field_names().find_map(|name| {
                let (inner, inner_path) = (node.field(name)?, join(path, name));
                let inner_field = join(field, &field_name(type_, path, name));
                if let Some(value) = properties.get(name) {
                    return self.find(&inner, value, &inner_path, &inner_field, is_in_list);
                }
                let is_supplied = !type_.is_field(&inner_path) || type_.name_property.as_ref() == Some(&inner_path);
                let is_sent = self.is_new || (is_in_list && !type_.write_only.covers(&inner_path));
                let ending = if is_secret(type_, &inner_path, &inner) { SECRET_REF } else { "" };
                (node.is_required(name) && is_sent && !is_supplied).then(|| inner_field + ending)
            }),
            (Form::Map, Value::Object(entries)) => entries
                .iter()
                .find_map(|(key, value)| self.find(&node.values()?, value, path, &join(field, key), is_in_list)),
            (Form::List, Value::Array(items)) => items.iter().enumerate().find_map(|(index, item)| {
                self.find(&node.items()?, item, path, &join(field, &index.to_string()), true)
            }),
            _ => None,
        }
    }
}
