//! Tells the previews of other objects what a planned update will make of a resource.
//!
//! A kind may read its parent in the cloud, as an add-on reads its cluster's version. The cloud does not show the plan.

use parking_lot::Mutex;
use serde_json::{Map, Value};
use windlass_contract::{Context, ExpectedFacts, Priority, references};
use windlass_runtime::Role;

use super::findings::Findings;
use crate::reconcile::state::{Inputs, Rights, View};
use crate::values;

pub fn facts(findings: &Mutex<Findings>, context: &Context) -> ExpectedFacts {
    findings.lock().expected.get(&place(context)).cloned().unwrap_or_default()
}

/// Notes the facts that the plan changes. The status wakes the objects that refer to this one, and this wakes those
/// that write its name out.
pub fn publish(findings: &Mutex<Findings>, inputs: &Inputs, context: &Context, View { found, plan, rights }: &View) {
    let Some(found) = found else { return };
    let is_written = !plan.changes.is_empty() && *rights != Rights::Watch;
    let mut changed: Map<String, Value> = plan.expected_facts.clone();
    changed.retain(|fact, value| is_written && found.at_provider[fact] != *value);
    let (kind, name) = (&inputs.kind.descriptor().name, &context.name);
    {
        let (mut findings, key) = (findings.lock(), (kind.clone(), name.clone()));
        let known = findings.expected.entry(place(context)).or_default();
        if known.get(&key).map_or(changed.is_empty(), |known| *known == changed) {
            return;
        }
        known.insert(key, changed);
    }
    let store = &inputs.engine.store;
    for (id, served) in store.registry.iter() {
        let Role::Managed { kind: other, .. } = &served.role else { continue };
        for user in store.all(id) {
            let named = references::written_out(other.descriptor().references, values::declared(other.as_ref(), &user));
            if named.iter().any(|(usual, written)| *usual == kind.as_str() && written == name) {
                store.wake(&user.key, Priority::Edit);
            }
        }
    }
}

fn place(context: &Context) -> (String, String) {
    (context.account.clone(), context.region.clone())
}
