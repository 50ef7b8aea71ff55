"""Routing, records and faults in each of AWS's protocols."""

import pytest
from botocore.exceptions import ClientError

from sandbox.clients import Key

ABSENT = [
    ("autoscaling", "delete_auto_scaling_group", {"AutoScalingGroupName": "x"}, "x"),
    ("ec2", "describe_vpcs", {"VpcIds": ["vpc-0123abcd"]}, "vpc-0123abcd"),
    ("eks", "describe_nodegroup", {"clusterName": "c", "nodegroupName": "x"}, "c/x"),
    ("events", "describe_rule", {"Name": "x"}, "x"),
    ("iam", "get_role", {"RoleName": "x"}, "x"),
    ("route53", "list_resource_record_sets", {"HostedZoneId": "Z1"}, "Z1"),
    ("sqs", "get_queue_url", {"QueueName": "x"}, "x"),
]
UNKNOWN_KEY = {
    "ec2": "AuthFailure",
    "eks": "UnrecognizedClientException",
    "events": "UnrecognizedClientException",
}


def code_of(client, method, params):
    with pytest.raises(ClientError) as refused:
        getattr(client, method)(**params)
    return refused.value.response["Error"]["Code"]


@pytest.mark.parametrize(("service", "method", "params", "resource"), ABSENT)
def test_a_call_is_recorded_as_its_client_saw_it(account, service, method, params, resource):
    code = code_of(account.client(service), method, params)
    (call,) = account.calls(source="test")
    assert (call.service, call.params, call.resource) == (service, params, resource)
    assert (call.error, call.write) == (code, method.startswith("delete"))
    assert call.status < 500


@pytest.mark.parametrize(("service", "method", "params"), [case[:3] for case in ABSENT])
def test_an_unknown_key_is_refused_in_the_services_words(account, service, method, params):
    client = account.client(service, key=Key("AKIAUNKNOWN", "secret"))
    assert code_of(client, method, params) == UNKNOWN_KEY.get(service, "InvalidClientTokenId")
