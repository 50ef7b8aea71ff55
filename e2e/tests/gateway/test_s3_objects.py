from tests.gateway.support import refused


def set_versioning(s3, bucket, status):
    s3.put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": status})


def versions_in(page):
    entries = page.get("Versions", []) + page.get("DeleteMarkers", [])
    return [{"Key": entry["Key"], "VersionId": entry["VersionId"]} for entry in entries]


def test_an_object_round_trips_and_keeps_its_bucket_from_deletion(s3, bucket):
    key = "a folder/ü+&.txt"
    s3.put_object(Bucket=bucket, Key=key, Body=b"data")
    assert s3.get_object(Bucket=bucket, Key=key)["Body"].read() == b"data"
    assert s3.head_object(Bucket=bucket, Key=key)["ContentLength"] == 4
    assert versions_in(s3.list_object_versions(Bucket=bucket)) == [
        {"Key": key, "VersionId": "null"}
    ]
    with refused("BucketNotEmpty", 409):
        s3.delete_bucket(Bucket=bucket)
    s3.delete_object(Bucket=bucket, Key=key)
    s3.delete_bucket(Bucket=bucket)


def test_a_versioned_bucket_can_be_emptied_page_by_page(account, s3, bucket):
    account.configure(page_size=2)
    set_versioning(s3, bucket, "Enabled")
    for key in "aaabbc":
        s3.put_object(Bucket=bucket, Key=key, Body=b"")
    s3.delete_object(Bucket=bucket, Key="b")
    paginator = s3.get_paginator("list_object_versions")
    assert [len(versions_in(page)) for page in paginator.paginate(Bucket=bucket)] == [2, 2, 2, 1]
    for page in paginator.paginate(Bucket=bucket):
        s3.delete_objects(Bucket=bucket, Delete={"Objects": versions_in(page)})
    assert versions_in(s3.list_object_versions(Bucket=bucket)) == []
    s3.delete_bucket(Bucket=bucket)


def test_suspending_keeps_old_versions_and_overwrites_the_null_one(s3, bucket):
    set_versioning(s3, bucket, "Enabled")
    old = s3.put_object(Bucket=bucket, Key="k", Body=b"1")["VersionId"]
    set_versioning(s3, bucket, "Suspended")
    for body in (b"2", b"3"):
        s3.put_object(Bucket=bucket, Key="k", Body=body)
    listed = versions_in(s3.list_object_versions(Bucket=bucket))
    assert [entry["VersionId"] for entry in listed] == ["null", old]


def test_a_locked_version_is_reported_among_the_errors(s3, bucket):
    set_versioning(s3, bucket, "Enabled")
    rule = {"DefaultRetention": {"Mode": "GOVERNANCE", "Days": 1}}
    lock = {"ObjectLockEnabled": "Enabled", "Rule": rule}
    s3.put_object_lock_configuration(Bucket=bucket, ObjectLockConfiguration=lock)
    s3.put_object(Bucket=bucket, Key="k", Body=b"1")
    everything = {"Objects": versions_in(s3.list_object_versions(Bucket=bucket))}
    assert (
        s3.delete_objects(Bucket=bucket, Delete=everything)["Errors"][0]["Code"] == "AccessDenied"
    )
    reply = s3.delete_objects(Bucket=bucket, Delete=everything, BypassGovernanceRetention=True)
    assert reply["Deleted"] == everything["Objects"]


def test_uploads_page_while_they_are_aborted(account, s3, bucket):
    account.configure(page_size=2)
    started = {s3.create_multipart_upload(Bucket=bucket, Key=key)["UploadId"] for key in "aaabc"}
    for page in s3.get_paginator("list_multipart_uploads").paginate(Bucket=bucket):
        assert len(page["Uploads"]) <= 2
        for upload in page["Uploads"]:
            s3.abort_multipart_upload(Bucket=bucket, Key=upload["Key"], UploadId=upload["UploadId"])
            started.remove(upload["UploadId"])
    assert not started
