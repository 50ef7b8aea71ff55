//! A cluster in memory, for tests. It has resource versions, generations, finalizers and watches, and no schemas.

use std::collections::BTreeMap;
use std::sync::Arc;

use async_trait::async_trait;
use futures::StreamExt;
use futures::channel::mpsc::{UnboundedSender, unbounded};
use k8s_openapi::api::core::v1::Secret;
use kube::api::{ApiResource, ObjectMeta};
use kube::runtime::watcher::Event;
use parking_lot::Mutex;
use serde_json::Value;

use super::interface::{Address, ApiError, Cluster, Events, Filter, Scope, SecretContent, Write};
use super::server;
use crate::{Clock, Document, Store};

/// A kind with its group, a namespace and a name. In a filter, an empty part matches everything.
type Path = [String; 3];

pub struct MemoryCluster {
    clock: Clock,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    version: u64,
    objects: BTreeMap<Path, Value>,
    watchers: Vec<(Path, UnboundedSender<Event<Document>>)>,
}

impl MemoryCluster {
    pub fn new(clock: Clock) -> Self {
        Self { clock, state: Mutex::default() }
    }

    pub fn read(&self, Address { resource, namespace, name }: Address) -> Option<Value> {
        self.state.lock().objects.get(&path(resource, namespace, name)).cloned()
    }
}

impl State {
    fn matching(&self, filter: &Path) -> impl Iterator<Item = Value> {
        self.objects.iter().filter(|(path, _)| matches(filter, path)).map(|(_, object)| object.clone())
    }
}

fn path(resource: &ApiResource, namespace: &str, name: &str) -> Path {
    [format!("{}.{}", resource.kind, resource.group), namespace.into(), name.into()]
}

fn matches(filter: &Path, path: &Path) -> bool {
    filter.iter().zip(path).all(|(wanted, part)| wanted.is_empty() || wanted == part)
}

#[async_trait]
impl Cluster for MemoryCluster {
    async fn get(&self, address: Address<'_>) -> Result<Value, ApiError> {
        self.read(address).ok_or(ApiError::Superseded)
    }

    async fn get_metadata(&self, address: Address<'_>) -> Result<ObjectMeta, ApiError> {
        Ok(Document::try_from(self.get(address).await?)?.metadata)
    }

    async fn list(&self, resource: &ApiResource, namespace: &str, filter: Filter<'_>) -> Result<Vec<Value>, ApiError> {
        let passes = |object: &Value| match filter {
            Filter::All => true,
            Filter::Label(label) => object["metadata"]["labels"][label].is_string(),
            Filter::Name(name) => object["metadata"]["name"] == name,
        };
        Ok(self.state.lock().matching(&path(resource, namespace, "")).filter(passes).collect())
    }

    async fn write(&self, address: Address<'_>, write: Write) -> Result<Value, ApiError> {
        let State { version, objects, watchers } = &mut *self.state.lock();
        let path = path(address.resource, address.namespace, address.name);
        let is_check = matches!(write, Write::Create { check_only: true, .. });
        *version += 1;
        let new = server::apply(address, objects.get(&path), write, (version.to_string(), self.clock.time()), Ok)?;
        if is_check {
            return Ok(new);
        }
        let is_gone = server::is_gone(&new);
        watchers.retain(|(_, watcher)| !watcher.is_closed());
        for (_, watcher) in watchers.iter().filter(|(filter, _)| matches(filter, &path)) {
            let document = new.clone().try_into()?;
            drop(watcher.unbounded_send(if is_gone { Event::Delete(document) } else { Event::Apply(document) }));
        }
        drop(if is_gone { objects.remove(&path) } else { objects.insert(path, new.clone()) });
        Ok(new)
    }

    fn watch(&self, resource: &ApiResource, scope: Scope) -> Events<Document> {
        let filter = match scope {
            Scope::All | Scope::Metadata => path(resource, "", ""),
            Scope::Namespace(namespace) => path(resource, namespace, ""),
            Scope::One { namespace, name } => path(resource, namespace, name),
        };
        let (mut state, (sender, changes)) = (self.state.lock(), unbounded());
        let listed = state.matching(&filter).flat_map(Document::try_from).map(Event::InitApply);
        let list: Vec<_> = [Event::Init].into_iter().chain(listed).chain([Event::InitDone]).collect();
        state.watchers.push((filter, sender));
        futures::stream::iter(list).chain(changes).map(Ok).boxed()
    }

    /// A change to the Secret wakes nothing, so its users see it at their next poll.
    async fn secret(&self, namespace: &str, name: &str, _: &Arc<Store>) -> SecretContent {
        let secret = self.read(Address { resource: &ApiResource::erase::<Secret>(&()), namespace, name });
        let secret = secret.and_then(|secret| serde_json::from_value::<Secret>(secret).ok());
        secret.map_or(SecretContent::Absent, SecretContent::from)
    }
}
