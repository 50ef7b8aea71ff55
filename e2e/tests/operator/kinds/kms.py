"""Key. AWS picks the id, so the driver knows a key by the first word of its description."""

import json
from typing import ClassVar

from tests.operator.kinds.base import TAG_QUOTAS, Field, Kind, Listing, Settings, unless_missing
from tests.operator.kinds.iam import document, text
from tests.operator.kinds.sqs import in_any_account
from tests.operator.tenant import REGION

SCHEDULED = "PendingDeletion"


def key_policy(account, *services):
    """It leaves the key to the account's IAM policies, and lets these services decrypt."""
    everything = {"Effect": "Allow", "Action": "kms:*", "Resource": "*"}
    statements = [everything | {"Principal": {"AWS": f"arn:aws:iam::{account.id}:root"}}]
    for service in services:
        principal = {"Service": f"{service}.amazonaws.com"}
        statements.append(everything | {"Action": "kms:Decrypt", "Principal": principal})
    return document(*statements)


def listed(kms, operation, items, **params):
    return [
        each for page in kms.get_paginator(operation).paginate(**params) for each in page[items]
    ]


def all_keys(account, region=REGION):
    """The description of each key, also of those that are scheduled for deletion."""
    kms = account.client("kms", region)

    def describe(key):
        return unless_missing(lambda: kms.describe_key(KeyId=key["KeyId"]), "NotFoundException")

    replies = map(describe, listed(kms, "list_keys", "Keys"))
    return [reply["KeyMetadata"] for reply in replies if reply]


def name_of(key):
    return key["Description"].partition(" ")[0]


class Key(Kind):
    kind, api_version, naming = "Key", "kms.aws.windlass.dev/v1beta1", "assigned"
    first_read, create_call, delete_call = "DescribeKey", "CreateKey", "ScheduleKeyDeletion"
    search_read = "GetResources"
    not_found = ("NotFoundException", 400)
    # ListKeys also shows the keys that are scheduled for deletion, and does not say which they are.
    listings = (
        Listing(
            "Alias", "kms", "list_aliases", "Aliases[?!contains(AliasName, '/aws/')].AliasName"
        ),
    )
    holds_data = True
    is_made_again = False
    chosen_at_creation = ("policy",)
    quotas: ClassVar = TAG_QUOTAS | {"policy": 32768, "aliases": 50, "description": 8192}

    def __init__(self):
        self.fields = {"settings": self._settings}

    def least(self, account, name):
        return {"region": REGION, "description": name, "forceDestroy": True}

    def rich(self, account, name):
        return self.least(account, name) | {
            "aliases": [f"alias/{name}"],
            "enableRotation": True,
            "rotationPeriodDays": 180,
            "policy": text(key_policy(account, "logs")),
            "deletionWindowDays": 7,
            "tags": {"team": "platform"},
        }

    def edit(self, account, name):
        return {"rotationPeriodDays": 90, "policy": text(key_policy(account, "sns"))}

    def describe(self, account, name):
        """A key in service comes before one that is scheduled for deletion."""
        found = [key for key in all_keys(account) if name_of(key) == name]
        return min(found, key=lambda key: key["KeyState"] == SCHEDULED)

    def external_name(self, account, name):
        return self.describe(account, name)["KeyId"]

    def call(self, account, name, method, **params):
        key = self.external_name(account, name)
        return getattr(account.client("kms"), method)(KeyId=key, **params)

    def aliases(self, account, key_id):
        found = listed(account.client("kms"), "list_aliases", "Aliases", KeyId=key_id)
        return sorted(each["AliasName"] for each in found)

    def inventory(self, account):
        found = []
        for key in all_keys(account):
            if key["KeyState"] == SCHEDULED:
                found += self.aliases(account, key["KeyId"])
            elif key["KeyManager"] == "CUSTOMER" and key["Description"]:
                found.append(name_of(key))
        return sorted(found)

    def settings(self, account, name):
        kms, key = account.client("kms"), self.describe(account, name)
        policy = kms.get_key_policy(KeyId=key["KeyId"], PolicyName="default")["Policy"]
        return {
            "state": key["KeyState"],
            "description": key["Description"],
            "aliases": self.aliases(account, key["KeyId"]),
            "policy": json.loads(policy),
            "period": kms.get_key_rotation_status(KeyId=key["KeyId"]).get("RotationPeriodInDays"),
        }

    def snapshot(self, account, name):
        held = json.loads(json.dumps(self.settings(account, name)).replace(name, "NAME"))
        held = in_any_account(account, held)
        return held | {"tags": self.user_tags(account, name)}

    def tags(self, account, name):
        key = self.external_name(account, name)
        found = listed(account.client("kms"), "list_resource_tags", "Tags", KeyId=key)
        return {tag["TagKey"]: tag["TagValue"] for tag in found}

    def set_tags(self, account, name, tags):
        present = self.tags(account, name)
        if changed := [
            {"TagKey": k, "TagValue": v} for k, v in tags.items() if present.get(k) != v
        ]:
            self.call(account, name, "tag_resource", Tags=changed)
        if unwanted := [key for key in present if key not in tags and not key.startswith("aws:")]:
            self.call(account, name, "untag_resource", TagKeys=unwanted)

    def plant_reserved_tags(self, account, name):
        account.plant_tags(self.describe(account, name)["Arn"], planted := {"aws:stack": "s"})
        return planted

    def create(self, account, name):
        account.client("kms").create_key(Description=name)

    def race(self, account, call):
        params = {key: value for key, value in call.params.items() if key != "Tags"}
        account.client("kms", call.region).create_key(**params)

    def destroy(self, account, name):
        """As if the deletion had been scheduled, and nobody had cancelled it in time."""
        key = self.external_name(account, name)
        account.configure(expired_keys=[key])
        account.client("kms").schedule_key_deletion(KeyId=key)

    def add_data(self, account, it):
        account.client("kms").encrypt(KeyId=it.status["atProvider"]["id"], Plaintext=b"data")

    def _settings(self, account, name):
        def case(word, service, period):
            held = {
                "description": f"{name} {word}",
                "aliases": [f"alias/{name}", f"alias/{name}/{word}"],
                "policy": key_policy(account, service),
            }
            declared = held | {"policy": text(held["policy"]), "rotationPeriodDays": period}
            return declared | {"enableRotation": True}, held | {
                "state": "Enabled",
                "period": period,
            }

        def tamper(name):
            kms, key = account.client("kms"), self.external_name(account, name)
            kms.update_key_description(KeyId=key, Description=f"{name} wrong")
            kms.put_key_policy(KeyId=key, PolicyName="default", Policy=text(key_policy(account)))
            kms.enable_key_rotation(KeyId=key, RotationPeriodInDays=400)
            kms.delete_alias(AliasName=f"alias/{name}")
            kms.create_alias(AliasName=f"alias/{name}/stray", TargetKeyId=key)

        first, second = case("first", "logs", 90), case("second", "sns", 200)
        return Field(
            "description",
            first,
            second,
            lambda name: self.settings(account, name),
            tamper,
            second[1] | {"description": name, "aliases": [], "period": 365},
        )


KEY = Key()


@KEY.unmodelled_case
def grants(account, name):
    grant = {"GranteePrincipal": f"arn:aws:iam::{account.id}:root", "Operations": ["Decrypt"]}
    return Settings(
        lambda: KEY.call(account, name, "create_grant", **grant),
        lambda: KEY.call(account, name, "list_grants")["Grants"],
        {"policy": text(key_policy(account, "logs")), "enableRotation": True},
    )
