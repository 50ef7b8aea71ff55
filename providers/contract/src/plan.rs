//! A plan: typed changes as data.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};
use windlass_crds::reference::Shape;

use crate::references::{is_unresolved, with_unknowns_in_words};
use crate::tags::{Retag, Tags, desired};
use crate::{Context, Difference, Error, OWNER_TAG, SecretValue, diff};

/// A new policy can have hundreds of findings, and its differences show them all.
const MOST_FINDINGS: usize = 4;

/// Cloud ids by logical key.
pub type Ids = BTreeMap<String, String>;

#[derive(Debug)]
pub struct Plan<Step> {
    /// In the order to apply them.
    pub changes: Vec<Change<Step>>,
    /// Fields that cannot be put right. They do not hold up the changes.
    pub refusals: Vec<Refusal>,
    /// The declared fields, to come back as [`crate::Memory::managed`].
    pub managed: BTreeSet<String>,
    /// To come back as [`crate::Memory::notes`]. They are stored before any change is applied.
    pub notes: BTreeMap<String, String>,
    /// The ids of what already exists.
    pub ids: Ids,
    pub progress: Progress,
    /// The facts of `status.atProvider` that the changes will set, for a planned change. What the cloud has yet
    /// to decide is a [`crate::references::unknown`].
    pub expected_facts: Map<String, Value>,
    /// The deletion is safe only if the resource is empty, and the count that says so can lag by a minute.
    /// The engine goes ahead once every read for that long has said the same.
    pub only_seems_empty: bool,
    /// The DNS names that the resource proves control of. The cloud takes such a proof from the whole account, so the
    /// engine asks whoever owns each name. An existing resource lists those that it holds in its fact `domains`.
    pub domains: Vec<String>,
    pub holds: Vec<Hold>,
    /// For `windlass plan`: what the plan cannot see or cannot promise.
    pub remarks: Vec<String>,
}

/// Changes that have to wait while another object's resource relies on what they take away.
#[derive(Clone, Debug)]
pub struct Hold {
    pub changes: Vec<String>,
    /// An object of this kind holds them while this fact of its resource has the value `id`.
    pub kind: &'static str,
    pub fact: &'static str,
    pub id: String,
    /// The cause and the remedy, as they follow that object's name in a message.
    pub why: &'static str,
}

/// How the cloud's own work on the resource stands.
#[derive(Clone, Debug, Default)]
pub enum Progress {
    #[default]
    Idle,
    /// It is creating, updating or deleting it. The error says how long that may take.
    Busy(Error),
    /// [`crate::Memory::operation`] has failed.
    Failed(Error),
}

#[derive(Debug)]
pub struct Change<Step> {
    /// Names the change within its plan, and the id that it yields.
    pub key: String,
    pub effect: Effect,
    pub differences: Vec<Difference>,
    /// The keys of changes that must succeed first. One that is not in the plan counts as done, unless
    /// it is a refused field or the text of an unmet [`crate::Need`].
    pub needs: Vec<String>,
    /// Notes to store once the change is done.
    pub notes: Vec<(String, String)>,
    /// It has to wait while the cloud is [`Progress::Busy`].
    pub takes_turns: bool,
    /// A warning for `windlass plan`: what the change destroys or makes irreversible.
    pub harm: Option<&'static str>,
    /// A warning for `windlass plan`: whom the change lets in that was not let in before.
    pub widens_access: Option<String>,
    /// For a change of many fields: those two warnings, by field. See [`Self::warn_about`].
    field_warnings: BTreeMap<String, (Option<&'static str>, Option<String>)>,
    /// The spec names a moving target, such as the latest version, so the difference is not drift.
    pub follows: bool,
    /// The password that the change sets. The step finds it in [`Context::password`], and the engine stores it.
    pub password: Option<NewPassword>,
    pub step: Step,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NewPassword {
    /// The stored one, or else a random one.
    Generated,
    /// A random one in place of the stored one, which must not come back. The text identifies what has ended the
    /// stored one. The same text gives the same password, so that a repeat of the change resets nothing.
    Replacing(String),
    Given(SecretValue),
    /// The create takes no password, as in a restore, and a later change is to set one.
    Later,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Makes the resource itself. The engine records its intent first, and checks the result before going on.
    Create,
    /// Puts the owner tag on something. The resource's own claim must come before its children's.
    Claim,
    Update,
    /// Part of deleting the resource itself.
    Delete,
}

#[derive(Clone, Debug)]
pub struct Refusal {
    pub field: String,
    pub error: Error,
    pub differences: Vec<Difference>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Done,
    /// Done, and later steps find this id under the change's key. The claim of a resource with
    /// [`crate::Mark::Unsupported`] gives its [`crate::Found::id`] this way, and the engine records it.
    Made(String),
    /// Accepted as an operation with this id, which comes back as [`crate::Memory::operation`].
    Started(String),
    /// A part is done, as the message says. The engine checks that it is still wanted, and sends it again.
    Partial(String),
    /// Under way, as the message says. The engine observes again shortly.
    Pending(String),
}

impl<Step> Default for Plan<Step> {
    fn default() -> Self {
        let (
            changes,
            refusals,
            managed,
            notes,
            ids,
            progress,
            expected_facts,
            only_seems_empty,
            domains,
            holds,
            remarks,
        ) = Default::default();
        Self {
            changes,
            refusals,
            managed,
            notes,
            ids,
            progress,
            expected_facts,
            only_seems_empty,
            domains,
            holds,
            remarks,
        }
    }
}

impl<Step> Plan<Step> {
    /// The value to enforce for a field: the declared one, or `default` if the field has just been
    /// removed from spec, or none if it is not managed.
    pub fn wanted<T>(&mut self, context: &Context, field: &str, declared: Option<T>, default: T) -> Option<T> {
        if declared.is_some() {
            self.managed.insert(field.into());
        }
        declared.or_else(|| context.memory.managed.contains(field).then_some(default))
    }

    pub fn push(&mut self, effect: Effect, key: &str, differences: Vec<Difference>, step: Step) -> &mut Change<Step> {
        let (key, (needs, notes, takes_turns, harm, widens_access, follows, password)) =
            (key.into(), Default::default());
        self.changes.push_mut(Change {
            key,
            effect,
            differences,
            needs,
            notes,
            takes_turns,
            harm,
            widens_access,
            field_warnings: BTreeMap::new(),
            follows,
            password,
            step,
        })
    }

    /// Adds an update, unless nothing differs.
    pub fn update(&mut self, key: &str, differences: Vec<Difference>, step: Step) -> Option<&mut Change<Step>> {
        (!differences.is_empty()).then(|| self.push(Effect::Update, key, differences, step))
    }

    /// Adds an update that needs other changes, unless nothing differs.
    pub fn update_after(&mut self, needs: &[impl ToString], key: &str, differences: Vec<Difference>, step: Step) {
        if let Some(change) = self.update(key, differences, step) {
            change.after(needs.iter().map(ToString::to_string));
        }
    }

    /// Says what the change with this key destroys or makes final, if the plan has it.
    pub fn warn(&mut self, key: &str, harm: &'static str) {
        self.changes.iter_mut().filter(|change| change.key == key).for_each(|change| change.harm = Some(harm));
    }

    /// See [`Change::widen`]. It does nothing if the plan has no change with this key.
    pub fn widen(&mut self, key: &str, findings: impl IntoIterator<Item = String>) {
        if let Some(change) = self.changes.iter_mut().find(|change| change.key == key) {
            change.widen(findings);
        }
    }

    pub fn preview(&mut self, fact: &str, value: impl Into<Value>) {
        self.expected_facts.insert(fact.into(), value.into());
    }

    pub fn refuse(&mut self, field: &str, differences: Vec<Difference>, error: Error) {
        // The key of a set's member is `<field>/<member>`.
        let path = field.split_once('/').map_or(field, |(path, _)| path);
        let error = if error.field.is_some() { error } else { error.with_field(path) };
        self.refusals.push(Refusal { field: field.into(), error, differences });
    }

    /// Takes out what would send a placeholder, or remove what one may stand for, and all that needs it.
    /// `unresolved` holds the path and the shape of each reference that has no value.
    pub fn withhold(&mut self, unresolved: &BTreeMap<&str, Shape>) {
        let is_guess = |difference: &Difference| match &difference.desired {
            Some(desired) => !unresolved.is_empty() && is_unresolved(desired),
            None => unresolved.iter().any(|(path, shape)| may_stand_for(path, *shape, &difference.field)),
        };
        self.refusals.retain(|refusal| !refusal.differences.iter().any(is_guess));
        self.withhold_changes(is_guess);
    }

    /// Takes out each change that has such a difference, and all that needs it.
    pub fn withhold_changes(&mut self, must_wait: impl Fn(&Difference) -> bool) {
        let mut withheld = BTreeSet::new();
        self.changes.retain(|change| {
            let waits =
                change.differences.iter().any(&must_wait) || change.needs.iter().any(|key| withheld.contains(key));
            withheld.extend(waits.then(|| change.key.clone()));
            !waits
        });
    }

    pub fn map_steps<Other>(self, convert: impl Fn(Step) -> Other) -> Plan<Other> {
        let map_change = |Change {
                              key,
                              effect,
                              differences,
                              needs,
                              notes,
                              takes_turns,
                              harm,
                              widens_access,
                              field_warnings,
                              follows,
                              password,
                              step,
                          }| {
            let step = convert(step);
            Change {
                key,
                effect,
                differences,
                needs,
                notes,
                takes_turns,
                harm,
                widens_access,
                field_warnings,
                follows,
                password,
                step,
            }
        };
        let Self {
            changes,
            refusals,
            managed,
            notes,
            ids,
            progress,
            expected_facts,
            only_seems_empty,
            domains,
            holds,
            remarks,
        } = self;
        let changes = changes.into_iter().map(map_change).collect();
        Plan {
            changes,
            refusals,
            managed,
            notes,
            ids,
            progress,
            expected_facts,
            only_seems_empty,
            domains,
            holds,
            remarks,
        }
    }

    /// Plans the tags of the resource, or of a child, under `field`.
    pub fn tags(
        &mut self,
        context: &Context,
        field: &str,
        declared: Option<&Tags>,
        actual: &Tags,
        step: impl FnOnce(Retag) -> Step,
    ) {
        let managed = desired(context, declared).into_keys().filter(|key| key != OWNER_TAG);
        self.managed.extend(managed.map(|key| format!("tags.{key}")));

        let retag = Retag::new(context, declared, actual);
        let differences: Vec<Difference> = diff::between(field, actual, &retag.result);
        if !differences.is_empty() {
            let effect = if retag.set.contains_key(OWNER_TAG) { Effect::Claim } else { Effect::Update };
            self.push(effect, field, differences, step(retag));
        }
    }
}

/// Whether the reference at `path` may stand for what a change removes from `field`.
///
/// A single reference, such as `routes.target`, may be all that identifies its item. A list of references, such as
/// `listeners.certificateArns`, stands only for its own members.
fn may_stand_for(path: &str, shape: Shape, field: &str) -> bool {
    let list = path.rsplit('.').next().filter(|_| shape == Shape::Many && field.contains('.'));
    path.split('.').next() == field.split('.').next() && list.is_none_or(|list| field.split('.').any(|it| it == list))
}

impl<Step> Change<Step> {
    /// Adds phrases that say whom the change lets in. Without any, it stays unmarked.
    pub fn widen(&mut self, findings: impl IntoIterator<Item = String>) {
        let mut seen = BTreeSet::new();
        let mut findings: Vec<_> = findings.into_iter().filter(|finding| seen.insert(finding.clone())).collect();
        if findings.len() > MOST_FINDINGS {
            let rest = findings.split_off(MOST_FINDINGS).len();
            findings.push(format!("and {rest} more"));
        }
        let findings = findings.iter().map(|finding| with_unknowns_in_words(finding));
        let all: Vec<_> = self.widens_access.take().into_iter().chain(findings).collect();
        self.widens_access = (!all.is_empty()).then(|| all.join("; "));
    }

    /// Adds warnings that are about one of the differences, so that a plan does not mark the others.
    pub fn warn_about(&mut self, field: &str, harm: Option<&'static str>, findings: Vec<String>) {
        let of_others = self.widens_access.take();
        self.widen(findings);
        self.field_warnings.insert(field.into(), (harm, self.widens_access.clone()));
        (self.harm, self.widens_access) = (self.harm.or(harm), of_others.or(self.widens_access.take()));
    }

    /// What the change destroys, and whom it lets in, by its difference in this field.
    pub fn warnings(&self, field: &str) -> (Option<&'static str>, Option<String>) {
        match self.field_warnings.is_empty() {
            true => (self.harm, self.widens_access.clone()),
            false => self.field_warnings.get(field).cloned().unwrap_or_default(),
        }
    }

    pub fn after(&mut self, keys: impl IntoIterator<Item = impl ToString>) -> &mut Self {
        self.needs.extend(keys.into_iter().map(|key| key.to_string()));
        self
    }
}
