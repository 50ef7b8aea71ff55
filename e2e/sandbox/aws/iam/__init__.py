"""The stand-ins for iam."""

from types import ModuleType

MODULES: list[ModuleType] = []
