"""What one object refers to. Each object has a VPC to itself, so no two ever clash."""

import json
from functools import cached_property
from ipaddress import ip_network

from tests.operator.tenant import REGION

IMAGE = "ami-12345678"
_SITES = {}


def site_of(account, name):
    return _SITES.setdefault((account.id, name), Site(account, name))


class Site:
    """Makes each thing when it is first asked for."""

    def __init__(self, account, name):
        self.account, self.name = account, name
        self._ids = {}

    @cached_property
    def ec2(self):
        return self.account.client("ec2")

    def vpc(self, label="vpc"):
        def make():
            reply = self.ec2.create_vpc(CidrBlock="10.0.0.0/16", AmazonProvidedIpv6CidrBlock=True)
            block = reply["Vpc"]["Ipv6CidrBlockAssociationSet"][0]["Ipv6CidrBlock"]
            self._ids[f"{label}-ipv6"] = block
            return reply["Vpc"]["VpcId"]

        return self._once(label, make)

    def ipv6_block(self, number):
        self.vpc()
        blocks = list(ip_network(self._ids["vpc-ipv6"]).subnets(new_prefix=64))
        return self._once(f"ipv6-{number}", lambda: str(blocks[number]))

    def subnet(self, zone="a"):
        def make():
            block = f"10.0.{'abc'.index(zone)}.0/24"
            reply = self.ec2.create_subnet(
                VpcId=self.vpc(), CidrBlock=block, AvailabilityZone=REGION + zone
            )
            return reply["Subnet"]["SubnetId"]

        return self._once(f"subnet-{zone}", make)

    def internet_gateway(self):
        def make():
            made = self.ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
            self.ec2.attach_internet_gateway(InternetGatewayId=made, VpcId=self.vpc())
            return made

        return self._once("internet", make)

    def interface(self):
        def make():
            reply = self.ec2.create_network_interface(SubnetId=self.subnet())
            return reply["NetworkInterface"]["NetworkInterfaceId"]

        return self._once("interface", make)

    def route_table(self):
        def make():
            return self.ec2.create_route_table(VpcId=self.vpc())["RouteTable"]["RouteTableId"]

        return self._once("table", make)

    def group(self, label="group"):
        def make():
            named = {"GroupName": f"seed-{label}", "Description": "seeded"}
            return self.ec2.create_security_group(**named, VpcId=self.vpc())["GroupId"]

        return self._once(label, make)

    def prefix_list(self):
        def make():
            reply = self.ec2.create_managed_prefix_list(
                PrefixListName=f"seed-{self.name}", MaxEntries=1, AddressFamily="IPv4"
            )
            return reply["PrefixList"]["PrefixListId"]

        return self._once("prefixes", make)

    def template(self, version=1):
        """Of a launch template with two versions, as a group's spec names it."""

        def make():
            name = {"LaunchTemplateName": f"seed-{self.name}"}
            data = {"ImageId": IMAGE, "InstanceType": "m5.large"}
            reply = self.ec2.create_launch_template(**name, LaunchTemplateData=data)
            newer = data | {"InstanceType": "m6i.large"}
            self.ec2.create_launch_template_version(**name, LaunchTemplateData=newer)
            return reply["LaunchTemplate"]["LaunchTemplateId"]

        return {"id": self._once("template", make), "version": str(version)}

    def target_group(self, label):
        def make():
            reply = self.account.client("elbv2").create_target_group(
                Name=f"seed-{self.vpc()[-8:]}-{label}", Protocol="TCP", Port=80, VpcId=self.vpc()
            )
            return reply["TargetGroups"][0]["TargetGroupArn"]

        return self._once(label, make)

    def labelled(self, value, **more):
        """With labels in place of the ids and the name, which differ from one site to the next."""
        text = json.dumps(value)
        for label, known in (self._ids | more | {"name": self.name}).items():
            text = text.replace(json.dumps(known), json.dumps(label))
        return json.loads(text)

    def _once(self, label, make):
        if label not in self._ids:
            self._ids[label] = make()
        return self._ids[label]
