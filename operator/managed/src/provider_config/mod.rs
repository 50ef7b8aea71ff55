//! The controller of ProviderConfigs. Only it signs in, so a dead account occupies one worker, and a thousand objects
//! cause one sign-in.

mod handover;
mod sign_in;
mod triggers;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use tokio::time::Instant;
use windlass_contract::Priority;
use windlass_crds::config::ConfigStatus;
use windlass_runtime::lease::LeaseObserver;
use windlass_runtime::{
    ApiError, Change, Event, Exit, Health, Key, Object, Phase, Readiness, ReconcileOf, Reconciler, Requeue, Role, Use,
    freeze, in_use,
};

use crate::engine::Engine;
use crate::kinds::CONFIG_CONTROLLER;
use crate::shard;
pub use sign_in::Connections;
use sign_in::{SessionInputs, SignIn};

/// Keeps a stream of new users from causing a stream of sign-ins with broken credentials.
const SOONEST_RECHECK: Duration = Duration::from_millis(400);
/// Keeps a stream of new users from causing a stream of status writes.
const SOONEST_RECOUNT: Duration = Duration::from_secs(1);
const AFTER_API_FAILURE: Duration = Duration::from_secs(1);

pub struct ConfigReconciler {
    pub engine: Arc<Engine>,
    pub connections: Arc<Connections>,
}

#[derive(Default)]
pub struct State {
    sign_in: Option<SignIn>,
    /// When the credentials are to be checked again. It is `None` right after a check.
    recheck_at: Option<Instant>,
    /// When the count of users last changed in the status.
    counted_at: Option<Instant>,
    /// It observes the Lease of the shard that the ProviderConfig is to be taken from.
    holder: LeaseObserver,
}

#[async_trait]
impl Reconciler for ConfigReconciler {
    const NAME: &'static str = CONFIG_CONTROLLER;
    type Status = ConfigStatus;
    type State = State;

    fn finalizer(&self, config: &Object) -> &'static str {
        config.dialect.in_use_finalizer()
    }

    /// A ProviderConfig of another shard may have to be handed over or taken.
    fn handles(&self, _: &Object) -> bool {
        true
    }

    fn needs_finalizer(&self, config: &Object) -> bool {
        shard::serves(&self.engine.options.shard, &self.engine.store, config)
    }

    /// A paused ProviderConfig still signs in, so that its objects can report drift.
    fn is_paused(&self, _: &Object) -> bool {
        false
    }

    fn forget(&self, key: &Key) {
        self.connections.forget(key);
    }

    async fn apply(&self, reconcile: &mut ReconcileOf<Self>) -> Result<(), Exit> {
        self.hold(reconcile).await?;
        self.connect(reconcile).await
    }

    async fn cleanup(&self, reconcile: &mut ReconcileOf<Self>) -> Result<Option<Event>, Exit> {
        self.hold(reconcile).await?;
        let users = self.engine.store.user_keys(&Use::Object(reconcile.object.key.clone()));
        // The deletion of a paused ProviderConfig would end the freeze of its account.
        let freeze = freeze::of(&self.engine.store, &reconcile.object, None).filter(|_| reconcile.object.is_paused());
        let hold = match freeze {
            Some(freeze) => Phase::Delete.problem(freeze),
            None if users.is_empty() => match self.engine.registry.check_all_listed() {
                Ok(()) => return Ok(None),
                Err(unseen) => Phase::Delete.problem(unseen),
            },
            None => in_use(&self.engine.registry, &users, "use another ProviderConfig"),
        };
        self.connect(reconcile).await?;
        reconcile.problems.push(hold);
        Err(reconcile.problems.remove(0).into())
    }

    fn complete_status(&self, ReconcileOf::<Self> { object, status, state, .. }: &mut ReconcileOf<Self>) {
        let Some(sign_in) = &state.sign_in else { return };
        status.account = match &sign_in.connection.session {
            Ok(session) => Some(session.account().into()),
            // Credentials are often revoked during an incident, and the account must stay frozen for the other ProviderConfigs.
            Err(_) if object.is_paused() => {
                status.account.take().or_else(|| sign_in.last_account()).or_else(|| self.recorded_account(object))
            }
            Err(_) => None,
        };
    }

    fn on_change(&self, change: &Change) {
        triggers::wake_related(&self.engine.store, change);
    }

    fn requeue(&self, reconcile: &mut ReconcileOf<Self>, _: &Health) -> Requeue {
        let (now, config, state) = (Instant::now(), &reconcile.object, &mut reconcile.state);
        let recheck_at = state.recheck_at.get_or_insert_with(|| {
            let poll = config.poll_interval().unwrap_or(self.engine.options.polling.poll);
            reconcile.problems.retain(|problem| problem.phase != Phase::Delete);
            now + reconcile.backoff.next_delay(&reconcile.problems, poll, now).max(SOONEST_RECHECK)
        });
        let is_counted = reconcile.status.users == Some(self.count_users(config));
        let recount_at = state.counted_at.filter(|_| !is_counted).map(|counted| counted + SOONEST_RECOUNT);
        let due = recount_at.map_or(*recheck_at, |recount_at| recount_at.min(*recheck_at));
        Requeue { after: due.saturating_duration_since(now), priority: Priority::Edit }
    }

    async fn resync(&self) -> Result<(), ApiError> {
        handover::reread_configs(&self.engine).await
    }
}

impl ConfigReconciler {
    /// Ends the reconcile unless this shard holds the ProviderConfig, or can take it now.
    async fn hold(&self, reconcile: &mut ReconcileOf<Self>) -> Result<(), Exit> {
        if self.needs_finalizer(&reconcile.object) {
            return Ok(());
        }
        self.forget(&reconcile.object.key);
        reconcile.state.sign_in = None;
        let ReconcileOf::<Self> { object, status, state, .. } = reconcile;
        let next = handover::advance(&self.engine, object, status.clone(), &mut state.holder).await;
        // A failure is not reported in the status, which belongs to the shard that holds the ProviderConfig.
        Err(Exit::Skip(next.unwrap_or_else(|error| {
            tracing::warn!(cause = error.cause(), "cannot move it between shards, and tries again");
            Some(Requeue::retry(AFTER_API_FAILURE))
        })))
    }

    async fn connect(&self, reconcile: &mut ReconcileOf<Self>) -> Result<(), Exit> {
        let (engine, config, state) = (&self.engine, &reconcile.object, &mut reconcile.state);
        let Role::Config(cloud) = &engine.registry[config.key.kind].role else { return Err(Exit::Skip(None)) };
        let facts = cloud.config_facts(&config.spec);
        let allowed =
            facts.as_ref().ok().and_then(|facts| engine.allowed_namespaces(&config.key.name, &facts.allow).ok());
        reconcile.status.namespaces = allowed;
        let inputs = SessionInputs::read(engine, config, facts.as_ref()).await;
        let is_fresh = state.recheck_at.is_some_and(|due| Instant::now() < due);
        if !is_fresh || state.sign_in.as_ref().is_none_or(|known| known.connection.inputs != inputs) {
            let new = sign_in::check(engine, cloud.as_ref(), config, facts.ok(), inputs, state.sign_in.as_ref()).await;
            if !engine.fence.is_open() {
                return Err(Exit::Superseded);
            }
            if self.connections.publish(&config.key, &new.connection) {
                engine.store.wake_users(&Use::Object(config.key.clone()), Priority::Poll);
            }
            (state.sign_in, state.recheck_at) = (Some(new), None);
        }
        let failure = state.sign_in.as_ref().and_then(|sign_in| sign_in.failure.clone());
        reconcile.readiness = Some(if failure.is_none() { Readiness::Available } else { Readiness::Unavailable });
        reconcile.problems.extend(failure.map(|error| Phase::Connect.problem(error)));

        let users = Some(self.count_users(config));
        let may_recount = state.counted_at.is_none_or(|counted| counted.elapsed() >= SOONEST_RECOUNT);
        if reconcile.status.users != users && (may_recount || config.is_terminating()) {
            (reconcile.status.users, state.counted_at) = (users, Some(Instant::now()));
        }
        Ok(())
    }

    /// The account in which the ProviderConfig's users have their resources.
    fn recorded_account(&self, config: &Object) -> Option<String> {
        let store = &self.engine.store;
        store.user_keys(&Use::Object(config.key.clone())).iter().filter_map(|key| store.get(key)).find_map(|user| {
            let record = &user.status["record"];
            record["account"].as_str().filter(|_| record["providerConfig"] == config.key.name).map(String::from)
        })
    }

    fn count_users(&self, config: &Object) -> i64 {
        self.engine.store.count_users(&Use::Object(config.key.clone())) as i64
    }
}
