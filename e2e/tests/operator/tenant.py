"""What the tests see of the product: objects in a namespace, and an account in the cloud."""

import secrets
from copy import deepcopy

from sandbox import eventually
from sandbox.operator import GENERATED_GROUPS, generated_kind

RUN = ("run", "--poll", "1s")
OWNER = "windlass.dev/owner"
EXTERNAL_NAME, ADOPT_FROM = "crossplane.io/external-name", "windlass.dev/adopt-from"
REGION = "ap-northeast-2"


def unique(prefix="t"):
    return f"{prefix}-{secrets.token_hex(4)}"


def merged(base, patch):
    """JSON merge patch."""
    if not isinstance(patch, dict):
        return deepcopy(patch)
    result = deepcopy(base) if isinstance(base, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merged(result.get(key), value)
    return result


def check_status(status):
    """Rules that hold for every status at every moment."""
    conditions = {condition["type"]: condition for condition in status.get("conditions", [])}
    if conditions:
        assert list(conditions)[:2] == ["Synced", "Ready"]
        assert not {"Reconciling", "Stalled"} <= set(conditions)
        synced = conditions["Synced"]
        failed = synced["status"] == "False" and synced["reason"] != "ReconcilePaused"
        assert failed == ("Stalled" in conditions)
        generations = {condition["observedGeneration"] for condition in conditions.values()}
        assert generations == {status["observedGeneration"]}
    return conditions


class Object:
    """A Kubernetes object, read afresh each time."""

    def __init__(self, tenant, manifest):
        self.tenant, self.api, self.manifest = tenant, tenant.api, manifest
        self.kind, self.name = manifest["kind"], manifest["metadata"]["name"]
        group = manifest["apiVersion"].partition("/")[0]
        self.address = (f"{self.kind}.{group}", self.name, tenant.namespace)
        if group.endswith((".aws.windlass.dev", ".azure.windlass.dev", GENERATED_GROUPS)):
            tenant.kinds.add(self.address[0])

    @property
    def owner_tag(self):
        installation = self.api.get("Namespace", "kube-system")["metadata"]["uid"]
        qualified = self.address[0]
        kind = (
            qualified.removesuffix(GENERATED_GROUPS) if GENERATED_GROUPS in qualified else self.kind
        )
        return f"{installation}/{kind}/{self.tenant.namespace}/{self.name}"

    def apply(self):
        self.api.apply(self.manifest)
        return self

    def change(self, patch):
        self.manifest = merged(self.manifest, patch)
        return self.apply()

    def set_spec(self, **fields):
        return self.change({"spec": fields})

    def declare(self, **fields):
        """Replaces whole fields of forProvider; None removes one."""
        self.manifest = merged(self.manifest, {"spec": {"forProvider": dict.fromkeys(fields)}})
        return self.set_spec(forProvider=fields)

    def annotate(self, key, value):
        return self.change({"metadata": {"annotations": {key: value}}})

    def get(self):
        return self.api.get(*self.address)

    @property
    def status(self):
        return self.get()["status"]

    def conditions(self):
        """By type; empty until the status describes the present spec."""
        live = self.get()
        conditions = check_status(live["status"])
        current = live["status"]["observedGeneration"] == live["metadata"]["generation"]
        return conditions if current else {}

    def wait(self, type_, status="True", reason=None, *, saying="", timeout=30):
        def holds(conditions):
            found = conditions.get(type_)
            return (
                found
                and found["status"] == status
                and reason in (None, found["reason"])
                and saying in found["message"]
            )

        what = f"{self.kind} {self.name} to be {type_}={status} {reason or ''} {saying}"
        return eventually(self.conditions, holds, what=what, timeout=timeout)[type_]

    def ready(self, timeout=30):
        def settled(conditions):
            states = {type_: condition["status"] for type_, condition in conditions.items()}
            return states == {"Synced": "True", "Ready": "True"}

        eventually(self.conditions, settled, what=f"{self.name} to be Ready", timeout=timeout)
        return self

    def stalled(self, reason, *, saying="", timeout=30):
        """The message of a lasting failure, which a Warning event must carry too."""
        message = self.wait("Stalled", reason=reason, saying=saying, timeout=timeout)["message"]
        self.event(saying=message, type_="Warning")
        return message

    def events(self):
        namespace = self.manifest["metadata"].get("namespace", "default")
        return self.api.events(self.kind, self.name, namespace)

    def event(self, reason=None, *, saying="", type_=None):
        def wanted(event):
            return (
                reason in (None, event["reason"])
                and type_ in (None, event["type"])
                and saying in event["message"]
            )

        what = f"an event {reason or ''} {saying}"
        events = eventually(self.events, lambda found: any(map(wanted, found)), what=what)
        return next(filter(wanted, events))

    def warnings(self):
        return [event["message"] for event in self.events() if event["type"] == "Warning"]

    def repaired(self, field):
        """Waits for a repair of the field or of something below it, and returns that change."""

        def changes():
            return self.status.get("lastRepair", {}).get("changes", [])

        def named(change):
            return change["field"].startswith(field)

        found = eventually(changes, lambda all_: any(map(named, all_)), what=f"a repair of {field}")
        return next(filter(named, found))

    def pause(self):
        self.annotate("crossplane.io/paused", "true").wait("Synced", "False", "ReconcilePaused")
        return self

    def resume(self):
        return self.annotate("crossplane.io/paused", None)

    def passes(self, count=2):
        """Waits until this many whole reconciles have run since now."""
        for _ in range(count):
            token = unique()
            request = {"crossplane.io/reconcile-requested-at": token}
            kind, name, namespace = self.address
            self.api.patch(kind, name, {"metadata": {"annotations": request}}, namespace)
            eventually(lambda: self.status.get("lastHandledReconcileAt"), equals=token)

    def delete(self, **options):
        self.api.delete(*self.address, **options)
        return self

    def exists(self):
        return self.api.find(*self.address) is not None

    def gone(self, timeout=30):
        what = f"{self.name} to go"
        eventually(lambda: self.api.find(*self.address), equals=None, what=what, timeout=timeout)


class Tenant:
    group = "aws.windlass.dev"

    def __init__(self, cluster, account, namespace=None):
        self.cluster, self.api, self.account = cluster, cluster.api, account
        self.namespace = namespace or unique("ns")
        self.api.create_namespace(self.namespace)
        self.put_credentials(self.credentials())
        self._configs = []
        # Those that `leave` looks through, as `Kind.group`. Each Object adds its own.
        self.kinds = set()
        self.config = self.add_config(self.namespace)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.leave()

    def credentials(self):
        return self.account.credentials_file

    def put_credentials(self, text, secret="aws"):
        self.api.put_secret(self.namespace, secret, creds=text)

    def add_config(self, name, secret="aws", **spec):
        source = {"namespace": self.namespace, "name": secret, "key": "creds"}
        manifest = {
            "apiVersion": f"{self.group}/v1beta1",
            "kind": "ProviderConfig",
            "metadata": {"name": name},
            "spec": {"credentials": {"source": "Secret", "secretRef": source}, **spec},
        }
        self._configs.append(name)
        return Object(self, manifest).apply()

    def draft(
        self, kind, name=None, *, rich=False, of=None, spec=None, annotations=None, **for_provider
    ):
        """An object that is not applied yet, with the kind's least or rich fields under these.

        With `of`, it points at the existing resource that the driver knows by that name.
        """
        name = name or unique()
        if "tags" in for_provider:
            for_provider[kind.tags_path] = for_provider.pop("tags")
        base = (kind.rich if rich else kind.least)(self.account, of or name)
        if of:
            annotations = kind.pointer(self.account, of, name) | (annotations or {}) or None
        if rich:
            base = {field: value for field, value in base.items() if field not in for_provider}
        manifest = {
            "apiVersion": kind.api_version,
            "kind": kind.kind,
            "metadata": {"name": name, "namespace": self.namespace},
            "spec": {"providerConfigRef": {"name": self.config.name}, "forProvider": base},
        }
        patch = {
            "metadata": {"annotations": annotations},
            "spec": {"forProvider": for_provider, **(spec or {})},
        }
        return Object(self, merged(manifest, patch))

    def generated(self, type_name, name=None, /, *, spec=None, annotations=None, **for_provider):
        """Like `draft`, for a Cloud Control type. A global type needs `region=None`."""
        kind, _, group = generated_kind(type_name).partition(".")
        manifest = {
            "apiVersion": f"{group}/v1alpha1",
            "kind": kind,
            "metadata": {"name": name or unique(), "namespace": self.namespace},
            "spec": {
                "providerConfigRef": {"name": self.config.name},
                "forProvider": {"region": REGION},
            },
        }
        patch = {
            "metadata": {"annotations": annotations},
            "spec": {"forProvider": for_provider, **(spec or {})},
        }
        return Object(self, merged(manifest, patch))

    def make(self, kind, name=None, **options):
        return self.draft(kind, name, **options).apply()

    def example(self, kind, name=None, **options):
        """An object with most of the kind's fields, applied."""
        return self.make(kind, name, rich=True, **options)

    def calls_about(self, kind, name, since=0, **match):
        """The operator's calls that mention the object's name or the id in its status."""
        if not (calls := self.account.calls(since, **match)):
            return []
        status = (self.api.find(kind.qualified, name, self.namespace) or {}).get("status", {})
        words = {name, status.get("externalName") or name}
        return [call for call in calls if any(word in str(call.params) for word in words)]

    def polls(self, kind, name, count=3):
        """Waits until the resource has been read this many more times."""
        mark = self.account.mark()

        def reads():
            calls = self.calls_about(kind, name, mark, write=False)
            first = [call for call in calls if call.operation == kind.first_read]
            return first or [call for call in calls if call.operation == kind.search_read]

        eventually(reads, lambda calls: len(calls) >= count, what=f"{count} polls of {name}")

    def kubernetes_writes(self, since):
        """The operator's writes to this tenant's objects."""
        return [
            write
            for write in self.cluster.operator_writes(since)
            if self.namespace in (write.namespace, write.name)
        ]

    def assert_quiet(self, kind, name):
        """No write to the cloud or to Kubernetes for several polls."""
        self.polls(kind, name, kind.polls_to_settle)
        cloud, kubernetes = self.account.mark(), self.cluster.mark()
        self.polls(kind, name)
        assert self.account.writes(cloud) == []
        assert self.kubernetes_writes(kubernetes) == []

    def leave(self):
        """Lets go of every object, so that the operator stops polling them."""
        objects = [self.api.storage_prefix(kind) + self.namespace + "/" for kind in self.kinds]
        configs = self.api.storage_prefix(f"ProviderConfig.{self.group}")
        self.cluster.erase(prefixes=objects, keys=[configs + name for name in self._configs])


class AzureTenant(Tenant):
    """Its ProviderConfig is Azure's, for the account's storage."""

    group = "azure.windlass.dev"

    def credentials(self):
        return self.account.azure.credentials

    def add_config(self, name, secret="aws", **spec):
        return super().add_config(name, secret, **{"endpoint": self.account.azure.endpoint} | spec)
