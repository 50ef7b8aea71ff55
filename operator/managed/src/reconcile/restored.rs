//! Tells an object that has come from a backup, without its status, from a new one.

use windlass_contract::{Error, Purpose};
use windlass_runtime::cluster::FIELD_MANAGER;

use super::intent::live_metadata;
use super::state::{Inputs, Reconcile};

/// Whether the object has come from a backup, and Windlass has no record of its resource.
///
/// Such an object has brought its finalizer with it. Only `managedFields` still shows that after a restart.
/// Reading them costs a request, so this is done only for a kind that is irreplaceable.
pub async fn lacks_record(inputs: &Inputs<'_>, reconcile: &Reconcile) -> Result<bool, Error> {
    let (Reconcile { object, status, state, .. }, engine) = (reconcile, inputs.engine);
    let is_irreplaceable = inputs.kind.descriptor().irreplaceable;
    if status.record.is_some() || !is_irreplaceable || !object.has_finalizer(object.dialect.finalizer()) {
        return Ok(false);
    }
    // The objects of a dry run have no managedFields.
    if inputs.purpose != Purpose::Converge {
        return Ok(state.was_restored);
    }
    let metadata = live_metadata(engine, object).await?;
    // A backup tool may restore managedFields too, but then their times precede the object's creation.
    let created = metadata["creationTimestamp"].as_str();
    let mut entries = metadata["managedFields"].as_array().into_iter().flatten();
    Ok(!entries.any(|entry| {
        let has_finalizers = entry["fieldsV1"]["f:metadata"]["f:finalizers"].is_object();
        entry["manager"] == FIELD_MANAGER && has_finalizers && entry["time"].as_str() >= created
    }))
}
