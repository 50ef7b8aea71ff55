//! Remembers the keys that a resource has had, because what it holds stays under the key that it was written with.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

/// The keys of the notes. No spelling of a key has a space, so spaces separate the former ones.
const CURRENT: &str = "kmsKeyId";
const FORMER: &str = "formerKmsKeyIds";

#[derive(Debug, Default, PartialEq, Eq)]
pub struct KeyHistory {
    pub current: Option<String>,
    pub former: BTreeSet<String>,
}

impl KeyHistory {
    pub fn noted(notes: &BTreeMap<String, String>) -> Self {
        let former = notes.get(FORMER).into_iter().flat_map(|all| all.split_whitespace());
        Self { current: notes.get(CURRENT).cloned(), former: former.map(String::from).collect() }
    }

    /// After a read that shows this key.
    pub fn with(self, current: Option<String>) -> Self {
        let former = self.former.into_iter().chain(self.current).filter(|key| Some(key) != current.as_ref()).collect();
        Self { current, former }
    }

    pub fn into_notes(self) -> impl Iterator<Item = (String, String)> {
        let former = Some(self.former.iter().join(" ")).filter(|all| !all.is_empty());
        [(CURRENT, self.current), (FORMER, former)].into_iter().filter_map(|(key, value)| Some((key.into(), value?)))
    }
}
