"""DBInstance."""

from tests.operator.kinds.base import Listing, Settings
from tests.operator.kinds.eks.common import role
from tests.operator.kinds.rds.database import LARGE, SMALL, Database, immediately, user_parameters


class DBInstance(Database):
    kind, sort, engine, group_marks = "DBInstance", "db_instance", "postgres", "instance"
    first_read, not_found = "DescribeDBInstances", ("DBInstanceNotFound", 404)
    create_call, delete_call = "CreateDBInstance", "DeleteDBInstance"
    listings = (
        Listing(
            "DBInstance",
            "rds",
            "describe_db_instances",
            "DBInstances[?!DBClusterIdentifier].DBInstanceIdentifier",
        ),
    )
    chosen_at_creation = (
        *("engineVersion", "username", "allocatedStorage", "storageType", "securityGroupIds"),
        *("preferredBackupWindow", "preferredMaintenanceWindow", "kmsKeyId", "port"),
        *("licenseModel", "caCertificateIdentifier"),
    )

    def __init__(self):
        self.fields = {
            "settings": self._settings,
            "server": self._server,
            "monitoring": self._monitoring,
            "logs": self._logs,
            "parameters": self._parameters,
            "network": self._network,
        }

    def least(self, account, name):
        return super().least(account, name) | {"instanceClass": SMALL}

    def rich(self, account, name):
        return super().rich(account, name) | {"allocatedStorage": 30, "maxAllocatedStorage": 100}

    def edit(self, account, name):
        return super().edit(account, name) | {"instanceClass": LARGE, "allocatedStorage": 50}

    def parameter_group(self, account, name):
        return self.describe(account, name)["DBParameterGroups"][0]["DBParameterGroupName"]

    def parameters(self, account, name):
        return user_parameters(account, self.parameter_group(account, name))

    def set_parameters(self, account, name, **values):
        account.client("rds").modify_db_parameter_group(
            DBParameterGroupName=self.parameter_group(account, name),
            Parameters=immediately(**values),
        )

    def create(self, account, name, **more):
        own = {"DBInstanceClass": SMALL, "AllocatedStorage": 20, "StorageType": "gp3"}
        super().create(account, name, **own | {"PubliclyAccessible": False} | more)

    def take_snapshot(self, account, name, snapshot):
        account.client("rds").create_db_snapshot(
            DBInstanceIdentifier=name, DBSnapshotIdentifier=snapshot
        )

    def destroy(self, account, name):
        self.call(account, "delete", name, SkipFinalSnapshot=True)

    def _server(self, account, _name):
        upgrade, authority = "AutoMinorVersionUpgrade", "CACertificateIdentifier"
        rsa, ecc = "rds-ca-rsa2048-g1", "rds-ca-ecc384-g1"
        rows = [
            ("instanceClass", "DBInstanceClass", "DBInstanceClass", "db.t4g.small", LARGE, SMALL),
            ("multiAZ", "MultiAZ", "MultiAZ", False, True, False),
            ("publiclyAccessible", "PubliclyAccessible", "PubliclyAccessible", False, True, False),
            ("autoMinorVersionUpgrade", upgrade, upgrade, True, False, True),
            ("caCertificateIdentifier", authority, authority, rsa, ecc, ecc),
            ("maxAllocatedStorage", "MaxAllocatedStorage", "MaxAllocatedStorage", 50, 80, None),
        ]
        return self.case(account, "instanceClass", rows)

    def _monitoring(self, account, _name):
        insights = "PerformanceInsights"
        rows = [
            ("monitoringInterval", "MonitoringInterval", "MonitoringInterval", 60, 10, 0),
            (
                "performanceInsightsEnabled",
                f"{insights}Enabled",
                f"Enable{insights}",
                False,
                True,
                False,
            ),
        ]
        fixed = {"monitoringRoleArn": role(account, "monitoring")}
        return self.case(account, "monitoringInterval", rows, fixed=fixed)


INSTANCE = DBInstance()


@INSTANCE.unmodelled_case
def dedicated_log_volume(account, name):
    return Settings(
        lambda: INSTANCE.modify(account, name, DedicatedLogVolume=True),
        lambda: INSTANCE.settled(account, name).get("DedicatedLogVolume"),
        {"instanceClass": LARGE, "applyImmediately": True},
    )
