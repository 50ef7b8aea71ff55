//! Reads `schemas/corrections.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

/// By type. The paths are AWS's, joined by dots.
type PathsByType = BTreeMap<String, Vec<String>>;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Corrections {
    /// Patterns of types.
    pub global: Vec<String>,
    /// By service, the last names of the types.
    pub stateless: BTreeMap<String, Vec<String>>,
    /// By type, the hand-written kind that serves it.
    pub hand_written: BTreeMap<String, String>,
    /// By type, why it is not served.
    pub refused: BTreeMap<String, String>,
    /// By type, the property that holds the resource's name. It is empty if the type has none.
    pub name: BTreeMap<String, String>,
    pub create_only: PathsByType,
    pub secret: PathsByType,
    pub not_secret: PathsByType,
}

impl Corrections {
    pub fn is_served(&self, type_name: &str) -> bool {
        !self.hand_written.contains_key(type_name) && !self.refused.contains_key(type_name)
    }

    pub fn is_global(&self, type_name: &str) -> bool {
        self.global.iter().any(|pattern| matches(pattern, type_name))
    }

    pub fn is_stateless(&self, type_name: &str) -> bool {
        let (service, kind) = type_name.trim_start_matches("AWS::").split_once("::").unwrap_or_default();
        self.stateless.get(service).is_some_and(|kinds| kinds.iter().any(|listed| listed == kind))
    }
}

/// Each `*` in the pattern stands for any text.
pub fn matches(pattern: &str, type_name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == type_name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = type_name.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}

/// A test checks that the file parses.
pub static CORRECTIONS: LazyLock<Corrections> =
    LazyLock::new(|| toml::from_str(include_str!("../../schemas/corrections.toml")).unwrap_or_default());
