use aws_sdk_kms::primitives::DateTime;
use aws_sdk_kms::types::{KeyMetadata, KeyState};
use windlass_contract::{Effect, Goal, OWNER_TAG, Plan, Reason};
use windlass_crds::aws::key::{Facts, Parameters};

use super::found::Found;
use super::model::{ENCRYPT, Extra, Key, SYMMETRIC};
use super::{KeyHistory, is_same_key, search};
use crate::inventory::imported::overlaid;
use crate::resource::Step;
use crate::resource::prelude::*;
use crate::testing::{context, keys, typed};

const MARK: &str = "here/Kind/web/x";
const PRIMARY: &str = "arn:aws:kms:us-east-1::key/mrk-1";
const POLICY: &str = r#"{"Statement": [{"Effect": "Allow", "Principal": {"AWS": "111122223333"}, "Action": "kms:*", "Resource": "$(self)"}]}"#;

fn spec(fields: Value) -> Parameters {
    typed(overlaid(json!({"region": "eu-west-1"}), &fields))
}

fn key(fields: Value, mark: &str) -> Live<Key> {
    let have = overlaid(json!({"enabled": true, "enableRotation": false, "rotationPeriodDays": 365}), &fields);
    Live::new("id", [(OWNER_TAG.into(), mark.into())].into(), spec(have), Facts::default())
}

fn planned(context: &Context, want: Value, reading: &Reading<Key>) -> Result<Plan<Step<Key>>> {
    let mut want = spec(want);
    Key::prepare(&mut want, context)?;
    crate::resource::planner::plan(want, context, reading)
}

fn converged(want: Value, have: Value, extra: Extra) -> Plan<Step<Key>> {
    planned(&context("x"), want, &key(have, MARK).with(extra)).unwrap()
}

fn scheduled() -> Extra {
    Extra { is_scheduled_for_deletion: true, ..Default::default() }
}

fn refusal(context: &Context, want: Value, reading: &Reading<Key>) -> Option<Reason> {
    planned(context, want, reading).err().map(|error| error.reason)
}

#[test]
fn a_scheduled_deletion_is_cancelled_before_anything_but_the_policy() {
    let want = json!({"aliases": ["alias/a"], "enableRotation": true, "policy": POLICY});
    let plan = converged(want, json!({"enabled": false}), scheduled());
    assert_eq!(keys(&plan), ["keyState", "policy", "enabled", "aliases/alias/a"]);
    assert_eq!(plan.changes.iter().map(|change| change.needs.len()).collect::<Vec<_>>(), [0, 0, 1, 1]);
    assert_eq!(plan.changes[0].effect, Effect::Update);
    assert_eq!(keys(&converged(json!({"enabled": false}), json!({"enabled": false}), scheduled())), ["keyState"]);
}

#[test]
fn adopting_a_deleted_key_starts_with_the_cancellation() {
    let reading = key(json!({"enabled": false}), "here/Kind/web/old").with(scheduled());
    let plan = planned(&context("x"), json!({}), &reading).unwrap();
    assert_eq!((keys(&plan), plan.changes[0].effect), (vec!["keyState", "tags", "enabled"], Effect::Claim));
}

#[test]
fn rotation_changes_only_while_the_key_is_enabled() {
    let plan = |want: bool, have: bool| {
        converged(json!({"enabled": want, "enableRotation": true}), json!({"enabled": have}), Extra::default())
    };
    assert_eq!(keys(&plan(false, true)), ["enableRotation", "enabled"]);
    assert_eq!(keys(&plan(true, false)), ["enabled", "enableRotation"]);
    let stuck = plan(false, false);
    assert_eq!((keys(&stuck).len(), stuck.refusals[0].field.as_str()), (0, "enableRotation"));
}

#[test]
fn a_policy_as_kms_rewrites_it_is_no_drift_and_one_that_left_the_spec_stays() {
    let stored = r#"{"Version": "2008-10-17", "Statement": [
        {"Sid": "", "Effect": "Allow", "Principal": {"AWS": "arn:aws:iam::111122223333:root"}, "Action": ["kms:*"], "Resource": "*"}]}"#;
    let plan = converged(json!({"policy": POLICY}), json!({"policy": stored}), Extra::default());
    assert!(plan.changes.is_empty() && !plan.managed.contains("policy"));
}

#[test]
fn an_alias_of_another_key_stops_the_create_and_is_not_added_later() {
    let extra = Extra { taken_aliases: vec![("alias/a".into(), "arn:other".into())], ..Default::default() };
    let want = json!({"aliases": ["alias/a", "alias/b"]});
    let absent = Reading { live: None, extra: extra.clone() };
    assert_eq!(refusal(&context("x"), want.clone(), &absent), Some(Reason::NameTaken));
    let plan = converged(want, json!({}), extra);
    assert_eq!((keys(&plan), plan.refusals[0].error.reason), (vec!["aliases/alias/b"], Reason::NameTaken));
}

#[test]
fn a_lost_key_is_not_made_again_but_a_lost_replica_is() {
    for (existed, may_have_existed) in [(true, false), (false, true)] {
        let mut context = context("x");
        (context.memory.existed, context.memory.may_have_existed) = (existed, may_have_existed);
        assert_eq!(refusal(&context, json!({}), &Reading::absent()), Some(Reason::Vanished));
        assert_eq!(refusal(&context, json!({"primaryKeyArn": PRIMARY}), &Reading::absent()), None);
    }
    assert_eq!(refusal(&context("x"), json!({}), &Reading::absent()), None);
}

#[test]
fn a_deletion_needs_force_destroy_and_frees_the_aliases_afterwards() {
    let context = Context { goal: Goal::Gone, ..context("x") };
    let live = key(json!({"aliases": ["alias/a"]}), MARK).with(Extra::default());
    assert_eq!(refusal(&context, json!({}), &live), Some(Reason::DeletionProtected));
    assert_eq!(keys(&planned(&context, json!({"forceDestroy": true}), &live).unwrap()), ["deletion"]);
    let after = Reading { live: None, extra: Extra { leftover_aliases: vec!["alias/a".into()], ..scheduled() } };
    assert_eq!(keys(&planned(&context, json!({}), &after).unwrap()), ["aliases/alias/a"]);
}

#[test]
fn a_final_snapshot_holds_the_key_and_so_does_a_list_that_cannot_be_read() {
    let context = Context { goal: Goal::Gone, ..context("x") };
    let error = |listed| {
        let reading = key(json!({}), MARK).with(Extra { final_snapshots: Some(listed), ..Default::default() });
        planned(&context, json!({"forceDestroy": true}), &reading).err()
    };
    let named = |count| error(Ok((0..count).map(|it: u8| format!("s{it}")).collect())).map(|it| it.message);
    assert_eq!(named(0), None);
    assert!(named(8).unwrap().contains("s6, s7. To keep") && named(10).unwrap().contains("s7 and 2 more. To keep"));
    assert_eq!(error(Err(Error::terminal(Reason::AccessDenied, "no"))).unwrap().reason, Reason::AccessDenied);
}

#[test]
fn what_kms_would_refuse_is_refused_with_its_field() {
    let cases = [
        (json!({"aliases": ["alias/aws/s3"]}), Some("aliases")),
        (json!({"keySpec": "RSA_2048"}), Some("keyUsage")),
        (json!({"keySpec": "HMAC_256", "keyUsage": "SIGN_VERIFY"}), Some("keyUsage")),
        (json!({"keySpec": "ECC_NIST_P256", "keyUsage": "KEY_AGREEMENT"}), None),
        (json!({"keyUsage": "SIGN_VERIFY"}), Some("keyUsage")),
        (json!({"primaryKeyArn": "arn:aws:kms:us-east-1::key/1"}), Some("primaryKeyArn")),
        (json!({"primaryKeyArn": "arn:aws:kms:eu-west-1::key/mrk-1"}), Some("primaryKeyArn")),
        (json!({"policy": "{"}), Some("policy")),
    ];
    for (fields, field) in cases {
        let error = Key::prepare(&mut spec(fields.clone()), &context("x")).err();
        assert_eq!(error.as_ref().map(|error| error.field.as_ref().unwrap().as_str()), field, "{fields}");
    }
}

/// Each key is its id, its owner tag and whether it is scheduled for deletion. Later ones are newer.
fn chosen(want: Value, keys: &[(&str, &str, bool)]) -> Result<Option<String>> {
    let found = keys.iter().zip(0..).map(|((id, mark, is_scheduled), made)| {
        let metadata = KeyMetadata::builder().key_id(*id).key_spec(SYMMETRIC.into()).key_usage(ENCRYPT.into());
        let state = if *is_scheduled { KeyState::PendingDeletion } else { KeyState::Enabled };
        let metadata = metadata.key_state(state).creation_date(DateTime::from_secs(made)).build().unwrap();
        Found { metadata, tags: [(OWNER_TAG.into(), mark.to_string())].into() }
    });
    Ok(search::choose(&context("x"), &spec(want), found.collect())?.map(|key| key.metadata.key_id))
}

#[test]
fn a_search_prefers_a_key_in_service_and_then_the_newest_deleted_one() {
    assert_eq!(chosen(json!({}), &[("live", MARK, false), ("deleted", MARK, true)]).unwrap().unwrap(), "live");
    assert_eq!(chosen(json!({}), &[("old", MARK, true), ("new", MARK, true)]).unwrap().unwrap(), "new");
    let twice = chosen(json!({}), &[("a", MARK, false), ("b", MARK, false)]);
    assert_eq!(twice.unwrap_err().reason, Reason::DuplicateResources);
}

#[test]
fn a_deleted_key_of_another_type_or_installation_is_passed_over() {
    let twin = "there/Kind/web/x";
    assert_eq!(chosen(json!({"multiRegion": true}), &[("deleted", MARK, true)]), Ok(None));
    assert_eq!(chosen(json!({}), &[("deleted", twin, true)]), Ok(None));
    assert_eq!(chosen(json!({}), &[("live", twin, false)]).unwrap().unwrap(), "live");
}

#[test]
fn an_id_equals_its_arn_and_a_replica_is_another_key() {
    assert!(is_same_key("mrk-1", PRIMARY) && is_same_key("arn:aws:kms:r:1:alias/a/b", "alias/a/b"));
    assert!(!is_same_key(PRIMARY, "arn:aws:kms:eu-west-1::key/mrk-1") && !is_same_key("alias/a/b", "alias/b"));
}

#[test]
fn every_key_that_a_resource_has_had_stays_in_its_notes() {
    let after = |reads: &[Option<&str>]| {
        reads.iter().fold(KeyHistory::default(), |history, key| {
            KeyHistory::noted(&history.with(key.map(String::from)).into_notes().collect())
        })
    };
    assert_eq!(after(&[None, None]), KeyHistory::default());
    let rolled_back = KeyHistory { current: Some("a".into()), former: ["b".into(), "c".into()].into() };
    assert_eq!(after(&[Some("a"), Some("b"), None, Some("c"), Some("a"), Some("a")]), rolled_back);
}
