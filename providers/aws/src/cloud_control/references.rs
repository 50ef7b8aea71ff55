//! The fields of a type that name other resources, and those that a ProviderConfig's limits apply to.

use windlass_crds::limited::Limited;
use windlass_crds::reference::Reference;

use super::resource_type::ResourceType;

pub fn references(_type: &'static ResourceType) -> &'static [Reference] {
    &[]
}

pub fn limited(_type: &'static ResourceType) -> Limited {
    Limited::USUAL
}
