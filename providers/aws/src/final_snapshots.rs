//! The snapshots that Windlass takes when it deletes a database. Each can be restored only while its key exists.

use itertools::Itertools;
use windlass_contract::short_hash;

use crate::clients::Clients;
use crate::resource::prelude::*;

/// In a dry run, the expected fact of a database that is to be deleted: the name and the key of its final snapshot.
const EXPECTED: &str = "finalSnapshot";

/// The resource id tells it from the final snapshot of an earlier database of this name. A cluster's snapshot
/// may have 63 characters.
pub fn final_snapshot(name: &str, resource_id: &str, attempt: u32) -> String {
    let start: String = name.chars().take(40).collect();
    let name = format!("{}{}", start.trim_end_matches('-'), suffix(resource_id));
    if attempt == 1 { name } else { format!("{name}-{attempt}") }
}

fn suffix(resource_id: &str) -> String {
    format!("-final-{}", short_hash(&[resource_id], 12))
}

/// Tells the previews of keys about a snapshot that the cloud cannot show yet.
pub fn expect<R: Resource>(planner: &mut Planner<R>, name: &str, key_arn: &str) {
    planner.plan.preview(EXPECTED, json!({"name": name, "key": key_arn}));
}

/// The names of the final snapshots under this key. Those of instances and of clusters both count, whoever's they were.
pub async fn encrypted_with(aws: &Clients, context: &Context, key_arn: &str) -> Answer<Vec<String>> {
    let rds = aws.client(aws_sdk_rds::Client::new);
    let request = rds.describe_db_snapshots().snapshot_type("manual");
    let of_instances = pages!(aws, "rds:DescribeDBSnapshots", request, set_marker <- marker, db_snapshots)?;
    let request = rds.describe_db_cluster_snapshots().snapshot_type("manual");
    let of_clusters =
        pages!(aws, "rds:DescribeDBClusterSnapshots", request, set_marker <- marker, db_cluster_snapshots)?;

    let of_instances =
        of_instances.into_iter().map(|it| (it.db_snapshot_identifier, it.dbi_resource_id, it.kms_key_id));
    let of_clusters =
        of_clusters.into_iter().map(|it| (it.db_cluster_snapshot_identifier, it.db_cluster_resource_id, it.kms_key_id));
    let taken = of_instances.chain(of_clusters).filter_map(|(name, resource_id, key)| {
        name.filter(|name| key.as_deref() == Some(key_arn) && resource_id.is_some_and(|id| name.contains(&suffix(&id))))
    });
    let expected = context.expected_facts.values().filter_map(|facts| facts.get(EXPECTED));
    let expected = expected.filter(|it| it["key"] == key_arn).filter_map(|it| it["name"].as_str().map(String::from));
    Ok(taken.chain(expected).sorted().dedup().collect())
}
