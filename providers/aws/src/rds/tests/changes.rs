//! Pending changes, versions, storage and statuses.

use windlass_contract::Class;

use super::*;
use crate::rds::model::Scope;
use crate::rds::version::{self, Move};
use crate::rds::{database, pending, status};

#[test]
fn a_pending_change_is_not_sent_again_and_a_revert_cancels_it() {
    let case = Case::new().pending(|it| it.db_instance_class("db.large"));
    assert!(case.is_settled(json!({"instanceClass": "db.large"})));
    assert_eq!(case.requests(json!({})), json!([{"instanceClass": "db.small"}]));
    let facts = case.reading().live.unwrap().facts;
    assert_eq!(json!(facts.database.pending_changes), json!({"instanceClass": "db.large"}));
}

#[test]
fn turning_on_apply_immediately_applies_what_is_pending_once() {
    let mut case = Case::new().pending(|it| it.db_instance_class("db.large"));
    let now = json!({"instanceClass": "db.large", "applyImmediately": true});
    assert!(case.is_settled(now.clone()), "it may have been sent with that flag a moment ago");
    case.apply(json!({"instanceClass": "db.large"}));
    assert_eq!(tasks(&case.plan(now.clone())), [Task::ApplyPending(Scope::Instance, "shop".into())]);
    case.apply(now.clone());
    assert!(case.is_settled(now));
}

#[test]
fn no_other_change_starts_an_upgrade_that_is_being_taken_back() {
    let case = Case::new().pending(|it| it.engine_version("17.2"));
    let requests = case.requests(json!({"engineVersion": "16", "multiAZ": true, "applyImmediately": true}));
    assert_eq!(requests, json!([{"multiAZ": true}, {"engineVersion": "16.4", "now": true}]));
}

#[test]
fn a_change_that_cannot_wait_for_the_window_needs_apply_immediately() {
    assert_eq!(Case::new().refusal(json!({"port": 5433})).field.unwrap().as_str(), "port");
    let requests = Case::new().requests(json!({"port": 5433, "applyImmediately": true}));
    assert_eq!(requests, json!([{"port": 5433, "now": true}]));
}

#[test]
fn an_edit_that_needs_a_replacement_is_refused() {
    for fields in [
        json!({"engine": "mysql"}),
        json!({"username": "other"}),
        json!({"databaseName": "other"}),
        json!({"storageEncrypted": true}),
        json!({"kmsKeyId": "alias/other"}),
        json!({"subnetGroupName": "other"}),
    ] {
        assert!(Case::new().refusal(fields).message.contains("cannot be changed in place"));
    }
}

#[test]
fn defaults_apply_to_a_new_database_only() {
    assert!(Case::new().with(|it| it.publicly_accessible(true).backup_retention_period(0)).is_settled(json!({})));
    let first = database::initial(typed(json!({"region": "", "engine": "postgres"})), String::new());
    let defaults = (first.storage_encrypted, first.backup_retention_period, first.copy_tags_to_snapshot);
    assert_eq!(defaults, (Some(true), Some(7), Some(true)));
}

#[test]
fn only_a_written_value_shortens_the_backups() {
    let mut case = Case::new();
    assert!(case.plan(json!({"backupRetentionPeriod": 7})).changes[0].harm.is_some());
    case.apply(json!({"backupRetentionPeriod": 30}));
    assert!(case.is_settled(json!({})));
}

#[test]
fn a_pending_end_of_the_backups_is_cancelled_by_removing_the_field() {
    let mut case = Case::new().pending(|it| it.backup_retention_period(0));
    assert!(case.is_settled(json!({})), "somebody else has asked for it");
    case.apply(json!({"backupRetentionPeriod": 0}));
    assert_eq!(case.requests(json!({})), json!([{"backupRetentionPeriod": 30}]));
    assert!(case.plan(json!({"backupRetentionPeriod": 7})).changes[0].harm.is_some());
}

#[test]
fn versions_move_only_forwards() {
    let keep = |version: &str| Move::Keep(version.into());
    let aurora = "8.0.mysql_aurora.3.05.2";
    for (engine, declared, running, expected) in [
        ("postgres", "17", "17.4", keep("17.4")),
        ("postgres", "14.9", "14.13", keep("14.13")),
        ("postgres", "14.1", "14.13", keep("14.13")),
        ("postgres", "14.13", "14.9", Move::Minor),
        ("postgres", "17", "16.4", Move::Major),
        ("postgres", "16", "17.1", Move::Down),
        ("mysql", "8.4", "8.0.45", Move::Major),
        ("mariadb", "10.11", "10.6.20", Move::Major),
        ("sqlserver-se", "15.00", "15.00.4365.2.v1", keep("15.00.4365.2.v1")),
        ("aurora-mysql", "8.0", aurora, keep(aurora)),
        ("aurora-mysql", "8.0.mysql_aurora.3.04.0", aurora, keep(aurora)),
        ("aurora-mysql", "8.0.mysql_aurora.3.10.0", aurora, Move::Minor),
        ("aurora-mysql", "8.0", "5.7.mysql_aurora.2.12.1", Move::Major),
    ] {
        assert_eq!(version::next_move(engine, declared, running, running), expected, "{declared} on {running}");
    }
    assert!(Case::absent().error(json!({"engine": "mysql", "engineVersion": "8"})).message.contains("8.0"));
}

#[test]
fn each_engine_spells_its_family_in_its_own_way() {
    for (engine, version, family) in [
        ("postgres", "17.4", "postgres17"),
        ("mysql", "8.0.45", "mysql8.0"),
        ("aurora-mysql", "8.0.mysql_aurora.3.10.4", "aurora-mysql8.0"),
        ("aurora-postgresql", "16.4", "aurora-postgresql16"),
        ("oracle-se2", "19.0.0.0.ru-2024-01.rur-2024-01.r1", "oracle-se2-19"),
        ("sqlserver-ex", "16.00.4185.3.v1", "sqlserver-ex-16.0"),
    ] {
        assert_eq!(version::family(engine, version), family);
    }
}

#[test]
fn an_upgrade_asks_for_the_newest_version_that_it_can_reach() {
    let targets = ["16.9", "17.4", "17.10", "17.11-limitless", "18.1"];
    assert_eq!(version::best_target("17", targets.into_iter()).unwrap(), "17.10");
    assert_eq!(version::best_target("19", targets.into_iter()), None);
}

#[test]
fn a_major_upgrade_needs_its_field_and_a_group_of_the_new_family() {
    assert!(Case::new().refusal(json!({"engineVersion": "17"})).message.contains("allowMajorVersionUpgrade"));
    assert!(Case::new().refusal(json!({"engineVersion": "15"})).message.contains("never downgraded"));
    let mut allowed = json!({"engineVersion": "17", "allowMajorVersionUpgrade": true});
    assert!(Case::new().plan(allowed.clone()).changes[0].harm.is_some());

    let group = || sdk::DbParameterGroupStatus::builder().db_parameter_group_name("old").build();
    let case = Case::new().with(|it| it.db_parameter_groups(group()));
    assert!(case.refusal(allowed.clone()).message.contains("postgres17"));
    allowed["parameterGroupName"] = json!("New");
    assert_eq!(case.requests(allowed.clone()), json!([{"engineVersion": "17", "parameterGroupName": "new"}]));
    assert!(case.pending(|it| it.engine_version("17.2")).is_settled(allowed));
}

#[test]
fn an_upgrade_that_ends_on_the_old_version_has_failed() {
    let after = |mut case: Case| {
        let Outcome::Started(operation) = pending::upgrading("17.2") else { panic!("not followed") };
        case.context.memory.operation = Some(operation);
        let Reading { live, extra } = case.reading();
        let mut live = live.unwrap();
        pending::follow(&case.context, &mut live, &extra);
        (live.phase, live.failure.is_some())
    };
    assert_eq!(after(Case::new().pending(|it| it.engine_version("17.2"))), (Phase::Updating, false));
    assert_eq!(after(Case::new().with(|it| it.engine_version("17.2"))), (Phase::Ready, false));
    assert_eq!(after(Case::new()), (Phase::Ready, true));
}

#[test]
fn storage_never_shrinks_and_grows_by_a_tenth() {
    assert!(Case::new().is_settled(json!({"allocatedStorage": 20})));
    assert_eq!(Case::new().requests(json!({"allocatedStorage": 101})), json!([{"allocatedStorage": 110}]));
    assert!(Case::new().pending(|it| it.allocated_storage(110)).is_settled(json!({"allocatedStorage": 101})));
}

#[test]
fn only_growth_that_windlass_has_asked_for_is_cancelled() {
    let (grown, back) = (|case: Case| case.pending(|it| it.allocated_storage(200)), json!({"allocatedStorage": 100}));
    assert!(grown(Case::new()).is_settled(back.clone()));
    let mut case = Case::new();
    case.apply(json!({"allocatedStorage": 200}));
    let mut case = grown(case);
    assert!(case.is_settled(json!({"allocatedStorage": 200})));
    // The first attempt may fail.
    case.apply(back.clone());
    assert_eq!(case.requests(back.clone()), json!([back]));
}

#[test]
fn gp3_takes_iops_only_from_the_size_at_which_it_is_striped() {
    assert!(Case::new().is_settled(json!({"iops": 3000, "storageThroughput": 125})));
    assert!(Case::new().refusal(json!({"iops": 6000})).message.contains("100 GiB of gp3"));
    assert!(Case::absent().error(json!({"storageType": "io2"})).message.contains("iops"));
    let requests = Case::new().requests(json!({"allocatedStorage": 400, "iops": 3000}));
    assert_eq!(requests, json!([{"allocatedStorage": 400, "iops": 12000, "storageThroughput": 500}]));
    let provisioned = Case::new().with(|it| it.storage_type("io2").iops(5000));
    assert_eq!(provisioned.requests(json!({"iops": 6000})), json!([{"allocatedStorage": 100, "iops": 6000}]));
}

#[test]
fn a_limit_without_room_turns_growth_off() {
    assert!(Case::new().is_settled(json!({"maxAllocatedStorage": 100})));
    let growing = Case::new().with(|it| it.max_allocated_storage(500));
    assert_eq!(growing.requests(json!({"maxAllocatedStorage": 0})), json!([{"maxAllocatedStorage": 100}]));
}

#[test]
fn each_status_holds_back_only_what_rds_would_refuse() {
    let both = json!({"multiAZ": true, "allocatedStorage": 200});
    for (name, sent, waits) in [
        ("storage-optimization", vec!["multiAZ"], true),
        ("storage-full", vec!["multiAZ", "allocatedStorage"], true),
        ("backing-up", vec![], true),
        ("stopped", vec![], false),
    ] {
        let plan = Case::new().with(|it| it.db_instance_status(name)).plan(both.clone());
        assert_eq!(keys(&plan), sent, "{name}");
        assert!(plan.refusals.iter().all(|it| matches!(it.error.class, Class::Waiting { .. }) == waits), "{name}");
    }
    assert_eq!(["backing-up", "configuring-something-new"].map(status::phase), [Phase::Ready, Phase::Updating]);
    assert!(matches!(status::phase("failed"), Phase::Degraded(_)));
}
