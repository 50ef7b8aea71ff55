//! A controller's requests to its cluster. A write needs the Lease, and its answer updates the store.

use std::sync::Arc;

use kube::Resource;
use kube::api::{ApiResource, ObjectMeta, Preconditions};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use windlass_contract::references::unknown;
use windlass_contract::{Error, Fence, Need, Reason, SecretValue};
use windlass_crds::CustomResourceDefinition;

use crate::cluster::{Address, Cluster, Filter, SecretContent, Write};
use crate::{ARRIVAL, ApiError, Clock, Document, Event, Key, KindId, Object, RegisteredKind, Registry, Store};

const STATUS_ATTEMPTS: usize = 4;

/// The state of a kind's CRD.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crd {
    Absent,
    /// Its objects belong to Crossplane.
    Foreign,
    Served,
    BeingRemoved,
}

impl Crd {
    pub fn of(kind: &RegisteredKind, crd: Option<&ObjectMeta>) -> Self {
        match crd {
            _ if kind.crd_name.is_none() => Self::Served,
            None => Self::Absent,
            Some(crd) if !kind.dialect.serves(crd) => Self::Foreign,
            Some(crd) if crd.deletion_timestamp.is_some() => Self::BeingRemoved,
            Some(_) => Self::Served,
        }
    }

    pub fn is_served(self) -> bool {
        matches!(self, Self::Served | Self::BeingRemoved)
    }
}

/// A kind that is built into Kubernetes, and that the store does not hold.
pub trait BuiltIn: Resource<DynamicType = ()> + Serialize + DeserializeOwned + Sync {}

impl<K: Resource<DynamicType = ()> + Serialize + DeserializeOwned + Sync> BuiltIn for K {}

#[derive(Clone)]
pub struct Api {
    pub cluster: Arc<dyn Cluster>,
    pub clock: Clock,
    pub fence: Fence,
    pub registry: Arc<Registry>,
    pub store: Arc<Store>,
}

impl Api {
    pub fn new(cluster: Arc<dyn Cluster>, clock: Clock, fence: Fence, store: Arc<Store>) -> Self {
        Self { cluster, clock, fence, registry: store.registry.clone(), store }
    }

    /// Reads the state of a kind's CRD from the API server, because a deletion must not rely on a cache for it.
    pub async fn crd(&self, kind: KindId) -> Result<Crd, ApiError> {
        let crd = match &self.registry[kind].crd_name {
            Some(name) => self.get_metadata::<CustomResourceDefinition>("", name).await?,
            None => None,
        };
        Ok(Crd::of(&self.registry[kind], crd.as_ref()))
    }

    /// Reads the object from the API server.
    pub async fn read(&self, object: &Object) -> Result<Arc<Object>, ApiError> {
        let live = self.cluster.get(self.address(&object.key)).await?;
        let live = self.store.answered(object.key.kind, live.try_into()?);
        if live.uid() == object.uid() { Ok(live) } else { Err(ApiError::Superseded) }
    }

    /// With `check_only`, the API server validates the object and stores nothing.
    pub async fn create(&self, key: &Key, object: Value, check_only: bool) -> Result<Arc<Object>, ApiError> {
        self.write_object(key, Write::Create { object, check_only }).await
    }

    /// Sends a merge patch, if the object is unchanged.
    pub async fn merge(&self, object: &Object, mut patch: Value) -> Result<Arc<Object>, ApiError> {
        patch["metadata"]["resourceVersion"] = json!(object.metadata.resource_version);
        self.write_object(&object.key, Write::Merge(patch)).await
    }

    /// Adds or removes a finalizer, if the object is unchanged.
    pub async fn set_finalizer(&self, object: &Object, name: &str, present: bool) -> Result<Arc<Object>, ApiError> {
        let others = object.metadata.finalizers.iter().flatten().map(String::as_str).filter(|other| *other != name);
        let finalizers: Vec<_> = others.chain(present.then_some(name)).collect();
        self.merge(object, json!({"metadata": {"finalizers": finalizers}})).await
    }

    /// Replaces the status, if the object is unchanged.
    pub async fn write_status(&self, object: &Object, status: &Value) -> Result<Arc<Object>, ApiError> {
        let version = object.metadata.resource_version.clone();
        self.write_object(&object.key, Write::ReplaceStatus { version, status: status.clone() }).await
    }

    /// Replaces the status unless it is the same. An edit of the spec in the meantime does not stop the write, so
    /// what the reconcile has learnt is kept. A status that somebody else has written in the meantime does stop it.
    pub async fn report_status(&self, object: &Arc<Object>, status: &Value) -> Result<(), ApiError> {
        let mut current = object.clone();
        for _ in 0..STATUS_ATTEMPTS {
            if current.status == *status {
                return Ok(());
            }
            if current.status != object.status {
                break;
            }
            match self.write_status(&current, status).await {
                Err(ApiError::Superseded) => current = self.read(object).await?,
                written => return written.map(drop),
            }
        }
        Err(ApiError::Superseded)
    }

    /// Deletes the object, if it is unchanged.
    pub async fn delete(&self, object: &Object) -> Result<(), ApiError> {
        let held = self.send(self.address(&object.key), Write::Delete(unchanged(&object.metadata))).await?;
        if !held.is_null() {
            self.store.answered(object.key.kind, held.try_into()?);
        }
        Ok(())
    }

    pub async fn get<K: BuiltIn>(&self, namespace: &str, name: &str) -> Result<Option<K>, ApiError> {
        let found = self.cluster.get(Address { resource: &ApiResource::erase::<K>(&()), namespace, name }).await;
        Ok(if_present(found)?.map(serde_json::from_value).transpose()?)
    }

    pub async fn get_metadata<K: BuiltIn>(&self, namespace: &str, name: &str) -> Result<Option<ObjectMeta>, ApiError> {
        let resource = &ApiResource::erase::<K>(&());
        if_present(self.cluster.get_metadata(Address { resource, namespace, name }).await)
    }

    /// Lists the objects in a namespace that have a label.
    pub async fn list<K: BuiltIn>(&self, namespace: &str, label: &str) -> Result<Vec<K>, ApiError> {
        let listed = self.cluster.list(&ApiResource::erase::<K>(&()), namespace, Filter::Label(label)).await?;
        Ok(listed.into_iter().map(serde_json::from_value).collect::<Result<_, _>>()?)
    }

    pub async fn write<K: BuiltIn>(&self, namespace: &str, name: &str, write: Write) -> Result<(), ApiError> {
        self.send(Address { resource: &ApiResource::erase::<K>(&()), namespace, name }, write).await.map(drop)
    }

    /// A server-side apply. Returns the metadata that the object has afterwards.
    pub async fn apply<K: BuiltIn>(&self, namespace: &str, name: &str, object: Value) -> Result<ObjectMeta, ApiError> {
        let resource = &ApiResource::erase::<K>(&());
        let applied = self.send(Address { resource, namespace, name }, Write::Apply(object)).await?;
        Ok(Document::try_from(applied)?.metadata)
    }

    /// Replaces the object, or creates it if there is none.
    pub async fn put<K: BuiltIn>(&self, namespace: &str, object: &K) -> Result<(), ApiError> {
        let (name, object) = (object.meta().name.as_deref().unwrap_or_default(), json!(object));
        match self.write::<K>(namespace, name, Write::Replace(object.clone())).await {
            Err(ApiError::Superseded) => {
                self.write::<K>(namespace, name, Write::Create { object, check_only: false }).await
            }
            replaced => replaced,
        }
    }

    /// Deletes the object, if there is one.
    pub async fn remove<K: BuiltIn>(&self, namespace: &str, name: &str) -> Result<(), ApiError> {
        if_present(self.write::<K>(namespace, name, Write::Delete(Preconditions::default())).await).map(drop)
    }

    /// Logs each event and sends it. An event that cannot be sent fails nothing.
    pub async fn publish(&self, object: &Object, events: impl IntoIterator<Item = Event>) {
        let namespace = object.metadata.namespace.as_deref().unwrap_or("default");
        for event in events {
            event.log();
            let event = event.about(object, &self.registry[object.key.kind].resource, self.clock.now());
            let (name, object) = (event.metadata.name.as_deref().unwrap_or_default(), json!(event));
            let create = Write::Create { object, check_only: false };
            if let Err(error) = self.write::<k8s_openapi::api::core::v1::Event>(namespace, name, create).await {
                tracing::debug!(cause = error.cause(), "an event was not stored");
            }
        }
    }

    /// The current value of a Secret's key. When the Secret changes, whatever depends on it is woken.
    pub async fn secret(&self, namespace: &str, name: &str, key: &str) -> Result<SecretValue, Error> {
        Ok(self.secret_with_revision(namespace, &Need::secret(name, key)).await?.0)
    }

    /// Like [`Self::secret`]. The revision changes with every write of the Secret, and says nothing of the value.
    pub async fn secret_with_revision(&self, namespace: &str, need: &Need) -> Result<(SecretValue, String), Error> {
        // Secrets Manager's kind is called Secret too.
        let secret = format!("Kubernetes Secret {namespace}/{}", need.name);
        let missing = |message| Error::waiting(Reason::SecretNotFound, ARRIVAL, message);
        match (self.cluster.secret(namespace, &need.name, &self.store).await, &need.key) {
            (SecretContent::Hidden, _) => Ok((SecretValue::new(unknown(need)), String::new())),
            (SecretContent::Unread, _) => {
                Err(Error::retryable(Reason::KubernetesError, format!("{secret} could not be read")))
            }
            (SecretContent::Forbidden, _) => Err(Error::terminal(
                Reason::Forbidden,
                format!("Windlass may not read {secret}. Let it list and watch Secrets there"),
            )),
            (SecretContent::Absent, key) => {
                let with = key.as_ref().map(|key| format!(", with the key {key}")).unwrap_or_default();
                Err(missing(format!("{secret} does not exist. Create it{with}")))
            }
            (SecretContent::Data { data, revision }, Some(key)) => match data.get(key) {
                Some(value) => Ok((SecretValue::new(value.0.clone()), revision)),
                None => Err(missing(format!("{secret} has no key {key}. Add it, or name a key that it has"))),
            },
            (SecretContent::Data { data, .. }, None) if data.values().all(|value| value.0.trim_ascii().is_empty()) => {
                Err(missing(format!("{secret} is empty. Put a value in it")))
            }
            (SecretContent::Data { data, revision }, None) => {
                let mut texts = serde_json::Map::new();
                for (key, value) in data {
                    let text = String::from_utf8(value.0).map_err(|_| {
                        let remedy = "Name one key, or store that value in base64";
                        let message =
                            format!("the key {key} of {secret} is not text, so JSON cannot hold it. {remedy}");
                        Error::terminal(Reason::InvalidSecret, message)
                    })?;
                    texts.insert(key, text.into());
                }
                Ok((SecretValue::new(Value::Object(texts).to_string()), revision))
            }
        }
    }

    fn address<'a>(&'a self, key: &'a Key) -> Address<'a> {
        Address { resource: &self.registry[key.kind].resource, namespace: &key.namespace, name: &key.name }
    }

    async fn write_object(&self, key: &Key, write: Write) -> Result<Arc<Object>, ApiError> {
        let written = self.send(self.address(key), write).await?;
        Ok(self.store.answered(key.kind, written.try_into()?))
    }

    async fn send(&self, address: Address<'_>, write: Write) -> Result<Value, ApiError> {
        if self.fence.leads() { self.cluster.write(address, write).await } else { Err(ApiError::Superseded) }
    }
}

/// The preconditions under which an object is deleted only if it is still as it was read.
pub fn unchanged(metadata: &ObjectMeta) -> Preconditions {
    Preconditions { uid: metadata.uid.clone(), resource_version: metadata.resource_version.clone() }
}

fn if_present<T>(answer: Result<T, ApiError>) -> Result<Option<T>, ApiError> {
    if let Err(ApiError::Superseded) = answer { Ok(None) } else { answer.map(Some) }
}
