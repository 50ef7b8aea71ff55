"""The rules by which tests disturb the operator's calls."""

from dataclasses import dataclass, field
from threading import Event

from sandbox.records import Call, Json, Match, matches


@dataclass
class Rule:
    effect: str
    match: Match
    times: int | None
    error: Json = field(default_factory=dict)
    caught: list[Call] = field(default_factory=list)
    removed: Event = field(default_factory=Event)

    def wants(self, call: Call) -> bool:
        used_up = self.times is not None and len(self.caught) >= self.times
        return not used_up and not self.removed.is_set() and matches(self.match, call)


def catch(rules: list[Rule], call: Call, *effects: str) -> Rule | None:
    """Gives the call to the oldest rule that wants it and has one of these effects."""
    if call.source == "operator":
        for rule in rules:
            if rule.effect in effects and rule.wants(call):
                rule.caught.append(call)
                return rule
    return None
