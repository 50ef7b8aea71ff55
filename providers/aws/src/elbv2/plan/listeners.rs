//! Plans the listeners, with their certificates and rules.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::json;
use windlass_contract::references::is_unresolved;
use windlass_contract::{Difference, Effect, Error, diff};
use windlass_crds::aws::listener::{self as declared, Match};
use windlass_crds::aws::load_balancer::LoadBalancerType;

use super::mutual_tls::{self, Edit};
use super::planner::{Planner, Route, SECURITY_GROUPS, WEB_ACL, closed};
use super::rule_order::{self, Move, RuleRef};
use super::{listener_tags, room, unmodelled};
use crate::elbv2::attributes::listener_default;
use crate::elbv2::model::{Balancer, Listener, NO_ALPN, Rule, Transport, has_attributes, is_secure};
use crate::elbv2::routing::Handling;
use crate::elbv2::step::{BALANCER, Step, listener_key};

/// What ELB's API gives a listener that names no policy.
pub const DEFAULT_SSL_POLICY: &str = "ELBSecurityPolicy-2016-08";

pub fn plan_listeners(planner: &mut Planner, balancer: &Balancer) {
    let Some(wanted) = planner.wanted("listeners", planner.spec.listeners.as_deref(), &[]) else {
        return;
    };
    // Making room rewrites and deletes rules, and would lose what the spec cannot express.
    // Nor may it open a new rule before the listener has its mutual TLS.
    let lacks_check = |declared: &declared::Listener| {
        balancer.listener(declared.port).is_some_and(|actual| mutual_tls::is_missing(planner, declared, actual))
    };
    let must_wait = wanted.iter().any(lacks_check) || unmodelled::rewrites_unmodelled(planner, balancer, wanted);
    if !must_wait && room::make_room(planner, balancer, wanted) {
        return;
    }
    let refused = unmodelled::refuse_listener_losses(planner, balancer, wanted);
    for listener in wanted.iter().filter(|listener| !refused.contains(&listener.port)) {
        plan_listener(planner, listener, balancer.listener(listener.port));
    }
    // When a listener moves to another port, the old one is deleted only after the new one is complete.
    let mut opening = planner.listener_changes();
    for serving in balancer.listeners.iter().filter(|actual| planner.canonical(&actual.default) != closed()) {
        let key = listener_key(serving.port);
        opening.retain(|change| *change != key && !change.starts_with(&format!("{key}.")));
    }
    for surplus in balancer.listeners.iter().filter(|actual| wanted.iter().all(|listener| listener.port != actual.port))
    {
        let mut marks = surplus.rules.iter().map(|rule| &rule.mark).chain([&surplus.mark]);
        if !marks.any(|mark| planner.is_spared(mark)) && !refused.contains(&surplus.port) {
            let key = listener_key(surplus.port);
            let differences = diff::one(&key, Some(&surplus.transport.protocol), None);
            planner.plan.update_after(&opening, &key, differences, Step::DeleteListener { arn: surplus.arn.clone() });
        }
    }
}

fn plan_listener(planner: &mut Planner, declared: &declared::Listener, actual: Option<&Listener>) {
    let key = listener_key(declared.port);
    let transport = wanted_transport(planner, declared, actual);
    let default = planner.route(declared.port, None, Handling::of_listener(declared));
    let (mut check_on, check_off) = match mutual_tls::edits(planner, declared, actual) {
        Ok(edits) => edits,
        Err(error) => return planner.plan.refuse(&key, vec![], error),
    };
    let created;
    let actual = match actual {
        Some(actual) if planner.is_spared(&actual.mark) => {
            let owner = actual.mark.as_deref().unwrap_or_default();
            let error = Error::invalid(&key, format!("the port belongs to {owner}. Use another"));
            return planner.plan.refuse(&key, vec![], error);
        }
        Some(actual) => {
            planner.plan.ids.insert(key.clone(), actual.arn.clone());
            actual
        }
        None => {
            created = create_listener(planner, declared, &transport, std::mem::take(&mut check_on), &default);
            &created
        }
    };

    // Rules that authenticate need HTTPS, so HTTPS is turned on before the rules change, and off after.
    let wanted_extra: BTreeSet<_> = declared.certificate_arns.iter().flatten().cloned().collect();
    if actual.transport.is_secure() {
        add_certificates(planner, actual, &wanted_extra, &transport);
    }
    let is_network = planner.spec.type_ == LoadBalancerType::Network;
    match (is_network, transport.is_secure()) {
        (true, true) => {
            plan_network_listener(planner, &key, actual, &transport, check_on, default);
            lift_mutual_tls(planner, &key, declared.port, check_off);
        }
        (true, false) => {
            lift_mutual_tls(planner, &key, declared.port, check_off);
            plan_network_listener(planner, &key, actual, &transport, check_on, default);
        }
        (false, true) => {
            let must_wait = check_on.setting.is_some() || !actual.transport.is_secure();
            change_transport(planner, &key, actual, &transport, check_on, &[]);
            plan_routing(planner, &key, declared, actual, default, must_wait);
            lift_mutual_tls(planner, &key, declared.port, check_off);
        }
        (false, false) => {
            plan_routing(planner, &key, declared, actual, default, false);
            lift_mutual_tls(planner, &key, declared.port, check_off);
            change_transport(planner, &key, actual, &transport, check_on, &changes_under(planner, &key));
        }
    }
    if actual.transport.is_secure() && actual.transport.default_certificate != transport.default_certificate {
        keep_default_certificate(planner, &key, &wanted_extra);
    }
    plan_attributes(planner, &key, declared, actual);
    listener_tags::plan_tags(planner, &key, &actual.arn, declared.tags.as_ref(), &actual.tags);
    if !actual.transport.is_secure() {
        add_certificates(planner, actual, &wanted_extra, &transport);
    }
    for surplus in actual.extra_certificates.difference(&wanted_extra) {
        let step = Step::RemoveCertificate { listener: key.clone(), certificate: surplus.clone() };
        let differences = diff::one(&format!("{key}.certificateArns"), Some(surplus), None);
        let replacements = wanted_extra.iter().map(|certificate| format!("{key}.certificateArns/{certificate}"));
        let needs = replacements.chain([format!("{key}.protocol")]).collect_vec();
        planner.plan.update_after(&needs, &format!("{key}.certificateArns/{surplus}"), differences, step);
    }
}

/// A reference that has no value may stand for the present default certificate, which a new default would drop.
fn keep_default_certificate(planner: &mut Planner, key: &str, wanted: &BTreeSet<String>) {
    if let Some(change) = planner.plan.changes.iter_mut().find(|change| change.key == format!("{key}.protocol")) {
        change.after(
            wanted.iter().filter(|it| is_unresolved(it)).map(|unknown| format!("{key}.certificateArns/{unknown}")),
        );
    }
}

/// The keys of all that is planned or refused for one listener so far.
fn changes_under(planner: &Planner, key: &str) -> Vec<String> {
    planner.listener_changes().into_iter().filter(|change| change.starts_with(&format!("{key}."))).collect()
}

fn lift_mutual_tls(planner: &mut Planner, key: &str, port: i32, Edit { differences, setting }: Edit) {
    let (field, needs) = (mutual_tls::field(port), changes_under(planner, key));
    let step = Step::ModifyListener { listener: key.into(), transport: None, mutual_tls: setting, default: None };
    planner.plan.update_after(&needs, &field, differences, step);
}

fn plan_attributes(planner: &mut Planner, key: &str, declared: &declared::Listener, actual: &Listener) {
    let (field, wanted) = (format!("{key}.attributes"), declared.attributes.clone().unwrap_or_default());
    let now = match actual.attributes.clone().transpose() {
        // A change to TLS or UDP takes the attributes away.
        Ok(now) => now.filter(|_| has_attributes(&declared.protocol)).unwrap_or_default(),
        Err(error) => return planner.plan.refuse(&field, vec![], error.at(&field)),
    };
    let (differences, attributes) = planner.attribute_changes(&field, &wanted, &now, listener_default);
    let step = Step::ListenerAttributes { listener: key.into(), attributes };
    planner.plan.update_after(&[key.into(), format!("{key}.protocol")], &field, differences, step);
}

fn wanted_transport(planner: &mut Planner, declared: &declared::Listener, actual: Option<&Listener>) -> Transport {
    let key = listener_key(declared.port);
    let policy = planner.wanted(&format!("{key}.sslPolicy"), declared.ssl_policy.as_deref(), DEFAULT_SSL_POLICY);
    let policy =
        policy.or(actual.and_then(|actual| actual.transport.ssl_policy.as_deref())).unwrap_or(DEFAULT_SSL_POLICY);
    let alpn = planner.wanted(&format!("{key}.alpnPolicy"), declared.alpn_policy.as_deref(), NO_ALPN);
    let alpn = alpn.or(actual.and_then(|actual| actual.transport.alpn_policy.as_deref())).unwrap_or(NO_ALPN);
    Transport {
        alpn_policy: (declared.protocol == "TLS").then(|| alpn.into()),
        protocol: declared.protocol.clone(),
        default_certificate: declared.certificate_arns.iter().flatten().next().cloned(),
        ssl_policy: is_secure(&declared.protocol).then(|| policy.into()),
    }
}

/// Returns the listener as it will stand. One with rules opens with a 503, so that no request
/// reaches the default action which a rule is about to turn away.
fn create_listener(
    planner: &mut Planner,
    declared: &declared::Listener,
    transport: &Transport,
    check: Edit,
    default: &Route,
) -> Listener {
    let closed = Route { handling: closed(), secret_note: None, needs: vec![] };
    let guarded = declared.rules.iter().flatten().next().is_some() && declared.default_action.forward.is_some();
    let first = if guarded { &closed } else { default };

    let (key, port) = (listener_key(declared.port), declared.port);
    let tags = listener_tags::wanted(planner, declared.tags.as_ref());
    // The engine finds in the differences which certificate needs a share, or is not known yet.
    let certificate = diff::between(&format!("{key}.defaultCertificate"), &None, &transport.default_certificate);
    let differences = [diff::one(&key, None, Some(&declared.protocol)), certificate, check.differences].concat();
    let step = Step::CreateListener {
        port,
        transport: transport.clone(),
        mutual_tls: check.setting,
        default: first.handling.clone(),
        tags: tags.clone(),
    };
    let guards = [BALANCER, SECURITY_GROUPS].into_iter().chain(planner.wants_web_acl().then_some(WEB_ACL));
    planner.send(&key, differences, step, first).after(guards);
    Listener { port, transport: transport.clone(), default: first.handling.clone(), tags, ..Default::default() }
}

fn change_transport(
    planner: &mut Planner,
    key: &str,
    actual: &Listener,
    transport: &Transport,
    check: Edit,
    needs: &[String],
) {
    let differences = [diff::between(key, &actual.transport, transport), check.differences].concat();
    let step = Step::ModifyListener {
        listener: key.into(),
        transport: Some(transport.clone()),
        mutual_tls: check.setting,
        default: None,
    };
    planner.plan.update_after(needs, &format!("{key}.protocol"), differences, step);
}

/// A network listener's protocol has to suit its group's, so the two change in one call.
fn plan_network_listener(
    planner: &mut Planner,
    key: &str,
    actual: &Listener,
    transport: &Transport,
    check: Edit,
    default: Route,
) {
    let mut differences = [diff::between(key, &actual.transport, transport), check.differences].concat();
    differences.extend(default_differences(planner, key, actual, &default));
    if !differences.is_empty() {
        let is_secure = transport.is_secure();
        let transport = (actual.transport != *transport).then(|| transport.clone());
        let step = Step::ModifyListener {
            listener: key.into(),
            transport,
            mutual_tls: check.setting,
            default: Some(default.handling.clone()),
        };
        let lifted = (!is_secure).then(|| mutual_tls::field(actual.port));
        planner.send(&format!("{key}.protocol"), differences, step, &default).after(lifted);
    }
}

fn add_certificates(planner: &mut Planner, actual: &Listener, wanted: &BTreeSet<String>, transport: &Transport) {
    let key = listener_key(actual.port);
    let missing = wanted.difference(&actual.extra_certificates);
    for certificate in missing.filter(|certificate| transport.default_certificate.as_ref() != Some(certificate)) {
        let step = Step::AddCertificate { listener: key.clone(), certificate: certificate.clone() };
        let differences = diff::one(&format!("{key}.certificateArns"), None, Some(certificate));
        let secured = if actual.transport.is_secure() { key.clone() } else { format!("{key}.protocol") };
        planner.plan.update_after(&[secured], &format!("{key}.certificateArns/{certificate}"), differences, step);
    }
}

/// Plans the rules and the default action together, since a request can move from one to the other.
/// They wait for the change of transport if `needs_transport`, which brings HTTPS or mutual TLS.
fn plan_routing(
    planner: &mut Planner,
    key: &str,
    declared: &declared::Listener,
    actual: &Listener,
    default: Route,
    needs_transport: bool,
) {
    let rules = planner.wanted(&format!("{key}.rules"), declared.rules.as_deref(), &[]).unwrap_or_default();
    let route = |rule: &declared::Rule| planner.route(declared.port, Some(&rule.match_), Handling::of_rule(rule));
    let routes = rules.iter().map(route).collect_vec();
    let (spared, ours): (Vec<&Rule>, Vec<&Rule>) = actual.rules.iter().partition(|rule| planner.is_spared(&rule.mark));
    let existing = ours.iter().map(|rule| (rule.priority, planner.meaning(&rule.match_, &rule.handling))).collect_vec();
    let desired =
        rules.iter().zip(&routes).map(|(rule, route)| planner.meaning(&rule.match_, &route.handling)).collect_vec();
    planner.plan.ids.extend(ours.iter().map(|rule| (rule.arn.clone(), rule.arn.clone())));

    let default_differences = default_differences(planner, key, actual, &default);
    let reserved = spared.iter().map(|rule| rule.priority).collect();
    let sequence = rule_order::sequence(&existing, &desired, &reserved, !default_differences.is_empty());

    let rule_key = |at: usize| format!("{key}.rules.{at}");
    let shown = |(match_, handling): &(Match, Handling)| json!({"match": match_, "action": handling});
    let modification = |from: usize, to: usize| routes[to].in_place_of(ours[from], &rules[to].match_);
    let opening = [key.to_owned(), format!("{key}.protocol")];
    let opening = &opening[..if needs_transport { 2 } else { 1 }];
    // A new rule waits for the security groups and the web ACL that change in the same plan.
    let is_a_guard = |key: &&String| *key == SECURITY_GROUPS || *key == WEB_ACL;
    let new_guards = planner.plan.changes.iter().map(|change| &change.key).filter(is_a_guard).cloned().collect_vec();
    let rewritten = sequence.kept.iter().filter(|(_, to)| !secret_differences(planner, key, &routes[*to]).is_empty());
    let rewritten = rewritten.map(|(from, _)| *from).collect_vec();
    if let Some(setting) = unmodelled::lost_by(&sequence.moves, &rewritten, &ours, &actual.default) {
        let field = format!("{key}.rules");
        let before = existing.iter().map(|(_, rule)| shown(rule)).collect_vec();
        let differences = diff::between(&field, &before, &desired.iter().map(shown).collect_vec());
        let error = unmodelled::refusal(key, setting);
        return planner.plan.refuse(&field, [differences, default_differences].concat(), error);
    }
    let modified = sequence.moves.iter().filter_map(|next| match next {
        Move::Modify { existing, desired } => Some((*existing, *desired)),
        _ => None,
    });
    let staying = modified.chain(sequence.kept.iter().copied()).collect_vec();
    let mut previous = None;
    for (number, next) in sequence.moves.into_iter().enumerate() {
        let change = match next {
            Move::Create { desired: at, priority } => {
                let (match_, handling) = (rules[at].match_.clone(), routes[at].handling.clone());
                let differences = diff::between(&rule_key(at), &json!(null), &shown(&desired[at]));
                let tags = listener_tags::wanted(planner, rules[at].tags.as_ref());
                let step = Step::CreateRule { listener: key.into(), priority, match_, handling, tags };
                planner.send(&rule_key(at), differences, step, &routes[at]).after(&new_guards)
            }
            Move::Modify { existing: from, desired: to } => {
                let differences = diff::between(&rule_key(to), &shown(&existing[from].1), &shown(&desired[to]));
                planner.send(&rule_key(to), differences, modification(from, to), &routes[to])
            }
            Move::Prioritise(places) => {
                let place = |(rule, priority): (RuleRef, i32)| match rule {
                    RuleRef::Existing(at) => (ours[at].arn.clone(), priority),
                    RuleRef::New(at) => (rule_key(at), priority),
                };
                let before = json!(existing.iter().map(|(_, (match_, _))| match_).collect_vec()).to_string();
                let after = json!(desired.iter().map(|(match_, _)| match_).collect_vec()).to_string();
                let differences = diff::one(&format!("{key}.rules.order"), Some(&before), Some(&after));
                let step = Step::Prioritise(places.into_iter().map(place).collect());
                planner.plan.push(Effect::Update, &format!("{key}.rules.order/{number}"), differences, step)
            }
            Move::SetDefaultAction => {
                let handling = Some(default.handling.clone());
                let step =
                    Step::ModifyListener { listener: key.into(), transport: None, mutual_tls: None, default: handling };
                planner.send(&format!("{key}.defaultAction"), default_differences.clone(), step, &default)
            }
            Move::Delete { existing: at } => {
                let field = format!("{key}.rules.priority-{}", ours[at].priority);
                let differences = diff::between(&field, &shown(&existing[at].1), &json!(null));
                planner.plan.push(Effect::Update, &field, differences, Step::DeleteRule { arn: ours[at].arn.clone() })
            }
        };
        change.after(opening).after(previous.filter(|_| sequence.chained));
        previous = Some(change.key.clone());
    }
    for (from, to) in sequence.kept {
        let differences = secret_differences(planner, &rule_key(to), &routes[to]);
        if !differences.is_empty() {
            planner.send(&rule_key(to), differences, modification(from, to), &routes[to]);
        }
    }
    for (from, to) in staying {
        listener_tags::plan_tags(planner, &rule_key(to), &ours[from].arn, rules[to].tags.as_ref(), &ours[from].tags);
    }
}

fn default_differences(planner: &Planner, key: &str, actual: &Listener, default: &Route) -> Vec<Difference> {
    let field = format!("{key}.defaultAction");
    let differences = diff::between(&field, &planner.canonical(&actual.default), &planner.canonical(&default.handling));
    // A listener that is yet to be made gets its secret in the create.
    if differences.is_empty() && !actual.arn.is_empty() {
        secret_differences(planner, &field, default)
    } else {
        differences
    }
}

fn secret_differences(planner: &Planner, field: &str, route: &Route) -> Vec<Difference> {
    let Some((note, fingerprint)) = &route.secret_note else { return vec![] };
    if planner.context.memory.notes.get(note) == Some(fingerprint) || planner.context.claimant.observer {
        return vec![];
    }
    let field = format!("{field}.authenticate.oidc.clientSecret");
    diff::one(&field, Some("[redacted]"), Some("[redacted, from the Secret]"))
}
