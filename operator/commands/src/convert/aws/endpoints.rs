//! VPC endpoints and peering connections.

use itertools::Itertools;

use super::common::{Converter, becomes, part_of};
use super::network::{GROUP, SUBNET, TABLE};
use crate::convert::fields::Fields;
use crate::convert::links::known_value;

const ENDPOINT: &str = "ec2.VPCEndpoint";
const PEERING: &str = "ec2.VPCPeeringConnection";
/// Each kind of association, with its field and the kind that it names.
const ASSOCIATIONS: [(&str, &str, &str); 3] = [
    ("ec2.VPCEndpointRouteTableAssociation", "routeTableId", TABLE),
    ("ec2.VPCEndpointSecurityGroupAssociation", "securityGroupId", GROUP),
    ("ec2.VPCEndpointSubnetAssociation", "subnetId", SUBNET),
];

pub const KINDS: &[Converter] = &[
    becomes(ENDPOINT, "VPCEndpoint.ec2", endpoint).late_init(&[
        "autoAccept=false",
        "dnsOptions.dnsRecordIpType=service-defined",
        "dnsOptions.privateDnsOnlyForInboundResolverEndpoint=false",
        "subnetConfiguration.ipv4",
        "subnetConfiguration.ipv6",
        "subnetConfiguration.subnetId",
    ]),
    part_of(ASSOCIATIONS[0].0, "vpcEndpointId", ENDPOINT),
    part_of(ASSOCIATIONS[1].0, "vpcEndpointId", ENDPOINT),
    part_of(ASSOCIATIONS[2].0, "vpcEndpointId", ENDPOINT),
    becomes(PEERING, "VPCPeeringConnection.ec2", peering)
        .late_init(&["accepter.allowRemoteVpcDnsResolution=false", "requester.allowRemoteVpcDnsResolution=false"]),
];

fn endpoint(endpoint: &mut Fields) {
    if endpoint.source.is_live() {
        endpoint.ignore(&["autoAccept"]);
    }
    endpoint.block("dnsOptions", "dnsOptions", |dns| {
        const INBOUND: &str = "privateDnsOnlyForInboundResolverEndpoint";
        dns.keep(&["dnsRecordIpType", "privateDnsPreference", "privateDnsSpecifiedDomains"]);
        dns.set(INBOUND, dns.take_flag(INBOUND).map(|only| if only { "OnlyInboundResolver" } else { "AllResolvers" }));
    });
    for (association, field, kind) in ASSOCIATIONS {
        let list = format!("{field}s");
        endpoint.refer_all(&list, field, kind, &list);
        endpoint.fold(association, &[&list], |association| {
            // A declared list is the whole set, so a new endpoint never gets the default group.
            association.ignore(&["replaceDefaultAssociation"]);
            association.refer_each(field, kind, association.resolve(field, kind, false), &list);
        });
        keep_observed(endpoint, &list);
    }
}

/// Adds the members that the endpoint has and no association declares, such as the VPC's default security group.
fn keep_observed(endpoint: &mut Fields, list: &str) {
    let Some(declared) = endpoint.out[list].as_array() else { return };
    let observed = endpoint.source.observed(list).as_array();
    let Some(observed) = observed.filter(|_| declared.iter().all(|member| known_value(member).is_string())) else {
        return endpoint.may_be_incomplete(list);
    };
    let others = observed.iter().filter(|id| !declared.iter().map(known_value).contains(id)).collect_vec();
    if !others.is_empty() {
        endpoint.source.note("", format!("{list} also gets {}, which no object declares", others.iter().join(", ")));
        endpoint.set(list, others);
    }
}

fn peering(peering: &mut Fields) {
    // Access would widen without anybody having asked for it.
    if peering.take_flag("autoAccept") != Some(true)
        && !peering.source.is_live()
        && peering.source.external_name().is_none()
    {
        let problem = "Cloud Control accepts the connections that it creates. Set it to true. For a VPC of another \
                       account, write the object by hand with peerRoleArn";
        peering.lose("autoAccept", problem);
    }
}
