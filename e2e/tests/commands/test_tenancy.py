"""Two teams in two accounts, set up by the tenancy guide, with only the chart's roles."""

from functools import partial

import pytest
import yaml

from sandbox import chart, eventually
from tests.guide import Guide
from tests.operator.kinds import BUCKET, BY_NAME, LOAD_BALANCER
from tests.operator.kinds.iam import allowing, seed_role, text
from tests.operator.tenant import EXTERNAL_NAME, REGION, Object, merged, unique

ROLE = BY_NAME["Role"]
TRUST = {"trust": {"services": ["ec2.amazonaws.com"]}}
ADOPTING = {"spec": {"adoptionPolicy": "IfUnowned"}}
# The worker's cluster is shared, so each of these gets a suffix.
NAMES = ("shop", "blog", "platform", "production", "staging")


class Team:
    """A namespace, whose objects are applied with the rights of its team."""

    def __init__(self, cluster, namespace, config):
        self.cluster, self.api, self.kinds = cluster, cluster.api, set()
        self.namespace, self.config = namespace, config

    def kubectl(self, *arguments, **options):
        user = ("--as=somebody", f"--as-group={self.namespace}-team", "-n", self.namespace)
        return self.cluster.kubectl(*user, *arguments, **options)

    def draft(self, kind, name, more=None, /, **for_provider):
        """A `*` in the name stands for the team's prefix."""
        manifest = {
            "apiVersion": BY_NAME[kind].api_version,
            "kind": kind,
            "metadata": {
                "name": name.replace("*", f"{self.namespace}-"),
                "namespace": self.namespace,
            },
            "spec": {"providerConfigRef": {"name": self.config}, "forProvider": for_provider},
        }
        return Object(self, merged(manifest, more or {}))

    def apply(self, *objects):
        self.kubectl("apply", "-f", "-", input=yaml.safe_dump_all(it.manifest for it in objects))


def named(name):
    return {"metadata": {"annotations": {EXTERNAL_NAME: name}}}


def through(config):
    return {"spec": {"providerConfigRef": {"name": config}}}


@pytest.fixture
def names(cluster, operator):
    suffix = unique("").lstrip("-")
    names = {name: name + suffix for name in NAMES}
    roles = chart.objects("--show-only=templates/user-roles.yaml")
    for role in roles:
        cluster.api.apply(role)
    yield names
    kinds = [cluster.api.storage_prefix(kind.qualified) for kind in BY_NAME.values()]
    configs = cluster.api.storage_prefix("ProviderConfig.aws.windlass.dev")
    cluster.erase(
        prefixes=[f"{kind}{names[team]}/" for kind in kinds for team in NAMES[:3]],
        keys=[configs + name for name in names.values()],
    )
    readers = [f"windlass-view-configs-{names[team]}" for team in NAMES[:2]]
    cluster.kubectl("delete", "clusterrolebinding", "--ignore-not-found", *readers)
    for role in roles:
        cluster.api.delete(role["kind"], role["metadata"]["name"])


@pytest.mark.timeout(600)
def test_two_teams_share_two_accounts_and_cannot_reach_past_their_limits(
    cluster, gateway, account, person, names
):
    staging, secret = gateway.new_account(), unique()
    cluster.api.put_secret("default", secret, creds=account.credentials_file)
    source = f"source: Secret, secretRef: {{namespace: default, name: {secret}, key: creds}}"
    values = {"111122223333": account.id, "444455556666": staging.id, "source: PodIdentity": source}
    # Other tests leave namespaces with the guide's label behind.
    values["tier: apps"] = f"tier: {unique()}"
    guide = Guide("tenancy.md", person, names | values)
    shop, blog, platform = (Team(cluster, names[it], names["production"]) for it in NAMES[:3])
    guide.follow("1. Create the namespaces and the ProviderConfigs")
    guide.follow("2. Create what the teams share")
    guide.follow("3. Give each team its namespace")

    rows = [line.split() for line in guide.follow("4. Work as a team").splitlines()]
    row = {each[0].rpartition("/")[2]: each for each in rows if each}
    assert f'["{blog.namespace}","{shop.namespace}"]' in row[names["production"]]
    assert row[f"{shop.namespace}-assets"][-3:-1] == [account.id, names["production"]]
    assert row[f"{shop.namespace}-trial"][-3:-1] == [staging.id, names["staging"]]
    assert blog.kubectl("get", "windlass").stderr == ""
    for stranger in ("somebody", f"system:serviceaccount:{blog.namespace}:default"):
        answer = cluster.kubectl(f"--as={stranger}", "get", "providerconfigs", check=False)
        assert "Forbidden" in answer.stderr
    assert BUCKET.inventory(staging) == [f"{shop.namespace}-trial"]
    assets, role = f"{shop.namespace}-assets", f"{shop.namespace}-web"
    boundary = f"arn:aws:iam::{account.id}:policy/team-boundary"

    def limited():
        on_role = ROLE.get(account, role).get("PermissionsBoundary", {})
        return BUCKET.user_tags(account, assets), on_role.get("PermissionsBoundaryArn")

    assert limited() == ({"cost-centre": shop.namespace}, boundary)
    BUCKET.add_tags(account, assets, {"cost-centre": "somebody else"})
    account.client("iam").delete_role_permissions_boundary(RoleName=role)
    eventually(limited, equals=({"cost-centre": shop.namespace}, boundary))

    def id_of(kind, name, team):
        return team.draft(kind, name).status["externalName"]

    vpc, zone = id_of("VPC", "main", platform), id_of("Zone", "apps", platform)
    group = id_of("SecurityGroup", "*db", shop)
    route53 = account.client("route53")
    by_hand = route53.create_hosted_zone(Name="example.org", CallerReference="1")["HostedZone"]
    unbounded = seed_role(account, "admin")
    cluster.api.create_namespace(f"{blog.namespace}-eu")
    adoption = {"spec": {"allow": {"adoption": True}}}
    cluster.api.patch("ProviderConfig.aws.windlass.dev", blog.config, adoption)

    bucket = partial(blog.draft, "Bucket", region=REGION)
    record = partial(blog.draft, "Record", type="A", ttl=60, values=["192.0.2.2"])
    port = {"type": "ingress", "protocol": "tcp", "fromPort": 5432, "cidrBlock": "10.0.1.0/24"}
    rule = blog.draft("SecurityGroupRule", "db", region=REGION, securityGroupId=group, **port)
    balancer = LOAD_BALANCER.least(account, "any")
    balancer["targetGroups"] = [
        {"name": "web", "externalName": role, "protocol": "HTTP", "port": 80}
    ]
    not_allowed = {
        f"namespace {blog.namespace}": bucket("*trial", through(names["staging"])),
        "needs the labels": bucket("*unlimited", through(names["platform"])),
        "the region us-east-1": bucket("*far", region="us-east-1"),
        "the name plain": bucket("plain"),
        "the name annotated": bucket("*annotated", named("annotated")),
        f"belong to namespace {blog.namespace}-eu": bucket("*eu-logs"),
        "the name db": blog.draft("SecurityGroup", "db", region=REGION, vpcId=vpc),
        "targetGroups.web.externalName": blog.draft("LoadBalancer", "*lb", **balancer),
        "the tag cost-centre": bucket("*free", tags={"Cost-Centre": shop.namespace}),
        "instanceTags.cost-centre": blog.draft(
            "LaunchTemplate", "*nodes", region=REGION, instanceTags={"cost-centre": "nobody"}
        ),
        "another permissions boundary": blog.draft(
            "Role", "*wide", permissionsBoundary=f"{boundary}-2", **TRUST
        ),
        "adoption of a role or a user without": blog.draft(
            "Role", "*admin", named(unbounded) | ADOPTING, **TRUST
        ),
        "changes to the permissions boundary": blog.draft(
            "Policy", "team-boundary", ADOPTING, policy=text(allowing("*"))
        ),
    }
    in_vpc = {"region": REGION, "cidrBlock": "10.0.9.0/24", "availabilityZone": f"{REGION}a"}
    not_shared = [
        rule,
        blog.draft("Subnet", "by-id", vpcId=vpc, **in_vpc),
        blog.draft(
            "Subnet",
            "by-name",
            vpcIdRef={"name": "main", "namespace": platform.namespace},
            **in_vpc,
        ),
        record("unowned", zoneId=by_hand["Id"].rpartition("/")[2], name="www.example.org"),
    ]
    taken = bucket("*taken", named(assets) | ADOPTING)
    wrong_kind = shop.draft("Role", "*trial", through(names["staging"]), **TRUST)

    marks = account.mark(), staging.mark()
    assert f"starts with {shop.namespace}-" in guide.follow("5. See a refusal")
    planned = person.plan([it.manifest for it in not_allowed.values()], exits=1)
    blog.apply(*not_allowed.values(), *not_shared, taken)
    shop.apply(wrong_kind)
    for cause, it in not_allowed.items():
        it.stalled("NotAllowed", saying=cause)
        assert cause in " ".join(planned.entries[it.kind, it.name]["problems"])
    for it in not_shared:
        eventually(lambda it=it: it.status.get("reason"), equals="NotShared")
    taken.stalled("OwnedByAnother")
    wrong_kind.stalled("NotAllowed", saying="the kind Role")
    assert not_allowed["the name plain"].status["account"] == account.id
    assert (account.writes(marks[0]), staging.writes(marks[1])) == ([], [])
    for denied in (
        ("bucket", assets, "-n", shop.namespace),
        ("bucket", "plain", "--subresource=status"),
        ("providerconfig", blog.config),
    ):
        answer = blog.kubectl("patch", *denied, "--type=merge", "-p={}", check=False)
        assert "Forbidden" in answer.stderr

    # A profile can exist without its role, so the proof is that it never gets one.
    profiles = [
        blog.draft("InstanceProfile", f"*{number}", role=each)
        for number, each in enumerate([role, unbounded])
    ]
    by_id = record("www", zoneId=zone, name="blog.apps.example.com")
    blog.apply(*profiles, by_id)
    for it in profiles:
        it.stalled("NotShared")
    assert account.calls(operation="AddRoleToInstanceProfile") == []
    by_id.ready()
    sets = route53.list_resource_record_sets(HostedZoneId=zone)["ResourceRecordSets"]
    hosts = {each["Name"] for each in sets if each["Type"] == "A"}
    assert hosts == {"blog.apps.example.com.", f"{shop.namespace}.apps.example.com."}

    def open_ports():
        [found] = account.client("ec2").describe_security_groups(GroupIds=[group])["SecurityGroups"]
        return [each["FromPort"] for each in found["IpPermissions"]]

    guide.follow("6. Share between teams")
    rule.ready()
    assert open_ports() == [5432]
    withdrawal = '-p={"spec": {"shareWith": null}}'
    shop.kubectl("patch", "securitygroup", f"{shop.namespace}-db", "--type=merge", withdrawal)
    rule.passes()
    assert open_ports() == [5432]
