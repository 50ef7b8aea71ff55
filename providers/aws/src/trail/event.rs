//! Reads one message. Anything may be in it.

use jiff::Timestamp;
use serde_json::Value;
use windlass_contract::change_feed::{AuditEvent, Author, Content, Report};

use super::handles;
use crate::arn::Arn;
use crate::cloud_control::events::{handles_of_name, is_handler};
use crate::descriptor::Place;

const LONGEST_NAME: usize = 300;

/// `principal` is the ARN that Windlass calls AWS as.
pub fn read(body: &str, principal: &str) -> Content {
    let event: Value = serde_json::from_str(body).unwrap_or_default();
    let (Some(account), Some(region), true) =
        (event["account"].as_str(), event["region"].as_str(), event["detail"].is_object())
    else {
        return Content::Malformed;
    };
    let place = Place { account, region };
    match event["detail-type"].as_str() {
        Some("AWS API Call via CloudTrail" | "AWS Service Event via CloudTrail") => call(&event, place, principal),
        Some("Tag Change on Resource") => tag_change(&event, place).map_or(Content::Unrelated, Content::Report),
        _ => Content::Malformed,
    }
}

fn call(event: &Value, place: Place, principal: &str) -> Content {
    let detail = &event["detail"];
    let identity = &detail["userIdentity"];
    // A person may use Windlass's principal, and another program its SDK, but both together are unlikely.
    let is_our_sdk = detail["userAgent"].as_str().is_some_and(|agent| agent.contains("aws-sdk-rust"));
    if identity["arn"].as_str().is_some_and(|caller| without_session(caller) == without_session(principal))
        && (is_our_sdk || is_handler(identity))
    {
        return Content::Own;
    }
    let handles = handles::of_call(place, detail);
    if handles.is_empty() || detail["readOnly"] == true || detail["errorCode"].is_string() {
        return Content::Unrelated;
    }
    let actor = ["arn", "invokedBy", "principalId", "accountId"].iter().find_map(|field| shown(&identity[field]));
    let author = actor.zip(shown(&detail["eventName"])).map(|(actor, action)| Author { actor, action });
    Content::Report(Report { handles, tags: None, audit_event: AuditEvent { time: time(event), author } })
}

fn tag_change(event: &Value, place: Place) -> Option<Report> {
    let text = event["resources"][0].as_str()?;
    // Of a listener's or a rule's tags only the owner's counts, and every new one would cause a read.
    let arn = Arn::parse(text).filter(|arn| !arn.resource.starts_with("listener"))?;
    let tags = serde_json::from_value(event["detail"]["tags"].clone()).ok().map(|tags| (text.to_owned(), tags));
    let audit_event = AuditEvent { time: time(event), author: None };
    let handles = handles_of_name(place, arn.service, text).into_iter().chain([handles::of_arn(place, arn)]).collect();
    Some(Report { handles, tags, audit_event })
}

/// Each session of a role has a name of its own.
fn without_session(arn: &str) -> &str {
    let is_session = Arn::parse(arn).is_some_and(|arn| arn.resource.starts_with("assumed-role/"));
    arn.rsplit_once('/').filter(|_| is_session).map_or(arn, |(role, _)| role)
}

fn time(event: &Value) -> Timestamp {
    let stated =
        [&event["detail"]["eventTime"], &event["time"]].into_iter().find_map(|time| time.as_str()?.parse().ok());
    stated.unwrap_or(Timestamp::MAX).min(Timestamp::now())
}

/// The name goes into status and events, so it is shortened and loses its control characters.
fn shown(name: &Value) -> Option<String> {
    let name: String = name.as_str()?.chars().filter(|letter| !letter.is_control()).take(LONGEST_NAME).collect();
    Some(name).filter(|name| !name.is_empty())
}
