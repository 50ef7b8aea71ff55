"""`shareWith`: literal ids and references that lead into another namespace."""

from functools import partial

import pytest

from sandbox import eventually
from sandbox.documents import documents
from tests.operator.database_parents import database_cases
from tests.operator.manifests import come_up, fact, ref, role, subnet, vpc, written
from tests.operator.parents import Platform, cases
from tests.operator.tenant import EXTERNAL_NAME, OWNER, REGION, Tenant, merged
from tests.parallel import side_by_side

NOTES = ("Another namespace's resource must be shared.", "It is subject to allow.unmanagedParents.")
APPS = [{"namespaces": {"matchLabels": {"tier": "apps"}}}]


@pytest.fixture
def team(cluster, tenant):
    """A second namespace in the tenant's account, with the label that `APPS` selects."""
    with Tenant(cluster, tenant.account) as made:
        label(made, "apps")
        yield made


def label(tenant, tier):
    tenant.api.patch("Namespace", tenant.namespace, {"metadata": {"labels": {"tier": tier}}})


def there(target, **more):
    return {"name": target.name, "namespace": target.tenant.namespace} | more


def guarded_fields(operator):
    """By AWS kind, the fields that its descriptor has the engine check."""

    def below(schema, path):
        if schema.get("description", "").endswith(NOTES):
            yield ".".join(path)
        for name, inner in schema.get("items", schema).get("properties", {}).items():
            yield from below(inner, [*path, name])

    found = {}
    for crd in documents(operator.run("crds").stdout):
        spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
        fields = set(below(spec["properties"].get("forProvider", {}), []))
        if fields and crd["spec"]["group"].endswith(".aws.windlass.dev"):
            found[crd["spec"]["names"]["kind"]] = fields
    return found


def refused_fields(it):
    it.wait("Stalled", reason="NotShared")
    return {each["field"] for each in it.status["problems"] if each["reason"] == "NotShared"}


def draft(team, title, name, fields):
    it = written(team, title.partition("/")[0], name)
    it.manifest = merged(it.manifest, {"spec": {"forProvider": fields}})
    return it


def test_every_field_that_attaches_needs_a_share_and_a_withdrawal_strips_nothing(
    tenant, team, operator
):
    account, platform = tenant.account, Platform(tenant)
    table = cases(platform, account) | database_cases(platform, account)

    # Nothing is created, and each field is named.
    mark, refused = account.mark(), {}
    team.config.set_spec(allow={"unmanagedParents": False}).ready()
    attempts = [
        draft(team, title, f"all-{number}", merged(case.first | case.later, case.never)).apply()
        for number, (title, case) in enumerate(table.items())
    ]
    for it in attempts:
        refused.setdefault(it.kind, set()).update(refused_fields(it))
        it.delete()
    guarded = guarded_fields(operator)
    # It holds no id, but its names lie in the owner's zone.
    guarded["Certificate"].add("domainNames")
    assert refused == guarded
    for it in attempts:
        it.gone()
    assert account.writes(mark) == []

    # A share wakes what has been refused, since nothing here is polled.
    table = {title: case for title, case in table.items() if "/" not in title}
    objects = {kind: draft(team, kind, "team", case.first) for kind, case in table.items()}
    for it in objects.values():
        it.apply()
    objects["Record"].wait("Stalled", reason="NotShared")
    platform.share(APPS)
    for it in objects.values():
        it.ready(120)

    # Without the share, all stays as it is. An edit that would attach more is refused.
    mark = account.mark()
    platform.share(None)
    for kind in ("Subnet", "NodeGroup", "Record", "SecurityGroupRule"):
        objects[kind].event("NotShared", saying="What is attached stays", type_="Warning")
        objects[kind].ready()
    assert account.writes(mark) == []
    edited = {kind: case for kind, case in table.items() if case.later}
    for kind, case in edited.items():
        objects[kind].declare(**case.later)
    for kind, case in edited.items():
        objects[kind].wait("Stalled", reason="NotShared")
        sent = str([call.params for call in account.writes(mark)])
        assert [each for each in case.new if each in sent] == [], kind

    platform.share(APPS)
    side_by_side({kind: partial(objects[kind].ready, 120) for kind in edited})
    sent = str([call.params for call in account.writes(mark)])
    assert [each for case in edited.values() for each in case.new if each not in sent] == []


def test_a_reference_needs_a_share_and_tells_a_stranger_nothing(tenant, team):
    network = vpc(tenant)
    it = written(team, "Subnet", "net", vpcIdRef=there(network), cidrBlock="10.0.0.0/24").apply()
    while_missing = it.wait("Reconciling", reason="NotShared")["message"]
    network.set_spec(shareWith=[APPS[0] | {"kinds": ["SecurityGroup"]}]).ready()
    it.passes(1)
    assert [each["message"] for each in it.status["problems"]] == [while_missing]
    network.delete().gone()

    # The labels of the namespace wake it, and the share orders the deletion.
    label(team, "other")
    network.set_spec(shareWith=APPS).ready()
    assert it.status["reason"] == "NotShared"
    label(team, "apps")
    assert fact(it.ready(), "vpcId") == fact(network)
    network.delete().wait("Reconciling", reason="InUse", saying=f"{team.namespace}/net")
    it.delete().gone()
    network.gone()


def test_a_withdrawal_keeps_what_a_selector_and_depends_on_have_led_to(tenant, team):
    network = vpc(tenant, spec={"shareWith": APPS})
    private = {"tier": "private"}
    shared, hidden = (subnet(tenant, network, number, labels=private) for number in range(2))
    selector = {"namespace": tenant.namespace, "matchLabels": private, "count": 1}
    first = {"dependsOn": [there(network, kind="VPC")]}
    table = written(
        team, "RouteTable", "own", vpcIdRef=there(network), subnetIdSelector=selector, spec=first
    )
    come_up(table, network, hidden, shared.set_spec(shareWith=APPS))
    [call] = tenant.account.writes(operation="AssociateRouteTable")
    assert call.params["SubnetId"] == fact(shared)

    mark = tenant.account.mark()
    shared.set_spec(shareWith=None)
    table.wait("Reconciling", reason="NotShared", saying="but 0 of kind Subnet")
    table.passes(1)
    assert tenant.account.writes(mark) == []


def test_neither_an_observer_nor_a_label_nor_adoption_is_a_way_round(tenant, team):
    network, ec2 = vpc(tenant), tenant.account.client("ec2")
    come_up(network)
    [default] = ec2.describe_security_groups(
        Filters=[{"Name": "vpc-id", "Values": [fact(network)]}]
    )["SecurityGroups"]
    by_hand = ec2.authorize_security_group_ingress(
        GroupId=default["GroupId"],
        IpPermissions=[{"IpProtocol": "-1", "IpRanges": [{"CidrIp": "10.2.0.0/16"}]}],
    )["SecurityGroupRules"][0]["SecurityGroupRuleId"]
    mark = tenant.account.mark()

    watcher = vpc(team, spec={"managementPolicies": ["Observe"]})
    watcher.annotate(EXTERNAL_NAME, fact(network)).ready()
    subnet(team, watcher, 0).apply().stalled("NotShared", saying=f"VPC {tenant.namespace}/main")

    rule = {"securityGroupId": default["GroupId"], "type": "ingress", "protocol": "all"}
    labels = {"windlass.dev/generated-for": "firewall"}
    forged = written(team, "SecurityGroupRule", "a", labels=labels, cidrBlock="0.0.0.0/0", **rule)
    forged.apply().stalled("NotShared")

    team.config.set_spec(allow={"adoption": True})
    adopts = {"adoptionPolicy": "IfUnowned"}
    taker = written(team, "SecurityGroupRule", "b", spec=adopts, cidrBlock="10.2.0.0/16", **rule)
    taker.annotate(EXTERNAL_NAME, by_hand).stalled("NotShared")
    assert tenant.account.writes(mark) == []


def shared_cluster(tenant, team, **options):
    """A Cluster of `team`, on the role and the subnets that `tenant` shares. Not applied yet."""
    network, shared = vpc(tenant), {"spec": {"shareWith": APPS}}
    nets = [subnet(tenant, network, number, **shared) for number in range(2)]
    identity = role(tenant, "eks", "eks.amazonaws.com", **shared)
    uses = {"roleArnRef": there(identity), "vpcConfig": {"subnetIdRefs": list(map(there, nets))}}
    return written(team, "Cluster", "prod", **uses, **options), identity, nets, network


def test_an_untagged_part_is_adopted_only_with_a_share_of_the_whole(tenant, team):
    cluster, identity, nets, network = shared_cluster(tenant, tenant)
    come_up(cluster, identity, *nets, network)
    ec2, in_vpc = tenant.account.client("ec2"), {"vpcId": fact(network)}
    only = {"Filters": [{"Name": "vpc-id", "Values": [fact(network)]}]}
    groups = ec2.describe_security_groups(**only)["SecurityGroups"]
    [default] = [each["GroupId"] for each in groups if each["GroupName"] == "default"]
    [of_eks] = [each["GroupId"] for each in groups if each["GroupName"] != "default"]
    [main] = [each["RouteTableId"] for each in ec2.describe_route_tables(**only)["RouteTables"]]
    tag = {"Key": "eks:cluster-name", "Value": "prod"}
    template = ec2.create_launch_template(
        LaunchTemplateName="eks-nodes",
        LaunchTemplateData={"InstanceType": "m5.large"},
        TagSpecifications=[{"ResourceType": "launch-template", "Tags": [tag]}],
    )["LaunchTemplate"]["LaunchTemplateName"]

    # A team may have groups and tables of its own in the VPC, which gives it none of the VPC's.
    network.set_spec(shareWith=[APPS[0] | {"kinds": ["SecurityGroup", "RouteTable"]}]).ready()
    team.config.set_spec(allow={"adoption": True}).ready()
    mark, adopts, takers = tenant.account.mark(), {"adoptionPolicy": "IfUnowned"}, []
    for kind, name, owner, fields in (
        ("SecurityGroup", default, network, in_vpc),
        ("RouteTable", main, network, in_vpc),
        ("SecurityGroup", of_eks, cluster, in_vpc),
        ("LaunchTemplate", template, cluster, {"instanceType": "m5.large"}),
    ):
        it = written(team, kind, name, spec=adopts, **fields).annotate(EXTERNAL_NAME, name)
        it.stalled("NotShared", saying=f"{owner.kind} {tenant.namespace}/{owner.name}")
        takers.append(it)
    assert tenant.account.writes(mark) == []
    for owner in (network, cluster):
        owner.set_spec(shareWith=[APPS[0] | {"kinds": [owner.kind]}])
    for it in takers:
        it.ready()


def test_an_orphaned_cluster_holds_what_is_shared_with_it_and_no_more(tenant, team):
    cluster, identity, nets, network = shared_cluster(
        tenant, team, spec={"deletionPolicy": "Orphan"}
    )
    beside = written(tenant, "SecurityGroup", "beside", vpcIdRef=ref(network))
    come_up(cluster, identity, *nets, network, beside)
    for each in (identity, *nets, network, cluster):
        each.delete()
    cluster.stalled("DeletionProtected", saying=f"Role {tenant.namespace}/eks")
    beside.delete().gone()

    # The owner ends a hold by withdrawing the share. The VPC is held through its subnets.
    identity.set_spec(shareWith=None).gone()
    for each in nets:
        each.set_spec(deletionPolicy="Orphan")
    for each in nets:
        each.stalled("DeletionProtected", saying=f"Orphan on VPC {tenant.namespace}/main")
    network.set_spec(deletionPolicy="Orphan")
    for each in (cluster, *nets, network):
        each.gone()
    deletions = {call.operation for call in tenant.account.writes(operation="Delete*")}
    assert deletions == {"DeleteSecurityGroup", "DeleteRole"}


def test_a_parent_whose_owner_is_not_known_is_never_taken_for_unowned(tenant, team):
    account, iam = tenant.account, tenant.account.client("iam")
    it = written(team, "InstanceProfile", "borrow", role="nodes").apply()
    it.wait("Reconciling", reason="NotPropagated", saying="nodes does not exist")
    it.pause()
    owner = role(tenant, "nodes", "ec2.amazonaws.com", spec={"deletionPolicy": "Orphan"})
    owner.apply().ready().delete().gone()
    with account.deny(operation="GetRole"):
        it.resume().stalled("AccessDenied", saying="the owner of nodes cannot be read")
    it.passes(1)
    it.stalled("NotShared", saying="no longer exists")

    team.config.set_spec(allow={"unmanagedParents": False}).ready()
    iam.tag_role(RoleName="nodes", Tags=[{"Key": OWNER, "Value": "other/Role/platform/nodes"}])
    it.passes(1)
    it.stalled("NotShared", saying="unmanagedParents")
    assert account.writes(operation="AddRoleToInstanceProfile") == []
    team.config.set_spec(allow=None)
    it.passes(1)
    it.ready()

    mark = account.mark()
    it.passes()
    assert account.calls(mark, operation="GetRole") == []


def test_a_parent_in_another_account_is_known_by_its_owners_record(tenant, neighbour):
    theirs = written(neighbour, "Queue", "jobs").apply().ready()
    target = {"id": "a", "arn": fact(theirs, "arn")}
    it = written(tenant, "Rule", "r", scheduleExpression="rate(5 minutes)", targets=[target])
    it.apply().stalled("NotShared", saying=f"Queue {neighbour.namespace}/jobs")
    theirs.set_spec(shareWith=[{"namespaces": {}}])
    it.ready()


def test_what_is_attached_is_still_repaired_and_can_be_deleted(tenant, team):
    zone = draft(tenant, "Zone", "apps", {"name": "apps.example.com"})
    zone.set_spec(shareWith=APPS).ready()
    place = {"zoneId": fact(zone), "name": "a.apps.example.com", "type": "A"}
    it = draft(team, "Record", "a", place | {"values": ["192.0.2.1"]}).apply().ready()
    zone.set_spec(shareWith=None)
    it.event("NotShared", type_="Warning")

    route53 = tenant.account.client("route53", REGION)
    other = {"Name": place["name"], "Type": "A", "TTL": 300}
    other["ResourceRecords"] = [{"Value": "192.0.2.9"}]
    change = {"Changes": [{"Action": "UPSERT", "ResourceRecordSet": other}]}
    route53.change_resource_record_sets(HostedZoneId=fact(zone), ChangeBatch=change)
    it.passes(1)
    it.repaired("values")
    it.delete().gone()

    def types():
        listed = route53.list_resource_record_sets(HostedZoneId=fact(zone))["ResourceRecordSets"]
        return {each["Type"] for each in listed}

    eventually(types, equals={"NS", "SOA"})


def test_a_repair_that_widens_access_needs_the_share(tenant, team):
    account, network = tenant.account, vpc(tenant)
    group = written(
        tenant, "SecurityGroup", "own", vpcIdRef={"name": network.name}, spec={"shareWith": APPS}
    )
    come_up(network, group)
    traffic = {"type": "ingress", "protocol": "all", "cidrBlock": "0.0.0.0/0"}
    it = written(team, "SecurityGroupRule", "open", securityGroupId=fact(group), **traffic)
    it.apply().ready()
    group.set_spec(shareWith=None)
    it.event("NotShared", type_="Warning")

    narrow = {"IpProtocol": "-1", "CidrIpv4": "10.0.0.0/8"}
    account.client("ec2").modify_security_group_rules(
        GroupId=fact(group),
        SecurityGroupRules=[{"SecurityGroupRuleId": fact(it), "SecurityGroupRule": narrow}],
    )
    mark = account.mark()
    it.passes(1)
    assert account.writes(mark) == []
    it.stalled("NotShared")
    group.set_spec(shareWith=APPS)
    it.repaired("cidrBlock")
