//! Converts to the kinds that are generated from Cloud Control's types. A kind's own converter, if it has one, runs
//! first, and the general rule takes the rest.

mod by_name;
pub mod identity;

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use serde_json::{Value, json};
use windlass_contract::catalogue::{Catalogue, GeneratedKind, Identifier};
use windlass_contract::{Naming, short_hash};

use super::fields::Fields;
use super::source::upbound_service;
use crate::manifests::Manifest;

/// The services that Upbound calls otherwise than AWS's types do.
const SERVICES: [(&str, &str); 14] = [
    ("amp", "aps"),
    ("appautoscaling", "applicationautoscaling"),
    ("cloudwatchevents", "events"),
    ("cloudwatchlogs", "logs"),
    ("cognitoidentity", "cognito"),
    ("cognitoidp", "cognito"),
    ("configservice", "config"),
    ("deploy", "codedeploy"),
    ("firehose", "kinesisfirehose"),
    ("kafka", "msk"),
    ("keyspaces", "cassandra"),
    ("mq", "amazonmq"),
    ("opensearch", "opensearchservice"),
    ("sfn", "stepfunctions"),
];
/// The kinds that it calls otherwise. An empty name says that the type of the same name is another thing.
const KINDS: [(&str, &str); 6] = [
    ("cloudwatch.MetricAlarm", "Alarm"),
    ("cloudwatchevents.Bus", "EventBus"),
    ("cognitoidentity.Pool", "IdentityPool"),
    ("dynamodb.GlobalTable", ""),
    ("ec2.EBSVolume", "Volume"),
    ("elasticache.Cluster", "CacheCluster"),
];
/// The kinds whose `userData` is plain text, or a hash of it. The field of that name in AWS's type takes base64.
const WITH_USER_DATA: [&str; 2] = ["autoscaling.LaunchConfiguration", "ec2.Instance"];

pub struct Generated {
    catalogue: Option<&'static dyn Catalogue>,
    /// By the kind's name in lower case.
    kinds: HashMap<String, GeneratedKind>,
}

impl Generated {
    pub fn new(catalogue: Option<&'static dyn Catalogue>) -> Self {
        let kinds = catalogue.into_iter().flat_map(|catalogue| catalogue.all());
        Self { catalogue, kinds: kinds.map(|kind| (kind.name.to_lowercase(), kind)).collect() }
    }

    /// `None` for a hand-written kind.
    pub fn type_name(&self, kind: &str) -> Option<&'static str> {
        Some(self.kinds.get(&kind.to_lowercase())?.type_name)
    }

    pub fn identifier(&self, kind: &str) -> Option<Identifier> {
        self.catalogue?.identifier(self.type_name(kind)?)
    }

    /// Each of Upbound's kinds among the manifests that a generated kind is named like, with that kind.
    pub fn namesakes(&self, manifests: &[Manifest]) -> BTreeSet<(String, String)> {
        let namesake = |manifest: &Manifest| {
            let other = |table: &[(&'static str, &'static str)], name: &str| {
                table.iter().find(|(theirs, _)| *theirs == name).map(|(_, ours)| *ours)
            };
            let service = upbound_service(manifest.group())?;
            let theirs = format!("{service}.{}", manifest.kind());
            let (kind, service) =
                (other(&KINDS, &theirs).unwrap_or(manifest.kind()), other(&SERVICES, service).unwrap_or(service));
            Some((theirs, self.kinds.get(&format!("{kind}.{service}").to_lowercase())?.name.clone()))
        };
        manifests.iter().filter_map(namesake).collect()
    }

    /// The Provider that turns on the types of these objects, with a note about it.
    /// Its name ends in a hash, so that it never takes a type away from an earlier conversion.
    pub fn provider(&self, objects: &[Value]) -> Option<(Value, String)> {
        let used: BTreeSet<_> =
            objects.iter().filter_map(|object| object["apiVersion"].as_str().zip(object["kind"].as_str())).collect();
        let is_used =
            |kind: &&GeneratedKind| used.contains(&(kind.resource.api_version.as_str(), kind.resource.kind.as_str()));
        let types = self.kinds.values().filter(is_used).map(|kind| kind.type_name).sorted().collect_vec();
        let name = format!("crossplane-{}", short_hash(&types, 8));
        let note = format!(
            "Provider {name} installs the CRDs of {0}. Apply the output again once it is healthy. \
             The permissions are in windlass iam-policy --type {0}",
            types.join(",")
        );
        let provider = json!({
            "apiVersion": "pkg.windlass.dev/v1beta1", "kind": "Provider", "metadata": {"name": name}, "spec": {"types": types},
        });
        (!types.is_empty()).then_some((provider, note))
    }
}

/// `schema` is that of `spec.forProvider`.
pub fn complete(fields: &mut Fields, identifier: &Identifier, naming: Naming, schema: &Value) {
    identity::convert(fields, identifier, naming, schema);
    if WITH_USER_DATA.iter().any(|kind| *kind == fields.source.kind) && fields.take_text("userData").is_some() {
        fields.lose("userData", "Cloud Control takes it in base64, and a change restarts an instance. Encode it");
    }
    by_name::convert(fields, schema, false);
    let (source, lists) = (fields.source, fields.out.as_object().into_iter().flatten());
    // Another of Crossplane's kinds may add to a list of a kind that nobody has looked at.
    for (list, members) in lists.filter(|_| source.is_namesake.get()) {
        let observed = [list.as_str(), list.trim_end_matches('s')].map(|name| source.observed(name).as_array());
        let observed = observed.into_iter().flatten().next();
        if members.as_array().is_some_and(|members| observed.is_none_or(|observed| observed.len() > members.len())) {
            fields.may_be_incomplete(list);
        }
    }
    // Without an identifier or a name, it can only stand for a new resource.
    if naming == Naming::Assigned && identifier.name.is_none() && fields.external_name.as_deref() == Some("") {
        source.incomplete_lists.take();
    }
}
