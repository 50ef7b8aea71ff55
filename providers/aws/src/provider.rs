//! Implements [`Cloud`] for AWS.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value;
use windlass_contract::catalogue::Catalogue;
use windlass_contract::inventory::Inventory;
use windlass_contract::tags::TagPolicy;
use windlass_contract::{
    AnyKind, Cloud, ConfigFacts, Result, SecretValue, Session, SessionHooks, parse_config as parse,
};
use windlass_crds::aws::provider_config::{ProviderConfig, ProviderConfigSpec};
use windlass_crds::{CustomResourceDefinition, manifest};

use crate::cloud_control::CloudControl;
use crate::limiter::Limiters;
use crate::registry::KINDS;
use crate::session::AwsSession;
use crate::{caller, credentials};

#[derive(Clone, Default)]
pub struct Aws {
    pub(crate) limiters: Arc<Limiters>,
}

#[async_trait]
impl Cloud for Aws {
    fn config_crd(&self) -> CustomResourceDefinition {
        manifest::config::<ProviderConfig>()
    }

    fn kinds(&self) -> Vec<Arc<dyn AnyKind>> {
        KINDS.iter().map(|entry| entry.inventory.kind()).collect()
    }

    fn catalogue(&self) -> Option<&'static dyn Catalogue> {
        Some(&CloudControl)
    }

    fn config_facts(&self, spec: &Value) -> Result<ConfigFacts> {
        parse(spec).map(facts)
    }

    async fn connect(
        &self,
        spec: &Value,
        secret: Option<&SecretValue>,
        hooks: SessionHooks,
    ) -> Result<Arc<dyn Session>> {
        Ok(Arc::new(AwsSession::connect(&parse(spec)?, secret, self.limiters.clone(), hooks).await?))
    }

    fn callers_config(&self) -> Value {
        serde_json::json!({"credentials": {"source": "DefaultChain"}, "allow": {"adoption": true}})
    }

    async fn connect_as_caller(
        &self,
        spec: &Value,
        account: Option<&str>,
        hooks: SessionHooks,
    ) -> Result<Arc<dyn Session>> {
        Ok(Arc::new(caller::connect(parse(spec)?, account, &self.limiters, hooks).await?))
    }

    async fn callers_region(&self) -> Option<String> {
        caller::region().await
    }

    fn inventories(&self) -> Vec<Arc<dyn Inventory>> {
        KINDS.iter().map(|entry| entry.inventory.clone()).collect()
    }
}

pub fn facts(spec: ProviderConfigSpec) -> ConfigFacts {
    let mut ignored = spec.ignore_tags.unwrap_or_default();
    ignored.key_prefixes.get_or_insert_default().push("aws:".into());
    ConfigFacts {
        secret: credentials::secret_ref(&spec.credentials).cloned(),
        endpoint: spec.endpoint.and_then(|endpoint| endpoint.url),
        account: spec.account_id,
        allow: spec.allow.unwrap_or_default(),
        tags: TagPolicy { defaults: spec.default_tags.unwrap_or_default(), ignored },
        enforced_tags: spec.enforced_tags.unwrap_or_default(),
        event_sources: spec.events.map(|events| events.queue_urls).unwrap_or_default(),
    }
}
