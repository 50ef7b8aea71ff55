"""What the Helm chart renders and refuses, without a cluster."""

import json
import re
import tomllib

import pytest
import yaml

from sandbox import chart
from sandbox.chart import NAMESPACE, source_crds
from sandbox.documents import documents
from sandbox.paths import REPOSITORY
from sandbox.process import ProcessError
from tests.operator.kinds import KINDS
from tests.operator.tenant import merged


def rendered(*values):
    found = chart.objects("--set=crds.install=false", *(f"--set={value}" for value in values))
    return {each["kind"]: each for each in found}


def selects(selector, labels):
    def holds(it):
        return (labels.get(it["key"]) in it["values"]) == (it["operator"] == "In")

    equal = selector.get("matchLabels", {}).items() <= labels.items()
    return equal and all(map(holds, selector.get("matchExpressions", [])))


def arguments_of(found):
    """A Deployment's flags, with their values."""
    [container] = found["spec"]["template"]["spec"]["containers"]
    return dict(each.partition("=")[::2] for each in container["args"])


def test_cert_managers_certificate_is_the_mounted_one_and_renders_the_same_each_time():
    values = "clusterName=prod,podWebhook.enabled=true,podWebhook.certManager.enabled=true"
    found = rendered(values)
    assert rendered(values) == found
    certificate, hooks = found["Certificate"], found["MutatingWebhookConfiguration"]
    [volume] = found["Deployment"]["spec"]["template"]["spec"]["volumes"]
    assert volume["secret"] == {"secretName": certificate["spec"]["secretName"], "optional": True}
    assert certificate["spec"]["issuerRef"]["name"] == found["Issuer"]["metadata"]["name"]
    service = found["Service"]["metadata"]["name"]
    assert certificate["spec"]["dnsNames"] == [f"{service}.{NAMESPACE}.svc"]
    assert hooks["metadata"]["annotations"] == {
        "cert-manager.io/inject-ca-from": f"{NAMESPACE}/{certificate['metadata']['name']}"
    }
    # Argo CD compares only the fields that are rendered, and cert-manager writes this one.
    assert "caBundle" not in hooks["webhooks"][0]["clientConfig"]

    found = rendered(values, "podWebhook.certManager.issuerRef.name=ours")
    assert "Issuer" not in found
    assert found["Certificate"]["spec"]["issuerRef"] == {"name": "ours"}


def test_the_crds_pass_through_unchanged_and_are_protected():
    found = documents(chart.render("--show-only=templates/crds.yaml", "--set=upbound.enabled=true"))
    kept = {
        "helm.sh/resource-policy": "keep",
        "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
    }
    sources = source_crds("crds.yaml") | source_crds("upbound.yaml")
    assert found == [merged(crd, {"metadata": {"annotations": kept}}) for crd in sources.values()]


def test_a_service_brings_its_own_crds_and_the_provider_config():
    found = chart.objects("--show-only=templates/crds.yaml", "--set=crds.services={iam,route53}")
    wanted = {kind.kind for kind in KINDS if kind.group.startswith(("iam.", "route53."))}
    assert {crd["spec"]["names"]["kind"] for crd in found} == {"ProviderConfig", *wanted}


def test_every_generated_kind_fits_the_policy_a_pattern_and_the_fields_that_name_kinds():
    found = chart.objects("--set=crds.services={s3},rbac.installCrds=true")
    installed = {it["spec"]["names"]["kind"] for it in found if "names" in it.get("spec", {})}
    assert installed == {"Bucket", "Provider", "ProviderConfig"}
    [policy] = [it["spec"] for it in found if it["kind"] == "ValidatingAdmissionPolicy"]
    allowed = policy["validations"][0]["expression"].split("'")[1]
    for group, types in json.loads((REPOSITORY / "crds/manifests/types.json").read_text()).items():
        assert len(types) <= 150, group
        for name, plural in types.items():
            assert re.match(allowed, f"{plural}.{group}")
            assert len(name.removeprefix("AWS::").replace("::", ".")) <= 63


def test_values_reach_the_pod_and_prometheus():
    role, digest = "arn:aws:iam::111122223333:role/windlass", f"sha256:{'0' * 64}"
    found = rendered(
        f"serviceAccount.roleArn={role},image.digest={digest},poll=5m,takeOverFrom={{old}}",
        "extraArgs={--more},extraEnv[0].name=RUST_LOG,extraEnv[0].value=debug",
        "extraVolumes[0].name=token,extraVolumeMounts[0].name=token",
        "podMonitor.enabled=true,prometheusRule.enabled=true",
        "clusterName=a,loadBalancing.sideBySide=true,dns.policy=sync,dns.txtPrefix=txt-",
        "dns.ownerId=a,dns.zoneTags.any=,loadBalancing.legacyIngressClass=",
    )
    template = found["Deployment"]["spec"]["template"]
    [container] = template["spec"]["containers"]
    identity = found["ServiceAccount"]["metadata"]
    assert identity["annotations"] == {"eks.amazonaws.com/role-arn": role}
    assert role in template["metadata"]["annotations"].values()
    assert container["image"] == f"windlass@{digest}"
    assert {"--poll=5m", "--take-over-from=old", "--more"} < set(container["args"])
    assert {"--side-by-side", "--dns-txt-prefix=txt-"} < set(container["args"])
    assert {"--dns-zone-tag=any", "--ingress-class="} < set(container["args"])
    assert container["env"] == [{"name": "RUST_LOG", "value": "debug"}]
    assert template["spec"]["volumes"] == container["volumeMounts"] == [{"name": "token"}]

    monitor = found["PodMonitor"]["spec"]
    assert selects(monitor["selector"], template["metadata"]["labels"])
    assert monitor["podMetricsEndpoints"][0]["port"] == container["ports"][0]["name"]
    alerts = (REPOSITORY / "operator/monitoring/alerts.yaml").read_text()
    assert found["PrometheusRule"]["spec"] == yaml.safe_load(alerts)


@pytest.mark.parametrize(
    ("values", "wanted"),
    [
        ("", {"--sweep": "15s"}),
        ("{poll: 30s, sweep: 1m}", {"--poll": "30s", "--sweep": "1m"}),
        ("{readBudget: 0.5, sweep: off}", {"--read-budget": "0.5", "--sweep": "off"}),
        ("{deletionDelay: 0s}", {"--deletion-delay": "0s", "--sweep": "15s"}),
        ("{readBudget: 10, sweep: 'off'}", {"--read-budget": "10", "--sweep": "off"}),
    ],
)
def test_poll_and_budget_are_passed_only_when_given(values, wanted, tmp_path):
    (tmp_path / "values.yaml").write_text(values)
    [found] = chart.objects(
        "--show-only=templates/deployment.yaml", f"--values={tmp_path / 'values.yaml'}"
    )
    pacing = ("--poll", "--read-budget", "--sweep", "--deletion-delay")
    assert {flag: value for flag, value in arguments_of(found).items() if flag in pacing} == wanted


def test_each_shard_has_pods_of_its_own_and_only_the_default_one_has_front_ends():
    found = chart.objects(
        "--set=crds.install=false,podMonitor.enabled=true,podLabels.team=web,readBudget=0.5",
        "--set=clusterName=prod,podWebhook.enabled=true,podWebhook.certManager.enabled=true",
        '--set-json=shards=["blue", "7"]',
    )

    def specs(kind):
        return {it["metadata"]["name"]: it["spec"] for it in found if it["kind"] == kind}

    pods = {name: spec["template"] for name, spec in specs("Deployment").items()}

    def selected(selector):
        return [name for name, pod in pods.items() if selects(selector, pod["metadata"]["labels"])]

    assert list(pods) == ["windlass", "windlass-blue", "windlass-7"]
    for name, pod in pods.items():
        selectors = [specs(k)[name]["selector"] for k in ("Deployment", "PodDisruptionBudget")]
        selectors += [each["labelSelector"] for each in pod["spec"]["topologySpreadConstraints"]]
        assert list(map(selected, selectors)) == [[name]] * 4
    assert selected({"matchLabels": specs("Service")["windlass-webhook"]["selector"]}) == [
        "windlass"
    ]
    [hooks] = [it["webhooks"] for it in found if "webhooks" in it]
    assert selected(hooks[0]["objectSelector"]) == []
    monitor = specs("PodMonitor")["windlass"]
    assert selected(monitor["selector"]) == list(pods)
    assert {pod["metadata"]["labels"][monitor["jobLabel"]] for pod in pods.values()} == {"windlass"}

    first, blue, seventh = (arguments_of(it) for it in found if it["kind"] == "Deployment")
    assert ("--shard" in first, blue["--shard"], seventh["--shard"]) == (False, "blue", "7")
    assert {"--cluster-name", "--webhook-listen"} < first.keys() - blue.keys()
    assert first["--read-budget"] == blue["--read-budget"] == "0.5"
    assert "volumes" not in pods["windlass-blue"]["spec"]
    assert pods["windlass-7"]["metadata"]["labels"]["windlass.dev/shard"] == "7"


def test_only_the_groups_that_are_named_may_read_provider_configs():
    def subjects(*flags):
        found = chart.objects("--show-only=templates/user-roles.yaml", *flags)
        return [(it["kind"], it["name"]) for each in found for it in each.get("subjects", [])]

    assert subjects() == []
    assert subjects("--set=rbac.configReaders={shop-team}") == [("Group", "shop-team")]


def test_the_default_image_is_this_version():
    cargo = tomllib.loads((REPOSITORY / "Cargo.toml").read_text())
    [container] = rendered()["Deployment"]["spec"]["template"]["spec"]["containers"]
    assert container["image"] == f"windlass:{cargo['workspace']['package']['version']}"


@pytest.mark.parametrize(
    ("value", "saying"),
    [
        ("replicaCount=3", "'replicaCount' not allowed"),
        ("crds.instal=false", "'instal' not allowed"),
        ("poll=10", "/poll"),
        ("poll=0s", "/poll"),
        ("readBudget=0", "/readBudget"),
        ("readBudget=0.0", "/readBudget"),
        ("readBudget=-1.5", "/readBudget"),
        ("deletionDelay=10", "/deletionDelay"),
        ("sweep=true", "/sweep"),
        ("shards={Blue}", "/shards/0"),
        (f"shards={{{'a' * 41}}}", "/shards/0"),
        ("shards={a,a}", "/shards"),
        ("shards={default}", "must not include default"),
        ("shards={a},leaderElection=false,replicas=1", "shards need leaderElection"),
        ("logFormat=xml", "must be one of 'text', 'json'"),
        ("serviceAccount.roleArn=windlass", "/serviceAccount/roleArn"),
        ("crds.services={s4}", 'no service "s4". Choose from: .*eks.*s3'),
        ("crds.types={AWS::SQS::Queue}", 'no generated type matches "AWS::SQS::Queue"'),
        ("crds.types={AWS::*}", "API server's memory"),
        ("leaderElection=false", "needs replicas=1"),
        ("dns.policy=sync", "dns.policy needs clusterName"),
        ("clusterName=a,loadBalancing.sideBySide=true,loadBalancing.takeOver=true", "excludes"),
        ("clusterName=a,dns.policy=sync,dns.txtPrefix=a", "need dns.ownerId"),
        ("clusterName=a,dns.policy=create-only", "/dns/policy"),
        ("clusterName=a,crds.services={elbv2}", "must include ec2"),
        ("clusterName=a,crds.services={ec2,elbv2},dns.policy=sync", "must include route53"),
        (
            "clusterName=a,podWebhook.enabled=true,podWebhook.secretName=b",
            "secretName and caBundle",
        ),
    ],
)
def test_a_bad_value_is_refused(value, saying):
    with pytest.raises(ProcessError, match=f"(?s)failed: .*{saying}"):
        rendered(value)


def test_azure_alone_needs_none_of_awss_crds_and_its_pods_get_an_identity():
    crds = chart.objects("--show-only=templates/crds.yaml", "--set=crds.services={storage}")
    assert {each["spec"]["group"] for each in crds} == {
        "azure.windlass.dev",
        "storage.azure.windlass.dev",
    }
    client = "00000000-0000-0000-0000-000000000001"
    found = rendered(f"serviceAccount.azureClientId={client}")
    assert found["ServiceAccount"]["metadata"]["annotations"] == {
        "azure.workload.identity/client-id": client
    }
    assert (
        found["Deployment"]["spec"]["template"]["metadata"]["labels"]["azure.workload.identity/use"]
        == "true"
    )
