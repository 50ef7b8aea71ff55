//! Runs the controllers: it wins the Lease, fills the store, and dispatches the requests on the queue.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use parking_lot::Mutex;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;
use windlass_contract::RequestContext;

use crate::lease::Election;
use crate::watch::watch_kinds;
use crate::{Activity, Api, ApiError, Controller, Request, Requeue, Stop, subscribe};

/// A watch normally wakes the object sooner.
pub const AFTER_SUPERSEDED: Duration = Duration::from_millis(500);
const AFTER_FAILURE: Duration = Duration::from_secs(2);
const AFTER_PANIC: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum Fatal {
    #[error("found no Kubernetes cluster ({0}). Set KUBECONFIG, or run in a pod")]
    NoCluster(String),
    #[error("cannot use the Kubernetes API at {url} ({cause}). Check KUBECONFIG, and that the cluster is up")]
    Unreachable { url: String, cause: String },
    #[error("the cluster has no Windlass CRDs. Install them with: windlass crds | kubectl apply --server-side -f -")]
    NoCrds,
    #[error("the Lease is now held by {0}, so this replica has stopped")]
    LeaseLost(String),
    #[error("a watch ended unexpectedly; report it as a bug")]
    WatchEnded,
}

pub struct Manager {
    api: Api,
    /// The first part of every owner tag. It is logged, because a take-over needs it.
    installation: String,
    controllers: Vec<Arc<dyn Controller>>,
    activity: Mutex<Activity>,
}

impl Manager {
    pub fn new(api: Api, installation: &str, controllers: Vec<Arc<dyn Controller>>) -> Self {
        controllers.iter().for_each(|controller| subscribe(&api.store, controller));
        Self { api, installation: installation.into(), controllers, activity: Mutex::default() }
    }

    pub fn activity(&self) -> Activity {
        match *self.activity.lock() {
            Activity::Listing | Activity::Working if !self.api.fence.leads() => Activity::WithoutLease,
            activity => activity,
        }
    }

    fn set_activity(&self, activity: Activity) {
        *self.activity.lock() = activity;
    }

    /// Works until `stop`. With an `election`, it works only while it holds the Lease.
    pub async fn run(&self, stop: CancellationToken, election: Option<Election>) -> Result<(), Fatal> {
        let Some(mut election) = election else { return self.work(stop).await };
        // The watches start afterwards, so a new leader sees all that the last one wrote.
        let ending = match stop.run_until_cancelled(election.win(|activity| self.set_activity(activity))).await {
            None => Ok(()),
            Some(()) => tokio::select! {
                ending = self.work(stop) => ending,
                leader = election.hold(|| self.resync()) => return Err(Fatal::LeaseLost(leader)),
            },
        };
        election.release().await;
        ending
    }

    async fn resync(&self) -> Result<(), ApiError> {
        for controller in &self.controllers {
            controller.resync().await?;
        }
        Ok(())
    }

    /// Works until `stop`, and then lets the running reconciles finish. Dropping the future abandons them.
    async fn work(&self, stop: CancellationToken) -> Result<(), Fatal> {
        self.set_activity(Activity::Listing);
        let (mut watches, mut reconciles, api) = (JoinSet::new(), JoinSet::new(), self.api.clone());
        watches.spawn(async move { watch_kinds(&api).await });
        let ending = tokio::select! {
            biased;
            () = stop.cancelled() => Ok(()),
            _ = watches.join_next() => Err(Fatal::WatchEnded),
            () = self.dispatch(&mut reconciles) => Err(Fatal::WatchEnded),
        };
        self.api.fence.stop();
        self.set_activity(Activity::Stopping);
        tracing::info!("stopping");
        while reconciles.join_next().await.is_some() {}
        ending
    }

    /// Returns only if a controller's background work ends.
    async fn dispatch(&self, reconciles: &mut JoinSet<()>) {
        let mut registry = self.api.registry.subscribe();
        while !self.api.registry.is_settled() && registry.changed().await.is_ok() {}
        self.set_activity(Activity::Working);
        tracing::info!(installation = self.installation, "started");
        let each = self.controllers.clone().into_iter().map(async |controller| controller.background().await);
        let mut background: JoinSet<()> = each.collect();
        loop {
            let (request, priority) = tokio::select! {
                biased;
                _ = background.join_next() => return,
                next = self.api.store.queue.next() => next,
            };
            while reconciles.try_join_next().is_some() {}
            let Some(controller) = self.controllers.iter().find(|it| it.name() == request.controller) else {
                self.api.store.queue.done(&request, None);
                continue;
            };
            reconciles.spawn(RequestContext::run(priority, reconcile(self.api.clone(), controller.clone(), request)));
        }
    }
}

async fn reconcile(api: Api, controller: Arc<dyn Controller>, request: Request) {
    let span = match controller.describe(&request.key) {
        Some(task) => tracing::info_span!("reconcile", %task),
        None => tracing::info_span!("reconcile", object = %api.registry.describe(&request.key)),
    };
    let attempt = async {
        if !api.fence.is_open() || !controller.is_ready() {
            return Err(Stop::Superseded);
        }
        // It would take an owner that has not been listed yet for gone. The end of the list wakes it again.
        if api.registry.is_hidden(request.key.kind) {
            return Ok(None);
        }
        controller.reconcile(&request.key).await
    };
    let next = match AssertUnwindSafe(attempt).catch_unwind().instrument(span.clone()).await {
        Ok(Ok(next)) => next,
        Ok(Err(Stop::Superseded)) => Some(Requeue::retry(AFTER_SUPERSEDED)),
        Ok(Err(Stop::Failed(error))) => {
            span.in_scope(|| tracing::warn!(cause = error.message, "it will be tried again"));
            Some(Requeue::retry(AFTER_FAILURE))
        }
        // A bug that one object sets off must not stop the others.
        Err(_) => Some(Requeue::poll(AFTER_PANIC)),
    };
    api.store.queue.done(&request, next);
}
