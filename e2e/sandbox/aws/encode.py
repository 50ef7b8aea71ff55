"""From a result or an error to the bytes AWS would send.

The Rust SDK insists on root element names that botocore's models leave out and moto gets wrong.
"""

import json
import uuid
from datetime import datetime
from typing import Any
from xml.sax.saxutils import escape

from sandbox.aws.decode import Operation
from sandbox.aws.messages import AwsError, Reply
from sandbox.records import Json

_PROLOG = '<?xml version="1.0" encoding="UTF-8"?>\n'
_S3_NAMESPACE = "http://s3.amazonaws.com/doc/2006-03-01/"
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


def success(operation: Operation, result: Json) -> Reply:
    request_id = str(uuid.uuid4())
    headers = _headers(operation.protocol, request_id)
    shape = operation.model.output_shape
    if operation.protocol == "json":
        body = json.dumps(result)
    elif operation.protocol == "rest-xml":
        for name, value in result.items():
            binding = shape.members[name].serialization
            if binding.get("location") == "header" and value is not None:
                headers[binding["name"]] = _text(value)
        body = _s3_body(operation.name, shape, result) if shape else ""
    else:
        content = _element(f"{operation.name}Result", _members(shape, result)) if shape else ""
        content += _element("ResponseMetadata", _element("RequestId", request_id))
        namespace = operation.model.metadata["xmlNamespace"]
        body = _element(f"{operation.name}Response", content, namespace)
    return Reply(operation.model.http.get("responseCode", 200), body.encode(), headers)


def failure(protocol: str, error: AwsError) -> Reply:
    request_id = str(uuid.uuid4())
    detail = _element("Code", escape(error.code)) + _element("Message", escape(error.message))
    if protocol == "json":
        body = json.dumps({"__type": error.code, "message": error.message})
    elif protocol == "rest-xml":
        body = _PROLOG + _element("Error", detail + _element("RequestId", request_id))
    elif protocol == "ec2":
        errors = _element("Errors", _element("Error", detail))
        body = _PROLOG + _element("Response", errors + _element("RequestID", request_id))
    else:
        fault = _element("Type", "Sender" if error.status < 500 else "Receiver")
        content = _element("Error", fault + detail) + _element("RequestId", request_id)
        body = _element("ErrorResponse", content)
    headers = _headers(protocol, request_id) | error.headers
    return Reply(error.status, body.encode(), headers, error.code)


def _headers(protocol: str, request_id: str) -> dict[str, str]:
    if protocol == "rest-xml":
        return {"Content-Type": "application/xml", "x-amz-request-id": request_id}
    content_type = "application/x-amz-json-1.1" if protocol == "json" else "text/xml"
    return {"Content-Type": content_type, "x-amzn-RequestId": request_id}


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
            _element("key", _text(k)) + _element("value", escape(v)) for k, v in value.items()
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
        return value.replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _element(tag: str, content: str, namespace: str = "") -> str:
    opening = f'{tag} xmlns="{namespace}"' if namespace else tag
    return f"<{opening}>{content}</{tag}>" if content else f"<{opening}/>"
