//! A real cluster. Every request has a deadline.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::{StreamExt, TryStreamExt};
use http::Request;
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use kube::api::{ApiResource, DeleteParams, DynamicObject, ListParams, ObjectMeta, Patch, PatchParams, PostParams};
use kube::core::PartialObjectMeta;
use kube::runtime::watcher::{self, Event};
use kube::{Api, Resource};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::interface::{Address, ApiError, Cluster, Events, Filter, Scope, SecretContent, Write, root_cause};
use super::secret_watches::SecretWatches;
use crate::{Document, Store, Use};

pub const FIELD_MANAGER: &str = "windlass";
const DEADLINE: Duration = Duration::from_secs(15);
/// A page is held whole while it is parsed, and every kind is listed at once.
const PAGE: u32 = 200;

pub struct LiveCluster {
    client: kube::Client,
    secrets: SecretWatches,
}

impl LiveCluster {
    pub fn new(client: kube::Client) -> Self {
        Self { client, secrets: SecretWatches::default() }
    }

    fn api<K>(&self, resource: &ApiResource, namespace: &str) -> Api<K>
    where
        K: Resource<DynamicType = ApiResource, Scope = kube::core::DynamicResourceScope>,
    {
        match namespace {
            "" => Api::all_with(self.client.clone(), resource),
            _ => Api::namespaced_with(self.client.clone(), namespace, resource),
        }
    }

    async fn request(&self, request: Result<Request<Vec<u8>>, kube::core::request::Error>) -> Result<Value, ApiError> {
        send(async { self.client.request(request.map_err(kube::Error::BuildRequest)?).await }).await
    }
}

fn url(Address { resource, namespace, .. }: Address) -> kube::core::Request {
    kube::core::Request::new(DynamicObject::url_path(resource, Some(namespace).filter(|it| !it.is_empty())))
}

#[async_trait]
impl Cluster for LiveCluster {
    async fn get(&self, address: Address<'_>) -> Result<Value, ApiError> {
        self.request(url(address).get(address.name, &Default::default())).await
    }

    async fn get_metadata(&self, address: Address<'_>) -> Result<ObjectMeta, ApiError> {
        let answer = self.request(url(address).get_metadata(address.name, &Default::default())).await?;
        Ok(Document::try_from(answer)?.metadata)
    }

    async fn list(&self, resource: &ApiResource, namespace: &str, filter: Filter<'_>) -> Result<Vec<Value>, ApiError> {
        let params = match filter {
            Filter::All => ListParams::default(),
            Filter::Label(label) => ListParams::default().labels(label),
            Filter::Name(name) => ListParams::default().fields(&format!("metadata.name={name}")),
        };
        let listed = list_all(&self.api::<DynamicObject>(resource, namespace), params).await?;
        Ok(listed.into_iter().map(|object| json!(object)).collect())
    }

    async fn write(&self, address: Address<'_>, write: Write) -> Result<Value, ApiError> {
        let (url, name, manager) = (url(address), address.name, Some(FIELD_MANAGER.to_owned()));
        let post = |dry_run| PostParams { dry_run, field_manager: manager.clone() };
        let patch = PatchParams { field_manager: manager.clone(), ..Default::default() };
        let is_deletion = matches!(write, Write::Delete(_));
        let request = match write {
            Write::Create { object, check_only } => url.create(&post(check_only), object.to_string().into()),
            Write::Replace(object) => url.replace(name, &post(false), object.to_string().into()),
            Write::Apply(object) => url.patch(name, &patch.force(), &Patch::Apply(object)),
            Write::Merge(changes) => url.patch(name, &patch, &Patch::Merge(changes)),
            Write::MergeStatus(changes) => url.patch_subresource("status", name, &patch, &Patch::Strategic(changes)),
            Write::ReplaceStatus { version, status } => {
                let operations = serde_json::from_value(json!([
                    {"op": "replace", "path": "/metadata/resourceVersion", "value": version},
                    {"op": "add", "path": "/status", "value": status},
                ]))?;
                url.patch_subresource("status", name, &patch, &Patch::<()>::Json(operations))
            }
            Write::Delete(preconditions) => url.delete(name, &DeleteParams::default().preconditions(preconditions)),
        };
        let answer = self.request(request).await?;
        Ok(if is_deletion && answer["kind"] == "Status" { Value::Null } else { answer })
    }

    fn watch(&self, resource: &ApiResource, scope: Scope) -> Events<Document> {
        match scope {
            Scope::All => watch(self.api(resource, ""), None),
            Scope::Namespace(namespace) => watch(self.api(resource, namespace), None),
            Scope::One { namespace, name } => watch(self.api(resource, namespace), Some(name)),
            Scope::Metadata => {
                let document =
                    |it: PartialObjectMeta<DynamicObject>| Document { metadata: it.metadata, ..Default::default() };
                let events = watch(self.api(resource, ""), None).map_ok(move |event| match event {
                    Event::Apply(object) => Event::Apply(document(object)),
                    Event::Delete(object) => Event::Delete(document(object)),
                    Event::InitApply(object) => Event::InitApply(document(object)),
                    Event::Init => Event::Init,
                    Event::InitDone => Event::InitDone,
                });
                events.boxed()
            }
        }
    }

    async fn secret(&self, namespace: &str, name: &str, store: &Arc<Store>) -> SecretContent {
        let events = || watch(Api::<Secret>::namespaced(self.client.clone(), namespace), Some(name));
        self.secrets.content(Use::Secret { namespace: namespace.into(), name: name.into() }, store, events).await
    }

    async fn config_map(&self, namespace: &str, name: &str, store: &Arc<Store>) -> SecretContent {
        let events = || watch(Api::<ConfigMap>::namespaced(self.client.clone(), namespace), Some(name));
        self.secrets.content(Use::ConfigMap { namespace: namespace.into(), name: name.into() }, store, events).await
    }
}

/// Watches every object of an API, or the one with this name.
pub fn watch<K>(api: Api<K>, name: Option<&str>) -> Events<K>
where
    K: Resource + Clone + Debug + DeserializeOwned + Send + 'static,
{
    let field_selector = name.map(|name| format!("metadata.name={name}"));
    let config = watcher::Config { field_selector, ..Default::default() }.page_size(PAGE);
    let failed = |error: watcher::Error| {
        use watcher::Error::{InitialListFailed, WatchError, WatchFailed, WatchStartFailed};
        let status = match &error {
            InitialListFailed(kube::Error::Api(status))
            | WatchStartFailed(kube::Error::Api(status))
            | WatchFailed(kube::Error::Api(status))
            | WatchError(status) => Some(status.code),
            _ => None,
        };
        ApiError::Failed { status, cause: root_cause(&error) }
    };
    watcher::watcher(api, config).map_err(failed).boxed()
}

pub async fn send<T>(request: impl Future<Output = kube::Result<T>>) -> Result<T, ApiError> {
    match tokio::time::timeout(DEADLINE, request).await {
        Ok(Ok(answer)) => Ok(answer),
        Ok(Err(kube::Error::Api(status))) if [404, 409].contains(&status.code) => Err(ApiError::Superseded),
        Ok(Err(kube::Error::Api(status))) => Err(ApiError::Failed { status: Some(status.code), cause: status.message }),
        Ok(Err(error)) => Err(ApiError::Failed { status: None, cause: root_cause(&error) }),
        Err(_) => Err(ApiError::Failed { status: None, cause: "no answer in time".into() }),
    }
}

/// Reads every page of a list.
pub async fn list_all<K: Clone + DeserializeOwned + Debug>(
    api: &Api<K>,
    params: ListParams,
) -> Result<Vec<K>, ApiError> {
    let (mut all, mut params) = (Vec::new(), params.limit(PAGE));
    loop {
        let page = send(api.list(&params)).await?;
        all.extend(page.items);
        params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        if params.continue_token.is_none() {
            return Ok(all);
        }
    }
}
