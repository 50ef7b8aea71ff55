//! The controller of Providers, which turn generated kinds on and off. It never reaches a cloud.

mod installer;
mod selection;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use itertools::Itertools;
use kube::api::ApiResource;
use serde_json::json;
use tokio::time::Instant;
use windlass_contract::catalogue::GeneratedKind;
use windlass_contract::{Error, Priority, Reason};
use windlass_crds::provider::{HEALTHY, INSTALLED, Provider, ProviderStatus};
use windlass_crds::status::Condition;
use windlass_runtime::conditions::HasConditions;
use windlass_runtime::{
    ARRIVAL, ApiError, CRDS, Change, Event, Exit, Health, Key, KindId, Listing, Object, Phase, Problem, Readiness,
    ReconcileOf, Reconciler, RegisteredKind, Registry, Request, Requeue, Store, in_use,
};

pub use self::installer::INSTALLED_BY;
use self::installer::{Installer, Removal};
pub use self::selection::Selection;
use self::selection::{MOST_TYPES, Types};
use crate::engine::Engine;
use crate::shard;

const CONTROLLER: &str = "provider";
/// How long the API servers get, at least, to learn that a CRD refuses new objects.
const SHORTEST_DELAY: Duration = Duration::from_secs(2);
/// Changes of CRDs wake a Provider. This only covers a change that has been missed.
const RECHECK: Duration = Duration::from_secs(600);

pub fn register(registry: &Registry) {
    let watched = RegisteredKind::custom(ApiResource::erase::<Provider>(&()));
    registry.register(RegisteredKind { controller: Some(CONTROLLER), has_conditions: true, ..watched });
}

pub fn kind(registry: &Registry) -> Option<KindId> {
    registry.find(&ApiResource::erase::<Provider>(&()))
}

/// The types that the Providers which are not being deleted list.
pub fn listed_types(store: &Store) -> Types {
    let providers = kind(&store.registry).into_iter().flat_map(|kind| store.all(kind));
    let live = providers.filter(|provider| !provider.is_terminating());
    live.flat_map(|provider| Selection::of(&store.registry, &provider.spec).listed).collect()
}

pub(crate) struct ProviderReconciler {
    engine: Arc<Engine>,
    /// Two Providers may list one type, so only one of them works at a time.
    installer: tokio::sync::Mutex<Installer>,
}

#[derive(Default)]
pub(crate) struct State {
    /// Whether every type that the spec asks for has its CRD.
    is_installed: Option<bool>,
    wake_in: Option<Duration>,
}

#[async_trait]
impl Reconciler for ProviderReconciler {
    const NAME: &'static str = CONTROLLER;
    type Status = ProviderStatus;
    type State = State;

    /// Every shard serves the kinds whose CRDs it sees, and the default shard alone installs them.
    fn handles(&self, provider: &Object) -> bool {
        let is_released = provider.is_terminating() && !provider.has_finalizer(self.finalizer(provider));
        !is_released && self.engine.options.shard == shard::DEFAULT
    }

    fn forget(&self, key: &Key) {
        self.engine.store.untrack(&Request { controller: CONTROLLER, key: key.clone() });
    }

    async fn apply(&self, reconcile: &mut ReconcileOf<Self>) -> Result<(), Exit> {
        let mut installer = self.installer.lock().await;
        let Selection { mut wanted, listed, errors } = Selection::of(&self.engine.registry, &reconcile.object.spec);
        let (kept, dropped): (Types, Types) =
            self.begin(reconcile).into_iter().partition(|(name, _)| listed.contains_key(name));
        wanted.extend(kept);
        reconcile.problems.extend(errors.into_iter().map(|error| Phase::Initialize.problem(error)));
        self.record(reconcile, &wanted, &dropped).await?;
        self.turn_on(reconcile, &mut installer, &wanted).await?;
        let held = self.turn_off(reconcile, &mut installer, dropped).await?;
        reconcile.status.types = Some(names(&wanted, &held));
        Ok(())
    }

    async fn cleanup(&self, reconcile: &mut ReconcileOf<Self>) -> Result<Option<Event>, Exit> {
        let mut installer = self.installer.lock().await;
        // The status may have been lost, and then the spec still says what the Provider has turned on.
        let mut types = self.begin(reconcile);
        if reconcile.status.types.is_none() {
            types.extend(Selection::of(&self.engine.registry, &reconcile.object.spec).wanted);
        }
        let held = self.turn_off(reconcile, &mut installer, types).await?;
        reconcile.readiness = Some(Readiness::Deleting);
        reconcile.status.kinds = Some(held.len() as i64);
        reconcile.status.types = Some(names(&held, &Types::new()));
        match reconcile.problems.is_empty() {
            true => Ok(reconcile.events.pop()),
            false => Err(reconcile.problems.remove(0).into()),
        }
    }

    fn complete_status(&self, ReconcileOf::<Self> { object, status, state, .. }: &mut ReconcileOf<Self>) {
        let Some(ready) = status.conditions().iter().find(|it| it.type_ == "Ready").cloned() else { return };
        let was_installed = object.condition(INSTALLED)["status"] == "True";
        let installed = match state.is_installed.unwrap_or(was_installed) {
            true => {
                Condition { status: "True".into(), reason: INSTALLED.into(), message: String::new(), ..ready.clone() }
            }
            false => ready.clone(),
        };
        for (type_, condition) in [(INSTALLED, installed), (HEALTHY, ready)] {
            let before = serde_json::from_value::<Condition>(object.condition(type_).clone()).ok();
            let before = before.filter(|before| before.status == condition.status);
            let last_transition_time = before.map_or_else(|| self.engine.clock.time(), |it| it.last_transition_time);
            let condition = Condition { type_: type_.into(), last_transition_time, ..condition };
            status.conditions.get_or_insert_default().push(condition);
        }
    }

    fn requeue(&self, reconcile: &mut ReconcileOf<Self>, _: &Health) -> Requeue {
        let poll = if reconcile.problems.is_empty() { RECHECK } else { self.engine.options.polling.poll };
        let after = reconcile.backoff.next_delay(&reconcile.problems, poll, Instant::now());
        Requeue::poll(reconcile.state.wake_in.map_or(after, |wake_in| wake_in.min(after)))
    }

    /// A Provider may wait for another's list, or for the objects of a kind to go.
    fn on_change(&self, change: &Change) {
        let (store, served) = (&self.engine.store, &self.engine.registry[change.key.kind]);
        let is_provider = served.controller == Some(CONTROLLER);
        let is_news = match is_provider {
            true => change.affects(|old, new| new.is_edited_since(old)),
            false => served.type_name.is_some() && change.affects(|_, _| false),
        };
        let providers = is_news.then(|| kind(&store.registry)).flatten().into_iter().flat_map(|kind| store.all(kind));
        for provider in providers.filter(|provider| is_provider || !provider.is_settled()) {
            store.wake(&provider.key, Priority::Hint);
        }
    }
}

impl ProviderReconciler {
    pub fn new(engine: Arc<Engine>) -> Self {
        Self { engine, installer: Default::default() }
    }

    /// Returns the types that the status lists. One that this release lacks is left as it is.
    fn begin(&self, reconcile: &mut ReconcileOf<Self>) -> Types {
        self.engine.store.track(&Request { controller: CONTROLLER, key: reconcile.object.key.clone() }, CRDS);
        *reconcile.state = State::default();
        let recorded = reconcile.status.types.as_deref().unwrap_or_default();
        let kinds = self.engine.registry.generated().filter(|kind| recorded.iter().any(|it| it == kind.type_name));
        kinds.map(|kind| (kind.type_name, kind)).collect()
    }

    /// Stores the types before any CRD is installed, so that a crash leaves no CRD that the Provider has forgotten.
    async fn record(&self, reconcile: &mut ReconcileOf<Self>, wanted: &Types, dropped: &Types) -> Result<(), Exit> {
        let types = Some(names(wanted, dropped));
        if reconcile.status.types == types {
            return Ok(());
        }
        reconcile.status.types = types;
        reconcile.object = self.engine.write_status(&reconcile.object, &json!(reconcile.status)).await?;
        let count = listed_types(&self.engine.store).len();
        if count > MOST_TYPES {
            let message = format!(
                "the Providers list {count} types. Each CRD takes about 2 MiB of the API server's memory, \
                 so remove the types that you do not use"
            );
            reconcile.events.push(Event::warning(Reason::QuotaExceeded, message));
        }
        Ok(())
    }

    async fn turn_on(
        &self,
        reconcile: &mut ReconcileOf<Self>,
        installer: &mut Installer,
        wanted: &Types,
    ) -> Result<(), Exit> {
        let (engine, is_valid) = (&self.engine, reconcile.problems.is_empty());
        let (mut installed, mut denied, mut denial) = (0, Vec::new(), None);
        for kind in wanted.values() {
            let live = installer::read(engine, kind).await?;
            let outcome = match (&denial, &live) {
                (Some(_), None) => {
                    denied.push(kind.type_name);
                    continue;
                }
                _ => installer.install(engine, kind, live.as_ref()).await,
            };
            installed += usize::from(live.is_some() || outcome.is_ok());
            match outcome {
                Ok(()) => {
                    let is_going = live.is_some_and(|crd| crd.deletion_timestamp.is_some());
                    reconcile
                        .problems
                        .extend(self.check_served(kind, is_going).err().map(|it| Phase::Await.problem(it)));
                }
                Err(error) if error.has_status(403) => {
                    denied.push(kind.type_name);
                    denial = Some(error.cause());
                }
                Err(error) => reconcile.problems.push(failure(Phase::Create, kind, error)?),
            }
        }
        reconcile.problems.extend(denial.map(|cause| Phase::Create.problem(lacks_right(&denied, &cause))));
        reconcile.state.is_installed = Some(is_valid && installed == wanted.len());
        reconcile.status.kinds = Some(installed as i64);
        let is_healthy = reconcile.problems.is_empty();
        reconcile.readiness = Some(if is_healthy { Readiness::Available } else { Readiness::Unavailable });
        Ok(())
    }

    /// For a kind that has a CRD.
    fn check_served(&self, kind: &GeneratedKind, is_going: bool) -> Result<(), Error> {
        let (registry, crd) = (&self.engine.registry, kind.crd_name());
        let message = match registry.find(&kind.resource).filter(|id| registry.listing(*id) != Listing::Off) {
            _ if is_going => format!("the CRD {crd} is being deleted. It is installed again once it has gone"),
            Some(id) => return registry.check_listed(id),
            None => format!("waiting for the API server to serve {crd}"),
        };
        Err(Error::waiting(Reason::Settling, ARRIVAL, message))
    }

    /// Returns the types that are not turned off yet. Each has a problem that says why.
    async fn turn_off(
        &self,
        reconcile: &mut ReconcileOf<Self>,
        installer: &mut Installer,
        dropped: Types,
    ) -> Result<Types, Exit> {
        let (mut held, mut left) = (Types::new(), Vec::new());
        let listed = if dropped.is_empty() { Types::new() } else { listed_types(&self.engine.store) };
        for (name, kind) in dropped {
            let problem = match self.release(&mut reconcile.state, installer, &kind, listed.contains_key(name)).await {
                Ok(problem) => problem,
                // An unused CRD does no harm, and waiting for a right that has been taken away would never end.
                Err(error) if error.has_status(403) => {
                    left.push(kind.crd_name());
                    None
                }
                Err(error) => Some(failure(Phase::Delete, &kind, error)?),
            };
            held.extend(problem.is_some().then_some((name, kind)));
            reconcile.problems.extend(problem);
        }
        if !left.is_empty() {
            let message = format!("Windlass may not delete CRDs, so these stay: {}", left.join(", "));
            reconcile.events.push(Event::warning(Reason::Forbidden, message));
        }
        Ok(held)
    }

    /// Returns what the type waits for, if anything. `is_listed` says that another Provider wants it.
    async fn release(
        &self,
        state: &mut State,
        installer: &mut Installer,
        kind: &GeneratedKind,
        is_listed: bool,
    ) -> Result<Option<Problem>, ApiError> {
        let engine = &self.engine;
        let Some(live) = installer::read(engine, kind).await?.filter(|crd| crd.deletion_timestamp.is_none()) else {
            return Ok(None);
        };
        let hold = if is_listed { None } else { self.hold(kind) };
        if is_listed || hold.is_some() || !installer::is_ours(&live) {
            // The CRD may have been made to refuse new objects. If that cannot be undone, the objects still count.
            let reopened = installer.install(engine, kind, Some(&live)).await;
            return if hold.is_some() && reopened.as_ref().is_err_and(|it| it.has_status(403)) {
                Ok(hold)
            } else {
                reopened.map(|()| hold)
            };
        }
        let delay = engine.options.deletion_delay.max(SHORTEST_DELAY);
        let message = match installer.remove(engine, kind, &live, delay).await? {
            Removal::Done => return Ok(None),
            Removal::HasObjects => format!("{} has a new object", kind.name),
            Removal::NotBefore(remaining) => {
                state.wake_in = Some(state.wake_in.map_or(remaining, |earlier| earlier.min(remaining)));
                format!("{} takes no new objects, and its CRD is about to be deleted", kind.name)
            }
        };
        Ok(Some(Phase::Delete.problem(Error::waiting(Reason::DeletionDelay, delay + ARRIVAL, message))))
    }

    /// Names the objects of a kind that has a CRD, or says why they cannot be seen.
    fn hold(&self, kind: &GeneratedKind) -> Option<Problem> {
        let (registry, store) = (&self.engine.registry, &self.engine.store);
        let id = registry.find(&kind.resource);
        if id.is_some_and(|id| registry.listing(id) == Listing::Foreign) {
            return None;
        }
        if let Err(unseen) = self.check_served(kind, false) {
            return Some(Phase::Delete.problem(unseen));
        }
        let objects = store.keys_where(id?, |_| true);
        (!objects.is_empty()).then(|| in_use(registry, &objects, &format!("a Provider lists {}", kind.type_name)))
    }
}

fn names(some: &Types, others: &Types) -> Vec<String> {
    some.keys().merge(others.keys()).map(|name| name.to_string()).collect()
}

fn failure(phase: Phase, kind: &GeneratedKind, error: ApiError) -> Result<Problem, Exit> {
    let error = match error {
        ApiError::Superseded => return Err(Exit::Superseded),
        ApiError::Failed { status: Some(413 | 422), cause } => Error::terminal(Reason::Rejected, cause),
        failed => failed.into(),
    };
    Ok(phase.problem(error.about(format!("the CRD {}", kind.crd_name()))))
}

fn lacks_right(types: &[&str], cause: &str) -> Error {
    // The API server's message names the CRD, and so is not the same for each.
    tracing::debug!(cause, "a CRD was refused");
    let message = format!(
        "Windlass may not write CRDs. Set the chart's value rbac.installCrds, or list the types in its value crds.types, \
         or run: windlass crds --type {} | kubectl apply --server-side -f -",
        types.join(",")
    );
    Error::terminal(Reason::Forbidden, message)
}
