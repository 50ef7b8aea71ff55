//! Losses, restores and deletions.

use windlass_contract::Goal;

use super::*;
use crate::final_snapshots::final_snapshot;
use crate::rds::model::Snapshot;
use crate::rds::storage::Volume;

/// An absent database, and the snapshot `old`.
pub fn restorable(latest: Option<&'static str>) -> Case {
    Case::absent().around(move |extra| {
        let (name, status, engine) = ("old".into(), "available".into(), "postgres".into());
        extra.source = Some(Snapshot { name, status, engine, is_encrypted: true, ..Default::default() });
        extra.latest_snapshot = latest.map(Into::into);
    })
}

fn from(snapshot: &str) -> Value {
    json!({"restoreFrom": {"snapshot": snapshot}})
}

/// A database that has vanished while it had this spec.
fn lost(fields: Value) -> Case {
    let mut before = Case::new();
    before.apply(fields);
    before.context.memory.existed = true;
    Case { context: before.context, ..restorable(Some("rds:shop-last")) }
}

fn deleted(mut case: Case) -> Case {
    case.context.goal = Goal::Gone;
    case
}

#[test]
fn a_lost_database_comes_back_only_from_a_snapshot_chosen_since() {
    let error = lost(json!({})).error(json!({}));
    assert_eq!((error.reason, error.message.contains("rds:shop-last")), (Reason::Vanished, true));
    assert_eq!(lost(from("old")).error(from("old")).reason, Reason::Vanished);
    assert_eq!(lost(from("old")).error(json!({})).reason, Reason::Vanished);
    let mut case = lost(from("older"));
    // A restore that fails must be tried again.
    case.apply(from("old"));
    assert_eq!(keys(&case.plan(from("old"))), ["resource"]);
}

#[test]
fn a_snapshot_that_is_named_while_the_database_is_being_deleted_counts() {
    let mut case = Case::new();
    case.apply(json!({}));
    case.context.memory.existed = true;
    let mut case = case.with(|it| it.db_instance_status("deleting"));
    case.apply(from("old"));
    assert_eq!(keys(&Case { context: case.context, ..restorable(None) }.plan(from("old"))), ["resource"]);
}

#[test]
fn a_restore_keeps_the_performance_of_the_snapshot() {
    for (name, throughput) in [("gp3", Some(900)), ("io2", None)] {
        let (size, storage_type, iops) = (Some(500), Some(name.to_owned()), Some(20000));
        let source = Some(Snapshot { size, storage_type, iops, throughput, ..Default::default() });
        let (unset, extra) = (Parameters::default(), Extra { source, ..Default::default() });
        let expected = Volume { size: 500, storage_type: name.into(), iops, throughput };
        assert_eq!(Volume::new(&unset, &unset, &extra), expected);
    }
}

#[test]
fn an_object_without_its_status_gets_no_empty_database() {
    let from_backup = |latest| {
        let mut case = restorable(latest);
        case.context.memory.may_have_existed = true;
        case
    };
    assert_eq!(from_backup(None).error(json!({})).reason, Reason::Vanished);
    assert_eq!(from_backup(Some("newer")).error(json!({})).reason, Reason::Vanished);
    assert_eq!(from_backup(Some("newer")).error(from("old")).reason, Reason::Vanished);
    // The database may have been made from this snapshot long ago, and have had no other.
    assert_eq!(from_backup(Some("old")).error(from("old")).reason, Reason::Vanished);
    assert!(from_backup(Some("newer")).error(json!({})).message.contains("newer, then delete this object"));
    let retained = from_backup(None).around(|extra| extra.retained_backups = Some("db-9".into()));
    assert!(retained.error(json!({})).message.contains("db-9"));
}

#[test]
fn restore_from_never_replaces_a_database() {
    let mut case = Case::new();
    case.apply(from("old"));
    assert!(case.is_settled(from("old")) && case.is_settled(json!({})));
    assert!(case.refusal(from("new")).message.contains("second object"));
}

#[test]
fn a_restore_that_would_contradict_the_spec_is_refused() {
    assert_eq!(Case::absent().error(from("old")).reason, Reason::NotFound);
    for (field, value) in [("engine", json!("mysql")), ("storageEncrypted", json!(false)), ("kmsKeyId", json!("k"))] {
        let error = restorable(None).error(overlaid(from("old"), &json!({field: value})));
        assert_eq!(error.field.unwrap().as_str(), field);
    }
}

#[test]
fn a_deletion_needs_force_destroy_and_lifts_no_protection() {
    let forced = json!({"forceDestroy": true, "deletionProtection": false});
    assert_eq!(deleted(Case::new()).error(json!({"deletionProtection": false})).reason, Reason::DeletionProtected);
    assert_eq!(keys(&deleted(Case::new()).plan(forced.clone())), ["deletion"]);
    let protected = deleted(Case::new().with(|it| it.deletion_protection(true)));
    assert!(protected.error(forced).message.contains("--no-deletion-protection"));
}

#[test]
fn the_final_snapshot_is_skipped_only_on_request_and_a_deletion_is_sent_once() {
    let failed = deleted(Case::new().with(|it| it.db_instance_status("failed")));
    assert!(failed.error(json!({"forceDestroy": true})).message.contains("skipFinalSnapshot"));
    assert_eq!(keys(&failed.plan(json!({"forceDestroy": true, "skipFinalSnapshot": true}))), ["deletion"]);
    assert!(deleted(Case::new().with(|it| it.db_instance_status("deleting"))).plan(json!({})).changes[0].takes_turns);
}

#[test]
fn a_snapshot_keeps_its_owner_after_the_deletion() {
    let snapshot = || Snapshot { arn: "arn:final".into(), ..Default::default() };
    let gone = deleted(Case::absent().around(move |extra| extra.unmarked_snapshots = vec![snapshot()]));
    let expected = Task::Retag { arn: "arn:final".into(), set: owned_by(OURS), remove: vec![] };
    assert_eq!(tasks(&gone.plan(json!({}))), [expected]);
}

#[test]
fn a_final_snapshot_is_named_after_this_very_database() {
    assert_ne!(final_snapshot("shop", "db-1", 1), final_snapshot("shop", "db-2", 1));
    assert_ne!(final_snapshot("shop", "db-1", 1), final_snapshot("shop", "db-1", 2));
    let long = final_snapshot(&format!("{}-{}", "a".repeat(39), "b".repeat(23)), "db-1", 20);
    assert!(long.len() <= 63 && !long.contains("--"), "{long}");
}
