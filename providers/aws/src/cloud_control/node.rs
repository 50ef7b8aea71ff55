//! One place in a resource schema, with `$ref` followed and the branches of `allOf`, `anyOf` and `oneOf` merged.
//!
//! A node looks its children up on demand, because some schemas are recursive.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Node<'a> {
    root: &'a Value,
    /// The schemas that a value must all satisfy.
    certain: Vec<&'a Value>,
    /// The branches of unions.
    alternatives: Vec<&'a Value>,
    /// The `$ref`s that led here from the parent. One that an ancestor has too marks a recursion.
    pub definitions: Vec<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// It has named fields.
    Object,
    /// Its keys are the user's.
    Map,
    List,
    String,
    Integer,
    Number,
    Boolean,
    /// Any JSON, or one of several types. Its keys are left as they are written.
    Any,
}

impl<'a> Node<'a> {
    pub fn root(schema: &'a Value) -> Self {
        let mut node = Self::empty(schema);
        node.add(schema, true);
        node
    }

    fn empty(root: &'a Value) -> Self {
        Self { root, certain: vec![], alternatives: vec![], definitions: vec![] }
    }

    fn add(&mut self, schema: &'a Value, is_certain: bool) {
        if !schema.is_object() || self.parts().any(|known| std::ptr::eq(known, schema)) {
            return;
        }
        if is_certain { &mut self.certain } else { &mut self.alternatives }.push(schema);
        if let Some(reference) = schema["$ref"].as_str()
            && let Some(target) = self.root.pointer(reference.trim_start_matches('#'))
        {
            self.definitions.push(reference);
            self.add(target, is_certain);
        }
        for (keyword, is_certain) in [("allOf", is_certain), ("anyOf", false), ("oneOf", false)] {
            schema[keyword].as_array().into_iter().flatten().for_each(|branch| self.add(branch, is_certain));
        }
    }

    fn parts(&self) -> impl Iterator<Item = &'a Value> {
        self.certain.iter().chain(&self.alternatives).copied()
    }

    /// A child that several branches define differently has none of their bounds for certain.
    fn child(&self, find: impl Fn(&'a Value) -> Vec<&'a Value>) -> Option<Self> {
        let [certain, alternatives] = [&self.certain, &self.alternatives]
            .map(|parts| parts.iter().flat_map(|part| find(part)).filter(|it| it.is_object()).collect::<Vec<_>>());
        let is_only = certain.is_empty() && alternatives.iter().all(|other| Some(other) == alternatives.first());
        let mut child = Self::empty(self.root);
        certain.into_iter().for_each(|schema| child.add(schema, true));
        alternatives.into_iter().for_each(|schema| child.add(schema, is_only));
        (!child.certain.is_empty() || !child.alternatives.is_empty()).then_some(child)
    }

    /// A keyword that holds for every value, such as `maxLength` or `insertionOrder`.
    pub fn keyword(&self, name: &str) -> Option<&'a Value> {
        self.certain.iter().find_map(|part| part.get(name))
    }

    /// The JSON types that the schema names.
    pub fn types(&self) -> BTreeSet<&'a str> {
        let named = |parts: &[&'a Value]| -> BTreeSet<&'a str> {
            let each = parts.iter().map(|part| &part["type"]);
            let each = each.flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
            each.filter_map(Value::as_str).filter(|name| *name != "null").collect()
        };
        Some(named(&self.certain)).filter(|types| !types.is_empty()).unwrap_or_else(|| named(&self.alternatives))
    }

    pub fn form(&self) -> Form {
        match Vec::from_iter(self.types())[..] {
            ["string"] => Form::String,
            ["integer"] => Form::Integer,
            ["number"] | ["integer", "number"] => Form::Number,
            ["boolean"] => Form::Boolean,
            ["array"] => Form::List,
            // The object has no fields, and stands for one of CloudFormation's functions.
            ["array", "object"] if self.items().is_some() && self.field_names().next().is_none() => Form::List,
            [] | ["object"] if self.field_names().next().is_some() => Form::Object,
            [] | ["object"] if self.values().is_some() => Form::Map,
            [] if self.items().is_some() => Form::List,
            _ => Form::Any,
        }
    }

    /// A name comes twice if two branches have it.
    pub fn field_names(&self) -> impl Iterator<Item = &'a str> {
        self.parts().filter_map(|part| part["properties"].as_object()).flatten().map(|(name, _)| name.as_str())
    }

    /// By AWS's names.
    pub fn fields(&self) -> BTreeMap<&'a str, Self> {
        self.field_names().filter_map(|name| Some((name, self.field(name)?))).collect()
    }

    pub fn field(&self, name: &str) -> Option<Self> {
        self.child(|part| vec![&part["properties"][name]])
    }

    pub fn is_required(&self, field: &str) -> bool {
        self.certain.iter().filter_map(|part| part["required"].as_array()).flatten().any(|name| name == field)
    }

    pub fn items(&self) -> Option<Self> {
        self.child(|part| vec![&part["items"]])
    }

    /// The values of a map.
    pub fn values(&self) -> Option<Self> {
        self.child(|part| {
            let by_pattern = part["patternProperties"].as_object().into_iter().flat_map(|all| all.values());
            by_pattern.chain([&part["additionalProperties"]]).collect()
        })
    }

    /// The patterns that a map's keys must match one of.
    pub fn key_patterns(&self) -> impl Iterator<Item = &'a str> {
        self.parts().filter_map(|part| part["patternProperties"].as_object()).flatten().map(|(key, _)| key.as_str())
    }

    /// The node at a path of AWS's names, which passes through lists and maps.
    pub fn at(&self, path: &str) -> Option<Self> {
        path.split('.').try_fold(self.clone(), |node, name| node.element().field(name))
    }

    /// Shows each field within the node with its path, the shallow ones first.
    /// It enters no recursion, and stops early in QuickSight's dashboards, which have hundreds of thousands of paths.
    pub fn visit(&self, see: &mut dyn FnMut(&str, &Self)) {
        const MOST_OBJECTS: usize = 2000;
        let mut open = VecDeque::from([(String::new(), self.clone(), Vec::<&str>::new())]);
        for _ in 0..MOST_OBJECTS {
            let Some((parent, node, ancestors)) = open.pop_front() else { break };
            for (name, field) in node.fields() {
                let (path, inner) = (join(&parent, name), field.element());
                see(&path, &field);
                if inner.form() == Form::Object && !inner.definitions.iter().any(|it| ancestors.contains(it)) {
                    let ancestors = [ancestors.as_slice(), inner.definitions.as_slice()].concat();
                    open.push_back((path, inner, ancestors));
                }
            }
        }
    }

    /// What a list or a map finally holds, or else the node itself.
    pub fn element(&self) -> Self {
        // A list may be defined as a list of itself.
        const DEEPEST: usize = 4;
        let inner = |node: &Self| match node.form() {
            Form::List => node.items(),
            Form::Map => node.values(),
            _ => None,
        };
        std::iter::successors(Some(self.clone()), inner).take(DEEPEST).last().unwrap_or_else(|| self.clone())
    }
}

/// Joins the steps of a path, of which the first may be empty.
pub fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.into() } else { format!("{path}.{name}") }
}
