"""The stand-ins for events."""

from types import ModuleType

MODULES: list[ModuleType] = []
