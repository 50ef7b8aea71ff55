//! The paths in `spec.valuesFrom`, such as `targets[0].arn` or `tags[example.com/team]`, followed through a schema.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::schema::nearest;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Field(String),
    Item(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path(pub Vec<Step>);

impl Path {
    /// Returns the path and the schema at its end, or says what is wrong with the text.
    /// The schema is null below a field that takes any JSON.
    pub fn parse<'a>(text: &str, mut schema: &'a Value) -> Result<(Self, &'a Value), String> {
        let (mut steps, mut rest) = (Vec::new(), text);
        while !rest.is_empty() || steps.is_empty() {
            let unread = if steps.is_empty() { rest } else { rest.strip_prefix('.').unwrap_or(rest) };
            let is_bracketed = unread.starts_with('[');
            let name;
            (name, rest) = match unread.strip_prefix('[') {
                Some(inside) => inside.split_once(']').ok_or("a ] is missing")?,
                // Nothing can follow the key of a map of plain values, so its dots are its own.
                None if is_plain(&schema["additionalProperties"]) => (unread, ""),
                None => unread.split_at(unread.find(['.', '[']).unwrap_or(unread.len())),
            };
            let (step, inner) = step(schema, name, is_bracketed)?;
            steps.push(step);
            schema = inner;
        }
        Ok((Self(steps), schema))
    }

    /// The names of the fields, without the items of lists.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(Step::name)
    }

    /// The path up to its first list. The cloud has its own order of items, so an index means nothing in a plan.
    pub fn outside_lists(&self) -> String {
        self.0.iter().map_while(Step::name).join(".")
    }

    pub fn parent(&self) -> Self {
        Self(self.0.split_last().map_or(vec![], |(_, before)| before.to_vec()))
    }

    /// Returns null if there is no value.
    pub fn get<'a>(&self, root: &'a Value) -> &'a Value {
        self.0.iter().fold(root, |value, step| match step {
            Step::Field(name) => &value[name],
            Step::Item(index) => &value[index],
        })
    }

    /// Makes the objects on the way. An index just past the end of a list adds an item.
    pub fn make<'a>(&self, root: &'a mut Value) -> Result<&'a mut Value, String> {
        const IS_SET: &str = "a field that holds it is filled already. Remove one of the two";
        self.0.iter().try_fold(root, |value, step| {
            if value.is_null() {
                *value = if let Step::Item(_) = step { json!([]) } else { json!({}) };
            }
            match step {
                Step::Field(name) => Ok(value.as_object_mut().ok_or(IS_SET)?.entry(name).or_insert(Value::Null)),
                Step::Item(index) => {
                    let items = value.as_array_mut().ok_or(IS_SET)?;
                    let next = items.len();
                    items.extend((*index == next).then_some(Value::Null));
                    items.get_mut(*index).ok_or_else(|| format!("the list has no item {index}. The next one is {next}"))
                }
            }
        })
    }
}

impl Step {
    fn name(&self) -> Option<&str> {
        if let Self::Field(name) = self { Some(name) } else { None }
    }
}

fn step<'a>(schema: &'a Value, name: &str, is_bracketed: bool) -> Result<(Step, &'a Value), String> {
    if name.is_empty() {
        return Err("a name is missing".into());
    }
    let index = name.parse().ok().filter(|_| is_bracketed).map(Step::Item);
    if schema["type"] == "array" {
        let wanted = || format!("{name} follows a list. Name one of its items by position, as in [0]");
        return Ok((index.ok_or_else(wanted)?, &schema["items"]));
    }
    let (field, known) = (Step::Field(name.into()), schema["properties"].as_object());
    let inner = schema["properties"].get(name).or(schema.get("additionalProperties").filter(|it| it.is_object()));
    match inner {
        Some(inner) => Ok((field, inner)),
        None if is_plain(schema) => Err(format!("{name} follows a plain value, which has no parts")),
        None if known.is_none() || schema["x-kubernetes-preserve-unknown-fields"] == true => {
            Ok((index.unwrap_or(field), &Value::Null))
        }
        None => {
            let near = nearest(name, known.into_iter().flat_map(|fields| fields.keys()).map(String::as_str));
            let hint = near.map(|(near, _)| format!(". The nearest known one is {near}"));
            Err(format!("there is no field {name}{}", hint.unwrap_or_default()))
        }
    }
}

fn is_plain(schema: &Value) -> bool {
    matches!(schema["type"].as_str(), Some("string" | "integer" | "number" | "boolean"))
}
