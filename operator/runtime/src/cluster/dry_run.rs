//! A copy of a cluster, for `windlass plan`. A write goes into the store, and no further.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use async_trait::async_trait;
use futures::StreamExt;
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use kube::Resource;
use kube::api::{ApiResource, ObjectMeta};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use windlass_crds::dialect::SERVED_LABEL;

use super::interface::{Address, ApiError, Cluster, Events, Filter, Scope, SecretContent, Write};
use super::secret_watches::wake_dependents;
use super::server;
use crate::{Clock, Document, Key, KindId, Store, Use};

/// Checks an object against the one that it replaces, and gives it its defaults.
pub type Admission = Box<dyn Fn(KindId, Value, Option<&Value>) -> Result<Value, String> + Send + Sync>;

pub struct DryRunCluster {
    /// It is read for the kinds that the store does not hold. `None` if the command has no cluster.
    live: Option<Arc<dyn Cluster>>,
    store: Arc<Store>,
    admission: Admission,
    writes: AtomicU64,
    /// The Secrets and ConfigMaps.
    contents: Mutex<BTreeMap<Use, SecretContent>>,
}

impl DryRunCluster {
    pub fn new(live: Option<Arc<dyn Cluster>>, store: Arc<Store>, admission: Admission) -> Self {
        Self { live, store, admission, writes: AtomicU64::new(0), contents: Mutex::default() }
    }

    /// Creates the object, or replaces its labels, annotations and spec, as `kubectl apply` would.
    pub fn apply(&self, key: &Key, mut object: Value) -> Result<(), ApiError> {
        let held = self.store.get(key);
        object["metadata"]["finalizers"] = json!(held.as_ref().and_then(|held| held.metadata.finalizers.as_ref()));
        object["metadata"]["resourceVersion"] = Value::Null;
        let write = if held.is_some() { Write::Replace(object) } else { Write::Create { object, check_only: false } };
        self.write_to_store(key, write).map(drop)
    }

    pub fn write_to_store(&self, key: &Key, write: Write) -> Result<Value, ApiError> {
        let (old, is_check) = (self.held(key), matches!(write, Write::Create { check_only: true, .. }));
        let admit = |mut object: Value| {
            // An API server ignores the status in a write of the object itself.
            object["status"] = Value::Null;
            (self.admission)(key.kind, object, old.as_ref())
                .map_err(|cause| ApiError::Failed { status: Some(422), cause })
        };
        let address =
            Address { resource: &self.store.registry[key.kind].resource, namespace: &key.namespace, name: &key.name };
        let version = format!("dry-run-{}", self.writes.fetch_add(1, Ordering::Relaxed));
        let new = server::apply(address, old.as_ref(), write, (version, Clock::System.time()), admit)?;
        if server::is_gone(&new) {
            self.store.remove(key);
        } else if !is_check {
            self.store.watched(key.kind, new.clone().try_into()?, true);
        }
        Ok(new)
    }

    pub fn put_secret(&self, namespace: &str, name: &str, secret: Secret) {
        let plain =
            secret.string_data.into_iter().flatten().map(|(key, text)| (key, k8s_openapi::ByteString(text.into())));
        let data = secret.data.into_iter().flatten().chain(plain).collect();
        // It may have been edited, so it must not pass for the revision that its manifest names.
        let content = SecretContent::Data { data, revision: String::new() };
        self.put_content(Use::Secret { namespace: namespace.into(), name: name.into() }, content);
    }

    /// `None` removes it.
    pub fn put_config_map(&self, namespace: &str, name: &str, map: Option<ConfigMap>) {
        let content = map.map_or(SecretContent::Absent, SecretContent::from);
        self.put_content(Use::ConfigMap { namespace: namespace.into(), name: name.into() }, content);
    }

    /// The Secrets and ConfigMaps that were needed and could not be read.
    pub fn hidden(&self) -> Vec<Use> {
        let contents = self.contents.lock();
        contents.iter().filter(|(_, content)| **content == SecretContent::Hidden).map(|(it, _)| it.clone()).collect()
    }

    fn put_content(&self, used: Use, content: SecretContent) {
        self.contents.lock().insert(used.clone(), content);
        wake_dependents(&self.store, &used);
    }

    async fn content<K: Resource<DynamicType = ()> + DeserializeOwned + Into<SecretContent>>(
        &self,
        used: Use,
        namespace: &str,
        name: &str,
    ) -> SecretContent {
        if let Some(known) = self.contents.lock().get(&used) {
            return known.clone();
        }
        let read = self.get(Address { resource: &ApiResource::erase::<K>(&()), namespace, name }).await;
        let content = SecretContent::of_read::<K>(read, SecretContent::Hidden);
        self.contents.lock().entry(used).or_insert(content).clone()
    }

    fn held(&self, key: &Key) -> Option<Value> {
        let object = self.store.get(key)?;
        Some(json!({"metadata": object.metadata, "spec": object.spec, "status": object.status}))
    }

    fn key(&self, Address { resource, namespace, name }: Address) -> Option<Key> {
        self.store.registry.find(resource).map(|kind| Key::new(kind, namespace, name))
    }

    fn live(&self) -> Result<&dyn Cluster, ApiError> {
        self.live.as_deref().ok_or(ApiError::Failed { status: None, cause: "there is no cluster".into() })
    }
}

#[async_trait]
impl Cluster for DryRunCluster {
    async fn get(&self, address: Address<'_>) -> Result<Value, ApiError> {
        match self.key(address) {
            Some(key) => self.held(&key).ok_or(ApiError::Superseded),
            None => self.live()?.get(address).await,
        }
    }

    async fn get_metadata(&self, address: Address<'_>) -> Result<ObjectMeta, ApiError> {
        // A plan assumes that the CRDs are installed, and says so in a caveat if they are not.
        if address.resource.kind == "CustomResourceDefinition" {
            let labels = Some([(SERVED_LABEL.into(), "true".into())].into());
            return Ok(ObjectMeta { labels, ..Default::default() });
        }
        self.live()?.get_metadata(address).await
    }

    async fn list(&self, resource: &ApiResource, namespace: &str, filter: Filter<'_>) -> Result<Vec<Value>, ApiError> {
        self.live()?.list(resource, namespace, filter).await
    }

    /// Of the kinds that the store does not hold, only Secrets are read again. Other writes are dropped.
    async fn write(&self, address: Address<'_>, write: Write) -> Result<Value, ApiError> {
        let is_secret = *address.resource == ApiResource::erase::<Secret>(&());
        match (self.key(address), write) {
            (Some(key), write) => return self.write_to_store(&key, write),
            (None, Write::Replace(object) | Write::Create { object, .. }) if is_secret => {
                self.put_secret(address.namespace, address.name, serde_json::from_value(object)?);
            }
            (None, _) => {}
        }
        Ok(Value::Null)
    }

    /// Each write reaches the store at once, so there is nothing to watch.
    fn watch(&self, _: &ApiResource, _: Scope) -> Events<Document> {
        futures::stream::pending().boxed()
    }

    async fn secret(&self, namespace: &str, name: &str, _: &Arc<Store>) -> SecretContent {
        self.content::<Secret>(Use::Secret { namespace: namespace.into(), name: name.into() }, namespace, name).await
    }

    async fn config_map(&self, namespace: &str, name: &str, _: &Arc<Store>) -> SecretContent {
        let used = Use::ConfigMap { namespace: namespace.into(), name: name.into() };
        self.content::<ConfigMap>(used, namespace, name).await
    }
}
