//! `windlass convert`: from the manifests of Crossplane's AWS provider to Windlass's. It does no I/O.
//!
//! A converter takes each field that it understands out of the source object. Whatever is left is reported as a loss.

mod aws;
mod community;
mod configs;
mod conversion;
mod envelope;
mod fields;
mod generated;
mod input;
mod kustomize;
mod links;
mod normalize;
mod remainder;
mod signs;
mod source;

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};
use windlass_contract::{Descriptor, Naming};
use windlass_crds::envelope::annotation::EXTERNAL_NAME;
use windlass_crds::reference::Reference;
use windlass_runtime::KindId;

pub use self::conversion::Conversion;
use self::fields::Fields;
use self::generated::Generated;
use self::input::Input;
pub use self::input::Options;
use self::kustomize::Kustomizations;
use self::links::Linker;
pub use self::signs::may_hold_resource;
use self::source::{CONFIG, Role, Source, short_kind};
use crate::manifests::{FieldError, Kinds, Manifest, Repository, Schema, UniqueNames};

pub fn convert(kinds: &Kinds, repository: &Repository, options: Options) -> Conversion {
    let mut names = UniqueNames::default();
    let generated = Generated::new(kinds.registry.catalogues().next());
    let namesakes = generated.namesakes(&repository.manifests).into_iter();
    let namesakes = namesakes.filter(|(theirs, _)| aws::converters().all(|known| known.mapping.kind != theirs));
    let converters = aws::converters().chain(namesakes.map(|(theirs, ours)| aws::namesake(theirs, ours))).collect_vec();
    let mappings = converters.iter().copied().map(|converter| &converter.mapping).collect_vec();
    let kustomizations = Kustomizations::among(&repository.manifests);
    let is_patch = |manifest: &Manifest| kustomizations.is_patch(manifest);
    let (mut input, others) = Input::read(&repository.manifests, options, &mappings, is_patch, &mut names);
    let parents = input.sources.iter().filter_map(|part| Some((find_parent(&input, part)?, part.position)));
    input.companions = parents.into_group_map();
    kustomizations.report(&input.sources);
    let mut conversion = remainder::report(&input, &mappings, repository, &others, &kustomizations);

    let is_aws = |kind| kinds.registry[kind].resource.group.ends_with("aws.windlass.dev");
    let load = |name: &str| match generated.type_name(name) {
        Some(type_name) => kinds.registry.load(type_name).ok(),
        None => kinds.named(name, is_aws).ok(),
    };
    let mut converted = BTreeMap::new();
    // ProviderConfigs come first, because an object only observes if its own is left out.
    for source in input.sources.iter().sorted_by_key(|source| source.kind != CONFIG) {
        // A further converter of a kind makes an object of a field that is a resource of its own in Windlass.
        for (index, converter) in converters.iter().filter(|it| it.mapping.kind == source.kind).enumerate() {
            let Role::Becomes(name) = converter.mapping.role else { continue };
            let mut fields = Fields::of(&input, source, source);
            (converter.convert)(&mut fields);
            let Some(kind) = load(name).filter(|_| index == 0 || fields.out != json!({})) else { continue };
            let mut objects = finish(kinds, &generated, kind, fields, &mut names);
            for object in objects.iter_mut().filter(|_| index > 0) {
                let scope = format!("{name}/{}", source.namespace.as_deref().unwrap_or_default());
                object["metadata"]["name"] = json!(names.unique(&scope, &source.name));
                object["spec"]
                    .as_object_mut()
                    .into_iter()
                    .for_each(|spec| drop(spec.remove("writeConnectionSecretToRef")));
            }
            if objects.is_empty() && source.is_namesake.get() {
                let import = format!("windlass import {}", name.to_lowercase());
                source.lose("", format!("its fields are unlike those of {name}. Read it from AWS instead: {import}"));
            }
            converted.insert((source.position, index), objects);
        }
    }
    conversion.objects = converted.into_values().flatten().collect();
    conversion.notes.extend(configs::isolate(&mut conversion.objects, input.options.namespace.as_deref()));
    if let Some((provider, note)) = generated.provider(&conversion.objects) {
        conversion.objects.insert(0, provider);
        conversion.notes.push(note);
    }
    for source in &input.sources {
        let explain = |error: &FieldError| source.manifest.explain(error);
        conversion.notes.extend(source.notes.borrow().iter().map(explain));
        conversion.losses.extend(source.all_losses().iter().map(explain));
    }
    conversion
}

/// The position of a companion's parent. If there is no clear parent, that is reported as a loss.
fn find_parent(input: &Input, companion: &Source) -> Option<usize> {
    let Some(Role::PartOf(field, kind)) = companion.role() else { return None };
    let fields = Fields::of(input, companion, companion);
    if let Some(parent) = fields.object(field, kind) {
        return Some(parent.position);
    }
    let problem =
        format!("it can only be part of its {}, and the input has no one that is clearly that", short_kind(kind));
    fields.lose(field, problem + ". Convert them together");
    // Each possible parent has a loss too, because it may declare a list that lacks this companion.
    let selector = fields.peek(&format!("{field}Selector"));
    let candidates = match fields.peek(field).as_str().filter(|value| !value.is_empty()) {
        _ if companion.is_template() => input.find(kind, "").collect(),
        Some(value) => input.find(kind, value).collect(),
        None if selector.is_object() => input.by_labels(companion, selector, kind),
        None => vec![],
    };
    let problem = format!("{} may be a part of it. Name its parent in {field}Ref", companion.title());
    candidates.iter().for_each(|candidate| candidate.lose("", &problem));
    None
}

/// Wraps the fields in an object, or in one for each variant, and checks that the API server would accept it.
fn finish(
    kinds: &Kinds,
    generated: &Generated,
    kind: KindId,
    mut fields: Fields,
    names: &mut UniqueNames,
) -> Vec<Value> {
    let (source, served, schema) = (fields.source, &kinds.registry[kind], kinds.schema(kind));
    let skeleton = json!({"apiVersion": served.resource.api_version, "kind": served.resource.kind, "metadata": envelope::metadata(source)});
    let windlass_runtime::Role::Managed { kind: managed, .. } = &served.role else {
        return lossless_config(schema, source, skeleton, fields.out).into_iter().collect();
    };
    let properties = &schema.of_parameters()["properties"];
    fields.keep(&["region", "tags"].into_iter().filter(|field| properties.get(field).is_some()).collect_vec());
    if let Some(tags) = fields.out.get_mut("tags").and_then(Value::as_object_mut) {
        // AWS sets these itself, and Windlass leaves them in place.
        tags.retain(|key, _| !key.starts_with("aws:"));
    }
    // A global kind has no region.
    fields.ignore(&["region"]);
    let Descriptor { name, naming, references, .. } = managed.descriptor();
    let naming = *naming;
    if let Some(identifier) = generated.identifier(name) {
        generated::complete(&mut fields, &identifier, naming, schema.of_parameters());
    }
    // Early releases of the provider had a field for the name too.
    if naming == Naming::Given {
        fields.ignore_if("name", source.cloud_name());
    }
    let variants = if fields.variants.is_empty() { vec![json!({})] } else { fields.variants };
    let external_name = fields.external_name.or_else(|| envelope::default_external_name(source, naming));
    let external_name = external_name.filter(|name| !name.is_empty());
    let is_generated = source.manifest.value["metadata"]["generateName"].is_string() && !source.is_live();
    if (naming == Naming::Assigned || is_generated) && external_name.is_none() {
        source.note("", "its id is not known, so it stands for a new resource. To keep one that exists, convert the output of kubectl get");
    }

    let mut objects = Vec::new();
    for (index, variant) in variants.iter().enumerate() {
        let mut object = skeleton.clone();
        external_name.iter().for_each(|name| object["metadata"]["annotations"][EXTERNAL_NAME] = json!(name));
        object["spec"] = envelope::spec(fields.input, source, fields.out.clone());
        json_patch::merge(&mut object["spec"]["forProvider"], variant);
        let identifier = &|kind: &str| generated.identifier(kind);
        Linker { source, references, identifier, values_from: vec![] }.link(&mut object["spec"]);
        if index > 0 {
            object["metadata"]["name"] = json!(names.unique(&source.name_scope(), &source.name));
        }
        objects.extend(make_valid(schema, references, source, object));
    }
    objects.iter_mut().for_each(|object| envelope::set_policies(fields.input, source, object));
    objects
}

fn make_valid(schema: &Schema, references: &[Reference], source: &Source, mut object: Value) -> Option<Value> {
    coerce(schema.of_parameters(), &mut object["spec"]["forProvider"]);
    // In Crossplane, an observe-only object may omit fields that Windlass requires. Take those from its status.
    let errors = schema.errors(&object);
    let missing = errors.iter().filter_map(|error| error.field.strip_prefix("spec.forProvider."));
    // A missing reference breaks a rule of the whole object, which names no field. So try whether its value helps.
    let is_required = |field: &&str| {
        let mut filled = object.clone();
        filled["spec"]["forProvider"][field] = source.observed(field).clone();
        let left = schema.errors(&filled);
        left.len() < errors.len() && left.iter().all(|error| errors.contains(error))
    };
    let required = references.iter().map(|reference| reference.path).filter(|_| !errors.is_empty()).filter(is_required);
    for field in missing.chain(required).collect_vec() {
        if source.observed(field).is_string() && object["spec"]["forProvider"][field].is_null() {
            object["spec"]["forProvider"][field] = source.observed(field).clone();
        }
    }
    match schema.prune_invalid(&mut object) {
        Ok(dropped) => {
            dropped.iter().for_each(|error| {
                source.lose(&error.field, format!("it is left out, as Windlass would refuse {}", error.problem))
            });
            Some(object)
        }
        Err(errors) => {
            let errors = errors.iter().join("; ");
            source.lose("", format!("it is left out with all its parts, as Windlass would refuse {errors}"));
            None
        }
    }
}

/// Gives each value the type that the schema asks for, where it has the same meaning.
/// Terraform has only one type of number, and keeps many numbers and booleans as strings.
fn coerce(schema: &Value, value: &mut Value) {
    let wanted = if schema["x-kubernetes-int-or-string"] == true { Some("integer") } else { schema["type"].as_str() };
    let converted = match (wanted, &mut *value) {
        (_, Value::Object(fields)) => {
            return fields.iter_mut().for_each(|(key, inner)| {
                coerce(schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]), inner)
            });
        }
        (_, Value::Array(items)) => return items.iter_mut().for_each(|item| coerce(&schema["items"], item)),
        (Some("integer"), Value::String(text)) => text.parse::<i64>().ok().map(Value::from),
        (Some("integer"), Value::Number(number)) => {
            number.as_f64().filter(|real| number.is_f64() && real.fract() == 0.0).map(|real| json!(real as i64))
        }
        (Some("boolean"), Value::String(text)) => text.parse::<bool>().ok().map(Value::from),
        _ => None,
    };
    converted.into_iter().for_each(|converted| *value = converted);
}

/// A ProviderConfig with any loss is left out, because what remains could select another account or endpoint.
fn lossless_config(schema: &Schema, source: &Source, mut object: Value, spec: Value) -> Option<Value> {
    object["spec"] = spec;
    if source.is_equivalent() {
        schema.errors(&object).iter().for_each(|error| source.lose(&error.field, &error.problem));
    }
    if !source.is_equivalent() {
        source.lose("", "it is left out, as a part of it could lead to another account. Write it by hand");
        return None;
    }
    Some(object)
}
