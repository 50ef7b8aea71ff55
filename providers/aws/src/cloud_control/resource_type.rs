//! What Windlass knows about one type: its schema, with the corrections, and what follows from them.
//!
//! A path here is made of AWS's names, joined by dots. It leaves out the items of lists and the keys of maps.

use std::collections::{BTreeMap, BTreeSet};

use parking_lot::Mutex;
use serde_json::Value;
use windlass_contract::Naming;

use super::bundle;
use super::corrections::CORRECTIONS;
use super::node::{Form, Node};
use super::tagging::Tagging;

pub struct ResourceType {
    /// Such as `AWS::SNS::Topic`.
    pub name: &'static str,
    pub schema: Value,
    /// The parts of the primary identifier, in order.
    pub identifier: Vec<String>,
    pub read_only: Paths,
    pub create_only: Paths,
    pub write_only: Paths,
    /// The top-level property that holds the resource's name. The object's name is its default.
    pub name_property: Option<String>,
    pub tagging: Option<Tagging>,
    pub is_global: bool,
    /// Its deletion needs `forceDestroy`.
    pub holds_data: bool,
}

#[derive(Debug, Default, derive_more::Deref)]
pub struct Paths(BTreeSet<String>);

impl Paths {
    /// Whether the path is listed, or is part of one that is.
    pub fn covers(&self, path: &str) -> bool {
        self.0.contains(path) || path.rsplit_once('.').is_some_and(|(parent, _)| self.covers(parent))
    }

    /// The listed paths that are part of this one.
    pub fn under<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        let listed = self.0.iter().map(String::as_str);
        listed.filter(move |listed| listed.strip_prefix(path).is_some_and(|rest| rest.starts_with('.')))
    }
}

impl ResourceType {
    /// The type stays loaded, as a kind stays registered.
    pub fn load(name: &str) -> Option<&'static Self> {
        static LOADED: Mutex<BTreeMap<&str, &ResourceType>> = Mutex::new(BTreeMap::new());
        let mut loaded = LOADED.lock();
        if !loaded.contains_key(name) {
            let type_ = Box::leak(Box::new(Self::read(name)?));
            loaded.insert(type_.name, type_);
        }
        loaded.get(name).copied()
    }

    /// For a look at many types, none of which is kept.
    pub fn read(name: &str) -> Option<Self> {
        let (name, schema) = bundle::schema(name)?;
        let unmarked = CORRECTIONS.create_only.get(name).into_iter().flatten().cloned();
        let listed = |key: &str| paths(&schema[key]).collect::<Vec<_>>();
        let mut type_ = Self {
            name,
            identifier: listed("primaryIdentifier"),
            read_only: Paths(listed("readOnlyProperties").into_iter().collect()),
            create_only: Paths(listed("createOnlyProperties").into_iter().chain(unmarked).collect()),
            write_only: Paths(listed("writeOnlyProperties").into_iter().collect()),
            name_property: None,
            tagging: None,
            is_global: CORRECTIONS.is_global(name),
            holds_data: !CORRECTIONS.is_stateless(name),
            schema,
        };
        type_.name_property =
            CORRECTIONS.name.get(name).cloned().or_else(|| type_.find_name()).filter(|name| !name.is_empty());
        let is_listed = |list: &str, property: &str| paths(&type_.schema[list]).any(|path| path == property);
        type_.tagging = Tagging::of(&type_.schema, is_listed);
        Some(type_)
    }

    pub fn root(&self) -> Node<'_> {
        Node::root(&self.schema)
    }

    /// Such as `Topic`.
    pub fn kind(&self) -> &'static str {
        self.name.rsplit("::").next().unwrap_or_default()
    }

    /// `handler` is `create`, `read`, `update`, `delete` or `list`.
    pub fn has_handler(&self, handler: &str) -> bool {
        self.schema["handlers"][handler].is_object()
    }

    /// Whether a spec has a field for the property. The tags have one that all kinds share.
    pub fn is_field(&self, path: &str) -> bool {
        !self.read_only.covers(path) && self.tagging.as_ref().is_none_or(|tagging| tagging.property != path)
    }

    /// Whether AWS cannot change the property once the resource exists.
    pub fn is_fixed(&self, path: &str) -> bool {
        self.create_only.covers(path) || !self.has_handler("update")
    }

    /// Whether it is a policy that can deny access, so that its deletion can let somebody in.
    pub fn may_deny(&self) -> bool {
        let is_document =
            |name: &str| ["Policy", "Document", "PolicyText", "Statement"].iter().any(|it| name.ends_with(it));
        self.kind().ends_with("Policy") && self.root().field_names().any(is_document)
    }

    /// Whether the spec always tells the identifier, or only AWS does.
    pub fn naming(&self) -> Naming {
        let is_given = |part: &String| {
            !self.read_only.covers(part) && (self.name_property.as_ref() == Some(part) || self.root().is_required(part))
        };
        if self.identifier.iter().all(is_given) { Naming::Derived } else { Naming::Assigned }
    }

    /// Whether its resources carry the owner tag. Any other is owned by the object whose record names it.
    pub fn has_owner_tag(&self) -> bool {
        self.tagging.as_ref().is_some_and(|tagging| tagging.holds_owner)
    }

    /// The schemas do not mark a name, so it is told from the names of other resources by how it is spelt.
    fn find_name(&self) -> Option<String> {
        let (root, kind) = (self.root(), self.kind());
        let is_text = |name: &&str| {
            !self.read_only.covers(name) && root.field(name).is_some_and(|field| field.form() == Form::String)
        };
        let in_identifier = |name: &str| self.identifier.iter().any(|part| part == name);
        // Such as AlarmName in a CompositeAlarm, or CacheSubnetGroupName in a SubnetGroup.
        let is_own = |name: &&str| {
            let endings = if in_identifier(name) { &["Name", "Identifier", "Id"][..] } else { &["Name"] };
            let stem = endings.iter().find_map(|ending| name.strip_suffix(ending));
            let is_unnamed_id = name.len() == "Id".len() && !root.is_required(name);
            stem.is_some_and(|stem| kind.ends_with(stem) || (in_identifier(name) && stem.ends_with(kind)))
                && !is_unnamed_id
        };
        let candidates = root.field_names().filter(is_text).filter(is_own);
        candidates.min_by_key(|name| (!in_identifier(name), *name != "Name", usize::MAX - name.len())).map(String::from)
    }
}

/// Turns AWS's pointers, such as `/properties/Rules/*/Id`, into paths.
pub fn paths(pointers: &Value) -> impl Iterator<Item = String> {
    let pointers = pointers.as_array().map_or(std::slice::from_ref(pointers), Vec::as_slice);
    pointers.iter().filter_map(Value::as_str).map(|pointer| {
        let steps = pointer.split('/').skip(2).filter(|step| *step != "*");
        steps.collect::<Vec<_>>().join(".")
    })
}

/// The value at a path that passes through no list.
pub fn value_at<'a>(properties: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(properties, |value, name| &value[name])
}

/// A value as it stands in an identifier.
pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
