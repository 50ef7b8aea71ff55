"""From an HTTP request to an operation and its parameters, by AWS's own service models."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, unquote

from botocore.exceptions import DataNotFoundError
from botocore.loaders import Loader
from botocore.model import OperationNotFoundError
from moto.core.model import ServiceModel
from moto.core.parse import PROTOCOL_PARSERS, RequestParserError

from sandbox.aws.messages import AwsError, Request, not_emulated
from sandbox.aws.signature import Signature
from sandbox.records import CLOUD_CONTROL, TAG_INDEX, Json

_CONTROL_TAGS_PATH = "/v20180820/tags/"
_CONTROL_TAGS = {"GET": "ListTagsForResource", "POST": "TagResource", "DELETE": "UntagResource"}
# These share a route with the operation that superseded them.
_SUPERSEDED = {"GetBucketLifecycle", "PutBucketLifecycle", "ListDirectoryBuckets"}
_SUPERSEDED |= {"GetBucketNotification", "PutBucketNotification"}
_READS: tuple[str, ...] = ("Get", "Head", "List", "Describe", "AssumeRole", "Simulate", "Test")
_READS += ("BatchGet", "Download", "ExportCertificate", "Search", "Validate")
# Using a key does not change it.
_READS += ("Decrypt", "Encrypt", "GenerateDataKey", "GenerateMac", "ReEncrypt", "Sign", "Verify")
# These change no resource.
_MESSAGE_CALLS = ("ChangeMessageVisibility", "DeleteMessage", "ReceiveMessage", "SendMessage")
_BY_SIGNING_NAME = {
    "cloudcontrolapi": CLOUD_CONTROL,
    "elasticloadbalancing": "elbv2",
    "servicequotas": "service-quotas",
    "tagging": TAG_INDEX,
}
_MALFORMED = {
    "s3": "MalformedXML",
    "s3control": "MalformedXML",
    "acm": "ValidationException",
    CLOUD_CONTROL: "ValidationException",
    "ec2": "InvalidParameterValue",
    "eks": "InvalidParameterException",
    "events": "ValidationException",
    "kms": "ValidationException",
    "rds": "InvalidParameterValue",
    "route53": "InvalidInput",
    "secretsmanager": "ValidationException",
    "sqs": "InvalidParameterValue",
    TAG_INDEX: "InvalidParameterException",
    "wafv2": "ValidationException",
}


@dataclass
class Operation:
    service: str
    model: Any
    path_params: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return str(self.model.name)

    @property
    def protocol(self) -> str:
        return str(self.model.service_model.protocol)

    @property
    def dialect(self) -> str:
        """Whose error codes it uses. Route 53 and SQS keep those of the query protocol."""
        return "query" if self.service in ("route53", "sqs") else self.protocol

    @property
    def is_write(self) -> bool:
        return not self.name.startswith(_READS + _MESSAGE_CALLS)


def identify(request: Request, signature: Signature | None) -> Operation:
    """One endpoint serves every service, so the signature's scope says which is meant."""
    if signature is None:
        service = "sts" if request.form.get("Version") == "2011-06-15" else "s3"
    else:
        service = _BY_SIGNING_NAME.get(signature.service, signature.service)
    if service == "s3":
        return _route_s3(request)
    target = request.headers.get("X-Amz-Target", "")
    name = target.rpartition(".")[2] or request.form.get("Action", "")
    try:
        if _model(service).protocol.startswith("rest-"):
            return _route_rest(service, request)
        return Operation(service, _model(service).operation_model(name))
    except (DataNotFoundError, OperationNotFoundError):
        raise not_emulated(f"{service} {name}") from None


def parameters(request: Request, operation: Operation) -> Json:
    """The parameters, named and typed as boto3 takes them."""
    is_form = operation.protocol in ("query", "ec2")
    parts: Any = {
        "method": request.method,
        "values": request.form if is_form else request.query,
        "headers": request.headers,
        "body": request.body,
        "url_path": request.path,
        "url_params": operation.path_params,
    }
    try:
        parsed: Json = PROTOCOL_PARSERS[operation.protocol](operation.model).parse(parts)
    except (RequestParserError, ValueError) as error:
        raise _malformed(operation, str(error)) from None
    parsed.pop("Body", None)
    if operation.protocol == "rest-json" and operation.model.input_shape:
        # moto reads a list that is absent from the query string as an empty one.
        for name, member in operation.model.input_shape.members.items():
            if member.serialization.get("location") == "querystring" and parsed.get(name) == []:
                del parsed[name]
    return parsed


def check_constraints(operation: Operation, params: Json) -> None:
    """Enforces the model's required members, enumerations and bounds."""
    if operation.model.input_shape and (fault := _fault(operation.model.input_shape, params, "")):
        raise _malformed(operation, fault)


def _fault(shape: Any, value: Any, path: str) -> str | None:
    limits = shape.metadata
    if shape.type_name == "structure" and not shape.is_document_type:
        if missing := [name for name in shape.required_members if name not in value]:
            return f"{path}.{missing[0]} must be given"
        faults = (_fault(shape.members[k], item, f"{path}.{k}") for k, item in value.items())
        return next(filter(None, faults), None)
    # S3 takes more than its model lists for these two; their handlers check them.
    is_open = shape.name in ("BucketLocationConstraint", "FilterRuleName")
    if "enum" in limits and value not in limits["enum"] and not is_open:
        return f"{path} must be one of {limits['enum']}"
    if isinstance(value, int | str | list):
        size = value if isinstance(value, int) else len(value)
        if not limits.get("min", size) <= size <= limits.get("max", size):
            return f"{path} must be within {limits.get('min', '')}..{limits.get('max', '')}"
    if shape.type_name == "list":
        return next(filter(None, (_fault(shape.member, item, path) for item in value)), None)
    return None


def _malformed(operation: Operation, detail: str) -> AwsError:
    code = _MALFORMED.get(operation.service, "ValidationError")
    if operation.service in ("ec2", "sqs") and detail.endswith("must be given"):
        code = "MissingParameter"
    return AwsError(code, detail.lstrip("."))


@cache
def _model(service: str) -> Any:
    description = Loader().load_service_model(service, "service-2")
    # Where CBOR is offered too, the SDKs still speak JSON.
    if "json" in description["metadata"].get("protocols", ()):
        description["metadata"]["protocol"] = "json"
    return ServiceModel(description, service)


@cache
def _rest_routes(service: str) -> list[tuple[re.Pattern[str], Any]]:
    """Patterns for `<method> <path>`; those with the fewest labels first."""
    routes = []
    for name in _model(service).operation_names:
        model = _model(service).operation_model(name)
        path = model.http["requestUri"].partition("?")[0].rstrip("/")
        pattern = re.sub(r"\{(\w+)\+?\}", r"(?P<\1>[^/]+)", path)
        routes.append((re.compile(f"{model.http['method']} {pattern}/?"), model))
    return sorted(routes, key=lambda route: route[0].groups)


def _route_rest(service: str, request: Request) -> Operation:
    for pattern, model in _rest_routes(service):
        if found := pattern.fullmatch(f"{request.method} {request.path}"):
            labels = {name: unquote(text) for name, text in found.groupdict().items()}
            return Operation(service, model, labels)
    raise not_emulated(f"{service} {request.method} {request.target}")


@cache
def _s3_routes() -> list[tuple[str, int, set[str], Any]]:
    """Method, path depth and the query keys and headers it needs; the most demanding first."""
    routes = []
    for name in set(_model("s3").operation_names) - _SUPERSEDED:
        model = _model("s3").operation_model(name)
        path, _, query = model.http["requestUri"].partition("?")
        needs = {key for key, _ in parse_qsl(query, keep_blank_values=True)}
        for member in model.input_shape.required_members:
            binding = model.input_shape.members[member].serialization
            if binding.get("location") in ("querystring", "header"):
                needs.add(binding["name"])
        routes.append((model.http["method"], path.count("{"), needs, model))
    return sorted(routes, key=lambda route: (-len(route[2]), route[3].name))


def _route_s3(request: Request) -> Operation:
    if request.path.startswith(_CONTROL_TAGS_PATH) and request.method in _CONTROL_TAGS:
        model = _model("s3control").operation_model(_CONTROL_TAGS[request.method])
        arn = unquote(request.path.removeprefix(_CONTROL_TAGS_PATH))
        return Operation("s3control", model, {"resourceArn": arn})
    bucket, _, key = request.path[1:].partition("/")
    labels = {name: unquote(text) for name, text in (("Bucket", bucket), ("Key", key)) if text}
    for method, depth, needs, model in _s3_routes():
        fits = (method, depth) == (request.method, len(labels))
        if fits and all(need in request.query or need in request.headers for need in needs):
            return Operation("s3", model, labels)
    raise not_emulated(f"{request.method} {request.target}")
