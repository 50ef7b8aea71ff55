"""The fields of single kinds in `windlass convert`."""

from tests.commands.crossplane import running
from tests.commands.crossplane.converting import convert, fields
from tests.commands.crossplane.databases import community
from tests.commands.crossplane.running import seen
from tests.commands.crossplane.written import managed, to
from tests.operator.tenant import EXTERNAL_NAME, REGION, merged


def test_a_refresh_may_replace_protected_instances_but_not_pass_them_over(offline):
    def group(choice):
        refresh = [{"preferences": [{"scaleInProtectedInstances": choice}]}]
        return managed(
            "autoscaling.AutoscalingGroup",
            "nodes",
            minSize=1,
            maxSize=2,
            vpcZoneIdentifier=["subnet-0123456789abcdef0"],
            launchTemplate=[{"id": "lt-0123456789abcdef0", "version": "1"}],
            instanceRefresh=refresh,
        )

    objects, _ = convert(offline, [group("Refresh")])
    refresh = fields(objects, "AutoScalingGroup", "nodes")["instanceRefresh"]
    assert refresh == {"scaleInProtectedInstances": "Refresh"}
    assert "scaleInProtectedInstances" in convert(offline, [group("Ignore")], exits=2)[1]


def test_the_tags_of_an_address_go_with_its_gateway(offline):
    gateway = managed("ec2.NATGateway", "nat", subnetId="subnet-0a", allocationIdRef=to("out"))
    address = managed("ec2.EIP", "out", vpc=True, tags={"Name": "out"})
    objects, _ = convert(offline, [gateway, address], "--manage")
    assert fields(objects, "NATGateway", "nat")["addressTags"] == {"Name": "out"}

    # An address that exists keeps its tags and outlives its gateway: Windlass never writes to it.
    address["spec"]["deletionPolicy"] = "Orphan"
    address["metadata"]["annotations"] = {EXTERNAL_NAME: "eipalloc-0a"}
    objects, _ = convert(offline, [gateway, address], "--manage")
    assert set(fields(objects, "NATGateway", "nat")) == {"region", "subnetId", "allocationId"}


def test_what_terraform_implies_is_written_out(offline):
    originals = [
        managed("ec2.SecurityGroup", "new", vpcId="vpc-0123456789abcdef0"),
        seen(
            managed("elbv2.LB", "watched", name="watched", subnets=["subnet-0123456789abcdef0"]),
            internal=True,
            loadBalancerType="network",
        ),
        managed(
            "route53.Record",
            "text",
            zoneId="Z1",
            name="a.example.com",
            type="TXT",
            records=["a\\073b", 'c""d', "e"],
        ),
        managed(
            "ec2.NATGateway", "nat", subnetId="subnet-0123456789abcdef0", allocationIdRef=to("nat")
        ),
        running.live(
            "ec2.EIP", "nat", "eipalloc-0123456789abcdef0", domain="vpc", publicIpv4Pool="amazon"
        ),
    ]
    objects, _ = convert(offline, originals)
    assert fields(objects, "SecurityGroup", "new")["egress"] == []
    assert (
        fields(objects, "LoadBalancer", "watched").items()
        >= {"scheme": "internal", "type": "network"}.items()
    )
    assert fields(objects, "Record", "text")["values"] == ['"a\\073b"', '"c" "d"', "e"]
    assert fields(objects, "NATGateway", "nat")["allocationId"] == "eipalloc-0123456789abcdef0"


def test_a_listener_keeps_its_mutual_tls_token_check_transforms_and_attributes(offline):
    arn = "arn:aws:elasticloadbalancing:eu-west-1:111122223333:truststore/clients/1"
    answer = {"contentType": "text/plain", "statusCode": "200"}
    respond = {"type": "fixed-response", "fixedResponse": answer}
    claims = [{"name": "scope", "format": "string-array", "values": ["read"]}]
    jwt = {"issuer": "https://id.example.com", "jwksEndpoint": "https://id.example.com/keys"}
    rewrite = {"regex": "^/api", "replace": ""}
    verify = {"mode": "verify", "trustStoreArn": arn}
    originals = [
        managed(
            "elbv2.LB",
            "web",
            name="web",
            subnets=["subnet-0a", "subnet-0b"],
            minimumLoadBalancerCapacity={"capacityUnits": 100},
        ),
        managed(
            "elbv2.LBListener",
            "https",
            loadBalancerArnRef=to("web"),
            port=443,
            certificateArn="arn:aws:acm:eu-west-1:111122223333:certificate/1",
            mutualAuthentication=[verify | {"advertiseTrustStoreCaNames": "on"}],
            routingHttpResponseXFrameOptionsHeaderValue="DENY",
            tcpIdleTimeoutSeconds=350,
            tags={"Name": "https"},
            defaultAction=[respond],
        ),
        managed(
            "elbv2.LBListenerRule",
            "api",
            listenerArnRef=to("https"),
            condition=[{"pathPattern": {"values": ["/api/*"]}}],
            action=[
                {"type": "jwt-validation", "jwtValidation": jwt | {"additionalClaim": claims}},
                respond,
            ],
            transform=[{"type": "url-rewrite", "urlRewriteConfig": {"rewrite": rewrite}}],
            tags={"Name": "api"},
        ),
    ]
    balancer = fields(convert(offline, originals)[0], "LoadBalancer", "web")
    [listener] = balancer["listeners"]
    [rule] = listener["rules"]
    assert balancer["minimumCapacityUnits"] == 100
    assert listener["mutualAuthentication"] == verify | {"advertiseTrustStoreCaNames": True}
    assert listener["attributes"] == {"routing.http.response.x_frame_options.header_value": "DENY"}
    assert (listener["tags"], rule["tags"]) == ({"Name": "https"}, {"Name": "api"})
    assert rule["authenticate"] == {"jwt": jwt | {"additionalClaims": claims}}
    assert rule["transforms"] == {"urlRewrite": rewrite}


def test_a_listener_keeps_its_default_certificate(offline):
    ours, other = (f"arn:aws:acm:{REGION}:111122223333:certificate/{n}" for n in (1, 2))
    public = managed("acm.Certificate", "shop", domainName="a.example.com", validationMethod="DNS")
    live = merged(public, {"metadata": {"annotations": {EXTERNAL_NAME: ours}}})
    answer = {"type": "fixed-response", "fixedResponse": {"statusCode": "404"}}
    fixed = {"loadBalancerArnRef": to("web"), "port": 443, "defaultAction": [answer]}
    originals = [
        managed("elbv2.LB", "web", name="web", subnets=["subnet-0a", "subnet-0b"]),
        managed("elbv2.LBListener", "tls", certificateArnRef=to("shop"), **fixed),
        managed("elbv2.LBListenerCertificate", "b", listenerArnRef=to("tls"), certificateArn=other),
    ]
    _, said = convert(offline, [public, *originals], exits=2)
    assert "would become the default" in said

    originals[1]["spec"]["forProvider"]["certificateArn"] = ours
    objects, said = convert(offline, [live, *originals])
    assert fields(objects, "LoadBalancer", "web")["listeners"][0]["certificateArns"] == [
        ours,
        other,
    ]
    assert objects["Certificate", "shop"]["metadata"]["annotations"][EXTERNAL_NAME] == ours
    assert "Add validation" in said


def test_the_community_providers_keys_and_certificates_convert(offline):
    tags = [{"tagKey": "team", "tagValue": "web"}]
    originals = [
        community("kms.Key", "data", enableKeyRotation=True, tags=tags),
        community("kms.Alias", "data", targetKeyIdRef=to("data")),
        community("acm.Certificate", "web", domainName="example.com", validationMethod="DNS"),
    ]
    objects, _ = convert(offline, originals)
    key = {"enableRotation": True, "aliases": ["alias/data"], "tags": {"team": "web"}}
    assert fields(objects, "Key", "data") == {"region": REGION} | key
    assert fields(objects, "Certificate", "web")["domainNames"] == ["example.com"]
