//! An ACM certificate: one that Amazon or a private CA issues, or one that is imported.

mod cleanup;
mod imported;
mod lookup;
mod model;
mod n2;
mod resource;
mod status;
#[cfg(test)]
mod tests;
mod validation;

pub use self::lookup::{NOT_FOUND, describe, list, tags};
pub use self::model::Certificate;
