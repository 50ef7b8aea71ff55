"""Ingresses and Services use another namespace's Certificate only with a share."""

from sandbox import eventually, seed
from tests.frontends.ingresses import exposed, host_of
from tests.frontends.targets import BY_IP, nlb
from tests.operator.kinds.acm import CERTIFICATE, authority
from tests.operator.tenant import REGION

HTTPS = {"listen-ports": [{"HTTPS": 443}]}
EVERYBODY = [{"namespaces": {}, "kinds": ["LoadBalancer"]}]


def declare(site, space, name, domain):
    private = {"certificateAuthorityArn": authority(site.account)}
    spec = {"forProvider": {"region": REGION, "domainNames": [domain]} | private}
    head = {"apiVersion": CERTIFICATE.api_version, "kind": "Certificate"}
    it = space.add(head | {"metadata": {"name": name}, "spec": spec}).ready()
    return it, it.status["atProvider"]["arn"]


def attached(site, source, port=443):
    found = site.balancer(source.hostname()).listeners.get(port)
    return found and set(found.certificates)


def test_discovery_skips_what_is_not_shared_and_lets_go_of_what_is_replaced(site):
    platform, team = site.space("platform"), site.space("team")
    wildcard, arn = declare(site, platform, "wildcard", "*.example.com")
    unowned = seed.certificate(site.account, names=[host_of("other")])
    team.app("web")
    ingress, other = (exposed(team, name, HTTPS, service="web") for name in ("web", "other"))
    ingress.warned("FailedBuildModel", arn, "spec.shareWith")
    assert attached(site, other) == {unowned}

    # The tag of an orphan still keeps other namespaces away.
    wildcard.set_spec(deletionPolicy="Orphan").delete().gone()
    site.polls()
    assert (attached(site, other), other.said("Warning")) == ({unowned}, [])
    wildcard.set_spec(deletionPolicy="Delete", shareWith=EVERYBODY).ready()
    assert attached(site, ingress) == {arn}
    eventually(lambda: attached(site, other), equals={unowned, arn})

    # Neither the end of the share nor the deletion takes a host's only certificate away.
    wildcard.set_spec(shareWith=None).ready()
    site.polls()
    assert (attached(site, ingress), attached(site, other)) == ({arn}, {unowned, arn})
    wildcard.delete().wait("Reconciling", reason="InUse")
    eventually(lambda: attached(site, other), equals={unowned})
    assert attached(site, ingress) == {arn}
    _, own = declare(site, team, "own", host_of("web"))
    wildcard.gone()
    assert attached(site, ingress) == {own}


def test_discovery_works_with_an_iam_policy_that_allows_no_reading_of_tags(site):
    space, unowned = site.space(), seed.certificate(site.account, names=[host_of("web")])
    space.app("web")
    with site.account.deny(operation="ListTagsForCertificate") as denied:
        ingress = exposed(space, "web", HTTPS)
        assert (attached(site, ingress), ingress.said("Warning")) == ({unowned}, [])
    assert denied.calls()


def test_an_annotation_names_another_namespaces_certificate_only_with_a_share(site):
    platform, team = site.space("platform"), site.space("team")
    owned, arn = declare(site, platform, "wildcard", "*.example.com")
    team.app("web")
    ingress = exposed(team, "web", {"certificate-arn": arn})
    service = nlb(team, "tls", BY_IP | {"ssl-cert": arn})
    for each in (ingress, service):
        each.warned(None, f"Certificate {platform.namespace}/wildcard", "spec.shareWith")
    assert site.account.writes(operation="CreateListener") == []
    owned.set_spec(shareWith=EVERYBODY)
    eventually(
        lambda: (attached(site, ingress), attached(site, service, 80)), equals=({arn}, {arn})
    )
