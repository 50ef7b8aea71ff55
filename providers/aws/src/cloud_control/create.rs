//! Follows a create until it is known what it has made.
//!
//! The client token is stored before the call, the request token after it, and the identifier once the resource shows.
//! So a crash leaves either a request to ask about, or a client token that makes a second call harmless.

use std::time::Duration;

use aws_sdk_cloudcontrol::types::HandlerErrorCode as Code;
use itertools::Itertools;
use jiff::Timestamp;
use windlass_contract::{Class, Context, Error, Goal, Naming, OWNER_TAG, Reason, Verdict};

use super::api::{Api, LONGEST_REQUEST, NO_IDENTIFIER, Request, State};
use super::desired::Desired;
use super::read::{Live, Reading, by_name, search_everything};
use super::search;
use crate::failure::{Answer, AnswerExt};

/// The keys of the record's notes.
pub const CLIENT_TOKEN: &str = "clientToken";
pub const FIRST_SENT: &str = "clientTokenTime";

/// AWS honours a client token for 36 hours, and lists a request for 7 days.
const TOKEN_LIFE: Duration = Duration::from_secs(35 * 3600);
const REQUEST_LIFE: Duration = Duration::from_secs(6 * 24 * 3600);
/// AWS refuses a request whose signature is older than this, so the clocks differ by less.
const CLOCK_SKEW: Duration = Duration::from_secs(15 * 60);
/// After these, the handler itself may not know whether the service has made the resource.
const INCONCLUSIVE: [Code; 5] = [
    Code::InternalFailure,
    Code::NetworkFailure,
    Code::NotStabilized,
    Code::ServiceInternalError,
    Code::ServiceTimeout,
];

/// For an object whose record says that a create was sent. `request` is `None` if its answer was lost.
pub async fn follow(api: &Api<'_>, desired: &Desired, request: Option<Request>) -> Answer<Reading> {
    let Some(mut request) = request else { return unanswered(api, desired).await };
    let (type_, context) = (api.type_, api.context);
    let failure = match &request.state {
        State::InProgress => return Ok(creating()),
        State::Succeeded => None,
        State::Failed(error) => Some(error.clone()),
    };
    let is_assigned = type_.naming() == Naming::Assigned;
    let live = match request.identifier.clone() {
        _ if !is_assigned => by_name(api, Some(&request)).await?,
        // A handler that has failed may report a name or a placeholder, which says nothing about what it has made.
        Some(identifier) if failure.is_some() => {
            let read = api.get(&identifier).await.none_on(&NO_IDENTIFIER)?;
            request.identifier.take_if(|_| read.is_none());
            read.flatten().map(|properties| (identifier, properties))
        }
        Some(identifier) => api.get(&identifier).await?.map(|properties| (identifier, properties)),
        None => None,
    };
    let live = live.map(|(identifier, properties)| Live { identifier, properties, request: Some(request.clone()) });
    match (failure, live) {
        (None, Some(live)) => Ok(Reading::Found(live)),
        (None, None) if request.identifier.is_none() && is_assigned => {
            Ok(Reading::Unconfirmed("the create has succeeded, and AWS has not said what it made".into()))
        }
        (None, None) if request.age < context.consistency_window => {
            let message = "AWS has created the resource, and does not show it yet";
            Ok(Reading::Pending(Error::waiting(Reason::Settling, LONGEST_REQUEST, message)))
        }
        (None, None) => Ok(Reading::Absent),
        (Some(failure), Some(live)) => Ok(remains(api, &request, failure, live)),
        (Some(failure), None) => without_remains(api, desired, &request, failure).await,
    }
}

fn creating() -> Reading {
    Reading::Pending(Error::waiting(Reason::Provisioning, LONGEST_REQUEST, "waiting while AWS creates it"))
}

/// A create has failed, and what it names exists. Only the owner tag proves that the create made it.
fn remains(api: &Api, request: &Request, failure: Error, live: Live) -> Reading {
    let (type_, context) = (api.type_, api.context);
    let tags = type_.tagging.as_ref().map(|tagging| tagging.read(&live.properties)).unwrap_or_default();
    if tags.contains_key(OWNER_TAG) || may_adopt(context) {
        return Reading::Found(live);
    }
    let identifier = &live.identifier;
    if !request.has_failed_with(&[Code::AlreadyExists]) {
        return Reading::Unconfirmed(format!(
            "{failure}. {identifier} exists, and nothing proves that the create made it"
        ));
    }
    match context.claimant.judge(&format!("{} {identifier}", type_.name), None, false) {
        Verdict::Refused(refusal) => Reading::CreateFailed(Error { code: failure.code, ..refusal }),
        _ => Reading::CreateFailed(failure),
    }
}

/// A refused adoption would end the record of the create, and with it the only trace of what that has left.
fn may_adopt(context: &Context) -> bool {
    context.goal == Goal::Exist && matches!(context.claimant.judge("", None, false), Verdict::Adoptable)
}

/// A create has failed, and nothing shows under the identifier that it names, if it names one.
async fn without_remains(api: &Api<'_>, desired: &Desired, request: &Request, failure: Error) -> Answer<Reading> {
    let (type_, window) = (api.type_, api.context.consistency_window);
    let is_assigned = type_.naming() == Naming::Assigned;
    let may_be_unnamed = is_assigned && request.identifier.is_none() && request.has_failed_with(&INCONCLUSIVE);
    // AWS refuses a second resource of one name, so only an assigned identifier needs the whole window.
    let doubt = match is_assigned {
        true if may_be_unnamed || request.identifier.is_some() => window,
        false if request.has_failed_with(&INCONCLUSIVE) => window / 10,
        _ => Duration::ZERO,
    };
    if request.age < doubt {
        let message = format!("{failure}. Waiting to see whether it has left a resource");
        let reason = failure.reason;
        let waiting = Error { message, ..failure }.reclassified(Class::Waiting { timeout: Duration::ZERO }, reason);
        return Ok(Reading::Pending(waiting));
    }
    if !may_be_unnamed {
        // A handler that repeats its own call reports AlreadyExists for what it has made, and need not name that.
        let is_findable = is_assigned && type_.has_owner_tag();
        let mut found = if is_findable { search::in_tag_index(api, desired).await? } else { None };
        if is_findable && found.is_none() {
            found = search::among_few(api, desired).await?;
        }
        return Ok(Reading::of(found, Some(request)).unwrap_or(Reading::CreateFailed(failure)));
    }
    let doubt = format!("{failure}. It may have left a resource");
    if !type_.has_owner_tag() {
        return Ok(Reading::Unconfirmed(format!("{doubt}, and {} has no owner tag", type_.name)));
    }
    Ok(match search_everything(api, desired, &doubt).await? {
        Reading::Absent => Reading::CreateFailed(failure),
        Reading::Found(live) => Reading::Found(Live { request: Some(request.clone()), ..live }),
        unconfirmed => unconfirmed,
    })
}

/// The client token is the only trace of the create. It is sent again if it can be. A deletion creates nothing,
/// and an old token no longer prevents a duplicate, so those go by the requests that AWS lists.
async fn unanswered(api: &Api<'_>, desired: &Desired) -> Answer<Reading> {
    let (type_, context, age) = (api.type_, api.context, token_age(api.context));
    if context.goal == Goal::Exist && age < TOKEN_LIFE {
        return Ok(Reading::Unanswered);
    }
    let is_assigned = type_.naming() == Naming::Assigned;
    let may_be_ours = |request: &Request| {
        let is_namesake = |identifier: &String| identifier.eq_ignore_ascii_case(&context.name);
        request.age <= age.saturating_add(CLOCK_SKEW)
            && (is_assigned || request.identifier.as_ref().is_none_or(is_namesake))
    };
    let requests = api.creates().await?.into_iter().filter(may_be_ours).collect_vec();
    if requests.iter().any(|request| matches!(request.state, State::InProgress)) {
        return Ok(creating());
    }
    let doubt = "the answer to this object's create was lost";
    let candidates = match is_assigned {
        true => requests.iter().filter_map(|request| request.identifier.clone()).unique().collect(),
        false => vec![context.name.clone()],
    };
    // What such a request has left is not among the candidates.
    let is_unnamed = |request: &Request| request.identifier.is_none() && request.has_failed_with(&INCONCLUSIVE);
    let is_incomplete = is_assigned && (age > REQUEST_LIFE || requests.iter().any(is_unnamed));
    if type_.has_owner_tag() {
        return match Reading::of(search::among(api, candidates).await?, None) {
            Some(found) => Ok(found),
            None if is_incomplete => search_everything(api, desired, doubt).await,
            None => Ok(Reading::Absent),
        };
    }
    let mut existing = Vec::new();
    for identifier in candidates.into_iter().filter(|_| !requests.is_empty() || age > REQUEST_LIFE) {
        existing.extend(api.get(&identifier).await?.map(|properties| (identifier, properties)));
    }
    Ok(match existing.is_empty() {
        true if is_incomplete => Reading::Unconfirmed(format!("{doubt}, and AWS's requests do not say what it made")),
        true => Reading::Absent,
        false if !is_assigned && may_adopt(context) => Reading::of(existing.pop(), None).unwrap_or(Reading::Absent),
        false => {
            let made = existing.iter().map(|(identifier, _)| identifier).take(5).join(", ");
            Reading::Unconfirmed(format!("{doubt}, and it may have made {made}"))
        }
    })
}

/// A record without the time counts as too old for anything.
fn token_age(context: &Context) -> Duration {
    let notes = &context.memory.notes;
    let sent = notes.get(CLIENT_TOKEN).and(notes.get(FIRST_SENT)).and_then(|time| time.parse::<Timestamp>().ok());
    sent.map_or(Duration::MAX, |sent| Timestamp::now().duration_since(sent).try_into().unwrap_or_default())
}
