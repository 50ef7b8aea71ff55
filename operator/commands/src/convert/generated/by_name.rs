//! The general rule: a field converts to the one field of the generated kind that has its name and its shape.
//!
//! Terraform and CloudFormation both took their names from AWS's API, so most differ only in case or in a plural.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::convert::fields::Fields;
use crate::convert::source::{short_kind, text};

const SECRET_REF: &str = "SecretRef";
/// Endings that one side often adds to a name.
const DECORATIONS: [&str; 5] = ["specification", "configuration", "config", "document", "text"];
/// Crossplane's reference does not say which kind it names. The end of its field's name does.
const REFERRED: [(&str, &str); 12] = [
    ("bucket", "s3.Bucket"),
    ("function", "lambda.Function"),
    ("kmskey", "kms.Key"),
    ("kmsmasterkey", "kms.Key"),
    ("loggroup", "cloudwatchlogs.Group"),
    ("queue", "sqs.Queue"),
    ("role", "iam.Role"),
    ("routetable", "ec2.RouteTable"),
    ("securitygroup", "ec2.SecurityGroup"),
    ("subnet", "ec2.Subnet"),
    ("topic", "sns.Topic"),
    ("vpc", "ec2.VPC"),
];

/// Converts what a kind's own converter has not set. Whatever has no counterpart stays, and is reported as a loss.
pub fn convert(fields: &mut Fields, schema: &Value, is_nested: bool) {
    let properties = schema["properties"].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
    let is_reference =
        |name: &str| ["Ref", "Refs"].iter().any(|end| name.ends_with(end)) && !name.ends_with(SECRET_REF);
    let names = properties.filter(|name| !is_reference(name)).collect_vec();
    let kind = short_kind(&fields.source.kind).to_lowercase();
    let matched = fields.entries().into_iter().filter_map(|(key, value)| {
        let stem = reference_stem(key, value);
        Some((counterpart(stem.unwrap_or(key), stem.is_some(), &names, &kind)?, (key, stem)))
    });
    for (to, keys) in matched.into_group_map().into_iter().sorted() {
        let (schema, stem) = (&schema["properties"][to], keys.iter().find_map(|(_, stem)| *stem));
        // Two fields that both fit say that neither is known to.
        let Ok(plain) = keys.iter().filter(|(_, stem)| stem.is_none()).map(|(key, _)| *key).at_most_one() else {
            continue;
        };
        match (stem, plain) {
            _ if fields.out.get(to).is_some() => {}
            (Some(stem), _) => convert_reference(fields, plain.unwrap_or(stem), stem, to, schema),
            (None, Some(key)) if is_nested && is_choice(fields.peek(key), schema) => {
                fields.ignore(&[key]);
                fields.set(to, json!({}));
            }
            (None, Some(key)) => convert_field(fields, key, to, schema),
            (None, None) => {}
        }
    }
}

/// Whether it is an empty block that says something by being there, as in `action: {block: {}}`.
fn is_choice(given: &Value, schema: &Value) -> bool {
    let may_be_empty = schema["required"].is_null() && schema["additionalProperties"].is_null();
    (*given == json!({}) || *given == json!([{}])) && schema["type"] == "object" && may_be_empty
}

fn reference_stem<'a>(key: &'a str, value: &Value) -> Option<&'a str> {
    let is_selector = !value["matchLabels"].is_null() || !value["matchControllerRef"].is_null();
    let selector = key.strip_suffix("Selector").filter(|_| is_selector);
    selector.or(key.strip_suffix("Refs")).or(key.strip_suffix("Ref").filter(|_| !key.ends_with(SECRET_REF)))
}

/// The closest of `names`, if one alone is the closest.
fn counterpart<'a>(field: &str, is_reference: bool, names: &[&'a str], kind: &str) -> Option<&'a str> {
    let undecorated = |name: &str| {
        let name = singular(name);
        let name = name.strip_prefix(kind).filter(|rest| !rest.is_empty()).unwrap_or(&name);
        singular(DECORATIONS.iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name))
    };
    let spellings: [&dyn Fn(&str) -> String; 4] = [&str::to_lowercase, &singular, &undecorated, &referred];
    let alike = spellings.into_iter().take(if is_reference { 4 } else { 3 }).map(|spelling| {
        let wanted = spelling(field);
        names.iter().copied().filter(|name| !wanted.is_empty() && spelling(name) == wanted).collect_vec()
    });
    alike.into_iter().find(|alike| !alike.is_empty())?.into_iter().exactly_one().ok()
}

fn singular(name: &str) -> String {
    let name = name.to_lowercase();
    let name = name.strip_suffix("es").filter(|stem| stem.ends_with('x') || stem.ends_with("ss")).unwrap_or(&name);
    name.strip_suffix("ies").map_or_else(|| name.trim_end_matches('s').into(), |stem| format!("{stem}y"))
}

/// What a field such as `subnetIds` names.
fn referred(name: &str) -> String {
    let name = singular(name);
    ["id", "arn", "name"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name).into()
}

fn convert_reference(fields: &mut Fields, field: &str, stem: &str, to: &str, schema: &Value) {
    let (named, service) = (referred(stem), fields.source.kind.split('.').next().unwrap_or_default());
    let mut known = fields.input.mappings.iter().map(|mapping| mapping.kind);
    let sibling = known.find(|kind| kind.eq_ignore_ascii_case(&format!("{service}.{named}")));
    let usual = REFERRED.iter().find(|(ending, _)| named.ends_with(ending)).map(|(_, kind)| *kind);
    let kind = sibling.or(usual).unwrap_or_default();
    match schema["type"].as_str() {
        Some("array") => fields.refer_all(field, stem, kind, to),
        _ => fields.refer(stem, kind, to),
    }
}

fn convert_field(fields: &mut Fields, key: &str, to: &str, schema: &Value) {
    let (given, items) = (fields.peek(key), &schema["items"]);
    let is_plain = |value: &Value| !value.is_object() && !value.is_array();
    let is_block = given.is_object() || given[0].is_object();
    let is_map = given.as_object().is_some_and(|entries| entries.values().all(is_plain));
    let pair_key = ["name", "key"].into_iter().find(|key| {
        let pair = items["properties"].as_object().filter(|pair| pair.len() == 2 && pair.contains_key("value"));
        pair.is_some_and(|pair| pair.contains_key(*key)) && given.get("value").is_none()
    });
    match (schema["type"].as_str(), pair_key) {
        _ if to.ends_with(SECRET_REF) => convert_secret(fields, key, to),
        _ if schema["properties"].is_object() && is_block => {
            fields.block(key, to, |block| convert(block, schema, true))
        }
        _ if schema["properties"].is_object() => {}
        (Some("array"), Some(name)) if is_map => {
            let entries = fields.take(key).as_object().into_iter().flatten();
            let pairs = entries.map(|(key, value)| json!({name: key, "value": text(value)})).collect_vec();
            fields.set(to, Some(pairs).filter(|pairs| !pairs.is_empty()));
        }
        (Some("array"), _) if items["properties"].is_object() && is_block => {
            fields.list(key, to, |item| convert(item, items, true));
        }
        (Some("array"), _) if given.as_array().is_some_and(|all| !all.is_empty() && all.iter().all(is_plain)) => {
            fields.rename(&[(key, to)]);
        }
        (Some("array"), _) => {}
        (Some("string"), _) if is_plain(given) => fields.set(to, fields.take_text(key)),
        (Some("object") | None, _) if given.as_str().is_some_and(|it| it.trim_start().starts_with('{')) => {
            fields.json(key, to);
        }
        (Some("object"), _) if is_map && schema["additionalProperties"].is_object() => fields.rename(&[(key, to)]),
        (Some("integer" | "number" | "boolean") | None, _) if is_plain(given) => fields.rename(&[(key, to)]),
        _ => {}
    }
}

fn convert_secret(fields: &mut Fields, key: &str, to: &str) {
    let secret = fields.take(key);
    match secret["namespace"].as_str() {
        _ if secret.is_null() => {}
        Some(namespace) if Some(namespace) != fields.host.namespace.as_deref() => {
            fields.lose(key, "a Secret is read in the object's own namespace. Give that one in -n");
        }
        _ => fields.set(to, json!({"name": secret["name"], "key": secret["key"]})),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_has_a_counterpart_only_if_one_alone_is_the_closest() {
        let names = ["topicARN", "policies", "alarmDescription", "vpcConfig", "subnetIds", "logConfig", "logDocument"];
        let of = |field, is_reference| counterpart(field, is_reference, &names, "alarm");
        assert_eq!(
            ["topicArn", "policy", "description", "vpcConfiguration"].map(|it| of(it, false).unwrap()),
            names[..4]
        );
        assert_eq!([of("subnet", true), of("subnet", false), of("log", false)], [Some("subnetIds"), None, None]);
    }
}
