"""DBCluster."""

from typing import ClassVar

from sandbox import eventually
from tests.operator.kinds.base import Field, Listing, Settings
from tests.operator.kinds.rds.database import (
    LARGE,
    SMALL,
    Database,
    immediately,
    is_settled,
    user_parameters,
)
from tests.operator.kinds.rds.instance import INSTANCE


def member(name, **fields):
    return {"name": name, "instanceClass": SMALL} | fields


class DBCluster(Database):
    kind, sort, engine = "DBCluster", "db_cluster", "aurora-postgresql"
    group_marks = "cluster|members"
    first_read, not_found = "DescribeDBClusters", ("DBClusterNotFoundFault", 404)
    create_call, delete_call = "CreateDBCluster", "DeleteDBCluster"
    listings = (
        Listing("DBCluster", "rds", "describe_db_clusters", "DBClusters[].DBClusterIdentifier"),
    )
    tagged_parts = ("instances.a",)
    # One writer and 15 readers.
    quotas: ClassVar = Database.quotas | {"instances": 16}
    chosen_at_creation = (
        *("engineVersion", "username", "securityGroupIds", "kmsKeyId", "port"),
        *("preferredBackupWindow", "preferredMaintenanceWindow"),
    )

    def __init__(self):
        self.fields = {
            "settings": self._settings,
            "instances": self._instances,
            "serverless": self._serverless,
            "logs": self._logs,
            "parameters": self._parameters,
            "network": self._network,
        }

    def least(self, account, name):
        return super().least(account, name) | {"instances": [member("a")]}

    def rich(self, account, name):
        return super().rich(account, name) | {
            "instances": [member("a"), member("b", promotionTier=2)],
            "instanceParameters": {"work_mem": "8192"},
        }

    def edit(self, account, name):
        members = [member("a", instanceClass=LARGE), member("c")]
        return super().edit(account, name) | {"instances": members}

    def members(self, account, name):
        """By their names within the cluster."""

        def listed():
            filters = [{"Name": "db-cluster-id", "Values": [name]}]
            return self.listed(account, "db_instance", Filters=filters)

        found = eventually(listed, lambda all_: all(map(is_settled, all_)), what="the instances")
        return {each["DBInstanceIdentifier"].removeprefix(f"{name}-"): each for each in found}

    def snapshot(self, account, name):
        members = {
            short: [
                *(each["DBInstanceClass"], each["PromotionTier"], each["PubliclyAccessible"]),
                user_parameters(account, each["DBParameterGroups"][0]["DBParameterGroupName"]),
            ]
            for short, each in self.members(account, name).items()
        }
        return super().snapshot(account, name) | {"instances": members}

    def parameter_group(self, account, name):
        return self.describe(account, name)["DBClusterParameterGroup"]

    def parameters(self, account, name):
        return user_parameters(account, self.parameter_group(account, name), "db_cluster")

    def set_parameters(self, account, name, **values):
        account.client("rds").modify_db_cluster_parameter_group(
            DBClusterParameterGroupName=self.parameter_group(account, name),
            Parameters=immediately(**values),
        )

    def create(self, account, name, **more):
        super().create(account, name, **more)
        self.add_member(account, name, f"{name}-a")

    def add_member(self, account, name, identifier, **more):
        own = {"Engine": self.engine, "DBInstanceClass": SMALL, "PubliclyAccessible": False}
        INSTANCE.call(account, "create", identifier, DBClusterIdentifier=name, **own | more)
        INSTANCE.settled(account, identifier)

    def take_snapshot(self, account, name, snapshot):
        account.client("rds").create_db_cluster_snapshot(
            DBClusterIdentifier=name, DBClusterSnapshotIdentifier=snapshot
        )

    def destroy(self, account, name):
        self.call(account, "delete", name, SkipFinalSnapshot=True, DeleteDBInstances=True)

    def _instances(self, account, _name):
        def read(name):
            shown = ("DBInstanceClass", "PromotionTier", "AutoMinorVersionUpgrade")
            members = self.members(account, name).items()
            return {short: [each[it] for it in shown] for short, each in members}

        changed = {"instanceClass": LARGE, "promotionTier": 3, "autoMinorVersionUpgrade": False}
        now, plain = {"applyImmediately": True}, [SMALL, 1, True]
        return Field(
            "instances",
            (now | {"instances": [member("a"), member("b")]}, {"a": plain, "b": plain}),
            (
                now | {"instances": [member("a", **changed), member("c")]},
                {"a": [LARGE, 3, False], "c": plain},
            ),
            read,
            lambda name: INSTANCE.modify(account, f"{name}-a", DBInstanceClass=SMALL),
            {"a": plain},
            now | {"instances": [member("a")]},
        )

    def _serverless(self, account, _name):
        def stage(least, most, *, is_served):
            scaling = {"minCapacity": least, "maxCapacity": most}
            declared = {"serverlessV2Scaling": scaling, "httpEndpointEnabled": is_served}
            return declared, [least, most, is_served]

        def read(name):
            found = self.settled(account, name)
            scaling = found["ServerlessV2ScalingConfiguration"]
            return [scaling["MinCapacity"], scaling["MaxCapacity"], found["HttpEndpointEnabled"]]

        def tamper(name):
            scaling = {"MinCapacity": 4, "MaxCapacity": 64}
            self.modify(account, name, ServerlessV2ScalingConfiguration=scaling)
            account.client("rds").disable_http_endpoint(ResourceArn=self.arn(account, name))

        first, second = stage(0.5, 2, is_served=False), stage(1, 8.5, is_served=True)
        return Field("serverlessV2Scaling", first, second, read, tamper, [1, 8.5, False])


CLUSTER = DBCluster()


@CLUSTER.unmodelled_case
def database_insights(account, name):
    return Settings(
        lambda: CLUSTER.modify(account, name, DatabaseInsightsMode="advanced"),
        lambda: CLUSTER.settled(account, name)["DatabaseInsightsMode"],
        {"backupRetentionPeriod": 14},
    )
