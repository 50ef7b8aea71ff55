"""The stand-ins for autoscaling."""

from types import ModuleType

MODULES: list[ModuleType] = []
