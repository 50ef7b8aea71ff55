//! What happens when the object of a managed resource is deleted.

mod argocd;
mod destroy;
mod holds;
mod named_by;
mod outcome;
mod protection;
mod replacement;

pub use destroy::{Next, connect, delete, examine, explain_without_record, prepare};
pub use outcome::Outcome;
