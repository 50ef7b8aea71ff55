"""`windlass convert`: whole manifests, their policies and their ProviderConfigs."""

import re

import pytest
import yaml

from sandbox.paths import REPOSITORY
from tests.commands.crossplane import running, written
from tests.commands.crossplane.converting import convert, fields, namespaced
from tests.commands.crossplane.databases import databases
from tests.commands.crossplane.written import managed, to
from tests.corpus import folder
from tests.operator.kinds import BY_NAME
from tests.operator.manifests import all_ready
from tests.operator.tenant import EXTERNAL_NAME, REGION, Object, merged, unique


@pytest.mark.timeout(300)
def test_every_kind_converts_whole_and_comes_up(tenant, offline):
    config = {"spec": {"providerConfigRef": to(tenant.config.name)}}
    originals = [merged(each, config) for each in written.everything(unique()) + databases()]
    objects, _ = convert(offline, originals, "-n", tenant.namespace, "--manage")
    assert {kind for kind, _ in objects} == {k for k, it in BY_NAME.items() if it.has_converter}
    assert (
        convert(offline, [namespaced(each, tenant.namespace) for each in originals], "--manage")[0]
        == objects
    )
    for each in objects.values():
        Object(tenant, each).apply()
    all_ready(tenant)


def test_companions_are_folded_into_their_parents(offline):
    objects, _ = convert(offline, written.everything("site"))
    assert fields(objects, "RouteTable", "out") == {
        "region": REGION,
        "vpcIdRef": to("main"),
        "subnetIdRefs": [to("a"), to("c")],
        "routes": [
            {
                "destination": "::/0",
                "targetRef": {"kind": "EgressOnlyInternetGateway"} | to("main"),
            },
            {"destination": "0.0.0.0/0", "targetRef": to("main")},
            {"destination": "192.0.2.0/24", "targetRef": {"kind": "NATGateway", "name": "main"}},
        ],
    }
    role = fields(objects, "Role", "node")
    assert (role["policyArnRefs"], role["policyArns"]) == (
        [to("read")],
        [written.AWS_POLICY + "AmazonEKSWorkerNodePolicy"],
    )
    assert role["inlinePolicies"] == [{"name": "inline", "policy": written.READING}]

    bucket = fields(objects, "Bucket", "site")
    assert bucket["lifecycleRules"][0]["filter"] == {"prefix": "tmp/", "tags": {"a": "b"}}
    assert sorted(bucket["publicAccessBlock"].values()) == [False, False, False, True]

    balancer = fields(objects, "LoadBalancer", "web")
    assert objects["LoadBalancer", "web"]["metadata"]["annotations"] == {EXTERNAL_NAME: "web-lb"}
    assert (balancer["scheme"], balancer["attributes"]) == (
        "internet-facing",
        {"idle_timeout.timeout_seconds": "120"},
    )
    assert [rule["action"] for rule in balancer["listeners"][0]["rules"]] == [
        {"redirect": {"path": "/new", "statusCode": 301}},
        {"forward": {"targetGroups": [to("app")]}},
    ]
    [group] = balancer["targetGroups"]
    assert (group["externalName"], group["targets"]) == ("app-tg", [{"id": "10.0.0.10"}])
    assert group["attributes"]["stickiness.lb_cookie.duration_seconds"] == "60"

    ends = [fields(objects, "SecurityGroupRule", name) for name in ("ssh", "ssh-2", "ssh-3")]
    assert [end.get("cidrBlock") or end["peerRef"] for end in ends] == [
        "10.0.0.0/24",
        "10.0.1.0/24",
        to("web"),
    ]
    assert fields(objects, "Record", "www")["name"] == "www.example.com"
    assert fields(objects, "NodeGroup", "general")["scalingConfig"] == {
        "minSize": 1,
        "maxSize": 3,
        "initialSize": 2,
    }
    assert fields(objects, "LaunchTemplate", "spare")["userData"] == "#!/bin/sh\n"


def test_what_crossplane_filled_in_is_left_out_and_external_names_are_kept(offline, account):
    name = unique()
    items = running.bucket(account, name) + running.role(account) + running.network(account)
    objects, said = convert(
        offline, yaml.safe_dump({"apiVersion": "v1", "kind": "List", "items": items})
    )
    assert said == ""
    assert objects["Bucket", "site"]["metadata"] == {
        "name": "site",
        "annotations": {EXTERNAL_NAME: name},
    }
    assert set(fields(objects, "Bucket", "site")) == {"region", "tags", "versioning", "policy"}
    assert fields(objects, "Bucket", "site")["tags"] == {"team": "web"}
    assert set(fields(objects, "Role", "node")) == {"assumeRolePolicy", "policyArns"}
    assert fields(objects, "VPC", "main") == {"region": REGION, "cidrBlock": "10.0.0.0/16"}
    assert objects["VPC", "main"]["metadata"]["annotations"][EXTERNAL_NAME].startswith("vpc-")
    assert fields(objects, "Subnet", "a")["vpcIdRef"] == to("main")
    assert "attributes" not in str(fields(objects, "LoadBalancer", "web"))


@pytest.mark.parametrize(
    ("original", "actions", "policy"),
    [
        ({}, None, "Delete"),
        ({"deletionPolicy": "Orphan"}, None, "Orphan"),
        ({"managementPolicies": ["Observe", "Create", "Update", "LateInitialize"]}, None, "Orphan"),
        (
            {"managementPolicies": ["Delete", "Observe"], "deletionPolicy": "Orphan"},
            ["Observe", "Delete"],
            "Delete",
        ),
        ({"managementPolicies": ["Observe"]}, ["Observe"], "Orphan"),
        ({"managementPolicies": []}, [], "Orphan"),
    ],
)
def test_it_only_observes_unless_told_to_keep_the_policies(offline, original, actions, policy):
    def policies(*arguments):
        spec = convert(offline, [managed("s3.Bucket", "site", spec=original)], *arguments)[0][
            "Bucket", "site"
        ]["spec"]
        return spec.get("managementPolicies"), spec["deletionPolicy"]

    assert policies() == (["Observe"], "Orphan")
    assert policies("--manage") == (actions, policy)


def test_a_namespaced_provider_config_stays_its_namespaces(offline):
    secret = {"namespace": "other", "name": "aws", "key": "creds"}
    config = {
        "apiVersion": "aws.m.upbound.io/v1beta1",
        "kind": "ProviderConfig",
        "metadata": {"name": "default", "namespace": "web"},
        "spec": {"credentials": {"source": "Secret", "secretRef": secret}},
    }
    using = {"providerConfigRef": {"kind": "ProviderConfig", "name": "default"}}
    objects, _ = convert(
        offline, [config, namespaced(managed("s3.Bucket", "site", spec=using), "web")]
    )
    name = objects["Bucket", "site"]["spec"]["providerConfigRef"]["name"]
    assert name.startswith("crossplane-web-default-")
    spec = objects["ProviderConfig", name]["spec"]
    assert spec["allow"]["namespaces"] == {"matchLabels": {"kubernetes.io/metadata.name": "web"}}
    assert spec["credentials"]["secretRef"]["namespace"] == "web"

    config["spec"]["endpoint"] = {
        "url": {"type": "Dynamic", "dynamic": {"host": "h", "protocol": "https"}}
    }
    assert convert(offline, [config], exits=2)[0] == {}


def test_older_forms_and_defaults_convert_whole(offline):
    originals = [
        managed("s3.Bucket", "kept", spec={"managementPolicy": "OrphanOnDelete"}),
        managed("s3.Bucket", "seen", spec={"managementPolicy": "ObserveOnly"}),
        managed("iam.Policy", "read", name="read", policy=written.READING),
        managed(
            "ec2.VPC",
            "main",
            cidrBlock="10.0.0.0/16",
            enableClassiclink=False,
            tags={"aws:cloudformation:stack-name": "old", "team": "web"},
        ),
    ]
    objects, _ = convert(offline, originals, "--manage")
    specs = [objects["Bucket", name]["spec"] for name in ("kept", "seen")]
    assert [(spec.get("managementPolicies"), spec["deletionPolicy"]) for spec in specs] == [
        (None, "Orphan"),
        (["Observe"], "Orphan"),
    ]
    assert fields(objects, "VPC", "main")["tags"] == {"team": "web"}


def test_provider_configs_of_one_name_stay_apart(offline):
    def config(group, kind, source):
        head = {"apiVersion": f"{group}/v1beta1", "kind": kind, "metadata": {"name": "default"}}
        return head | {"spec": {"credentials": {"source": source}}}

    configs = [
        config("aws.upbound.io", "ProviderConfig", "IRSA"),
        config("aws.m.upbound.io", "ClusterProviderConfig", "PodIdentity"),
    ]
    objects, _ = convert(offline, [*configs, namespaced(managed("s3.Bucket", "site"), "web")])
    used = objects["ProviderConfig", objects["Bucket", "site"]["spec"]["providerConfigRef"]["name"]]
    assert used["spec"]["credentials"] == {"source": "PodIdentity"}


def test_most_of_crossplanes_own_examples_convert_whole(
    installed, cluster, offline, record_property
):
    files, whole, objects = sorted(folder("upbound").rglob("*.yaml")), 0, []
    for file in files:
        done = offline.run("convert", "-f", str(file), exits=(0, 2))
        assert ("not converted: " in done.stderr) == (done.returncode == 2)
        whole += done.returncode == 0
        objects.append(done.stdout)
    cluster.kubectl(
        "apply",
        "--server-side",
        "--dry-run=server",
        "--validate=strict",
        "-f",
        "-",
        input="".join(objects),
    )
    record_property(
        "figure", f"{whole} of {len(files)} of Crossplane's example files convert whole"
    )
    assert whole >= len(files) * 2 / 3


def test_the_manual_lists_every_kind_that_converts():
    manual = (REPOSITORY / "docs/migrating-from-crossplane.md").read_text()
    source = "".join(
        each.read_text() for each in REPOSITORY.glob("operator/commands/src/convert/aws/*.rs")
    )
    kinds = set(re.findall(r'"[a-z0-9]+\.([A-Z]\w+)"', source))
    assert len(kinds) > 40
    assert kinds - set(re.findall(r"\w+", manual)) == set()
