//! Who owns a resource that cannot bear the owner tag. It is the object whose record names it.
//!
//! Two records name one resource while it changes hands. The later one counts.

use serde::Deserialize;
use serde_json::Value;
use windlass_contract::{Context, Found, Mark};
use windlass_crds::status::{Record, Stage, Time};
use windlass_runtime::{Key, Use};

use super::owners::Owners;
use super::state::{Inputs, Reconcile};

/// Replaces [`Mark::Unsupported`] with the mark that the resource would have, if it could have one.
pub fn assume_mark(
    Inputs { engine, kind, naming, .. }: &Inputs,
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
    let name = found.id.as_ref().filter(|_| *naming == windlass_contract::Naming::Assigned).unwrap_or(&context.name);
    let namers = engine.store.users(&Use::ExternalName { kind: kind.descriptor().name.clone(), name: name.clone() });
    let others = namers.into_iter().filter(|other| other.key != object.key);
    let claims = others.filter_map(|other| claim(&other.key, &Record::deserialize(&other.status["record"]).ok()?));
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
pub fn time_of_adoption(Inputs { engine, kind, .. }: &Inputs, name: &str) -> Time {
    let namers = engine.store.users(&Use::ExternalName { kind: kind.descriptor().name.clone(), name: name.into() });
    let times = namers.into_iter().filter_map(|other| Time::deserialize(&other.status["record"]["firstSeenAt"]).ok());
    let later = times.filter_map(|Time(time)| time.checked_add(jiff::SignedDuration::from_secs(1)).ok());
    Time(later.fold(engine.clock.time().0, Ord::max))
}
