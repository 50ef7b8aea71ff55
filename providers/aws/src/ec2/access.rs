//! The checks for security groups, routes and instances.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;
use windlass_contract::references::is_unresolved;
use windlass_crds::aws::ec2::security_group::Traffic;

use super::permission;
use crate::access::{Compared, items, ranges, text, texts};

/// A security group's rule, in the form of either kind.
struct Rule<'a> {
    traffic: Traffic,
    /// Ranges, prefix lists and groups. A new group has no members yet, so `self` is not among them.
    ends: Vec<&'a str>,
}

impl<'a> Rule<'a> {
    fn read(rule: &'a Value) -> Self {
        let fields = ["cidrBlocks", "cidrBlock", "prefixListIds", "prefixListId", "peer"];
        let ends = fields.into_iter().flat_map(|field| texts(&rule[field])).collect();
        Self { traffic: permission::canonical(Traffic::deserialize(rule).unwrap_or_default()), ends }
    }

    fn is_icmp(&self) -> bool {
        self.traffic.protocol.starts_with("icmp")
    }

    fn ports(&self) -> std::ops::RangeInclusive<i32> {
        self.traffic.from_port.unwrap_or(0)..=self.traffic.to_port.unwrap_or(65535)
    }

    /// For ICMP, the two numbers are a type and a code, and -1 means every one.
    fn applies_to(&self, other: &Rule, port: i32) -> bool {
        let (own, theirs) = (&self.traffic, &other.traffic);
        let takes = |own: Option<i32>, theirs| own == Some(-1) || own == theirs;
        match own.protocol.as_str() {
            "all" => true,
            protocol if protocol != theirs.protocol => false,
            _ if self.is_icmp() => takes(own.from_port, theirs.from_port) && takes(own.to_port, theirs.to_port),
            _ => self.ports().contains(&port),
        }
    }

    /// The other ends that `rules` allow this rule's protocol with, on one port.
    fn ends_in<'b>(&self, rules: &[Rule<'b>], port: i32) -> Vec<&'b str> {
        rules.iter().filter(|rule| rule.applies_to(self, port)).flat_map(|rule| rule.ends.clone()).collect()
    }

    fn describe(&self) -> String {
        match (self.traffic.protocol.as_str(), self.ports().into_inner()) {
            ("all", _) => "all traffic".into(),
            (protocol @ ("tcp" | "udp"), (first, last)) if first == last => format!("{protocol} {first}"),
            (protocol @ ("tcp" | "udp"), (first, last)) => format!("{protocol} {first}-{last}"),
            (protocol, _) => format!("protocol {protocol}"),
        }
    }
}

fn opened(rule: &Value, before: &[Value], after: &[Value], is_egress: bool) -> Vec<String> {
    let rule = Rule::read(rule);
    let [before, after] = [before, after].map(|rules| rules.iter().map(Rule::read).collect_vec());
    // A gap in the old rules starts at this rule's first port, or just after the last port of an old one.
    let first = *rule.ports().start();
    let later = before.iter().map(|old| old.ports().end().saturating_add(1)).filter(|port| rule.ports().contains(port));
    let allowed = later.chain([first]).unique().map(|port| rule.ends_in(&before, port)).collect_vec();
    let was_allowed = |end: &str| {
        let is_range = ranges::parse(end).is_some();
        allowed.iter().all(|old| ranges::cover(old, end) || (!is_range && ranges::cover(old, ranges::ALL_IPV4)))
    };
    let (traffic, together) = (rule.describe(), rule.ends_in(&after, first));
    let added = rule.ends.iter().filter(|end| !was_allowed(end)).map(|end| ranges::describe(end, &together));
    added
        .map(|end| if is_egress { format!("lets {traffic} out to {end}") } else { format!("opens {traffic} to {end}") })
        .collect()
}

pub fn ingress(it: &Compared) -> Vec<String> {
    opened(it.after, it.members_before, it.members_after, false)
}

pub fn egress(it: &Compared) -> Vec<String> {
    opened(it.after, it.members_before, it.members_after, true)
}

/// For a SecurityGroupRule, which is one rule as a whole.
pub fn rule(it: &Compared) -> Vec<String> {
    let rule = it.resource_after;
    opened(rule, items(it.resource_before), items(rule), rule["type"] == "egress")
}

/// For a list of groups where none stands for the VPC's default group.
pub fn security_groups(it: &Compared) -> Vec<String> {
    match it.after {
        Value::Null if !it.before.is_null() => vec!["falls back to the VPC's default security group".into()],
        _ => it.added("adds the security group {}"),
    }
}

/// A target that is not known yet comes from a reference to a gateway. Only an InternetGateway lets connections in.
pub fn is_internet_gateway(target: &str) -> bool {
    let is_outbound = ["NATGateway", "EgressOnlyInternetGateway"].iter().any(|kind| target.contains(kind));
    target.starts_with("igw-") || (is_unresolved(target) && !is_outbound)
}

/// The network from which connections can come in, if a route with this target carries the replies.
fn network_behind(target: &str) -> Option<&str> {
    let is_private_link = ["pcx-", "tgw-", "vgw-"].iter().any(|prefix| target.starts_with(prefix));
    if is_internet_gateway(target) { Some("an internet gateway") } else { is_private_link.then_some(target) }
}

/// The target of the most specific route that holds all of `destination`.
fn target_for<'a>(routes: &'a [Value], destination: &str) -> &'a str {
    let holding = routes.iter().filter(|route| ranges::cover(&[text(&route["destination"])], destination));
    let length = |route: &&Value| ranges::parse(text(&route["destination"])).map(|range| range.prefix_len());
    holding.max_by_key(length).map_or("", |route| text(&route["target"]))
}

pub fn route(it: &Compared) -> Vec<String> {
    let is_removal = it.after.is_null();
    let destination = text(&if is_removal { it.before } else { it.after }["destination"]);
    let [before, after] =
        [it.members_before, it.members_after].map(|routes| network_behind(target_for(routes, destination)));
    // Two halves that are merged into one route lead where they led.
    let alike = it.members_before.iter().filter(|route| network_behind(text(&route["target"])) == after);
    let was_split = target_for(it.members_before, destination).is_empty()
        && ranges::cover(&alike.map(|route| text(&route["destination"])).collect_vec(), destination);
    // The removal of a route to another network cuts that network off, whichever route is left.
    let is_new = before != after && !was_split && !(is_removal && before.is_some());
    Vec::from_iter(after.filter(|_| is_new).map(|network| format!("routes {destination} to {network}")))
}

pub fn associated_subnet(it: &Compared) -> Vec<String> {
    let mut routes = items(&it.resource_after["routes"]).iter();
    match routes.any(|route| is_internet_gateway(text(&route["target"]))) {
        true => it.added("gives the subnet {} a route to an internet gateway"),
        false => vec![],
    }
}

pub fn public_address(it: &Compared) -> Vec<String> {
    let says = |interfaces: &Value, choice: bool| {
        items(interfaces).iter().any(|interface| interface["associatePublicIpAddress"] == choice)
    };
    // Every IPv6 address from Amazon is public.
    let has_ipv6 = |interfaces: &Value| {
        let counts = items(interfaces).iter().flat_map(|it| [&it["ipv6AddressCount"], &it["ipv6PrefixCount"]]);
        counts.filter_map(Value::as_i64).max() > Some(0)
    };
    let was_private = says(it.before, false) && !says(it.before, true);
    let ipv4 = match says(it.after, true) && !says(it.before, true) {
        true => Some("gives instances a public address"),
        false => (was_private && !says(it.after, false)).then_some("lets the subnet give instances a public address"),
    };
    let ipv6 = (has_ipv6(it.after) && !has_ipv6(it.before)).then_some("gives instances an IPv6 address");
    ipv4.into_iter().chain(ipv6).map(Into::into).collect()
}

/// The metadata service hands out the credentials of the instance's role.
pub fn metadata_service(it: &Compared) -> Vec<String> {
    let is_off = |options: &Value| options["httpEndpoint"] == "disabled";
    let needs_tokens = |options: &Value| options["httpTokens"] == "required";
    // Without a value, the image or the account decides, and Amazon Linux 2023 has 2.
    let hops = |options: &Value| options["httpPutResponseHopLimit"].as_i64().unwrap_or(2);
    let findings = [
        (is_off(it.before), "turns the instance metadata service on"),
        (needs_tokens(it.before) && !needs_tokens(it.after), "no longer requires a token for instance metadata"),
        (hops(it.after) > hops(it.before), "lets containers further away reach instance metadata"),
    ];
    findings.into_iter().filter(|(holds, _)| *holds && !is_off(it.after)).map(|(_, finding)| finding.into()).collect()
}
