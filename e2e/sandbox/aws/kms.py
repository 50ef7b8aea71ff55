"""Mends of moto's KMS, each named after its operation.

"The table" is that of key states and API operations in the KMS Developer Guide. The other sources
are the operations' descriptions in botocore's model.
"""

from copy import deepcopy
from typing import Any

from sandbox.aws.messages import require
from sandbox.aws.moto_bridge import ask, backend, backends
from sandbox.aws.world import Invocation
from sandbox.records import Json

_INVALID_STATE = "KMSInvalidStateException"


def _key(call: Invocation) -> Any:
    """moto's own object for the key that the call names."""
    named = call.params.get("KeyId") or call.params["TargetKeyId"]
    held = backend(call)
    if held.get_key_id(named) not in held.keys:
        # moto words the refusal.
        ask(call, "ListResourceTags", KeyId=named)
    return held.keys[held.get_key_id(named)]


def _unless_scheduled(call: Invocation) -> Json:
    """By the table, these calls fail for a key that is pending deletion. moto carries them out."""
    key = _key(call)
    require(key.key_state != "PendingDeletion", f"{key.arn} is pending deletion.", _INVALID_STATE)
    return ask(call)


create_alias = disable_key = disable_key_rotation = enable_key = _unless_scheduled
tag_resource = untag_resource = update_key_description = _unless_scheduled


def create_key(call: Invocation) -> Json:
    """The default of KeyUsage is ENCRYPT_DECRYPT. moto stores none."""
    call.params.setdefault("KeyUsage", "ENCRYPT_DECRYPT")
    return ask(call)


def describe_key(call: Invocation) -> Json:
    """A key with an alias under aws/ is one that AWS manages. moto calls it the customer's."""
    result = ask(call)
    aliases = backend(call).keys[result["KeyMetadata"]["KeyId"]].aliases
    if any(name.startswith("alias/aws/") for name in aliases):
        result["KeyMetadata"]["KeyManager"] = "AWS"
    return result


def schedule_key_deletion(call: Invocation) -> Json:
    """moto never ends the waiting period. For the setting `expired_keys` it is over at once."""
    result, key = _unless_scheduled(call), _key(call)
    if key.id in call.settings.get("expired_keys", ()):
        backend(call).delete_key(key.id)
    return result


def cancel_key_deletion(call: Invocation) -> Json:
    """By the table, it fails in any other state. moto would disable the key."""
    key = _key(call)
    is_scheduled = key.key_state == "PendingDeletion"
    require(is_scheduled, f"{key.arn} is not pending deletion.", _INVALID_STATE)
    return ask(call)


def enable_key_rotation(call: Invocation) -> Json:
    """moto drops RotationPeriodInDays, whose default is 365."""
    result = _unless_scheduled(call)
    _key(call).rotation_period = call.params.get("RotationPeriodInDays", 365)
    return result


def get_key_rotation_status(call: Invocation) -> Json:
    """It shows the period, and "while a KMS key is pending deletion, its status is false"."""
    key = _key(call)
    if not ask(call)["KeyRotationEnabled"] or key.key_state == "PendingDeletion":
        return {"KeyRotationEnabled": False}
    return {"KeyRotationEnabled": True, "RotationPeriodInDays": key.rotation_period}


def replicate_key(call: Invocation) -> Json:
    """A replica has a policy, description, tags and aliases of its own, and a region has only one.

    moto's is a shallow copy of the primary key.
    """
    params, primary = call.params, _key(call)
    there = backends("kms")[call.account][params["ReplicaRegion"]]
    require(primary.id not in there.keys, f"{primary.id} already exists", "AlreadyExistsException")
    result, replica = ask(call), there.keys[primary.id]
    replica.multi_region_configuration = deepcopy(primary.multi_region_configuration)
    replica.aliases, replica.description = {}, params.get("Description", "")
    replica.policy = params.get("Policy") or replica.generate_default_policy()
    there.tagger.tag_resource(replica.id, params.get("Tags", []))
    return result
