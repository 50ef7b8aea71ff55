"""What EC2's drivers share: finding the resource that stands for a name, and its tags."""

from abc import abstractmethod
from collections import defaultdict

from botocore import xform_name

from sandbox import eventually
from tests.operator.kinds.base import Field, Kind, unless_missing
from tests.operator.kinds.ec2.site import site_of
from tests.operator.tenant import OWNER, REGION


def tags_in(item):
    return {tag["Key"]: tag["Value"] for tag in item.get("Tags", [])}


def tag_list(tags):
    return [{"Key": key, "Value": value} for key, value in tags.items()]


def only(name, *values):
    return [{"Name": name, "Values": list(values)}]


def case(kind, account, path, first, second, tamper, finally_, without=None):
    """A Field that reads those parts of the kind's snapshot that `finally_` names."""

    def read(name):
        snapshot = kind.snapshot(account, name)
        return {key: snapshot[key] for key in finally_}

    return Field(path, first, second, read, tamper, finally_, without)


class Ec2Kind(Kind):
    api_version = "ec2.aws.windlass.dev/v1beta1"
    naming = "assigned"
    not_found = None
    # What EC2 calls it in operations and replies, and in the name of its id if that differs.
    noun: str
    id_field = ""

    def __init__(self):
        self.first_read = f"Describe{self.noun}s"
        self.create_call, self.delete_call = f"Create{self.noun}", f"Delete{self.noun}"
        self.id_field = self.id_field or f"{self.noun}Id"
        self.fields = {}
        # For each account, the names that each id has been known by, the first one first.
        self._names = defaultdict(lambda: defaultdict(list))

    @abstractmethod
    def needs(self, site) -> dict:
        """The least forProvider, without the region."""

    @abstractmethod
    def extras(self, site) -> dict:
        """What `rich` adds."""

    @abstractmethod
    def make(self, site) -> str:
        """Makes one that fits `least`, and returns its id."""

    @abstractmethod
    def content(self, site, item) -> dict:
        """The snapshot, apart from the tags."""

    def least(self, account, name):
        return {"region": REGION} | self.needs(site_of(account, name))

    def rich(self, account, name):
        extras = self.extras(site_of(account, name))
        return self.least(account, name) | extras | {"tags": {"team": "platform"}}

    def everything(self, account):
        pages = account.client("ec2").get_paginator(xform_name(self.first_read)).paginate()
        return pages.build_full_result()[f"{self.noun}s"]

    def item(self, account, name):
        """AWS's description. One that bears the name in its owner tag comes first."""
        found = [item for item, names in self._known(account) if name in names]
        assert found, f"the cloud has no {self.kind} for {name}"
        return max(found, key=lambda item: self._name_in(item) == name)

    def id(self, account, name):
        return self.item(account, name)[self.id_field]

    def external_name(self, account, name):
        return self.id(account, name)

    def inventory(self, account):
        listed = []
        for item, (name, *_) in self._known(account):
            listed.append(item[self.id_field] if name in listed else name)
        return sorted(listed)

    def snapshot(self, account, name):
        site, item = site_of(account, name), self.item(account, name)
        tags = {key: value for key, value in tags_in(item).items() if key != OWNER}
        return site.labelled(self.content(site, item)) | {"tags": tags}

    def tags(self, account, name):
        return tags_in(self.item(account, name))

    def set_tags(self, account, name, tags):
        ec2, item = account.client("ec2"), self.item(account, name)
        resources, present = [item[self.id_field]], tags_in(item)
        if stale := [key for key in present if key not in tags and not key.startswith("aws:")]:
            ec2.delete_tags(Resources=resources, Tags=[{"Key": key} for key in stale])
        if fresh := dict(tags.items() - present.items()):
            ec2.create_tags(Resources=resources, Tags=tag_list(fresh))

    def create(self, account, name):
        self.remember(account, name, self.make(site_of(account, name)))

    def race(self, account, call):
        raise AssertionError("nobody can take an id that does not exist yet")

    def destroy(self, account, name):
        self.delete_after(lambda: None, account, name)

    def delete_after(self, prepare, account, name):
        """Tries again if the operator undoes the preparation first."""
        delete = getattr(account.client("ec2"), xform_name(self.delete_call))
        target = {self.id_field: self.id(account, name)}

        def deleted():
            prepare()
            return unless_missing(lambda: delete(**target), "DependencyViolation")

        eventually(deleted, what=f"the deletion of {target}")

    def remember(self, account, name, resource_id):
        names = self._names[account.id][resource_id]
        if name and name not in names:
            names.append(name)
        return names

    def _name_in(self, item):
        return tags_in(item).get(OWNER, "").rpartition("/")[2]

    def _known(self, account):
        """Each with its names. What has none was seeded, or made by AWS."""
        for item in self.everything(account):
            if names := self.remember(account, self._name_in(item), item[self.id_field]):
                yield item, names
