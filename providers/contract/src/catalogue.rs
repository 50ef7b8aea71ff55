//! The kinds that a provider generates from its cloud's schemas. They are many, so only those in use are loaded.

use std::sync::Arc;

use windlass_crds::ApiResource;

use crate::inventory::Inventory;
use crate::{AnyKind, Result};

pub trait Catalogue: Send + Sync {
    /// The API group of each kind is one label, a dot, and this.
    fn domain(&self) -> &'static str;

    /// It loads no schema and keeps nothing.
    fn all(&self) -> Box<dyn Iterator<Item = GeneratedKind>>;

    /// The kinds for a type's name, in which a `*` stands for any text. If there is none, the error says what to use.
    fn select(&self, pattern: &str) -> Result<Vec<GeneratedKind>>;

    fn load(&self, type_name: &str) -> Result<Arc<dyn AnyKind>>;

    fn inventory(&self, _type_name: &str) -> Option<Arc<dyn Inventory>> {
        None
    }

    fn identifier(&self, _type_name: &str) -> Option<Identifier> {
        None
    }
}

/// The names of a generated kind.
#[derive(Clone, Debug)]
pub struct GeneratedKind {
    /// The cloud's own, such as `AWS::SNS::Topic`.
    pub type_name: &'static str,
    /// See [`crate::Descriptor::name`].
    pub name: String,
    pub resource: ApiResource,
}

impl GeneratedKind {
    pub fn crd_name(&self) -> String {
        format!("{}.{}", self.resource.plural, self.resource.group)
    }
}

/// The fields by which a generated kind's resource is found, as a spec or `status.atProvider` spells them.
#[derive(Clone, Debug, Default)]
pub struct Identifier {
    /// The external name is their values, joined by `|`.
    pub parts: Vec<String>,
    /// The field that holds the resource's name. Its default is the object's name.
    pub name: Option<String>,
}
