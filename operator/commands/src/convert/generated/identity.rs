//! Turns Crossplane's external name, which is Terraform's id or a part of it, into Cloud Control's identifier.

use itertools::Itertools;
use serde_json::Value;
use windlass_contract::Naming;
use windlass_contract::catalogue::Identifier;

use crate::convert::fields::Fields;
use crate::convert::source::Source;

/// Sets the field with the resource's name, and the external name. `schema` is that of `spec.forProvider`.
pub fn convert(fields: &mut Fields, identifier: &Identifier, naming: Naming, schema: &Value) {
    let source = fields.source;
    let assigned = assigned(source, identifier, schema).filter(|_| naming == Naming::Assigned);
    let mut name = identifier.name.as_ref().and_then(|field| fields.out[field].as_str()).map(String::from);
    if let Some(field) = identifier.name.as_ref().filter(|_| name.is_none()) {
        let declared = fields.take_text(field).or_else(|| fields.take_text("name"));
        let reported = [field.as_str(), "name"].into_iter().find_map(|fact| observed(source, fact));
        // Crossplane has no field for a name that it takes from the external name.
        let outside = assigned.is_none().then(|| last_part(source.cloud_name()));
        // Such a name does not follow the object's. Left out, a prefix from kustomize would make a second resource.
        let is_fixed = declared.is_some() || reported.is_some() || source.external_name().is_some();
        name = declared.or(reported.or(outside).map(String::from));
        fields.set(field, name.as_ref().filter(|name| is_fixed || **name != source.name));
    }
    let exists = source.is_live() || source.external_name().is_some_and(|given| Some(given) != name.as_deref());
    if naming == Naming::Assigned && assigned.is_none() && exists {
        let parts = identifier.parts.join("|");
        let problem = format!("Windlass finds it by its {parts}, which is not known. Use windlass import in its place");
        source.lose("", problem);
    }
    fields.external_name = Some(assigned.unwrap_or_default());
}

/// The name in an ARN, or else the whole text.
pub fn last_part(name: &str) -> &str {
    name.rsplit([':', '/']).next().filter(|_| name.starts_with("arn:")).unwrap_or(name)
}

fn observed<'a>(source: &'a Source, fact: &str) -> Option<&'a str> {
    text_of(&source.manifest.value["status"]["atProvider"], fact)
}

fn text_of<'a>(fields: &'a Value, name: &str) -> Option<&'a str> {
    let (_, value) = fields.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
    value.as_str().filter(|value| !value.is_empty())
}

fn assigned(source: &Source, Identifier { parts, .. }: &Identifier, schema: &Value) -> Option<String> {
    let is_given = |part: &str| schema["properties"].get(part).is_some();
    let decided = parts.iter().filter(|part| !is_given(part)).count();
    let value = |part: &String| {
        if is_given(part) {
            return observed(source, part).or(text_of(&source.spec["forProvider"], part));
        }
        let ids = [observed(source, "id"), source.external_name()].into_iter().flatten();
        let found = match part.to_lowercase().ends_with("arn") {
            true => observed(source, "arn").into_iter().chain(ids).find(|id| id.starts_with("arn:")),
            // Terraform joins the parts of its own ids in several ways.
            false => ids
                .into_iter()
                .find(|id| !id.starts_with("arn:") && (parts.len() == 1 || !id.contains([':', '/', ',', '|']))),
        };
        observed(source, part).or(found.filter(|_| decided == 1))
    };
    Some(parts.iter().map(value).collect::<Option<Vec<_>>>()?.iter().join("|"))
}
