"""Mends of moto's Secrets Manager, each named after its operation."""

from sandbox.aws.moto_bridge import ask, backend
from sandbox.aws.world import Invocation
from sandbox.records import Json


def update_secret(call: Invocation) -> Json:
    """moto ignores an empty description. AWS takes it, which is how Terraform clears one."""
    result = ask(call)
    if call.params.get("Description") == "":
        backend(call).secrets[result["ARN"]].description = None
    return result
