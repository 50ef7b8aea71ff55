//! The kinds of the community provider that convert. Their converters know both providers' fields.

use serde_json::{Map, Value};

use crate::manifests::Manifest;

/// The kind of the mapping that converts the manifest.
pub fn mapped_kind(manifest: &Manifest) -> Option<&'static str> {
    let fields = &manifest.value["spec"]["forProvider"];
    let is_member = ["", "Ref", "Selector"].iter().any(|end| !fields[format!("dbClusterIdentifier{end}")].is_null());
    Some(match (manifest.group().strip_suffix(".aws.crossplane.io")?, manifest.kind()) {
        ("acm", "Certificate") => "acm.Certificate",
        ("kms", "Alias") => "kms.Alias",
        ("kms", "Key") => "kms.Key",
        ("rds", "DBInstance") if is_member => "rds.DBInstance",
        ("rds", "DBInstance") | ("database", "RDSInstance") => "rds.Instance",
        ("rds", "DBCluster") => "rds.Cluster",
        ("database", "DBSubnetGroup") => "rds.SubnetGroup",
        ("rds", "DBParameterGroup") => "rds.ParameterGroup",
        ("rds", "DBClusterParameterGroup") => "rds.ClusterParameterGroup",
        _ => return None,
    })
}

/// Turns a list of keys and values into a map. Any other list stays, and is reported later.
pub fn tags_as_map(spec: &mut Value) {
    let Some(tags) = spec.pointer_mut("/forProvider/tags") else { return };
    // A Key's tags have KMS's spelling.
    let pair = |tag: &Value| {
        let value = tag.get("value").or(tag.get("tagValue")).cloned().unwrap_or("".into());
        Some((tag["key"].as_str().or(tag["tagKey"].as_str())?.to_owned(), value))
    };
    if let Some(map) = tags.as_array().and_then(|tags| tags.iter().map(pair).collect::<Option<Map<_, _>>>()) {
        *tags = map.into();
    }
}
