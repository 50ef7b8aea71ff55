//! Reads `schemas/corrections.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Corrections {
    pub global: Patterns,
    pub stateless: Patterns,
    /// By type, the hand-written kind that serves it.
    pub hand_written: BTreeMap<String, String>,
    pub types: BTreeMap<String, Correction>,
}

/// The paths are AWS's, joined by dots.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Correction {
    pub create_only: Vec<String>,
    /// The property that holds the resource's name. It is empty if the type has none.
    pub name: Option<String>,
}

#[derive(Default, Deserialize)]
pub struct Patterns(Vec<String>);

impl Patterns {
    pub fn contains(&self, type_name: &str) -> bool {
        self.0.iter().any(|pattern| matches(pattern, type_name))
    }
}

/// A `*` in the pattern stands for any text.
pub fn matches(pattern: &str, type_name: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => type_name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == type_name,
    }
}

/// A test checks that the file parses.
pub static CORRECTIONS: LazyLock<Corrections> =
    LazyLock::new(|| toml::from_str(include_str!("../../schemas/corrections.toml")).unwrap_or_default());
