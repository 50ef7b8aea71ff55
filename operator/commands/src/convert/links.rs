//! Carries Crossplane's references over to fields that may have no `xRef`.
//!
//! A converter writes a marker in the place of the value. Once the object is whole, each marker becomes an `xRef` if the
//! field has one for that kind, and otherwise an entry of `valuesFrom`.

use serde_json::{Map, Value, json};
use windlass_contract::catalogue::Identifier;
use windlass_crds::reference::{Gives, NAME, Reference, Shape};

use super::fields::Fields;
use super::input::Link;
use super::source::{Role, Source};

const MARKER: &str = "$reference";

impl<'a> Fields<'a> {
    /// Writes a single reference, or its value, as `to`. `kind` is Crossplane's, or empty if it is not known.
    pub fn refer(&mut self, field: &str, kind: &str, to: &str) {
        let marked = self.resolve(field, kind, false).map(|link| self.marked(field, kind, link));
        self.set(to, marked);
    }

    /// Adds a list of references and values to the list `to`. See [`Fields::links`].
    pub fn refer_all(&mut self, field: &str, stem: &str, kind: &str, to: &str) {
        let links = self.resolve_all(field, stem, kind);
        self.refer_each(stem, kind, links.into_iter().flatten(), to);
    }

    pub fn refer_each(&mut self, field: &str, kind: &str, links: impl IntoIterator<Item = Link<'a>>, to: &str) {
        for link in links {
            let marked = self.marked(field, kind, link);
            self.set(to, (!marked.is_null()).then_some([marked]));
        }
    }

    pub fn marked(&self, field: &str, kind: &str, link: Link<'a>) -> Value {
        let resolved = if let Link::Object(_, value) = link { value } else { &Value::Null };
        let mapping = self.input.mappings.iter().find(|mapping| mapping.kind == kind);
        let ours = mapping.and_then(|it| if let Role::Becomes(ours) = it.role { Some(ours) } else { None });
        match self.written(field, link) {
            ("", value) => value,
            (_, target) => json!({MARKER: {"kind": ours, "field": field, "target": target, "value": resolved}}),
        }
    }
}

/// The value, or the one that Crossplane has resolved the reference in its place to.
pub fn known_value(value: &Value) -> &Value {
    value.get(MARKER).map_or(value, |marker| &marker["value"])
}

pub struct Linker<'a> {
    pub source: &'a Source,
    pub references: &'a [Reference],
    /// Gives `None` for a hand-written kind.
    pub identifier: &'a dyn Fn(&str) -> Option<Identifier>,
    pub values_from: Vec<Value>,
}

impl Linker<'_> {
    /// Replaces the markers in `spec.forProvider`.
    pub fn link(mut self, spec: &mut Value) {
        self.within(&mut spec["forProvider"], "", "");
        if !self.values_from.is_empty() {
            spec["valuesFrom"] = self.values_from.into();
        }
    }

    /// Both paths are empty or end in a dot. Only `place` has the indexes of lists.
    fn within(&mut self, value: &mut Value, path: &str, place: &str) {
        let Some(holder) = value.as_object_mut() else { return };
        for (field, mut value) in std::mem::take(holder) {
            let (path, place) = (format!("{path}{field}"), format!("{place}{field}"));
            if let Some(marker) = value.get(MARKER) {
                let value = self.replace(marker, holder, Shape::One, &path, &place);
                holder.extend(value.map(|value| (field, value)));
                continue;
            }
            self.within(&mut value, &format!("{path}."), &format!("{place}."));
            if let Value::Array(items) = &mut value {
                // `valuesFrom` can only add items to the end of a list.
                let mut markers: Vec<_> = items.extract_if(.., |item| item.get(MARKER).is_some()).collect();
                // So those that can only become a plain value come first.
                markers.sort_by_key(|it| it[MARKER]["kind"].is_string() && it[MARKER]["target"]["name"].is_string());
                for (index, item) in items.iter_mut().enumerate() {
                    self.within(item, &format!("{path}."), &format!("{place}[{index}]."));
                }
                let before = self.values_from.len();
                for marker in &markers {
                    let place = format!("{place}[{}]", items.len() + self.values_from.len() - before);
                    items.extend(self.replace(&marker[MARKER], holder, Shape::Many, &path, &place));
                }
                if items.is_empty() && !markers.is_empty() {
                    continue;
                }
            }
            holder.insert(field, value);
        }
    }

    /// Returns the value to write if the reference cannot be kept.
    fn replace(
        &mut self,
        marker: &Value,
        holder: &mut Map<String, Value>,
        shape: Shape,
        path: &str,
        place: &str,
    ) -> Option<Value> {
        let (kind, resolved, mut target) =
            (marker["kind"].as_str(), marker["value"].as_str(), marker["target"].clone());
        let name = target["name"].as_str().map(String::from);
        let reference = self.references.iter().find(|reference| reference.path == path && reference.shape == shape);
        let position = reference.and_then(|reference| {
            reference.sources.iter().position(|source| {
                // Another spelling of the same resource would count as an edit.
                let gives_arn = matches!(source.gives, Gives::Fact(fact) if fact.to_lowercase().ends_with("arn"));
                kind.map_or(reference.sources.len() == 1, |kind| kind == source.kind)
                    && resolved.is_none_or(|value| value.starts_with("arn:") == gives_arn)
            })
        });
        if position.is_some_and(|position| position > 0) {
            target["kind"] = json!(kind);
        }
        match (reference.filter(|_| position.is_some()), shape, name, kind) {
            (Some(reference), Shape::One, name, _) => {
                holder.insert(if name.is_some() { reference.by_name() } else { reference.by_label() }, target);
            }
            (Some(reference), _, Some(_), _) => {
                let named = holder.entry(reference.by_name()).or_insert(json!([]));
                named.as_array_mut().into_iter().for_each(|named| named.push(target.clone()));
            }
            (None, _, Some(name), Some(kind)) => {
                let fact = self.fact(kind, marker["field"].as_str().unwrap_or_default(), resolved);
                self.values_from.push(json!({"to": place, "from": {"kind": kind, "name": name, "field": fact}}));
            }
            _ if resolved.is_some() => return Some(marker["value"].clone()),
            _ => {
                let problem = format!("the reference for {place} names nothing that converts with it. Give the value");
                self.source.lose("spec.forProvider", problem);
            }
        }
        None
    }

    /// The field of the other object's `status.atProvider` that Crossplane's `field` takes.
    fn fact(&self, kind: &str, field: &str, resolved: Option<&str>) -> String {
        let field = field.to_lowercase();
        let ends = |endings: &[&str]| endings.iter().any(|end| field.trim_end_matches('s').ends_with(end));
        // Every field for a key takes its ARN, and some take nothing else.
        let is_arn = kind == "Key" || !ends(&["id", "name", "group", "bucket", "subnet"]);
        match (self.identifier)(kind) {
            _ if resolved.map_or(is_arn, |value| value.starts_with("arn:")) => "arn".into(),
            Some(Identifier { name: Some(name), .. }) if !ends(&["id"]) => name,
            Some(Identifier { mut parts, .. }) => parts.pop().unwrap_or_default(),
            None => NAME.into(),
        }
    }
}
