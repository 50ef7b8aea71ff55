"""What Cloud Control's types cost: while they are off, when one is turned on, and at each poll."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from bench.failure import BenchmarkError
from bench.measures.calls import POLL_FLAGS, longest_poll, watch_polls
from bench.ministack import REGION
from bench.readiness import is_ready
from bench.settings import Settings, progress
from bench.stage import Stage, stage
from bench.table import Row, Target, spread, tally
from bench.usage import resident_mib
from bench.windlass import Windlass
from sandbox import Account, Gateway, Json, KubeProxy
from sandbox.kube_rules import KubeFault, KubeRequest, KubeRule
from sandbox.operator import GENERATED_GROUPS, generated_kind
from sandbox.paths import REPOSITORY, windlass_binary

_BUNDLED = [REPOSITORY / "providers/aws/schemas" / it for it in ("schemas.jsonl.gz", "index.tsv")]
# An empty operator of the last release without Cloud Control, as this benchmark measured it.
_RECORDED_HEAP_MIB = 5.4
_STARTS, _WATCHED_SECONDS = 3, 3
_TAGS = {"tags": {"team": "shop"}}
# The least spec of a type of each sort: with a given name, with an assigned one, and without tags.
_TYPES: dict[str, Json] = {
    "AWS::DynamoDB::Table": _TAGS
    | {
        "billingMode": "PAY_PER_REQUEST",
        "attributeDefinitions": [{"attributeName": "id", "attributeType": "S"}],
        "keySchema": [{"attributeName": "id", "keyType": "HASH"}],
    },
    "AWS::ECR::Repository": _TAGS,
    "AWS::SNS::Topic": _TAGS,
    "AWS::Logs::LogGroup": _TAGS,
    "AWS::Logs::QueryDefinition": {"name": "errors", "queryString": "fields @message"},
}


class _RecordingProxy(KubeProxy):
    requests: list[KubeRequest]

    def draw(self, request: KubeRequest) -> tuple[KubeRule, KubeFault] | None:
        self.requests.append(request)
        return super().draw(request)


@contextmanager
def _gateway_stage(settings: Settings, name: str) -> Iterator[tuple[Stage, Account]]:
    """ministack has no Cloud Control, so this uses the sandbox's gateway."""
    with Gateway(settings.folder / name / "gateway") as gateway:
        account = gateway.new_account()
        account.configure(provisioning_seconds=0)
        with stage(settings, name, gateway.url, account.key) as made:
            yield made, account


def types_off(settings: Settings) -> Iterator[Row]:
    with _gateway_stage(settings, "types-off") as (made, account):
        folder, environment = made.windlass.directory, made.windlass.environment
        with (
            _RecordingProxy(folder / "proxy", made.cluster) as proxy,
            Windlass(folder / "proxied", {**environment, **proxy.operator_env}) as proxied,
        ):
            proxy.requests = []
            proxied.start("--poll=1s", "--sweep=1s")
            time.sleep(_WATCHED_SECONDS)
        calls = account.calls()

        heap = _empty_heap_mib(made.windlass)
        bundled = sum(resident_mib(made.windlass.pid, windlass_binary(), it) for it in _BUNDLED)
        made.windlass.stop()
        base, source = _RECORDED_HEAP_MIB, "as recorded for a release build"
        if settings.baseline:
            with Windlass(folder / "baseline", environment, settings.baseline) as baseline:
                base, source = _empty_heap_mib(baseline), "in this run"

    if not proxy.requests or not calls:
        raise BenchmarkError("the operator's requests were not recorded")
    about_types = sum(GENERATED_GROUPS in f"{it.prefix} {it.name}" for it in proxy.requests)
    about_types += sum(call.service == "cloudcontrol" for call in calls)
    yield Row(
        "Requests about the types that are not turned on",
        Target("{}", 0),
        about_types,
        str(about_types),
        note=f"among {len(proxy.requests)} requests to Kubernetes and {len(calls)} to AWS, in a "
        f"start and {_WATCHED_SECONDS} s of polls and sweeps every second.",
    )
    yield Row(
        "Memory for the types that are not turned on",
        Target("at most {} MiB", 2),
        heap - base + bundled,
        f"{heap - base + bundled:.2f} MiB",
        f"{base:.2f} MiB of heap without them, {source}",
        f"an empty operator has {heap:.2f} MiB of heap, and {bundled:.2f} MiB of the bundled "
        "schemas are resident.",
    )


def _empty_heap_mib(windlass: Windlass) -> float:
    """The median of several starts. The last process goes on running."""
    peaks = []
    for _ in range(_STARTS):
        windlass.start()
        time.sleep(1)
        peaks.append(windlass.peak_heap_mib)
    return median(peaks)


def types_on(settings: Settings) -> Iterator[Row]:
    with _gateway_stage(settings, "types-on") as (made, account):
        groups = {generated_kind(type_name).partition(".")[2] for type_name in _TYPES}
        for resource in (
            "customresourcedefinitions.apiextensions.k8s.io",
            *map("*.{}".format, groups),
        ):
            made.cluster.grant_operator(resource)
        made.windlass.start(*POLL_FLAGS)
        # The gateway loads a service's model at its first call, which is not Windlass's time.
        account.cloud_control.create("AWS::Logs::LogGroup", LogGroupName="warm-up")
        made.settle()
        waits = [_turn_on(made, type_name, fields) for type_name, fields in _TYPES.items()]

        progress("counting the calls of polls")
        mark = account.mark()
        watch_polls()
        calls = [call for call in account.calls(mark) if call.service != "sts"]

    yield Row(
        "A type turned on, from its Provider to its first Ready object",
        Target("within {} s", 5),
        max(waits),
        spread(waits),
    )
    polls = [
        longest_poll([call for call in calls if call.params.get("TypeName") in (type_name, None)])
        for type_name in _TYPES
    ]
    longest = max(polls, key=len)
    yield Row(
        f"Calls to observe a resource of a generated kind, the most among {len(_TYPES)} types",
        Target("{}", 1),
        len(longest),
        str(len(longest)),
        note=f"{tally(call.operation for call in longest)}.",
    )


def _turn_on(made: Stage, type_name: str, fields: Json) -> float:
    """Applies a Provider and, as soon as the API server takes it, an object."""
    progress(f"turning on {type_name}")
    kind, _, group = generated_kind(type_name).partition(".")
    name, api = kind.lower(), made.cluster.api
    manifest = {
        "apiVersion": f"{group}/v1alpha1",
        "kind": kind,
        "metadata": {"name": name},
        "spec": {"forProvider": {"region": REGION, **fields}},
    }
    provider = {"apiVersion": "pkg.windlass.dev/v1beta1", "kind": "Provider"}
    began = time.monotonic()
    api.create(provider | {"metadata": {"name": name}, "spec": {"types": [type_name]}})
    made.wait(lambda: not api.serves(f"{kind}.{group}"), f"the CRD of {type_name}", stall=60)
    api.create(manifest)
    made.wait(lambda: not is_ready(api.get(f"{kind}.{group}", name)), f"a Ready {kind}", stall=60)
    return time.monotonic() - began
