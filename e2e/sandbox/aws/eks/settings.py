"""A cluster's settings: their rules, and the form in which EKS gives them back."""

from ipaddress import IPv4Network, IPv6Network, ip_network

from sandbox.aws.eks.errors import check, invalid
from sandbox.records import Json

DEFAULT_ENDPOINT = {
    "endpointPublicAccess": True,
    "endpointPrivateAccess": False,
    "publicAccessCidrs": ["0.0.0.0/0"],
}
_LOG_TYPES = ["api", "audit", "authenticator", "controllerManager", "scheduler"]
_PRIVATE = [IPv4Network(each) for each in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")]


def endpoint(present: Json, asked: Json) -> Json:
    result: Json = {key: asked.get(key, present[key]) for key in DEFAULT_ENDPOINT}
    result["publicAccessCidrs"] = sorted(result["publicAccessCidrs"]) or ["0.0.0.0/0"]
    check(
        result["endpointPublicAccess"] or result["endpointPrivateAccess"],
        "Private and public endpoint access cannot both be false",
    )
    for cidr in result["publicAccessCidrs"]:
        message = f"The following CIDRs are not allowed in publicAccessCidrs: [{cidr}]"
        check(not _is_private(_network(cidr)), message)
    return result


def logging(present: Json, asked: Json) -> Json:
    """A type that is not named stays as it is."""
    named = [type_ for setup in asked.get("clusterLogging", []) for type_ in setup.get("types", [])]
    check(len(named) == len(set(named)), "A log type can be named only once")
    enabled = dict.fromkeys(_LOG_TYPES, False)
    for setup in (*present.get("clusterLogging", []), *asked.get("clusterLogging", [])):
        enabled |= dict.fromkeys(setup.get("types", []), setup.get("enabled", False))
    setups = [
        {"types": [type_ for type_ in _LOG_TYPES if enabled[type_] == state], "enabled": state}
        for state in (True, False)
    ]
    return {"clusterLogging": [setup for setup in setups if setup["types"]]}


def service_network(asked: Json, vpc_cidr: str) -> Json:
    vpc, cidr = IPv4Network(vpc_cidr), asked.get("serviceIpv4Cidr")
    if asked.get("ipFamily") == "ipv6":
        check(not cidr, "serviceIpv4Cidr cannot be given when ipFamily is ipv6")
        return {"ipFamily": "ipv6", "serviceIpv6Cidr": "fd12:3456:789a::/108"}
    if cidr:
        network = _network(cidr)
        fits = _is_private(network) and 12 <= network.prefixlen <= 24
        check(fits, "serviceIpv4Cidr must be a private range between /12 and /24")
        check(not vpc.overlaps(IPv4Network(cidr)), "serviceIpv4Cidr overlaps with the VPC's CIDR")
    default = "172.20.0.0/16" if vpc.overlaps(_PRIVATE[0]) else "10.100.0.0/16"
    return {"ipFamily": "ipv4", "serviceIpv4Cidr": cidr or default}


def encryption(asked: list[Json]) -> list[Json]:
    keys = [each.get("provider", {}).get("keyArn", "") for each in asked]
    check(all(key.startswith("arn:") and ":kms:" in key for key in keys), "The keyArn is not valid")
    return [{"resources": ["secrets"], "provider": {"keyArn": key}} for key in keys]


def _network(cidr: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(cidr)
    except ValueError:
        raise invalid(f"The following CIDRs are invalid: [{cidr}]") from None


def _is_private(network: IPv4Network | IPv6Network) -> bool:
    return isinstance(network, IPv4Network) and any(map(network.subnet_of, _PRIVATE))
