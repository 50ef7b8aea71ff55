//! The thin adapter between a typed [`Kind`] and the engine, which exists once and knows no kind.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;
use windlass_crds::manifest::Managed;
use windlass_crds::{CustomResourceDefinition, CustomResourceExt};

use crate::change_feed::ResourceIds;
use crate::kind::Parameters;
use crate::parents::{self, Parent};
use crate::tags::Tags;
use crate::{Context, Descriptor, Error, Ids, Kind, Need, Outcome, Plan, Presence, Reason, Result, Session};

pub trait AnyKind: Send + Sync {
    fn descriptor(&self) -> &Descriptor;
    /// Builds the CRD. That takes a while, so the descriptor does not hold it.
    fn crd(&self) -> CustomResourceDefinition;
    /// Takes `spec.forProvider` as [`crate::references::fill`] returns it.
    fn parse(&self, for_provider: &Value) -> Result<Box<dyn Declaration>>;
    fn spec_fields(&self, field: &str) -> Vec<String>;
    /// The resources that the spec attaches to, writes into or passes on.
    fn parents(&self, for_provider: &Value) -> Vec<Parent> {
        parents::named_in(self.descriptor().references, for_provider)
    }
    /// Whether a spec asks for the name of the resource that has these facts, although the cloud assigns the id.
    fn asks_for_name_of(&self, _for_provider: &Value, _object_name: &str, _facts: &Value) -> bool {
        false
    }
}

/// One object's `spec.forProvider`, with its kind's behaviour.
#[async_trait]
pub trait Declaration: Send + Sync {
    fn name(&self, given: &str) -> String;
    fn needs(&self) -> Vec<Need>;
    fn has_password(&self) -> bool;
    fn allows_deletion(&self) -> Option<bool>;
    fn tags(&self, context: &Context) -> Option<Tags>;
    /// For a kind that [`crate::change_feed::ChangeFeed::resource_ids`] cannot tell by its facts.
    fn resource_ids(&self, _context: &Context, _facts: &Value) -> Option<ResourceIds> {
        None
    }
    fn validate(&self, context: &Context) -> Result<()>;
    /// Observes, and plans from what it saw.
    async fn look(&self, session: &dyn Session, context: &Context) -> Result<Observation>;
    /// [`Kind::as_spec`] of the last look, if that found a difference.
    fn actual(&self) -> Option<Value>;
}

pub struct Observation {
    pub presence: Presence<Value>,
    pub plan: Result<Plan<Box<dyn AnyStep>>>,
}

#[async_trait]
pub trait AnyStep: Send + Sync {
    async fn apply(&self, session: &dyn Session, context: &Context, ids: &Ids) -> Result<Outcome>;
}

pub fn erase<K: Kind>() -> Arc<dyn AnyKind> {
    let descriptor = Descriptor {
        name: K::Api::api_resource().kind,
        resource: K::Api::api_resource(),
        references: K::Api::REFERENCES,
        limited: K::Api::LIMITED,
        naming: K::NAMING,
        settling: K::SETTLING,
        polled_together: K::POLLED_TOGETHER,
        capacity_for: K::CAPACITY_FOR,
        irreplaceable: K::IRREPLACEABLE,
    };
    Arc::new(TypedKind::<K>(descriptor, PhantomData))
}

struct TypedKind<K>(Descriptor, PhantomData<K>);
struct TypedDeclaration<K: Kind>(Parameters<K>, Mutex<Option<Value>>);
struct TypedStep<K: Kind>(K::Step);

impl<K: Kind> AnyKind for TypedKind<K> {
    fn crd(&self) -> CustomResourceDefinition {
        K::Api::manifest()
    }

    fn descriptor(&self) -> &Descriptor {
        &self.0
    }

    fn parse(&self, for_provider: &Value) -> Result<Box<dyn Declaration>> {
        let spec = serde_path_to_error::deserialize(for_provider).map_err(|error| {
            let problem = format!("{}. Correct it, and check that the CRDs match this release", error.inner());
            let path = error.path().to_string();
            Error::invalid(&path, problem).with_field(&path.replace('[', ".").replace(']', ""))
        })?;
        Ok(Box::new(TypedDeclaration::<K>(spec, Mutex::default())))
    }

    fn spec_fields(&self, field: &str) -> Vec<String> {
        K::spec_fields(field)
    }
}

#[async_trait]
impl<K: Kind> Declaration for TypedDeclaration<K> {
    fn name(&self, given: &str) -> String {
        K::name(&self.0, given)
    }

    fn needs(&self) -> Vec<Need> {
        K::needs(&self.0)
    }

    fn has_password(&self) -> bool {
        K::has_password(&self.0)
    }

    fn allows_deletion(&self) -> Option<bool> {
        K::allows_deletion(&self.0)
    }

    fn tags(&self, context: &Context) -> Option<Tags> {
        K::tags(&self.0, context)
    }

    fn validate(&self, context: &Context) -> Result<()> {
        K::validate(&self.0, context)
    }

    async fn look(&self, session: &dyn Session, context: &Context) -> Result<Observation> {
        let observed = K::observe(typed(session)?, &self.0, context).await?;
        let presence =
            K::presence(&self.0, context, &observed).map(|facts| serde_json::to_value(facts).unwrap_or_default());
        let boxed = |step| Box::new(TypedStep::<K>(step)) as Box<dyn AnyStep>;
        let plan = K::plan(&self.0, context, &observed).map(|plan| plan.map_steps(boxed));
        let differs = plan.as_ref().is_ok_and(|plan| !plan.changes.is_empty() || !plan.refusals.is_empty());
        *self.1.lock() = differs.then(|| K::as_spec(&self.0, context, &observed)).flatten();
        Ok(Observation { presence, plan })
    }

    fn actual(&self) -> Option<Value> {
        self.1.lock().clone()
    }
}

#[async_trait]
impl<K: Kind> AnyStep for TypedStep<K> {
    async fn apply(&self, session: &dyn Session, context: &Context, ids: &Ids) -> Result<Outcome> {
        K::apply(typed(session)?, context, &self.0, ids).await
    }
}

/// The session as its own cloud knows it.
pub fn typed<S: Session>(session: &dyn Session) -> Result<&S> {
    let wrong_cloud =
        || Error::terminal(Reason::InternalError, "this kind is registered under another cloud; report it as a bug");
    (session as &dyn Any).downcast_ref().ok_or_else(wrong_cloud)
}
