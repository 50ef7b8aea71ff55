"""Mends of moto's ACM. "The model" is ACM's service model in botocore, with its documentation."""

import re
from datetime import UTC
from typing import Any

from cryptography.hazmat.primitives.asymmetric import ec

from sandbox.aws import reproducible
from sandbox.aws.messages import require
from sandbox.aws.moto_bridge import ask, backends
from sandbox.aws.route53.state import Key, dns
from sandbox.aws.world import Invocation
from sandbox.records import Json

_CURVES = {"EC_prime256v1": ec.SECP256R1(), "EC_secp384r1": ec.SECP384R1()}
_LISTED_BY_DEFAULT = ["RSA_1024", "RSA_2048"]
_NEVER_ISSUED = ("PENDING_VALIDATION", "VALIDATION_TIMED_OUT", "FAILED")
_NAMES_IN_A_SUMMARY = 100
_LONGEST_COMMON_NAME = 64


def request_certificate(call: Invocation) -> Json:
    params, members = call.params, call.operation.model.input_shape.members
    # The model: the patterns of the names and the token, and the length of the common name.
    names = [params["DomainName"], *params.get("SubjectAlternativeNames", [])]
    texts = [("DomainName", name) for name in names]
    for member, text in [*texts, ("IdempotencyToken", params.get("IdempotencyToken", "none"))]:
        fits = re.fullmatch(members[member].metadata["pattern"], text)
        require(fits, f"'{text}' is not a valid {member}", "ValidationException")
    is_short = len(names[0]) <= _LONGEST_COMMON_NAME
    require(is_short, "The first domain name is too long", "InvalidParameterException")

    reply = ask(call)
    held = _held(call)[reply["CertificateArn"]]
    # The model: a request chooses its key and its root. moto drops both.
    if curve := _CURVES.get(params.get("KeyAlgorithm", "")):
        held._key = ec.generate_private_key(curve)
    held.root = params.get("RootHierarchyType")
    # moto issues after a minute, whatever DNS says. `_validate` takes the place of that.
    held.check = lambda: None
    return reply


def import_certificate(call: Invocation) -> Json:
    """The model: a reimport takes no tags. The user guide, "Reimport a certificate": they stay."""
    before = _held(call).get(call.params.get("CertificateArn", ""))
    message = "Tagging is not permitted on re-import"
    require(not (before and "Tags" in call.params), message, "ValidationException")
    reply = ask(call)
    if before:
        _held(call)[before.arn].tags = before.tags
    return reply


def describe_certificate(call: Invocation) -> Json:
    _validate(call)
    found = ask(call)["Certificate"]
    # The model: the details of a new certificate take several seconds to show.
    held = _held(call)[found["CertificateArn"]]
    if _is_new(call, held) and held.status == "PENDING_VALIDATION":
        for option in found["DomainValidationOptions"]:
            del option["ResourceRecord"]
    return {"Certificate": _spelt(found) | {"InUseBy": _users(call, held.arn)}}


def list_certificates(call: Invocation) -> Json:
    """The model: other key types and Amazon N2 roots are listed only on request.

    It also gives a summary the first 100 names, which moto leaves out.
    """
    _validate(call)
    call.params.setdefault("Includes", {}).setdefault("keyTypes", _LISTED_BY_DEFAULT)
    roots, summaries = call.params.get("RootHierarchyTypes") or [None], []
    for summary in ask(call)["CertificateSummaryList"]:
        held = _held(call)[summary["CertificateArn"]]
        more = {
            "SubjectAlternativeNameSummaries": held.sans[:_NAMES_IN_A_SUMMARY],
            "HasAdditionalSubjectAlternativeNames": len(held.sans) > _NAMES_IN_A_SUMMARY,
            "InUse": bool(_users(call, held.arn)),
        }
        if getattr(held, "root", None) in roots:
            summaries.append(_spelt(summary) | more)
    return {"CertificateSummaryList": summaries}


def delete_certificate(call: Invocation) -> Json:
    """The model: a certificate that is in use cannot be deleted."""
    arn = call.params["CertificateArn"]
    require(not _users(call, arn), f"{arn} is in use", "ResourceInUseException")
    return ask(call)


def check_attachable(call: Invocation, arn: str) -> None:
    """As ELB does before it gives a listener a certificate."""
    known = _held(call)
    require(arn in known, f"Certificate '{arn}' not found", "CertificateNotFound")
    message = (
        f"The certificate '{arn}' must have a fully-qualified domain name, "
        "a supported signature, and a supported key size"
    )
    require(known[arn].status not in _NEVER_ISSUED, message, "UnsupportedCertificate")


def change(arn: str, status: str, more_names: list[str]) -> None:
    region, account = arn.split(":")[3:5]
    held = backends("acm")[account][region].get_certificate(arn)
    held.status = status
    held.sans += more_names


def _held(call: Invocation) -> dict[str, Any]:
    """moto's certificates by ARN. ELB's calls use it too."""
    found: dict[str, Any] = backends("acm")[call.account][call.region]._certificates
    return found


def _validate(call: Invocation) -> None:
    """The user guide, "DNS validation": ACM issues once public DNS has every name's record."""
    for held in _held(call).values():
        if held.status == "PENDING_VALIDATION" and not _is_new(call, held):
            options = held.describe()["Certificate"]["DomainValidationOptions"]
            if all(_is_in_public_zone(call, option["ResourceRecord"]) for option in options):
                held.status = "ISSUED"


def _is_new(call: Invocation, held: Any) -> bool:
    age = reproducible.now() - held.created_at.replace(tzinfo=UTC)
    return bool(age.total_seconds() < call.settings["provisioning_seconds"])


def _is_in_public_zone(call: Invocation, record: Json) -> bool:
    found = (zone.records.get(Key.of(record)) for zone in dns(call).zones.values() if not zone.vpcs)
    values = [value["Value"] for each in found if each for value in each.get("ResourceRecords", [])]
    return record["Value"].rstrip(".") in [value.rstrip(".") for value in values]


def _spelt(found: Json) -> Json:
    """ACM answers RSA-2048, as in the AWS CLI manual's example of describe-certificate."""
    return found | {"KeyAlgorithm": found["KeyAlgorithm"].replace("_", "-")}


def _users(call: Invocation, arn: str) -> list[str]:
    """moto knows nothing of the stand-in's load balancers."""
    using = {
        listener.balancer.arn
        for listener in call.elb.listeners.values()
        if arn in listener.extra_certificates
        or {"CertificateArn": arn} in listener.fields.get("Certificates", [])
    }
    return sorted(using)
