//! Keeps an object of a generated kind away from a setting that its parent's object declares, as a Bucket does its policy.

use serde_json::Value;
use windlass_contract::parents::{Identity, Parent};
use windlass_contract::{Error, Reason, Result};
use windlass_runtime::{Object, Request, Use};

use super::records::{arn_owner, recorded_owner};
use crate::engine::Engine;
use crate::kinds::{MANAGED_CONTROLLER, managed};

/// Refuses a write for the object of `reader`, if `owner` declares the setting.
pub fn refuse_write(engine: &Engine, reader: &Request, parent: &Parent, owner: &Object) -> Result<()> {
    let Some(cause) = conflict(engine, reader, parent, owner) else { return Ok(()) };
    let message = format!("{cause}, so the two would undo each other's writes. Declare it only there, or only here");
    Err(Error::terminal(Reason::OwnedByAnother, message))
}

/// Refuses the deletion of a setting that the parent's object has declared since. `facts` name that parent.
pub fn refuse_deletion(engine: &Engine, object: &Object, facts: &Value) -> Result<()> {
    let Some((kind, _)) = managed(&engine.registry, object.key.kind) else { return Ok(()) };
    let (reader, record) =
        (&Request { controller: MANAGED_CONTROLLER, key: object.key.clone() }, &object.status["record"]);
    for parent in kind.parents(facts).iter().filter(|parent| !fields(parent).is_empty()) {
        let (account, region) = (record["account"].as_str().unwrap_or_default(), object.region().into());
        let name = parent.id.rsplit('/').next().unwrap_or_default().into();
        let identity = Identity { kind: parent.reference.parent_type, account: Some(account.into()), region, name };
        let owner = recorded_owner(engine, &identity, account).or_else(|| arn_owner(engine, &parent.id));
        if let Some(cause) = owner.and_then(|owner| conflict(engine, reader, parent, &owner)) {
            let message = format!("{cause}, and this deletion would remove that. Set spec.deletionPolicy: Orphan");
            return Err(Error::terminal(Reason::DeletionProtected, message));
        }
    }
    Ok(())
}

fn fields(parent: &Parent) -> &'static [&'static str] {
    parent.reference.inferred.map(|it| it.contested).unwrap_or_default()
}

fn conflict(engine: &Engine, reader: &Request, parent: &Parent, owner: &Object) -> Option<String> {
    let filled = || owner.spec["valuesFrom"].as_array().into_iter().flatten().filter_map(|entry| entry["to"].as_str());
    let is_declared = |field: &&&str| {
        !owner.spec["forProvider"][**field].is_null() || filled().any(|to| to.split(['.', '[']).next() == Some(**field))
    };
    let field = fields(parent).iter().find(is_declared)?;
    engine.store.track(reader, Use::Object(owner.key.clone()));
    Some(format!("{} declares spec.forProvider.{field} for {}", engine.registry.describe(&owner.key), parent.id))
}
