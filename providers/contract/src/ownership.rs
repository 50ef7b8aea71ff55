//! Whose a resource is.

use crate::{Error, short_hash};

pub const OWNER_TAG: &str = "windlass.dev/owner";

/// The longest `<kind>/<namespace>/<name>`. With an installation id it fits a 256-character tag value.
const MAX_OBJECT_PART: usize = 200;
const HASH_DIGITS: usize = 16;

/// The value of the owner tag: `<installation>/<kind>/<namespace>/<name>`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Owner {
    installation: String,
    object: String,
}

impl Owner {
    pub fn new(installation: &str, kind: &str, namespace: &str, name: &str) -> Self {
        let mut object = format!("{kind}/{namespace}/{name}");
        if object.len() > MAX_OBJECT_PART {
            // No object's name holds a plus, so a shortened mark cannot equal a whole one.
            let start: String = object.chars().take(MAX_OBJECT_PART - HASH_DIGITS - 1).collect();
            object = format!("{start}+{}", short_hash(&[&object], HASH_DIGITS));
        }
        Self { installation: installation.into(), object }
    }

    pub fn mark(&self) -> String {
        format!("{}/{}", self.installation, self.object)
    }

    /// The end that this object's mark has in every installation.
    pub fn suffix(&self) -> String {
        format!("/{}", self.object)
    }

    /// The installation that left `mark`, if it did so for an object of this kind, namespace and name.
    fn twin_installation<'a>(&self, mark: &'a str) -> Option<&'a str> {
        mark.split_once('/').filter(|(_, object)| *object == self.object).map(|(installation, _)| installation)
    }
}

/// An object, with every right that it has to a resource.
#[derive(Clone, Debug, Default)]
pub struct Claimant {
    pub owner: Owner,
    /// The object only watches, which needs no ownership.
    pub observer: bool,
    /// Its policies do not let it write the tag that a take-over needs.
    pub lacks_update: bool,
    pub adopts_unowned: bool,
    pub adopts_from: Option<String>,
    pub takes_over_from: Vec<String>,
    pub config_name: String,
    pub config_allows_adoption: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Ours,
    /// It may be taken over, by putting the owner tag on it before anything else.
    Adoptable,
    Refused(Error),
}

impl Claimant {
    /// Judges the resource described as `what` by its owner tag. `recorded` says that the object's
    /// record names this very resource.
    pub fn judge(&self, what: &str, mark: Option<&str>, recorded: bool) -> Verdict {
        match self.by_rights(what, mark, recorded) {
            Verdict::Adoptable if self.lacks_update => Verdict::Refused(Error::terminal(
                if mark.is_some() { "OwnedByAnother" } else { "NotOwned" },
                format!("taking over {what} writes its owner tag. Add Update to spec.managementPolicies"),
            )),
            verdict => verdict,
        }
    }

    fn by_rights(&self, what: &str, mark: Option<&str>, recorded: bool) -> Verdict {
        let Some(mark) = mark else {
            if recorded {
                return Verdict::Ours;
            }
            let cause = format!("{what} already exists and was not made by this object");
            return self.adoption("NotOwned", &cause, self.adopts_unowned, "set spec.adoptionPolicy: IfUnowned");
        };
        if mark == self.owner.mark() {
            return Verdict::Ours;
        }
        let twin = self.owner.twin_installation(mark);
        if twin.is_some_and(|installation| self.takes_over_from.iter().any(|named| named == installation)) {
            return Verdict::Adoptable;
        }
        let cause = format!("{what} is owned by {mark}");
        match twin {
            // No annotation will do here: two clusters fed the same Git would both carry it.
            Some(installation) => Verdict::Refused(Error::terminal(
                "OwnedByAnother",
                format!(
                    "{cause}, this object's twin in another installation. \
                     To take it over, stop that installation and run this one with --take-over-from {installation}"
                ),
            )),
            None => {
                let remedy = format!("add the annotation windlass.dev/adopt-from: {mark}");
                self.adoption("OwnedByAnother", &cause, self.adopts_from.as_deref() == Some(mark), &remedy)
            }
        }
    }

    fn adoption(&self, reason: &'static str, cause: &str, asked: bool, how_to_ask: &str) -> Verdict {
        let how_to_allow = format!("set spec.allow.adoption: true on ProviderConfig {}", self.config_name);
        let remedy = match (asked, self.config_allows_adoption) {
            (true, true) => return Verdict::Adoptable,
            (true, false) => how_to_allow,
            (false, true) => how_to_ask.to_owned(),
            (false, false) => format!("{how_to_ask} and {how_to_allow}"),
        };
        Verdict::Refused(Error::terminal(reason, format!("{cause}. To take it over, {remedy}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claimant() -> Claimant {
        Claimant {
            owner: Owner::new("here", "Bucket", "web", "site"),
            config_name: "main".into(),
            ..Default::default()
        }
    }

    fn refusal(verdict: Verdict) -> Error {
        match verdict {
            Verdict::Refused(error) => error,
            other => panic!("not refused: {other:?}"),
        }
    }

    #[test]
    fn our_mark_or_our_record_makes_it_ours() {
        assert_eq!(claimant().judge("it", Some("here/Bucket/web/site"), false), Verdict::Ours);
        assert_eq!(claimant().judge("it", None, true), Verdict::Ours);
    }

    #[test]
    fn another_mark_outweighs_our_record() {
        assert_eq!(refusal(claimant().judge("it", Some("here/Bucket/web/old"), true)).reason, "OwnedByAnother");
    }

    #[test]
    fn a_refusal_names_only_what_is_missing() {
        let message = |adopts_unowned, config_allows_adoption| {
            refusal(Claimant { adopts_unowned, config_allows_adoption, ..claimant() }.judge("it", None, false)).message
        };
        let names = |message: String| (message.contains("adoptionPolicy"), message.contains("allow.adoption"));
        assert_eq!(names(message(false, false)), (true, true));
        assert_eq!(names(message(true, false)), (false, true));
        assert_eq!(names(message(false, true)), (true, false));
    }

    #[test]
    fn adopt_from_takes_the_named_owner_only() {
        let old = "here/Bucket/web/old";
        let heir = Claimant {
            adopts_from: Some(old.into()),
            adopts_unowned: true,
            config_allows_adoption: true,
            ..claimant()
        };
        assert_eq!(heir.judge("it", Some(old), false), Verdict::Adoptable);
        assert_eq!(refusal(heir.judge("it", Some("here/Bucket/web/other"), false)).reason, "OwnedByAnother");
    }

    #[test]
    fn a_twin_is_taken_over_by_the_flag_alone() {
        let twin = "there/Bucket/web/site";
        let annotated = Claimant { adopts_from: Some(twin.into()), config_allows_adoption: true, ..claimant() };
        assert!(refusal(annotated.judge("it", Some(twin), false)).message.ends_with("--take-over-from there"));

        let recovering = Claimant { takes_over_from: vec!["there".into()], ..claimant() };
        assert_eq!(recovering.judge("it", Some(twin), false), Verdict::Adoptable);
        assert_eq!(refusal(recovering.judge("it", Some("there/Bucket/web/other"), false)).reason, "OwnedByAnother");
    }

    #[test]
    fn long_names_get_marks_that_fit_a_tag_and_still_differ() {
        let mark = |last: &str| Owner::new(&"i".repeat(36), "Bucket", "web", &("n".repeat(252) + last)).mark();
        assert_eq!(mark("a").len(), 237);
        assert_ne!(mark("a"), mark("b"));
    }
}
