"""A change to a database is sent once, waits for its window, and never destroys anything."""

import pytest

from sandbox import eventually, seed
from tests.operator.databases import RUN, facts, on_both, sends_nothing
from tests.operator.kinds.rds import CLUSTER, INSTANCE, LARGE, SMALL, member, subnets

NOW = {"applyImmediately": True}


@pytest.fixture
def run_arguments():
    return RUN


def sent(kind, account, since, parameter):
    """Its values in the operator's modifications, whether AWS has accepted them or not."""
    calls = kind.modifications(account, since)
    return [call.params[parameter] for call in calls if parameter in call.params]


@on_both
def test_by_default_it_is_encrypted_private_and_backed_up(tenant, kind):
    account = tenant.account
    name = tenant.make(kind).ready().name
    found = kind.describe(account, name)
    assert (found["StorageEncrypted"], found["BackupRetentionPeriod"]) == (True, 7)
    servers = [found] if kind is INSTANCE else kind.members(account, name).values()
    assert [each["PubliclyAccessible"] for each in servers] == [False]


@on_both
def test_what_aws_spells_otherwise_is_no_drift(tenant, kind):
    """https://github.com/crossplane-contrib/provider-upjet-aws/issues/1444

    https://github.com/crossplane-contrib/provider-aws/issues/2307 and issues/1348
    """
    account = tenant.account
    alias = {"AliasName": "alias/shop", "TargetKeyId": seed.kms_key(account)}
    account.client("kms").create_alias(**alias)
    declared = {
        "engineVersion": "17",
        "kmsKeyId": "alias/shop",
        "preferredMaintenanceWindow": "Mon:09:00-Mon:11:00",
        "cloudwatchLogsExports": ["postgresql", "iam-db-auth-error"],
        "subnetIds": subnets(account)[2::-1],
        # The first two are the defaults, and the last is static.
        "parameters": {"log_checkpoints": "1", "rds.force_ssl": "1", "max_connections": "99"},
    }
    if kind is INSTANCE:
        declared |= {"allocatedStorage": 100, "maxAllocatedStorage": 100}
        declared |= {"storageType": "gp3", "iops": 3000, "storageThroughput": 125}
    it = tenant.make(kind, **declared, **NOW).ready()
    sends_nothing(it, account.mark())
    assert [call.operation for call in account.writes() if call.error] == []
    assert (kind.modifications(account), it.status.get("drift")) == ([], None)


@on_both
def test_a_pending_change_is_not_sent_again_and_can_be_taken_back(tenant, kind, operator):
    """https://github.com/aws-controllers-k8s/community/issues/2835"""
    account = tenant.account
    it = tenant.make(kind, engineVersion="17.4").ready()
    it.declare(engineVersion="17.7").ready()
    eventually(lambda: facts(it).get("pendingChanges"), equals={"engineVersion": "17.7"})
    operator.stop()
    operator.start(*RUN)
    # Another edit must not take the pending one along.
    it.declare(backupRetentionPeriod=14).ready().passes()
    found = kind.describe(account, it.name)
    assert (found["EngineVersion"], found["BackupRetentionPeriod"]) == ("17.4", 14)
    assert (sent(kind, account, 0, "EngineVersion"), it.status.get("drift")) == (["17.7"], None)

    it.declare(engineVersion="17.4").ready()
    eventually(lambda: kind.describe(account, it.name)["PendingModifiedValues"], equals={})
    it.declare(engineVersion="17.7").ready()
    assert kind.pass_the_window(account, it.name)["EngineVersion"] == "17.7"
    sends_nothing(it, account.mark())
    assert not facts(it).get("pendingChanges")


@on_both
def test_an_urgent_edit_does_not_start_the_upgrade_that_it_takes_back(tenant, kind):
    account = tenant.account
    it = tenant.make(kind, engineVersion="16", allowMajorVersionUpgrade=True).ready()
    version = kind.describe(account, it.name)["EngineVersion"]
    it.declare(engineVersion="17").ready()
    assert "EngineVersion" in kind.describe(account, it.name)["PendingModifiedValues"]
    it.declare(engineVersion="16", iamDatabaseAuthenticationEnabled=True, **NOW).ready()
    found = kind.settled(account, it.name)
    assert (found["EngineVersion"], found["IAMDatabaseAuthenticationEnabled"]) == (version, True)


@on_both
def test_a_restart_waits_for_the_window_until_apply_immediately_is_set(tenant, kind):
    account = tenant.account
    it = tenant.make(kind).ready()
    larger = {"instanceClass": LARGE}
    server = it.name if kind is INSTANCE else f"{it.name}-a"
    it.declare(**larger if kind is INSTANCE else {"instances": [member("a", **larger)]}).ready()
    it.passes()
    assert INSTANCE.describe(account, server)["DBInstanceClass"] == SMALL
    assert len(INSTANCE.modifications(account)) == 1
    it.declare(**NOW)
    eventually(lambda: INSTANCE.describe(account, server)["DBInstanceClass"], equals=LARGE)
    it.ready().passes()
    assert len(INSTANCE.modifications(account)) == 2


@on_both
def test_a_change_in_progress_is_not_sent_again_and_the_next_waits_for_it(tenant, kind):
    """https://github.com/crossplane-contrib/provider-aws/issues/63 and issues/980"""
    account = tenant.account
    it = tenant.make(kind, engineVersion="17.4", **NOW).ready()
    account.configure(provisioning_seconds=600)
    with account.lose_reply(operation=f"Modify{kind.kind}", times=1) as lost:
        it.declare(engineVersion="17.7")
        lost.wait()
    eventually(lambda: facts(it).get("status"), equals="upgrading")
    mark = account.mark()
    sends_nothing(it.declare(backupRetentionPeriod=14), mark)
    account.configure(provisioning_seconds=0.5)
    eventually(lambda: kind.describe(account, it.name)["BackupRetentionPeriod"], equals=14)
    assert sent(kind, account, 0, "EngineVersion") == ["17.7"]
    assert [call.error for call in account.writes() if call.error] == []

    it.ready()
    account.set_database_status(kind.arn(account, it.name), "backing-up")
    eventually(lambda: facts(it).get("status"), equals="backing-up")
    assert it.conditions()["Ready"]["status"] == "True"


@on_both
def test_a_stopped_database_is_reported_and_gets_its_edit_once_it_runs(tenant, kind):
    account = tenant.account
    it = tenant.make(kind).ready()
    mark = account.mark()
    account.set_database_status(kind.arn(account, it.name), "stopped")
    it.wait("Ready", "False", saying="stopped")
    sends_nothing(it.declare(backupRetentionPeriod=14), mark)
    account.set_database_status(kind.arn(account, it.name), None)
    assert kind.describe(account, it.ready().name)["BackupRetentionPeriod"] == 14


def test_storage_grows_and_never_shrinks(tenant):
    """https://github.com/crossplane-contrib/provider-aws/issues/2255"""
    account, kind = tenant.account, INSTANCE
    it = tenant.make(kind, allocatedStorage=100, maxAllocatedStorage=1000, **NOW).ready()
    # As autoscaling would.
    kind.modify(account, it.name, AllocatedStorage=150)
    mark = account.mark()
    sends_nothing(it, mark)
    sends_nothing(it.declare(allocatedStorage=50).ready(), mark)
    assert (facts(it)["allocatedStorage"], it.status.get("drift")) == (150, None)

    # AWS rounds a growth of less than a tenth up. From 400 GiB on, a growth needs the IOPS too.
    for wanted, size in ((151, 165), (400, 400), (500, 500)):
        it.declare(allocatedStorage=wanted).ready()
        assert kind.settled(account, it.name)["AllocatedStorage"] == size
    it.passes()
    assert [call.error for call in kind.modifications(account)] == [None] * 3


@on_both
def test_a_minor_upgrade_by_aws_is_not_undone(tenant, kind):
    """https://github.com/aws-controllers-k8s/community/issues/2380"""
    account = tenant.account
    it = tenant.make(kind, engineVersion="17.4", **NOW).ready()
    mark = account.mark()
    # As text, 17.10 sorts before 17.4.
    kind.modify(account, it.name, EngineVersion="17.10")
    sends_nothing(it, mark)
    sends_nothing(it.declare(engineVersion="17").ready(), mark)
    assert (facts(it)["engineVersion"], it.status.get("drift")) == ("17.10", None)


@on_both
def test_a_major_upgrade_needs_its_field_and_takes_the_parameters_along(tenant, kind):
    """https://github.com/crossplane-contrib/provider-aws/issues/1330"""
    account, parameters = tenant.account, {"log_statement": "ddl"}
    more = {"instanceParameters": {"work_mem": "8192"}} if kind is CLUSTER else {}
    it = tenant.make(kind, engineVersion="16", parameters=parameters, **more).ready()
    before, old, mark = kind.snapshot(account, it.name), kind.groups(account), account.mark()
    it.declare(engineVersion="17").wait("Stalled", saying="allowMajorVersionUpgrade")
    sends_nothing(it, mark)

    it.declare(allowMajorVersionUpgrade=True).ready().passes()
    assert set(old) < set(kind.groups(account))
    assert len(kind.modifications(account)) == 1
    version = kind.pass_the_window(account, it.name)["EngineVersion"]
    eventually(lambda: set(old) & set(kind.groups(account)), equals=set())
    assert version.startswith("17.")
    assert kind.snapshot(account, it.name) == before | {"EngineVersion": version}
    assert [call.operation for call in account.writes() if call.error] == []

    mark = account.mark()
    it.declare(engineVersion="16").wait("Stalled", saying="engineVersion")
    sends_nothing(it, mark)


@on_both
def test_an_edit_that_needs_a_replacement_is_refused(tenant, kind):
    account = tenant.account
    kept = {"databaseName": "shop", "username": "shop"}
    it = tenant.make(kind, **kept, **NOW).ready()
    edits = {
        "databaseName": "other",
        "username": "other",
        "engine": "mysql" if kind is INSTANCE else "aurora-mysql",
        "storageEncrypted": False,
        "kmsKeyId": seed.kms_key(account),
        "restoreFrom": {"snapshot": "earlier"},
    }
    kind.take_snapshot(account, it.name, "earlier")
    mark, declared = account.mark(), it.manifest["spec"]["forProvider"]
    for field, value in edits.items():
        it.declare(**{field: value}).wait("Stalled", saying=field)
        it.declare(**{field: declared.get(field)}).ready()
    sends_nothing(it, mark)


@on_both
def test_a_static_parameter_is_reported_as_needing_a_reboot_that_is_not_started(tenant, kind):
    """https://github.com/aws-controllers-k8s/community/issues/1949"""
    account = tenant.account
    it = tenant.make(kind, engineVersion="17", parameters={"work_mem": "64"}, **NOW).ready()
    assert not facts(it).get("rebootRequired")
    it.declare(parameters={"work_mem": "64", "max_connections": "50"}).ready()
    eventually(lambda: facts(it).get("rebootRequired"))
    INSTANCE.call(account, "reboot", it.name if kind is INSTANCE else f"{it.name}-a")
    eventually(lambda: not facts(it).get("rebootRequired"))
    assert account.writes(operation="Reboot*") == []


def test_a_clusters_only_instance_goes_after_its_replacement_is_available(tenant):
    account = tenant.account
    it = tenant.make(CLUSTER).ready()
    account.configure(provisioning_seconds=600)
    it.declare(instances=[member("b")])
    eventually(lambda: INSTANCE.find(account, f"{it.name}-b"))
    it.passes()
    assert account.writes(operation="Delete*") == []
    account.configure(provisioning_seconds=0.5)
    eventually(lambda: list(CLUSTER.members(account, it.name)), equals=["b"])


def test_a_reader_that_autoscaling_has_added_stays(tenant):
    account = tenant.account
    it = tenant.make(CLUSTER).ready()
    mark = account.mark()
    CLUSTER.add_member(account, it.name, "application-autoscaling-0a1b2c3d")
    sends_nothing(it, mark)
