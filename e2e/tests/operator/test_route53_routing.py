"""Records with a routing policy, and changes that concern several sets of one name."""

import pytest

from sandbox import ApiError
from tests.commands.crossplane.converting import convert
from tests.commands.crossplane.written import managed
from tests.commands.person import Person
from tests.commands.test_import import assert_only_adopts
from tests.operator.kinds.route53 import (
    RECORD,
    SEEDED,
    change,
    record_set,
    records,
    routing_of,
    seeded_zone,
    values_of,
)
from tests.operator.manifests import go_together
from tests.operator.tenant import OWNER, merged
from tests.operator.test_fields import go_through

WWW = f"www.{SEEDED}"


def www(tenant, identifier=None, **fields):
    return tenant.draft(RECORD, setIdentifier=identifier, **fields).declare(name=WWW)


def sets(account):
    listed = records(account, seeded_zone(account))
    return {each.get("SetIdentifier"): each for each in listed if each["Type"] == "A"}


def routings(account):
    return {identifier: routing_of(each) for identifier, each in sets(account).items()}


def test_a_routing_policy_is_applied_edited_repaired_and_replaced(tenant):
    go_through(tenant, RECORD, RECORD.routing)


def test_the_schema_refuses_what_route_53_would(tenant):
    alias = {"target": {"dnsName": "a.example.org", "hostedZoneId": "Z1"}}
    for saying, fields in [
        ("exactly one of weight", {"weight": 1, "latencyRegion": "eu-west-1"}),
        ("exactly one of weight", {"multivalueAnswer": False}),
        ("an alias or a CNAME", {"multivalueAnswer": True, "type": "CNAME"}),
        ("an alias or a CNAME", {"multivalueAnswer": True, "alias": alias, "values": None}),
        ("one of continentCode", {"geolocation": {"continentCode": "EU", "countryCode": "DE"}}),
        ("needs the countryCode", {"geolocation": {"countryCode": "*", "subdivisionCode": "CA"}}),
    ]:
        with pytest.raises(ApiError, match=saying):
            tenant.make(RECORD, setIdentifier="one", **fields)


def test_the_sets_of_a_name_change_their_policy_together_once_all_have_asked(tenant):
    account = tenant.account
    blue, green = www(tenant, "blue", weight=9), www(tenant, "green", weight=1)
    weighted = {"blue": {"Weight": 9}, "green": {"Weight": 1}}
    blue.ready()
    green.ready()

    # New values do not wait for the routing.
    blue.declare(weight=None, latencyRegion="eu-west-1", values=["192.0.2.9"])
    blue.wait("Reconciling", reason="Conflict", saying=green.owner_tag)
    assert (routings(account), values_of(sets(account)["blue"])) == (weighted, ["192.0.2.9"])

    # A request that has been withdrawn is not carried out.
    blue.declare(weight=9, latencyRegion=None).ready()
    green.declare(weight=None, latencyRegion="us-east-1")
    green.wait("Reconciling", reason="Conflict", saying="one routing policy")
    assert routings(account) == weighted

    # Otherwise it could race the other's batch, and Route 53 would refuse the slower one.
    green.pause()
    mark = account.mark()
    blue.declare(weight=None, latencyRegion="eu-west-1").ready()
    green.resume().ready()
    assert routings(account) == {"blue": {"Region": "eu-west-1"}, "green": {"Region": "us-east-1"}}
    assert len(account.writes(mark)) == 1

    third = www(tenant, "third", latencyRegion="us-east-1")
    third.wait("Reconciling", reason="Conflict", saying="one set for each region")
    go_together(third)
    go_together(blue, green)
    assert records(account, seeded_zone(account)) == []
    assert [call.error for call in account.writes() if call.error] == []


def test_a_routed_record_takes_the_place_of_the_plain_one_that_it_names(tenant, tmp_path):
    account, plain = tenant.account, www(tenant).ready()
    default = www(tenant, "default", geolocation={"countryCode": "*"})
    default.wait("Reconciling", reason="Conflict", saying="without a set identifier")
    plain.set_spec(deletionPolicy="Orphan").delete().gone()
    replacing = merged(default.get(), {"spec": {"forProvider": {"replaces": [plain.name]}}})
    replacing = {key: replacing[key] for key in ("apiVersion", "kind", "spec")}
    replacing["metadata"] = {"name": default.name, "namespace": tenant.namespace}
    person = Person(tmp_path, tenant.cluster, account)
    shown = person.run("plan", "-f", person.save([replacing], "new.yaml"), exits=2).stdout
    assert "deletes the record sets that it replaces" in shown

    mark = account.mark()
    default.declare(replaces=[plain.name]).ready()
    assert routings(account) == {"default": {"GeoLocation": {"CountryCode": "*"}}}
    assert (len(account.writes(mark)), len(records(account, seeded_zone(account)))) == (1, 2)


def allow(old, new):
    old.annotate("windlass.dev/allow-adoption-by", f"{new.tenant.namespace}/{new.name}")


def test_a_live_record_has_to_agree_and_two_that_name_each_other_do_not_take_turns(tenant):
    account, plain = tenant.account, www(tenant).ready()
    routed = www(tenant, "routed", weight=1, replaces=[plain.name])
    routed.wait("Reconciling", reason="Conflict", saying="without a set identifier")
    assert routings(account) == {None: {}}
    allow(plain, routed)
    allow(routed.ready(), plain)
    plain.declare(replaces=[routed.name]).ready()
    routed.wait("Reconciling", reason="Conflict", saying=plain.owner_tag)
    assert routings(account) == {None: {}}


def test_a_set_that_has_changed_hands_since_the_read_is_not_replaced(tenant):
    account, plain = tenant.account, www(tenant).ready()
    with account.hold("before", operation="ChangeResourceRecordSets") as write:
        default = www(tenant, "default", weight=1, replaces=[plain.name])
        allow(plain, default)
        write.wait()
        RECORD.set_tags(account, "www", {OWNER: "elsewhere/Record/web/www"})
    default.wait("Reconciling", reason="Conflict", saying="elsewhere/Record/web/www")
    assert routings(account) == {None: {}}


def test_every_policy_and_an_escaped_name_are_imported_as_they_are(account, tmp_path):
    routed = {
        "near": ({"Region": "eu-west-1"}, {"latencyRegion": "eu-west-1"}),
        "state": (
            {"GeoLocation": {"CountryCode": "US", "SubdivisionCode": "CA"}},
            {"geolocation": {"countryCode": "US", "subdivisionCode": "CA"}},
        ),
        "0\\05725": ({"MultiValueAnswer": True}, {"multivalueAnswer": True}),
        "biased": ({"GeoProximityLocation": {"AWSRegion": "eu-west-1"}}, None),
    }
    for name, (policy, _) in routed.items():
        made = record_set(f"{name}.{SEEDED}", "A", "192.0.2.1", SetIdentifier="one", **policy)
        change(account, seeded_zone(account), "CREATE", made)
    outsider = Person(tmp_path, None, account)
    found, said = outsider.manifests("import", "record", exits=1)
    assert f"biased.{SEEDED}:A:one: it has geoproximity" in said
    specs = {each["spec"]["forProvider"]["name"]: each["spec"]["forProvider"] for each in found}
    for name, (_, declared) in routed.items():
        assert declared is None or declared.items() <= specs.pop(f"{name}.{SEEDED}").items()
    assert specs == {}
    assert_only_adopts(outsider.plan(found, exits=2))


def test_crossplanes_routing_policies_are_converted(tmp_path):
    pairs = {
        "near": (
            {"latencyRoutingPolicy": [{"region": "eu-west-1"}]},
            {"latencyRegion": "eu-west-1"},
        ),
        "state": (
            {"geolocationRoutingPolicy": {"country": "US", "subdivision": "CA"}},
            {"geolocation": {"countryCode": "US", "subdivisionCode": "CA"}},
        ),
        "many": ({"multivalueAnswerRoutingPolicy": True}, {"multivalueAnswer": True}),
    }
    common = {"zoneId": "Z1", "type": "A", "records": ["192.0.2.1"], "setIdentifier": "one"}
    originals = [
        managed("route53.Record", key, name=f"{key}.example.com", **common, **theirs)
        for key, (theirs, _) in pairs.items()
    ]
    objects, _ = convert(Person(tmp_path, None, None), originals)
    for key, (_, ours) in pairs.items():
        assert ours.items() <= objects["Record", key]["spec"]["forProvider"].items()
