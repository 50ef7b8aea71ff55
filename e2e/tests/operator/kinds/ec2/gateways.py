from typing import ClassVar

from sandbox import eventually
from tests.operator.kinds.base import TAG_QUOTAS, Drift, Field, Listing
from tests.operator.kinds.ec2.base import Ec2Kind, case, only, tag_list, tags_in
from tests.operator.kinds.ec2.site import site_of
from tests.operator.tenant import OWNER


class InternetGateway(Ec2Kind):
    kind = noun = "InternetGateway"
    listings = (
        Listing(
            "InternetGateway",
            "ec2",
            "describe_internet_gateways",
            "InternetGateways[].InternetGatewayId",
        ),
    )
    holds_data = False
    nothing_to_lose = "a gateway has only its attachment and tags"
    quotas: ClassVar = TAG_QUOTAS

    def __init__(self):
        super().__init__()
        self.fields = {"vpcId": self.attachment}

    def needs(self, site):
        return {"vpcId": site.vpc()}

    def extras(self, site):
        return {}

    def edit(self, account, name):
        return {"vpcId": site_of(account, name).vpc("other")}

    def make(self, site):
        made = site.ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
        site.ec2.attach_internet_gateway(InternetGatewayId=made, VpcId=site.vpc())
        return made

    def content(self, site, item):
        return {"vpcs": [each["VpcId"] for each in item["Attachments"]]}

    def detach(self, account, name):
        ec2, item = account.client("ec2"), self.item(account, name)
        for each in item["Attachments"]:
            ec2.detach_internet_gateway(InternetGatewayId=item[self.id_field], VpcId=each["VpcId"])

    def destroy(self, account, name):
        self.delete_after(lambda: self.detach(account, name), account, name)

    def attachment(self, account, name):
        first = self.least(account, name)["vpcId"]
        return case(
            self,
            account,
            "vpcId",
            ({"vpcId": first}, {"vpcs": ["vpc"]}),
            (self.edit(account, name), {"vpcs": ["other"]}),
            lambda name: self.detach(account, name),
            {"vpcs": ["vpc"]},
        )


class EgressOnlyGateway(Ec2Kind):
    kind = noun = "EgressOnlyInternetGateway"
    listings = (
        Listing(kind, "ec2", "describe_egress_only_internet_gateways", f"{noun}s[].{noun}Id"),
    )
    holds_data = False
    nothing_to_lose = "Windlass changes nothing but the tags of a gateway"
    quotas: ClassVar = TAG_QUOTAS

    def needs(self, site):
        return {"vpcId": site.vpc()}

    def extras(self, site):
        return {}

    def edit(self, account, name):
        return {}

    def make(self, site):
        reply = site.ec2.create_egress_only_internet_gateway(VpcId=site.vpc())
        return reply[self.noun][self.id_field]

    def content(self, site, item):
        return {"vpcs": [each["VpcId"] for each in item["Attachments"]]}

    def platform_drifts(self, account, objects):
        drift = Drift(
            "tags", lambda: self.tags(account, "prod"), lambda: self.set_tags(account, "prod", {})
        )
        return {(self.kind, "prod"): drift}


class NatGateway(Ec2Kind):
    kind, noun = "NATGateway", "NatGateway"
    listings = (
        Listing(
            "NATGateway",
            "ec2",
            "describe_nat_gateways",
            "NatGateways[?State != 'deleted'].NatGatewayId",
        ),
        Listing("address", "ec2", "describe_addresses", "Addresses[].AllocationId"),
    )
    holds_data = False
    nothing_to_lose = "Windlass changes nothing but the tags of a gateway and of its address"
    quotas: ClassVar = TAG_QUOTAS | {"addressTags": 50, "addressTags.*": 256}
    chosen_at_creation = ("allocationId",)

    def __init__(self):
        super().__init__()
        self.fields = {"addressTags": self.address_tags}

    def address_tags(self, account, name):
        ec2 = account.client("ec2")

        def allocation(name):
            return [self.item(account, name)["NatGatewayAddresses"][0]["AllocationId"]]

        def read(name):
            [address] = ec2.describe_addresses(AllocationIds=allocation(name))["Addresses"]
            inherited = tags_in(self.item(account, name))
            return dict(tags_in(address).items() - inherited.items())

        def tamper(name):
            ec2.create_tags(Resources=allocation(name), Tags=tag_list({"Name": "x", "stray": "y"}))

        first, second = {"Name": "egress", "old": ""}, {"Name": "out"}
        steps = [({"addressTags": tags}, tags) for tags in (first, second)]
        return Field("addressTags", *steps, read, tamper, {})

    def needs(self, site):
        site.internet_gateway()
        return {"subnetId": site.subnet()}

    def extras(self, site):
        return {"connectivityType": "public"}

    def edit(self, account, name):
        return {}

    def make(self, site):
        subnet, address = self.needs(site)["subnetId"], site.ec2.allocate_address()["AllocationId"]
        reply = site.ec2.create_nat_gateway(SubnetId=subnet, AllocationId=address)
        self._reach(site.account, reply["NatGateway"]["NatGatewayId"], "available")
        return reply["NatGateway"]["NatGatewayId"]

    def content(self, site, item):
        return {
            "subnet": item["SubnetId"],
            "connectivity": item["ConnectivityType"],
            "state": item["State"],
            "public": ["PublicIp" in each for each in item["NatGatewayAddresses"]],
        }

    def everything(self, account):
        """AWS goes on showing the deleted ones."""
        return [each for each in super().everything(account) if each["State"] != "deleted"]

    def addresses(self, account):
        """Those that Windlass allocated."""
        return account.client("ec2").describe_addresses(Filters=only("tag-key", OWNER))["Addresses"]

    def inventory(self, account):
        gateways = self.everything(account)
        used = {each.get("AllocationId") for g in gateways for each in g["NatGatewayAddresses"]}
        spare = {each["AllocationId"] for each in self.addresses(account)} - used
        return sorted([*super().inventory(account), *spare])

    def destroy(self, account, name):
        gateway = self.id(account, name)
        account.client("ec2").delete_nat_gateway(NatGatewayId=gateway)
        self._reach(account, gateway, "deleted")

    def _reach(self, account, gateway, state):
        def present():
            reply = account.client("ec2").describe_nat_gateways(NatGatewayIds=[gateway])
            return reply["NatGateways"][0]["State"]

        eventually(present, equals=state)


INTERNET_GATEWAY, NAT_GATEWAY = InternetGateway(), NatGateway()
EGRESS_ONLY_GATEWAY = EgressOnlyGateway()
