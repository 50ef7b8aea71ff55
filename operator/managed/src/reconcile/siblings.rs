//! Tells a kind what its other objects list in an exclusive field, so that a member can move from one to another.

use serde_json::Value;
use windlass_contract::references::{self, ObjectSelector, is_unresolved};
use windlass_contract::{Context, Purpose, Sibling};
use windlass_crds::envelope::ManagementAction;
use windlass_runtime::Object;

use super::owners::Owners;
use super::parents::is_withheld;
use super::resolution::selected;
use super::state::Inputs;
use crate::values;

pub fn siblings(inputs: &Inputs, object: &Object, context: &Context) -> Vec<Sibling> {
    // A settled object is left out, or every poll would unpack every object of the kind.
    let is_needed = !object.is_settled() || context.purpose == Purpose::Preview;
    let Some(reference) = inputs.kind.descriptor().references.iter().find(|it| is_needed && it.exclusive) else {
        return vec![];
    };
    let shares_account = |other: &Object| match other.status["record"]["account"].as_str() {
        Some(account) => account == context.account,
        None => other.config_name() == object.config_name() || other.key.namespace == object.key.namespace,
    };
    let names_this_resource = |other: &Object| {
        let name = other.apparent_name(inputs.naming);
        other.key == object.key || (!name.is_empty() && name == context.name)
    };
    (inputs.engine.store.all(object.key.kind))
        .filter(|other| other.region() == context.region && shares_account(other) && !names_this_resource(other))
        .filter_map(|other| {
            // A stranger that lists a member which it can never get must not hold that member here.
            let is_stranger = other.key.namespace != object.key.namespace;
            let may_get = |id: &String| !is_withheld(inputs.engine, reference.parent_type, id, context, &other);
            let mut sibling = sibling(inputs, &other, reference.path)?;
            sibling.members.retain(|id| !is_stranger || may_get(id));
            Some(sibling)
        })
        .collect()
}

/// Returns `None` for an object that only observes.
fn sibling(Inputs { engine, kind, .. }: &Inputs, other: &Object, field: &str) -> Option<Sibling> {
    let (envelope, mark) = (other.envelope().ok()?, Owners::new(engine).of(&other.key).mark());
    if other.is_terminating() {
        let releases_others = !other.is_paused() && envelope.permits(ManagementAction::Delete);
        return Some(Sibling { mark, releases_others, ..Default::default() });
    }
    let updates = envelope.permits(ManagementAction::Update);
    if !(updates || other.is_paused() || envelope.permits(ManagementAction::Create)) {
        return None;
    }
    let declared = values::declared(*kind, other);
    let mut is_complete = !is_unresolved(&declared[field].to_string());
    let spec = references::fill(kind.descriptor().references, &declared, |query| {
        let values: Vec<_> =
            selected(&engine.store, other, query).iter().filter_map(|it| query.value(&it.status)).collect();
        let expected = if let ObjectSelector::Labels { count, .. } = query.which { count } else { 1 };
        is_complete &= values.len() == expected || !query.reference.exclusive;
        Some(values)
    });
    let members = spec[field].as_array().into_iter().flatten().filter_map(Value::as_str).map(String::from).collect();
    let was_managed = other.status["record"]["managed"].as_array().is_some_and(|all| all.contains(&field.into()));
    let is_managed = spec[field].is_array() || was_managed;
    Some(Sibling { mark, members, releases_others: is_managed && is_complete && updates && !other.is_paused() })
}
