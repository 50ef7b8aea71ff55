use itertools::Itertools;
use serde_json::json;
use windlass_crds::limited::Listing;

use super::bundle;
use super::catalogue::names;
use super::corrections::{CORRECTIONS, matches};
use super::limits::{PRIVILEGED, REGIONS, limited, refuse_dynamic_references};
use super::parents_tests::load;
use super::resource_type::ResourceType;

#[test]
fn the_tables_name_types_and_properties_that_exist() {
    for pattern in PRIVILEGED.iter().flat_map(|it| it.1.split_whitespace()) {
        assert!(bundle::type_names().any(|name| matches(&format!("AWS::{pattern}"), name)), "{pattern}");
    }
    for (type_name, paths) in REGIONS {
        paths.split(' ').for_each(|path| assert!(load(type_name).root().at(path).is_some(), "{type_name} {path}"));
    }
}

#[test]
fn no_type_that_makes_a_principal_or_a_stack_gets_round_a_boundary() {
    const ACTIONS: [&str; 6] = [
        "iam:CreateRole",
        "iam:CreateUser",
        "iam:CreateGroup",
        "iam:CreateAccessKey",
        "iam:AttachGroupPolicy",
        "cloudformation:CreateStack",
    ];
    let mut unchecked = vec![];
    for type_ in
        bundle::type_names().filter(|it| !CORRECTIONS.hand_written.contains_key(*it)).filter_map(ResourceType::load)
    {
        let (limited, permissions) = (limited(type_), &type_.schema["handlers"]["create"]["permissions"]);
        assert_ne!(limited.listing, Listing::Never);
        assert!(names(type_.name).name.len() <= 63, "allow.kinds cannot list {}", type_.name);
        let can =
            permissions.as_array().into_iter().flatten().any(|action| ACTIONS.iter().any(|known| action == known));
        unchecked.extend((can && !limited.escapes_boundary && limited.boundary.is_none()).then_some(type_.name));
    }
    // It takes the ARN of a role that exists, and has no field for a policy.
    assert_eq!(unchecked, ["AWS::MWAA::Environment"]);
    for name in
        ["IAM::RolePolicy", "IAM::UserPolicy", "IAM::GroupPolicy", "IAM::ServiceLinkedRole", "SSO::PermissionSet"]
    {
        assert!(limited(load(name)).escapes_boundary, "{name}");
    }
    assert_eq!(limited(load("IAM::User")).boundary, Some("permissionsBoundary"));
}

#[test]
fn a_type_that_acts_for_the_account_has_to_be_listed_by_name() {
    let is_privileged = |name| matches!(limited(load(name)).listing, Listing::ByName(_));
    let privileged =
        ["CloudFormation::Stack", "RAM::ResourceShare", "ECR::RegistryPolicy", "EC2::SnapshotBlockPublicAccess"];
    assert!(privileged.into_iter().all(is_privileged));
    assert!(!["ECR::Repository", "SNS::Topic", "IAM::User", "SSM::Parameter"].into_iter().any(is_privileged));
}

#[test]
fn the_prefix_applies_to_each_name_that_counts_beyond_a_parent() {
    let fields = |name| limited(load(name)).name.iter().chain(limited(load(name)).part_names).join(" ");
    let cases = [
        ("DynamoDB::Table", "tableName"),
        ("SNS::Topic", "topicName"),
        ("WAFv2::WebACL", "name"),
        ("ECS::TaskDefinition", "family"),
        ("Lambda::LayerVersion", "layerName"),
        ("CloudFront::CachePolicy", "cachePolicyConfig.name"),
        ("ApiGateway::Stage", ""),
        ("IAM::UserPolicy", ""),
        ("ApiGatewayV2::DomainName", ""),
        ("Route53::TrafficPolicyInstance", ""),
        ("Cognito::Terms", ""),
    ];
    assert_eq!(cases.map(|(name, _)| fields(name)), cases.map(|(_, expected)| expected));
}

#[test]
fn replicas_and_the_tags_of_parts_are_limited() {
    let table = limited(load("DynamoDB::GlobalTable"));
    assert!(table.regions.contains(&"replicas.region") && table.tag_lists.contains(&"replicas.tags"), "{table:?}");
    assert_eq!(limited(load("SNS::Subscription")).regions, ["subscriptionRegion"]);
}

#[test]
fn only_a_template_may_hold_a_dynamic_reference() {
    let text = "{{resolve:secretsmanager:theirs}}";
    assert!(refuse_dynamic_references(load("SNS::Topic"), &json!({"DisplayName": text})).is_err());
    assert!(refuse_dynamic_references(load("CloudFormation::Stack"), &json!({"TemplateBody": text})).is_ok());
}
