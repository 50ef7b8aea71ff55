//! The real controllers against a cluster in memory and a fake cloud, with paused time.
//!
//! A failure names its schedule. All randomness comes from the schedule's seed, so the failure can be repeated.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

mod argocd;
mod cloud;
mod crashes;
mod faults;
mod faulty_cluster;
mod freeze;
mod life;
mod limits;
mod missed_events;
mod ownership;
mod passwords;
mod plan;
mod stale_reads;
mod transient_faults;
mod untagged;
mod values;
mod world;
