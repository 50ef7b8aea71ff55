//! What a kind of cloud resource implements, and what the engine hands it.
//!
//! A [`Kind`] names what it needs, observes the cloud, plans typed changes in a pure function, and
//! applies one change at a time. The engine owns everything else: ownership, policies, order, status
//! and timing. This crate knows no Kubernetes client and no cloud SDK.

pub mod audit;
pub mod catalogue;
pub mod change_feed;
mod cloud;
mod context;
pub mod diff;
mod erased;
mod error;
mod fence;
mod field_path;
mod hash;
pub mod inventory;
mod kind;
pub mod limits;
mod meter;
mod ownership;
pub mod parents;
mod plan;
pub mod proxy;
mod reason;
pub mod references;
mod request_context;
pub mod sensitive;
mod session;
pub mod tags;

pub use cloud::{Cloud, ConfigFacts, SessionHooks, parse_config};
pub use context::{Context, ExpectedFacts, Goal, Memory, Need, PasswordDoubt, Purpose, SecretValue, Sibling};
pub use erased::{AnyKind, AnyStep, Declaration, Observation, erase, typed};
pub use error::{Class, Error, Result};
pub use fence::Fence;
pub use field_path::FieldPath;
pub use hash::short_hash;
pub use kind::{Availability, Descriptor, Found, Kind, Mark, Naming, Presence, SEND_WITHIN, Settling};
pub use meter::CallMeter;
pub use ownership::{Claimant, OWNER_TAG, OtherOwner, OtherOwners, Owner, Verdict};
pub use plan::{Change, Effect, Hold, Ids, NewPassword, Outcome, Plan, Progress, Refusal};
pub use reason::Reason;
pub use request_context::{Priority, RequestContext};
pub use session::Session;
pub use windlass_crds::status::Difference;
