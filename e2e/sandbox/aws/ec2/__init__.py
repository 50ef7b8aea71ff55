"""The stand-ins for ec2."""

from types import ModuleType

MODULES: list[ModuleType] = []
