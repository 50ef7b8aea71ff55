//! Tells which manifests are of kinds that Windlass reads, and checks those.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use k8s_openapi::api::core::v1::{Namespace, Secret, Service};
use k8s_openapi::api::networking::v1::{Ingress, IngressClass};
use parking_lot::Mutex;
use serde_json::Value;
use windlass_crds::dialect::Dialect;
use windlass_managed::schema::nearest;
use windlass_runtime::{Key, KindId, Registry, Role};

use super::{FieldError, InputErrors, Manifest, Schema, generated, misspelt};

const OWN_DOMAIN: &str = "windlass.dev";
const CLUSTER_SCOPED: [&str; 3] = ["Namespace", "IngressClass", "IngressClassParams"];

static SECRET: LazyLock<Schema> = LazyLock::new(Schema::built_in::<Secret>);

pub struct Kinds {
    pub registry: Arc<Registry>,
    /// Each kind's schema, and whether the kind is namespaced. Schemas are slow to compile, so each is made when it is
    /// first needed, and kept until the command ends.
    schemas: Mutex<HashMap<KindId, &'static (Schema, bool)>>,
}

/// A manifest of a known kind, with the key of its object.
#[derive(Clone)]
pub struct KeyedManifest {
    pub key: Key,
    pub manifest: Manifest,
}

impl Kinds {
    pub fn new(registry: Arc<Registry>) -> Self {
        Self { schemas: Mutex::default(), registry }
    }

    pub fn schema(&self, kind: KindId) -> &Schema {
        &self.described(kind).0
    }

    pub fn is_namespaced(&self, kind: KindId) -> bool {
        self.described(kind).1
    }

    fn described(&self, kind: KindId) -> &(Schema, bool) {
        let served = &self.registry[kind];
        let describe = || {
            let crd = match &served.role {
                Role::Managed { kind, .. } => Some(kind.crd()),
                Role::Config(cloud) => Some(cloud.config_crd()),
                _ => windlass_networking::crds()
                    .into_iter()
                    .chain([windlass_crds::provider::manifest()])
                    .find(|crd| served.crd_name.is_some() && crd.metadata.name == served.crd_name),
            };
            let schema = match (&crd, served.resource.kind.as_str()) {
                (Some(crd), _) => return (Schema::of_crd(crd), crd.spec.scope == "Namespaced"),
                (None, "Namespace") => Schema::built_in::<Namespace>(),
                (None, "Service") => Schema::built_in::<Service>(),
                (None, "Ingress") => Schema::built_in::<Ingress>(),
                (None, "IngressClass") => Schema::built_in::<IngressClass>(),
                (None, _) => Schema::open(),
            };
            (schema, !CLUSTER_SCOPED.contains(&served.resource.kind.as_str()))
        };
        self.schemas.lock().entry(kind).or_insert_with(|| Box::leak(Box::new(describe())))
    }

    /// The kind that a person means by a word such as `bucket`, `Buckets` or `rule.events`, among the `allowed` ones.
    /// A generated kind needs its service, as in `table.dynamodb`, and is loaded now.
    pub fn named(&self, word: &str, allowed: impl Fn(KindId) -> bool) -> Result<KindId, String> {
        let lower = word.to_lowercase();
        let (name, group) = lower.split_once('.').unwrap_or((&lower, ""));
        let candidates = || self.registry.iter().filter(|(kind, served)| served.type_name.is_none() && allowed(*kind));
        let found = candidates().find(|(_, served)| {
            let resource = &served.resource;
            let short = [("ing", "Ingress"), ("svc", "Service"), ("lb", "LoadBalancer")]
                .contains(&(name, resource.kind.as_str()));
            (short || resource.kind.eq_ignore_ascii_case(name) || resource.plural == name)
                && resource.group.starts_with(group)
        });
        let found = match found {
            Some((kind, _)) => Some(kind),
            None => generated::named(&self.registry, word).transpose()?.filter(|kind| allowed(*kind)),
        };
        found.ok_or_else(|| {
            let resources = || candidates().map(|(_, served)| &served.resource);
            let in_group = resources().filter(|resource| resource.group.starts_with(group));
            let alike = generated::alike(&self.registry, word).join(" or ");
            match misspelt(name, in_group.map(|resource| resource.kind.as_str())) {
                Some(near) if alike.is_empty() => format!("{word} is not a known kind. Did you mean {near}?"),
                _ if !alike.is_empty() => format!("{word} is an unsupported kind. Did you mean {alike}?"),
                _ => {
                    let known = resources().map(|resource| &resource.kind).unique().join(", ");
                    format!("{word} is an unsupported kind. Give one of {known}, or a generated kind such as topic.sns")
                }
            }
        })
    }

    /// Gives each manifest of a known kind its key, and skips the others.
    /// `namespace` is the default. If it `is_given` by a flag, no manifest may name another.
    pub fn identify(
        &self,
        manifests: &[Manifest],
        namespace: &str,
        is_given: bool,
    ) -> Result<Vec<KeyedManifest>, InputErrors> {
        let mut seen = HashMap::new();
        let mut identify = |manifest: &Manifest| {
            let Some(kind) = self.kind_of(manifest)? else { return Ok(None) };
            generated::load_referenced(&self.registry, kind, &manifest.value["spec"]);
            let key = self.key(kind, manifest, namespace, is_given)?;
            match seen.insert(key.clone(), manifest.location("")) {
                Some(first) => Err(FieldError::new("", format!("it is declared at {first} too. Keep one"))),
                None => Ok(Some(KeyedManifest { key, manifest: manifest.clone() })),
            }
        };
        let results = manifests.iter().map(|manifest| identify(manifest).map_err(|error| manifest.explain(&error)));
        let (keyed, errors) = results.flatten_ok().partition_result();
        InputErrors(errors).into_result(keyed)
    }

    /// Fails with everything that the API server would refuse in the `keyed` manifests, or in a Secret among `manifests`.
    pub fn check(&self, keyed: &[KeyedManifest], manifests: &[Manifest]) -> Result<(), InputErrors> {
        // Where Crossplane serves its own kinds, they have fields that Windlass lacks.
        let own = keyed.iter().filter(|keyed| self.registry[keyed.key.kind].dialect == Dialect::Windlass);
        let known = own.map(|KeyedManifest { key, manifest }| (self.schema(key.kind), manifest));
        let secrets = manifests.iter().filter(|manifest| manifest.is_secret()).map(|manifest| (&*SECRET, manifest));
        let explained = known.chain(secrets).flat_map(|(schema, manifest)| {
            let mut errors = schema.errors(&manifest.value);
            errors.sort_by_key(|error| manifest.lines.of(&error.field));
            errors.into_iter().map(|error| manifest.explain(&error))
        });
        InputErrors(explained.collect()).into_result(())
    }

    fn key(&self, kind: KindId, manifest: &Manifest, default: &str, is_given: bool) -> Result<Key, FieldError> {
        if manifest.name().is_empty() {
            let is_absent = manifest.value["metadata"].get("name").is_none_or(|name| name.is_null() || name == "");
            let problem = if is_absent { "it is required. Add it" } else { "it must be text. Put it in quotes" };
            return Err(FieldError::new("metadata.name", problem));
        }
        let namespace = match manifest.namespace() {
            _ if !self.is_namespaced(kind) => "",
            Some(own) if is_given && own != default => {
                let problem = format!("it is {own}, and --namespace says {default}. Leave one out");
                return Err(FieldError::new("metadata.namespace", problem));
            }
            own => own.unwrap_or(default),
        };
        Ok(Key::new(kind, namespace, manifest.name()))
    }

    /// Returns `None` for another program's kind. A typo in one of ours is an error, so that it is not silently skipped.
    fn kind_of(&self, manifest: &Manifest) -> Result<Option<KindId>, FieldError> {
        let (kind, version, group) = (manifest.kind(), manifest.api_version(), manifest.group());
        if generated::is_meant(&self.registry, group) {
            return generated::kind_of(&self.registry, manifest).map(Some);
        }
        let written = || self.registry.iter().filter(|(_, served)| served.type_name.is_none());
        let resources = || written().map(|(id, served)| (id, &served.resource));
        let same_name = || resources().filter(|(_, resource)| resource.kind == kind);
        // Crossplane's kinds have several versions.
        let is_crossplanes = |id| self.registry[id].dialect == Dialect::Crossplane;
        if let Some((id, _)) = same_name()
            .find(|(id, resource)| resource.api_version == version || (is_crossplanes(*id) && resource.group == group))
        {
            return Ok(Some(id));
        }
        let is_own = version.contains(OWN_DOMAIN);
        let no_such_kind =
            |field: &str, near: &str| FieldError::new(field, format!("{version} has no {kind}. Did you mean {near}?"));
        let siblings = resources().filter(|(_, resource)| resource.group == group);
        let siblings = siblings.map(|(_, resource)| resource.kind.as_str()).collect_vec();
        // Crossplane calls a DBCluster a Cluster, which here is a kind of EKS.
        if let Some(near) = siblings.iter().find(|sibling| sibling.strip_prefix("DB") == Some(kind)) {
            return Err(no_such_kind("kind", near));
        }
        // Other services have kinds of the same name: the Cluster of ECS is not a misplaced Cluster of EKS.
        let is_related = |other: &&str| {
            let is_same_service = misspelt(service(version), [service(other)]).is_some();
            let names_no_other_service = !siblings.is_empty() || version.starts_with(OWN_DOMAIN);
            !is_own || is_same_service || (names_no_other_service && other.contains(OWN_DOMAIN))
        };
        let versions = same_name().map(|(_, resource)| resource.api_version.as_str()).filter(is_related);
        if let Some((near, is_typo)) = nearest(version, versions) {
            if group.contains("upbound.io") {
                return Ok(None);
            }
            if is_own || is_typo || near.starts_with(&format!("{group}/")) || (kind, group) == ("Ingress", "extensions")
            {
                return Err(no_such_kind("apiVersion", near));
            }
        }
        match misspelt(kind, siblings.iter().copied()) {
            Some(near) => Err(no_such_kind("kind", near)),
            None if is_own => {
                let remedy = generated::remedy(&self.registry, manifest).unwrap_or_else(|| match siblings.is_empty() {
                    true => "Windlass has no kind in that group. `windlass types WORD` searches the other types".into(),
                    false => format!("That group has {}", siblings.join(", ")),
                });
                Err(FieldError::new("kind", format!("{kind} of {version} is an unsupported kind. {remedy}")))
            }
            None => Ok(None),
        }
    }
}

/// The first label of an API version, such as `s3`.
fn service(version: &str) -> &str {
    version.split(['.', '/']).next().unwrap_or(version)
}

impl KeyedManifest {
    /// The object as kubectl would send it, with its namespace filled in.
    pub fn value(&self) -> Value {
        let mut value = self.manifest.value.clone();
        value["metadata"]["namespace"] =
            Some(self.key.namespace.clone()).filter(|namespace| !namespace.is_empty()).into();
        value
    }
}
