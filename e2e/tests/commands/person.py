"""Somebody at a terminal, with a kubeconfig and AWS credentials of their own."""

import json
import subprocess
from contextlib import contextmanager

import pexpect
import pyte
import yaml

from sandbox import eventually
from sandbox.documents import documents
from sandbox.paths import program, windlass_binary
from sandbox.process import clean_environment
from sandbox.tools import THRIFTY_GO
from tests.operator.tenant import REGION, unique


def _abridged(done):
    shown = done.stdout
    if shown.startswith('{\n  "objects": ['):
        report = json.loads(shown)
        entries = (
            each
            for each in report.pop("objects")
            if each["problems"] or each["action"] in ("update", "unknown")
        )
        shown = "\n".join(str(each)[:600] for each in [*entries, report])
    return f"exit status {done.returncode}\n{shown[-4000:]}\n{done.stderr[-4000:]}"


class Person:
    def __init__(self, home, cluster, account):
        self.home, self.account = home, account
        (home / "bin").mkdir()
        for name in ("windlass", "kubectl-windlass"):
            (home / "bin" / name).symlink_to(windlass_binary())
        self.environment = clean_environment(home) | THRIFTY_GO
        self.environment["PATH"] = f"{home}/bin:{program('kubectl').parent}:/usr/bin:/bin"
        self.environment["AWS_EC2_METADATA_DISABLED"] = "true"
        # Without an account, a call would be refused at once, and on loopback.
        self.environment["AWS_ENDPOINT_URL"] = account.endpoint if account else "http://127.0.0.1:1"
        if cluster:
            self.environment["KUBECONFIG"] = str(cluster.kubeconfig)
        if account:
            self.key = account.new_key("person")
            self.environment["AWS_ACCESS_KEY_ID"] = self.key.id
            self.environment["AWS_SECRET_ACCESS_KEY"] = self.key.secret
            self.environment["AWS_REGION"] = REGION

    def calls(self):
        """Those made with the person's own credentials."""
        return [call for call in self.account.calls() if call.access_key == self.key.id]

    def save(self, content, name=None):
        """Takes text, bytes or a list of manifests, and returns the file's name."""
        name = name or f"{unique()}.yaml"
        content = yaml.safe_dump_all(content) if isinstance(content, list) else content
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def execute(self, *command, exits=0, input=""):
        """`exits` is a status, or several."""
        done = subprocess.run(
            command,
            cwd=self.home,
            env=self.environment,
            input=input,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        allowed = exits if isinstance(exits, tuple) else (exits,)
        assert done.returncode in allowed, _abridged(done)
        assert "panicked" not in done.stderr
        assert "\x1b" not in done.stdout + done.stderr
        return done

    def run(self, *arguments, **options):
        return self.execute("windlass", *arguments, **options)

    def plan(self, manifests, *arguments, exits):
        done = self.run("plan", "-f", self.save(manifests), "-o", "json", *arguments, exits=exits)
        assert done.stdout, done.stderr
        return Plan(json.loads(done.stdout))

    def manifests(self, *arguments, **options):
        """What `import` or `convert` prints, and its standard error."""
        done = self.run(*arguments, **options)
        return documents(done.stdout), done.stderr

    @contextmanager
    def terminal(self, *arguments, columns, rows=50):
        child = pexpect.spawn(
            str(self.home / "bin/windlass"),
            list(arguments),
            cwd=str(self.home),
            env=self.environment | {"TERM": "xterm-256color", "LANG": "C.UTF-8"},
            dimensions=(rows, columns),
        )
        try:
            yield Terminal(child, columns, rows)
        finally:
            child.close(force=True)


class Plan:
    def __init__(self, report):
        self.report, self.caveats = report, " ".join(report["caveats"])
        self.entries = {(each["kind"], each["name"]): each for each in report["objects"]}

    def doing(self, action):
        return {key for key, entry in self.entries.items() if entry["action"] == action}

    def changes(self, kind, name):
        """By field: what is, and what is to be."""
        changes = self.entries[kind, name]["changes"]
        return {each["field"]: (each.get("actual"), each.get("desired")) for each in changes}

    def marked(self, mark):
        """The fields that are `destructive`, `unknown` or `refused`."""
        entries = self.entries.values()
        return {change["field"] for each in entries for change in each["changes"] if change[mark]}


class Terminal:
    """A command on a pseudo-terminal, and the screen that a terminal would show for it."""

    def __init__(self, child, columns, rows):
        self._child, self.screen, self.raw = child, pyte.Screen(columns, rows), b""
        self._stream = pyte.ByteStream(self.screen)

    def lines(self):
        try:
            while True:
                read = self._child.read_nonblocking(65536, timeout=0.05)
                self.raw += read
                self._stream.feed(read)
        except (pexpect.TIMEOUT, pexpect.EOF):
            return "\n".join(line.rstrip() for line in self.screen.display).rstrip().splitlines()

    def shows(self, text):
        return eventually(self.lines, lambda lines: text in "\n".join(lines), what=repr(text))

    def ended(self):
        eventually(lambda: (self.lines(), self._child.isalive())[1], equals=False)
        return self.lines()
