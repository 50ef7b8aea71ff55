"""Certificate. The least one comes from a private CA, which issues at once."""

from functools import cache
from typing import ClassVar

import trustme

from tests.operator.kinds.base import TAG_QUOTAS, Kind, Listing, without
from tests.operator.kinds.route53 import change, make_zone, records, values_of
from tests.operator.tenant import REGION

DOMAIN = "seed-certificates.example.com"
EVERY_KEY = {"Includes": {"keyTypes": ["RSA_2048", "EC_prime256v1", "EC_secp384r1"]}}


@cache
def seeded_zone(account):
    return make_zone(account, DOMAIN)


def authority(account):
    return f"arn:aws:acm-pca:{REGION}:{account.id}:certificate-authority/seed"


def listed(account, region=REGION):
    pages = account.client("acm", region).get_paginator("list_certificates").paginate(**EVERY_KEY)
    return [each for page in pages for each in page["CertificateSummaryList"]]


def described(account, arn):
    acm = account.client("acm", arn.split(":")[3])
    return acm.describe_certificate(CertificateArn=arn)["Certificate"]


def issued_elsewhere(name):
    """A certificate, its chain and its key, in PEM."""
    ca = trustme.CA()
    leaf = ca.issue_cert(name)
    return [each.bytes() for each in (leaf.cert_chain_pems[0], ca.cert_pem, leaf.private_key_pem)]


class Certificate(Kind):
    kind, api_version, naming = "Certificate", "acm.aws.windlass.dev/v1beta1", "assigned"
    first_read, search_read = "DescribeCertificate", "ListCertificates"
    create_call, delete_call = "RequestCertificate", "DeleteCertificate"
    not_found = ("ResourceNotFoundException", 400)
    listings = (
        Listing(
            "Certificate",
            "acm",
            "list_certificates",
            "CertificateSummaryList[].CertificateArn",
            EVERY_KEY,
        ),
    )
    holds_data = True
    nothing_to_lose = "only its tags can be edited, and an import takes the whole certificate"
    quotas: ClassVar = TAG_QUOTAS | {"domainNames": 100, "domainNames.0": 253}
    # No other field of a requested certificate can change. test_certificates.py has the records.
    fields: ClassVar = {}

    def least(self, account, name):
        private = {"certificateAuthorityArn": authority(account)}
        return {"region": REGION, "domainNames": [f"{name}.{DOMAIN}"]} | private

    def rich(self, account, name):
        return {
            "region": REGION,
            "domainNames": [f"{name}.{DOMAIN}", f"*.{name}.{DOMAIN}"],
            "validation": {"zoneId": seeded_zone(account)},
            "keyAlgorithm": "EC_prime256v1",
            "exportable": True,
            "tags": {"team": "platform"},
        }

    def edit(self, account, name):
        return {"tags": {"team": "shop"}}

    def external_name(self, account, name):
        domain = f"{name}.{DOMAIN}"
        [found] = [it["CertificateArn"] for it in listed(account) if it["DomainName"] == domain]
        return found

    def inventory(self, account):
        """A validation record counts only when it is left over."""
        domains = [it["DomainName"] for it in listed(account) if it["DomainName"].endswith(DOMAIN)]
        names = [domain.removesuffix(f".{DOMAIN}") for domain in domains]
        found = [each["Name"] for each in records(account, seeded_zone(account))]
        strays = [it for it in found if it.removesuffix(f".{DOMAIN}.").split(".")[-1] not in names]
        return sorted(names + strays)

    def records(self, account, name):
        found = records(account, seeded_zone(account))
        return [each for each in found if each["Name"].endswith(f".{name}.{DOMAIN}.")]

    def snapshot(self, account, name):
        found = described(account, self.external_name(account, name))
        cnames = [values_of(it) for it in self.records(account, name) if it["Type"] == "CNAME"]
        return {key: found[key] for key in ("Status", "Type", "KeyAlgorithm", "Options")} | {
            "names": sorted(it.replace(name, "NAME") for it in found["SubjectAlternativeNames"]),
            "records": cnames,
            "tags": self.user_tags(account, name),
        }

    def tags(self, account, name):
        arn = self.external_name(account, name)
        found = account.client("acm").list_tags_for_certificate(CertificateArn=arn)["Tags"]
        return {tag["Key"]: tag.get("Value", "") for tag in found}

    def set_tags(self, account, name, tags):
        acm, arn = account.client("acm"), self.external_name(account, name)
        present = self.tags(account, name)
        if gone := [{"Key": k} for k in without(present, *tags) if not k.startswith("aws:")]:
            acm.remove_tags_from_certificate(CertificateArn=arn, Tags=gone)
        if new := [{"Key": k, "Value": v} for k, v in tags.items() if present.get(k) != v]:
            acm.add_tags_to_certificate(CertificateArn=arn, Tags=new)

    def plant_reserved_tags(self, account, name):
        account.plant_tags(self.external_name(account, name), planted := {"aws:stack": "s"})
        return planted

    def create(self, account, name):
        account.client("acm").request_certificate(
            DomainName=f"{name}.{DOMAIN}", CertificateAuthorityArn=authority(account)
        )

    def race(self, account, call):
        account.client("acm").request_certificate(
            **without(call.params, "Tags", "IdempotencyToken")
        )

    def destroy(self, account, name):
        account.client("acm").delete_certificate(CertificateArn=self.external_name(account, name))
        change(account, seeded_zone(account), "DELETE", *self.records(account, name))

    def add_data(self, account, it):
        """Only an imported certificate holds data. moto lets any certificate become one."""
        certificate, chain, key = issued_elsewhere(f"{it.name}.{DOMAIN}")
        account.client("acm").import_certificate(
            CertificateArn=it.status["externalName"],
            Certificate=certificate,
            CertificateChain=chain,
            PrivateKey=key,
        )


CERTIFICATE = Certificate()
