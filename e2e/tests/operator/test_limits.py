"""Everything in a spec has a size limit, the API server holds each, and none is under AWS's."""

import re
from collections import defaultdict
from itertools import pairwise

import pytest

from sandbox import ApiError
from sandbox.documents import documents
from sandbox.paths import REPOSITORY

CRDS = documents((REPOSITORY / "crds/manifests/crds.yaml").read_text())
LIMITS = {"string": "maxLength", "array": "maxItems", "map": "maxProperties"}
LONGEST_KEY = 317

# AWS's default quotas and documented maximums.
TAGS = {"tags": 50, "tags.*": 256}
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
    "TargetGroupBinding": {"targetGroupName": 32, "networking.ingress.0.from": 60},
    "IngressClassParams": {
        "loadBalancerName": 32,
        "certificateArn": 26,
        "inboundCIDRs": 60,
        "tags": 50,
        "tags.0.key": 128,
        "tags.0.value": 256,
    },
    "VPC": TAGS | {"secondaryCidrBlocks": 4},
    "Subnet": TAGS,
    "InternetGateway": TAGS,
    "NATGateway": TAGS,
    "RouteTable": TAGS | {"routes": 500, "subnetIds": 200},
    "SecurityGroup": TAGS | {"name": 255, "description": 255, "ingress": 60, "egress": 60},
    "SecurityGroupRule": TAGS | {"description": 255},
    "LaunchTemplate": TAGS | {"userData": 16 * 1024, "securityGroupIds": 5, "instanceTags": 50},
    "AutoScalingGroup": TAGS | {"mixedInstancesPolicy.overrides": 40, "targetGroupArns": 50},
    "Role": TAGS
    | {
        "path": 512,
        "description": 1000,
        "assumeRolePolicy": 2048,
        "policyArns": 10,
        "awsManagedPolicies": 10,
        "inlinePolicies.0.name": 128,
        "inlinePolicies.0.policy": 10240,
    },
    "Policy": TAGS | {"path": 512, "description": 1000, "policy": 6144},
    "InstanceProfile": TAGS | {"path": 512, "role": 64},
    "OpenIDConnectProvider": TAGS | {"url": 255, "clientIds": 100, "thumbprints": 5},
    "Cluster": TAGS | {"vpcConfig.securityGroupIds": 4, "vpcConfig.publicAccessCidrs": 40},
    "NodeGroup": TAGS | {"clusterName": 100, "taints": 50, "labels.*": 63},
    "FargateProfile": TAGS | {"selectors": 5, "selectors.0.labels": 5},
    "Addon": TAGS,
    "AccessEntry": TAGS | {"accessPolicies.0.scope.namespaces.0": 63},
    "PodIdentityAssociation": TAGS | {"namespace": 63, "serviceAccount": 253},
    "Zone": TAGS | {"tags": 10, "comment": 256, "vpcIds": 300},
    "Record": {"name": 253, "values": 400, "values.0": 4000, "setIdentifier": 128},
    "Queue": TAGS | {"policy": 8192},
    "Rule": TAGS
    | {"description": 512, "eventPattern": 4096, "targets": 5, "targets.0.input": 8192},
    "Container": {"storageAccountName": 24},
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
    if crd["spec"]["names"]["kind"] == "ProviderConfig":
        declared = {"type": "object"}
    limits = {".".join(path): each[LIMITS[sort_of(each)]] for path, each in sized(declared, ())}
    quotas = QUOTAS.get(crd["spec"]["names"]["kind"], {})
    assert bool(quotas) == bool(limits), "list the kind's quotas"
    assert {field: quota for field, quota in quotas.items() if limits[field] < quota} == {}
