"""Everything that the product looks for in AWS's errors says where it comes from."""

import re

import pytest

from tasks.evidence import matched, page
from tasks.evidence.matched import NONE, RECORDING
from tasks.evidence.operations import called
from tests.recorded.pairing import is_imported
from tests.recorded.test_cloud_control import OPERATIONS as CLOUD_CONTROL_OPERATIONS
from tests.recorded.test_operator import OPERATIONS
from tests.recorded.test_plan import PLANNED

SOURCE = re.compile(rf"{RECORDING}|{NONE}|https://\S+")


@pytest.fixture
def errors(recorded):
    """The service, code and message of every recorded error."""
    rows = [(row.service, row.code, row.message) for row in recorded.errors()]
    failed = [each for each in recorded.replies() if each.code]
    return rows + [
        (each.operation.partition(":")[0], each.code, each.reply["Error"]["Message"])
        for each in failed
    ]


def test_every_phrase_names_its_source_or_says_that_it_has_none():
    phrases = matched.phrases()
    assert len(phrases) > 20
    assert [each["words"] for each in phrases if not SOURCE.fullmatch(each.get("source", ""))] == []


def test_every_code_names_its_source_or_says_that_it_has_none():
    sources = matched.code_sources()
    assert [code for code, source in sources.items() if not source] == [], "add them to codes.toml"
    assert matched.claims().keys() - sources.keys() == set(), "the product no longer matches these"
    assert all(map(SOURCE.fullmatch, matched.claims().values()))


def test_a_code_is_found_however_it_is_matched():
    rust = """
        const GONE: [&str; 1] = ["Vanished"];
        const STATES: [&str; 1] = ["Enabled"];
        failure.is(&["Odd.One"]) || answer.none_on(&super::GONE) || code.starts_with("Too");
        match failure.code.as_str() { "ThingNotFound" | "PriorityInUse" => "Name" }
    """
    assert matched.codes_in(rust) == {
        "Vanished",
        "Odd.One",
        "Too",
        "ThingNotFound",
        "PriorityInUse",
    }


def test_a_phrase_claims_a_recording_if_and_only_if_one_holds_it(errors):
    def is_recorded(phrase):
        services = set(phrase.get("services", (service for service, _, _ in errors)))
        services -= set(phrase.get("except", []))
        return any(
            service in services and phrase["words"].lower() in message.lower()
            for service, _, message in errors
        )

    phrases = matched.phrases()
    assert [each for each in phrases if is_recorded(each) != (each["source"] == RECORDING)] == []


def test_a_code_claims_a_recording_if_and_only_if_one_holds_it(errors):
    seen, sources = {code for _, code, _ in errors}, matched.code_sources()

    def is_recorded(code):
        return code in seen or (matched.is_part(code) and any(code in each for each in seen))

    assert [code for code in sources if is_recorded(code) != (sources[code] == RECORDING)] == []


def test_every_reply_that_the_page_counts_goes_to_a_test(recorded):
    """Each of those tests fails unless Windlass asks for all of its replies."""
    read = {*PLANNED, *OPERATIONS, *CLOUD_CONTROL_OPERATIONS}
    others = [each for each in recorded.fed() if not is_imported(each)]
    assert [each for each in others if each.operation not in read] == []


def test_the_binary_shows_the_operations_that_it_calls():
    assert {"s3:GetBucketCors", "iam:GetOpenIDConnectProvider", "wafv2:ListWebACLs"} <= called()
    # Windlass calls operations of these names in other services only.
    assert (
        not {"s3:PutObject", "ec2:ModifyListener", "autoscaling:DescribeTags", "sqs:TagResource"}
        & called()
    )


def test_the_page_keeps_its_counts_without_the_recordings(monkeypatch, tmp_path):
    monkeypatch.setenv("WINDLASS_CORPUS", str(tmp_path))
    assert page.text() == page.PAGE.read_text(), "run ./dev generate"
