//! Says for the audit log why a change is sent, and who is behind it.

use itertools::Itertools;
use serde_json::Value;
use windlass_contract::audit::{Intent, Operation, Subject};
use windlass_contract::sensitive::Redacted;
use windlass_contract::{Effect, Error};
use windlass_crds::status::{Stage, WriteCause};
use windlass_runtime::cluster::Address;
use windlass_runtime::{Api, Object};

use super::record;
use super::state::{Change, External, Inputs, Reconcile, Rights, external_name, stage};

/// `managed_fields` is what [`managed_fields`] has returned.
pub fn of(
    inputs: &Inputs,
    reconcile: &Reconcile,
    external: &External,
    change: &Change,
    rights: Rights,
    managed_fields: &Value,
) -> Intent {
    let (Reconcile { object, status, state, .. }, context) = (reconcile, &external.context);
    // A resource's first settings are part of its creation.
    let is_new = rights == Rights::Create || stage(status) == Some(Stage::Configuring);
    let is_drift = |record| change.differences.iter().any(|it| record::is_drift(record, &it.field, &external.digest));
    let (cause, operation) = match () {
        () if object.is_terminating() && change.effect == Effect::Delete => (WriteCause::Deletion, Operation::Delete),
        () if object.is_terminating() => (WriteCause::Deletion, Operation::Update),
        () if rights == Rights::Claim => (WriteCause::Edit, Operation::Adopt),
        () if status.record.as_ref().is_some_and(is_drift) && !change.follows => {
            (WriteCause::Repair, Operation::Update)
        }
        () if is_new && status.last_loss.is_some() => (WriteCause::Repair, Operation::Create),
        () if is_new => (WriteCause::Edit, Operation::Create),
        () => (WriteCause::Edit, Operation::Update),
    };
    let earlier_part = || status.last_repair.as_ref().filter(|_| state.repair_goes_on())?.actor.clone();
    let actor = state.attribution.suspect().map(|author| author.actor).or_else(earlier_part);
    let managers = change.differences.iter().map(|difference| manager_of(managed_fields, &difference.field));
    Intent {
        subject: Subject {
            kind: inputs.engine.registry.name(object.key.kind).into(),
            namespace: object.key.namespace.clone(),
            name: object.key.name.clone(),
            provider_config: external.config.key.name.clone(),
            account: context.account.clone(),
            region: context.region.clone(),
            external_name: external_name(reconcile).into(),
        },
        cause,
        operation,
        changes: Redacted::new(context, &change.differences),
        actor: actor.filter(|_| cause == WriteCause::Repair),
        field_manager: managers.flatten().all_equal_value().ok().filter(|_| cause == WriteCause::Edit).map(Into::into),
    }
}

/// The object's `metadata.managedFields`, if this reconcile applies a new edit to an existing resource.
/// A failure only leaves the manager unknown.
pub async fn managed_fields(Inputs { engine, .. }: &Inputs<'_>, Reconcile { object, status, .. }: &Reconcile) -> Value {
    if object.is_current() || object.is_terminating() || stage(status) != Some(Stage::Established) {
        return Value::Null;
    }
    let read = live_metadata(engine, object).await;
    let same = read.ok().filter(|metadata| metadata["generation"].as_i64() == object.metadata.generation);
    same.map(|mut metadata| metadata["managedFields"].take()).unwrap_or_default()
}

/// The object's metadata with `managedFields`. The store leaves those out to save memory, so they cost a request.
pub async fn live_metadata(api: &Api, Object { key, .. }: &Object) -> Result<Value, Error> {
    let address = Address { resource: &api.registry[key.kind].resource, namespace: &key.namespace, name: &key.name };
    Ok(api.cluster.get(address).await?["metadata"].take())
}

/// The one manager that owns the field. Kubernetes does not record who has removed a field, so that has none.
fn manager_of<'a>(managed_fields: &'a Value, field: &str) -> Option<&'a str> {
    let entries = managed_fields.as_array()?.iter();
    let owners = entries.filter(|entry| owns(&entry["fieldsV1"]["f:spec"]["f:forProvider"], field));
    owners.exactly_one().ok()?["manager"].as_str()
}

/// `owned` is a part of `fieldsV1`, in which an empty map stands for a value that is owned as a whole.
fn owns(owned: &Value, field: &str) -> bool {
    owned.as_object().into_iter().flatten().any(|(key, inner)| {
        let item = key.strip_prefix("k:").and_then(|keys| serde_json::from_str::<Value>(keys).ok());
        let item = item.as_ref().and_then(|keys| keys.as_object()?.values().exactly_one().ok());
        let item = item.map(|name| name.as_str().map_or_else(|| name.to_string(), String::from));
        match key.strip_prefix("f:").or(item.as_deref()).and_then(|name| field.strip_prefix(name)) {
            Some("") => true,
            Some(rest) => rest
                .strip_prefix('.')
                .is_some_and(|rest| inner.as_object().is_some_and(|parts| parts.is_empty()) || owns(inner, rest)),
            None => false,
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_manager_is_named_only_if_it_alone_owns_the_field() {
        let entry = |manager, fields| json!({"manager": manager, "fieldsV1": {"f:spec": {"f:forProvider": fields}}});
        let listeners = json!({r#"k:{"port":80}"#: {".": {}, "f:rules": {}}});
        let entries = json!([
            entry("argocd", json!({"f:tags": {"f:a.b/c": {}, "f:both": {}}, "f:listeners": listeners})),
            entry("kubectl-patch", json!({"f:tags": {"f:team": {}, "f:both": {}}})),
        ]);
        let fields =
            ["tags.a.b/c", "tags.team", "listeners.80.rules.0.match", "tags.both", "tags.removed", "tags.teams"];
        let expected = [Some("argocd"), Some("kubectl-patch"), Some("argocd"), None, None, None];
        assert_eq!(fields.map(|field| manager_of(&entries, field)), expected);
    }
}
