"""The quick start: the operator at work in a sandbox that stays up until it is interrupted."""

import fcntl
import shlex
import shutil
import sys
import time
from base64 import b64decode
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import yaml

from sandbox import Account, Cluster, Gateway, Json, Operator, eventually, seed
from sandbox.account import DEFAULT_REGION
from sandbox.argocd import Application, ArgoCd, Repository
from sandbox.operator import DEFAULT_WAITS
from sandbox.paths import REPOSITORY, program, windlass_binary
from sandbox.process import Service
from tasks.checks import build

STATE = REPOSITORY / ".sandbox"
BUCKET = "team-assets"
CONNECTION = "orders-database"
GIT_POLL_SECONDS = 5
_MANIFEST = f"""\
apiVersion: s3.aws.windlass.dev/v1beta1
kind: Bucket
metadata:
  name: {BUCKET}
spec:
  forProvider:
    region: {DEFAULT_REGION}
    tags:
      team: web
"""


def demo(*, with_argocd: bool = False) -> None:
    with ExitStack() as stack:
        stack.enter_context(_claim_state_folder())
        build()
        _announce("Starting etcd, the Kubernetes API server and the AWS emulator")
        gateway = stack.enter_context(Gateway(STATE / "gateway"))
        cluster = stack.enter_context(Cluster(STATE / "cluster"))
        account = gateway.new_account()

        _announce("Installing the CRDs and starting the operator")
        operator = stack.enter_context(Operator(STATE / "operator", cluster, gateway))
        operator.install_crds()
        # The chart gives this right only on request, and a Provider needs it.
        cluster.grant_operator("customresourcedefinitions.apiextensions.k8s.io")
        cluster.api.put_secret("windlass-system", "aws-secret", creds=account.credentials_file)
        front_ends = _prepare_front_ends(account)
        operator.start("run", "--poll=5s", "--sweep=15s", *front_ends, env=DEFAULT_WAITS)
        parts: list[Service] = [gateway, cluster, operator]

        if with_argocd:
            _announce("Starting Argo CD, with the health check of operator/argocd/argocd-cm.yaml")
            argocd = stack.enter_context(ArgoCd(STATE / "argocd", cluster, GIT_POLL_SECONDS))
            parts.append(argocd)
            application = _show_commit(argocd, account)
            function = f'argocd() {{ {shlex.join(argocd.command_line())} "$@"; }}'
            environment = _write_environment(cluster, account, DEFAULT_REGION, function)
            _explain(environment, operator, _commit_of_your_own(application))
        else:
            _apply_examples(cluster, operator)
            _apply_application(cluster, operator)
            _apply_ingresses(cluster, operator)
            region = cluster.api.get("Bucket", BUCKET)["spec"]["forProvider"]["region"]
            _show_repair(cluster, account, region)
            environment = _write_environment(cluster, account, region)
            _explain(environment, operator, _things_to_try(front_ends))
        while True:
            for part in parts:
                part.check_running()
            time.sleep(1)


@contextmanager
def _claim_state_folder() -> Iterator[None]:
    STATE.mkdir(exist_ok=True)
    with (STATE / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            sys.exit("A demo is already running from this clone. Stop it first.")
        for part in ("gateway", "cluster", "operator", "argocd", "git"):
            shutil.rmtree(STATE / part, ignore_errors=True)
        yield


def _prepare_front_ends(account: Account) -> list[str]:
    """Makes what examples/ingress expects of an account, and returns the operator's flags."""
    account.client("ec2").create_tags(
        Resources=[subnet["SubnetId"] for subnet in seed.default_subnets(account)],
        Tags=[{"Key": f"kubernetes.io/role/{it}", "Value": "1"} for it in ("elb", "internal-elb")],
    )
    account.client("route53").create_hosted_zone(Name="example.com", CallerReference="demo")
    seed.certificate(account, names=["*.example.com"])
    place = [f"--aws-region={DEFAULT_REGION}", f"--aws-vpc-id={seed.default_vpc(account)}"]
    return ["--cluster-name=demo", *place, "--dns-policy=sync"]


def _apply_ingresses(cluster: Cluster, operator: Operator) -> None:
    _announce("Applying Ingresses and a Service. No pod runs here, so they get no targets")
    _show_kubectl(cluster, "apply", "-f", "examples/ingress/")

    def pending() -> list[str]:
        operator.check_running()
        services = [
            it for it in cluster.api.list("Service") if it["spec"]["type"] == "LoadBalancer"
        ]
        sources = cluster.api.list("Ingress") + services
        return [it["metadata"]["name"] for it in sources if not it["status"]["loadBalancer"]]

    eventually(pending, equals=[], timeout=120, what="an address for each of them")
    _show_kubectl(cluster, "get", "ingresses", "--all-namespaces")
    _show_kubectl(cluster, "get", "services", "--namespace=broker")


def _apply_examples(cluster: Cluster, operator: Operator) -> None:
    _announce("Applying the examples")
    _show_kubectl(cluster, "apply", "-f", "examples/")
    _wait_until_ready(cluster, operator)
    _show_kubectl(cluster, "get", "managed")


def _apply_application(cluster: Cluster, operator: Operator) -> None:
    _announce("Applying an application's key, bucket, databases, secret and certificate")
    _show_kubectl(cluster, "apply", "-f", "examples/application/")
    _wait_until_ready(cluster, operator)
    _show_kubectl(cluster, "get", "-f", "examples/application/")

    _announce(f"What the application reads in the Secret {CONNECTION}")
    data = cluster.api.get("Secret", CONNECTION)["data"]
    details = {key: b64decode(value).decode() for key, value in data.items()}
    for key, value in details.items():
        print(f"{key}: {value.replace(details['password'], '********')}")


def _wait_until_ready(cluster: Cluster, operator: Operator) -> None:
    def unready() -> Json:
        operator.check_running()
        conditions = {
            f"{item['kind']}/{item['metadata']['name']}": item.get("status", {}).get(
                "conditions", []
            )
            for item in yaml.safe_load(cluster.kubectl("get", "managed", "-oyaml").stdout)["items"]
        }
        return {
            name: found
            for name, found in conditions.items()
            if not {"Ready", "Synced"} <= {c["type"] for c in found if c["status"] == "True"}
        }

    eventually(unready, equals={}, timeout=120, what="every example to be Ready")


def _show_repair(cluster: Cluster, account: Account, region: str) -> None:
    s3 = account.client("s3", region)

    def tags() -> dict[str, str]:
        return {tag["Key"]: tag["Value"] for tag in s3.get_bucket_tagging(Bucket=BUCKET)["TagSet"]}

    _announce(f"Replacing the tags of the bucket {BUCKET} behind the operator's back")
    declared = tags()
    s3.put_bucket_tagging(
        Bucket=BUCKET, Tagging={"TagSet": [{"Key": "edited", "Value": "by-hand"}]}
    )
    print(f"before: {declared}\nafter:  {tags()}")

    _announce("Waiting for the repair")
    eventually(tags, equals=declared, what="the tags to come back")
    repair = eventually(
        lambda: cluster.api.get("Bucket", BUCKET)["status"].get("lastRepair"),
        what="status.lastRepair",
    )
    print(f"now:    {tags()}\n\n{yaml.safe_dump({'status': {'lastRepair': repair}})}", end="")
    field = repair["changes"][0]["field"]
    eventually(
        lambda: [event.get("message", "") for event in cluster.api.events("Bucket", BUCKET)],
        until=lambda messages: any(field in message for message in messages),
        what="the event that reports the repair",
    )
    _show_kubectl(cluster, "events", "--for", f"bucket/{BUCKET}")


def _show_commit(argocd: ArgoCd, account: Account) -> Application:
    def buckets() -> list[str]:
        return [each["Name"] for each in account.client("s3").list_buckets()["Buckets"]]

    _announce("Pointing operator/argocd/application.yaml at a Git repository with a ProviderConfig")
    git = Repository(STATE / "git")
    git.write(
        "aws/provider-config.yaml", (REPOSITORY / "examples/provider-config.yaml").read_text()
    )
    git.commit("Add the ProviderConfig")
    application = Application(argocd, git).apply().wait()
    print(f"Buckets in S3: {buckets()}")

    _announce("Committing a Bucket")
    git.write(f"aws/{BUCKET}.yaml", _MANIFEST)
    git.commit(f"Add the bucket {BUCKET}")
    print(f"\n$ git show\n{git.git('show', '--oneline')}", end="")

    _announce("Waiting for Argo CD to sync the commit, and for the Bucket to be Healthy")
    application.wait()
    get = ("app", "get", application.name, "--output=tree=detailed")
    print(f"\n$ argocd {shlex.join(get)}\n{argocd.cli(*get)}")
    print(f"Buckets in S3: {buckets()}")
    return application


def _write_environment(cluster: Cluster, account: Account, region: str, *more: str) -> Path:
    credentials, config = STATE / "aws-credentials", STATE / "aws-config"
    credentials.write_text(account.credentials_file)
    config.write_text("[default]\ns3 =\n  addressing_style = path\n")
    variables = {
        "KUBECONFIG": cluster.kubeconfig,
        "KUBECACHEDIR": cluster.kubectl_cache,
        "AWS_SHARED_CREDENTIALS_FILE": credentials,
        "AWS_CONFIG_FILE": config,
        "AWS_ENDPOINT_URL": account.endpoint,
        "AWS_REGION": region,
        "AWS_DEFAULT_REGION": region,
    }
    lines = [
        "unset AWS_PROFILE AWS_DEFAULT_PROFILE AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY",
        "unset AWS_SESSION_TOKEN AWS_ROLE_ARN AWS_WEB_IDENTITY_TOKEN_FILE",
        *(f"export {name}={shlex.quote(str(value))}" for name, value in variables.items()),
        f'export PATH={shlex.quote(str(windlass_binary().parent))}:"$PATH"',
        f'export PATH="$PATH":{shlex.quote(str(program("kubectl").parent))}',
        # For some services, version 1 of the CLI ignores the variable and would call AWS itself.
        'aws() { command aws --endpoint-url "$AWS_ENDPOINT_URL" "$@"; }',
        *more,
    ]
    path = STATE / "env"
    path.write_text("\n".join(lines) + "\n")
    return path


def _things_to_try(front_ends: list[str]) -> str:
    return (
        "  kubectl get managed --all-namespaces\n"
        "  windlass status\n"
        f"  kubectl get secret {CONNECTION} -o jsonpath='{{.data.uri}}' | base64 -d\n"
        f"  windlass plan -f examples -f examples/ingress {shlex.join(front_ends)}\n"
        "and, if you have the AWS CLI:\n"
        f"  aws s3api get-bucket-tagging --bucket {BUCKET}\n"
        "  aws elbv2 describe-load-balancers\n"
    )


def _commit_of_your_own(application: Application) -> str:
    return (
        f"  cd {shlex.quote(str(application.repository.directory))}\n"
        f"  sed s/{BUCKET}/my-bucket/ aws/{BUCKET}.yaml > aws/my-bucket.yaml\n"
        "  git add aws && git commit -m 'Add my bucket'\n"
        f"Argo CD looks for a new commit every {GIT_POLL_SECONDS} s. To see the result:\n"
        f"  argocd app get {application.name} --output=tree=detailed\n"
        "  kubectl get managed --all-namespaces\n"
        "  aws s3 ls    # if you have the AWS CLI\n"
        "To delete the bucket again:\n"
        "  git rm aws/my-bucket.yaml && git commit -m 'Remove my bucket'\n"
        "Argo CD runs in a network of its own, so a browser cannot open the URL above.\n"
    )


def _explain(environment: Path, operator: Operator, commands: str) -> None:
    _announce("The sandbox is up. In another terminal:")
    print(
        f"  source {shlex.quote(str(environment))}\n"
        f"{commands}\n"
        f"The operator's log is {operator.log_path}\n"
        "Ctrl-C stops everything.",
        flush=True,
    )


def _show_kubectl(cluster: Cluster, *arguments: str) -> None:
    print(f"\n$ kubectl {shlex.join(arguments)}")
    print(cluster.kubectl(*arguments).stdout, end="", flush=True)


def _announce(step: str) -> None:
    print(f"\n==> {step}", flush=True)
