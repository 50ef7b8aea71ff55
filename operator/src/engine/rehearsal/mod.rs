//! A rehearsal: the engine's own passes over a copy of the cluster, with every write held back.
//!
//! A pass reads the real cloud. In place of applying its plan, it leaves a [`Forecast`], and gives the copy of its
//! object the status that it would then have. That wakes whatever refers to the object, as it would in a cluster.

mod forecast;
mod overlay;
mod sessions;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use futures::StreamExt;
use parking_lot::Mutex;
use serde_json::Value;
use windlass_contract::{Fence, Urgency, references};

use super::api::Api;
use super::object::{Key, Object};
use super::queue::Queue;
use super::registry::{Registry, Role};
use super::secrets::Secrets;
use super::store::Store;
use super::{Engine, Options, managed};
pub use forecast::{Action, Edit, Forecast};
pub use overlay::{Admission, Overlay};

const PASSES_AT_ONCE: usize = 16;

pub struct Setting {
    /// One that can only read; `None` without a cluster.
    pub client: Option<kube::Client>,
    pub installation: String,
    pub admission: Admission,
}

#[derive(Default)]
pub struct Rehearsal {
    pub has_cluster: bool,
    pub sessions: sessions::Sessions,
    /// By UID: the status that an object really has. The cloud does not change, so each pass starts from that.
    real: Mutex<HashMap<String, Value>>,
    /// By UID: the status after the last look at the cloud.
    seen: Mutex<HashMap<String, Value>>,
    /// With the UID, since an object may be deleted and made again.
    forecasts: Mutex<BTreeMap<(Key, String), Forecast>>,
    considered: Mutex<HashSet<Key>>,
    /// The objects that any rehearsed one has referred to.
    used: Mutex<HashSet<Key>>,
    /// The ids that any has written out in place of a reference.
    named: Mutex<HashSet<String>>,
    /// The installations that have marked a resource for an object of the same name as one here.
    pub twins: Mutex<BTreeSet<String>>,
    /// What could not be known, in sentences.
    pub caveats: Mutex<BTreeSet<String>>,
}

impl Engine {
    /// With an empty store. It can write neither to a cloud nor to a cluster.
    pub fn for_rehearsal(
        registry: Arc<Registry>,
        options: Options,
        Setting { client, installation, admission }: Setting,
    ) -> Self {
        let queue = Arc::new(Queue::default());
        let store = Arc::new(Store::new(registry.clone(), queue.clone()));
        let rehearsal = Rehearsal { has_cluster: client.is_some(), ..Default::default() };
        let nowhere = tower::service_fn(async |_| Err::<http::Response<kube::client::Body>, _>("there is no cluster"));
        let client = client.unwrap_or_else(|| kube::Client::new(nowhere, "default"));
        let mut api = Api::new(client.clone(), registry, store.clone(), Fence::read_only());
        api.overlay = Some(Overlay::new(store.clone(), admission));
        let secrets = Secrets::read_once(client, store);
        Self { rehearsal: Some(rehearsal), secrets, ..Self::assemble(api, queue, installation, None, options) }
    }

    /// In a rehearsal, has the object looked at once although it has not changed.
    pub fn consider(&self, key: &Key) {
        if self.rehearsal.as_ref().is_some_and(|rehearsal| rehearsal.considered.lock().insert(key.clone())) {
            self.store.wake_key(key, Urgency::Edit);
        }
    }

    /// Forgets what has been woken so far, as by filling the store.
    pub fn calm(&self) {
        self.queue.drain();
    }

    /// One pass over each object that has been woken. Says whether there was any.
    pub async fn rehearse_round(&self, tell: &(dyn Fn(usize) + Sync)) -> bool {
        let (Some(rehearsal), woken) = (&self.rehearsal, self.queue.drain()) else { return false };
        let pass = async |key: &Key| {
            let (Role::Managed { kind, .. }, Some(object)) = (&self.registry[key.kind].role, self.store.get(key))
            else {
                return;
            };
            let uid = object.uid().to_owned();
            let used = object.ties.iter().flat_map(|tie| self.store.tied(&object, tie));
            rehearsal.used.lock().extend(used.map(|used| used.key.clone()));
            let ids = references::written_out(kind.references(), object.spec["forProvider"].clone());
            rehearsal.named.lock().extend(ids.into_iter().map(|(_, id)| id));
            let real = rehearsal.real.lock().entry(uid.clone()).or_insert_with(|| object.status.clone()).clone();
            let (forecast, seen) = managed::foresee(self, kind.as_ref(), object, &real).await;
            rehearsal.seen.lock().insert(uid.clone(), seen);
            let mut forecasts = rehearsal.forecasts.lock();
            forecasts.insert((key.clone(), uid), forecast);
            tell(forecasts.len());
        };
        futures::stream::iter(&woken).for_each_concurrent(PASSES_AT_ONCE, pass).await;
        !woken.is_empty()
    }
}

impl Rehearsal {
    /// For an object that is not the engine's to work on.
    pub fn amend(&self, object: &Object, change: impl FnOnce(&mut Forecast)) {
        change(self.forecasts.lock().entry((object.key.clone(), object.uid().into())).or_default());
    }

    pub fn action(&self, object: &Object) -> Action {
        let forecasts = self.forecasts.lock();
        forecasts.get(&(object.key.clone(), object.uid().into())).map_or(Action::None, |forecast| forecast.action)
    }

    pub(super) fn was_used(&self, object: &Object) -> bool {
        self.used.lock().contains(&object.key)
            || object.status["externalName"].as_str().is_some_and(|id| self.named.lock().contains(id))
    }

    /// The status that the object had before the rehearsal, if that has changed it.
    pub fn real_status(&self, object: &Object) -> Option<Value> {
        self.real.lock().get(object.uid()).cloned()
    }

    pub fn take_forecasts(&self) -> Vec<(Key, Forecast)> {
        std::mem::take(&mut *self.forecasts.lock()).into_iter().map(|((key, _), forecast)| (key, forecast)).collect()
    }

    /// Goes on as if the objects had been in a cluster all along, and had recorded what they found.
    pub fn take_as_recorded(&self) {
        self.real.lock().extend(std::mem::take(&mut *self.seen.lock()));
        self.forecasts.lock().clear();
    }
}
