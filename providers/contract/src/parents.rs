//! The parents of a resource: what it attaches to, writes into or passes on.

use std::collections::{BTreeMap, BTreeSet};

use async_trait::async_trait;
use serde_json::{Value, json};
use windlass_crds::reference::{Reference, Relation};

use crate::references::{holders, is_unresolved, items};
use crate::{Change, Difference, Effect, Error, Reason, Result};

/// On a generated object: [`Served`], as JSON.
pub const SERVES: &str = "windlass.dev/serves";

/// The namespaces that a generated object works for, each with the ids that it has asked for.
pub type Served = BTreeMap<String, BTreeSet<String>>;

#[derive(Clone, Debug)]
pub struct Parent {
    pub reference: &'static Reference,
    /// As the spec spells it.
    pub id: String,
}

/// What a read of a parent has shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParentOwner {
    /// It does not exist, or does not show yet.
    Missing,
    /// It is there for everybody, as the cloud's own policies are.
    Public,
    /// Its owner tag, or that of the resource which the cloud has made it for.
    Marked(String),
    /// It has no owner tag, or is in another account. An object's record may still name it.
    Unmarked(Identity),
    /// Like [`Self::Unmarked`], but it is there for everybody unless an object owns it. That object is also found by
    /// its ARN and its [`identifiers`].
    Unclaimed(Identity),
    /// Its reader knows of no owner. [`ParentFinder::find_generated`] may know one.
    Unmanaged,
    /// A resource of a generated kind that does not show. An object's record may still name it.
    Absent(Identity),
}

/// A resource as the record of its owner would have it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub kind: &'static str,
    /// `None` for a name that is the same in every account.
    pub account: Option<String>,
    /// Empty for a name that is the same in every region.
    pub region: String,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    /// A write depends on the answer.
    Now,
    /// The answer only decides about a Warning, so an earlier one will do.
    Recent,
}

/// Says whether a generated kind, such as `Topic.sns`, is in use. No object owns a resource of any other.
pub type IsServed<'a> = &'a (dyn Fn(&str) -> bool + Sync);

#[async_trait]
pub trait ParentFinder: Sync {
    /// Reads the owner tag of a resource that a spec in `region` names. A failed read is an error, never "no tag".
    async fn find(&self, parent: &Parent, region: &str, freshness: Freshness) -> Result<ParentOwner>;

    /// Each public DNS zone of the account that answers for one of these names, with that name.
    async fn zones_holding(&self, _domains: &[String]) -> Result<Vec<(String, Parent)>> {
        Ok(vec![])
    }

    /// Like [`Self::find`], for a parent that has no parent type, or for which that has answered `Unmanaged`.
    async fn find_generated(&self, _: &Parent, _region: &str, _: Freshness, _: IsServed<'_>) -> Result<ParentOwner> {
        Ok(ParentOwner::Unmanaged)
    }

    /// If the cloud makes resources of this kind as parts of others, how [`Self::find`] reads the owner of one.
    /// The path names the fact that holds its id. Without that fact, the id is its name.
    fn as_part(&self, kind: &str) -> Option<&'static Reference>;
}

/// Every spelling by which a field can name the resource with these facts, for a kind that reports them.
pub fn identifiers(facts: &Value) -> impl Iterator<Item = &str> {
    facts["identifiers"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// The id in a field's value. A launch template's comes with a version.
pub fn id_in(value: &Value) -> Option<&str> {
    value.as_str().or(value["id"].as_str()).filter(|id| !id.is_empty() && !is_unresolved(id))
}

/// Each parent that the spec names, once for each field.
pub fn named_in(references: &'static [Reference], for_provider: &Value) -> Vec<Parent> {
    let (mut for_provider, mut parents) = (for_provider.clone(), Vec::new());
    for reference in references.iter().filter(|reference| reference.relation != Relation::Mention) {
        let field = reference.field();
        let is_field = |key: &str| field.strip_prefix('*').map_or(key == field, |end| key.ends_with(end));
        let fields = holders(&mut for_provider, reference).into_iter().flat_map(|holder| holder.iter());
        let values = fields.filter(|(key, _)| is_field(key)).flat_map(|(_, value)| items(value.clone()));
        let ids: BTreeSet<String> = values.filter_map(|value| id_in(&value).map(String::from)).collect();
        parents.extend(ids.into_iter().map(|id| Parent { reference, id }));
    }
    parents
}

/// The value of [`SERVES`] for a spec that was made from what each of these namespaces has asked for.
pub fn serves<'a>(
    references: &'static [Reference],
    for_provider: &Value,
    requests: impl IntoIterator<Item = (&'a str, Value)>,
) -> String {
    let (parents, mut served) = (named_in(references, for_provider), Served::new());
    for (namespace, request) in requests {
        let named = parents.iter().filter(|parent| !holding(&request, &|text| text == parent.id).is_empty());
        served.entry(namespace.into()).or_default().extend(named.map(|parent| parent.id.clone()));
    }
    json!(served).to_string()
}

impl Parent {
    pub fn unknown_type(&self) -> Error {
        let type_ = self.reference.parent_type;
        Error::terminal(Reason::InternalError, format!("the owner of a {type_} cannot be read; report it as a bug"))
    }

    /// Whether a change of an existing resource needs the consent of the parent's owner.
    /// `is_repair` says that it only undoes drift.
    pub fn is_written_by<Step>(&self, change: &Change<Step>, is_repair: bool) -> bool {
        // The claim of a generated kind sends the spec's write-only values too.
        let is_update =
            change.effect == Effect::Update || (change.effect == Effect::Claim && self.reference.inferred.is_some());
        if !is_update || change.key == "tags" {
            return false;
        }
        let differences = &change.differences;
        // A generated kind cannot tell which edits are harmless. Even the removal of a field may widen access.
        if self.reference.inferred.is_some() {
            let is_inside = self.reference.relation == Relation::Inside;
            let is_tag = |it: &Difference| it.field.split('.').next() == Some("tags");
            let writes = |it: &Difference| if is_inside { !is_tag(it) } else { self.is_sent_by(it) };
            return differences.is_empty() || differences.iter().any(writes);
        }
        if self.reference.relation != Relation::Inside {
            return differences.iter().any(|it| self.is_added_by(it) || self.may_hide_in(&change.key, it));
        }
        // What is missing may have been taken away by the parent's owner, so a repair does not put it back.
        let is_harmless = |it: &Difference| it.desired.is_none() || (is_repair && it.actual.is_some());
        change.widens_access.is_some() || differences.is_empty() || !differences.iter().all(is_harmless)
    }

    /// Whether a difference sets the parent's field. Its value may not show, if the cloud never returns it.
    fn is_sent_by(&self, Difference { field, desired, .. }: &Difference) -> bool {
        let steps =
            || field.split('.').filter(|step| step.parse::<usize>().is_err()).zip(self.reference.path.split('.'));
        let is_beside = steps().take(1).all(|(one, other)| one == other);
        let is_its_field = steps().all(|(one, other)| one == other);
        desired.as_ref().is_some_and(|desired| is_its_field || (is_beside && desired.contains(&self.id)))
    }

    /// A kind may show another spelling than the spec's, so this goes by the last part of the id, in any case.
    fn is_added_by(&self, difference: &Difference) -> bool {
        let name = self.id.rsplit(['/', ':']).next().unwrap_or_default().to_lowercase();
        let names_it = |text: &str| text.to_lowercase().rsplit(['/', ':', ' ']).next() == Some(&name);
        let uses = |side: &Option<String>| {
            let Some(text) = side else { return BTreeSet::new() };
            let parsed = serde_json::from_str(text).ok().filter(|it: &Value| it.is_object() || it.is_array());
            holding(&parsed.unwrap_or_else(|| json!(text)), &names_it)
        };
        !uses(&difference.desired).is_subset(&uses(&difference.actual))
    }

    /// A new child, such as `listeners.80`, is shown without its fields.
    fn may_hide_in(&self, key: &str, difference: &Difference) -> bool {
        let is_child = key
            .split_once('.')
            .zip(self.reference.path.split_once('.'))
            .is_some_and(|(child, path)| child.0 == path.0 && !child.1.contains(['.', '/']) && path.1.contains('.'));
        is_child && difference.field == key && difference.actual.is_none()
    }
}

/// Each text that matches, as the smallest object that holds it. So a second use of one id differs from the first.
fn holding(value: &Value, matches: &dyn Fn(&str) -> bool) -> BTreeSet<String> {
    let (mut open, mut found) = (vec![(None, value)], BTreeSet::new());
    while let Some((holder, value)) = open.pop() {
        match value {
            Value::String(text) if matches(text) => drop(found.insert(holder.unwrap_or(value).to_string())),
            Value::Array(items) => open.extend(items.iter().map(|item| (holder, item))),
            Value::Object(fields) => open.extend(fields.values().map(|inner| (Some(value), inner))),
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use windlass_crds::aws::eks::{access_entry, addon};
    use windlass_crds::aws::load_balancer::LoadBalancer;
    use windlass_crds::aws::route53::zone;
    use windlass_crds::manifest::Managed;
    use windlass_crds::reference::Inferred;

    use super::*;
    use crate::references::unknown;
    use crate::{Plan, diff};

    fn only<K: Managed>(for_provider: Value) -> Parent {
        let [parent] = named_in(K::REFERENCES, &for_provider).try_into().unwrap();
        parent
    }

    fn writes(parent: &Parent, key: &str, actual: Value, desired: Value, is_repair: bool) -> bool {
        let mut plan = Plan::default();
        parent.is_written_by(plan.update(key, diff::between(key, &actual, &desired), ()).unwrap(), is_repair)
    }

    #[test]
    fn mentions_and_unknown_values_are_no_parents() {
        let spec = json!({
            "securityGroupIds": ["sg-1", "sg-1", unknown("id")],
            "listeners": [{"mutualAuthentication": {"trustStoreArn": "arn:store"}}],
            "attributes": {"access_logs.s3.bucket": "logs", "access_logs.s3.prefix": "p", "connection_logs.s3.bucket": ""},
        });
        let ids: Vec<_> = named_in(LoadBalancer::REFERENCES, &spec).into_iter().map(|parent| parent.id).collect();
        assert_eq!(ids, ["sg-1", "logs"]);
    }

    #[test]
    fn only_a_new_use_of_an_id_attaches() {
        let group = only::<LoadBalancer>(json!({"securityGroupIds": ["sg-1"]}));
        let edit = |actual, desired| writes(&group, "securityGroupIds", actual, desired, false);
        assert!(edit(json!(["sg-10"]), json!(["sg-1", "sg-10"])));
        assert!(!edit(json!(["sg-1"]), json!(["sg-1", "sg-2"])));

        let given = |account: &str| json!({"serviceAccount": account, "roleArn": "arn:aws:iam::1:role/Web"});
        let role = only::<addon::Object>(json!({"podIdentityAssociations": [given("a")]}));
        assert!(writes(&role, "podIdentityAssociations", json!([given("a")]), json!([given("b")]), false));
        assert!(!writes(&role, "podIdentityAssociations", json!([given("a"), given("b")]), json!([given("a")]), false));
    }

    #[test]
    fn another_spelling_and_a_new_listener_attach_too() {
        let vpc = only::<zone::Object>(json!({"vpcIds": ["arn:aws:ec2:eu-west-1:1:vpc/vpc-1"]}));
        assert!(writes(&vpc, "vpcIds", Value::Null, json!("eu-west-1/vpc-1"), true));

        let forward = json!({"forward": {"targetGroups": [{"name": "arn:x:targetgroup/web/1"}]}});
        let group = only::<LoadBalancer>(json!({"listeners": [{"defaultAction": forward}]}));
        assert!(writes(&group, "listeners.80", Value::Null, json!("HTTP"), false));
        assert!(!writes(&group, "listeners.443.certificateArns", Value::Null, json!("arn:c"), false));
    }

    #[test]
    fn a_part_of_a_parent_may_only_shrink_be_tagged_or_have_a_value_repaired() {
        let cluster = only::<access_entry::Object>(json!({"clusterName": "prod"}));
        for is_repair in [false, true] {
            assert!(writes(&cluster, "accessPolicies", Value::Null, json!("admin"), is_repair));
            assert!(!writes(&cluster, "accessPolicies", json!("admin"), Value::Null, is_repair));
            assert!(!writes(&cluster, "tags", Value::Null, json!({"a": "b"}), is_repair));
            assert_eq!(writes(&cluster, "username", json!("a"), json!("b"), is_repair), !is_repair);
        }
        let mut plan = Plan::default();
        let repair = plan.update("scope", diff::one("scope", Some("namespace"), Some("cluster")), ()).unwrap();
        repair.widens_access = Some("the whole cluster".into());
        assert!(cluster.is_written_by(repair, true));
    }

    #[test]
    fn a_generated_kind_needs_consent_for_any_edit_of_a_part_and_for_the_field_that_attaches() {
        const INFERRED: Option<Inferred> = Some(Inferred { type_name: None, is_guess: false, contested: &[] });
        const CODE: Reference = Reference { inferred: INFERRED, ..Reference::literal("code.bucket").attaches() };
        const PART: Reference = CODE.inside();
        let edits = |reference, field, actual, desired| {
            writes(&Parent { reference, id: "theirs".into() }, field, actual, desired, true)
        };
        assert!(edits(&CODE, "code.bucket", Value::Null, json!("(not shown)")));
        assert!(edits(&CODE, "code.first.bucket", json!("ours"), json!("theirs")));
        assert!(!edits(&CODE, "code.key", json!("a"), json!("b")) && !edits(&CODE, "code", json!("a"), Value::Null));
        assert!(
            edits(&PART, "conditions", json!("a"), Value::Null) && !edits(&PART, "tags.a", Value::Null, json!("b"))
        );
    }

    #[test]
    fn each_id_is_put_down_to_the_namespaces_that_asked_for_it() {
        let spec = json!({"securityGroupIds": ["sg-1", "sg-backend"]});
        let requests = [("a", json!({"groups": ["sg-1"]})), ("b", json!({"groups": ["sg-10"]}))];
        assert_eq!(serves(LoadBalancer::REFERENCES, &spec, requests), r#"{"a":["sg-1"],"b":[]}"#);
    }
}
