//! What `kubectl apply` would make of a manifest and the live object. It does no I/O.

use kube::api::DynamicObject;
use serde_json::{Map, Value, json};
use windlass_runtime::Object;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
pub const FIRST_NODE_PORT: i64 = 30000;

/// Keeps the fields that others have set. Removes those that an earlier apply has set and the manifest now lacks.
/// `former` is the object's manifest in the base. Some tools keep their record of earlier applies outside the object.
pub fn applied(mut manifest: Value, live: Option<&DynamicObject>, former: Option<&Value>) -> Value {
    if manifest["apiVersion"] == "v1" && manifest["kind"] == "Namespace" {
        manifest["metadata"]["labels"]["kubernetes.io/metadata.name"] = manifest["metadata"]["name"].clone();
    }
    let Some(live) = live else { return manifest };
    let part = |object: &Value| {
        let of_metadata =
            |field: &str| object["metadata"].get(field).filter(|map| map.is_object()).cloned().unwrap_or(json!({}));
        json!({"metadata": {"labels": of_metadata("labels"), "annotations": of_metadata("annotations")}, "spec": object["spec"]})
    };
    let (mut merged, new) = (part(&json!(live)), part(&manifest));
    earlier_applies(live).iter().chain(former).for_each(|earlier| prune(&mut merged, &part(earlier), &new));
    json_patch::merge(&mut merged, &new);
    (merged["metadata"]["name"], merged["metadata"]["namespace"]) =
        (json!(live.metadata.name), json!(live.metadata.namespace));
    merged
}

/// Whether an apply would leave the object as it is.
pub fn is_same(held: &Object, applied: &Value) -> bool {
    let same = |held: Value, applied: &Value| held == *applied || (held.is_null() && *applied == json!({}));
    let metadata = &applied["metadata"];
    held.spec == applied["spec"]
        && same(json!(held.metadata.labels), &metadata["labels"])
        && same(json!(held.metadata.annotations), &metadata["annotations"])
}

/// The fields in kubectl's last-applied annotation, and those that a server-side apply or Helm owns.
/// A program that embeds Helm has its own name as a manager, such as Flux's `helm-controller`.
fn earlier_applies(live: &DynamicObject) -> Vec<Value> {
    let copy = live.metadata.annotations.as_ref().and_then(|all| serde_json::from_str(all.get(LAST_APPLIED)?).ok());
    let owners = live.metadata.managed_fields.iter().flatten().filter(|owner| {
        owner.subresource.is_none()
            && (owner.operation.as_deref() == Some("Apply")
                || owner.manager.as_ref().is_some_and(|it| it.contains("helm")))
    });
    copy.into_iter().chain(owners.filter_map(|owner| Some(owned(&owner.fields_v1.as_ref()?.0)))).collect()
}

fn owned(fields: &Value) -> Value {
    let entries = fields.as_object().into_iter().flatten();
    let named = entries.filter_map(|(key, inner)| Some((key.strip_prefix("f:")?.into(), owned(inner))));
    named.collect::<Map<_, _>>().into()
}

fn prune(live: &mut Value, earlier: &Value, new: &Value) {
    let Some((live, earlier)) = live.as_object_mut().zip(earlier.as_object()) else { return };
    live.retain(|key, _| !earlier.contains_key(key) || new.get(key).is_some());
    live.iter_mut().for_each(|(key, inner)| prune(inner, earlier.get(key).unwrap_or(&Value::Null), &new[key]));
}

/// Adds the API server's defaults to a Service. Returns whether a node port had to be made up.
pub fn complete_service(service: &mut Value, live: Option<&DynamicObject>) -> bool {
    let Some(spec) = service.get_mut("spec").and_then(Value::as_object_mut) else { return false };
    let type_ = spec.entry("type").or_insert(json!("ClusterIP")).clone();
    let has_node_ports = type_ == "NodePort"
        || (type_ == "LoadBalancer" && spec.get("allocateLoadBalancerNodePorts") != Some(&json!(false)));
    let (before, mut spare) = (live.map_or(&Value::Null, |live| &live.data["spec"]), FIRST_NODE_PORT..);
    if type_ == "LoadBalancer" && spec.get("externalTrafficPolicy") == Some(&json!("Local")) {
        spec.entry("healthCheckNodePort").or_insert_with(|| json!(spare.next()));
    }
    let ports = spec.get_mut("ports").and_then(Value::as_array_mut).into_iter().flatten();
    for port in ports.filter_map(Value::as_object_mut) {
        let [name, number] = ["name", "port"].map(|field| port.get(field).cloned().unwrap_or_default());
        let old =
            before["ports"].as_array().into_iter().flatten().find(|old| old["port"] == number || old["name"] == name);
        port.entry("protocol").or_insert(json!("TCP"));
        port.entry("targetPort").or_insert(number);
        if has_node_ports {
            port.entry("nodePort").or_insert_with(|| {
                old.and_then(|old| old.get("nodePort")).cloned().unwrap_or_else(|| json!(spare.next()))
            });
        }
    }
    spare.start > FIRST_NODE_PORT
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(metadata: Value) -> Value {
        after_base(metadata, None)
    }

    fn after_base(metadata: Value, former: Option<&Value>) -> Value {
        let live = json!({"metadata": metadata, "spec": {"a": {"kept": 1, "dropped": 2, "patched": 3}}});
        applied(json!({"spec": {"a": {"kept": 5}}}), Some(&serde_json::from_value(live).unwrap()), former)["spec"]["a"]
            .take()
    }

    #[test]
    fn only_what_an_earlier_apply_has_set_is_removed() {
        let copy = json!({"spec": {"a": {"kept": 1, "dropped": 2}}}).to_string();
        let fields = json!({"f:spec": {"f:a": {".": {}, "f:kept": {}, "f:dropped": {}}}});
        let by = |operation| json!({"managedFields": [{"operation": operation, "fieldsV1": fields}]});
        assert_eq!(after(json!({"annotations": {LAST_APPLIED: copy}})), json!({"kept": 5, "patched": 3}));
        assert_eq!(after(by("Apply")), json!({"kept": 5, "patched": 3}));
        assert_eq!(after(by("Update")), json!({"kept": 5, "dropped": 2, "patched": 3}));
        let flux =
            json!({"managedFields": [{"manager": "helm-controller", "operation": "Update", "fieldsV1": fields}]});
        assert_eq!(after(flux), json!({"kept": 5, "patched": 3}));
        let former = json!({"spec": {"a": {"kept": 1, "dropped": 2}}});
        assert_eq!(after_base(by("Update"), Some(&former)), json!({"kept": 5, "patched": 3}));
    }

    #[test]
    fn a_service_keeps_its_node_ports() {
        let live = json!({"metadata": {}, "spec": {"ports": [{"name": "a", "port": 80, "nodePort": 31234}]}});
        let mut service =
            json!({"spec": {"type": "NodePort", "ports": [{"name": "a", "port": 81}, {"name": "b", "port": 82}]}});
        assert!(complete_service(&mut service, Some(&serde_json::from_value(live).unwrap())));
        assert_eq!(
            [0, 1].map(|at| service["spec"]["ports"][at]["nodePort"].as_i64()),
            [Some(31234), Some(FIRST_NODE_PORT)]
        );
    }
}
