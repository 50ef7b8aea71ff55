//! Writes the CRDs of generated kinds.
//!
//! A label says that a Provider has installed a CRD. An owner reference would let the garbage collector delete the
//! CRD, and every object with it.

use std::collections::HashMap;
use std::time::Duration;

use kube::api::ObjectMeta;
use serde_json::{Value, json};
use tokio::time::Instant;
use windlass_contract::catalogue::GeneratedKind;
use windlass_contract::short_hash;
use windlass_crds::CustomResourceDefinition;
use windlass_runtime::cluster::{Filter, Write};
use windlass_runtime::{Api, ApiError, unchanged};

/// On a CRD: `provider`, or `command` for `windlass crds --install`.
pub const INSTALLED_BY: &str = "windlass.dev/installed-by";
const BY_PROVIDER: &str = "provider";
/// On a CRD: a hash of what a Provider has applied.
const APPLIED: &str = "windlass.dev/applied";

/// Losing what it remembers costs one apply for each CRD at most, and starts the wait before a deletion again.
#[derive(Default)]
pub struct Installer {
    /// By type, the hash of the CRD while it takes new objects.
    hashes: HashMap<&'static str, String>,
    /// By UID, the generation that a CRD had when it was last as applied.
    generations: HashMap<String, Option<i64>>,
    /// By UID and generation, since when a CRD has refused new objects.
    closed: HashMap<(String, Option<i64>), Instant>,
}

pub enum Removal {
    Done,
    /// An object has been stored that the watch has not shown yet.
    HasObjects,
    NotBefore(Duration),
}

pub async fn read(api: &Api, kind: &GeneratedKind) -> Result<Option<ObjectMeta>, ApiError> {
    api.get_metadata::<CustomResourceDefinition>("", &kind.crd_name()).await
}

/// Whether a Provider may upgrade and delete the CRD.
pub fn is_ours(crd: &ObjectMeta) -> bool {
    crd.labels.as_ref().and_then(|labels| labels.get(INSTALLED_BY)).is_some_and(|by| by == BY_PROVIDER)
}

fn applied_hash(crd: &ObjectMeta) -> Option<&String> {
    crd.annotations.as_ref()?.get(APPLIED)
}

impl Installer {
    /// Installs or upgrades the CRD, unless somebody else has installed it.
    pub async fn install(
        &mut self,
        api: &Api,
        kind: &GeneratedKind,
        live: Option<&ObjectMeta>,
    ) -> Result<(), ApiError> {
        if let Some(live) = live {
            let known = self.generations.entry(live.uid.clone().unwrap_or_default()).or_insert(live.generation);
            let is_edited = *known != live.generation;
            if !is_ours(live) || live.deletion_timestamp.is_some() {
                return Ok(());
            }
            if !self.hashes.contains_key(kind.type_name) {
                self.hashes.insert(kind.type_name, hash(&manifest(api, kind)?));
            }
            if !is_edited && applied_hash(live) == self.hashes.get(kind.type_name) {
                return Ok(());
            }
        }
        let applied = apply(api, kind, manifest(api, kind)?, live).await?;
        self.generations.insert(applied.uid.unwrap_or_default(), applied.generation);
        Ok(())
    }

    /// Deleting a CRD deletes its objects, and no precondition can say that it has none. So the CRD first refuses new
    /// objects. It is deleted once every API server has had `delay` to learn that, and a fresh list is still empty.
    pub async fn remove(
        &mut self,
        api: &Api,
        kind: &GeneratedKind,
        live: &ObjectMeta,
        delay: Duration,
    ) -> Result<Removal, ApiError> {
        let version = |crd: &ObjectMeta| (crd.uid.clone().unwrap_or_default(), crd.generation);
        let Some(since) = self.closed.get(&version(live)).copied() else {
            let applied = apply(api, kind, closed(manifest(api, kind)?, kind), Some(live)).await?;
            self.closed.insert(version(&applied), Instant::now());
            return Ok(Removal::NotBefore(delay));
        };
        if let Some(remaining) = delay.checked_sub(since.elapsed()) {
            return Ok(Removal::NotBefore(remaining));
        }
        if !api.cluster.list(&kind.resource, "", Filter::All).await?.is_empty() {
            return Ok(Removal::HasObjects);
        }
        api.write::<CustomResourceDefinition>("", &kind.crd_name(), Write::Delete(unchanged(live))).await?;
        self.closed.remove(&version(live));
        Ok(Removal::Done)
    }
}

fn manifest(api: &Api, kind: &GeneratedKind) -> Result<Value, ApiError> {
    let loaded = api.registry.catalogues().find_map(|catalogue| catalogue.load(kind.type_name).ok());
    let cause = || format!("the schema of {} cannot be loaded; report it as a bug", kind.type_name);
    let mut crd = json!(loaded.ok_or_else(|| ApiError::Failed { status: None, cause: cause() })?.crd());
    crd["metadata"]["labels"][INSTALLED_BY] = json!(BY_PROVIDER);
    Ok(crd)
}

fn hash(crd: &Value) -> String {
    short_hash(&[&crd.to_string()], 16)
}

/// The CRD with a rule that only an object which exists already can pass.
fn closed(mut crd: Value, kind: &GeneratedKind) -> Value {
    let message = format!("{} is being turned off. To keep it, add {} to a Provider", kind.name, kind.type_name);
    let rule = json!({"rule": "oldSelf.hasValue()", "optionalOldSelf": true, "message": message});
    for version in crd["spec"]["versions"].as_array_mut().into_iter().flatten() {
        let rules = &mut version["schema"]["openAPIV3Schema"]["x-kubernetes-validations"];
        *rules = rules.as_array().into_iter().flatten().chain([&rule]).cloned().collect();
    }
    crd
}

/// Fails if the CRD has changed since `live` was read.
async fn apply(
    api: &Api,
    kind: &GeneratedKind,
    mut crd: Value,
    live: Option<&ObjectMeta>,
) -> Result<ObjectMeta, ApiError> {
    crd["metadata"]["annotations"][APPLIED] = json!(hash(&crd));
    if let Some(live) = live {
        crd["metadata"]["resourceVersion"] = json!(live.resource_version);
    }
    api.apply::<CustomResourceDefinition>("", &kind.crd_name(), crd).await
}
