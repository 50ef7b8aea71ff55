"""EventBridge: rules, their targets, and delivery to those that are queues."""

from types import ModuleType

from sandbox.aws.events import rules, tagging, targets
from sandbox.aws.events.tagging import tags_of

__all__ = ["MODULES", "tags_of"]

MODULES: list[ModuleType] = [rules, tagging, targets]
