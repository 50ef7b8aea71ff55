"""The stand-in for Cloud Control."""

import json

import pytest
from botocore.exceptions import ClientError

GROUP, TOPIC, USER = "AWS::Logs::LogGroup", "AWS::SNS::Topic", "AWS::IAM::User"
QUERY, STREAM = "AWS::Logs::QueryDefinition", "AWS::Logs::LogStream"
A_QUERY = {"Name": "errors", "QueryString": "fields @message"}
TAGS = [{"Key": "a", "Value": "1"}, {"Key": "b", "Value": "2"}]


@pytest.fixture
def api(account):
    return account.client("cloudcontrol")


@pytest.fixture
def cloud(account):
    return account.cloud_control


def start(api, type_name, model, **more):
    reply = api.create_resource(TypeName=type_name, DesiredState=json.dumps(model), **more)
    return reply["ProgressEvent"]


def outcome(api, event):
    return api.get_resource_request_status(RequestToken=event["RequestToken"])["ProgressEvent"]


def read(api, type_name, identifier):
    reply = api.get_resource(TypeName=type_name, Identifier=identifier)
    return json.loads(reply["ResourceDescription"]["Properties"])


def test_a_request_has_no_effect_until_it_ends_and_keeps_others_off_its_resource(api, cloud):
    with cloud.holding_requests():
        named, assigned = start(api, GROUP, {"LogGroupName": "app"}), start(api, QUERY, A_QUERY)
        assert (named["Identifier"], "Identifier" in assigned) == ("app", False)
        assert outcome(api, named)["OperationStatus"] == "IN_PROGRESS"
        with pytest.raises(ClientError, match="ResourceNotFoundException"):
            read(api, GROUP, "app")
        with pytest.raises(ClientError, match="ConcurrentOperationException"):
            cloud.delete(GROUP, "app")
    assert [outcome(api, assigned)["Identifier"]] == list(cloud.resources(QUERY))
    again = outcome(api, start(api, GROUP, {"LogGroupName": "app"}))
    assert (again["ErrorCode"], again["Identifier"]) == ("AlreadyExists", "app")
    cloud.delete(GROUP, "app")
    with pytest.raises(RuntimeError, match="NotFound"):
        cloud.delete(GROUP, "app")


def test_a_client_token_lasts_36_hours_and_a_request_7_days(account, api, cloud):
    first = start(api, QUERY, A_QUERY, ClientToken="once")
    assert start(api, QUERY, A_QUERY, ClientToken="once")["RequestToken"] == first["RequestToken"]
    with pytest.raises(ClientError, match=f"ClientTokenConflict.*{first['RequestToken']}"):
        start(api, QUERY, A_QUERY | {"Name": "other"}, ClientToken="once")
    account.configure(retries_conflict=True)
    with pytest.raises(ClientError, match=f"ClientTokenConflict.*{first['RequestToken']}"):
        start(api, QUERY, A_QUERY, ClientToken="once")
    cloud.age_requests(36 * 3600)
    start(api, QUERY, A_QUERY, ClientToken="once")
    assert len(cloud.resources(QUERY)) == 2
    cloud.age_requests(6 * 24 * 3600)
    assert len(api.list_resource_requests()["ResourceRequestStatusSummaries"]) == 1
    with pytest.raises(ClientError, match="RequestTokenNotFoundException"):
        outcome(api, first)


def test_a_patch_loses_the_write_only_values_that_it_does_not_add_again(api, cloud):
    cloud.create(USER, UserName="ann", LoginProfile={"Password": "one"})
    assert read(api, USER, "ann")["LoginProfile"] == {}
    with pytest.raises(ClientError, match=r"required key \[Password\] not found"):
        cloud.update(USER, "ann", Path="/a/")
    cloud.update(USER, "ann", Path="/a/", LoginProfile={"Password": "two"})
    assert cloud.resources(USER)["ann"]["LoginProfile"] == {"Password": "two"}

    gateway = cloud.create("AWS::EC2::TransitGateway", EncryptionSupport="enable")
    cloud.update("AWS::EC2::TransitGateway", gateway, Description="hub")
    assert "EncryptionSupport" not in cloud.resources("AWS::EC2::TransitGateway")[gateway]

    rule = "AWS::ECR::PullThroughCacheRule"
    cloud.create(rule, EcrRepositoryPrefix="hub", UpstreamRegistry="quay")
    with pytest.raises(ClientError, match="NotUpdatableException"):
        cloud.update(rule, "hub", UpstreamRegistry="quay")


def test_a_read_differs_from_what_was_sent(account, api, cloud):
    statement = {"Action": ["logs:Get*"], "Condition": {"Bool": {"aws:SecureTransport": True}}}
    text = json.dumps({"Statement": [statement]})
    cloud.create("AWS::Logs::ResourcePolicy", PolicyName="p", PolicyDocument=text)
    [shown] = read(api, "AWS::Logs::ResourcePolicy", "p")["PolicyDocument"]["Statement"]
    assert shown == {"Action": "logs:Get*", "Condition": {"Bool": {"aws:SecureTransport": "true"}}}

    account.configure(numbers_as_strings=True)
    cloud.create(GROUP, LogGroupName="app", RetentionInDays=7, Tags=TAGS)
    cloud.update(GROUP, "app", KmsKeyId="arn:aws:kms:eu-west-1:111111111111:key/a")
    shown = read(api, GROUP, "app")
    assert (shown["Tags"], shown["RetentionInDays"]) == (TAGS[::-1], "7")
    assert (shown["LogGroupClass"], shown["FieldIndexPolicies"]) == ("STANDARD", [])


def test_identifiers_lists_and_the_tag_index(account, api, cloud):
    topic = cloud.create(TOPIC, TopicName="orders", Tags=TAGS)
    assert topic == f"arn:aws:sns:ap-northeast-2:{account.id}:orders"
    [indexed] = account.client("resourcegroupstaggingapi").get_resources()["ResourceTagMappingList"]
    assert indexed == {"ResourceARN": topic, "Tags": TAGS[::-1]}
    assert account.cloud_control_in("eu-west-1").resources(TOPIC) == {}

    assert cloud.create(STREAM, LogGroupName="a", LogStreamName="web") == "a|web"
    cloud.create(STREAM, LogGroupName="b")
    with pytest.raises(ClientError, match="InvalidRequestException"):
        api.list_resources(TypeName=STREAM)
    listed = api.list_resources(TypeName=STREAM, ResourceModel='{"LogGroupName": "a"}')
    assert [each["Identifier"] for each in listed["ResourceDescriptions"]] == ["a|web"]
    with pytest.raises(ClientError, match="UnsupportedActionException"):
        cloud.update(STREAM, "a|web", LogStreamName="api")


@pytest.mark.parametrize(
    ("how", "is_named", "tags_left"),
    [
        ({"identifier": False}, False, []),
        ({}, True, []),
        ({"acts": True}, True, [TAGS[::-1]]),
        ({"acts": True, "drops_tags": True, "identifier": False}, False, [None]),
    ],
)
def test_a_create_fails_on_demand(api, cloud, how, is_named, tags_left):
    cloud.fail("CREATE", code="NotStabilized", **how)
    ended = outcome(api, start(api, TOPIC, {"Tags": TAGS}))
    assert (ended["ErrorCode"], "Identifier" in ended) == ("NotStabilized", is_named)
    assert [each.get("Tags") for each in cloud.resources(TOPIC).values()] == tags_left
    cloud.create(TOPIC)
