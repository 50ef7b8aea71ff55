"""Each kind, as the shared suites need it. A new kind joins them by being listed here."""

from tests.operator.kinds.bucket import BUCKET
from tests.operator.kinds.load_balancer import LOAD_BALANCER

KINDS = [BUCKET, LOAD_BALANCER]
