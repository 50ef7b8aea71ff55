//! Which of the certificates for a host an Ingress gets. A namespace gets another's Certificate only with a share.

use itertools::Itertools;
use windlass_runtime::shares::{self, Consent};
use windlass_runtime::{Key, KindId, Use};

use crate::contribution::Contribution;
use crate::reader::Reader;

const KIND: &str = "Certificate";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Offer {
    Usable,
    /// Its object is being deleted, and waits until nothing uses the certificate. So it makes way for any other.
    Leaving,
    NotShared,
}

/// `mark` is the certificate's owner tag, and `good` is what the Ingress has now.
pub fn offer(reader: &Reader, namespace: &str, good: Option<&Contribution>, arn: &str, mark: Option<&str>) -> Offer {
    let (store, engine) = (&reader.engine.store, &reader.engine);
    let is_local = |installation: &str| {
        installation == engine.installation || engine.options.take_over_from.iter().any(|named| named == installation)
    };
    let parts: Option<(&str, &str, &str, &str)> = mark.and_then(|mark| mark.splitn(4, '/').collect_tuple());
    let tagged = parts.filter(|(installation, ..)| is_local(installation)).map(|(_, _, namespace, _)| namespace);
    // The tag may lag, or the IAM policy may not allow reading it.
    let naming = reader.users(Use::ExternalName { kind: KIND.into(), name: arn.into() });
    let owner = naming.iter().find(|it| it.owned_account().is_some() && it.status["record"]["name"] == arn);
    // This read wakes the stack when the labels of the namespace change.
    reader.get(&Key::new(KindId::NAMESPACE, "", namespace));
    // Where a plan cannot see the share, the preview of the LoadBalancer says so.
    let is_in_sight = |its: &str| engine.registry.managed_kind(KIND).is_some_and(|kind| store.covers(kind, its));
    let is_shared = match owner {
        Some(owner) => shares::consent(store, owner, reader.kinds.balancer, namespace) != Consent::Withheld,
        // An owner that is absent may be back after a rename or a restore, so its absence lets nobody in.
        None => tagged.is_none_or(|its| its == namespace || !is_in_sight(its)),
    };
    // Withdrawing a share detaches nothing.
    let mut attached = good.iter().flat_map(|good| good.ports.values()).flat_map(|port| &port.certificates);
    match () {
        () if !is_shared && !attached.any(|it| it == arn) => Offer::NotShared,
        () if owner.is_some_and(|owner| owner.is_terminating()) => Offer::Leaving,
        () => Offer::Usable,
    }
}
