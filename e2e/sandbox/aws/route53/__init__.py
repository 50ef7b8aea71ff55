"""Route 53: hosted zones and their records."""

from types import ModuleType

from sandbox.aws.route53 import records, tagging, zones
from sandbox.aws.route53.tagging import tags_of

__all__ = ["MODULES", "tags_of"]

MODULES: list[ModuleType] = [records, tagging, zones]
