//! `windlass crds --install`, which the chart runs in a Job because Helm cannot generate a CRD.

use std::time::Duration;

use kube::api::{Api, Patch, PatchParams};
use kube::runtime::wait::{await_condition, conditions};
use windlass_commands::Failure;
use windlass_commands::cluster::ClusterConfig;
use windlass_crds::CustomResourceDefinition;
use windlass_managed::provider::{INSTALLED_BY, Selection};
use windlass_runtime::cluster::{FIELD_MANAGER, send};

use super::args::Clouds;
use super::output;

const TO_BE_SERVED: Duration = Duration::from_secs(60);

/// Returns once the API server serves every kind. It never deletes a CRD, and no Provider deletes one of these.
pub async fn install(patterns: &[String], clouds: &Clouds) -> Result<(), Failure> {
    let registry = windlass_commands::plan::registry(clouds, None);
    let Selection { wanted, errors, .. } = Selection::new(&registry, patterns.iter().map(|pattern| pattern.trim()));
    if let Some(error) = errors.into_iter().next() {
        return Err(error.into());
    }
    let config = ClusterConfig::load(None, None)?.ok_or("found no Kubernetes cluster. Set KUBECONFIG")?;
    let crds = Api::<CustomResourceDefinition>::all(kube::Client::try_from(config.client)?);
    for kind in wanted.values() {
        let loaded = registry.catalogues().find_map(|catalogue| catalogue.load(kind.type_name).ok());
        let (name, mut crd) = (kind.crd_name(), loaded.ok_or("a schema cannot be loaded; report it as a bug")?.crd());
        crd.metadata.labels.get_or_insert_default().insert(INSTALLED_BY.into(), "command".into());
        let applied = send(crds.patch(&name, &PatchParams::apply(FIELD_MANAGER).force(), &Patch::Apply(crd))).await;
        applied.map_err(|error| format!("cannot apply the CRD {name} ({})", error.cause()))?;
    }
    for name in wanted.values().map(|kind| kind.crd_name()) {
        let served = await_condition(crds.clone(), &name, conditions::is_crd_established());
        let late = |_| format!("the CRD {name} is not established. `kubectl describe crd {name}` says why");
        tokio::time::timeout(TO_BE_SERVED, served).await.map_err(late)??;
        output::print(&format!("{name} is installed\n"))?;
    }
    Ok(())
}
