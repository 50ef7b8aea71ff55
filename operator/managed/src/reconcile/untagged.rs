//! Who owns a resource that cannot bear the owner tag. It is the object whose record names it.
//!
//! Two records name one resource while it changes hands. The later one counts.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use windlass_contract::{Context, Found, Mark};
use windlass_crds::status::{Record, Stage, Time};
use windlass_runtime::{Key, Object, Use};

use super::owners::Owners;
use super::state::{Inputs, Reconcile};
use crate::engine::Engine;
use crate::kinds::recorders_of;

/// Replaces [`Mark::Unsupported`] with the mark that the resource would have, if it could have one.
pub fn assume_mark(
    Inputs { engine, .. }: &Inputs,
    Reconcile { object, status, .. }: &Reconcile,
    context: &Context,
    found: &mut Found<Value>,
) {
    let Mark::Unsupported { is_created } = found.mark else { return };
    let claim = |key: &Key, record: &Record| {
        let is_in_place = record.account == context.account && record.region == context.region;
        let has_it = matches!(record.stage, Stage::Configuring | Stage::Established) && record.id == found.id;
        (is_in_place && has_it).then(|| (record.first_seen_at.clone().map(|Time(time)| time), key.clone()))
    };
    let others = with_id(engine, &object.key, found.id.as_deref().unwrap_or_default());
    let claims =
        others.iter().filter_map(|other| claim(&other.key, &Record::deserialize(&other.status["record"]).ok()?));
    let own = status.record.as_ref().and_then(|record| claim(&object.key, record));
    // Some creates succeed for a resource that exists, so a create does not outweigh another object's record.
    found.mark = match claims.chain(own).max() {
        Some((_, owner)) => Mark::Owner(Owners::new(engine).of(&owner).mark()),
        None if is_created => Mark::Dropped,
        None => Mark::Missing,
    };
}

/// The time for the record of an adoption. It is later than that of every other record of the resource, although
/// times are stored in whole seconds and clocks differ.
pub fn time_of_adoption(Inputs { engine, .. }: &Inputs, adopter: &Key, id: &str) -> Time {
    let others = with_id(engine, adopter, id);
    let times = others.iter().filter_map(|other| Time::deserialize(&other.status["record"]["firstSeenAt"]).ok());
    let later = times.filter_map(|Time(time)| time.checked_add(jiff::SignedDuration::from_secs(1)).ok());
    Time(later.fold(engine.clock.time().0, Ord::max))
}

/// The other objects of the kind whose record has this id. They may spell the resource's name in another way.
fn with_id(engine: &Engine, key: &Key, id: &str) -> Vec<Arc<Object>> {
    // An assigned id is the resource's name too.
    let by_name = Use::ExternalName { kind: engine.registry[key.kind].short_name().into(), name: id.into() };
    let all = [by_name, recorders_of(id)].into_iter().flat_map(|it| engine.store.users(&it));
    all.filter(|other| other.key.kind == key.kind && other.key != *key && other.status["record"]["id"] == id).collect()
}
