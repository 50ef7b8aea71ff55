"""IAM: roles, policies, instance profiles and OIDC providers. Users and groups are moto's."""

from types import ModuleType

from sandbox.aws.iam import policies, profiles, providers, role_policies, roles, tagging
from sandbox.aws.iam.tagging import tags_of

__all__ = ["MODULES", "tags_of"]

MODULES: list[ModuleType] = [policies, profiles, providers, role_policies, roles, tagging]
