//! `windlass status`: what is not ready and why, from the cluster alone.

mod events;
mod graph;
mod node;
mod report;
mod text;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use k8s_openapi::api::coordination::v1::Lease;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::task::JoinSet;
use windlass_managed::shard;
use windlass_networking as networking;
use windlass_runtime::cluster::send;
use windlass_runtime::{Key, Store, lease};

use self::graph::{Graph, View};
pub use self::graph::{Selection, can_show};
pub use self::report::Report;
pub use self::text::{ago, to_lines};
use crate::cluster::{Cluster, DEFAULT_NAMESPACE, Snapshot};
use crate::manifests::Kinds;

/// The Lease is renewed every two seconds. The rest of this time allows for clock skew.
const STALE_LEASE: SignedDuration = SignedDuration::from_secs(60);
/// Changes come in bursts, which are shown as one.
const DEBOUNCE: Duration = Duration::from_millis(200);

pub struct StatusReader {
    cluster: Cluster,
    view: View,
    operator_namespace: String,
}

pub struct Changes {
    notices: UnboundedReceiver<()>,
    _watches: JoinSet<()>,
}

impl StatusReader {
    /// `hint` is the operator's namespace, if the user has given it. `read_flags` parses the operator's arguments.
    pub async fn start(
        cluster: Cluster,
        kinds: Arc<Kinds>,
        selection: Selection,
        hint: Option<&str>,
        read_flags: impl FnOnce(&[String]) -> Option<networking::Options>,
    ) -> Result<Self, String> {
        let found = cluster.find_operator(hint).await;
        let options = found.as_ref().and_then(|deployment| read_flags(&deployment.arguments));
        let found = found.map(|deployment| deployment.namespace);
        let operator_namespace = found.unwrap_or_else(|| hint.unwrap_or(DEFAULT_NAMESPACE).into());
        let store = Arc::new(Store::new(kinds.registry.clone()));
        let namespaces = selection.namespaces().into_iter().flatten().chain([operator_namespace.clone()]).collect();
        cluster.load_generated(&kinds.registry).await?;
        let taken = Snapshot::take(&cluster.live(), &kinds, &store, &namespaces, &HashSet::new()).await;
        let snapshot = taken.map_err(|error| cluster.unreachable(&error))?;
        if kinds.registry.managed().all(|(kind, _)| snapshot.unserved.contains(&kind)) {
            return Err(windlass_runtime::Fatal::NoCrds.to_string());
        }
        let networking =
            networking::Kinds::find(&kinds.registry).ok_or("a kind is not registered; report it as a bug")?;
        Ok(Self { cluster, view: View { kinds, networking, store, snapshot, selection, options }, operator_namespace })
    }

    /// The error for the first selected object that does not exist, or that the caller may not see.
    pub fn missing_object(&self) -> Option<String> {
        let View { kinds, store, snapshot, selection: Selection::Objects(keys), .. } = &self.view else { return None };
        let key = keys.iter().find(|key| store.get(key).is_none())?;
        let name = kinds.registry.describe(key);
        if let Some(type_name) = kinds.registry[key.kind].type_name.filter(|_| snapshot.unserved.contains(&key.kind)) {
            return Some(format!(
                "{name} does not exist, and its type is not turned on. Add {type_name} to a Provider"
            ));
        }
        let same_name = kinds.registry.iter().find(|(kind, served)| {
            let namespace = if kinds.is_namespaced(*kind) { key.namespace.as_str() } else { "" };
            served.resource.kind == kinds.registry[key.kind].resource.kind
                && store.get(&Key::new(*kind, namespace, &key.name)).is_some()
        });
        Some(match (snapshot.covers(key.kind, &key.namespace), same_name) {
            (true, Some((other, _))) => {
                format!("{name} does not exist. Did you mean {}/{}?", kinds.registry.name(other), key.name)
            }
            (true, None) => format!("{name} does not exist. Check the name and --namespace"),
            (false, _) => format!("you may not list the kind of {name}. Ask for that right"),
        })
    }

    pub async fn report(&self) -> Report {
        let namespaces = self.view.selection.namespaces();
        let (events, stale) = tokio::join!(events::read(&self.cluster, namespaces.as_ref()), self.leaderless_shards());
        let unread = events.as_ref().err().map(|error| {
            let cause = error.cause();
            format!("Events cannot be listed ({cause}), and only they tell why an Ingress or a Service fails.")
        });
        let namespaces = namespaces.unwrap_or_else(|| ["all namespaces".into()].into());
        let hidden = self.view.snapshot.describe_forbidden(&self.view.kinds, &namespaces);
        let graph = Graph::new(&self.view, events.unwrap_or_default());
        let registry = &self.view.kinds.registry;
        let turned_off = self.view.snapshot.unserved.iter().filter_map(|id| {
            let (name, type_name) = (registry.name(*id), registry[*id].type_name?);
            Some(format!("{name} is not turned on in the cluster. Add {type_name} to a Provider."))
        });
        graph.report(stale.into_iter().chain(hidden).chain(turned_off).chain(unread).collect())
    }

    async fn leaderless_shards(&self) -> Vec<String> {
        let configs = self.view.kinds.registry.configs().flat_map(|kind| self.view.store.all(kind));
        let held = configs.map(|config| shard::of(&config).1.to_owned());
        let shards: BTreeSet<_> = held.chain([shard::DEFAULT.into()]).collect();
        let caveats = futures::future::join_all(shards.iter().map(|shard| self.stale_lease(shard))).await;
        caveats.into_iter().flatten().collect()
    }

    async fn stale_lease(&self, shard: &str) -> Option<String> {
        let namespace = &self.operator_namespace;
        let leases = kube::Api::<Lease>::namespaced(self.cluster.client.clone(), namespace);
        let lease = send(leases.get(&shard::lease_name(&shard::parse_name(shard).ok()?))).await.ok()?;
        let renewed = lease.spec.as_ref()?.renew_time.as_ref()?.0;
        let which = if shard == shard::DEFAULT { String::new() } else { format!(" of the shard {shard}") };
        (lease::holder(&lease).is_empty() || Timestamp::now().duration_since(renewed) > STALE_LEASE).then(|| {
            format!("No operator holds the Lease{which} in {namespace}, so this may be out of date. Check its pods.")
        })
    }

    pub fn follow(&self) -> Changes {
        let (sender, notices) = unbounded_channel();
        self.view.store.subscribe(move |_| sender.send(()).unwrap_or_default());
        Changes { notices, _watches: self.view.snapshot.follow(&self.cluster.live(), &self.view.store) }
    }
}

impl Changes {
    pub async fn next(&mut self) {
        self.notices.recv().await;
        tokio::time::sleep(DEBOUNCE).await;
        while self.notices.try_recv().is_ok() {}
    }
}
