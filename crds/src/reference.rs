//! Fields that name another resource. One table per kind drives the schema, the resolving and the check on parents.

use serde_json::{Value, json};

use crate::schema::{OBJECT_NAME, count_set, matching, text};

const MOST_REFERENCES: u32 = 64;

#[derive(Clone, Copy, Debug)]
pub struct Reference {
    /// The path under `forProvider` of the field that receives the value. It passes through lists.
    pub path: &'static str,
    pub shape: Shape,
    /// The first is the usual kind, which a reference need not name. With none, the field takes only literal values.
    pub sources: &'static [Source],
    /// The resource can be made without the value, so a cycle through this field resolves itself.
    pub late: bool,
    pub crosses_regions: bool,
    /// Each value belongs to one object of the kind at a time, so the kind is told what its other objects list.
    pub exclusive: bool,
    /// The order of the values matters. The literal ones come first, so only the end of the list can be references.
    pub ordered: bool,
    /// The resource keeps using the other one after the field has left the spec. This fact holds that one's ARN.
    pub kept_as: Option<&'static str>,
    pub relation: Relation,
    /// The type of resource that the field names, by which the provider reads its owner.
    pub parent_type: &'static str,
    /// A generated object needs no share for it, unless the owner's `shareWith` has an entry for the kind or is empty.
    /// The controller that generates it may ask for more, as the one for DNS does.
    pub open_to_generated: bool,
    /// It stands for a value that a generated kind has found in its spec. Its path ends at the schema's last field.
    pub inferred: Option<Inferred>,
}

#[derive(Clone, Copy, Debug)]
pub struct Inferred {
    /// The provider's name for the type of a plain name that has no parent type.
    pub type_name: Option<&'static str>,
    /// The value may name no resource of that type at all, so nothing waits for one.
    pub is_guess: bool,
    /// The fields by which the parent's own object would manage the same setting.
    pub contested: &'static [&'static str],
}

/// What a field does to the resource that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// A test fails for it. It is checked like [`Self::Attaches`].
    Unclassified,
    /// The other resource does not change, receives nothing and lends no rights.
    Mention,
    /// The write that sets the field attaches to the other resource, sends data to it, or passes it on.
    Attaches,
    /// This resource is a part of the other one, so every write to it changes the other one.
    /// An existing resource names that one in the fact of the same name, or else before the first `:` of its name.
    Inside,
}

/// The parent type of resources that no hand-written kind manages. An object of a generated kind may own one.
pub const NO_KIND: &str = "";
/// Every namespace may use a web ACL that no object owns.
pub const WEB_ACL: &str = "WebACL.wafv2";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `x` from `xRef` or `xSelector`.
    One,
    /// `xs` from `xRefs` and `xSelector`, added to the values given.
    Many,
    /// The map `xs`, which users do not see, from the map `xRefs`.
    Named,
}

#[derive(Clone, Copy, Debug)]
pub struct Source {
    pub kind: &'static str,
    pub gives: Gives,
    /// Further fields of [`Gives::Facts`], which are left out if the object lacks their fact.
    pub optional_facts: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Copy, Debug)]
pub enum Gives {
    /// A field of `status.atProvider`, or [`NAME`].
    Fact(&'static str),
    /// An object: each of its fields, and the fact that fills it.
    Facts(&'static [(&'static str, &'static str)]),
}

/// The fact that stands for `status.externalName`.
pub const NAME: &str = "externalName";

pub(crate) const fn fact(kind: &'static str, fact: &'static str) -> Source {
    Source { kind, gives: Gives::Fact(fact), optional_facts: &[] }
}

pub(crate) const fn facts(kind: &'static str, fields: &'static [(&'static str, &'static str)]) -> Source {
    Source { kind, gives: Gives::Facts(fields), optional_facts: &[] }
}

impl Reference {
    pub const fn one(path: &'static str, sources: &'static [Source]) -> Self {
        Self {
            path,
            shape: Shape::One,
            sources,
            late: false,
            crosses_regions: false,
            exclusive: false,
            ordered: false,
            kept_as: None,
            relation: Relation::Unclassified,
            parent_type: if let [usual, ..] = sources { usual.kind } else { NO_KIND },
            open_to_generated: false,
            inferred: None,
        }
    }

    /// A field without `xRef`. A last step such as `*bucket` stands for every key of a map that ends like that.
    pub const fn literal(path: &'static str) -> Self {
        Self::one(path, &[])
    }

    pub const fn many(path: &'static str, sources: &'static [Source]) -> Self {
        Self { shape: Shape::Many, ..Self::one(path, sources) }
    }

    pub const fn named(path: &'static str, sources: &'static [Source]) -> Self {
        Self { shape: Shape::Named, ..Self::one(path, sources) }
    }

    pub const fn late(self) -> Self {
        Self { late: true, ..self }
    }

    pub const fn exclusive(self) -> Self {
        Self { exclusive: true, ..self }
    }

    pub const fn ordered(self) -> Self {
        Self { ordered: true, ..self }
    }

    pub const fn kept_as(self, fact: &'static str) -> Self {
        Self { kept_as: Some(fact), ..self }
    }

    pub const fn across_regions(self) -> Self {
        Self { crosses_regions: true, ..self }
    }

    pub const fn mention(self) -> Self {
        Self { relation: Relation::Mention, ..self }
    }

    pub const fn attaches(self) -> Self {
        Self { relation: Relation::Attaches, ..self }
    }

    pub const fn inside(self) -> Self {
        Self { relation: Relation::Inside, ..self }
    }

    /// For a field whose parent type is not its usual kind.
    pub const fn of_type(self, parent_type: &'static str) -> Self {
        Self { parent_type, ..self }
    }

    pub const fn open_to_generated(self) -> Self {
        Self { open_to_generated: true, ..self }
    }

    /// The steps to the object that holds the field.
    pub fn within(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.path.rsplit_once('.').into_iter().flat_map(|(within, _)| within.split('.'))
    }

    pub fn field(&self) -> &'static str {
        self.path.rsplit('.').next().unwrap_or_default()
    }

    pub fn by_name(&self) -> String {
        format!("{}{}", self.stem(), if self.shape == Shape::One { "Ref" } else { "Refs" })
    }

    pub fn by_label(&self) -> String {
        format!("{}Selector", self.stem())
    }

    fn stem(&self) -> &'static str {
        self.field().strip_suffix('s').filter(|_| self.shape != Shape::One).unwrap_or(self.field())
    }

    /// Adds the reference's fields and rule to the schema of `forProvider`.
    pub(crate) fn add_to(&self, for_provider: &mut Value) {
        let (mut holder, mut in_list) = (for_provider, false);
        for step in self.within() {
            holder = &mut holder["properties"][step];
            if holder["type"] == "array" {
                (holder, in_list) = (&mut holder["items"], true);
            }
        }
        self.note_share(holder);
        if self.sources.is_empty() {
            return;
        }
        let mut ways = vec![self.field().to_owned(), self.by_name()];
        holder["properties"][self.by_name()] = self.names_schema();
        if self.shape == Shape::Named {
            return;
        }
        if !in_list {
            holder["properties"][self.by_label()] = self.selector_schema();
            ways.push(self.by_label());
        }

        let required = holder.get_mut("required").and_then(Value::as_array_mut);
        let required = required.is_some_and(|all| all.extract_if(.., |name| name == self.field()).count() > 0);
        let (test, amount) = match (self.shape, required) {
            (Shape::One, true) => ("== 1", "exactly one"),
            (Shape::One, false) => ("<= 1", "at most one"),
            (_, true) => (">= 1", "at least one"),
            (_, false) => return,
        };
        let count = count_set(&ways.iter().map(String::as_str).collect::<Vec<_>>());
        let rule =
            json!({"rule": format!("{count} {test}"), "message": format!("set {amount} of {}", ways.join(", "))});
        match &mut holder["x-kubernetes-validations"] {
            Value::Array(rules) => rules.push(rule),
            none => *none = json!([rule]),
        }
    }

    /// Says in the field's description what a value needs.
    fn note_share(&self, holder: &mut Value) {
        let note = match (self.relation, self.parent_type) {
            (Relation::Mention, _) => return,
            (_, NO_KIND) => "Another namespace's resource must be shared. It is subject to allow.unmanagedParents.",
            (_, WEB_ACL) => "If an object of another namespace owns it, that object must share it.",
            _ => "Another namespace's resource must be shared.",
        };
        let field = if self.field().starts_with('*') { holder } else { &mut holder["properties"][self.field()] };
        field["description"] = json!(format!("{} {note}", field["description"].as_str().unwrap_or_default()));
    }

    fn names_schema(&self) -> Value {
        let (field, kinds) = (self.field(), self.kinds().join(" or "));
        let mut name = matching(253, OBJECT_NAME);
        name["description"] = json!("The object's name.");
        let properties = json!({"name": name, "namespace": namespace_schema(), "kind": self.kind_schema()});
        let mut one = json!({"type": "object", "required": ["name"], "properties": properties});
        match self.shape {
            Shape::One => {
                one["description"] = json!(format!("Sets {field} from this {kinds}."));
                one
            }
            Shape::Many => json!({
                "description": format!("Adds to {field} from each {kinds} named."),
                "type": "array", "maxItems": MOST_REFERENCES, "items": one,
                "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"],
            }),
            Shape::Named => {
                one["required"] = json!(["kind", "name"]);
                json!({
                    "description": "Other objects. In policy text, $(key) stands for the ARN of each.",
                    "type": "object", "maxProperties": MOST_REFERENCES, "additionalProperties": one,
                })
            }
        }
    }

    fn selector_schema(&self) -> Value {
        let (most, required, verb) = match self.shape {
            Shape::One => (1, json!(["matchLabels"]), "Sets"),
            _ => (MOST_REFERENCES, json!(["matchLabels", "count"]), "Adds to"),
        };
        json!({
            "description": format!("{verb} {} by label.", self.field()),
            "type": "object",
            "required": required,
            "properties": {
                "kind": self.kind_schema(),
                "namespace": namespace_schema(),
                "matchLabels": {
                    "description": "The labels that an object must have.",
                    "type": "object", "minProperties": 1, "maxProperties": 16, "additionalProperties": text(63),
                },
                "count": {
                    "description": "How many objects must match. With more or fewer, none is used.",
                    "type": "integer", "minimum": 1, "maximum": most,
                },
            },
        })
    }

    fn kind_schema(&self) -> Value {
        let usual =
            self.kinds().first().filter(|_| self.shape != Shape::Named).map(|kind| format!(" Default: {kind}."));
        let description = format!("The object's kind.{}", usual.unwrap_or_default());
        json!({"description": description, "type": "string", "enum": self.kinds()})
    }

    fn kinds(&self) -> Vec<&'static str> {
        self.sources.iter().map(|source| source.kind).collect()
    }
}

fn namespace_schema() -> Value {
    let mut namespace = matching(63, OBJECT_NAME);
    namespace["description"] = json!("Where to look. Default: this namespace. In another, only shared objects count.");
    namespace
}
