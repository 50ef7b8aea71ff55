//! Checks the model and the CRDs against the bundled schemas.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::{Value, json};
use windlass_contract::catalogue::Catalogue;
use windlass_contract::{Context, Naming};

use super::catalogue::{CloudControl, names};
use super::corrections::{CORRECTIONS, Corrections, matches};
use super::desired::Desired;
use super::fields::{SECRET_REF, field_name};
use super::node::{Form, Node, join};
use super::resource_type::ResourceType;
use super::{bundle, placeholder, required, secrets};

fn type_(name: &str) -> &'static ResourceType {
    ResourceType::load(&format!("AWS::{name}")).unwrap()
}

fn root_schema(name: &str) -> Value {
    let crd = json!(CloudControl.load(&format!("AWS::{name}")).unwrap().crd());
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"].clone()
}

fn fields(name: &str) -> Value {
    root_schema(name)["properties"]["spec"]["properties"]["forProvider"]["properties"].take()
}

#[test]
fn every_correction_names_what_exists() {
    let all: Corrections = toml::from_str(include_str!("../../schemas/corrections.toml")).unwrap();
    let known: BTreeSet<_> = bundle::type_names().collect();
    assert!(bundle::type_names().is_sorted() && known.len() > 1600);
    let stateless =
        all.stateless.iter().flat_map(|(it, kinds)| kinds.iter().map(move |kind| format!("AWS::{it}::{kind}")));
    for pattern in stateless.chain(all.global).chain(all.hand_written.into_keys()).chain(all.refused.into_keys()) {
        assert!(known.iter().any(|name| matches(&pattern, name)), "{pattern}");
    }
    let named = all.name.into_iter().map(|(name, it)| (name, Vec::from_iter(Some(it).filter(|it| !it.is_empty()))));
    for (name, paths) in named.chain(all.create_only).chain(all.secret).chain(all.not_secret) {
        let type_ = ResourceType::read(&name).unwrap();
        assert!(paths.iter().all(|path| type_.root().at(path).is_some()), "{name}: {paths:?}");
    }
}

#[test]
fn each_hand_written_kind_has_its_twin_refused() {
    let kinds = crate::registry::KINDS.iter().map(|entry| entry.inventory.kind().descriptor().name.clone());
    assert_eq!(kinds.collect::<BTreeSet<_>>(), CORRECTIONS.hand_written.values().cloned().collect());
    let refusal = CloudControl.select("AWS::Route53::HostedZone").unwrap_err().message;
    assert!(refusal.contains("Use Zone"), "{refusal}");
    let selected = CloudControl.select("AWS::SQS::*").unwrap();
    assert_eq!(selected.iter().map(|kind| kind.type_name).collect_vec(), ["AWS::SQS::QueueInlinePolicy"]);
}

#[test]
fn a_star_stands_for_any_text() {
    for pattern in ["*", "AWS::SNS::*", "*::Topic", "AWS::*::T*c", "AWS::SNS::Topic*", "**SNS**"] {
        assert!(matches(pattern, "AWS::SNS::Topic"), "{pattern}");
    }
    for pattern in ["", "AWS::SNS", "AWS::SNS::Topic*c", "*Topic*SNS*"] {
        assert!(!matches(pattern, "AWS::SNS::Topic"), "{pattern}");
    }
}

#[test]
fn the_kinds_of_a_group_have_distinct_names_that_are_dns_labels() {
    let mut seen = BTreeSet::new();
    for kind in bundle::type_names().map(names) {
        let (group, name) = (kind.resource.group, kind.resource.kind);
        let service = group.split('.').next().unwrap().to_owned();
        assert!(service.len() <= 63 && service.starts_with(char::is_alphabetic) && kind.name.len() <= 63, "{group}");
        for label in [name.to_lowercase(), kind.resource.plural, format!("{name}List"), name] {
            assert!(label.len() <= 63 && label.chars().all(|it| it.is_ascii_alphanumeric()), "{label}");
            assert!(seen.insert((group.clone(), label.clone())), "{label}.{group}");
        }
    }
}

#[test]
fn every_type_can_be_declared() {
    for name in bundle::type_names().filter(|name| CORRECTIONS.is_served(name)) {
        let type_ = ResourceType::read(name).unwrap();
        let has_distinct_fields = |path: &str, node: &Node| {
            let fields = node.field_names().unique().map(|name| {
                let is_secret = secrets::is_secret(&type_, &join(path, name), &node.field(name).unwrap());
                field_name(&type_, path, name) + if is_secret { SECRET_REF } else { "" }
            });
            assert!(fields.collect_vec().iter().all_unique(), "{name}: {path}");
        };
        has_distinct_fields("", &type_.root());
        type_.root().visit(&mut |path, node| has_distinct_fields(path, &node.element()));
        for part in &type_.identifier {
            assert!(type_.read_only.covers(part) || type_.is_fixed(part), "{name}: {part} could be edited");
            let is_secret = type_.root().at(part).is_some_and(|node| secrets::is_secret(&type_, part, &node));
            assert!(!is_secret, "{name}: {part} would show");
        }
    }
}

#[test]
fn a_name_is_the_resources_own_and_never_its_parents() {
    let expected = [
        ("S3::BucketPolicy", None),
        ("ECS::Service", Some("ServiceName")),
        ("IAM::UserPolicy", Some("PolicyName")),
        ("Lambda::Permission", None),
        ("Logs::MetricFilter", Some("FilterName")),
        ("ElastiCache::SubnetGroup", Some("CacheSubnetGroupName")),
        ("SSM::Association", Some("AssociationName")),
        ("GuardDuty::Member", None),
        ("EC2::KeyPair", Some("KeyName")),
    ];
    for (name, property) in expected {
        assert_eq!(type_(name).name_property.as_deref(), property, "{name}");
    }
    assert_eq!([type_("KMS::Alias").naming(), type_("SNS::Topic").naming()], [Naming::Derived, Naming::Assigned]);
}

#[test]
fn a_secret_is_told_from_what_only_sounds_like_one() {
    let expected = [
        ("IAM::User", vec!["LoginProfile.Password"]),
        ("ElastiCache::User", vec!["AuthenticationMode.Passwords", "Passwords"]),
        ("EC2::VPNConnection", vec!["VpnTunnelOptionsSpecifications.PreSharedKey"]),
        ("Cognito::UserPoolClient", vec!["ClientSecret"]),
        ("ApiGateway::ApiKey", vec!["Value"]),
        ("ApiGateway::Method", vec![]),
        ("EFS::AccessPoint", vec![]),
        ("ECS::TaskDefinition", vec![]),
        ("RDS::DBProxy", vec![]),
    ];
    for (name, paths) in expected {
        assert_eq!(secrets::paths(type_(name)).into_iter().sorted().collect_vec(), paths, "{name}");
    }
}

#[test]
fn a_secret_gives_a_list_or_a_map_where_the_property_is_one() {
    let passwords = |text| secrets::value(type_("ElastiCache::User"), "/Passwords", text);
    assert_eq!([passwords("[a"), passwords(r#"["a", "b"]"#)], [Some(json!(["[a"])), Some(json!(["a", "b"]))]);
    let pointer = "/ConnectionInput/AuthenticationConfiguration/CustomAuthenticationCredentials";
    let credentials = |text| secrets::value(type_("Glue::Connection"), pointer, text);
    assert_eq!([credentials("1"), credentials(r#"{"a": "b"}"#)], [None, Some(json!({"a": "b"}))]);
    assert_eq!(secrets::value(type_("AmazonMQ::Broker"), "/Users/0/Password", "[]"), Some(json!("[]")));
}

#[test]
fn a_crd_has_the_fields_that_fit_its_type() {
    let own = |name| ["region", "tags", "forceDestroy"].map(|field| fields(name).get(field).is_some());
    assert_eq!([own("Logs::LogGroup"), own("CloudFront::CachePolicy")], [[true; 3], [false; 3]]);
    // It holds no data, but it can deny access.
    assert_eq!(own("IAM::UserPolicy"), [false, false, true]);
    let (group, user) = (fields("Logs::LogGroup"), fields("IAM::User"));
    assert!(group.get("arn").is_none() && group["retentionInDays"]["enum"][0] == 1);
    let profile = &user["loginProfile"]["properties"];
    assert!(profile.get("password").is_none() && profile["passwordSecretRef"]["required"] == json!(["name", "key"]));
    assert!(
        profile["passwordSecretRef"]["description"]
            .as_str()
            .unwrap()
            .ends_with("drift cannot be seen. The create needs it.")
    );
    assert_eq!(fields("DynamoDB::Table")["keySchema"]["items"]["properties"]["keyType"]["type"], "string");
    assert_eq!(type_("SNS::Subscription").root().field("FilterPolicy").unwrap().form(), Form::Any);
}

#[test]
fn the_largest_and_the_recursive_types_fit_a_client_side_apply() {
    for name in [
        "QuickSight::Dashboard",
        "Lex::Bot",
        "KinesisFirehose::DeliveryStream",
        "WAFv2::WebACL",
        "AmplifyUIBuilder::Component",
    ] {
        let root = root_schema(name);
        let fields = root["properties"]["spec"]["properties"]["forProvider"]["properties"].as_object().unwrap();
        assert!(fields.len() > 10 && root.to_string().len() < 250_000, "{name}: {}", root.to_string().len());
    }
}

#[test]
fn a_field_called_metadata_stays_out_of_any_of() {
    let spec = &root_schema("Bedrock::Prompt")["properties"]["spec"];
    let variant = |spec: &Value| spec["properties"]["forProvider"]["properties"]["variants"]["items"].clone();
    assert_eq!(variant(spec)["properties"]["metadata"]["items"]["required"], json!(["key", "value"]));
    let moved = variant(&spec["anyOf"][0]);
    assert!(moved["required"].is_array() && moved["properties"].get("metadata").is_none());
}

#[test]
fn a_required_field_that_the_crd_cannot_ask_for_is_reported_before_the_create() {
    let missing = |name, spec: Value, context: &Context| {
        required::check(&Desired::parse(type_(name), &spec).unwrap(), context).err().map(|error| error.message)
    };
    let (new, mut adopting) = (Context::default(), Context::default());
    adopting.claimant.adopts_unowned = true;
    let function = json!({"role": "arn:aws:iam::111122223333:role/a"});
    assert!(missing("Lambda::Function", function.clone(), &new).unwrap().contains("code"));
    assert_eq!(missing("Lambda::Function", function, &adopting), None);
    let table = json!({"keySchema": [{"attributeName": "id"}]});
    assert!(missing("DynamoDB::Table", table, &adopting).unwrap().contains("keySchema.0.keyType"));
    assert_eq!(missing("SNS::Topic", json!({}), &new), None);
}

#[test]
fn a_placeholder_is_within_the_bounds_of_its_field() {
    let text = |schema: Value| placeholder::text("Id", &Node::root(&schema));
    assert_eq!(text(json!({"pattern": "^[a-z]+$"})), "example");
    assert_eq!(text(json!({"minLength": 9})), "examplexx");
    assert_eq!(text(json!({"pattern": r"^(|vpc-[0-9a-f]{8,17})$", "maxLength": 12})), "vpc-11111111");
    assert_eq!(text(json!({"pattern": r"^\d+$", "minLength": 12, "maxLength": 12})), "111111111111");
    assert_eq!(placeholder::number(&Node::root(&json!({"minimum": 60}))), 60);
}
