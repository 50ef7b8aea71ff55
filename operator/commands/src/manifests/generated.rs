//! Loads the generated kinds that a manifest or an argument names, and explains a name that is almost one.

use itertools::Itertools;
use serde_json::Value;
use windlass_contract::catalogue::GeneratedKind;
use windlass_contract::references;
use windlass_runtime::{KindId, Registry, Role};

use super::{FieldError, Manifest, misspelt};

const SEARCH: &str = "`windlass types WORD` searches the types";

/// The first label of an API group or version, such as `s3`, and the rest of it.
fn split(group: &str) -> (&str, &str) {
    group.split_once(['.', '/']).unwrap_or((group, ""))
}

/// Whether the group is that of a generated kind, or a misspelling of one.
pub fn is_meant(registry: &Registry, group: &str) -> bool {
    let domain = split(group).1;
    let mut written = registry.iter().filter(|(_, served)| served.type_name.is_none());
    misspelt(domain, registry.catalogues().map(|catalogue| catalogue.domain())).is_some()
        && !written.any(|(_, served)| split(&served.resource.group).1 == domain)
}

/// For a manifest whose group [`is_meant`].
pub fn kind_of(registry: &Registry, manifest: &Manifest) -> Result<KindId, FieldError> {
    let (kind, version, service) = (manifest.kind(), manifest.api_version(), split(manifest.group()).0);
    let mut known = registry.iter().filter(|(_, it)| it.resource.api_version == version && it.resource.kind == kind);
    if let Some((id, _)) = known.next() {
        return Ok(id);
    }
    let all = registry.generated().collect_vec();
    let service_of = |it: &GeneratedKind| split(&it.resource.group).0.to_owned();
    let suggest =
        |field: &str, near: &str| FieldError::new(field, format!("{version} has no {kind}. Did you mean {near}?"));
    let same_kind = all.iter().filter(|it| it.resource.kind == kind).collect_vec();
    if let Some(found) = same_kind.iter().find(|it| service_of(it) == service) {
        return match found.resource.api_version == version {
            true => registry.load(found.type_name).map_err(|error| FieldError::new("kind", error.message)),
            false => Err(suggest("apiVersion", &found.resource.api_version)),
        };
    }
    let mut written = registry.managed().map(|(id, _)| &registry[id]).filter(|it| it.type_name.is_none());
    if let Some(twin) = written.find(|it| it.resource.kind == kind && split(&it.resource.group).0 == service) {
        return Err(suggest("apiVersion", &twin.resource.api_version));
    }
    let siblings = all.iter().filter(|it| service_of(it) == service).map(|it| it.resource.kind.as_str()).collect_vec();
    if let Some(near) = misspelt(kind, siblings.iter().copied()) {
        return Err(suggest("kind", near));
    }
    let is_near = |it: &&&GeneratedKind| misspelt(service, [split(&it.resource.group).0]).is_some();
    match same_kind.iter().find(is_near).filter(|_| siblings.is_empty()) {
        Some(near) => Err(suggest("apiVersion", &near.resource.api_version)),
        None => Err(FieldError::new("kind", format!("{kind} of {version} is an unsupported kind. {SEARCH}"))),
    }
}

/// What to do about a manifest that is in a hand-written group of Windlass, and has no kind there.
pub fn remedy(registry: &Registry, manifest: &Manifest) -> Option<String> {
    let name = format!("{}.{}", manifest.kind(), split(manifest.group()).0);
    let version = registry.generated_kind(&name)?.resource.api_version;
    Some(format!("Cloud Control serves it, with other fields, as {version}"))
}

/// Loads the generated kinds that the spec refers to. The dry run reports a name that is no kind's.
pub fn load_referenced(registry: &Registry, kind: KindId, spec: &Value) {
    let Role::Managed { kind, .. } = &registry[kind].role else { return };
    let entries = |field: &str| spec[field].as_array().into_iter().flatten();
    let named = entries("dependsOn").chain(entries("valuesFrom").map(|entry| &entry["from"]));
    let mut names = named.filter_map(|entry| entry["kind"].as_str()).map(String::from).collect_vec();
    references::fill(kind.descriptor().references, &spec["forProvider"], |query| {
        names.push(query.source.kind.to_string());
        None
    });
    let unknown = names.iter().unique().filter(|name| registry.managed_kind(name).is_none());
    for found in unknown.filter_map(|name| registry.generated_kind(name)) {
        drop(registry.load(found.type_name));
    }
}

/// The kind for a word such as `table.dynamodb`, `tables.dynamodb.awscc.windlass.dev` or `AWS::DynamoDB::Table`.
pub fn named(registry: &Registry, word: &str) -> Option<Result<KindId, String>> {
    let lower = word.to_lowercase();
    let (name, group) = lower.split_once('.').unwrap_or((&lower, ""));
    let is_named = |it: &GeneratedKind| {
        let is_in_group = it.resource.group == group || split(&it.resource.group).0 == group;
        it.type_name.eq_ignore_ascii_case(word)
            || (is_in_group && (it.resource.kind.eq_ignore_ascii_case(name) || it.resource.plural == name))
    };
    let type_name = registry.generated().find(is_named).map(|found| found.type_name);
    // The catalogue's error names the hand-written kind of a type, if it has one.
    let type_name = type_name.or(Some(word).filter(|word| word.contains("::")))?;
    Some(registry.load(type_name).map_err(|error| error.message))
}

/// The generated kinds that somebody may mean by a word which is no kind's name.
pub fn alike(registry: &Registry, word: &str) -> Vec<String> {
    let all = registry.generated().collect_vec();
    if word.contains('.') {
        return misspelt(word, all.iter().map(|it| it.name.as_str())).map(String::from).into_iter().collect();
    }
    let is_named =
        |it: &GeneratedKind| [&it.resource.kind, &it.resource.plural].iter().any(|it| it.eq_ignore_ascii_case(word));
    all.into_iter().filter(is_named).map(|it| it.name).collect()
}
