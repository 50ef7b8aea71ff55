"""The stand-ins for EC2 Auto Scaling. A group's instances are not shown by EC2."""

from types import ModuleType

from sandbox.aws.autoscaling import groups, members, refreshes, tagging

MODULES: list[ModuleType] = [groups, members, refreshes, tagging]
