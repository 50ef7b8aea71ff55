//! A ProviderConfig's limits on regions, names, permissions boundaries and tags. Each kind's descriptor says which of
//! its fields they apply to. All of it is pure.
//!
//! A limit refuses what is new: a create, an adoption, or a new part of a resource. A resource that was there before
//! the limit is still managed, with a Warning. No limit applies to a deletion.

mod fields;
mod kinds;
mod names;
mod spec;
mod violations;

pub use kinds::{check_listed, refuse_privileged};
pub use names::{check_name, check_started_name, given_part};
pub use spec::{Check, refuse_boundary_itself};
pub use violations::{Limits, check_region};
