//! A command's view of a cluster, through a Kubernetes client that cannot write.

mod config;
mod snapshot;

use std::collections::HashSet;
use std::path::PathBuf;

use http::{Method, Request};
use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::core::v1::{Container, Namespace};
use kube::api::{Api, ListParams};
use kube::client::{Body, ClientBuilder};
use tower::filter::FilterLayer;
use windlass_runtime::Registry;
use windlass_runtime::cluster::{ApiError, LiveCluster, root_cause, send};

pub use self::config::ClusterConfig;
use self::config::unusable;
pub use self::snapshot::Snapshot;

pub const DEFAULT_NAMESPACE: &str = "windlass-system";
const OPERATOR_LABEL: &str = "app.kubernetes.io/name=windlass";

pub struct Cluster {
    pub client: kube::Client,
    /// The UID of the namespace kube-system. `None` if the caller may not read it.
    pub installation: Option<String>,
    address: String,
}

pub struct OperatorDeployment {
    pub namespace: String,
    /// What follows `windlass run`.
    pub arguments: Vec<String>,
    pub region: Option<String>,
}

impl Cluster {
    /// `None` if no cluster is configured at all.
    pub async fn connect(kubeconfig: Option<PathBuf>, context: Option<String>) -> Result<Option<Self>, String> {
        let Some(ClusterConfig { client: config, address }) = ClusterConfig::load(kubeconfig, context)? else {
            return Ok(None);
        };
        let only_reads = |request: Request<Body>| match *request.method() {
            Method::GET => Ok(request),
            _ => Err("a command never writes; report it as a bug"),
        };
        let builder = ClientBuilder::try_from(config).map_err(|error| unusable(root_cause(&error)))?;
        let mut cluster =
            Self { client: builder.with_layer(&FilterLayer::new(only_reads)).build(), installation: None, address };
        match send(Api::<Namespace>::all(cluster.client.clone()).get_metadata("kube-system")).await {
            Ok(namespace) => cluster.installation = namespace.metadata.uid,
            Err(error) if error.has_status(403) => {}
            Err(error) => return Err(cluster.unreachable(&error)),
        }
        Ok(Some(cluster))
    }

    /// The operator's Deployment for the default shard, if the caller can see one.
    pub async fn find_operator(&self, namespace: Option<&str>) -> Option<OperatorDeployment> {
        let in_one = Api::<Deployment>::namespaced(self.client.clone(), namespace.unwrap_or(DEFAULT_NAMESPACE));
        let in_all = namespace.is_none().then(|| Api::all(self.client.clone()));
        for api in [in_one].into_iter().chain(in_all) {
            let listed = send(api.list(&ListParams::default().labels(OPERATOR_LABEL))).await;
            if let Some(found) = listed.into_iter().flatten().find_map(operator_of) {
                return Some(found);
            }
        }
        None
    }

    /// Loads each generated kind that the cluster serves. It asks discovery, which needs no right.
    pub(crate) async fn load_generated(&self, registry: &Registry) -> Result<(), String> {
        let groups = send(self.client.list_api_groups()).await.map_err(|error| self.unreachable(&error))?.groups;
        let groups = groups.iter().filter(|group| registry.is_in_generated_group(&group.name));
        let versions = groups.flat_map(|group| &group.versions);
        let lists = versions.map(|version| send(self.client.list_api_group_resources(&version.group_version)));
        let mut served = HashSet::new();
        for list in futures::future::join_all(lists).await {
            match list {
                Ok(list) => served.extend(list.resources.into_iter().map(|it| (list.group_version.clone(), it.name))),
                // The last CRD of the group has just been deleted.
                Err(ApiError::Superseded) => {}
                Err(error) => return Err(self.unreachable(&error)),
            }
        }
        for kind in (!served.is_empty()).then(|| registry.generated()).into_iter().flatten() {
            if served.contains(&(kind.resource.api_version, kind.resource.plural)) {
                registry.load(kind.type_name).map_err(|error| error.message)?;
            }
        }
        Ok(())
    }

    pub(crate) fn live(&self) -> LiveCluster {
        LiveCluster::new(self.client.clone())
    }

    pub(crate) fn unreachable(&self, error: &ApiError) -> String {
        let (address, cause) = (&self.address, error.cause());
        format!("cannot use the Kubernetes API at {address} ({cause}). Check KUBECONFIG, and that the cluster is up")
    }
}

fn operator_of(deployment: Deployment) -> Option<OperatorDeployment> {
    let runs = |container: &Container| container.args.iter().flatten().next().is_some_and(|first| first == "run");
    let container = deployment.spec?.template.spec?.containers.into_iter().find(runs)?;
    let arguments = container.args?.split_off(1);
    let region = container.env.into_iter().flatten().find(|variable| variable.name == "AWS_REGION");
    let is_default_shard = !arguments.iter().any(|argument| argument.starts_with("--shard"));
    let (namespace, region) = (deployment.metadata.namespace?, region.and_then(|region| region.value));
    is_default_shard.then_some(OperatorDeployment { namespace, arguments, region })
}
