"""The CRDs, as kubectl shows and enforces them."""

import json

import pytest

from sandbox import ApiError
from sandbox.documents import documents
from tests.operator.kinds import BUCKET, KINDS, LOAD_BALANCER, OF_OTHER_CLOUDS
from tests.operator.kinds.elb import forward, group, listener, respond, rule
from tests.operator.tenant import REGION

PAUSED = {"crossplane.io/paused": "true"}


@pytest.fixture(scope="module")
def crds(installed):
    return documents(installed.run("crds").stdout)


def test_every_field_has_a_description(crds):
    def undescribed(schema, path):
        for name, field in schema.get("properties", {}).items():
            if not field.get("description"):
                yield f"{path}.{name}"
            yield from undescribed(field.get("items", field), f"{path}.{name}")

    for crd in crds:
        [version] = crd["spec"]["versions"]
        assert (
            list(undescribed(version["schema"]["openAPIV3Schema"], crd["metadata"]["name"])) == []
        )


def test_each_crd_fits_a_client_side_apply(crds):
    assert all(len(json.dumps(crd)) < 262_144 for crd in crds)


def test_there_is_one_version_so_reading_needs_no_conversion(crds):
    for crd in crds:
        assert [version["name"] for version in crd["spec"]["versions"]] == ["v1beta1"]
        assert "conversion" not in crd["spec"]


def test_a_new_object_is_not_yet_observed(tenant, kind):
    created = tenant.api.create(tenant.draft(kind).manifest)
    assert created["status"] == {"observedGeneration": -1}


def test_kubectl_get_managed_shows_every_kind(tenant):
    made = [tenant.make(kind).ready() for kind in (BUCKET, LOAD_BALANCER)]

    def table(*arguments):
        output = tenant.cluster.kubectl("get", *arguments, "-n", tenant.namespace).stdout
        return [line.split() for line in output.splitlines() if line]

    rows = table("managed")
    assert rows[0] == rows[2] == ["NAME", "READY", "SYNCED", "EXTERNAL-NAME", "AGE"]
    assert {tuple(row[1:4]) for row in rows[1::2]} == {("True", "True", it.name) for it in made}
    wide = [REGION, tenant.account.id, tenant.config.name, "Available"]
    assert table("buckets", "-o", "wide")[1][-4:] == wide
    [config] = [row for row in table("providerconfigs") if row[0] == tenant.config.name]
    assert config[1:5] == ["True", tenant.account.id, "2", '["*"]']


def test_kubernetes_keeps_the_short_name_of_its_own_role(installed, cluster):
    found = cluster.kubectl("get", "role/windlass-lease", "-n", "windlass-system", "-o", "name")
    assert found.stdout.strip() == "role.rbac.authorization.k8s.io/windlass-lease"


def test_no_two_kinds_share_a_name_but_the_config_of_each_cloud(crds):
    """References and dependsOn name a kind without its group."""
    named = [(crd["spec"]["names"]["kind"], crd["spec"]["group"]) for crd in crds]
    configs = [group for name, group in named if name == "ProviderConfig"]
    assert sorted(configs) == ["aws.windlass.dev", "azure.windlass.dev"]
    expected = [kind.kind for kind in KINDS + OF_OTHER_CLOUDS]
    assert sorted(name for name, _ in named if name != "ProviderConfig") == sorted(
        [*expected, "TargetGroupBinding", "IngressClassParams", "Provider"]
    )


def on_port_80(**fields):
    return {"listeners": [listener(**fields)]}


@pytest.mark.parametrize(
    ("kind", "declared", "saying"),
    [
        (BUCKET, {"forceDestroy": "yes"}, "forceDestroy: expected boolean"),
        (BUCKET, {"versioning": "On"}, 'versioning: Unsupported value: "On"'),
        (BUCKET, {"verisoning": "Enabled"}, "verisoning"),
        (BUCKET, {"region": None}, "region: Required"),
        (BUCKET, {"tags": {"windlass.dev/owner": "me"}}, "set by Windlass alone"),
        (BUCKET, {"tags": {"aws:x": "y"}}, "reserved by AWS"),
        (BUCKET, {"lifecycleRules": [{"id": "x"}]}, "needs an expiration"),
        (BUCKET, {"objectLockRetention": {"mode": "GOVERNANCE", "days": 1}}, "objectLockEnabled"),
        (BUCKET, {"spec": {"deletionPolicy": "Keep"}}, "deletionPolicy: Unsupported value"),
        (BUCKET, {"spec": {"managementPolicies": ["Delete"]}}, "includes Observe"),
        (LOAD_BALANCER, {"type": "gateway"}, "type: Unsupported value"),
        (LOAD_BALANCER, {"type": "network", "shieldProtection": True}, "needs type application"),
        (
            LOAD_BALANCER,
            on_port_80(mutualAuthentication={"mode": "verify"}),
            "either trustStoreArn",
        ),
        (LOAD_BALANCER, {"targetGroups": [group("a"), group("a")]}, "duplicate"),
        (LOAD_BALANCER, {"targetGroups": [group("a", externalName="x" * 33)]}, "externalName"),
        (LOAD_BALANCER, {"targetGroups": [group("a", protocol="TCP")]}, "must be HTTP or HTTPS"),
        (LOAD_BALANCER, on_port_80(protocol="HTTPS"), "certificateArns is required"),
        (LOAD_BALANCER, on_port_80(defaultAction=respond(404) | forward("a")), "exactly one of"),
        (LOAD_BALANCER, on_port_80(rules=[rule("/a b", respond(200))]), "paths[0]"),
        (
            LOAD_BALANCER,
            on_port_80(
                rules=[
                    {
                        "match": {"hosts": list("abc"), "paths": list("abc")},
                        "action": respond(200),
                    }
                ]
            ),
            "five match values",
        ),
    ],
)
def test_bad_input_is_refused_at_apply(tenant, kind, declared, saying):
    with pytest.raises(ApiError) as refusal:
        tenant.make(kind, annotations=PAUSED, **declared)
    assert saying in refusal.value.message


@pytest.mark.parametrize(
    ("kind", "before", "field", "value"),
    [
        (BUCKET, {}, "region", "eu-west-1"),
        (BUCKET, {"objectLockEnabled": True}, "objectLockEnabled", False),
        (LOAD_BALANCER, {}, "region", "eu-west-1"),
        (LOAD_BALANCER, {}, "type", "network"),
        (LOAD_BALANCER, {"scheme": "internet-facing"}, "scheme", None),
    ],
)
def test_an_edit_that_the_cloud_cannot_make_is_refused_at_apply(tenant, kind, before, field, value):
    it = tenant.make(kind, annotations=PAUSED, **before)
    with pytest.raises(ApiError, match=rf"forProvider\.{field}.* cannot"):
        it.declare(**{field: value})
