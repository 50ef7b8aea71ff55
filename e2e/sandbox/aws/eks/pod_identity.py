"""Pod Identity associations."""

from sandbox.aws import reproducible
from sandbox.aws.eks import neighbours, outposts
from sandbox.aws.eks.common import active_cluster, cluster_of, find, idempotent, page_of, tags_of
from sandbox.aws.eks.errors import check, check_free
from sandbox.aws.eks.state import Cluster, Resource
from sandbox.aws.world import Invocation
from sandbox.records import Json

_CHANGEABLE = ("roleArn", "targetRoleArn", "disableSessionTags", "policy")


def check_new(call: Invocation, cluster: Cluster, asked: Json) -> None:
    """`asked` has a namespace, a service account and a role, and perhaps an add-on as its owner."""
    _check_role(call, asked["roleArn"])
    for id_, other in cluster.associations.items():
        is_same = all(other.fields[key] == asked[key] for key in ("namespace", "serviceAccount"))
        is_own = "ownerArn" in asked and other.fields.get("ownerArn") == asked["ownerArn"]
        check_free(not is_same or is_own, f"Association already exists: {id_}")


def add(cluster: Cluster, asked: Json, tags: dict[str, str]) -> Resource:
    id_ = f"a-{reproducible.token_hex(9)[:17]}"
    arn = cluster.child_arn("podidentityassociation", id_)
    fields = {
        "disableSessionTags": False,
        **asked,
        "clusterName": cluster.name,
        "associationId": id_,
        "associationArn": arn,
        "createdAt": reproducible.now(),
    }
    cluster.associations[id_] = Resource(arn, fields, tags)
    return cluster.associations[id_]


@idempotent
def create_pod_identity_association(call: Invocation) -> Json:
    cluster = active_cluster(call)
    outposts.check_without_ebs(cluster, "Pod Identity")
    check_new(call, cluster, call.params)
    return _described(call, add(cluster, call.params, tags_of(call)))


def describe_pod_identity_association(call: Invocation) -> Json:
    return _described(call, _association(call))


def list_pod_identity_associations(call: Invocation) -> Json:
    wanted = {
        key: call.params[key] for key in ("namespace", "serviceAccount") if key in call.params
    }
    check(list(wanted) != ["serviceAccount"], "A service account needs a namespace")
    every = [each.fields for each in cluster_of(call).associations.values()]
    return page_of(call, "associations", [each for each in every if wanted.items() <= each.items()])


@idempotent
def update_pod_identity_association(call: Invocation) -> Json:
    association = _association(call)
    change = {key: call.params[key] for key in _CHANGEABLE if key in call.params}
    check(change, f"An update must change one of {', '.join(_CHANGEABLE)}")
    if "roleArn" in change:
        _check_role(call, change["roleArn"])
    # AWS does not document what becomes of a policy that is left out, so this assumes the worst.
    association.fields |= {"policy": None} | change
    return _described(call, association)


def delete_pod_identity_association(call: Invocation) -> Json:
    association = _association(call)
    del cluster_of(call).associations[call.params["associationId"]]
    return _described(call, association)


def _association(call: Invocation) -> Resource:
    id_ = call.params["associationId"]
    return find(cluster_of(call).associations, id_, "Association not found: {}")


def _described(call: Invocation, association: Resource) -> Json:
    fields = association.describe()
    path = [fields[key] for key in ("clusterName", "namespace", "serviceAccount")]
    # An empty target removes it.
    if fields.get("targetRoleArn"):
        fields["externalId"] = "/".join([call.region, call.account, *path])
    else:
        fields["targetRoleArn"] = None
    return {"association": fields}


def _check_role(call: Invocation, arn: str) -> None:
    missing = "Role provided in the request does not exist."
    untrusting = "Trust policy of the role provided is invalid."
    neighbours.check_role(call, arn, "pods.eks", missing, untrusting)
