//! Turns Ingresses and Services into managed resources, and keeps target groups filled.
//!
//! Each controller is a small loop around a pure translation. It reads through a `Reader`, which records what was
//! read, so that a change wakes exactly the reconciles that it concerns.

mod annotations;
mod announce;
mod balancers;
mod binding_templates;
mod certificates;
mod claim;
mod cloud;
mod context;
mod contribution;
mod controllers;
mod dns;
mod dry_run;
mod environment;
mod exposure;
mod generated;
mod ingress;
mod kinds;
mod location;
mod lookups;
mod migration;
mod mirror;
mod mutual_tls;
mod names;
mod options;
mod outline;
mod reader;
mod registration;
mod service;
mod services;
mod source;
mod stack;
mod stack_record;
mod stacks;
mod targets;
mod task;
#[cfg(test)]
mod tests;
pub mod unclaimed;
mod wanted;

pub use announce::REPEAT;
pub use claim::{CONTROLLER, has_address};
use context::{Context, SHORTLY};
pub use controllers::start;
pub use dry_run::DryRun;
pub use kinds::Kinds;
pub use options::Options;
pub use registration::{crds, register};
pub use source::{children, is_served};
pub use targets::review_pod;
use windlass_runtime::Stop;
