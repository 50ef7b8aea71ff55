//! What a cluster's connection Secret holds.

use std::collections::BTreeMap;

use windlass_crds::aws::eks::cluster::Facts;

use crate::resource::prelude::*;

/// The kubeconfig gets its token from the AWS CLI, so the Secret grants nothing by itself.
pub fn entries(aws: &Caller<'_>, facts: &Facts) -> BTreeMap<String, String> {
    let Some((endpoint, authority)) = facts.endpoint.clone().zip(facts.certificate_authority.as_ref()) else {
        return BTreeMap::new();
    };
    let name = aws.name();
    let (flag, known_as) =
        facts.local_cluster_id.as_deref().map_or(("--cluster-name", name), |id| ("--cluster-id", id));
    let arguments = ["--region", &aws.context.region, "eks", "get-token", flag, known_as, "--output", "json"];
    let kubeconfig = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": name, "cluster": {"server": endpoint, "certificate-authority-data": authority}}],
        "users": [{"name": name, "user": {"exec": {"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "aws", "args": arguments}}}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
        "current-context": name,
    });
    let certificate = String::from_utf8_lossy(&aws_smithy_types::base64::decode(authority).unwrap_or_default()).into();
    let entries = [("endpoint", endpoint), ("clusterCA", certificate), ("kubeconfig", format!("{kubeconfig:#}\n"))];
    entries.map(|(key, value)| (key.to_owned(), value)).into()
}
