//! What every controller that reaches a cloud shares: options, ProviderConfigs, sessions, the read budget and metrics.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use kube::core::{Selector, SelectorExt};
use windlass_contract::{ConfigFacts, Error, Reason, Result, Session, SessionHooks, limits};
use windlass_crds::config::Allow;
use windlass_runtime::{ARRIVAL, Api, Key, KindId, Object, Role};

use crate::budget::{Budget, PollConfig};
use crate::drift::DriftDetector;
use crate::metrics::Metrics;

#[derive(Clone)]
pub struct Options {
    pub polling: PollConfig,
    /// How often to sweep, if at all.
    pub sweep: Option<Duration>,
    pub shard: String,
    /// Windlass's own namespace, which holds the Leases.
    pub namespace: String,
    pub observe_only: bool,
    pub take_over_from: Vec<String>,
    /// How long after an object's deletion its resource is left alone.
    pub deletion_delay: Duration,
    /// How long the cloud's reads may fail to show something new.
    pub consistency_window: Duration,
}

/// Where [`Engine::session`] gets its sessions from.
#[async_trait]
pub trait Sessions: Send + Sync {
    async fn session(&self, engine: &Engine, config: &Object, facts: &ConfigFacts) -> Option<Result<Arc<dyn Session>>>;
}

#[derive(derive_more::Deref)]
pub struct Engine {
    #[deref]
    pub api: Api,
    pub options: Options,
    /// The UID of the kube-system namespace, which no two clusters share.
    pub installation: String,
    pub budget: Budget,
    pub drift: DriftDetector,
    pub(crate) metrics: Metrics,
    sessions: Arc<dyn Sessions>,
}

impl Engine {
    pub(crate) fn new(api: Api, installation: String, options: Options, sessions: Arc<dyn Sessions>) -> Self {
        let (budget, drift, metrics) = (Budget::new(options.polling), DriftDetector::default(), Metrics::default());
        Self { api, options, installation, budget, drift, metrics, sessions }
    }

    /// After this, no poll, sweep or event wakes the object.
    pub fn stop_watching(&self, key: &Key) {
        self.metrics.forget(key);
        self.budget.forget(key);
        self.drift.forget(key);
    }

    /// The session of a ProviderConfig. `None` means that the ProviderConfig has changed and is about to be tried,
    /// after which its users are woken.
    pub async fn session(&self, config: &Object, facts: &ConfigFacts) -> Option<Result<Arc<dyn Session>>> {
        self.sessions.session(self, config, facts).await
    }

    /// For a session that is not told of a freeze, which suits only a command that reads.
    pub(crate) fn session_hooks(&self) -> SessionHooks {
        SessionHooks { fence: self.fence.clone(), meter: self.metrics.calls.clone(), freeze: Arc::new(|| None) }
    }

    pub fn config(&self, kind: KindId, name: &str) -> Result<(Arc<Object>, ConfigFacts)> {
        if let Role::Config(cloud) = &self.registry[kind].role
            && let Some(config) = self.store.get(&Key::new(kind, "", name))
        {
            let facts =
                cloud.config_facts(&config.spec).map_err(|error| error.about(format!("ProviderConfig {name}")))?;
            return Ok((config, facts));
        }
        let kind = self.registry.name(kind);
        let message = format!("{kind} {name} does not exist. Create it, or name another in spec.providerConfigRef");
        Err(Error::waiting(Reason::ProviderConfigNotFound, ARRIVAL, message))
    }

    /// Finds a ProviderConfig, and checks that the object with this key may use it.
    pub fn allowed_config(&self, key: &Key, kind: KindId, name: &str) -> Result<(Arc<Object>, ConfigFacts)> {
        let (config, facts) = self.config(kind, name)?;
        self.check_allowed(key, name, &facts.allow).map(|()| (config, facts))
    }

    pub fn check_allowed(&self, key: &Key, config: &str, allow: &Allow) -> Result<()> {
        let (kind, namespace) = (self.registry[key.kind].short_name(), &key.namespace);
        let refuse = |what: String, remedy: &str| {
            let message =
                format!("ProviderConfig {config} does not allow {what}. {remedy}, or use another ProviderConfig");
            Err(Error::terminal(Reason::NotAllowed, message))
        };
        if allow.kinds.is_some() && !allow.lists(kind) {
            return refuse(format!("the kind {kind}"), "Add it to spec.allow.kinds there");
        }
        let Some(selector) = namespace_selector(config, allow)? else { return Ok(()) };
        let Some(known) = self.store.get(&Key::new(KindId::NAMESPACE, "", namespace)) else {
            let message = format!("namespace {namespace} has not been read yet");
            return Err(Error::retryable(Reason::KubernetesError, message));
        };
        if selector.matches(&known.metadata.labels.clone().unwrap_or_default()) {
            return Ok(());
        }
        refuse(format!("namespace {namespace}"), &format!("Its spec.allow.namespaces needs the labels {selector}"))
    }

    /// Refuses a new name in the cloud that `allow.namePrefix` does not give to this namespace.
    pub fn check_name(&self, config: &str, allow: &Allow, namespace: &str, name: &str) -> Result<()> {
        let exists = |other: &str| self.store.get(&Key::new(KindId::NAMESPACE, "", other)).is_some();
        limits::check_name(config, allow, namespace, name, exists)
    }

    /// The names of the namespaces that may use a ProviderConfig, or `*` for all.
    pub(crate) fn allowed_namespaces(&self, config: &str, allow: &Allow) -> Result<Vec<String>> {
        let Some(selector) = namespace_selector(config, allow)? else { return Ok(vec!["*".into()]) };
        let is_allowed =
            |namespace: &Object| selector.matches(namespace.metadata.labels.as_ref().unwrap_or(&Default::default()));
        Ok(self.store.keys_where(KindId::NAMESPACE, is_allowed).into_iter().map(|key| key.name.clone()).collect())
    }
}

fn namespace_selector(config: &str, allow: &Allow) -> Result<Option<Selector>> {
    let selector = allow.namespaces.clone().map(|selector| Selector::try_from(LabelSelector::from(selector)));
    selector.transpose().map_err(|error| {
        let message = format!("ProviderConfig {config}: spec.allow.namespaces: {error}. Correct it");
        Error::terminal(Reason::InvalidSpec, message)
    })
}
