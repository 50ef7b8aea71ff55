//! Decides whether an object's `spec.shareWith` lets another namespace use it.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use kube::core::{Selector, SelectorExt};
use serde::Deserialize;
use windlass_crds::envelope::Share;

use crate::{Key, KindId, Object, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consent {
    Given,
    Withheld,
    /// It depends on labels of the namespace that have not been read.
    Unknown,
}

/// The entries of `spec.shareWith`, if the object has that field.
pub fn declared(owner: &Object) -> Option<Vec<Share>> {
    Vec::deserialize(&owner.spec["shareWith"]).ok()
}

/// Whether `owner` says who may use it for this kind. An empty list says that nobody may.
pub fn covers(store: &Store, owner: &Object, kind: KindId) -> bool {
    let kind = store.registry[kind].short_name();
    declared(owner).is_some_and(|shares| shares.is_empty() || shares.iter().any(|share| share.is_for(kind)))
}

/// Whether objects of this kind and namespace may use `owner`. Anybody may use a cluster-scoped object.
pub fn consent(store: &Store, owner: &Object, kind: KindId, namespace: &str) -> Consent {
    consent_among(store, owner, namespace, |share| share.is_for(store.registry[kind].short_name()))
}

/// Like [`consent`], by the entries of `spec.shareWith` that count.
pub fn consent_among(store: &Store, owner: &Object, namespace: &str, counts: impl Fn(&Share) -> bool) -> Consent {
    if owner.key.namespace == namespace || owner.key.namespace.is_empty() {
        return Consent::Given;
    }
    let mut shares = declared(owner).unwrap_or_default();
    shares.retain(counts);
    if shares.is_empty() {
        return Consent::Withheld;
    }
    let Some(known) = store.get(&Key::new(KindId::NAMESPACE, "", namespace)) else { return Consent::Unknown };
    let labels = known.metadata.labels.clone().unwrap_or_default();
    // A malformed selector selects nobody.
    let selects = |share: Share| {
        Selector::try_from(LabelSelector::from(share.namespaces)).is_ok_and(|selector| selector.matches(&labels))
    };
    match shares.into_iter().any(selects) {
        true => Consent::Given,
        false if store.covers(KindId::NAMESPACE, "") => Consent::Withheld,
        false => Consent::Unknown,
    }
}
