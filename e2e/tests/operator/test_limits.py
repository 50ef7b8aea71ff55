"""Everything in a spec has a size limit, the API server holds each, and none is under AWS's."""

import re
from collections import defaultdict
from itertools import pairwise

import pytest

from sandbox import ApiError
from sandbox.documents import documents
from sandbox.paths import REPOSITORY
from tests.operator.kinds import KINDS, OF_OTHER_CLOUDS

CRDS = documents((REPOSITORY / "crds/manifests/crds.yaml").read_text())
LIMITS = {"string": "maxLength", "array": "maxItems", "map": "maxProperties"}
LONGEST_KEY = 317

# AWS's quotas for the kinds that have no driver to declare them.
QUOTAS = {
    "TargetGroupBinding": {"targetGroupName": 32, "networking.ingress.0.from": 60},
    "IngressClassParams": {
        "loadBalancerName": 32,
        "certificateArn": 26,
        "inboundCIDRs": 60,
        "tags": 50,
        "tags.0.key": 128,
        "tags.0.value": 256,
    },
}
QUOTAS |= {kind.kind: kind.quotas for kind in KINDS + OF_OTHER_CLOUDS}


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
        # The server takes long over many errors, and these give one each at most.
        return ["x"] * size
    return "x" * size


def put(holder, path, value):
    for step, following in pairwise(path):
        empty = [{}] if following == "0" else {}
        if step == "0" and not holder[0]:
            holder[0] = empty
        holder = holder[0] if step == "0" else holder.setdefault(step.replace("*", "key"), empty)
    holder[0 if path[-1] == "0" else path[-1].replace("*", "key")] = value


@pytest.fixture(params=CRDS, ids=lambda crd: crd["spec"]["names"]["kind"])
def crd(request):
    return request.param


def test_the_api_server_holds_every_limit(installed, cluster, crd):
    def too_large(fields, excess):
        """Those that are refused for their size. The bad name keeps any from being stored."""
        manifest = {
            "apiVersion": f"{crd['spec']['group']}/v1beta1",
            "kind": crd["spec"]["names"]["kind"],
            "metadata": {"name": "Not_A_Name"},
        }
        for path, schema in fields.items():
            put(manifest, path, of_size(schema, schema[LIMITS[sort_of(schema)]] + excess))
        with pytest.raises(ApiError) as refusal:
            cluster.api.create(manifest)
        named = re.findall(r"(spec\S*): Too (?:long|many)", refusal.value.message)
        return {tuple(name.replace("[0]", ".0").split(".")) for name in named}

    # Fields that lie within equally many lists and maps fit into one object.
    levels = defaultdict(dict)
    for path, schema in sized(spec_schema(crd), ("spec",)):
        assert schema.get(LIMITS[sort_of(schema)]), f"{path} has no limit"
        levels[path.count("0") + path.count("*")][path] = schema
    assert len(levels) > 1
    for fields in levels.values():
        assert too_large(fields, 0) == set()
        assert too_large(fields, 1) == {
            tuple(step.replace("*", "key") for step in path) for path in fields
        }


def test_every_map_limits_its_keys(crd):
    maps = [schema for _, schema in sized(spec_schema(crd), ()) if sort_of(schema) == "map"]
    rule = f"self.all(key, size(key) <= {LONGEST_KEY})"
    assert all(rule in [each["rule"] for each in m["x-kubernetes-validations"]] for m in maps)


def test_the_api_server_holds_the_limit_on_keys(tenant, kind):
    with pytest.raises(ApiError, match="characters at most"):
        tenant.make(kind, tags={"k" * (LONGEST_KEY + 1): ""})


def test_no_limit_is_below_the_clouds_own(crd):
    declared = spec_schema(crd)["properties"].get("forProvider", spec_schema(crd))
    # These stand for nothing in a cloud.
    if crd["spec"]["names"]["kind"] in ("Provider", "ProviderConfig"):
        declared = {"type": "object"}
    limits = {".".join(path): each[LIMITS[sort_of(each)]] for path, each in sized(declared, ())}
    quotas = QUOTAS.get(crd["spec"]["names"]["kind"], {})
    assert bool(quotas) == bool(limits), "list the kind's quotas"
    assert {field: quota for field, quota in quotas.items() if limits[field] < quota} == {}
