"""Secrets as real AWS showed them read as no drift from what was declared for them.

The recordings are in CloudFormation's words. No value is changed on the way.
"""

import json

from tasks.evidence.recordings import FOLDER
from tests import corpus
from tests.operator.tenant import OWNER
from tests.recorded.cloud import Cloud
from tests.recorded.commands import commands
from tests.recorded.test_databases import manifest


def fields_of(declared):
    fields = {"description": declared.get("Description"), "kmsKeyId": declared.get("KmsKeyId")}
    if replicas := declared.get("ReplicaRegions"):
        fields["replicas"] = [{"region": each["Region"]} for each in replicas]
    if rules := declared.get("RotationRules"):
        function, schedule = declared["RotationLambdaARN"], rules["ScheduleExpression"]
        fields["rotation"] = {"lambdaArn": function, "schedule": schedule}
    return {name: value for name, value in fields.items() if value is not None}


def reply_of(case):
    live = case["live"]
    return live | {
        "ARN": case["id"],
        "ReplicationStatus": live.get("ReplicaRegions", []),
        "RotationEnabled": "RotationRules" in live,
    }


def test_what_was_declared_is_no_drift_and_an_edit_is(tmp_path):
    lines = (corpus.folder(FOLDER) / "declared-and-live.jsonl").read_text().splitlines()
    cases = [it for it in map(json.loads, lines) if it["type"].startswith("AWS::SecretsManager::")]
    assert len(cases) == 4
    cloud, manifests = Cloud(), []
    for number, case in enumerate(cases):
        name = case["id"].rpartition(":")[2].rpartition("-")[0]
        cloud.answer("secretsmanager:DescribeSecret", name, reply_of(case))
        manifests.append(manifest("Secret", name, number, fields_of(case["declared"])))
        # AWS shows the ARN of the key whose alias was declared.
        if alias := case["declared"].get("KmsKeyId"):
            key = {"KeyId": "recorded", "Arn": case["live"]["KmsKeyId"]}
            cloud.answer("kms:DescribeKey", alias, {"KeyMetadata": key})

    with commands(tmp_path, cloud) as run:
        assert run.differences(manifests) == []
        for each in manifests:
            each["spec"]["forProvider"]["description"] = "edited"
        for entry in run.planned(manifests):
            changed = [each["field"] for each in entry["changes"] if OWNER not in each["field"]]
            assert (changed, entry["problems"]) == (["description"], [])
