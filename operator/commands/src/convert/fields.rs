//! A cursor that takes fields out of one of Crossplane's objects, and writes Windlass's fields.
//!
//! A path treats a list of one item as an object, because that is the only difference between v1beta1 and v1beta2.

use itertools::Itertools;
use serde_json::{Value, json};

use super::input::{Input, Link};
use super::source::{CONFIG, Source, short_kind, text};

pub struct Fields<'a> {
    pub input: &'a Input,
    pub source: &'a Source,
    /// The object whose conversion receives these fields: the source itself, or the parent of a companion.
    pub host: &'a Source,
    at: String,
    value: &'a Value,
    pub out: Value,
    /// Overrides the kind's default external name. Empty means none.
    pub external_name: Option<String>,
    /// If the source becomes several objects, the fields that each has besides `out`.
    pub variants: Vec<Value>,
}

impl<'a> Fields<'a> {
    pub fn of(input: &'a Input, source: &'a Source, host: &'a Source) -> Self {
        let (at, value, out) = ("spec".into(), &source.spec, json!({}));
        let spec = Self { input, source, host, at, value, out, external_name: None, variants: vec![] };
        if source.kind == CONFIG {
            return spec;
        }
        spec.ignore(&super::envelope::FIELDS);
        let (at, value) = spec.find("forProvider");
        spec.within(at, value)
    }

    fn within(&self, at: String, value: &'a Value) -> Self {
        Self { at, value, out: json!({}), external_name: None, variants: vec![], ..*self }
    }

    /// The field's whole path, and its value.
    fn find(&self, path: &str) -> (String, &'a Value) {
        path.split('.').fold((self.at.clone(), self.value), |(at, value), step| {
            self.source.record_lookup(step);
            match value.as_array().map(Vec::as_slice) {
                Some([only]) => (format!("{at}[0].{step}"), &only[step]),
                _ => (format!("{at}.{step}"), &value[step]),
            }
        })
    }

    pub fn peek(&self, path: &str) -> &'a Value {
        self.find(path).1
    }

    /// Every field. None counts as looked up, so one that stays is reported as a setting that Windlass lacks.
    pub fn entries(&self) -> Vec<(&'a str, &'a Value)> {
        self.value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value)).collect()
    }

    pub fn has(&self, path: &str) -> bool {
        !self.peek(path).is_null()
    }

    /// Whether the field's `Ref` or its `Selector` is set.
    pub fn has_reference(&self, field: &str) -> bool {
        self.has(&format!("{field}Ref")) || self.has(&format!("{field}Selector"))
    }

    /// Marks the field as converted. Returns null if it is missing, empty, already taken, or late-initialized.
    pub fn take(&self, path: &str) -> &'a Value {
        let (field, value) = self.find(path);
        let is_blank = value.is_null() || value == "" || value.as_object().is_some_and(|map| map.is_empty());
        if !is_blank {
            // Crossplane resolves a reference once, and afterwards uses only the value.
            self.take_references(&field);
        }
        let is_late_init = self.source.is_live() && self.source.is_late_init(&field, value);
        if self.source.take(&field) && !is_blank && !is_late_init { value } else { &Value::Null }
    }

    pub fn take_text(&self, path: &str) -> Option<String> {
        Some(self.take(path)).filter(|value| !value.is_null()).map(text)
    }

    pub fn take_flag(&self, path: &str) -> Option<bool> {
        self.take_text(path)?.parse().inspect_err(|_| self.lose(path, "give true or false")).ok()
    }

    /// Drops fields without a loss, for those that only configure Terraform or that follow from another field.
    pub fn ignore(&self, paths: &[&str]) {
        for path in paths {
            let (field, _) = self.find(path);
            self.source.take(&field);
            self.take_references(&field);
        }
    }

    fn take_references(&self, field: &str) {
        for end in ["Ref", "Refs", "Selector"] {
            self.source.take(&format!("{field}{end}"));
        }
    }

    /// Ignores the field if it has this value, which means the same as leaving it out.
    pub fn ignore_if(&self, path: &str, meaningless: &str) {
        if text(self.peek(path)) == meaningless {
            self.ignore(&[path]);
        }
    }

    pub fn lose(&self, path: &str, problem: impl Into<String>) {
        self.ignore(&[path]);
        self.source.lose(&self.find(path).0, problem);
    }

    /// See [`Source::lose_cosmetic`].
    pub fn lose_cosmetic(&self, path: &str, problem: impl Into<String>) {
        self.ignore(&[path]);
        self.source.lose_cosmetic(&self.find(path).0, problem);
    }

    pub fn note(&self, path: &str, remark: &str) {
        self.source.note(&self.find(path).0, remark);
    }

    /// Merges the value into the output. Null sets nothing.
    pub fn set(&mut self, path: &str, value: impl serde::Serialize) {
        let value = json!(value);
        if !value.is_null() {
            merge(&mut self.out, path.rsplit('.').fold(value, |inner, step| json!({step: inner})));
        }
    }

    pub fn rename(&mut self, pairs: &[(&str, &str)]) {
        pairs.iter().for_each(|(from, to)| self.set(to, self.take(from)));
    }

    pub fn keep(&mut self, paths: &[&str]) {
        paths.iter().for_each(|path| self.set(path, self.take(path)));
    }

    /// Keeps a text field in its decoded form. If it cannot be decoded, `problem` is reported as a loss.
    pub fn decode<T: serde::Serialize>(&mut self, path: &str, problem: &str, decode: impl FnOnce(&str) -> Option<T>) {
        match self.take_text(path).as_deref().map(decode) {
            Some(None) => self.lose(path, problem),
            decoded => self.set(path, decoded),
        }
    }

    /// Writes a JSON text as the document that it holds.
    pub fn json(&mut self, from: &str, to: &str) {
        match self.take_text(from).map(|text| serde_json::from_str::<Value>(&text)) {
            Some(Ok(document)) => self.set(to, document),
            Some(Err(_)) => self.lose(from, "it is not JSON. Correct it"),
            None => {}
        }
    }

    /// Says that the resource may have members which the converted list lacks, and which Windlass would remove.
    pub fn may_be_incomplete(&self, list: &str) {
        self.host.incomplete_lists.borrow_mut().extend(self.out.get(list).map(|_| list.to_owned()));
    }

    /// Each item of a list, or the one block that is written in place of the list.
    pub fn items(&self, path: &str) -> Vec<Self> {
        match self.find(path) {
            (at, Value::Array(items)) => {
                items.iter().enumerate().map(|(index, item)| self.within(format!("{at}[{index}]"), item)).collect()
            }
            (at, block @ Value::Object(_)) => vec![self.within(at, block)],
            _ => vec![],
        }
    }

    pub fn converted(mut self, convert: impl FnOnce(&mut Self)) -> Value {
        convert(&mut self);
        self.out
    }

    pub fn list(&mut self, from: &str, to: &str, convert: impl Fn(&mut Self)) {
        let items = self.items(from).into_iter().map(|item| item.converted(&convert)).filter(|item| *item != json!({}));
        self.set(to, Some(items.collect_vec()).filter(|items| !items.is_empty() || self.peek(from).is_array()));
    }

    /// Converts one block into `to`, or into the current level if `to` is empty. A second item becomes a loss.
    pub fn block(&mut self, from: &str, to: &str, convert: impl FnOnce(&mut Self)) {
        let first = self.items(from).into_iter().next().map(|block| block.converted(convert));
        match first.filter(|block| *block != json!({})) {
            Some(block) if to.is_empty() => merge(&mut self.out, block),
            block => self.set(to, block),
        }
    }

    /// Makes the companion a part of the host, and returns its fields.
    pub fn embed(&self, companion: &'a Source) -> Self {
        if !companion.is_folded.replace(true) {
            self.host.parts.borrow_mut().push(companion.position);
        }
        let fields = Self::of(self.input, companion, self.host);
        fields.ignore(&["region"]);
        fields
    }

    /// Merges in the companions of a kind. If any of them has a loss, the fields `to` are left undeclared,
    /// because Windlass would remove the items missing from a list, and apply a rule without its filter to everything.
    pub fn fold(&mut self, kind: &str, to: &[&str], convert: impl Fn(&mut Self)) {
        let companions = self.input.companions(self.source, kind);
        let priority = |companion: &&Source| {
            text(&companion.spec["forProvider"]["priority"]).parse::<f64>().map_or(u32::MAX, |number| number as u32)
        };
        for companion in companions.iter().copied().sorted_by_key(priority) {
            let part = self.embed(companion).converted(&convert);
            let is_contradicted = |(ours, theirs): (&Value, &Value)| {
                !ours.is_null() && !theirs.is_null() && !theirs.is_array() && ours != theirs
            };
            if to.iter().map(|field| (&self.out[field], &part[field])).any(is_contradicted) {
                let kind = short_kind(&self.source.kind);
                companion.lose("", format!("another object says otherwise about the same {kind}. Keep one"));
            }
            merge(&mut self.out, part);
        }
        if let Some(lossy) = companions.iter().find(|companion| !companion.is_equivalent()) {
            self.out.as_object_mut().into_iter().for_each(|out| out.retain(|field, _| !to.contains(&field.as_str())));
            lossy.lose("", format!("so {} leaves out {}", self.source.title(), to.join(" and ")));
        }
    }

    /// Resolves a field, its `Ref` or its `Selector`. A literal value is looked up only if it `must` be an object.
    pub fn resolve(&self, field: &str, kind: &str, must: bool) -> Option<Link<'a>> {
        let Self { input, source, .. } = *self;
        let [named, selector] = ["Ref", "Selector"].map(|end| self.peek(&format!("{field}{end}")));
        let value = self.peek(field);
        self.ignore(&[field]);
        if !value.is_null() && value != "" {
            return Some(input.by_value(source, value, kind, must || !named.is_null() || !selector.is_null()));
        }
        if !named.is_null() {
            return Some(input.by_name(source, named, kind));
        }
        if selector.is_null() {
            return None;
        }
        match input.by_labels(source, selector, kind)[..] {
            [] => Some(Link::Labels(selector)),
            [only] => Some(Link::Object(only, &Value::Null)),
            ref several => {
                let names = several.iter().map(|object| object.manifest.name()).join(", ");
                self.lose(&format!("{field}Selector"), format!("it matches {names}. Name one in {field}Ref"));
                None
            }
        }
    }

    /// The object in the input that a field refers to.
    pub fn object(&self, field: &str, kind: &str) -> Option<&'a Source> {
        if let Link::Object(object, _) = self.resolve(field, kind, true)? { Some(object) } else { None }
    }

    /// Writes a single reference, or its value, as `to`.
    pub fn link(&mut self, field: &str, kind: &str, to: &str) {
        if let Some((end, written)) = self.resolve(field, kind, false).map(|link| self.written(field, link)) {
            self.set(&format!("{to}{end}"), written);
        }
    }

    /// Writes a list of references and values as `to`. Crossplane's other fields are `{stem}Refs` and `{stem}Selector`.
    pub fn links(&mut self, field: &str, stem: &str, kind: &str, to: &str) {
        match self.resolve_all(field, stem, kind) {
            Some(links) if links.is_empty() => self.set(to, json!([])),
            links => self.add(stem, links.into_iter().flatten(), to),
        }
    }

    /// Resolves a list of references and values. It is empty only if the field is an empty list.
    pub fn resolve_all(&self, field: &str, stem: &str, kind: &str) -> Option<Vec<Link<'a>>> {
        let Self { input, source, .. } = *self;
        let [named, selector] = ["Refs", "Selector"].map(|end| self.take(&format!("{stem}{end}")));
        let is_referred = !named.is_null() || !selector.is_null();
        let links: Vec<Link<'a>> = match (self.take(field), named) {
            (Value::Array(values), _) if values.is_empty() && !is_referred => return Some(vec![]),
            (Value::Array(values), _) if !values.is_empty() => {
                values.iter().map(|value| input.by_value(source, value, kind, is_referred)).collect()
            }
            (Value::Null | Value::Array(_), Value::Array(names)) => {
                names.iter().map(|named| input.by_name(source, named, kind)).collect()
            }
            (Value::Null, _) if !is_referred => vec![],
            (Value::Null | Value::Array(_), Value::Null) => match input.by_labels(source, selector, kind) {
                found if found.is_empty() => vec![Link::Labels(selector)],
                found => found.into_iter().map(|object| Link::Object(object, &Value::Null)).collect(),
            },
            _ => {
                self.lose(field, "it and its references must be lists. Start each item with a dash");
                vec![]
            }
        };
        Some(links).filter(|links| !links.is_empty())
    }

    /// Adds each reference, or its value, to the list `to`.
    pub fn add(&mut self, field: &str, links: impl IntoIterator<Item = Link<'a>>, to: &str) {
        for link in links {
            match self.written(field, link) {
                (_, Value::Null) => {}
                ("", value) => self.set(to, [value]),
                ("Ref", named) => self.set(&format!("{}Refs", to.strip_suffix('s').unwrap_or(to)), [named]),
                _ => self.lose(&format!("{field}Selector"), "it matches nothing in the input. Convert them together"),
            }
        }
    }

    /// The suffix of the output field (none, `Ref` or `Selector`), and its value.
    pub fn written(&self, field: &str, link: Link<'a>) -> (&'static str, Value) {
        let elsewhere = |written: &Value| {
            written["namespace"].as_str().is_some_and(|name| Some(name) != self.source.own_namespace())
        };
        match link {
            Link::Object(object, _) if object.namespace == self.host.namespace => ("Ref", json!({"name": object.name})),
            Link::Value(value) | Link::Object(_, value) if !value.is_null() => ("", value.clone()),
            Link::Name(named) if !elsewhere(named) => ("Ref", json!({"name": named["name"]})),
            Link::Labels(selector) if !elsewhere(selector) && selector["matchControllerRef"] != true => {
                ("Selector", json!({"matchLabels": selector["matchLabels"]}))
            }
            _ => {
                let rule = "a reference can lead only to a named or labelled object in the same namespace";
                self.lose(field, format!("{rule}. Give the value"));
                ("", Value::Null)
            }
        }
    }
}

/// Merges objects deeply, and appends to a list the items that it lacks.
fn merge(into: &mut Value, more: Value) {
    match (into, more) {
        (Value::Object(into), Value::Object(more)) => {
            more.into_iter().for_each(|(key, value)| merge(into.entry(key).or_insert(Value::Null), value))
        }
        (Value::Array(into), Value::Array(more)) => {
            let new = more.into_iter().filter(|item| !into.contains(item)).collect_vec();
            into.extend(new);
        }
        (into, more) => *into = more,
    }
}
