"""`windlass convert` on a Git repository, with all else that lies in it."""

import json
import os
import re

import pytest
import yaml

from tests.commands.crossplane.written import AWS_POLICY, managed, to, trusting
from tests.operator.tenant import EXTERNAL_NAME, merged

TEMPLATE = """\
{{- if .Values.enabled }}
apiVersion: s3.aws.upbound.io/v1beta1
kind: Bucket
metadata:
  name: {{ .Release.Name }}
---
apiVersion: s3.aws.upbound.io/v1beta1
kind: Bucket
metadata: {name: conditional}
spec: {forProvider: {region: eu-west-1}}
{{- end }}
"""


def of(api_version, kind, name="one", **spec):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def bucket(name, **options):
    return managed("s3.Bucket", name, **options)


def convert(person, files, *arguments, exits):
    """Whether each object is managed, by name; the losses, by file; and standard error."""
    for name, content in files.items():
        person.save(content, f"repo/{name}")
    found, said = person.manifests("convert", "-f", "repo", "--manage", *arguments, exits=exits)
    losses = {}
    for place, problem in re.findall(r"^not converted: repo/([^:]+):(.*)", said, re.MULTILINE):
        losses[place] = losses.get(place, "") + problem
    is_managed = {it["metadata"]["name"]: "managementPolicies" not in it["spec"] for it in found}
    return is_managed, losses, said


def test_what_holds_no_resource_of_crossplanes_stops_nothing(offline):
    files = {
        "infra/site.yaml": [bucket("site"), of("v1", "ConfigMap")],
        "infra/kustomization.yaml": "resources: [site.yaml]\n",
        "copy/site.yaml": [bucket("site")],
        "install.yaml": [
            of("pkg.crossplane.io/v1", kind) for kind in ("Provider", "Function", "Configuration")
        ],
        "crossplane.yaml": [of("meta.pkg.crossplane.io/v1", "Configuration")],
        ".git/stale.yaml": [bucket("stale")],
        ".github/workflows/ci.yaml": "on: push\n",
        "chart/Chart.yaml": "apiVersion: v2\nname: web\n",
        "chart/values.yaml": "# See https://docs.crossplane.io/v1.20/\nreplicas: 1\n",
        "chart/templates/web.yaml": "apiVersion: v1\nkind: Service\n{{ include x }}\n",
        "chart/charts/database.tgz": b"\x1f\x8b\x00",
        "tsconfig.json": '{/* lax */ "strict": true,}',
        "broken.yaml": "apiVersion: v1\nkind: [\n",
        "binary.yaml": b"\x00\xff\xfe",
        "empty.yaml": "",
        "README.md": yaml.safe_dump(bucket("example")),
    }
    root = offline.home / "repo"
    root.mkdir()
    (root / "loop").symlink_to(".")
    (root / "link.yaml").symlink_to("infra/site.yaml")
    (root / "dangling.yaml").symlink_to("nowhere")
    os.mkfifo(root / "pipe.yaml")
    with (root / "huge.json").open("wb") as huge:
        huge.truncate(100 << 20)
    is_managed, _, said = convert(offline, files, "-R", exits=0)
    assert is_managed == {"site": True}
    for passed_over in ("2 Configuration", "1 ConfigMap", "web.yaml", "database.tgz", "README.md"):
        assert passed_over in said
    assert "broken.yaml" in said
    assert "dangling.yaml" in said
    offline.run("plan", "-R", "-f", "repo/chart", exits=1)


def test_what_may_hold_a_resource_is_reported_with_the_way_forward(offline):
    extensions, text = "apiextensions.crossplane.io/v1", yaml.safe_dump(bucket("inner"))
    cases = {
        "composition.yaml": ([of(extensions, "Composition")], "crossplane render"),
        "xrd.yaml": (
            [of(extensions, "CompositeResourceDefinition", group="example.org")],
            "kubectl get managed",
        ),
        "claim.yaml": ([of("example.org/v1", "Store")], "kubectl get managed"),
        "stray-claim.yaml": ([of("a.example/v1", "Net", compositionRef=to("a"))], "a claim"),
        "community.yaml": (
            [of("route53.aws.crossplane.io/v1alpha1", "HostedZone", forProvider={})],
            "windlass import zone",
        ),
        "config.yaml": ([of("aws.crossplane.io/v1beta1", "ProviderConfig")], "by hand"),
        "gcp.yaml": ([of("storage.gcp.upbound.io/v1beta1", "Bucket")], "Leave it with Crossplane"),
        "copy.yaml": ([managed("ec2.AMICopy", "copy")], "unsupported"),
        "vpn.yaml": ([managed("ec2.VPNGateway", "vpn")], "windlass import vpngateway.ec2"),
        "typo.yaml": ([managed("s3.Buckte", "typo")], "Did you mean Bucket?"),
        "embedded.yaml": ([of("v1", "ConfigMap") | {"data": {"a": text}}], "kubectl get managed"),
        "values.yaml": ([{"extraObjects": [bucket("extra")]}], "helm template"),
        "chart/templates/bucket.yaml": (TEMPLATE, "helm template"),
        "main.jsonnet": (json.dumps(bucket("made")), "kubectl get managed"),
        ".deploy/bucket.yaml": (text, "name it with -f"),
        "latin.yaml": (b"# caf\xe9\n" + text.encode(), "UTF-8"),
        "partly.yaml": (
            "---\n".join(
                [yaml.safe_dump(bucket("before")), text + "x: [\n", json.dumps(bucket("after"))]
            ),
            "not valid YAML",
        ),
        "name.yaml": ([bucket("${NAME}")], "metadata.name"),
    }
    offline.save(text, "elsewhere/bucket.yaml")
    (offline.home / "repo").mkdir()
    (offline.home / "repo/linked").symlink_to("../elsewhere")
    files = {name: content for name, (content, _) in cases.items()}
    is_managed, losses, _ = convert(offline, files, "-R", exits=2)
    assert is_managed == {"before": True, "after": True}
    assert "name it with -f" in losses.pop("linked")
    assert losses.keys() == cases.keys()
    for name, (_, way_forward) in cases.items():
        assert way_forward in losses[name]


def test_a_subfolder_is_not_left_out_in_silence(offline):
    files = {"top.yaml": [bucket("top")], "more/deep/a.yaml": [bucket("a")], "docs/a.md": "none"}
    is_managed, losses, _ = convert(offline, files, exits=2)
    assert (is_managed, list(losses)) == ({"top": True}, ["more"])
    assert "Add -R" in losses["more"]


def test_a_named_file_without_any_object_is_an_error(offline):
    assert "not valid YAML" in offline.run("convert", "-f", "-", input="a: [", exits=1).stderr
    assert "cannot be read" in offline.run("convert", "-f", "absent.yaml", exits=1).stderr


ORPHAN = {"deletionPolicy": "Orphan"}
PATCH = of("s3.aws.upbound.io/v1beta2", "Bucket", "site", **ORPHAN)
OPERATION = yaml.safe_dump([{"op": "add", "path": "/spec/deletionPolicy", "value": "Orphan"}])


def overlay(**settings):
    return {"a-prod/kustomization.yaml": [{"resources": ["../base"], **settings}]}


SOURCE = {"kustomize": {"patches": [{"target": {"name": "site"}, "patch": OPERATION}]}}
ARGO = "argoproj.io/v1alpha1"
CHANGES = {
    "an Application": {"app.yaml": [of(ARGO, "Application", source=SOURCE)]},
    "an ApplicationSet": {
        "apps.yaml": [of(ARGO, "ApplicationSet", template={"spec": {"sources": [SOURCE]}})]
    },
    "a patch file": overlay(patches=[{"path": "keep.yaml"}]) | {"a-prod/keep.yaml": [PATCH]},
    "an inline patch": overlay(patchesStrategicMerge=[yaml.safe_dump(PATCH)]),
    "a target": overlay(patches=[{"target": {"name": "si.*"}, "patch": OPERATION}]),
    "another spec": {"prod/site.yaml": [bucket("site", spec=ORPHAN)]},
    "another external name": {
        "prod/site.yaml": [
            merged(bucket("site"), {"metadata": {"annotations": {EXTERNAL_NAME: "other"}}})
        ]
    },
}
BASE = {
    "base/kustomization.yaml": "resources: [all.yaml]\n",
    "base/all.yaml": [bucket("site"), bucket("logs")],
}


@pytest.mark.parametrize("change", CHANGES)
def test_an_object_that_an_overlay_changes_only_observes(offline, change):
    is_managed, losses, _ = convert(offline, BASE | CHANGES[change], "-R", exits=2)
    assert is_managed == {"site": False, "logs": True}
    assert "Convert each" in losses["base/all.yaml"]


def test_a_name_prefix_reaches_only_what_its_kustomization_includes(offline):
    files = BASE | overlay(namePrefix="prod-") | {"base/apart.yaml": [bucket("apart")]}
    is_managed, *_ = convert(offline, files, "-R", exits=2)
    assert is_managed == {"site": False, "logs": False, "apart": True}


def test_a_parent_only_observes_if_its_companion_may_be_in_what_is_not_converted(offline):
    def attachment(name, role):
        return managed("iam.RolePolicyAttachment", name, role=role, policyArn=AWS_POLICY + "A")

    expected = {"app": False, "dev": False, "prod": False, "ci": True}
    roles = [managed("iam.Role", name, assumeRolePolicy=trusting("ec2")) for name in expected]
    files = {
        "roles.yaml": roles,
        "broken.yaml": yaml.safe_dump(attachment("a", "app")) + "x: [\n",
        "twice.yaml": [attachment("b", "dev"), attachment("b", "prod")],
    }
    assert convert(offline, files, exits=2)[0] == expected


@pytest.mark.parametrize("quote", ["", '"'], ids=["invalid YAML", "valid YAML"])
def test_a_companion_whose_parent_is_a_templates_value_may_belong_to_any(offline, quote):
    def attachment(name, role):
        policy = AWS_POLICY + name
        return managed("iam.RolePolicyAttachment", name, roleRef=to(role), policyArn=policy)

    role = managed("iam.Role", "app", assumeRolePolicy=trusting("ec2"))
    template = yaml.safe_dump(attachment("b", "NAME"))
    files = {
        "plain.yaml": [role, attachment("a", "app"), bucket("site")],
        "more.yaml": template.replace("NAME", quote + "{{ .Values.role }}-{{ .stage }}" + quote),
    }
    assert convert(offline, files, exits=2)[0] == {"app": False, "site": True}


def test_the_output_of_crossplane_render_converts(offline):
    def rendered(composite):
        owner = {"apiVersion": "example.org/v1", "kind": "XStore", "name": composite}
        owner |= {"uid": "", "controller": True}
        versioning = managed(
            "s3.BucketVersioning",
            None,
            bucketSelector={"matchControllerRef": True},
            versioningConfiguration={"status": "Enabled"},
        )
        for part, manifest in {"data": bucket(None), "versioning": versioning}.items():
            metadata = {
                "generateName": f"{composite}-",
                "annotations": {"crossplane.io/composition-resource-name": part},
                "ownerReferences": [owner],
            }
            yield manifest | {"metadata": metadata}

    file = offline.save([*rendered("a"), *rendered("b")])
    found, said = offline.manifests("convert", "-f", file, "--manage")
    assert [each["metadata"]["name"].rpartition("-")[0] for each in found] == ["a-data", "b-data"]
    assert [each["spec"]["forProvider"]["versioning"] for each in found] == ["Enabled"] * 2
    assert "stands for a new resource" in said
