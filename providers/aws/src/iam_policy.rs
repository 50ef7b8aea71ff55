//! The least IAM policy under which the kinds of each service work.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::arn::Arn;
use crate::descriptor::AwsDescriptor;
use crate::parents;
use crate::partition::Partition;
use crate::registry::KINDS;

// The features that are not kinds need permissions too. Only the IAM fields of these descriptors are read.
const LOAD_BALANCING: AwsDescriptor = AwsDescriptor {
    read_actions: "acm:DescribeCertificate acm:ListCertificates ec2:DescribeNetworkInterfaces ec2:DescribeRouteTables
        ec2:DescribeSecurityGroupRules ec2:DescribeTags eks:DescribeCluster servicequotas:GetServiceQuota
        wafv2:ListWebACLs",
    write_actions: "ec2:AuthorizeSecurityGroupIngress ec2:CreateSecurityGroup ec2:CreateTags ec2:DeleteSecurityGroup
        ec2:DeleteTags ec2:ModifySecurityGroupRules ec2:RevokeSecurityGroupIngress",
    ..AwsDescriptor::new("")
};
const DNS: AwsDescriptor = AwsDescriptor {
    read_actions: "elb:DescribeLoadBalancers route53:ListHostedZones route53:ListResourceRecordSets
        route53:ListTagsForResource",
    write_actions: "route53:ChangeResourceRecordSets",
    ..AwsDescriptor::new("")
};
/// EKS uses the caller's rights to make an instance profile for a control plane on an Outpost with EBS.
const LOCAL_CLUSTERS: AwsDescriptor = AwsDescriptor {
    write_actions: "ec2:DescribeSubnets ec2:DescribeVpcs iam:AddRoleToInstanceProfile iam:CreateInstanceProfile
        iam:DeleteInstanceProfile iam:GetInstanceProfile iam:GetRole iam:ListAttachedRolePolicies
        iam:RemoveRoleFromInstanceProfile iam:TagInstanceProfile",
    passes_roles_to: "ec2",
    links_roles_for: "outposts.eks-local",
    ..AwsDescriptor::new("")
};
const SWEEPS: AwsDescriptor = AwsDescriptor { read_actions: "tag:GetResources", ..AwsDescriptor::new("") };
const DRIFT_EVENTS: AwsDescriptor =
    AwsDescriptor { read_actions: "sqs:DeleteMessage sqs:ReceiveMessage", ..AwsDescriptor::new("") };

/// With these services the operator's policy would exceed the 10,240 characters that a role's inline policies may have
/// together. They get a managed policy of their own.
pub const SEPARATE: [&str; 4] = ["acm", "kms", "rds", "secretsmanager"];

/// Each descriptor with the name that `--service` selects it by, which for a kind is the first part of its API group.
static SERVICES: LazyLock<Vec<(String, AwsDescriptor)>> = LazyLock::new(|| {
    let kinds = KINDS.iter().flat_map(|entry| {
        let kind = entry.inventory.kind().descriptor().clone();
        let service = kind.resource.group.split('.').next().unwrap_or_default().to_owned();
        let of_parents = parents::read_actions(&kind.resource.kind, kind.references)
            .map(|read_actions| AwsDescriptor { read_actions, ..AwsDescriptor::new("") });
        of_parents.chain([entry.descriptor]).map(move |descriptor| (service.clone(), descriptor))
    });
    let features = [
        ("load-balancing", LOAD_BALANCING),
        ("dns", DNS),
        ("eks-outposts", LOCAL_CLUSTERS),
        ("sweeps", SWEEPS),
        ("drift-events", DRIFT_EVENTS),
    ];
    kinds.chain(features.map(|(name, descriptor)| (name.into(), descriptor))).collect()
});

/// Whom a policy is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Operator,
    Observer,
    /// Whoever runs `windlass plan` and `windlass import`.
    Commands,
}

pub fn services() -> impl Iterator<Item = &'static str> {
    SERVICES.iter().map(|(name, _)| name.as_str()).unique()
}

/// The policy document for the chosen services, or for all if none is chosen. The operator gets the [`SEPARATE`]
/// services only if they are chosen.
///
/// The services share its statements, so that the whole fits among a role's inline policies.
pub fn document(chosen: &[String], holder: Holder) -> Value {
    let asks_for = |name: &String, service: &str| name == service || (name == "load-balancing" && service == "elbv2");
    let is_default = |service: &str| chosen.is_empty() && (holder != Holder::Operator || !SEPARATE.contains(&service));
    let is_chosen = |service: &str| is_default(service) || chosen.iter().any(|name| asks_for(name, service));
    let words = |part: fn(&AwsDescriptor) -> &'static str| -> BTreeSet<&str> {
        let services = SERVICES.iter().filter(|(name, _)| is_chosen(name));
        services.flat_map(|(_, service)| part(service).split_whitespace()).collect()
    };
    let allow = |id: &str, actions: &BTreeSet<&str>| {
        let actions = actions.iter().map(|action| action.replace("elb:", "elasticloadbalancing:"));
        json!({"Sid": id, "Effect": "Allow", "Action": actions.collect_vec(), "Resource": "*"})
    };
    let towards = |action: &str, key: &str, services: BTreeSet<&str>| {
        let principals = services.iter().flat_map(|name| Partition::of("").service_principals(name)).collect_vec();
        let mut statement = allow(action, &[format!("iam:{action}").as_str()].into());
        statement["Condition"] = json!({"StringEquals": {key: principals}});
        (!services.is_empty()).then_some(statement)
    };

    let mut observe = words(|service| service.read_actions);
    if holder == Holder::Commands {
        observe.extend(words(|service| service.command_actions));
        // Reading the queue would take its events away from the operator.
        observe.retain(|action| !DRIFT_EVENTS.read_actions.split_whitespace().contains(action));
    }
    let mut statements = vec![allow("Observe", &observe)];
    if holder == Holder::Operator {
        statements.push(allow("Change", &(&words(|service| service.write_actions) - &observe)));
        statements.extend(towards("PassRole", "iam:PassedToService", words(|service| service.passes_roles_to)));
        let linked = words(|service| service.links_roles_for);
        statements.extend(towards("CreateServiceLinkedRole", "iam:AWSServiceName", linked));
    }
    json!({"Version": "2012-10-17", "Statement": statements})
}

/// The policy of an identity that only assumes these roles.
///
/// EKS Pod Identity tags its sessions, and STS passes the tags on to each later role only with `sts:TagSession`.
pub fn assume_role_document(roles: &[String]) -> Value {
    let actions = ["sts:AssumeRole", "sts:TagSession"];
    let statement = json!({"Sid": "AssumeRole", "Effect": "Allow", "Action": actions, "Resource": roles});
    json!({"Version": "2012-10-17", "Statement": [statement]})
}

pub fn parse_role_arn(text: &str) -> Result<String, &'static str> {
    let is_role = Arn::parse(text).is_some_and(|arn| arn.service == "iam" && arn.resource.starts_with("role/"));
    is_role.then(|| text.into()).ok_or("give a role's ARN, such as arn:aws:iam::111122223333:role/windlass")
}
