"""The bulk reads that sweeps make."""

import pytest

from sandbox import seed
from sandbox.records import TAG_INDEX
from tests.gateway.support import as_operator, refused, tag_dict, tag_list

TAGS = {"team": "web"}


def listed(index, *arns):
    found = index.get_resources(ResourceARNList=arns)["ResourceTagMappingList"]
    return {each["ResourceARN"]: tag_dict(each["Tags"]) for each in found}


@pytest.fixture
def index(account):
    return account.client(TAG_INDEX)


@pytest.fixture
def tagged(s3, bucket):
    s3.put_bucket_tagging(Bucket=bucket, Tagging={"TagSet": tag_list(TAGS)})
    return f"arn:aws:s3:::{bucket}"


def test_only_what_has_had_tags_is_listed_and_only_at_home(gateway, account, index, make, tagged):
    group, never_tagged = make.group(Tags=tag_list(TAGS)), seed.queue(account)
    asked = (tagged, group, never_tagged, "arn:aws:s3:::unknown", "arn:aws:rds:::db/unknown")
    assert listed(index, *asked) == {tagged: TAGS, group: TAGS}
    make.elb.remove_tags(ResourceArns=[group], TagKeys=["team"])
    assert listed(index, group) == {group: {}}
    assert listed(account.client(TAG_INDEX, "eu-west-1"), *asked) == {}
    assert listed(gateway.new_account().client(TAG_INDEX), *asked) == {}


def test_global_services_are_in_us_east_1_and_roles_nowhere(account, index):
    iam, tags = account.client("iam"), tag_list(TAGS)
    profile = iam.create_instance_profile(InstanceProfileName="p", Tags=tags)["InstanceProfile"]
    trust = """{"Version": "2012-10-17", "Statement": [{"Effect": "Allow",
        "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}]}"""
    role = iam.create_role(RoleName="r", AssumeRolePolicyDocument=trust, Tags=tags)["Role"]
    asked = (profile["Arn"], role["Arn"])
    assert listed(account.client(TAG_INDEX, "us-east-1"), *asked) == {profile["Arn"]: TAGS}
    assert listed(index, *asked) == {}


def test_a_list_of_arns_is_limited_and_stands_alone(index, tagged):
    for bad in (
        {"ResourceARNList": [tagged] * 101},
        {"ResourceARNList": ["name"]},
        {"ResourceARNList": [tagged], "ResourcesPerPage": 10},
        {"ResourceARNList": [tagged], "ResourceTypeFilters": ["s3"]},
    ):
        with refused("InvalidParameterException", 400):
            index.get_resources(**bad)
    assert [each["ResourceARN"] for each in index.get_resources()["ResourceTagMappingList"]] == [
        tagged
    ]


def test_the_index_can_be_wrong(account, index, s3, bucket, tagged):
    for overrides, shown in (({tagged: None}, {}), ({tagged: {"a": "b"}}, {tagged: {"a": "b"}})):
        account.configure(index_overrides=overrides)
        assert listed(index, tagged) == shown
    account.configure(index_overrides={}, index_keeps_deleted=True)
    s3.delete_bucket(Bucket=bucket)
    assert listed(index, tagged) == {tagged: TAGS}
    account.configure(index_keeps_deleted=False)
    assert listed(index, tagged) == {}


def test_the_index_lags_in_every_service(account, index, s3, bucket, make, tagged):
    group = make.group(Tags=tag_list(TAGS))
    account.configure(lag_seconds=60)
    s3.delete_bucket(Bucket=bucket)
    make.elb.delete_target_group(TargetGroupArn=group)
    assert listed(as_operator(account, TAG_INDEX), tagged, group) == {tagged: TAGS, group: TAGS}
    assert listed(index, tagged, group) == {}


def test_ec2_describes_the_tags_of_what_exists_in_pages(account):
    ec2 = account.client("ec2")
    tags = [{"ResourceType": "internet-gateway", "Tags": tag_list({"a": "1", "b": "2"})}]
    kept, deleted, _ = (
        ec2.create_internet_gateway(TagSpecifications=tags)["InternetGateway"]["InternetGatewayId"]
        for _ in range(3)
    )
    ec2.delete_internet_gateway(InternetGatewayId=deleted)
    account.configure(page_size=1)
    by_id = [{"Name": "resource-id", "Values": [kept, deleted, "igw-unknown"]}]
    pages = ec2.get_paginator("describe_tags").paginate(Filters=by_id)
    resource = {"ResourceId": kept, "ResourceType": "internet-gateway"}
    assert [page["Tags"] for page in pages] == [[resource | tag] for tag in tags[0]["Tags"]]
    with refused("FilterLimitExceeded"):
        ec2.describe_tags(Filters=[{"Name": "resource-id", "Values": [kept] * 201}])


def test_more_than_fifty_group_names_need_a_larger_page(account):
    describe, names = account.client("autoscaling").describe_auto_scaling_groups, ["a"] * 51
    with refused("ValidationError"):
        describe(AutoScalingGroupNames=names)
    assert describe(AutoScalingGroupNames=names, MaxRecords=100)["AutoScalingGroups"] == []
