//! What an API server does with a write, for the clusters that have none.

use serde_json::{Value, json};
use windlass_crds::status::Time;

use super::interface::{Address, ApiError, Write};

/// Returns the object after the write. `version` must be new. `admit` checks a new or changed object, and gives it
/// its defaults.
pub fn apply(
    address: Address,
    old: Option<&Value>,
    write: Write,
    (version, now): (String, Time),
    admit: impl Fn(Value) -> Result<Value, ApiError>,
) -> Result<Value, ApiError> {
    let expect = |field: &str, expected: Option<&str>| {
        let old = old.filter(|old| expected.is_none_or(|expected| old["metadata"][field] == expected));
        old.cloned().ok_or(ApiError::Superseded)
    };
    let unchanged = |given: &Value| expect("resourceVersion", given["metadata"]["resourceVersion"].as_str());
    let merged = |patch: &Value| unchanged(patch).map(|mut object| (json_patch::merge(&mut object, patch), object).1);
    let mut new = match write {
        Write::Create { .. } if old.is_some() => return Err(ApiError::Superseded),
        Write::Apply(object) if old.is_some() => edited(unchanged(&object)?, admit(object)?),
        Write::Create { object, .. } | Write::Apply(object) => {
            let metadata = json!({"uid": format!("uid-{version}"), "creationTimestamp": now, "generation": 0});
            edited(json!({"metadata": metadata}), admit(object)?)
        }
        Write::Replace(object) => edited(unchanged(&object)?, admit(object)?),
        // An object that would be refused today can still lose its finalizer.
        Write::Merge(patch) if patch["metadata"].get("finalizers").is_some() => merged(&patch)?,
        Write::Merge(patch) => edited(unchanged(&patch)?, admit(merged(&patch)?)?),
        Write::MergeStatus(patch) => merged(&patch)?,
        Write::ReplaceStatus { version, status } => {
            let mut object = expect("resourceVersion", version.as_deref())?;
            object["status"] = status;
            object
        }
        Write::Delete(conditions) => {
            expect("uid", conditions.uid.as_deref())?;
            let mut object = expect("resourceVersion", conditions.resource_version.as_deref())?;
            if object["metadata"]["deletionTimestamp"].is_null() {
                object["metadata"]["deletionTimestamp"] = json!(now);
            }
            object
        }
    };
    let namespace = Some(address.namespace).filter(|namespace| !namespace.is_empty());
    let identity = json!({"name": address.name, "namespace": namespace, "resourceVersion": version});
    json_patch::merge(&mut new["metadata"], &identity);
    Ok(new)
}

/// Whether the object has been deleted, and no finalizer holds it.
pub fn is_gone(object: &Value) -> bool {
    !object["metadata"]["deletionTimestamp"].is_null() && object["metadata"]["finalizers"][0].is_null()
}

/// `given`, with the status and the metadata that only the server may change taken from `old`.
fn edited(mut old: Value, mut given: Value) -> Value {
    let generation = old["metadata"]["generation"].as_i64().unwrap_or_default();
    given["metadata"]["generation"] = json!(generation + i64::from(old["spec"] != given["spec"]));
    for field in ["uid", "creationTimestamp", "deletionTimestamp"] {
        given["metadata"][field] = old["metadata"][field].take();
    }
    given["status"] = old["status"].take();
    given
}
