"""The recordings of real AWS, and the rules that say which of them the tests leave out."""

import csv
import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from sandbox.paths import E2E, corpus
from sandbox.records import Json
from tasks.evidence.operations import called

FOLDER = "aws-recorded"
_ERROR_CASES = E2E / "tests/recorded/errors.yaml"
# Windlass reads nothing in the successful replies of these.
_DISCARDED = {
    "eks:DeleteCluster",
    "eks:DeleteFargateProfile",
    "eks:DeleteNodegroup",
    "elbv2:ModifyListener",
    "elbv2:ModifyLoadBalancerAttributes",
    "elbv2:ModifyTargetGroupAttributes",
    "elbv2:SetSecurityGroups",
    "events:PutRule",
    "iam:CreateRole",
    "route53:ChangeResourceRecordSets",
    "route53:DeleteHostedZone",
    "s3:CreateBucket",
    "s3:DeleteObject",
    "sqs:CreateQueue",
}


@dataclass(frozen=True, eq=False)
class Recording:
    """A line of replies.jsonl. `reply` is as botocore parsed it."""

    line: int
    operation: str
    status: int
    reply: Json

    @property
    def code(self) -> str | None:
        """The error's code, if it is one."""
        return self.reply["Error"]["Code"] if self.status >= 300 else None

    def __repr__(self) -> str:
        return f"{self.operation} in line {self.line}"


@dataclass(frozen=True)
class RecordedError:
    """A row of errors.tsv. `case` and `step` name the test that recorded it."""

    service: str
    case: str
    step: str
    status: str
    code: str
    message: str


def folder() -> Path:
    return corpus() / FOLDER


@cache
def replies() -> list[Recording]:
    lines = map(json.loads, (folder() / "replies.jsonl").read_text().splitlines())
    services = {"cloudcontrolapi": "cloudcontrol", "elasticloadbalancing": "elbv2"}
    return [
        Recording(
            number,
            f"{services.get(line['service'], line['service'])}:{line['operation']}",
            line["status"],
            line["reply"],
        )
        for number, line in enumerate(lines, 1)
    ]


def why_not_fed(recording: Recording) -> str | None:
    """The tests feed every reply for which this gives no reason."""
    is_read = re.search(r":(Describe|Get|List|Receive)", recording.operation)
    if recording.operation not in called():
        return "Windlass does not call the operation"
    if not is_read and not recording.reply:
        return "It is the empty reply to a successful write"
    if recording.operation in _DISCARDED and not recording.code:
        return "Windlass reads nothing in the reply to this write, if the write succeeds"
    if recording.operation == "ec2:DescribeVpcAttribute" and "EnableDns" not in str(
        recording.reply
    ):
        return "It holds a VPC attribute that Windlass never asks for"
    return None


def fed() -> list[Recording]:
    return [recording for recording in replies() if not why_not_fed(recording)]


@cache
def errors() -> list[RecordedError]:
    with (folder() / "errors.tsv").open() as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [RecordedError(**row) for row in rows]


@cache
def error_cases() -> Json:
    """`provoked` and `left out`. The file explains them."""
    cases: Json = yaml.safe_load(_ERROR_CASES.read_text())
    return cases


def row_of(provocation: Json) -> RecordedError:
    service = provocation["call"].partition(":")[0]
    rows = [row for row in errors() if (row.service, row.step) == (service, provocation["step"])]
    return rows[provocation.get("row", 0)]


def why_not_compared(row: RecordedError) -> str | None:
    """The reason of the first rule that covers a row, unless a test provokes that row."""
    if row in map(row_of, error_cases()["provoked"]):
        return None
    name = f"{row.service} {row.case} {row.step}"
    for rule in error_cases()["left out"]:
        if any(re.match(pattern, name) for pattern in rule["rows"]):
            return str(rule["reason"])
    raise LookupError(f"{_ERROR_CASES.name} neither provokes nor leaves out the row {name}")
