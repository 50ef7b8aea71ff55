use std::time::Duration;

use aws_sdk_cloudcontrol::types::Operation;
use serde_json::{Value, json};
use windlass_contract::references::unknown;
use windlass_contract::{Context, Effect, Error, Need, OWNER_TAG, Plan, Progress, Reason, SecretValue};

use super::as_spec;
use super::leaves::put;
use crate::cloud_control::api::{Request, State};
use crate::cloud_control::bundle;
use crate::cloud_control::compare::property::Property;
use crate::cloud_control::desired::Desired;
use crate::cloud_control::node::Form;
use crate::cloud_control::read::{Live, Reading};
use crate::cloud_control::resource_type::ResourceType;
use crate::cloud_control::step::{PatchOperation, Step};
use crate::testing::{context, keys, remember};

/// An object and its resource, with what the engine would keep between plans.
struct Object {
    type_: &'static ResourceType,
    spec: Value,
    live: Value,
    context: Context,
    request: Option<Request>,
}

impl Object {
    /// It owns the resource, and has no notes.
    fn restored(type_: &str, spec: Value, mut live: Value) -> Self {
        let (type_, mut context) = (ResourceType::load(&format!("AWS::{type_}")).unwrap(), context("it"));
        (context.consistency_window, context.memory.id) = (Duration::from_secs(300), Some("it".into()));
        context.tag_policy.ignored.key_prefixes = Some(vec!["aws:".into()]);
        if let Some(tagging) = type_.tagging.as_ref().filter(|tagging| tagging.holds_owner) {
            live[&tagging.property] = tagging.write(&[(OWNER_TAG.into(), context.claimant.owner.mark())].into());
        }
        let mut object = Self { type_, spec, live, context, request: None };
        object.set_secret("1");
        object
    }

    /// Its create has just succeeded.
    fn created(type_: &str, spec: Value, live: Value) -> Self {
        let mut object = Self::restored(type_, spec, live);
        let plan = object.plan_for(&Reading::Absent);
        remember(&mut object.context, &plan);
        object.end(Operation::Create, State::Succeeded);
        object
    }

    fn settled(type_: &str, spec: Value, live: Value) -> Self {
        let mut object = Self::created(type_, spec, live);
        object.assert_in_sync();
        object
    }

    fn set_secret(&mut self, revision: &str) {
        self.context.secrets.insert(Need::secret("login", "key"), SecretValue::new("hunter2"));
        self.context.secret_revisions.insert(Need::secret("login", "key"), revision.into());
    }

    fn end(&mut self, operation: Operation, state: State) {
        let age = Duration::from_secs(40);
        self.request = Some(Request { operation: Some(operation), state, identifier: None, age });
    }

    fn desired(&self) -> Desired {
        Desired::parse(self.type_, &self.spec).unwrap()
    }

    fn read(&mut self) -> Live {
        Live { identifier: "it".into(), properties: self.live.clone(), request: self.request.take() }
    }

    fn plan_for(&self, reading: &Reading) -> Plan<Step> {
        crate::cloud_control::plan::plan(&self.desired(), &self.context, reading).unwrap()
    }

    fn plan(&mut self) -> Plan<Step> {
        let reading = Reading::Found(self.read());
        let plan = self.plan_for(&reading);
        remember(&mut self.context, &plan);
        plan
    }

    /// Sends the first change, which succeeds without any effect. Returns its patch, with null for a removal.
    fn send(&mut self) -> Value {
        let change = self.plan().changes.remove(0);
        let Step::Update(operations) = change.step else { panic!("{change:?}") };
        self.context.memory.notes.extend(change.notes);
        self.end(Operation::Update, State::Succeeded);
        operations.into_iter().map(|PatchOperation { path, value }| (path, value.unwrap_or_default())).collect()
    }

    /// Like [`Self::send`], and the resource then has what was sent.
    fn apply(&mut self) -> Value {
        let patch = self.send();
        for (path, value) in patch.as_object().unwrap() {
            put(&mut self.live, &path.split('/').skip(1).map(String::from).collect::<Vec<_>>(), value.clone());
        }
        patch
    }

    #[track_caller]
    fn assert_in_sync(&mut self) {
        for _ in 0..2 {
            let plan = self.plan();
            assert!(plan.changes.is_empty() && plan.refusals.is_empty(), "{plan:#?}");
        }
    }

    #[track_caller]
    fn assert_never_converges(&mut self) {
        (0..4).for_each(|_| drop(self.send()));
        assert_eq!(self.plan().changes.len(), 1);
    }
}

fn topic(name: &str) -> Object {
    Object::settled("SNS::Topic", json!({"displayName": name}), json!({"DisplayName": name}))
}

fn parameter() -> Object {
    Object::created("SSM::Parameter", json!({"value": "1", "description": "a"}), json!({"Value": "1"}))
}

fn user() -> Object {
    let spec = json!({"loginProfile": {"passwordSecretRef": {"name": "login", "key": "key"}}});
    Object::settled("IAM::User", spec, json!({"LoginProfile": {"PasswordResetRequired": true}}))
}

fn failure() -> State {
    State::Failed(Error::retryable(Reason::CloudError, "no"))
}

#[test]
fn a_patch_has_leaves_whole_lists_and_whole_absent_parents() {
    let spec = json!({
        "environment": {"variables": {"a/b": "1"}},
        "layers": ["x", "y"],
        "loggingConfig": {"logFormat": "JSON", "logGroup": ""},
        "timeout": 5,
    });
    let live = json!({"Environment": {"Variables": {"theirs": "2"}}, "Layers": ["x"], "Timeout": 5, "MemorySize": 128});
    let mut function = Object::restored("Lambda::Function", spec, live);
    let change = function.plan().changes.remove(0);
    let fields: Vec<_> = change.differences.iter().map(|it| it.field.as_str()).collect();
    assert_eq!(fields, ["environment.variables.a/b", "layers", "loggingConfig.logFormat"]);
    assert!(change.takes_turns);
    let expected = json!({
        "/Environment/Variables/a~1b": "1",
        "/Layers": ["x", "y"],
        "/LoggingConfig": {"LogFormat": "JSON", "LogGroup": ""},
    });
    assert_eq!(function.send(), expected);
}

#[test]
fn a_create_only_difference_is_refused_and_holds_up_nothing() {
    let spec = json!({"fifoTopic": true, "displayName": "new"});
    let mut topic = Object::restored("SNS::Topic", spec, json!({"FifoTopic": false, "TopicName": "other"}));
    let refusals = topic.plan().refusals;
    assert_eq!((refusals.len(), refusals[0].field.as_str()), (1, "fifoTopic"));
    assert_eq!(topic.send(), json!({"/DisplayName": "new"}));

    let mut permission = Object::restored("Lambda::Permission", json!({"action": "a"}), json!({"Action": "b"}));
    let plan = permission.plan();
    assert!(plan.changes.is_empty() && plan.refusals[0].error.message.contains("cannot update"));
}

#[test]
fn a_create_only_field_of_an_item_is_kept_and_never_changed() {
    let definitions = |type_: &str, role: &str| json!([{"type": type_, "localDeploymentExecutionRoleName": role}]);
    let live = json!([{"Id": "1", "Type": "A", "TypeVersion": "3", "LocalDeploymentExecutionRoleName": "old"}]);
    let spec = json!({"configurationDefinitions": definitions("A", "new")});
    let mut it =
        Object::restored("SSMQuickSetup::ConfigurationManager", spec, json!({"ConfigurationDefinitions": live}));
    let sent = json!([{"Type": "A", "TypeVersion": "3", "LocalDeploymentExecutionRoleName": "new"}]);
    assert_eq!(it.send(), json!({"/ConfigurationDefinitions": sent}));
    it.spec["configurationDefinitions"] = definitions("B", "old");
    let plan = it.plan();
    assert_eq!((plan.changes.len(), plan.refusals.len()), (0, 1));
}

#[test]
fn a_write_only_value_is_in_every_update_and_its_edit_is_sent_until_it_succeeds() {
    let mut it = parameter();
    it.assert_in_sync();
    it.spec["tags"] = json!({"team": "web"});
    assert_eq!(keys(&it.plan()), ["tags"]);
    assert_eq!(it.apply()["/Description"], "a");
    it.assert_in_sync();

    it.spec["description"] = json!("b");
    assert_eq!(it.send(), json!({"/Description": "b"}));
    it.end(Operation::Update, failure());
    // The failed request may have applied the value that is now taken back.
    it.spec["description"] = json!("a");
    assert_eq!(it.send(), json!({"/Description": "a"}));
    it.assert_in_sync();
}

#[test]
fn an_edit_during_a_request_is_not_taken_for_applied() {
    let mut it = parameter();
    it.spec["description"] = json!("b");
    assert_eq!(it.send(), json!({"/Description": "b"}));
    it.end(Operation::Update, State::InProgress);
    it.spec["description"] = json!("c");
    it.plan();
    it.end(Operation::Update, State::Succeeded);
    assert_eq!(it.send(), json!({"/Description": "c"}));
    it.assert_in_sync();
}

#[test]
fn write_only_values_are_sent_after_a_failed_create_and_an_adoption_but_not_after_a_restore() {
    let mut failed = parameter();
    failed.end(Operation::Create, failure());
    assert_eq!(failed.send(), json!({"/Description": "a"}));

    let mut restored = Object::restored("SSM::Parameter", failed.spec.clone(), failed.live.clone());
    restored.assert_in_sync();
    assert!(restored.plan().remarks.iter().any(|it| it.starts_with("description: the record does not say")));

    let live = json!({"Value": "other", "Tags": {"theirs": "1"}});
    let mut adopted = Object { live, ..Object::restored("SSM::Parameter", failed.spec, json!({})) };
    (adopted.context.memory.id, adopted.spec["tags"]) = (None, json!({}));
    let plan = adopted.plan();
    assert_eq!((plan.changes[0].effect, &plan.changes[1].needs[..]), (Effect::Claim, &["owner".to_owned()][..]));
    let owner = adopted.context.claimant.owner.mark();
    assert_eq!(adopted.apply(), json!({"/Description": "a", "/Tags": {"theirs": "1", OWNER_TAG: owner}}));
    assert_eq!(adopted.apply(), json!({"/Description": "a", "/Value": "1", "/Tags": {OWNER_TAG: owner}}));
    adopted.assert_in_sync();
}

#[test]
fn a_secret_is_sent_when_it_changes_and_shows_nowhere() {
    let mut it = user();
    it.set_secret("2");
    let plan = it.plan();
    assert_eq!(plan.changes[0].differences[0].field, "loginProfile.passwordSecretRef");
    assert_eq!(plan.changes[0].needs, ["key key of Secret login"]);
    assert!(!format!("{plan:?}").contains("hunter2"));
    assert_eq!(it.send(), json!({"/LoginProfile/Password": "(key key of Secret login, revision 2)"}));
    it.assert_in_sync();

    it.context.secret_revisions.clear();
    it.assert_in_sync();
    it.spec["path"] = json!("/team/");
    assert_eq!(it.plan().changes[0].needs, ["key key of Secret login"]);
}

#[test]
fn a_field_that_leaves_the_spec_is_reset_once() {
    let mut it = topic("a");
    it.spec = json!({});
    assert_eq!(it.send(), json!({"/DisplayName": null}));
    it.end(Operation::Update, failure());
    assert_eq!(it.send(), json!({"/DisplayName": null}));
    it.live["DisplayName"] = json!("AWS's default");
    it.assert_in_sync();
    assert!(it.context.memory.managed.is_empty());
}

#[test]
fn leaving_out_a_protection_or_the_name_changes_nothing() {
    let spec = json!({"deletionProtectionEnabled": true, "tableName": "a"});
    let mut table =
        Object::settled("DynamoDB::Table", spec, json!({"DeletionProtectionEnabled": true, "TableName": "a"}));
    table.spec = json!({});
    table.assert_in_sync();
}

#[test]
fn an_edit_that_the_comparison_cannot_see_is_sent_once() {
    let spec = json!({"entries": [{"cidr": "10.0.0.0/8", "description": "a"}]});
    let mut it =
        Object::settled("EC2::PrefixList", spec, json!({"Entries": [{"Cidr": "10.0.0.0/8", "Description": "a"}]}));
    it.spec = json!({"entries": [{"cidr": "10.0.0.0/8"}]});
    assert_eq!(it.send(), json!({"/Entries": [{"Cidr": "10.0.0.0/8"}]}));
    it.assert_in_sync();
}

#[test]
fn settings_that_were_never_declared_stay_in_their_list() {
    let live = ["a", "b", "theirs"].map(|key| json!({"Key": key, "Value": "1"}));
    let spec = json!({"listenerAttributes": [{"key": "a", "value": "1"}, {"key": "b", "value": "1"}]});
    let mut it = Object::settled("ElasticLoadBalancingV2::Listener", spec, json!({"ListenerAttributes": live}));
    it.spec["listenerAttributes"] = json!([{"key": "a", "value": "1"}]);
    it.plan();
    assert_eq!(it.apply(), json!({"/ListenerAttributes": [live[0], live[2]]}));
    it.assert_in_sync();
    it.spec = json!({});
    assert_eq!(it.apply(), json!({"/ListenerAttributes": [live[2]]}));
    it.assert_in_sync();
}

#[test]
fn a_form_is_remembered_once_two_writes_agree_and_any_later_change_is_drift() {
    let mut it =
        Object::created("SNS::Topic", json!({"kmsMasterKeyId": "alias/a"}), json!({"KmsMasterKeyId": "key-1"}));
    it.send();
    let request = it.request.clone();
    it.request.as_mut().unwrap().age = Duration::from_secs(1);
    assert!(matches!(it.plan().progress, Progress::Busy(_)), "the read may be older than the write");
    it.request = request;
    it.assert_in_sync();
    assert_eq!(it.context.memory.notes["returnedDifferently"], "kmsMasterKeyId");

    it.live["KmsMasterKeyId"] = json!("key-2");
    it.send();
    it.live["KmsMasterKeyId"] = json!("key-1");
    it.assert_in_sync();
    it.spec["kmsMasterKeyId"] = json!("alias/b");
    it.assert_never_converges();
}

#[test]
fn drift_straight_after_a_write_is_repaired_and_not_remembered() {
    let mut it = Object::created("SNS::Topic", json!({"displayName": "a"}), json!({"DisplayName": "by hand"}));
    assert_eq!(it.apply(), json!({"/DisplayName": "a"}));
    it.assert_in_sync();
    it.live["DisplayName"] = json!("by hand");
    it.assert_never_converges();
}

#[test]
fn a_failed_request_or_a_lost_answer_teaches_nothing() {
    let mut it = Object::created("SNS::Topic", json!({"displayName": "a"}), json!({"DisplayName": "b"}));
    for _ in 0..3 {
        it.send();
        it.end(Operation::Update, failure());
        it.send();
        it.request = None;
    }
    assert_eq!(keys(&it.plan()), ["displayName"]);
}

#[test]
fn a_write_that_has_plainly_not_taken_effect_is_never_remembered() {
    let mut edited = topic("old");
    edited.spec["displayName"] = json!("new");
    edited.assert_never_converges();

    let policy = |action: &str| json!({"Statement": [{"Effect": "Allow", "Principal": "*", "Action": action}]});
    for (type_, spec, live) in [
        ("SNS::Topic", json!({"contentBasedDeduplication": true}), json!({"ContentBasedDeduplication": false})),
        ("ECR::Repository", json!({"imageTagMutability": "IMMUTABLE"}), json!({"ImageTagMutability": "MUTABLE"})),
        (
            "ECR::Repository",
            json!({"repositoryPolicyText": policy("a:b")}),
            json!({"RepositoryPolicyText": policy("a:*")}),
        ),
        ("DynamoDB::Table", json!({"deletionProtectionEnabled": true}), json!({})),
    ] {
        Object::created(type_, spec.clone(), live.clone()).assert_never_converges();
        Object::restored(type_, spec, live).assert_never_converges();
    }
}

#[test]
fn what_aws_adds_at_creation_is_remembered_only_from_a_prompt_read() {
    let (spec, live) = (json!({"schema": [{"name": "a"}]}), json!({"Schema": [{"Name": "sub"}, {"Name": "a"}]}));
    Object::settled("Cognito::UserPool", spec.clone(), live.clone());
    let mut late = Object::created("Cognito::UserPool", spec, live);
    late.request.as_mut().unwrap().age = Duration::from_secs(600);
    assert_eq!(keys(&late.plan()), ["schema"]);
}

#[test]
fn a_value_that_aws_never_returns_is_sent_with_every_update() {
    let mut it = Object::created("SNS::Topic", json!({"displayName": "a"}), json!({}));
    it.send();
    it.assert_in_sync();
    it.spec["signatureVersion"] = json!("2");
    assert_eq!(it.send(), json!({"/DisplayName": "a", "/SignatureVersion": "2"}));
}

#[test]
fn a_reference_without_a_value_is_never_sent_and_holds_up_only_what_needs_it() {
    let is_withheld = |it: &mut Object| format!("{:?}", it.plan().changes[0].differences).contains(&unknown("x"));
    let mut it = topic("a");
    (it.spec["displayName"], it.spec["signatureVersion"]) = (json!(unknown("x")), json!("2"));
    assert!(!is_withheld(&mut it));
    assert_eq!(it.send(), json!({"/SignatureVersion": "2"}));
    it.spec["kmsMasterKeyId"] = json!(unknown("x"));
    assert!(is_withheld(&mut it) && is_withheld(&mut it));

    let mut it = parameter();
    it.assert_in_sync();
    it.spec = json!({"value": "2", "description": unknown("x")});
    assert!(is_withheld(&mut it));
}

#[test]
fn tags_that_cannot_change_are_refused_and_so_is_their_claim() {
    let mut it = Object::restored("EC2::KeyPair", json!({"tags": {"a": "1"}}), json!({}));
    it.live = json!({"Tags": [{"Key": "aws:stack", "Value": "s"}]});
    let plan = it.plan();
    let refused: Vec<_> = plan.refusals.iter().map(|it| (it.field.as_str(), it.differences.len())).collect();
    assert_eq!((plan.changes.len(), refused), (0, vec![("owner", 1), ("tags", 1)]));
}

#[test]
fn a_warning_is_about_its_own_field() {
    let rule = |port: u16, range: &str| json!({"FromPort": port, "CidrIp": range});
    let policy = |action: &str| json!({"Statement": {"Effect": "Allow", "Principal": "*", "Action": action}});
    let admin = "arn:aws:iam::aws:policy/AdministratorAccess";
    let rows = json!([
        ["ECR::Repository", "RepositoryPolicyText", policy("a:b"), policy("a:*").to_string(), "allows a:* to anyone"],
        ["IAM::User", "ManagedPolicyArns", [], [admin], format!("attaches the policy {admin}")],
        ["IAM::User", "PermissionsBoundary", admin, "", format!("lifts the permissions boundary {admin}")],
        ["WAFv2::IPSet", "Addresses", ["10.0.0.0/8"], ["0.0.0.0/0"], "admits every IPv4 address"],
        [
            "EC2::SecurityGroup",
            "SecurityGroupIngress",
            [rule(1, "10.0.0.0/8")],
            [rule(1, "10.0.0.0/8"), rule(2, "10.0.0.0/8")],
            "admits 10.0.0.0/8"
        ],
        ["Redshift::Cluster", "PubliclyAccessible", false, true, "turns on public access"],
        ["Lambda::Url", "AuthType", "AWS_IAM", "NONE", "takes requests without authentication"],
        ["DynamoDB::Table", "DeletionProtectionEnabled", true, false, "it weakens a protection"],
        ["DynamoDB::GlobalTable", "Replicas", [{"Region": "a"}, {"Region": "b"}], [{"Region": "a"}], "it deletes a part"],
        ["Logs::LogGroup", "RetentionInDays", 30, 7, "it shortens the time"],
        ["Logs::LogGroup", "RetentionInDays", null, 7, "it shortens the time"],
    ]);
    for row in rows.as_array().unwrap() {
        let [type_, name, expected] = [0, 1, 4].map(|at| row[at].as_str().unwrap());
        let warning = |before: &Value, after: &Value| {
            let mut it = Object::restored(type_, Value::Null, json!({name: before}));
            it.spec = super::Leaf::root(it.type_, Value::Null).spelt(&json!({name: after}));
            let change = it.plan().changes.pop()?;
            assert_eq!(change.warnings("tags"), (None, None));
            let (harm, widens_access) = change.warnings(&change.differences[0].field);
            harm.map(String::from).or(widens_access)
        };
        assert!(warning(&row[2], &row[3]).is_some_and(|it| it.starts_with(expected)), "{row}");
        assert_eq!(warning(&row[3], &row[2]), None, "{row}");
    }
}

#[test]
fn a_create_is_marked_by_whom_it_lets_in() {
    let warning = |type_, spec| {
        Object::restored(type_, spec, json!({})).plan_for(&Reading::Absent).changes.remove(0).widens_access
    };
    assert_eq!(warning("Lambda::Permission", json!({"principal": "*"})).unwrap(), "lets in anyone");
    assert_eq!(warning("EC2::VPCCidrBlock", json!({"cidrBlock": "10.1.0.0/16"})), None);
}

#[test]
fn the_resource_as_a_spec_plans_no_change() {
    let spec = json!({"memorySize": 128, "code": {"zipFile": "x"}, "tags": {}});
    let mut it = Object::settled("Lambda::Function", spec, json!({"MemorySize": 128, "Arn": "arn:a"}));
    it.live["MemorySize"] = json!("256");
    it.live["Tags"].as_array_mut().unwrap().push(json!({"Key": "team", "Value": "web"}));
    let live = it.read();
    it.spec = as_spec(&it.desired(), &it.context, &live).unwrap();
    assert_eq!(it.spec, json!({"memorySize": 256, "code": {"zipFile": "x"}, "tags": {"team": "web"}}));
    it.assert_in_sync();
}

/// A value for each property that a spec can set, down to this depth.
fn sample(at: &Property, depth: usize) -> Option<Value> {
    let is_tags = at.type_.tagging.as_ref().is_some_and(|tagging| tagging.property == at.path);
    let node = at.node.as_ref().filter(|_| depth > 0 && !is_tags && !at.is_read_only() && !at.is_secret())?;
    match at.form() {
        Form::Object => {
            let fields = node.field_names().filter_map(|name| Some((name, sample(&at.child(name), depth - 1)?)));
            Some(fields.collect::<Value>()).filter(|fields| *fields != json!({}))
        }
        Form::List => Some(json!([sample(&at.item(), depth - 1)?])),
        _ => Some(json!("sample")),
    }
}

#[test]
fn no_type_gets_a_patch_that_aws_must_refuse() {
    let mut patched = 0;
    for name in bundle::type_names() {
        let mut it = Object::restored(&name["AWS::".len()..], Value::Null, json!({}));
        let root = super::Leaf::root(it.type_, Value::Null);
        let Some(document) = sample(&root.property, 3) else { continue };
        it.spec = root.spelt(&document);
        for change in it.plan().changes {
            let Step::Update(operations) = change.step else { continue };
            let mut sent = json!({});
            for PatchOperation { path, value } in operations {
                assert_eq!(path.matches('/').count(), 1, "{name}: the parent of {path} is absent");
                sent[&path[1..]] = value.unwrap();
            }
            let count = |value: &Value, test: fn(&Property) -> bool| root.property.find(value, &test).len();
            assert_eq!(count(&sent, |it| it.is_create_only() || it.is_read_only()), 0, "{name}: {sent}");
            let is_due = |it: &Property| it.is_write_only() && !it.is_create_only() && it.form() == Form::String;
            assert_eq!(count(&sent, is_due), count(&document, is_due), "{name}: {sent}");
            patched += 1;
        }
    }
    assert!(patched > 1000, "{patched}");
}
