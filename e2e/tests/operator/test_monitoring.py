"""The alert rules and the dashboard, against promtool and a Prometheus that scrapes the binary."""

import json
import os
import re
import shutil
import subprocess

import pytest
import yaml

from sandbox import chart, eventually
from sandbox.paths import REPOSITORY, program
from sandbox.process import Service, loopback_session
from tests.operator.kinds import BUCKET
from tests.operator.tenant import RUN

FOLDER = REPOSITORY / "operator/monitoring"
[GROUP] = yaml.safe_load((FOLDER / "alerts.yaml").read_text())["groups"]
ALERTS = {rule["alert"]: rule for rule in GROUP["rules"]}
DASHBOARD = json.loads((FOLDER / "dashboard.json").read_text())
TARGETS = [target for panel in DASHBOARD["panels"] for target in panel["targets"]]
MANUAL = REPOSITORY / "docs/monitoring.md"
METRIC = r"\bwindlass_\w+"


class Prometheus(Service):
    """Loads the rules, and scrapes `target`, an address that it picks for the operator."""

    def _start(self):
        self.target, self._address = (f"127.0.0.1:{self._reserve_port()}" for _ in range(2))
        config = {
            "global": {"scrape_interval": "500ms"},
            "rule_files": [str(FOLDER / "alerts.yaml")],
            "scrape_configs": [{"job_name": "it", "static_configs": [{"targets": [self.target]}]}],
        }
        (self.directory / "prometheus.yml").write_text(json.dumps(config))
        command = [program("prometheus"), f"--web.listen-address={self._address}"]
        self._launch("prometheus", command).wait_until(lambda: self._get("-/ready").ok)

    def query(self, expression):
        """The label sets of the result."""
        reply = self._get("api/v1/query", query=expression).json()
        assert reply["status"] == "success", (expression, reply)
        return [each["metric"] for each in reply["data"]["result"]]

    def _get(self, path, **query):
        return loopback_session().get(f"http://{self._address}/{path}", params=query, timeout=10)


def labels_named(expression, text):
    """In a query's matchers and groupings, and in the legend or summary that shows its result."""
    groupings = " ".join(re.findall(r"\b(?:by|without|on|ignoring) ?\((.*?)\)", expression))
    return {
        *re.findall(r'(\w+)(?:=|!=|=~|!~)"', expression),
        *re.findall(r"\w+", groupings),
        *re.findall(r"{{ ?(?:\$labels\.)?(\w+) ?}}", text),
    }


def as_grafana_sends(expression):
    return re.sub(r"\$__(rate_interval|range)", "1m", expression).replace("$kind", ".*")


def run_promtool(arguments, folder):
    promtool = shutil.which("promtool")
    if not promtool and not os.environ.get("CI"):
        pytest.skip("promtool is not on PATH, and conda-forge has none; .ci/run fetches Debian's")
    command = [promtool or "promtool", *arguments.split()]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("arguments", ["check rules alerts.yaml", "test rules alerts_test.yaml"])
def test_promtool_passes_the_rules(arguments):
    run_promtool(arguments, FOLDER)


def test_the_charts_rules_miss_a_shard_that_has_never_had_a_pod(tmp_path):
    [rule] = chart.objects(
        "--show-only=templates/monitoring.yaml",
        "--set=prometheusRule.enabled=true,shards={blue,green}",
    )
    leaders = [f'windlass_leader{{shard="{shard}"}}' for shard in ("default", "blue")]
    check = {
        "expr": 'count by (alertname, shard) (ALERTS{alertstate="firing"})',
        "eval_time": "6m",
        "exp_samples": [{"labels": '{alertname="WindlassNoLeader",shard="green"}', "value": 1}],
    }
    case = {
        "interval": "1m",
        "input_series": [{"series": each, "values": "1+0x10"} for each in leaders],
        "promql_expr_test": [check],
    }
    (tmp_path / "rules.json").write_text(json.dumps(rule["spec"]))
    (tmp_path / "test.json").write_text(json.dumps({"rule_files": ["rules.json"], "tests": [case]}))
    run_promtool("test rules test.json", tmp_path)


def test_every_alert_has_a_case_that_fires_one_that_does_not_and_a_remedy():
    cases = yaml.safe_load((FOLDER / "alerts_test.yaml").read_text())["tests"]
    checks = [check for case in cases for check in case["alert_rule_test"]]
    covered = {(check["alertname"], "exp_alerts" in check) for check in checks}
    assert covered == {(name, fires) for name in ALERTS for fires in (True, False)}
    assert set(re.findall(r"^\| `(Windlass\w+)`", MANUAL.read_text(), re.M)) == set(ALERTS)


def test_the_rules_the_dashboard_and_the_manual_fit_what_the_binary_serves(
    tenant, operator, tmp_path
):
    with Prometheus(tmp_path) as prometheus:
        operator.stop()
        operator.start(*RUN, "--listen", prometheus.target)
        # Some series exist only once there is something to count.
        tenant.make(BUCKET).ready()
        with tenant.account.deny(operation=BUCKET.create_call):
            tenant.make(BUCKET).stalled("AccessDenied")
            for target in TARGETS:
                query = as_grafana_sends(target["expr"])
                eventually(lambda q=query: prometheus.query(q), what=f"data for {query}")
        served = {}
        for series in prometheus.query('{__name__=~"windlass_.+"}'):
            served.setdefault(series["__name__"], set()).update(series)
        for rule in ALERTS.values():
            for selector in re.findall(METRIC + r'{\w+="\w+"}', rule["expr"]):
                assert prometheus.query(selector), f"nothing matches {selector}"

    uses = [(rule["expr"], rule["annotations"]["summary"]) for rule in ALERTS.values()]
    uses += [(target["expr"], target.get("legendFormat", "")) for target in TARGETS]
    for variable in DASHBOARD["templating"]["list"]:
        if variable["type"] == "query":
            metric, label = re.fullmatch(r"label_values\((.+), (\w+)\)", variable["query"]).groups()
            uses.append((metric, "{{" + label + "}}"))
    for expression, text in uses:
        metrics = re.findall(METRIC, expression)
        assert metrics, expression
        for metric in metrics:
            assert labels_named(expression, text) <= served[metric], expression

    families = {re.sub(r"_(bucket|sum|count)$", "", name) for name in served}
    assert set(re.findall(rf"^\| `({METRIC})`", MANUAL.read_text(), re.M)) == families
