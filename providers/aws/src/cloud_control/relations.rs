//! Reads `schemas/relations.tsv` and `schemas/arns.tsv`, which `e2e/tasks/relations.py` writes and explains.
//!
//! A type goes by its short name here, such as `SNS::Topic`.

use std::collections::BTreeMap;

use itertools::Itertools;
use parking_lot::Mutex;

use super::resource_type::ResourceType;

const RELATIONS: &str = include_str!("../../schemas/relations.tsv");
const ARNS: &str = include_str!("../../schemas/arns.tsv");

/// A field that names another resource.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// By AWS's names.
    pub path: &'static str,
    sources: &'static str,
    parents: &'static str,
}

impl Row {
    /// The types that AWS publishes for the field, each with the property that gives the value.
    pub fn sources(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.sources.split(' ').filter_map(|source| source.split_once('.'))
    }

    /// The types that a plain name in the field may be of, each with whether that is only a guess.
    pub fn parents(self) -> impl Iterator<Item = (&'static str, bool)> {
        self.parents.split(' ').filter(|it| *it != "-").map(|it| (it.trim_end_matches('?'), it.ends_with('?')))
    }
}

pub fn short_name(type_: &ResourceType) -> &'static str {
    type_.name.trim_start_matches("AWS::")
}

pub fn rows(type_: &ResourceType) -> &'static [Row] {
    static READ: Mutex<BTreeMap<&str, &[Row]>> = Mutex::new(BTreeMap::new());
    let name = short_name(type_);
    READ.lock().entry(name).or_insert_with(|| {
        let own = RELATIONS.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix('\t'));
        let columns = own.filter_map(|line| line.split('\t').collect_tuple());
        columns.map(|(path, sources, parents)| Row { path, sources, parents }).collect_vec().leak()
    })
}

/// How the ARN of a type's resource holds its identifier.
#[derive(Clone, Copy, Debug)]
pub struct ArnForm {
    pub type_name: &'static str,
    pub service: &'static str,
    /// What the ARN's resource starts with, such as `table/`.
    pub start: &'static str,
    /// The ARN itself is the identifier.
    pub is_identifier: bool,
    /// Only the resource's name or id follows the start.
    pub is_simple: bool,
}

pub fn arn_forms() -> impl Iterator<Item = ArnForm> {
    ARNS.lines().filter_map(|line| {
        let (type_name, service, start, form) = line.split('\t').collect_tuple()?;
        Some(ArnForm { type_name, service, start, is_identifier: form != "rest", is_simple: form != "arn" })
    })
}

/// Such as `Topic.sns`.
pub fn kind_name(type_name: &'static str) -> &'static str {
    static MADE: Mutex<BTreeMap<&str, &str>> = Mutex::new(BTreeMap::new());
    let (service, kind) = type_name.split_once("::").unwrap_or_default();
    MADE.lock().entry(type_name).or_insert_with(|| format!("{kind}.{}", service.to_lowercase()).leak())
}
