"""Takes each recorded type through create, drift and delete, with a recorded declaration.

It runs only with `--every-type`. The stand-in adds the properties that AWS added in the recording.
"""

import json
from collections import Counter
from fnmatch import fnmatchcase
from functools import partial

import pytest

from sandbox import Cluster, Operator, eventually
from sandbox.aws.cloud_control.schemas import listed, schema_of, tag_property
from sandbox.operator import GENERATED_GROUPS, generated_kind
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


def as_spec(value, node, tenant, prefix=""):
    """Spells a value as the CRD does. Like CloudFormation, it converts between text and scalars."""
    type_, fields = node.get("type"), {name.lower(): name for name in node.get("properties", {})}
    if isinstance(value, dict) and fields:
        spec = {}
        for key, member in value.items():
            names = (f"{prefix}{key}", key, f"{key}SecretRef")
            field = next((fields[it.lower()] for it in names if it.lower() in fields), key)
            if field.lower() == f"{key}SecretRef".lower():
                text = member if isinstance(member, str) else json.dumps(member)
                tenant.api.put_secret(tenant.namespace, name := unique(), value=text)
                spec[field] = {"name": name, "key": "value"}
            else:
                spec[field] = as_spec(member, node["properties"].get(field, {}), tenant)
        return spec
    if isinstance(value, dict) and isinstance(inner := node.get("additionalProperties"), dict):
        return {key: as_spec(member, inner, tenant) for key, member in value.items()}
    if isinstance(value, list) and type_ == "array":
        return [as_spec(item, node["items"], tenant) for item in value]
    if type_ and (type_ == "string") != isinstance(value, str):
        return json.dumps(value) if type_ == "string" else json.loads(value)
    return value


def declare(tenant, case):
    kind, _, group = generated_kind(case["type"]).partition(".")
    name = f"{tenant.api.plural(generated_kind(case['type']))}.{group}"
    [version] = tenant.api.get("CustomResourceDefinition", name)["spec"]["versions"]
    node = version["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"]["forProvider"]
    declared, fields = filled(case["declared"], case["live"]), node["properties"]
    own = {"region": REGION if "region" in fields else None}
    own |= {"forceDestroy": True if "forceDestroy" in fields else None}
    if "tags" in fields and (tags := declared.pop(tag_property(schema_of(case["type"])), None)):
        pairs = (
            tags.items() if isinstance(tags, dict) else ((it["Key"], it["Value"]) for it in tags)
        )
        own["tags"] = {key: str(value) for key, value in pairs}
    # Only a property that is called like one of these fields has the kind in front of its own.
    others = {key: it for key, it in fields.items() if key not in ("region", "tags")}
    spec = as_spec(declared, node | {"properties": others or fields}, tenant, prefix=kind)
    return tenant.generated(case["type"], **spec | own), filled(case["declared"], case["live"])


def drift_for(schema, declared, stored):
    """Another value for a declared property that can change, or else a stray tag."""
    fixed = {path[0] for key in FIXED for path in listed(schema, key)}
    fixed |= {path[0] for path in listed(schema, "conditionalCreateOnlyProperties")}
    if "update" not in schema["handlers"]:
        return {}
    tags = tag_property(schema)
    changeable = [name for name in declared if name not in (*fixed, tags) and stored.get(name)]
    for name in sorted(changeable, key=lambda name: isinstance(stored[name], dict | list)):
        value = stored[name]
        if isinstance(value, dict | list):
            return {name: None}
        return {name: f"{value}-x" if isinstance(value, str) else type(value)(value - 1)}
    can_change = schema.get("tagging", {}).get("tagUpdatable", True) and tags not in fixed
    if not (declared.get(tags) and stored.get(tags) and can_change):
        return {}
    if isinstance(stored[tags], dict):
        return {tags: stored[tags] | {"stray": "x"}}
    return {tags: [*stored[tags], dict.fromkeys(stored[tags][0], "stray")]}


def settle(it):
    """Waits until it is Ready, and gives up as soon as it is Stalled."""

    def has_ended(conditions):
        return "Stalled" in conditions or (conditions and "Reconciling" not in conditions)

    conditions = eventually(it.conditions, has_ended, timeout=60)
    assert "Stalled" not in conditions, conditions["Stalled"]["message"]
    it.ready()


def live(tenant, case):
    type_name = case["type"]

    def writes():
        return [
            it.operation for it in tenant.account.writes() if it.params["TypeName"] == type_name
        ]

    it, declared = declare(tenant, case)
    settle(it.apply())
    it.passes(1)
    assert writes() == ["CreateResource"], it.status.get("recentWrites")
    # Some global services have their home in another region than us-east-1.
    calls = tenant.account.writes(operation="CreateResource")
    [region] = {call.region for call in calls if call.params["TypeName"] == type_name}
    cloud = tenant.account.cloud_control_in(region)
    [(identifier, stored)] = cloud.resources(type_name).items()
    assert it.status["externalName"] == identifier

    if drift := drift_for(schema_of(type_name), declared, stored):
        cloud.tamper(type_name, identifier, **drift)
        it.passes(1)
        settle(it)
        repaired = cloud.resources(type_name)[identifier]
        assert [repaired.get(name) for name in drift] == [stored[name] for name in drift]
        assert writes() == ["CreateResource", "UpdateResource"]

    it.delete().gone(60)
    assert cloud.resources(type_name) == {}
    return (
        "created, repaired and deleted" if drift else "created and deleted, with nothing to repair"
    )


def outcome_of(tenant, case):
    try:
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
            tenant = Tenant(cluster, gateway.new_account())
            kinds = [generated_kind(name).removesuffix(GENERATED_GROUPS) for name in types]
            tenant.config.set_spec(allow={"kinds": kinds})
            added = {name: undeclared(cases[name]) for name in types}
            tenant.account.configure(provisioning_seconds=0, added_properties=added)
            trials = {name: partial(outcome_of, tenant, cases[name]) for name in types}
            outcomes |= side_by_side(trials, AT_ONCE)
            assert "panicked" not in operator.log()
    failed = [f"{name} {said}" for name, said in outcomes.items() if said.startswith("FAILED")]
    counts = Counter(said.split()[0] if "FAILED" in said else said for said in outcomes.values())
    record_property("figure", f"{len(outcomes)} recorded types: {dict(counts)}")
    assert outcomes
    assert not failed, "\n".join(failed)


def undeclared(case):
    return {name: value for name, value in case["live"].items() if name not in case["declared"]}
