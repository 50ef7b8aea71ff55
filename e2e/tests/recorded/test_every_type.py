"""Takes each recorded type through create, drift and delete, with a recorded declaration.

It runs only with `--every-type`. The stand-in adds the properties that AWS added in the recording.
"""

import json
import re
from collections import Counter
from fnmatch import fnmatchcase
from functools import cache, partial
from itertools import cycle

import pytest

from sandbox import Cluster, Operator, eventually, seed
from sandbox.aws.cloud_control.schemas import child, listed, resolved, schema_of, tag_property
from sandbox.operator import GENERATED_GROUPS, generated_kind
from tests.operator.kinds import BY_NAME
from tests.operator.tenant import REGION, Tenant, unique
from tests.parallel import side_by_side

# Each CRD costs the API server 2 MiB, so each batch gets a cluster of its own.
BATCH, AT_ONCE = 70, 10
UNRESOLVED = "__cdkrd_corpus_unresolved__"
FIXED = ("createOnlyProperties", "readOnlyProperties", "writeOnlyProperties", "primaryIdentifier")


def cases_by_type(recorded, operator):
    """Of each type that Windlass serves, the largest case among those with the fewest gaps."""
    served = set(operator.run("crds", "--type=*", "--names").stdout.split())
    lines = (recorded.folder() / "declared-and-live.jsonl").read_text().splitlines()
    lines.sort(key=lambda line: (-line.count(UNRESOLVED), len(line)))
    return {case["type"]: case for case in map(json.loads, lines) if case["type"] in served}


def filled(declared, live):
    """A value that was not recorded is taken from what AWS returned, or else left out."""
    if isinstance(declared, dict):
        live = live if isinstance(live, dict) else {}
        members = {key: filled(value, live.get(key)) for key, value in declared.items()}
        return {key: value for key, value in members.items() if value is not None}
    if isinstance(declared, list):
        live = live if isinstance(live, list) and len(live) == len(declared) else []
        items = [filled(item, live[at] if live else None) for at, item in enumerate(declared)]
        return [item for item in items if item is not None]
    return live if declared == UNRESOLVED else declared


def as_spec(value, node, aws, tenant, kind=""):
    """Spells a value as the CRD's `node` does. `aws` is the type's schema, and its node there.

    Like CloudFormation, it converts between text and other scalars.
    """
    type_, fields = node.get("type"), {name.lower(): name for name in node.get("properties", {})}
    schema, own = aws
    # A CRD stops where a schema refers to itself, and the fields below are in camel case too.
    if isinstance(value, dict) and (fields or "properties" in own):
        spec = {}
        for key, member in value.items():
            name = kind + key if key in ("Region", "Tags", "ForceDestroy") else key
            in_camel_case = re.sub("^[A-Z0-9]+(?=[A-Z][a-z])|^[A-Z]", lambda it: it[0].lower(), key)
            if field := fields.get(f"{name}SecretRef".lower()):
                text = member if isinstance(member, str) else json.dumps(member)
                # The recordings' placeholder is too short for some schemas.
                tenant.api.put_secret(
                    tenant.namespace, secret := unique(), value=text.ljust(12, "x")
                )
                spec[field] = {"name": secret, "key": "value"}
            else:
                field, inner = (
                    fields.get(name.lower(), in_camel_case),
                    (schema, child(schema, own, key)),
                )
                spec[field] = as_spec(
                    member, node.get("properties", {}).get(field, {}), inner, tenant
                )
        return spec
    if isinstance(value, dict) and isinstance(inner := node.get("additionalProperties"), dict):
        return {
            k: as_spec(it, inner, (schema, child(schema, own, k)), tenant)
            for k, it in value.items()
        }
    if isinstance(value, list) and type_ in ("array", None):
        of_item = (schema, resolved(schema, own.get("items", {})) if "type" in own else {})
        return [as_spec(item, node.get("items", {}), of_item, tenant) for item in value]
    if type_ and (type_ == "string") != isinstance(value, str):
        return json.dumps(value) if type_ == "string" else json.loads(value)
    return value


def with_real_ids(account, declared):
    """Windlass waits for a parent to exist, so new ids replace the recorded ones."""
    subnets = (
        cycle(each["SubnetId"] for each in seed.default_subnets(account))
        if "subnet-" in str(declared)
        else None
    )

    @cache
    def real(recorded):
        ec2 = account.client("ec2")
        match recorded.partition("-")[0]:
            case "subnet":
                return next(subnets)
            case "sg":
                return seed.security_group(account)
            case "rtb":
                reply = ec2.create_route_table(VpcId=seed.default_vpc(account))
                return reply["RouteTable"]["RouteTableId"]
            case "igw":
                return ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
        return ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]

    ids = r'(?<=")(vpc|subnet|sg|rtb|igw)-[0-9a-f]{8,17}(?=")'
    return json.loads(re.sub(ids, lambda found: real(found[0]), json.dumps(declared)))


def make_parents(account, type_name, message):
    """Makes the other parents, which the message names and Windlass has looked for."""
    for field, name in re.findall(r"(\w+): (\S+) does not exist", message):
        for kind in ("AutoScalingGroup", "Bucket", "InstanceProfile", "Role"):
            if kind.lower() in field.lower():
                BY_NAME[kind].create(account, name)
    for call in account.calls(operation="GetResource"):
        if call.error and call.params["TypeName"] != type_name:
            cloud = account.cloud_control_in(call.region)
            cloud.plant(call.params["TypeName"], call.params["Identifier"])


def declare(tenant, case):
    kind, _, group = generated_kind(case["type"]).partition(".")
    name = f"{tenant.api.plural(generated_kind(case['type']))}.{group}"
    [version] = tenant.api.get("CustomResourceDefinition", name)["spec"]["versions"]
    node = version["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"]["forProvider"]
    recorded = with_real_ids(tenant.account, filled(case["declared"], case["live"]))
    declared, fields, schema = dict(recorded), node["properties"], schema_of(case["type"])
    own = {"region": REGION if "region" in fields else None}
    own |= {"forceDestroy": True if "forceDestroy" in fields else None}
    if "tags" in fields and (tags := declared.pop(tag_property(schema), None)):
        pairs = (
            tags.items() if isinstance(tags, dict) else ((it["Key"], it["Value"]) for it in tags)
        )
        own["tags"] = {key: str(value) for key, value in pairs}
    spec = as_spec(declared, node, (schema, schema), tenant, kind)
    return tenant.generated(case["type"], **spec | own), recorded


def has_value(declared):
    return not isinstance(declared, dict) or any(map(has_value, declared.values()))


def changed(declared, stored):
    """`stored`, with another value for one thing that is declared. A list is removed."""
    if isinstance(declared, dict) and isinstance(stored, dict):
        for key in (key for key in declared if stored.get(key)):
            members = stored | {key: changed(declared[key], stored[key])}
            return {name: value for name, value in members.items() if value is not None}
    if isinstance(stored, dict | list):
        return None
    return f"{stored}-x" if isinstance(stored, str) else type(stored)(stored - 1)


def drift_for(schema, declared, stored):
    """Another value for a declared property that can change, or else a stray tag."""
    fixed = {path[0] for key in FIXED for path in listed(schema, key)}
    fixed |= {path[0] for path in listed(schema, "conditionalCreateOnlyProperties")}
    if "update" not in schema["handlers"]:
        return {}
    tags = tag_property(schema)
    changeable = [name for name in declared if name not in (*fixed, tags) and stored.get(name)]
    # An object that holds only empty ones cannot be told from an absent one.
    changeable = [name for name in changeable if has_value(declared[name])]
    for name in sorted(changeable, key=lambda name: isinstance(stored[name], dict | list)):
        return {name: changed(declared[name], stored[name])}
    can_change = schema.get("tagging", {}).get("tagUpdatable", True) and tags not in fixed
    if not (declared.get(tags) and stored.get(tags) and can_change):
        return {}
    if isinstance(stored[tags], dict):
        return {tags: stored[tags] | {"stray": "x"}}
    return {tags: [*stored[tags], dict.fromkeys(stored[tags][0], "stray")]}


def settle(it, type_name):
    """Waits until it is Ready, and gives up as soon as it is Stalled."""

    def has_ended(conditions):
        reason = conditions.get("Reconciling", {}).get("reason")
        return conditions and reason in (None, "NotPropagated")

    conditions = eventually(it.conditions, has_ended, timeout=60)
    if "Reconciling" in conditions:
        make_parents(it.tenant.account, type_name, conditions["Reconciling"]["message"])
        it.passes(1)
    assert "Stalled" not in conditions, conditions["Stalled"]["message"]
    it.ready()


def live(tenant, case):
    type_name = case["type"]

    def writes():
        return [call.operation for call in tenant.account.writes()]

    it, declared = declare(tenant, case)
    settle(it.apply(), type_name)
    it.passes(1)
    assert writes() == ["CreateResource"], it.status.get("recentWrites")
    # Some global services have their home in another region than us-east-1.
    cloud = tenant.account.cloud_control_in(tenant.account.writes()[0].region)
    [(identifier, stored)] = cloud.resources(type_name).items()
    assert it.status["externalName"] == identifier

    if drift := drift_for(schema_of(type_name), declared, stored):
        cloud.tamper(type_name, identifier, **drift)
        it.passes(1)
        settle(it, type_name)
        repaired = cloud.resources(type_name)[identifier]
        assert [repaired.get(name) for name in drift] == [stored[name] for name in drift]
        assert writes() == ["CreateResource", "UpdateResource"]

    it.delete().gone(60)
    assert cloud.resources(type_name) == {}
    return (
        "created, repaired and deleted" if drift else "created and deleted, with nothing to repair"
    )


def outcome_of(cluster, gateway, case):
    """Each type has an account of its own, and its own name in `allow.kinds`, which some need."""
    try:
        with Tenant(cluster, gateway.new_account()) as tenant:
            kind = generated_kind(case["type"]).removesuffix(GENERATED_GROUPS)
            tenant.config.set_spec(allow={"kinds": [kind]})
            added = {case["type"]: undeclared(case)}
            tenant.account.configure(provisioning_seconds=0, added_properties=added)
            return live(tenant, case)
    except Exception as error:
        return f"FAILED {type(error).__name__}: {str(error)[:500]}"


@pytest.mark.timeout(3600)
@pytest.mark.skipif("not config.getoption('--every-type')", reason="it needs --every-type")
def test_every_recorded_type_is_created_repaired_and_deleted(
    request, recorded, installed, gateway, tmp_path, record_property
):
    pattern = request.config.getoption("--every-type")
    cases, outcomes = cases_by_type(recorded, installed), {}
    chosen = [
        name for name in sorted(cases) if any(fnmatchcase(name, it) for it in pattern.split(","))
    ]
    for number in range(0, len(chosen), BATCH):
        types = chosen[number : number + BATCH]
        with (
            Cluster(tmp_path / f"cluster-{number}") as cluster,
            Operator(tmp_path / f"operator-{number}", cluster, gateway) as operator,
        ):
            operator.install_crds(services=["none"])
            operator.turn_on(*types)
            operator.start("run", "--poll=1h")
            trials = {name: partial(outcome_of, cluster, gateway, cases[name]) for name in types}
            outcomes |= side_by_side(trials, AT_ONCE)
            assert "panicked" not in operator.log()
    failed = [f"{name} {said}" for name, said in outcomes.items() if said.startswith("FAILED")]
    counts = Counter(said.split()[0] if "FAILED" in said else said for said in outcomes.values())
    record_property("figure", f"{len(outcomes)} recorded types: {dict(counts)}")
    assert outcomes
    assert not failed, "\n".join(failed)


def undeclared(case):
    return {name: value for name, value in case["live"].items() if name not in case["declared"]}
