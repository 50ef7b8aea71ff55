//! The IAM actions that a type needs. A handler calls AWS with its caller's rights, and its schema lists them.
//!
//! The lists are generous: they cover every optional feature, and some read handlers list writes. So what would make
//! the holder an administrator, or let an observer write or read data, is withheld and named.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::Value;

use super::corrections::matches;
use super::resource_type::ResourceType;

const READ_CALLS: &str = "cloudformation:GetResource cloudformation:GetResourceRequestStatus
    cloudformation:ListResourceRequests cloudformation:ListResources";
const WRITE_CALLS: &str = "cloudformation:CreateResource cloudformation:DeleteResource cloudformation:UpdateResource";
const READ_VERBS: &str =
    "AdminGet AdminList BatchDescribe BatchGet Describe DomainMetadata GatewayGet Get List Query Search Select";

/// The reads that return secrets or data, each with the types that cannot be read without it.
const DATA_READS: [(&str, &str); 16] = [
    ("cassandra:Select", "AWS::Cassandra::*"),
    ("cassandra:SelectMultiRegionResource", "AWS::Cassandra::*"),
    ("dynamodb:BatchGetItem", ""),
    ("dynamodb:GetItem", ""),
    ("dynamodb:Query", ""),
    ("dynamodb:Scan", ""),
    ("glue:GetConnection", "AWS::Glue::Connection"),
    ("glue:GetConnections", "AWS::Glue::Connection"),
    ("ivs:GetStreamKey", "AWS::IVS::StreamKey"),
    ("kms:Decrypt", ""),
    ("s3:GetObject", ""),
    ("s3:GetObjectVersion", ""),
    ("secretsmanager:GetSecretValue", ""),
    ("ssm:GetParameter", "AWS::SSM::Parameter"),
    ("ssm:GetParameters", "AWS::SSM::Parameter"),
    ("sts:GetWebIdentityToken", ""),
];

/// The services that take a type's roles, besides the one whose actions its handlers use.
const ROLE_USERS: [(&str, &str); 13] = [
    ("AWS::AppRunner::*", "build.apprunner tasks.apprunner"),
    ("AWS::AutoScaling::*", "ec2"),
    ("AWS::Batch::*", "ec2 ecs-tasks spotfleet"),
    ("AWS::CloudWatch::MetricStream", "streams.metrics.cloudwatch"),
    ("AWS::EC2::FlowLog", "vpc-flow-logs delivery.logs"),
    ("AWS::EC2::SpotFleet", "spotfleet"),
    ("AWS::ECS::*", "ecs-tasks"),
    ("AWS::ElasticBeanstalk::*", "ec2"),
    ("AWS::EMR::*", "ec2"),
    ("AWS::ImageBuilder::*", "ec2"),
    ("AWS::MWAA::*", "airflow-env"),
    ("AWS::OpenSearchService::*", "opensearchservice"),
    ("AWS::OSIS::*", "osis-pipelines"),
];

#[derive(Debug, Default)]
pub struct Permissions {
    pub observe: BTreeSet<String>,
    pub change: BTreeSet<String>,
    /// The services that it may pass a role to.
    pub passes_roles_to: BTreeSet<String>,
    /// The services whose service-linked roles it may create. A `*` stands for all.
    pub links_roles_for: BTreeSet<String>,
    /// What the handlers list and the holder does not get.
    pub withheld: BTreeSet<String>,
    /// The handlers that must call AWS, and list nothing.
    pub silent_handlers: Vec<&'static str>,
}

impl Permissions {
    pub fn of(type_: &ResourceType, may_write: bool) -> Self {
        let mut all = Self::default();
        all.observe.extend(READ_CALLS.split_whitespace().map(String::from));
        all.observe.extend(type_.has_owner_tag().then(|| "tag:GetResources".into()));
        all.change.extend(WRITE_CALLS.split_whitespace().filter(|_| may_write).map(String::from));
        let handlers = ["read", "list", "create", "update", "delete"];
        for handler in handlers.into_iter().take(if may_write { handlers.len() } else { 2 }) {
            let is_reading = matches!(handler, "read" | "list");
            if matches!(handler, "create" | "read") && actions(type_, handler).next().is_none() {
                all.silent_handlers.push(handler);
            }
            for action in actions(type_, handler) {
                match action.to_lowercase().as_str() {
                    _ if is_reading && may_observe_with(type_, &action) => drop(all.observe.insert(action)),
                    _ if !may_write || is_escalation(type_, &action) => drop(all.withheld.insert(action)),
                    "iam:passrole" => all.passes_roles_to.extend(role_users(type_)),
                    "iam:createservicelinkedrole" => all.links_roles_for.extend(linked_services(type_)),
                    _ => drop(all.change.insert(action)),
                }
            }
        }
        // API Gateway checks the caller's right to pass these roles, and its handlers do not list that.
        let has_credentials = type_.root().field_names().any(|name| name.ends_with("CredentialsArn"));
        if may_write && has_credentials && type_.name.starts_with("AWS::ApiGateway") {
            all.passes_roles_to.extend(role_users(type_));
        }
        all
    }
}

/// IAM ignores case, and the schemas spell some actions in several ways.
fn actions<'a>(type_: &'a ResourceType, handler: &str) -> impl Iterator<Item = String> + use<'a> {
    let listed = type_.schema["handlers"][handler]["permissions"].as_array().into_iter().flatten();
    listed.filter_map(Value::as_str).filter_map(|action| {
        let (service, name) = action.trim().split_once(':')?;
        let (first, rest) = name.split_at_checked(1)?;
        let is_valid = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '*');
        is_valid.then(|| format!("{}:{}{rest}", service.to_lowercase(), first.to_uppercase()))
    })
}

fn parts(action: &str) -> (&str, &str) {
    action.split_once(':').unwrap_or_default()
}

fn is_read(action: &str) -> bool {
    action == "apigateway:GET" || READ_VERBS.split_whitespace().any(|verb| parts(action).1.starts_with(verb))
}

fn may_observe_with(type_: &ResourceType, action: &str) -> bool {
    is_read(action) && DATA_READS.iter().all(|(read, types)| !matches(action, read) || matches(types, type_.name))
}

/// Whether the action, which may have a `*`, returns secrets or data.
pub fn reads_data(action: &str) -> bool {
    DATA_READS.iter().any(|(read, _)| matches(action, read))
}

/// Whether the action can give an identity further rights.
pub fn changes_iam(action: &str) -> bool {
    let (service, name) = parts(action);
    let is_harmless = ["Tag", "Untag", "UnTag", "PassRole"].iter().any(|start| name.starts_with(start));
    service == "iam" && !is_read(action) && !is_harmless && !name.ends_with("ServiceLinkedRole")
}

/// Only a type of IAM itself has a reason to change every identity in the account.
fn is_escalation(type_: &ResourceType, action: &str) -> bool {
    let name = parts(action).1;
    name == "*" || name == "AssumeRole" || (changes_iam(action) && !type_.name.starts_with("AWS::IAM::"))
}

/// The type's service as IAM calls it, such as `states` for `AWS::StepFunctions::StateMachine`.
pub fn service(type_: &ResourceType) -> String {
    let named = type_.name.split("::").nth(1).unwrap_or_default().to_lowercase();
    let listed = ["read", "list", "delete"].into_iter().flat_map(|handler| actions(type_, handler));
    let counts = listed.map(|action| parts(&action).0.to_owned()).counts();
    let is_helper = |service: &str| ["ec2", "iam", "kms", "logs", "s3", "sso", "tag"].contains(&service);
    let rank = |(service, count): &(String, usize)| (*service == named, !is_helper(service), *count, service.clone());
    counts.into_iter().max_by_key(rank).map_or_else(|| named.clone(), |(service, _)| service)
}

fn role_users(type_: &ResourceType) -> Vec<String> {
    let others = ROLE_USERS.iter().filter(|(types, _)| matches(types, type_.name));
    others.flat_map(|(_, services)| services.split_whitespace()).map(String::from).chain([service(type_)]).collect()
}

/// Such a role has only the rights that AWS gives it, so a wide condition does no harm.
fn linked_services(type_: &ResourceType) -> Vec<String> {
    let own = service(type_);
    match type_.name {
        "AWS::IAM::ServiceLinkedRole" => vec!["*".into()],
        name if name.starts_with("AWS::EC2::TransitGateway") => vec!["transitgateway".into()],
        _ => role_users(type_).into_iter().chain([format!("*.{own}")]).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::bundle;
    use super::*;

    fn of(name: &str, may_write: bool) -> Permissions {
        Permissions::of(ResourceType::load(name).unwrap(), may_write)
    }

    #[test]
    fn no_observer_writes_and_no_type_outside_iam_makes_an_administrator() {
        let writes = "Create Delete Put Update Modify Set Attach Associate Tag Pass Schedule Decrypt GetSecretValue *";
        let escalations =
            ["iam:PassRole", "iam:PutRolePolicy", "iam:AttachRolePolicy", "iam:CreateRole", "sts:AssumeRole"];
        for type_ in bundle::type_names().filter_map(ResourceType::read) {
            let (observer, operator) = (Permissions::of(&type_, false), Permissions::of(&type_, true));
            let is_write = |action: &&String| writes.split(' ').any(|verb| parts(action).1.starts_with(verb));
            assert_eq!(observer.observe.iter().find(is_write), None, "{}", type_.name);
            assert!(observer.change.is_empty() && observer.passes_roles_to.is_empty(), "{}", type_.name);
            assert_eq!(operator.observe, observer.observe);
            let escalates = |action: &&String| escalations.iter().any(|it| matches(action, it));
            let found = operator.change.iter().find(escalates).filter(|_| !type_.name.starts_with("AWS::IAM::"));
            assert_eq!(found, None, "{}", type_.name);
        }
    }

    #[test]
    fn a_role_is_passed_only_to_the_services_of_the_type() {
        let passed = |name| of(name, true).passes_roles_to.into_iter().join(" ");
        assert_eq!(passed("AWS::StepFunctions::StateMachine"), "states");
        assert_eq!(passed("AWS::ECS::TaskDefinition"), "ecs ecs-tasks");
        assert_eq!(passed("AWS::ApiGatewayV2::Api"), "apigateway");
        assert_eq!(passed("AWS::ECR::PublicRepository"), "");
    }

    #[test]
    fn an_observer_reads_data_only_if_that_is_the_resource() {
        assert!(of("AWS::SSM::Parameter", false).observe.contains("ssm:GetParameters"));
        assert!(of("AWS::Lambda::Function", false).withheld.contains("kms:Decrypt"));
        assert!(of("AWS::Lambda::Function", true).change.contains("kms:Decrypt"));
        assert_eq!(of("AWS::EMR::Step", true).silent_handlers, ["read"]);
    }
}
