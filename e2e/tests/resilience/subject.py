"""One object of the soak: what may be done to it, and what the cloud must hold for it."""

from botocore.exceptions import ClientError

from tests.operator.kinds.base import Field
from tests.operator.kinds.elb import local_name
from tests.operator.tenant import OWNER
from tests.resilience.life import is_ready

# The field of forProvider that names a kind's children, which its inventory lists too.
CHILDREN = {"LoadBalancer": "targetGroups"}
# The drivers take for granted that a resource and its children are there.
MISSING = (AssertionError, AttributeError, ClientError, LookupError, TypeError, ValueError)


class Subject:
    """Goes through the three values of one of the kind's fields, while its tags change freely.

    Each action says whether it could be taken now. None of them waits for the operator.
    """

    def __init__(self, tenant, kind, case):
        self.kind, self.account = kind, tenant.account
        self.it = tenant.draft(kind)
        self.name, self._least = self.it.name, self.it.manifest["spec"]["forProvider"]
        self.field = case(self.account, self.name)
        self.state = "deleted"
        self._destroyed_arn = None
        self._was_orphan = False

    def apply(self, random):
        if self.state == "live" or self.it.exists():
            return False
        if self.state == "deleted":
            self.stage, self.expected = "first", self.field.first[1]
            self.tags, self.was_destroyed = self._random_tags(random), False
            declared = self.field.first[0] | self.kind.tagged(**self.tags)
            self.it = self.it.tenant.draft(self.kind, self.name, **declared)
        self.it.set_spec(deletionPolicy="Delete")
        self._was_orphan = self.state == "orphaned"
        self.state = "live"
        return True

    def edit_tags(self, random):
        if self.state != "live" or not self.kind.takes_tags:
            return False
        self.tags = self._random_tags(random)
        self.it.declare(tags=self.tags)
        return True

    def edit_field(self, _):
        if self.state == "live" and self.stage == "first":
            self.it.declare(**self.field.to_second(self._least))
            self.stage, self.expected = "second", self.field.second[1]
        # What a removed field leaves behind depends on its last value having been applied.
        elif self.stage == "second" and self._is_settled():
            self.it.declare(**self.field.to_last(self._least))
            self.stage, self.expected = "released", self.field.finally_
        else:
            return False
        return True

    def drift_tags(self, random):
        def stray():
            self.kind.add_tags(
                self.account, self.name, {"team": "x", "stray": str(random.random())}
            )

        return self.kind.takes_tags and self._is_settled() and _unless_overtaken(stray)

    def drift_field(self, _):
        possible = self.stage == "second" and self._is_settled()
        return possible and _unless_overtaken(lambda: self.field.tamper(self.name))

    def destroy(self, _):
        if not self.kind.is_made_again or self.stage != "first" or not self._is_settled():
            return False
        # A deleted load balancer still shows for a while, and would pass for settled.
        self._destroyed_arn = self.kind.lingering_arn(self.account, self.name)
        if not _unless_overtaken(lambda: self.kind.destroy(self.account, self.name)):
            self._destroyed_arn = None
            return False
        self.was_destroyed = True
        return True

    def delete(self, _):
        # The operator never lifts this protection, so the deletion would rightly never end.
        is_protected = self.stage != "first" and self._asks_for_protection()
        if self.state != "live" or is_protected:
            return False
        # Until it has its finalizer, the object would go unseen and rightly leave the orphan alone.
        if self._was_orphan and not self.it.get()["metadata"].get("finalizers"):
            return False
        self.it.delete()
        self.state = "deleted"
        return True

    def orphan(self, _):
        # An orphan stays as it was left, which is known only if it had settled.
        if not self._is_settled():
            return False
        self.it.set_spec(deletionPolicy="Orphan").delete()
        self.state = "orphaned"
        return True

    def has_children(self):
        return CHILDREN.get(self.kind.kind) in self.field.first[0] | self.field.second[0]

    def inventory(self):
        """What the kind's inventory must list for it."""
        if self.state == "deleted":
            return []
        children = self.it.manifest["spec"]["forProvider"].get(CHILDREN.get(self.kind.kind), [])
        return [self.name, *(local_name(child["name"]) for child in children)]

    def discrepancy(self):
        """How it differs from what was last declared, or None."""
        if self.state != "live" and (live := self.it.api.find(*self.it.address)):
            return f"is {self.state}, but its object is still there: {live['status']}"
        if self.state == "live" and not is_ready(self.it):
            return f"is not Ready: {self.it.conditions()}"
        if self.state == "deleted":
            return None
        try:
            found = (self.field.read(self.name), self.kind.tags(self.account, self.name))
        except MISSING as error:
            return f"cannot be read: {error!r}"
        wanted = (self.expected, self.tags | {OWNER: self.it.owner_tag})
        return None if found == wanted else f"holds {found} instead of {wanted}"

    def reports_a_false_loss(self):
        return self.state == "live" and not self.was_destroyed and "lastLoss" in self.it.status

    def _is_settled(self):
        if self.state != "live" or self.discrepancy():
            return False
        shown = self.it.status.get("atProvider")
        return bool(shown) and shown.get("arn", "") != self._destroyed_arn

    def _asks_for_protection(self):
        return "deletionprotection" in str(self.field.second[0]).lower().replace("_", "")

    def _random_tags(self, random):
        tags = {"team": str(random.randrange(1000)), random.choice("abc"): "1"}
        return tags if self.kind.takes_tags else {}

    def __str__(self):
        return f"{self.kind.kind} {self.name} ({self.field.path}, {self.stage})"


def no_field(_account, _name):
    """The case of a kind of which only the tags can change."""
    return Field("tags", ({}, None), ({}, None), lambda _: None, lambda _: None, None)


def _unless_overtaken(tamper):
    """Tampering takes several calls, and the operator may undo one before the next."""
    try:
        tamper()
    except MISSING:
        return False
    return True
