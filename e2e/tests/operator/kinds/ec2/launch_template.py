import base64
import gzip
from datetime import UTC, datetime
from typing import ClassVar

from tests.operator.kinds.base import TAG_QUOTAS, Listing, Settings, without
from tests.operator.kinds.ec2.base import Ec2Kind, case, tag_list
from tests.operator.kinds.ec2.launch_options import (
    ON_A_HOST,
    SPOT,
    STORED_ON_A_HOST,
    STORED_SPOT,
    capitalised,
)
from tests.operator.kinds.ec2.site import IMAGE, site_of
from tests.operator.kinds.iam import seed_profile

CLUSTER = {
    "name": "prod",
    "endpoint": "https://prod.example.com",
    "certificateAuthority": "Q0E=",
    "serviceCidr": "172.20.0.0/16",
}
SMALLEST = {"InstanceType": "m5.large"}


class LaunchTemplate(Ec2Kind):
    kind = noun = "LaunchTemplate"
    naming = "given"
    not_found = ("InvalidLaunchTemplateName.NotFoundException", 400)
    listings = (
        Listing(
            "LaunchTemplate",
            "ec2",
            "describe_launch_templates",
            "LaunchTemplates[].LaunchTemplateName",
        ),
    )
    holds_data = False
    quotas: ClassVar = TAG_QUOTAS | {
        "userData": 16 * 1024,
        "securityGroupIds": 5,
        "instanceTags": 50,
    }

    def __init__(self):
        super().__init__()
        self.fields = {"version": self.version, "options": self.options}

    def needs(self, site):
        return {"instanceType": "m5.large"}

    def extras(self, site):
        return {
            "imageId": IMAGE,
            "securityGroupIds": [site.group()],
            "blockDeviceMappings": [{"deviceName": "/dev/xvda", "ebs": {"volumeSize": 50}}],
            "metadataOptions": {"httpTokens": "required"},
            "userData": "#!/bin/sh\n",
            "instanceTags": {"pool": "general"},
        }

    def edit(self, account, name):
        return {"instanceType": "m6i.large", "userData": None}

    def external_name(self, account, name):
        return name

    def assert_described(self, account, name, status):
        """Its ARN holds its id, and not its name."""
        assert status["externalName"] == name
        assert status["atProvider"]["arn"].endswith(f"/{self.id(account, name)}")

    def make(self, site):
        reply = site.ec2.create_launch_template(
            LaunchTemplateName=site.name, LaunchTemplateData=SMALLEST
        )
        return reply["LaunchTemplate"]["LaunchTemplateId"]

    def race(self, account, call):
        name, data = call.params["LaunchTemplateName"], call.params["LaunchTemplateData"]
        ec2 = account.client("ec2", call.region)
        reply = ec2.create_launch_template(LaunchTemplateName=name, LaunchTemplateData=data)
        self.remember(account, name, reply["LaunchTemplate"]["LaunchTemplateId"])

    def content(self, site, item):
        return {"data": self.data(site.account, item["LaunchTemplateName"])}

    def data(self, account, name):
        """The default version, with its user data decoded."""
        reply = account.client("ec2").describe_launch_template_versions(
            LaunchTemplateName=name, Versions=["$Default"]
        )
        data = reply["LaunchTemplateVersions"][0]["LaunchTemplateData"]
        if "UserData" in data:
            data["UserData"] = base64.b64decode(data["UserData"]).decode()
        return data

    def supersede(self, account, name, **more):
        """Makes a version by hand, and makes it the default."""
        ec2, named = account.client("ec2"), {"LaunchTemplateName": name}
        data = {"ImageId": "ami-0bad", "InstanceType": "t3.nano", **more}
        made = ec2.create_launch_template_version(**named, LaunchTemplateData=data)
        number = made["LaunchTemplateVersion"]["VersionNumber"]
        ec2.modify_launch_template(**named, DefaultVersion=str(number))

    def options(self, account, _name):
        return case(
            self,
            account,
            "cpuCredits",
            (ON_A_HOST, {"data": STORED_ON_A_HOST}),
            (SPOT, {"data": STORED_SPOT}),
            lambda name: self.supersede(account, name),
            {"data": SMALLEST},
        )

    def version(self, account, name):
        key, image = "arn:aws:kms:ap-northeast-2:111122223333:key/k", "resolve:ssm:/aws/service/x"
        first = {"imageId": IMAGE, "monitoring": False, "ebsOptimized": False}
        after_first = {"ImageId": IMAGE, "Monitoring": {"Enabled": False}, "EbsOptimized": False}
        volume = {
            "volumeSize": 50,
            "volumeType": "gp3",
            "iops": 4000,
            "throughput": 200,
            "encrypted": True,
            "kmsKeyId": key,
            "snapshotId": "snap-1",
            "deleteOnTermination": False,
        }
        metadata = {
            "httpTokens": "required",
            "httpEndpoint": "enabled",
            "httpPutResponseHopLimit": 2,
            "instanceMetadataTags": "disabled",
        }
        second = {
            "imageId": image,
            "instanceType": "m6i.large",
            "keyName": "ops",
            "instanceProfile": seed_profile(account, "nodes"),
            "securityGroupIds": [site_of(account, name).group()],
            "blockDeviceMappings": [{"deviceName": "/dev/xvda", "ebs": volume}],
            "metadataOptions": metadata,
            "monitoring": True,
            "ebsOptimized": True,
            "placementGroup": "close",
            "capacityReservationId": "cr-1",
            "userData": "#!/bin/sh\necho 안녕\n",
            "instanceTags": {"pool": "gpu"},
        }
        after_second = {
            "ImageId": image,
            "InstanceType": "m6i.large",
            "KeyName": "ops",
            "IamInstanceProfile": {"Name": "seed-nodes"},
            "SecurityGroupIds": ["group"],
            "BlockDeviceMappings": [{"DeviceName": "/dev/xvda", "Ebs": capitalised(volume)}],
            "MetadataOptions": capitalised(metadata),
            "Monitoring": {"Enabled": True},
            "EbsOptimized": True,
            "Placement": {"GroupName": "close"},
            "CapacityReservationSpecification": {
                "CapacityReservationTarget": {"CapacityReservationId": "cr-1"}
            },
            "UserData": second["userData"],
            "TagSpecifications": [
                {"ResourceType": each, "Tags": tag_list({"pool": "gpu"})}
                for each in ("instance", "volume")
            ],
        }
        return case(
            self,
            account,
            "imageId",
            (first, {"data": SMALLEST | after_first}),
            (second, {"data": after_second}),
            lambda name: self.supersede(account, name),
            {"data": SMALLEST},
        )


LAUNCH_TEMPLATE = LaunchTemplate()


GZIPPED = base64.b64encode(gzip.compress(b"#!/bin/sh\necho hello\n", mtime=0)).decode()
LEAVES = {"string": "x", "boolean": True, "timestamp": datetime(2031, 1, 1, tzinfo=UTC)}


def default_version(account, name):
    reply = account.client("ec2").describe_launch_template_versions(
        LaunchTemplateName=name, Versions=["$Default"]
    )
    return reply["LaunchTemplateVersions"][0]["LaunchTemplateData"]


def _template(account, name, amend, edit, edited, **options):
    """`amend` makes the next default version from the present one. `edited` are left unread."""

    def plant():
        ec2, data = account.client("ec2"), amend(default_version(account, name))
        made = ec2.create_launch_template_version(LaunchTemplateName=name, LaunchTemplateData=data)
        number = str(made["LaunchTemplateVersion"]["VersionNumber"])
        ec2.modify_launch_template(LaunchTemplateName=name, DefaultVersion=number)

    return Settings(
        plant, lambda: without(default_version(account, name), *edited), edit, **options
    )


def _filled(shape, given=None):
    """`given`, with a value for every member of the shape that it lacks, however deep."""
    if shape.type_name == "structure":
        return {key: _filled(each, (given or {}).get(key)) for key, each in shape.members.items()}
    if shape.type_name == "list":
        return [_filled(shape.member, each) for each in given or [None]]
    if given is not None:
        return given
    return next(iter(shape.metadata.get("enum", [])), LEAVES.get(shape.type_name, 1))


@LAUNCH_TEMPLATE.unmodelled_case
def every_member(account, name):
    """It fails when botocore learns of a setting that Windlass does not send back."""
    shape = account.client("ec2").meta.service_model.shape_for("RequestLaunchTemplateData")
    interface = {"deviceIndex": 0, "associatePublicIpAddress": False}
    start = LAUNCH_TEMPLATE.version(account, name).second[0] | {"networkInterfaces": [interface]}

    def amend(data):
        whole = _filled(shape, data) | {"IamInstanceProfile": data["IamInstanceProfile"]}
        # EC2 takes the groups in the interfaces or beside them, and never both.
        return without(whole, "SecurityGroupIds")

    return _template(account, name, amend, {"keyName": "other"}, ["KeyName"], start=start)


@LAUNCH_TEMPLATE.unmodelled_case
def beside_the_fields(account, name):
    more = {
        "UserData": GZIPPED,
        "TagSpecifications": [
            {"ResourceType": each, "Tags": tag_list({"on": each})}
            for each in ("network-interface", "volume")
        ],
        "BlockDeviceMappings": [{"DeviceName": "/dev/sdb", "VirtualName": "ephemeral0"}],
    }
    return _template(account, name, lambda data: data | more, {"imageId": IMAGE}, ["ImageId"])


@LAUNCH_TEMPLATE.unmodelled_case
def instance_requirements(account, name):
    needs = {"InstanceRequirements": {"VCpuCount": {"Min": 2}, "MemoryMiB": {"Min": 4096}}}
    return _template(
        account,
        name,
        lambda data: data | needs,
        {"instanceType": "m5.large"},
        [],
        start={"instanceType": None, "imageId": IMAGE},
        refused_for="InstanceRequirements",
    )
