//! What a provider supplies once for all its kinds: a ProviderConfig and the sessions made from it.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value;
use windlass_crds::CustomResourceDefinition;
use windlass_crds::config::{Allow, SecretRef};
use windlass_crds::dialect::Dialect;

use crate::catalogue::Catalogue;
use crate::inventory::Inventory;
use crate::tags::{TagPolicy, Tags};
use crate::{AnyKind, CallMeter, Fence, Reason, Result, SecretValue, Session};

#[async_trait]
pub trait Cloud: Send + Sync {
    /// The CRD of this cloud's ProviderConfig.
    fn config_crd(&self) -> CustomResourceDefinition;

    fn dialect(&self) -> Dialect {
        Dialect::Windlass
    }

    fn kinds(&self) -> Vec<Arc<dyn AnyKind>>;

    /// Its further kinds, which are served only where their CRDs are installed.
    fn catalogue(&self) -> Option<&'static dyn Catalogue> {
        None
    }

    /// Reads the parts of a ProviderConfig's spec that the engine acts on.
    fn config_facts(&self, spec: &Value) -> Result<ConfigFacts>;

    /// Makes a session and proves its credentials. `secret` is the value that [`ConfigFacts::secret`] names.
    async fn connect(
        &self,
        spec: &Value,
        secret: Option<&SecretValue>,
        hooks: SessionHooks,
    ) -> Result<Arc<dyn Session>>;

    /// The spec that stands in for a ProviderConfig which a command cannot see.
    fn callers_config(&self) -> Value;

    /// A session for a command, from the credentials of whoever runs it. It must be for the account
    /// that the spec names, or else for `account` if that is given.
    async fn connect_as_caller(
        &self,
        spec: &Value,
        account: Option<&str>,
        hooks: SessionHooks,
    ) -> Result<Arc<dyn Session>>;

    /// The region that the environment of whoever runs a command names.
    async fn callers_region(&self) -> Option<String> {
        None
    }

    /// One for each kind that can be imported.
    fn inventories(&self) -> Vec<Arc<dyn Inventory>> {
        vec![]
    }
}

/// A session must ask the fence before every call, and tell the meter after it. A write also needs [`Self::check_write`].
#[derive(Clone)]
pub struct SessionHooks {
    pub fence: Fence,
    pub meter: CallMeter,
    /// Says why the session's account is frozen, if it is.
    pub freeze: Arc<dyn Fn() -> Option<crate::Error> + Send + Sync>,
}

impl SessionHooks {
    /// Runs immediately before each write is sent. No controller can get a write past it.
    pub fn check_write(&self, action: &str) -> Result<()> {
        if self.fence.is_read_only() {
            let message = format!("a command that only reads was about to call {action}; report it as a bug");
            return Err(crate::Error::terminal(Reason::InternalError, message));
        }
        (self.freeze)().map_or(Ok(()), Err)
    }
}

#[derive(Clone, Debug, Default)]
pub struct ConfigFacts {
    pub secret: Option<SecretRef>,
    /// Where calls go, if not to the cloud itself.
    pub endpoint: Option<String>,
    /// The account that the credentials must be for, if the spec names one.
    pub account: Option<String>,
    pub allow: Allow,
    pub tags: TagPolicy,
    /// As they are written. The engine fills in the namespace, and adds them to an object's default tags.
    pub enforced_tags: Tags,
    /// Where events about changes in the cloud arrive.
    pub event_sources: Vec<String>,
}

/// Reads a ProviderConfig's spec.
pub fn parse_config<Spec: serde::de::DeserializeOwned>(spec: &Value) -> Result<Spec> {
    serde_path_to_error::deserialize(spec).map_err(|error| {
        let message = format!("spec.{error}. Correct it, and check that the CRDs match this release");
        crate::Error::terminal(Reason::InvalidSpec, message)
    })
}
