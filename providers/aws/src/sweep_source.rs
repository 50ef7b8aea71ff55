//! The bulk calls that a sweep can make. A descriptor names those that show its kind.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use aws_sdk_resourcegroupstagging::Client;
use aws_sdk_resourcegroupstagging::types::{ResourceTagMapping, TagFilter};
use futures::future::BoxFuture;
use itertools::Itertools;
use parking_lot::Mutex;
use windlass_contract::OWNER_TAG;
use windlass_contract::change_feed::SweepResult;
use windlass_contract::tags::Tags;

use crate::arn::Arn;
use crate::clients::Clients;
use crate::failure::{Answer, AnswerExt};

pub type SweepResults = Answer<Vec<SweepResult>>;

#[derive(Clone, Copy)]
pub struct SweepSource {
    /// The IAM action of the call, which also tells one source from another.
    pub action: &'static str,
    /// One call shows the resources of every region.
    pub spans_regions: bool,
    /// Returns one result for each ARN, in order.
    pub read: for<'a> fn(&'a Clients, &'a [&'a str]) -> BoxFuture<'a, SweepResults>,
}

/// The tagging API. It goes on listing a resource for a while after its deletion.
pub const TAGGING: SweepSource =
    SweepSource { action: "tag:GetResources", spans_regions: false, read: |aws, arns| Box::pin(tagging(aws, arns)) };

/// The sources that have failed lately, by region and action.
pub type SweepFailures = Mutex<HashMap<(String, &'static str), Backoff>>;

#[derive(Clone, Copy)]
pub enum Backoff {
    Failures(u32),
    GivenUp(Instant),
}

/// Asking by ARN costs the same however much else the account holds.
async fn tagging(clients: &Clients, arns: &[&str]) -> SweepResults {
    let mut results = Vec::with_capacity(arns.len());
    for batch in arns.chunks(100) {
        let request = clients.client(Client::new).get_resources().set_resource_arn_list(owned(batch));
        match call!(clients, "tag:GetResources", request).none_on(&["InvalidParameterException"])? {
            Some(reply) => results.extend(by_arn(batch, reply.resource_tag_mapping_list.unwrap_or_default())),
            None => return by_owner_tag(clients, arns).await,
        }
    }
    Ok(results)
}

/// One ARN that the API does not accept, as a generated kind's may be, must not end the sweep of all others.
async fn by_owner_tag(clients: &Clients, arns: &[&str]) -> SweepResults {
    let filter = TagFilter::builder().key(OWNER_TAG).build();
    let request = clients.client(Client::new).get_resources().tag_filters(filter).resources_per_page(100);
    let listed = pages!(clients, "tag:GetResources", request, set_pagination_token <- pagination_token, resource_tag_mapping_list)?;
    Ok(by_arn(arns, listed))
}

fn by_arn(arns: &[&str], listed: Vec<ResourceTagMapping>) -> Vec<SweepResult> {
    let found = listed.into_iter().filter_map(|each| {
        Some((each.resource_arn?, each.tags.into_iter().flatten().map(|tag| (tag.key, tag.value)).collect()))
    });
    by_id(arns.iter().copied(), found.collect())
}

pub fn by_id<'a>(ids: impl IntoIterator<Item = &'a str>, found: HashMap<String, Tags>) -> Vec<SweepResult> {
    ids.into_iter().map(|id| found.get(id).cloned().map_or(SweepResult::Missing, SweepResult::Tagged)).collect()
}

pub fn owned(texts: &[&str]) -> Option<Vec<String>> {
    Some(texts.iter().unique().map(|text| text.to_string()).collect())
}

pub fn names<'a>(arns: &[&'a str]) -> Vec<&'a str> {
    arns.iter().map(|arn| Arn::parse(arn).map_or(*arn, |arn| arn.after_type())).collect()
}

/// Only one page is read, so that a huge account cannot make a sweep expensive.
pub fn on_page(ids: &[&str], listed: impl Iterator<Item = String>, next_page: Option<String>) -> Vec<SweepResult> {
    let listed: HashSet<_> = listed.collect();
    let unlisted =
        if next_page.is_some_and(|token| !token.is_empty()) { SweepResult::Nothing } else { SweepResult::Missing };
    ids.iter().map(|id| if listed.contains(*id) { SweepResult::Listed } else { unlisted.clone() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_taken_from_each_form_of_arn() {
        let arns = [
            "arn:aws:s3:::site",
            "arn:aws:ec2:eu-west-1:1:vpc/vpc-1",
            "arn:aws:autoscaling:eu-west-1:1:autoScalingGroup:0-1:autoScalingGroupName/prod/nodes",
        ];
        assert_eq!(names(&arns), ["site", "vpc-1", "prod/nodes"]);
    }

    #[test]
    fn a_list_that_goes_on_shows_no_absence() {
        let results = |next: Option<&str>| on_page(&["a", "b"], ["a".to_owned()].into_iter(), next.map(Into::into));
        assert_eq!(results(None), [SweepResult::Listed, SweepResult::Missing]);
        assert_eq!(results(Some("more")), [SweepResult::Listed, SweepResult::Nothing]);
    }
}
