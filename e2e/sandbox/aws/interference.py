"""The rules by which tests disturb the operator's calls."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random
from threading import Event

from sandbox.records import Call, Json, Match, matches


@dataclass
class Rule:
    effect: str
    match: Match
    times: int | None
    error: Json = field(default_factory=dict)
    hang_seconds: float = 0
    seed: int = 0
    rate: float = 1
    faults: list[str] = field(default_factory=list)
    caught: list[Call] = field(default_factory=list)
    injected: Counter[str] = field(default_factory=Counter)
    removed: Event = field(default_factory=Event)

    def __post_init__(self) -> None:
        self._random = Random(self.seed)

    def draw(self, call: Call) -> str | None:
        """What the rule does to this call, if anything."""
        used_up = self.times is not None and len(self.caught) >= self.times
        if used_up or self.removed.is_set() or not matches(self.match, call):
            return None
        if self._random.random() >= self.rate:
            return None
        return self._random.choice(self.faults or [self.effect])


def catch(rules: list[Rule], call: Call, *effects: str) -> Rule | None:
    """Gives the call to the oldest rule that wants it and has one of these effects."""
    if call.source == "operator":
        for rule in rules:
            if rule.effect in effects and (fault := rule.draw(call)):
                rule.caught.append(call)
                rule.injected[fault] += 1
                # A hold only delays a call, which may meet a fault as well.
                if not fault.startswith("hold"):
                    call.fault = fault
                return rule
    return None
