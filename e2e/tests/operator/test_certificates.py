"""Certificate: its validation records, its import from a Secret, and its use by listeners."""

import pytest

from sandbox import eventually, seed
from tests.operator.event_queues import EventQueues
from tests.operator.kinds import LOAD_BALANCER
from tests.operator.kinds.acm import CERTIFICATE, described, issued_elsewhere, listed
from tests.operator.kinds.elb import Balancer, listener
from tests.operator.kinds.route53 import change, make_zone, record_set, records, values_of
from tests.operator.manifests import come_up, fact, go_together, ref, written
from tests.operator.tenant import REGION, Tenant

SHOP = "shop.example.com"


def certificate(tenant, name, *names, zone=None, **more):
    validation = {"validation": {"zoneId": zone}} if zone else {}
    return written(tenant, "Certificate", name, domainNames=[*names], **validation, **more)


def cnames(account, zone):
    return {it["Name"]: values_of(it) for it in records(account, zone) if it["Type"] == "CNAME"}


def asked_for(it):
    found = eventually(lambda: it.status.get("atProvider", {}).get("validationRecords"))
    return {each["name"]: [each["value"]] for each in found}


def test_a_shared_record_is_repaired_and_stays_until_the_last_certificate_has_gone(tenant):
    account = tenant.account
    EventQueues(tenant, by_hand=True)
    zone = written(tenant, "Zone", "shop", name=SHOP)
    in_zone = {"validation": {"zoneIdRef": ref(zone)}}
    first = certificate(tenant, "first", SHOP, f"*.{SHOP}", **in_zone)
    second = certificate(tenant, "second", f"*.{SHOP}", f"api.{SHOP}", **in_zone)
    come_up(first, second, zone)
    assert (len(asked_for(first)), cnames(account, fact(zone))) == (1, asked_for(second))
    assert (first.status.get("lastRepair"), first.warnings(), second.warnings()) == (None, [], [])

    # Nothing is polled, so only Route 53's event can cause the repair.
    [name] = asked_for(second).keys() - asked_for(first).keys()
    change(account, fact(zone), "UPSERT", record_set(name[:-1], "CNAME", "wrong.example.org"))
    assert second.repaired("validation")["actual"].endswith("wrong.example.org")
    assert cnames(account, fact(zone)) == asked_for(second)

    # A certificate that Windlass does not manage, in another region, of a sort that lists hide.
    foreign = seed.certificate(account, "us-east-1", names=[f"api.{SHOP}"], key="EC_prime256v1")
    second.delete().gone()
    assert cnames(account, fact(zone)).keys() == {name, *asked_for(first)}

    account.client("acm", "us-east-1").delete_certificate(CertificateArn=foreign)
    third = certificate(tenant, "third", f"api.{SHOP}", SHOP, **in_zone).apply().ready()
    go_together(first, third, zone)
    assert listed(account) == []


def test_a_record_stays_for_a_certificate_that_acm_lists_only_on_request(tenant):
    account, zone = tenant.account, make_zone(tenant.account, SHOP)
    it = certificate(tenant, "shop", SHOP, zone=zone).apply().ready()
    acm, wanted, mark = account.client("acm"), asked_for(it), account.mark()
    acm.request_certificate(DomainName=SHOP, RootHierarchyType="N2_SFG2_AMAZON_MANAGED")
    it.delete().gone()
    assert cnames(account, zone) == wanted

    # A newer botocore fails here if ACM has gained a sort that the search does not ask for.
    sent = str([call.params for call in account.calls(mark, operation="ListCertificates")])
    filters = ("KeyAlgorithm", "CertificateKeyPairOrigin", "RootHierarchyType")
    sorts = [sort for name in filters for sort in acm.meta.service_model.shape_for(name).enum]
    assert [sort for sort in sorts if repr(sort) not in sent] == []


FOR_CERTIFICATES = [{"namespaces": {}, "kinds": ["Certificate"]}]


def test_a_name_in_another_namespaces_zone_needs_a_share_or_a_delegation(cluster, tenant):
    account = tenant.account
    zone = written(tenant, "Zone", "all", name="example.com")
    come_up(zone, certificate(tenant, "shop", SHOP, validation={"zoneIdRef": ref(zone)}))
    with Tenant(cluster, account) as team:
        # A closer zone of its own gives a team no right to the name.
        own = written(team, "Zone", "own", name=SHOP).apply().ready()
        same = certificate(team, "same", f"*.{SHOP}").apply()
        same.stalled("NotShared", saying=f"Zone {tenant.namespace}/all")
        assert len(listed(account)) == 1

        zone.set_spec(shareWith=FOR_CERTIFICATES)
        same.ready()
        zone.set_spec(shareWith=[])
        same.passes(1)
        same.event("NotShared", saying=f"{SHOP} is in zone {fact(zone)}", type_="Warning")
        same.ready()

        change(account, fact(zone), "CREATE", record_set(SHOP, "NS", *fact(own, "nameServers")))
        certificate(team, "delegated", f"a.{SHOP}", zone=fact(own)).apply().ready()


def test_a_name_outside_all_zones_belongs_to_its_first_certificate(cluster, tenant):
    account = tenant.account
    first = certificate(tenant, "first", SHOP).apply()
    asked_for(first)
    with Tenant(cluster, account) as team:
        written(team, "Zone", "own", name=SHOP).apply().ready()
        second = certificate(team, "second", SHOP, region="us-east-1").apply()
        second.stalled("NotShared", saying=f"Certificate {tenant.namespace}/first")
        assert listed(account, "us-east-1") == []
        first.set_spec(shareWith=FOR_CERTIFICATES)
        asked_for(second)


def test_a_region_that_cannot_be_searched_keeps_the_record(tenant):
    account, zone = tenant.account, make_zone(tenant.account, SHOP)
    it = certificate(tenant, "shop", SHOP, zone=zone).apply().ready()
    wanted = asked_for(it)
    with account.deny(service="acm", region="eu-west-3"):
        it.delete().gone()
    assert (listed(account), cnames(account, zone)) == ([], wanted)


def test_without_validation_the_status_has_the_records_and_those_of_others_are_left_alone(tenant):
    account, zone = tenant.account, make_zone(tenant.account, "example.com")
    it = certificate(tenant, "shop", SHOP, "www.example.com").apply()
    it.wait("Reconciling", reason="Provisioning", saying="status.atProvider.validationRecords")
    (by_hand, [value]), (by_object, values) = sorted(asked_for(it).items())
    assert ("issuedArn" in it.status["atProvider"], records(account, zone)) == (False, [])

    fields = {"zoneId": zone, "name": by_object, "type": "CNAME", "values": values}
    written(tenant, "Record", "proof", **fields).apply().ready()
    change(account, zone, "CREATE", record_set(by_hand[:-1], "CNAME", "other.example.org"))
    mark = account.mark()
    it.declare(validation={"zoneId": zone}).stalled("Conflict", saying=by_hand[:-1])
    change(account, zone, "UPSERT", record_set(by_hand[:-1], "CNAME", value))
    it.passes(1)
    it.ready().delete().gone()
    assert [call.operation for call in account.writes(mark)] == ["DeleteCertificate"]


def test_names_go_to_their_zones_and_nothing_is_requested_for_a_name_that_has_none(tenant):
    account = tenant.account
    parent, child, other = (make_zone(account, it) for it in ("example.com", SHOP, "example.org"))
    vpc = {"VPCRegion": REGION, "VPCId": seed.default_vpc(account)}
    private = make_zone(account, "example.org", VPC=vpc)
    it = certificate(tenant, "shop", "example.com", f"a.{SHOP}", "example.org", zone=parent).apply()
    it.stalled("InvalidSpec", saying="example.org is outside example.com")
    for zone, saying in ((private, "is private"), ("Z0", "has no zone Z0")):
        it.declare(validation={"zoneId": parent, "additionalZoneIds": [zone]})
        it.stalled("InvalidSpec", saying=saying)
    assert account.writes() == []

    it.declare(validation={"zoneId": parent, "additionalZoneIds": [child, other]}).ready()
    placed = [[n.partition(".")[2] for n in cnames(account, z)] for z in (parent, child, other)]
    assert placed == [["example.com."], [f"a.{SHOP}."], ["example.org."]]
    it.declare(domainNames=["example.org", f"a.{SHOP}", "example.com"]).ready()
    with pytest.raises(Exception, match="declare a second object"):
        it.declare(domainNames=["example.com"])


def test_a_certificate_is_imported_from_a_secret_and_follows_it(tenant, operator):
    acm, keys = tenant.account.client("acm"), []

    def put():
        leaf, chain, key = issued_elsewhere(SHOP)
        tls = {"tls.crt": leaf + chain, "tls.key": key}
        tenant.api.put_secret(tenant.namespace, "tls", **tls)
        keys.append(key.decode().splitlines()[1])
        return leaf.decode()

    def held():
        return acm.get_certificate(CertificateArn=arn)["Certificate"]

    first = put()
    it = written(tenant, "Certificate", "shop", importFrom={"secretRef": {"name": "tls"}})
    arn = fact(it.apply().ready(), "issuedArn")
    assert held() == first
    eventually(held, equals=put())
    it.ready().passes(1)
    assert len(tenant.account.writes(operation="ImportCertificate")) == 2
    assert [key for key in keys if key in f"{it.get()} {it.events()} {operator.log()}"] == []
    tenant.api.put_secret(tenant.namespace, "tls", **{"tls.crt": "none", "tls.key": "none"})
    it.stalled("InvalidSecret", saying="no certificate in PEM")
    it.delete().stalled("DeletionProtected", saying="forceDestroy: true")


def serving(account, it, port=443):
    """The default certificate, and the others."""
    balancer = Balancer(account, it.name)
    found = balancer.elb.describe_listeners(LoadBalancerArn=balancer.arn)["Listeners"]
    arns = [each["ListenerArn"] for each in found if each["Port"] == port]
    if not arns:
        return None
    all_ = balancer.elb.describe_listener_certificates(ListenerArn=arns[0])["Certificates"]
    [default] = {each["CertificateArn"] for each in all_ if each["IsDefault"]}
    return default, {each["CertificateArn"] for each in all_} - {default}


def https(*references, port=443, **more):
    return listener(port=port, protocol="HTTPS", certificateArnRefs=[*references], **more)


def test_a_listener_keeps_its_certificates_until_their_replacement_is_issued(tenant):
    account = tenant.account
    old, extra = (tenant.make(CERTIFICATE, name) for name in ("old", "extra"))
    it = tenant.make(LOAD_BALANCER, listeners=[https(ref(old), ref(extra))]).ready()
    before = fact(old, "arn"), {fact(extra, "arn")}
    assert serving(account, it) == before

    new, mark = certificate(tenant, "new", SHOP).apply(), account.mark()
    it.declare(listeners=[https(ref(extra), ref(new)), https(ref(new), port=8443)])
    old.delete().wait("Reconciling", reason="InUse")
    new.wait("Reconciling", saying="waiting for ACM to validate")
    account.set_certificate(fact(new, "arn"), "VALIDATION_TIMED_OUT")
    new.stalled("Failed", saying="72 hours")
    it.passes(1)
    it.wait("Reconciling", reason="ReferenceNotReady", saying="Certificate new")
    assert account.writes(mark, service="elbv2") == []

    account.set_certificate(fact(new, "arn"), "ISSUED")
    new.passes(1)
    old.gone()
    assert serving(account, it.ready()) == (fact(extra, "arn"), {fact(new, "arn")})
    assert serving(account, it, 8443) == (fact(new, "arn"), set())

    # A user that no object stands for holds up the deletion too.
    it.set_spec(deletionPolicy="Orphan").delete().gone()
    [user] = described(account, fact(new, "arn"))["InUseBy"]
    new.delete().wait("Reconciling", reason="InUse", saying=user)


def test_a_new_listener_takes_another_namespaces_certificate_only_with_a_share(cluster, tenant):
    owned = tenant.make(CERTIFICATE).ready()
    with Tenant(cluster, tenant.account) as team:
        it = team.make(LOAD_BALANCER).ready()
        team.config.set_spec(allow={"unmanagedParents": False}).ready()
        arn, unowned = fact(owned, "arn"), seed.certificate(tenant.account)
        it.declare(
            listeners=[https(certificateArns=[arn]), https(port=1, certificateArns=[unowned])]
        )
        it.stalled("NotShared", saying=f"Certificate {tenant.namespace}/{owned.name}")
        assert [serving(tenant.account, it, port) for port in (443, 1)] == [None, (unowned, set())]
        owned.set_spec(shareWith=[{"namespaces": {}, "kinds": ["LoadBalancer"]}])
        assert serving(tenant.account, it.ready()) == (arn, set())


def test_kubectl_leaves_the_short_names_to_cert_manager(tenant, tmp_path):
    ours = tenant.make(CERTIFICATE, "shop")
    name, anything = "certificates.cert-manager.io", {"openAPIV3Schema": {"type": "object"}}
    theirs = {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": name},
        "spec": {
            "group": "cert-manager.io",
            "scope": "Namespaced",
            "names": {"kind": "Certificate", "plural": "certificates", "singular": "certificate"},
            # With our version, the group that sorts first wins a tie, and that is ours.
            "versions": [{"name": "v1beta1", "served": True, "storage": True, "schema": anything}],
        },
    }

    def found(word):
        options = ("-n", tenant.namespace, "-o", "name", f"--cache-dir={tmp_path}")
        return tenant.cluster.kubectl("get", word, ours.name, *options).stdout.strip()

    tenant.api.apply(theirs)
    try:
        eventually(lambda: tenant.api.serves("Certificate.cert-manager.io"))
        place = {"name": ours.name, "namespace": tenant.namespace}
        head = {"apiVersion": "cert-manager.io/v1beta1", "kind": "Certificate"}
        tenant.api.create(head | {"metadata": place})
        for word in ("certificates", "certificate", "Certificate"):
            assert found(word) == "certificate.cert-manager.io/shop"
        for word in ("acmcertificates", "acmcertificate", "certificate.acm.aws.windlass.dev"):
            assert found(word) == "certificate.acm.aws.windlass.dev/shop"
    finally:
        tenant.api.delete("CustomResourceDefinition", name)
