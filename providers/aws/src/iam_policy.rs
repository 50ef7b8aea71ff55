//! The least IAM policy under which the kinds of each service work.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use itertools::Itertools;
use serde_json::{Value, json};
use windlass_contract::Result;
use windlass_contract::catalogue::Catalogue;

use crate::arn::Arn;
use crate::cloud_control::CloudControl;
use crate::cloud_control::permissions::{Permissions, changes_iam, reads_data};
use crate::cloud_control::resource_type::ResourceType;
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
const SEPARATE: [&str; 4] = ["acm", "kms", "rds", "secretsmanager"];

/// IAM's limits, in characters without white space.
const LONGEST_MANAGED: usize = 6144;
const LONGEST_INLINE: usize = 10_240;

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

pub struct Policy {
    pub document: Value,
    /// What a person should know before attaching it.
    pub remarks: Vec<String>,
}

/// The policy for the chosen services and Cloud Control types, or for all services if nothing is chosen. The operator
/// gets the [`SEPARATE`] services only if they are chosen.
///
/// All share its statements, so that the whole fits among a role's inline policies.
pub fn policy(services: &[String], patterns: &[String], holder: Holder) -> Result<Policy> {
    let is_everything = services.is_empty() && patterns.is_empty();
    let asks_for = |name: &String, service: &str| name == service || (name == "load-balancing" && service == "elbv2");
    let is_default = |service: &str| is_everything && (holder != Holder::Operator || !SEPARATE.contains(&service));
    let is_chosen = |service: &str| is_default(service) || services.iter().any(|name| asks_for(name, service));
    let mut all = Permissions::default();
    for (_, service) in SERVICES.iter().filter(|(name, _)| is_chosen(name)) {
        add_service(&mut all, service, holder);
    }

    let mut remarks = Vec::new();
    let kinds: Vec<_> = patterns.iter().map(|pattern| CloudControl.select(pattern)).flatten_ok().try_collect()?;
    for type_ in kinds.iter().map(|kind| kind.type_name).unique().filter_map(ResourceType::read) {
        remarks.extend(add_type(&mut all, &type_, holder));
    }
    let document = document(&all, holder);
    if !patterns.is_empty() {
        remarks.extend(warnings(&all, &document));
    } else if is_everything && holder == Holder::Operator {
        let command = format!("windlass iam-policy --service {}", SEPARATE.join(","));
        remarks.push(format!("Certificates, keys, databases and secrets need a second policy: {command}"));
    }
    Ok(Policy { document, remarks })
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split_whitespace().map(String::from)
}

fn add_service(all: &mut Permissions, service: &AwsDescriptor, holder: Holder) {
    let is_for_commands = holder == Holder::Commands;
    // Reading the queue would take its events away from the operator.
    let takes_events = |action: &String| words(DRIFT_EVENTS.read_actions).contains(action);
    all.observe.extend(words(service.read_actions).filter(|action| !is_for_commands || !takes_events(action)));
    all.observe.extend(words(service.command_actions).filter(|_| is_for_commands));
    if holder == Holder::Operator {
        all.change.extend(words(service.write_actions));
        all.passes_roles_to.extend(words(service.passes_roles_to));
        all.links_roles_for.extend(words(service.links_roles_for));
    }
}

/// Returns a remark for each handler that may need more.
fn add_type(all: &mut Permissions, type_: &ResourceType, holder: Holder) -> Vec<String> {
    let mut own = Permissions::of(type_, holder == Holder::Operator);
    all.observe.append(&mut own.observe);
    all.change.append(&mut own.change);
    all.passes_roles_to.append(&mut own.passes_roles_to);
    all.links_roles_for.append(&mut own.links_roles_for);
    all.withheld.append(&mut own.withheld);
    if let Ok(kind) = CloudControl.load(type_.name) {
        let kind = kind.descriptor();
        all.observe.extend(parents::read_actions(&kind.name, kind.references).flat_map(words));
    }
    let remark = |handler| {
        format!("warning: AWS lists no permissions for the {handler} of {}. Add those that it is denied", type_.name)
    };
    own.silent_handlers.iter().map(remark).collect()
}

fn document(all: &Permissions, holder: Holder) -> Value {
    let allow = |id: &str, actions: &BTreeSet<String>| {
        let actions = actions.iter().map(|action| match action.strip_prefix("elb:") {
            Some(name) => format!("elasticloadbalancing:{name}"),
            None => action.clone(),
        });
        let actions = actions.unique_by(|action| action.to_lowercase()).collect_vec();
        json!({"Sid": id, "Effect": "Allow", "Action": actions, "Resource": "*"})
    };
    let towards = |action: &str, key: &str, services: &BTreeSet<String>| {
        let principals = services.iter().flat_map(|name| Partition::of("").service_principals(name)).collect_vec();
        let test = if services.iter().any(|name| name.contains('*')) { "StringLike" } else { "StringEquals" };
        let mut statement = allow(action, &[format!("iam:{action}")].into());
        statement["Condition"] = json!({test: {key: principals}});
        (!services.is_empty()).then_some(statement)
    };
    let mut statements = vec![allow("Observe", &all.observe)];
    if holder == Holder::Operator {
        statements.push(allow("Change", &(&all.change - &all.observe)));
        statements.extend(towards("PassRole", "iam:PassedToService", &all.passes_roles_to));
        statements.extend(towards("CreateServiceLinkedRole", "iam:AWSServiceName", &all.links_roles_for));
    }
    json!({"Version": "2012-10-17", "Statement": statements})
}

/// Nobody has reviewed the handlers' lists, so the policy's reader has to.
fn warnings(all: &Permissions, document: &Value) -> Vec<String> {
    let allowed = &all.observe | &all.change;
    let those = |test: fn(&str) -> bool| allowed.iter().filter(|action| test(action)).join(", ");
    let lists = [
        (
            (&all.withheld - &allowed).iter().join(", "),
            "AWS's handlers list these too, and the policy leaves them out. If one is denied, allow it for the resources concerned",
        ),
        (those(changes_iam), "these can make an administrator of whoever may write such an object"),
        (those(reads_data), "these read secrets or data in the whole account. Narrow their Resource"),
        (
            all.passes_roles_to.iter().join(", "),
            "any role may be passed to these services. Narrow the Resource of PassRole",
        ),
    ];
    let lists = lists.iter().filter(|(list, _)| !list.is_empty());
    let size = document.to_string().len();
    let advice = match size {
        _ if size <= LONGEST_MANAGED => None,
        _ if size <= LONGEST_INLINE => {
            Some(format!("a managed policy may have {LONGEST_MANAGED}. Attach it inline, or split the types"))
        }
        _ => Some(format!(
            "IAM takes {LONGEST_MANAGED} in a managed policy and {LONGEST_INLINE} inline. Print one for each few types"
        )),
    };
    let too_long = advice.map(|advice| format!("warning: the policy has {size} characters, and {advice}"));
    lists.map(|(list, warning)| format!("warning: {warning}: {list}")).chain(too_long).collect()
}

/// The policy of an identity that only assumes these roles.
///
/// EKS Pod Identity tags its sessions, and STS passes the tags on to each later role only with `sts:TagSession`.
pub fn assume_role_document(roles: &[String]) -> Value {
    let actions = ["sts:AssumeRole", "sts:TagSession"];
    let statement = json!({"Sid": "AssumeRole", "Effect": "Allow", "Action": actions, "Resource": roles});
    json!({"Version": "2012-10-17", "Statement": [statement]})
}

pub fn parse_role_arn(text: &str) -> std::result::Result<String, &'static str> {
    let is_role = Arn::parse(text).is_some_and(|arn| arn.service == "iam" && arn.resource.starts_with("role/"));
    is_role.then(|| text.into()).ok_or("give a role's ARN, such as arn:aws:iam::111122223333:role/windlass")
}
