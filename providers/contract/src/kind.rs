//! The trait that a kind implements.

use std::collections::BTreeMap;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::Value;
use windlass_crds::ApiResource;
use windlass_crds::limited::Limited;
use windlass_crds::manifest::Managed;
use windlass_crds::reference::Reference;

use crate::tags::Tags;
use crate::{Context, Ids, Need, Outcome, Plan, Result, Session};

/// A write that cannot be sent this soon is not sent, so the checks before it still hold when it lands.
pub const SEND_WITHIN: Duration = Duration::from_secs(5);

pub type Parameters<K> = <<K as Kind>::Api as Managed>::Parameters;

#[async_trait]
pub trait Kind: Send + Sync + 'static {
    type Api: Managed;
    type Session: Session;
    /// What one read of the cloud returns.
    type Observed: Send;
    /// One change, with all that it takes to carry it out.
    type Step: Send + Sync + 'static;

    const SETTLING: Settling = Settling::USUAL;
    const NAMING: Naming = Naming::Given;
    /// How many of its polls can share calls, if they run at the same time.
    const POLLED_TOGETHER: usize = 1;
    /// For a kind that runs workloads, the kind that it runs them for, such as Cluster for a node group.
    /// Its deletion waits until new capacity for the same one is Ready.
    const CAPACITY_FOR: Option<&'static str> = None;
    /// A new resource cannot take the place of a lost one. Only such a kind is told [`crate::Memory::may_have_existed`].
    const IRREPLACEABLE: bool = false;

    /// The resource's name under [`Naming::Derived`]. `given` is what [`Naming::Given`] would use.
    fn name(_spec: &Parameters<Self>, given: &str) -> String {
        given.into()
    }

    /// The Secrets that the spec refers to. References to objects are filled in before a kind sees the spec.
    fn needs(_spec: &Parameters<Self>) -> Vec<Need> {
        vec![]
    }

    /// Whether the engine stores a password for the resource. See [`Context::password`].
    fn has_password(_spec: &Parameters<Self>) -> bool {
        false
    }

    /// Whether the spec allows the deletion of a resource that always holds data, as a cluster does.
    /// `None` for every other kind. The engine holds back the deletion of what such a resource depends on.
    fn allows_deletion(_spec: &Parameters<Self>) -> Option<bool> {
        None
    }

    /// The tags that the spec declares, for a sweep to compare with.
    fn tags(spec: &Parameters<Self>, context: &Context) -> Option<Tags>;

    /// Refuses, before any call, what the schema cannot. A deletion is never validated.
    fn validate(spec: &Parameters<Self>, context: &Context) -> Result<()>;

    /// Reads the resource and the children that the object may own, and writes nothing.
    async fn observe(session: &Self::Session, spec: &Parameters<Self>, context: &Context) -> Result<Self::Observed>;

    fn presence(
        spec: &Parameters<Self>,
        context: &Context,
        observed: &Self::Observed,
    ) -> Presence<<Self::Api as Managed>::AtProvider>;

    /// The changes that lead from `observed` to the context's goal. Every prefix must be safe to stop at.
    ///
    /// It plans as if the resource were ours; the engine decides whether it is. Children that bear
    /// marks of their own are the plan's to judge, by [`Context::claimant`].
    fn plan(spec: &Parameters<Self>, context: &Context, observed: &Self::Observed) -> Result<Plan<Self::Step>>;

    /// Carries out one step and decides nothing. `ids` holds the ids of what earlier steps made.
    async fn apply(session: &Self::Session, context: &Context, step: &Self::Step, ids: &Ids) -> Result<Outcome>;

    /// The `spec.forProvider` that would leave the resource as observed. Pure. `windlass drift` takes from it
    /// only the fields that differ, so the others may be wrong or missing.
    fn as_spec(_spec: &Parameters<Self>, _context: &Context, _observed: &Self::Observed) -> Option<Value> {
        None
    }

    /// The paths in the spec that decide the field of a [`crate::Difference`].
    fn spec_fields(field: &str) -> Vec<String> {
        vec![field.into()]
    }
}

/// The runtime and the commands learn all that they know about a kind from its descriptor.
#[derive(Clone, Debug)]
pub struct Descriptor {
    /// How references, limits, owner tags, messages and metrics name the kind: `Queue`, or `Topic.sns` for a generated one.
    pub name: String,
    /// The kind's names in Kubernetes.
    pub resource: ApiResource,
    pub references: &'static [Reference],
    pub limited: Limited,
    pub naming: Naming,
    pub settling: Settling,
    /// See [`Kind::POLLED_TOGETHER`].
    pub polled_together: usize,
    /// See [`Kind::CAPACITY_FOR`].
    pub capacity_for: Option<&'static str>,
    /// See [`Kind::IRREPLACEABLE`].
    pub irreplaceable: bool,
}

/// Where a resource's name in the cloud comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// The annotation `crossplane.io/external-name`, or else the object's name.
    Given,
    /// [`Kind::name`] makes it from the spec.
    Derived,
    /// The cloud picks an id, which [`Found::id`] and [`Outcome::Made`] report. Until one is recorded or
    /// annotated, the name is empty and the kind finds the resource by its owner tag.
    Assigned,
}

/// How long a read that says "absent" is not believed. Under [`Naming::Assigned`] the engine waits longer,
/// because nothing in the cloud would refuse a second resource.
#[derive(Clone, Copy, Debug)]
pub struct Settling {
    /// After a create, while no read has shown the resource.
    pub unseen: Duration,
    /// After the first read that showed it, because the next read may reach a replica that lags.
    pub seen: Duration,
    /// How long any other write gets to show before it is sent again.
    pub shown: Duration,
}

impl Settling {
    pub const USUAL: Self =
        Self { unseen: Duration::from_secs(30), seen: Duration::from_secs(5), shown: Duration::from_secs(3) };
}

#[derive(Clone, Debug)]
pub enum Presence<AtProvider> {
    Absent,
    /// Absent from this account and region, and its name is in use elsewhere, as the message explains.
    Taken(String),
    Found(Found<AtProvider>),
    /// The create has not ended, as the error says. If the plan has a create, sending that again is harmless.
    Pending(crate::Error),
    /// The create has failed, and has left nothing.
    CreateFailed(crate::Error),
    /// The object may have a resource that cannot be found or proved its own, for this cause. A person has to decide.
    /// The plan is that of an absent resource.
    Unconfirmed(String),
}

impl<AtProvider> Presence<AtProvider> {
    pub fn map<Other>(self, convert: impl FnOnce(AtProvider) -> Other) -> Presence<Other> {
        match self {
            Self::Absent => Presence::Absent,
            Self::Taken(message) => Presence::Taken(message),
            Self::Pending(error) => Presence::Pending(error),
            Self::CreateFailed(error) => Presence::CreateFailed(error),
            Self::Unconfirmed(cause) => Presence::Unconfirmed(cause),
            Self::Found(Found { id, mark, availability, at_provider, connection }) => {
                Presence::Found(Found { id, mark, availability, at_provider: convert(at_provider), connection })
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Found<AtProvider> {
    /// Tells this very resource from any later one of the same name; `None` if that cannot be known.
    pub id: Option<String>,
    pub mark: Mark,
    pub availability: Availability,
    pub at_provider: AtProvider,
    /// The content of the connection Secret.
    pub connection: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mark {
    Owner(String),
    Missing,
    /// Missing, on the result of this object's own create, because the store drops tags given at creation.
    Dropped,
    /// Missing, on a resource whose id a later namesake would have too. So a recorded id does not prove whose it is.
    Unproven,
    /// The resource cannot bear a mark, so the engine goes by the objects' records.
    /// `is_created` says that this object's own create has just reported it as its result.
    Unsupported {
        is_created: bool,
    },
}

impl Mark {
    pub fn in_tags(tags: &Tags) -> Self {
        tags.get(crate::OWNER_TAG).cloned().map_or(Self::Missing, Self::Owner)
    }

    pub fn owner(&self) -> Option<&str> {
        match self {
            Self::Owner(owner) => Some(owner),
            Self::Missing | Self::Dropped | Self::Unproven | Self::Unsupported { .. } => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Availability {
    Available,
    /// The cloud is still making it. The error says how long that may take.
    Starting(crate::Error),
    Unavailable(crate::Error),
}
