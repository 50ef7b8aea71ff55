"""A real Kubernetes control plane with no kubelet."""

import json
import secrets
import shutil
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from uuid import uuid4

import trustme
import yaml

from sandbox import audit, chart, tls
from sandbox.audit import ApiRequest
from sandbox.documents import documents
from sandbox.kube import KubeApi
from sandbox.paths import program
from sandbox.process import THRIFTY_GO, Service, loopback_session
from sandbox.records import Json
from sandbox.tools import Result, run_tool
from sandbox.wait import eventually

# The user and the groups behind each kubeconfig.
_USERS = {
    "admin": ("admin", "system:masters"),
    "controllers": ("controllers", "system:masters"),
    "windlass": (chart.OPERATOR_USER, chart.OPERATOR_GROUPS),
}
_CONTROLLERS = ("garbage-collector", "namespace", "clusterrole-aggregation", "endpointslice")
# As the API server words them, so that it finds nothing to update.
_ESTABLISHED = [
    {"type": type_, "status": "True", "reason": reason, "message": message}
    for type_, reason, message in (
        ("NamesAccepted", "NoConflicts", "no conflicts found"),
        ("Established", "InitialNamesAccepted", "the initial names have been accepted"),
    )
]
_WRITES = {"create", "update", "patch", "delete", "deletecollection"}


class Cluster(Service):
    """etcd, kube-apiserver, and the controllers that need no kubelet.

    The operator is the chart's ServiceAccount. A `bare` cluster lacks its namespace and its rights.
    """

    # These features only cost CPU on a cluster with few clients and no monitoring.
    cpu_saving_flags: Sequence[str] = (
        "--enable-priority-and-fairness=false",
        "--etcd-count-metric-poll-period=0",
        "--etcd-db-metric-poll-interval=0",
        "--feature-gates=APIResponseCompression=false,DetectCacheInconsistency=false,"
        "ListFromCacheSnapshot=false,SizeBasedListCostEstimate=false",
    )

    def __init__(self, directory: Path, *, bare: bool = False):
        super().__init__(directory)
        self._bare = bare
        self._port = self._reserve_port()
        self._etcd_url = f"http://127.0.0.1:{self._reserve_port()}"
        self._etcd = loopback_session()
        self._tokens = {user: secrets.token_hex() for user in _USERS}
        self._audit = audit.AuditLog(self.directory / "audit.jsonl")
        self._excused: set[int] = set()
        self.url = f"https://127.0.0.1:{self._port}"
        self.kubeconfig = self._kubeconfig_of("admin")
        self.operator_kubeconfig = self._kubeconfig_of("windlass")
        self.kubectl_cache = self.directory / "kubectl-cache"
        self.authority = self.directory / "ca.pem"
        self.api = KubeApi(self.url, self._tokens["admin"], self.authority)

    def kubectl(self, *arguments: str, input: str = "", check: bool = True) -> Result:
        """Runs kubectl as the admin. Relative paths start at the repository's root."""
        return self._as_admin("kubectl", arguments, input, check)

    def helm(self, *arguments: str, input: str = "", check: bool = True) -> Result:
        """Runs Helm in the manner of `kubectl`."""
        return self._as_admin("helm", arguments, input, check)

    def install_crds(self, manifests: str | list[Json]) -> None:
        """Applies CRDs, which may be given as YAML, and returns when they can be used."""
        parsed = documents(manifests) if isinstance(manifests, str) else manifests
        self._await_crds([self.api.apply(crd) for crd in parsed])

    def restore_crds(self, crds: list[Json]) -> None:
        """Writes new CRDs straight to etcd. Validating them is most of the cost of an install."""
        for crd in crds:
            metadata = crd["metadata"] | {"uid": str(uuid4()), "generation": 1}
            status = {
                "acceptedNames": crd["spec"]["names"]
                | {"listKind": crd["spec"]["names"]["kind"] + "List"},
                "conditions": _ESTABLISHED,
                "storedVersions": [version["name"] for version in crd["spec"]["versions"]],
            }
            self.restore(crd | {"metadata": metadata, "status": status})
        self._await_crds(crds)

    def _await_crds(self, crds: list[Json]) -> None:
        for crd in crds:
            # Discovery lists a kind only once its CRD is Established.
            kind = f"{crd['spec']['names']['kind']}.{crd['spec']['group']}"
            eventually(partial(self.api.serves, kind), what=f"{kind} to be established")
        shutil.rmtree(self.kubectl_cache, ignore_errors=True)
        # Left alone, the garbage collector would take up to 30 s to notice the new kinds.
        self._restart_controllers()

    def restore(self, stored: Json) -> None:
        """Writes an object straight to etcd, so that it keeps its UID, generation and status."""
        entry = {"key": self.api.storage_key(stored), "value": json.dumps(stored)}
        self._in_etcd("request_put", [entry])

    def erase(self, prefixes: Sequence[str], keys: Sequence[str]) -> None:
        """Deletes objects straight from etcd. No finalizer holds them, so nothing cleans up."""
        # "~" sorts after every character that a name can have.
        ranges = [{"key": prefix, "range_end": prefix + "~"} for prefix in prefixes]
        self._in_etcd("request_delete_range", ranges + [{"key": key} for key in keys])

    def _in_etcd(self, operation: str, requests: list[dict[str, str]]) -> None:
        steps = [
            {operation: {name: b64encode(text.encode()).decode() for name, text in each.items()}}
            for each in requests
        ]
        url = f"{self._etcd_url}/v3/kv/txn"
        self._etcd.post(url, json={"success": steps}, timeout=60).raise_for_status()

    def allows(self, user: str, verb: str, resource: str, **attributes: str) -> bool:
        """Asks RBAC. `resource` is such as `buckets.s3.aws.windlass.dev/status`."""
        resource, _, subresource = resource.partition("/")
        resource, _, group = resource.partition(".")
        asked = {"verb": verb, "group": group, "resource": resource, "subresource": subresource}
        review = {
            "apiVersion": "authorization.k8s.io/v1",
            "kind": "SubjectAccessReview",
            "metadata": {},
            "spec": {"user": user, "resourceAttributes": asked | attributes},
        }
        return bool(self.api.create(review)["status"]["allowed"])

    def grant_operator(self, resource: str) -> None:
        """Goes beyond the chart: allows everything on such as `leases.coordination.k8s.io`."""
        name = f"sandbox-{resource}".replace("*", "all")
        plural, _, group = resource.partition(".")
        common: Json = {"apiVersion": "rbac.authorization.k8s.io/v1", "metadata": {"name": name}}
        rule = {"apiGroups": [group], "resources": [plural], "verbs": ["*"]}
        self.api.apply(common | {"kind": "ClusterRole", "rules": [rule]})
        binding = {
            "kind": "ClusterRoleBinding",
            "roleRef": {"kind": "ClusterRole", "name": name},
            "subjects": [{"kind": "User", "name": chart.OPERATOR_USER}],
        }
        self.api.apply(common | binding)
        self._await_right("*", resource)

    def mark(self) -> int:
        """The present moment, for use as `since`."""
        return len(self._audit.requests())

    def operator_writes(self, since: int = 0) -> list[ApiRequest]:
        """The operator's attempts to create, update, patch or delete, refused ones included."""
        return [each for each in self._audit.requests()[since:] if each.verb in _WRITES]

    def operator_watches(self, since: int = 0) -> list[ApiRequest]:
        """The operator's list and watch requests."""
        return [each for each in self._audit.requests()[since:] if each.verb in ("list", "watch")]

    def operator_refusals(self, since: int = 0) -> list[ApiRequest]:
        """The operator's requests that RBAC did not allow."""
        numbered = list(enumerate(self._audit.requests()))[since:]
        return [each for n, each in numbered if each.forbidden and n not in self._excused]

    @contextmanager
    def excusing_refusals(self) -> Iterator[None]:
        """What RBAC refuses meanwhile does not count as a missing permission."""
        first = self.mark()
        yield
        self._excused.update(range(first, self.mark()))

    def stop_api_server(self) -> None:
        self._processes.pop("kube-apiserver").kill()

    def start_api_server(self) -> None:
        # Until it is ready, a new API server has not read the roles and refuses everybody.
        with self.excusing_refusals():
            self._start_api_server()
        # Left alone, the controllers would back off for up to 30 s before they watch again.
        self._restart_controllers()

    def _start_api_server(self) -> None:
        command = [
            str(program("kube-apiserver")),
            f"--etcd-servers={self._etcd_url}",
            "--bind-address=127.0.0.1",
            f"--secure-port={self._port}",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.0.0.0/16",
            "--tls-cert-file=server.pem",
            "--tls-private-key-file=server.key",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            f"--service-account-issuer={self.url}",
            "--service-account-key-file=server.key",
            "--service-account-signing-key-file=server.key",
            *self.cpu_saving_flags,
            "--audit-policy-file=audit-policy.json",
            f"--audit-log-path={self._audit.path}",
            "--audit-log-maxsize=100000",  # Megabytes: a rotation would lose the reader's place.
        ]
        self._launch("kube-apiserver", command, THRIFTY_GO).wait_until(
            lambda: self.api.is_ready() and self.api.find("Namespace", "default")
        )

    def restart_api_server(self) -> None:
        """Breaks every watch. The address and the stored objects stay."""
        self.stop_api_server()
        self.start_api_server()

    def _as_admin(self, name: str, arguments: Sequence[str], input: str, check: bool) -> Result:
        settings = {"KUBECONFIG": str(self.kubeconfig), "KUBECACHEDIR": str(self.kubectl_cache)}
        return run_tool(name, arguments, self.directory, settings, input=input, check=check)

    def _start(self) -> None:
        self._write_credentials()
        (self.directory / "audit-policy.json").write_text(json.dumps(audit.POLICY))
        self._start_etcd()
        self.start_api_server()
        if not self._bare:
            self._authorise_operator()

    def _authorise_operator(self) -> None:
        self.api.create_namespace(chart.NAMESPACE)
        for manifest in chart.operator_rbac():
            self.api.apply(manifest)
        self._await_right("list", "namespaces")
        self._await_right("create", "leases.coordination.k8s.io")

    def _await_right(self, verb: str, resource: str) -> None:
        eventually(
            lambda: self.allows(chart.OPERATOR_USER, verb, resource, namespace=chart.NAMESPACE),
            what=f"the operator's right to {verb} {resource}",
        )

    def _start_etcd(self) -> None:
        peer_url = f"http://127.0.0.1:{self._reserve_port()}"
        # etcd sets aside over 100 MB, which would pile up in kept test folders.
        self._cleanup.callback(shutil.rmtree, self.directory / "etcd", ignore_errors=True)
        command = [
            str(program("etcd")),
            "--data-dir=etcd",
            f"--listen-client-urls={self._etcd_url}",
            f"--advertise-client-urls={self._etcd_url}",
            f"--listen-peer-urls={peer_url}",
            f"--initial-advertise-peer-urls={peer_url}",
            f"--initial-cluster=default={peer_url}",
            "--unsafe-no-fsync",
            "--backend-batch-interval=5s",
        ]
        self._launch("etcd", command, THRIFTY_GO).wait_until(
            lambda: loopback_session().get(f"{self._etcd_url}/health", timeout=5).ok
        )

    def _restart_controllers(self) -> None:
        if running := self._processes.get("kube-controller-manager"):
            running.kill()
        command = [
            str(program("kube-controller-manager")),
            f"--kubeconfig={self._kubeconfig_of('controllers')}",
            "--controllers=" + ",".join(f"{name}-controller" for name in _CONTROLLERS),
            "--leader-elect=false",
            "--secure-port=0",
            "--kube-api-qps=200",
            "--kube-api-burst=400",
        ]
        self._launch("kube-controller-manager", command, THRIFTY_GO)

    def _kubeconfig_of(self, user: str) -> Path:
        return self.directory / f"{user}.kubeconfig"

    def _write_credentials(self) -> None:
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.authority)
        server = authority.issue_cert(*tls.ADDRESSES)
        server.cert_chain_pems[0].write_to_path(self.directory / "server.pem")
        server.private_key_pem.write_to_path(self.directory / "server.key")
        rows = (
            f'{self._tokens[key]},{user},{key},"{groups}"\n'
            for key, (user, groups) in _USERS.items()
        )
        (self.directory / "tokens.csv").write_text("".join(rows))
        cluster = {"server": self.url, "certificate-authority": str(self.authority)}
        for user, token in self._tokens.items():
            kubeconfig = {
                "apiVersion": "v1",
                "kind": "Config",
                "clusters": [{"name": "sandbox", "cluster": cluster}],
                "users": [{"name": user, "user": {"token": token}}],
                "contexts": [{"name": "sandbox", "context": {"cluster": "sandbox", "user": user}}],
                "current-context": "sandbox",
            }
            self._kubeconfig_of(user).write_text(yaml.safe_dump(kubeconfig))
