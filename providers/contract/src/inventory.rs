//! How a kind finds what exists, and writes it down as a spec.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value;

use crate::tags::Tags;
use crate::{AnyKind, Context, Result, Session};

#[async_trait]
pub trait Inventory: Send + Sync {
    fn kind(&self) -> Arc<dyn AnyKind>;

    /// Whether it cannot be listed without a region.
    fn needs_region(&self) -> bool;

    /// What its resources are listed within, such as a storage account, if they cannot be listed by region.
    fn holder(&self) -> Option<&str> {
        None
    }

    /// `place` is a region, or the name of a [`Inventory::holder`].
    async fn list(&self, session: &dyn Session, place: &str) -> Result<Vec<Listed>>;

    /// Lists the resources of one [`Inventory::holder`].
    async fn list_within(&self, session: &dyn Session, _region: &str, holder: &str) -> Result<Vec<Listed>> {
        self.list(session, holder).await
    }

    /// Reads the resource with the context's name, as [`Listed::name`] has it. `None` if there is none.
    async fn import(&self, session: &dyn Session, context: &Context) -> Result<Option<ImportedResource>>;
}

#[derive(Clone, Debug, Default)]
pub struct Listed {
    pub name: String,
    /// What people call it, if not by `name`.
    pub title: Option<String>,
    /// Where it is, if the list spans regions.
    pub region: Option<String>,
    /// The tags to select it by, if the list shows them.
    pub tags: Option<Tags>,
    /// The cloud made it, by itself or as a part of something else.
    pub is_built_in: bool,
}

#[derive(Clone, Debug, Default)]
pub struct ImportedResource {
    /// Its name as `status.externalName` will have it.
    pub name: String,
    /// What to name the object after.
    pub title: String,
    /// Without the cloud's defaults.
    pub for_provider: Value,
    pub at_provider: Value,
    /// All its tags, including those that the spec leaves out.
    pub tags: Tags,
    /// The name of a resource whose own import shows this one too.
    pub part_of: Option<String>,
    /// What a person should know before applying it.
    pub remarks: Vec<String>,
}

impl Listed {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Default::default() }
    }
}
