"""What EKS's drivers share: seeds, waits and tags."""

import json
from abc import abstractmethod
from functools import cache

from sandbox import eventually, seed
from tests.operator.kinds.base import Kind, unless_missing
from tests.operator.tenant import OWNER, REGION

NOT_FOUND = "ResourceNotFoundException"
SEEDED = "seed-"
VERSION = "1.34"


@cache
def role(account, name="eks"):
    """The ARN of a role that fits every use."""
    services = [f"{each}.amazonaws.com" for each in ("eks", "ec2", "eks-fargate-pods", "pods.eks")]
    actions = ["sts:AssumeRole", "sts:TagSession"]
    statement = {"Effect": "Allow", "Principal": {"Service": services}, "Action": actions}
    trust = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
    reply = account.client("iam").create_role(
        RoleName=SEEDED + name, AssumeRolePolicyDocument=trust
    )
    return reply["Role"]["Arn"]


@cache
def subnets(account):
    return [subnet["SubnetId"] for subnet in seed.default_subnets(account)[:2]]


@cache
def seeded_cluster(account, name):
    """Each child gets a cluster to itself, which holds one add-on of a name and works in turns."""
    eks = account.client("eks")
    eks.create_cluster(
        name=SEEDED + name,
        version=VERSION,
        roleArn=role(account),
        resourcesVpcConfig={"subnetIds": subnets(account)},
        accessConfig={
            "authenticationMode": "API",
            "bootstrapClusterCreatorAdminPermissions": False,
        },
    )
    eventually(lambda: eks.describe_cluster(name=SEEDED + name)["cluster"]["status"] == "ACTIVE")
    return SEEDED + name


def listed(account, method, member, **params):
    pages = account.client("eks").get_paginator(method).paginate(**params)
    return [item for page in pages for item in page[member]]


def in_turn(method, **params):
    """Makes a call as soon as EKS has finished what it is doing."""
    return eventually(lambda: unless_missing(lambda: method(**params), "ResourceInUseException"))


def update(account, method, **params):
    """Makes an update, and waits until it has succeeded."""
    eks = account.client("eks")
    id_ = in_turn(getattr(eks, method), **params)["update"]["id"]
    about = {key: params[key] for key in ("nodegroupName", "addonName") if key in params}
    about["name"] = params.get("name") or params["clusterName"]
    eventually(
        lambda: eks.describe_update(updateId=id_, **about)["update"]["status"], equals="Successful"
    )


def pick(found, *keys):
    return {key: found.get(key) for key in keys}


class EksKind(Kind):
    api_version = "eks.aws.windlass.dev/v1beta1"
    not_found = (NOT_FOUND, 404)
    # The word in boto3's method names, the member of a reply, and that member's ARN.
    noun: str
    member: str
    arn_key: str
    # What a snapshot holds.
    lasting: tuple[str, ...]

    @abstractmethod
    def address(self, account, name) -> dict:
        """The parameters that name it."""

    @abstractmethod
    def by_hand(self, account, name) -> dict:
        """The parameters of a create that fits `least`."""

    def describe(self, account, name):
        describe = getattr(account.client("eks"), f"describe_{self.noun}")
        return describe(**self.address(account, name))[self.member]

    def arn(self, account, name):
        return self.describe(account, name)[self.arn_key]

    def snapshot(self, account, name):
        found = self.describe(account, name)
        tags = {key: value for key, value in found["tags"].items() if key != OWNER}
        text = json.dumps(pick(found, *self.lasting) | {"tags": tags})
        for index, subnet in enumerate(subnets(account)):
            text = text.replace(subnet, f"subnet-{index}")
        return json.loads(text.replace(account.id, "ACCOUNT").replace(name, "NAME"))

    def tags(self, account, name):
        return self.describe(account, name)["tags"]

    def set_tags(self, account, name, tags):
        eks, found = account.client("eks"), self.describe(account, name)
        if stale := [key for key in found["tags"] if key not in tags and key[:4] != "aws:"]:
            eks.untag_resource(resourceArn=found[self.arn_key], tagKeys=stale)
        if tags := {key: value for key, value in tags.items() if key[:4] != "aws:"}:
            eks.tag_resource(resourceArn=found[self.arn_key], tags=tags)

    def plant_reserved_tags(self, account, name):
        tags = {"aws:cloudformation:stack-name": "legacy"}
        account.plant_tags(self.arn(account, name), tags)
        return tags

    def create(self, account, name):
        getattr(account.client("eks"), f"create_{self.noun}")(**self.by_hand(account, name))
        eventually(lambda: self.describe(account, name).get("status", "ACTIVE"), equals="ACTIVE")

    def race(self, account, call):
        params = {k: v for k, v in call.params.items() if k not in ("tags", "clientRequestToken")}
        getattr(account.client("eks"), f"create_{self.noun}")(**params)

    def destroy(self, account, name):
        eks, address = account.client("eks"), self.address(account, name)
        old = in_turn(getattr(eks, f"delete_{self.noun}"), **address).get(self.member, {})

        # The operator may already have made another.
        def is_gone():
            present = unless_missing(lambda: self.describe(account, name), NOT_FOUND)
            return not present or present[self.arn_key] != old.get(self.arn_key)

        eventually(is_gone)


class Child(EksKind):
    """A kind that lives in a cluster."""

    naming = "derived"

    @abstractmethod
    def key(self, name) -> str:
        """What tells it from the others in its cluster."""

    @abstractmethod
    def keys_in(self, account, cluster) -> list[str]: ...

    def within(self, account, name):
        return {"region": REGION, "clusterName": seeded_cluster(account, name)}

    def external_name(self, account, name):
        return f"{SEEDED}{name}:{self.key(name)}"

    def inventory(self, account):
        found = []
        for cluster in listed(account, "list_clusters", "clusters"):
            name = cluster.removeprefix(SEEDED)
            keys = unless_missing(lambda c=cluster: self.keys_in(account, c), NOT_FOUND) or []
            found += [name if key == self.key(name) else f"{cluster}:{key}" for key in keys]
        return sorted(found)
