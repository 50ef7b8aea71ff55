//! Tells an object from a backup from a new one whose first reconcile has crashed. Each has a finalizer and no status.

use windlass_contract::Error;
use windlass_runtime::cluster::{Address, FIELD_MANAGER};

use super::state::{Inputs, Reconcile};

/// Whether the object has come from a backup, and Windlass has no record of its resource.
pub async fn lacks_record(Inputs { engine, .. }: &Inputs<'_>, reconcile: &Reconcile) -> Result<bool, Error> {
    let Reconcile { object, status, state, .. } = reconcile;
    if !state.was_restored || status.record.is_some() {
        return Ok(false);
    }
    // The store leaves managedFields out.
    let (resource, key) = (&engine.registry[object.key.kind].resource, &object.key);
    let live = engine.cluster.get(Address { resource, namespace: &key.namespace, name: &key.name }).await?;
    // A backup tool may restore managedFields too, but then their times precede the object's creation.
    let created = live["metadata"]["creationTimestamp"].as_str();
    let mut entries = live["metadata"]["managedFields"].as_array().into_iter().flatten();
    Ok(!entries.any(|entry| {
        entry["manager"] == FIELD_MANAGER && entry["subresource"].is_null() && entry["time"].as_str() >= created
    }))
}
