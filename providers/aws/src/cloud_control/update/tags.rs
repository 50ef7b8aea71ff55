//! Plans the tags of a resource whose tags can be read.

use serde_json::Value;
use windlass_contract::tags::{Retag, Tags};
use windlass_contract::{Context, Difference, OWNER_TAG, diff};

use super::patch::Patch;
use crate::cloud_control::desired::Desired;
use crate::cloud_control::fields::TAGS;
use crate::cloud_control::tagging::Tagging;

pub struct TagEdit {
    pub tagging: &'static Tagging,
    pub actual: Tags,
    pub desired: Tags,
}

impl TagEdit {
    /// Returns the edit that puts the owner tag on, and the one that sets the other tags afterwards.
    pub fn both(desired: &Desired, context: &Context, live: &Value) -> Option<(Self, Self)> {
        let type_ = desired.type_;
        let tagging = type_.tagging.as_ref().filter(|tagging| !type_.write_only.covers(&tagging.property))?;
        let actual = tagging.read(live);
        let mut result = Retag::new(context, desired.tags.as_ref(), &actual).result;
        let mut claimed = actual.clone();
        claimed.extend(result.remove_entry(OWNER_TAG).filter(|_| tagging.holds_owner));
        result.extend(claimed.get(OWNER_TAG).map(|owner| (OWNER_TAG.to_owned(), owner.clone())));
        Some((Self { tagging, actual, desired: claimed.clone() }, Self { tagging, actual: claimed, desired: result }))
    }

    pub fn differences(&self) -> Vec<Difference> {
        diff::between(TAGS, &self.actual, &self.desired)
    }

    /// Some schemas refuse an empty list of tags.
    pub fn add_to(&self, patch: &mut Patch) {
        let value = (!self.desired.is_empty()).then(|| self.tagging.write(&self.desired));
        patch.set(std::slice::from_ref(&self.tagging.property), value);
    }
}
