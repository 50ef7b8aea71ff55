use itertools::Itertools;
use serde_json::{Value, json};
use windlass_contract::Cloud;
use windlass_contract::references::unknown;
use windlass_crds::reference::{Gives, NAME, Relation};

use super::catalogue::names;
use super::corrections::CORRECTIONS;
use super::fields::spec_path;
use super::parent_ids::{FIELDS, ID_TYPES, by_name};
use super::parents::{CONTESTED, parents};
use super::parents_owner::locate;
use super::references::references;
use super::relations::{self, kind_name, short_name};
use super::resource_type::ResourceType;
use super::secrets::is_secret;
use super::{bundle, facts};

const ROLE: &str = "arn:aws:iam::111122223333:role/theirs";
const TOPIC: &str = "arn:aws:sns:eu-west-1:111122223333:theirs";

pub fn load(name: &str) -> &'static ResourceType {
    ResourceType::load(&format!("AWS::{name}")).unwrap_or_else(|| panic!("there is no type {name}"))
}

/// Each parent as `<field> <in or at> <reader or type> <id>`, with a `?` for a guess.
fn found(type_name: &str, spec: Value) -> Vec<String> {
    let describe = |parent: windlass_contract::parents::Parent| {
        let (reference, inferred) = (parent.reference, parent.reference.inferred.unwrap());
        let relation = if reference.relation == Relation::Inside { "in" } else { "at" };
        let (type_, guess) =
            (inferred.type_name.unwrap_or(reference.parent_type), if inferred.is_guess { "?" } else { "" });
        format!("{} {relation} {type_}{guess} {}", reference.path, parent.id)
    };
    parents(load(type_name), &spec).into_iter().map(describe).sorted().collect()
}

#[test]
fn a_part_of_another_resource_is_inside_it_however_that_is_spelt() {
    let listener = "arn:aws:elasticloadbalancing:eu-west-1:111122223333:listener/app/web/1/2";
    let url = "https://sqs.eu-west-1.amazonaws.com/111122223333/theirs";
    let cases = [
        ("S3::BucketPolicy", "bucket", "theirs", "Bucket theirs".to_owned()),
        ("SQS::QueueInlinePolicy", "queue", url, format!("Queue? {url}")),
        ("IAM::RolePolicy", "roleName", "theirs", "Role? theirs".into()),
        ("IAM::UserPolicy", "userName", "theirs", "IAM::User? theirs".into()),
        ("EC2::Route", "routeTableId", " RTB-0123456789ABCDEF0", "RouteTable rtb-0123456789abcdef0".into()),
        ("EC2::SubnetNetworkAclAssociation", "subnetId", "subnet-01234567", "Subnet subnet-01234567".into()),
        ("ElasticLoadBalancingV2::ListenerRule", "listenerArn", listener, format!("LoadBalancer {listener}")),
        ("KMS::Alias", "targetKeyId", "1234abcd", "Key 1234abcd".into()),
        ("SNS::Subscription", "topicArn", TOPIC, format!(" {TOPIC}")),
        ("Kinesis::ResourcePolicy", "resourceArn", TOPIC, format!(" {TOPIC}")),
        ("Lambda::Permission", "functionName", "111122223333:function:theirs:live", "Lambda::Function theirs".into()),
        ("Logs::SubscriptionFilter", "logGroupName", "/their/logs", "Logs::LogGroup /their/logs".into()),
        (
            "ApplicationAutoScaling::ScalableTarget",
            "resourceId",
            "table/theirs/index/a",
            "DynamoDB::Table? theirs".into(),
        ),
    ];
    for (type_name, field, value, parent) in cases {
        assert_eq!(found(type_name, json!({field: value})), [format!("{field} in {parent}")]);
    }
}

#[test]
fn what_is_passed_on_is_found_at_any_depth_and_in_json() {
    let function = json!({
        "role": ROLE,
        "code": {"s3Bucket": "code"},
        "vpcConfig": {"subnetIds": ["subnet-01234567", "subnet-01234567", unknown("id")]},
    });
    let expected = [
        "code.s3Bucket at Bucket code",
        &format!("role at Role {ROLE}"),
        "vpcConfig.subnetIds at Subnet subnet-01234567",
    ];
    assert_eq!(found("Lambda::Function", function), expected);
    assert_eq!(found("ECS::TaskDefinition", json!({"taskRoleArn": "theirs"})), ["taskRoleArn at Role? theirs"]);

    let queue = "arn:aws:sqs:eu-west-1:111122223333:dead";
    let policy = json!({"deadLetterTargetArn": queue});
    for policy in [json!(policy.to_string()), policy] {
        assert_eq!(
            found("SNS::Subscription", json!({"redrivePolicy": policy})),
            [format!("redrivePolicy at Queue {queue}")]
        );
    }
    let function = "arn:aws:lambda:eu-west-1:111122223333:function:theirs";
    let uri = format!("arn:aws:apigateway:eu-west-1:lambda:path/2015-03-31/functions/{function}/invocations");
    assert_eq!(
        found("ApiGateway::Authorizer", json!({"authorizerUri": uri})),
        [format!("authorizerUri at  {function}")]
    );
}

#[test]
fn a_peer_is_looked_for_in_its_region_and_need_not_show() {
    let peering = json!({"vpcId": "vpc-01234567", "peerVpcId": "vpc-89abcdef", "peerRegion": "us-west-2"});
    let expected = ["peerVpcId at VPC? us-west-2/vpc-89abcdef", "vpcId at VPC vpc-01234567"];
    assert_eq!(found("EC2::VPCPeeringConnection", peering), expected);
}

#[test]
fn an_id_of_another_region_or_account_need_not_show() {
    let group = json!({"endpointConfigurations": [{"endpointId": "eipalloc-01234567"}]});
    let expected = ["endpointConfigurations.endpointId at Address? eipalloc-01234567"];
    assert_eq!(found("GlobalAccelerator::EndpointGroup", group), expected);
    let grant = json!({"vpcIds": ["vpc-01234567"]});
    assert_eq!(found("Redshift::EndpointAuthorization", grant), ["vpcIds at VPC? vpc-01234567"]);
}

#[test]
fn neither_a_path_nor_the_name_of_an_outer_field_hides_a_role() {
    for path in ["functions", "aws-service-role/lambda.amazonaws.com"] {
        let role = ROLE.replace("theirs", &format!("{path}/theirs"));
        assert_eq!(found("Lambda::Function", json!({"role": role})), [format!("role at Role {role}")]);
    }
    let action = json!({"definition": {"iamActionDefinition": {"roles": ["theirs"]}}});
    assert_eq!(found("Budgets::BudgetsAction", action), ["definition.iamActionDefinition.roles at Role? theirs"]);
}

#[test]
fn the_facts_of_a_rule_name_its_listener() {
    let start = "arn:aws:elasticloadbalancing:eu-west-1:111122223333";
    assert_eq!(
        found(
            "ElasticLoadBalancingV2::ListenerRule",
            json!({"ruleArn": format!("{start}:listener-rule/app/web/1/2/3")})
        ),
        [format!("listenerArn in LoadBalancer {start}:listener/app/web/1/2")]
    );
}

#[test]
fn a_mention_and_what_aws_owns_are_no_parents() {
    let statement = json!({"Statement": [{"Resource": TOPIC, "Principal": {"AWS": ROLE}}]});
    let cases = [
        (
            "Lambda::Function",
            json!({"environment": {"variables": {"TOPIC": TOPIC}}, "description": ROLE, "tags": {"a": ROLE}}),
        ),
        ("Lambda::Function", json!({"functionName": "vpc-01234567", "roleRef": {"name": "vpc-01234567"}})),
        ("Lambda::Permission", json!({"sourceArn": TOPIC, "principal": ROLE})),
        ("S3::BucketPolicy", json!({"policyDocument": statement})),
        (
            "ECS::Service",
            json!({"role": ROLE.replace("theirs", "aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS")}),
        ),
        ("CloudWatch::Dashboard", json!({"dashboardBody": json!({"metrics": ["nat-01234567", TOPIC]}).to_string()})),
        ("StepFunctions::StateMachine", json!({"definition": {"States": {"a": {"TopicArn": TOPIC}}}})),
        ("SSM::Parameter", json!({"value": ROLE})),
        (
            "IAM::User",
            json!({"managedPolicyArns": ["arn:aws:iam::aws:policy/ReadOnlyAccess"], "permissionsBoundary": ROLE}),
        ),
        ("CloudWatch::Alarm", json!({"alarmActions": ["arn:aws:automate:eu-west-1:ec2:stop"]})),
    ];
    for (type_name, spec) in cases {
        assert_eq!(found(type_name, spec), [""; 0], "{type_name}");
    }
}

#[test]
fn an_arn_or_an_id_leads_to_the_identifier_of_the_whole_resource() {
    let cases = [
        ("sns", "orders:1a2b", "SNS::Topic", "arn:aws:sns:r:1:orders"),
        ("dynamodb", "table/orders/stream/2026-01-01T00:00:00.000", "DynamoDB::Table", "orders"),
        ("lambda", "function:resize:live", "Lambda::Function", "resize"),
        ("logs", "log-group:/shop/web:log-stream:a", "Logs::LogGroup", "/shop/web"),
        ("ssm", "parameter/shop/url", "SSM::Parameter", "/shop/url"),
        ("iam", "user/teams/ci", "IAM::User", "ci"),
        ("ecr", "repository/shop/web", "ECR::Repository", "shop/web"),
        ("ec2", "network-interface/eni-01234567", "EC2::NetworkInterface", "eni-01234567"),
    ];
    for (service, resource, type_name, identifier) in cases {
        assert_eq!(
            locate(&format!("arn:aws:{service}:r:1:{resource}"), None, "1", "r"),
            [(type_name, identifier.into())]
        );
    }
    assert_eq!(locate("orders", Some("SNS::Topic"), "1", "r"), [("SNS::Topic", "arn:aws:sns:r:1:orders".into())]);
    assert_eq!(locate("tgw-01234567", None, "1", "r"), [("EC2::TransitGateway", "tgw-01234567".into())]);
}

#[test]
fn the_tables_name_types_and_properties_that_exist() {
    for type_name in ID_TYPES.iter().flat_map(|it| it.1.split_whitespace()) {
        assert_eq!(load(type_name).identifier.len(), 1, "{type_name}");
    }
    for (_, type_name) in FIELDS {
        let is_hand_written = CORRECTIONS.hand_written.contains_key(load(type_name).name);
        assert!(!is_hand_written || by_name(type_name, "a").unwrap().type_name.is_none(), "{type_name} has no reader");
    }
    for (type_name, property, _) in CONTESTED {
        assert!(load(type_name).root().field(property).is_some(), "{type_name} has no {property}");
    }
}

#[test]
fn every_reference_has_its_fact_and_no_secret_can_hide_a_parent() {
    let hand_written = crate::Aws::default().kinds();
    let crds = hand_written.iter().map(|kind| json!(kind.crd())).collect_vec();
    let generated =
        bundle::type_names().map(|name| (names(name).name, name)).collect::<std::collections::BTreeMap<_, _>>();
    let mut all = hand_written.iter().flat_map(|kind| kind.descriptor().references).collect_vec();
    let (of_hand_written, mut faults) = (all.len(), vec![]);
    for type_ in bundle::type_names().filter_map(ResourceType::load) {
        assert_eq!(kind_name(short_name(type_)), names(type_.name).name);
        all.extend(references(type_));
        for row in relations::rows(type_).iter().filter(|row| row.parents().next().is_some()) {
            if type_.root().at(row.path).is_some_and(|node| is_secret(type_, row.path, &node)) {
                faults.push(format!("{} {} is a secret", type_.name, row.path));
            }
        }
    }
    assert!(all.len() - of_hand_written > 700, "{}", all.len());
    for source in all.iter().flat_map(|reference| reference.sources) {
        let Gives::Fact(fact) = source.gives else { continue };
        let has_it = match generated.get(source.kind).and_then(|name| ResourceType::load(name)) {
            Some(type_) => {
                let with_arns =
                    json!(serde_json::Map::from_iter(type_.read_only.iter().map(|it| (it.clone(), json!(TOPIC)))));
                facts::paths(type_).any(|path| spec_path(type_, path) == fact)
                    || (fact == "arn" && facts::arn(type_, &with_arns).is_some())
            }
            None => crds.iter().filter(|crd| crd["spec"]["names"]["kind"] == source.kind).any(|crd| {
                let status = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"];
                fact == NAME || status["properties"]["atProvider"]["properties"][fact].is_object()
            }),
        };
        faults.extend((!has_it).then(|| format!("{} has no {fact}", source.kind)));
    }
    assert_eq!(faults.into_iter().unique().collect_vec(), [""; 0]);
}

#[test]
fn a_reference_leads_to_the_hand_written_kind_where_there_is_one() {
    let sources = |type_name, path: &str| {
        let reference = references(load(type_name)).iter().find(|it| it.path == path).unwrap();
        let sources = reference.sources.iter().map(|it| format!("{} {:?}", it.kind, it.gives)).join(", ");
        format!("{}: {sources}", reference.by_name())
    };
    assert_eq!(sources("Lambda::Function", "role"), r#"roleRef: Role Fact("arn")"#);
    assert_eq!(sources("S3::BucketPolicy", "bucket"), r#"bucketRef: Bucket Fact("externalName")"#);
    assert_eq!(sources("EC2::VPCEndpoint", "subnetIds"), r#"subnetIdRefs: Subnet Fact("id")"#);
    assert_eq!(sources("SNS::Subscription", "topicArn"), r#"topicArnRef: Topic.sns Fact("topicArn")"#);
}
