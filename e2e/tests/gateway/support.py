from contextlib import contextmanager

import pytest
from botocore.exceptions import ClientError

from sandbox.account import DEFAULT_REGION

IN_REGION = {"LocationConstraint": DEFAULT_REGION}
NOT_FOUND = [{"Type": "fixed-response", "FixedResponseConfig": {"StatusCode": "404"}}]


@contextmanager
def refused(code, status=None):
    with pytest.raises(ClientError) as caught:
        yield caught
    assert caught.value.response["Error"]["Code"] == code, caught.value
    assert status in (None, caught.value.response["ResponseMetadata"]["HTTPStatusCode"])


def content(reply):
    return {name: value for name, value in reply.items() if name != "ResponseMetadata"}


def tag_list(tags):
    return [{"Key": key, "Value": value} for key, value in tags.items()]


def tag_dict(listed):
    return {tag["Key"]: tag["Value"] for tag in listed}


def forward(group):
    return [{"Type": "forward", "TargetGroupArn": group}]


def paths(*values):
    return [{"Field": "path-pattern", "PathPatternConfig": {"Values": list(values)}}]


def as_operator(account, service):
    """A new client that the gateway takes for the operator."""
    client = account.client(service, key=account.new_key())
    client.meta.events.register(
        "before-send", lambda request, **_: request.headers.update({"User-Agent": "aws-sdk-rust/1"})
    )
    return client


class Builder:
    """Makes ELBv2 resources with workable defaults, and returns their ARNs."""

    def __init__(self, elb, subnets):
        self.elb = elb
        self.subnets = [subnet["SubnetId"] for subnet in subnets]
        self.vpc = subnets[0]["VpcId"]

    def balancer(self, name="web", **more):
        params = {"Name": name, "Subnets": self.subnets[:2], **more}
        return self.elb.create_load_balancer(**params)["LoadBalancers"][0]["LoadBalancerArn"]

    def group(self, name="pods", **more):
        params = {"Protocol": "HTTP", "Port": 80, "VpcId": self.vpc, "TargetType": "ip", **more}
        return self.elb.create_target_group(Name=name, **params)["TargetGroups"][0][
            "TargetGroupArn"
        ]

    def listener(self, balancer, actions=NOT_FOUND, **more):
        params = {"Protocol": "HTTP", "Port": 80, "DefaultActions": actions, **more}
        reply = self.elb.create_listener(LoadBalancerArn=balancer, **params)
        return reply["Listeners"][0]["ListenerArn"]

    def rule(self, listener, priority=1, actions=NOT_FOUND, **more):
        params = {"Priority": priority, "Conditions": paths("/a"), "Actions": actions, **more}
        return self.elb.create_rule(ListenerArn=listener, **params)["Rules"][0]["RuleArn"]
