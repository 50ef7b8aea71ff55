//! A type as the engine sees it. It implements the erased traits itself, because its schema is known only at run time.

use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;
use windlass_contract::catalogue::GeneratedKind;
use windlass_contract::change_feed::ResourceIds;
use windlass_contract::parents::Parent;
use windlass_contract::references::is_unresolved;
use windlass_contract::tags::Tags;
use windlass_contract::{
    AnyKind, AnyStep, Availability, Context, Declaration, Descriptor, Error, Found, Mark, Naming, Need, Observation,
    Presence, Reason, Result, Session, Settling, typed,
};
use windlass_crds::CustomResourceDefinition;

use super::api::{Api, LONGEST_REQUEST};
use super::desired::Desired;
use super::fields::{TAGS, spec_path};
use super::read::{Live, Reading};
use super::resource_type::{ResourceType, as_text, value_at};
use super::step::BoundStep;
use super::{crd, create, events, facts, plan, read, references, update};

const LONGEST_IDENTIFIER: usize = 1024;

pub struct CloudControlKind {
    type_: &'static ResourceType,
    descriptor: Descriptor,
}

struct Spec {
    desired: Arc<Desired>,
    /// See [`Declaration::actual`].
    actual: Mutex<Option<Value>>,
}

impl CloudControlKind {
    pub fn new(type_: &'static ResourceType, GeneratedKind { name, resource, .. }: GeneratedKind) -> Self {
        let descriptor = Descriptor {
            name,
            resource,
            references: references::references(type_),
            limited: super::limits::limited(type_),
            naming: type_.naming(),
            settling: Settling::USUAL,
            polled_together: 1,
            capacity_for: None,
            // Only such a kind learns that an object has lost its record, and AWS would not refuse a duplicate.
            irreplaceable: type_.naming() == Naming::Assigned,
        };
        Self { type_, descriptor }
    }
}

impl AnyKind for CloudControlKind {
    fn descriptor(&self) -> &Descriptor {
        &self.descriptor
    }

    fn crd(&self) -> CustomResourceDefinition {
        crd::crd(self.type_, &self.descriptor)
    }

    fn parse(&self, for_provider: &Value) -> Result<Box<dyn Declaration>> {
        Ok(Box::new(Spec { desired: Desired::parse(self.type_, for_provider)?.into(), actual: Mutex::default() }))
    }

    fn parents(&self, for_provider: &Value) -> Vec<Parent> {
        super::parents::parents(self.type_, for_provider)
    }

    fn asks_for_name_of(&self, for_provider: &Value, object_name: &str, facts: &Value) -> bool {
        let property = self.type_.name_property.as_ref().filter(|_| self.descriptor.naming == Naming::Assigned);
        let field = property.map(|property| spec_path(self.type_, property));
        field.is_some_and(|field| facts[&field] == for_provider[&field].as_str().unwrap_or(object_name))
    }

    fn spec_fields(&self, field: &str) -> Vec<String> {
        vec![field.into()]
    }
}

#[async_trait]
impl Declaration for Spec {
    fn name(&self, given: &str) -> String {
        self.desired.identifier(given)
    }

    fn needs(&self) -> Vec<Need> {
        self.desired.secrets.iter().map(|secret| secret.need.clone()).collect()
    }

    fn has_password(&self) -> bool {
        false
    }

    fn allows_deletion(&self) -> Option<bool> {
        self.desired.type_.holds_data.then_some(self.desired.force_destroy)
    }

    fn tags(&self, _: &Context) -> Option<Tags> {
        self.desired.tags.clone()
    }

    fn resource_ids(&self, context: &Context, facts: &Value) -> Option<ResourceIds> {
        Some(events::resource_ids(self.desired.type_, context, facts))
    }

    fn validate(&self, context: &Context) -> Result<()> {
        super::limits::refuse_dynamic_references(self.desired.type_, &self.desired.properties)?;
        validate_identifier(&self.desired, context)?;
        super::required::check(&self.desired, context)?;
        let Some(tagging) = &self.desired.type_.tagging else { return Ok(()) };
        // Each service has its own rule for the characters of a tag, and AWS checks that.
        crate::tags::validate_for("ec2", TAGS, context, self.desired.tags.as_ref())?;
        let owner = context.claimant.owner.mark();
        match tagging.longest_value.filter(|longest| tagging.holds_owner && owner.len() as u64 > *longest) {
            Some(longest) => Err(Error::terminal(
                Reason::InvalidName,
                format!("the owner tag {owner} is longer than the {longest} characters of this type. Shorten the name"),
            )),
            None => Ok(()),
        }
    }

    async fn look(&self, session: &dyn Session, context: &Context) -> Result<Observation> {
        let (desired, api) = (&self.desired, Api::new(typed(session)?, self.desired.type_, context));
        let request = match &context.memory.operation {
            Some(token) => api.request(token).await?,
            None => None,
        };
        let mut reading = match context.memory.create_sent {
            Some(_) => create::follow(&api, desired, request).await?,
            None => read::read(&api, desired, request).await?,
        };
        let presence = presence(desired, context, &reading);
        if let Reading::Found(live) = &mut reading {
            desired.hide_secrets(context, &mut live.properties);
        }
        let live = if let Reading::Found(live) = &reading { Some(live) } else { None };
        let plan = plan::plan(desired, context, &reading);
        let differs = plan.as_ref().is_ok_and(|plan| !plan.changes.is_empty() || !plan.refusals.is_empty());
        *self.actual.lock() = live.filter(|_| differs).and_then(|live| update::as_spec(desired, context, live));

        let identifier = live.map(|live| live.identifier.clone()).unwrap_or_default();
        let bind = |step| {
            Box::new(BoundStep { desired: desired.clone(), identifier: identifier.clone(), step }) as Box<dyn AnyStep>
        };
        Ok(Observation { presence, plan: plan.map(|plan| plan.map_steps(bind)) })
    }

    fn actual(&self) -> Option<Value> {
        self.actual.lock().clone()
    }
}

/// A part that is missing, or that holds the separator, would make the identifier that of another resource.
fn validate_identifier(Desired { type_, properties, .. }: &Desired, context: &Context) -> Result<()> {
    if type_.naming() == Naming::Derived {
        for part in &type_.identifier {
            let (value, field) = (value_at(properties, part), spec_path(type_, part));
            if value == "" || (value.is_null() && type_.name_property.as_ref() != Some(part)) {
                return Err(Error::invalid(&field, "it is a part of the resource's identifier. Give it a value"));
            }
            if type_.identifier.len() > 1 && as_text(value).contains('|') {
                return Err(Error::invalid(&field, "a part of an identifier cannot hold a |. Choose another value"));
            }
        }
    }
    let (name, parts) = (&context.name, type_.identifier.len());
    let has_other_parts = parts > 1 && name.split('|').count() != parts;
    if !name.is_empty() && !is_unresolved(name) && (has_other_parts || name.len() > LONGEST_IDENTIFIER) {
        let form = type_.identifier.join("|");
        let message = format!(
            "an identifier of {} has the form {form}, and {LONGEST_IDENTIFIER} characters at most. \
             Correct the annotation crossplane.io/external-name, or the fields that name the resource",
            type_.name
        );
        return Err(Error::terminal(Reason::InvalidName, message));
    }
    Ok(())
}

fn presence(desired: &Desired, context: &Context, reading: &Reading) -> Presence<Value> {
    match reading {
        Reading::Absent => Presence::Absent,
        Reading::Found(live) => Presence::Found(found(desired, context, live)),
        Reading::Pending(error) => Presence::Pending(error.clone()),
        Reading::Unanswered => {
            let message = "the answer to the create was lost, so it is being sent again with the same client token";
            Presence::Pending(Error::waiting(Reason::Settling, LONGEST_REQUEST, message))
        }
        Reading::Unconfirmed(cause) => Presence::Unconfirmed(cause.clone()),
        Reading::CreateFailed(error) => Presence::CreateFailed(error.clone()),
    }
}

fn found(desired: &Desired, context: &Context, live: &Live) -> Found<Value> {
    let (type_, properties) = (desired.type_, &live.properties);
    let mark = match type_.tagging.as_ref().filter(|tagging| tagging.holds_owner) {
        Some(tagging) => match Mark::in_tags(&tagging.read(properties)) {
            // A handler may report success although it was not allowed to tag, and the identifier is then the proof.
            Mark::Missing if plan::is_created(live) && type_.naming() == Naming::Assigned => Mark::Dropped,
            Mark::Missing if plan::has_survived_delete(live) => Mark::Owner(context.claimant.owner.mark()),
            Mark::Missing if plan::may_be_namesake(desired, context, live) => Mark::Unproven,
            mark => mark,
        },
        None => Mark::Unsupported { is_created: plan::is_created(live) },
    };
    let availability = plan::create_failure(context, live).map_or(Availability::Available, |failure| {
        let message =
            format!("{failure}. The resource exists. Correct the spec, or delete the object and apply it again");
        Availability::Unavailable(Error::terminal(Reason::Failed, message))
    });
    let mut connection = facts::connection(type_, properties);
    connection.entry("id".into()).or_insert_with(|| live.identifier.clone());
    connection.extend((!context.region.is_empty()).then(|| ("region".into(), context.region.clone())));
    Found {
        id: plan::id(desired, context, live),
        mark,
        availability,
        at_provider: facts::at_provider(type_, properties),
        connection,
    }
}
