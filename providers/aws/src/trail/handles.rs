//! Handles: the keys by which an event is matched to a resource. The descriptors supply the names in them.
//!
//! A needless match costs one read and a missed one waits for the poll, so these err towards matching.

use itertools::Itertools;
use serde_json::Value;
use windlass_contract::Context;

use crate::api_call::ApiCall;
use crate::arn::Arn;
use crate::cloud_control::events;
use crate::descriptor::{AwsDescriptor, Place};
use crate::registry;

const MOST_HANDLES: usize = 1000;

pub fn of_arn(place: Place, arn: Arn) -> String {
    let kind = registry::descriptor_of(Some(arn)).copied().unwrap_or(AwsDescriptor::new(""));
    place.handle(arn.service, kind.is_global, &(kind.name_in_arn)(arn))
}

pub fn of_resource(context: &Context, declared: &Value, facts: &Value) -> Vec<String> {
    let place = Place { account: &context.account, region: &context.region };
    let arn = facts["arn"].as_str().and_then(Arn::parse);
    let Some(kind) = registry::descriptor_of(arn) else { return vec![] };
    let names = (kind.related_names)(declared, facts).into_iter().chain(arn.map(|_| context.name.clone()));
    let handles = names.map(|name| kind.handle(place, &name));
    handles.chain(arn.map(|arn| of_arn(place, arn))).unique().collect()
}

/// `record` is a CloudTrail record.
pub fn of_call(place: Place, record: &Value) -> Vec<String> {
    let call = ApiCall::new(record);
    let kinds = registry::descriptors()
        .filter(|kind| kind.service == call.service || kind.changed_through.contains(&call.service))
        .collect_vec();
    let by_name =
        kinds.iter().flat_map(|kind| (kind.names_in_call)(&call).into_iter().map(|name| kind.handle(place, &name)));
    let ignores_arns = kinds.iter().any(|kind| kind.ignores_arns_in.contains(&call.operation));
    let by_arn = call.arns(call.service).filter(|_| !ignores_arns).map(|arn| of_arn(place, arn));
    by_name.chain(by_arn).chain(events::handles_of_call(place, &call)).unique().take(MOST_HANDLES).collect()
}
