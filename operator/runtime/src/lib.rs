//! The runtime that every controller runs on. It knows no cloud.
//!
//! Watches fill the [`Store`], which wakes whatever a change concerns by putting a [`Request`] on the work queue. The
//! [`Manager`] hands each request to its [`Controller`]. A controller of objects that have a finalizer and conditions is
//! written as a [`Reconciler`]. All of them reach Kubernetes through the [`cluster`] that was passed in.

mod activity;
mod api;
mod children;
mod clock;
pub mod cluster;
pub mod conditions;
mod config_maps;
mod controller;
mod document;
mod events;
pub mod freeze;
mod generated_watch;
pub mod graph;
mod health;
mod interval;
mod key;
mod kind_mirror;
pub mod lease;
mod manager;
mod object;
mod queue;
mod reconciler;
mod registry;
pub mod shares;
mod store;
mod watch;

pub use activity::Activity;
pub use api::{Api, Crd, unchanged};
pub use children::Generated;
pub use clock::Clock;
pub use cluster::ApiError;
pub use controller::{Controller, Stop, subscribe};
pub use document::{Document, lean_metadata};
pub use events::{Event, FAILURE_ID};
pub use health::{Health, Phase, Problem, Readiness, in_use, is_outage, shorten};
pub use interval::{ARRIVAL, parse_delay, parse_interval};
pub use key::{Key, KindId};
pub use kind_mirror::KindMirror;
pub use manager::{AFTER_SUPERSEDED, Fatal, Manager};
pub use object::{DELETION_POLICY, Dependency, GENERATED_FOR, Index, Object, Use};
pub use queue::{Request, Requeue};
pub use reconciler::{Exit, ObjectController, Reconcile, ReconcileOf, Reconciler};
pub use registry::{Listing, RegisteredKind, Registry, Role};
pub use store::{Change, Store};
pub use watch::CRDS;
