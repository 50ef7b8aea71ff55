//! What `windlass types` says about a type, and how it finds one.

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;
use windlass_contract::Naming;

use super::catalogue::names;
use super::corrections::CORRECTIONS;
use super::crd_fields::summary;
use super::fields::spec_path;
use super::resource_type::ResourceType;
use super::{bundle, limits, secrets};

/// The paths are those under `forProvider`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TypeSummary {
    #[serde(rename = "type")]
    pub type_name: &'static str,
    /// Such as `Topic.sns`, or the hand-written kind that serves the type.
    pub kind: String,
    pub hand_written: bool,
    pub description: String,
    identifier: Vec<String>,
    /// Only AWS can tell the identifier.
    assigned: bool,
    name_field: Option<String>,
    /// AWS's name for the property that `tags` sets.
    tag_property: Option<String>,
    owner_tag: bool,
    global: bool,
    holds_data: bool,
    updatable: bool,
    write_only: Vec<String>,
    secrets: Vec<String>,
    /// Why a ProviderConfig has to list the kind by name.
    privilege: Option<&'static str>,
}

impl TypeSummary {
    fn of(type_: &ResourceType) -> Self {
        let hand_written = CORRECTIONS.hand_written.get(type_.name);
        let in_spec = |path: &String| spec_path(type_, path);
        let is_outermost =
            |path: &&String| path.rsplit_once('.').is_none_or(|(parent, _)| !type_.write_only.covers(parent));
        let is_field = |path: &&String| !type_.read_only.covers(path) && type_.root().at(path).is_some();
        Self {
            type_name: type_.name,
            kind: hand_written.cloned().unwrap_or_else(|| names(type_.name).name),
            hand_written: hand_written.is_some(),
            description: summary(type_.schema["description"].as_str().unwrap_or_default()),
            identifier: type_.identifier.iter().map(in_spec).collect(),
            assigned: type_.naming() == Naming::Assigned,
            name_field: type_.name_property.as_ref().map(in_spec),
            tag_property: type_.tagging.as_ref().map(|tagging| tagging.property.clone()),
            owner_tag: type_.has_owner_tag(),
            global: type_.is_global,
            holds_data: type_.holds_data,
            updatable: type_.has_handler("update"),
            write_only: type_.write_only.iter().filter(is_outermost).filter(is_field).map(in_spec).collect(),
            secrets: secrets::paths(type_).iter().map(in_spec).collect(),
            privilege: limits::privilege(type_),
        }
    }
}

/// The type that one word names exactly, or else those with every word in their names, or else in their descriptions.
pub fn find_types(words: &[String]) -> Vec<TypeSummary> {
    let words = words.iter().flat_map(|word| word.split([' ', '*'])).map(str::to_lowercase).collect_vec();
    let has_words = |text: &str| {
        let text = text.to_lowercase();
        words.iter().all(|word| text.contains(word))
    };
    let is_named = |name: &'static str| words == [name.to_lowercase()] || words == [names(name).name.to_lowercase()];
    let is_described = |name: &'static str| {
        let description = bundle::schema(name).map_or(Value::Null, |(_, mut schema)| schema["description"].take());
        has_words(&format!("{name} {}", description.as_str().unwrap_or_default()))
    };
    let searches: [&dyn Fn(&'static str) -> bool; 3] = [&is_named, &|name| has_words(name), &is_described];
    let mut results = searches.into_iter().map(|fits| bundle::type_names().filter(|name| fits(name)).collect_vec());
    let found = results.find(|found| !found.is_empty()).unwrap_or_default();
    found
        .into_iter()
        .filter(|name| !CORRECTIONS.refused.contains_key(*name))
        .filter_map(ResourceType::read)
        .map(|type_| TypeSummary::of(&type_))
        .collect()
}
