"""Secrets Manager's Secret."""

import json
from functools import partial
from typing import ClassVar

from sandbox import seed
from tests.operator.kinds.base import TAG_QUOTAS, Field, Kind, Listing, Settings
from tests.operator.kinds.iam import document, text
from tests.operator.tenant import REGION

ELSEWHERE, THIRD = "eu-west-1", "us-west-2"


def readable_by(service, resource="$(self)"):
    allowed = {"Effect": "Allow", "Action": "secretsmanager:GetSecretValue", "Resource": resource}
    return document(allowed | {"Principal": {"Service": f"{service}.amazonaws.com"}})


def function(account, name="rotate"):
    return f"arn:aws:lambda:{REGION}:{account.id}:function:{name}"


class Secret(Kind):
    kind, api_version = "Secret", "secretsmanager.aws.windlass.dev/v1beta1"
    first_read, create_call, delete_call = "DescribeSecret", "CreateSecret", "DeleteSecret"
    not_found = ("ResourceNotFoundException", 400)
    listings = (Listing("Secret", "secretsmanager", "list_secrets", "SecretList[].ARN"),)
    holds_data = True
    quotas: ClassVar = TAG_QUOTAS | {"policy": 20480, "description": 2048}

    def __init__(self):
        self.fields = {"settings": self._settings, "key": self._key}

    def least(self, account, name):
        return {"region": REGION}

    def rich(self, account, name):
        return {
            "region": REGION,
            "description": "The shop's API key",
            "policy": text(readable_by("kafka")),
            "replicas": [{"region": ELSEWHERE}],
            "rotation": {"lambdaArn": function(account), "schedule": "rate(30 days)"},
            "recoveryWindowDays": 7,
            "tags": {"team": "platform"},
        }

    def edit(self, account, name):
        return {"description": "Edited", "policy": text(readable_by("rds"))}

    def call(self, account, name, method, **params):
        return getattr(account.client("secretsmanager"), method)(SecretId=name, **params)

    def describe(self, account, name):
        return self.call(account, name, "describe_secret")

    def inventory(self, account):
        """A replica counts only once its primary has gone."""

        def names(region):
            listed = account.client("secretsmanager", region).get_paginator("list_secrets")
            return [each["Name"] for each in listed.paginate().search("SecretList")]

        primaries = names(REGION)
        return primaries + [f"replica {each}" for each in names(ELSEWHERE) if each not in primaries]

    def settings(self, account, name):
        held = self.describe(account, name)
        policy = self.call(account, name, "get_resource_policy").get("ResourcePolicy")
        rotation = (
            [held["RotationLambdaARN"].rpartition(":")[2], held["RotationRules"]]
            if held.get("RotationEnabled")
            else None
        )
        return {
            "description": held.get("Description"),
            "policy": policy and json.loads(policy.replace(held["ARN"], "$(self)")),
            "replicas": sorted(each["Region"] for each in held.get("ReplicationStatus", [])),
            "rotation": rotation,
        }

    def snapshot(self, account, name):
        return self.settings(account, name) | {"tags": self.user_tags(account, name)}

    def tags(self, account, name):
        return {tag["Key"]: tag["Value"] for tag in self.describe(account, name).get("Tags", [])}

    def set_tags(self, account, name, tags):
        present = self.tags(account, name)
        changed = [{"Key": k, "Value": v} for k, v in tags.items() if present.get(k) != v]
        if changed:
            self.call(account, name, "tag_resource", Tags=changed)
        if unwanted := [key for key in present if key not in tags and not key.startswith("aws:")]:
            self.call(account, name, "untag_resource", TagKeys=unwanted)

    def plant_reserved_tags(self, account, name):
        account.plant_tags(self.describe(account, name)["ARN"], planted := {"aws:stack": "s"})
        return planted

    def create(self, account, name):
        account.client("secretsmanager").create_secret(Name=name)

    def race(self, account, call):
        account.client("secretsmanager", call.region).create_secret(Name=call.params["Name"])

    def destroy(self, account, name):
        if regions := self.settings(account, name)["replicas"]:
            self.call(
                account, name, "remove_regions_from_replication", RemoveReplicaRegions=regions
            )
        self.call(account, name, "delete_secret", ForceDeleteWithoutRecovery=True)

    def add_data(self, account, it):
        self.call(account, it.name, "put_secret_value", SecretString="written by hand")

    def _settings(self, account, _name):
        def case(description, service, region, lambda_name, schedule, duration):
            rotation = {"lambdaArn": function(account, lambda_name), "schedule": schedule}
            declared = {
                "description": description,
                "policy": text(readable_by(service)),
                "replicas": [{"region": region}],
                "rotation": rotation | {"duration": duration},
            }
            held = {
                "description": description,
                "policy": readable_by(service),
                "replicas": [region],
                "rotation": [lambda_name, {"ScheduleExpression": schedule, "Duration": duration}],
            }
            return declared, held

        def tamper(name):
            call = partial(self.call, account, name)
            call("update_secret", Description="by hand")
            call("put_resource_policy", ResourcePolicy=text(readable_by("glue", "*")))
            call("replicate_secret_to_regions", AddReplicaRegions=[{"Region": THIRD}])
            rules = {"ScheduleExpression": "rate(9 days)", "Duration": "1h"}
            call("rotate_secret", RotationRules=rules, RotateImmediately=False)

        return Field(
            "description",
            case("first", "kafka", THIRD, "one", "rate(30 days)", "2h"),
            case("second", "rds", ELSEWHERE, "two", "cron(0 4 ? * SUN *)", "3h"),
            lambda name: self.settings(account, name),
            tamper,
            {"description": None, "policy": None, "replicas": [], "rotation": None},
        )

    def _key(self, account, _name):
        first, second, by_hand = (seed.kms_key(account) for _ in range(3))
        return Field(
            "kmsKeyId",
            ({"kmsKeyId": first}, first),
            ({"kmsKeyId": second}, second),
            lambda name: self.describe(account, name).get("KmsKeyId"),
            lambda name: self.call(account, name, "update_secret", KmsKeyId=by_hand),
            None,
            without={"kmsKeyId": ""},
        )


SECRET = Secret()


@SECRET.unmodelled_case
def versions_and_their_labels(account, name):
    def plant():
        stages = ["AWSCURRENT", "BLUE"]
        SECRET.call(account, name, "put_secret_value", SecretString="blue", VersionStages=stages)

    return Settings(
        plant,
        lambda: SECRET.describe(account, name).get("VersionIdsToStages"),
        {"description": "Edited", "kmsKeyId": seed.kms_key(account)},
    )
