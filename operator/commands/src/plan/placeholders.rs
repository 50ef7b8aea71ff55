//! Placeholders for objects that the manifests need, and that are neither in the files nor visible in the cluster.

use std::collections::{BTreeSet, HashSet};

use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use serde::Deserialize;
use serde_json::{Value, json};
use windlass_crds::limited::Listing;
use windlass_managed::dry_run::DryRun;
use windlass_networking as networking;
use windlass_runtime::{Key, KindId, Role};

use super::Environment;
use crate::cluster::Snapshot;
use crate::manifests::{KeyedManifest, Manifest};

pub fn add(env: &Environment, dry_run: &DryRun, objects: &[&KeyedManifest], snapshot: Option<&Snapshot>) {
    let (Some(kinds), networking) = (networking::Kinds::find(&dry_run.registry), &env.operator.networking) else {
        return;
    };
    let declared: HashSet<_> = objects.iter().map(|object| &object.key).collect();
    let is_missing = |key: &Key| dry_run.store.get(key).is_none() && !declared.contains(key);
    let sees_namespaces = snapshot.is_some_and(|snapshot| snapshot.covers(KindId::NAMESPACE, ""));
    let needed = objects.iter().map(|object| (&object.key.namespace, sees_namespaces));
    for (namespace, is_known_absent) in needed.chain([(&dry_run.options.namespace, false)]) {
        let key = Key::new(KindId::NAMESPACE, "", namespace);
        if !namespace.is_empty() && is_missing(&key) {
            put(dry_run, &key, json!({"kubernetes.io/metadata.name": namespace}), Value::Null);
            if is_known_absent {
                dry_run.add_note(format!("The namespace {namespace} does not exist, which applying will need."));
            }
        }
    }
    for KeyedManifest { key, manifest } in objects {
        let spec = &manifest.value["spec"];
        let config_name = spec["providerConfigRef"]["name"].as_str().unwrap_or("default");
        let config = match dry_run.registry[key.kind].role {
            Role::Managed { config, .. } => Some((config, config_name)),
            _ if key.kind == kinds.binding => Some((kinds.config, config_name)),
            _ if key.kind == kinds.params && spec["providerConfigRef"].is_object() => Some((kinds.config, config_name)),
            _ => (kinds.is_source(key.kind) && networking.cluster_name.is_some())
                .then_some((kinds.config, networking.provider_config.as_str())),
        };
        let is_unseen = |key: &Key| is_missing(key) && snapshot.is_none_or(|snapshot| !snapshot.covers(key.kind, ""));
        if let Some(config) = config.map(|(kind, name)| Key::new(kind, "", name)).filter(is_unseen) {
            config_for_caller(dry_run, &config);
        }
        let class = spec["ingressClassName"].as_str().filter(|_| key.kind == kinds.ingress);
        if let Some(class) = class.map(|name| Key::new(kinds.class, "", name)).filter(is_unseen) {
            let (controller, owner) = match class.name == networking.ingress_class {
                true => (networking::CONTROLLER, "Windlass's, without parameters"),
                false => ("unknown", "another controller's"),
            };
            put(dry_run, &class, Value::Null, json!({"controller": controller}));
            dry_run.add_caveat(format!("IngressClass {} is not in sight. It is taken to be {owner}.", class.name));
        }
    }
}

/// The most entries that `allow.kinds` takes.
const MOST_KINDS: usize = 200;

/// A ProviderConfig that allows everything, and stands for the caller's own credentials.
pub fn config_for_caller(dry_run: &DryRun, key: &Key) {
    let Role::Config(cloud) = &dry_run.registry[key.kind].role else { return };
    let mut spec = cloud.callers_config();
    // No pattern allows a privileged kind.
    let privileged = dry_run.registry.iter().filter_map(|(_, served)| match &served.role {
        Role::Managed { kind, config } if *config == key.kind => {
            matches!(kind.descriptor().limited.listing, Listing::ByName(_)).then(|| served.short_name())
        }
        _ => None,
    });
    let privileged: Vec<&str> = privileged.collect();
    if !privileged.is_empty() {
        spec["allow"]["kinds"] = ["*", "*.*"].into_iter().chain(privileged).take(MOST_KINDS).collect();
    }
    put(dry_run, key, Value::Null, spec);
    let caveat =
        format!("ProviderConfig {} is not in sight, so its account, default tags and limits are not known.", key.name);
    dry_run.add_caveat(caveat);
}

fn put(dry_run: &DryRun, key: &Key, labels: Value, spec: Value) {
    let object = json!({"metadata": {"name": key.name, "labels": labels}, "spec": spec});
    // An invalid name is refused here, and the reconcile that needs the object reports it as missing.
    drop(dry_run.copy.apply(key, object));
}

/// The Secrets that only the base has lose their keys, and such ConfigMaps go.
pub fn empty_removed_secrets(env: &Environment, dry_run: &DryRun, base: &[Manifest], files: &[Manifest]) {
    let names = |manifests: &[Manifest], is_wanted: fn(&Manifest) -> bool| -> BTreeSet<(String, String)> {
        let secrets = manifests.iter().filter(|manifest| is_wanted(manifest));
        secrets.map(|secret| (secret.namespace().unwrap_or(&env.namespace).into(), secret.name().into())).collect()
    };
    for (namespace, name) in &names(base, Manifest::is_secret) - &names(files, Manifest::is_secret) {
        dry_run.copy.put_secret(&namespace, &name, Secret::default());
    }
    for (namespace, name) in &names(base, is_config_map) - &names(files, is_config_map) {
        dry_run.copy.put_config_map(&namespace, &name, None);
    }
}

fn is_config_map(manifest: &Manifest) -> bool {
    (manifest.api_version(), manifest.kind()) == ("v1", "ConfigMap")
}

/// The Secrets and ConfigMaps among the files count as applied.
pub fn supply_secrets(env: &Environment, dry_run: &DryRun, manifests: &[Manifest]) {
    for manifest in manifests.iter().filter(|manifest| manifest.is_secret()) {
        let Ok(secret) = Secret::deserialize(&manifest.value) else { continue };
        dry_run.copy.put_secret(manifest.namespace().unwrap_or(&env.namespace), manifest.name(), secret);
    }
    // The API server would refuse a malformed one, so the plan must not go by the one that the cluster has.
    for manifest in manifests.iter().filter(|manifest| is_config_map(manifest)) {
        let map = ConfigMap::deserialize(&manifest.value).unwrap_or_default();
        dry_run.copy.put_config_map(manifest.namespace().unwrap_or(&env.namespace), manifest.name(), Some(map));
    }
}
