"""What the EC2 stand-in refuses, delays and rewrites."""

import pytest

from sandbox import eventually, seed
from tests.gateway.support import as_operator, refused, tag_list


@pytest.fixture
def ec2(account):
    return account.client("ec2")


@pytest.fixture
def vpc(ec2):
    return ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]


@pytest.fixture
def subnet(ec2, vpc):
    return ec2.create_subnet(VpcId=vpc, CidrBlock="10.0.0.0/24")["Subnet"]["SubnetId"]


@pytest.fixture
def internet(ec2, vpc):
    made = ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
    ec2.attach_internet_gateway(InternetGatewayId=made, VpcId=vpc)
    return made


def group(ec2, vpc, name):
    return ec2.create_security_group(GroupName=name, Description=name, VpcId=vpc)["GroupId"]


def nat(ec2, gateway):
    return ec2.describe_nat_gateways(NatGatewayIds=[gateway])["NatGateways"][0]


def test_ranges_are_rewritten_and_checked(ec2, vpc, subnet):
    assert ec2.create_vpc(CidrBlock="10.1.2.3/16")["Vpc"]["CidrBlock"] == "10.1.0.0/16"
    with refused("InvalidSubnet.Conflict"):
        ec2.create_subnet(VpcId=vpc, CidrBlock="10.0.0.0/20")
    with refused("InvalidSubnet.Range"):
        ec2.create_subnet(VpcId=vpc, CidrBlock="10.0.1.0/29")
    with refused("CidrConflict"):
        ec2.associate_vpc_cidr_block(VpcId=vpc, CidrBlock="10.0.128.0/17")
    with refused("DependencyViolation"):
        ec2.delete_vpc(VpcId=vpc)


def test_tag_filters_take_wildcards(ec2, vpc):
    def found(value):
        return len(ec2.describe_vpcs(Filters=[{"Name": "tag:a", "Values": [value]}])["Vpcs"])

    ec2.create_tags(Resources=[vpc], Tags=tag_list({"a": "x/y.z"}))
    assert [found(each) for each in ("*/y.z", "x/?.z", "y.z", r"\*/y.z")] == [1, 1, 0, 0]
    with refused("InvalidParameterValue"):
        ec2.describe_vpcs(Filters=[{"Name": "colour", "Values": ["red"]}])


def test_a_client_token_gives_the_first_result(ec2, vpc, account):
    first, again = (ec2.create_route_table(VpcId=vpc, ClientToken="t") for _ in range(2))
    assert first["RouteTable"] == again["RouteTable"]
    with refused("IdempotentParameterMismatch"):
        ec2.create_route_table(VpcId=seed.default_vpc(account), ClientToken="t")


def test_the_operators_reads_miss_new_ids_for_a_while(ec2, account):
    operator = as_operator(account, "ec2")
    account.configure(lag_seconds=60)
    vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    table = operator.create_route_table(VpcId=vpc)["RouteTable"]["RouteTableId"]
    with refused("InvalidVpcID.NotFound"):
        operator.describe_vpcs(VpcIds=[vpc])
    with refused("InvalidRouteTableID.NotFound"):
        operator.describe_route_tables(RouteTableIds=[table])
    account.configure(lag_seconds=0)
    assert operator.describe_vpcs(VpcIds=[vpc])["Vpcs"]


def test_a_nat_gateway_holds_its_address_subnet_and_gateway(ec2, vpc, subnet, internet):
    address = ec2.allocate_address()["AllocationId"]
    made = ec2.create_nat_gateway(SubnetId=subnet, AllocationId=address)["NatGateway"]
    gateway, table = made["NatGatewayId"], ec2.create_route_table(VpcId=vpc)["RouteTable"]
    assert made["State"] == "pending"
    route = {"RouteTableId": table["RouteTableId"], "DestinationCidrBlock": "0.0.0.0/0"}
    ec2.create_route(**route, NatGatewayId=gateway)
    with refused("RouteAlreadyExists"):
        ec2.create_route(**route, GatewayId=internet)
    with refused("InvalidIPAddress.InUse"):
        ec2.release_address(AllocationId=address)
    with refused("DependencyViolation"):
        ec2.delete_subnet(SubnetId=subnet)
    with refused("DependencyViolation"):
        ec2.detach_internet_gateway(InternetGatewayId=internet, VpcId=vpc)

    ec2.delete_nat_gateway(NatGatewayId=gateway)
    assert nat(ec2, gateway)["State"] == "deleted"
    [table] = ec2.describe_route_tables(RouteTableIds=[table["RouteTableId"]])["RouteTables"]
    states = [(each["Origin"], each["State"]) for each in table["Routes"]]
    assert states == [("CreateRouteTable", "active"), ("CreateRoute", "blackhole")]
    ec2.release_address(AllocationId=address)


def test_a_public_nat_gateway_without_an_internet_gateway_fails_later(ec2, subnet):
    address = ec2.allocate_address()["AllocationId"]
    made = ec2.create_nat_gateway(SubnetId=subnet, AllocationId=address)["NatGateway"]
    eventually(lambda: nat(ec2, made["NatGatewayId"])["State"], equals="failed")
    assert nat(ec2, made["NatGatewayId"])["FailureCode"] == "Gateway.NotAttached"


def test_rules_have_ids_and_keep_their_peer_in_use(ec2, vpc):
    one, other = group(ec2, vpc, "one"), group(ec2, vpc, "other")
    ssh = {"IpProtocol": "6", "FromPort": 22, "ToPort": 22}
    allow = {"GroupId": one, "IpPermissions": [ssh | {"UserIdGroupPairs": [{"GroupId": other}]}]}
    [rule] = ec2.authorize_security_group_ingress(**allow)["SecurityGroupRules"]
    rule_id = rule["SecurityGroupRuleId"]
    assert rule["IpProtocol"] == "tcp"
    with refused("InvalidPermission.Duplicate"):
        ec2.authorize_security_group_ingress(**allow)
    with refused("DependencyViolation"):
        ec2.delete_security_group(GroupId=other)
    update = {"SecurityGroupRuleId": rule_id, "SecurityGroupRule": ssh | {"CidrIpv4": "1.0.0.0/8"}}
    with refused("InvalidParameterValue"):
        ec2.modify_security_group_rules(GroupId=one, SecurityGroupRules=[update])
    ec2.revoke_security_group_ingress(GroupId=one, SecurityGroupRuleIds=[rule_id])
    ec2.delete_security_group(GroupId=other)


def test_a_load_balancer_keeps_its_groups_and_subnets_in_use(ec2, account, make):
    used = seed.security_group(account)
    make.balancer(SecurityGroups=[used])
    with refused("DependencyViolation"):
        ec2.delete_security_group(GroupId=used)
    with refused("DependencyViolation"):
        ec2.delete_subnet(SubnetId=make.subnets[0])


def test_a_template_version_comes_back_as_given_and_is_not_the_default(ec2):
    name = {"LaunchTemplateName": "nodes"}
    data = {
        "NetworkInterfaces": [{"DeviceIndex": 0, "InterfaceType": "efa", "Groups": ["sg-1"]}],
        "TagSpecifications": [{"ResourceType": "volume", "Tags": tag_list({"a": ""})}],
        "Monitoring": {"Enabled": False},
    }
    ec2.create_launch_template(**name, LaunchTemplateData={"KeyName": "old"})
    ec2.create_launch_template_version(**name, LaunchTemplateData=data)
    reply = ec2.describe_launch_template_versions(**name, Versions=["$Latest"])
    [version] = reply["LaunchTemplateVersions"]
    assert (version["LaunchTemplateData"], version["DefaultVersion"]) == (data, False)
    with refused("InvalidLaunchTemplateId.VersionNotFound"):
        ec2.modify_launch_template(**name, DefaultVersion="3")
    with refused("InvalidUserData.Malformed"):
        ec2.create_launch_template_version(**name, LaunchTemplateData={"UserData": "#!/bin/sh"})
