//! The CRD of a generated kind.

use windlass_contract::Descriptor;
use windlass_crds::CustomResourceDefinition;

use super::resource_type::ResourceType;

pub fn crd(_type: &ResourceType, _descriptor: &Descriptor) -> CustomResourceDefinition {
    CustomResourceDefinition::default()
}
