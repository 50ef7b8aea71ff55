use windlass_contract::references::unknown;
use windlass_contract::{Need, NewPassword, PasswordDoubt, SecretValue};

use super::*;

fn with_passwords(mut case: Case, stored: Option<&str>, given: Option<&str>) -> Case {
    case.context.password = stored.map(SecretValue::new);
    case.context.secrets =
        given.map(|it| (Need::secret("mine", "password"), SecretValue::new(it))).into_iter().collect();
    case
}

fn by_ref(fields: Value) -> Value {
    overlaid(json!({"passwordSecretRef": {"name": "mine"}}), &fields)
}

fn set(case: &Case, fields: Value) -> Vec<NewPassword> {
    case.plan(fields).changes.into_iter().filter_map(|change| change.password).collect()
}

fn given(text: &str) -> [NewPassword; 1] {
    [NewPassword::Given(SecretValue::new(text))]
}

fn connection(case: &Case, key: &str) -> Option<String> {
    case.reading().live.unwrap().connection.remove(key)
}

fn managed(case: Case) -> Case {
    case.with(|it| it.master_user_secret(sdk::MasterUserSecret::builder().secret_arn("arn:secret").build()))
}

#[test]
fn a_create_sets_a_password_unless_aws_manages_it() {
    assert_eq!(set(&Case::absent(), json!({})), [NewPassword::Generated]);
    assert_eq!(
        set(&with_passwords(Case::absent(), None, Some("my-password\n")), by_ref(json!({}))),
        given("my-password")
    );
    assert_eq!(set(&Case::absent(), json!({"manageMasterUserPassword": true})), []);
}

#[test]
fn a_changed_secret_is_one_change_that_applies_nothing_else() {
    let (case, spec) = (
        with_passwords(Case::new(), Some("old-password"), Some("new-password")),
        by_ref(json!({"applyImmediately": true})),
    );
    assert_eq!(set(&case, spec.clone()), given("new-password"));
    assert_eq!(case.requests(spec.clone()), json!([{}]));
    assert!(with_passwords(case, Some("new-password"), Some("new-password\n")).is_settled(spec));
}

#[test]
fn a_missing_or_bad_secret_holds_up_only_the_password() {
    let spec = by_ref(json!({"multiAZ": true}));
    assert_eq!(keys(&with_passwords(Case::new(), Some("old-password"), None).plan(spec.clone())), ["multiAZ"]);
    let plan = with_passwords(Case::new(), Some("old-password"), Some("with@sign")).plan(spec);
    assert_eq!((keys(&plan), plan.refusals[0].error.reason), (vec!["multiAZ"], Reason::InvalidSecret));
    assert!(!format!("{:?}", plan.refusals).contains("with@sign"));
}

#[test]
fn a_secret_that_a_dry_run_cannot_read_is_no_change() {
    let hidden = unknown("a Secret");
    for (stored, given) in [(hidden.as_str(), "new-password"), ("old-password", hidden.as_str())] {
        assert!(with_passwords(Case::new(), Some(stored), Some(given)).is_settled(by_ref(json!({}))));
    }
}

#[test]
fn an_adopted_database_keeps_its_password_unless_the_spec_gives_one() {
    assert!(Case::new().is_settled(json!({})));
    assert_eq!(connection(&Case::new(), "password"), None);
    let case = with_passwords(Case::new(), None, Some("my-password"));
    assert_eq!(
        (set(&case, by_ref(json!({}))), tasks(&case.plan(by_ref(json!({}))))),
        (given("my-password").into(), vec![])
    );
    let already_set = json!({"passwordSecretRef": {"name": "mine", "alreadySet": true}});
    assert_eq!(tasks(&case.plan(already_set)), [Task::StorePassword]);
}

#[test]
fn a_lost_password_is_reported_and_not_reset() {
    let mut case = with_passwords(Case::new(), Some("old-password"), None);
    case.apply(json!({}));
    let mut case = with_passwords(case, None, None);
    for _ in 0..2 {
        assert!(case.refusal(json!({})).message.contains("passwordSecretRef"));
        case.apply(json!({}));
    }
}

#[test]
fn a_restored_database_gets_a_password_once_and_shows_none_before() {
    let spec = json!({"restoreFrom": {"snapshot": "old"}});
    let mut case = with_passwords(data::restorable(None), Some("old-password"), None);
    assert_eq!(set(&case, spec.clone()), [NewPassword::Later]);
    case.apply(spec.clone());
    let mut case = Case { context: case.context, ..Case::new() };
    assert_eq!((set(&case, spec.clone()), connection(&case, "password")), (vec![NewPassword::Generated], None));
    case.apply(spec.clone());
    assert!(case.is_settled(spec));
    assert_eq!(connection(&case, "password").unwrap(), "old-password");
}

#[test]
fn an_object_without_notes_sets_a_password_that_is_in_doubt() {
    for (doubt, shown) in [(PasswordDoubt::Due, None), (PasswordDoubt::Unconfirmed, Some("old-password"))] {
        let mut case = with_passwords(Case::new(), Some("old-password"), Some("old-password"));
        case.context.password_doubt = Some(doubt);
        assert_eq!(set(&case, by_ref(json!({}))), given("old-password"));
        assert_eq!(set(&case, json!({})), [NewPassword::Generated]);
        assert_eq!(connection(&case, "password").as_deref(), shown);
    }
}

#[test]
fn the_password_can_be_handed_to_aws_and_taken_back() {
    let by_aws = json!({"manageMasterUserPassword": true});
    let mut case = with_passwords(Case::new(), Some("old-password"), None);
    assert_eq!(
        (keys(&case.plan(by_aws.clone())), set(&case, by_aws.clone())),
        (vec!["manageMasterUserPassword"], vec![])
    );
    case.apply(by_aws.clone());
    let case = managed(case);
    assert!(case.is_settled(by_aws));
    assert_eq!(
        (connection(&case, "password"), connection(&case, "masterUserSecretArn")),
        (None, Some("arn:secret".into()))
    );
    assert_eq!(set(&case, json!({})), [NewPassword::Replacing("arn:secret".into())]);
    assert!(managed(Case::new()).is_settled(json!({})), "an adopted database stays with AWS");
    let waiting = managed(Case::new()).plan(by_ref(json!({})));
    assert_eq!(waiting.changes[0].needs, [Need::secret("mine", "password").to_string()]);
}

#[test]
fn the_password_from_before_aws_took_over_does_not_return_with_a_restore() {
    let mut before = managed(with_passwords(Case::new(), Some("old-password"), None));
    before.apply(json!({"manageMasterUserPassword": true}));
    let spec = json!({"restoreFrom": {"snapshot": "old"}});
    let mut lost = Case { context: before.context, ..data::restorable(None) };
    lost.apply(spec.clone());
    let restored = Case { context: lost.context, ..Case::new() };
    assert_eq!(set(&restored, spec), [NewPassword::Replacing("arn:secret".into())]);
}

#[test]
fn a_restored_database_shows_no_password_before_aws_has_taken_over() {
    let mut case = with_passwords(data::restorable(None), Some("old-password"), None);
    case.apply(json!({"restoreFrom": {"snapshot": "old"}, "manageMasterUserPassword": true}));
    assert_eq!(connection(&Case { context: case.context, ..Case::new() }, "password"), None);
}

#[test]
fn a_password_that_is_taken_back_is_sent_once_although_the_secret_of_aws_lingers() {
    let spec = json!({"manageMasterUserPassword": false});
    let mut case = managed(with_passwords(Case::new(), Some("new-password"), None));
    case.apply(spec.clone());
    let mut case = case.pending(|it| it.master_user_password("****"));
    // The change waits while RDS is busy, so only the plan's own notes are kept.
    let plan = case.plan(spec.clone());
    remember(&mut case.context, &plan);
    assert!(Case { context: case.context, ..Case::new() }.is_settled(spec));
}

#[test]
fn the_uri_escapes_the_password() {
    let case = with_passwords(Case::new(), Some("a:b%c#d?e-f"), None);
    assert_eq!(connection(&case, "uri").unwrap(), "postgresql://shop:a%3Ab%25c%23d%3Fe-f@shop.example:5432/postgres");
}
