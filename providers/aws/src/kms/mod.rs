//! The Key kind.

mod found;
mod history;
mod ids;
mod kind;
mod model;
mod plan;
mod read;
mod search;
#[cfg(test)]
mod tests;

pub use found::tags;
pub use history::KeyHistory;
pub use ids::{AWS_ALIAS, is_same_key, resolve_arn, short_name};
pub use model::Key;
