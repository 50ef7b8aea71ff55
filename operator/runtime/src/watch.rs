//! Keeps the store filled. One watch on CRDs registers generated kinds, and starts and stops the watch of each kind.

use std::collections::{HashMap, HashSet};

use kube::api::{ApiResource, ObjectMeta};
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;
use windlass_crds::CustomResourceDefinition;
use windlass_crds::dialect::Dialect;

use crate::cluster::{ApiError, Mirror, Scope, follow};
use crate::generated_watch::{set_listing, watch_generated};
use crate::kind_mirror::KindMirror;
use crate::{Api, Crd, Document, KindId, Listing, Registry, Use};

/// A reconcile that tracks this is woken when a CRD changes, and when a kind is registered or listed.
pub const CRDS: Use = Use::Custom("crds", String::new());

/// The installed CRDs by name. It is `None` until they have been listed.
type Crds = Option<HashMap<String, ObjectMeta>>;

/// Never returns. Dropping the future ends every watch.
pub async fn watch_kinds(api: &Api) {
    let (sender, crds) = watch::channel(None);
    let events = api.cluster.watch(&ApiResource::erase::<CustomResourceDefinition>(&()), Scope::Metadata);
    tokio::select! {
        () = follow(events, CrdMirror { sender, installed: HashMap::new() }) => {}
        () = supervise(api, crds) => {}
    }
}

async fn supervise(api: &Api, mut crds: watch::Receiver<Crds>) {
    let (mut registrations, mut indexed) = (api.registry.subscribe(), api.registry.count());
    let (mut states, mut watches) = (HashMap::new(), HashMap::<_, AbortOnDropHandle<()>>::new());
    let mut seen = HashSet::new();
    loop {
        // This comes before any kind counts as listed, so that no reconcile starts without the generated ones.
        let current = {
            let crds = crds.borrow_and_update();
            register_generated(&api.registry, &crds, &mut seen);
            crd_states(api, &crds)
        };
        let registered = api.registry.count();
        if std::mem::replace(&mut indexed, registered) != registered {
            api.store.reindex();
        }
        for (id, state) in current {
            let before = states.insert(id, state);
            if state.is_served() {
                watches.entry(id).or_insert_with(|| {
                    if api.registry[id].type_name.is_some() {
                        set_listing(&api.store, id, Listing::Pending);
                        return AbortOnDropHandle::new(tokio::spawn(watch_generated(api.clone(), id)));
                    }
                    let events = api.cluster.watch(&api.registry[id].resource, Scope::All);
                    let mirror = KindMirror { store: api.store.clone(), kind: id, namespace: None };
                    AbortOnDropHandle::new(tokio::spawn(follow(events, mirror)))
                });
            } else if before != Some(state) {
                log_unserved(api, id, before, state);
                // The watch must have ended before the objects are dropped, or it could put one back.
                if let Some(watch) = watches.remove(&id) {
                    watch.abort();
                    drop(watch.await);
                }
                api.store.keep_only(id, None, &HashSet::new());
                match api.registry[id].type_name {
                    Some(_) => set_listing(&api.store, id, Listing::Off),
                    None => api.registry.set_listed(id),
                }
            }
        }
        api.store.wake_readers(&CRDS);
        tokio::select! {
            _ = crds.changed() => {}
            _ = registrations.changed() => {}
        }
    }
}

/// `seen` holds the CRDs that have been looked up in the catalogues.
fn register_generated(registry: &Registry, crds: &Crds, seen: &mut HashSet<String>) {
    let names = crds.iter().flat_map(HashMap::keys).filter(|name| registry.is_in_generated_group(name));
    let mut new: HashSet<&String> = names.filter(|name| seen.insert(name.to_string())).collect();
    if new.is_empty() {
        return;
    }
    for kind in registry.generated().filter(|kind| new.remove(&kind.crd_name())) {
        if let Err(error) = registry.load_unlisted(kind.type_name) {
            tracing::error!(kind = kind.name, cause = error.message, "cannot load it");
        }
    }
    for crd in new {
        tracing::warn!(crd, "this release has no such type, so the objects of this CRD are left alone");
    }
}

fn crd_states(api: &Api, crds: &Crds) -> Vec<(KindId, Crd)> {
    let Some(crds) = crds else { return vec![] };
    let kinds = api.registry.iter();
    kinds.map(|(id, kind)| (id, Crd::of(kind, kind.crd_name.as_ref().and_then(|name| crds.get(name))))).collect()
}

fn log_unserved(api: &Api, id: KindId, before: Option<Crd>, now: Crd) {
    let kind = api.registry.name(id);
    match (before, now) {
        (None, Crd::Foreign) => tracing::info!(kind, "its CRD is Crossplane's"),
        (_, Crd::Foreign) => tracing::warn!(kind, "its CRD is now Crossplane's, so its objects are left alone"),
        (None, _) if api.registry[id].dialect == Dialect::Windlass => tracing::info!(kind, "its CRD is not installed"),
        _ => {}
    }
}

struct CrdMirror {
    sender: watch::Sender<Crds>,
    installed: HashMap<String, ObjectMeta>,
}

impl CrdMirror {
    fn publish(&self) {
        self.sender.send_replace(Some(self.installed.clone()));
    }
}

impl Mirror<Document> for CrdMirror {
    type Name = String;

    fn put(&mut self, Document { metadata, .. }: Document, is_listed: bool) -> String {
        let ObjectMeta { name, labels, owner_references, deletion_timestamp, .. } = metadata;
        let name = name.unwrap_or_default();
        let kept = ObjectMeta { labels, owner_references, deletion_timestamp, ..Default::default() };
        self.installed.insert(name.clone(), kept);
        if !is_listed {
            self.publish();
        }
        name
    }

    fn remove(&mut self, crd: Document) {
        self.installed.remove(&crd.metadata.name.unwrap_or_default());
        self.publish();
    }

    fn keep_only(&mut self, listed: Vec<String>) {
        self.installed = listed.iter().filter_map(|name| self.installed.remove_entry(name)).collect();
        self.publish();
    }

    fn failed(&mut self, error: &ApiError) {
        tracing::warn!(cause = error.cause(), "cannot watch CRDs. Windlass needs the right to list and watch them");
    }
}
