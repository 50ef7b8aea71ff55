//! Writes connection details to a Secret beside the object, and never to a Secret that is not the object's own.

use std::collections::BTreeMap;

use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::Secret;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
use kube::api::ObjectMeta;
use serde_json::{Value, json};
use windlass_contract::{Error, Found, Reason};
use windlass_runtime::cluster::Write;
use windlass_runtime::{Api, Exit, Object, Phase, unchanged};

use super::parents::is_inherited;
use super::state::{Inputs, Rights, View};

const TYPE: &str = "connection.crossplane.io/v1alpha1";

/// `written` is `status.connectionSecret`.
pub async fn publish(
    inputs: &Inputs<'_>,
    object: &Object,
    view: &View,
    written: &mut Option<String>,
) -> Result<(), Exit> {
    let Some(found) = view.found.as_ref().filter(|_| view.rights != Rights::Claim) else { return Ok(()) };
    let wanted = inputs.envelope.write_connection_secret_to_ref.as_ref().map(|secret| {
        let namespace = object.spec["writeConnectionSecretToRef"]["namespace"].as_str();
        namespace.map_or(secret.name.clone(), |namespace| format!("{namespace}/{}", secret.name))
    });
    let failed = |error| Phase::Publish.problem(error);
    if let Some(address) = &wanted {
        let mut details = found.connection.clone();
        if view.rights == Rights::Watch && withholds_secrets(inputs, object, found) {
            details.retain(|key, _| is_in_status(key, found));
        }
        write(inputs.engine, object, address, &details).await.map_err(failed)?;
    }
    if let Some(former) = written.as_ref().filter(|former| Some(*former) != wanted.as_ref()) {
        remove(inputs.engine, object, former).await.map_err(failed)?;
    }
    *written = wanted;
    Ok(())
}

/// The read of a generated kind returns the secrets that the cloud has made, and any namespace may observe a resource.
fn withholds_secrets(Inputs { engine, config_kind, .. }: &Inputs, object: &Object, found: &Found<Value>) -> bool {
    let may_use_unmanaged = || {
        let config = engine.config(*config_kind, object.config_name());
        config.is_ok_and(|(_, facts)| facts.allow.unmanaged_parents != Some(false))
    };
    let may_know = if found.mark.owner().is_some() { is_inherited(object, found) } else { may_use_unmanaged() };
    engine.registry[object.key.kind].type_name.is_some() && !may_know
}

/// Whether the status shows this connection detail too, so that it is no secret.
fn is_in_status(key: &str, found: &Found<Value>) -> bool {
    ["id", "region"].contains(&key) || !key.split('.').fold(&found.at_provider, |facts, name| &facts[name]).is_null()
}

async fn write(api: &Api, object: &Object, address: &str, details: &BTreeMap<String, String>) -> Result<(), Error> {
    let data = Some(details.iter().map(|(key, value)| (key.clone(), ByteString(value.clone().into()))).collect());
    let ((namespace, name), owner) = (locate(object, address), as_owner(api, object));
    let Some(mut secret) = api.get::<Secret>(namespace, name).await? else {
        let metadata =
            ObjectMeta { name: Some(name.into()), owner_references: Some(vec![owner]), ..Default::default() };
        let object = json!(Secret { metadata, data, type_: Some(TYPE.into()), ..Default::default() });
        return Ok(api.write::<Secret>(namespace, name, Write::Create { object, check_only: false }).await?);
    };
    let is_current = secret.data == data;
    let Some(controller) = controller_named_as(&mut secret, &owner) else {
        let message =
            format!("Secret {name} exists and is not this object's. Name another in spec.writeConnectionSecretToRef");
        return Err(Error::terminal(Reason::SecretNotOwned, message));
    };
    if !is_current || controller.uid != owner.uid {
        *controller = owner;
        api.write::<Secret>(namespace, name, Write::Replace(json!(Secret { data, ..secret }))).await?;
    }
    Ok(())
}

async fn remove(api: &Api, object: &Object, address: &str) -> Result<(), Error> {
    let (namespace, name) = locate(object, address);
    if let Some(mut secret) = api.get::<Secret>(namespace, name).await?
        && controller_named_as(&mut secret, &as_owner(api, object)).is_some()
    {
        api.write::<Secret>(namespace, name, Write::Delete(unchanged(&secret.metadata))).await?;
    }
    Ok(())
}

/// Only an object that has no namespace may name one, as `namespace/name`.
fn locate<'a>(object: &'a Object, address: &'a str) -> (&'a str, &'a str) {
    let own = object.key.namespace.as_str();
    address.split_once('/').filter(|_| own.is_empty()).unwrap_or((own, address))
}

fn as_owner(api: &Api, object: &Object) -> OwnerReference {
    let resource = &api.registry[object.key.kind].resource;
    OwnerReference {
        api_version: resource.api_version.clone(),
        kind: resource.kind.clone(),
        name: object.key.name.clone(),
        uid: object.uid().into(),
        controller: Some(true),
        block_owner_deletion: None,
    }
}

/// The UID may differ, because the Secret of an object that was deleted and applied again may not have been collected yet.
fn controller_named_as<'a>(secret: &'a mut Secret, owner: &OwnerReference) -> Option<&'a mut OwnerReference> {
    secret.metadata.owner_references.iter_mut().flatten().find(|other| {
        other.controller == Some(true)
            && (group(other), &other.kind, &other.name) == (group(owner), &owner.kind, &owner.name)
    })
}

fn group(owner: &OwnerReference) -> &str {
    owner.api_version.split('/').next().unwrap_or_default()
}
