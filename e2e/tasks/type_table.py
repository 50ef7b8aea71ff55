"""Writes docs/cloud-control-types.md from what `windlass types` reports."""

import json
from itertools import groupby

from sandbox import Json
from sandbox.paths import REPOSITORY
from tasks.checks import windlass

PAGE = REPOSITORY / "docs/cloud-control-types.md"
_HEAD = """\
<!-- Written by ./dev generate. -->

# Cloud Control types

Windlass serves {served:,} types through [Cloud Control](cloud-control.md). This page lists the limits of each.
The tests use recordings and a stand-in. None of these kinds has been run against AWS.

`windlass types WORD` searches the types, and `windlass types TYPE` prints a manifest to start from.
[Schemas](cloud-control-schemas.md) explains how a type becomes a CRD.

| Column | Meaning |
|---|---|
| Type | The last part of AWS's name, which is also the kind. The API group is `<service>.awscc.windlass.dev`, in lower case. A global type has no `region`. |
| Identifier | *Given:* the spec determines it ({given:,} types). *Assigned:* AWS chooses all or part of it. The fields of the identifier follow. |
| Owner | *Tag:* the owner tag proves ownership ({tagged:,} types). *Record:* the type cannot hold that tag, so only the object's status proves it. |
| Deletion | *forceDestroy:* the type may hold data, so its deletion needs `forceDestroy: true` ({data:,} types). |
| Update | *None:* AWS has no update handler, so no field can be changed ({fixed:,} types). |
| Write-only | AWS does not return these fields, so Windlass cannot see their drift. |
| Secrets | A field `x` here is set by `xSecretRef`. If AWS generates the value, it goes only to the connection Secret. |
| Privileged | Why a ProviderConfig has to name the kind in `allow.kinds` ({privileged:,} types). A wildcard does not allow it. |

## Types that are not served

Cloud Control cannot create, read and delete every CloudFormation type. A type that lacks one of those handlers is not on this page.
Examples are `AWS::CodeBuild::Project`, `AWS::EMR::Cluster`, `AWS::Glue::Table` and `AWS::IAM::AccessKey`.

The following types are refused because a hand-written kind manages the same resources. Use that kind.

| Type | Use |
|---|---|
"""  # noqa: E501
_COLUMNS = "| Type | Identifier | Owner | Deletion | Update | Write-only | Secrets | Privileged |"


def summaries() -> list[Json]:
    return list(json.loads(windlass("types", "--output=json")))


def text() -> str:
    everything = summaries()
    served = [each for each in everything if not each["handWritten"]]
    head = _HEAD.format(
        served=len(served),
        given=sum(not each["assigned"] for each in served),
        tagged=sum(each["ownerTag"] for each in served),
        data=sum(each["holdsData"] for each in served),
        privileged=sum(bool(each["privilege"]) for each in served),
        fixed=sum(not each["updatable"] for each in served),
    )
    lines = [f"| `{it['type']}` | {it['kind']} |" for it in everything if it["handWritten"]]
    for service, types in groupby(served, lambda each: each["type"].rpartition("::")[0]):
        lines += ["", f"## {service}", "", _COLUMNS, "|---" * 8 + "|", *map(_row, types)]
    return head + "\n".join(lines) + "\n"


def _row(summary: Json) -> str:
    def fields(key: str) -> str:
        return ", ".join(f"`{path}`" for path in summary[key])

    cells = [
        summary["type"].rpartition("::")[2] + (" (global)" if summary["global"] else ""),
        f"{'Assigned' if summary['assigned'] else 'Given'}: {fields('identifier')}",
        "Tag" if summary["ownerTag"] else "Record",
        "forceDestroy" if summary["holdsData"] else "",
        "" if summary["updatable"] else "None",
        fields("writeOnly"),
        fields("secrets"),
        summary["privilege"] or "",
    ]
    return f"| {' | '.join(cells)} |"
