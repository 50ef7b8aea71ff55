//! Turns a derived CRD into the one that is installed, by adding what all kinds share.

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::{
    CustomResourceColumnDefinition, JSON, JSONSchemaProps, JSONSchemaPropsOrArray, ValidationRule,
};
use kube::CustomResourceExt;
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

use crate::CustomResourceDefinition;
use crate::limited::Limited;
use crate::reference::Reference;

/// A kind that stands for a resource in a cloud.
pub trait Managed: CustomResourceExt {
    /// `spec.forProvider`.
    type Parameters: DeserializeOwned + Send + Sync + 'static;
    /// `status.atProvider`.
    type AtProvider: Serialize + JsonSchema;
    /// The kind's own columns under `-o wide`: heading and JSON path.
    const WIDE_COLUMNS: &'static [(&'static str, &'static str)];

    const REFERENCES: &'static [Reference] = &[];
    const LIMITED: Limited = Limited::USUAL;

    /// The CRD to install.
    fn manifest() -> CustomResourceDefinition {
        let columns = [READY, SYNCED, EXTERNAL_NAME];
        complete(with_references(Self::crd(), Self::REFERENCES), &["managed", "windlass"], &columns, Self::WIDE_COLUMNS)
    }
}

fn with_references(crd: CustomResourceDefinition, references: &[Reference]) -> CustomResourceDefinition {
    let mut json = json!(crd);
    let root = &mut json["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
    for reference in references {
        reference.add_to(&mut root["properties"]["spec"]["properties"]["forProvider"]);
    }
    crate::values_from::relax(&mut root["properties"]["spec"]);
    serde_json::from_value(json).unwrap_or(crd)
}

pub(crate) const READY: (&str, &str) = ("Ready", ".status.conditions[?(@.type=='Ready')].status");
pub(crate) const EXTERNAL_NAME: (&str, &str) = ("External-Name", ".status.externalName");
pub(crate) const SYNCED: (&str, &str) = ("Synced", ".status.conditions[?(@.type=='Synced')].status");
/// Removing a CRD removes all its objects.
const NEVER_PRUNED: [(&str, &str); 2] = [
    ("argocd.argoproj.io/sync-options", "Prune=false,Delete=false"),
    ("kustomize.toolkit.fluxcd.io/prune", "disabled"),
];
const REASON: (&str, &str) = ("Reason", ".status.reason");
const ACCOUNT: (&str, &str) = ("Account", ".status.account");
const PROVIDER_CONFIG: (&str, &str) = ("ProviderConfig", ".spec.providerConfigRef.name");

pub fn config<K: CustomResourceExt>() -> CustomResourceDefinition {
    let columns = [READY, ACCOUNT, ("Users", ".status.users"), ("Namespaces", ".status.namespaces")];
    let limits =
        [("Kinds", ".spec.allow.kinds"), ("Regions", ".spec.allow.regions"), ("Name-Prefix", ".spec.allow.namePrefix")];
    complete(K::crd(), &["windlass"], &columns, &limits)
}

pub(crate) fn complete(
    mut crd: CustomResourceDefinition,
    categories: &[&str],
    columns: &[(&str, &str)],
    wide_columns: &[(&str, &str)],
) -> CustomResourceDefinition {
    let own_categories = crd.spec.names.categories.take().unwrap_or_default();
    crd.spec.names.categories = Some(categories.iter().map(|name| name.to_string()).chain(own_categories).collect());
    crd.spec.names.short_names.take_if(|names| names.is_empty());
    crd.metadata.labels.get_or_insert_default().insert("app.kubernetes.io/part-of".into(), "windlass".into());
    crd.metadata.annotations = Some(NEVER_PRUNED.iter().map(|&(key, value)| (key.into(), value.into())).collect());

    for version in &mut crd.spec.versions {
        let mut all: Vec<_> = columns.iter().map(|heading| column(heading, "string", None)).collect();
        all.push(column(&("Age", ".metadata.creationTimestamp"), "date", None));
        let reason = version.subresources.iter().filter(|parts| parts.status.is_some()).map(|_| &REASON);
        let place = [&ACCOUNT, &PROVIDER_CONFIG].into_iter().filter(|_| categories.contains(&"managed"));
        all.extend(wide_columns.iter().chain(place).chain(reason).map(|heading| column(heading, "string", Some(1))));
        version.additional_printer_columns = Some(all);

        let root = version.schema.as_mut().and_then(|schema| schema.open_api_v3_schema.as_mut());
        let Some(fields) = root.and_then(|root| root.properties.as_mut()) else { continue };
        fields.get_mut("spec").into_iter().for_each(limit_map_keys);
        if let Some(status) = fields.get_mut("status") {
            // Without this, Argo CD and Flux call an object healthy before it has been looked at.
            status.default = Some(JSON(json!({"observedGeneration": -1})));
            status.nullable = None;
        }
    }
    crd
}

/// A schema can limit a map's values but not its keys. The limit is that of the longest label key.
fn limit_map_keys(schema: &mut JSONSchemaProps) {
    if schema.additional_properties.is_some() {
        schema.x_kubernetes_validations.get_or_insert_default().push(ValidationRule {
            rule: "self.all(key, size(key) <= 317)".into(),
            message: Some("a key may have 317 characters at most".into()),
            ..Default::default()
        });
    }
    if let Some(JSONSchemaPropsOrArray::Schema(items)) = &mut schema.items {
        limit_map_keys(items);
    }
    schema.required.take_if(|required| required.is_empty());
    schema.properties.iter_mut().flat_map(|fields| fields.values_mut()).for_each(limit_map_keys);
}

fn column(&(name, path): &(&str, &str), type_: &str, priority: Option<i32>) -> CustomResourceColumnDefinition {
    CustomResourceColumnDefinition {
        name: name.into(),
        json_path: path.into(),
        type_: type_.into(),
        priority,
        ..Default::default()
    }
}
