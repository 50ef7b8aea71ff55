"""Mends of moto's Secrets Manager, each named after its operation.

Unless a mend says otherwise, its source is the operation's text in botocore's model.
"""

import json
from typing import Any

from sandbox.aws.messages import require
from sandbox.aws.moto_bridge import ask, backend
from sandbox.aws.world import Invocation
from sandbox.records import Json

_SCHEDULED = "You can't perform this operation on the secret because it was marked for deletion."


def _secret(call: Invocation) -> Any:
    """moto's own object. It is None if there is none, which moto then reports."""
    return backend(call).secrets.get(call.params["SecretId"])


def _unless_scheduled(call: Invocation) -> Json:
    """moto allows these within the recovery window. The model lists it as an invalid request."""
    secret = _secret(call)
    require(not (secret and secret.is_deleted()), _SCHEDULED, "InvalidRequestException")
    return ask(call)


put_secret_value = tag_resource = untag_resource = _unless_scheduled
get_resource_policy = delete_resource_policy = _unless_scheduled


def put_resource_policy(call: Invocation) -> Json:
    """moto ignores BlockPublicPolicy. This knows only the model's example, a wildcard principal."""
    statements = json.loads(call.params["ResourcePolicy"]).get("Statement", [])
    is_public = any(
        each.get("Effect") == "Allow"
        and each.get("Principal") in ("*", {"AWS": "*"})
        and not each.get("Condition")
        for each in (statements if isinstance(statements, list) else [statements])
    )
    message = "The policy grants broad access to the secret."
    require(
        not (is_public and call.params.get("BlockPublicPolicy")), message, "PublicPolicyException"
    )
    return _unless_scheduled(call)


def update_secret(call: Invocation) -> Json:
    """moto ignores an empty description, and stores an empty key in place of the default.

    Terraform's provider clears a description by sending an empty one.
    """
    result, secret = ask(call), _secret(call)
    if call.params.get("Description") == "":
        secret.description = None
    secret.kms_key_id = secret.kms_key_id or None
    return result


def update_secret_version_stage(call: Invocation) -> Json:
    """moto moves the label AWSCURRENT, and goes on treating the old version as the current one."""
    result = _unless_scheduled(call)
    if call.params["VersionStage"] == "AWSCURRENT":
        _secret(call).set_default_version_id(call.params.get("MoveToVersionId"))
    return result


def replicate_secret_to_regions(call: Invocation) -> Json:
    """moto drops a replica's KmsKeyId."""
    result, secret = _unless_scheduled(call), _secret(call)
    keys = {each["Region"]: each.get("KmsKeyId") for each in call.params["AddReplicaRegions"]}
    for replica in (each for each in secret.replicas if keys.get(each.region)):
        replica.config["KmsKeyId"] = keys[replica.region]
    return result | {"ReplicationStatus": [each.config for each in secret.replicas]}


def rotate_secret(call: Invocation) -> Json:
    """moto drops ScheduleExpression and Duration, and runs the function in Docker.

    So this only stores the settings, and no function runs.
    """
    found = ask(call, "DescribeSecret", SecretId=call.params["SecretId"])
    secret = _secret(call)
    require(not secret.is_deleted(), _SCHEDULED, "InvalidRequestException")
    secret.rotation_requested = secret.rotation_enabled = True
    secret.rotation_lambda_arn = call.params.get("RotationLambdaARN", secret.rotation_lambda_arn)
    secret.rules = call.params.get("RotationRules") or getattr(secret, "rules", {})
    return found


def describe_secret(call: Invocation) -> Json:
    """Shows the rules that `rotate_secret` has stored."""
    found, rules = ask(call), getattr(_secret(call), "rules", None)
    return found | {"RotationRules": rules} if rules else found
