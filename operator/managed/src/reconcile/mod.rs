//! The steps of a managed resource's reconcile. The controller, a deletion and a dry run each put them in order.

pub mod admit;
pub mod apply;
pub mod connect;
pub mod connection_secret;
mod expectations;
mod intent;
mod limits;
pub mod observe;
mod operation;
pub mod overwritten;
pub mod owners;
pub mod ownership;
pub mod parents;
pub mod password;
pub mod record;
pub mod report;
pub mod resolution;
pub mod resolve;
mod restored;
pub mod schedule;
mod secrets;
mod siblings;
pub mod standing;
pub mod state;
mod unconfirmed;
mod untagged;
mod values;
