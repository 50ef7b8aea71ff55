//! Builds a JSON Patch, which AWS applies to its own read of the resource.

use std::collections::BTreeMap;

use serde_json::Value;
use windlass_contract::Context;

use super::leaves::{Leaf, pointer, put};
use crate::cloud_control::step::PatchOperation;

pub struct Patch<'a> {
    context: &'a Context,
    live: &'a Value,
    /// All that is declared.
    leaves: &'a [Leaf],
    values: BTreeMap<Vec<String>, Option<Value>>,
}

impl<'a> Patch<'a> {
    pub fn new(context: &'a Context, live: &'a Value, leaves: &'a [Leaf]) -> Self {
        Self { context, live, leaves, values: BTreeMap::new() }
    }

    /// A patch cannot reach into an object that is absent, so that is added with all that it declares.
    pub fn write(&mut self, leaf: &Leaf) {
        let is_present =
            |depth: &usize| self.live.pointer(&pointer(&leaf.keys[..*depth])).is_some_and(Value::is_object);
        let depth = (1..leaf.keys.len()).find(|depth| !is_present(depth)).unwrap_or(leaf.keys.len());
        let (keys, mut value) = (&leaf.keys[..depth], Value::Null);
        for part in self.leaves.iter().filter(|part| part.keys.starts_with(keys) && !part.is_fixed()) {
            put(&mut value, &part.keys[depth..], part.to_send(self.context, &part.value_in(self.live)));
        }
        self.set(keys, Some(value));
    }

    /// `None` removes what is there.
    pub fn set(&mut self, keys: &[String], value: Option<Value>) {
        self.values.insert(keys.to_vec(), value);
    }

    pub fn operations(self) -> Vec<PatchOperation> {
        let is_replaced = |keys: &[String]| (1..keys.len()).any(|depth| self.values.contains_key(&keys[..depth]));
        let outermost = self.values.iter().filter(|(keys, _)| !is_replaced(keys));
        outermost.map(|(keys, value)| PatchOperation { path: pointer(keys), value: value.clone() }).collect()
    }
}
