use serde_json::{Value, json};

use super::Comparison;
use super::property::Property;
use crate::cloud_control::resource_type::ResourceType;

/// `place` is a type and a path, such as `SNS::Topic DisplayName`. A `*` stands for a list's item.
fn is_same(place: &str, declared: Value, live: Value) -> bool {
    let (type_, path) = place.split_once(' ').unwrap();
    let root = Property::root(ResourceType::load(&format!("AWS::{type_}")).unwrap());
    let at = path.split('.').fold(root, |at, key| if key == "*" { at.item() } else { at.child(key) });
    assert!(at.node.is_some(), "{place}");
    let mut context = crate::testing::context("abc");
    context.account = "111122223333".into();
    Comparison::new(&context).is_same(&at, &declared, &live)
}

/// Each row has a place, a declared value, another spelling of it, and a real change.
fn check(rows: Value) {
    for row in rows.as_array().unwrap() {
        let place = row[0].as_str().unwrap();
        assert!(is_same(place, row[1].clone(), row[2].clone()), "false drift: {row}");
        assert!(!is_same(place, row[1].clone(), row[3].clone()), "hidden drift: {row}");
    }
}

#[test]
fn a_plain_value_may_be_spelt_otherwise_only_where_that_means_the_same() {
    let function = |account: &str| format!("arn:aws:lambda:eu-west-1:{account}:function:mailer");
    check(json!([
        ["Logs::LogGroup RetentionInDays", 14, "14", 30],
        ["Logs::LogGroup LogGroupClass", "STANDARD", null, "DELIVERY"],
        ["SNS::Topic ContentBasedDeduplication", false, null, "True"],
        ["SNS::Topic ContentBasedDeduplication", true, "True", null],
        ["SNS::Topic DisplayName", "Orders\n", "Orders", "orders"],
        ["SNS::Topic DisplayName", "1.10", "1.10", "1.1"],
        ["SNS::Subscription Protocol", "HTTPS", "https", "http"],
        ["RDS::DBInstance OptionGroupName", "Audit", "audit", "audit2"],
        ["RDS::DBInstance EngineVersion", "16.1", "16.1.4", "16.10"],
        ["Lambda::EventSourceMapping FunctionName", "mailer", function("111122223333"), function("999988887777")],
        ["Lambda::EventSourceMapping FunctionName", function("111122223333"), "mailer", "ailer"],
        ["Lambda::Function Role", "arn:aws:iam::1:role/App", "arn:aws:iam::1:role/App", "arn:aws:iam::1:role/app"],
        ["EC2::SecurityGroupIngress CidrIpv6", "2001:0DB8::1/64", "2001:db8::/64", "2001:db8::/48"],
        ["EC2::SecurityGroupIngress IpProtocol", "6", "tcp", "udp"],
    ]));
}

#[test]
fn a_document_is_compared_by_meaning_and_whole() {
    let policy = |action: Value, resource: &str| json!({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": action, "Resource": resource}]});
    let api = |id: &str| policy(json!("a:B"), &format!("arn:aws:execute-api:eu-west-1:111122223333:{id}/*"));
    check(json!([
        ["SNS::Subscription FilterPolicy", {"size": [5]}, "{ \"size\": [5.0] }", {"size": [5], "shop": ["a"]}],
        ["SNS::Subscription FilterPolicy", {"a": [{"numeric": [">", 1]}]}, "{\"a\": [{\"numeric\": [\">\", 1]}]}", {"a": [{"numeric": [1, ">"]}]}],
        ["SNS::Subscription FilterPolicy", {"Type": "a"}, {"Type": ["a"]}, {"Type": "A"}],
        ["SSM::Document Content", {"steps": ["a"]}, "steps:\n  - a\n", "steps:\n  - b\n"],
        ["ECR::Repository RepositoryPolicyText", policy(json!(["a:B", "a:C"]), "*"), policy(json!(["a:c", "a:B"]), "*").to_string(), policy(json!("a:*"), "*")],
        ["ApiGateway::RestApi Policy", policy(json!("a:B"), "execute-api:/*"), api("abc"), api("xyz")],
        ["WAFv2::WebACL DefaultAction", {"Block": {}}, {"Block": {"CustomResponse": {"ResponseCode": 403}}}, {"Allow": {}}],
    ]));
}

#[test]
fn a_list_is_reordered_or_longer_only_where_aws_does_that() {
    let rule = |range: &str| json!({"IpProtocol": "tcp", "CidrIp": range});
    let setting = |key: &str, value: &str| json!({"Key": key, "Value": value});
    let stage = |name: &str| json!({"Name": name});
    check(json!([
        ["Lambda::Function VpcConfig.SubnetIds", ["a", "b"], ["b", "a"], ["a", "a"]],
        ["Lambda::Function Layers", ["a", "b"], ["a", "b"], ["b", "a"]],
        ["ECS::TaskDefinition ContainerDefinitions.*.Command", ["cp", "a", "b"], ["cp", "a", "b"], ["cp", "b", "a"]],
        ["CodePipeline::Pipeline Stages", [stage("a"), stage("b")], [stage("a"), stage("b")], [stage("b"), stage("a")]],
        ["EC2::SecurityGroup SecurityGroupIngress", [rule("10.0.0.0/8")], [{"IpProtocol": "6", "CidrIp": "10.0.0.0/8", "ToPort": -1}], [rule("10.0.0.0/8"), rule("0.0.0.0/0")]],
        ["EC2::SecurityGroup SecurityGroupIngress", [], null, [rule("0.0.0.0/0")]],
        ["EC2::SecurityGroup SecurityGroupIngress", [{"ToPort": 1}, {"ToPort": 1, "FromPort": 0}], [{"ToPort": "1", "FromPort": 0}, {"ToPort": "1", "FromPort": 1}], [{"ToPort": 1, "FromPort": 0}, {"ToPort": 2}]],
        ["ElasticLoadBalancingV2::Listener ListenerAttributes", [setting("a", "1")], [setting("b", "2"), setting("a", "1")], [setting("b", "1"), setting("a", "2")]],
    ]));
}
