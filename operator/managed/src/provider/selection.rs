//! The types that a list of patterns selects.

use std::collections::BTreeMap;

use serde_json::Value;
use windlass_contract::catalogue::{Catalogue, GeneratedKind};
use windlass_contract::{Error, Reason, Result};
use windlass_runtime::Registry;

/// The largest service has fewer. Each CRD takes about 2 MiB of the API server's memory.
pub const MOST_TYPES: usize = 150;

/// By the type's name.
pub type Types = BTreeMap<&'static str, GeneratedKind>;

#[derive(Default)]
pub struct Selection {
    /// The types to install.
    pub wanted: Types,
    /// These and the types of a pattern that selects too many. An upgrade may widen a pattern, which must remove nothing.
    pub listed: Types,
    /// One for each pattern that cannot be used.
    pub errors: Vec<Error>,
}

impl Selection {
    pub fn new<'a>(registry: &Registry, patterns: impl IntoIterator<Item = &'a str>) -> Self {
        let mut selection = Self::default();
        for pattern in patterns {
            let kinds = select(registry.catalogues(), pattern).unwrap_or_else(|error| {
                selection.errors.push(error);
                vec![]
            });
            let by_type = kinds.iter().map(|kind| (kind.type_name, kind.clone()));
            selection.listed.extend(by_type.clone());
            match kinds.len() {
                ..=MOST_TYPES => selection.wanted.extend(by_type),
                count => selection.errors.push(too_many(pattern, count)),
            }
        }
        selection
    }

    /// `spec` is a Provider's.
    pub fn of(registry: &Registry, spec: &Value) -> Self {
        Self::new(registry, spec["types"].as_array().into_iter().flatten().filter_map(Value::as_str))
    }
}

fn select(catalogues: impl Iterator<Item = &'static dyn Catalogue>, pattern: &str) -> Result<Vec<GeneratedKind>> {
    let unknown = Err(Error::terminal(Reason::InvalidSpec, format!("Windlass has no type {pattern}")));
    catalogues.fold(unknown, |found, catalogue| found.or_else(|_| catalogue.select(pattern)))
}

fn too_many(pattern: &str, count: usize) -> Error {
    let message = format!(
        "{pattern} selects {count} types, whose CRDs would take about {} MiB of the API server's memory. \
         Name the services or types that you use, {MOST_TYPES} at most with one pattern",
        count * 2
    );
    Error::terminal(Reason::InvalidSpec, message)
}
