//! All of Crossplane's objects that were read, indexed to resolve the references among them.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::Value;

use super::source::{Mapping, Source};
use crate::manifests::{Manifest, Schema, UniqueNames};

/// Two resources can have the same name if they differ in one of these fields.
const SCOPES: [&str; 5] = [
    "/providerConfigRef/name",
    "/forProvider/region",
    "/forProvider/clusterName",
    "/forProvider/clusterNameRef/name",
    "/forProvider/eventBusName",
];

/// What a field, its `Ref` or its `Selector` resolves to.
pub enum Link<'a> {
    Value(&'a Value),
    /// An object in the input, with the value that Crossplane has resolved it to, or null.
    Object(&'a Source, &'a Value),
    /// An object that is not in the input.
    Name(&'a Value),
    /// A selector that matches nothing in the input.
    Labels(&'a Value),
}

#[derive(Default)]
pub struct Options {
    /// The namespace for objects that were cluster-scoped.
    pub namespace: Option<String>,
    pub manage: bool,
}

#[derive(Default)]
pub struct Input {
    pub sources: Vec<Source>,
    pub options: Options,
    pub mappings: Vec<&'static Mapping>,
    /// Positions by kind, and by a name, an identity or a label. The empty string lists every object of the kind.
    index: HashMap<(String, String), Vec<usize>>,
    /// The positions of each parent's companions.
    pub companions: HashMap<usize, Vec<usize>>,
}

impl Input {
    /// Also returns the manifests that are no source: patches, and the kinds that have no mapping.
    pub fn read<'a>(
        manifests: &'a [Manifest],
        options: Options,
        mappings: &[&'static Mapping],
        is_patch: impl Fn(&Manifest) -> bool,
        names: &mut UniqueNames,
    ) -> (Self, Vec<&'a Manifest>) {
        let mut input = Self { options, mappings: mappings.to_vec(), ..Default::default() };
        let (mut others, mut seen, any_kind) = (Vec::new(), HashMap::<_, usize>::new(), Schema::open());
        let mut generated = UniqueNames::default();
        for manifest in manifests {
            let (position, namespace) = (input.sources.len(), input.options.namespace.as_deref());
            let source = Source::new(manifest, position, namespace, mappings, &mut generated);
            let Some(mut source) = source.filter(|_| !is_patch(manifest)) else {
                others.push(manifest);
                continue;
            };
            let key =
                (manifest.group(), manifest.kind(), source.own_namespace().map(String::from), source.name.clone());
            if let Some(first) = seen.get(&key) {
                input.sources[*first].add_duplicate(manifest);
                continue;
            }
            seen.insert(key, position);
            any_kind.errors(&source.manifest.value).iter().for_each(|error| source.lose(&error.field, &error.problem));
            let name = names.unique(&source.name_scope(), &source.name);
            if std::mem::replace(&mut source.name, name) != source.name {
                source.note("metadata.name", format!("it is taken, so this object is called {}", source.name));
            }
            let texts = source.identities().chain(["", source.manifest.name()]).map(String::from);
            for text in texts.chain(label_pairs(&manifest.value["metadata"]["labels"])).unique() {
                input.index.entry((source.kind.clone(), text)).or_default().push(position);
            }
            input.sources.push(source);
        }
        (input, others)
    }

    /// The objects of a kind that have the text as their name, as one of their identities, or as a label.
    pub fn find(&self, kind: &str, text: &str) -> impl Iterator<Item = &Source> + use<'_> {
        self.index.get(&(kind.into(), text.into())).into_iter().flatten().map(|position| &self.sources[*position])
    }

    /// Looks a literal value up if it `is_object`, and otherwise keeps it as it is.
    pub fn by_value<'a>(&'a self, from: &Source, value: &'a Value, kind: &str, is_object: bool) -> Link<'a> {
        let Some(text) = value.as_str().filter(|_| is_object) else { return Link::Value(value) };
        let is_in_scope = |other: &&Source| {
            SCOPES.iter().all(|scope| [from, *other].iter().filter_map(|end| end.spec.pointer(scope)).all_equal())
        };
        let found = self.find(kind, text).filter(|other| other.identities().contains(&text)).filter(is_in_scope);
        found.exactly_one().map_or(Link::Value(value), |object| Link::Object(object, value))
    }

    pub fn by_name<'a>(&'a self, from: &Source, named: &'a Value, kind: &str) -> Link<'a> {
        let name = named["name"].as_str().unwrap_or_default();
        let found = self.find(kind, name).find(|other| other.manifest.name() == name && can_see(from, other, named));
        found.map_or(Link::Name(named), |object| Link::Object(object, &Value::Null))
    }

    pub fn by_labels(&self, from: &Source, selector: &Value, kind: &str) -> Vec<&Source> {
        let matches = |other: &&Source| {
            let mut labels = selector["matchLabels"].as_object().into_iter().flatten();
            labels.all(|(key, value)| other.manifest.value["metadata"]["labels"][key] == *value)
                && (selector["matchControllerRef"] != true || other.controller() == from.controller())
        };
        // Starting from the rarest label keeps a large input fast.
        let count = |label: &String| self.index.get(&(kind.into(), label.clone())).map_or(0, Vec::len);
        let rarest = label_pairs(&selector["matchLabels"]).min_by_key(count).unwrap_or_default();
        self.find(kind, &rarest).filter(|other| can_see(from, other, selector)).filter(matches).collect()
    }

    pub fn companions(&self, parent: &Source, kind: &str) -> Vec<&Source> {
        let all = self.companions.get(&parent.position).into_iter().flatten().map(|position| &self.sources[*position]);
        all.filter(|companion| companion.kind == kind).collect()
    }

    pub fn parts(&self, host: &Source) -> Vec<&Source> {
        host.parts.borrow().iter().map(|position| &self.sources[*position]).collect()
    }
}

/// Whether a reference or a selector, which may name a namespace, can reach the other object.
fn can_see(from: &Source, other: &Source, reference: &Value) -> bool {
    other.is_namespaced() == from.is_namespaced()
        && other.own_namespace() == reference["namespace"].as_str().or(from.own_namespace())
}

fn label_pairs(labels: &Value) -> impl Iterator<Item = String> {
    labels.as_object().into_iter().flatten().map(|(key, value)| format!("{key}={value}"))
}
