//! Edits `spec.forProvider` so that some of its fields get the values that the cloud holds. It does no I/O.
//!
//! What has not changed stays as the user wrote it, with its references and the names in its policies.

use itertools::Itertools;
use serde_json::{Map, Value, json};
use windlass_crds::reference::{Reference, Shape};

/// The items of a list go by the first of these that they have, as in the path of a field.
const ITEM_KEYS: [&str; 3] = ["name", "id", "port"];
/// Fields of JSON text, in which `$(name)` stands for an ARN.
const POLICIES: [&str; 2] = ["policy", "assumeRolePolicy"];
/// The path that selects all of a value.
const WHOLE: &[&str] = &[""];

/// One place in the three forms of a spec. The items of a list are in the same order in the first two.
#[derive(Clone, Copy)]
pub struct Forms<'a> {
    pub written: &'a Value,
    /// With the values of its references.
    pub resolved: &'a Value,
    pub actual: &'a Value,
}

impl<'a> Forms<'a> {
    fn field(self, name: &str) -> Self {
        Self { written: &self.written[name], resolved: &self.resolved[name], actual: &self.actual[name] }
    }

    fn item(self, index: usize, actual: &'a Value) -> Self {
        Self { written: &self.written[index], resolved: &self.resolved[index], actual }
    }
}

pub struct Editor<'a> {
    pub references: &'a [Reference],
    /// What each `$(name)` in a policy stands for.
    pub arns: Vec<(String, String)>,
}

impl Editor<'_> {
    /// `paths` are those of the fields to take from the cloud. A list that has lost all its items becomes empty.
    pub fn edit(&self, forms: Forms, paths: &[&str]) -> Value {
        self.value("", forms, paths)
    }

    /// `at` is the path in the schema, which leaves out the items of lists.
    fn value(&self, at: &str, forms: Forms, paths: &[&str]) -> Value {
        let is_whole = paths.contains(&"");
        match (forms.resolved, forms.actual) {
            (Value::Object(_), Value::Object(_)) => self.object(at, forms, paths),
            (Value::Object(_), Value::Null) if !is_whole => self.object(at, forms, paths),
            (Value::Array(_), Value::Array(_) | Value::Null) => {
                self.named_items(at, forms, paths).unwrap_or_else(|| self.whole_list(at, forms))
            }
            (_, Value::String(text)) if POLICIES.iter().any(|name| at.rsplit('.').next() == Some(*name)) => {
                self.policy(forms.written, text)
            }
            (Value::Null, Value::Array(items)) if items.is_empty() => Value::Null,
            (Value::Null, Value::Object(fields)) if fields.is_empty() => Value::Null,
            (_, actual) => actual.clone(),
        }
    }

    fn object(&self, at: &str, forms: Forms, paths: &[&str]) -> Value {
        let mut fields = forms.written.as_object().cloned().unwrap_or_default();
        let names = [forms.resolved, forms.actual].into_iter().filter_map(Value::as_object).flat_map(Map::keys);
        let names = names.map(String::as_str).unique().collect_vec();
        for name in &names {
            let (inner, is_whole, paths) = (forms.field(name), paths.contains(&""), within(paths, name, &names));
            // The cloud never shows a secret, so it cannot tell which Secret to name.
            if paths.is_empty() || (name.ends_with("SecretRef") && !inner.written.is_null()) {
                continue;
            }
            let path = if at.is_empty() { (*name).to_owned() } else { format!("{at}.{name}") };
            match self.references.iter().find(|reference| reference.path == path) {
                Some(reference) => {
                    let value = self.value(&path, Forms { written: inner.resolved, ..inner }, &paths);
                    relink(&mut fields, reference, inner.resolved, value);
                }
                None if is_whole && inner.actual.is_null() => drop(fields.remove(*name)),
                None => drop(fields.insert((*name).into(), self.value(&path, inner, &paths))),
            }
        }
        fields.retain(|_, value| !value.is_null());
        fields.into()
    }

    /// Edits only the items that the paths name. Returns `None` unless every path names one.
    fn named_items(&self, at: &str, forms: Forms, paths: &[&str]) -> Option<Value> {
        let (declared, actual) = (items(forms.resolved), items(forms.actual));
        let key = ITEM_KEYS.into_iter().find(|key| declared.iter().chain(actual).all(|item| !item[*key].is_null()))?;
        let name_of = |item: &Value| item[key].as_str().map_or_else(|| item[key].to_string(), String::from);
        let names = declared.iter().chain(actual).map(name_of).unique().collect_vec();
        let names = names.iter().map(String::as_str).collect_vec();
        if paths.iter().any(|path| split(path, &names).is_none()) {
            return None;
        }
        let edited = names.iter().filter_map(|name| {
            let index = declared.iter().position(|item| name_of(item) == *name);
            match (index, actual.iter().find(|item| name_of(item) == *name), within(paths, name, &names)) {
                (index, _, paths) if paths.is_empty() => Some(forms.written[index?].clone()),
                (Some(index), Some(item), paths) => Some(self.value(at, forms.item(index, item), &paths)),
                (_, item, _) => item.cloned(),
            }
        });
        Some(edited.collect())
    }

    /// The cloud's items in the cloud's order, each written over the declared item that is most like it.
    fn whole_list(&self, at: &str, forms: Forms) -> Value {
        let item = |actual: &Value| {
            let likeness = |declared: &Value| {
                let same = actual.as_object().into_iter().flatten().filter(|(key, value)| declared[*key] == **value);
                same.count()
            };
            let base = items(forms.resolved).iter().position_max_by_key(|declared| likeness(declared));
            base.map_or_else(|| actual.clone(), |index| self.value(at, forms.item(index, actual), WHOLE))
        };
        items(forms.actual).iter().map(item).collect()
    }

    fn policy(&self, written: &Value, actual: &str) -> Value {
        let Ok(document) = serde_json::from_str::<Value>(actual) else { return actual.into() };
        let (written_text, mut text) = (written.as_str().unwrap_or_default(), format!("{document:#}\n"));
        for (name, arn) in self.arns.iter().filter(|(name, _)| written_text.contains(&format!("$({name})"))) {
            for end in ['"', '/'] {
                text = text.replace(&format!("\"{arn}{end}"), &format!("\"$({name}){end}"));
            }
        }
        let is_same = serde_json::from_str::<Value>(written_text).ok() == serde_json::from_str::<Value>(&text).ok();
        if is_same { written.clone() } else { text.into() }
    }
}

/// Gives a field its new value. The references whose values are still part of it stay.
fn relink(fields: &mut Map<String, Value>, reference: &Reference, resolved: &Value, value: Value) {
    if value == *resolved {
        return;
    }
    let (by_name, by_label) = (fields.remove(&reference.by_name()), fields.remove(&reference.by_label()));
    let (Shape::Many, Value::Array(mut values)) = (reference.shape, value.clone()) else {
        fields.insert(reference.field().into(), value);
        return;
    };
    // The resolved list has the literal values, then one for each name, then those of the selector.
    let literals = fields.get(reference.field()).map_or(0, |list| items(list).len());
    let (names, given) = (by_name.as_ref().map_or(&[][..], items), items(resolved).get(literals..).unwrap_or_default());
    let selected = by_label.as_ref().and_then(|selector| selector["count"].as_u64()).unwrap_or(0);
    let mut has_links = false;
    let keeps_order = !reference.ordered || values.ends_with(given);
    if let Some((named, labelled)) =
        given.split_at_checked(names.len()).filter(|(_, rest)| keeps_order && rest.len() as u64 == selected)
    {
        let mut take = |given: &[Value]| {
            let is_kept = given.iter().all(|one| values.contains(one));
            values.retain(|one| !(is_kept && given.contains(one)));
            is_kept
        };
        let kept =
            names.iter().zip(named.chunks(1)).filter(|(_, given)| take(given)).map(|(name, _)| name).collect_vec();
        let links = [
            (reference.by_name(), (!kept.is_empty()).then(|| json!(kept))),
            (reference.by_label(), by_label.filter(|_| take(labelled))),
        ];
        for (field, link) in links {
            has_links |= link.is_some();
            fields.extend(link.map(|link| (field, link)));
        }
    }
    let literals = if has_links && values.is_empty() { Value::Null } else { values.into() };
    fields.insert(reference.field().into(), literals);
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The name that a path starts with, and the rest of the path. A name may hold dots, so the longest wins.
fn split<'a, 'n>(path: &'a str, names: &[&'n str]) -> Option<(&'n str, &'a str)> {
    let fitting = names.iter().filter_map(|name| {
        let rest = path.strip_prefix(name)?;
        Some((*name, if rest.is_empty() { rest } else { rest.strip_prefix('.')? }))
    });
    fitting.max_by_key(|(name, _)| name.len())
}

/// What the paths select within the part with this name.
fn within<'a>(paths: &[&'a str], name: &str, names: &[&str]) -> Vec<&'a str> {
    if paths.contains(&"") {
        return WHOLE.to_vec();
    }
    paths
        .iter()
        .filter_map(|path| split(path, names))
        .filter(|(first, _)| *first == name)
        .map(|(_, rest)| rest)
        .collect()
}

/// The JSON merge patch that makes `after` of `before`.
pub fn merge_patch(before: &Value, after: &Value) -> Value {
    let Some((old, new)) = before.as_object().zip(after.as_object()) else { return after.clone() };
    let changed = old.keys().chain(new.keys()).unique().filter(|key| before[*key] != after[*key]);
    changed.map(|key| (key.clone(), merge_patch(&before[key], &after[key]))).collect()
}

#[cfg(test)]
mod tests {
    use windlass_contract::references::{self, ObjectSelector};
    use windlass_crds::aws::ec2::route_table;
    use windlass_crds::manifest::Managed;

    use super::*;

    /// A reference gives `id-NAME`, and a selector gives `s0`, `s1` and so on.
    fn patch(written: Value, actual: Value, paths: &[&str]) -> Value {
        let references = route_table::Object::REFERENCES;
        let resolved = references::fill(references, &written, |query| match &query.which {
            ObjectSelector::Labels { count, .. } => Some((0..*count).map(|n| json!(format!("s{n}"))).collect()),
            ObjectSelector::Name(name) => Some(vec![json!(format!("id-{name}"))]),
        });
        let editor = Editor { references, arns: vec![("logs".into(), "arn:logs".into())] };
        merge_patch(&written, &editor.edit(Forms { written: &written, resolved: &resolved, actual: &actual }, paths))
    }

    #[test]
    fn only_the_named_keys_of_a_map_change_even_if_they_hold_dots() {
        let (written, actual) =
            (json!({"tags": {"a": "1", "a.b": "1", "c": "1"}}), json!({"tags": {"a": "2", "d": ""}}));
        assert_eq!(patch(written.clone(), actual, &["tags.a.b", "tags.d"]), json!({"tags": {"a.b": null, "d": ""}}));
        assert_eq!(patch(written, json!({}), &["tags.c"]), json!({"tags": {"c": null}}));
    }

    #[test]
    fn a_map_that_was_not_declared_is_taken_whole_since_declaring_it_makes_it_exclusive() {
        let actual = json!({"tags": {"env": "dev", "theirs": "1"}});
        assert_eq!(patch(json!({}), actual.clone(), &["tags.env"]), actual);
    }

    #[test]
    fn the_other_items_and_fields_of_a_list_stay_as_written() {
        let written = json!({"listeners": [{"port": 80, "a": 1, "b": 1}, {"port": 81, "a": 1}, {"port": 82}]});
        let actual = json!({"listeners": [{"port": 83}, {"port": 81, "a": 2}, {"port": 80, "a": 2, "b": 2}]});
        let expected = json!({"listeners": [{"port": 80, "a": 2, "b": 1}, {"port": 81, "a": 1}, {"port": 83}]});
        assert_eq!(patch(written, actual, &["listeners.80.a", "listeners.82", "listeners.83"]), expected);
    }

    #[test]
    fn a_reference_stays_while_the_cloud_has_its_value() {
        let route = |to: &str, name: &str| json!({"to": to, "targetRef": {"name": name}});
        let written = json!({
            "subnetIdRefs": [{"name": "a"}, {"name": "b"}],
            "subnetIdSelector": {"matchLabels": {"x": "y"}, "count": 2},
            "routes": [route("1", "nat"), route("2", "igw")],
        });
        let routes = json!([{"to": "1", "target": "id-nat"}, {"to": "2", "target": "other"}]);
        let kept = |subnets: Value| patch(written.clone(), json!({"subnetIds": subnets}), &["subnetIds"]);
        assert_eq!(kept(json!(["id-a", "id-b", "new", "s0", "s1"])), json!({"subnetIds": ["new"]}));
        let expected = json!({"subnetIdRefs": [{"name": "b"}], "subnetIdSelector": null, "subnetIds": ["s1"]});
        assert_eq!(kept(json!(["id-b", "s1"])), expected);
        assert_eq!(kept(Value::Null), json!({"subnetIdRefs": null, "subnetIdSelector": null, "subnetIds": []}));
        let expected = json!({"routes": [route("1", "nat"), {"to": "2", "target": "other"}]});
        assert_eq!(patch(written, json!({"routes": routes}), &["routes.2.target"]), expected);
    }

    #[test]
    fn a_listener_keeps_its_references_only_where_they_leave_the_default_certificate_first() {
        let written = json!({"certificateArnRefs": [{"name": "a"}]});
        let edited = |value: Value| {
            let reference = Reference::many("certificateArns", &[]).ordered();
            let mut fields = written.as_object().cloned().unwrap();
            relink(&mut fields, &reference, &json!(["id-a"]), value);
            json!(fields)
        };
        assert_eq!(edited(json!(["id-a", "x"])), json!({"certificateArns": ["id-a", "x"]}));
        assert_eq!(
            edited(json!(["x", "id-a"])),
            json!({"certificateArnRefs": [{"name": "a"}], "certificateArns": ["x"]})
        );
    }

    #[test]
    fn a_policy_keeps_its_names_for_arns() {
        let actual = json!({"policy": r#"{"Resource": ["arn:logs/*", "arn:logs-2"]}"#});
        let edited = patch(json!({"policy": r#"{"Resource": "$(logs)"}"#}), actual, &["policy.Resource"]);
        let document: Value = serde_json::from_str(edited["policy"].as_str().unwrap()).unwrap();
        assert_eq!(document, json!({"Resource": ["$(logs)/*", "arn:logs-2"]}));
    }
}
