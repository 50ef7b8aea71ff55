//! Reads the references in a spec, and puts their values in. All of it is pure.
//!
//! A value that is not known yet is a placeholder, so that the rest of the spec can still be planned.
//! [`crate::Plan::withhold`] then takes out whatever depends on one.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Map, Value, json};
use windlass_crds::reference::{Gives, NAME, Reference, Shape, Source};

use crate::{Error, FieldPath, Reason};

/// The start of a placeholder. The digits keep it from occurring in a user's own text.
const UNRESOLVED: &str = "(unresolved~5f1c9a ";

/// One reference as the user wrote it.
#[derive(Clone, Debug)]
pub struct ReferenceQuery {
    pub reference: &'static Reference,
    pub source: &'static Source,
    pub which: ObjectSelector,
    /// `None` stands for the namespace of the object that holds the reference.
    pub namespace: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ObjectSelector {
    Name(String),
    Labels { labels: BTreeMap<String, String>, count: usize },
}

/// Whether the text holds, or was made from, a value that is not known yet.
pub fn is_unresolved(text: &str) -> bool {
    text.contains(UNRESOLVED)
}

/// A placeholder for a value that is not known yet, described as in `id of VPC main`.
pub fn unknown(what: impl std::fmt::Display) -> String {
    format!("{UNRESOLVED}{what})")
}

/// Whether `text` could turn out to be `value` once its placeholders are known.
pub fn may_become(text: &str, value: &str) -> bool {
    let Some((start, _)) = text.split_once(UNRESOLVED) else { return text == value };
    let last = text.rsplit(UNRESOLVED).next().unwrap_or_default();
    let end = last.split_once(')').map_or("", |(_, end)| end);
    value.strip_prefix(start).is_some_and(|rest| rest.ends_with(end))
}

/// The text with each placeholder as a person should read it. What follows a `#` only tells two apart.
pub fn with_unknowns_in_words(text: &str) -> String {
    let mut parts = text.split(UNRESOLVED);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |shown, part| {
        let (what, rest) = part.split_once(')').unwrap_or((part, ""));
        format!("{shown}({}, known after apply){rest}", what.split('#').next().unwrap_or_default())
    })
}

/// The fields of a spec whose values are not known yet. Their paths leave out the items of lists.
#[derive(Debug, Default)]
pub struct UnknownFields(BTreeSet<FieldPath>);

impl UnknownFields {
    pub fn of(for_provider: &Value) -> Self {
        let (mut open, mut paths) = (vec![(vec![], for_provider)], BTreeSet::new());
        while let Some((path, value)) = open.pop() {
            match value {
                Value::String(text) if is_unresolved(text) => drop(paths.insert(FieldPath::new(&path.join(".")))),
                Value::Array(items) => open.extend(items.iter().map(|item| (path.clone(), item))),
                Value::Object(fields) => {
                    open.extend(fields.iter().map(|(key, it)| ([&path[..], &[key.as_str()]].concat(), it)))
                }
                _ => {}
            }
        }
        Self(paths)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the error refuses a value, and that value may be one that is not known yet.
    pub fn may_cause(&self, error: &Error) -> bool {
        let is_about = |unknown: &FieldPath| {
            let Some(field) = &error.field else { return true };
            let mut segments = field.segments();
            field.overlaps(unknown) || unknown.segments().all(|wanted| segments.any(|segment| segment == wanted))
        };
        matches!(error.reason, Reason::InvalidSpec | Reason::RefusedByCloud) && self.0.iter().any(is_about)
    }
}

impl ReferenceQuery {
    /// The path of the field that the user wrote.
    pub fn field(&self) -> String {
        let last =
            if let ObjectSelector::Name(_) = self.which { self.reference.by_name() } else { self.reference.by_label() };
        self.reference.within().map(String::from).chain([last]).collect::<Vec<_>>().join(".")
    }

    /// The value that an object with this status gives, if it has all of it.
    pub fn value(&self, status: &Value) -> Option<Value> {
        given_by(self.source, status)
    }

    fn placeholder(&self) -> Value {
        let which = if let ObjectSelector::Name(name) = &self.which { name } else { "by label" };
        gather(self.source, |_| Some(json!(unknown(format!("{} {which}", self.source.kind))))).unwrap_or_default()
    }

    fn read(reference: &'static Reference, written: &Value) -> Option<Self> {
        let named = |source: &&Source| written["kind"].is_null() || written["kind"] == source.kind;
        let which = match written["name"].as_str() {
            Some(name) => ObjectSelector::Name(name.into()),
            None => ObjectSelector::Labels {
                labels: BTreeMap::deserialize(&written["matchLabels"]).ok()?,
                count: usize::deserialize(&written["count"]).unwrap_or(1),
            },
        };
        let namespace = written["namespace"].as_str().map(String::from);
        Some(Self { reference, source: reference.sources.iter().find(named)?, which, namespace })
    }
}

/// The value that an object with this status gives as a source, if it has all of it.
pub fn given_by(source: &Source, status: &Value) -> Option<Value> {
    let reported = |fact: &str| {
        let value = if fact == NAME { &status[fact] } else { &status["atProvider"][fact] };
        (!value.is_null()).then(|| value.clone())
    };
    let mut value = gather(source, reported)?;
    let optional = source.optional_facts.iter().filter_map(|(field, fact)| Some((field.to_string(), reported(fact)?)));
    if let Some(fields) = value.as_object_mut() {
        fields.extend(optional);
    }
    Some(value)
}

fn gather(source: &Source, fact: impl Fn(&str) -> Option<Value>) -> Option<Value> {
    match source.gives {
        Gives::Fact(name) => fact(name),
        Gives::Facts(fields) => {
            fields.iter().map(|(field, name)| Some((field.to_string(), fact(name)?))).collect::<Option<Value>>()
        }
    }
}

/// The reverse of [`fill`]: puts a reference in the place of each value for which `giver` names an object.
pub fn link(
    references: &[Reference],
    for_provider: &mut Value,
    mut giver: impl FnMut(&Reference, &Source, &Value) -> Option<String>,
) {
    for reference in references.iter().filter(|it| it.shape != Shape::Named && !it.sources.is_empty()) {
        let mut written = |value: &Value| {
            reference.sources.iter().enumerate().find_map(|(position, source)| {
                let name = giver(reference, source, value)?;
                Some(if position == 0 { json!({"name": name}) } else { json!({"kind": source.kind, "name": name}) })
            })
        };
        for holder in holders(for_provider, reference) {
            let Some(value) = holder.remove(reference.field()) else { continue };
            let is_many = reference.shape == Shape::Many;
            let (mut plain, mut linked) = (Vec::new(), Vec::<Value>::new());
            let mut values = if is_many { items(value) } else { vec![value] };
            let last_plain = values.iter().rposition(|value| reference.ordered && written(value).is_none());
            plain.extend(values.drain(..last_plain.map_or(0, |last| last + 1)));
            for value in values {
                // A list of references has each name once, whatever its kind.
                match written(&value).filter(|new| linked.iter().all(|other| other["name"] != new["name"])) {
                    Some(new) => linked.push(new),
                    None => plain.push(value),
                }
            }
            let whole = |mut values: Vec<Value>| if is_many { Some(values.into()) } else { values.pop() };
            if linked.is_empty() || !plain.is_empty() {
                holder.extend(whole(plain).map(|value| (reference.field().into(), value)));
            }
            if !linked.is_empty() {
                holder.extend(whole(linked).map(|value| (reference.by_name(), value)));
            }
        }
    }
}

/// The ids in the fields that could hold a reference, each with the usual kind for its field.
pub fn written_out(references: &[Reference], mut for_provider: Value) -> Vec<(&'static str, String)> {
    let mut ids = Vec::new();
    for reference in references.iter().filter(|reference| !reference.sources.is_empty()) {
        let values =
            holders(&mut for_provider, reference).into_iter().filter_map(|holder| holder.remove(reference.field()));
        ids.extend(
            values.flat_map(items).filter_map(|value| Some((reference.sources.first()?.kind, value.as_str()?.into()))),
        );
    }
    ids
}

/// `forProvider` with each reference replaced by what `answer` gives: a value for each object, or none yet.
pub fn fill(
    references: &'static [Reference],
    for_provider: &Value,
    mut answer: impl FnMut(&ReferenceQuery) -> Option<Vec<Value>>,
) -> Value {
    let mut filled = for_provider.clone();
    for reference in references {
        for holder in holders(&mut filled, reference) {
            fill_field(reference, holder, &mut answer);
        }
    }
    filled
}

pub(crate) fn holders<'a>(for_provider: &'a mut Value, reference: &Reference) -> Vec<&'a mut Map<String, Value>> {
    let found = reference.within().fold(vec![for_provider], |outer, step| {
        let inner = outer.into_iter().filter_map(|value| value.get_mut(step));
        inner
            .flat_map(|value| if let Value::Array(items) = value { items.iter_mut().collect() } else { vec![value] })
            .collect()
    });
    found.into_iter().filter_map(Value::as_object_mut).collect()
}

fn fill_field(
    reference: &'static Reference,
    holder: &mut Map<String, Value>,
    answer: &mut impl FnMut(&ReferenceQuery) -> Option<Vec<Value>>,
) {
    let written: Vec<_> =
        [reference.by_name(), reference.by_label()].iter().filter_map(|key| holder.remove(key)).collect();
    if written.is_empty() {
        return;
    }
    let mut values = |written: &Value| {
        let ask = ReferenceQuery::read(reference, written);
        ask.map_or(vec![], |ask| answer(&ask).unwrap_or_else(|| vec![ask.placeholder()]))
    };
    let value = match reference.shape {
        Shape::One => values(&written[0]).pop().unwrap_or_default(),
        Shape::Many => {
            let found: Vec<_> = written.into_iter().flat_map(items).flat_map(|one| values(&one)).collect();
            holder.remove(reference.field()).into_iter().chain(found).flat_map(items).collect()
        }
        Shape::Named => {
            let entries = written[0].as_object().into_iter().flatten();
            entries.filter_map(|(key, one)| Some((key.clone(), values(one).pop()?))).collect()
        }
    };
    holder.insert(reference.field().into(), value);
}

pub(crate) fn items(value: Value) -> Vec<Value> {
    if let Value::Array(items) = value { items } else { vec![value] }
}

#[cfg(test)]
mod tests {
    use windlass_crds::aws::ec2::route_table;
    use windlass_crds::aws::iam::policy;
    use windlass_crds::manifest::Managed;

    use super::*;
    use crate::{Plan, diff};

    fn by_name(ask: &ReferenceQuery) -> Option<Vec<Value>> {
        match &ask.which {
            ObjectSelector::Name(name) if name == "missing" => None,
            ObjectSelector::Name(name) => Some(vec![json!(format!("{}/{name}", ask.source.kind))]),
            ObjectSelector::Labels { count, .. } => Some((0..*count).map(|n| json!(format!("match-{n}"))).collect()),
        }
    }

    #[test]
    fn a_placeholder_may_become_anything_and_the_text_around_it_may_not() {
        let addon = format!("{}:coredns", unknown("Cluster new"));
        assert_eq!(["prod:coredns", "prod:vpc-cni"].map(|name| may_become(&addon, name)), [true, false]);
        let entry = format!("prod:{}", unknown("Role admin"));
        assert_eq!(["prod:arn:a", "test:arn:a"].map(|name| may_become(&entry, name)), [true, false]);
        assert!(may_become("a", "a") && !may_become("a", "ab"));
    }

    #[test]
    fn values_names_and_selectors_add_up_and_lists_are_entered() {
        let written = json!({
            "vpcIdRef": {"name": "main"},
            "subnetIds": ["given"],
            "subnetIdRefs": [{"name": "a"}],
            "subnetIdSelector": {"matchLabels": {"tier": "x"}, "count": 2},
            "routes": [{"target": "igw-1"}, {"targetRef": {"kind": "NATGateway", "name": "missing"}}],
        });
        let expected = json!({
            "vpcId": "VPC/main",
            "subnetIds": ["given", "Subnet/a", "match-0", "match-1"],
            "routes": [{"target": "igw-1"}, {"target": unknown("NATGateway missing")}],
        });
        assert_eq!(fill(route_table::Object::REFERENCES, &written, by_name), expected);
    }

    #[test]
    fn linking_is_undone_by_filling() {
        let plain = json!({
            "vpcId": "VPC/main",
            "subnetIds": ["given", "Subnet/a"],
            "routes": [{"target": "tgw-1"}, {"target": "NATGateway/out"}],
        });
        let mut linked = plain.clone();
        link(route_table::Object::REFERENCES, &mut linked, |_, source, value| {
            Some(value.as_str()?.strip_prefix(source.kind)?.strip_prefix('/')?.into())
        });
        let expected = json!({
            "vpcIdRef": {"name": "main"},
            "subnetIds": ["given"],
            "subnetIdRefs": [{"name": "a"}],
            "routes": [{"target": "tgw-1"}, {"targetRef": {"kind": "NATGateway", "name": "out"}}],
        });
        assert_eq!(linked, expected);
        assert_eq!(fill(route_table::Object::REFERENCES, &linked, by_name), plain);
    }

    #[test]
    fn a_placeholder_reads_as_what_it_stands_for() {
        let text = format!("[{},x/{}]", unknown("id of VPC a"), unknown("hash#12"));
        assert_eq!(with_unknowns_in_words(&text), "[(id of VPC a, known after apply),x/(hash, known after apply)]");
    }

    #[test]
    fn an_error_is_put_down_to_an_unknown_value_by_its_field_and_not_by_its_words() {
        let spec = json!({"routes": [{"target": unknown("id")}], "description": "(unresolved by design)"});
        let may_cause = |field: &str| UnknownFields::of(&spec).may_cause(&Error::invalid(field, "(unresolved no)"));
        assert_eq!(
            ["routes", "routes.0.target", "routes.0.cidr", "description"].map(may_cause),
            [true, true, false, false]
        );
        assert!(!UnknownFields::of(&spec).may_cause(&Error::terminal(Reason::NotOwned, "no")));
    }

    #[test]
    fn an_empty_list_of_references_declares_an_empty_list() {
        let filled = fill(route_table::Object::REFERENCES, &json!({"subnetIdRefs": []}), by_name);
        assert_eq!(filled, json!({"subnetIds": []}));
    }

    #[test]
    fn named_references_keep_their_keys() {
        let written = json!({"arnRefs": {"logs": {"kind": "Bucket", "name": "b"}}});
        assert_eq!(fill(policy::Object::REFERENCES, &written, by_name), json!({"arns": {"logs": "Bucket/b"}}));
    }

    #[test]
    fn a_missing_certificate_keeps_the_other_certificates_and_no_rule() {
        let mut plan = Plan::default();
        for field in ["listeners.443.certificateArns", "listeners.443.rules.1"] {
            plan.update(field, diff::one(field, Some("old"), None), ());
        }
        plan.withhold(&[("listeners.certificateArns", Shape::Many)].into());
        assert_eq!(plan.changes.iter().map(|change| &change.key).collect::<Vec<_>>(), ["listeners.443.rules.1"]);
    }

    #[test]
    fn the_shape_of_a_reference_says_whether_it_is_a_list_and_its_name_does_not() {
        for (path, shape, left) in [("a.address", Shape::One, 0), ("a.subnetIdList", Shape::Many, 1)] {
            let mut plan = Plan::default();
            plan.update("remove", diff::one("a.other", Some("old"), None), ());
            plan.withhold(&[(path, shape)].into());
            assert_eq!(plan.changes.len(), left, "{path}");
        }
    }

    #[test]
    fn only_what_hangs_on_a_missing_value_is_withheld() {
        let mut plan = Plan::default();
        plan.update("add", diff::one("routes.a", None, Some("igw-1")), ());
        plan.update("guess", diff::one("routes.b", None, Some(&unknown("NATGateway x"))), ());
        plan.update("remove", diff::one("routes.c", Some("nat-1"), None), ());
        plan.update_after(&["guess"], "later", diff::one("other", None, Some("1")), ());
        plan.update("untag", diff::one("tags.x", Some("1"), None), ());
        plan.withhold(&[("routes.target", Shape::One)].into());
        assert_eq!(plan.changes.iter().map(|change| &change.key).collect::<Vec<_>>(), ["add", "untag"]);
    }
}
