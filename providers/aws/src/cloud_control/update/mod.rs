//! Plans the update of a resource that exists. AWS takes one request at a time, so all that differs is one change.

mod as_spec;
mod leaves;
mod notes;
mod patch;
#[cfg(test)]
mod recorded;
mod remarks;
mod resets;
mod tags;
#[cfg(test)]
mod tests;
mod warnings;

use std::collections::BTreeSet;

use aws_sdk_cloudcontrol::types::Operation;
use itertools::Itertools;
use serde_json::Value;
use windlass_contract::references::is_unresolved;
use windlass_contract::sensitive::Redacted;
use windlass_contract::{
    Change, Context, Difference, Effect, Error, Need, OWNER_TAG, Plan, Progress, Purpose, Reason, diff,
};

pub use self::as_spec::as_spec;
use self::leaves::{Leaf, pointer};
use self::notes::Notes;
use self::patch::Patch;
use self::resets::Reset;
use self::tags::TagEdit;
use self::warnings::Warnings;
use super::api::LONGEST_REQUEST;
use super::compare::Comparison;
use super::compare::property::Property;
use super::desired::Desired;
use super::fields::TAGS;
use super::read::Live;
use super::resource_type::as_text;
use super::step::Step;

/// The key of the change that puts the owner tag on.
const OWNER: &str = "owner";

/// Completes the plan of a create. `document` is what it sends. With `is_repeat`, AWS may have taken an earlier one.
pub fn plan_create(plan: &mut Plan<Step>, desired: &Desired, context: &Context, document: &Value, is_repeat: bool) {
    let (leaves, fields) = declared(desired, context);
    plan.managed.extend(fields);
    plan.notes.extend([notes::of_create(context, &leaves, is_repeat)]);
    for top in Leaf::root(desired.type_, document.clone()).children() {
        let findings = Warnings::between(context, &top.property, &Value::Null, &top.value).widens_access;
        plan.changes.iter_mut().for_each(|create| create.warn_about(&top.field, None, findings.clone()));
    }
}

/// `live` holds no secret.
pub fn plan(plan: &mut Plan<Step>, desired: &Desired, context: &Context, live: &Live) {
    let (type_, properties, managed) = (desired.type_, &live.properties, &context.memory.managed);
    let (leaves, mut fields) = declared(desired, context);
    let (claim, retag) = TagEdit::both(desired, context, properties).unzip();
    let [claim, retag] = [claim, retag].map(|edit| edit.filter(|edit| edit.actual != edit.desired));
    // Putting back a tag that somebody has removed from a recorded resource is no adoption.
    let is_recorded = context.memory.id.is_some()
        || live.request.as_ref().is_some_and(|it| notes::has_succeeded(it, Operation::Create));
    let is_adoption = plan.changes.iter().any(|change| change.effect == Effect::Claim)
        || claim.as_ref().is_some_and(|claim| claim.actual.contains_key(OWNER_TAG) || !is_recorded);
    let mut notes = Notes::read(context, live.request.as_ref(), is_adoption);

    let mut resets = resets::find(context, &Leaf::root(type_, properties.clone()), &fields);
    resets.retain(|reset| !notes.is_reset(&reset.leaf));
    let (mut edited, mut refused, mut unread) = (Vec::new(), Vec::new(), Vec::new());
    for leaf in &leaves {
        let (actual, needs) = (leaf.value_in(properties), needs_at(desired, &pointer(&leaf.keys)));
        let differs = if needs.iter().any(|need| context.secret_revisions.get(*need).is_none_or(String::is_empty)) {
            notes.keep(leaf);
            unread.push(leaf);
            false
        } else if context.purpose == Purpose::Converge && is_unresolved(&leaf.value.to_string()) {
            // A reference that has lost its value holds up no repair. One that is new holds up the rest of its edit.
            notes.keep(leaf);
            !managed.contains(&leaf.field) && fields.remove(&leaf.field)
        } else {
            notes.differs(leaf, &actual, !needs.is_empty())
        };
        if differs && (leaf.is_fixed() || changes_create_only_part(context, leaf, &actual)) {
            plan.refuse(
                &leaf.field,
                difference(context, leaf, &actual, Some(&leaf.value)),
                cannot_change(desired, &leaf.field),
            );
            refused.push(&leaf.field);
        } else if differs {
            edited.push(leaf);
        }
    }
    // What has left the spec stays managed until its default has been sent.
    let touched = edited.iter().copied().chain(resets.iter().map(|reset| &reset.leaf));
    let awaits_default = |field: &&String| {
        touched.clone().any(|leaf| is_within(&leaf.field, field, '.') || is_within(field, &leaf.field, '.'))
    };
    plan.managed.extend(managed.iter().filter(awaits_default).cloned().chain(fields));
    plan.notes.extend(notes.to_store());
    plan.remarks.extend(remarks::of_resource(&leaves, &unread, &notes));
    if notes.is_settling {
        let message = "waiting to see in which form AWS returns what it was sent";
        plan.progress = Progress::Busy(Error::waiting(Reason::WaitingForCloud, LONGEST_REQUEST, message));
    }

    // AWS patches its own read of the resource, so a value that the read lacks would count as removed.
    let is_unreturned = |leaf: &&Leaf| leaf.has_write_only() || notes.is_never_returned(leaf);
    let unreturned = leaves.iter().filter(is_unreturned).filter(|it| !it.is_fixed() && !refused.contains(&&it.field));
    let update = Update { desired, context, live: properties, leaves: &leaves, unreturned: unreturned.collect() };
    let [claim, retag] = [(claim, OWNER), (retag, TAGS)].map(|(edit, key)| {
        let edit = edit?;
        if !edit.tagging.is_updatable {
            let error = if key == OWNER { cannot_claim(desired, live) } else { cannot_change(desired, TAGS) };
            plan.refuse(key, edit.differences(), error);
        }
        edit.tagging.is_updatable.then_some(edit)
    });
    if let Some(claim) = &claim {
        update.push(plan, Effect::Claim, OWNER, Some(claim), &[], &[]);
    }
    if retag.is_some() || !edited.is_empty() || !resets.is_empty() {
        // The key names the fields, because the engine puts it in front of a failure.
        let key =
            touched.map(|leaf| leaf.field.split('.').next().unwrap_or_default()).chain(retag.as_ref().map(|_| TAGS));
        let key = key.unique().join(", ");
        update.push(plan, Effect::Update, &key, retag.as_ref(), &edited, &resets).after(claim.map(|_| OWNER));
        plan.remarks.extend(remarks::of_update(desired.type_, &leaves, &edited, &update.resent(&edited)));
    }
}

/// What any update of the resource is made from.
struct Update<'a> {
    desired: &'a Desired,
    context: &'a Context,
    live: &'a Value,
    leaves: &'a [Leaf],
    /// The values that every update has to send.
    unreturned: Vec<&'a Leaf>,
}

impl<'a> Update<'a> {
    fn resent(&self, edited: &[&Leaf]) -> Vec<&'a Leaf> {
        self.unreturned.iter().copied().filter(|leaf| edited.iter().all(|other| other.field != leaf.field)).collect()
    }

    fn push<'p>(
        &self,
        plan: &'p mut Plan<Step>,
        effect: Effect,
        key: &str,
        tags: Option<&TagEdit>,
        edited: &[&Leaf],
        resets: &[Reset],
    ) -> &'p mut Change<Step> {
        let (context, written) = (self.context, edited.iter().copied().chain(self.resent(edited)).collect_vec());
        let mut patch = Patch::new(context, self.live, self.leaves);
        let (mut differences, mut warnings) = (Vec::new(), Vec::new());
        for leaf in edited {
            let actual = leaf.value_in(self.live);
            let sent = leaf.to_send(context, &actual);
            differences.extend(difference(context, leaf, &actual, Some(&sent)));
            warnings.push((&leaf.field, Warnings::between(context, &leaf.property, &actual, &sent)));
        }
        for Reset { leaf, default } in resets {
            patch.set(&leaf.keys, default.clone());
            differences.extend(difference(context, leaf, &leaf.value, default.as_ref()));
            let default = default.as_ref().unwrap_or(&Value::Null);
            warnings.push((&leaf.field, Warnings::between(context, &leaf.property, &leaf.value, default)));
        }
        written.iter().for_each(|leaf| patch.write(leaf));
        if let Some(tags) = tags {
            tags.add_to(&mut patch);
            differences.extend(tags.differences());
        }

        let operations = patch.operations();
        let sending = || operations.iter().filter(|operation| operation.value.is_some()).map(|it| &it.path);
        // The engine withholds a change by its differences, so they have to show every placeholder that it would send.
        for leaf in self.leaves.iter().filter(|leaf| !leaf.is_fixed() && is_unresolved(&leaf.value.to_string())) {
            let is_shown = differences.iter().any(|difference| difference.field == leaf.field);
            if !is_shown && sending().any(|path| is_within(&pointer(&leaf.keys), path, '/')) {
                differences.extend(diff::one(&leaf.field, None, Some(&as_text(&leaf.value))));
            }
        }
        let needs = sending().flat_map(|path| needs_at(self.desired, path)).collect_vec();
        let change = plan.push(effect, key, differences, Step::Update(operations)).after(needs);
        change.takes_turns = true;
        change.notes.push(notes::of_update(
            context,
            self.live,
            &written,
            &resets.iter().map(|it| &it.leaf).collect_vec(),
        ));
        warnings.into_iter().for_each(|(field, found)| change.warn_about(field, found.harm(), found.widens_access));
        change
    }
}

/// The declared leaves, and the paths of all that is managed. Tags that cannot be read back are a write-only value.
fn declared(desired: &Desired, context: &Context) -> (Vec<Leaf>, BTreeSet<String>) {
    let (type_, mut document, mut fields) = (desired.type_, desired.document(context), BTreeSet::new());
    if let Some(tagging) = &type_.tagging {
        let tags = tagging.desired(context, desired.tags.as_ref());
        fields.extend(tags.keys().filter(|key| *key != OWNER_TAG).map(|key| format!("{TAGS}.{key}")));
        if type_.write_only.covers(&tagging.property) && !tags.is_empty() {
            document[&tagging.property] = tagging.write(&tags);
        }
    }
    (Leaf::root(type_, document).split(&mut fields), fields)
}

/// The Secrets whose values are at or under this JSON pointer.
fn needs_at<'a>(desired: &'a Desired, pointer: &str) -> Vec<&'a Need> {
    desired.secrets.iter().filter(|it| is_within(&it.pointer, pointer, '/')).map(|secret| &secret.need).collect()
}

fn is_within(inner: &str, outer: &str, separator: char) -> bool {
    inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(separator))
}

/// A list is written whole, although some fields of its items may be create-only.
fn changes_create_only_part(context: &Context, leaf: &Leaf, live: &Value) -> bool {
    let [declared, live] = [&leaf.value, live].map(|value| leaf.property.find(value, &Property::is_create_only));
    declared.iter().any(|(part, declared)| {
        let others = live.iter().filter(|(other, _)| other.path == part.path).map(|(_, live)| *live);
        !others.chain([&Value::Null]).any(|live| Comparison::new(context).is_same(part, declared, live))
    })
}

fn difference(context: &Context, leaf: &Leaf, actual: &Value, desired: Option<&Value>) -> Vec<Difference> {
    let show = |value: &Value| (!value.is_null()).then(|| as_text(&leaf.spelt(value)));
    // A handler may return a write-only value after all.
    let actual =
        show(&leaf.property.without(actual, &Property::is_write_only)).filter(|_| !leaf.property.is_write_only());
    let shown = Difference { field: leaf.field.clone(), actual, desired: desired.and_then(show) };
    // The desired value is in the manifest. Somebody may have put a password into the actual one by hand.
    let actual = Redacted::new(context, [&shown]).first().and_then(|redacted| redacted.actual.clone());
    vec![Difference { actual, ..shown }]
}

fn cannot_change(desired: &Desired, field: &str) -> Error {
    let type_ = desired.type_;
    let cause = match type_.has_handler("update") {
        true => format!("AWS sets it only when it creates an {}", type_.name),
        false => format!("AWS cannot update an {}", type_.name),
    };
    let remedy = "Declare the value that the resource has, or create another object with the new value";
    Error::invalid(field, format!("{cause}, and Windlass never replaces a resource. {remedy}"))
}

fn cannot_claim(desired: &Desired, live: &Live) -> Error {
    let message = format!(
        "{} {} lacks this object's owner tag, and Cloud Control cannot change its tags. Set the tag {OWNER_TAG} \
         with the service's own API to the value that windlass plan shows, or set spec.managementPolicies: [Observe]",
        desired.type_.name, live.identifier
    );
    Error::terminal(Reason::NotSupported, message).with_field(TAGS)
}
