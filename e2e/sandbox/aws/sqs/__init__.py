"""The stand-ins for sqs."""

from types import ModuleType

MODULES: list[ModuleType] = []
