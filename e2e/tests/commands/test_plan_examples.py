"""For every example, the plan is what the operator then does, from creation to deletion."""

import re
from collections import Counter
from contextlib import contextmanager

import pytest

from sandbox import eventually, seed
from sandbox.documents import documents
from sandbox.paths import REPOSITORY
from tests.frontends.network import CLUSTER
from tests.frontends.site import GENERATED_KINDS
from tests.frontends.zones import Zone
from tests.operator import manifests
from tests.operator.census import census
from tests.operator.kinds import BY_NAME
from tests.operator.kinds.eks.common import role
from tests.operator.manifests import all_ready, placed, unready
from tests.operator.platform_drift import drifts
from tests.operator.tenant import merged, unique
from tests.operator.test_application import HOLDING_DATA
from tests.operator.test_platform import rendered, tamper

EXAMPLES = REPOSITORY / "examples"
MANAGED = (
    "buckets.yaml",
    "load-balancers.yaml",
    "events",
    "application",
    "platform",
    "platform-chart",
)


@pytest.fixture
def run_arguments():
    # With no polls, only a restart or an edit makes the operator look.
    return ("run", "--poll", "1h", "--no-leader-election")


def read(example, home):
    if example == "platform-chart":
        return list(rendered(home).values())
    if example.endswith(".yaml"):
        return documents((EXAMPLES / example).read_text())
    found = manifests.read(f"examples/{example}")
    return [each for each in found if each["kind"] != "ProviderConfig"]


@contextmanager
def no_writes(account):
    mark = account.mark()
    yield
    assert account.writes(mark) == []


def told(api, namespace, reason):
    """The messages of the events, by kind and name."""
    said = {}
    for event in api.list("Event", namespace, fields=f"reason={reason}"):
        about = event["involvedObject"]
        said.setdefault((about["kind"], about["name"]), []).append(event["message"])
    return said


def assert_created_as_planned(plan, account):
    planned = Counter(kind for kind, _ in plan.doing("create") if kind in BY_NAME)
    made = Counter({name: kind.accepted_creates(account) for name, kind in BY_NAME.items()})
    # A group's own rules are made by the same call as a SecurityGroupRule.
    assert made.pop("SecurityGroupRule") >= planned.pop("SecurityGroupRule", 0)
    # A cluster's instance and a certificate's validation record are parts of their objects.
    planned += {"DBInstance": planned["DBCluster"], "Record": planned["Certificate"]}
    # One call may make several records.
    batches = [
        call
        for call in account.writes(service="route53", operation="ChangeResourceRecordSets")
        if not call.error
    ]
    changes = [change for call in batches for change in call.params["ChangeBatch"]["Changes"]]
    made["Record"] = sum(
        not each["ResourceRecordSet"]["Name"].startswith("_windlass-") for each in changes
    )
    assert planned == +made


def assert_edited_as_planned(tenant, person, objects):
    tagged = {key: it for key, it in objects.items() if BY_NAME[it.kind].takes_tags}
    edit = {"spec": {"forProvider": {"tags": {"reviewed": "yes"}}}}
    edited = [merged(it.manifest, edit if key in tagged else {}) for key, it in objects.items()]
    with no_writes(tenant.account):
        plan = person.plan(edited, exits=2)
    assert plan.doing("update") == set(tagged)

    before, mark = (
        told(tenant.api, tenant.namespace, "UpdatedExternalResource"),
        tenant.account.mark(),
    )
    for it in tagged.values():
        it.change(edit)
    all_ready(tenant)

    def done():
        now = told(tenant.api, tenant.namespace, "UpdatedExternalResource")
        new = {key: set(said) - set(before.get(key, [])) for key, said in now.items()}
        parts = {key: "; ".join(said).replace("updated ", "") for key, said in new.items() if said}
        return {key: set(text.split("; ")) for key, text in parts.items()}

    def in_words(key):
        changes = plan.changes(*key).items()
        return {
            f"{field}: {' -> '.join('(none)' if it is None else it for it in ends)}"
            for field, ends in changes
        }

    eventually(done, equals={key: in_words(key) for key in tagged})
    assert all("reviewed" in str(call.params) for call in tenant.account.writes(mark))


def assert_repaired_as_planned(tenant, operator, person, objects):
    operator.stop()
    cases = drifts(tenant.account, objects)
    tamper(cases)
    with no_writes(tenant.account):
        plan = person.plan([it.manifest for it in objects.values()], exits=2)
    assert plan.doing("update") == set(cases)
    operator.restart()
    for it in objects.values():
        it.passes(1)
    all_ready(tenant)
    for key, it in objects.items():
        said = "; ".join(each["message"] for each in it.events() if "repaired" in each["message"])
        fields = set(re.findall(r"(?:repaired drift: |; )(?!repaired)(.+?): ", said))
        assert fields == set(plan.changes(*key)), key


@pytest.mark.timeout(500)
@pytest.mark.parametrize("example", MANAGED)
def test_the_operator_does_what_the_plan_said(tenant, operator, person, example):
    role(tenant.account)
    before, drafts = (
        census(tenant.account),
        [placed(tenant, each) for each in read(example, person.home)],
    )
    objects = {(it.kind, it.name): it for it in drafts}

    def plan(*arguments, exits):
        with no_writes(tenant.account):
            return person.plan([it.manifest for it in drafts], *arguments, exits=exits)

    first = plan(exits=2)
    assert first.doing("create") == set(first.entries) == set(objects)
    assert not any(it.exists() for it in drafts)
    for it in drafts:
        it.apply()
    all_ready(tenant)
    assert_created_as_planned(first, tenant.account)
    assert plan(exits=0).doing("none") == set(objects)

    if example == "platform":
        assert_repaired_as_planned(tenant, operator, person, objects)
    assert_edited_as_planned(tenant, person, objects)

    for cluster in (it for it in drafts if it.kind == "Cluster"):
        assert plan("--destroy", exits=1).doing("refuse") == set(objects)
        cluster.declare(forceDestroy=True).ready()
    if example == "application":
        holding_data = {key for key, it in objects.items() if it.kind in HOLDING_DATA}
        assert plan("--destroy", exits=1).doing("refuse") >= holding_data
        for key in holding_data:
            objects[key].declare(forceDestroy=True).ready()
        # The final snapshots that hold the key do not exist yet.
        held = plan("--destroy", exits=1)
        assert held.doing("refuse") == {("Key", "orders")}
        assert str(held.entries["Key", "orders"]["problems"]).count("-final-") == 2
        for database in (it for it in drafts if it.kind.startswith("DB")):
            database.declare(skipFinalSnapshot=True).ready()
    last = plan("--destroy", exits=2)
    for it in drafts:
        it.delete()
    eventually(lambda: unready(tenant), equals={}, what="all to go", timeout=120)
    eventually(
        lambda: set(told(tenant.api, tenant.namespace, "DeletedExternalResource")),
        equals=last.doing("delete"),
    )
    assert last.doing("delete") | last.doing("orphan") == set(objects)
    left = Counter(sort for sort, _ in census(tenant.account) - before)
    assert left == Counter(kind for kind, _ in last.doing("orphan"))


def test_so_it_does_for_the_ingresses(idle_site, person):
    site, folder = idle_site, str(EXAMPLES / "ingress")
    Zone(site.network)
    seed.certificate(site.account, names=["*.example.com"])
    site.api.delete("IngressClass", "alb")
    site.start(dns_policy="sync")
    for name in ("shop", "jenkins", "argocd", "broker"):
        site.space_named(name).pod(name)
    flags = (f"--cluster-name={CLUSTER}", f"--aws-vpc-id={site.network.vpc}", "--dns-policy=sync")
    files = manifests.read("examples/ingress")
    assert "no endpoints yet" in person.plan(files, *flags, exits=2).caveats
    backends = [each for each in files if each["kind"] == "Service" and "type" not in each["spec"]]
    for each in backends:
        site.api.apply(each)
        eventually(lambda each=each: site.api.list("EndpointSlice", each["metadata"]["namespace"]))

    def generated():
        kinds = (kind for kind in GENERATED_KINDS if "." in kind)
        return {
            (it["kind"], it["metadata"]["name"]) for kind in kinds for it in site.generated(kind)
        }

    def of_resources(keys):
        """A rule is named after the id of its source, which is not known beforehand."""
        named = [
            (kind, kind != "SecurityGroupRule" and name) for kind, name in keys if kind in BY_NAME
        ]
        return sorted(named)

    with no_writes(site.account):
        first = person.plan(files, *flags, exits=2)
    assert generated() == set()
    site.cluster.kubectl("apply", "-f", folder)
    eventually(
        lambda: of_resources(generated()), equals=of_resources(first.doing("create")), timeout=60
    )
    eventually(
        lambda: person.plan(files, *flags, exits=(0, 1, 2)).report["summary"].keys(),
        equals={"none"},
    )
    assert_created_as_planned(first, site.account)

    made = of_resources(generated())
    with no_writes(site.account):
        last = person.plan(files, *flags, "--destroy", exits=2)
    site.cluster.kubectl("delete", "-f", folder, "--wait=false")
    site.assert_nothing_left(timeout=60)
    assert of_resources(last.doing("delete")) == made
    eventually(
        lambda: site.api.find("Namespace", "shop") or site.api.find("Namespace", "broker"),
        equals=None,
    )


def test_so_it_does_for_crossplanes_bucket(own, account, person):
    cluster, operator = own
    person.environment["KUBECONFIG"] = str(cluster.kubeconfig)
    operator.install_crds("--upbound", services=["s3"])
    cluster.api.put_secret("windlass-system", "aws-secret", creds=account.credentials_file)
    files, name = manifests.read("examples/crossplane"), unique()
    [bucket] = [each for each in files if each["kind"] == "Bucket"]
    bucket["metadata"]["name"] = name

    plan = person.plan(files, exits=2)
    created = {("Bucket", name), ("ProviderConfig", "default")}
    assert (plan.doing("create"), account.writes()) == (created, [])
    operator.start("run")
    person.execute("kubectl", "apply", "-f", person.save(files))
    person.execute("kubectl", "wait", "--for=condition=Ready", f"bucket.s3.aws.upbound.io/{name}")
    assert_created_as_planned(plan, account)
    person.plan(files, exits=0)
    hint = f"Did you mean Bucket.s3.aws.upbound.io/{name}?"
    assert hint in person.run("status", f"bucket/{name}", exits=1).stderr
    assert "2 ready" in person.run("status", f"Bucket.s3.aws.upbound.io/{name}").stdout


def test_no_example_is_left_out():
    elsewhere = {"ingress", "crossplane", "provider-config.yaml", "pull-request", "azure"}
    # test_cloud_control_example.py plans this one, so that its 20 CRDs are installed only once.
    elsewhere.add("cloud-control")
    assert {each.name for each in EXAMPLES.iterdir()} == {*MANAGED, *elsewhere}
