"""SQS: queues, their attributes and their tags. The messages are moto's."""

from types import ModuleType

from sandbox.aws.sqs import queues, receiving
from sandbox.aws.sqs.state import tags_of

__all__ = ["MODULES", "tags_of"]

MODULES: list[ModuleType] = [queues, receiving]
