"""The stand-ins for route53."""

from types import ModuleType

MODULES: list[ModuleType] = []
