"""CloudTrail's record of a call."""

import uuid
from datetime import UTC, datetime

from botocore.parsers import create_parser

from sandbox.aws.identity import Principal
from sandbox.aws.messages import Reply
from sandbox.aws.trail import elements
from sandbox.aws.world import Invocation
from sandbox.records import Json

_S3_EVENT_NAMES = {
    "DeletePublicAccessBlock": "DeleteBucketPublicAccessBlock",
    "PutBucketLifecycleConfiguration": "PutBucketLifecycle",
    "PutBucketNotificationConfiguration": "PutBucketNotification",
    "PutObjectLockConfiguration": "PutBucketObjectLockConfiguration",
    "PutPublicAccessBlock": "PutBucketPublicAccessBlock",
}


def is_management_write(call: Invocation) -> bool:
    """Calls about objects are data events, which a trail leaves out unless it is told otherwise."""
    operation = call.operation
    is_about_objects = "Key" in operation.path_params or operation.name == "DeleteObjects"
    return operation.is_write and not is_about_objects


def service_of(call: Invocation) -> str:
    return str(call.operation.model.service_model.signing_name)


def bucket_arn(call: Invocation) -> str:
    return str(call.params.get("ResourceArn") or f"arn:aws:s3:::{call.params.get('Bucket')}")


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def of(call: Invocation, reply: Reply) -> Json:
    service, name = service_of(call), call.operation.name
    agent, result = call.request.headers.get("User-Agent", ""), _parsed(call, reply)
    record: Json = {
        "eventVersion": "1.11",
        "userIdentity": _identity(call.caller),
        "eventTime": now(),
        "eventSource": f"{service}.amazonaws.com",
        "eventName": name,
        "awsRegion": call.region,
        "sourceIPAddress": "127.0.0.1",
        "userAgent": agent,
        "requestParameters": elements.request(call),
        "responseElements": None if reply.error else elements.response(call, reply, result),
        "requestID": str(uuid.uuid4()),
        "eventID": str(uuid.uuid4()),
        "readOnly": False,
        "eventType": "AwsApiCall",
        "managementEvent": True,
        "recipientAccountId": call.account,
        "eventCategory": "Management",
    }
    if service == "s3":
        bucket = {"accountId": call.account, "type": "AWS::S3::Bucket", "ARN": bucket_arn(call)}
        record |= {"eventName": _S3_EVENT_NAMES.get(name, name), "userAgent": f"[{agent}]"}
        record["resources"] = [bucket]
    if reply.error:
        blame = "Client." if reply.status < 500 else "Server."
        record["errorCode"] = blame + reply.error if service == "ec2" else reply.error
        record["errorMessage"] = result["Error"].get("Message", "")
    return record


def _parsed(call: Invocation, reply: Reply) -> Json:
    answer = {"status_code": reply.status, "headers": reply.headers, "body": reply.body}
    parser = create_parser(call.operation.protocol)
    result: Json = parser.parse(answer, call.operation.model.output_shape)
    return result


def _identity(caller: Principal) -> Json:
    common = {"arn": caller.arn, "accountId": caller.account, "accessKeyId": caller.key.id}
    sort, name, *session = caller.arn.rpartition(":")[2].split("/")
    if sort == "user":
        return {"type": "IAMUser", "principalId": _id("AIDA", name), **common, "userName": name}
    issuer = {
        "type": "Role",
        "principalId": _id("AROA", name),
        "arn": f"arn:aws:iam::{caller.account}:role/{name}",
        "accountId": caller.account,
        "userName": name,
    }
    context = {"sessionIssuer": issuer, "attributes": {"mfaAuthenticated": "false"}}
    principal = f"{issuer['principalId']}:{session[-1]}"
    return {"type": "AssumedRole", "principalId": principal, **common, "sessionContext": context}


def _id(prefix: str, name: str) -> str:
    return prefix + uuid.uuid5(uuid.NAMESPACE_OID, name).hex[:17].upper()
