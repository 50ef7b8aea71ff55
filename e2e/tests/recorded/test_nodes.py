"""Launch templates and mixed instances policies, as they were declared and as AWS showed them."""

import json

from tests import corpus
from tests.recorded.cloud import Cloud
from tests.recorded.commands import commands, values_in
from tests.recorded.pairing import template
from tests.recorded.test_findings import GROUPS, IN_A_SUBNET


def recorded(type_, member):
    """The member of each resource that has it: as declared, and as shown."""
    lines = (corpus.folder("aws-recorded") / "declared-and-live.jsonl").read_text().splitlines()
    cases = [each for each in map(json.loads, lines) if each["type"] == type_]
    cases = [each for each in cases if member in each["live"]]
    assert cases
    return [(each["declared"][member], each["live"][member]) for each in cases]


def test_an_import_holds_what_was_declared_and_plans_as_no_change(tmp_path):
    cloud, templates = Cloud(), recorded("AWS::EC2::LaunchTemplate", "LaunchTemplateData")
    mixes = recorded("AWS::AutoScaling::AutoScalingGroup", "MixedInstancesPolicy")
    for number, (_, live) in enumerate(templates):
        template(cloud, f"template-{number}")
        versions = {"LaunchTemplateVersions": [{"LaunchTemplateData": live}]}
        cloud.answer("ec2:DescribeLaunchTemplateVersions", f"template-{number}", versions)
    for number, (_, live) in enumerate(mixes):
        group = {"AutoScalingGroupName": f"mix-{number}", "MixedInstancesPolicy": live}
        cloud.add(GROUPS, IN_A_SUBNET | group)

    with commands(tmp_path, cloud) as run:
        manifests, _ = run.imported("--all")
        assert run.differences(manifests) == []
    specs = {each["metadata"]["name"]: each["spec"]["forProvider"] for each in manifests}
    for number, (declared, _) in enumerate(templates):
        # The field instanceTags stands for the resource type.
        assert values_in(declared) - values_in(specs[f"template-{number}"], keys=True) <= {
            "instance"
        }
    for number, (declared, _) in enumerate(mixes):
        written = {key.lower() for key in specs[f"mix-{number}"]["mixedInstancesPolicy"]}
        filled_in = {"spotinstancepools", "spotmaxprice", "ondemandallocationstrategy"}
        assert written & filled_in <= {
            key.lower() for key in declared.get("InstancesDistribution", {})
        }
