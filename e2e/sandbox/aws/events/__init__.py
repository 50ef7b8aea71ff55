"""EventBridge: rules and their targets. No event is delivered."""

from types import ModuleType

from sandbox.aws.events import rules, tagging, targets
from sandbox.aws.events.tagging import tags_of

__all__ = ["MODULES", "tags_of"]

MODULES: list[ModuleType] = [rules, tagging, targets]
