"""Cloud Control's recorded replies: the stand-in gives the like, and Windlass reads them."""

import json
import re

import pytest
from botocore.exceptions import ClientError

from sandbox import eventually
from sandbox.aws.cloud_control.rewriting import without
from sandbox.aws.cloud_control.schemas import schema_of
from sandbox.aws.messages import AwsError
from tests.recorded.cloud import Cloud
from tests.recorded.commands import commands
from tests.recorded.test_operator import replaying, sent_with

GET, LIST = "cloudcontrol:GetResource", "cloudcontrol:ListResources"
UPDATE, DELETE = "cloudcontrol:UpdateResource", "cloudcontrol:DeleteResource"
OPERATIONS = {GET, LIST, UPDATE, DELETE}
GROUP = "AWS::Logs::LogGroup"


def replies(recorded, *operations):
    found = [each for each in recorded.replies() if each.operation in operations]
    assert found
    return found


def made_like(account, type_name, shown):
    """Creates what AWS showed, without the properties that AWS decides."""
    given = without(schema_of(type_name), json.loads(shown), "readOnlyProperties")
    return account.cloud_control.create(type_name, **given)


def members(reply):
    """The names in a reply, at every depth."""
    if isinstance(reply, list):
        return members(reply[0])
    if not isinstance(reply, dict) or "__class__" in reply:
        return None
    return {name: members(value) for name, value in reply.items() if name != "ResponseMetadata"}


def test_the_stand_in_reads_back_what_aws_did(recorded, gateway):
    for recording in replies(recorded, GET):
        account, type_name = gateway.new_account(), recording.reply["TypeName"]
        real, api = recording.reply["ResourceDescription"], account.client("cloudcontrol")
        assert made_like(account, type_name, real["Properties"]) == real["Identifier"]
        reply = api.get_resource(TypeName=type_name, Identifier=real["Identifier"])
        assert members(reply) == members(recording.reply)

        ours, theirs = (json.loads(it["Properties"]) for it in (reply["ResourceDescription"], real))
        assert theirs.keys() <= ours.keys()
        if "Arn" in theirs:
            assert ours["Arn"].split(":", 5)[2::3] == theirs["Arn"].split(":", 5)[2::3]
        given = without(schema_of(type_name), theirs, "readOnlyProperties")
        assert {name: ours[name] for name in given} == given

        listed = api.list_resources(TypeName=type_name)
        assert {str(members(it.reply)) for it in replies(recorded, LIST)} == {str(members(listed))}


def test_the_stand_in_answers_a_write_as_aws_did(recorded, gateway):
    for recording in replies(recorded, UPDATE, DELETE):
        account, real = gateway.new_account(), recording.reply["ProgressEvent"]
        which, api = (
            {name: real[name] for name in ("TypeName", "Identifier")},
            account.client("cloudcontrol"),
        )
        if recording.operation == UPDATE:
            made_like(account, real["TypeName"], real["ResourceModel"])
            ours = api.update_resource(**which, PatchDocument="[]")["ProgressEvent"]
            assert not json.loads(ours["ResourceModel"]).keys() & {"Arn", "CreationTime"}
        else:
            ours = api.delete_resource(**which)["ProgressEvent"]
        assert members(ours) == members(real)
        same = ("TypeName", "Identifier", "Operation", "OperationStatus")
        assert [ours[name] for name in same] == [real[name] for name in same]


def test_the_stand_in_refuses_a_read_and_a_used_token_as_aws_did(recorded, account):
    rows = {row.step: row for row in recorded.errors() if row.service == "cloudcontrol"}
    api, bucket = account.client("cloudcontrol"), {"TypeName": "AWS::S3::Bucket"}

    def refusal(step, call, **params):
        with pytest.raises(ClientError) as refused:
            call(**bucket, **params)
        reply, row = refused.value.response, rows[step]
        status, error = reply["ResponseMetadata"]["HTTPStatusCode"], reply["Error"]
        assert (str(status), error["Code"]) == (row.status, row.code)
        return row.message, error["Message"]

    # Each handler has its own words for what is absent.
    real, ours = refusal("res_not_found_exc", api.get_resource, Identifier="absent")
    assert re.fullmatch(re.sub("Bucket\\\\ not\\\\ found|uuid", ".+", re.escape(real)), ours)

    # The recording's mask of the client token is not closed.
    first = api.create_resource(**bucket, ClientToken="used", DesiredState="{}")["ProgressEvent"]
    again = {"ClientToken": "used", "DesiredState": '{"BucketName": "other"}'}
    real, ours = refusal("create_response_duplicate_exc", api.create_resource, **again)
    real = real.replace("<client-token", "used").replace("<request-token:1>", first["RequestToken"])
    assert ours == real


def test_recorded_resources_are_imported_and_planned_without_a_change(recorded, tmp_path_factory):
    for recording in replies(recorded, GET):
        real = recording.reply["ResourceDescription"]
        with commands(tmp_path_factory.mktemp("home"), answering(recording)) as run:
            [manifest], _ = run.imported(recording.reply["TypeName"], real["Identifier"])
            assert run.differences([manifest]) == []
        declared, shown = manifest["spec"]["forProvider"], json.loads(real["Properties"])
        assert declared.get("retentionInDays") == shown.get("RetentionInDays")
        assert declared.get("state") == shown.get("State")


def test_every_identifier_of_a_recorded_list_is_read(recorded, tmp_path_factory):
    for recording in replies(recorded, LIST):
        with commands(tmp_path_factory.mktemp("home"), answering(recording)) as run:
            run.imported(recording.reply["TypeName"])
        read = {params["Identifier"] for name, params in run.endpoint.calls if name == GET}
        listed = {each["Identifier"] for each in recording.reply["ResourceDescriptions"]}
        # AWS makes this work group itself, so an import passes over it.
        assert read == listed - {"primary"}


def answering(recording):
    cloud = Cloud()

    def script(name, params, pass_on):
        if name == recording.operation:
            return recording
        absent = AwsError("ResourceNotFoundException", "It was not found.")
        return absent if name == GET else cloud(name, params, pass_on)

    return script


def test_the_request_token_of_a_recorded_write_is_followed(recorded, tenant, operator, gateway):
    operator.turn_on(GROUP)
    waiting = {each: replies(recorded, each) for each in (UPDATE, DELETE)}

    def script(name, _, pass_on):
        if waiting.get(name):
            pass_on()
            return waiting[name].pop(0)
        return None

    def is_followed(recording):
        token = recording.reply["ProgressEvent"]["RequestToken"]
        eventually(lambda: sent_with(endpoint, "cloudcontrol:GetResourceRequestStatus", token))

    with replaying(tenant, gateway, script) as endpoint:
        it = tenant.generated(GROUP, forceDestroy=True).apply().ready()
        for days, recording in zip((1, 3), replies(recorded, UPDATE), strict=True):
            it.declare(retentionInDays=days).ready()
            is_followed(recording)
        it.delete().gone()
        is_followed(*replies(recorded, DELETE))
