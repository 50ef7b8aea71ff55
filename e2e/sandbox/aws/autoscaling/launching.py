"""A group's template, mix and subnets: their defaults, and the trial launch that checks them."""

from sandbox.aws.autoscaling.state import Launch
from sandbox.aws.ec2.launch_templates import resolve
from sandbox.aws.ec2.lookup import held
from sandbox.aws.messages import AwsError, require
from sandbox.aws.moto_bridge import iam
from sandbox.aws.world import Invocation
from sandbox.records import Json

_MALFORMED = "You must use a valid fully-formed launch template."
# The type that matches any requirements.
_BY_ATTRIBUTES = "m5.large"
_DISTRIBUTION = {
    "OnDemandAllocationStrategy": "prioritized",
    "OnDemandBaseCapacity": 0,
    "OnDemandPercentageAboveBaseCapacity": 100,
    "SpotAllocationStrategy": "lowest-price",
}
_STRATEGIES = (
    *("lowest-price", "price-capacity-optimized"),
    *("capacity-optimized", "capacity-optimized-prioritized"),
)


def source(call: Invocation, old: Json) -> Json:
    """The template or the mix after a call. What an update leaves out of a mix stays."""
    template, mix = call.params.get("LaunchTemplate"), call.params.get("MixedInstancesPolicy")
    is_one = not (template and mix) and (template or mix or old)
    message = "Valid requests must contain either LaunchTemplate or MixedInstancesPolicy parameter."
    require(is_one, message)
    if template:
        return {"LaunchTemplate": _specification(call, template), "MixedInstancesPolicy": None}
    if not mix:
        return {}
    before = old.get("MixedInstancesPolicy") or {}
    given, member = mix.get("LaunchTemplate", {}), "LaunchTemplateSpecification"
    choice = before.get("LaunchTemplate", {}) | given
    require(member in choice, "A mixed policy needs a launch template.")
    if member in given:
        choice[member] = _specification(call, given[member])
    _check_overrides(choice.setdefault("Overrides", []))
    for override in given.get("Overrides", []):
        if member in override:
            override[member] = _specification(call, override[member])
    distribution = _distribution(before, mix.get("InstancesDistribution", {}))
    policy = {"LaunchTemplate": choice, "InstancesDistribution": distribution}
    return {"LaunchTemplate": None, "MixedInstancesPolicy": policy}


def trial(call: Invocation, fields: Json) -> Launch:
    choice = (fields["MixedInstancesPolicy"] or {}).get("LaunchTemplate", {})
    given = fields["LaunchTemplate"] or choice["LaunchTemplateSpecification"]
    number, data = _version(call, given["LaunchTemplateId"], None, given["Version"])[1:]
    override = (choice.get("Overrides") or [{}])[0]
    instance_type = override.get("InstanceType", data.get("InstanceType"))
    if "InstanceRequirements" in data | override:
        instance_type = instance_type or _BY_ATTRIBUTES
    _check_market(data.get("InstanceMarketOptions", {}), is_mixed=bool(choice))
    require("ImageId" in data, f"{_MALFORMED} The request must contain the parameter ImageId")
    require(instance_type, f"{_MALFORMED} The request must contain the parameter InstanceType")
    _check_profile(call, data.get("IamInstanceProfile", {}))
    vpc, zones = _placement(call, fields.get("VPCZoneIdentifier", ""))
    template, groups = given | {"Version": str(number)}, _security_groups(call, data, vpc)
    return Launch(template, instance_type, override.get("WeightedCapacity"), groups, zones)


def _version(
    call: Invocation, template_id: str | None, name: str | None, version: str | None
) -> tuple[Json, int, Json]:
    try:
        template, number, data = resolve(call, template_id, name, version)
    except AwsError as error:
        raise AwsError("ValidationError", f"{_MALFORMED} {error.message}") from None
    return {"LaunchTemplateId": template.id, "LaunchTemplateName": template.name}, number, data


def _specification(call: Invocation, given: Json) -> Json:
    version = given.get("Version", "$Default")
    names, *_ = _version(
        call, given.get("LaunchTemplateId"), given.get("LaunchTemplateName"), version
    )
    return names | {"Version": version}


def _check_market(market: Json, *, is_mixed: bool) -> None:
    """The messages are those that users of kops and Terraform have reported."""
    require(
        not (is_mixed and market.get("MarketType") == "spot"),
        "Incompatible launch template: You cannot use a launch template that is set to request "
        "Spot Instances (InstanceMarketOptions) when you configure an Auto Scaling group with a "
        "mixed instances policy.",
        "InvalidQueryParameter",
    )
    require(
        market.get("SpotOptions", {}).get("SpotInstanceType") != "persistent",
        "Incompatible launch template: Auto Scaling only supports the 'one-time' Spot instance "
        "type with no duration.",
        "InvalidQueryParameter",
    )


def _check_overrides(overrides: list[Json]) -> None:
    by_attributes = {"InstanceRequirements" in each for each in overrides}
    require(len(by_attributes) <= 1, "InstanceType and InstanceRequirements cannot be mixed.")
    types = {each.get("InstanceType", index) for index, each in enumerate(overrides)}
    require(len(types) == len(overrides), "Cannot add same instance type override more than once.")
    is_uniform = len({"WeightedCapacity" in each for each in overrides}) <= 1
    require(is_uniform, "Either all or none of the instance types must have a weight.")


def _distribution(before: Json, given: Json) -> Json:
    result: Json = before.get("InstancesDistribution", _DISTRIBUTION) | given
    if not result.get("SpotMaxPrice"):
        result.pop("SpotMaxPrice", None)
    require(result["SpotAllocationStrategy"] in _STRATEGIES, "SpotAllocationStrategy is not valid.")
    if result["SpotAllocationStrategy"] == "lowest-price":
        return {"SpotInstancePools": 2} | result
    message = (
        "SpotInstancePools option is only available with the lowest-price allocation strategy."
    )
    require("SpotInstancePools" not in given, message)
    return {key: value for key, value in result.items() if key != "SpotInstancePools"}


def _check_profile(call: Invocation, profile: Json) -> None:
    known = iam(call).instance_profiles.values()
    for member, value in profile.items():
        exists = any(getattr(each, member.lower()) == value for each in known)
        message = (
            f"{_MALFORMED} Value ({value}) for parameter iamInstanceProfile.{member.lower()} is "
            f"invalid. Invalid IAM Instance Profile {'ARN' if member == 'Arn' else 'name'}"
        )
        require(exists, message)


def _placement(call: Invocation, listed: str) -> tuple[str, dict[str, str]]:
    ids, subnets = [each.strip() for each in listed.split(",")], held(call, "subnet")
    require(listed, "At least one Availability Zone or VPC Subnet is required.")
    for each in ids:
        require(each in subnets, f"The subnet ID '{each}' does not exist")
    vpcs = {subnets[each].vpc_id for each in ids}
    require(len(vpcs) == 1, "The subnets must all belong to the same VPC.")
    return vpcs.pop(), {each: subnets[each].availability_zone for each in ids}


def _security_groups(call: Invocation, data: Json, vpc: str) -> list[str]:
    interfaces, groups = data.get("NetworkInterfaces", []), held(call, "sg")
    message = "When a network interface is provided, the security groups must be a part of it."
    require(not (interfaces and data.get("SecurityGroupIds")), f"{_MALFORMED} {message}")
    ids = {group for each in interfaces for group in each.get("Groups", [])}
    ids.update(data.get("SecurityGroupIds", []))
    for each in ids:
        message = f"{_MALFORMED} The security group '{each}' does not exist in VPC '{vpc}'"
        require(each in groups and groups[each].vpc_id == vpc, message)
    return sorted(ids)
