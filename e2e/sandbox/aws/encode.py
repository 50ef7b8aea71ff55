"""From a result or an error to the bytes AWS would send.

The Rust SDK insists on root element names that botocore's models leave out and moto gets wrong.
"""

import base64
import json
import uuid
from datetime import UTC, datetime
from typing import Any
from xml.sax.saxutils import escape

from sandbox.aws.decode import Operation
from sandbox.aws.messages import AwsError, Reply
from sandbox.records import Json

_PROLOG = '<?xml version="1.0" encoding="UTF-8"?>\n'
_S3_NAMESPACE = "http://s3.amazonaws.com/doc/2006-03-01/"
_ROUTE53_NAMESPACE = "https://route53.amazonaws.com/doc/2013-04-01/"
_S3_ROOTS = {
    "DeleteObjects": "DeleteResult",
    "GetBucketCors": "CORSConfiguration",
    "GetBucketLifecycleConfiguration": "LifecycleConfiguration",
    "GetBucketLogging": "BucketLoggingStatus",
    "GetBucketNotificationConfiguration": "NotificationConfiguration",
    "GetBucketRequestPayment": "RequestPaymentConfiguration",
    "GetBucketTagging": "Tagging",
    "GetBucketVersioning": "VersioningConfiguration",
    "GetBucketWebsite": "WebsiteConfiguration",
    "ListBuckets": "ListAllMyBucketsResult",
    "ListMultipartUploads": "ListMultipartUploadsResult",
    "ListObjectVersions": "ListVersionsResult",
    "ListTagsForResource": "ListTagsForResourceResult",
}
# SQS names an error twice: by its shape in the body, and by its older code in a header.
_SQS_CODES = {
    "AccessDeniedException": "AccessDenied",
    "QueueDoesNotExist": "AWS.SimpleQueueService.NonExistentQueue",
    "QueueNameExists": "QueueAlreadyExists",
    "QueueDeletedRecently": "AWS.SimpleQueueService.QueueDeletedRecently",
    "PurgeQueueInProgress": "AWS.SimpleQueueService.PurgeQueueInProgress",
    "UnsupportedOperation": "AWS.SimpleQueueService.UnsupportedOperation",
}
_SQS_SHAPES = {code: shape for shape, code in _SQS_CODES.items()}


def success(operation: Operation, result: Json) -> Reply:
    request_id = str(uuid.uuid4())
    headers = _headers(operation, request_id)
    shape = operation.model.output_shape
    root = f"{operation.name}Response"
    for name, member in shape.members.items() if shape else ():
        if member.serialization.get("location") == "header" and result.get(name) is not None:
            headers[member.serialization["name"]] = _text(result[name])
    if operation.protocol in ("json", "rest-json"):
        body = json.dumps(_json(shape, result) if shape else {})
    elif operation.service == "route53":
        body = _PROLOG + _element(root, _members(shape, result), _ROUTE53_NAMESPACE)
    elif operation.protocol == "rest-xml":
        body = _s3_body(operation.name, shape, result) if shape else ""
    else:
        if operation.protocol == "ec2":
            content = _element("requestId", request_id)
            content += _members(shape, result) if shape else _element("return", "true")
        else:
            content = _element(f"{operation.name}Result", _members(shape, result)) if shape else ""
            content += _element("ResponseMetadata", _element("RequestId", request_id))
        body = _element(root, content, operation.model.metadata["xmlNamespace"])
    return Reply(operation.model.http.get("responseCode", 200), body.encode(), headers)


def failure(operation: Operation | None, error: AwsError) -> Reply:
    """Without an operation, the error is in the query protocol's form."""
    request_id = str(uuid.uuid4())
    headers = _headers(operation, request_id)
    service, protocol = (operation.service, operation.protocol) if operation else ("", "query")
    code, blame = error.code, "Sender" if error.status < 500 else "Receiver"
    detail = _element("Code", escape(code)) + _element("Message", escape(error.message))
    if service == "sqs":
        shape, code = _SQS_SHAPES.get(code, code), _SQS_CODES.get(code, code)
        headers["x-amzn-query-error"] = f"{code};{blame}"
        body = json.dumps({"__type": f"com.amazonaws.sqs#{shape}", "message": error.message})
    elif protocol == "json":
        body = json.dumps({"__type": code, "message": error.message})
    elif protocol == "rest-json":
        headers["x-amzn-ErrorType"] = code
        body = json.dumps({"message": error.message})
    elif service in ("s3", "s3control"):
        body = _PROLOG + _element("Error", detail + _element("RequestId", request_id))
    elif protocol == "ec2":
        errors = _element("Errors", _element("Error", detail))
        body = _PROLOG + _element("Response", errors + _element("RequestID", request_id))
    else:
        content = _element("Error", _element("Type", blame) + detail)
        body = _element("ErrorResponse", content + _element("RequestId", request_id))
    return Reply(error.status, body.encode(), headers | error.headers, code)


def _headers(operation: Operation | None, request_id: str) -> dict[str, str]:
    content_type = "text/xml"
    if operation and operation.service in ("s3", "s3control"):
        return {"Content-Type": "application/xml", "x-amz-request-id": request_id}
    if operation and operation.protocol == "json":
        content_type = f"application/x-amz-json-{operation.model.metadata['jsonVersion']}"
    elif operation and operation.protocol == "rest-json":
        content_type = "application/json"
    return {"Content-Type": content_type, "x-amzn-RequestId": request_id}


def _json(shape: Any, value: Any) -> Any:
    if shape.type_name == "structure" and not shape.is_document_type:
        return {
            member.serialization.get("name", name): _json(member, value[name])
            for name, member in shape.members.items()
            if value.get(name) is not None and "location" not in member.serialization
        }
    if shape.type_name == "list":
        return [_json(shape.member, item) for item in value]
    if shape.type_name == "map":
        return {key: _json(shape.value, item) for key, item in value.items()}
    if isinstance(value, datetime):
        return round(_in_utc(value).timestamp(), 3)
    return _text(value) if isinstance(value, bytes) else value


def _s3_body(operation: str, shape: Any, result: Json) -> str:
    if operation == "GetBucketPolicy":
        return str(result["Policy"])
    if operation == "GetBucketLocation":
        root, content = "LocationConstraint", result["LocationConstraint"]
    elif payload := shape.serialization.get("payload"):
        root, content = payload, _members(shape.members[payload], result.get(payload, {}))
    elif operation in _S3_ROOTS:
        root, content = _S3_ROOTS[operation], _members(shape, result)
    else:
        return ""
    return _PROLOG + _element(root, content, _S3_NAMESPACE)


def _members(shape: Any, value: Json) -> str:
    return "".join(
        _member(member.serialization.get("name", name), member, value[name])
        for name, member in shape.members.items()
        if value.get(name) is not None and "location" not in member.serialization
    )


def _member(tag: str, shape: Any, value: Any) -> str:
    if shape.type_name == "structure":
        return _element(tag, _members(shape, value))
    if shape.type_name == "map":
        entries = (
            _member("key", shape.key, key) + _member("value", shape.value, item)
            for key, item in value.items()
        )
        return _element(tag, "".join(_element("entry", entry) for entry in entries))
    if shape.type_name == "list":
        if shape.serialization.get("flattened"):
            return "".join(_member(tag, shape.member, item) for item in value)
        item_tag = shape.member.serialization.get("name", "member")
        return _element(tag, "".join(_member(item_tag, shape.member, item) for item in value))
    return _element(tag, escape(_text(value)))


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return _in_utc(value).replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return str(value).lower() if isinstance(value, bool) else str(value)


def _in_utc(moment: datetime) -> datetime:
    """moto's times are in UTC, but do not say so."""
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _element(tag: str, content: str, namespace: str = "") -> str:
    opening = f'{tag} xmlns="{namespace}"' if namespace else tag
    return f"<{opening}>{content}</{tag}>" if content else f"<{opening}/>"
