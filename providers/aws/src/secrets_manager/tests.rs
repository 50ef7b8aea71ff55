use aws_sdk_secretsmanager::operation::describe_secret::DescribeSecretOutput;
use aws_sdk_secretsmanager::types::{ReplicationStatusType, RotationRulesType};
use windlass_contract::{Goal, Need, Plan, Reason, SecretValue};
use windlass_crds::aws::secret::{Facts, Parameters};

use super::value::Comparison;
use super::{Extra, Secret, read, value};
use crate::inventory::imported::overlaid;
use crate::resource::Step;
use crate::resource::planner::plan;
use crate::resource::prelude::*;
use crate::testing::{context, keys, typed};

const ARN: &str = "arn:aws:secretsmanager:eu-west-1:1:secret:db-AbCdEf";
const LAMBDA: &str = "arn:aws:lambda:eu-west-1:1:function:rotate";

fn spec(fields: Value) -> Parameters {
    typed(overlaid(json!({"region": "eu-west-1"}), &fields))
}

fn copied(fields: Value) -> Parameters {
    spec(overlaid(json!({"valueFrom": {"secretRef": {"name": "db", "key": "url"}}}), &fields))
}

fn with_source(value: &[u8]) -> Context {
    let mut context = context("db");
    context.secrets.insert(Need::secret("db", "url"), SecretValue::new(value));
    context
}

fn planned(mut want: Parameters, context: &Context, have: Parameters, extra: Extra) -> Result<Plan<Step<Secret>>> {
    Secret::prepare(&mut want, context)?;
    let facts = Facts { arn: Some(ARN.into()), version_id: Some("v1".into()), ..Default::default() };
    plan(want, context, &Live::new(ARN, windlass_contract::tags::desired(context, None), have, facts).with(extra))
}

fn compared(value: Comparison) -> Extra {
    Extra { value, ..Default::default() }
}

fn rotating() -> Value {
    json!({"rotation": {"lambdaArn": LAMBDA, "schedule": "rate(1 day)", "rotateImmediately": true}})
}

#[test]
fn a_value_is_sent_byte_for_byte_and_as_binary_only_if_it_must_be() {
    let sent = |want, bytes| {
        let (string, binary) = value::to_send(&want, &with_source(bytes));
        (string, binary.map(|blob| blob.into_inner()))
    };
    assert_eq!(sent(copied(json!({})), b" a\n"), (Some(" a\n".into()), None));
    assert_eq!(sent(copied(json!({})), b"\xff\n"), (None, Some(b"\xff\n".to_vec())));
    let binary = spec(json!({"valueFrom": {"secretRef": {"name": "db", "key": "url"}, "binary": true}}));
    assert_eq!(sent(binary, b"a"), (None, Some(b"a".to_vec())));
}

#[test]
fn a_value_over_the_limit_is_refused_and_the_rest_goes_ahead() {
    let outcome = |size| {
        let (want, context) = (copied(json!({"description": "new"})), with_source(&vec![b'x'; size]));
        let plan = planned(want, &context, spec(json!({})), compared(Comparison::Different)).unwrap();
        (keys(&plan).join(" "), plan.refusals.first().map(|refusal| refusal.error.reason))
    };
    assert_eq!(outcome(65536), ("description valueFrom".into(), None));
    assert_eq!(outcome(65537), ("description".into(), Some(Reason::InvalidSecret)));
}

#[test]
fn a_password_may_change_or_pass_to_aws_but_not_go_missing() {
    let is_lost =
        |wanted| value::compare_whole(&json!({"host": "a", "password": "one"}), &wanted) == Comparison::LacksPassword;
    assert!(is_lost(json!({"host": "a"})) && is_lost(json!({"host": "a", "password": " "})));
    assert!(!is_lost(json!({"password": "two"})) && !is_lost(json!({"host": "a", "masterUserSecretArn": ARN})));
}

#[test]
fn the_value_does_not_fight_a_rotation_but_follows_its_removal() {
    let mut context = with_source(b"hunter2");
    let run = |context: &Context| {
        planned(copied(json!({})), context, spec(rotating()), compared(Comparison::Different)).unwrap()
    };
    let fight = run(&context);
    assert_eq!((fight.changes.len(), fight.refusals[0].error.reason), (0, Reason::Conflict));
    context.memory.managed.insert("rotation".into());
    let handover = run(&context);
    assert_eq!(keys(&handover), ["rotation", "valueFrom"]);
    assert!(handover.changes[1].needs.contains(&"rotation".into()));
}

#[test]
fn the_restore_precedes_every_change_and_nothing_unread_is_written() {
    let want = copied(json!({"description": "new", "policy": r#"{"Statement": []}"#}));
    let extra = Extra { is_scheduled_for_deletion: true, ..Default::default() };
    let plan = planned(want, &with_source(b"hunter2"), spec(json!({})), extra).unwrap();
    assert_eq!(keys(&plan), ["scheduledDeletion", "description"]);
    assert_eq!(plan.changes[1].needs, ["scheduledDeletion"]);
}

#[test]
fn only_a_recoverable_copy_is_deleted_without_force_destroy() {
    let context = Context { goal: Goal::Gone, ..context("db") };
    let is_deleted = |fields, value| planned(copied(fields), &context, spec(json!({})), compared(value)).is_ok();
    assert!(is_deleted(json!({}), Comparison::Same));
    assert!(!is_deleted(json!({"recoveryWindowDays": 0}), Comparison::Same));
    let denied = Comparison::Unreadable(Error::terminal(Reason::AccessDenied, "denied"));
    for value in [Comparison::Different, Comparison::LacksPassword, Comparison::Unknown, denied] {
        assert!(!is_deleted(json!({}), value.clone()));
        assert!(is_deleted(json!({"forceDestroy": true}), value));
    }
}

#[test]
fn what_aws_derives_or_fills_in_is_no_drift() {
    let replica = |region| ReplicationStatusType::builder().region(region).kms_key_id(super::DEFAULT_KEY).build();
    let want = spec(overlaid(rotating(), &json!({"replicas": [{"region": "us-west-2"}, {"region": "eu-north-1"}]})));
    let days = RotationRulesType::builder().automatically_after_days(1);
    for rules in [days.clone(), days.schedule_expression("rate(1 day)")] {
        let found = DescribeSecretOutput::builder()
            .rotation_enabled(true)
            .rotation_lambda_arn(LAMBDA)
            .rotation_rules(rules.build())
            .replication_status(replica("eu-north-1"))
            .replication_status(replica("us-west-2"));
        let plan = planned(want.clone(), &context("db"), read::as_spec(&found.build()), Extra::default()).unwrap();
        assert!(plan.changes.is_empty() && plan.refusals.is_empty());
    }
}

#[test]
fn a_replica_keeps_its_key_and_is_never_made_again_for_another() {
    let key = |id: &str| json!({"replicas": [{"region": "us-west-2", "kmsKeyId": format!("arn:aws:kms:us-west-2:1:key/{id}")}]});
    let outcome = |want| {
        let plan = planned(spec(want), &context("db"), spec(key("a")), Extra::default()).unwrap();
        (plan.changes.len(), plan.refusals.len())
    };
    assert_eq!(outcome(json!({"replicas": [{"region": "us-west-2"}]})), (0, 0));
    assert_eq!(outcome(key("b")), (0, 1));
    let elsewhere = json!({"replicas": [{"region": "eu-north-1", "kmsKeyId": "arn:aws:kms:us-west-2:1:key/a"}]});
    for invalid in [elsewhere, json!({"replicas": [{"region": "eu-west-1"}]})] {
        assert!(Secret::prepare(&mut spec(invalid), &context("db")).is_err());
    }
}
