//! What a deletion needs, and the name of its final snapshot.

use windlass_contract::{OWNER_TAG, Reason};
use windlass_crds::aws::rds::Database;

use super::model::{Rds, Scope, Snapshot, Task};
use super::{changes, groups, members, snapshots, status};
use crate::final_snapshots::{self, final_snapshot};
use crate::resource::prelude::*;

const MOST_NAMESAKES: u32 = 20;

/// RDS takes the snapshot as a part of the deletion, and accepts one deletion. So a snapshot that has this name
/// while the database is still there is not the final one, and may be older than the data.
pub async fn free_snapshot_name(aws: &Caller<'_>, scope: Scope, resource_id: &str) -> Answer<String> {
    for name in (1..MOST_NAMESAKES).map(|attempt| final_snapshot(aws.name(), resource_id, attempt)) {
        if snapshots::named(aws, scope, &name).await?.is_none() {
            return Ok(name);
        }
    }
    Ok(final_snapshot(aws.name(), resource_id, MOST_NAMESAKES))
}

pub fn takes_snapshot(spec: &Database) -> bool {
    spec.skip_final_snapshot != Some(true)
}

pub fn teardown<R: Rds>(planner: &mut Planner<R>) -> Result<()> {
    expect_snapshot(planner);
    match planner.live {
        None => {
            mark_snapshots(planner);
            groups::teardown(planner);
        }
        Some(live) if live.phase == Phase::Deleting => {}
        Some(_) => {
            check(planner)?;
            members::teardown(planner)?;
        }
    }
    Ok(())
}

fn expect_snapshot<R: Rds>(planner: &mut Planner<R>) {
    let State { want, have, id, extra, .. } = &*planner.state.clone();
    if let Some(key) = R::database(have).kms_key_id.as_ref().filter(|_| takes_snapshot(R::database(want))) {
        // No free name is looked for once the deletion is under way.
        let chosen = Some(extra.final_snapshot.clone()).filter(|name| !name.is_empty());
        let name = chosen.unwrap_or_else(|| final_snapshot(&planner.context.name, id, 1));
        final_snapshots::expect(planner, &name, key);
    }
}

/// Once the database is gone, only its own tag keeps another namespace from restoring a snapshot.
fn mark_snapshots<R: Rds>(planner: &mut Planner<R>) {
    let mark = planner.context.claimant.owner.mark();
    for Snapshot { name, arn, .. } in &planner.state.clone().extra.unmarked_snapshots {
        let key = format!("snapshots.{name}.tags");
        let task = Task::Retag { arn: arn.clone(), set: [(OWNER_TAG.into(), mark.clone())].into(), remove: vec![] };
        changes::add(planner, &key, diff::one(&format!("{key}.{OWNER_TAG}"), None, Some(&mark)), task);
    }
}

/// Refuses before a cluster loses its first instance.
fn check<R: Rds>(planner: &Planner<R>) -> Result<()> {
    let (State { want, have, extra, .. }, Context { name, region, .. }) = (&*planner.state, planner.context);
    let (want, have, scope) = (R::database(want), R::database(have), R::SCOPE);
    let (mut cause, mut steps) = ("the database holds data".to_owned(), Vec::new());
    if want.force_destroy != Some(true) {
        steps.push("set spec.forProvider.forceDestroy: true".to_owned());
    }
    if takes_snapshot(want) && status::is_broken(&extra.status) {
        cause = format!("the database is {}, so AWS cannot take its final snapshot", extra.status);
        steps.push("set spec.forProvider.skipFinalSnapshot: true".into());
    }
    if let Some(global) = &extra.global_cluster {
        steps.push(format!("remove it from the global cluster {global}"));
    }
    if have.deletion_protection == Some(true) {
        cause = "the database has deletion protection, which Windlass never lifts".into();
        steps.push(format!(
            "run aws rds modify-db-{scope} --region {region} --db-{scope}-identifier {name} --no-deletion-protection"
        ));
    }
    if steps.is_empty() {
        return Ok(());
    }
    let message =
        format!("{cause}. To delete it, {}. To keep it, set spec.deletionPolicy: Orphan", steps.join(" and "));
    Err(Error::terminal(Reason::DeletionProtected, message))
}
