"""The tags of the resources that moto holds."""

from sandbox.aws.moto_bridge import backends
from sandbox.aws.world import Invocation


def by_arn(service: str, call: Invocation) -> dict[str, dict[str, str]]:
    accounts = backends(service)
    # Looking into an account would make its backends, for every test that sweeps.
    if call.account not in accounts:
        return {}
    held = accounts[call.account][call.region]
    found = {each.arn: each.tags for each in held.iter_tagged_resources()}
    if service == "rds":
        # moto's list leaves out these groups, which the tagging API covers.
        sorts = (held.subnet_groups, held.db_parameter_groups, held.db_cluster_parameter_groups)
        for group in (each for sort in sorts for each in sort.values()):
            found[group.arn] = {tag["Key"]: tag.get("Value", "") for tag in group.get_tags()}
    return found


def plant(arn: str, tags: dict[str, str]) -> None:
    service, region, account = arn.split(":")[2:5]
    held = backends(service)[account][region]
    if service == "acm":
        # Its `tag_resource` refuses the keys that start with `aws:`.
        held.get_certificate(arn).tags.update(tags)
    else:
        held.tag_resource(arn, tags)
