"""`windlass convert`."""

import json
import re

import pytest
import yaml

from sandbox.paths import REPOSITORY
from tests.commands.crossplane import running, written
from tests.commands.crossplane.databases import community, databases
from tests.commands.crossplane.written import managed, to
from tests.corpus import folder
from tests.operator.kinds import BY_NAME
from tests.operator.manifests import all_ready
from tests.operator.tenant import EXTERNAL_NAME, REGION, Object, merged, unique


def convert(person, manifests, *arguments, exits=0):
    """The objects by kind and name, and standard error."""
    file = person.save(manifests, "in.yaml")
    found, said = person.manifests("convert", "-f", file, *arguments, exits=exits)
    return {(each["kind"], each["metadata"]["name"]): each for each in found}, said


def fields(objects, kind, name):
    return objects[kind, name]["spec"]["forProvider"]


def namespaced(manifest, namespace):
    version = manifest["apiVersion"].replace(".upbound.io/v1beta2", ".m.upbound.io/v1beta1")
    return merged(manifest, {"apiVersion": version, "metadata": {"namespace": namespace}})


@pytest.mark.timeout(300)
def test_every_kind_converts_whole_and_comes_up(tenant, offline):
    config = {"spec": {"providerConfigRef": to(tenant.config.name)}}
    originals = [merged(each, config) for each in written.everything(unique()) + databases()]
    objects, _ = convert(offline, originals, "-n", tenant.namespace, "--manage")
    assert {kind for kind, _ in objects} == {k for k, it in BY_NAME.items() if it.has_converter}
    assert (
        convert(offline, [namespaced(each, tenant.namespace) for each in originals], "--manage")[0]
        == objects
    )
    for each in objects.values():
        Object(tenant, each).apply()
    all_ready(tenant)


def test_companions_are_folded_into_their_parents(offline):
    objects, _ = convert(offline, written.everything("site"))
    assert fields(objects, "RouteTable", "out") == {
        "region": REGION,
        "vpcIdRef": to("main"),
        "subnetIdRefs": [to("a"), to("c")],
        "routes": [
            {
                "destination": "::/0",
                "targetRef": {"kind": "EgressOnlyInternetGateway"} | to("main"),
            },
            {"destination": "0.0.0.0/0", "targetRef": to("main")},
            {"destination": "192.0.2.0/24", "targetRef": {"kind": "NATGateway", "name": "main"}},
        ],
    }
    role = fields(objects, "Role", "node")
    assert (role["policyArnRefs"], role["policyArns"]) == (
        [to("read")],
        [written.AWS_POLICY + "AmazonEKSWorkerNodePolicy"],
    )
    assert role["inlinePolicies"] == [{"name": "inline", "policy": written.READING}]

    bucket = fields(objects, "Bucket", "site")
    assert bucket["lifecycleRules"][0]["filter"] == {"prefix": "tmp/", "tags": {"a": "b"}}
    assert sorted(bucket["publicAccessBlock"].values()) == [False, False, False, True]

    balancer = fields(objects, "LoadBalancer", "web")
    assert objects["LoadBalancer", "web"]["metadata"]["annotations"] == {EXTERNAL_NAME: "web-lb"}
    assert (balancer["scheme"], balancer["attributes"]) == (
        "internet-facing",
        {"idle_timeout.timeout_seconds": "120"},
    )
    assert [rule["action"] for rule in balancer["listeners"][0]["rules"]] == [
        {"redirect": {"path": "/new", "statusCode": 301}},
        {"forward": {"targetGroups": [to("app")]}},
    ]
    [group] = balancer["targetGroups"]
    assert (group["externalName"], group["targets"]) == ("app-tg", [{"id": "10.0.0.10"}])
    assert group["attributes"]["stickiness.lb_cookie.duration_seconds"] == "60"

    ends = [fields(objects, "SecurityGroupRule", name) for name in ("ssh", "ssh-2", "ssh-3")]
    assert [end.get("cidrBlock") or end["peerRef"] for end in ends] == [
        "10.0.0.0/24",
        "10.0.1.0/24",
        to("web"),
    ]
    assert fields(objects, "Record", "www")["name"] == "www.example.com"
    assert fields(objects, "NodeGroup", "general")["scalingConfig"] == {
        "minSize": 1,
        "maxSize": 3,
        "initialSize": 2,
    }
    assert fields(objects, "LaunchTemplate", "spare")["userData"] == "#!/bin/sh\n"


def test_what_crossplane_filled_in_is_left_out_and_external_names_are_kept(offline, account):
    name = unique()
    items = running.bucket(account, name) + running.role(account) + running.network(account)
    objects, said = convert(
        offline, yaml.safe_dump({"apiVersion": "v1", "kind": "List", "items": items})
    )
    assert said == ""
    assert objects["Bucket", "site"]["metadata"] == {
        "name": "site",
        "annotations": {EXTERNAL_NAME: name},
    }
    assert set(fields(objects, "Bucket", "site")) == {"region", "tags", "versioning", "policy"}
    assert fields(objects, "Bucket", "site")["tags"] == {"team": "web"}
    assert set(fields(objects, "Role", "node")) == {"assumeRolePolicy", "policyArns"}
    assert fields(objects, "VPC", "main") == {"region": REGION, "cidrBlock": "10.0.0.0/16"}
    assert objects["VPC", "main"]["metadata"]["annotations"][EXTERNAL_NAME].startswith("vpc-")
    assert fields(objects, "Subnet", "a")["vpcIdRef"] == to("main")
    assert "attributes" not in str(fields(objects, "LoadBalancer", "web"))


@pytest.mark.parametrize(
    ("original", "actions", "policy"),
    [
        ({}, None, "Delete"),
        ({"deletionPolicy": "Orphan"}, None, "Orphan"),
        ({"managementPolicies": ["Observe", "Create", "Update", "LateInitialize"]}, None, "Orphan"),
        (
            {"managementPolicies": ["Delete", "Observe"], "deletionPolicy": "Orphan"},
            ["Observe", "Delete"],
            "Delete",
        ),
        ({"managementPolicies": ["Observe"]}, ["Observe"], "Orphan"),
        ({"managementPolicies": []}, [], "Orphan"),
    ],
)
def test_it_only_observes_unless_told_to_keep_the_policies(offline, original, actions, policy):
    def policies(*arguments):
        spec = convert(offline, [managed("s3.Bucket", "site", spec=original)], *arguments)[0][
            "Bucket", "site"
        ]["spec"]
        return spec.get("managementPolicies"), spec["deletionPolicy"]

    assert policies() == (["Observe"], "Orphan")
    assert policies("--manage") == (actions, policy)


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


def test_nothing_is_dropped_silently_and_what_has_lost_something_only_observes(offline):
    narrow = {
        "id": "old",
        "status": "Enabled",
        "fliter": [{"prefix": "tmp/"}],
        "expiration": [{"days": 1}],
    }
    originals = [
        managed("s3.Bucket", "site"),
        managed("s3.BucketLifecycleConfiguration", "expiry", bucketRef=to("site"), rule=[narrow]),
        managed("s3.BucketPolicy", "stray", bucketRef=to("elsewhere"), policy="{}"),
        managed("ec2.VPC", "main", cidrBlock="10.0.0.0/16", enableNetworkAddressUsageMetrics=True),
        managed("ec2.Subnet", "bad", vpcIdRef=to("main"), cidrBlock="wide"),
        managed("dynamodb.Table", "db"),
        managed("s3.Bucket", "whole"),
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "other"}},
    ]
    objects, said = convert(offline, originals, "--manage", exits=2)
    for loss in (
        "BucketLifecycleConfiguration expiry: spec.forProvider.rule[0].fliter: "
        "unknown field. Did you mean filter?",
        "BucketLifecycleConfiguration expiry: so Bucket site leaves out lifecycleRules",
        "BucketPolicy stray: spec.forProvider.bucket: it can only be part of its Bucket",
        "VPC main: spec.forProvider.enableNetworkAddressUsageMetrics: Windlass has no such setting",
        "Subnet bad: it is left out",
        "Table db: Windlass has nothing for this kind",
    ):
        assert re.search(rf"^not converted: in.yaml:\d+: {re.escape(loss)}", said, re.MULTILINE), (
            said
        )
    assert "1 ConfigMap" in said
    # Without its filter, the rule would have expired every object.
    assert fields(objects, "Bucket", "site") == {"region": REGION}
    watching = {
        name for (_, name), each in objects.items() if each["spec"].get("managementPolicies")
    }
    assert (watching, len(objects)) == ({"site", "main"}, 3)


def test_a_namespaced_provider_config_stays_its_namespaces(offline):
    secret = {"namespace": "other", "name": "aws", "key": "creds"}
    config = {
        "apiVersion": "aws.m.upbound.io/v1beta1",
        "kind": "ProviderConfig",
        "metadata": {"name": "default", "namespace": "web"},
        "spec": {"credentials": {"source": "Secret", "secretRef": secret}},
    }
    using = {"providerConfigRef": {"kind": "ProviderConfig", "name": "default"}}
    objects, _ = convert(
        offline, [config, namespaced(managed("s3.Bucket", "site", spec=using), "web")]
    )
    name = objects["Bucket", "site"]["spec"]["providerConfigRef"]["name"]
    assert name.startswith("crossplane-web-default-")
    spec = objects["ProviderConfig", name]["spec"]
    assert spec["allow"]["namespaces"] == {"matchLabels": {"kubernetes.io/metadata.name": "web"}}
    assert spec["credentials"]["secretRef"]["namespace"] == "web"

    config["spec"]["endpoint"] = {
        "url": {"type": "Dynamic", "dynamic": {"host": "h", "protocol": "https"}}
    }
    assert convert(offline, [config], exits=2)[0] == {}


ROLE = {"assumeRolePolicy": written.trusting("ec2")}
PRINCIPAL = {"principalArn": "arn:aws:iam::111122223333:role/admin"}
ADMIN = {
    "policyArn": "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy",
    "accessScope": {"type": "cluster"},
}


def attachment(name, **options):
    return managed(
        "iam.RolePolicyAttachment",
        name,
        role="app",
        policyArn=written.AWS_POLICY + name.upper(),
        **options,
    )


def seen(manifest, **facts):
    return manifest | {"status": {"atProvider": facts}}


HAZARDS = {
    "more attachments than objects": [
        seen(managed("iam.Role", "app", **ROLE), managedPolicyArns=["A", "B"]),
        attachment("a"),
    ],
    "an attachment by another config": [
        managed("iam.Role", "app", spec={"providerConfigRef": to("one")}, **ROLE),
        attachment("b", spec={"providerConfigRef": to("other")}),
    ],
    "a companion that only observes": [
        managed("iam.Role", "app", **ROLE),
        attachment("a", spec={"managementPolicies": ["Observe"]}),
    ],
    "a policy for another cluster": [
        managed("eks.AccessEntry", "app", clusterName="prod", **PRINCIPAL),
        managed(
            "eks.AccessPolicyAssociation", "a", clusterNameRef=to("staging"), **PRINCIPAL, **ADMIN
        ),
    ],
    "an older default version": [
        seen(managed("ec2.LaunchTemplate", "app", name="app", defaultVersion=1), latestVersion=5)
    ],
    "an id without a name": [
        merged(
            managed("ec2.LaunchTemplate", "app"),
            {"metadata": {"annotations": {EXTERNAL_NAME: "lt-1"}}},
        )
    ],
    "other tags on volumes": [
        managed(
            "ec2.LaunchTemplate",
            "app",
            name="app",
            tagSpecifications=[{"resourceType": "volume", "tags": {"backup": "daily"}}],
        )
    ],
    "an address that was to outlive its gateway": [
        managed("ec2.NATGateway", "app", subnetId="subnet-0a", allocationIdRef=to("app")),
        managed("ec2.EIP", "app", spec={"deletionPolicy": "Orphan"}),
    ],
    "a placeholder of a template": [managed("s3.Bucket", "app", tags={"a": "{{ stage }}"})],
    "a misspelt companion": [
        managed("iam.Role", "app", **ROLE),
        attachment("a") | {"kind": "RolePolicyAtachment"},
    ],
    "a usage": [
        managed("s3.Bucket", "app"),
        {
            "apiVersion": "apiextensions.crossplane.io/v1beta1",
            "kind": "Usage",
            "metadata": {"name": "keep"},
            "spec": {"of": {"kind": "Bucket", "resourceRef": to("app")}},
        },
    ],
    "a provider config that is left out": [
        managed("s3.Bucket", "app"),
        {
            "apiVersion": "aws.upbound.io/v1beta1",
            "kind": "ProviderConfig",
            "metadata": {"name": "default"},
            "spec": {"credentials": {"source": "Upbound"}},
        },
    ],
    "a field for the create only": [
        managed("s3.Bucket", "app", spec={"initProvider": {"tags": {"a": "b"}}})
    ],
}


@pytest.mark.parametrize("hazard", HAZARDS)
def test_what_could_do_harm_if_managed_is_reported_and_only_observes(offline, hazard):
    [converted] = convert(offline, HAZARDS[hazard], "--manage", exits=2)[0].values()
    assert (converted["spec"]["managementPolicies"], converted["spec"]["deletionPolicy"]) == (
        ["Observe"],
        "Orphan",
    )
    assert "AdminPolicy" not in str(converted)


def test_a_cosmetic_loss_is_reported_and_its_object_is_still_managed(offline):
    originals = [
        managed(
            "ec2.LaunchTemplate",
            "nodes",
            name="nodes",
            description="For the workers",
            tagSpecifications=[{"resourceType": "network-interface", "tags": {"a": "b"}}],
        ),
        managed("iam.Role", "app", spec={"deletionPolicy": "Orphan"}, **ROLE),
        attachment("a", spec={"writeConnectionSecretToRef": to("empty")}, tags={"a": "b"}),
    ]
    objects, said = convert(offline, originals, "--manage", exits=2)
    assert sorted(re.findall(r"^not converted: .*?: (spec\S+): .*\(cosmetic\)$", said, re.M)) == [
        "spec.deletionPolicy",
        "spec.forProvider.description",
        "spec.forProvider.tagSpecifications[0].tags",
        "spec.forProvider.tags",
        "spec.writeConnectionSecretToRef",
    ]
    assert [each["spec"].get("managementPolicies") for each in objects.values()] == [None, None]
    assert objects["Role", "app"]["spec"]["deletionPolicy"] == "Orphan"
    assert fields(objects, "Role", "app")["policyArns"] == [written.AWS_POLICY + "A"]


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


def test_older_forms_and_defaults_convert_whole(offline):
    originals = [
        managed("s3.Bucket", "kept", spec={"managementPolicy": "OrphanOnDelete"}),
        managed("s3.Bucket", "seen", spec={"managementPolicy": "ObserveOnly"}),
        managed("iam.Policy", "read", name="read", policy=written.READING),
        managed(
            "ec2.VPC",
            "main",
            cidrBlock="10.0.0.0/16",
            enableClassiclink=False,
            tags={"aws:cloudformation:stack-name": "old", "team": "web"},
        ),
    ]
    objects, _ = convert(offline, originals, "--manage")
    specs = [objects["Bucket", name]["spec"] for name in ("kept", "seen")]
    assert [(spec.get("managementPolicies"), spec["deletionPolicy"]) for spec in specs] == [
        (None, "Orphan"),
        (["Observe"], "Orphan"),
    ]
    assert fields(objects, "VPC", "main")["tags"] == {"team": "web"}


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


def test_provider_configs_of_one_name_stay_apart(offline):
    def config(group, kind, source):
        head = {"apiVersion": f"{group}/v1beta1", "kind": kind, "metadata": {"name": "default"}}
        return head | {"spec": {"credentials": {"source": source}}}

    configs = [
        config("aws.upbound.io", "ProviderConfig", "IRSA"),
        config("aws.m.upbound.io", "ClusterProviderConfig", "PodIdentity"),
    ]
    objects, _ = convert(offline, [*configs, namespaced(managed("s3.Bucket", "site"), "web")])
    used = objects["ProviderConfig", objects["Bucket", "site"]["spec"]["providerConfigRef"]["name"]]
    assert used["spec"]["credentials"] == {"source": "PodIdentity"}


def leaves(value, path=()):
    yield path
    inner = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for step, each in inner:
        yield from leaves(each, (*path, step))


@pytest.mark.parametrize("odd", [7, "text", [[]], [{"x": 1}, 2], {"x": {"y": None}}], ids=str)
def test_no_value_of_the_wrong_type_makes_it_panic(offline, odd):
    """Each field in turn, in a namespace of its own beside the rest of its service."""
    groups = (
        written.network(),
        written.identities(),
        written.compute(),
        written.traffic(),
        written.storage("b"),
        databases(),
    )
    items = []
    for group in groups:
        for path in list(leaves([each["spec"] for each in group]))[1:]:
            copies = json.loads(json.dumps(group))
            holder, steps = copies, (path[0], "spec", *path[1:])
            for step in steps[:-1]:
                holder = holder[step]
            holder[steps[-1]] = odd
            hurt = copies[path[0]]
            near = [
                each
                for each in copies
                if each is hurt
                or f'"{each["metadata"]["name"]}"' in json.dumps(group[path[0]]["spec"])
                or each["kind"] == "LB"
            ]
            items += [namespaced(each, f"n{len(items)}") for each in near]
    file = offline.save(json.dumps(items), "in.json")
    assert "not converted" in offline.run("convert", "-f", file, "--manage", exits=2).stderr


def test_most_of_crossplanes_own_examples_convert_whole(
    installed, cluster, offline, record_property
):
    files, whole, objects = sorted(folder("upbound").rglob("*.yaml")), 0, []
    for file in files:
        done = offline.run("convert", "-f", str(file), exits=(0, 2))
        assert ("not converted: " in done.stderr) == (done.returncode == 2)
        whole += done.returncode == 0
        objects.append(done.stdout)
    cluster.kubectl(
        "apply",
        "--server-side",
        "--dry-run=server",
        "--validate=strict",
        "-f",
        "-",
        input="".join(objects),
    )
    record_property(
        "figure", f"{whole} of {len(files)} of Crossplane's example files convert whole"
    )
    assert whole >= len(files) * 2 / 3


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


def test_the_manual_lists_every_kind_that_converts():
    manual = (REPOSITORY / "docs/migrating-from-crossplane.md").read_text()
    source = "".join(
        each.read_text() for each in REPOSITORY.glob("operator/commands/src/convert/aws/*.rs")
    )
    kinds = set(re.findall(r'"[a-z0-9]+\.([A-Z]\w+)"', source))
    assert len(kinds) > 40
    assert kinds - set(re.findall(r"\w+", manual)) == set()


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
