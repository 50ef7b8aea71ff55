"""The stand-ins for eks."""

from types import ModuleType

MODULES: list[ModuleType] = []
