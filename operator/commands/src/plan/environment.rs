//! The environment of a dry run: the cluster if there is one, and the operator's flags.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use windlass_contract::Cloud;
use windlass_crds::dialect::Dialect;
use windlass_managed::dry_run::DryRun;
use windlass_managed::kinds::register_cloud;
use windlass_managed::provider;
use windlass_networking as networking;
use windlass_runtime::cluster::Admission;
use windlass_runtime::{Clock, Key, Object, Registry, Role, Use};

use crate::cluster::{Cluster, Snapshot};
use crate::manifests::{FieldError, InputErrors, KeyedManifest, Kinds};
use crate::terminal::counted;

/// The flags of `windlass run` that affect what it does.
#[derive(Clone)]
pub struct Operator {
    pub engine: windlass_managed::Options,
    pub networking: networking::Options,
}

pub struct Environment {
    pub kinds: Arc<Kinds>,
    pub cluster: Option<Cluster>,
    pub operator: Operator,
    /// Whether those flags are the Deployment's, and not only the defaults.
    pub has_found_operator: bool,
    /// From `--installation`.
    pub installation: Option<String>,
    /// The namespace of objects that name none.
    pub namespace: String,
    pub trusts_endpoints: bool,
}

/// Every kind that the operator could watch.
pub fn kinds(clouds: &[Arc<dyn Cloud>], networking: &networking::Options) -> Arc<Kinds> {
    Arc::new(Kinds::new(registry(clouds, Some(networking))))
}

/// The kinds of the clouds and, with their options, those of the networking controllers.
pub fn registry(clouds: &[Arc<dyn Cloud>], networking: Option<&networking::Options>) -> Arc<Registry> {
    let registry = Registry::default();
    for cloud in clouds {
        register_cloud(&registry, cloud);
    }
    provider::register(&registry);
    networking.into_iter().for_each(|options| networking::register(&registry, options));
    registry.into()
}

impl Environment {
    pub fn installation(&self) -> Option<&str> {
        self.installation.as_deref().or_else(|| self.cluster.as_ref()?.installation.as_deref())
    }

    pub fn dry_run(&self, installation: String) -> Arc<DryRun> {
        let kinds = self.kinds.clone();
        let admission: Admission = Box::new(move |kind, object, old| {
            kinds.schema(kind).admit(object, old).map_err(|errors| errors.iter().join("; "))
        });
        let live = self.cluster.as_ref().map(|cluster| Arc::new(cluster.live()) as _);
        let (registry, options) = (self.kinds.registry.clone(), self.operator.engine.clone());
        DryRun::new(registry, live, admission, installation, options, Clock::System).into()
    }

    /// Copies the cluster into the dry run's store. If the caller may not list all namespaces, it lists `namespaces`.
    pub async fn fill(
        &self,
        dry_run: &DryRun,
        mut namespaces: BTreeSet<String>,
        wanted: &HashSet<Key>,
    ) -> Result<Option<Snapshot>, String> {
        let Some(cluster) = &self.cluster else { return Ok(None) };
        namespaces.extend(self.operator.networking.cluster_name.iter().map(|_| self.operator.engine.namespace.clone()));
        cluster.load_generated(&self.kinds.registry).await?;
        let taken = Snapshot::take(&cluster.live(), &self.kinds, &dry_run.store, &namespaces, wanted).await;
        let snapshot = taken.map_err(|error| cluster.unreachable(&error))?;
        dry_run.findings.lock().caveats.extend(snapshot.describe_forbidden(&self.kinds, &namespaces));
        Ok(Some(snapshot))
    }

    pub async fn callers_region(&self) -> Option<String> {
        for (_, served) in self.kinds.registry.iter() {
            if let Role::Config(cloud) = &served.role
                && let Some(region) = cloud.callers_region().await
            {
                return Some(region);
            }
        }
        None
    }

    /// Leaves out the objects that Crossplane serves. Fails if the caller may not list an object's kind.
    pub(super) fn plannable<'a>(
        &self,
        dry_run: &DryRun,
        objects: impl IntoIterator<Item = &'a KeyedManifest>,
        snapshot: Option<&Snapshot>,
    ) -> Result<Vec<&'a KeyedManifest>, InputErrors> {
        let (mut plannable, mut errors) = (Vec::new(), InputErrors::default());
        for object in objects {
            let (key, served) = (&object.key, &dry_run.registry[object.key.kind]);
            let is_served = snapshot.map(|snapshot| !snapshot.unserved.contains(&key.kind));
            if served.dialect == Dialect::Crossplane && is_served != Some(true) {
                dry_run.add_caveat("Crossplane's own kinds are left out, as Windlass is not seen to serve them.");
                continue;
            }
            if is_served == Some(false) && served.type_name.is_none() {
                let kind = dry_run.registry.name(key.kind);
                dry_run.add_note(format!("The CRD of {kind} is not installed, which applying will need."));
            }
            if served.has_conditions && snapshot.is_some_and(|snapshot| !snapshot.covers(key.kind, &key.namespace)) {
                let plural = &served.resource.plural;
                let problem = format!("you may not list {plural} there. Ask for that right, or add --no-cluster");
                errors.0.push(object.manifest.explain(&FieldError::new("", problem)));
            }
            if !served.has_conditions && snapshot.is_some_and(|snapshot| !snapshot.covers(key.kind, &key.namespace)) {
                let plural = &served.resource.plural;
                dry_run.add_caveat(format!("You may not list {plural}, so edits and removals of those are not known."));
            }
            plannable.push(object);
        }
        errors.into_result(plannable)
    }

    /// `pruned` are the objects that the files no longer have.
    pub(super) fn add_caveats(&self, dry_run: &DryRun, objects: &[&KeyedManifest], pruned: &[Arc<Object>]) {
        let may_be_served = |object: &&&KeyedManifest| {
            // The annotations of any Service can set up a host name, or the sign-in of an Ingress that leads to it.
            let mut annotations = object.manifest.value["metadata"]["annotations"].as_object().into_iter().flatten();
            let is_annotated =
                annotations.any(|(key, _)| key.starts_with("alb.ingress.") || key.starts_with("external-dns."));
            ["Ingress", "IngressClassParams", "TargetGroupBinding"].contains(&object.manifest.kind())
                || (object.manifest.kind() == "Service" && is_annotated)
                || object.manifest.value["spec"]["type"] == "LoadBalancer"
        };
        let is_source = |object: &&Arc<Object>| {
            let kind = object.key.kind;
            matches!(dry_run.registry[kind].role, Role::Other) && Some(kind) != provider::kind(&dry_run.registry)
        };
        let sources = objects.iter().filter(may_be_served).count() + pruned.iter().filter(is_source).count();
        let is_serving = self.operator.networking.cluster_name.is_some();
        let configs = dry_run.registry.configs().flat_map(|kind| dry_run.store.all(kind));
        let config_secrets = configs.flat_map(|config| config.index.uses.clone()).collect_vec();
        let (mut hidden, mut hidden_maps) = (Vec::new(), Vec::new());
        for used in dry_run.copy.hidden().iter().filter(|used| !config_secrets.contains(used)) {
            match used {
                Use::Secret { namespace, name } => hidden.push(format!("{namespace}/{name}")),
                Use::ConfigMap { namespace, name } => hidden_maps.push(format!("{namespace}/{name}")),
                _ => {}
            }
        }
        let (hidden, hidden_maps) = (hidden.join(", "), hidden_maps.join(", "));
        let caveats = [
            (
                !hidden_maps.is_empty(),
                format!("These ConfigMaps cannot be read, so the fields that they fill are not known: {hidden_maps}."),
            ),
            (objects.is_empty() && pruned.is_empty(), "The files hold no object that Windlass would act on.".into()),
            (
                self.cluster.is_none(),
                "There is no cluster, so this ran on your own credentials. It cannot know objects outside the files, \
                 nor which fields have been removed from a manifest since it was applied."
                    .into(),
            ),
            (
                self.cluster.is_none() && sources > 0 && is_serving,
                "Nor can it know the targets of a load balancer, their security group rules, or the other members of a group.".into(),
            ),
            (
                sources > 0 && !is_serving && !self.has_found_operator,
                format!(
                    "Ingresses, Services and bindings are left out ({} here), as no operator was found that serves them. \
                     Give its flags, starting with --cluster-name.",
                    counted(sources, "object")
                ),
            ),
        ];
        let notes = [
            (
                sources > 0 && !is_serving && self.has_found_operator,
                "Ingresses, Services and bindings are left out, as the operator runs without --cluster-name.".into(),
            ),
            (
                !hidden.is_empty(),
                format!("These Secrets cannot be read, so what is made from them shows as changed: {hidden}."),
            ),
            (self.operator.engine.observe_only, "The operator runs with --observe-only, so it changes nothing.".into()),
        ];
        caveats.into_iter().filter(|(holds, _)| *holds).for_each(|(_, caveat)| dry_run.add_caveat(caveat));
        notes.into_iter().filter(|(holds, _)| *holds).for_each(|(_, note)| dry_run.add_note(note));
    }
}
