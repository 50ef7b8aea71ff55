"""The files that are derived from the binary, the chart and the recordings of AWS."""

import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from sandbox import Json, chart
from sandbox.documents import documents
from sandbox.paths import REPOSITORY
from tasks import api_reference, rights, type_table
from tasks.checks import build, windlass
from tasks.evidence import page as evidence

REFERENCE = REPOSITORY / "docs/api"
ARGO_CD = REPOSITORY / "operator/argocd/argocd-cm.yaml"
_OWN_ROLE = """\
# Written by ./dev generate: the policy is what `windlass iam-policy` prints.
# For a Windlass that runs in this cluster: give its ARN as the chart's serviceAccount.roleArn.
# It may write IAM roles and policies, so it is as strong as an administrator.
# Certificates, keys, databases and secrets need a second policy; see docs/install.md.
apiVersion: iam.aws.windlass.dev/v1beta1
kind: Role
metadata: {name: windlass}
spec:
  forProvider:
    trust:
      serviceAccounts: [{providerRef: {name: prod}, namespace: windlass-system, name: windlass}]
    inlinePolicies:
      - name: windlass
        policy: |
"""


def generate() -> None:
    build()
    for page in REFERENCE.glob("*.md"):
        page.unlink()
    for path, text in generated_files():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        print(path.relative_to(REPOSITORY))


def generated_files() -> Iterator[tuple[Path, str]]:
    """The CRDs come first, because the chart reads them from the disk."""
    native = windlass("crds")
    yield REPOSITORY / "crds/manifests/crds.yaml", native
    for name, text in api_reference.pages(documents(native)).items():
        yield REFERENCE / name, text
    upbound = windlass("crds", "--upbound").removeprefix(native)
    yield REPOSITORY / "crds/manifests/upbound.yaml", upbound
    yield from rights.files(windlass("crds", "--type=*", "--names"))
    yield ARGO_CD, _argo_cd_actions(documents(native + upbound))
    yield REPOSITORY / "operator/kustomize/windlass.yaml", _plain_manifests()
    yield REPOSITORY / "examples/platform/windlass.yaml", _own_role()
    yield evidence.PAGE, evidence.text()
    yield type_table.PAGE, type_table.text()


def _argo_cd_actions(crds: list[Json]) -> str:
    """Keeps the scripts in the file, and writes a key to them for each kind that can be paused."""
    scripts = re.sub(r"(?m)^.*: \*actions\n", "", ARGO_CD.read_text())
    specs = [
        spec
        for spec in (crd["spec"] for crd in crds)
        if "managed" in spec["names"]["categories"] or spec["names"]["kind"].startswith("Provider")
    ]
    keys = [f"resource.customizations.actions.{it['group']}_{it['names']['kind']}:" for it in specs]
    return scripts + "".join(f"  {key} *actions\n" for key in keys if key not in scripts)


def _plain_manifests() -> str:
    rendered = re.sub(r"(?m)^(# Source: .*)?\n", "", chart.render("--set=crds.install=false"))
    return f"# Written by ./dev generate, from the chart's defaults.\n{rendered}"


def _own_role() -> str:
    policy = json.dumps(json.loads(windlass("iam-policy")))
    lines = [
        line
        for part in re.split(r' ?(?={"Action")', policy)
        for line in textwrap.wrap(
            part, 110, subsequent_indent="  ", break_on_hyphens=False, break_long_words=False
        )
    ]
    return _OWN_ROLE + textwrap.indent("\n".join(lines), " " * 10) + "\n"
