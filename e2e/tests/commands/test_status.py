"""`windlass status`."""

import json
import subprocess

import pytest

from sandbox import eventually
from tests.frontends.sources import path, rule
from tests.operator.kinds import BUCKET
from tests.operator.manifests import come_up, subnet, vpc


def report(person, *arguments):
    return json.loads(person.run("status", "-o", "json", *arguments).stdout)


def causes(person, *arguments):
    return [each["id"] for each in report(person, *arguments)["causes"]]


def test_the_root_cause_comes_first_and_what_it_holds_up_is_a_tree(tenant, person):
    network, here = vpc(tenant), ("-n", tenant.namespace)
    with tenant.account.deny(operation="CreateVpc"):
        network.apply().stalled("AccessDenied")
        subnet(tenant, network, 1).apply().wait("Reconciling", reason="ReferenceNotReady")
        text = person.run("status", "subnet/net-1", *here).stdout
    lines = text.splitlines()
    assert lines[0] == f"Root cause: VPC {tenant.namespace}/main (AccessDenied)"
    assert "ec2:CreateVpc" in lines[1]
    assert lines[2:] == [
        "  It holds up 1 object.",
        "",
        f"… Subnet {tenant.namespace}/net-1  ReferenceNotReady",
        "├─ ✗ VPC main  AccessDenied",
        f"└─ ✓ ProviderConfig {tenant.config.name}  {tenant.account.id}",
        "",
        "1 failing, 1 waiting, 1 ready",
    ]


def test_one_dead_provider_config_is_one_cause_on_one_screen(tenant, person):
    tenant.account.revoke(tenant.account.key)
    tenant.config.stalled("InvalidCredentials")
    for it in [tenant.make(BUCKET) for _ in range(30)]:
        it.wait("Stalled")
    [cause] = report(person, "-n", tenant.namespace)["causes"]
    assert (cause["id"], len(cause["holdsUp"])) == (f"ProviderConfig {tenant.config.name}", 30)
    assert len(person.run("status", "-n", tenant.namespace).stdout.splitlines()) <= 24


def test_a_missing_object_is_a_cause(tenant, person):
    inside = subnet(tenant, vpc(tenant), 1).apply()
    inside.wait("Reconciling", reason="ReferenceNotFound")
    assert causes(person, "-f", person.save([inside.manifest])) == [f"VPC {tenant.namespace}/main"]


def test_drift_and_the_last_repair_show(tenant, person):
    it = tenant.make(BUCKET, tags={"team": "web"}).ready()
    BUCKET.add_tags(tenant.account, it.name, {"team": "ops"})
    it.repaired("tags.team")
    it.set_spec(managementPolicies=["Observe"]).ready()
    BUCKET.add_tags(tenant.account, it.name, {"team": "dev"})
    eventually(lambda: it.status.get("drift"))
    text = person.run("status", "bucket", it.name, "-n", tenant.namespace).stdout
    assert "drift: tags.team: dev -> web\n" in text
    assert "s ago: tags.team: ops -> web\n" in text
    assert f"Bucket {tenant.namespace}/{it.name}" in report(person, "buckets", "-A")["roots"]


def test_an_ingress_leads_to_its_load_balancer_its_subnets_and_its_provider_config(site, person):
    site.cluster.kubectl("delete", "lease/windlass", "-n", "windlass-system", "--ignore-not-found")
    space = site.space()
    space.app("web")
    named = ("ingress/web", "-n", space.namespace)
    with site.account.deny(operation="CreateLoadBalancer"):
        ingress = space.ingress("web", rule("a.example.com", path("/", "web")))
        ingress.warned("FailedDeployModel")
        [cause] = causes(person, *named)
        assert cause.startswith("LoadBalancer ")
        for columns in (44, 160):
            with person.terminal("status", *named, columns=columns) as terminal:
                lines = terminal.ended()
            print(*lines, sep="\n")
            assert lines[0].startswith("Root cause: LoadBalancer")
            assert terminal.screen.buffer[0][0].fg == "red"
            # A line that the terminal had to break would start at the margin, outside the tree.
            tree = lines[lines.index("") + 1 : -2]
            assert all(line[0] in " │├└" for line in tree[1:])

    ingress.hostname()
    eventually(lambda: causes(person, *named), equals=[])
    text = person.run("status", *named).stdout
    order = [
        text.index(word)
        for word in ("✓ Ingress", "✓ LoadBalancer", "· Subnet subnet-", "✓ ProviderConfig")
    ]
    assert order == sorted(order)

    ingress.set({"scheme": "sideways"}).warned("FailedBuildModel")
    assert causes(person, "-n", space.namespace) == [f"Ingress {space.namespace}/web"]
    ingress.set({"scheme": None}).told("Resolved", "sideways")
    assert causes(person, "-n", space.namespace) == []


def test_watch_redraws_the_screen_and_prints_each_change_to_a_pipe(tenant, person):
    network, arguments = vpc(tenant), ("status", "vpc/main", "-n", tenant.namespace, "--watch")
    command = {"env": person.environment, "stdout": subprocess.PIPE}
    with (
        person.terminal(*arguments, columns=80, rows=24) as terminal,
        subprocess.Popen(["windlass", *arguments, "-o", "json"], **command) as piped,
    ):
        try:
            terminal.shows("it does not exist")
            assert json.loads(piped.stdout.readline())["summary"] == {"missing": 1}
            come_up(network)
            lines = terminal.shows("2 ready")
            assert lines[0].startswith("✓ VPC")
            assert "Root cause" not in "".join(lines)
            assert any(json.loads(line)["summary"] == {"ready": 2} for line in piped.stdout)
        finally:
            piped.kill()


def test_it_says_when_no_operator_runs(tenant, operator, person):
    tenant.make(BUCKET).ready()
    operator.stop()
    tenant.make(BUCKET)
    text = person.run("status", "-n", tenant.namespace).stdout
    assert text.startswith("Note: No operator holds the Lease in windlass-system")
    assert "NotObserved" in text


@pytest.mark.parametrize(
    ("arguments", "saying"),
    [
        (["bucket/absent"], "Bucket default/absent does not exist"),
        (["buckte"], "Did you mean Bucket?"),
        (["bucket/a", "b"], "name one object"),
        (["bucket/a", "-A"], "Give -n"),
    ],
)
def test_a_wrong_name_is_an_error(installed, person, arguments, saying):
    assert saying in person.run("status", *arguments, exits=1).stderr
