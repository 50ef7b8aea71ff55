//! Reads snapshots and retained automated backups.

use aws_sdk_rds::types::{DbClusterSnapshot, DbSnapshot};
use windlass_contract::OWNER_TAG;

use super::model::{Scope, Snapshot};
use super::{NO_CLUSTER, NO_INSTANCE, client, from_list};
use crate::clients::Clients;
use crate::resource::prelude::*;

const NO_SNAPSHOT: [&str; 2] = ["DBClusterSnapshotNotFoundFault", "DBSnapshotNotFound"];
const NO_BACKUPS: [&str; 2] = ["DBClusterAutomatedBackupNotFoundFault", "DBInstanceAutomatedBackupNotFound"];

macro_rules! snapshot {
    ($from:ident, $name:ident, $arn:ident, $database:ident, $resource_id:ident, $is_encrypted:ident) => {
        Snapshot {
            tags: from_list($from.tag_list()),
            name: $from.$name.unwrap_or_default(),
            arn: $from.$arn.unwrap_or_default(),
            status: $from.status.unwrap_or_default(),
            taken_at: $from.snapshot_create_time.and_then(|time| time.to_millis().ok()),
            database: $from.$database.unwrap_or_default(),
            resource_id: $from.$resource_id,
            engine: $from.engine.unwrap_or_default(),
            version: $from.engine_version.unwrap_or_default(),
            username: $from.master_username,
            is_encrypted: $from.$is_encrypted == Some(true),
            key: $from.kms_key_id,
            size: $from.allocated_storage,
            storage_type: $from.storage_type,
            ..Default::default()
        }
    };
}

/// A copy has the time at which it was copied, which says nothing about how recent its data is.
fn of_instance(mut it: DbSnapshot) -> Snapshot {
    it.snapshot_create_time = it.original_snapshot_create_time.or(it.snapshot_create_time);
    let (iops, throughput) = (it.iops.filter(|it| *it > 0), it.storage_throughput.filter(|it| *it > 0));
    let rest =
        snapshot!(it, db_snapshot_identifier, db_snapshot_arn, db_instance_identifier, dbi_resource_id, encrypted);
    Snapshot { iops, throughput, ..rest }
}

fn of_cluster(it: DbClusterSnapshot) -> Snapshot {
    snapshot!(
        it,
        db_cluster_snapshot_identifier,
        db_cluster_snapshot_arn,
        db_cluster_identifier,
        db_cluster_resource_id,
        storage_encrypted
    )
}

/// By the name or the ARN of a snapshot, or by the name of a database.
async fn describe(aws: &Clients, scope: Scope, id: Option<&str>, database: Option<&str>) -> Answer<Vec<Snapshot>> {
    let is_shared = id.is_some_and(Arn::is_arn).then_some(true);
    let snapshot_type = id.is_some_and(|id| id.starts_with("rds:")).then(|| "automated".to_owned());
    let (id, database) = (id.map(String::from), database.map(String::from));
    let found: Answer<Vec<Snapshot>> = match scope {
        Scope::Instance => {
            let request = client(aws).describe_db_snapshots().set_db_snapshot_identifier(id);
            let request = request.set_db_instance_identifier(database).set_include_shared(is_shared);
            let request = request.set_snapshot_type(snapshot_type);
            pages!(aws, "rds:DescribeDBSnapshots", request, set_marker <- marker, db_snapshots)
                .map(|all| all.into_iter().map(of_instance).collect())
        }
        Scope::Cluster => {
            let request = client(aws).describe_db_cluster_snapshots().set_db_cluster_snapshot_identifier(id);
            let request = request.set_db_cluster_identifier(database).set_include_shared(is_shared);
            let request = request.set_snapshot_type(snapshot_type);
            pages!(aws, "rds:DescribeDBClusterSnapshots", request, set_marker <- marker, db_cluster_snapshots)
                .map(|all| all.into_iter().map(of_cluster).collect())
        }
    };
    Ok(found.none_on(&[&NO_SNAPSHOT[..], &NO_INSTANCE, &NO_CLUSTER].concat())?.unwrap_or_default())
}

pub async fn named(aws: &Clients, scope: Scope, id: &str) -> Answer<Option<Snapshot>> {
    let is_it = |it: &Snapshot| it.name.eq_ignore_ascii_case(id) || it.arn.eq_ignore_ascii_case(id);
    Ok(describe(aws, scope, Some(id), None).await?.into_iter().find(is_it))
}

/// One that is still being taken has no time yet, and is the latest.
pub async fn latest(aws: &Clients, scope: Scope, database: &str) -> Answer<Option<String>> {
    let all = describe(aws, scope, None, Some(database)).await?.into_iter();
    let usable = all.filter(|it| it.database == database && ["available", "creating"].contains(&it.status.as_str()));
    Ok(usable.max_by_key(|it| it.taken_at.unwrap_or(i64::MAX)).map(|it| it.name))
}

/// The manual snapshots of this very database that have no owner tag.
pub async fn unmarked(aws: &Clients, scope: Scope, database: &str, resource_id: &str) -> Answer<Vec<Snapshot>> {
    let mut all = describe(aws, scope, None, Some(database)).await?;
    // Only the snapshots that AWS takes by itself have a colon in their names.
    all.retain(|it| it.resource_id.as_deref() == Some(resource_id) && !it.name.contains(':'));
    all.retain(|it| !it.tags.contains_key(OWNER_TAG));
    Ok(all)
}

/// The resource id of the retained backups that reach furthest.
pub async fn retained(aws: &Clients, scope: Scope, database: &str) -> Answer<Option<String>> {
    let end = |window: Option<aws_sdk_rds::types::RestoreWindow>| Some(window?.latest_time?.secs());
    let found: Answer<Vec<_>> = match scope {
        Scope::Instance => {
            let request = client(aws).describe_db_instance_automated_backups().db_instance_identifier(database);
            let action = "rds:DescribeDBInstanceAutomatedBackups";
            pages!(aws, action, request, set_marker <- marker, db_instance_automated_backups)
                .map(|all| all.into_iter().map(|it| (end(it.restore_window), it.dbi_resource_id)).collect())
        }
        Scope::Cluster => {
            let request = client(aws).describe_db_cluster_automated_backups().db_cluster_identifier(database);
            let action = "rds:DescribeDBClusterAutomatedBackups";
            pages!(aws, action, request, set_marker <- marker, db_cluster_automated_backups)
                .map(|all| all.into_iter().map(|it| (end(it.restore_window), it.db_cluster_resource_id)).collect())
        }
    };
    Ok(found.none_on(&NO_BACKUPS)?.into_iter().flatten().max().and_then(|(_, id)| id))
}
