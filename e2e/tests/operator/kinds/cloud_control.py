"""One Cloud Control type of each class. The classes differ in how a resource is named and owned."""

import json

from sandbox.aws.cloud_control.schemas import listed, schema_of
from sandbox.operator import generated_kind
from tests.operator.kinds.base import Field, Kind, without
from tests.operator.tenant import OWNER, REGION, Tenant

LOG_GROUP, PASSWORD = "AWS::Logs::LogGroup", "correct-horse-4-battery"
LOGIN = {"passwordSecretRef": {"name": "login", "key": "password"}}


class TenantWithLogin(Tenant):
    def __init__(self, cluster, account):
        super().__init__(cluster, account)
        self.api.put_secret(self.namespace, "login", password=PASSWORD)


class Generated(Kind):
    type_name: str
    # The property that holds the driver's name for a resource.
    name_property: str
    # What `least` declares besides that name, in AWS's spelling.
    least_properties: tuple[tuple[str, object], ...] = ()
    # A field, its property, and three values for it.
    varied: tuple[str, str, tuple[object, object, object]]
    first_read, not_found = "GetResource", ("ResourceNotFoundException", 400)
    create_call, delete_call = "CreateResource", "DeleteResource"
    holds_data = True
    nothing_to_lose = "an update is a patch, which names only what differs"

    def __init__(self):
        self.kind, _, group = generated_kind(self.type_name).partition(".")
        self.api_version = f"{group}/v1alpha1"
        self.is_marked = self.marked_by_create = self.takes_tags
        self.fields = {self.varied[0]: self._varied_field}

    def _varied_field(self, account, _name):
        field, property_, (first, second, stray) = self.varied
        return Field(
            field,
            ({field: first}, first),
            ({field: second}, second),
            lambda name: self.model(account, name).get(property_),
            lambda name: self._update(account, name, **{property_: stray}),
            dict(self.least_properties).get(property_),
        )

    def _update(self, account, name, **properties):
        # The API would lose a password that the patch does not send again.
        kept = {k: v for k, v in self.model(account, name).items() if k == "LoginProfile"}
        identifier = self.external_name(account, name)
        account.cloud_control.update(self.type_name, identifier, **kept, **properties)

    def _common(self):
        return {"region": REGION} | ({"forceDestroy": True} if self.holds_data else {})

    def _resources(self, account):
        return account.cloud_control.resources(self.type_name)

    def _find(self, account, name):
        """The newest, so that a namesake made by hand can be told from the first."""
        found = self._resources(account).items()
        return [(key, it) for key, it in found if it[self.name_property] == name][-1]

    def model(self, account, name):
        return self._find(account, name)[1]

    def external_name(self, account, name):
        return self._find(account, name)[0]

    def edit(self, account, name):
        return {self.varied[0]: self.varied[2][1]}

    def tamper(self, account, name):
        _, property_, (_, _, stray) = self.varied
        self._update(account, name, **{property_: stray})

    def add_data(self, account, it):
        """Cloud Control cannot tell whether a resource is empty, so each counts as holding data."""

    def inventory(self, account):
        return sorted(each[self.name_property] for each in self._resources(account).values())

    def snapshot(self, account, name):
        assigned = [path[0] for path in listed(schema_of(self.type_name), "readOnlyProperties")]
        held = without(self.model(account, name), "Tags", *assigned)
        return json.loads(json.dumps(held).replace(name, "NAME")) | self.user_tags(account, name)

    def tags(self, account, name):
        return {tag["Key"]: tag["Value"] for tag in self.model(account, name).get("Tags", [])}

    def set_tags(self, account, name, tags):
        as_list = [{"Key": key, "Value": value} for key, value in tags.items()]
        identifier = self.external_name(account, name)
        account.cloud_control.tamper(self.type_name, identifier, Tags=as_list)

    def plant_reserved_tags(self, account, name):
        reserved = {"aws:cloudformation:stack-name": "old"}
        self.add_tags(account, name, reserved)
        return reserved

    def create(self, account, name):
        properties = dict(self.least_properties) | {self.name_property: name}
        account.cloud_control.create(self.type_name, **properties)

    def race(self, account, call):
        document = without(json.loads(call.params["DesiredState"]), "Tags")
        account.cloud_control.create(self.type_name, **document)

    def destroy(self, account, name):
        account.cloud_control.delete(self.type_name, self.external_name(account, name))

    def assert_described(self, account, name, status):
        identifier = self.external_name(account, name)
        assert status["externalName"] == identifier
        assert set(identifier.split("|")) <= set(status["atProvider"].values())

    def belongs_to(self, account, name, it):
        if self.is_marked:
            return super().belongs_to(account, name, it)
        assert OWNER not in str(self.model(account, name))
        record = it.status.get("record", {})
        return record.get("id") == self.external_name(account, name)


class User(Generated):
    """Its name is given, and its password is write-only."""

    type_name, name_property, tenant = "AWS::IAM::User", "UserName", TenantWithLogin
    outlives_its_mark = False
    varied = ("path", "Path", ("/first/", "/second/", "/stray/"))

    def least(self, account, name):
        return without(self._common(), "region")

    def rich(self, account, name):
        statement = {
            "Effect": "Allow",
            "Action": ["s3:GetObject"],
            "Resource": ["arn:aws:s3:::a/*"],
        }
        document = {"Version": "2012-10-17", "Statement": [statement]}
        return self.least(account, name) | {
            "loginProfile": LOGIN | {"passwordResetRequired": True},
            "policies": [{"policyName": "read", "policyDocument": document}],
            "tags": {"team": "web"},
        }


class TransitGateway(Generated):
    """AWS assigns its identifier, and would make a second one that is just the same."""

    type_name, name_property, naming = "AWS::EC2::TransitGateway", "Description", "assigned"
    search_read = "ListResources"
    varied = (
        "transitGatewayCidrBlocks",
        "TransitGatewayCidrBlocks",
        (["10.1.0.0/24"], ["10.2.0.0/24"], ["10.3.0.0/24"]),
    )

    def least(self, account, name):
        return self._common() | {"description": name}

    def rich(self, account, name):
        more = {"amazonSideAsn": 64600, "encryptionSupport": "enable", "tags": {"team": "web"}}
        return self.least(account, name) | more


class MetricFilter(Generated):
    """Its identifier has two given parts, and it takes no tags."""

    type_name, name_property = "AWS::Logs::MetricFilter", "FilterName"
    naming, named_after_object, takes_tags = "derived", True, False
    holds_data = False
    least_properties = (
        ("LogGroupName", "app"),
        ("FilterPattern", "ERROR"),
        (
            "MetricTransformations",
            [{"MetricName": "n", "MetricNamespace": "a", "MetricValue": "1"}],
        ),
    )
    varied = ("fieldSelectionCriteria", "FieldSelectionCriteria", ("a = 1", "a = 2", "a = 3"))

    def least(self, account, name):
        account.cloud_control.plant(LOG_GROUP, "app")
        metric = {"metricName": "n", "metricNamespace": "a", "metricValue": "1"}
        declared = {"logGroupName": "app", "filterPattern": "ERROR"}
        return self._common() | declared | {"metricTransformations": [metric]}

    def rich(self, account, name):
        dimensions = ["@aws.account", "@aws.region"]
        return self.least(account, name) | {"emitSystemFieldDimensions": dimensions}


class QueryDefinition(Generated):
    """AWS assigns its identifier, and it takes no tags, so only the record leads to it."""

    type_name, name_property = "AWS::Logs::QueryDefinition", "Name"
    naming, takes_tags = "assigned", False
    holds_data = False
    least_properties = (("QueryString", "fields @message"),)
    varied = ("queryString", "QueryString", ("limit 1", "limit 2", "limit 3"))

    def least(self, account, name):
        return self._common() | {"name": name, "queryString": "fields @message"}

    def rich(self, account, name):
        return self.least(account, name) | {"parameters": [{"name": "a"}, {"name": "b"}]}


USER, GATEWAY, FILTER, QUERY = User(), TransitGateway(), MetricFilter(), QueryDefinition()
# Windlass looks for a parent only if its type is on, which must not depend on earlier tests.
TYPES = (LOG_GROUP, *(kind.type_name for kind in (USER, GATEWAY, FILTER, QUERY)))
