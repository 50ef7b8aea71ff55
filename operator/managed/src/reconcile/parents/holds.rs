//! Holds back the changes that would take something from under another object's resource.

use std::time::Duration;

use itertools::Itertools;
use windlass_contract::{Error, Hold, Reason};
use windlass_runtime::{Request, Use};

use crate::engine::Engine;
use crate::reconcile::state::Plan;

/// The same commit may end the other resource's need, which can take as long as any of its updates.
const RELEASE: Duration = Duration::from_secs(3600);

/// Turns each held change into a refusal. `reader` is woken when the holder's facts change.
pub fn apply(engine: &Engine, reader: &Request, plan: &mut Plan) {
    for Hold { changes, kind, fact, id, why } in std::mem::take(&mut plan.holds) {
        let objects = engine.registry.managed_kind(kind).into_iter().flat_map(|kind| engine.store.all(kind));
        let holders = objects.filter(|object| object.status["atProvider"][fact] == id);
        let Some(holder) = holders.map(|object| object.key.clone()).min() else { continue };
        let error = Error::waiting(Reason::InUse, RELEASE, format!("{} {why}", engine.registry.describe(&holder)));
        engine.store.track(reader, Use::Object(holder));
        for change in plan.changes.extract_if(.., |change| changes.contains(&change.key)).collect_vec() {
            plan.refuse(&change.key, change.differences, error.clone().because_of_users());
        }
    }
}
