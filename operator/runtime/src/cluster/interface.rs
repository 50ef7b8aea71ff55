//! The trait that a cluster implements, and its errors.

use std::collections::BTreeMap;
use std::sync::Arc;

use async_trait::async_trait;
use futures::stream::BoxStream;
use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use kube::api::{ApiResource, ObjectMeta, Preconditions};
use kube::runtime::watcher::Event;
use serde::de::DeserializeOwned;
use serde_json::Value;
use windlass_contract::{Error, Reason};

use crate::{Document, Store};

#[async_trait]
pub trait Cluster: Send + Sync {
    async fn get(&self, address: Address<'_>) -> Result<Value, ApiError>;

    async fn get_metadata(&self, address: Address<'_>) -> Result<ObjectMeta, ApiError>;

    /// Lists one namespace, or all if it is empty.
    async fn list(&self, resource: &ApiResource, namespace: &str, filter: Filter<'_>) -> Result<Vec<Value>, ApiError>;

    /// Returns the object as it is stored afterwards, or null if it is gone.
    async fn write(&self, address: Address<'_>, write: Write) -> Result<Value, ApiError>;

    /// Lists, and then reports each change. After an error, polling the stream tries again.
    fn watch(&self, resource: &ApiResource, scope: Scope) -> Events<Document>;

    /// Reads a Secret. When the Secret changes, the cluster wakes its users in `store`.
    async fn secret(&self, namespace: &str, name: &str, store: &Arc<Store>) -> SecretContent;

    /// Reads a ConfigMap, as [`Self::secret`] reads a Secret. Unless a cluster overrides this, a change wakes nothing.
    async fn config_map(&self, namespace: &str, name: &str, _: &Arc<Store>) -> SecretContent {
        let read = self.get(Address { resource: &ApiResource::erase::<ConfigMap>(&()), namespace, name }).await;
        SecretContent::of_read::<ConfigMap>(read, SecretContent::Unread)
    }
}

pub type Events<K> = BoxStream<'static, Result<Event<K>, ApiError>>;

#[derive(Clone, Copy)]
pub struct Address<'a> {
    pub resource: &'a ApiResource,
    /// Empty for a cluster-scoped object.
    pub namespace: &'a str,
    pub name: &'a str,
}

/// Which objects a list returns.
#[derive(Clone, Copy)]
pub enum Filter<'a> {
    All,
    /// Those that have this label, with any value.
    Label(&'a str),
    Name(&'a str),
}

/// What a watch covers.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    All,
    /// All objects, without their specs and statuses.
    Metadata,
    Namespace(&'a str),
    One {
        namespace: &'a str,
        name: &'a str,
    },
}

/// A write that carries `metadata.resourceVersion` fails if the object has changed since.
#[derive(Clone, Debug)]
pub enum Write {
    /// With `check_only`, the API server validates the object and stores nothing.
    Create {
        object: Value,
        check_only: bool,
    },
    Replace(Value),
    /// A server-side apply, which takes over the fields that others have set.
    Apply(Value),
    Merge(Value),
    ReplaceStatus {
        version: Option<String>,
        status: Value,
    },
    /// A strategic merge patch of the status.
    MergeStatus(Value),
    Delete(Preconditions),
}

/// What a Secret or a ConfigMap holds.
#[derive(Clone, PartialEq)]
pub enum SecretContent {
    Unread,
    Forbidden,
    Absent,
    /// The user of a command cannot read it, although the operator may.
    Hidden,
    /// `revision` changes with every write of the Secret, and says nothing of its data.
    Data {
        data: BTreeMap<String, ByteString>,
        revision: String,
    },
}

impl SecretContent {
    /// What the answer to a read of a `K` says. `failed` stands for a read that has failed.
    pub(super) fn of_read<K: DeserializeOwned + Into<Self>>(read: Result<Value, ApiError>, failed: Self) -> Self {
        match read.and_then(|object| Ok(serde_json::from_value::<K>(object)?)) {
            Ok(object) => object.into(),
            Err(ApiError::Superseded) => Self::Absent,
            Err(_) => failed,
        }
    }
}

/// It has no revision, because its values may be compared as they are.
impl From<ConfigMap> for SecretContent {
    fn from(map: ConfigMap) -> Self {
        let data = map.data.into_iter().flatten().map(|(key, text)| (key, ByteString(text.into())));
        Self::Data { data: data.collect(), revision: String::new() }
    }
}

impl From<Secret> for SecretContent {
    fn from(Secret { metadata, data, .. }: Secret) -> Self {
        let revision = [metadata.uid, metadata.resource_version].map(Option::unwrap_or_default).join("/");
        Self::Data { data: data.unwrap_or_default(), revision }
    }
}

#[derive(Debug)]
pub enum ApiError {
    /// The object has changed or gone since it was read, or this replica no longer leads.
    Superseded,
    Failed {
        status: Option<u16>,
        cause: String,
    },
}

impl ApiError {
    pub fn cause(&self) -> String {
        match self {
            Self::Superseded => "the object has changed".into(),
            Self::Failed { cause, .. } => cause.clone(),
        }
    }

    pub fn has_status(&self, code: u16) -> bool {
        matches!(self, Self::Failed { status, .. } if *status == Some(code))
    }
}

impl From<serde_json::Error> for ApiError {
    fn from(error: serde_json::Error) -> Self {
        Self::Failed { status: None, cause: error.to_string() }
    }
}

impl From<ApiError> for Error {
    fn from(error: ApiError) -> Self {
        let cause = error.cause();
        if error.has_status(403) {
            let message = format!("Kubernetes refused a request ({cause}). Give Windlass that permission");
            return Self::terminal(Reason::Forbidden, message);
        }
        Self::retryable(Reason::KubernetesError, format!("a request to Kubernetes failed ({cause})"))
    }
}

pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let root = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
    root.to_string().lines().next().unwrap_or_default().to_owned()
}
