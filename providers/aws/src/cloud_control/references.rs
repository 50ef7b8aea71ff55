//! Gives `xRef`, `xRefs` and `xSelector` to the fields whose relation AWS publishes.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use parking_lot::Mutex;
use windlass_crds::reference::{Gives, NAME, Reference, Source};

use super::corrections::CORRECTIONS;
use super::fields::{SECRET_REF, field_name, lower_camel, spec_path};
use super::node::{Form, join};
use super::parents::is_mention;
use super::relations::{self, Row, kind_name};
use super::resource_type::ResourceType;
use super::secrets::is_secret;

type Facts = &'static [(&'static str, &'static str)];

/// For a type that has a hand-written kind: that kind, and the fact for each property that is not an ARN.
const TWINS: &[(&str, &str, Facts)] = &[
    ("AutoScaling::AutoScalingGroup", "AutoScalingGroup", &[("AutoScalingGroupName", NAME)]),
    ("CertificateManager::Certificate", "Certificate", &[("Id", "issuedArn"), ("CertificateArn", "issuedArn")]),
    ("EC2::EgressOnlyInternetGateway", "EgressOnlyInternetGateway", &[("Id", "id")]),
    ("EC2::InternetGateway", "InternetGateway", &[("InternetGatewayId", "id")]),
    ("EC2::LaunchTemplate", "LaunchTemplate", &[("LaunchTemplateId", "id")]),
    ("EC2::NatGateway", "NATGateway", &[("NatGatewayId", "id")]),
    ("EC2::RouteTable", "RouteTable", &[("RouteTableId", "id")]),
    ("EC2::SecurityGroup", "SecurityGroup", &[("GroupId", "id"), ("Id", "id")]),
    ("EC2::Subnet", "Subnet", &[("SubnetId", "id")]),
    ("EC2::VPC", "VPC", &[("VpcId", "id")]),
    ("EKS::Cluster", "Cluster", &[("Name", NAME)]),
    ("ElasticLoadBalancingV2::LoadBalancer", "LoadBalancer", &[("DNSName", "dnsName")]),
    ("Events::Rule", "Rule", &[]),
    ("IAM::InstanceProfile", "InstanceProfile", &[("InstanceProfileName", NAME)]),
    ("IAM::ManagedPolicy", "Policy", &[]),
    ("IAM::OIDCProvider", "OpenIDConnectProvider", &[]),
    ("IAM::Role", "Role", &[("RoleName", NAME)]),
    ("KMS::Key", "Key", &[("KeyId", "id")]),
    ("RDS::DBCluster", "DBCluster", &[("DBClusterIdentifier", NAME)]),
    ("RDS::DBInstance", "DBInstance", &[("DBInstanceIdentifier", NAME)]),
    (
        "S3::Bucket",
        "Bucket",
        &[("BucketName", NAME), ("DomainName", "bucketDomainName"), ("RegionalDomainName", "bucketRegionalDomainName")],
    ),
    ("SQS::Queue", "Queue", &[("QueueUrl", "url")]),
    ("SecretsManager::Secret", "Secret", &[("Id", "arn")]),
];

/// They stay in memory, as the type does.
pub fn references(type_: &'static ResourceType) -> &'static [Reference] {
    static MADE: Mutex<BTreeMap<&str, &[Reference]>> = Mutex::new(BTreeMap::new());
    MADE.lock().entry(type_.name).or_insert_with(|| {
        // `subnetId` and `subnetIds` would both have a `subnetIdSelector`.
        let mut taken = BTreeSet::new();
        let all = relations::rows(type_).iter().filter_map(|row| reference(type_, *row));
        all.filter(|it| taken.insert((it.within().collect_vec(), it.by_label()))).collect_vec().leak()
    })
}

fn reference(type_: &'static ResourceType, row: Row) -> Option<Reference> {
    let (within, name) = row.path.rsplit_once('.').unwrap_or(("", row.path));
    // A reference passes through objects and through lists of them, but not through a map.
    let holder = within.split('.').filter(|step| !step.is_empty()).try_fold(type_.root(), |node, step| {
        let inner = node.field(step)?;
        let inner = if inner.form() == Form::List { inner.items()? } else { inner };
        (inner.form() == Form::Object).then_some(inner)
    })?;
    let node = holder.field(name)?;
    let sources = row.sources().filter_map(source).unique_by(|source| source.kind).collect_vec();
    let is_own_name = type_.name_property.as_deref() == Some(row.path);
    if sources.is_empty() || is_own_name || type_.read_only.covers(row.path) || is_secret(type_, row.path, &node) {
        return None;
    }
    let make: fn(&'static str, &'static [Source]) -> Reference = match node.form() {
        Form::String => Reference::one,
        Form::List if node.items()?.form() == Form::String => Reference::many,
        _ => return None,
    };
    let is_arn = |source: &Source| matches!(source.gives, Gives::Fact(fact) if fact.to_lowercase().ends_with("arn"));
    // An ARN and a bucket's name mean the same in every region, and AWS says whether it takes one from another.
    let crosses_regions = name.starts_with("Peer") || sources.iter().all(|it| is_arn(it) || it.kind == "Bucket");
    let ordered = node.keyword("insertionOrder").is_some_and(|it| *it == true);
    let made = Reference { crosses_regions, ordered, ..make(spec_path(type_, row.path).leak(), sources.leak()) };

    let is_taken = |field: String| {
        holder.field_names().any(|other| {
            let its_field = field_name(type_, within, other);
            let is_a_secret = || holder.field(other).is_some_and(|it| is_secret(type_, &join(within, other), &it));
            field == its_field || (field.strip_suffix(SECRET_REF) == Some(&its_field) && is_a_secret())
        })
    };
    if is_taken(made.by_name()) || is_taken(made.by_label()) {
        return None;
    }
    Some(if made.path.split('.').any(|field| is_mention(type_, field)) { made.mention() } else { made.attaches() })
}

fn source((type_name, property): (&'static str, &'static str)) -> Option<Source> {
    let (kind, fact): (&'static str, &'static str) = match TWINS.iter().find(|(twin, ..)| *twin == type_name) {
        Some((_, kind, facts)) => {
            let listed = facts.iter().find(|(name, _)| *name == property).map(|(_, fact)| *fact);
            (*kind, listed.or(property.ends_with("Arn").then_some("arn"))?)
        }
        None if CORRECTIONS.hand_written.contains_key(&format!("AWS::{type_name}")) => return None,
        None => (kind_name(type_name), &*lower_camel(property).leak()),
    };
    Some(Source { kind, gives: Gives::Fact(fact), optional_facts: &[] })
}
