//! What the translation of an Ingress reads.

use k8s_openapi::api::networking::v1::IngressSpec;
use kube::api::ObjectMeta;
use windlass_crds::aws::ingress_class_params::IngressClassParamsSpec;

use crate::annotations::Annotations;
use crate::certificates::Offer;
use crate::environment::Environment;
use crate::services::Services;

pub const PREFIX: &[&str] = &["alb.ingress.kubernetes.io/"];

/// A final dot stands for any ending.
pub const SUPPORTED: &[&str] = &[
    "actions.",
    "auth-idp-cognito",
    "auth-idp-oidc",
    "auth-on-unauthenticated-request",
    "auth-scope",
    "auth-session-cookie",
    "auth-session-timeout",
    "auth-type",
    "backend-protocol",
    "backend-protocol-version",
    "certificate-arn",
    "conditions.",
    "group.name",
    "group.order",
    "healthcheck-interval-seconds",
    "healthcheck-path",
    "healthcheck-port",
    "healthcheck-protocol",
    "healthcheck-timeout-seconds",
    "healthy-threshold-count",
    "inbound-cidrs",
    "ip-address-type",
    "jwt-validation",
    "listen-ports",
    "listener-attributes.",
    "load-balancer-attributes",
    "load-balancer-name",
    "manage-backend-security-group-rules",
    "minimum-load-balancer-capacity",
    "multi-cluster-target-group",
    "mutual-authentication",
    "scheme",
    "security-group-prefix-lists",
    "security-groups",
    "shield-advanced-protection",
    "ssl-policy",
    "ssl-redirect",
    "subnets",
    "success-codes",
    "tags",
    "target-group-attributes",
    "target-node-labels",
    "target-type",
    "transforms.",
    "unhealthy-threshold-count",
    "use-regex-path-match",
    "wafv2-acl-arn",
    "wafv2-acl-name",
];

pub struct Input<'a> {
    pub metadata: &'a ObjectMeta,
    pub spec: &'a IngressSpec,
    pub params: &'a IngressClassParamsSpec,
    pub services: &'a dyn Services,
    pub env: &'a Environment,
    /// Judges a discovered certificate by its ARN and its owner tag.
    pub offer: &'a dyn Fn(&str, Option<&str>) -> Offer,
}

impl<'a> Input<'a> {
    pub fn annotations(&self) -> Annotations<'a> {
        Annotations::new(PREFIX, self.metadata)
    }

    pub fn namespace(&self) -> &str {
        self.metadata.namespace.as_deref().unwrap_or_default()
    }
}
