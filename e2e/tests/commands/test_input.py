"""How the commands read files and flags."""

import json

import pytest

from tests.operator.tenant import REGION, unique

HEAD = "apiVersion: s3.aws.windlass.dev/v1beta1\nkind: Bucket\n"
COMMANDS = ("plan", "status", "import", "convert")


def bucket(name):
    return f"{HEAD}metadata:\n  name: {name}\nspec:\n  forProvider:\n    region: {REGION}\n"


def as_json(name):
    kind = {"apiVersion": "s3.aws.windlass.dev/v1beta1", "kind": "Bucket"}
    return kind | {"metadata": {"name": name}, "spec": {"forProvider": {"region": REGION}}}


def created(person, *arguments, **options):
    report = json.loads(person.run("plan", "-o", "json", *arguments, exits=2, **options).stdout)
    return sorted(each["name"] for each in report["objects"] if each["action"] == "create")


OTHER = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n"
SAVED = {
    "crlf": lambda a, b: f"{bucket(a)}---\n{bucket(b)}".replace("\n", "\r\n").encode(),
    "bom": lambda a, b: f"\ufeff{bucket(a)}---\n{bucket(b)}".encode(),
    "utf16": lambda a, b: f"{bucket(a)}---\n{bucket(b)}".encode("utf-16"),
    "clutter": lambda a, b: (
        f"---\n# none\n---\n{bucket(a)}---\n---\n{OTHER}--- # b\n{bucket(b)}...\n"
    ),
    "json": lambda a, b: json.dumps(as_json(a), indent="\t") + json.dumps(as_json(b)),
    "list": lambda a, b: json.dumps(
        {"apiVersion": "v1", "kind": "List", "items": [as_json(a), as_json(b)]}
    ),
    "anchors": lambda a, b: (
        f"apiVersion: v1\nkind: List\nitems:\n- &first {json.dumps(as_json(a))}\n"
        f"- <<: *first\n  metadata: {{name: {b}}}\n"
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_manifests_are_read_as_people_save_them(outsider, form):
    names = sorted([unique(), unique()])
    assert created(outsider, "-f", outsider.save(SAVED[form](*names))) == names


def test_folders_and_standard_input_are_read_as_by_kubectl(outsider):
    top, deep, piped = sorted(unique() for _ in range(3))
    outsider.save(bucket(top), "all/top.yml")
    outsider.save(json.dumps(as_json(deep)), "all/more/deep.json")
    outsider.save("not: [yaml", "all/README.md")
    assert created(outsider, "-f", "all") == [top]
    assert created(outsider, "-R", "-f", "all", "-f", "-", input=bucket(piped)) == [
        top,
        deep,
        piped,
    ]


INGRESS = """\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  annotations:
    alb.ingress.kubernetes.io/group.order: 1
"""
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 8)}]\n" for n in range(12)
)


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        (
            f"{OTHER}---\n{bucket('site')}    versionning: Enabled\n",
            "in.yaml:12: Bucket site: spec.forProvider.versionning: "
            "unknown field. Did you mean versioning?",
        ),
        (
            INGRESS,
            "in.yaml:6: Ingress web: metadata.annotations.alb.ingress.kubernetes.io/group.order: "
            "it must be text, and is a number. Put it in quotes",
        ),
        (
            bucket("site") + "  tags: {}\n",
            "in.yaml:8: Bucket site: spec.tags: unknown field. Move it under forProvider",
        ),
        (bucket("site").replace("Bucket", "Buckte"), "in.yaml:2: Buckte site: kind: "),
        (
            bucket("site") + "---\n" + bucket("site"),
            "in.yaml:9: Bucket site: it is declared at in.yaml:1 too",
        ),
        (bucket("site") + "   tags: [\n", "in.yaml:8: this is not valid YAML"),
        (bucket("site") + "    region: twice\n", "in.yaml:8: this is not valid YAML"),
        ("a: " + "[" * 100_000, "deeper than the limit of 64 levels"),
        ('{"a":' * 100_000, "deeper than the limit of 64 levels"),
        (BOMB, "Write less of it by alias"),
        (b"a: 1\nb: \xff\n", "in.yaml:2: this is not text in UTF-8"),
    ],
    ids=range(11),
)
def test_a_mistake_gets_its_file_line_and_field(offline, text, saying):
    done = offline.run("plan", "-f", offline.save(text, "in.yaml"), exits=1)
    assert saying in done.stderr
    assert done.stdout == ""


def test_a_kind_is_suggested_only_for_a_typo(offline):
    meant = {
        ("s3", "Buckte"): "Bucket",
        ("ec2", "NatGateway"): "NATGateway",
        ("ec2", "Bucket"): "s3.aws.windlass.dev/v1beta1",
        ("rds", "Instance"): "DBInstance",
        ("rds", "Cluster"): "DBCluster",
        ("ecs", "Cluster"): None,
        ("ecs", "Service"): None,
        ("ec2", "VPNGateway"): None,
        ("ec2", "Route"): None,
    }
    manifests = [
        {"apiVersion": f"{service}.aws.windlass.dev/v1beta1", "kind": kind}
        for service, kind in meant
    ]
    lines = offline.run("plan", "-f", offline.save(manifests), exits=1).stderr.splitlines()
    for line, near in zip(lines, meant.values(), strict=True):
        assert (f"Did you mean {near}?" if near else "is an unsupported kind") in line
    assert "unsupported kind" in offline.run("import", "table", exits=1).stderr


@pytest.mark.parametrize("command", ["plan", "convert"])
def test_endless_input_is_refused_at_the_limit(offline, command):
    done = offline.execute("sh", "-c", f"yes | windlass {command} -f -", exits=1)
    assert "over the limit of 64 MiB" in done.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_a_usage_error_exits_with_1_and_the_help_has_examples(offline, command):
    assert "--nonsense" in offline.run(command, "--nonsense", exits=1).stderr
    offline.run(command, exits=1)
    shown = offline.execute("kubectl", "windlass", command, "--help").stdout
    assert f"Usage: kubectl windlass {command}" in shown
    assert "Examples:" in shown


def test_bash_completes_commands_and_flags(offline):
    def completions(*words):
        setting = f"COMP_WORDS=({' '.join(words)}); COMP_CWORD={len(words) - 1}"
        ask = f'_windlass windlass {words[-1]} {words[-2]}; echo "${{COMPREPLY[@]}}"'
        script = f"source <(windlass completion bash); {setting}; {ask}"
        return offline.execute("bash", "-c", script).stdout.split()

    assert completions("windlass", "pl") == ["plan"]
    assert completions("windlass", "plan", "--des") == ["--destroy"]
    assert all(
        "--destroy" in offline.run("completion", shell).stdout for shell in ("zsh", "powershell")
    )


def test_colour_and_progress_show_only_on_a_terminal(outsider):
    file = outsider.save(bucket(unique()))
    with (
        outsider.account.hang(1, times=1, operation="GetBucketTagging"),
        outsider.terminal("plan", "-f", file, columns=60) as terminal,
    ):
        lines = terminal.ended()
    assert b"reading the" in terminal.raw
    assert not any("reading the" in line for line in lines)
    assert terminal.screen.buffer[0][0].fg == "green"
    assert lines[-1] == "Plan: 1 to create."
    assert outsider.run("plan", "-f", file, exits=2).stderr == ""
