//! The Subnet kind.

mod ipv6_index;
#[cfg(test)]
mod tests;

use std::time::Duration;

use aws_sdk_ec2::types::{self as sdk, AttributeBooleanValue, ResourceType, SubnetState};
use windlass_contract::Reason;
use windlass_crds::aws::ec2::subnet::{Facts, Object, Parameters};

use crate::cidr;
use crate::resource::CREATE;
use crate::resource::prelude::*;

pub struct Subnet;

#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    PublicIp,
    HostnameType,
    ARecord,
    Ipv6Block,
    AssignIpv6,
    Dns64,
    AaaaRecord,
}

#[derive(Clone, Default)]
pub struct Extra {
    /// The id of the IPv6 range's association.
    association: Option<String>,
    /// The range that `ipv6CidrBlockIndex` stands for, or why there is none.
    indexed_block: Option<Result<String>>,
    /// A network interface with an address in the IPv6 range. It is read only while the range is to be removed.
    address_user: Option<String>,
}

const IPV6_BLOCK: &str = "ipv6CidrBlock";
/// The same commit may remove what uses the range, and interfaces outlive their instances and load balancers.
const RELEASE: Duration = Duration::from_secs(1800);
/// AWS turns these on only while the subnet has an IPv6 range, and removes the range only while they are off.
const IPV6_SETTINGS: [(&str, Call); 3] = [
    ("assignIpv6AddressOnCreation", Call::AssignIpv6),
    ("enableDns64", Call::Dns64),
    ("enableResourceNameDnsAaaaRecordOnLaunch", Call::AaaaRecord),
];

impl Resource for Subnet {
    type Api = Object;
    type Call = Call;
    type Extra = Extra;

    const DESCRIPTOR: AwsDescriptor = AwsDescriptor {
        read_actions: "ec2:DescribeNetworkInterfaces ec2:DescribeSubnets ec2:DescribeTags ec2:DescribeVpcs",
        write_actions: "ec2:AssociateSubnetCidrBlock ec2:CreateSubnet ec2:CreateTags ec2:DeleteSubnet ec2:DeleteTags
            ec2:DisassociateSubnetCidrBlock ec2:ModifySubnetAttribute",
        names_in_call: |call| super::changed_ids(call, &["Subnet"], "subnet-"),
        ..super::EC2
    };
    const NAME: NameRule = NameRule::Assigned("subnet-");
    const SHARES_READS: bool = true;
    const FIELDS: &[Field<Call>] = &[
        Field::fixed("vpcId"),
        Field::fixed("cidrBlock"),
        Field::fixed("ipv6Native"),
        Field::fixed("availabilityZone"),
        Field::fixed("availabilityZoneId"),
        Field::fixed("outpostArn"),
        Field::value("mapPublicIpOnLaunch", Call::PublicIp)
            .or("false")
            .widens(|it| it.turned_on("gives new instances a public IPv4 address")),
        Field::value("privateDnsHostnameTypeOnLaunch", Call::HostnameType).or(r#""ip-name""#),
        Field::value("enableResourceNameDnsARecordOnLaunch", Call::ARecord).or("false"),
        Field::uncompared("ipv6CidrBlockIndex"),
        Field::value(IPV6_BLOCK, Call::Ipv6Block).or("null"),
        Field::value("assignIpv6AddressOnCreation", Call::AssignIpv6)
            .or("false")
            .widens(|it| it.turned_on("gives new network interfaces an IPv6 address")),
        Field::value("enableDns64", Call::Dns64).or("false"),
        Field::value("enableResourceNameDnsAaaaRecordOnLaunch", Call::AaaaRecord).or("false"),
    ];
    const IMPLIED: &[(&str, &str)] = &[("availabilityZoneId", ANY), ("ipv6Native", "false")];
    const SHORTHANDS: &[(&str, &str)] = &[("ipv6CidrBlockIndex", IPV6_BLOCK)];

    fn prepare(spec: &mut Parameters, _: &Context) -> Result<()> {
        // An IPv6-only subnet has no other host names, so this field must not go back to the usual default.
        if spec.ipv6_native == Some(true) {
            spec.private_dns_hostname_type_on_launch.get_or_insert_with(|| "resource-name".into());
        }
        spec.cidr_block.iter_mut().try_for_each(|block| cidr::ipv4("cidrBlock", block, 16..=28))?;
        cidr::all(IPV6_BLOCK, &mut spec.ipv6_cidr_block)
    }

    async fn read(aws: &Caller<'_>, spec: &Parameters) -> Answer<Reading<Self>> {
        let found = super::find::<sdk::Subnet>(aws).await?;
        let mut reading = found.map_or_else(Reading::absent, |(id, tags, subnet)| reading_of(aws, id, tags, &subnet));
        if let Some(index) = spec.ipv6_cidr_block_index.filter(|_| !aws.is_deleting()) {
            let have = reading.live.as_ref().map(|live| &live.spec);
            let (vpc_id, current) = (&have.unwrap_or(spec).vpc_id, have.and_then(|it| it.ipv6_cidr_block.as_deref()));
            reading.extra.indexed_block = Some(ipv6_index::read(aws, vpc_id, index, current).await?);
        }
        if let Some(live) = reading.live.as_ref().filter(|live| live.spec.ipv6_cidr_block.is_some()) {
            let mut want = spec.clone();
            Self::complete(&mut want, &reading)?;
            let is_managed = want.ipv6_cidr_block.is_some() || aws.context.memory.managed.contains(IPV6_BLOCK);
            if is_managed && want.ipv6_cidr_block != live.spec.ipv6_cidr_block && !aws.is_deleting() {
                reading.extra.address_user = address_user(aws, &live.id).await?;
            }
        }
        Ok(reading)
    }

    fn complete(want: &mut Parameters, reading: &Reading<Self>) -> Result<()> {
        if let Some(indexed) = &reading.extra.indexed_block {
            // While the index stands for no range, the subnet keeps the one that it has.
            let current = || reading.live.as_ref()?.spec.ipv6_cidr_block.clone();
            want.ipv6_cidr_block = indexed.clone().ok().or_else(current);
        }
        Ok(())
    }

    fn refine(planner: &mut Planner<Self>) {
        let State { want, have, extra, .. } = &*planner.state.clone();
        let settings = IPV6_SETTINGS.iter().filter(|(_, call)| is_on(want, *call));
        let turned_on: Vec<_> = settings.map(|(field, _)| *field).collect();
        let changes = &mut planner.plan.changes;
        changes.sort_by_key(|change| (turned_on.contains(&change.key.as_str()), change.key == IPV6_BLOCK));

        let mut awaits_block = planner.change(IPV6_BLOCK).is_some();
        if have.ipv6_native == Some(true) {
            let problem =
                "cannot be changed in an IPv6-only subnet. Restore it, or declare a second object and remove this one";
            planner.refuse(IPV6_BLOCK, Error::invalid(IPV6_BLOCK, problem));
            awaits_block = false;
        }
        // AWS would refuse too, but only after the settings have been turned off, and so at every poll.
        if let Some(interface) = &extra.address_user {
            let message = format!(
                "{interface} has an address in the subnet's IPv6 range. Restore the range in the spec, or free its addresses"
            );
            planner.refuse(IPV6_BLOCK, Error::waiting(Reason::CloudBusy, RELEASE, message).at(IPV6_BLOCK));
            awaits_block = false;
        }
        if have.ipv6_cidr_block.is_some() {
            planner.plan.warn(IPV6_BLOCK, "takes away the subnet's IPv6 range");
        }
        match &extra.indexed_block {
            Some(Ok(block)) => planner.plan.preview(IPV6_BLOCK, block.as_str()),
            Some(Err(error)) if planner.live.is_none() => planner.refuse(CREATE, error.clone()),
            Some(Err(error)) => {
                let index = want.ipv6_cidr_block_index.map(|index| index.to_string());
                planner.plan.refuse(IPV6_BLOCK, diff::one("ipv6CidrBlockIndex", None, index.as_deref()), error.clone());
                awaits_block = have.ipv6_cidr_block.is_none();
            }
            None => {}
        }
        for change in planner.plan.changes.iter_mut().filter(|it| awaits_block && turned_on.contains(&it.key.as_str()))
        {
            change.after([IPV6_BLOCK]);
        }
    }

    async fn create(aws: &Caller<'_>, State { want, .. }: &State<Self>, tags: &Tags) -> Answer<Outcome> {
        let request = (aws.ec2().create_subnet().vpc_id(&want.vpc_id).set_cidr_block(want.cidr_block.clone()))
            .set_availability_zone(want.availability_zone.clone())
            .set_availability_zone_id(want.availability_zone_id.clone())
            .set_outpost_arn(want.outpost_arn.clone())
            .set_ipv6_cidr_block(want.ipv6_cidr_block.clone())
            .set_ipv6_native(want.ipv6_native.filter(|is_native| *is_native))
            .tag_specifications(super::tagged(ResourceType::Subnet, tags));
        made(call!(aws, "ec2:CreateSubnet", request)?.subnet.and_then(|subnet| subnet.subnet_id))
    }

    async fn edit(aws: &Caller<'_>, state: &State<Self>, edit: &Edit<Call>) -> Answer<Outcome> {
        let State { want, have, id, extra, .. } = state;
        let needs_block = IPV6_SETTINGS.iter().any(|(_, call)| *call == edit.call) && is_on(want, edit.call);
        let block_is_new = want.ipv6_cidr_block.is_some() && want.ipv6_cidr_block != have.ipv6_cidr_block;
        let keeps_block = have.ipv6_native == Some(true) || extra.address_user.is_some();
        match edit.call {
            // A subnet has room for one range, so the next reconcile adds the new one.
            Call::Ipv6Block if extra.association.is_some() => remove_ipv6_block(aws, state).await,
            Call::Ipv6Block => {
                let range = want.ipv6_cidr_block.clone();
                let request = aws.ec2().associate_subnet_cidr_block().subnet_id(id).set_ipv6_cidr_block(range);
                done(call!(aws, "ec2:AssociateSubnetCidrBlock", request))
            }
            // AWS associates a range in the background, and refuses these settings until it has.
            _ if needs_block && block_is_new && !keeps_block => {
                Ok(Outcome::Pending("waiting for the subnet's IPv6 range".into()))
            }
            call => modify(aws, state, call, is_on(want, call)).await,
        }
    }

    tagging!();

    async fn delete(aws: &Caller<'_>, state: &State<Self>) -> Answer<()> {
        call!(aws, "ec2:DeleteSubnet", aws.ec2().delete_subnet().subnet_id(&state.id)).map(drop)
    }

    async fn list(aws: &Caller<'_>) -> Answer<Vec<Listed>> {
        super::list(aws, |subnet: &sdk::Subnet| subnet.default_for_az == Some(true)).await
    }
}

fn reading_of(aws: &Caller<'_>, id: String, tags: Tags, subnet: &sdk::Subnet) -> Reading<Subnet> {
    fn state_of(block: &sdk::SubnetIpv6CidrBlockAssociation) -> Option<&str> {
        Some(block.ipv6_cidr_block_state()?.state()?.as_str())
    }
    let blocks = subnet.ipv6_cidr_block_association_set();
    let ipv6 = blocks.iter().find(|block| super::is_associated(state_of(block)));
    let names = subnet.private_dns_name_options_on_launch();
    let have = Parameters {
        common: Default::default(),
        vpc_id: subnet.vpc_id.clone().unwrap_or_default(),
        cidr_block: subnet.cidr_block.clone().filter(|block| !block.is_empty()),
        availability_zone: subnet.availability_zone.clone(),
        availability_zone_id: subnet.availability_zone_id.clone(),
        outpost_arn: subnet.outpost_arn.clone().filter(|arn| !arn.is_empty()),
        ipv6_cidr_block: ipv6.and_then(|block| block.ipv6_cidr_block.clone()),
        ipv6_cidr_block_index: None,
        ipv6_native: Some(subnet.ipv6_native == Some(true)),
        map_public_ip_on_launch: subnet.map_public_ip_on_launch,
        assign_ipv6_address_on_creation: subnet.assign_ipv6_address_on_creation,
        enable_dns64: subnet.enable_dns64,
        private_dns_hostname_type_on_launch: names.and_then(|names| text(&names.hostname_type)),
        enable_resource_name_dns_a_record_on_launch: names.and_then(|names| names.enable_resource_name_dns_a_record),
        enable_resource_name_dns_aaaa_record_on_launch: names.and_then(|it| it.enable_resource_name_dns_aaaa_record),
    };
    let facts = Facts {
        ids: super::ids(aws, "subnet", &id, &subnet.vpc_id),
        availability_zone: have.availability_zone.clone(),
        ipv6_cidr_block: have.ipv6_cidr_block.clone(),
    };
    let phase = if subnet.state == Some(SubnetState::Pending) {
        Phase::Creating
    } else if blocks.iter().any(|block| matches!(state_of(block), Some("associating" | "disassociating"))) {
        Phase::Updating
    } else {
        Phase::Ready
    };
    let extra = Extra { association: ipv6.and_then(|block| block.association_id.clone()), ..Default::default() };
    Live { phase, ..Live::new(id, tags, have, facts) }.with(extra)
}

/// The first of the subnet's network interfaces that has an IPv6 address or prefix.
async fn address_user(aws: &Caller<'_>, id: &str) -> Answer<Option<String>> {
    let interfaces = super::interfaces(aws, vec![super::filter("subnet-id", [id])]).await?;
    let users = interfaces.into_iter().filter(|it| !it.ipv6_addresses().is_empty() || !it.ipv6_prefixes().is_empty());
    Ok(users.filter_map(|it| it.network_interface_id).min())
}

/// Whether the switch that this call sets is on.
fn is_on(spec: &Parameters, call: Call) -> bool {
    let switch = match call {
        Call::PublicIp => spec.map_public_ip_on_launch,
        Call::ARecord => spec.enable_resource_name_dns_a_record_on_launch,
        Call::AssignIpv6 => spec.assign_ipv6_address_on_creation,
        Call::Dns64 => spec.enable_dns64,
        Call::AaaaRecord => spec.enable_resource_name_dns_aaaa_record_on_launch,
        Call::HostnameType | Call::Ipv6Block => None,
    };
    switch == Some(true)
}

/// Sets one attribute, which is all that EC2 takes in a call.
async fn modify(aws: &Caller<'_>, State { want, id, .. }: &State<Subnet>, call: Call, on: bool) -> Answer<Outcome> {
    let request = aws.ec2().modify_subnet_attribute().subnet_id(id);
    let flag = AttributeBooleanValue::builder().value(on).build();
    let request = match call {
        Call::PublicIp => request.map_public_ip_on_launch(flag),
        Call::ARecord => request.enable_resource_name_dns_a_record_on_launch(flag),
        Call::AssignIpv6 => request.assign_ipv6_address_on_creation(flag),
        Call::Dns64 => request.enable_dns64(flag),
        Call::AaaaRecord => request.enable_resource_name_dns_aaaa_record_on_launch(flag),
        Call::HostnameType | Call::Ipv6Block => {
            request.set_private_dns_hostname_type_on_launch(choice(&want.private_dns_hostname_type_on_launch))
        }
    };
    done(call!(aws, "ec2:ModifySubnetAttribute", request))
}

/// Turns off only the settings that are declared, since Windlass would not turn the others on again.
async fn remove_ipv6_block(aws: &Caller<'_>, state: &State<Subnet>) -> Answer<Outcome> {
    let declared: Vec<_> =
        IPV6_SETTINGS.iter().map(|(_, call)| *call).filter(|call| is_on(&state.want, *call)).collect();
    for call in declared.iter().filter(|call| is_on(&state.have, **call)) {
        modify(aws, state, *call, false).await?;
    }
    let request = aws.ec2().disassociate_subnet_cidr_block().set_association_id(state.extra.association.clone());
    let answer = done(call!(aws, "ec2:DisassociateSubnetCidrBlock", request));
    // An address may have been taken since the read. AWS then keeps the range, and its users still need the settings.
    if answer.as_ref().is_err_and(|failure| !failure.error.unanswered) {
        for call in declared {
            modify(aws, state, call, true).await?;
        }
    }
    answer
}
