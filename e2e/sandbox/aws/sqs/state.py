"""The queues of one account and region."""

from dataclasses import dataclass, field

from sandbox.aws.world import World


@dataclass
class Queue:
    name: str
    attributes: dict[str, str]
    tags: dict[str, str]


@dataclass
class Queues:
    by_name: dict[str, Queue] = field(default_factory=dict)
    # In monotonic seconds: when the name of a deleted queue can be used again.
    free_at: dict[str, float] = field(default_factory=dict)


def tags_of(world: World, arn: str) -> dict[str, str]:
    region, account, name = arn.split(":")[3:]
    queues: Queues = world.states[account][Queues, region]
    return queues.by_name[name].tags
