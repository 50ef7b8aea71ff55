//! The CRD of a generated kind.

use itertools::Itertools;
use serde_json::{Value, json};
use windlass_contract::Descriptor;
use windlass_crds::CustomResourceDefinition;
use windlass_crds::aws::generated;
use windlass_crds::reference::{Reference, Shape};

use super::crd_fields::{self, summary};
use super::fields::{FORCE_DESTROY, REGION, TAGS, field_name};
use super::resource_type::ResourceType;
use super::secrets::is_secret;
use super::{crd_rules, facts};

/// The API server prices a rule in a list without a bound as if the list filled a whole request.
/// A CRD can afford about fifteen of these.
const MOST_RULES_IN_LISTS: usize = 10;
/// Client-side apply keeps the whole CRD in an annotation of 256 KiB, in which kubectl escapes some characters.
const MOST_BYTES: usize = 250_000;
/// How much of that the type's own fields may take. Their references and rules are known only afterwards.
const BYTES_OF_FIELDS: [usize; 4] = [170_000, 130_000, 90_000, 50_000];

pub fn crd(type_: &ResourceType, descriptor: &Descriptor) -> CustomResourceDefinition {
    let attempts = BYTES_OF_FIELDS.into_iter().map(|bytes| with_fields(type_, descriptor, bytes));
    let crd = attempts.take_while_inclusive(|crd| crd.to_string().len() > MOST_BYTES).last();
    // `./dev check-crds` shows that this fails for no type.
    crd.and_then(|crd| serde_json::from_value(crd).ok()).unwrap_or_default()
}

fn with_fields(type_: &ResourceType, descriptor: &Descriptor, bytes_of_fields: usize) -> Value {
    let mut crd = generated::crd(&descriptor.resource);
    let root = &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
    let about = summary(type_.schema["description"].as_str().unwrap_or_default());
    root["description"] = json!(format!("{}, through Cloud Control. {about}", type_.name).trim_end());

    let for_provider = &mut root["properties"]["spec"]["properties"]["forProvider"];
    let lacks = [
        (REGION, type_.is_global),
        (TAGS, type_.tagging.is_none()),
        (FORCE_DESTROY, !type_.holds_data && !type_.may_deny()),
    ];
    let is_lacking = |field: &str| lacks.contains(&(field, true));
    let mut own = crd_fields::of(type_, bytes_of_fields);
    if let (Some(fields), Value::Object(own)) = (for_provider["properties"].as_object_mut(), own["properties"].take()) {
        fields.retain(|field, _| !is_lacking(field));
        fields.extend(own);
    }
    let required = own["required"].as_array().into_iter().flatten().cloned();
    for_provider["required"] = required.chain((!type_.is_global).then(|| REGION.into())).collect();
    let references = add_references(for_provider, descriptor.references);
    prune(for_provider, false, &mut 0);
    // The fields of a hundred references can be most of a CRD.
    if bytes_of_fields < BYTES_OF_FIELDS[0] {
        drop_inner_descriptions(for_provider, 0);
    }

    crd_rules::add(root, type_, &references);
    windlass_crds::values_from::relax(&mut root["properties"]["spec"]);
    describe_facts(&mut root["properties"]["status"]["properties"]["atProvider"], type_);
    crd
}

/// Returns the references that it has added. One in a part that the schema leaves open needs no fields.
fn add_references<'a>(for_provider: &mut Value, references: &'a [Reference]) -> Vec<&'a Reference> {
    let mut added = Vec::new();
    for reference in references {
        let (mut steps, mut is_in_list) = (reference.within(), false);
        let holder = steps.try_fold(&mut *for_provider, |holder, step| {
            let inner = holder.get_mut("properties")?.get_mut(step)?;
            let is_list = inner["type"] == "array";
            is_in_list |= is_list;
            if is_list { inner.get_mut("items") } else { Some(inner) }
        });
        let Some(holder) = holder.filter(|holder| holder.get("properties").is_some()) else { continue };
        match holder["properties"].get_mut(reference.field()).and_then(Value::as_object_mut) {
            // The references may supply the items that the list lacks.
            Some(field) if !reference.sources.is_empty() => drop(field.remove("minItems")),
            None if reference.shape != Shape::Named => continue,
            _ => {}
        }
        // A rule that asked for the field or its reference would have to search the list, which costs too much.
        if let Some(Value::Array(required)) = holder.get_mut("required").filter(|_| is_in_list) {
            required.retain(|field| field != reference.field() || reference.sources.is_empty());
        }
        generated::add_reference(for_provider, reference);
        added.push(reference);
    }
    added
}

/// Removes the rules that cost too much. Also removes what the API server would, lest Argo CD see a difference.
fn prune(schema: &mut Value, is_in_list: bool, seen: &mut usize) {
    const RULES: &str = "x-kubernetes-validations";
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|keyword, value| match keyword.as_str() {
        "required" => *value != json!([]),
        "properties" => *value != json!({}),
        _ => true,
    });
    if let Some(rules) = schema.get(RULES).and_then(Value::as_array).filter(|_| is_in_list) {
        *seen += rules.len();
        if *seen > MOST_RULES_IN_LISTS {
            schema.remove(RULES);
        }
    }
    schema.get_mut("items").into_iter().for_each(|items| prune(items, true, seen));
    schema.get_mut("additionalProperties").into_iter().for_each(|values| prune(values, true, seen));
    let fields = schema.get_mut("properties").and_then(Value::as_object_mut);
    fields.into_iter().flatten().for_each(|(_, field)| prune(field, is_in_list, seen));
}

fn drop_inner_descriptions(schema: &mut Value, depth: usize) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|keyword, _| keyword != "description" || depth <= 2);
    schema.get_mut("items").into_iter().for_each(|items| drop_inner_descriptions(items, depth));
    let fields = schema.get_mut("properties").and_then(Value::as_object_mut);
    fields.into_iter().flatten().for_each(|(_, field)| drop_inner_descriptions(field, depth + 1));
}

/// The facts have no types, because a handler does not always answer as its schema says,
/// and a status that the API server refuses would lose the record.
fn describe_facts(at_provider: &mut Value, type_: &ResourceType) {
    let root = type_.root();
    at_provider[crd_fields::OPEN] = json!(true);
    let arn = at_provider["properties"]["arn"]["description"].take();
    at_provider["properties"]["arn"] = json!({"description": arn, crd_fields::OPEN: true});
    for name in facts::paths(type_).filter_map(|path| path.split('.').next()) {
        let Some(node) = root.field(name).filter(|node| !is_secret(type_, name, node)) else { continue };
        let description = Some(crd_fields::about(&node)).filter(|text| !text.is_empty());
        let description = description.unwrap_or_else(|| format!("The resource's {name}."));
        at_provider["properties"][field_name(type_, "", name)] =
            json!({"description": description, crd_fields::OPEN: true});
    }
}
