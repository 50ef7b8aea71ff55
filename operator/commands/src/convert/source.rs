//! One of Crossplane's objects, with a record of which of its fields were converted and which were lost.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::path::PathBuf;

use serde_json::Value;
use windlass_crds::envelope::annotation::{EXTERNAL_NAME, PAUSED};

use super::community;
use super::normalize::{self, fill, is_blank};
use crate::manifests::{FieldError, Manifest, UniqueNames, misspelt};

pub const CONFIG: &str = "aws.ProviderConfig";
const OWN_TAGS: [&str; 3] = ["crossplane-kind", "crossplane-name", "crossplane-providerconfig"];
const DESCRIPTIONS: [&str; 2] = ["description", "comment"];
/// How an action of a template starts. EKS's own placeholders, such as `{{SessionName}}`, start otherwise.
const TEMPLATE_ACTIONS: [&str; 3] = ["{{ ", "{{-", "{{."];

/// How one of Crossplane's kinds maps to Windlass's.
pub struct Mapping {
    /// Such as `s3.Bucket`.
    pub kind: &'static str,
    pub role: Role,
    /// The fields that Crossplane writes into the spec: `path=value` for a default, or a bare path for any value.
    pub late_init: &'static [&'static str],
}

/// A companion is a kind of Crossplane's, such as BucketPolicy, that is a field of another kind in Windlass.
pub enum Role {
    /// It becomes an object of this kind.
    Becomes(&'static str),
    /// It is a companion. The first text is its field that names its parent, and the second is the parent's kind.
    PartOf(&'static str, &'static str),
    /// It is a companion that an object of this kind names.
    UsedBy(&'static str),
}

#[derive(Default)]
pub struct Source {
    pub manifest: Manifest,
    /// Each file that declares it.
    pub files: Vec<PathBuf>,
    /// The declarations of the same object that differ from this one, and are not converted.
    pub conflicts: Vec<Manifest>,
    /// Such as `s3.Bucket`.
    pub kind: String,
    mapping: Option<&'static Mapping>,
    /// The name and namespace of the converted object.
    pub name: String,
    pub namespace: Option<String>,
    /// Without Crossplane's own tags, and with `initProvider` merged into `forProvider`.
    pub spec: Value,
    /// The positions of the companions that have been folded into it, at any depth.
    pub parts: RefCell<Vec<usize>>,
    pub position: usize,
    pub is_folded: Cell<bool>,
    /// Its parent only uses the resource, and never changes or deletes it. So its own policies do not matter.
    pub is_left_alone: Cell<bool>,
    /// Its kind has no converter of its own.
    pub is_namesake: Cell<bool>,
    /// The converted lists that may lack members which the resource has.
    pub incomplete_lists: RefCell<Vec<String>>,
    pub notes: RefCell<Vec<FieldError>>,
    losses: RefCell<Vec<FieldError>>,
    cosmetic_losses: RefCell<Vec<FieldError>>,
    taken: RefCell<HashSet<String>>,
    /// The field names that a converter has looked up, to tell a typo from a field that Windlass lacks.
    looked_up: RefCell<HashSet<String>>,
}

impl Source {
    /// `None` if the manifest's kind has no mapping. `namespace` is for a cluster-scoped object.
    pub fn new(
        manifest: &Manifest,
        position: usize,
        namespace: Option<&str>,
        known: &[&'static Mapping],
        generated: &mut UniqueNames,
    ) -> Option<Self> {
        let kind = match manifest.group() {
            "aws.upbound.io" | "aws.m.upbound.io" if manifest.kind().ends_with("ProviderConfig") => CONFIG.into(),
            group => match upbound_service(group) {
                Some(service) => format!("{service}.{}", manifest.kind()),
                None => community::mapped_kind(manifest)?.into(),
            },
        };
        let mut source = Self {
            mapping: Some(known.iter().copied().find(|mapping| mapping.kind == kind)?),
            name: manifest.name().into(),
            spec: manifest.value["spec"].clone(),
            manifest: manifest.clone(),
            files: vec![manifest.file().into()],
            kind,
            position,
            ..Default::default()
        };
        if let Some(name) = normalize::generated_name(manifest, generated) {
            source.manifest.value["metadata"]["name"] = name.as_str().into();
            source.name = name;
        }
        if source.kind != CONFIG {
            source.namespace = source.own_namespace().or(namespace).map(String::from);
        } else if let Some(namespace) = source.own_namespace() {
            source.name = format!("{namespace}-{}", source.name);
        }
        normalize::upgrade_management_policy(&mut source.spec);
        source.merge_initial_values();
        if source.is_community() {
            community::tags_as_map(&mut source.spec);
        }
        if let Some(tags) = source.spec.pointer_mut("/forProvider/tags").and_then(Value::as_object_mut) {
            tags.retain(|key, _| !OWN_TAGS.contains(&key.as_str()));
        }
        if source.is_template() {
            source.lose("", "a value has the {{ of a template. Render it first, or convert the output of kubectl get");
        }
        Some(source)
    }

    pub fn is_template(&self) -> bool {
        let written = format!("{} {}", self.spec, self.cloud_name());
        !self.is_live() && TEMPLATE_ACTIONS.iter().any(|action| written.contains(action))
    }

    /// Takes note of another declaration of the same object, such as one in another overlay.
    pub fn add_duplicate(&mut self, other: &Manifest) {
        let meaning = |manifest: &Manifest| {
            let annotations = &manifest.value["metadata"]["annotations"];
            [&manifest.value["spec"], &annotations[EXTERNAL_NAME], &annotations[PAUSED]].map(Value::clone)
        };
        let place = other.location("");
        if meaning(&self.manifest) == meaning(other) {
            self.note("", format!("it is declared alike at {place}, and is converted once"));
        } else {
            self.lose("", format!("it is declared differently at {place}. Convert each folder on its own"));
            self.conflicts.push(other.clone());
        }
        self.files.push(other.file().into());
    }

    fn merge_initial_values(&mut self) {
        let initial = self.spec.get("initProvider").filter(|initial| initial.is_object()).cloned();
        let Some((initial, declared)) = initial.zip(self.spec.get_mut("forProvider")) else { return };
        let mut added = Vec::new();
        fill(declared, initial, "spec.initProvider", &mut added);
        self.take("spec.initProvider");
        let problem =
            "no field is only for the create, so it is declared for good. Remove it if it is to be left alone";
        added.iter().for_each(|field| self.lose(field, problem));
    }

    pub fn role(&self) -> Option<&'static Role> {
        self.mapping.map(|mapping| &mapping.role)
    }

    /// Such as `Bucket site`.
    pub fn title(&self) -> String {
        format!("{} {}", short_kind(&self.kind), self.manifest.name())
    }

    /// The scope in which the name of the converted object must be unique.
    pub fn name_scope(&self) -> String {
        let kind = if let Some(Role::Becomes(kind)) = self.role() { kind } else { self.kind.as_str() };
        format!("{kind}/{}", self.namespace.as_deref().unwrap_or_default())
    }

    pub fn is_community(&self) -> bool {
        self.manifest.group().ends_with(".crossplane.io")
    }

    pub fn is_namespaced(&self) -> bool {
        self.manifest.group().ends_with(".m.upbound.io") && self.manifest.kind() != "ClusterProviderConfig"
    }

    /// A namespaced object may have none, because a file can leave the namespace to kubectl.
    pub fn own_namespace(&self) -> Option<&str> {
        self.manifest.namespace().filter(|_| self.is_namespaced())
    }

    pub fn owners(&self) -> impl Iterator<Item = &Value> {
        self.manifest.value["metadata"]["ownerReferences"].as_array().into_iter().flatten()
    }

    /// The id and the name of its composite. In the output of `crossplane render`, the id is empty.
    pub fn controller(&self) -> Option<[&Value; 2]> {
        self.owners().find(|owner| owner["controller"] == true).map(|owner| [&owner["uid"], &owner["name"]])
    }

    /// Whether it comes from a cluster, where Crossplane has written into it.
    pub fn is_live(&self) -> bool {
        // A composition function may write an empty status.
        let (status, uid) = (&self.manifest.value["status"], &self.manifest.value["metadata"]["uid"]);
        let is_observed = status["atProvider"].as_object().is_some_and(|facts| !facts.is_empty());
        is_observed || !is_blank(&status["conditions"]) || !is_blank(uid)
    }

    pub fn external_name(&self) -> Option<&str> {
        self.manifest.value["metadata"]["annotations"][EXTERNAL_NAME].as_str().filter(|name| !name.is_empty())
    }

    /// Crossplane uses the object's name if there is no external name.
    pub fn cloud_name(&self) -> &str {
        self.external_name().unwrap_or(self.manifest.name())
    }

    /// A field of `status.atProvider`.
    pub fn observed(&self, path: &str) -> &Value {
        path.split('.')
            .fold(&self.manifest.value["status"]["atProvider"], |value, step| &value.get(0).unwrap_or(value)[step])
    }

    /// Every id, ARN, URL or name by which another object's field can refer to this one.
    pub fn identities(&self) -> impl Iterator<Item = &str> {
        let ids = ["id", "arn", "url"].into_iter().map(|field| self.observed(field));
        ids.chain([&self.spec["forProvider"]["principalArn"]]).filter_map(Value::as_str).chain([self.cloud_name()])
    }

    /// Marks the field as converted. Returns false if it already was.
    pub fn take(&self, field: &str) -> bool {
        self.taken.borrow_mut().insert(field.into())
    }

    /// Lets one more parent take the fields of a companion that several use.
    pub fn read_again(&self) {
        self.is_folded.set(false);
        self.taken.borrow_mut().retain(|field| !field.starts_with("spec.forProvider"));
    }

    pub fn record_lookup(&self, name: &str) {
        self.looked_up.borrow_mut().insert(name.into());
    }

    pub fn lose(&self, field: &str, problem: impl Into<String>) {
        push_once(&self.losses, FieldError::new(field, problem));
    }

    /// Reports a loss that changes neither behaviour, access nor data, so that the object can still be managed.
    pub fn lose_cosmetic(&self, field: &str, problem: impl Into<String>) {
        push_once(&self.cosmetic_losses, FieldError::new(field, problem));
    }

    pub fn note(&self, field: &str, remark: impl Into<String>) {
        push_once(&self.notes, FieldError::new(field, remark));
    }

    /// Whether Crossplane may have written the value itself. A bare path counts only in an object from a cluster.
    pub fn is_late_init(&self, field: &str, value: &Value) -> bool {
        let path = bare_path(field);
        let mut known = self.mapping.iter().flat_map(|mapping| mapping.late_init).chain(&["tagsAll", "arn", "id"]);
        known.any(|known| match known.split_once('=') {
            Some((known, default)) => known == path && text(value) == default,
            None => *known == path && self.is_live(),
        })
    }

    /// Whether the converted object means the same to AWS: nothing was lost, or only what is cosmetic.
    pub fn is_equivalent(&self) -> bool {
        self.losses.borrow().iter().chain(&self.leftovers()).all(|loss| self.is_cosmetic(&loss.field))
    }

    /// Whether a field only describes the resource to people. An object's own tags are not cosmetic: controllers
    /// discover subnets by them, and a declared set removes all others.
    fn is_cosmetic(&self, field: &str) -> bool {
        let path = bare_path(field);
        let is_companion = !matches!(self.role(), Some(Role::Becomes(_)));
        match path.split('.').next() {
            Some("tagsAll") => true,
            Some("tags") => is_companion && field.starts_with("spec.forProvider."),
            _ => DESCRIPTIONS.contains(&path.as_str()),
        }
    }

    /// Everything that was lost. Call it only after all objects are converted, since a parent converts its companions.
    pub fn all_losses(&self) -> Vec<FieldError> {
        let losses = self.losses.borrow().clone();
        if let Some(Role::PartOf(_, parent) | Role::UsedBy(parent)) = self.role().filter(|_| !self.is_folded.get()) {
            let parent = short_kind(parent);
            let problem = format!(
                "it can only be part of its {parent}, and none in the input takes it in. Convert them together"
            );
            return if losses.is_empty() { vec![FieldError::new("", problem)] } else { losses };
        }
        let all = self.leftovers().into_iter().chain(losses);
        let (cosmetic, serious): (Vec<_>, Vec<_>) = all.partition(|loss| self.is_cosmetic(&loss.field));
        let cosmetic = cosmetic.into_iter().chain(self.cosmetic_losses.borrow().clone());
        let marked = cosmetic.map(|loss| FieldError::new(loss.field, format!("{} (cosmetic)", loss.problem)));
        serious.into_iter().chain(marked).collect()
    }

    fn leftovers(&self) -> Vec<FieldError> {
        let mut found = Vec::new();
        self.collect_leftovers("spec", &self.spec, &mut found);
        found
    }

    fn collect_leftovers(&self, field: &str, value: &Value, found: &mut Vec<FieldError>) {
        if self.taken.borrow().contains(field) || is_blank(value) || self.is_late_init(field, value) {
            return;
        }
        let (name, before) = (field.rsplit('.').next().unwrap_or(field), found.len());
        let (looked_up, is_list) = (self.looked_up.borrow(), value.get(0).is_some_and(Value::is_object));
        match value {
            Value::Object(fields) => {
                fields.iter().for_each(|(key, inner)| self.collect_leftovers(&format!("{field}.{key}"), inner, found))
            }
            Value::Array(items) if is_list => {
                for (index, item) in items.iter().enumerate() {
                    self.collect_leftovers(&format!("{field}[{index}]"), item, found);
                }
            }
            _ => found.push(FieldError::new(field, "Windlass cannot take this value here. Correct it, or do without")),
        }
        // A block that no converter has read is one loss, rather than one for each of its fields.
        if found.len() > before && !looked_up.contains(name) && !name.ends_with(']') && field != "spec" {
            let problem = match misspelt(name, looked_up.iter().map(String::as_str)) {
                Some(near) => format!("unknown field. Did you mean {near}?"),
                None if self.is_cosmetic(field) => "Windlass has no such setting. Set it in AWS, or do without".into(),
                None => "Windlass has no such setting. Do without it, or leave the object with Crossplane".into(),
            };
            found.splice(before.., [FieldError::new(field, problem)]);
        }
    }
}

/// The kind without its service.
pub fn short_kind(kind: &str) -> &str {
    kind.rsplit('.').next().unwrap_or(kind)
}

/// A string without quotes, or any other value as JSON.
pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// The service of a group such as `s3.aws.upbound.io` or `s3.aws.m.upbound.io`.
pub fn upbound_service(group: &str) -> Option<&str> {
    group.split_once('.').filter(|(_, rest)| ["aws.upbound.io", "aws.m.upbound.io"].contains(rest)).map(|pair| pair.0)
}

/// A field's path within `forProvider` or `initProvider`, without the indexes of lists.
fn bare_path(field: &str) -> String {
    let field =
        field.trim_start_matches("spec.").trim_start_matches("forProvider.").trim_start_matches("initProvider.");
    field.split('.').map(|step| step.split('[').next().unwrap_or(step)).collect::<Vec<_>>().join(".")
}

fn push_once(list: &RefCell<Vec<FieldError>>, error: FieldError) {
    if !list.borrow().contains(&error) {
        list.borrow_mut().push(error);
    }
}
