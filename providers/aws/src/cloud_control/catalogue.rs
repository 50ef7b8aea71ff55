//! The types that Cloud Control serves, and their names in Kubernetes.

use std::sync::Arc;

use windlass_contract::catalogue::{Catalogue, GeneratedKind, Identifier};
use windlass_contract::inventory::Inventory;
use windlass_contract::{AnyKind, Error, Reason, Result};
use windlass_crds::ApiResource;

use super::bundle;
use super::corrections::{CORRECTIONS, matches};
use super::fields::spec_path;
use super::inventory::TypeInventory;
use super::kind::CloudControlKind;
use super::resource_type::ResourceType;

const DOMAIN: &str = "awscc.windlass.dev";
const VERSION: &str = "v1alpha1";

pub struct CloudControl;

impl Catalogue for CloudControl {
    fn domain(&self) -> &'static str {
        DOMAIN
    }

    fn all(&self) -> Box<dyn Iterator<Item = GeneratedKind>> {
        Box::new(bundle::type_names().filter(|name| CORRECTIONS.is_served(name)).map(names))
    }

    fn select(&self, pattern: &str) -> Result<Vec<GeneratedKind>> {
        let selected: Vec<_> = self.all().filter(|kind| matches(pattern, kind.type_name)).collect();
        if selected.is_empty() { Err(not_served(pattern)) } else { Ok(selected) }
    }

    fn load(&self, type_name: &str) -> Result<Arc<dyn AnyKind>> {
        let type_ = ResourceType::load(type_name).filter(|_| CORRECTIONS.is_served(type_name));
        let type_ = type_.ok_or_else(|| not_served(type_name))?;
        Ok(Arc::new(CloudControlKind::new(type_, names(type_.name))))
    }

    fn inventory(&self, type_name: &str) -> Option<Arc<dyn Inventory>> {
        Some(Arc::new(TypeInventory::new(ResourceType::load(type_name)?, self.load(type_name).ok()?)))
    }

    fn identifier(&self, type_name: &str) -> Option<Identifier> {
        let type_ = ResourceType::load(type_name)?;
        let field = |path: &String| spec_path(type_, path);
        Some(Identifier {
            parts: type_.identifier.iter().map(field).collect(),
            name: type_.name_property.as_ref().map(field),
        })
    }
}

fn not_served(pattern: &str) -> Error {
    if let Some(why) = CORRECTIONS.refused.get(pattern) {
        let message = format!("Windlass does not serve {pattern}, because {why}. Manage it with another tool");
        return Error::terminal(Reason::InvalidSpec, message);
    }
    let message = match CORRECTIONS.hand_written.iter().find(|(name, _)| matches(pattern, name)) {
        Some((name, kind)) => format!("{name} has a hand-written kind. Use {kind}, which is installed already"),
        None if pattern.is_empty() => "a type is empty. Give one such as AWS::SNS::Topic, or remove a comma".into(),
        None => match meant(pattern) {
            Some(meant) => format!("Windlass has no type {pattern}. Did you mean {meant}?"),
            None => format!("Windlass has no type {pattern}. `windlass types WORD` searches the types"),
        },
    };
    Error::terminal(Reason::InvalidSpec, message)
}

/// The right spelling of a type in another case, of a kind such as `Topic.sns`, or of a service such as `AWS::SNS`.
fn meant(pattern: &str) -> Option<String> {
    CloudControl.all().find_map(|GeneratedKind { type_name, name, .. }| {
        let (service, _) = type_name.rsplit_once("::")?;
        let is_type = pattern.eq_ignore_ascii_case(type_name) || pattern.eq_ignore_ascii_case(&name);
        let is_service = pattern.trim_end_matches([':', '*']).eq_ignore_ascii_case(service);
        is_type.then(|| type_name.to_owned()).or(is_service.then(|| format!("{service}::*")))
    })
}

/// Owner tags and stored objects hold these names, so the rules must never change.
pub fn names(type_name: &'static str) -> GeneratedKind {
    let (service, kind) = type_name.trim_start_matches("AWS::").split_once("::").unwrap_or_default();
    let service = service.to_lowercase();
    let group = format!("{service}.{DOMAIN}");
    let (api_version, plural) = (format!("{group}/{VERSION}"), plural(&kind.to_lowercase()));
    let resource = ApiResource { group, version: VERSION.into(), api_version, kind: kind.into(), plural };
    GeneratedKind { type_name, name: format!("{kind}.{service}"), resource }
}

fn plural(singular: &str) -> String {
    match singular.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "ch", "sh"].iter().any(|ending| singular.ends_with(ending)) => format!("{singular}es"),
        None => format!("{singular}s"),
    }
}
