//! Carries out one change to a load balancer.

use std::time::Duration;

use aws_sdk_elasticloadbalancingv2::types as sdk;
use windlass_contract::tags::Tags;
use windlass_contract::{Context, Error, Ids, OWNER_TAG, Outcome, Result};
use windlass_crds::aws::load_balancer::HealthCheck;

use super::model::Shape;
use super::observe::{self, waf_error};
use super::step::{BALANCER, NewBalancer, Step};
use super::to_sdk::{self, list};
use crate::failure::{Answer, AnswerExt};
use crate::session::Clients;

/// How long ELB may go on counting a group as used after its balancer or rule has gone.
const RELEASE: Duration = Duration::from_secs(300);
/// Each of these means that something changed, or had not shown, when the plan was made.
const STALE: [&str; 8] = [
    "DuplicateListener",
    "DuplicateLoadBalancerName",
    "DuplicateTargetGroupName",
    "ListenerNotFound",
    "LoadBalancerNotFound",
    "PriorityInUse",
    "RuleNotFound",
    "TargetGroupNotFound",
];

/// ELB asks EC2, which may not know what it has just made.
const NOT_YET_VISIBLE: [&str; 2] = ["InvalidSecurityGroup", "SubnetNotFound"];
const PROPAGATION: Duration = Duration::from_secs(60);

/// Sends an ELB request, whose IAM action has the operation's name.
macro_rules! elb {
    ($clients:expr, $action:literal, $($request:tt)+) => {
        call!($clients, concat!("elasticloadbalancing:", $action), $clients.elb().$($request)+)
            .map_err(|failure| failure.stale_on(&STALE).waiting_on(&NOT_YET_VISIBLE, PROPAGATION))
    };
}

/// Sets a health check on either of the two requests that take one, which share no trait.
macro_rules! with_health_check {
    ($request:expr, $check:expr, $grpc:expr) => {
        $request
            .set_health_check_protocol($check.protocol.as_deref().map(Into::into))
            .set_health_check_port($check.port.as_ref().map(to_sdk::health_port))
            .set_health_check_path($check.path.clone())
            .set_health_check_interval_seconds($check.interval_seconds)
            .set_health_check_timeout_seconds($check.timeout_seconds)
            .set_healthy_threshold_count($check.healthy_threshold_count)
            .set_unhealthy_threshold_count($check.unhealthy_threshold_count)
            .set_matcher(to_sdk::matcher($check, $grpc))
    };
}

pub async fn apply(clients: &Clients, context: &Context, step: &Step, ids: &Ids) -> Result<Outcome> {
    let arn = |key: &str| to_sdk::arn(ids, key);
    let actions = |handling| to_sdk::actions(handling, context, ids);
    match step {
        Step::CreateBalancer(new) => return create_balancer(clients, &context.name, new).await,
        Step::DeleteBalancer => {
            let deleted = elb!(clients, "DeleteLoadBalancer", delete_load_balancer().load_balancer_arn(arn(BALANCER)?));
            gone(deleted, "LoadBalancerNotFound")?;
        }
        Step::Retag { arn, retag } => {
            // Removing comes first, because the two sets together may exceed AWS's limit.
            if let Some(keys) = list(retag.remove.clone()) {
                elb!(clients, "RemoveTags", remove_tags().resource_arns(arn).set_tag_keys(Some(keys)))?;
            }
            if let Some(tags) = to_sdk::tags(&retag.set) {
                elb!(clients, "AddTags", add_tags().resource_arns(arn).set_tags(Some(tags)))?;
            }
        }
        Step::Subnets(subnets) => {
            let mappings = to_sdk::subnet_mappings(subnets);
            elb!(clients, "SetSubnets", set_subnets().load_balancer_arn(arn(BALANCER)?).set_subnet_mappings(mappings))?;
        }
        Step::SecurityGroups(groups) => {
            let groups = list(groups.clone());
            elb!(
                clients,
                "SetSecurityGroups",
                set_security_groups().load_balancer_arn(arn(BALANCER)?).set_security_groups(groups)
            )?;
        }
        Step::IpAddressType(type_) => {
            let type_ = type_.as_str().into();
            elb!(
                clients,
                "SetIpAddressType",
                set_ip_address_type().load_balancer_arn(arn(BALANCER)?).ip_address_type(type_)
            )?;
        }
        Step::Attributes(attributes) => {
            let pairs = attributes
                .iter()
                .map(|(key, value)| sdk::LoadBalancerAttribute::builder().key(key).value(value).build());
            let pairs = pairs.collect::<Vec<_>>();
            for batch in pairs.chunks(MAX_ATTRIBUTES) {
                let request = clients.elb().modify_load_balancer_attributes().load_balancer_arn(arn(BALANCER)?);
                call!(
                    clients,
                    "elasticloadbalancing:ModifyLoadBalancerAttributes",
                    request.set_attributes(Some(batch.to_vec()))
                )
                .map_err(|failure| failure.stale_on(&STALE))?;
            }
        }
        Step::WebAcl(acl) if acl.is_empty() => {
            let request = clients.waf().disassociate_web_acl().resource_arn(arn(BALANCER)?);
            call!(clients, "wafv2:DisassociateWebACL", request).map_err(waf_error)?;
        }
        Step::WebAcl(acl) => {
            let request = clients.waf().associate_web_acl().resource_arn(arn(BALANCER)?).web_acl_arn(acl);
            call!(clients, "wafv2:AssociateWebACL", request).map_err(waf_error)?;
        }

        Step::CreateGroup { name, shape, health_check, tags } => {
            return create_group(clients, name, shape, health_check, tags).await;
        }
        Step::DeleteGroup { arn } => {
            let deleted = elb!(clients, "DeleteTargetGroup", delete_target_group().target_group_arn(arn));
            gone(deleted.map_err(|failure| failure.waiting_on(&["ResourceInUse"], RELEASE)), "TargetGroupNotFound")?;
        }
        Step::HealthCheck { group, health_check, grpc } => {
            let request = with_health_check!(clients.elb().modify_target_group(), health_check, *grpc);
            call!(clients, "elasticloadbalancing:ModifyTargetGroup", request.target_group_arn(arn(group)?))
                .map_err(|failure| failure.stale_on(&STALE))?;
        }
        Step::GroupAttributes { group, attributes } => {
            let pairs = list(
                attributes
                    .iter()
                    .map(|(key, value)| sdk::TargetGroupAttribute::builder().key(key).value(value).build()),
            );
            elb!(
                clients,
                "ModifyTargetGroupAttributes",
                modify_target_group_attributes().target_group_arn(arn(group)?).set_attributes(pairs)
            )?;
        }
        Step::Register { group, targets } => {
            for batch in targets.chunks(MAX_TARGETS).map(to_sdk::targets) {
                elb!(clients, "RegisterTargets", register_targets().target_group_arn(arn(group)?).set_targets(batch))?;
            }
        }
        Step::Deregister { group, targets } => {
            for batch in targets.chunks(MAX_TARGETS).map(to_sdk::targets) {
                elb!(
                    clients,
                    "DeregisterTargets",
                    deregister_targets().target_group_arn(arn(group)?).set_targets(batch)
                )?;
            }
        }

        Step::CreateListener { port, transport, default } => {
            let reply = elb!(
                clients,
                "CreateListener",
                create_listener()
                    .load_balancer_arn(arn(BALANCER)?)
                    .port(*port)
                    .protocol(transport.protocol.as_str().into())
                    .set_certificates(list(transport.default_certificate.iter().map(to_sdk::certificate)))
                    .set_ssl_policy(transport.ssl_policy.clone())
                    .set_alpn_policy(list(transport.alpn_policy.clone()))
                    .set_default_actions(Some(actions(default)?))
            )?;
            return made(reply.listeners.and_then(|mut all| all.pop()?.listener_arn));
        }
        Step::ModifyListener { listener, transport, default } => {
            let transport = transport.as_ref();
            let certificate = transport.and_then(|transport| transport.default_certificate.as_ref());
            elb!(
                clients,
                "ModifyListener",
                modify_listener()
                    .listener_arn(arn(listener)?)
                    .set_protocol(transport.map(|transport| transport.protocol.as_str().into()))
                    .set_certificates(list(certificate.map(to_sdk::certificate)))
                    .set_ssl_policy(transport.and_then(|transport| transport.ssl_policy.clone()))
                    .set_alpn_policy(transport.and_then(|transport| list(transport.alpn_policy.clone())))
                    .set_default_actions(default.as_ref().map(actions).transpose()?)
            )?;
        }
        Step::DeleteListener { arn } => {
            gone(elb!(clients, "DeleteListener", delete_listener().listener_arn(arn)), "ListenerNotFound")?
        }
        Step::AddCertificate { listener, certificate } => {
            let certificate = to_sdk::certificate(certificate);
            elb!(
                clients,
                "AddListenerCertificates",
                add_listener_certificates().listener_arn(arn(listener)?).certificates(certificate)
            )?;
        }
        Step::RemoveCertificate { listener, certificate } => {
            let certificate = to_sdk::certificate(certificate);
            elb!(
                clients,
                "RemoveListenerCertificates",
                remove_listener_certificates().listener_arn(arn(listener)?).certificates(certificate)
            )?;
        }

        Step::CreateRule { listener, priority, match_, handling } => {
            let reply = elb!(
                clients,
                "CreateRule",
                create_rule()
                    .listener_arn(arn(listener)?)
                    .priority(*priority)
                    .set_conditions(Some(to_sdk::conditions(match_)))
                    .set_actions(Some(actions(handling)?))
            )?;
            return made(reply.rules.and_then(|mut all| all.pop()?.rule_arn));
        }
        Step::ModifyRule { arn, match_, handling, reset_transforms } => {
            elb!(
                clients,
                "ModifyRule",
                modify_rule()
                    .rule_arn(arn)
                    .set_conditions(Some(to_sdk::conditions(match_)))
                    .set_actions(Some(actions(handling)?))
                    .set_reset_transforms(reset_transforms.then_some(true))
            )?;
        }
        Step::Prioritise(priorities) => {
            let pair = |(rule, priority): &(String, i32)| {
                Ok(sdk::RulePriorityPair::builder().rule_arn(arn(rule)?).priority(*priority).build())
            };
            let pairs = priorities.iter().map(pair).collect::<Result<_>>()?;
            elb!(clients, "SetRulePriorities", set_rule_priorities().set_rule_priorities(Some(pairs)))?;
        }
        Step::DeleteRule { arn } => gone(elb!(clients, "DeleteRule", delete_rule().rule_arn(arn)), "RuleNotFound")?,
    }
    Ok(Outcome::Done)
}

const MAX_ATTRIBUTES: usize = 20;
pub const MAX_TARGETS: usize = 200;

fn gone<T>(answer: Answer<T>, not_found: &str) -> Answer<()> {
    answer.none_on(&[not_found]).map(drop)
}

fn made(arn: Option<String>) -> Result<Outcome> {
    arn.map(Outcome::Made)
        .ok_or_else(|| Error::retryable("CloudError", "ELB answered a create without an ARN").unanswered())
}

async fn create_balancer(clients: &Clients, name: &str, new: &NewBalancer) -> Result<Outcome> {
    let reply = elb!(
        clients,
        "CreateLoadBalancer",
        create_load_balancer()
            .name(name)
            .r#type(new.type_.as_str().into())
            .scheme(new.scheme.as_str().into())
            .set_subnet_mappings(to_sdk::subnet_mappings(&new.subnets))
            .set_security_groups(list(new.security_groups.clone()))
            .set_ip_address_type(new.ip_address_type.as_deref().map(Into::into))
            .set_tags(to_sdk::tags(&new.tags))
    )?;
    made(reply.load_balancers.and_then(|mut all| all.pop()?.load_balancer_arn))
}

async fn create_group(
    clients: &Clients,
    name: &str,
    shape: &Shape,
    check: &HealthCheck,
    tags: &Tags,
) -> Result<Outcome> {
    let request = with_health_check!(clients.elb().create_target_group(), check, shape.is_grpc())
        .name(name)
        .protocol(shape.protocol.as_str().into())
        .port(shape.port)
        .vpc_id(&shape.vpc_id)
        .target_type(shape.target_type.as_str().into())
        .set_protocol_version(shape.protocol_version.clone())
        .ip_address_type(shape.ip_address_type.as_str().into())
        .set_tags(to_sdk::tags(tags));
    let reply = call!(clients, "elasticloadbalancing:CreateTargetGroup", request)
        .map_err(|failure| failure.stale_on(&STALE))?;
    let outcome = made(reply.target_groups.and_then(|mut all| all.pop()?.target_group_arn))?;

    // ELB also answers success for an equal group that someone else made a moment ago.
    if let Outcome::Made(arn) = &outcome {
        let found = observe::tags(clients, &[arn]).await.map_err(|failure| failure.stale_on(&STALE))?;
        if found.get(arn).and_then(|found| found.get(OWNER_TAG)) != tags.get(OWNER_TAG) {
            return Err(Error::retryable("StaleRead", format!("target group {name} does not show this object's tag")));
        }
    }
    Ok(outcome)
}
