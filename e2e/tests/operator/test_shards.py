"""Shards: who serves a ProviderConfig, and how it changes hands."""

from contextlib import ExitStack, suppress
from itertools import groupby

import pytest

from sandbox import ApiError, KubeProxy, Operator, chart, eventually
from tests.operator.kinds import BUCKET
from tests.operator.manifests import come_up, fact, subnet, vpc
from tests.operator.pacing import Witness
from tests.operator.tenant import RUN, Object, unique

LABEL = "windlass.dev/shard"


class Shards:
    """Each process has an access key of its own, so the cloud's record shows which has called."""

    def __init__(self, tenant, new_operator):
        self._tenant, self._new_operator = tenant, new_operator
        self._names, self.configs = {}, []

    def start(self, shard, operator=None, *, name=None, env=None):
        operator, key = operator or self._new_operator(), self._tenant.account.new_key()
        self._names[key.id] = name or shard
        env = (env or {}) | {"AWS_ACCESS_KEY_ID": key.id, "AWS_SECRET_ACCESS_KEY": key.secret}
        operator.start(*RUN, "--shard", shard, env=env)
        return operator

    def config(self, shard=None):
        """A ProviderConfig that takes the key of whichever process serves it."""
        manifest = {
            "apiVersion": "aws.windlass.dev/v1beta1",
            "kind": "ProviderConfig",
            "metadata": {"name": unique(), "labels": {LABEL: shard} if shard else {}},
            "spec": {"credentials": {"source": "DefaultChain"}},
        }
        self.configs.append(Object(self._tenant, manifest).apply())
        return self.configs[-1]

    def callers(self, since=0, **match):
        """The processes, in the order in which they took turns to call."""
        calls = self._tenant.account.calls(since, **match)
        known = [self._names[call.access_key] for call in calls if call.access_key in self._names]
        return [name for name, _ in groupby(known)]

    def holder(self, lease):
        found = self._tenant.api.find("Lease", lease, chart.NAMESPACE) or {}
        return found.get("spec", {}).get("holderIdentity")


@pytest.fixture(scope="module")
def lease_rights(cluster):
    for manifest in chart.objects("--show-only=templates/rbac.yaml", "--set=shards={blue,green}"):
        if manifest["metadata"]["name"] == "windlass-lease":
            cluster.api.apply(manifest)
    lease = {"namespace": chart.NAMESPACE, "name": "windlass-blue"}
    leases = "leases.coordination.k8s.io"
    eventually(lambda: cluster.allows(chart.OPERATOR_USER, "update", leases, **lease))


@pytest.fixture
def shards(lease_rights, tmp_path, cluster, gateway, operator, tenant):
    """The default shard is running."""
    with ExitStack() as running:
        started = []

        def new_operator():
            folder = tmp_path / f"operator-{len(started)}"
            started.append(running.enter_context(Operator(folder, cluster, gateway)))
            return started[-1]

        made = Shards(tenant, new_operator)
        operator.stop()
        made.start("default", operator)
        yield made
    # Their shards are gone, so nothing else would let go of these.
    for config in made.configs:
        config.delete()
        with suppress(ApiError):
            cluster.api.patch("ProviderConfig", config.name, {"metadata": {"finalizers": None}})
    for shard in ("blue", "green"):
        with suppress(ApiError):
            cluster.api.delete("Lease", f"windlass-{shard}", chart.NAMESPACE)
    assert not any("panicked" in each.log() for each in started)


def using(config):
    return {"providerConfigRef": {"name": config.name}}


def move(config, shard):
    config.change({"metadata": {"labels": {LABEL: shard}}})


def held_by(config, shard, timeout=30):
    eventually(lambda: config.status.get("shard"), equals=shard, timeout=timeout)


def awaits_shard(config, shard):
    def waiting(conditions):
        found = [conditions[each] for each in ("Reconciling", "Stalled") if each in conditions]
        return any(it["reason"] == "WaitingForShard" and shard in it["message"] for it in found)

    eventually(config.conditions, waiting, what=f"{config.name} to wait for {shard}")


def test_each_serves_only_its_own_under_its_own_lease_and_references_cross(tenant, shards):
    shards.start("blue")
    configs = {"default": shards.config(), "blue": shards.config("blue")}
    for shard, config in configs.items():
        it = tenant.make(BUCKET, spec=using(config)).ready()
        tenant.assert_quiet(BUCKET, it.name)
        it.delete().gone()
        assert shards.callers(resource=it.name) == [shard]
    assert [each.ready().status.get("shard") for each in configs.values()] == [None, "blue"]
    assert len({shards.holder("windlass"), shards.holder("windlass-blue")} - {None}) == 2

    network = vpc(tenant, spec=using(configs["blue"]))
    inside = subnet(tenant, network, 0, spec=using(configs["default"]))
    come_up(inside, network)
    [create] = tenant.account.writes(operation="CreateSubnet")
    assert create.params["VpcId"] == fact(network)
    network.delete().wait("Reconciling", reason="InUse", saying=inside.name)
    inside.delete().gone()
    network.gone()
    for verb in ("Create", "Delete"):
        assert shards.callers(operation=f"{verb}Vpc") == ["blue"]
        assert shards.callers(operation=f"{verb}Subnet") == ["default"]


def test_the_default_shard_alone_answers_for_a_missing_provider_config(tenant, shards, operator):
    operator.stop()
    shards.start("blue")
    stray = tenant.make(BUCKET, spec={"providerConfigRef": {"name": "missing"}})
    own = tenant.make(BUCKET, spec=using(shards.config("blue"))).ready()
    tenant.polls(BUCKET, own.name, 1)
    assert stray.conditions() == {}
    shards.start("default", operator)
    stray.wait("Reconciling", saying="missing")


def test_a_shards_standby_takes_over_and_the_other_lease_stays(tenant, shards):
    leader = shards.start("blue")
    it = tenant.make(BUCKET, spec=using(shards.config("blue"))).ready()
    first, default = shards.holder("windlass-blue"), eventually(lambda: shards.holder("windlass"))
    standby = shards.start("blue", name="standby")
    eventually(lambda: f"standing by while {first} leads" in standby.log())
    assert leader.stop() == 0
    it.declare(tags={"team": "web"}).ready()
    assert shards.callers(resource=it.name) == ["blue", "standby"]
    assert shards.holder("windlass-blue") not in (first, None)
    assert shards.holder("windlass") == default


def test_a_move_waits_for_the_write_in_flight_and_never_has_both_calling(tenant, shards):
    account, config = tenant.account, shards.config()
    shards.start("blue")
    eventually(lambda: shards.holder("windlass-blue"))
    witness = Witness(tenant)
    it, idle = (tenant.make(BUCKET, spec=using(config)).ready() for _ in range(2))
    with account.hold("before", operation="PutBucketVersioning") as write:
        it.declare(versioning="Enabled")
        write.wait()
        move(config, "blue")
        witness.polls(2)
        mark = account.mark()
        idle.declare(tags={"team": "web"})
        witness.polls(2)
        assert (config.status.get("shard"), shards.callers(mark)) == (None, [])
    held_by(config, "blue")
    for each in (it, idle, config):
        each.ready()
    tenant.polls(BUCKET, it.name, 1)
    assert shards.callers() == ["default", "blue"]
    assert len(account.writes(operation="PutBucketVersioning")) == 1

    move(config, None)
    held_by(config, None)
    it.delete().gone()
    assert shards.callers() == ["default", "blue", "default"]
    assert it.warnings() + idle.warnings() == []


def test_a_dead_holder_is_relieved_once_its_lease_has_stood_still(tenant, shards):
    blue, config = shards.start("blue"), shards.config("blue")
    witness = Witness(tenant)
    with tenant.account.hold("after", operation=BUCKET.create_call) as create:
        it = tenant.make(BUCKET, spec=using(config))
        create.wait()
        blue.kill()
    move(config, None)
    witness.polls()
    assert (config.status["shard"], shards.callers()) == ("blue", ["blue"])
    held_by(config, None, timeout=60)
    it.ready()
    assert shards.callers() == ["blue", "default"]
    assert len(tenant.account.writes(operation=BUCKET.create_call, resource=it.name)) == 1


def test_a_holder_that_was_cut_off_does_not_go_on_with_what_it_has_lost(tmp_path, tenant, shards):
    with KubeProxy(tmp_path / "proxy", tenant.cluster) as proxy:
        blue, config = shards.start("blue", env=proxy.operator_env), shards.config("blue")
        tenant.make(BUCKET, spec=using(config)).ready()
        witness, lease = Witness(tenant), ("Lease", "windlass-blue", chart.NAMESPACE)
        with proxy.missing_events():
            with proxy.refuse(resource="leases"):
                move(config, None)
                held_by(config, None, timeout=60)
                renewed = tenant.api.get(*lease)["spec"]["renewTime"]
            eventually(lambda: tenant.api.get(*lease)["spec"]["renewTime"] != renewed)
            witness.polls(4)
            assert shards.callers() == ["blue", "default"]
        blue.stop()


def test_a_label_for_a_shard_that_does_not_run_says_so_until_it_does_or_is_mended(tenant, shards):
    witness, config = Witness(tenant), shards.config()
    it = tenant.make(BUCKET, spec=using(config)).ready()
    move(config, "bleu")
    awaits_shard(config, "bleu")
    mark = tenant.account.mark()
    it.declare(tags={"team": "web"})
    witness.polls(2)
    assert shards.callers(mark) == []

    # That shard has no Lease to wait for.
    move(config, "green")
    green = shards.start("green")
    it.ready()
    assert config.ready().status["shard"] == "green"

    # Nor has one that has released it.
    assert green.stop() == 0
    move(config, None)
    it.delete().gone()
    assert shards.callers() == ["default", "green", "default"]


def test_a_new_provider_config_says_which_shard_it_waits_for(shards):
    for shard in ("green", "Not_A.Shard"):
        config = shards.config(shard)
        awaits_shard(config, shard)
    assert shards.callers() == []
    move(config, "default")
    assert "shard" not in config.ready().status


@pytest.mark.parametrize("name", ["", "Blue", "a.b", "a_b", "-a", "a-", "a" * 41])
def test_a_bad_name_is_a_usage_error(installed, name):
    result = installed.run("run", f"--shard={name}", check=False)
    assert (result.returncode, "invalid value" in result.stderr) == (2, True)
    assert "--shard" in result.stderr


def test_only_the_default_shard_takes_the_front_ends(installed):
    result = installed.run("run", "--shard=blue", "--cluster-name=prod", check=False)
    assert result.returncode == 2
    assert "--cluster-name" in result.stderr
    assert "default" in result.stderr


def test_status_names_a_shard_that_has_stopped(shards, tenant, operator):
    def status():
        admin = {"KUBECONFIG": str(tenant.cluster.kubeconfig)}
        return operator.run("status", "-n", tenant.namespace, env=admin).stdout

    blue = shards.start("blue")
    shards.config("blue").ready()
    assert "shard blue" not in status()
    blue.stop()
    assert "No operator holds the Lease of the shard blue" in status()
