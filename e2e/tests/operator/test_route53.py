"""What is particular to Zones and Records."""

import hashlib

import pytest

from sandbox import ApiError, eventually, seed
from tests.operator.kinds import LOAD_BALANCER
from tests.operator.kinds.route53 import (
    RECORD,
    SEEDED,
    ZONE,
    change,
    make_zone,
    record_set,
    records,
    seeded_health_check,
    seeded_zone,
    values_of,
    zones,
)
from tests.operator.manifests import come_up, fact, go_together, ref, typed, warnings
from tests.operator.tenant import OWNER, REGION


def held(account):
    """The seeded zone's record sets, by name and type and any identifier."""
    parts = ("Name", "Type", "SetIdentifier")
    listed = records(account, seeded_zone(account))
    return {" ".join(each[part] for part in parts if part in each): each for each in listed}


def named(tenant, name, **fields):
    """A Record for this full name."""
    return tenant.draft(RECORD, **fields).declare(name=name)


def owner_value(it):
    return f'"{OWNER}" "{it.owner_tag}"'


def is_quiet(tenant, *objects):
    mark = tenant.account.mark()
    for each in objects:
        each.passes(1)
    return tenant.account.writes(mark) == []


def test_a_record_and_its_owner_are_always_written_in_one_batch(tenant):
    it = tenant.make(RECORD).ready()
    name = f"{it.name}.{SEEDED}"
    assert values_of(held(tenant.account)[f"_windlass-a.{name}. TXT"]) == [owner_value(it)]
    it.declare(ttl=5).ready().delete().gone()

    def types(call, action):
        changes = call.params["ChangeBatch"]["Changes"]
        return [each["ResourceRecordSet"]["Type"] for each in changes if each["Action"] == action]

    both = ["A", "TXT"]
    batches = [(types(each, "DELETE"), types(each, "CREATE")) for each in tenant.account.writes()]
    assert batches == [([], both), (both, both), (both, [])]


def test_wildcards_the_apex_and_text_are_stored_as_dns_wants_them(tenant):
    texts = ["k" * 300, 'say "é"', '"two" "piéces"']
    objects = (
        named(tenant, f"*.{SEEDED}"),
        named(tenant, f"{SEEDED.upper()}."),
        named(tenant, SEEDED, type="TXT", values=texts),
        named(tenant, SEEDED, type="MX", values=["10 mail.example.org", "10 mail.example.org"]),
        named(tenant, f"www.{SEEDED}", type="CNAME", values=["Shop.example.org"]),
    )
    wildcard, apex, text, mail, www = (each.ready() for each in objects)
    assert {key: values_of(each) for key, each in held(tenant.account).items()} == {
        f"\\052.{SEEDED}. A": ["192.0.2.1"],
        f"_windlass-a-wildcard.{SEEDED}. TXT": [owner_value(wildcard)],
        f"{SEEDED}. A": ["192.0.2.1"],
        f"_windlass-a.{SEEDED}. TXT": [owner_value(apex)],
        f"{SEEDED}. TXT": [
            f'"{"k" * 255}" "{"k" * 45}"',
            r'"say \"\303\251\""',
            r'"two" "pi\303\251ces"',
        ],
        f"_windlass-txt.{SEEDED}. TXT": [owner_value(text)],
        f"{SEEDED}. MX": ["10 mail.example.org"],
        f"_windlass-mx.{SEEDED}. TXT": [owner_value(mail)],
        f"www.{SEEDED}. CNAME": ["Shop.example.org"],
        f"_windlass-cname.www.{SEEDED}. TXT": [owner_value(www)],
    }
    assert is_quiet(tenant, *objects)
    go_together(*objects)
    assert held(tenant.account) == {}


def test_an_alias_follows_a_load_balancer_and_can_become_values(tenant):
    balancer = tenant.make(LOAD_BALANCER)
    alias = {"targetRef": typed(balancer), "evaluateTargetHealth": True}
    it = tenant.make(RECORD, values=None, alias=alias).ready()
    assert RECORD.find(tenant.account, it.name)["AliasTarget"] == {
        "DNSName": fact(balancer, "dnsName").lower() + ".",
        "HostedZoneId": fact(balancer, "canonicalHostedZoneId"),
        "EvaluateTargetHealth": True,
    }
    assert is_quiet(tenant, it)
    it.declare(alias=None, values=["192.0.2.7"]).ready()
    plain = {"Type": "A", "TTL": 300, "values": ["192.0.2.7"]}
    assert RECORD.snapshot(tenant.account, it.name) == plain


def test_weighted_and_failover_records_each_own_their_own_set(tenant):
    account, www, api = tenant.account, f"www.{SEEDED}", f"api.{SEEDED}"
    theirs = record_set(www, "A", "198.51.100.1", SetIdentifier="cyan", Weight=1)
    change(account, seeded_zone(account), "CREATE", theirs)
    blue = named(tenant, www, setIdentifier="blue", weight=90).ready()
    green = named(tenant, www, setIdentifier="green: new", weight=10).ready()
    check = seeded_health_check(account)
    main = named(tenant, api, setIdentifier="main", failover="PRIMARY", healthCheckId=check).ready()
    assert green.status["externalName"] == f"{seeded_zone(account)}:{www}:A:green: new"
    owner = f"_windlass-a-{hashlib.sha256(b'blue').hexdigest()[:16]}.{www}. TXT"
    assert values_of(held(account)[owner]) == [owner_value(blue)]

    blue.declare(weight=0).ready()
    main.declare(failover="SECONDARY").ready()
    sets = held(account)
    assert [sets[f"{www}. A {each}"]["Weight"] for each in ("blue", "green: new")] == [0, 10]
    assert sets[f"{api}. A main"]["Failover"] == "SECONDARY"
    assert is_quiet(tenant, blue, green, main)
    go_together(blue, green, main)
    assert list(held(account).values()) == [theirs]


def test_a_record_that_route_53_refuses_leaves_no_owner_behind(tenant):
    account = tenant.account
    theirs = record_set(f"www.{SEEDED}", "CNAME", "example.org")
    change(account, seeded_zone(account), "CREATE", theirs)
    by_cause = {
        "conflicts with other records": named(tenant, f"www.{SEEDED}"),
        "not permitted in zone": named(tenant, "www.example.org"),
        "192.0.2": named(tenant, f"bad.{SEEDED}", values=["192.0.2"]),
    }
    for cause, it in by_cause.items():
        it.stalled("RefusedByCloud", saying=cause)
    go_together(*by_cause.values())
    assert list(held(account).values()) == [theirs]


def test_a_write_fails_whole_if_the_owner_has_changed_since_the_read(tenant):
    account, it = tenant.account, tenant.make(RECORD).ready()
    with account.hold("before", operation="ChangeResourceRecordSets") as write:
        it.declare(ttl=5)
        write.wait()
        RECORD.set_tags(account, it.name, {OWNER: "elsewhere/Record/web/www"})
    it.stalled("OwnedByAnother")
    assert RECORD.snapshot(account, it.name)["TTL"] == 300


def test_an_owner_record_alone_keeps_the_name_and_goes_with_its_object(tenant):
    account, first = tenant.account, tenant.make(RECORD).ready()
    first.set_spec(managementPolicies=["Observe", "Update", "Delete"]).ready()
    change(account, seeded_zone(account), "DELETE", RECORD.find(account, first.name))
    second = named(tenant, f"{first.name}.{SEEDED}")
    second.stalled("OwnedByAnother", saying=first.owner_tag)
    first.delete().gone()
    second.ready()
    assert RECORD.tags(account, first.name) == {OWNER: second.owner_tag}


def test_bad_records_and_zones_are_refused_by_field(tenant):
    target = {"dnsName": "a.example.org", "hostedZoneId": "Z1"}
    for saying, fields in {
        "either alias or values": {"alias": {"target": target}},
        "an alias has no ttl": {"alias": {"target": target}, "values": None, "ttl": 5},
        "setIdentifier": {"weight": 1},
    }.items():
        with pytest.raises(ApiError, match=saying):
            tenant.make(RECORD, **fields)
    long = named(tenant, ".".join(["a" * 55] * 4 + [SEEDED]))
    long.stalled("InvalidSpec", saying="name: it leaves no room")
    with pytest.raises(ApiError, match="type"):
        long.declare(type="AAAA")
    both = tenant.make(ZONE, vpcIds=[f"{REGION}/vpc-1"], delegationSetId="N1")
    both.stalled("InvalidSpec", saying="delegationSetId")
    assert tenant.account.writes() == []


def test_a_zone_is_delegated_by_reference_and_all_goes_at_once(tenant):
    parent, child = tenant.draft(ZONE, "shop"), tenant.draft(ZONE, "eu.shop")
    by_reference = {
        "zoneId": None,
        "zoneIdRef": ref(parent),
        "values": None,
        "valueRefs": [ref(child)],
    }
    delegation = named(tenant, "eu.shop.example.com", type="NS", **by_reference)
    come_up(delegation, parent, child)
    servers = ZONE.get(tenant.account, child.name)["DelegationSet"]["NameServers"]
    assert fact(child, "nameServers") == servers
    [stored] = [each for each in records(tenant.account, fact(parent)) if each["Type"] == "NS"]
    assert values_of(stored) == sorted(servers)
    go_together(parent, child, delegation)
    assert ZONE.inventory(tenant.account) == []
    assert warnings(tenant) == []


def test_a_record_follows_its_zone_when_that_is_made_again(tenant):
    account, zone = tenant.account, tenant.make(ZONE)
    it = named(tenant, f"www.{zone.name}.example.com", zoneId=None, zoneIdRef=ref(zone)).ready()
    lost = fact(zone)
    ZONE.destroy(account, zone.name)
    new = eventually(
        lambda: zone.status.get("atProvider", {}).get("id", lost), lambda id_: id_ != lost
    )
    eventually(lambda: it.status.get("atProvider", {}).get("zoneId"), equals=new)
    assert [each["Type"] for each in records(account, new)] == ["A", "TXT"]
    go_together(zone, it.ready())
    assert ZONE.inventory(account) == []


def test_a_zone_with_records_goes_only_with_force_destroy(tenant):
    account, it = tenant.account, tenant.make(ZONE).ready()
    zone, domain = fact(it), f"{it.name}.example.com"
    theirs = [record_set(f"{name}.{domain}", "A", "192.0.2.1") for name in "*abcd"]
    change(account, zone, "CREATE", *theirs, record_set(f"sub.{domain}", "NS", "ns.example.org"))
    account.configure(page_size=2)
    assert "forceDestroy" in it.delete().stalled("ZoneNotEmpty", saying=f"*.{domain} A")
    assert len(records(account, zone)) == 6
    it.declare(forceDestroy=True).gone()
    assert ZONE.inventory(account) == []


def test_a_zone_beside_its_namesakes_is_found_after_a_lost_reply(tenant):
    account, it = tenant.account, tenant.draft(ZONE)
    theirs = {make_zone(account, f"{it.name}.example.com") for _ in range(2)}
    account.configure(page_size=1)
    with account.lose_reply(operation="CreateHostedZone", times=1):
        it.apply().ready()
    assert zones(account).keys() - theirs == {fact(it)}
    it.delete().gone()
    assert zones(account).keys() == theirs


def test_many_tags_go_in_tens_and_name_servers_come_from_a_delegation_set(tenant):
    account, tags = tenant.account, {f"key-{number}": "x" for number in range(25)}
    reusable = account.client("route53").create_reusable_delegation_set(CallerReference="a")
    set_id = reusable["DelegationSet"]["Id"].rpartition("/")[2]
    it = tenant.make(ZONE, tags=tags, delegationSetId=set_id).ready()
    assert fact(it, "nameServers") == reusable["DelegationSet"]["NameServers"]
    assert ZONE.user_tags(account, it.name) == tags
    it.declare(tags={}).ready()
    assert ZONE.tags(account, it.name) == {OWNER: it.owner_tag}
    assert it.warnings() == []


def test_a_private_zone_moves_between_vpcs_and_a_public_one_cannot_become_private(tenant):
    account = tenant.account

    def vpcs():
        listed = ZONE.get(account, it.name)["VPCs"]
        return sorted(f"{each['VPCRegion']}/{each['VPCId']}" for each in listed)

    here, far = (
        f"{region}/{seed.default_vpc(account, region)}" for region in (REGION, "us-east-1")
    )
    other = account.client("ec2").create_vpc(CidrBlock="10.1.0.0/16")["Vpc"]["VpcId"]
    it = tenant.make(ZONE, vpcIds=[here, far]).ready()
    assert vpcs() == [here, far]
    it.declare(vpcIds=[f"arn:aws:ec2:{REGION}:{account.id}:vpc/{other}"]).ready()
    assert vpcs() == [f"{REGION}/{other}"]

    stray = {"VPCRegion": REGION, "VPCId": seed.default_vpc(account)}
    account.client("route53").associate_vpc_with_hosted_zone(HostedZoneId=fact(it), VPC=stray)
    it.repaired("vpcIds")
    assert vpcs() == [f"{REGION}/{other}"]

    public = tenant.make(ZONE).ready()
    public.declare(vpcIds=[here]).stalled("InvalidSpec", saying="vpcIds")
    assert [call.error for call in account.writes() if call.error] == []
