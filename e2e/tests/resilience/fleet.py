"""The soak's objects, spread over accounts, and the random things that happen to them."""

from collections import Counter
from itertools import cycle, islice

from tests.operator.event_queues import listen_by_hand
from tests.operator.kinds import BUCKET, KINDS, LOAD_BALANCER
from tests.operator.kinds.elb import local_name
from tests.operator.tenant import Tenant
from tests.resilience.subject import Subject, no_field

# In every account, since they have many fields. Five stay under ELBv2's burst of creates.
REGULARS = {BUCKET: 5, LOAD_BALANCER: 5}
# Each account also gets one object each of this many other kinds, which take turns.
GUESTS = 6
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
        others = [kind for kind in KINDS if kind not in REGULARS]
        guests = cycle(random.sample(others, len(others)))
        while len(self.subjects) < size:
            tenant = Tenant(cluster, gateway.new_account())
            self.tenants.append(tenant)
            if len(self.tenants) % 2 == 0:
                listen_by_hand(tenant)
            numbers = REGULARS | dict.fromkeys(islice(guests, GUESTS), 1)
            for kind, number in numbers.items():
                self.subjects += self._draw(tenant, kind, number)
            for kind in numbers:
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

    def _draw(self, tenant, kind, number):
        """No case twice, and children for one object at most: cases read those account-wide."""
        cases = list(kind.fields.values()) or [no_field]
        self._random.shuffle(cases)
        drawn = []
        for case in cases:
            subject = Subject(tenant, kind, case)
            if not (subject.has_children() and any(each.has_children() for each in drawn)):
                drawn.append(subject)
            if len(drawn) == number:
                break
        return drawn
