//! Keeps a namespace from getting a certificate for another namespace's name.
//!
//! A validation record proves control of its name for the whole account, so the spec need not name the record's zone.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use serde_json::Value;
use tokio::time::Instant;
use windlass_contract::parents::{Freshness, Parent};
use windlass_contract::{Error, Reason, Result};
use windlass_runtime::shares::{self, Consent};
use windlass_runtime::{ARRIVAL, Key, KindId, Object, Request, Store, Use};

use super::verdict::ParentCheck;
use crate::reconcile::state::{External, Inputs, Reconcile, Rights, View};

const FIELD: &str = "domainNames";
/// How long one search for the zones serves the Warnings of an existing resource.
const RECENT: Duration = Duration::from_secs(3600);

/// The consents that are missing for the plan's domains. `reader` is woken when one of them may have come.
pub async fn objections(
    inputs: &Inputs<'_>,
    reconcile: &mut Reconcile,
    external: &External,
    View { plan, rights, .. }: &View,
    reader: &Request,
) -> Vec<Error> {
    let Some(finder) = external.session.parent_finder().filter(|_| !plan.domains.is_empty()) else { return vec![] };
    let (store, object, mut errors) = (&inputs.engine.store, reconcile.object.clone(), Vec::<Error>::new());
    let freshness = if *rights == Rights::Create { Freshness::Now } else { Freshness::Recent };
    let is_usable = |(time, _): &(Instant, _)| freshness == Freshness::Recent && time.elapsed() < RECENT;
    let (time, zones) = match reconcile.state.zones_of_domains.take().filter(is_usable) {
        Some(recent) => recent,
        None => {
            let found = finder.zones_holding(&plan.domains).await;
            errors.extend(found.as_ref().err().map(|error| error.clone().about("their zones cannot be found")));
            (Instant::now(), found.unwrap_or_default())
        }
    };
    let distinct = zones.iter().unique_by(|(_, zone)| &zone.id).collect_vec();
    for (domain, parent) in distinct {
        let namespaces = vec![object.key.namespace.as_str()];
        let check = ParentCheck { reader: reader.clone(), parent, namespaces, is_generated: false };
        let verdict = check.decide(inputs, external, freshness).await;
        errors.extend(verdict.err().map(|error| error.about(format!("{domain} is in zone {}", parent.id))));
    }
    for domain in &plan.domains {
        let Some((first, entry)) = first_holder(store, object.key.kind, &external.context.account, domain) else {
            continue;
        };
        // The owner of that zone has just been asked, and has the last word on its names.
        let is_its_zone = |(name, zone): &(String, Parent)| name == domain && entry["zoneId"] == zone.id;
        if !zones.iter().any(|it| is_its_zone(it) && has_owner(store, &it.1)) {
            errors.extend(ask(store, reader, &first, domain).err());
        }
    }
    reconcile.state.zones_of_domains = Some((time, zones));
    errors.into_iter().map(|error| error.at(FIELD)).collect()
}

/// The object that has had the domain for the longest, in any region, and its entry in the fact `domains`.
/// The later ones have no say, or each could lock out the namespace that has let it in.
fn first_holder(store: &Store, kind: KindId, account: &str, domain: &str) -> Option<(Arc<Object>, Value)> {
    let holders = store.all(kind).filter_map(|object| {
        let entry = object.status["atProvider"]["domains"].as_array()?.iter().find(|it| it["name"] == domain)?.clone();
        (object.owned_account() == Some(account)).then_some((object, entry))
    });
    holders.min_by_key(|(object, _)| {
        let seen = object.status["record"]["firstSeenAt"].as_str().and_then(|time| time.parse().ok());
        let created = object.metadata.creation_timestamp.as_ref().map(|time| time.0);
        (seen.or(created), created, object.key.clone())
    })
}

fn has_owner(store: &Store, zone: &Parent) -> bool {
    let by_name = Use::ExternalName { kind: zone.reference.parent_type.into(), name: zone.id.clone() };
    store.users(&by_name).iter().any(|object| object.owned_account().is_some())
}

fn ask(store: &Store, reader: &Request, holder: &Object, domain: &str) -> Result<()> {
    let (kind, namespace) = (reader.key.kind, &reader.key.namespace);
    if holder.key.namespace == *namespace {
        return Ok(());
    }
    store.track(reader, Use::Object(holder.key.clone()));
    store.track(reader, Use::Object(Key::new(KindId::NAMESPACE, "", namespace)));
    let held = format!("{domain} is held by {}", store.registry.describe(&holder.key));
    match shares::consent(store, holder, kind, namespace) {
        Consent::Given => Ok(()),
        Consent::Unknown => {
            let message = format!("{held}, and it cannot be seen whether that is shared");
            Err(Error::waiting(Reason::ReferenceNotReady, ARRIVAL, message))
        }
        Consent::Withheld => {
            let message = format!(
                "{held}, which is not shared with the kind {} in namespace {namespace}. \
                 Use a name of your own, or ask the owner to add you to spec.shareWith",
                store.registry.name(kind)
            );
            Err(Error::terminal(Reason::NotShared, message))
        }
    }
}
