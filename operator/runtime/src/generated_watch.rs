//! The watch of a generated kind. Anybody may install such a CRD, so a kind that cannot be listed must not stop the others.

use std::time::Duration;

use futures::StreamExt;
use tokio::time::Instant;
use windlass_contract::Priority;

use crate::cluster::{ApiError, Mirror, Pause, Scope, follow};
use crate::kind_mirror::KindMirror;
use crate::{Api, Document, Key, KindId, Listing, Store};

/// A new CRD is not served for a moment, and an API server may be restarting.
const PATIENCE: Duration = Duration::from_secs(10);

/// Never returns.
pub async fn watch_generated(api: Api, kind: KindId) {
    let mut pause = Pause::default();
    loop {
        // A watch that resumes does not say so. After a denial, only a new list shows that the right is back.
        let events = api.cluster.watch(&api.registry[kind].resource, Scope::All).scan(false, |is_denied, event| {
            let was_denied = std::mem::replace(is_denied, event.as_ref().is_err_and(|error| error.has_status(403)));
            std::future::ready((!was_denied).then_some(event))
        });
        let objects = KindMirror { store: api.store.clone(), kind, namespace: None };
        follow(events.boxed(), GeneratedMirror { objects, started: Instant::now(), unserved_since: None }).await;
        pause.take().await;
    }
}

/// Wakes whatever has waited for the kind.
pub fn set_listing(store: &Store, kind: KindId, listing: Listing) {
    let registry = &store.registry;
    if !registry.set_listing(kind, listing.clone()) {
        return;
    }
    if let Listing::Failed(_) | Listing::Foreign = listing {
        tracing::warn!(cause = registry.check_listed(kind).err().map(|error| error.message), "a kind is not served");
    }
    store.keys_where(kind, |_| true).iter().for_each(|key| store.wake(key, Priority::Poll));
    let deleted = registry.iter().flat_map(|(kind, _)| store.terminating(kind, None));
    deleted.for_each(|key| store.wake(&key, Priority::Edit));
}

struct GeneratedMirror {
    objects: KindMirror,
    started: Instant,
    unserved_since: Option<Instant>,
}

impl Mirror<Document> for GeneratedMirror {
    type Name = Key;

    fn put(&mut self, document: Document, is_listed: bool) -> Key {
        self.objects.put(document, is_listed)
    }

    fn remove(&mut self, document: Document) {
        self.objects.remove(document);
    }

    fn keep_only(&mut self, listed: Vec<Key>) {
        let KindMirror { store, kind, .. } = &self.objects;
        store.keep_only(*kind, None, &listed.into_iter().collect());
        set_listing(store, *kind, Listing::Complete);
        self.unserved_since = None;
    }

    fn failed(&mut self, error: &ApiError) {
        let KindMirror { store, kind, .. } = &self.objects;
        self.unserved_since = error.has_status(404).then(|| self.unserved_since.unwrap_or_else(Instant::now));
        let listing = match self.unserved_since {
            _ if error.has_status(403) => Listing::Failed(error.cause()),
            // Objects that have been listed are not forgotten, because they may use others.
            _ if store.registry.listing(*kind) == Listing::Complete => return self.objects.failed(error),
            _ if self.started.elapsed() < PATIENCE => return,
            Some(since) if since.elapsed() >= PATIENCE => Listing::Foreign,
            _ => Listing::Failed(error.cause()),
        };
        set_listing(store, *kind, listing);
    }
}
