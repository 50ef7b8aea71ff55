//! Groups, and a cluster's instances.

use windlass_contract::{Goal, Purpose};

use super::*;
use crate::rds::cluster::DbCluster;
use crate::rds::model::{FoundMember, Group, Member, Parameter, ParameterGroups, Scope, WantedGroup};
use crate::rds::{groups, members};

fn group(name: &str, mark: &str) -> Group {
    Group { name: name.into(), tags: owned_by(mark), ..Default::default() }
}

fn parameter_groups(existing: Vec<Group>, attached: &str, values: Value) -> ParameterGroups {
    let wanted = Some(WantedGroup { name: "new".into(), values: typed(values), ..Default::default() });
    ParameterGroups { field: "parameters", wanted, existing, attached: vec![attached.into()], ..Default::default() }
}

fn with_groups(case: Case, attached: &'static str, existing: &'static [(&str, &str)]) -> Case {
    let status = sdk::DbParameterGroupStatus::builder().db_parameter_group_name(attached).build();
    case.with(|it| it.db_parameter_groups(status)).around(move |extra| {
        let existing = existing.iter().map(|(name, mark)| group(name, mark)).collect();
        extra.parameter_groups = vec![parameter_groups(existing, attached, json!({}))];
    })
}

#[test]
fn only_parameters_that_differ_are_sent_each_in_the_way_that_it_takes() {
    let values = json!({"at_default": "5", "log": "on", "DateStyle": "iso", "static": "2"});
    let mut groups = parameter_groups(vec![], "new", values);
    for (name, value, is_set, is_dynamic) in [
        ("at_default", "5", false, true),
        ("log", "1", true, true),
        ("datestyle", "sql", true, true),
        ("static", "1", false, false),
        ("stray", "1", true, true),
    ] {
        groups.present.insert(name.into(), Parameter { name: name.into(), value: value.into(), is_set, is_dynamic });
    }
    let (set, reset) = groups::requests(&groups);
    let shown = |all: Vec<sdk::Parameter>| -> Vec<String> {
        all.into_iter().map(|it| format!("{} {}", it.parameter_name.unwrap(), it.apply_method.unwrap())).collect()
    };
    assert_eq!(shown(set), ["datestyle immediate", "static pending-reboot"]);
    assert_eq!(shown(reset), ["stray immediate"]);
}

#[test]
fn the_new_group_precedes_a_major_upgrade_and_the_old_one_outlasts_it() {
    let spec = json!({"engineVersion": "17", "allowMajorVersionUpgrade": true});
    let plan = with_groups(Case::new(), "old", &[("old", OURS)]).plan(spec.clone());
    assert_eq!(
        (keys(&plan), &plan.changes[1].needs),
        (vec!["parameters", "engineVersion"], &vec!["parameters".into()])
    );
    const BOTH: &[(&str, &str)] = &[("old", OURS), ("new", OURS), ("theirs", "here/Kind/other/shop")];
    for shown in ["old", "new"] {
        assert!(with_groups(Case::new().pending(|it| it.engine_version("17.2")), shown, BOTH).is_settled(spec.clone()));
    }
    let plan = with_groups(Case::new().with(|it| it.engine_version("17.2")), "new", BOTH).plan(spec);
    assert_eq!(tasks(&plan), [Task::DeleteParameterGroup(Scope::Instance, "old".into())]);
}

#[test]
fn a_group_of_another_owner_is_neither_used_nor_deleted() {
    const GROUPS: &[(&str, &str)] = &[("new", "here/Kind/other/shop"), ("old", OURS)];
    let mut case = with_groups(Case::absent(), "", GROUPS);
    assert_eq!(case.error(json!({})).reason, Reason::OwnedByAnother);
    case.context.goal = Goal::Gone;
    assert_eq!(tasks(&case.plan(json!({}))), [Task::DeleteParameterGroup(Scope::Instance, "old".into())]);
    assert!(Case::new().refusal(json!({"subnetIds": ["subnet-1"]})).message.contains("subnetGroupName"));
}

/// `declared` and `status` are empty for an instance that is not declared, or does not exist.
fn member(name: &str, declared: &str, status: &str) -> Member {
    let instance = |class: &str| typed(json!({"name": name, "instanceClass": class}));
    let (tags, is_writer) = (owned_by(OURS), name == "writer");
    let found =
        FoundMember { status: status.into(), tags, settings: instance("db.small"), is_writer, ..Default::default() };
    Member {
        identifier: name.into(),
        declared: (!declared.is_empty()).then(|| instance(declared)),
        found: (!status.is_empty()).then_some(found),
        is_unlisted: declared.is_empty(),
    }
}

fn cluster_plan(context: &Context, members: Vec<Member>) -> Result<Plan<Step<DbCluster>>> {
    let spec = || typed(json!({"region": "eu-west-1", "engine": "aurora-postgresql", "forceDestroy": true}));
    let live = Live::<DbCluster>::new("cluster-1", owned_by(OURS), spec(), Default::default());
    planner::plan(spec(), context, &live.with(Extra { status: "available".into(), members, ..Default::default() }))
}

#[test]
fn an_instance_goes_only_once_its_replacement_is_available() {
    let members = |status| vec![member("new", "db.small", status), member("writer", "", "available")];
    let mut context = context("shop");
    assert_eq!(keys(&cluster_plan(&context, members("")).unwrap()), ["instances.new"]);
    assert_eq!(keys(&cluster_plan(&context, members("creating")).unwrap()), [""; 0]);
    assert_eq!(keys(&cluster_plan(&context, members("available")).unwrap()), ["instances/writer"]);
    context.purpose = Purpose::Preview;
    assert!(cluster_plan(&context, members("")).unwrap().changes[1].harm.unwrap().contains("fails over"));
}

#[test]
fn the_writer_changes_last_and_goes_last() {
    let both = |declared| vec![member("writer", declared, "available"), member("reader", declared, "available")];
    let plan = cluster_plan(&context("shop"), both("db.large")).unwrap();
    assert_eq!(keys(&plan), ["instances.reader", "instances.writer"]);
    let plan = cluster_plan(&context("shop"), both("")).unwrap();
    assert_eq!(plan.changes[1].needs, ["instances/reader"]);
    assert!(plan.changes[1].harm.unwrap().contains("last instance"));
}

#[test]
fn an_instance_of_somebody_else_stays_and_holds_up_the_deletion() {
    let mut theirs = member("theirs", "", "available");
    theirs.found.iter_mut().for_each(|found| found.tags.clear());
    let (mut context, ours) = (context("shop"), member("writer", "db.small", "available"));
    let scaled = member("application-autoscaling-1", "", "available");
    assert!(cluster_plan(&context, vec![ours.clone(), theirs.clone(), scaled.clone()]).unwrap().changes.is_empty());
    context.goal = Goal::Gone;
    assert_eq!(cluster_plan(&context, vec![ours.clone(), theirs]).err().unwrap().reason, Reason::InUse);
    let plan = cluster_plan(&context, vec![ours, scaled]).unwrap();
    assert_eq!(keys(&plan), ["instances/application-autoscaling-1", "instances/writer", "deletion"]);
}

#[test]
fn a_cluster_is_ready_once_an_instance_serves() {
    let phase = |first, second| members::phase(&context("shop"), &[member("a", "c", first), member("b", "c", second)]);
    assert_eq!(phase("creating", "creating"), Phase::Creating);
    assert_eq!(phase("available", "creating"), Phase::Updating);
    assert_eq!(phase("available", "backing-up"), Phase::Ready);
    assert!(matches!(phase("", "failed"), Phase::Degraded(_)));
}
