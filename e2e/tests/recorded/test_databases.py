"""Databases as real AWS showed them read as no drift from what was declared for them.

The recordings are in CloudFormation's words. So `declared` is put into those of a manifest, and
`live` into those of RDS's replies. No value is changed on the way.
"""

import json

import pytest

from tasks.evidence.recordings import FOLDER
from tests import corpus
from tests.operator.kinds import BY_NAME
from tests.operator.tenant import EXTERNAL_NAME, OWNER
from tests.recorded.cloud import REGION, Cloud
from tests.recorded.commands import commands

UNRESOLVED = "__cdkrd_corpus_unresolved__"
FIELDS = {
    "DBClusterParameterGroupName": "parameterGroupName",
    "DBInstanceClass": "instanceClass",
    "DBParameterGroupName": "parameterGroupName",
    "DBSubnetGroupName": "subnetGroupName",
    "EnableCloudwatchLogsExports": "cloudwatchLogsExports",
    "EnableHttpEndpoint": "httpEndpointEnabled",
    "MasterUsername": "username",
    "ServerlessV2ScalingConfiguration": "serverlessV2Scaling",
    "VPCSecurityGroups": "securityGroupIds",
    "VpcSecurityGroupIds": "securityGroupIds",
}
MEMBERS = {
    "DBClusterParameterGroupName": "DBClusterParameterGroup",
    "DBClusterResourceId": "DbClusterResourceId",
    "EnableCloudwatchLogsExports": "EnabledCloudwatchLogsExports",
    "EnableHttpEndpoint": "HttpEndpointEnabled",
    "EnableIAMDatabaseAuthentication": "IAMDatabaseAuthenticationEnabled",
    "EnablePerformanceInsights": "PerformanceInsightsEnabled",
    "Tags": "TagList",
}


@pytest.fixture(scope="module")
def cases():
    """By kind, such as DBCluster."""
    lines = (corpus.folder(FOLDER) / "declared-and-live.jsonl").read_text().splitlines()
    found = {}
    for case in map(json.loads, lines):
        found.setdefault(case["type"].removeprefix("AWS::RDS::"), []).append(case)
    return found


def lower_first(name):
    return name[0].lower() + name[1:]


def fields_of(declared):
    fields = {}
    for name, value in declared.items():
        if name == "Tags":
            value = {tag["Key"]: tag["Value"] for tag in value}
        elif name == "AllocatedStorage":
            value = int(value)
        elif isinstance(value, dict):
            value = {lower_first(key): inner for key, inner in value.items()}
        if value != UNRESOLVED and name != "MasterUserPassword":
            fields[FIELDS.get(name, lower_first(name))] = value
    return fields


def reply_of(case):
    """Cloud Control adds a few members that RDS does not have. The replay leaves those out."""
    live = {MEMBERS.get(name, name): value for name, value in case["live"].items()}
    groups = live.get("VPCSecurityGroups") or live["VpcSecurityGroupIds"]
    live["VpcSecurityGroups"] = [{"VpcSecurityGroupId": it, "Status": "active"} for it in groups]
    live["MasterUserSecret"] = live["MasterUserSecret"] or None
    if case["type"].endswith("Cluster"):
        hosts = {"Endpoint": live["Endpoint"], "ReaderEndpoint": live["ReadEndpoint"]}
        live |= {name: endpoint["Address"] for name, endpoint in hosts.items()}
        return live | {"Status": "available", "DBSubnetGroup": live["DBSubnetGroupName"]}
    return live | {
        "DBSubnetGroup": {"DBSubnetGroupName": live["DBSubnetGroupName"]},
        "DBParameterGroups": [{"DBParameterGroupName": live["DBParameterGroupName"]}],
        "OptionGroupMemberships": [{"OptionGroupName": live["OptionGroupName"]}],
        "ReadReplicaSourceDBInstanceIdentifier": case["declared"].get("SourceDBInstanceIdentifier"),
    }


def manifest(kind, name, number, fields):
    return {
        "apiVersion": BY_NAME[kind].api_version,
        "kind": kind,
        "metadata": {"name": f"it-{number}", "annotations": {EXTERNAL_NAME: name}},
        "spec": {"adoptionPolicy": "IfUnowned", "forProvider": {"region": REGION} | fields},
    }


class Account:
    """A cloud that holds the recorded databases, and the manifests that declare them."""

    def __init__(self, cases):
        self.cloud, self.manifests, self.replicas = Cloud(), [], []
        self._held = {"DBInstance": [], "DBCluster": []}
        members = [
            each for each in cases["DBInstance"] if "DBClusterIdentifier" in each["declared"]
        ]
        for case in (each for each in cases["DBInstance"] if each not in members):
            self._add_instance(case)
        for case in cases["DBCluster"]:
            # An instance and its cluster were recorded in different runs of one stack.
            own = [each for each in members if each["id"].split("-")[0] == case["id"].split("-")[0]]
            self._add_cluster(case, own)
        assert sum(map(len, self._held.values())) == len(cases["DBInstance"] + cases["DBCluster"])
        for sort in self._held:
            self.cloud.answer(
                f"rds:Describe{sort}s", "", lambda it, sort=sort: self._find(sort, it)
            )
        for group in cases["DBClusterParameterGroup"]:
            self._add_group(group, cases)

    def _add(self, kind, name, fields):
        self.manifests.append(manifest(kind, name, len(self.manifests), fields))

    def _add_instance(self, case):
        self._held["DBInstance"].append(reply_of(case))
        fields = fields_of(case["declared"])
        if fields.pop("sourceDBInstanceIdentifier", None):
            fields["engine"] = case["live"]["Engine"]
            self.replicas.append(manifest("DBInstance", case["id"], len(self.replicas), fields))
        else:
            self._add("DBInstance", case["id"], fields)

    def _add_cluster(self, case, members):
        parent, fields = {"DBClusterIdentifier": case["id"]}, fields_of(case["declared"])
        self._held["DBInstance"] += [reply_of(each) | parent for each in members]
        listed = [
            {"DBInstanceIdentifier": each["id"], "IsClusterWriter": "writer" in each["id"]}
            for each in members
        ]
        self._held["DBCluster"].append(reply_of(case) | {"DBClusterMembers": listed})
        for number, each in enumerate(members):
            own = fields_of(each["declared"])
            own = {
                k: v for k, v in own.items() if k not in ("dBClusterIdentifier", "engine", "tags")
            }
            named = {"name": f"member-{number}", "externalName": each["id"]}
            fields.setdefault("instances", []).append(named | own)
        self._add("DBCluster", case["id"], fields)

    def _add_group(self, group, cases):
        """Gives the group to two copies of a cluster: by its declared name, and by its values."""
        name, live = group["live"]["DBClusterParameterGroupName"], group["live"]
        values = [
            {"ParameterName": key, "ParameterValue": value, "Source": "user"}
            for key, value in live["Parameters"].items()
        ]
        self.cloud.answer("rds:DescribeDBClusterParameters", name, {"Parameters": values})
        shown = {"DBClusterParameterGroupName": name, "DBParameterGroupFamily": live["Family"]}
        self.cloud.answer(
            "rds:DescribeDBClusterParameterGroups", name, {"DBClusterParameterGroups": [shown]}
        )
        plain = next(
            each for each in cases["DBCluster"] if each["live"]["Engine"] == "aurora-mysql"
        )
        declared = group["declared"]
        for fields in (
            {"parameterGroupName": declared.get("DBClusterParameterGroupName", name)},
            {"parameters": declared["Parameters"], "engineVersion": "8.0"},
        ):
            copy = f"copy-{len(self.manifests)}"
            changed = {"DBClusterIdentifier": copy, "DBClusterParameterGroup": name}
            self._held["DBCluster"].append(reply_of(plain) | changed)
            self._add("DBCluster", copy, fields | {"engine": "aurora-mysql"})

    def _find(self, sort, params):
        wanted = {name: [params[name]] for name in params.keys() & {f"{sort}Identifier"}}
        for each in params.get("Filters", []):
            wanted["DBClusterIdentifier"] = each["Values"]
        found = [it for it in self._held[sort] if all(it.get(k) in v for k, v in wanted.items())]
        return {f"{sort}s": found}


def test_what_was_declared_is_no_drift_and_an_edit_is(cases, tmp_path):
    assert len(cases["DBInstance"] + cases["DBCluster"]) == 21
    account = Account(cases)
    with commands(tmp_path, account.cloud) as run:
        assert run.differences(account.manifests) == []
        for each in account.manifests:
            each["spec"]["forProvider"]["backupRetentionPeriod"] = 35
        for entry in run.planned(account.manifests):
            changed = [each["field"] for each in entry["changes"] if OWNER not in each["field"]]
            assert (changed, entry["problems"]) == (["backupRetentionPeriod"], [])
        # Windlass has no read replicas, and must not take one for a database of its own.
        refused = ["replica" in str(each["problems"]) for each in run.planned(account.replicas)]
        assert refused == [True, True]


def test_an_import_of_them_is_no_drift(cases, tmp_path):
    account = Account(cases)
    with commands(tmp_path, account.cloud) as run:
        found = [it for kind in ("dbinstance", "dbcluster") for it in run.imported(kind)[0]]
        assert len(found) == len(account.manifests)
        assert run.differences(found) == []
