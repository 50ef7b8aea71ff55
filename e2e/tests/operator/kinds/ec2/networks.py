from typing import ClassVar

from tests.operator.kinds.base import TAG_QUOTAS, Listing, Settings
from tests.operator.kinds.ec2.base import Ec2Kind, case
from tests.operator.kinds.ec2.site import site_of
from tests.operator.tenant import REGION

ON, OFF = {"Value": True}, {"Value": False}


def associations(item, member):
    """Ids by address range."""
    return {
        each[member]: each["AssociationId"]
        for each in item.get(f"{member}AssociationSet", [])
        if each[f"{member}State"]["State"] in ("associating", "associated")
    }


class Vpc(Ec2Kind):
    kind, noun = "VPC", "Vpc"
    listings = (Listing("VPC", "ec2", "describe_vpcs", "Vpcs[].VpcId"),)
    holds_data = False
    quotas: ClassVar = TAG_QUOTAS | {"secondaryCidrBlocks": 4}

    def __init__(self):
        super().__init__()
        self.fields = {"settings": self.settings}

    def needs(self, site):
        return {"cidrBlock": "10.0.0.0/16"}

    def extras(self, site):
        return {
            "secondaryCidrBlocks": ["100.64.0.0/16"],
            "amazonProvidedIpv6CidrBlock": True,
            "instanceTenancy": "default",
            "enableDnsHostnames": True,
        }

    def edit(self, account, name):
        return {"secondaryCidrBlocks": ["100.65.0.0/16"], "enableDnsHostnames": False}

    def make(self, site):
        return site.ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]

    def content(self, site, item):
        def flag(name):
            reply = site.ec2.describe_vpc_attribute(VpcId=item["VpcId"], Attribute=f"enable{name}")
            return reply[f"Enable{name}"]["Value"]

        secondary = associations(item, "CidrBlock").keys() - {item["CidrBlock"]}
        return {
            "cidrBlock": item["CidrBlock"],
            "instanceTenancy": item["InstanceTenancy"],
            "secondaryCidrBlocks": sorted(secondary),
            "amazonProvidedIpv6CidrBlock": bool(associations(item, "Ipv6CidrBlock")),
            "enableDnsSupport": flag("DnsSupport"),
            "enableDnsHostnames": flag("DnsHostnames"),
        }

    def settings(self, account, _name):
        def tamper(name):
            ec2, item = account.client("ec2"), self.item(account, name)
            ec2.modify_vpc_attribute(VpcId=item["VpcId"], EnableDnsSupport=ON)
            ec2.modify_vpc_attribute(VpcId=item["VpcId"], EnableDnsHostnames=OFF)
            ec2.associate_vpc_cidr_block(VpcId=item["VpcId"], CidrBlock="10.9.0.0/16")
            [ipv6] = associations(item, "Ipv6CidrBlock").values()
            for each in (ipv6, associations(item, "CidrBlock")["10.2.0.0/16"]):
                ec2.disassociate_vpc_cidr_block(AssociationId=each)

        defaults = {
            "secondaryCidrBlocks": [],
            "amazonProvidedIpv6CidrBlock": False,
            "enableDnsSupport": True,
            "enableDnsHostnames": False,
        }
        first = defaults | {"secondaryCidrBlocks": ["10.1.0.0/16", "10.2.0.0/16"]}
        second = {key: not value for key, value in defaults.items()}
        second["secondaryCidrBlocks"] = ["10.2.0.0/16", "10.3.0.0/16"]
        untidy = second | {"secondaryCidrBlocks": ["10.3.0.7/16", "10.2.0.0/16"]}
        path = "secondaryCidrBlocks"
        return case(self, account, path, (first, first), (untidy, second), tamper, defaults)


class Subnet(Ec2Kind):
    kind = noun = "Subnet"
    listings = (
        Listing("Subnet", "ec2", "describe_subnets", "Subnets[].SubnetId"),
        Listing(
            "interface",
            "ec2",
            "describe_network_interfaces",
            "NetworkInterfaces[].NetworkInterfaceId",
        ),
    )
    holds_data = False
    nothing_to_lose = "ModifySubnetAttribute takes exactly one attribute in a call"
    quotas: ClassVar = TAG_QUOTAS
    chosen_at_creation = ("availabilityZone",)

    def __init__(self):
        super().__init__()
        self.fields = {"addressing": self.addressing, "ipv6CidrBlockIndex": self.numbering}

    def needs(self, site):
        return {"vpcId": site.vpc(), "cidrBlock": "10.0.32.0/19"}

    def extras(self, site):
        return {
            "availabilityZone": f"{REGION}c",
            "ipv6CidrBlock": site.ipv6_block(1),
            "mapPublicIpOnLaunch": True,
            "assignIpv6AddressOnCreation": True,
        }

    def edit(self, account, name):
        return {"mapPublicIpOnLaunch": False, "ipv6CidrBlock": site_of(account, name).ipv6_block(2)}

    def make(self, site):
        reply = site.ec2.create_subnet(VpcId=site.vpc(), CidrBlock="10.0.32.0/19")
        return reply["Subnet"]["SubnetId"]

    def content(self, site, item):
        names = item["PrivateDnsNameOptionsOnLaunch"]
        return {
            "vpc": item["VpcId"],
            "cidr": item.get("CidrBlock"),
            "zone": item["AvailabilityZone"],
            "ipv6": list(associations(item, "Ipv6CidrBlock")),
            "flags": [item["MapPublicIpOnLaunch"], item["AssignIpv6AddressOnCreation"]],
            "assignIpv6AddressOnCreation": item["AssignIpv6AddressOnCreation"],
            "enableDns64": item["EnableDns64"],
            "privateDnsHostnameTypeOnLaunch": names["HostnameType"],
            "enableResourceNameDnsARecordOnLaunch": names["EnableResourceNameDnsARecord"],
            "enableResourceNameDnsAaaaRecordOnLaunch": names["EnableResourceNameDnsAAAARecord"],
        }

    def addressing(self, account, name):
        site = site_of(account, name)

        def declared(number, is_public):
            fields = {
                "ipv6CidrBlock": site.ipv6_block(number),
                "mapPublicIpOnLaunch": is_public,
                "assignIpv6AddressOnCreation": True,
            }
            return fields, {"ipv6": [f"ipv6-{number}"], "flags": [is_public, True]}

        def tamper(name):
            item = self.item(account, name)
            subnet, [old] = item["SubnetId"], associations(item, "Ipv6CidrBlock").values()
            site.ec2.modify_subnet_attribute(SubnetId=subnet, MapPublicIpOnLaunch=OFF)
            site.ec2.modify_subnet_attribute(SubnetId=subnet, AssignIpv6AddressOnCreation=OFF)
            site.ec2.disassociate_subnet_cidr_block(AssociationId=old)
            site.ec2.associate_subnet_cidr_block(SubnetId=subnet, Ipv6CidrBlock=site.ipv6_block(3))

        first, second = declared(1, False), declared(2, True)
        defaults = {"ipv6": [], "flags": [False, False]}
        return case(self, account, "ipv6CidrBlock", first, second, tamper, defaults)

    def numbering(self, account, name):
        site = site_of(account, name)
        defaults = {
            "enableDns64": False,
            "privateDnsHostnameTypeOnLaunch": "ip-name",
            "enableResourceNameDnsARecordOnLaunch": False,
            "enableResourceNameDnsAaaaRecordOnLaunch": False,
        }
        changed = dict.fromkeys(defaults, True) | {
            "privateDnsHostnameTypeOnLaunch": "resource-name"
        }

        def declared(index, settings):
            block = site.labelled(site.ipv6_block(index))
            return settings | {"ipv6CidrBlockIndex": index}, settings | {"ipv6": [block]}

        def tamper(name):
            item = self.item(account, name)
            for attribute, value in {
                "EnableDns64": OFF,
                "PrivateDnsHostnameTypeOnLaunch": "ip-name",
                "EnableResourceNameDnsARecordOnLaunch": OFF,
                "EnableResourceNameDnsAAAARecordOnLaunch": OFF,
            }.items():
                site.ec2.modify_subnet_attribute(SubnetId=item["SubnetId"], **{attribute: value})
            [old] = associations(item, "Ipv6CidrBlock").values()
            site.ec2.disassociate_subnet_cidr_block(AssociationId=old)

        first, second = declared(0, defaults | {"enableDns64": True}), declared(255, changed)
        return case(self, account, "ipv6CidrBlock", first, second, tamper, defaults | {"ipv6": []})


VPC, SUBNET = Vpc(), Subnet()


@VPC.unmodelled_case
def address_metrics(account, name):
    ec2, flag = account.client("ec2"), "EnableNetworkAddressUsageMetrics"

    def read():
        attribute = "enableNetworkAddressUsageMetrics"
        return ec2.describe_vpc_attribute(VpcId=VPC.id(account, name), Attribute=attribute)[flag]

    return Settings(
        lambda: ec2.modify_vpc_attribute(VpcId=VPC.id(account, name), **{flag: {"Value": True}}),
        read,
        VPC.edit(account, name) | {"enableDnsHostnames": True},
    )
