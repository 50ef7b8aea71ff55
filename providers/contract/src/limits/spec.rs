//! Compares a spec with the limits, and adds the enforced tags and the required permissions boundary to it.

use serde_json::{Value, json};
use windlass_crds::config::Allow;
use windlass_crds::limited::Limited;

use super::fields::{self, Conflict};
use super::names::check_started_name;
use super::violations::{Limits, Violation, check_region, refusal};
use crate::Error;
use crate::references::is_unresolved;
use crate::tags::Tags;

/// Whoever can write a permissions boundary can lift it. `name` is that of a policy in `account`.
pub fn refuse_boundary_itself(config: &str, boundary: &str, account: &str, name: &str) -> Result<(), Error> {
    // A policy's name is unique in its account, whatever its path and its case.
    let has_name = boundary.rsplit('/').next().is_some_and(|last| last.eq_ignore_ascii_case(name));
    if !has_name || boundary.split(':').nth(4) != Some(account) {
        return Ok(());
    }
    let remedy = "Choose another name, or manage it through a ProviderConfig without spec.allow.permissionsBoundary";
    Err(refusal(config, &format!("changes to the permissions boundary {boundary}"), remedy))
}

/// One spec on its way through the limits of the ProviderConfig `config`.
pub struct Check<'a> {
    pub config: &'a str,
    pub limited: Limited,
    pub for_provider: &'a mut Value,
    pub limits: Limits,
}

impl Check<'_> {
    /// Notes a failed check that is about the resource as a whole.
    pub fn note(&mut self, checked: Result<(), Error>) {
        self.limits.violations.extend(checked.err().map(|error| Violation { error, part: None }));
    }

    pub fn replica_regions(&mut self, allow: &Allow) {
        for field in self.limited.replicas {
            let replicas = self.for_provider[field].as_array().into_iter().flatten();
            for region in replicas.filter_map(|replica| replica["region"].as_str()) {
                let Err(error) = check_region(self.config, allow, region) else { continue };
                // This is the key of the change that adds the replica.
                let part = Some(format!("{field}/{region}"));
                self.limits.violations.push(Violation { error: error.at(field), part });
            }
        }
        for path in self.limited.regions {
            for (field, region) in fields::find(self.for_provider, path) {
                let known = region.as_str().filter(|region| !is_unresolved(region));
                let error = known.and_then(|region| check_region(self.config, allow, region).err());
                self.limits.violations.extend(error.map(|error| Violation::within(error.at(&field), path)));
            }
        }
    }

    /// `given` is what [`super::given_part`] returns.
    pub fn names(&mut self, given: Option<String>, object_name: &str, check: impl Fn(&str) -> Result<(), Error>) {
        let starts = self.limited.name_starts;
        let check = |name: &str| check_started_name(starts, name, &check);
        let default_name = given.is_none().then_some(object_name);
        if let Some(name) = given.filter(|_| !self.limited.has_exempt_name) {
            let source = "the object's name, or its annotation crossplane.io/external-name";
            self.note(check(&name).map_err(|error| Error { message: format!("{error}, as {source}"), ..error }));
        }
        if let Some(field) = self.limited.name {
            let error = self.for_provider[field].as_str().or(default_name).and_then(|name| check(name).err());
            // Some resources can be renamed.
            self.limits.violations.extend(error.map(|error| Violation::within(error.at(field), field)));
        }
        for path in self.limited.part_names {
            for (field, name) in fields::find(self.for_provider, path) {
                let error = name.as_str().and_then(|name| check(name).err()).map(|error| error.at(&field));
                self.limits.violations.extend(error.map(|error| Violation { error, part: Some(field) }));
            }
        }
        for (field, start) in self.limited.member_names {
            for name in self.for_provider[field].as_array().into_iter().flatten().filter_map(Value::as_str) {
                let Err(error) = check(name.strip_prefix(start).unwrap_or(name)) else { continue };
                let error = Error { message: format!("{error}, after {start}"), ..error }.at(field);
                // This is the key of the change that adds the member.
                self.limits.violations.push(Violation { error, part: Some(format!("{field}/{name}")) });
            }
        }
    }

    /// Returns whether it has changed the spec.
    pub fn tags(&mut self, enforced: &Tags) -> bool {
        let (Limited { tags, launch_tags, .. }, mut is_rewritten) = (self.limited, false);
        let config = self.config;
        let refuse = |conflict: &Conflict| {
            let remedy = format!("Its spec.enforcedTags sets it to {}. Remove the tag here", conflict.value);
            refusal(config, &format!("another value for the tag {}", conflict.key), &remedy)
        };
        for path in self.limited.tag_lists {
            for (field, tag) in fields::find(self.for_provider, path) {
                let as_map = json!({(tag["key"].as_str().unwrap_or_default()): tag["value"]});
                let errors = fields::conflicts(&as_map, enforced).into_iter().map(|it| refuse(&it).at(&field));
                self.limits.violations.extend(errors.map(|error| Violation::within(error, path)));
            }
        }
        for path in ["tags"].iter().chain(tags).chain(launch_tags) {
            for (field, declared) in fields::find(self.for_provider, path) {
                for conflict in fields::conflicts(declared, enforced) {
                    let field = format!("{field}.{}", conflict.declared_key);
                    let error = refuse(&conflict).at(&field);
                    let part = launch_tags.contains(path).then_some(field);
                    if part.is_none() {
                        conflict.overrule(declared);
                        is_rewritten = true;
                    }
                    self.limits.violations.push(Violation { error, part });
                }
            }
        }
        is_rewritten
    }

    /// Returns whether it has changed the spec. No resource may keep another boundary, so that is an error.
    pub fn boundary(&mut self, required: &str) -> Result<bool, Error> {
        let (Some(field), Some(spec)) = (self.limited.boundary, self.for_provider.as_object_mut()) else {
            return Ok(false);
        };
        let declared = spec.insert(field.into(), required.into());
        let remedy = format!("It puts {required} on every role and user. Remove this field");
        let another = refusal(self.config, "another permissions boundary", &remedy).at(field);
        match declared.as_ref().and_then(Value::as_str) {
            Some("") => self.note(Err(another)),
            // The declared boundary may be the stricter one, so replacing it could widen access.
            Some(arn) if arn != required && !is_unresolved(arn) => return Err(another),
            _ => {}
        }
        let remedy = format!("Have an administrator put {required} on it first");
        let unbounded =
            refusal(self.config, "the adoption of a role or a user without its permissions boundary", &remedy);
        self.limits.boundary = Some((field, unbounded));
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Claimant, Effect, OWNER_TAG, Owner, Plan, diff};

    const BOUNDARY: &str = "arn:aws:iam::1:policy/teams/boundary";
    const LIMITED: Limited = Limited {
        part_names: &["groups.externalName"],
        member_names: &[("aliases", "alias/")],
        launch_tags: &["instanceTags"],
        boundary: Some("boundary"),
        ..Limited::USUAL
    };

    fn check(for_provider: &mut Value) -> Check<'_> {
        Check { config: "teams", limited: LIMITED, for_provider, limits: Limits::default() }
    }

    /// Whether a plan of one change, to a resource that is ours, is refused.
    fn refuses(limits: &Limits, key: &str, field: &str, actual: Option<&str>) -> bool {
        let claimant = Claimant { owner: Owner::new("here", "Kind", "shop", "new"), ..Default::default() };
        let mut plan = Plan::default();
        plan.push(Effect::Update, key, diff::one(field, actual, Some("value")), ());
        limits.check_changes(&claimant, &mut plan).is_err()
    }

    #[test]
    fn a_part_with_a_refused_name_can_be_edited_but_not_created_or_adopted() {
        let mut spec = json!({"groups": [{"name": "web", "externalName": "blog-web"}]});
        let mut check = check(&mut spec);
        check.names(None, "any", |name| Err(refusal("teams", name, "")));
        let (limits, owner_tag) = (&check.limits, format!("groups.web.tags.{OWNER_TAG}"));
        assert!(refuses(limits, "groups.web", "groups.web", None));
        assert!(refuses(limits, "groups.web.tags", &owner_tag, Some("here/Kind/blog/old")));
        assert!(!refuses(limits, "groups.web.tags", &owner_tag, Some("here/Kind/shop/old")));
        assert!(!refuses(limits, "groups.web.healthCheck", "groups.web.healthCheck.path", None));
    }

    #[test]
    fn a_member_with_a_refused_name_can_stay_but_not_be_added() {
        let mut spec = json!({"aliases": ["alias/shop-data", "alias/blog-data"]});
        let mut check = check(&mut spec);
        check.names(
            None,
            "any",
            |name| if name.starts_with("shop-") { Ok(()) } else { Err(refusal("teams", name, "")) },
        );
        assert_eq!(check.limits.violations().len(), 1);
        assert!(refuses(&check.limits, "aliases/alias/blog-data", "aliases", None));
        assert!(!refuses(&check.limits, "aliases/alias/shop-data", "aliases", None));
    }

    #[test]
    fn a_name_is_checked_where_it_comes_from_and_after_the_start_that_the_cloud_requires() {
        let limited = Limited { name: Some("name"), name_starts: &["alias/"], ..Limited::USUAL };
        let limits = |limited, mut spec: Value, given: Option<&str>| {
            let mut check = Check { limited, ..check(&mut spec) };
            let has_prefix = |name: &str| if name.starts_with("shop-") { Ok(()) } else { Err(refusal("c", name, "")) };
            check.names(given.map(String::from), "object", has_prefix);
            check.limits
        };
        let passes = |spec, given| limits(limited, spec, given).violations.is_empty();
        assert!(passes(json!({"name": "alias/shop-a"}), None) && passes(json!({}), Some("shop-a")));
        assert!(!passes(json!({"name": "alias/a"}), None) && !passes(json!({}), Some("a")) && !passes(json!({}), None));
        assert!(refuses(&limits(limited, json!({"name": "blog-a"}), None), "update", "name", Some("shop-a")));
        let exempt = Limited { has_exempt_name: true, ..Limited::USUAL };
        assert!(limits(exempt, json!({}), Some("prod")).violations.is_empty());
    }

    #[test]
    fn a_list_gains_no_other_region_and_no_other_value_of_an_enforced_tag() {
        let mut spec = json!({"replicas": [{"region": "a"}, {"region": "b"}], "launch": {"tags": [{"key": "Cost", "value": "x"}]}});
        let limited = Limited { regions: &["replicas.region"], tag_lists: &["launch.tags"], ..Limited::USUAL };
        let mut check = Check { limited, ..check(&mut spec) };
        check.replica_regions(&Allow { regions: Some(vec!["a".into()]), ..Default::default() });
        assert!(!check.tags(&Tags::from([("cost".into(), "shop".into())])));
        let fields = check.limits.violations().into_iter().map(|error| error.field.unwrap().to_string());
        assert_eq!(fields.collect::<Vec<_>>(), ["replicas.1.region", "launch.tags.0"]);
        let edits = ["replicas", "replicas.1.region", "launch.tags", "launchMode"];
        assert_eq!(edits.map(|field| refuses(&check.limits, "update", field, None)), [true, true, true, false]);
    }

    #[test]
    fn launch_tags_are_never_rewritten_and_take_no_new_conflict() {
        let mut spec = json!({"tags": {"cost": "blog"}, "instanceTags": {"cost": "blog"}});
        let mut check = check(&mut spec);
        assert!(check.tags(&Tags::from([("cost".into(), "shop".into())])));
        assert!(refuses(&check.limits, "imageId", "instanceTags.cost", None));
        assert!(!refuses(&check.limits, "imageId", "imageId", None));
        assert!(!refuses(&check.limits, "tags", "tags.cost", Some("blog")));
        assert_eq!(spec, json!({"tags": {"cost": "shop"}, "instanceTags": {"cost": "blog"}}));
    }

    #[test]
    fn a_role_without_its_boundary_gains_nothing_and_is_not_adopted() {
        assert!(check(&mut json!({"boundary": "arn:aws:iam::1:policy/other"})).boundary(BOUNDARY).is_err());
        let mut spec = json!({});
        let mut check = check(&mut spec);
        assert_eq!(check.boundary(BOUNDARY), Ok(true));
        let mut plan = Plan::default();
        plan.push(Effect::Update, "boundary", diff::one("boundary", None, Some(BOUNDARY)), ());
        plan.push(Effect::Update, "trust", diff::one("trust", Some("admins"), Some("shop")), ());
        plan.push(Effect::Update, "policies/admin", diff::one("policies", Some("admin"), None), ());
        assert_eq!(check.limits.against_adoption(&Claimant::default(), None, &plan).len(), 1);
        check.limits.check_changes(&Claimant::default(), &mut plan).unwrap();
        assert_eq!(plan.changes.iter().map(|change| change.needs.len()).collect::<Vec<_>>(), [0, 1, 0]);
        assert_eq!(spec, json!({"boundary": BOUNDARY}));
    }

    #[test]
    fn a_boundary_is_known_by_its_account_and_name() {
        let is_refused = |account, name| refuse_boundary_itself("teams", BOUNDARY, account, name).is_err();
        assert_eq!(
            [is_refused("1", "Boundary"), is_refused("2", "boundary"), is_refused("1", "teams")],
            [true, false, false]
        );
    }
}
