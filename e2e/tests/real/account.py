"""An account that others use too, and that tells nothing of the calls made to it."""

import configparser
import json
import re
from functools import partial

from botocore.exceptions import ClientError

from sandbox import eventually
from sandbox.clients import Key, aws_client
from tests.operator.kinds import BUCKET
from tests.operator.tenant import OWNER, REGION, Tenant

# What `unique` gives.
OUR_NAME = re.compile(r"t-[0-9a-f]{8}")
# Cloud Control's types that cost nothing. A filter has no tags, and goes with its group.
GROUP, FILTER, TOPIC = "AWS::Logs::LogGroup", "AWS::Logs::MetricFilter", "AWS::SNS::Topic"


class RealAccount:
    # So a driver must not take all that it finds for its own.
    is_shared = True

    def __init__(self, credentials_file, id_, endpoint=None):
        self.credentials_file, self.id, self.endpoint = credentials_file, id_, endpoint
        profiles = configparser.ConfigParser(interpolation=None)
        profiles.read_string(credentials_file)
        names = ("aws_access_key_id", "aws_secret_access_key", "aws_session_token")
        self._key, self._clients = Key(*map(profiles["default"].get, names)), {}
        found = self.client("sts").get_caller_identity()["Account"]
        assert found == id_, f"the credentials are for the account {found}, not for {id_}"

    def client(self, service, region=REGION):
        if (service, region) not in self._clients:
            self._clients[service, region] = aws_client(service, region, self.endpoint, self._key)
        return self._clients[service, region]

    def properties(self, type_name, identifier):
        """What Cloud Control reads, or None."""
        control = self.client("cloudcontrol")
        try:
            found = control.get_resource(TypeName=type_name, Identifier=identifier)
        except control.exceptions.ResourceNotFoundException:
            return None
        return json.loads(found["ResourceDescription"]["Properties"])

    def request(self, operation, type_name, identifier, **more):
        """Sends a write to Cloud Control, and waits until it has succeeded."""
        control = self.client("cloudcontrol")
        sent = getattr(control, operation)(TypeName=type_name, Identifier=identifier, **more)
        status = partial(
            control.get_resource_request_status, RequestToken=sent["ProgressEvent"]["RequestToken"]
        )
        eventually(lambda: status()["ProgressEvent"]["OperationStatus"], equals="SUCCESS")

    def clean_up(self, installation):
        """Deletes what bears this run's owner tag, and nothing else."""
        elb = self.client("elbv2")

        def is_ours(tags):
            return tags.get(OWNER, "").startswith(f"{installation}/")

        def ours(operation, path):
            for arn in list(elb.get_paginator(operation).paginate().search(path)):
                [tagged] = elb.describe_tags(ResourceArns=[arn])["TagDescriptions"]
                if is_ours({tag["Key"]: tag["Value"] for tag in tagged["Tags"]}):
                    yield arn

        unprotected = [{"Key": "deletion_protection.enabled", "Value": "false"}]
        for arn in ours("describe_load_balancers", "LoadBalancers[].LoadBalancerArn"):
            elb.modify_load_balancer_attributes(LoadBalancerArn=arn, Attributes=unprotected)
            elb.delete_load_balancer(LoadBalancerArn=arn)
        # A group is in use until its load balancer has quite gone.
        for arn in ours("describe_target_groups", "TargetGroups[].TargetGroupArn"):
            eventually(partial(elb.delete_target_group, TargetGroupArn=arn), ignoring=ClientError)
        for name in filter(OUR_NAME.fullmatch, BUCKET.inventory(self)):
            if is_ours(BUCKET.tags(self, name)):
                BUCKET.destroy(self, name)
        for type_name in (GROUP, TOPIC):
            pages = self.client("cloudcontrol").get_paginator("list_resources")
            listed = pages.paginate(TypeName=type_name).search("ResourceDescriptions[].Identifier")
            for identifier in list(filter(OUR_NAME.search, listed)):
                tags = (self.properties(type_name, identifier) or {}).get("Tags", [])
                if is_ours({tag["Key"]: tag["Value"] for tag in tags}):
                    self.request("delete_resource", type_name, identifier)


class RealTenant(Tenant):
    def add_config(self, name, secret="aws", **spec):
        return super().add_config(name, secret, accountId=self.account.id, **spec)

    def assert_quiet(self, kind, name):
        """The operator's own account of it, since no record of its calls is to be had."""

        def said():
            events = self.api.events(kind.kind, name, self.namespace)
            others = [each for each in events if each["reason"] != "ReconcileRequestHandled"]
            return len(others), self.api.get(kind.qualified, name, self.namespace)["status"].get(
                "drift"
            )

        it = self.draft(kind, name)
        it.passes(1)
        before = said()
        it.passes(2)
        assert said() == (before[0], None)
