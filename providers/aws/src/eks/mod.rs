//! The EKS kinds, and what they share: tags, names within a cluster, and updates.

/// The `tag` and `untag` of a kind whose facts hold its ARN.
macro_rules! tagging {
    () => {
        async fn tag(aws: &Caller<'_>, state: &State<Self>, tags: &Tags) -> Answer<()> {
            let request = aws.eks().tag_resource().set_resource_arn(state.facts.arn.clone());
            call!(aws, "eks:TagResource", request.set_tags(super::to_map(tags))).map(drop)
        }

        async fn untag(aws: &Caller<'_>, state: &State<Self>, keys: &[String]) -> Answer<()> {
            let request = aws.eks().untag_resource().set_resource_arn(state.facts.arn.clone());
            call!(aws, "eks:UntagResource", request.set_tag_keys(Some(keys.to_vec()))).map(drop)
        }
    };
}

mod access_entry;
mod addon;
mod cluster;
mod fargate_profile;
mod node_group;
mod pod_identity;

use std::collections::HashMap;

pub use access_entry::AccessEntry;
pub use addon::Addon;
use aws_sdk_eks::operation::describe_update::builders::DescribeUpdateFluentBuilder;
use aws_sdk_eks::types::{Update, UpdateStatus};
pub use cluster::Cluster;
pub use fargate_profile::FargateProfile;
use itertools::Itertools;
pub use node_group::NodeGroup;
pub use pod_identity::PodIdentityAssociation;

use windlass_crds::aws::eks::InCluster;

use crate::resource::prelude::*;

const NOT_FOUND: [&str; 1] = ["ResourceNotFoundException"];

/// `<cluster>:<name>`. The annotation may give the name in either form.
fn within(InCluster { cluster_name, .. }: &InCluster, name: &str) -> String {
    let prefix = format!("{cluster_name}:");
    format!("{prefix}{}", name.strip_prefix(&prefix).filter(|rest| !rest.contains(':')).unwrap_or(name))
}

/// The cluster, and the name within it.
fn names<'a>(aws: &'a Caller<'_>) -> (&'a str, &'a str) {
    aws.name().split_once(':').unwrap_or((aws.name(), ""))
}

fn to_map(tags: &Tags) -> Option<HashMap<String, String>> {
    Some(tags.clone().into_iter().collect())
}

fn from_map(map: Option<HashMap<String, String>>) -> Tags {
    map.into_iter().flatten().collect()
}

/// The numbers in a version, for ordering.
fn numbers(version: &str) -> Vec<u64> {
    version.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect()
}

fn started(update: Option<Update>) -> Answer<Outcome> {
    Ok(update.and_then(|update| update.id).map_or(Outcome::Done, Outcome::Started))
}

/// How the update that Windlass last started stands. EKS shows `UPDATING` late, so the status is not enough.
#[derive(Default)]
struct LastUpdate {
    running: bool,
    failure: Option<String>,
}

impl LastUpdate {
    /// Call it before describing the resource, so that the description is no older than the update's end.
    async fn read(aws: &Caller<'_>, request: DescribeUpdateFluentBuilder) -> Answer<Self> {
        let Some(id) = aws.context.memory.operation.as_ref().filter(|_| !aws.is_deleting()) else {
            return Ok(Self::default());
        };
        let reply = call!(aws, "eks:DescribeUpdate", request.name(names(aws).0).update_id(id)).none_on(&NOT_FOUND)?;
        let Some(update) = reply.and_then(|reply| reply.update) else { return Ok(Self::default()) };
        let causes = update.errors().iter().map(|error| (text(&error.error_code), error.error_message.clone()));
        let failed = matches!(update.status, Some(UpdateStatus::Failed | UpdateStatus::Cancelled));
        Ok(Self { running: update.status == Some(UpdateStatus::InProgress), failure: failed.then(|| in_words(causes)) })
    }

    /// `issues` are the codes and messages of the resource's health.
    fn applied_to<R: Resource>(
        self,
        live: Live<R>,
        status: Option<String>,
        issues: impl Iterator<Item = (Option<String>, Option<String>)>,
    ) -> Live<R> {
        let life = match status.as_deref().unwrap_or_default() {
            "CREATING" | "PENDING" => Life::Creating,
            "DELETING" => Life::Deleting,
            "FAILED" | "CREATE_FAILED" | "DELETE_FAILED" => Life::Failed(in_words(issues)),
            status if self.running || status == "UPDATING" => Life::Updating,
            "DEGRADED" | "UPDATE_FAILED" => Life::Degraded(in_words(issues)),
            _ => Life::Ready,
        };
        Live { life, failure: self.failure, ..live }
    }
}

fn in_words(causes: impl Iterator<Item = (Option<String>, Option<String>)>) -> String {
    let words = causes.map(|(code, message)| code.into_iter().chain(message).join(": ")).sorted().dedup().join("; ");
    if words.is_empty() { "EKS gives no cause".into() } else { crate::failure::stable(&words) }
}

/// The cluster's Kubernetes version, if the cluster is there.
async fn cluster_version(aws: &Caller<'_>) -> Answer<Option<String>> {
    let reply =
        call!(aws, "eks:DescribeCluster", aws.eks().describe_cluster().name(names(aws).0)).none_on(&NOT_FOUND)?;
    Ok(reply.and_then(|reply| reply.cluster?.version))
}
