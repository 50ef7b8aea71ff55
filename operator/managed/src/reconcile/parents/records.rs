//! Finds the object that owns a resource by the objects' statuses, where no tag tells.

use std::sync::Arc;

use serde_json::Value;
use windlass_contract::Found;
use windlass_contract::parents::{Identity, identifiers};
use windlass_runtime::{KindId, Object, Use};

use crate::engine::Engine;

/// The object whose record names a resource that shows no tag. The tag may lag, or be in another account.
pub fn recorded_owner(engine: &Engine, identity: &Identity, own_account: &str) -> Option<Arc<Object>> {
    let Identity { kind, account, region, name } = identity;
    let mut candidates = engine.store.users(&Use::ExternalName { kind: (*kind).into(), name: name.clone() });
    // No read has given the name's true case.
    if candidates.is_empty() && account.as_ref().is_some_and(|account| account != own_account) {
        candidates.extend(engine.registry.managed_kind(kind).into_iter().flat_map(|kind| engine.store.all(kind)));
    }
    candidates.into_iter().find(|object| {
        let record = &object.status["record"];
        object.owned_account().is_some_and(|its| account.as_ref().is_none_or(|account| account == its))
            && (region.is_empty() || record["region"] == *region || record["region"] == "")
            && record["name"].as_str().is_some_and(|its| its.eq_ignore_ascii_case(name))
    })
}

/// The object that owns a resource which has several spellings.
pub fn identified_owner(engine: &Engine, Identity { kind, account, region, name }: &Identity) -> Option<Arc<Object>> {
    engine.store.all(engine.registry.managed_kind(kind)?).find(|object| {
        let (record, facts) = (&object.status["record"], &object.status["atProvider"]);
        object.owned_account().is_some_and(|its| account.as_deref() == Some(its))
            && record["region"] == *region
            && (record["name"] == *name || facts["arn"] == *name || identifiers(facts).any(|id| id == name))
    })
}

/// Two generated kinds can manage one resource, and neither need see the other's owner tag. DynamoDB's Table and
/// GlobalTable are such a pair. The name has to match too, because a part may report its parent's ARN.
pub fn owner_of_another_kind(
    engine: &Engine,
    adopter: &Object,
    name: &str,
    found: &Found<Value>,
) -> Option<Arc<Object>> {
    let (arn, own) = (found.at_provider["arn"].as_str()?, adopter.key.kind);
    let is_generated = |kind: KindId| engine.registry[kind].type_name.is_some();
    let kinds = engine.registry.managed().map(|(kind, _)| kind);
    let kinds = kinds.filter(|kind| *kind != own && is_generated(*kind) && is_generated(own));
    kinds.flat_map(|kind| engine.store.all(kind)).find(|other| {
        let status = &other.status;
        status["atProvider"]["arn"] == arn && status["record"]["name"] == name && other.owned_account().is_some()
    })
}

/// The object whose resource has this ARN, or else has the part that the ARN names.
pub fn arn_owner(engine: &Engine, arn: &str) -> Option<Arc<Object>> {
    let matched = |object: Arc<Object>| {
        let its = object.status["atProvider"]["arn"].as_str()?.trim_end_matches(":*");
        let rest = arn.strip_prefix(its).filter(|rest| rest.is_empty() || rest.starts_with(['/', ':']))?;
        object.owned_account().is_some().then_some((rest.len(), object))
    };
    let kinds = engine.registry.managed().map(|(kind, _)| kind).filter(|_| arn.starts_with("arn:"));
    kinds.flat_map(|kind| engine.store.all(kind)).filter_map(matched).min_by_key(|it| it.0).map(|it| it.1)
}
