//! Finds whom a change lets in and what it puts at risk, for any type.
//!
//! The schemas mark neither, so a value is judged by what it is, such as a policy, and by what its property is called.

use itertools::Itertools;
use serde_json::Value;
use windlass_contract::Context;
use windlass_contract::references::is_unresolved;

use crate::access::{self, Compared, ranges};
use crate::arn::Arn;
use crate::cloud_control::compare::property::Property;
use crate::cloud_control::compare::{decoded, policy};
use crate::cloud_control::resource_type::as_text;

const LIFTS_PROTECTION: &str = "it weakens a protection against deletion";
const SHORTENS_RETENTION: &str = "it shortens the time for which data is kept, so older data is deleted";
const DROPS_PART: &str = "it deletes a part of the resource, with the data in that part";

/// These words are looked for in lower case. In the first list, they say that the user has chosen the keys below.
const USERS_KEYS: [&str; 2] = ["tags.", "variables."];
const OPEN: [&str; 4] = ["anonymous", "internetaccess", "public", "unauthenticated"];
const CLOSED: [&str; 5] = ["block", "deny", "disable", "ignore", "restrict"];
const PROTECTIONS: [&str; 9] = [
    "changeprotection",
    "deleteprotect",
    "deletionprotect",
    "disableapitermination",
    "mutationprotection",
    "objectlockenabled",
    "pointintimerecoveryenabled",
    "protectedfromscalein",
    "terminationprotect",
];
const RETENTIONS: [&str; 5] = ["deleteafter", "expirationdays", "expirationindays", "retain", "retention"];
/// Each item of such a list is a copy or a part of the data.
const PARTS: [&str; 4] = ["indexes", "replicaregions", "replicas", "volumes"];
/// A range in such a property gives addresses to the resource, and admits nobody.
const OWN_RANGES: [&str; 7] = ["inside", "ipam", "pool", "serviceip", "subnet", "transitgatewaycidr", "vpccidr"];
const DENIED_RANGES: [&str; 5] = ["blocked", "blocklist", "denied", "deny", "exclu"];
/// Without any range in such a property, every address is admitted.
const ALLOWED_RANGES: [&str; 3] = ["access", "allow", "whitelist"];

#[derive(Default)]
pub struct Warnings {
    pub widens_access: Vec<String>,
    pub lifts_protection: bool,
    shortens_retention: bool,
    drops_part: bool,
}

/// A plain value or a policy.
struct Setting {
    /// In lower case, without the items of lists.
    path: String,
    value: Value,
    /// What else the rule that holds it says, such as its ports.
    rule: Vec<String>,
}

impl Warnings {
    /// `before` is null for a new resource.
    pub fn between(context: &Context, at: &Property, before: &Value, after: &Value) -> Self {
        let is_shorter = before.as_array().is_some_and(|all| all.len() > access::items(after).len());
        let drops_part = is_shorter && at.type_.holds_data && has(&at.path.to_lowercase(), &PARTS);
        let [before, after] = [before, after].map(|value| settings(context, &at.path.to_lowercase(), value, &[]));
        let (mut warnings, kind) = (Self { drops_part, ..Self::default() }, at.type_.kind().to_lowercase());
        for path in before
            .iter()
            .chain(&after)
            .map(|it| &it.path)
            .unique()
            .filter(|path| !has(&format!("{path}."), &USERS_KEYS))
        {
            let [before, after] = [&before, &after].map(|all| all.iter().filter(|it| it.path == *path).collect_vec());
            let edit = Edit { path, name: path.rsplit('.').next().unwrap_or_default(), before, after };
            let findings = [edit.policies(), edit.attachments(context), edit.ranges(&kind), edit.switches()];
            warnings.widens_access.extend(findings.concat());
            warnings.lifts_protection |= has(&path.replace('.', ""), &PROTECTIONS) && edit.change_of(is_on) < 0;
            warnings.shortens_retention |= edit.shortens_retention();
        }
        warnings
    }

    pub fn harm(&self) -> Option<&'static str> {
        let harms = [
            (self.drops_part, DROPS_PART),
            (self.lifts_protection, LIFTS_PROTECTION),
            (self.shortens_retention, SHORTENS_RETENTION),
        ];
        harms.into_iter().find_map(|(applies, harm)| applies.then_some(harm))
    }
}

fn settings(context: &Context, path: &str, value: &Value, rule: &[String]) -> Vec<Setting> {
    let value = decoded(value);
    let one = |value: Value| vec![Setting { path: path.into(), value, rule: rule.to_vec() }];
    let within = |key: &str, inner: &Value| {
        let name = key.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
        settings(context, &format!("{path}.{name}"), inner, rule)
    };
    match (policy(context, &value), &*value) {
        (Some(policy), _) => one(policy),
        (_, Value::Null) => vec![],
        (_, Value::Array(items)) => (items.iter())
            .flat_map(|item| settings(context, path, item, &rule_of(item).unwrap_or_else(|| rule.to_vec())))
            .collect(),
        (_, Value::Object(fields)) => match value["Key"].as_str().zip(fields.get("Value")) {
            Some((key, inner)) => within(key, inner),
            None => fields.iter().flat_map(|(key, inner)| within(key, inner)).collect(),
        },
        (_, plain) => one(plain.clone()),
    }
}

fn rule_of(item: &Value) -> Option<Vec<String>> {
    let is_term = |(key, value): &(&String, &Value)| {
        !value.is_object() && !value.is_array() && !is_range(value) && *key != "Description"
    };
    Some(item.as_object()?.iter().filter(is_term).map(|(key, value)| format!("{key}={}", as_text(value))).collect())
}

/// The values that one property has before and after a change. A property in a list has several.
struct Edit<'a> {
    path: &'a str,
    name: &'a str,
    before: Vec<&'a Setting>,
    after: Vec<&'a Setting>,
}

impl Edit<'_> {
    fn values(&self, test: impl Fn(&Value) -> bool) -> [Vec<&Value>; 2] {
        [&self.before, &self.after].map(|all| all.iter().map(|it| &it.value).filter(|value| test(value)).collect())
    }

    /// By how many the values that pass the test have grown.
    fn change_of(&self, test: impl Fn(&Value) -> bool) -> isize {
        let [before, after] = self.values(test);
        after.len() as isize - before.len() as isize
    }

    fn policies(&self) -> Vec<String> {
        let may_be_policy = ["policy", "policydocument", "policytext"].iter().any(|end| self.name.ends_with(end));
        let [before, after] = self.values(|value| value.is_object() || (may_be_policy && is_unknown(value)));
        let allowed = after.iter().flat_map(|policy| access::policy::newly_allowed(&before, policy));
        allowed.chain(before.iter().flat_map(|policy| access::policy::no_longer_denied(policy, &after))).collect()
    }

    fn attachments(&self, context: &Context) -> Vec<String> {
        let is_policy = |value: &Value| {
            let arn = value.as_str().and_then(Arn::parse);
            arn.is_some_and(|arn| arn.service == "iam" && arn.resource.starts_with("policy/"))
                || (is_unknown(value) && has(self.name, &["boundary", "managedpolic", "policyarn"]))
        };
        let [before, after] = self.values(is_policy).map(|all| all.into_iter().cloned().collect_vec());
        let removed = before.iter().filter(|arn| !after.contains(arn));
        if self.path.contains("boundary") {
            return removed.map(|arn| format!("lifts the permissions boundary {}", as_text(arn))).collect();
        }
        let added = after.iter().filter(|arn| !before.contains(arn)).map(|arn| (&Value::Null, arn));
        let check = |(old, new)| {
            access::iam::attached_policy(&Compared {
                before: old,
                after: new,
                members_before: &before,
                members_after: &after,
                resource_before: &Value::Null,
                resource_after: &Value::Null,
                account: &context.account,
            })
        };
        added.chain(removed.map(|arn| (arn, &Value::Null))).flat_map(check).collect()
    }

    fn ranges(&self, kind: &str) -> Vec<String> {
        if has(&format!("{kind}{}", self.path), &OWN_RANGES) {
            return vec![];
        }
        let denies = |it: &Setting| {
            has(self.path, &DENIED_RANGES) || it.rule.iter().any(|it| it.to_lowercase().ends_with("=deny"))
        };
        let counts = |it: &Setting| is_range(&it.value) || (is_unknown(&it.value) && self.name.contains("cidr"));
        let gaps = |these: &[&Setting], others: &[&Setting], are_denied: bool| {
            let these = these.iter().filter(|it| counts(it) && denies(it) == are_denied);
            let mut gaps = Vec::new();
            for (rule, ranges) in
                these.map(|it| (&it.rule, access::text(&it.value))).into_group_map().into_iter().sorted()
            {
                // One side may have the defaults that AWS has added to the rule.
                let within = |one: &[String], other: &[String]| one.iter().all(|term| other.contains(term));
                let alike = others.iter().filter(|it| within(rule, &it.rule) || within(&it.rule, rule));
                let covered = alike.map(|it| access::text(&it.value)).collect_vec();
                let new = ranges.iter().filter(|range| !covered.contains(range)).collect_vec();
                gaps.extend(ranges::added(&covered, &new));
            }
            gaps
        };
        let verb = if has(self.path, &["destination", "egress", "outbound"]) { "leads to" } else { "admits" };
        let admitted = gaps(&self.after, &self.before, false).into_iter().map(|range| format!("{verb} {range}"));
        let freed = gaps(&self.before, &self.after, true).into_iter().map(|range| format!("no longer denies {range}"));
        let is_lifted =
            self.after.is_empty() && self.before.iter().any(|it| counts(it)) && has(self.path, &ALLOWED_RANGES);
        admitted.chain(freed).chain(is_lifted.then(|| "no longer limits the addresses that it admits".into())).collect()
    }

    fn switches(&self) -> Vec<String> {
        let becomes = |word: &str| self.change_of(|value| as_text(value).eq_ignore_ascii_case(word)) > 0;
        let is_inverse = CLOSED.iter().any(|start| self.name.starts_with(start));
        if has(self.name, &OPEN) && self.change_of(is_on).signum() == if is_inverse { -1 } else { 1 } {
            vec![if is_inverse { "lifts a block on public access" } else { "turns on public access" }.into()]
        } else if becomes("internet-facing") || (has(self.name, &["access", "endpointtype"]) && becomes("public")) {
            vec!["is reachable from the internet".into()]
        } else if ["authtype", "authenticationtype", "authorizationtype"].contains(&self.name) && becomes("none") {
            vec!["takes requests without authentication".into()]
        } else if ["principal", "principalarn", "principals", "allowedprincipals"].contains(&self.name) {
            let [before, after] = self.values(Value::is_string);
            let added = after.iter().filter(|it| !before.contains(it) && !before.iter().any(|old| **old == "*"));
            added
                .map(|it| if **it == "*" { "lets in anyone".into() } else { format!("lets in {}", as_text(it)) })
                .collect()
        } else {
            vec![]
        }
    }

    fn shortens_retention(&self) -> bool {
        // A negative time stands for ever.
        let time =
            |it: &&Setting| as_text(&it.value).parse::<f64>().ok().map(|it| if it < 0.0 { f64::MAX } else { it });
        let [before, after] = [&self.before, &self.after].map(|all| all.iter().filter_map(time).collect_vec());
        let is_shorter = |new: &f64| !before.contains(new) && before.iter().any(|old| new < old);
        // Without a limit, data is kept for ever, but no backup is taken.
        let is_first_limit = before.is_empty() && !has(self.path, &["backup", "snapshot"]);
        has(self.path, &RETENTIONS) && after.iter().any(|new| is_shorter(new) || (is_first_limit && *new < f64::MAX))
    }
}

fn has(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}

fn is_on(value: &Value) -> bool {
    ["active", "enable", "enabled", "on", "true"].contains(&as_text(value).to_lowercase().as_str())
}

fn is_range(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.contains('/') && ranges::parse(text).is_some())
}

fn is_unknown(value: &Value) -> bool {
    value.as_str().is_some_and(is_unresolved)
}
