"""For each kind, an edit of its example that needs many writes."""

from tests.operator.kinds.bucket import denying
from tests.operator.kinds.elb import forward, listener, respond, rule

# Every edit declares these, so that a stray tag is drift.
TAGS = {"team": "ops", "stage": "edited"}


def _bucket(example):
    [age_out] = example["lifecycleRules"]
    return {
        "versioning": "Suspended",
        "objectOwnership": "BucketOwnerPreferred",
        "publicAccessBlock": example["publicAccessBlock"] | {"ignorePublicAcls": False},
        "policy": denying("s3:PutObject"),
        "lifecycleRules": [
            age_out | {"expiration": {"days": 90}},
            {"id": "b", "filter": {"prefix": "b/"}, "expiration": {"days": 9}},
        ],
        "corsRules": None,
        "website": None,
    }


def _load_balancer(example):
    jenkins, argocd, _canary = example["targetGroups"]
    [http] = example["listeners"]
    to_jenkins, to_argocd, _redirect = http["rules"]
    rules = [to_argocd | {"action": forward("argocd")}, rule("/new", respond(200)), to_jenkins]
    return {
        "attributes": {"routing.http2.enabled": "false"},
        "targetGroups": [jenkins | {"port": 9090}, argocd | {"healthCheck": {"path": "/up"}}],
        "listeners": [http | {"rules": rules}, listener(port=81)],
    }


_EDITS = {"Bucket": _bucket, "LoadBalancer": _load_balancer}


def edit_of(kind):
    """Whole fields of forProvider, as `Object.declare` takes them."""
    return _EDITS.get(kind.kind, lambda _: {})(kind.example()) | {"tags": TAGS}
