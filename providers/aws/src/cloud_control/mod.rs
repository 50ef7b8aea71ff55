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
mod node;
pub(crate) mod permissions;
mod plan;
mod read;
mod references;
mod required;
pub(crate) mod resource_type;
mod search;
mod secrets;
mod step;
mod tagging;
mod update;

pub use catalogue::CloudControl;
