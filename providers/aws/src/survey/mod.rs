//! The lookups that the networking controllers make in AWS before they can declare anything. Nothing here writes.

mod alias_zones;
mod balancers;
mod network;
pub(crate) mod target_group;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use aws_sdk_acm::types::CertificateStatus;
use aws_sdk_ec2::types::{self as ec2, RouteTable};
use aws_sdk_wafv2::types::Scope;
use ipnet::IpNet;
use windlass_contract::tags::Tags;
use windlass_contract::{Context, Error, OWNER_TAG, Reason, Result, Session, typed};
use windlass_crds::aws::load_balancer::{self, LoadBalancerType};

use self::balancers::route_key;
use self::network::{ingress_rules, interface};
use self::target_group::{Health, TargetGroup};
use crate::acm;
use crate::arn::Arn;
use crate::clients::Clients;
use crate::ec2::{Describe, filter, tags_of};
use crate::elbv2::model::Address;
use crate::elbv2::{Spec, from_sdk, observe};
use crate::failure::AnswerExt;
use crate::route53::text::{mark_in, owner_name};
use crate::route53::{last_part, plain};
use crate::sdk::text;
use crate::session::AwsSession;

pub use self::alias_zones::alias_zone;
pub use self::balancers::{ExistingBalancer, ExistingGroup, ExistingRule, ListedBalancer, route_keys};
pub use self::network::{IngressRule, Interface, InterfaceKey, SecurityGroup, Subnet};
pub use crate::elbv2::quotas::{Quotas, Usage};
pub use crate::elbv2::routing::canonical_match;

/// The most values that EC2 takes in a request's filters, less one for the VPC.
const FILTER_VALUES: usize = 199;
/// Enough for the usual name in one call.
const RECORDS_IN_A_PAGE: i32 = 20;
pub(crate) const NO_GROUP: [&str; 1] = ["TargetGroupNotFound"];

#[derive(Clone, Debug)]
pub struct Certificate {
    pub arn: String,
    pub names: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct HostedZone {
    pub id: String,
    pub name: String,
    pub private: bool,
}

#[derive(Clone, Debug, Default)]
pub struct RecordSet {
    pub type_: String,
    pub set_identifier: Option<String>,
    /// Its values, or the host name that it is an alias for.
    pub values: Vec<String>,
}

#[derive(Clone)]
pub struct Survey {
    pub(crate) regional: Arc<Clients>,
    pub(crate) global: Arc<Clients>,
}

impl Survey {
    pub fn new(session: &dyn Session, region: &str) -> Result<Self> {
        let session: &AwsSession = typed(session)?;
        Ok(Self { regional: session.clients(region), global: session.clients("") })
    }

    pub async fn vpc_of_cluster(&self, cluster: &str) -> Result<String> {
        let reply = call!(self.regional, "eks:DescribeCluster", self.regional.eks().describe_cluster().name(cluster))?;
        let no_vpc = || Error::terminal(Reason::NotFound, format!("the EKS cluster {cluster} shows no VPC"));
        reply.cluster.and_then(|cluster| cluster.resources_vpc_config?.vpc_id).ok_or_else(no_vpc)
    }

    async fn in_vpc<Item: Describe>(&self, vpc_id: &str) -> Result<Vec<Item>> {
        Ok(Item::describe(&self.regional, Some(filter("vpc-id", [vpc_id]))).await?)
    }

    /// Empty for a VPC that is not in this account and region.
    pub async fn vpc_ranges(&self, vpc_id: &str) -> Result<Vec<IpNet>> {
        Ok(self.in_vpc::<ec2::Vpc>(vpc_id).await?.iter().flat_map(network::ranges).collect())
    }

    pub async fn subnets(&self, vpc_id: &str) -> Result<Vec<Subnet>> {
        let subnet = |subnet: ec2::Subnet| Subnet {
            tags: tags_of(subnet.tags()),
            has_ipv6: network::has_ipv6(&subnet),
            id: subnet.subnet_id.unwrap_or_default(),
            zone: subnet.availability_zone.unwrap_or_default(),
            on_outpost: subnet.outpost_arn.is_some_and(|arn| !arn.is_empty()),
            range: subnet.cidr_block.and_then(|range| range.parse().ok()),
            free_addresses: subnet.available_ip_address_count.unwrap_or_default(),
        };
        Ok(self.in_vpc::<ec2::Subnet>(vpc_id).await?.into_iter().map(subnet).collect())
    }

    /// Those whose route table, or else the VPC's main one, leads to an internet gateway.
    pub async fn public_subnets(&self, vpc_id: &str, subnets: &[Subnet]) -> Result<BTreeSet<String>> {
        let tables = self.in_vpc::<RouteTable>(vpc_id).await?;
        let main = tables.iter().find(|table| table.associations().iter().any(|link| link.main == Some(true)));
        let is_public = |table: &RouteTable| {
            table.routes().iter().any(|route| route.gateway_id().is_some_and(|gateway| gateway.starts_with("igw")))
        };
        let table_of =
            |id| tables.iter().find(|table| table.associations().iter().any(|link| link.subnet_id() == Some(id)));
        let public = subnets.iter().filter(|subnet| table_of(subnet.id.as_str()).or(main).is_some_and(is_public));
        Ok(public.map(|subnet| subnet.id.clone()).collect())
    }

    pub async fn security_groups(&self, vpc_id: &str) -> Result<Vec<SecurityGroup>> {
        let group = |group: ec2::SecurityGroup| SecurityGroup {
            tags: tags_of(group.tags()),
            ingress: group.ip_permissions().iter().flat_map(ingress_rules).collect(),
            id: group.group_id.unwrap_or_default(),
            name: group.group_name.unwrap_or_default(),
        };
        Ok(self.in_vpc::<ec2::SecurityGroup>(vpc_id).await?.into_iter().map(group).collect())
    }

    pub async fn interfaces(&self, vpc_id: &str, key: InterfaceKey, values: &[String]) -> Result<Vec<Interface>> {
        let name = match key {
            InterfaceKey::Instance => "attachment.instance-id",
            InterfaceKey::Ipv4 => "addresses.private-ip-address",
            InterfaceKey::Ipv6 => "ipv6-addresses.ipv6-address",
        };
        let mut interfaces = Vec::new();
        for batch in values.chunks(FILTER_VALUES) {
            let filters = vec![filter("vpc-id", [vpc_id]), filter(name, batch)];
            interfaces.extend(crate::ec2::interfaces(&self.regional, filters).await?.iter().map(interface));
        }
        Ok(interfaces)
    }

    /// Those that are issued, in the order of their ARNs.
    ///
    /// ACM leaves out two sorts unless asked, and neither must be discovered. Browsers reject Amazon N2 certificates,
    /// and a load balancer cannot use one from ACME, whose key ACM does not hold.
    pub async fn certificates(&self) -> Result<Vec<Certificate>> {
        let mut certificates = Vec::new();
        for summary in acm::list(&self.regional, Some(CertificateStatus::Issued)).await? {
            let Some(arn) = summary.certificate_arn else { continue };
            let mut names = summary.subject_alternative_name_summaries;
            if summary.has_additional_subject_alternative_names == Some(true) {
                names = acm::describe(&self.regional, &arn).await?.and_then(|it| it.subject_alternative_names);
            }
            certificates
                .push(Certificate { arn, names: names.into_iter().flatten().chain(summary.domain_name).collect() });
        }
        certificates.sort_by(|one, other| one.arn.cmp(&other.arn));
        Ok(certificates)
    }

    /// The value of the certificate's owner tag. An IAM policy from before the Certificate kind does not allow the read.
    pub async fn certificate_owner(&self, arn: &str) -> Result<Option<String>> {
        match acm::tags(&self.regional, arn).await.none_on(&acm::NOT_FOUND) {
            Err(failure) if failure.error.reason == Reason::AccessDenied => Ok(None),
            tags => Ok(tags?.and_then(|mut tags| tags.remove(OWNER_TAG))),
        }
    }

    /// The ARN of each regional web ACL, by name.
    pub async fn web_acls(&self) -> Result<BTreeMap<String, String>> {
        let request = self.regional.waf().list_web_acls().scope(Scope::Regional);
        let acls = pages!(self.regional, "wafv2:ListWebACLs", request, set_next_marker <- next_marker, web_acls)?;
        Ok(acls.into_iter().filter_map(|acl| acl.name.zip(acl.arn)).collect())
    }

    async fn all_balancers(&self) -> Result<Vec<aws_sdk_elasticloadbalancingv2::types::LoadBalancer>> {
        let (aws, action) = (&self.regional, "elasticloadbalancing:DescribeLoadBalancers");
        let request = aws.elb().describe_load_balancers().page_size(observe::PAGE);
        Ok(pages!(aws, action, request, set_marker <- next_marker, load_balancers)?)
    }

    /// The scheme of each load balancer in the region, by its DNS name in lower case.
    pub async fn balancer_schemes(&self) -> Result<BTreeMap<String, String>> {
        let all = self.all_balancers().await?.into_iter().map(from_sdk::balancer);
        Ok(all.map(|balancer| (balancer.dns_name.to_lowercase(), balancer.scheme)).collect())
    }

    /// ELB cannot find a load balancer by tag.
    pub async fn balancers(&self, vpc_id: &str) -> Result<Vec<ListedBalancer>> {
        let (aws, all) = (&self.regional, self.all_balancers().await?);
        let here: Vec<_> = (all.into_iter().filter(|balancer| balancer.vpc_id() == Some(vpc_id)))
            .filter_map(|balancer| balancer.load_balancer_arn.zip(balancer.load_balancer_name))
            .collect();
        let arns: Vec<_> = here.iter().map(|(arn, _)| arn.as_str()).collect();
        let mut tags = observe::tags(aws, &arns).await.map_err(|failure| failure.stale_on(&observe::VANISHED))?;
        let listed =
            |(arn, name): (String, String)| ListedBalancer { name, tags: tags.remove(&arn).unwrap_or_default() };
        Ok(here.into_iter().map(listed).collect())
    }

    pub async fn balancer(&self, name: &str) -> Result<Option<ExistingBalancer>> {
        let aws = &self.regional;
        let Some(balancer) = observe::balancer(aws, name).await? else { return Ok(None) };
        let request = aws.elb().describe_target_groups().load_balancer_arn(&balancer.arn).page_size(observe::PAGE);
        let action = "elasticloadbalancing:DescribeTargetGroups";
        let groups = pages!(aws, action, request, set_marker <- next_marker, target_groups)?;
        let groups: Vec<_> = groups.into_iter().map(from_sdk::group).collect();
        let arns: Vec<_> = groups.iter().map(|group| group.arn.as_str()).chain([balancer.arn.as_str()]).collect();
        let mut tags = observe::tags(aws, &arns).await?;

        let mut existing = ExistingBalancer {
            name: name.into(),
            subnet_ids: crate::elbv2::network::ids(&balancer.subnets).into_iter().map(Into::into).collect(),
            security_group_ids: balancer.security_groups.into_iter().collect(),
            tags: tags.remove(&balancer.arn).unwrap_or_default(),
            scheme: balancer.scheme,
            ..Default::default()
        };
        for group in groups {
            let declared = load_balancer::TargetGroup {
                name: group.name,
                protocol: group.shape.protocol,
                port: group.shape.port,
                target_type: Some(group.shape.target_type),
                protocol_version: group.shape.protocol_version,
                ip_address_type: Some(group.shape.ip_address_type),
                ..Default::default()
            };
            existing.groups.push(ExistingGroup { declared, tags: tags.remove(&group.arn).unwrap_or_default() });
        }
        for listener in observe::listeners(aws, &Spec::default(), &Context::default(), &balancer.arn).await? {
            existing.mutual_tls.extend(listener.mutual_tls.clone().map(|setting| (listener.port, setting)));
            let rules = listener.rules.iter().map(|rule| (Some(&rule.match_), &rule.handling));
            for (match_, handling) in rules.chain([(None, &listener.default)]) {
                let key = route_key(listener.port, match_, handling);
                existing.rules.push(ExistingRule::new(listener.port, match_, handling));
                match handling.unsupported.first() {
                    Some(feature) => existing.inexpressible.insert(format!("{key} with {feature}")),
                    None => existing.routes.insert(key),
                };
            }
        }
        Ok(Some(existing))
    }

    pub async fn quotas(&self, type_: LoadBalancerType) -> Result<Quotas> {
        Ok(Quotas::read(&self.regional, type_).await?)
    }

    pub async fn target_group(&self, arn_or_name: &str) -> Result<Option<TargetGroup>> {
        let found = if Arn::is_arn(arn_or_name) {
            observe::groups_by_arn(&self.regional, &[arn_or_name]).await
        } else {
            let request = self.regional.elb().describe_target_groups().names(arn_or_name);
            let reply = call!(self.regional, "elasticloadbalancing:DescribeTargetGroups", request);
            reply.map(|reply| reply.target_groups.into_iter().flatten().map(from_sdk::group).collect())
        };
        Ok(found.none_on(&NO_GROUP)?.and_then(|mut found| found.pop()).map(|group| TargetGroup {
            arn: group.arn,
            name: group.name,
            target_type: group.shape.target_type,
            protocol: group.shape.protocol,
            ip_address_type: group.shape.ip_address_type,
            vpc_id: group.shape.vpc_id,
            port: group.shape.port,
        }))
    }

    /// The value of the group's owner tag.
    pub async fn target_group_owner(&self, group: &TargetGroup) -> Result<Option<String>> {
        let tags = observe::tags(&self.regional, &[&group.arn]).await.none_on(&NO_GROUP)?;
        Ok(tags.and_then(|mut tags| tags.remove(&group.arn)?.remove(OWNER_TAG)))
    }

    /// Without those that are draining; `None` if the group is gone.
    pub async fn targets(&self, group: &TargetGroup) -> Result<Option<BTreeMap<Address, Health>>> {
        let request = self.regional.elb().describe_target_health().target_group_arn(&group.arn);
        let reply = call!(self.regional, "elasticloadbalancing:DescribeTargetHealth", request).none_on(&NO_GROUP)?;
        let Some(reply) = reply else { return Ok(None) };
        let targets = reply.target_health_descriptions.into_iter().flatten().filter_map(|target| {
            let state = target.target_health().and_then(|health| text(&health.state)).unwrap_or_default();
            let description = target.target_health().and_then(|health| text(&health.description)).unwrap_or_default();
            Some((from_sdk::registered_target(target, group.port)?, Health { state, description }))
        });
        Ok(Some(targets.collect()))
    }

    pub async fn zones(&self) -> Result<Vec<HostedZone>> {
        let request = self.global.route53().list_hosted_zones();
        let zones = pages!(self.global, "route53:ListHostedZones", request, set_marker <- next_marker, hosted_zones)?;
        let zone = |zone: aws_sdk_route53::types::HostedZone| HostedZone {
            id: last_part(&zone.id),
            name: plain(&zone.name),
            private: zone.config.is_some_and(|config| config.private_zone),
        };
        Ok(zones.into_iter().map(zone).collect())
    }

    pub async fn zone_tags(&self, zone: &str) -> Result<Tags> {
        Ok(crate::route53::zone_tags(&self.global, zone).await?)
    }

    /// Every set of that name.
    pub async fn record_sets(&self, zone: &str, name: &str) -> Result<Vec<RecordSet>> {
        let first = self.global.route53().list_resource_record_sets().hosted_zone_id(zone).max_items(RECORDS_IN_A_PAGE);
        let first = first.start_record_name(name.replace('*', "\\052"));
        let (mut request, mut sets) = (first.clone(), Vec::new());
        loop {
            let page = call!(self.global, "route53:ListResourceRecordSets", request)?;
            let before = sets.len();
            sets.extend(page.resource_record_sets.iter().filter(|set| plain(&set.name) == name).map(|set| {
                RecordSet {
                    type_: set.r#type.as_str().into(),
                    set_identifier: set.set_identifier.clone(),
                    values: (set.resource_records().iter().map(|record| record.value.clone()))
                        .chain(set.alias_target().map(|alias| plain(&alias.dns_name)))
                        .collect(),
                }
            }));
            if sets.len() == before || page.next_record_name.is_none_or(|next| plain(&next) != name) {
                return Ok(sets);
            }
            request = first
                .clone()
                .set_start_record_type(page.next_record_type)
                .set_start_record_identifier(page.next_record_identifier);
        }
    }

    /// The mark of the Windlass object that owns a set, if one does.
    pub async fn record_owner(&self, zone: &str, name: &str, set: &RecordSet) -> Result<Option<String>> {
        let found = self.record_sets(zone, &owner_name(name, &set.type_, set.set_identifier.as_deref())).await?;
        Ok(found.iter().flat_map(|set| &set.values).find_map(|value| mark_in(value)).map(Into::into))
    }
}
