//! The names that tie an event to a resource. Both sides are here, so that they agree.
//!
//! A needless match costs one read and a missed one waits for the poll, so these err towards matching.

use std::collections::VecDeque;

use itertools::Itertools;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use windlass_contract::Context;

use crate::arn::Arn;
use crate::route53::plain;

const ELB: &str = "elasticloadbalancing";
const GLOBAL: [&str; 3] = ["iam", "route53", "s3"];
/// The ids that a call changes, by a word in its name. It may mention others, which must not get the blame.
const EC2_SUBJECTS: [(&str, &str); 10] = [
    ("Address", "eipalloc-"),
    ("InternetGateway", "igw-"),
    ("LaunchTemplate", "lt-"),
    ("NatGateway", "nat-"),
    ("Route", "rtb-"),
    ("SecurityGroup", "sgr-"),
    ("Subnet", "subnet-"),
    ("VpcAttribute", "vpc-"),
    ("VpcCidrBlock", "vpc-"),
    ("VpcTenancy", "vpc-"),
];
/// A call that ends an association does not say whose it was.
const EVERY_ROUTE_TABLE: &str = "route-table";
const MOST_HANDLES: usize = 1000;

#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub account: &'a str,
    pub region: &'a str,
}

impl Place<'_> {
    fn handle(&self, service: &str, name: &str) -> String {
        let region = if GLOBAL.contains(&service) { "" } else { self.region };
        // IAM ignores case.
        format!("{}:{region}:{service}:{name}", self.account).to_lowercase()
    }

    pub fn of_arn(&self, arn: Arn) -> String {
        let name = match (arn.service, arn.resource.split('/').collect_vec().as_slice()) {
            (ELB, ["targetgroup", name, ..]) => &format!("targetgroup/{name}"),
            (ELB, [_, _, balancer, ..]) => *balancer,
            ("autoscaling" | "ec2" | "route53", _) => arn.after_type(),
            _ => arn.resource,
        };
        self.handle(arn.service, name)
    }
}

pub fn of_resource(context: &Context, declared: &Value, facts: &Value) -> Vec<String> {
    let place = Place { account: &context.account, region: &context.region };
    let Some(arn) = facts["arn"].as_str().and_then(Arn::parse) else {
        let record = facts["zoneId"].as_str().zip(facts["fqdn"].as_str());
        return record.map(|(zone, name)| place.handle("route53", &record_name(zone, name))).into_iter().collect();
    };
    let [declared, groups] = [declared, facts].map(|each| each["targetGroups"].as_array().into_iter().flatten());
    let filled = declared.filter(|group| group["targets"].is_array()).map(|group| &group["name"]).collect_vec();
    let targets = groups.clone().filter(|group| filled.contains(&&group["name"]));
    let targets = targets.filter_map(|group| of_targets(group["arn"].as_str()?));
    let arns = groups.filter_map(|group| Arn::parse(group["arn"].as_str()?)).chain([arn]);
    let related = match arn.resource.split('/').next() {
        Some("security-group-rule") => facts["securityGroupId"].as_str(),
        Some("natgateway") => facts["allocationId"].as_str(),
        Some("route-table") => Some(EVERY_ROUTE_TABLE),
        _ => None,
    };
    let names = related.into_iter().chain([context.name.as_str()]).map(|name| place.handle(arn.service, name));
    arns.map(|arn| place.of_arn(arn)).chain(names).chain(targets).unique().collect()
}

/// The handle of a target group's targets alone.
pub fn of_targets(group_arn: &str) -> Option<String> {
    let arn = Arn::parse(group_arn)?;
    Some(Place { account: arn.account, region: arn.region }.handle(ELB, &format!("targets/{}", arn.resource)))
}

/// `detail` is a CloudTrail record.
pub fn of_call(place: Place, detail: &Value) -> Vec<String> {
    let service = detail["eventSource"].as_str().and_then(|source| source.split('.').next()).unwrap_or_default();
    let (operation, request) =
        (detail["eventName"].as_str().unwrap_or_default(), Fields::of(&detail["requestParameters"]));
    let names = match service {
        "autoscaling" => request.named(&["autoScalingGroupName", "resourceId"]).collect(),
        "ec2" => ec2_names(operation, &request, &Fields::of(&detail["responseElements"])),
        "eks" => eks_name(&Fields::at_top(&detail["requestParameters"])).into_iter().collect(),
        "events" => rule_name(&Fields::at_top(&detail["requestParameters"])).into_iter().collect(),
        "iam" => request.named(&["roleName", "instanceProfileName"]).collect(),
        "route53" => route53_names(&request),
        "s3" => request.named(&["bucketName"]).collect(),
        "sqs" => {
            request.named(&["queueUrl", "queueName"]).filter_map(|url| Some(url.rsplit('/').next()?.into())).collect()
        }
        _ => vec![],
    };
    let is_subject = |arn: &Arn| arn.service == service || (service, arn.service) == ("wafv2", ELB);
    let listed = Fields::of(&detail["resources"]);
    let texts = request.0.iter().chain(&listed.0).map(|(_, value)| decoded(value));
    let arns = texts.filter(|text| text.starts_with("arn:")).collect_vec();
    // Whoever fills a group does so all day, which is no reason to read its whole load balancer.
    let moves_targets = ["RegisterTargets", "DeregisterTargets"].contains(&operation);
    let subjects = arns.iter().filter_map(|arn| Arn::parse(arn)).filter(|arn| is_subject(arn) && !moves_targets);
    let by_arn = subjects.map(|arn| place.of_arn(arn));
    let targets =
        arns.iter().filter(|_| moves_targets || operation == "DeleteTargetGroup").filter_map(|arn| of_targets(arn));
    names
        .iter()
        .map(|name| place.handle(service, name))
        .chain(by_arn)
        .chain(targets)
        .unique()
        .take(MOST_HANDLES)
        .collect()
}

/// Every text in a document with the key that it stands under, outermost first. Services nest and capitalise in their own ways.
struct Fields<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Fields<'a> {
    /// Deeper down, a user's own tag or label may bear the same key.
    fn at_top(document: &'a Value) -> Self {
        let fields = document.as_object().into_iter().flatten();
        Self(fields.filter_map(|(key, value)| Some((key.as_str(), value.as_str()?))).collect())
    }

    fn of(document: &'a Value) -> Self {
        let (mut open, mut texts) = (VecDeque::from([("", document)]), vec![]);
        while let Some((key, value)) = open.pop_front() {
            match value {
                Value::String(text) => texts.push((key, text.as_str())),
                Value::Array(items) => open.extend(items.iter().map(|item| (key, item))),
                Value::Object(fields) => open.extend(fields.iter().map(|(key, value)| (key.as_str(), value))),
                _ => {}
            }
        }
        Self(texts)
    }

    fn named(&self, keys: &[&str]) -> impl Iterator<Item = String> {
        let under = |wanted: &str| self.0.iter().filter(|(key, _)| key.eq_ignore_ascii_case(wanted)).collect_vec();
        keys.iter().flat_map(move |key| under(key)).map(|(_, value)| decoded(value))
    }

    fn first(&self, keys: &[&str]) -> Option<String> {
        self.named(keys).next()
    }
}

/// What was part of a URL's path is recorded as it was sent.
fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

fn ec2_names(operation: &str, request: &Fields, response: &Fields) -> Vec<String> {
    let prefixes = EC2_SUBJECTS.iter().filter(|(word, _)| operation.contains(word)).collect_vec();
    let values = request.0.iter().chain(&response.0).map(|(_, value)| *value);
    let ids = values.filter(|value| prefixes.iter().any(|(_, prefix)| value.starts_with(prefix))).map(Into::into);
    let others = match operation {
        "CreateTags" | "DeleteTags" => request.named(&["resourceId"]).collect(),
        "DeleteVpc" => request.named(&["vpcId"]).collect(),
        "DisassociateRouteTable" | "ReplaceRouteTableAssociation" => vec![EVERY_ROUTE_TABLE.into()],
        // Those further in are the groups that its rules admit.
        _ if operation.contains("SecurityGroup") => {
            Vec::from_iter(request.first(&["groupId"]).or(response.first(&["groupId"])))
        }
        _ if operation.contains("LaunchTemplate") => request.named(&["launchTemplateName"]).collect(),
        _ => vec![],
    };
    ids.chain(others).collect()
}

fn eks_name(request: &Fields) -> Option<String> {
    let cluster = request.first(&["clusterName", "name"])?;
    let part = request.first(&["nodegroupName", "fargateProfileName", "addonName", "principalArn"]);
    Some(match (part, request.first(&["associationId"])) {
        (Some(part), _) => format!("{cluster}:{part}"),
        (_, Some(id)) => format!("podidentityassociation/{cluster}/{id}"),
        _ => cluster,
    })
}

fn rule_name(request: &Fields) -> Option<String> {
    let bus = request.first(&["eventBusName"]).unwrap_or_else(|| "default".into());
    Some(format!("{}/{}", Arn::parse(&bus).map_or(&*bus, |arn| arn.after_type()), request.first(&["rule", "name"])?))
}

fn route53_names(request: &Fields) -> Vec<String> {
    let Some(zone) = request.first(&["hostedZoneId", "resourceId", "id"]) else { return vec![] };
    let zone = zone.rsplit('/').next().unwrap_or_default();
    let records = request.named(&["name"]).map(|name| record_name(zone, &name)).collect_vec();
    if records.is_empty() { vec![zone.into()] } else { records }
}

/// It is the same for the TXT record that names a record's owner.
fn record_name(zone: &str, name: &str) -> String {
    let name = plain(name);
    let below = name.split_once('.').filter(|(first, _)| *first == "*" || first.starts_with("_windlass-"));
    format!("{zone}:{}", below.map_or(&*name, |(_, rest)| rest))
}
