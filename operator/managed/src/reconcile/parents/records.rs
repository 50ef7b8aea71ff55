//! Finds the object that owns a resource by the objects' statuses, where no tag tells.

use std::sync::Arc;

use windlass_contract::parents::{Identity, identifiers};
use windlass_runtime::{Object, Use};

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
