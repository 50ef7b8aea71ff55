//! Reads manifests from files, validates them as the API server would, and writes them.

mod error;
mod files;
mod generated;
mod kinds;
mod manifest;
mod names;
mod parse;
mod repository;
mod spelling;
mod write;

pub use error::InputErrors;
pub use files::{read_files, read_files_if_any};
pub use kinds::{KeyedManifest, Kinds};
pub use manifest::Manifest;
pub use names::{UniqueNames, object_name, parse_namespace};
pub use repository::{Cause, Repository, Unread, read_repository};
pub use spelling::misspelt;
pub use windlass_managed::schema::{FieldError, Schema};
pub use write::{patch_to_yaml, to_yaml};
