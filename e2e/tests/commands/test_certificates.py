"""docs/certificates.md, and what the commands make of a Certificate and a listener's order."""

from tests.guide import Guide
from tests.operator.kinds import LOAD_BALANCER
from tests.operator.kinds.acm import CERTIFICATE
from tests.operator.kinds.elb import listener
from tests.operator.manifests import fact, ref, written
from tests.operator.tenant import REGION, merged

SHOP = "shop.example.com"
NEW = {"name": "new"}


def test_the_guide_gets_a_certificate_whose_plans_show_the_record(tenant, person):
    zone = written(tenant, "Zone", "shop", name=SHOP)
    fields = {"domainNames": [SHOP, f"*.{SHOP}"], "validation": {"zoneIdRef": ref(zone)}}
    it = written(tenant, "Certificate", "shop", **fields)
    secure = listener(port=443, protocol="HTTPS", certificateArnRefs=[ref(it)])
    balancer = tenant.draft(LOAD_BALANCER, "shop", listeners=[secure])
    both = [zone.manifest, it.manifest]
    plan = person.plan([*both, balancer.manifest], exits=2)
    assert len(plan.doing("create")) == 3
    certificates = str(plan.changes("LoadBalancer", "shop"))
    assert "Certificate shop, known after apply" in certificates

    values = {
        "kubectl ": f"kubectl -n {tenant.namespace} ",
        "\nspec:\n": f"\nspec:\n  providerConfigRef: {{name: {tenant.config.name}}}\n",
        "\nspec: {": f"\nspec: {{providerConfigRef: {{name: {tenant.config.name}}}, ",
    }
    assert "ISSUED" in Guide("certificates.md", person, values).follow("Request a certificate")
    moved = merged(it.manifest, {"spec": {"forProvider": {"validation": {"zoneIdRef": NEW}}}})
    plan = person.plan([merged(zone.manifest, {"metadata": NEW}), moved], exits=2)
    assert f"a CNAME record for {SHOP}" in plan.changes("Certificate", "shop")["validation"][1]
    plan = person.plan(both, "--destroy", exits=2)
    assert len(plan.doing("delete")) == 2
    assert f".{SHOP} in zone {fact(zone)}" in plan.changes("Certificate", "shop")["validation"][0]


def test_an_import_refers_only_to_the_certificates_after_the_last_arn(tenant, outsider):
    account = tenant.account
    first, last = (tenant.make(CERTIFICATE, name).ready() for name in ("first", "last"))
    # ACM does not list this one, so the import has no object for it.
    hidden = account.client("acm").request_certificate(
        DomainName="n2.example.com", RootHierarchyType="N2_AMAZON_MANAGED"
    )["CertificateArn"]
    account.set_certificate(hidden, "ISSUED")
    orders = {443: [fact(first, "arn"), hidden], 444: [hidden, fact(last, "arn")]}
    listeners = [listener(port=n, protocol="HTTPS", certificateArns=it) for n, it in orders.items()]
    tenant.make(LOAD_BALANCER, listeners=listeners).ready()
    found, _ = outsider.manifests("import", "--region", REGION, "--all")
    [balancer] = [each for each in found if each["kind"] == "LoadBalancer"]
    one, other = balancer["spec"]["forProvider"]["listeners"]
    assert (one["certificateArns"], "certificateArnRefs" in one) == (orders[443], False)
    assert (other["certificateArns"], len(other["certificateArnRefs"])) == ([hidden], 1)
