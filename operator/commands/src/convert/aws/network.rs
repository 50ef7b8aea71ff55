//! VPCs and what is in them.

use serde_json::{Value, json};

use super::common::{Converter, becomes, check_complete, part_of, used_by};
use crate::convert::fields::Fields;
use crate::convert::input::Link;

pub const VPC: &str = "ec2.VPC";
pub const SUBNET: &str = "ec2.Subnet";
pub const GROUP: &str = "ec2.SecurityGroup";
pub const TABLE: &str = "ec2.RouteTable";
const EGRESS_ONLY: &str = "ec2.EgressOnlyInternetGateway";

pub const KINDS: &[Converter] = &[
    becomes(VPC, "VPC", vpc).late_init(&[
        "instanceTenancy=default",
        "enableDnsSupport=true",
        "enableNetworkAddressUsageMetrics=false",
        "assignGeneratedIpv6CidrBlock=false",
        "ipv6CidrBlockNetworkBorderGroup",
        "ipv6NetmaskLength=0",
        "enableClassiclink=false",
        "enableClassiclinkDnsSupport=false",
    ]),
    part_of("ec2.VPCIPv4CidrBlockAssociation", "vpcId", VPC),
    becomes(SUBNET, "Subnet", subnet).late_init(&[
        "privateDnsHostnameTypeOnLaunch=ip-name",
        "mapPublicIpOnLaunch=false",
        "assignIpv6AddressOnCreation=false",
        "enableDns64=false",
        "enableLniAtDeviceIndex=0",
        "enableResourceNameDnsARecordOnLaunch=false",
        "enableResourceNameDnsAaaaRecordOnLaunch=false",
        "ipv6Native=false",
        "mapCustomerOwnedIpOnLaunch=false",
    ]),
    becomes("ec2.InternetGateway", "InternetGateway", |gateway| gateway.link("vpcId", VPC, "vpcId")),
    becomes(EGRESS_ONLY, "EgressOnlyInternetGateway", |gateway| gateway.link("vpcId", VPC, "vpcId")),
    becomes("ec2.NATGateway", "NATGateway", nat_gateway).late_init(&[
        "connectivityType=public",
        "availabilityMode=zonal",
        "privateIp",
        "vpcId",
        "secondaryPrivateIpAddressCount=0",
    ]),
    used_by("ec2.EIP", "ec2.NATGateway").late_init(&[
        "domain=vpc",
        "vpc=true",
        "publicIpv4Pool=amazon",
        "networkBorderGroup",
        "networkInterface",
    ]),
    becomes(TABLE, "RouteTable", route_table),
    part_of("ec2.Route", "routeTableId", TABLE),
    part_of("ec2.RouteTableAssociation", "routeTableId", TABLE),
    becomes(GROUP, "SecurityGroup", security_group).late_init(&["description=Managed by Terraform"]),
    becomes("ec2.SecurityGroupRule", "SecurityGroupRule", multi_peer_rule).late_init(&["self=false"]),
    becomes("ec2.SecurityGroupIngressRule", "SecurityGroupRule", |rule| single_peer_rule(rule, "ingress")),
    becomes("ec2.SecurityGroupEgressRule", "SecurityGroupRule", |rule| single_peer_rule(rule, "egress")),
];

fn vpc(vpc: &mut Fields) {
    vpc.keep(&["cidrBlock", "instanceTenancy", "enableDnsHostnames", "enableDnsSupport"]);
    vpc.rename(&[("assignGeneratedIpv6CidrBlock", "amazonProvidedIpv6CidrBlock")]);
    vpc.fold("ec2.VPCIPv4CidrBlockAssociation", &["secondaryCidrBlocks"], |block| {
        block.set("secondaryCidrBlocks", block.take_text("cidrBlock").map(|range| [range]));
    });
}

fn subnet(subnet: &mut Fields) {
    subnet.link("vpcId", VPC, "vpcId");
    subnet.keep(&["cidrBlock", "ipv6CidrBlock", "mapPublicIpOnLaunch", "assignIpv6AddressOnCreation"]);
    subnet.keep(&["outpostArn", "ipv6Native", "enableDns64", "privateDnsHostnameTypeOnLaunch"]);
    subnet.keep(&["enableResourceNameDnsARecordOnLaunch", "enableResourceNameDnsAaaaRecordOnLaunch"]);
    // Crossplane late-initializes the zone's name from its id, but never the id from the name.
    if subnet.has("availabilityZoneId") {
        subnet.ignore(&["availabilityZone"]);
    }
    subnet.keep(&["availabilityZone", "availabilityZoneId"]);
}

fn nat_gateway(gateway: &mut Fields) {
    gateway.link("subnetId", SUBNET, "subnetId");
    gateway.keep(&["connectivityType"]);
    match gateway.resolve("allocationId", "ec2.EIP", true) {
        None => {}
        Some(Link::Value(id)) => gateway.set("allocationId", id),
        // Without an id there is no address yet, and Windlass allocates one with the gateway.
        Some(Link::Object(address, id)) => {
            let tags = gateway.embed(address).take("tags");
            match id.as_str().or(address.external_name()) {
                Some(id) => {
                    gateway.set("allocationId", id);
                    let remark = "the NATGateway keeps using it, leaves its tags as they are, and never releases it";
                    address.note("", remark);
                    address.is_left_alone.set(true);
                }
                None => gateway.set("addressTags", tags),
            }
        }
        Some(_) => gateway.lose("allocationId", "its EIP is not in the input. Convert them together"),
    }
}

fn route_table(table: &mut Fields) {
    table.link("vpcId", VPC, "vpcId");
    table.fold("ec2.Route", &["routes"], |route| {
        for field in ["destinationCidrBlock", "destinationIpv6CidrBlock", "destinationPrefixListId"] {
            route.rename(&[(field, "destination")]);
        }
        for (field, kind) in [("natGatewayId", "ec2.NATGateway"), ("egressOnlyGatewayId", EGRESS_ONLY)] {
            route.link(field, kind, "target");
            if route.out.get("targetRef").is_some_and(|target| target["kind"].is_null()) {
                route.set("targetRef.kind", kind.strip_prefix("ec2."));
            }
        }
        route.link("gatewayId", "ec2.InternetGateway", "target");
        for (field, kind) in [
            ("networkInterfaceId", "ec2.NetworkInterface"),
            ("transitGatewayId", "ec2.TransitGateway"),
            ("vpcEndpointId", "ec2.VPCEndpoint"),
            ("vpcPeeringConnectionId", "ec2.VPCPeeringConnection"),
        ] {
            route.refer(field, kind, "target");
        }
        // Crossplane late-initializes `instanceId` from the network interface.
        if route.has("networkInterfaceId") {
            route.ignore(&["instanceId"]);
        }
        route.out = json!({"routes": [route.out]});
    });
    check_complete(table, &["routes"], "route");
    table.fold("ec2.RouteTableAssociation", &["subnetIds", "subnetIdRefs"], |association| {
        association.add("subnetId", association.resolve("subnetId", SUBNET, false), "subnetIds");
    });
}

/// Its rules stay objects of their own, so that those which are not in the input are left alone.
fn security_group(group: &mut Fields) {
    group.link("vpcId", VPC, "vpcId");
    group.keep(&["name", "description"]);
    group.ignore(&["revokeRulesOnDelete"]);
    // Terraform removes a new group's default rule, which allows all egress.
    if group.source.external_name().is_none() && !group.source.is_live() {
        group.set("egress", json!([]));
    }
}

fn traffic(rule: &mut Fields, protocol: &str) {
    let protocol =
        rule.take_text(protocol).map(|given| if given == "-1" { "all".into() } else { given.to_lowercase() });
    match protocol.as_deref() {
        Some("tcp" | "udp" | "icmp" | "icmpv6" | "6" | "17" | "1" | "58") => rule.keep(&["fromPort", "toPort"]),
        _ => rule.ignore(&["fromPort", "toPort"]),
    }
    rule.set("protocol", protocol);
    rule.keep(&["description"]);
    rule.link("securityGroupId", GROUP, "securityGroupId");
}

fn single_peer_rule(rule: &mut Fields, side: &str) {
    traffic(rule, "ipProtocol");
    rule.set("type", side);
    rule.rename(&[("cidrIpv4", "cidrBlock"), ("cidrIpv6", "cidrBlock"), ("prefixListId", "prefixListId")]);
    rule.link("referencedSecurityGroupId", GROUP, "peer");
}

/// EC2 keeps one rule for each range, so this becomes several objects. Terraform's id is not one of EC2's.
fn multi_peer_rule(rule: &mut Fields) {
    traffic(rule, "protocol");
    rule.keep(&["type"]);
    let common = std::mem::replace(&mut rule.out, json!({}));
    rule.link("sourceSecurityGroupId", GROUP, "peer");
    if rule.take_flag("self") == Some(true) {
        ["", "Ref", "Selector"]
            .iter()
            .for_each(|end| rule.set(&format!("peer{end}"), &common[format!("securityGroupId{end}")]));
    }
    let peer = Some(std::mem::replace(&mut rule.out, common)).filter(|peer| *peer != json!({}));
    for (from, to) in [("cidrBlocks", "cidrBlock"), ("ipv6CidrBlocks", "cidrBlock"), ("prefixListIds", "prefixListId")]
    {
        let values = if rule.peek(from).is_array() { rule.take(from) } else { &Value::Null };
        rule.variants.extend(values.as_array().into_iter().flatten().map(|value| json!({to: value})));
    }
    rule.variants.extend(peer);
    let id = rule.source.observed("securityGroupRuleId").as_str().filter(|_| rule.variants.len() == 1);
    rule.external_name = Some(id.unwrap_or_default().into());
    if rule.source.is_live() && id.is_none_or(str::is_empty) {
        let problem = "the ids of its rules in EC2 are not known. Use windlass import securitygrouprule with each id in its place";
        rule.source.lose("", problem);
    }
}
