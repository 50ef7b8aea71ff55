"""What the networking controllers look up: certificates, web ACLs, interfaces and subnets."""

from sandbox import seed
from tests.gateway.support import refused
from tests.operator.kinds.acm import described
from tests.operator.kinds.route53 import change, make_zone, record_set


def test_certificates_are_listed_by_status_and_only_rsa_ones_by_default(account):
    acm = account.client("acm")
    names = [f"n{number}.example.com" for number in range(101)]
    rsa = seed.certificate(account, names=names)
    curve = seed.certificate(account, key="EC_prime256v1")
    expired = seed.certificate(account, status="EXPIRED")
    account.configure(page_size=1)

    def listed(**filters):
        found = acm.get_paginator("list_certificates").paginate(**filters).build_full_result()
        return {each["CertificateArn"]: each for each in found["CertificateSummaryList"]}

    assert listed().keys() == {rsa, expired}
    both = {"keyTypes": ["RSA_2048", "EC_prime256v1"]}
    issued = listed(CertificateStatuses=["ISSUED"], Includes=both)
    assert issued.keys() == {rsa, curve}
    assert issued[rsa]["SubjectAlternativeNameSummaries"] == names[:100]
    assert issued[rsa]["HasAdditionalSubjectAlternativeNames"]
    assert described(account, rsa)["SubjectAlternativeNames"] == names


def test_a_certificate_is_issued_only_once_a_public_zone_has_its_record(account):
    acm = account.client("acm")
    account.configure(provisioning_seconds=600)
    arn = acm.request_certificate(DomainName="*.example.com")["CertificateArn"]
    assert "ResourceRecord" not in described(account, arn)["DomainValidationOptions"][0]
    account.configure(provisioning_seconds=0)
    record = described(account, arn)["DomainValidationOptions"][0]["ResourceRecord"]
    private = {"VPC": {"VPCRegion": "ap-northeast-2", "VPCId": seed.default_vpc(account)}}
    for options, value, status in (
        (private, record["Value"], "PENDING_VALIDATION"),
        ({}, "wrong.example.org", "PENDING_VALIDATION"),
        ({}, record["Value"], "ISSUED"),
    ):
        zone = make_zone(account, "example.com", **options)
        change(account, zone, "CREATE", record_set(record["Name"][:-1], "CNAME", value))
        assert described(account, arn)["Status"] == status


def test_a_listener_takes_an_issued_certificate_and_keeps_it_in_use(account, make):
    balancer, arn = make.balancer(), seed.certificate(account, status="PENDING_VALIDATION")
    secure = {"Protocol": "HTTPS", "Certificates": [{"CertificateArn": arn}]}
    with refused("UnsupportedCertificate"):
        make.listener(balancer, **secure)
    account.set_certificate(arn, "ISSUED")
    make.listener(balancer, **secure)
    with refused("ResourceInUseException"):
        account.client("acm").delete_certificate(CertificateArn=arn)


def test_web_acls_come_in_pages_that_end_with_an_empty_one(account):
    waf, made = account.client("wafv2"), [seed.web_acl(account) for _ in range(2)]
    pages, more = [], {}
    for _ in range(3):
        reply = waf.list_web_acls(Scope="REGIONAL", Limit=1, **more)
        pages.append([each["ARN"] for each in reply["WebACLs"]])
        more = {"NextMarker": reply.get("NextMarker")}
    assert (pages, more) == ([made[:1], made[1:], []], {"NextMarker": None})


def test_an_interface_is_found_by_instance_and_address_but_not_by_one_in_a_prefix(account):
    ec2, instance = account.client("ec2"), seed.instance(account)

    def found(name, *values):
        filters = [{"Name": name, "Values": list(values)}]
        return ec2.describe_network_interfaces(Filters=filters)["NetworkInterfaces"]

    [interface] = found("attachment.instance-id", instance)
    on = {"NetworkInterfaceId": interface["NetworkInterfaceId"]}
    ec2.assign_private_ip_addresses(**on, PrivateIpAddresses=["172.31.1.10"])
    ec2.assign_private_ip_addresses(**on, Ipv4Prefixes=["172.31.2.16/28"])
    [holder] = found("addresses.private-ip-address", "172.31.1.10")
    assert holder["Attachment"]["InstanceId"] == instance
    assert holder["Ipv4Prefixes"] == [{"Ipv4Prefix": "172.31.2.16/28"}]
    assert found("addresses.private-ip-address", "172.31.2.17") == []
    with refused("InvalidParameterValue"):
        ec2.assign_private_ip_addresses(**on, PrivateIpAddresses=["10.0.0.1"])
    with refused("FilterLimitExceeded"):
        found("addresses.private-ip-address", *(f"172.31.3.{last}" for last in range(201)))


def test_a_load_balancer_needs_eight_free_addresses_in_each_subnet(account, make):
    account.configure(free_addresses={make.subnets[0]: 7})
    assert seed.default_subnets(account)[0]["AvailableIpAddressCount"] == 7
    with refused("InvalidSubnet"):
        make.balancer()
    account.configure(free_addresses={make.subnets[0]: 8})
    make.balancer()
