"""Each kind, as the shared suites need it. A new kind joins them by being listed here."""

from tests.operator.kinds import autoscaling, ec2, eks, events, iam, route53, sqs
from tests.operator.kinds.bucket import BUCKET
from tests.operator.kinds.container import CONTAINER
from tests.operator.kinds.load_balancer import LOAD_BALANCER

KINDS = [
    BUCKET,
    LOAD_BALANCER,
    *(kind for each in (ec2, autoscaling, iam, eks, route53, sqs, events) for kind in each.KINDS),
]
# Those above are AWS's. These join the tests that are marked `any_cloud`.
OF_OTHER_CLOUDS = [CONTAINER]
BY_NAME = {kind.kind: kind for kind in KINDS}
# Enough for what the engine alone decides: the kinds that implement its contract by themselves,
# and one of each other naming.
SAMPLE = ("Bucket", "LoadBalancer", "VPC", "Rule")
