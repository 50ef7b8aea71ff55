//! Converts what all managed resources share: metadata, the ProviderConfig and the policies.

use serde_json::{Map, Value, json};
use windlass_contract::Naming;
use windlass_crds::envelope::annotation::{PAUSED, POLL_INTERVAL};

use super::input::Input;
use super::source::{CONFIG, Role, Source, short_kind};

/// The fields of `spec` that this module converts.
pub const FIELDS: [&str; 4] =
    ["providerConfigRef", "deletionPolicy", "managementPolicies", "writeConnectionSecretToRef"];
const SECRET_FIELD: &str = "spec.writeConnectionSecretToRef";
/// Prefixes of the labels and annotations that tools use to track the old object. They are not copied.
const TRACKING_PREFIXES: [&str; 7] = [
    "crossplane.io/",
    "upjet.",
    "internal.upjet.",
    "kubectl.kubernetes.io/",
    "argocd.argoproj.io/tracking-id",
    "meta.helm.sh/",
    "kustomize.toolkit.fluxcd.io/name",
];

pub fn metadata(source: &Source) -> Value {
    let mut metadata = json!({"name": source.name});
    source.namespace.iter().for_each(|namespace| metadata["namespace"] = json!(namespace));
    for field in ["labels", "annotations"] {
        let mut kept: Map<_, _> = source.manifest.value["metadata"][field].as_object().cloned().unwrap_or_default();
        kept.retain(|key, _| key == POLL_INTERVAL || !TRACKING_PREFIXES.iter().any(|prefix| key.starts_with(prefix)));
        if !kept.is_empty() {
            metadata[field] = kept.into();
        }
    }
    metadata
}

pub fn default_external_name(source: &Source, naming: Naming) -> Option<String> {
    let name = match naming {
        Naming::Given => {
            source.external_name().or((source.name != source.manifest.name()).then(|| source.manifest.name()))
        }
        Naming::Assigned => source.external_name().or(source.observed("id").as_str()),
        Naming::Derived => None,
    };
    name.map(String::from)
}

pub fn spec(input: &Input, source: &Source, for_provider: Value) -> Value {
    let (mut spec, config) =
        (json!({"adoptionPolicy": "IfUnowned", "forProvider": for_provider}), config_name(input, source));
    if config != "default" {
        spec["providerConfigRef"] = json!({"name": config});
    }
    for part in input.parts(source) {
        if config_name(input, part) != config {
            let problem = format!(
                "its {} uses {config}, and one object has one ProviderConfig. Give both the same",
                short_kind(&source.kind)
            );
            part.lose("spec.providerConfigRef", problem);
        }
        if !part.spec["writeConnectionSecretToRef"].is_null() {
            // A companion has no connection details, so its Secret is empty.
            part.lose_cosmetic(SECRET_FIELD, "only a whole object can write a Secret. Do without it");
        }
    }
    for (kind, name) in source.owners().filter_map(|owner| owner["kind"].as_str().zip(owner["name"].as_str())) {
        let note = format!("it is composed by {kind} {name}, which would undo its pause and its deletion");
        source.note("", note + ". Pause that first");
    }
    spec
}

fn config_name(input: &Input, source: &Source) -> String {
    let reference = &source.spec["providerConfigRef"];
    let name = reference["name"].as_str().unwrap_or("default");
    let is_local = source.is_namespaced() && reference["kind"] == "ProviderConfig";
    let namespace = source.own_namespace().filter(|_| is_local);
    // ProviderConfigs of different scopes may share a name. One of them has then been renamed.
    let is_referenced = |config: &&Source| {
        config.own_namespace() == namespace && config.manifest.group().contains(".m.") == source.is_namespaced()
    };
    if is_local && namespace.is_none() {
        source.lose("metadata.namespace", "it is needed, to tell which ProviderConfig is meant. Add it");
    }
    // The community provider has ProviderConfigs of its own, so one of Upbound's may be for another account.
    match (input.find(CONFIG, name).find(is_referenced).filter(|_| !source.is_community()), is_local) {
        (Some(config), _) => {
            // One of the user's own may have that name, and be for another account.
            if !config.is_equivalent() && matches!(source.role(), Some(Role::Becomes(_))) {
                let problem =
                    format!("its ProviderConfig {name} is left out. Write that by hand, and convert without it");
                source.lose("spec.providerConfigRef", problem);
            }
            config.name.clone()
        }
        (None, true) => format!("{}-{name}", namespace.unwrap_or("namespace")),
        (None, false) => name.into(),
    }
}

/// An object with a loss that is not cosmetic is observe-only, even with `--manage`, because its manifest is incomplete.
pub fn set_policies(input: &Input, source: &Source, object: &mut Value) {
    let (manage, parts, own) = (input.options.manage, input.parts(source), policies(source));
    for part in parts.iter().filter(|part| manage && !part.is_left_alone.get() && policies(part) != own) {
        let kind = short_kind(&source.kind);
        let (actions, deletes) = policies(part);
        // A setting goes with its parent in any case. A new address or a target group could have outlived it.
        if actions == own.0 && (deletes || matches!(part.role(), Some(Role::PartOf(..)))) {
            let problem = format!("it now stays or goes with its {kind}. To silence this, give both the same policy");
            part.lose_cosmetic("spec.deletionPolicy", problem);
        } else {
            let problem = format!("its policies differ from those of its {kind}, and one object has one set");
            part.lose("", problem + ". Give both the same");
        }
    }
    let is_known = |action: &Value| {
        ["*", "Observe", "Create", "Update", "Delete", "LateInitialize"].iter().any(|known| action == known)
    };
    let (listed, deletion) = (&source.spec["managementPolicies"], &source.spec["deletionPolicy"]);
    let is_valid =
        |all: &Vec<Value>| all.iter().all(is_known) && (own.0.is_empty() || own.0 == ["*"] || own.0[0] == "Observe");
    if !listed.is_null() && !listed.as_array().is_some_and(is_valid) {
        source.lose("spec.managementPolicies", "give ['*'] alone, or a list of known actions that includes Observe");
    }
    if !deletion.is_null() && deletion != "Delete" && deletion != "Orphan" {
        source.lose("spec.deletionPolicy", "give Delete or Orphan");
    }
    let secret = &source.spec["writeConnectionSecretToRef"];
    if secret["namespace"].as_str().is_some_and(|namespace| Some(namespace) != source.namespace.as_deref()) {
        source.lose(SECRET_FIELD, "a Secret is written in the object's own namespace. Give that one in -n");
    }
    guard_lists(source, manage, object);
    let is_managed = manage && source.is_equivalent() && parts.iter().all(|part| part.is_equivalent());
    let (actions, deletes) = if is_managed { own } else { (vec!["Observe"], false) };
    object["spec"]["deletionPolicy"] = json!(if deletes { "Delete" } else { "Orphan" });
    if actions != ["*"] {
        object["spec"]["managementPolicies"] = json!(actions);
    }
    match (is_managed, secret["name"].is_string()) {
        (true, true) => object["spec"]["writeConnectionSecretToRef"] = json!({"name": secret["name"]}),
        (false, true) => {
            source.note(SECRET_FIELD, "the Secret is Crossplane's for now, so only --manage carries this over")
        }
        (_, false) => {}
    }
    if manage && !is_managed {
        source.note("", "it only observes, as not all of it was converted");
    }
    if is_managed && source.manifest.value["metadata"]["annotations"][PAUSED] == "true" {
        object["metadata"]["annotations"][PAUSED] = json!("true");
        source.note("", format!("it stays paused. To resume, remove the annotation {PAUSED}"));
    }
}

/// Windlass removes the members that a declared list lacks, so a list that may be incomplete must not be adopted unseen.
fn guard_lists(source: &Source, manage: bool, object: &mut Value) {
    let lists = source.incomplete_lists.take().join(" and ");
    let risk = format!("Windlass would remove whatever else the resource has in {lists}");
    let problem = format!("{risk}. If windlass status shows no drift, remove spec.managementPolicies");
    match source.is_live() {
        _ if lists.is_empty() => {}
        true if manage => source.lose("", problem),
        true => source.note("", risk),
        false => {
            object["spec"].as_object_mut().into_iter().for_each(|spec| drop(spec.remove("adoptionPolicy")));
            source.note(
                "",
                format!("it adopts nothing, as {risk}. To adopt, plan it with spec.adoptionPolicy: IfUnowned"),
            );
        }
    }
}

/// The management policies, and whether Crossplane would delete the resource.
/// In Crossplane, a list that names Delete overrides the deletion policy Orphan.
fn policies(source: &Source) -> (Vec<&str>, bool) {
    let listed = source.spec["managementPolicies"].as_array();
    let mut actions: Vec<_> = listed.map_or(vec!["*"], |listed| listed.iter().filter_map(Value::as_str).collect());
    actions.retain(|action| *action != "LateInitialize");
    actions.sort_by_key(|action| ["Observe", "Create", "Update", "Delete"].iter().position(|known| known == action));
    let is_delete = source.spec["deletionPolicy"].is_null() || source.spec["deletionPolicy"] == "Delete";
    let deletes = actions.contains(&"Delete") || (actions == ["*"] && is_delete);
    let can_all_but_delete = actions.starts_with(&["Observe", "Create", "Update"]);
    (if can_all_but_delete { vec!["*"] } else { actions }, deletes)
}
