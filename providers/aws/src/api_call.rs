//! An API call as CloudTrail records it, for descriptors to find the names of resources in.

use std::collections::VecDeque;

use itertools::Itertools;
use serde_json::Value;

use crate::arn::Arn;
use crate::sdk::decoded;

pub struct ApiCall<'a> {
    pub service: &'a str,
    pub operation: &'a str,
    pub request: Fields<'a>,
    /// The request's outermost fields. Deeper down, a user's tag or label may have the same key as a parameter.
    pub parameters: Fields<'a>,
    pub response: Fields<'a>,
    /// The ARNs in the request and in the record's list of resources.
    arns: Vec<String>,
}

impl<'a> ApiCall<'a> {
    pub fn new(record: &'a Value) -> Self {
        let (request, listed) = (Fields::of(&record["requestParameters"]), Fields::of(&record["resources"]));
        let arns = request.values().chain(listed.values()).map(decoded).filter(|text| Arn::is_arn(text)).collect();
        Self {
            service: record["eventSource"].as_str().and_then(|source| source.split('.').next()).unwrap_or_default(),
            operation: record["eventName"].as_str().unwrap_or_default(),
            request,
            parameters: Fields::at_top(&record["requestParameters"]),
            response: Fields::of(&record["responseElements"]),
            arns,
        }
    }

    pub fn arns(&self, service: &str) -> impl Iterator<Item = Arn<'_>> {
        self.arns.iter().filter_map(|arn| Arn::parse(arn)).filter(move |arn| arn.service == service)
    }
}

/// Every string in a document with its key, outermost first. Services differ in nesting and in the case of keys.
pub struct Fields<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Fields<'a> {
    fn at_top(document: &'a Value) -> Self {
        let fields = document.as_object().into_iter().flatten();
        Self(fields.filter_map(|(key, value)| Some((key.as_str(), value.as_str()?))).collect())
    }

    fn of(document: &'a Value) -> Self {
        let (mut open, mut texts) = (VecDeque::from([("", document)]), vec![]);
        while let Some((key, value)) = open.pop_front() {
            match value {
                Value::String(text) => texts.push((key, text.as_str())),
                Value::Array(items) => open.extend(items.iter().map(|item| (key, item))),
                Value::Object(fields) => open.extend(fields.iter().map(|(key, value)| (key.as_str(), value))),
                _ => {}
            }
        }
        Self(texts)
    }

    pub fn values(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|(_, value)| *value)
    }

    /// The values under these keys.
    pub fn named(&self, keys: &[&str]) -> Vec<String> {
        let under = |wanted: &str| self.0.iter().filter(|(key, _)| key.eq_ignore_ascii_case(wanted)).collect_vec();
        keys.iter().flat_map(move |key| under(key)).map(|(_, value)| decoded(value)).collect()
    }

    /// The values under the keys that pass the test.
    pub fn under(&self, test: impl Fn(&str) -> bool) -> impl Iterator<Item = String> {
        self.0.iter().filter(move |(key, _)| test(key)).map(|(_, value)| decoded(value))
    }

    pub fn first(&self, keys: &[&str]) -> Option<String> {
        self.named(keys).into_iter().next()
    }
}
