"""`windlass types` and `windlass crds --type`."""

import pytest

from sandbox.documents import documents


def test_a_word_finds_types_and_points_to_hand_written_kinds(offline):
    rows = [line.split() for line in offline.run("types", "sqs").stdout.splitlines()]
    assert rows == [
        ["TYPE", "KIND"],
        ["AWS::SQS::Queue", "Queue", "(hand-written)"],
        ["AWS::SQS::QueueInlinePolicy", "QueueInlinePolicy.sqs"],
    ]
    assert "Use Queue" in offline.run("types", "AWS::SQS::Queue", exits=1).stderr


def test_an_exact_name_wins_over_the_names_that_contain_it(offline):
    _, topic = documents(offline.run("types", "aws::sns::topic").stdout)
    assert (topic["kind"], topic["spec"]) == ("Topic", {"forProvider": {"region": "us-east-1"}})


def test_crds_prints_each_selected_type_once_or_nothing(offline):
    done = offline.run("crds", "--type", "AWS::SNS::Top*,AWS::KMS::Alias", "--type", "*SNS::Topic")
    assert [crd["metadata"]["name"] for crd in documents(done.stdout)] == [
        "aliases.kms.awscc.windlass.dev",
        "topics.sns.awscc.windlass.dev",
        "topicinlinepolicies.sns.awscc.windlass.dev",
    ]
    for wrong, saying in (
        ("AWS::IAM::ManagedPolicy", "Use Policy"),
        ("AWS::SNS::Tropic", "windlass types"),
    ):
        done = offline.run("crds", "--type", f"AWS::SNS::Topic,{wrong}", exits=1)
        assert (done.stdout, saying in done.stderr) == ("", True)


def test_plan_takes_a_generated_service_for_no_service_of_kubernetes(offline):
    _, service = documents(offline.run("types", "Service.vpclattice").stdout)
    shown = offline.run("plan", "-f", offline.save([service]), exits=1).stdout
    assert "Service.vpclattice default/example: could not be read" in shown


@pytest.mark.parametrize(
    ("given", "remedy"),
    [
        ("aws::sns::topic", "Did you mean AWS::SNS::Topic?"),
        ("Topic.sns", "Did you mean AWS::SNS::Topic?"),
        ("AWS::SNS", "Did you mean AWS::SNS::*?"),
        ("AWS::SNS::Topic, AWS::SNS::Subscription,", "a type is empty"),
    ],
)
def test_a_misspelt_type_gets_its_remedy(offline, given, remedy):
    for command in ("crds", "iam-policy"):
        refused = offline.run(command, f"--type={given}", exits=1)
        assert (refused.stdout, remedy in refused.stderr) == ("", True)
