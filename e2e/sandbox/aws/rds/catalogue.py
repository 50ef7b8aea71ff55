"""Engine versions and parameters. moto lists one version of each engine, and no parameter."""

import re
from typing import NamedTuple

from sandbox.aws.messages import AwsError
from sandbox.records import Json

# Oldest first. A star marks the default of a major version.
_VERSIONS = {
    "aurora-mysql": "8.0.mysql_aurora.3.08.0 8.0.mysql_aurora.3.10.3* 8.0.mysql_aurora.3.10.4",
    "aurora-postgresql": "16.4 16.8* 16.11 17.4 17.7* 17.10",
    "mariadb": "10.11.13* 11.8.6*",
    "mysql": "8.0.42 8.0.45* 8.4.9*",
    "oracle-se2": "19.0.0.0.ru-2026-04.rur-2026-04.r1*",
    "postgres": "16.4 16.8* 16.11 17.4 17.7* 17.10 18.3*",
    "sqlserver-ex": "15.00.4470.1.v1*",
}


class Parameter(NamedTuple):
    apply_type: str
    default: str | None = None
    source: str = "engine-default"


_POSTGRES = {
    "log_checkpoints": Parameter("dynamic", "1"),
    "log_connections": Parameter("dynamic"),
    "log_min_duration_statement": Parameter("dynamic"),
    "log_statement": Parameter("dynamic"),
    "max_connections": Parameter("static", "LEAST({DBInstanceClassMemory/9531392},5000)", "system"),
    "rds.force_ssl": Parameter("dynamic", "1", "system"),
    "rds.logical_replication": Parameter("static", "0"),
    "shared_preload_libraries": Parameter("static", "pg_stat_statements", "system"),
    "timezone": Parameter("dynamic", "UTC"),
    "work_mem": Parameter("dynamic"),
}
_MYSQL = {
    "binlog_format": Parameter("static"),
    "character_set_server": Parameter("dynamic"),
    "innodb_file_per_table": Parameter("dynamic", "1", "system"),
    "long_query_time": Parameter("dynamic"),
    "max_connections": Parameter("dynamic", "{DBInstanceClassMemory/12582880}", "system"),
    "performance_schema": Parameter("static", "0"),
    "slow_query_log": Parameter("dynamic"),
    "time_zone": Parameter("dynamic"),
}


def versions(engine: str) -> list[str]:
    return _VERSIONS.get(engine, "").replace("*", "").split()


def matching(engine: str, asked: str) -> list[str]:
    return [each for each in versions(engine) if not asked or f"{each}.".startswith(f"{asked}.")]


def default_version(engine: str, asked: str) -> str | None:
    """The API reference: a major version alone, or none, stands for a default version."""
    found = matching(engine, asked)
    starred = [each for each in found if f"{each}*" in _VERSIONS[engine].split()]
    return next(reversed(starred or found), None)


def resolve(engine: str, asked: str) -> str:
    if version := default_version(engine, asked):
        return version
    raise AwsError("InvalidParameterCombination", f"Cannot find version {asked} for {engine}")


def major(engine: str, version: str) -> str:
    parts = 1 if re.search("postgres|oracle", engine) else 2
    return ".".join(version.split(".")[:parts])


def family(engine: str, version: str) -> str:
    """As the recordings spell it: postgres18, mysql8.4, oracle-se2-19, sqlserver-ex-15.0."""
    dash = "-" if engine.startswith(("oracle", "sqlserver")) else ""
    return f"{engine}{dash}{major(engine, version).replace('.00', '.0')}"


def families() -> set[str]:
    return {family(engine, version) for engine in _VERSIONS for version in versions(engine)}


def parameters(of_family: str) -> dict[str, Parameter]:
    return _POSTGRES if "postgres" in of_family else _MYSQL


def described(engine: str, version: str) -> Json:
    later = versions(engine)[versions(engine).index(version) + 1 :]
    return {
        "Engine": engine,
        "EngineVersion": version,
        "MajorEngineVersion": major(engine, version),
        "DBParameterGroupFamily": family(engine, version),
        "Status": "available",
        "ValidUpgradeTarget": [
            {
                "Engine": engine,
                "EngineVersion": each,
                "IsMajorVersionUpgrade": major(engine, each) != major(engine, version),
            }
            for each in later
        ],
    }


def engines() -> list[str]:
    return list(_VERSIONS)
