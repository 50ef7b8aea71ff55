"""What `windlass convert` cannot carry over, and what it does then."""

import json
import re

import pytest

from tests.commands.crossplane import generated, written
from tests.commands.crossplane.converting import convert, fields, namespaced
from tests.commands.crossplane.databases import databases
from tests.commands.crossplane.running import seen
from tests.commands.crossplane.written import managed, to
from tests.operator.tenant import EXTERNAL_NAME, REGION, merged


def test_nothing_is_dropped_silently_and_what_has_lost_something_only_observes(offline):
    narrow = {
        "id": "old",
        "status": "Enabled",
        "fliter": [{"prefix": "tmp/"}],
        "expiration": [{"days": 1}],
    }
    originals = [
        managed("s3.Bucket", "site"),
        managed("s3.BucketLifecycleConfiguration", "expiry", bucketRef=to("site"), rule=[narrow]),
        managed("s3.BucketPolicy", "stray", bucketRef=to("elsewhere"), policy="{}"),
        managed("ec2.VPC", "main", cidrBlock="10.0.0.0/16", enableNetworkAddressUsageMetrics=True),
        managed("ec2.Subnet", "bad", vpcIdRef=to("main"), cidrBlock="wide"),
        managed("dynamodb.TableItem", "db"),
        managed("s3.Bucket", "whole"),
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "other"}},
    ]
    objects, said = convert(offline, originals, "--manage", exits=2)
    for loss in (
        "BucketLifecycleConfiguration expiry: spec.forProvider.rule[0].fliter: "
        "unknown field. Did you mean filter?",
        "BucketLifecycleConfiguration expiry: so Bucket site leaves out lifecycleRules",
        "BucketPolicy stray: spec.forProvider.bucket: it can only be part of its Bucket",
        "VPC main: spec.forProvider.enableNetworkAddressUsageMetrics: Windlass has no such setting",
        "Subnet bad: it is left out",
        "TableItem db: Windlass has nothing for this kind",
    ):
        assert re.search(rf"^not converted: in.yaml:\d+: {re.escape(loss)}", said, re.MULTILINE), (
            said
        )
    assert "1 ConfigMap" in said
    # Without its filter, the rule would have expired every object.
    assert fields(objects, "Bucket", "site") == {"region": REGION}
    watching = {
        name for (_, name), each in objects.items() if each["spec"].get("managementPolicies")
    }
    assert (watching, len(objects)) == ({"site", "main"}, 3)


ROLE = {"assumeRolePolicy": written.trusting("ec2")}


PRINCIPAL = {"principalArn": "arn:aws:iam::111122223333:role/admin"}


ADMIN = {
    "policyArn": "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy",
    "accessScope": {"type": "cluster"},
}


def attachment(name, **options):
    return managed(
        "iam.RolePolicyAttachment",
        name,
        role="app",
        policyArn=written.AWS_POLICY + name.upper(),
        **options,
    )


HAZARDS = {
    "more attachments than objects": [
        seen(managed("iam.Role", "app", **ROLE), managedPolicyArns=["A", "B"]),
        attachment("a"),
    ],
    "an attachment by another config": [
        managed("iam.Role", "app", spec={"providerConfigRef": to("one")}, **ROLE),
        attachment("b", spec={"providerConfigRef": to("other")}),
    ],
    "a companion that only observes": [
        managed("iam.Role", "app", **ROLE),
        attachment("a", spec={"managementPolicies": ["Observe"]}),
    ],
    "a policy for another cluster": [
        managed("eks.AccessEntry", "app", clusterName="prod", **PRINCIPAL),
        managed(
            "eks.AccessPolicyAssociation", "a", clusterNameRef=to("staging"), **PRINCIPAL, **ADMIN
        ),
    ],
    "an older default version": [
        seen(managed("ec2.LaunchTemplate", "app", name="app", defaultVersion=1), latestVersion=5)
    ],
    "an id without a name": [
        merged(
            managed("ec2.LaunchTemplate", "app"),
            {"metadata": {"annotations": {EXTERNAL_NAME: "lt-1"}}},
        )
    ],
    "other tags on volumes": [
        managed(
            "ec2.LaunchTemplate",
            "app",
            name="app",
            tagSpecifications=[{"resourceType": "volume", "tags": {"backup": "daily"}}],
        )
    ],
    "an address that was to outlive its gateway": [
        managed("ec2.NATGateway", "app", subnetId="subnet-0a", allocationIdRef=to("app")),
        managed("ec2.EIP", "app", spec={"deletionPolicy": "Orphan"}),
    ],
    "a placeholder of a template": [managed("s3.Bucket", "app", tags={"a": "{{ stage }}"})],
    "a misspelt companion": [
        managed("iam.Role", "app", **ROLE),
        attachment("a") | {"kind": "RolePolicyAtachment"},
    ],
    "a usage": [
        managed("s3.Bucket", "app"),
        {
            "apiVersion": "apiextensions.crossplane.io/v1beta1",
            "kind": "Usage",
            "metadata": {"name": "keep"},
            "spec": {"of": {"kind": "Bucket", "resourceRef": to("app")}},
        },
    ],
    "a provider config that is left out": [
        managed("s3.Bucket", "app"),
        {
            "apiVersion": "aws.upbound.io/v1beta1",
            "kind": "ProviderConfig",
            "metadata": {"name": "default"},
            "spec": {"credentials": {"source": "Upbound"}},
        },
    ],
    "a field for the create only": [
        managed("s3.Bucket", "app", spec={"initProvider": {"tags": {"a": "b"}}})
    ],
}


@pytest.mark.parametrize("hazard", HAZARDS)
def test_what_could_do_harm_if_managed_is_reported_and_only_observes(offline, hazard):
    [converted] = convert(offline, HAZARDS[hazard], "--manage", exits=2)[0].values()
    assert (converted["spec"]["managementPolicies"], converted["spec"]["deletionPolicy"]) == (
        ["Observe"],
        "Orphan",
    )
    assert "AdminPolicy" not in str(converted)


def test_a_cosmetic_loss_is_reported_and_its_object_is_still_managed(offline):
    originals = [
        managed(
            "ec2.LaunchTemplate",
            "nodes",
            name="nodes",
            description="For the workers",
            tagSpecifications=[{"resourceType": "network-interface", "tags": {"a": "b"}}],
        ),
        managed("iam.Role", "app", spec={"deletionPolicy": "Orphan"}, **ROLE),
        attachment("a", spec={"writeConnectionSecretToRef": to("empty")}, tags={"a": "b"}),
    ]
    objects, said = convert(offline, originals, "--manage", exits=2)
    assert sorted(re.findall(r"^not converted: .*?: (spec\S+): .*\(cosmetic\)$", said, re.M)) == [
        "spec.deletionPolicy",
        "spec.forProvider.description",
        "spec.forProvider.tagSpecifications[0].tags",
        "spec.forProvider.tags",
        "spec.writeConnectionSecretToRef",
    ]
    assert [each["spec"].get("managementPolicies") for each in objects.values()] == [None, None]
    assert objects["Role", "app"]["spec"]["deletionPolicy"] == "Orphan"
    assert fields(objects, "Role", "app")["policyArns"] == [written.AWS_POLICY + "A"]


def leaves(value, path=()):
    yield path
    inner = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for step, each in inner:
        yield from leaves(each, (*path, step))


@pytest.mark.parametrize("odd", [7, "text", [[]], [{"x": 1}, 2], {"x": {"y": None}}], ids=str)
def test_no_value_of_the_wrong_type_makes_it_panic(offline, odd):
    """Each field in turn, in a namespace of its own beside the rest of its service."""
    groups = (
        written.network(),
        written.identities(),
        written.compute(),
        written.traffic(),
        written.storage("b"),
        databases(),
        [generated.table(), *generated.messaging(), *generated.people()],
    )
    items = []
    for group in groups:
        for path in list(leaves([each["spec"] for each in group]))[1:]:
            copies = json.loads(json.dumps(group))
            holder, steps = copies, (path[0], "spec", *path[1:])
            for step in steps[:-1]:
                holder = holder[step]
            holder[steps[-1]] = odd
            hurt = copies[path[0]]
            near = [
                each
                for each in copies
                if each is hurt
                or f'"{each["metadata"]["name"]}"' in json.dumps(group[path[0]]["spec"])
                or each["kind"] == "LB"
            ]
            items += [namespaced(each, f"n{len(items)}") for each in near]
    file = offline.save(json.dumps(items), "in.json")
    assert "not converted" in offline.run("convert", "-f", file, "--manage", exits=2).stderr
