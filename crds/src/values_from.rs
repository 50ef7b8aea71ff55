//! `spec.valuesFrom`, and what it changes in the schema of a kind.
//!
//! The API server cannot know what an entry will fill. So the checks that need a field to be there apply only to an
//! object without `valuesFrom`. For any other object, the engine makes them on the filled spec.

use serde_json::{Map, Value, json};

use crate::schema::{OBJECT_NAME, cel_name, rules};

/// With a key it means a Kubernetes Secret, and with a field the managed resource of that name.
pub const SECRET: &str = "Secret";

const RULES: &str = "x-kubernetes-validations";

objects!(
    pub struct ValueFrom {
        /// The path under forProvider of the field to fill, such as `targets[0].arn` or `tags[example.com/team]`.
        #[schemars(length(min = 1, max = 512), extend("x-kubernetes-validations" = target_rules()))]
        pub to: String,
        /// Where the value comes from.
        #[schemars(extend("x-kubernetes-validations" = source_rules()))]
        pub from: ValueSource,
    }

    pub struct ValueSource {
        /// With field, a managed resource's kind, such as Queue or Topic.sns. With key, ConfigMap or Secret.
        #[schemars(length(min = 1, max = 63))]
        pub kind: String,
        /// The object's name.
        #[schemars(length(max = 253), pattern(OBJECT_NAME))]
        pub name: String,
        /// Where to look for a managed resource. Default: this namespace. In another, only shared objects count.
        #[schemars(length(max = 63), pattern(OBJECT_NAME))]
        pub namespace: Option<String>,
        /// A path under the managed resource's status.atProvider, or externalName.
        #[schemars(length(min = 1, max = 512))]
        pub field: Option<String>,
        /// The key in a ConfigMap or a Kubernetes Secret of this namespace. A Secret fills only secret fields.
        #[schemars(length(min = 1, max = 253))]
        pub key: Option<String>,
    }
);

fn target_rules() -> Value {
    rules(&[("self != 'region' && self != 'forceDestroy'", "region and forceDestroy must be set in forProvider")])
}

fn source_rules() -> Value {
    rules(&[
        (
            "has(self.key) ? !has(self.field) && self.kind in ['ConfigMap', 'Secret'] : has(self.field) && self.kind != 'ConfigMap'",
            "set key for a ConfigMap or a Kubernetes Secret, and field for a managed resource",
        ),
        ("!has(self.key) || !has(self.__namespace__)", "a ConfigMap or a Kubernetes Secret must be in this namespace"),
    ])
}

/// Changes the schema of `spec`, so that an object with `valuesFrom` may leave out the fields that it fills.
///
/// The required fields move to `anyOf`, which costs nothing of the budget for rules. The rules that may need a field
/// move up to `spec`, where they can see `valuesFrom`.
pub fn relax(spec: &mut Value) {
    if spec["properties"].get("valuesFrom").is_none() {
        return;
    }
    let Some(for_provider) = spec["properties"].get_mut("forProvider") else { return };
    let mut lifted = Vec::new();
    let required = relax_within(for_provider, &Place::spec().field("forProvider"), &[], &mut lifted);
    if let Some(required) = required {
        spec["anyOf"] = json!([{"properties": {"forProvider": required}}, {"required": ["valuesFrom"]}]);
    }
    if !lifted.is_empty() {
        spec[RULES] = take_list(spec, RULES).into_iter().chain(lifted).collect();
    }
}

/// Puts the required fields that [`relax`] has moved back in their places.
pub fn restore_required(spec: &mut Value) {
    fn merge(schema: &mut Value, moved: &Value) {
        if let Some(names) = moved["required"].as_array() {
            let mut all: Vec<_> = take_list(schema, "required").into_iter().chain(names.clone()).collect();
            all.sort_by_key(Value::to_string);
            schema["required"] = all.into();
        }
        if let Some(items) = moved.get("items") {
            merge(&mut schema["items"], items);
        }
        for (name, inner) in moved["properties"].as_object().into_iter().flatten() {
            merge(&mut schema["properties"][name], inner);
        }
    }
    if let Some(moved) = take_list(spec, "anyOf").first() {
        merge(spec, moved);
    }
}

/// A place under `spec`, as a rule of `spec` reaches it.
#[derive(Clone)]
struct Place {
    /// The expression for the value.
    value: String,
    /// What has to come before an expression that uses the value.
    guards: String,
    /// How many lists lie on the way. Each has opened a parenthesis in `guards`.
    lists: usize,
    /// Where an error is reported. It ends at the first list, because a rule cannot name an item.
    field_path: String,
}

impl Place {
    fn spec() -> Self {
        Self { value: "self".into(), guards: "has(self.valuesFrom) || ".into(), lists: 0, field_path: String::new() }
    }

    fn field(&self, name: &str) -> Self {
        let value = format!("{}.{}", self.value, cel_name(name));
        let field_path = if self.lists == 0 { format!("{}.{name}", self.field_path) } else { self.field_path.clone() };
        Self { guards: format!("{}!has({value}) || ", self.guards), value, lists: self.lists, field_path }
    }

    fn item(&self) -> Self {
        let value = format!("item{}", self.lists);
        let guards = format!("{}{}.all({value}, ", self.guards, self.value);
        Self { value, guards, lists: self.lists + 1, field_path: self.field_path.clone() }
    }

    /// The rule of this place, as a rule of `spec`.
    fn lift(&self, mut rule: Value) -> Value {
        let is_word = |letter: char| letter.is_ascii_alphanumeric() || "_.'".contains(letter);
        let words = text_of(&rule).split_inclusive(|letter| !is_word(letter));
        let moved = words.map(|word| match word.strip_prefix("self") {
            Some(rest) if !rest.starts_with(char::is_alphanumeric) => format!("{}{rest}", self.value),
            _ => word.into(),
        });
        let moved: String = moved.collect();
        rule["rule"] = json!(format!("{}({moved}){}", self.guards, ")".repeat(self.lists)));
        let own_path = rule["fieldPath"].as_str().filter(|_| self.lists == 0).unwrap_or_default();
        rule["fieldPath"] = json!(format!("{}{own_path}", self.field_path));
        rule
    }

    /// A rule in a list names the item that breaks it, so it stays there unless it asks for a reference's field.
    fn should_lift(&self, rule: &Value) -> bool {
        let text = text_of(rule);
        let asks_for_reference =
            (text.contains("Ref)") || text.contains("Refs)")) && !text.starts_with('!') && !text.ends_with("<= 1");
        !text.contains("oldSelf") && rule.get("messageExpression").is_none() && (self.lists == 0 || asks_for_reference)
    }
}

/// Returns the required fields that it has taken out, as a schema. `outer` are the rules that stay further up.
fn relax_within(schema: &mut Value, place: &Place, outer: &[Value], lifted: &mut Vec<Value>) -> Option<Value> {
    let is_object = schema.get("properties").is_some();
    let (moving, staying): (Vec<_>, Vec<_>) =
        take_list(schema, RULES).into_iter().partition(|rule| is_object && place.should_lift(rule));
    lifted.extend(moving.into_iter().map(|rule| place.lift(rule)));
    let mut rules = [outer, &staying].concat();
    put_list(schema, RULES, staying);

    if schema.get("items").is_some() {
        // The keys of a list must be required, just like a field that a rule reads.
        let keys = schema["x-kubernetes-list-map-keys"].as_array().into_iter().flatten().filter_map(Value::as_str);
        rules.extend(keys.map(|key| json!({"rule": format!(".{key}")})));
        return Some(json!({"items": relax_within(&mut schema["items"], &place.item(), &rules, lifted)?}));
    }
    let (kept, moved): (Vec<_>, Vec<_>) = take_list(schema, "required").into_iter().partition(|name| {
        let name = name.as_str().unwrap_or_default();
        (name == "region" && place.value == "self.forProvider") || rules.iter().any(|rule| reads(rule, name))
    });
    put_list(schema, "required", kept);

    let fields = schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten();
    let fields = fields.filter(|(name, _)| !["Ref", "Refs", "Selector"].iter().any(|ending| name.ends_with(ending)));
    // The API server refuses a property of this name at any depth of anyOf.
    let fields = fields.filter(|(name, _)| *name != "metadata");
    let inner: Map<_, _> = fields
        .filter_map(|(name, field)| Some((name.clone(), relax_within(field, &place.field(name), &rules, lifted)?)))
        .collect();
    let mut required = if inner.is_empty() { json!({}) } else { json!({"properties": inner}) };
    put_list(&mut required, "required", moved);
    (required != json!({})).then_some(required)
}

/// Whether the rule would fail to run without a field of this name.
fn reads(rule: &Value, name: &str) -> bool {
    let text = text_of(rule);
    let mut names = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_' && letter != '.');
    let is_named = names.any(|path| path.split('.').skip(1).any(|field| field.trim_matches('_') == name));
    is_named && !text.contains(&format!("has(self.{name})"))
}

fn text_of(rule: &Value) -> &str {
    rule["rule"].as_str().unwrap_or_default()
}

fn take_list(schema: &mut Value, keyword: &str) -> Vec<Value> {
    match schema.as_object_mut().and_then(|keywords| keywords.remove(keyword)) {
        Some(Value::Array(items)) => items,
        _ => vec![],
    }
}

fn put_list(schema: &mut Value, keyword: &str, items: Vec<Value>) {
    if !items.is_empty() {
        schema[keyword] = items.into();
    }
}
