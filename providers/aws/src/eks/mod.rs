//! The EKS kinds, and what they share: tags, names within a cluster, and updates.

/// The `tag` and `untag` of a kind whose facts hold its ARN.
macro_rules! tagging {
    () => {
        async fn tag(aws: &Caller<'_>, state: &State<Self>, tags: &Tags) -> Answer<()> {
            let request = aws.eks().tag_resource().set_resource_arn(state.facts.arn.clone());
            call!(aws, "eks:TagResource", request.set_tags($crate::eks::to_map(tags))).map(drop)
        }

        async fn untag(aws: &Caller<'_>, state: &State<Self>, keys: &[String]) -> Answer<()> {
            let request = aws.eks().untag_resource().set_resource_arn(state.facts.arn.clone());
            call!(aws, "eks:UntagResource", request.set_tag_keys(Some(keys.to_vec()))).map(drop)
        }
    };
}

/// Starts a request about the object's resource. `$name` is the parameter that takes its name within the cluster.
macro_rules! request {
    ($aws:expr, $operation:ident, $name:ident) => {{
        let (cluster, name) = $crate::eks::names($aws);
        $aws.eks().$operation().cluster_name(cluster).$name(name)
    }};
}

/// The codes and messages of a resource's health issues, for which each kind has its own SDK type.
macro_rules! issues {
    ($resource:expr) => {{
        let issues = $resource.health().into_iter().flat_map(|health| health.issues());
        issues.map(|issue| (text(&issue.code), issue.message.clone()))
    }};
}

/// Each cluster's name with each of the `$items` that it lists.
macro_rules! in_each_cluster {
    ($aws:expr, $action:literal, $list:ident.$items:ident) => {{
        let mut all = Vec::new();
        for cluster in $crate::eks::cluster_names($aws).await? {
            let items = pages!($aws, $action, $aws.eks().$list().cluster_name(&cluster), $items);
            let items = items.none_on(&$crate::eks::NOTHING_TO_LIST)?.unwrap_or_default();
            all.extend(items.into_iter().map(|item| (cluster.clone(), item)));
        }
        all.into_iter()
    }};
}

pub mod access_entry;
pub mod addon;
mod auto_mode;
pub mod cluster;
mod connection;
pub mod fargate_profile;
pub mod node_group;
mod outposts;
pub mod pod_identity;

use std::collections::HashMap;

use aws_sdk_eks::operation::describe_update::builders::DescribeUpdateFluentBuilder;
use aws_sdk_eks::types::{Update, UpdateStatus};
use itertools::Itertools;
use windlass_crds::aws::eks::InCluster;

use crate::api_call::Fields;
use crate::resource::prelude::*;

const MODE: &str = "accessConfig.authenticationMode";
const NOT_FOUND: [&str; 1] = ["ResourceNotFoundException"];
/// A cluster may go meanwhile, and one that takes no access entries refuses to list them.
const NOTHING_TO_LIST: [&str; 2] = ["ResourceNotFoundException", "InvalidRequestException"];

/// The part of a descriptor that the EKS kinds share.
const EKS: AwsDescriptor = AwsDescriptor {
    holds_data: false,
    names_in_call: |call| Vec::from_iter(event_name(&call.parameters)),
    ..AwsDescriptor::new("eks")
};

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

/// An update that is already over leaves nothing to ask about.
fn started(update: Option<Update>) -> Answer<Outcome> {
    let running = update.filter(|update| update.status != Some(UpdateStatus::Successful));
    Ok(running.and_then(|update| update.id).map_or(Outcome::Done, Outcome::Started))
}

/// The state of the update that Windlass last started. EKS shows `UPDATING` late, so the status is not enough.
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
        Ok(Self { running: update.status == Some(UpdateStatus::InProgress), failure: failed.then(|| summary(causes)) })
    }

    /// `issues` are the codes and messages of the resource's health.
    fn applied_to<R: Resource>(
        self,
        live: Live<R>,
        status: Option<String>,
        issues: impl Iterator<Item = (Option<String>, Option<String>)>,
    ) -> Live<R> {
        let phase = match status.as_deref().unwrap_or_default() {
            "CREATING" | "PENDING" => Phase::Creating,
            "DELETING" => Phase::Deleting,
            "FAILED" | "CREATE_FAILED" | "DELETE_FAILED" => Phase::Failed(summary(issues)),
            status if self.running || status == "UPDATING" => Phase::Updating,
            "DEGRADED" | "UPDATE_FAILED" => Phase::Degraded(summary(issues)),
            _ => Phase::Ready,
        };
        Live { phase, failure: self.failure, ..live }
    }
}

fn summary(causes: impl Iterator<Item = (Option<String>, Option<String>)>) -> String {
    let words = causes.map(|(code, message)| code.into_iter().chain(message).join(": ")).sorted().dedup().join("; ");
    if words.is_empty() { "EKS gives no cause".into() } else { crate::failure::stable(&words) }
}

/// The cluster's Kubernetes version, if the cluster is there. In a dry run, it is the version after a planned upgrade.
async fn cluster_version(aws: &Caller<'_>) -> Answer<Option<String>> {
    let expected = aws.context.expected_facts.get(&("Cluster".into(), names(aws).0.into()));
    if let Some(version) = expected.and_then(|facts| facts.get("version")?.as_str()) {
        return Ok(Some(version.into()));
    }
    Ok(describe_cluster(aws).await?.and_then(|cluster| cluster.version))
}

/// The object's cluster, or the one that it is in.
async fn describe_cluster(aws: &Caller<'_>) -> Answer<Option<aws_sdk_eks::types::Cluster>> {
    let reply =
        call!(aws, "eks:DescribeCluster", aws.eks().describe_cluster().name(names(aws).0)).none_on(&NOT_FOUND)?;
    Ok(reply.and_then(|reply| reply.cluster))
}

fn listed((cluster, name): (String, String)) -> Listed {
    Listed { title: Some(name.clone()), ..Listed::named(format!("{cluster}:{name}")) }
}

/// Names the object after the part that follows the cluster.
fn drop_cluster_from_title(imported: &mut ImportedResource) {
    imported.title = imported.name.split_once(':').unwrap_or_default().1.into();
}

fn event_name(request: &Fields) -> Option<String> {
    let cluster = request.first(&["clusterName", "name"])?;
    let part = request.first(&["nodegroupName", "fargateProfileName", "addonName", "principalArn"]);
    Some(match (part, request.first(&["associationId"])) {
        (Some(part), _) => format!("{cluster}:{part}"),
        (_, Some(id)) => format!("podidentityassociation/{cluster}/{id}"),
        _ => cluster,
    })
}

async fn cluster_names(aws: &Caller<'_>) -> Answer<Vec<String>> {
    pages!(aws, "eks:ListClusters", aws.eks().list_clusters(), clusters)
}
