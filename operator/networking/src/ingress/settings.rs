//! What an Ingress says about the load balancer and its listeners. The class's parameters override annotations.

use std::collections::BTreeMap;

use itertools::Itertools;
use windlass_crds::aws::ingress_class_params::Pair;

use super::client_checks::{MUTUAL_TLS, mutual_tls};
use super::input::Input;
use crate::annotations::{Json, ranges};
use crate::certificates::Offer;
use crate::contribution::{
    Contribution, Port, PortSettings, SCHEMES, Settings, minimum_capacity, scheme, security_groups,
};
use crate::environment::{Translated, refuse, unless_failed};
use crate::mutual_tls::OFF;

const ADDRESS_TYPES: [&str; 3] = ["ipv4", "dualstack", "dualstack-without-public-ipv4"];

pub fn settings(input: &Input) -> Translated<Settings> {
    let (annotations, params, env) = (&input.annotations(), input.params, input.env);
    let class_subnets = params.subnets.clone().unwrap_or_default();
    let subnets = class_subnets.ids.or_else(|| annotations.list("subnets").filter(|_| class_subnets.tags.is_none()));
    let merged = |name, overriding: &Option<Vec<Pair>>| -> Translated<_> {
        let overriding = overriding.iter().flatten().map(|pair| (pair.key.clone(), pair.value.clone()));
        Ok(annotations.map(name)?.into_iter().chain(overriding).collect())
    };
    let class_redirect = params.ssl_redirect_port.as_ref().and_then(|port| port.parse().ok());
    let class_capacity = params.minimum_load_balancer_capacity.as_ref().map(|capacity| capacity.capacity_units);
    Ok(Settings {
        scheme: scheme(params.scheme.clone().or(annotations.choice("scheme", &SCHEMES)?)),
        load_balancer_name: params.load_balancer_name.clone().or(annotations.owned("load-balancer-name")),
        ip_address_type: params.ip_address_type.clone().or(annotations.choice("ip-address-type", &ADDRESS_TYPES)?),
        subnets: subnets.map(|given| env.subnet_ids(&given)).transpose()?.map(|ids| ids.into_iter().sorted().collect()),
        subnet_tags: class_subnets.tags.map(Vec::from_iter),
        security_groups: security_groups(annotations, env)?,
        manage_backend_security_group_rules: annotations.flag("manage-backend-security-group-rules")?,
        ssl_redirect: class_redirect.or(annotations.number("ssl-redirect", 1..=65535)?),
        wafv2_acl_arn: web_acl(input)?,
        shield_advanced_protection: annotations.flag("shield-advanced-protection")?,
        minimum_load_balancer_capacity: class_capacity.or(minimum_capacity(annotations)?),
        tags: merged("tags", &params.tags)?,
        load_balancer_attributes: merged("load-balancer-attributes", &params.load_balancer_attributes)?,
        ..Default::default()
    })
}

fn web_acl(input: &Input) -> Translated<Option<String>> {
    let (annotations, params) = (&input.annotations(), input.params);
    let (name, arn) = match (params.wafv2_acl_name.as_deref(), params.wafv2_acl_arn.as_deref()) {
        (None, None) => (annotations.text("wafv2-acl-name"), annotations.text("wafv2-acl-arn")),
        of_class => of_class,
    };
    match (name, arn) {
        (Some("none"), _) | (None, Some("none")) => Ok(Some(String::new())),
        (Some(name), _) => match input.env.web_acls()?.get(name) {
            Some(arn) => Ok(Some(arn.clone())),
            None => {
                refuse(format!("{} has no regional web ACL named {name:?}. Correct wafv2-acl-name", input.env.region))
            }
        },
        (None, Some(arn)) if !arn.starts_with("arn:") => annotations.refuse("wafv2-acl-arn", "give an ARN, or none"),
        (None, arn) => Ok(arn.map(Into::into)),
    }
}

/// The listeners, without their rules.
pub fn ports(input: &Input) -> Translated<BTreeMap<i32, Port>> {
    let (annotations, params) = (&input.annotations(), input.params);
    let given = of_class(&params.certificate_arn).or(annotations.ids("certificate-arn", "arn:")?);
    let usual = if given.is_some() { (443, "HTTPS") } else { (80, "HTTP") };
    let protocols = annotations.json("listen-ports", listen_ports)?.unwrap_or([usual].into());
    let certificates = match given {
        None if protocols.values().contains(&"HTTPS") => discover_certificates(input)?,
        given => given.unwrap_or_default(),
    };

    let (shared, mutual_tls) = (sources(input)?, mutual_tls(annotations)?);
    let is_stray =
        |(number, values): &(&i32, &Vec<String>)| **values != [OFF] && protocols.get(*number) != Some(&"HTTPS");
    if let Some((number, _)) = mutual_tls.iter().find(is_stray) {
        let problem = format!("the Ingress has no HTTPS port {number}. Correct the port, or add it to listen-ports");
        return annotations.refuse(MUTUAL_TLS, problem);
    }
    let port = |number: i32, protocol: &str| {
        let of_class = params.listeners.iter().flatten();
        let of_class = of_class.filter(|it| it.port == Some(number) && it.protocol.as_deref() == Some(protocol));
        let pairs = of_class.flat_map(|listener| listener.listener_attributes.iter().flatten());
        let attributes: BTreeMap<_, _> = pairs.map(|pair| (pair.key.clone(), pair.value.clone())).collect();
        let secure = protocol == "HTTPS";
        let ssl_policy = params.ssl_policy.clone().or(annotations.owned("ssl-policy")).filter(|_| secure);
        Port {
            settings: PortSettings {
                protocol: protocol.into(),
                ssl_policy,
                mutual_authentication: mutual_tls.get(&number).cloned(),
                listener_attributes: Some(attributes).filter(|attributes| !attributes.is_empty()),
                ..shared.clone()
            },
            certificates: if secure { certificates.clone() } else { vec![] },
            ..Default::default()
        }
    };
    Ok(protocols.into_iter().map(|(number, protocol)| (number, port(number, protocol))).collect())
}

/// Who may connect to its ports.
fn sources(input: &Input) -> Translated<PortSettings> {
    let (annotations, params) = (&input.annotations(), input.params);
    let class_ranges = of_class(&params.inbound_cidrs).map(|items| ranges(&items).or_else(refuse)).transpose()?;
    let prefix_lists = of_class(&params.prefix_lists_ids).or(annotations.ids("security-group-prefix-lists", "pl-")?);
    Ok(PortSettings {
        inbound_cidrs: class_ranges.or(annotations.ranges("inbound-cidrs")?),
        security_group_prefix_lists: prefix_lists.map(|ids| ids.into_iter().sorted().collect()),
        ..Default::default()
    })
}

/// The limits on access of an Ingress that cannot be translated, as far as they can be read.
pub fn limits(input: &Input) -> Translated<Contribution> {
    let (annotations, params) = (&input.annotations(), input.params);
    let has_certificate = of_class(&params.certificate_arn).or(annotations.list("certificate-arn")).is_some();
    let numbers = match annotations.json("listen-ports", listen_ports) {
        Ok(Some(ports)) => ports.into_keys().collect(),
        Ok(None) => vec![if has_certificate { 443 } else { 80 }],
        Err(_) => vec![80, 443],
    };
    let settings = Settings {
        security_groups: unless_failed(security_groups(annotations, input.env))?,
        wafv2_acl_arn: unless_failed(web_acl(input))?,
        ..Default::default()
    };
    let mut limits = Contribution::limiting(settings, numbers, &sources(input).unwrap_or_default());
    for (number, values) in mutual_tls(annotations).unwrap_or_default() {
        limits.ports.entry(number).and_modify(|port| port.settings.mutual_authentication = Some(values));
    }
    Ok(limits)
}

fn discover_certificates(input: &Input) -> Translated<Vec<String>> {
    let (spec, env) = (input.spec, input.env);
    let of_rules = spec.rules.iter().flatten().filter_map(|rule| rule.host.as_ref());
    let of_tls = spec.tls.iter().flatten().flat_map(|tls| tls.hosts.iter().flatten());
    let mut found = Vec::new();
    for host in of_rules.chain(of_tls).filter(|host| !host.is_empty()) {
        let matching =
            env.certificates()?.iter().filter(|certificate| certificate.names.iter().any(|name| covers(name, host)));
        let mut offers = BTreeMap::<_, Vec<_>>::new();
        for arn in matching.map(|certificate| &certificate.arn) {
            offers.entry((input.offer)(arn, env.certificate_owner(arn)?.as_deref())).or_default().push(arn.clone());
        }
        let (region, namespace) = (&env.region, input.namespace());
        match offers.pop_first() {
            Some((Offer::Usable | Offer::Leaving, arns)) => found.extend(arns),
            Some((Offer::NotShared, arns)) => {
                return refuse(format!(
                    "each certificate for {host} ({}) belongs to another namespace, and is not shared with the kind \
                     LoadBalancer in namespace {namespace}. Declare your own, or ask the owner to add you to spec.shareWith",
                    arns.join(", ")
                ));
            }
            None => {
                return refuse(format!(
                    "ACM has no issued certificate for {host} in {region}. Request one, or set certificate-arn"
                ));
            }
        }
    }
    Ok(found.into_iter().sorted().dedup().collect())
}

fn of_class(list: &Option<Vec<String>>) -> Option<Vec<String>> {
    list.clone().filter(|list| !list.is_empty())
}

/// A wildcard covers one label.
fn covers(name: &str, host: &str) -> bool {
    let under = |(domain, (_, parent)): (&str, (&str, &str))| domain.eq_ignore_ascii_case(parent);
    name.eq_ignore_ascii_case(host) || name.strip_prefix("*.").zip(host.split_once('.')).is_some_and(under)
}

fn listen_ports(json: Json) -> Result<BTreeMap<i32, &'static str>, String> {
    let mut ports = BTreeMap::new();
    for entry in json.items()? {
        let mut found = 0;
        for protocol in ["HTTP", "HTTPS"] {
            let Some(port) = entry.at(protocol).number(1..=65535)? else { continue };
            found += 1;
            if ports.insert(port, protocol).is_some_and(|other| other != protocol) {
                return Err(format!("port {port} cannot be both HTTP and HTTPS. Keep one"));
            }
        }
        if entry.value.as_object().is_none_or(|fields| fields.len() != found) {
            return entry.wrong(r#"like {"HTTP": 80} or {"HTTPS": 443}"#);
        }
    }
    if ports.is_empty() { json.wrong("a list of at least one port") } else { Ok(ports) }
}
