//! Crossplane's own kinds, as its AWS provider defines them.

pub mod bucket;
pub mod provider_config;

use crate::CustomResourceDefinition;
use crate::dialect::SERVED_LABEL;

fn served(mut crd: CustomResourceDefinition) -> CustomResourceDefinition {
    crd.metadata.labels.get_or_insert_default().insert(SERVED_LABEL.into(), "true".into());
    crd
}
