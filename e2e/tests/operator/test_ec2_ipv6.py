"""Subnets that take a /64 of their VPC's range, and the routes that go with them."""

from ipaddress import ip_network

from tests.commands.conftest import person
from tests.operator.kinds.ec2 import ROUTE_TABLE, SUBNET
from tests.operator.kinds.ec2.route_table import routes_in
from tests.operator.kinds.ec2.site import site_of
from tests.operator.manifests import (
    come_up,
    fact,
    go_together,
    ref,
    subnet,
    typed,
    vpc,
    warnings,
    written,
)
from tests.operator.tenant import merged, unique

__all__ = ["person"]

SETTINGS = {
    "assignIpv6AddressOnCreation": True,
    "enableDns64": True,
    "enableResourceNameDnsAaaaRecordOnLaunch": True,
}


def nth(block, index):
    return str(list(ip_network(block).subnets(new_prefix=64))[index])


def ipv6_of(account, name):
    found = SUBNET.snapshot(account, name)
    return found["ipv6"], {key: found[key] for key in SETTINGS}


def test_a_new_dual_stack_network_is_planned_comes_up_and_goes(tenant, person):
    account, network = tenant.account, vpc(tenant, amazonProvidedIpv6CidrBlock=True)
    inside = {"vpcIdRef": ref(network)}
    both = subnet(tenant, network, 1, ipv6CidrBlockIndex=17, **SETTINGS)
    only = written(tenant, "Subnet", "only", ipv6Native=True, ipv6CidrBlockIndex=0, **inside)
    out = written(tenant, "EgressOnlyInternetGateway", "out", **inside)
    nat = written(tenant, "NATGateway", "nat", subnetIdRef=ref(both), connectivityType="private")
    routes = [
        {"destination": "::/0", "targetRef": typed(out)},
        {"destination": "64:FF9B:0::/96", "targetRef": typed(nat)},
    ]
    table = written(tenant, "RouteTable", "v6", routes=routes, subnetIdRefs=[ref(only)], **inside)
    objects = [table, nat, out, only, both, network]

    plan = person.plan([each.manifest for each in objects], exits=2)
    assert len(plan.doing("create")) == len(objects)
    assert plan.changes("Subnet", both.name)["ipv6CidrBlock"] == (
        None,
        "(/64 number 17 of the VPC's range, known after apply)",
    )
    assert not any(each.get("widensAccess") for each in plan.entries["RouteTable", "v6"]["changes"])

    come_up(*objects)
    block = fact(network, "ipv6CidrBlock")
    assert ipv6_of(account, both.name) == ([nth(block, 17)], SETTINGS)
    assert fact(only, "ipv6CidrBlock") == nth(block, 0)
    assert "CidrBlock" not in SUBNET.item(account, only.name)
    found = routes_in(ROUTE_TABLE.item(account, table.name))
    assert found == {"::/0": fact(out), "64:ff9b::/96": fact(nat)}
    person.plan([each.manifest for each in objects], exits=0)

    only.declare(ipv6CidrBlockIndex=256).stalled("InvalidSpec", saying="index below 256")
    assert SUBNET.snapshot(account, only.name)["ipv6"] == [nth(block, 0)]
    go_together(*objects)
    assert [call for call in account.writes() if call.error] == []


def test_a_subnet_waits_for_the_range_that_its_vpc_gets_later(tenant, person):
    account, network = tenant.account, vpc(tenant)
    old = subnet(tenant, network, 1)
    come_up(network, old)
    by_id = {"vpcId": fact(network), "cidrBlock": "10.0.2.0/24"}
    new = written(tenant, "Subnet", "new", ipv6CidrBlockIndex=2, **by_id)
    numbered = {"ipv6CidrBlockIndex": 1} | SETTINGS

    edits = {old: numbered, new: {}, network: {"amazonProvidedIpv6CidrBlock": True}}
    edited = [merged(it.manifest, {"spec": {"forProvider": edit}}) for it, edit in edits.items()]
    plan = person.plan(edited, exits=2)
    assert plan.doing("update") == {("VPC", network.name), ("Subnet", old.name)}
    assert plan.doing("create") == {("Subnet", new.name)}
    for each in (old, new):
        assert "known after apply" in plan.changes("Subnet", each.name)["ipv6CidrBlock"][1]

    mark = account.mark()
    for each in (old.declare(**numbered), new.apply()):
        each.wait("Reconciling", saying="to have an IPv6 range")
    assert account.writes(mark) == []
    block = fact(network.declare(**edits[network]).ready(), "ipv6CidrBlock")
    assert fact(new.ready(), "ipv6CidrBlock") == nth(block, 2)
    assert ipv6_of(account, old.ready().name) == ([nth(block, 1)], SETTINGS)
    assert [call for call in account.writes() if call.error] == []

    network.declare(amazonProvidedIpv6CidrBlock=None).wait("Reconciling", saying="InUse")
    old.declare(**dict.fromkeys(numbered))
    new.declare(ipv6CidrBlockIndex=None)
    assert "ipv6CidrBlock" not in network.ready().status["atProvider"]
    assert warnings(tenant) == []


def test_a_range_that_aws_keeps_has_its_settings_turned_on_again(tenant):
    account, name = tenant.account, unique()
    site_of(account, name).ipv6_block(1)
    it = tenant.make(SUBNET, name, ipv6CidrBlockIndex=1, **SETTINGS).ready()
    with account.fail("InvalidCidrBlock.InUse", 400, operation="DisassociateSubnetCidrBlock"):
        it.declare(ipv6CidrBlockIndex=2).stalled("RefusedByCloud", saying="InvalidCidrBlock.InUse")
        it.pause()
    assert ipv6_of(account, name) == (["ipv6-1"], SETTINGS)


def test_a_range_with_addresses_in_use_is_left_alone_until_they_are_free(tenant, person):
    account, network = tenant.account, vpc(tenant, amazonProvidedIpv6CidrBlock=True)
    it = subnet(tenant, network, 1, ipv6CidrBlockIndex=1, **SETTINGS)
    come_up(network, it)
    edits = {it: {"ipv6CidrBlockIndex": 2}, network: {"amazonProvidedIpv6CidrBlock": False}}
    for each, edit in edits.items():
        plan = person.plan([merged(each.manifest, {"spec": {"forProvider": edit}})], exits=2)
        assert plan.marked("destructive") == {field.removesuffix("Index") for field in edit}

    ec2, block = account.client("ec2"), fact(network, "ipv6CidrBlock")
    made = ec2.create_network_interface(SubnetId=fact(it))["NetworkInterface"]
    interface = {"NetworkInterfaceId": made["NetworkInterfaceId"]}
    ec2.assign_ipv6_addresses(**interface, Ipv6Addresses=[str(ip_network(nth(block, 1))[16])])
    mark = account.mark()
    it.declare(**edits[it]).wait("Reconciling", saying=made["NetworkInterfaceId"])
    assert account.writes(mark) == []

    ec2.delete_network_interface(**interface)
    assert ipv6_of(account, it.ready().name) == ([nth(block, 2)], SETTINGS)
