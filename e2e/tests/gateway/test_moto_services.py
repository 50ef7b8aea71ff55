"""What the gateway adds to the services that moto answers: KMS, RDS, Secrets Manager and ACM."""

import json

import pytest

from sandbox.records import TAG_CHANGE, TAG_INDEX
from tests.gateway.support import as_operator, refused, tag_dict, tag_list
from tests.gateway.test_trail import Inbox

OWNER = {"windlass.dev/owner": "cluster/team/shop"}
PASSWORD = "not-for-any-event"


def make_key(account):
    tags = [{"TagKey": key, "TagValue": value} for key, value in OWNER.items()]
    return as_operator(account, "kms").create_key(Tags=tags)["KeyMetadata"]["Arn"]


def make_database(account, name="shop"):
    return as_operator(account, "rds").create_db_instance(
        DBInstanceIdentifier=name,
        DBInstanceClass="db.t4g.micro",
        Engine="postgres",
        AllocatedStorage=20,
        MasterUsername="shop",
        MasterUserPassword=PASSWORD,
        Tags=tag_list(OWNER),
    )["DBInstance"]["DBInstanceArn"]


def make_secret(account, name="shop"):
    secrets = as_operator(account, "secretsmanager")
    return secrets.create_secret(Name=name, SecretString=PASSWORD, Tags=tag_list(OWNER))["ARN"]


MAKERS = {"kms:key": make_key, "rds:db": make_database, "secretsmanager:secret": make_secret}


def indexed(account, **filters):
    found = account.client(TAG_INDEX).get_resources(**filters)["ResourceTagMappingList"]
    return {each["ResourceARN"]: tag_dict(each["Tags"]) for each in found}


@pytest.mark.parametrize("sort", MAKERS)
def test_a_create_is_recorded_and_becomes_events_without_the_secret(account, sort):
    inbox, (service, resource_type) = Inbox(account), sort.split(":")
    MAKERS[sort](account)
    assert len(account.writes(service=service, resource="shop")) == 1
    record = inbox.last_record()
    assert record["eventSource"] == f"{service}.amazonaws.com"
    assert PASSWORD not in json.dumps(record)

    other = Inbox(account, TAG_CHANGE)
    arn = MAKERS[sort](account, *(() if service == "kms" else ("second",)))
    [change] = [event for event in other.take() if event["resources"] == [arn]]
    assert (change["detail"]["resource-type"], change["detail"]["tags"]) == (resource_type, OWNER)


def test_the_index_filters_by_type_and_by_tag(account):
    arns = {sort: make(account) for sort, make in MAKERS.items()}
    for sort, arn in arns.items():
        assert indexed(account, ResourceTypeFilters=[sort]) == {arn: OWNER}
        account.plant_tags(arn, {"aws:sort": sort})
        by_tag = [{"Key": "aws:sort", "Values": [sort, "other"]}, {"Key": "windlass.dev/owner"}]
        assert list(indexed(account, TagFilters=by_tag)) == [arn]
        assert list(indexed(account, ResourceARNList=[arn])) == [arn]
    assert indexed(account, TagFilters=[{"Key": "absent"}]) == {}


@pytest.mark.parametrize(
    ("service", "read", "throttled", "denied"),
    [
        ("acm", "list_certificates", "ThrottlingException", "AccessDeniedException"),
        ("kms", "list_keys", "ThrottlingException", "AccessDeniedException"),
        ("rds", "describe_db_instances", "Throttling", "AccessDenied"),
        ("secretsmanager", "list_secrets", "ThrottlingException", "AccessDeniedException"),
    ],
)
def test_faults_are_in_each_services_words(account, service, read, throttled, denied):
    for rule, code in ((account.throttle, throttled), (account.deny, denied)):
        with rule(service=service, write=False), refused(code):
            getattr(as_operator(account, service), read)()


def test_a_read_that_was_made_before_a_write_lags(account):
    secrets = as_operator(account, "secretsmanager")
    with refused("ResourceNotFoundException"):
        secrets.describe_secret(SecretId="shop")
    account.configure(lag_seconds=60)
    arn = make_secret(account)
    with refused("ResourceNotFoundException"):
        secrets.describe_secret(SecretId="shop")
    account.configure(lag_seconds=0)
    assert secrets.describe_secret(SecretId="shop")["ARN"] == arn


def test_lists_come_in_short_pages(account):
    for name in ("one", "two"):
        make_key(account), make_database(account, name), make_secret(account, name)
    account.configure(page_size=1)
    for service, read, key in (
        ("kms", "list_keys", "Keys"),
        ("rds", "describe_db_instances", "DBInstances"),
        ("secretsmanager", "list_secrets", "SecretList"),
    ):
        first, second = account.client(service).get_paginator(read).paginate()
        assert len(first[key]) == len(second[key]) == 1
        assert first[key] != second[key]


def test_a_mend_passes_on_values_and_refusals(account):
    secrets = account.client("secretsmanager")
    with refused("ResourceNotFoundException", 400):
        secrets.update_secret(SecretId="shop", Description="")
    secrets.create_secret(Name="shop", Description="old")
    secrets.update_secret(SecretId="shop", Description="", SecretBinary=b"\xff\x00")
    assert "Description" not in secrets.describe_secret(SecretId="shop")
    assert secrets.get_secret_value(SecretId="shop")["SecretBinary"] == b"\xff\x00"
