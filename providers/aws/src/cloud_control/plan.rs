//! Plans the create, the adoption and the deletion of a resource. `update.rs` plans everything in between.

use std::time::Duration;

use aws_sdk_cloudcontrol::types::{HandlerErrorCode as Code, Operation};
use jiff::Timestamp;
use serde_json::Value;
use windlass_contract::{
    Class, Context, Effect, Error, Goal, Naming, OWNER_TAG, Plan, Progress, Reason, Result, diff, short_hash,
};

use super::api::{LONGEST_REQUEST, Request, State};
use super::create::{CLIENT_TOKEN, FIRST_SENT};
use super::desired::Desired;
use super::facts;
use super::fields::to_spec;
use super::read::{IDENTIFIER, Live, Reading};
use super::step::Step;
use super::update;

/// The note that says why the create failed. It stays until an update of what the create left has succeeded.
pub const CREATE_FAILURE: &str = "createFailure";
/// The note that says that a resource whose identifier is made of its name has shown the owner tag.
/// It holds the resource's time of creation, if the type reports that.
const TAG_SEEN: &str = "ownerTagSeen";
/// Cloud Control's limit, in characters.
const LONGEST_DOCUMENT: usize = 262_144;

pub fn plan(desired: &Desired, context: &Context, reading: &Reading) -> Result<Plan<Step>> {
    match (reading, context.goal) {
        (Reading::Found(live), Goal::Exist) => Ok(converge(desired, context, live)),
        (Reading::Found(live), Goal::Gone) => delete(desired, context, live),
        (Reading::Absent | Reading::Unconfirmed(_), Goal::Exist) => create(desired, context, false),
        (Reading::Unanswered, Goal::Exist) => create(desired, context, true),
        _ => Ok(Plan::default()),
    }
}

/// [`windlass_contract::Found::id`]. A name alone proves nothing, but without an owner tag there is nothing better.
pub fn id(desired: &Desired, context: &Context, Live { identifier, properties, .. }: &Live) -> Option<String> {
    let type_ = desired.type_;
    // AWS's own spelling shows that two objects mean one resource, where no tag does.
    let name = facts::identifier(type_, properties).filter(|_| !type_.has_owner_tag()).unwrap_or(context.name.clone());
    match facts::creation_time(type_, properties) {
        _ if type_.naming() == Naming::Assigned => Some(identifier.clone()),
        Some(time) => Some(format!("{name} {time}")),
        None => (!type_.has_owner_tag()).then_some(name),
    }
}

/// Whether this object's own request has just made the resource.
pub fn is_created(live: &Live) -> bool {
    matches!(live.request, Some(Request { operation: Some(Operation::Create), state: State::Succeeded, .. }))
}

/// Whether a resource that lacks the owner tag may have been made by somebody else, after this object's was deleted.
pub fn may_be_namesake(desired: &Desired, context: &Context, live: &Live) -> bool {
    let created = facts::creation_time(desired.type_, &live.properties);
    context.memory.notes.get(TAG_SEEN).is_some_and(|seen| created.as_ref() != Some(seen))
}

/// Whether this object's delete has just failed. Some handlers remove the tags first.
pub fn has_survived_delete(live: &Live) -> bool {
    live.request.as_ref().is_some_and(|request| {
        matches!(request, Request { operation: Some(Operation::Delete), state: State::Failed(_), .. })
            && !request.has_failed_with(&[Code::NotFound])
            && request.age < Duration::from_secs(3600)
    })
}

fn create(desired: &Desired, context: &Context, is_repeat: bool) -> Result<Plan<Step>> {
    let (type_, mut document, mut plan) = (desired.type_, desired.document(context), Plan::default());
    if let Some(name) = type_.name_property.as_ref().filter(|name| document[name].is_null()) {
        let at = type_.identifier.iter().position(|part| part == name).filter(|_| type_.naming() == Naming::Derived);
        document[name] = at.and_then(|at| context.name.split('|').nth(at)).unwrap_or(&context.object_name).into();
    }
    if let Some(tagging) = &type_.tagging {
        let tags = tagging.desired(context, desired.tags.as_ref());
        if !tags.is_empty() {
            document[&tagging.property] = tagging.write(&tags);
        }
    }
    if document.to_string().chars().count() > LONGEST_DOCUMENT {
        let message =
            format!("spec.forProvider is longer than the {LONGEST_DOCUMENT} characters that AWS takes. Shorten it");
        return Err(Error::terminal(Reason::InvalidSpec, message));
    }

    // A token is never used for a second attempt, because AWS would answer with the first one's failure.
    let kept = |key: &str| context.memory.notes.get(key).filter(|_| is_repeat).cloned();
    let now = Timestamp::now().to_string();
    let client_token = kept(CLIENT_TOKEN).unwrap_or_else(|| short_hash(&[&context.token, &now], 32));
    plan.notes
        .extend([(CLIENT_TOKEN.into(), client_token.clone()), (FIRST_SENT.into(), kept(FIRST_SENT).unwrap_or(now))]);
    // The differences show every value, so that the create is withheld while one of them is not known.
    let shown = to_spec(type_, "", &type_.root(), &desired.properties);
    let fields = shown.as_object().into_iter().flatten();
    let differences = fields.flat_map(|(field, value)| diff::between(field, &Value::Null, value)).collect();
    let step = Step::Create { client_token, document: document.clone(), is_repeat };
    plan.push(Effect::Create, "create", differences, step).after(desired.secrets.iter().map(|secret| &secret.need));
    update::plan_create(&mut plan, desired, context, &document, is_repeat);
    Ok(plan)
}

fn converge(desired: &Desired, context: &Context, live: &Live) -> Plan<Step> {
    let mut plan = Plan { progress: progress(live), ..Default::default() };
    let unrecorded =
        id(desired, context, live).filter(|id| context.memory.id.as_ref() != Some(id) && !is_created(live));
    if let Some(id) = unrecorded.filter(|_| !desired.type_.has_owner_tag() && !context.claimant.observer) {
        let differences = diff::one("owner", None, Some(&context.claimant.owner.mark()));
        plan.push(Effect::Claim, "owner", differences, Step::Adopt(id));
    }
    update::plan(&mut plan, desired, context, live);
    plan.notes.extend(create_failure(context, live).map(|message| (CREATE_FAILURE.into(), message)));
    plan.notes.extend(identity_note(desired, context, live).map(|(key, note)| (key.into(), note)));
    plan
}

/// What later reads need to know besides the record's name and id.
fn identity_note(desired: &Desired, context: &Context, live: &Live) -> Option<(&'static str, String)> {
    let (type_, Live { identifier, properties, .. }) = (desired.type_, live);
    if type_.naming() == Naming::Derived {
        return (*identifier != context.name).then(|| (IDENTIFIER, identifier.clone()));
    }
    let has_tag = type_.tagging.as_ref().is_some_and(|tagging| tagging.read(properties).contains_key(OWNER_TAG));
    let seen = match has_tag && facts::is_made_of_name(type_, identifier, properties) {
        true => facts::creation_time(type_, properties).unwrap_or_default(),
        false => context.memory.notes.get(TAG_SEEN)?.clone(),
    };
    Some((TAG_SEEN, seen))
}

/// Why the create of a resource that exists has failed, if that still stands.
pub fn create_failure(context: &Context, live: &Live) -> Option<String> {
    match &live.request {
        Some(request @ Request { operation: Some(Operation::Create), state: State::Failed(error), .. }) => {
            // A handler that repeats its own call reports this for a create that has worked.
            (!request.has_failed_with(&[Code::AlreadyExists])).then(|| error.message.clone())
        }
        Some(Request { state: State::Succeeded, .. }) => None,
        _ => context.memory.notes.get(CREATE_FAILURE).cloned(),
    }
}

fn progress(live: &Live) -> Progress {
    let Some(request) = &live.request else { return Progress::Idle };
    match (&request.operation, &request.state) {
        (_, State::InProgress) => {
            Progress::Busy(Error::waiting(Reason::Updating, LONGEST_REQUEST, "waiting while AWS updates it"))
        }
        // A failure that may pass is not held against the change, which is sent again with back-off.
        (Some(Operation::Update), State::Failed(error)) if error.class == Class::Terminal => {
            let remedy =
                "Mend the cause, then edit the spec or set the annotation crossplane.io/reconcile-requested-at";
            Progress::Failed(Error { message: format!("{error}. {remedy}"), ..error.clone() })
        }
        _ => Progress::Idle,
    }
}

fn delete(desired: &Desired, context: &Context, live: &Live) -> Result<Plan<Step>> {
    let type_ = desired.type_;
    let denies = type_.may_deny() && has_deny(&live.properties);
    if (type_.holds_data || denies) && !desired.force_destroy {
        let cause = if denies { "denies access that its deletion would allow" } else { "may hold data" };
        let message = format!(
            "{} {} {cause}. To destroy it, set spec.forProvider.forceDestroy: true. \
             To keep it, set spec.deletionPolicy: Orphan",
            type_.name, live.identifier
        );
        return Err(Error::terminal(Reason::DeletionProtected, message));
    }
    // The failure of a delete is reported for a while, and then the delete is sent again.
    if let Some(Request { operation: Some(Operation::Delete), state: State::Failed(error), age, .. }) = &live.request
        && *age < context.consistency_window / if error.class == Class::Terminal { 5 } else { 20 }
    {
        let message = format!("{error}. Mend the cause in AWS, or set spec.deletionPolicy: Orphan to keep it");
        let failure = Error { message, ..error.clone() };
        return Err(failure.reclassified(Class::Waiting { timeout: Duration::ZERO }, error.reason));
    }
    // A second delete would do no more than the first, unless it hit a namesake that has been made since.
    if let Some(Request { operation: Some(Operation::Delete), state: State::Succeeded, age, .. }) = &live.request {
        let message = "AWS has carried out the delete, and still shows the resource";
        return Err(match *age < context.consistency_window {
            true => Error::waiting(Reason::WaitingForCloud, LONGEST_REQUEST, message),
            false => Error::terminal(
                Reason::IneffectiveWrite,
                format!(
                    "{message}. Its deletion may be scheduled, or it may be a setting that always exists. \
                     To let the object go now, set spec.deletionPolicy: Orphan"
                ),
            ),
        });
    }
    let mut plan = Plan { progress: progress(live), ..Default::default() };
    let change = plan.push(Effect::Delete, "delete", diff::one("resource", Some(&live.identifier), None), Step::Delete);
    (change.takes_turns, change.harm) = (true, type_.holds_data.then_some("destroys all that it holds"));
    change.widen(denies.then(|| "removes a Deny".to_owned()));
    Ok(plan)
}

/// A policy may be an object, or JSON in a text.
fn has_deny(value: &Value) -> bool {
    match value {
        Value::Object(fields) => value["Effect"] == "Deny" || fields.values().any(has_deny),
        Value::Array(items) => items.iter().any(has_deny),
        Value::String(text) => serde_json::from_str(text).is_ok_and(|inner| has_deny(&inner)),
        _ => false,
    }
}
