//! Every other AWS type, through the Cloud Control API. One implementation serves them all, and each kind is data:
//! AWS's own schema of the type.

mod api;
mod bundle;
mod catalogue;
mod compare;
mod corrections;
mod crd;
mod crd_fields;
mod crd_patterns;
mod crd_rules;
mod create;
mod desired;
pub(crate) mod events;
mod facts;
mod fields;
mod inventory;
mod kind;
mod limits;
#[cfg(test)]
mod limits_tests;
mod node;
mod parent_ids;
mod parents;
mod parents_owner;
#[cfg(test)]
mod parents_tests;
pub(crate) mod permissions;
mod placeholder;
mod plan;
mod read;
mod references;
mod relations;
mod required;
pub(crate) mod resource_type;
mod search;
mod secrets;
pub mod starter;
mod step;
pub mod summary;
mod tagging;
#[cfg(test)]
mod type_tests;
mod update;

pub use catalogue::CloudControl;
pub use parents_owner::find_owner;
