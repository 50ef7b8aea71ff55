//! Sweeps and events. They only say which resource is worth a read, and never decide anything.

use async_trait::async_trait;
use jiff::Timestamp;
use serde_json::Value;

use crate::tags::Tags;
use crate::{Context, Error, Result};

#[async_trait]
pub trait ChangeFeed: Send + Sync {
    /// How a resource shows in sweeps and events, from its `spec.forProvider` and its `status.atProvider`.
    fn resource_ids(&self, context: &Context, declared: &Value, facts: &Value) -> ResourceIds;

    async fn sweep(&self, addresses: &[Address]) -> Sweep;

    /// Waits some seconds for messages from one of [`crate::ConfigFacts::event_sources`].
    async fn receive(&self, source: &str) -> Result<Vec<Message>>;

    /// Keeps the messages with these receipts from coming again.
    async fn acknowledge(&self, source: &str, receipts: Vec<String>) -> Result<()>;
}

#[derive(Debug, Default)]
pub struct ResourceIds {
    /// `None` if no bulk call shows the resource.
    pub address: Option<Address>,
    /// The names by which a [`Report`] may mean the resource or one of its children.
    pub handles: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub region: String,
    pub id: String,
    /// Its kind is generated, so the bulk call may not know its type. It counts as missing only once it has shown.
    pub is_generated: bool,
}

#[derive(Debug, Default)]
pub struct Sweep {
    /// One for each address, in order.
    pub results: Vec<SweepResult>,
    /// Why a bulk call has been given up for now.
    pub refusals: Vec<Error>,
}

/// What a bulk call or an event shows of a resource. It may be out of date.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SweepResult {
    Nothing,
    /// It is not there, or not listed, or has no tags.
    Missing,
    /// It is there, and the call does not show its tags.
    Listed,
    Tagged(Tags),
}

#[derive(Debug)]
pub struct Message {
    pub receipt: String,
    pub content: Content,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Content {
    Report(Report),
    /// It tells of a call that Windlass made.
    Own,
    /// It tells of something that has changed no resource.
    Unrelated,
    /// It is not an event from the cloud, and may be meant for another consumer of the queue.
    Malformed,
}

/// Says that resources may have changed.
#[derive(Debug, PartialEq, Eq)]
pub struct Report {
    pub handles: Vec<String>,
    /// The [`Address::id`] of a resource whose tags alone have changed, and the new tags.
    pub tags: Option<(String, Tags)>,
    pub audit_event: AuditEvent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AuditEvent {
    pub time: Timestamp,
    pub author: Option<Author>,
}

#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{actor} with {action}")]
pub struct Author {
    pub actor: String,
    /// The call that they made.
    pub action: String,
}
