//! Whether two plain values are spellings of one thing.
//!
//! Each rule applies only where the schema or the property's name allows it. Anywhere else, another case or a shorter
//! text is a change that somebody has made.

use jiff::Timestamp;
use serde_json::Value;
use windlass_contract::Context;

use super::property::Property;
use crate::access::ranges;
use crate::arn::Arn;
use crate::cloud_control::node::Form;
use crate::cloud_control::resource_type::as_text;

/// Properties with these endings hold a keyword, or the name of a host or a header.
const IGNORE_CASE: [&str; 24] = [
    "Type",
    "Types",
    "Protocol",
    "Protocols",
    "Engine",
    "Family",
    "Mode",
    "State",
    "Status",
    "Method",
    "Methods",
    "MaintenanceWindow",
    "Domain",
    "DomainName",
    "DNSName",
    "DnsName",
    "Host",
    "HostName",
    "Hostname",
    "Header",
    "Headers",
    "HeaderName",
    "Header.Name",
    "QueryArgument.Name",
];
const IP_PROTOCOLS: [(&str, &str); 5] = [("-1", "all"), ("1", "icmp"), ("6", "tcp"), ("17", "udp"), ("58", "icmpv6")];

pub fn is_same(context: &Context, at: &Property, declared: &Value, live: &Value) -> bool {
    let (one, other) = (as_text(declared), as_text(live));
    let (one, other) = (one.trim(), other.trim());
    let either = |test: &dyn Fn(&str, &str) -> bool| test(one, other) || test(other, one);
    if one == other {
        return true;
    }
    if declared.is_boolean() || live.is_boolean() {
        return one.eq_ignore_ascii_case(other);
    }
    // As texts, 1.1 and 1.10 are two versions.
    if declared.is_number() || live.is_number() || matches!(at.form(), Form::Integer | Form::Number) {
        return is_same_number(one, other) || (at.is_called(&["Protocol"]) && either(&is_protocol_number));
    }
    if at.node.is_none() {
        return false;
    }
    let is_same_as = |test: &dyn Fn(&str) -> Option<String>| test(one).is_some_and(|it| Some(it) == test(other));
    (one.eq_ignore_ascii_case(other) && ignores_case(at, one, other))
        || either(&|arn, short| is_short_for(context, arn, short))
        || either(&|dotted, host| is_host(host) && dotted.strip_suffix('.').is_some_and(|it| it.eq_ignore_ascii_case(host)))
        || (at.is_called(&["Protocol"]) && either(&is_protocol_number))
        || (at.is_called(&["Version"]) && (one.eq_ignore_ascii_case("latest") || either(&is_release_of)))
        || is_same_as(&|text| Some(ranges::parse(text)?.trunc().to_string()))
        || is_same_as(&|text| Some(text.parse::<Timestamp>().ok()?.to_string()))
        // EC2 replaces the comment of a public key.
        || is_same_as(&|text| text.starts_with("ssh-").then(|| text.split_whitespace().take(2).collect()))
}

fn is_same_number(one: &str, other: &str) -> bool {
    match (one.parse::<i128>(), other.parse::<i128>()) {
        (Ok(one), Ok(other)) => one == other,
        _ => one.parse::<f64>().is_ok_and(|one| other.parse::<f64>() == Ok(one)),
    }
}

fn ignores_case(at: &Property, declared: &str, live: &str) -> bool {
    let transform = &at.type_.schema["propertyTransform"][format!("/properties/{}", at.path.replace('.', "/"))];
    let folds = |it: &str| it.contains("$lowercase") || it.contains("$uppercase");
    // Nobody can have changed a create-only value, so it was AWS that lowered it.
    let is_lowered = at.is_create_only() && !Arn::is_arn(live) && live == declared.to_lowercase();
    at.keyword("enum").is_some() || transform.as_str().is_some_and(folds) || at.is_called(&IGNORE_CASE) || is_lowered
}

/// Whether `short` is the name or the id in the ARN. A name stands only for a resource in the same account and region.
fn is_short_for(context: &Context, arn: &str, short: &str) -> bool {
    let Some(parsed) = Arn::parse(arn) else { return false };
    if Arn::is_arn(short) {
        return parsed.service == "logs" && arn.strip_suffix(":*") == Some(short);
    }
    let is_near =
        ["", "aws", &context.account].contains(&parsed.account) && ["", &context.region].contains(&parsed.region);
    let start = parsed.resource.trim_end_matches(":*").strip_suffix(short).filter(|_| !short.is_empty());
    (is_near && start.is_some_and(|start| start.is_empty() || start.ends_with([':', '/'])))
        || (parsed.resource == "root" && parsed.account == short)
}

fn is_host(text: &str) -> bool {
    text.contains('.') && text.chars().all(|it| it.is_ascii_alphanumeric() || "*-._".contains(it))
}

fn is_protocol_number(number: &str, name: &str) -> bool {
    IP_PROTOCOLS.iter().any(|known| known.0 == number && known.1.eq_ignore_ascii_case(name))
}

/// Such as 8.0.45 of 8.0, or 6.2 of 6.x.
fn is_release_of(release: &str, series: &str) -> bool {
    release.strip_prefix(series.trim_end_matches(".x")).is_some_and(|rest| rest.starts_with('.'))
}
