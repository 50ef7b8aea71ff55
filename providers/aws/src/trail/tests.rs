use proptest::prelude::*;
use serde_json::{Value, json};
use windlass_contract::Context;
use windlass_contract::change_feed::{Content, Report};

use super::{event, handles, region_of};

const WINDLASS: &str = "arn:aws:sts::1:assumed-role/windlass/one";

fn call(service: &str, operation: &str, request: Value) -> Value {
    json!({
        "detail-type": "AWS API Call via CloudTrail", "account": "1", "region": "eu-west-1",
        "detail": {
            "eventSource": format!("{service}.amazonaws.com"), "eventName": operation, "requestParameters": request,
            "eventTime": "2020-01-01T00:00:00Z", "userAgent": "aws-cli/2", "userIdentity": {"arn": "arn:aws:iam::1:user/ops"},
        },
    })
}

fn read(event: &Value) -> Content {
    event::read(&event.to_string(), WINDLASS)
}

fn report(event: &Value) -> Option<Report> {
    if let Content::Report(report) = read(event) { Some(report) } else { None }
}

fn concerns(event: &Value, name: &str, facts: Value) -> bool {
    concerns_declared(event, name, &Value::Null, &facts)
}

fn concerns_declared(event: &Value, name: &str, declared: &Value, facts: &Value) -> bool {
    let context = Context { account: "1".into(), region: "eu-west-1".into(), name: name.into(), ..Default::default() };
    let own = handles::of_resource(&context, declared, facts);
    report(event).is_some_and(|report| report.handles.iter().any(|handle| own.contains(handle)))
}

fn arn(service: &str, resource: &str) -> String {
    format!("arn:aws:{service}:eu-west-1:1:{resource}")
}

#[test]
fn a_call_is_tied_to_the_resource_that_it_changes() {
    let elb = "elasticloadbalancing";
    let principal = "arn%3Aaws%3Aiam%3A%3A1%3Arole%2Fops";
    let cases = [
        ("s3", json!({"bucketName": "site"}), "site", "site"),
        (elb, json!({"ruleArn": arn(elb, "listener-rule/app/web/1/2/3")}), "web", "loadbalancer/app/web/1"),
        ("iam", json!({"roleName": "OPS"}), "ops", "role/path/ops"),
        ("iam", json!({"policyArn": "arn:aws:iam::1:policy/path/read"}), "read", "policy/path/read"),
        (
            "eks",
            json!({"name": "prod", "nodegroupName": "main", "tags": {"clusterName": "x"}}),
            "prod:main",
            "nodegroup/prod/main/1",
        ),
        ("eks", json!({"name": "prod", "principalArn": principal}), "prod:arn:aws:iam::1:role/ops", "access-entry/x"),
        ("eks", json!({"name": "prod", "associationId": "a-1"}), "prod:ns:sa", "podidentityassociation/prod/a-1"),
        ("sqs", json!({"queueUrl": "https://sqs.eu-west-1.amazonaws.com/1/jobs"}), "jobs", "jobs"),
        ("events", json!({"rule": "spot"}), "default/spot", "rule/spot"),
        ("autoscaling", json!({"tags": [{"resourceId": "nodes"}]}), "nodes", "autoScalingGroup:1:x/nodes"),
        ("route53", json!({"id": "/hostedzone/Z1"}), "Z1", "hostedzone/Z1"),
        ("ec2", json!({"resourcesSet": {"items": [{"resourceId": "vpc-1"}]}}), "vpc-1", "vpc/vpc-1"),
        ("ec2", json!({"ModifyLaunchTemplateRequest": {"LaunchTemplateName": "n"}}), "n", "launch-template/lt-1"),
    ];
    for (service, request, name, resource) in cases {
        let event = call(service, if name == "n" { "ModifyLaunchTemplate" } else { "DeleteTags" }, request);
        assert!(concerns(&event, name, json!({"arn": arn(service, resource)})), "{event}");
        assert!(!concerns(&event, "other", json!({"arn": arn(service, "a/b/other")})), "{event}");
    }
}

#[test]
fn a_change_of_targets_concerns_a_load_balancer_only_if_it_declares_them() {
    let elb = "elasticloadbalancing";
    let group = arn(elb, "targetgroup/wl-1/2");
    let facts = json!({"arn": arn(elb, "loadbalancer/app/web/1"), "targetGroups": [{"name": "app", "arn": group}]});
    let [registered, modified] = ["RegisterTargets", "ModifyTargetGroup"]
        .map(|operation| call(elb, operation, json!({"targetGroupArn": group})));
    let bare = json!({"targetGroups": [{"name": "app"}]});
    assert!(!concerns_declared(&registered, "web", &bare, &facts));
    assert!(concerns_declared(&modified, "web", &bare, &facts));
    assert!(concerns_declared(&registered, "web", &json!({"targetGroups": [{"name": "app", "targets": []}]}), &facts));
}

#[test]
fn a_change_of_records_concerns_them_and_not_their_zone() {
    let change = json!({"resourceRecordSet": {"name": "_windlass-a-wildcard.Example.com."}});
    let request = json!({"hostedZoneId": "Z1", "changeBatch": {"changes": [change]}});
    let event = call("route53", "ChangeResourceRecordSets", request);
    assert!(concerns(&event, "", json!({"zoneId": "Z1", "fqdn": "*.example.com"})));
    assert!(!concerns(&event, "Z1", json!({"arn": "arn:aws:route53:::hostedzone/Z1"})));
}

#[test]
fn another_account_or_region_and_a_mere_mention_concern_nothing() {
    let (subnet, request) = (json!({"arn": arn("ec2", "subnet/subnet-1")}), json!({"subnetId": "subnet-1"}));
    assert!(!concerns(&call("ec2", "RunInstances", request.clone()), "subnet-1", subnet.clone()));
    for field in ["account", "region"] {
        let mut event = call("ec2", "ModifySubnetAttribute", request.clone());
        assert!(concerns(&event, "subnet-1", subnet.clone()));
        event[field] = "2".into();
        assert!(!concerns(&event, "subnet-1", subnet.clone()));
    }
}

#[test]
fn a_rule_concerns_its_own_group_and_not_the_one_that_it_admits() {
    let request = json!({"groupId": "sg-1", "a": {"items": [{"groups": {"items": [{"groupId": "sg-2"}]}}]}});
    let event = call("ec2", "AuthorizeSecurityGroupIngress", request);
    let is_named = |id: &str| concerns(&event, id, json!({"arn": arn("ec2", &format!("security-group/{id}"))}));
    assert_eq!(["sg-1", "sg-2"].map(is_named), [true, false]);
}

#[test]
fn a_call_is_our_own_only_by_our_principal_and_our_sdk() {
    let is_own = |caller: &str, agent: &str| {
        let mut event = call("s3", "PutBucketTagging", json!({"bucketName": "site"}));
        event["detail"]["userIdentity"]["arn"] = caller.into();
        event["detail"]["userAgent"] = agent.into();
        read(&event) == Content::Own
    };
    assert!(is_own("arn:aws:sts::1:assumed-role/windlass/two", "[aws-sdk-rust/1.3 os/linux]"));
    assert!(!is_own(WINDLASS, "aws-cli/2"));
    assert!(!is_own("arn:aws:sts::1:assumed-role/other/one", "aws-sdk-rust/1.3"));
}

#[test]
fn a_handlers_call_is_our_own_only_if_we_sent_the_request() {
    let is_own = |caller: &str| {
        let mut event = call("dynamodb", "UpdateTable", json!({"tableName": "orders"}));
        event["detail"]["userIdentity"] = json!({"arn": caller, "invokedBy": "cloudformation.amazonaws.com"});
        read(&event) == Content::Own
    };
    assert_eq!([WINDLASS, "arn:aws:iam::1:user/ops"].map(is_own), [true, false]);
}

#[test]
fn an_author_cannot_forge_lines_or_fill_a_status() {
    let mut event = call("s3", "PutBucketTagging", json!({"bucketName": "site"}));
    event["detail"]["userIdentity"]["arn"] = "é\n".repeat(9999).into();
    assert_eq!(report(&event).unwrap().audit_event.author.unwrap().actor, "é".repeat(300));
}

#[test]
fn a_queue_is_called_in_its_own_region() {
    let urls = ["https://sqs.eu-west-1.amazonaws.com/1/q", "https://eu-west-1.queue.amazonaws.com/1/q"];
    assert_eq!(urls.map(|url| region_of(url).unwrap()), ["eu-west-1"; 2]);
    assert_eq!(region_of("http://127.0.0.1:5000/1/q"), None);
}

proptest! {
    #[test]
    fn no_text_in_a_call_causes_a_panic(
        service in "(ec2|eks|events|route53|sqs|elasticloadbalancing)",
        key in "(name|id|queueUrl|eventBusName|principalArn)",
        value in "(arn:)?[:/%.*a-cé]{0,20}",
    ) {
        let content = read(&call(&service, "DeleteTags", json!({key: value, "rule": "r", "hostedZoneId": value})));
        prop_assert_ne!(content, Content::Malformed);
    }
}
