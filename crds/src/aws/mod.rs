//! The `aws.windlass.dev` groups.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::schema::rules;

pub mod auto_scaling_group;
pub mod bucket;
pub mod certificate;
pub mod common;
pub mod ec2;
pub mod eks;
pub mod event_rule;
pub mod generated;
pub mod iam;
pub mod ingress_class_params;
pub mod key;
pub mod listener;
pub mod load_balancer;
pub mod provider_config;
pub mod queue;
pub mod rds;
pub mod route53;
pub mod secret;
pub mod target_group_binding;

pub type Tags = BTreeMap<String, String>;

pub(crate) const REGION: &str = r"^[a-z0-9]+(-[a-z0-9]+)*$";
pub(crate) const ARN: &str = r"^arn:[^\s]+$";

pub(crate) fn tag_rules() -> Value {
    rules(&[
        (
            "self.all(key, !key.startsWith('windlass.dev/'))",
            "tags that start with windlass.dev/ are set by Windlass alone",
        ),
        ("self.all(key, !key.startsWith('aws:'))", "tags that start with aws: are reserved by AWS"),
    ])
}
