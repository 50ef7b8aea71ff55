//! Finds the resources that a spec attaches to, writes into or passes on.
//!
//! AWS publishes only some relations, so every text in the spec is looked at. Each one that names a resource is a
//! parent, unless its field is known to be a mention.

use std::collections::BTreeMap;

use itertools::Itertools;
use parking_lot::Mutex;
use serde_json::{Value, json};
use windlass_contract::parents::Parent;
use windlass_contract::references::is_unresolved;
use windlass_crds::reference::{Inferred, Reference};

use super::fields::field_name;
use super::node::{Form, Node, join};
use super::parent_ids::{self, Named};
use super::relations::{self, short_name};
use super::resource_type::ResourceType;

/// What these fields name does not change, receives nothing and lends no rights.
const MENTIONS: &str = "dashboardbody definition definitionstring definitionsubstitutions description \
    destinationsecuritygroupid dimensions environment environmentvariables eventpattern filterpolicy \
    permissionsboundary principal principalarn principals sourcesecuritygroupid tags value variables";

/// Where the schema gives one of these its own fields, those can attach to a subnet or a role like any others.
const MENTIONS_IF_FREE: [&str; 2] = ["definition", "environment"];

/// The ids in these types are of other regions or accounts, where no read from here shows them.
const NAME_REMOTE_IDS: [&str; 2] = ["ImageBuilder::DistributionConfiguration", "Redshift::EndpointAuthorization"];

/// A resource uses one of these without being a part of it, even if it can never change to another.
const LENT: [&str; 9] =
    ["Certificate", "InstanceProfile", "Key", "LaunchTemplate", "Policy", "Role", "SecurityGroup", "Subnet", "VPC"];

/// The types that manage a setting which their parent's kind has a field for: the type, the property that names the
/// parent, and those fields. If both set it, each would undo the other's writes.
pub const CONTESTED: &[(&str, &str, &[&str])] = &[
    ("EC2::Route", "RouteTableId", &["routes"]),
    ("EC2::SubnetCidrBlock", "SubnetId", &["ipv6CidrBlock", "ipv6CidrBlockIndex"]),
    ("EC2::SubnetRouteTableAssociation", "RouteTableId", &["subnetIds", "subnetIdRefs", "subnetIdSelector"]),
    ("EC2::VPCCidrBlock", "VpcId", &["secondaryCidrBlocks", "amazonProvidedIpv6CidrBlock"]),
    ("EC2::VPCGatewayAttachment", "InternetGatewayId", &["vpcId", "vpcIdRef", "vpcIdSelector"]),
    ("ElasticLoadBalancingV2::Listener", "LoadBalancerArn", &["listeners"]),
    ("ElasticLoadBalancingV2::ListenerRule", "ListenerArn", &["listeners"]),
    ("Events::EventBusPolicy", "EventBusName", &["policy"]),
    ("IAM::GroupPolicy", "GroupName", &["policies"]),
    ("IAM::RolePolicy", "RoleName", &["inlinePolicies"]),
    ("IAM::UserPolicy", "UserName", &["policies"]),
    ("KMS::Alias", "TargetKeyId", &["aliases"]),
    ("S3::BucketPolicy", "Bucket", &["policy"]),
    ("SNS::Subscription", "TopicArn", &["subscription"]),
    ("SQS::QueueInlinePolicy", "Queue", &["policy"]),
    ("SecretsManager::ResourcePolicy", "SecretId", &["policy"]),
    ("SecretsManager::RotationSchedule", "SecretId", &["rotation"]),
    ("Shield::Protection", "ResourceArn", &["shieldProtection"]),
    ("WAFv2::WebACLAssociation", "ResourceArn", &["webAclArn"]),
];

/// Where a value is. Both paths end at the last property that the schema has, so a user's keys are not in them.
#[derive(Clone, Default)]
struct Place {
    path: String,
    field: String,
}

pub fn is_mention(type_: &ResourceType, field: &str) -> bool {
    // It only says who may call the function.
    let is_caller = field == "sourceArn" && type_.name == "AWS::Lambda::Permission";
    is_caller || MENTIONS.split(' ').any(|known| known.eq_ignore_ascii_case(field))
}

/// Each parent once for each field. `for_provider` may still have its references.
pub fn parents(type_: &'static ResourceType, for_provider: &Value) -> Vec<Parent> {
    let mut scan = Scan { type_, peer_region: for_provider["peerRegion"].as_str(), found: vec![] };
    scan.value(Some(type_.root()), &Place::default(), "", for_provider);
    if let Some(listener) = listener_of_rule(type_, for_provider) {
        scan.value(Some(type_.root()), &Place::default(), "", &json!({"listenerArn": listener}));
    }
    scan.found.into_iter().unique_by(|it| (std::ptr::from_ref(it.reference), it.id.clone())).collect()
}

/// AWS does not return a rule's listener, so only the ARN among the rule's facts tells whose rule it is.
fn listener_of_rule(type_: &ResourceType, facts: &Value) -> Option<String> {
    let arn = facts["ruleArn"].as_str().filter(|_| short_name(type_) == "ElasticLoadBalancingV2::ListenerRule")?;
    Some(arn.rsplit_once('/')?.0.replacen(":listener-rule/", ":listener/", 1))
}

struct Scan<'a> {
    type_: &'static ResourceType,
    peer_region: Option<&'a str>,
    found: Vec<Parent>,
}

impl Scan<'_> {
    /// `node` is `None` inside free-form JSON. `name` is the path that the value's meaning is guessed from.
    fn value(&mut self, node: Option<Node>, at: &Place, name: &str, value: &Value) {
        let type_ = self.type_;
        match (node.map(|node| (node.form(), node)), value) {
            (Some((Form::Object, node)), Value::Object(fields)) => {
                for property in node.field_names().unique() {
                    let field = field_name(type_, &at.path, property);
                    let Some(inner) = fields.get(&field) else { continue };
                    let has_fields = node.field(property).is_some_and(|it| it.form() == Form::Object);
                    if is_mention(type_, &field) && !(has_fields && MENTIONS_IF_FREE.contains(&field.as_str())) {
                        continue;
                    }
                    let place = Place { path: join(&at.path, property), field: join(&at.field, &field) };
                    // The facts of a resource have its own id, which is no parent.
                    if !type_.read_only.covers(&place.path) {
                        self.value(node.field(property), &place, &place.path, inner);
                    }
                }
            }
            (Some((Form::Map, node)), Value::Object(entries)) => {
                entries.values().for_each(|inner| self.value(node.values(), at, name, inner));
            }
            (_, Value::Object(entries)) => {
                // A policy only mentions what its statements name.
                for (key, inner) in entries.iter().filter(|(key, _)| *key != "Statement" && !is_mention(type_, key)) {
                    self.value(None, at, key, inner);
                }
            }
            (node, Value::Array(items)) => {
                let node = node.and_then(|(_, node)| node.items());
                items.iter().for_each(|item| self.value(node.clone(), at, name, item));
            }
            (Some((_, node)), Value::String(_)) if node.keyword("enum").is_some() => {}
            (_, Value::String(text)) => match serde_json::from_str(text) {
                Ok(json @ Value::Object(_)) => self.value(None, at, name, &json),
                _ if is_unresolved(text) => {}
                _ => self.text(at, name, text.trim()),
            },
            _ => {}
        }
    }

    fn text(&mut self, at: &Place, name: &str, text: &str) {
        let type_ = self.type_;
        if parent_ids::is_address(text) {
            return parent_ids::by_address(text).into_iter().for_each(|named| self.add(at, named, false));
        }
        if type_.name_property.as_ref() == Some(&at.path) {
            return;
        }
        let rows = relations::rows(type_).iter().filter(|row| row.path == name);
        let mut types = rows.flat_map(|row| row.parents()).collect_vec();
        // Lightsail and S3 Tables have buckets of their own.
        let kind = |type_name: &'static str| type_name.rsplit("::").next().unwrap_or_default();
        let is_listed = |guess: &&'static str| types.iter().any(|(listed, _)| listed.ends_with(kind(guess)));
        let guess = parent_ids::type_of_field(name).filter(|guess| !is_listed(guess));
        types.extend(guess.map(|guess| (guess, true)));

        let as_names = types.iter().filter_map(|(it, is_guess)| Some((parent_ids::by_name(it, text)?, *is_guess)));
        // A peer may be in another account, where no read from here shows it, and in another region.
        let is_peer = name.starts_with("Peer");
        // A global type has no region in which to look an id up.
        let is_remote = is_peer || type_.is_global || NAME_REMOTE_IDS.contains(&short_name(type_));
        let as_id = parent_ids::by_id(text).map(|mut named| {
            if let Some(region) = self.peer_region.filter(|_| is_peer && named.reader == "VPC") {
                named.id = format!("{region}/{}", named.id);
            }
            (named, is_remote || !types.is_empty())
        });
        let is_scaled = type_.name.starts_with("AWS::ApplicationAutoScaling::") && name.ends_with("Id");
        let as_scaled = is_scaled.then(|| parent_ids::by_scaled_id(text)).flatten().map(|named| (named, true));
        for (named, is_guess) in as_names.chain(as_id).chain(as_scaled).collect_vec() {
            self.add(at, named, is_guess);
        }
    }

    fn add(&mut self, at: &Place, Named { reader, type_name, id }: Named, is_guess: bool) {
        type Key = (&'static str, String, &'static str, Option<&'static str>, bool);
        // The schema bounds how many there are.
        static MADE: Mutex<BTreeMap<Key, &Reference>> = Mutex::new(BTreeMap::new());
        let (type_, path) = (self.type_, &at.path);
        let make = || -> &'static Reference {
            let contested = CONTESTED.iter().find(|it| it.0 == short_name(type_) && it.1 == path).map(|it| it.2);
            let is_fixed = !path.contains('.') && type_.create_only.covers(path);
            let is_inside = contested.is_some()
                || type_.identifier.contains(path)
                || (is_fixed && !(LENT.contains(&reader) && type_.has_owner_tag()));
            let inferred = Some(Inferred { type_name, is_guess, contested: contested.unwrap_or_default() });
            let made = Reference { inferred, ..Reference::literal(at.field.clone().leak()).of_type(reader) };
            Box::leak(Box::new(if is_inside { made.inside() } else { made.attaches() }))
        };
        let reference =
            *MADE.lock().entry((type_.name, path.clone(), reader, type_name, is_guess)).or_insert_with(make);
        self.found.push(Parent { reference, id });
    }
}
