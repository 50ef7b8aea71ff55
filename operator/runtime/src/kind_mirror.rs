//! The part of the store that one watch fills.

use std::sync::Arc;

use kube::api::ApiResource;
use windlass_crds::dialect::Dialect;
use windlass_crds::provider::Provider;

use crate::cluster::{ApiError, Mirror};
use crate::{Document, Key, KindId, Store};

/// Puts the objects of one kind, of all namespaces or of one, into the store.
pub struct KindMirror {
    pub store: Arc<Store>,
    pub kind: KindId,
    pub namespace: Option<String>,
}

impl Mirror<Document> for KindMirror {
    type Name = Key;

    fn put(&mut self, document: Document, is_listed: bool) -> Key {
        let key = Key::of(self.kind, &document.metadata);
        self.store.watched(self.kind, document, is_listed);
        key
    }

    fn remove(&mut self, document: Document) {
        self.store.remove(&Key::of(self.kind, &document.metadata));
    }

    fn keep_only(&mut self, listed: Vec<Key>) {
        self.store.keep_only(self.kind, self.namespace.as_deref(), &listed.into_iter().collect());
        self.store.registry.set_listed(self.kind);
    }

    fn failed(&mut self, error: &ApiError) {
        let registry = &self.store.registry;
        // A new CRD is not served for a moment. Its watch is tried again.
        if !error.has_status(404) {
            tracing::warn!(kind = registry.name(self.kind), cause = error.cause(), "its watch failed");
        }
        // The chart keeps Crossplane's CRDs when it stops granting them, and RBAC that is written by hand may lack
        // Providers, which use no other object. Neither must hold up the other kinds.
        let is_optional = registry[self.kind].dialect == Dialect::Crossplane
            || registry.find(&ApiResource::erase::<Provider>(&())) == Some(self.kind);
        // Another project's CRD may not have the version that Windlass reads.
        if (error.has_status(403) && is_optional) || (error.has_status(404) && !registry[self.kind].has_conditions) {
            registry.set_listed(self.kind);
        }
    }
}
