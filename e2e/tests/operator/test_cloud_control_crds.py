"""The generated CRDs on a real API server. `./dev check-crds` validates all of them."""

import re

import pytest

from sandbox import ApiError
from sandbox.documents import documents
from tests.operator.tenant import unique

LOG_GROUP, ENDPOINT = "AWS::Logs::LogGroup", "AWS::EC2::VPCEndpoint"
FIXED = "cannot be changed in place"
# The operator does not serve this group, so a test can write the status.
GROUP = "unserved.example.com"
RECORD = dict.fromkeys(("providerConfig", "account", "region", "name"), "x")
DECLARED = {"vpcId": "vpc-1", "dnsOptions": {"privateDnsPreference": "ALL_DOMAINS"}}


@pytest.fixture(scope="module")
def endpoints(installed, cluster):
    """Applies a VPCEndpoint, and returns a function that merges a patch into it."""
    [crd] = documents(installed.run("crds", "--type", ENDPOINT).stdout)
    crd["metadata"] = {"name": f"vpcendpoints.{GROUP}"}
    crd["spec"]["group"] = GROUP
    del crd["spec"]["names"]["categories"]
    cluster.install_crds([crd])

    def make(for_provider):
        name = unique()
        head = {"apiVersion": f"{GROUP}/v1alpha1", "kind": "VPCEndpoint"}
        metadata = {"name": name, "namespace": "default"}
        spec = {"forProvider": {"region": "us-east-1"} | for_provider}
        cluster.api.create(head | {"metadata": metadata, "spec": spec})

        def patch(status=None, **spec):
            body, part = ({"status": status}, "status") if status else ({"spec": spec}, "")
            return cluster.api.patch(f"VPCEndpoint.{GROUP}", name, body, subresource=part)

        return patch

    yield make
    cluster.kubectl("delete", "crd", crd["metadata"]["name"], "--wait=false")


def at_stage(stage):
    return {"record": RECORD | {"stage": stage}}


def test_a_mistake_can_be_corrected_until_the_resource_exists(installed, tenant):
    installed.turn_on(LOG_GROUP)
    paused = {"crossplane.io/paused": "true"}
    group = tenant.generated(LOG_GROUP, logGroupClass="DELIVERY", annotations=paused).apply()
    group.declare(logGroupClass="STANDARD")
    group.resume()
    group.ready()
    with pytest.raises(ApiError, match=f"forProvider.logGroupClass.*{FIXED}"):
        group.declare(logGroupClass="DELIVERY")
    group.declare(logGroupClass="STANDARD", retentionInDays=7, forceDestroy=True)


def test_a_create_only_field_cannot_be_edited_added_or_removed(endpoints):
    patch = endpoints(DECLARED)
    patch(status=at_stage("Established"))
    for field, edit in [
        ("vpcId", {"vpcId": "vpc-2"}),
        ("serviceName", {"serviceName": "added"}),
        ("dnsOptions.privateDnsPreference", {"dnsOptions": None}),
        ("dnsOptions.privateDnsPreference", {"dnsOptions": {"privateDnsPreference": None}}),
    ]:
        with pytest.raises(ApiError, match=f"{field} {FIXED}"):
            patch(forProvider=edit)
    patch(forProvider={"dnsOptions": {"dnsRecordIpType": "ipv4"}, "policyDocument": {"A": [1]}})


@pytest.mark.parametrize(
    "status",
    [
        at_stage("Requested"),
        at_stage("Vanished"),
        at_stage("Established") | {"reason": "InvalidSpec"},
    ],
)
def test_it_can_be_edited_without_a_resource_and_while_the_spec_is_refused(endpoints, status):
    patch = endpoints(DECLARED)
    patch(status=status)
    patch(forProvider={"vpcId": "vpc-2"})


def test_a_reference_or_values_from_may_take_the_place_of_a_literal(endpoints):
    patch = endpoints(DECLARED)
    patch(status=at_stage("Established"))
    patch(forProvider={"vpcId": None, "vpcIdRef": {"name": "main"}})
    source = {"kind": "ConfigMap", "name": "network", "key": "vpc"}
    patch(forProvider={"vpcIdRef": None}, valuesFrom=[{"to": "vpcId", "from": source}])
    with pytest.raises(ApiError, match=f"serviceName {FIXED}"):
        patch(forProvider={"serviceName": "added"})
    patch(forProvider={"vpcId": "vpc-1"}, valuesFrom=None)
    with pytest.raises(ApiError, match="vpcId"):
        endpoints({})


def test_the_status_takes_whatever_aws_returns(endpoints):
    facts = {"id": 7, "dnsEntries": "no list", "arn": ["odd"], "newFact": {"A": 1}}
    assert endpoints(DECLARED)(status={"atProvider": facts})["status"]["atProvider"] == facts


def test_the_starting_manifest_is_accepted_with_and_without_its_comments(installed, endpoints):
    printed = installed.run("types", "vpcendpoint.ec2").stdout
    sizes = []
    for text in (printed, re.sub(r"(?m)^    # (?=\S+:|[ -])", "    ", printed)):
        provider, endpoint = documents(text)
        assert provider["spec"]["types"] == [ENDPOINT]
        endpoints(endpoint["spec"]["forProvider"])
        sizes.append(len(endpoint["spec"]["forProvider"]))
    assert sizes == [2, 15]
