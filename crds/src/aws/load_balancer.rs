//! An application or network load balancer with its target groups.

use std::collections::BTreeMap;

use kube::CustomResource;

use super::common::{BUCKET, GROUP, GROUP_ID, SUBNET, SUBNET_ID, VPC};
use super::listener::{Listener, PROTOCOLS};
use super::{REGION, Tags, tag_rules};
use crate::IntOrString;
use crate::envelope::Envelope;
use crate::limited::Limited;
use crate::manifest::Managed;
use crate::reference::{Reference, fact};
use crate::schema::{fixed, matching, rules, text};
use crate::status::ManagedStatus;

pub type LoadBalancerStatus = ManagedStatus<LoadBalancerFacts>;
pub type Attributes = BTreeMap<String, String>;

impl Managed for LoadBalancer {
    type Parameters = LoadBalancerParameters;
    type AtProvider = LoadBalancerFacts;
    const LIMITED: Limited = Limited {
        part_names: &["targetGroups.externalName"],
        tags: &["targetGroups.tags", "listeners.tags", "listeners.rules.tags"],
        ..Limited::USUAL
    };
    const WIDE_COLUMNS: &'static [(&'static str, &'static str)] = &[
        ("Region", ".spec.forProvider.region"),
        ("Type", ".spec.forProvider.type"),
        ("DNS-Name", ".status.atProvider.dnsName"),
    ];
    const REFERENCES: &'static [Reference] = &[
        Reference::one("vpcId", VPC).attaches(),
        Reference::many("subnetIds", SUBNET).attaches().open_to_generated(),
        Reference::literal("subnetMappings.subnetId").of_type("Subnet").attaches().open_to_generated(),
        Reference::literal("subnetMappings.allocationId").of_type("Address").attaches(),
        Reference::many("securityGroupIds", GROUP).attaches(),
        Reference::one("accessLogs.bucket", BUCKET).late().attaches(),
        Reference::literal("attributes.*bucket").of_type("Bucket").late().attaches(),
        Reference::literal("listeners.defaultAction.forward.targetGroups.name")
            .of_type("TargetGroup")
            .late()
            .attaches(),
        Reference::literal("listeners.rules.action.forward.targetGroups.name").of_type("TargetGroup").late().attaches(),
        Reference::many("listeners.certificateArns", &[fact("Certificate", "issuedArn")]).ordered().late().attaches(),
        Reference::literal("listeners.mutualAuthentication.trustStoreArn").mention(),
        Reference::literal("listeners.defaultAuthenticate.cognito.userPoolArn").mention(),
        Reference::literal("listeners.rules.authenticate.cognito.userPoolArn").mention(),
        Reference::literal("targetGroups.targets.id").mention(),
        Reference::literal("webAclArn").of_type(crate::reference::WEB_ACL).late().attaches(),
    ];
}

pub const KEEP_WEB_ACL: &str = "keep";
pub(super) const NAME: &str = r"^[A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?$";

objects!(
    /// The load balancer as it should be.
    #[derive(CustomResource)]
    #[kube(group = "elbv2.aws.windlass.dev", version = "v1beta1", kind = "LoadBalancer", namespaced, category = "aws")]
    #[kube(
        status = "LoadBalancerStatus",
        doc = "An application or network load balancer, with its listeners, rules and target groups."
    )]
    pub struct LoadBalancerSpec {
        #[serde(flatten)]
        pub envelope: Envelope,
        /// The load balancer's settings. One that is left out is neither read nor managed.
        pub for_provider: LoadBalancerParameters,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("!has(self.subnetMappings) || !(has(self.subnetIds) || has(self.subnetIdRefs) || has(self.subnetIdSelector))", "set either subnetIds or subnetMappings"),
        (
            "!has(self.listeners) || self.listeners.all(l, (l.protocol in ['HTTP', 'HTTPS']) == (self.type == 'application'))",
            "listeners: protocol must be HTTP or HTTPS for type application, and TCP, TLS, UDP or TCP_UDP for type network",
        ),
        (
            "!has(self.targetGroups) || self.targetGroups.all(g, (g.protocol in ['HTTP', 'HTTPS']) == (self.type == 'application'))",
            "targetGroups: protocol must be HTTP or HTTPS for type application, and TCP, TLS, UDP or TCP_UDP for type network",
        ),
        ("self.type == 'application' || !has(self.webAclArn)", "webAclArn needs type application"),
        ("self.type == 'application' || !has(self.shieldProtection)", "shieldProtection needs type application"),
    ])))]
    pub struct LoadBalancerParameters {
        /// The load balancer's region. It cannot be changed.
        #[schemars(length(max = 32), pattern(REGION), extend("x-kubernetes-validations" = fixed("region")))]
        pub region: String,
        /// application routes HTTP; network routes TCP and UDP. It cannot be changed.
        #[serde(default, rename = "type")]
        #[schemars(extend("x-kubernetes-validations" = fixed("type")))]
        pub type_: LoadBalancerType,
        /// Whether it has public addresses. It cannot be changed.
        #[serde(default)]
        #[schemars(extend("x-kubernetes-validations" = fixed("scheme")))]
        pub scheme: Scheme,
        /// The VPC, or "default" for the region's default VPC. Unless subnets are listed, they are discovered in it once, by the tag kubernetes.io/role/elb or kubernetes.io/role/internal-elb.
        #[schemars(length(max = 32), pattern(r"^(default|vpc-[0-9a-z]+)$"))]
        pub vpc_id: Option<String>,
        /// The subnets, one to a zone. An application load balancer needs two, except in a Local Zone or on an Outpost.
        #[schemars(length(min = 1, max = 32), extend("items" = matching(32, SUBNET_ID)))]
        pub subnet_ids: Option<Vec<String>>,
        /// The subnets, one to a zone, with fixed addresses for a network load balancer.
        #[schemars(length(min = 1, max = 32), extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["subnetId"]))]
        pub subnet_mappings: Option<Vec<SubnetMapping>>,
        /// The security groups. With none, AWS gives an application load balancer the VPC's default group, and a network load balancer can never gain any. Leaving it out later does not change them.
        #[schemars(length(max = 16), extend("items" = matching(32, GROUP_ID)))]
        pub security_group_ids: Option<Vec<String>>,
        /// The address families that clients may use. Default: ipv4.
        #[schemars(extend("enum" = ["ipv4", "dualstack", "dualstack-without-public-ipv4"]))]
        pub ip_address_type: Option<String>,
        /// Writes access logs to S3.
        pub access_logs: Option<AccessLogs>,
        /// The ARN of the WAFv2 web ACL in front of it; "" means none. Leaving it out, like keep, leaves whichever is there.
        #[schemars(length(max = 2048), pattern(r"^(arn:[^\s]+|keep)?$"))]
        pub web_acl_arn: Option<String>,
        /// Protects it with Shield Advanced, which needs a subscription. false, or removing the field, deletes only a protection that Windlass made.
        pub shield_protection: Option<bool>,
        /// The load balancer capacity units (LCU) to reserve, which AWS charges for. 0, or removing the field, cancels the reservation.
        #[schemars(range(min = 0))]
        pub minimum_capacity_units: Option<i32>,
        /// AWS's own attribute keys, each managed alone. Leaving deletion_protection.enabled out later does not lift it.
        #[schemars(extend("maxProperties" = 100, "additionalProperties" = text(1024)))]
        pub attributes: Option<Attributes>,
        /// Tags for the load balancer and its target groups, listeners and rules. Others are removed from the first two, apart from aws:* and the ProviderConfig's ignoreTags.
        #[schemars(extend("maxProperties" = 50, "additionalProperties" = text(256), "x-kubernetes-validations" = tag_rules()))]
        pub tags: Option<Tags>,
        /// The target groups that listeners and rules forward to. AWS lets them use 100 at once.
        #[schemars(length(max = 200), extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["name"]))]
        pub target_groups: Option<Vec<TargetGroup>>,
        /// Every listener; [] means none.
        #[schemars(length(max = 100), extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["port"]))]
        pub listeners: Option<Vec<Listener>>,
    }

    pub struct SubnetMapping {
        /// The subnet.
        #[schemars(length(max = 32), pattern(SUBNET_ID))]
        pub subnet_id: String,
        /// The Elastic IP of an internet-facing network load balancer.
        #[schemars(length(max = 32), pattern(r"^eipalloc-[0-9a-z]+$"))]
        pub allocation_id: Option<String>,
        /// The address of an internal network load balancer.
        #[serde(rename = "privateIPv4Address")]
        #[schemars(length(max = 15), extend("format" = "ipv4"))]
        pub private_ipv4_address: Option<String>,
        /// The IPv6 address of a dual-stack network load balancer.
        #[schemars(length(max = 45), extend("format" = "ipv6"))]
        pub ipv6_address: Option<String>,
    }

    pub struct AccessLogs {
        /// The name of the bucket that receives the logs.
        #[schemars(length(min = 3, max = 255))]
        pub bucket: String,
        /// What the logs' keys start with.
        #[schemars(length(max = 1024))]
        pub prefix: Option<String>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("!has(self.protocolVersion) || self.protocol in ['HTTP', 'HTTPS']", "protocolVersion needs protocol HTTP or HTTPS"),
    ])))]
    pub struct TargetGroup {
        /// The name that this object's listeners and rules use. The name in AWS is derived from it.
        #[schemars(length(max = 63), pattern(NAME))]
        pub name: String,
        /// The name in AWS, in place of the derived one. Give it to adopt an existing group.
        #[schemars(length(max = 32), pattern(NAME))]
        pub external_name: Option<String>,
        /// The protocol towards the targets. An edit replaces the group.
        #[schemars(extend("enum" = PROTOCOLS))]
        pub protocol: String,
        /// The targets' port, unless a target gives its own. An edit replaces the group.
        #[schemars(range(min = 1, max = 65535))]
        pub port: i32,
        /// What a target's id is. Default: ip. An edit replaces the group.
        #[schemars(extend("enum" = ["ip", "instance"]))]
        pub target_type: Option<String>,
        /// The HTTP version towards the targets. Default: HTTP1. An edit replaces the group.
        #[schemars(extend("enum" = ["HTTP1", "HTTP2", "GRPC"]))]
        pub protocol_version: Option<String>,
        /// The targets' address family. Default: ipv4. An edit replaces the group.
        #[schemars(extend("enum" = ["ipv4", "ipv6"]))]
        pub ip_address_type: Option<String>,
        /// How targets are checked. Each field is managed alone.
        pub health_check: Option<HealthCheck>,
        /// AWS's own attribute keys, each managed alone.
        #[schemars(extend("maxProperties" = 100, "additionalProperties" = text(1024)))]
        pub attributes: Option<Attributes>,
        /// Tags for this group alone, over the load balancer's. Others are removed, as they are there.
        #[schemars(extend("maxProperties" = 50, "additionalProperties" = text(256)))]
        pub tags: Option<Tags>,
        /// Every target; [] means none. Left out, someone else registers them.
        #[schemars(length(max = 3000))]
        pub targets: Option<Vec<Target>>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("!has(self.timeoutSeconds) || !has(self.intervalSeconds) || self.timeoutSeconds <= self.intervalSeconds", "timeoutSeconds cannot exceed intervalSeconds"),
    ])))]
    pub struct HealthCheck {
        /// Default: HTTP for an application load balancer, TCP for a network one.
        #[schemars(extend("enum" = ["HTTP", "HTTPS", "TCP"]))]
        pub protocol: Option<String>,
        /// A port number, or traffic-port, the default.
        #[schemars(extend("maxLength" = 12))]
        pub port: Option<IntOrString>,
        /// The path of an HTTP check.
        #[schemars(length(max = 1024), pattern("^/"))]
        pub path: Option<String>,
        /// The time between checks.
        #[schemars(range(min = 5, max = 300))]
        pub interval_seconds: Option<i32>,
        /// How long a check may take.
        #[schemars(range(min = 2, max = 120))]
        pub timeout_seconds: Option<i32>,
        /// Good checks in a row that make a target healthy.
        #[schemars(range(min = 2, max = 10))]
        pub healthy_threshold_count: Option<i32>,
        /// Failed checks in a row that make a target unhealthy.
        #[schemars(range(min = 2, max = 10))]
        pub unhealthy_threshold_count: Option<i32>,
        /// The HTTP or gRPC codes of a good check, such as "200", "200,204" or "200-299".
        #[schemars(length(max = 256), pattern(r"^[0-9]+([-,][0-9]+)*$"))]
        pub success_codes: Option<String>,
    }

    pub struct Target {
        /// An IP address in the VPC, or an instance id.
        #[schemars(length(min = 1, max = 64))]
        pub id: String,
        /// Default: the group's port.
        #[schemars(range(min = 1, max = 65535))]
        pub port: Option<i32>,
    }

    pub struct LoadBalancerFacts {
        /// The load balancer's ARN.
        pub arn: Option<String>,
        /// The host name that clients use.
        pub dns_name: Option<String>,
        /// The hosted zone for a Route 53 alias to it.
        pub canonical_hosted_zone_id: Option<String>,
        /// The VPC that it is in.
        pub vpc_id: Option<String>,
        /// provisioning, active, active_impaired or failed.
        pub state: Option<String>,
        /// The subnets that it is in.
        pub subnet_ids: Option<Vec<String>>,
        /// The declared target groups that exist.
        pub target_groups: Option<Vec<TargetGroupFacts>>,
    }

    pub struct TargetGroupFacts {
        /// The group's name in spec.
        pub name: String,
        /// The group's ARN.
        pub arn: String,
    }
);

choices!(
    #[serde(rename_all = "kebab-case")]
    pub enum LoadBalancerType {
        #[default]
        Application,
        Network,
    }

    #[derive(PartialOrd, Ord)]
    #[serde(rename_all = "kebab-case")]
    pub enum Scheme {
        #[default]
        Internal,
        InternetFacing,
    }
);

impl LoadBalancerType {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Application => "application",
            Self::Network => "network",
        }
    }
}

impl Scheme {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Internal => "internal",
            Self::InternetFacing => "internet-facing",
        }
    }
}
