"""What emptying a bucket needs, over moto's store: versions, deletion and paging."""

from types import SimpleNamespace
from typing import Any
from urllib.parse import quote_plus

from moto.s3.models import FakeDeleteMarker

from sandbox.aws import moto_bridge
from sandbox.aws.messages import AwsError, Reply, not_emulated
from sandbox.aws.s3.filters import well_formed
from sandbox.aws.s3.state import Bucket
from sandbox.aws.world import Invocation
from sandbox.records import Json

_PAGE = 1000


def put_object(call: Invocation) -> Reply:
    reply = moto_bridge.forward(call)
    if reply.status == 200 and call.bucket.versioning == "Suspended":
        _make_latest_the_null_version(call.bucket, call.params["Key"])
        reply.headers["x-amz-version-id"] = "null"
    return reply


copy_object = complete_multipart_upload = put_object


def delete_object(call: Invocation) -> Json:
    deleted = _delete(call, call.params["Key"], call.params.get("VersionId"))
    version = deleted["VersionId"] or deleted.get("DeleteMarkerVersionId")
    return {"VersionId": version, "DeleteMarker": deleted.get("DeleteMarker")}


def delete_objects(call: Invocation) -> Json:
    request = call.params["Delete"]
    well_formed(len(request["Objects"]) <= _PAGE, "at most 1000 objects go in one call")
    deleted, errors = [], []
    for target in request["Objects"]:
        try:
            deleted.append(_delete(call, target["Key"], target.get("VersionId")))
        except AwsError as error:
            errors.append({**target, "Code": error.code, "Message": error.message})
    return {"Deleted": [] if request.get("Quiet") else deleted, "Errors": errors}


def list_object_versions(call: Invocation) -> Json:
    entries = [
        {
            "Key": key,
            "VersionId": version.version_id,
            "IsLatest": version is history[-1],
            "LastModified": version.last_modified,
            "ETag": getattr(version, "etag", None),
            "Size": getattr(version, "size", None),
        }
        for key, history in sorted(call.bucket.store.keys.lists())
        for version in reversed(history)
    ]
    page, paging = _page(call, entries, "VersionId", "MaxKeys")
    if call.params.get("EncodingType") == "url":
        page = [entry | {"Key": quote_plus(entry["Key"], safe="/")} for entry in page]
        markers = {name: value for name, value in paging.items() if name.endswith("KeyMarker")}
        paging |= {name: value and quote_plus(value, safe="/") for name, value in markers.items()}
        paging["EncodingType"] = "url"
    return {
        "Name": call.bucket.name,
        "Versions": [entry for entry in page if entry["Size"] is not None],
        "DeleteMarkers": [entry for entry in page if entry["Size"] is None],
        **paging,
    }


def list_multipart_uploads(call: Invocation) -> Json:
    uploads = sorted(call.bucket.store.multiparts.values(), key=lambda upload: upload.key_name)
    entries = [{"Key": upload.key_name, "UploadId": upload.id} for upload in uploads]
    page, paging = _page(call, entries, "UploadId", "MaxUploads")
    return {"Bucket": call.bucket.name, "Uploads": page, **paging}


def _page(
    call: Invocation, entries: list[Json], id_name: str, limit: str
) -> tuple[list[Json], Json]:
    """Pages by key and id. The marker still works after the entry it names has been deleted."""
    params = call.params
    if params.get("Delimiter"):
        raise not_emulated(f"Delimiter in {call.operation.name}")
    key, marker = params.get("KeyMarker", ""), params.get(f"{id_name}Marker")
    same_key = [entry for entry in entries if marker and entry["Key"] == key]
    ids = [entry[id_name] for entry in same_key]
    rest = same_key[ids.index(marker) + 1 :] if marker in ids else same_key
    rest += [entry for entry in entries if entry["Key"] > key]
    rest = [entry for entry in rest if entry["Key"].startswith(params.get("Prefix", ""))]
    asked = min(params.get(limit, _PAGE), _PAGE)
    page = rest[: call.page_size(asked)]
    paging = {limit: asked, "IsTruncated": 0 < len(page) < len(rest)}
    if paging["IsTruncated"]:
        paging |= {"NextKeyMarker": page[-1]["Key"], f"Next{id_name}Marker": page[-1][id_name]}
    return page, paging


def _delete(call: Invocation, key: str, version_id: str | None) -> Json:
    bucket = call.bucket
    result: Json = {"Key": key, "VersionId": version_id}
    if version_id is None and bucket.versioning:
        deleted: Any = SimpleNamespace(name=key)  # A key that never existed gets a marker too.
        marker = bucket.store.keys[key] = FakeDeleteMarker(deleted)
        if bucket.versioning == "Suspended":
            _make_latest_the_null_version(bucket, key)
        return result | {"DeleteMarker": True, "DeleteMarkerVersionId": marker.version_id}
    history = bucket.store.keys.getlist(key, [])
    doomed = [each for each in history if version_id in (None, each.version_id)]
    bypass = call.params.get("BypassGovernanceRetention", False)
    if any(not isinstance(each, FakeDeleteMarker) and each.is_locked(bypass) for each in doomed):
        raise AwsError(
            "AccessDenied", "Access Denied because object protected by object lock.", 403
        )
    if doomed:
        kept = [each for each in history if each not in doomed]
        bucket.store.keys.setlist(key, kept)
        if not kept:
            bucket.store.keys.pop(key)
    return result


def _make_latest_the_null_version(bucket: Bucket, key: str) -> None:
    *older, latest = bucket.store.keys.getlist(key)
    latest._version_id = "null"
    bucket.store.keys.setlist(key, [*(each for each in older if each.version_id != "null"), latest])
