//! Reads a resource, and how the last request about it stands.

use aws_sdk_cloudcontrol::types::Operation;
use serde_json::Value;
use windlass_contract::{Error, Goal, Naming, Reason};
use windlass_crds::envelope::annotation::EXTERNAL_NAME;

use super::api::{Api, LONGEST_REQUEST, NO_IDENTIFIER, Request, State};
use super::desired::Desired;
use super::{facts, search};
use crate::failure::{Answer, AnswerExt};

/// The note with AWS's spelling of an identifier that the spec gives, if AWS does not take the spec's.
pub const IDENTIFIER: &str = "identifier";

/// Each variant but the first two is explained at its namesake in [`windlass_contract::Presence`].
#[derive(Debug)]
pub enum Reading {
    Absent,
    Found(Live),
    Pending(Error),
    /// A create may have reached AWS, and sending it again with the same client token will tell.
    Unanswered,
    Unconfirmed(String),
    CreateFailed(Error),
}

#[derive(Debug)]
pub struct Live {
    pub identifier: String,
    pub properties: Value,
    /// The object's last request, until a plan has seen it end.
    pub request: Option<Request>,
}

impl Reading {
    pub fn of(found: Option<search::Match>, request: Option<&Request>) -> Option<Self> {
        found.map(|(identifier, properties)| Self::Found(Live { identifier, properties, request: request.cloned() }))
    }
}

/// For an object that has no create outstanding. A poll is the one call to `GetResource`.
pub async fn read(api: &Api<'_>, desired: &Desired, request: Option<Request>) -> Answer<Reading> {
    let (type_, context) = (api.type_, api.context);
    // A handler may hide the resource or remove its tags early on, and then fail.
    if let Some(Request { operation: Some(Operation::Delete), state: State::InProgress, .. }) = request {
        return Ok(Reading::Pending(Error::waiting(Reason::Deleting, LONGEST_REQUEST, "waiting while AWS deletes it")));
    }
    if let Some((identifier, properties)) = by_name(api, request.as_ref()).await? {
        // AWS accepts several spellings. Without an owner tag, only one spelling shows that two objects mean one resource.
        let usual = facts::identifier(type_, &properties).filter(|usual| *usual != context.name);
        if let Some(usual) = usual.filter(|_| context.pinned && context.memory.id.is_none() && !type_.has_owner_tag()) {
            let message = format!("AWS calls this resource {usual}. Put that in the annotation {EXTERNAL_NAME}");
            return Err(Error::terminal(Reason::InvalidName, message).into());
        }
        return Ok(Reading::Found(Live { identifier, properties, request }));
    }
    if type_.naming() != Naming::Assigned || context.pinned {
        return Ok(Reading::Absent);
    }
    Ok(match by_owner(api, desired).await? {
        Reading::Absent if context.goal == Goal::Exist => {
            Reading::of(search::namesake(api, desired).await?, None).unwrap_or(Reading::Absent)
        }
        reading => reading,
    })
}

/// Reads the resource by the name that the engine knows. AWS may have changed a name that the spec gives, such as a
/// CIDR block, and then only its answer to a request has the identifier.
pub async fn by_name(api: &Api<'_>, request: Option<&Request>) -> Answer<Option<search::Match>> {
    let name = api.context.memory.notes.get(IDENTIFIER).unwrap_or(&api.context.name);
    if !name.is_empty()
        && let Some(properties) = api.get(name).await?
    {
        return Ok(Some((name.clone(), properties)));
    }
    let reported = request.and_then(|request| request.identifier.as_ref());
    let Some(reported) = reported.filter(|it| *it != name && api.type_.naming() == Naming::Derived) else {
        return Ok(None);
    };
    let properties = api.get(reported).await.none_on(&NO_IDENTIFIER)?.flatten();
    Ok(properties.map(|properties| (reported.clone(), properties)))
}

/// Looks for the object's resource without knowing its identifier.
async fn by_owner(api: &Api<'_>, desired: &Desired) -> Answer<Reading> {
    let (type_, context) = (api.type_, api.context);
    let (claimant, is_new) = (&context.claimant, context.name.is_empty() && context.goal == Goal::Exist);
    let doubt = match is_new {
        _ if context.memory.may_have_existed => Some("this object has come from a backup without its record"),
        true if !claimant.takes_over_from.is_empty() => Some("this object may have a twin in another installation"),
        true if claimant.adopts_from.is_some() => Some("this object is to adopt another's resource"),
        _ => None,
    };
    if !type_.has_owner_tag() {
        let unconfirmed = |doubt| Reading::Unconfirmed(format!("{doubt}, and {} has no owner tag", type_.name));
        return Ok(doubt.map_or(Reading::Absent, unconfirmed));
    }
    if let Some(found) = Reading::of(search::in_tag_index(api, desired).await?, None) {
        return Ok(found);
    }
    match doubt {
        Some(doubt) => search_everything(api, desired, doubt).await,
        None => Ok(Reading::of(search::among_few(api, desired).await?, None).unwrap_or(Reading::Absent)),
    }
}

/// Reads every resource of a type that has the owner tag. `doubt` says why one of them may be this object's.
pub async fn search_everything(api: &Api<'_>, desired: &Desired, doubt: &str) -> Answer<Reading> {
    Ok(match search::everything(api, desired).await? {
        Some(listed) => Reading::of(search::among(api, listed).await?, None).unwrap_or(Reading::Absent),
        None => Reading::Unconfirmed(format!("{doubt}, and not every {} can be read", api.type_.name)),
    })
}
