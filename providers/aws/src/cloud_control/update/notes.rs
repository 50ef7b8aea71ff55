//! What the record remembers about each declared field, and whether the field has to be written.
//!
//! A comparison cannot see an edit of a write-only value, and it does not know every form in which AWS returns a value.
//! The notes fill both gaps. They hold only hashes, of documents that hold no secret.

use std::collections::BTreeMap;
use std::time::Duration;

use aws_sdk_cloudcontrol::types::Operation;
use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use windlass_contract::{Context, short_hash};

use super::leaves::Leaf;
use super::warnings::Warnings;
use crate::arn::Arn;
use crate::cloud_control::api::{Request, State};
use crate::cloud_control::compare::lists::Order;
use crate::cloud_control::compare::{Comparison, is_empty};
use crate::cloud_control::resource_type::as_text;

/// The keys of the record's notes. The last is only for people.
const FIELDS: &str = "fields";
const SENT: &str = "fieldsSent";
const REMEMBERED: &str = "returnedDifferently";
/// The hash of no value.
const NOTHING: &str = "";

/// The first hash is that of a declared value, and the second that of the value which AWS returned for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Known {
    /// The create has sent it, and the result is yet to be seen.
    Created(String),
    /// A write-only value has to be sent.
    Due,
    /// It differed at an adoption, or when the record was lost.
    Unknown,
    /// A write-only value is taken to be applied, as the record does not say.
    Assumed(String),
    /// AWS has returned this after one write. It may yet be drift, or an old read.
    Returned(String, String),
    /// This is AWS's form of the declared value.
    Remembered(String, String),
    /// It has left the spec, and has been set back to its default.
    Reset,
    #[serde(untagged)]
    Applied(String),
}

impl Known {
    fn declared(&self) -> Option<&str> {
        match self {
            Self::Due | Self::Unknown | Self::Reset => None,
            Self::Created(hash) | Self::Assumed(hash) | Self::Applied(hash) => Some(hash),
            Self::Returned(hash, _) | Self::Remembered(hash, _) => Some(hash),
        }
    }
}

/// By field, the hashes of the value that an update sends and of the one that AWS had before.
type Sent = BTreeMap<String, (String, String)>;

/// A write of the declared value that has succeeded.
enum Write<'a> {
    Create,
    Update { before: &'a str },
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Record,
    Adoption,
    /// The resource is this object's, and nothing says what was sent to it.
    LostRecord,
}

pub struct Notes<'a> {
    context: &'a Context,
    request: Option<&'a Request>,
    origin: Origin,
    earlier: BTreeMap<String, Known>,
    sent: Sent,
    known: BTreeMap<String, Known>,
    /// A read may not show the last update yet, so its request has to be kept.
    pub is_settling: bool,
}

/// The note for a create. If it is a repeat, AWS may have either this document or the earlier one.
pub fn of_create(context: &Context, leaves: &[Leaf], is_repeat: bool) -> (String, String) {
    let earlier: BTreeMap<String, Known> = parse(context, FIELDS);
    let known = |leaf: &Leaf| {
        let created = Known::Created(declared_hash(context, leaf, &leaf.value));
        match earlier.get(&leaf.field) {
            Some(first) if is_repeat && leaf.is_fixed() => first.clone(),
            first if is_repeat && first != Some(&created) => Known::Due,
            _ => created,
        }
    };
    (FIELDS.into(), json!(leaves.iter().map(|leaf| (&leaf.field, known(leaf))).collect::<BTreeMap<_, _>>()).to_string())
}

/// The note to store once AWS has accepted an update. It sends `leaves`, and sets `resets` back to their defaults.
pub fn of_update(context: &Context, live: &Value, leaves: &[&Leaf], resets: &[&Leaf]) -> (String, String) {
    let hashes =
        |leaf: &Leaf| (declared_hash(context, leaf, &leaf.value), live_hash(context, leaf, &leaf.value_in(live)));
    let resets = resets.iter().map(|leaf| (leaf.field.clone(), Default::default()));
    let sent: Sent = leaves.iter().map(|leaf| (leaf.field.clone(), hashes(leaf))).chain(resets).collect();
    (SENT.into(), json!(sent).to_string())
}

impl<'a> Notes<'a> {
    pub fn read(context: &'a Context, request: Option<&'a Request>, is_adoption: bool) -> Self {
        let (origin, earlier) = match context.memory.notes.contains_key(FIELDS) {
            _ if is_adoption => (Origin::Adoption, BTreeMap::new()),
            true => (Origin::Record, parse(context, FIELDS)),
            false => (Origin::LostRecord, BTreeMap::new()),
        };
        Self {
            context,
            request,
            origin,
            earlier,
            sent: parse(context, SENT),
            known: BTreeMap::new(),
            is_settling: false,
        }
    }

    /// The notes for the next plan.
    pub fn to_store(&self) -> Vec<(String, String)> {
        let is_running = self.request.is_some_and(|request| matches!(request.state, State::InProgress));
        let mut notes = vec![(FIELDS.into(), json!(self.known).to_string())];
        if (is_running || self.is_settling) && !self.sent.is_empty() {
            notes.push((SENT.into(), json!(self.sent).to_string()));
        }
        notes.extend(Some(self.remembered()).filter(|fields| !fields.is_empty()).map(|it| (REMEMBERED.into(), it)));
        notes
    }

    /// The fields that AWS returns in a form which only the notes know, as a list for people.
    pub fn remembered(&self) -> String {
        self.known.iter().filter(|(_, known)| matches!(known, Known::Remembered(..))).map(|(field, _)| field).join(", ")
    }

    pub fn assumed(&self) -> String {
        self.known.iter().filter(|(_, known)| matches!(known, Known::Assumed(_))).map(|(field, _)| field).join(", ")
    }

    /// Whether AWS does not return the field, although its schema does not say so.
    pub fn is_never_returned(&self, leaf: &Leaf) -> bool {
        matches!(self.known.get(&leaf.field), Some(Known::Remembered(_, returned)) if returned == NOTHING)
    }

    /// For a field whose declared value is not known at present.
    pub fn keep(&mut self, leaf: &Leaf) {
        let first = match self.origin {
            Origin::Record => None,
            _ if leaf.has_write_only() && self.assumes(leaf) => Some(Known::Assumed(NOTHING.into())),
            _ => Some(Known::Unknown),
        };
        self.note(leaf, self.earlier.get(&leaf.field).cloned().or(first));
    }

    /// Whether a field that has left the spec has been set back to its default already.
    pub fn is_reset(&mut self, leaf: &Leaf) -> bool {
        let is_reset = self.earlier.get(&leaf.field) == Some(&Known::Reset) || self.write(leaf, NOTHING).is_some();
        self.note(leaf, is_reset.then_some(Known::Reset));
        is_reset
    }

    /// Whether the field has to be written. `has_secret` says that a Secret's revision is a part of its value.
    pub fn differs(&mut self, leaf: &Leaf, live: &Value, has_secret: bool) -> bool {
        let (context, earlier) = (self.context, self.earlier.get(&leaf.field).cloned());
        let declared = declared_hash(context, leaf, &leaf.value);
        let is_written = self.write(leaf, &declared).is_some();
        // A Secret gets a new revision when any part of it changes, which is no reason to refuse the spec for ever.
        let is_checked = !(has_secret && leaf.is_fixed());
        if !is_written && is_checked && self.is_unsent(leaf, live, &declared) {
            // This is stored before the write, so the value is sent again after a lost answer or a failure.
            let is_due = leaf.has_write_only() && !leaf.is_fixed() && earlier != Some(Known::Unknown);
            self.note(leaf, if is_due { Some(Known::Due) } else { earlier });
            return true;
        }
        if Comparison::new(context).is_same(&leaf.property, &leaf.value, live) {
            let is_assumed = leaf.has_write_only() && !is_written && matches!(earlier, None | Some(Known::Assumed(_)));
            self.note(leaf, Some(if is_assumed { Known::Assumed(declared) } else { Known::Applied(declared) }));
            return false;
        }
        let returned = live_hash(context, leaf, live);
        let remembered = Some(Known::Remembered(declared.clone(), returned.clone()));
        let known = match earlier {
            _ if earlier == remembered => earlier,
            // A create-only value may show later than the resource does.
            Some(Known::Remembered(hash, absent))
                if hash == declared && absent == NOTHING && leaf.property.is_create_only() =>
            {
                remembered.clone()
            }
            None if self.origin != Origin::Record => Some(Known::Unknown),
            earlier => self.learn(leaf, live, declared, returned).or(earlier),
        };
        let differs = known != remembered;
        self.note(leaf, known);
        differs
    }

    /// Whether the field holds an edit that the comparison may not see.
    fn is_unsent(&self, leaf: &Leaf, live: &Value, declared: &str) -> bool {
        match self.earlier.get(&leaf.field) {
            _ if self.context.claimant.observer => false,
            None if leaf.has_write_only() => !self.assumes(leaf),
            Some(Known::Assumed(hash)) if hash == NOTHING => false,
            // A create that has failed may not have come as far as this value.
            Some(known) if leaf.has_write_only() => {
                matches!(known, Known::Created(_)) || known.declared() != Some(declared)
            }
            _ if leaf.is_fixed() || declared_hash(self.context, leaf, live) == declared => false,
            // AWS may leave out a false whatever it holds, so a new one is sent once.
            None | Some(Known::Reset) => self.origin == Origin::Record && live.is_null(),
            Some(Known::Due) => true,
            Some(known) => known.declared().is_some_and(|hash| hash != declared),
        }
    }

    /// An adoption asks for the spec to be applied. A restore from a backup must not reset every password.
    fn assumes(&self, leaf: &Leaf) -> bool {
        self.origin == Origin::LostRecord || (self.origin == Origin::Adoption && leaf.is_fixed())
    }

    /// What a difference that remains after a write says about AWS's form of the value.
    fn learn(&mut self, leaf: &Leaf, live: &Value, declared: String, returned: String) -> Option<Known> {
        let (context, comparison, earlier) =
            (self.context, Comparison::new(self.context), self.earlier.get(&leaf.field));
        let (write, window) = (self.write(leaf, &declared)?, context.consistency_window);
        let age = self.request.map_or(Duration::MAX, |request| request.age);
        let is_second = earlier == Some(&Known::Returned(declared.clone(), returned.clone()));
        let has_stayed = !is_second && matches!(write, Write::Update { before } if before == returned);
        let as_if_edited = Warnings::between(context, &leaf.property, &leaf.value, live);
        if comparison.contradicts(&leaf.property, &leaf.value, live, has_stayed)
            || !as_if_edited.widens_access.is_empty()
            || as_if_edited.lifts_protection
        {
            return None;
        }
        let is_certain = match write {
            Write::Create if leaf.property.is_create_only() => true,
            // No second write can tell, so only a read soon after the create counts.
            Write::Create if leaf.is_fixed() && age > window.max(Duration::from_secs(60)) => return None,
            Write::Create if leaf.is_fixed() => true,
            // A second write would take away what AWS has added, or fail.
            Write::Create => {
                age < window / 5 && comparison.allowing_additions().is_same(&leaf.property, &leaf.value, live)
            }
            Write::Update { .. } if has_stayed && !may_mean(earlier, leaf, live, &declared) => return None,
            Write::Update { .. } => is_second,
        };
        if is_second && age < window / 10 {
            self.is_settling = true;
            return None;
        }
        Some(if is_certain { Known::Remembered(declared, returned) } else { Known::Returned(declared, returned) })
    }

    fn write(&self, leaf: &Leaf, declared: &str) -> Option<Write<'_>> {
        let has_succeeded = |operation| self.request.is_some_and(|request| has_succeeded(request, operation));
        match (self.earlier.get(&leaf.field), self.sent.get(&leaf.field)) {
            (_, Some((hash, before))) if hash == declared && has_succeeded(Operation::Update) => {
                Some(Write::Update { before })
            }
            // The resource exists, so it has its create-only values, however its create has ended.
            (Some(Known::Created(hash)), _) if hash == declared => {
                (leaf.is_fixed() || has_succeeded(Operation::Create)).then_some(Write::Create)
            }
            _ => None,
        }
    }

    fn note(&mut self, leaf: &Leaf, known: Option<Known>) {
        self.known.extend(known.map(|known| (leaf.field.clone(), known)));
    }
}

pub fn has_succeeded(request: &Request, operation: Operation) -> bool {
    matches!(request.state, State::Succeeded) && request.operation == Some(operation)
}

/// Whether a value that a write has left as it was can still be AWS's form of the declared one.
fn may_mean(earlier: Option<&Known>, leaf: &Leaf, live: &Value, declared: &str) -> bool {
    let is_arn = |value: &Value| value.as_str().is_some_and(Arn::is_arn);
    let letters = |value: &Value| as_text(value).to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    match earlier {
        // AWS has shown this very value before, so the write has not taken effect.
        Some(Known::Applied(hash)) if hash == declared => false,
        Some(known) if known.declared() == Some(declared) => true,
        Some(Known::Unknown) => true,
        _ if is_empty(live) || letters(&leaf.value) == letters(live) => true,
        // An alias may have taken the place of the ARN that it stands for.
        None | Some(Known::Applied(_)) => is_arn(live) && !is_arn(&leaf.value) && leaf.value != "",
        Some(_) => false,
    }
}

/// A note that cannot be read counts as empty.
fn parse<T: DeserializeOwned + Default>(context: &Context, key: &str) -> T {
    context.memory.notes.get(key).and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

/// It changes with the order of any list that is not known to be a set.
fn declared_hash(context: &Context, leaf: &Leaf, value: &Value) -> String {
    hash(&Comparison::new(context).canonical(&leaf.property, value, &[Order::IsFree]))
}

fn live_hash(context: &Context, leaf: &Leaf, value: &Value) -> String {
    let canonical = || Comparison::new(context).canonical(&leaf.property, value, &[Order::IsFree, Order::Unknown]);
    if is_empty(value) { NOTHING.into() } else { hash(&canonical()) }
}

fn hash(value: &Value) -> String {
    short_hash(&[&value.to_string()], 16)
}
