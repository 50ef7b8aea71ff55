use std::collections::BTreeMap;

use aws_sdk_ec2::types::{self as sdk, AttributeBooleanValue, ResourceType, VpcAttributeName, VpcState};
use windlass_contract::references::unknown;
use windlass_crds::aws::ec2::vpc::{Facts, Object, Parameters};

use super::is_associated;
use crate::cidr;
use crate::resource::field::itself;
use crate::resource::prelude::*;

pub struct Vpc;

#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    DnsSupport,
    DnsHostnames,
    Secondary,
    Ipv6,
}

const IPV6: &str = "ipv6";

impl Resource for Vpc {
    type Api = Object;
    type Call = Call;
    /// Association ids by IPv4 range, and under [`IPV6`].
    type Extra = BTreeMap<String, String>;

    const DESCRIPTOR: AwsDescriptor = AwsDescriptor {
        read_actions: "ec2:DescribeTags ec2:DescribeVpcAttribute ec2:DescribeVpcs",
        write_actions: "ec2:AssociateVpcCidrBlock ec2:CreateTags ec2:CreateVpc ec2:DeleteTags ec2:DeleteVpc
            ec2:DisassociateVpcCidrBlock ec2:ModifyVpcAttribute",
        names_in_call: |call| match call.operation {
            "DeleteVpc" => call.request.named(&["vpcId"]),
            _ => super::changed_ids(call, &["VpcAttribute", "VpcCidrBlock", "VpcTenancy"], "vpc-"),
        },
        // The subnets in a range may be giving it up in the same commit.
        busy_codes: &["DependencyViolation", "IncorrectState", "InvalidCidrBlock.InUse"],
        ..super::EC2
    };
    const NAME: NameRule = NameRule::Assigned("vpc-");
    const SHARES_READS: bool = true;
    const FIELDS: &[Field<Call>] = &[
        Field::fixed("cidrBlock"),
        Field::fixed("instanceTenancy"),
        Field::value("enableDnsSupport", Call::DnsSupport).or("true"),
        Field::value("enableDnsHostnames", Call::DnsHostnames).or("false"),
        Field::members("secondaryCidrBlocks", Call::Secondary, itself).or("[]"),
        Field::value("amazonProvidedIpv6CidrBlock", Call::Ipv6).or("false"),
    ];
    const IMPLIED: &[(&str, &str)] = &[("instanceTenancy", r#""default""#)];

    fn prepare(spec: &mut Parameters, _: &Context) -> Result<()> {
        cidr::ipv4("cidrBlock", &mut spec.cidr_block, 16..=28)?;
        let mut secondary = spec.secondary_cidr_blocks.iter_mut().flatten();
        secondary.try_for_each(|block| cidr::ipv4("secondaryCidrBlocks", block, 16..=28))
    }

    async fn read(aws: &Caller<'_>, spec: &Parameters) -> Answer<Reading<Self>> {
        let Some((id, tags, vpc)) = super::find::<sdk::Vpc>(aws).await? else {
            return Ok(Reading::absent());
        };
        let secondary = vpc.cidr_block_association_set().iter().filter(|block| {
            is_associated(block.cidr_block_state().and_then(|state| Some(state.state()?.as_str())))
                && block.cidr_block != vpc.cidr_block
        });
        let mut associations: Self::Extra =
            secondary.filter_map(|block| block.cidr_block.clone().zip(block.association_id.clone())).collect();
        let mut ipv6 = vpc.ipv6_cidr_block_association_set().iter();
        let ipv6 = ipv6.find(|block| is_associated(ipv6_state(block)) && is_from_amazon(block));
        let mut have = Parameters {
            cidr_block: vpc.cidr_block.clone().unwrap_or_default(),
            secondary_cidr_blocks: Some(associations.keys().cloned().collect()),
            amazon_provided_ipv6_cidr_block: Some(ipv6.is_some()),
            instance_tenancy: text(&vpc.instance_tenancy),
            ..Default::default()
        };
        associations.extend(ipv6.and_then(|block| Some((IPV6.into(), block.association_id.clone()?))));

        let attribute = |name| aws.ec2().describe_vpc_attribute().vpc_id(&id).attribute(name);
        if aws.manages("enableDnsSupport", &spec.enable_dns_support) {
            let reply = call!(aws, "ec2:DescribeVpcAttribute", attribute(VpcAttributeName::EnableDnsSupport))
                .map_err(Self::stale_if_missing)?;
            have.enable_dns_support = reply.enable_dns_support.and_then(|flag| flag.value);
        }
        if aws.manages("enableDnsHostnames", &spec.enable_dns_hostnames) {
            let reply = call!(aws, "ec2:DescribeVpcAttribute", attribute(VpcAttributeName::EnableDnsHostnames))
                .map_err(Self::stale_if_missing)?;
            have.enable_dns_hostnames = reply.enable_dns_hostnames.and_then(|flag| flag.value);
        }
        let ipv6_cidr_block = ipv6.and_then(|block| block.ipv6_cidr_block.clone()).filter(|block| !block.is_empty());
        let facts = Facts { id: Some(id.clone()), arn: super::arn(aws, "vpc", &id), ipv6_cidr_block };
        let phase = match (&vpc.state, ipv6.and_then(ipv6_state)) {
            (Some(VpcState::Pending), _) => Phase::Creating,
            (_, Some("associating")) => Phase::Updating,
            _ => Phase::Ready,
        };
        Ok(Live { phase, ..Live::new(id, tags, have, facts) }.with(associations))
    }

    fn refine(planner: &mut Planner<Self>) {
        if planner.state.want.amazon_provided_ipv6_cidr_block != Some(true) {
            planner.warn("amazonProvidedIpv6CidrBlock", "gives up the IPv6 range, which AWS does not give back");
        } else if planner.change("amazonProvidedIpv6CidrBlock").is_some() {
            // This tells the previews of its subnets that a range is coming.
            let range = unknown(format!("ipv6CidrBlock of VPC {}", planner.context.object_name));
            planner.plan.preview("ipv6CidrBlock", range);
        }
    }

    async fn create(aws: &Caller<'_>, State { want, .. }: &State<Self>, tags: &Tags) -> Answer<Outcome> {
        let request =
            aws.ec2().create_vpc().cidr_block(&want.cidr_block).set_instance_tenancy(choice(&want.instance_tenancy));
        let request = request.set_amazon_provided_ipv6_cidr_block(want.amazon_provided_ipv6_cidr_block);
        let reply = call!(aws, "ec2:CreateVpc", request.tag_specifications(super::tagged(ResourceType::Vpc, tags)))?;
        made(reply.vpc.and_then(|vpc| vpc.vpc_id))
    }

    async fn edit(aws: &Caller<'_>, State { want, id, extra, .. }: &State<Self>, edit: &Edit<Call>) -> Answer<Outcome> {
        let flag = |value| AttributeBooleanValue::builder().set_value(value).build();
        let (modify, associate) =
            (aws.ec2().modify_vpc_attribute().vpc_id(id), aws.ec2().associate_vpc_cidr_block().vpc_id(id));
        let disassociate =
            |key: &str| aws.ec2().disassociate_vpc_cidr_block().set_association_id(extra.get(key).cloned());
        match (edit.call, edit.verb) {
            (Call::DnsSupport, _) => {
                done(call!(aws, "ec2:ModifyVpcAttribute", modify.enable_dns_support(flag(want.enable_dns_support))))
            }
            (Call::DnsHostnames, _) => {
                done(call!(aws, "ec2:ModifyVpcAttribute", modify.enable_dns_hostnames(flag(want.enable_dns_hostnames))))
            }
            (Call::Secondary, Verb::Remove) => {
                done(call!(aws, "ec2:DisassociateVpcCidrBlock", disassociate(&edit.item::<String>()?)))
            }
            (Call::Secondary, _) => {
                done(call!(aws, "ec2:AssociateVpcCidrBlock", associate.cidr_block(edit.item::<String>()?)))
            }
            (Call::Ipv6, _) if extra.contains_key(IPV6) => {
                done(call!(aws, "ec2:DisassociateVpcCidrBlock", disassociate(IPV6)))
            }
            (Call::Ipv6, _) => {
                done(call!(aws, "ec2:AssociateVpcCidrBlock", associate.amazon_provided_ipv6_cidr_block(true)))
            }
        }
    }

    tagging!();

    async fn delete(aws: &Caller<'_>, state: &State<Self>) -> Answer<()> {
        call!(aws, "ec2:DeleteVpc", aws.ec2().delete_vpc().vpc_id(&state.id)).map(drop)
    }

    async fn list(aws: &Caller<'_>) -> Answer<Vec<Listed>> {
        super::list(aws, |vpc: &sdk::Vpc| vpc.is_default == Some(true)).await
    }
}

pub(super) fn ipv6_state(block: &sdk::VpcIpv6CidrBlockAssociation) -> Option<&str> {
    Some(block.ipv6_cidr_block_state()?.state()?.as_str())
}

/// The other ranges come from an IPAM pool, or from addresses that the account has brought.
pub(super) fn is_from_amazon(block: &sdk::VpcIpv6CidrBlockAssociation) -> bool {
    block.ipv6_pool().is_none_or(|pool| pool == "Amazon")
}
