"""What the drivers of DBInstance and DBCluster share."""

import re
from functools import cache
from typing import ClassVar

from sandbox import eventually, seed
from sandbox.records import TAG_INDEX
from tests.operator.kinds.base import TAG_QUOTAS, Field, Kind, unless_missing
from tests.operator.tenant import OWNER, REGION

BY_HAND = "a-password-set-by-hand"
SMALL, LARGE = "db.t4g.medium", "db.r7g.large"
_SHOWN = """
    AllocatedStorage AutoMinorVersionUpgrade BackupRetentionPeriod CopyTagsToSnapshot DatabaseName
    DBInstanceClass DBName DeletionProtection EnabledCloudwatchLogsExports Engine EngineVersion
    IAMDatabaseAuthenticationEnabled MasterUsername MaxAllocatedStorage MultiAZ PromotionTier
    PreferredMaintenanceWindow PubliclyAccessible ServerlessV2ScalingConfiguration StorageEncrypted
    StorageType
"""


@cache
def subnets(account):
    return [each["SubnetId"] for each in seed.default_subnets(account)]


@cache
def security_group(account, _label="first"):
    return seed.security_group(account)


@cache
def key(account):
    return seed.kms_key(account)


def is_settled(found):
    """A modification shows as pending before it shows in the status."""
    status = found.get("DBInstanceStatus") or found["Status"]
    are_active = all(each["Status"] == "active" for each in found["VpcSecurityGroups"])
    return status == "available" and are_active and not found.get("PendingModifiedValues")


def user_parameters(account, group, sort="db"):
    named = "DBParameterGroupName" if sort == "db" else "DBClusterParameterGroupName"
    pages = account.client("rds").get_paginator(f"describe_{sort}_parameters")
    listed = pages.paginate(**{named: group}, Source="user").search("Parameters")
    return {each["ParameterName"]: each["ParameterValue"] for each in listed}


def immediately(**values):
    return [
        {"ParameterName": name, "ParameterValue": value, "ApplyMethod": "immediate"}
        for name, value in values.items()
    ]


class Database(Kind):
    """`sort` is the kind in the spelling of boto3's methods."""

    api_version = "rds.aws.windlass.dev/v1beta1"
    holds_data = True
    is_made_again = False
    polls_to_settle = 2
    sort: str
    engine: str
    # What the names of its own groups have after the database's name.
    group_marks: str
    quotas: ClassVar = TAG_QUOTAS | {"parameters": 500, "subnetIds": 20, "databaseName": 63}

    def call(self, account, verb, name, **params):
        method = getattr(account.client("rds"), f"{verb}_{self.sort}")
        return method(**{f"{self.kind}Identifier": name}, **params)

    def listed(self, account, what=None, **params):
        pages = account.client("rds").get_paginator(f"describe_{what or self.sort}s")
        [found] = pages.paginate(**params).build_full_result().values()
        return found

    def find(self, account, name):
        named = {f"{self.kind}Identifier": name}
        found = unless_missing(lambda: self.listed(account, **named), self.not_found[0])
        return found[0] if found else None

    def describe(self, account, name):
        return self.listed(account, **{f"{self.kind}Identifier": name})[0]

    def settled(self, account, name):
        """As it is once AWS has finished what it has accepted."""
        what = f"{name} to be available"
        return eventually(lambda: self.describe(account, name), is_settled, what=what)

    def modify(self, account, name, **params):
        self.settled(account, name)
        self.call(account, "modify", name, ApplyImmediately=True, **params)
        self.settled(account, name)

    def pass_the_window(self, account, name):
        """ApplyImmediately applies all that is pending, as the maintenance window would."""
        self.call(account, "modify", name, ApplyImmediately=True)
        return self.settled(account, name)

    def modifications(self, account, since=0):
        """The operator's calls that modify the database itself."""
        return account.writes(since, operation=f"Modify{self.kind}")

    def arn(self, account, name):
        sort = "db" if self.sort == "db_instance" else "cluster"
        return f"arn:aws:rds:{REGION}:{account.id}:{sort}:{name}"

    def password(self, account, name):
        return account.database_password(self.arn(account, name))

    def snapshots(self, account, name, type_="manual"):
        """The names, oldest first."""
        what = "db_snapshot" if self.sort == "db_instance" else "db_cluster_snapshot"
        found = self.listed(account, what, **{f"{self.kind}Identifier": name}, SnapshotType=type_)
        return [it.get("DBSnapshotIdentifier") or it["DBClusterSnapshotIdentifier"] for it in found]

    def least(self, account, name):
        return {"region": REGION, "engine": self.engine, "forceDestroy": True}

    def rich(self, account, name):
        return self.least(account, name) | {
            "engineVersion": "17",
            "applyImmediately": True,
            "databaseName": "shop",
            "username": "shop",
            "kmsKeyId": key(account),
            "subnetIds": subnets(account)[:2],
            "securityGroupIds": [security_group(account)],
            "parameters": {"log_statement": "ddl", "max_connections": "200"},
            "backupRetentionPeriod": 14,
            "preferredMaintenanceWindow": "sun:05:00-sun:06:00",
            "cloudwatchLogsExports": ["postgresql"],
            "tags": {"team": "platform"},
        }

    def edit(self, account, name):
        return {"backupRetentionPeriod": 21, "parameters": {"log_statement": "all"}}

    def groups(self, account):
        """The names of the subnet groups and parameter groups that are named as Windlass's own."""
        sorts = {
            "db_subnet_group": "DBSubnetGroupName",
            "db_parameter_group": "DBParameterGroupName",
            "db_cluster_parameter_group": "DBClusterParameterGroupName",
        }
        names = [it[named] for sort, named in sorts.items() for it in self.listed(account, sort)]
        return sorted(each for each in names if re.search(f"-windlass-({self.group_marks})", each))

    def inventory(self, account):
        """A group counts only once its database has gone."""
        found = self.listed(account)
        if self.sort == "db_instance":
            found = [each for each in found if "DBClusterIdentifier" not in each]
        names = [each[f"{self.kind}Identifier"] for each in found]
        strays = [it for it in self.groups(account) if it.partition("-windlass-")[0] not in names]
        return sorted(names + strays)

    def snapshot(self, account, name):
        found = self.settled(account, name)
        held = {member: found.get(member) for member in _SHOWN.split()}
        held["parameters"] = self.parameters(account, name)
        held["subnets"] = [subnets(account).index(each) for each in self.subnets(account, name)]
        held["securityGroups"] = len(found["VpcSecurityGroups"])
        return held | {"tags": self.user_tags(account, name)}

    def subnets(self, account, name):
        [group] = self.listed(
            account, "db_subnet_group", DBSubnetGroupName=self.subnet_group(account, name)
        )
        ids = {each["SubnetIdentifier"] for each in group["Subnets"]}
        return [each for each in subnets(account) if each in ids]

    def subnet_group(self, account, name):
        group = self.describe(account, name)["DBSubnetGroup"]
        return group if isinstance(group, str) else group["DBSubnetGroupName"]

    def tags(self, account, name):
        listed = account.client("rds").list_tags_for_resource(ResourceName=self.arn(account, name))
        return {tag["Key"]: tag["Value"] for tag in listed["TagList"]}

    def set_tags(self, account, name, tags):
        rds, present = account.client("rds"), self.tags(account, name)
        named = {"ResourceName": self.arn(account, name)}
        if changed := [{"Key": k, "Value": v} for k, v in tags.items() if present.get(k) != v]:
            rds.add_tags_to_resource(**named, Tags=changed)
        if unwanted := [it for it in present if it not in tags and not it.startswith("aws:")]:
            rds.remove_tags_from_resource(**named, TagKeys=unwanted)

    def disown_parts(self, account, name):
        index = account.client(TAG_INDEX).get_resources(ResourceTypeFilters=["rds"])
        for arn in (each["ResourceARN"] for each in index["ResourceTagMappingList"]):
            if f":{name}-" in arn:
                account.client("rds").remove_tags_from_resource(ResourceName=arn, TagKeys=[OWNER])

    def plant_reserved_tags(self, account, name):
        account.plant_tags(self.arn(account, name), planted := {"aws:stack": "s"})
        return planted

    def create(self, account, name, **more):
        plain = {
            "Engine": self.engine,
            "MasterUsername": "postgres",
            "MasterUserPassword": BY_HAND,
            "StorageEncrypted": True,
            "BackupRetentionPeriod": 7,
            "CopyTagsToSnapshot": True,
        }
        self.call(account, "create", name, **plain | more)
        self.settled(account, name)

    def race(self, account, call):
        params = {name: value for name, value in call.params.items() if name != "Tags"}
        getattr(account.client("rds", call.region), f"create_{self.sort}")(**params)

    def add_data(self, account, it):
        """No call shows whether a database is empty, so every one counts as holding data."""

    def case(self, account, path, rows, fixed=None):
        """A `Field` whose values one call sets.

        A row has the field, its member in a reply, its parameter in that call, and the first,
        second and last value. The tampering goes back to the first.
        """

        def stage(index):
            declared = {row[0]: row[index] for row in rows}
            return declared | {"applyImmediately": True} | (fixed or {}), [r[index] for r in rows]

        def read(name):
            found = self.settled(account, name)
            return [found.get(row[1]) for row in rows]

        def tamper(name):
            self.modify(account, name, **{row[2]: row[3] for row in rows})

        first, second = stage(3), stage(4)
        least = self.least(account, "")
        without = {name: least.get(name) for name in second[0]} | {"applyImmediately": True}
        return Field(path, first, second, read, tamper, [row[5] for row in rows], without)

    def _settings(self, account, _name):
        iam = "IAMDatabaseAuthentication"
        backup, weekly = "PreferredBackupWindow", "PreferredMaintenanceWindow"
        monday, friday = "mon:09:00-mon:10:00", "fri:09:00-fri:10:00"
        rows = [
            ("backupRetentionPeriod", "BackupRetentionPeriod", "BackupRetentionPeriod", 3, 10, 10),
            ("preferredBackupWindow", backup, backup, "01:00-02:00", "03:00-04:00", "03:00-04:00"),
            ("preferredMaintenanceWindow", weekly, weekly, monday, friday, friday),
            ("copyTagsToSnapshot", "CopyTagsToSnapshot", "CopyTagsToSnapshot", True, False, True),
            (
                "iamDatabaseAuthenticationEnabled",
                f"{iam}Enabled",
                f"Enable{iam}",
                False,
                True,
                False,
            ),
        ]
        return self.case(account, "backupRetentionPeriod", rows)

    def _logs(self, account, _name):
        def tamper(name):
            wrong = {"EnableLogTypes": ["postgresql"], "DisableLogTypes": ["iam-db-auth-error"]}
            self.modify(account, name, CloudwatchLogsExportConfiguration=wrong)

        return Field(
            "cloudwatchLogsExports",
            ({"cloudwatchLogsExports": ["postgresql"]}, ["postgresql"]),
            ({"cloudwatchLogsExports": ["iam-db-auth-error"]}, ["iam-db-auth-error"]),
            lambda name: self.settled(account, name).get("EnabledCloudwatchLogsExports", []),
            tamper,
            [],
        )

    def _parameters(self, account, _name):
        first = {"log_statement": "ddl", "max_connections": "200"}
        second = {"log_statement": "all", "shared_preload_libraries": "pg_cron"}
        return Field(
            "parameters",
            ({"engineVersion": "17", "parameters": first}, first),
            ({"engineVersion": "17", "parameters": second}, second),
            lambda name: self.parameters(account, name),
            lambda name: self.set_parameters(account, name, log_statement="none", work_mem="64"),
            {},
        )

    def _network(self, account, _name):
        def stage(ids, label):
            groups = [security_group(account, label)]
            return {"subnetIds": ids, "securityGroupIds": groups}, (ids, groups)

        def read(name):
            groups = self.settled(account, name)["VpcSecurityGroups"]
            return self.subnets(account, name), [each["VpcSecurityGroupId"] for each in groups]

        def tamper(name):
            self.modify(account, name, VpcSecurityGroupIds=first[1][1])
            account.client("rds").modify_db_subnet_group(
                DBSubnetGroupName=self.subnet_group(account, name), SubnetIds=first[1][0]
            )

        first, second = stage(subnets(account)[:2], "first"), stage(subnets(account)[:3], "second")
        return Field("securityGroupIds", first, second, read, tamper, second[1])
