//! Reads a resource, and how the last request about it stands.

use serde_json::Value;
use windlass_contract::{Error, Goal, Naming, Reason};
use windlass_crds::envelope::annotation::EXTERNAL_NAME;

use super::api::{Api, Request};
use super::desired::Desired;
use super::{facts, search};
use crate::failure::Answer;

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
    if !context.name.is_empty()
        && let Some(properties) = api.get(&context.name).await?
    {
        // AWS accepts several spellings. Without an owner tag, only one spelling shows that two objects mean one resource.
        let usual = facts::identifier(type_, &properties).filter(|usual| *usual != context.name);
        if let Some(usual) = usual.filter(|_| context.pinned && context.memory.id.is_none() && !type_.has_owner_tag()) {
            let message = format!("AWS calls this resource {usual}. Put that in the annotation {EXTERNAL_NAME}");
            return Err(Error::terminal(Reason::InvalidName, message).into());
        }
        return Ok(Reading::Found(Live { identifier: context.name.clone(), properties, request }));
    }
    if type_.naming() != Naming::Assigned || context.pinned {
        return Ok(Reading::Absent);
    }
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
