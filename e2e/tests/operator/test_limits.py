"""Everything in a spec has a size limit, the API server holds each, and none is under AWS's."""

import re

import pytest
import yaml

from sandbox import ApiError
from sandbox.paths import REPOSITORY

CRDS = list(yaml.safe_load_all((REPOSITORY / "crds/manifests/crds.yaml").read_text()))
LIMITS = {"string": "maxLength", "array": "maxItems", "map": "maxProperties"}
LONGEST_KEY = 317

# AWS's default quotas and documented maximums.
QUOTAS = {
    "Bucket": {
        "tags": 50,
        "tags.*": 256,
        "policy": 20 * 1024,
        "lifecycleRules": 1000,
        "lifecycleRules.0.id": 255,
        "lifecycleRules.0.filter.prefix": 1024,
        "corsRules": 100,
        "website.routingRules": 50,
        "replication.rules": 1000,
        "notifications.queueConfigurations": 100,
    },
    "LoadBalancer": {
        "tags": 50,
        "securityGroupIds": 5,
        "targetGroups": 100,
        "targetGroups.0.externalName": 32,
        "targetGroups.0.targets": 1000,
        "listeners": 50,
        "listeners.0.certificateArns": 26,
        "listeners.0.rules": 100,
        "listeners.0.rules.0.match.paths": 5,
        "listeners.0.rules.0.match.paths.0": 128,
        "listeners.0.rules.0.action.forward.targetGroups": 5,
        "listeners.0.rules.0.action.fixedResponse.body": 1024,
    },
}


def sort_of(schema):
    if "additionalProperties" in schema:
        return "map"
    return "string" if schema.get("x-kubernetes-int-or-string") else schema["type"]


def sized(schema, path):
    """Every string, list and map below a schema. A list's items are `0`, a map's values `*`."""
    if sort_of(schema) in LIMITS and "enum" not in schema:
        yield path, schema
    children = dict(schema.get("properties", {}))
    if "items" in schema:
        children["0"] = schema["items"]
    if "additionalProperties" in schema:
        children["*"] = schema["additionalProperties"]
    for name, child in children.items():
        yield from sized(child, (*path, name))


def spec_schema(crd):
    return crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]


def of_size(schema, size):
    if sort_of(schema) == "map":
        return {f"k{number}": "" for number in range(size)}
    if sort_of(schema) == "array":
        return [{} if schema["items"]["type"] == "object" else "x"] * size
    return "x" * size


def holding(path, value):
    for step in reversed(path):
        value = [value] if step == "0" else {step.replace("*", "key"): value}
    return value


@pytest.fixture(params=CRDS, ids=lambda crd: crd["spec"]["names"]["kind"])
def crd(request):
    return request.param


def test_the_api_server_holds_every_limit(installed, cluster, crd):
    def too_large(path, value):
        """Whether the value is refused for its size. The bad name keeps any from being stored."""
        manifest = {
            "apiVersion": f"{crd['spec']['group']}/v1beta1",
            "kind": crd["spec"]["names"]["kind"],
            "metadata": {"name": "Not_A_Name"},
            **holding(path, value),
        }
        with pytest.raises(ApiError) as refusal:
            cluster.api.create(manifest)
        field = re.escape(".".join(path).replace(".0", "[0]").replace("*", "key"))
        return bool(re.search(rf"{field}: Too (long|many)", refusal.value.message))

    fields = list(sized(spec_schema(crd), ("spec",)))
    assert len(fields) > 20
    for path, schema in fields:
        limit = schema.get(LIMITS[sort_of(schema)])
        assert limit, f"{path} has no limit"
        verdicts = [too_large(path, of_size(schema, size)) for size in (limit, limit + 1)]
        assert verdicts == [False, True], path


def test_every_map_limits_its_keys(crd):
    maps = [schema for _, schema in sized(spec_schema(crd), ()) if sort_of(schema) == "map"]
    rule = f"self.all(key, size(key) <= {LONGEST_KEY})"
    assert all(rule in [each["rule"] for each in m["x-kubernetes-validations"]] for m in maps)


def test_the_api_server_holds_the_limit_on_keys(tenant, kind):
    with pytest.raises(ApiError, match="characters at most"):
        tenant.make(kind, tags={"k" * (LONGEST_KEY + 1): ""})


def test_no_limit_is_below_aws_own(crd):
    declared = spec_schema(crd)["properties"].get("forProvider", {"type": "object"})
    limits = {".".join(path): each[LIMITS[sort_of(each)]] for path, each in sized(declared, ())}
    quotas = QUOTAS.get(crd["spec"]["names"]["kind"], {})
    assert bool(quotas) == bool(limits), "list the kind's quotas"
    assert {field: quota for field, quota in quotas.items() if limits[field] < quota} == {}
