"""The soak's objects, spread over accounts, and the random things that happen to them."""

from collections import Counter

from tests.operator.kinds import KINDS
from tests.operator.kinds.elb import local_name
from tests.operator.tenant import Tenant
from tests.resilience.subject import CHILDREN, Subject

# Of each kind. It keeps an account under ELBv2's burst of creates.
PER_ACCOUNT = 5
ACTIONS = {
    "tag edits": (Subject.edit_tags, 3),
    "field edits": (Subject.edit_field, 4),
    "tag drifts": (Subject.drift_tags, 2),
    "field drifts": (Subject.drift_field, 4),
    "destroyed by hand": (Subject.destroy, 1),
    "deletions": (Subject.delete, 1),
    "orphanings": (Subject.orphan, 1),
    "re-applies": (Subject.apply, 8),
}


class Fleet:
    def __init__(self, cluster, gateway, size, random):
        self._random = random
        self.tenants, self.subjects, self.done = [], [], Counter()
        # What the fields' cases made by hand, for their objects to refer to.
        self._props = {}
        while len(self.subjects) < size:
            tenant = Tenant(cluster, gateway.new_account())
            self.tenants.append(tenant)
            for kind in KINDS:
                fields = self._draw_fields(kind, tenant.account)
                self.subjects += [Subject(tenant, kind, field) for field in fields]
            for kind in KINDS:
                self._props[tenant.account, kind] = kind.inventory(tenant.account)
        del self.subjects[size:]

    def apply(self):
        for subject in self.subjects:
            subject.apply(self._random)

    def churn(self):
        """Tries one random action on one random object."""
        [name] = self._random.choices(list(ACTIONS), [weight for _, weight in ACTIONS.values()])
        if ACTIONS[name][0](self._random.choice(self.subjects), self._random):
            self.done[name] += 1

    def discrepancies(self):
        """Every way in which the cloud differs from what is declared, plus the orphans."""
        found = [f"{each} {how}" for each in self.subjects if (how := each.discrepancy())]
        for (account, kind), props in self._props.items():
            own = [each for each in self.subjects if (each.account, each.kind) == (account, kind)]
            wanted = sorted(props + [name for each in own for name in each.inventory()])
            held = sorted(map(local_name, kind.inventory(account)))
            if held != wanted:
                found.append(f"account {account.id} holds {held} instead of {wanted}")
        return found

    def _draw_fields(self, kind, account):
        """No case twice, and children for one object at most: cases read those account-wide."""
        cases = list(kind.fields.values())
        self._random.shuffle(cases)
        fields = []
        for case in cases:
            field = case(account, None)
            if not (_has_children(kind, field) and any(_has_children(kind, f) for f in fields)):
                fields.append(field)
            if len(fields) == PER_ACCOUNT:
                break
        return fields


def _has_children(kind, field):
    return CHILDREN.get(kind.kind) in field.first[0] | field.second[0]
