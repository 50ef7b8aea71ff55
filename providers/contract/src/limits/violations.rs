//! The ways in which a spec breaks the limits, and which writes each of them stops.

use windlass_crds::config::Allow;

use crate::{Change, Claimant, Effect, Error, OWNER_TAG, Plan, Reason};

/// What the limits make of one object's spec.
#[derive(Default)]
pub struct Limits {
    pub(super) violations: Vec<Violation>,
    /// The field that holds a required permissions boundary, and the refusal to adopt a resource without it.
    pub(super) boundary: Option<(&'static str, Error)>,
}

pub(super) struct Violation {
    pub error: Error,
    /// The field that breaks the limit, if an edit can give that field to a resource that exists.
    pub part: Option<String>,
}

impl Violation {
    /// For a field that the cloud writes whole. Any edit of the top-level field of `path` is refused.
    pub fn within(error: Error, path: &str) -> Self {
        Self { error, part: path.split('.').next().map(String::from) }
    }
}

pub(super) fn refusal(config: &str, what: &str, remedy: &str) -> Error {
    Error::terminal(Reason::NotAllowed, format!("ProviderConfig {config} does not allow {what}. {remedy}"))
}

/// The empty region, which a global kind has, is always allowed.
pub fn check_region(config: &str, allow: &Allow, region: &str) -> Result<(), Error> {
    match &allow.regions {
        Some(regions) if !region.is_empty() && !regions.iter().any(|allowed| allowed == region) => {
            let remedy = format!("Its spec.allow.regions is [{}]. Use one of those", regions.join(", "));
            Err(refusal(config, &format!("the region {region}"), &remedy).with_field("region"))
        }
        _ => Ok(()),
    }
}

impl Limits {
    /// Each way in which the spec breaks a limit. Any of them stops a create.
    pub fn violations(&self) -> Vec<Error> {
        self.violations.iter().map(|violation| violation.error.clone()).collect()
    }

    /// Why the resource with this owner tag may not be adopted. The renaming of an object is not an adoption.
    pub fn against_adoption<Step>(&self, claimant: &Claimant, mark: Option<&str>, plan: &Plan<Step>) -> Vec<Error> {
        if is_renamed(claimant, mark) {
            return vec![];
        }
        // The boundary would take away the rights of whoever uses the role now.
        let unbounded = self.missing_boundary(plan).map(|(_, error)| error.clone());
        self.violations().into_iter().chain(unbounded).collect()
    }

    /// Refuses a plan that gives an existing resource a part that breaks a limit, and puts a missing boundary first.
    pub fn check_changes<Step>(&self, claimant: &Claimant, plan: &mut Plan<Step>) -> Result<(), Error> {
        let is_new = |part: &String| plan.changes.iter().any(|change| introduces(claimant, change, part));
        if let Some(violation) = self.violations.iter().find(|violation| violation.part.as_ref().is_some_and(is_new)) {
            return Err(violation.error.clone());
        }
        // A role that lacks its boundary gains no right and no principal until it has the boundary.
        if let Some((field, _)) = self.missing_boundary(plan) {
            for change in plan.changes.iter_mut().filter(|it| it.effect == Effect::Update && it.key != *field) {
                if change.differences.iter().any(|difference| difference.desired.is_some()) {
                    change.after([field]);
                }
            }
        }
        Ok(())
    }

    fn missing_boundary<Step>(&self, plan: &Plan<Step>) -> Option<&(&'static str, Error)> {
        let differs =
            |field: &str| plan.changes.iter().flat_map(|change| &change.differences).any(|it| it.field == field);
        self.boundary.as_ref().filter(|(field, _)| differs(field))
    }
}

/// Whether the resource only passes from one object of this namespace to another.
fn is_renamed(claimant: &Claimant, mark: Option<&str>) -> bool {
    mark.is_some_and(|mark| claimant.owner.shares_namespace_with(mark))
}

/// Whether the change sets this field, or creates or adopts the part that has the field.
fn introduces<Step>(claimant: &Claimant, change: &Change<Step>, field: &str) -> bool {
    let part = field.rsplit_once('.').map_or(field, |(part, _)| part);
    let owner_tag = format!("{part}.tags.{OWNER_TAG}");
    change.differences.iter().any(|difference| {
        let adopts = difference.field == owner_tag && !is_renamed(claimant, difference.actual.as_deref());
        let sets_it = difference.field == field || difference.field.split('.').next() == Some(field);
        adopts || (difference.desired.is_some() && (sets_it || change.key == part))
    })
}
