//! Turns imported resources into manifests that refer to each other. It does no I/O.

use std::collections::HashSet;

use itertools::Itertools;
use serde_json::{Value, json};
use windlass_contract::inventory::ImportedResource;
use windlass_contract::{AnyKind, Naming, OWNER_TAG, references};
use windlass_crds::envelope::annotation::EXTERNAL_NAME;
use windlass_runtime::{KindId, Role};

use super::search::Query;
use crate::manifests::{Kinds, UniqueNames, object_name};

type Found = (KindId, ImportedResource);

struct Draft<'a> {
    id: KindId,
    kind: &'a dyn AnyKind,
    name: String,
    /// The status that the object will have, from which references to it take their values.
    status: Value,
    imported: ImportedResource,
}

pub fn write(kinds: &Kinds, query: &Query, mut found: Vec<Found>, warnings: &mut Vec<String>) -> Vec<Value> {
    let parents: HashSet<_> = found.iter().map(|(_, imported)| imported.name.clone()).collect();
    found.retain(|(_, imported)| imported.part_of.as_ref().is_none_or(|parent| !parents.contains(parent)));
    let mut names = UniqueNames::default();
    let drafts = found.into_iter().filter_map(|(id, imported)| {
        let Role::Managed { kind, .. } = &kinds.registry[id].role else { return None };
        let name = names.unique(kinds.registry.name(id), &object_name(title(kind.descriptor().naming, &imported)));
        let status = json!({"externalName": imported.name, "atProvider": imported.at_provider});
        Some(Draft { id, kind: kind.as_ref(), name, status, imported })
    });
    let drafts = drafts.collect_vec();
    let by_kind = drafts.iter().into_group_map_by(|draft| kinds.registry[draft.id].short_name());

    let manifest = |draft: &Draft| {
        let (resource, mut for_provider) = (&kinds.registry[draft.id].resource, draft.imported.for_provider.clone());
        references::link(draft.kind.descriptor().references, &mut for_provider, |reference, source, value| {
            let mut others = by_kind.get(source.kind)?.iter().filter(|other| !std::ptr::eq(**other, draft));
            let target = others.find(|other| references::given_by(source, &other.status).as_ref() == Some(value))?;
            let regions = [draft, target].map(|end| end.imported.for_provider["region"].as_str());
            (reference.crosses_regions || regions.iter().flatten().all_equal()).then(|| target.name.clone())
        });
        let mut object = json!({
            "apiVersion": resource.api_version,
            "kind": resource.kind,
            "metadata": {"name": draft.name},
            "spec": {"adoptionPolicy": "IfUnowned", "deletionPolicy": "Orphan", "forProvider": for_provider},
        });
        if kinds.registry[draft.id].type_name.is_some() {
            link_arns(&mut object["spec"], draft, &drafts);
        }
        query.namespace.iter().for_each(|namespace| object["metadata"]["namespace"] = json!(namespace));
        query.config.iter().for_each(|config| object["spec"]["providerConfigRef"] = json!({"name": config}));
        draft.external_name().iter().for_each(|name| object["metadata"]["annotations"] = json!({EXTERNAL_NAME: name}));

        let pruned = kinds.schema(draft.id).prune_invalid(&mut object);
        let errors = match &pruned {
            Ok(dropped) => {
                dropped.iter().map(|error| format!("{} is left out ({})", error.field, error.problem)).collect()
            }
            Err(errors) => {
                vec![format!("it is left out, because no manifest can express it ({})", errors.iter().join("; "))]
            }
        };
        let owner = draft.imported.tags.get(OWNER_TAG);
        let owner = owner.map(|mark| format!("it belongs to {mark}. Import it only if that object is gone"));
        let remarks = draft.imported.remarks.iter().chain(&owner).chain(&errors);
        warnings.extend(
            remarks.map(|remark| format!("{} {}: {remark}", kinds.registry[draft.id].short_name(), draft.name)),
        );
        pruned.is_ok().then_some(object)
    };
    drafts.iter().filter_map(manifest).collect()
}

/// Fills each field that still holds another object's ARN by `valuesFrom`. Few fields of a generated kind have `xRef`.
fn link_arns(spec: &mut Value, draft: &Draft, drafts: &[Draft]) {
    let source_of = |value: &Value| {
        let other = drafts.iter().find(|other| value.is_string() && other.status["atProvider"]["arn"] == *value)?;
        // Two objects that wait for each other could never be made again.
        let is_mutual = draft.status["atProvider"]["arn"]
            .as_str()
            .is_some_and(|own| std::ptr::eq(other, draft) || other.imported.for_provider.to_string().contains(own));
        (!is_mutual).then(|| json!({"kind": other.kind.descriptor().name, "name": other.name, "field": "arn"}))
    };
    let mut values_from = Vec::new();
    spec["forProvider"].as_object_mut().into_iter().for_each(|fields| {
        fields.retain(|field, value| {
            let Some(from) = source_of(value) else { return true };
            values_from.push(json!({"to": field, "from": from}));
            false
        });
    });
    if !values_from.is_empty() {
        spec["valuesFrom"] = values_from.into();
    }
}

/// What to name the object after: the resource's previous owner, its `Name` tag, or its own name.
fn title(naming: Naming, imported: &ImportedResource) -> &str {
    let of_owner = imported.tags.get(OWNER_TAG).and_then(|mark| mark.splitn(4, '/').nth(3));
    let of_tag = imported.tags.get("Name").filter(|_| naming == Naming::Assigned && imported.title == imported.name);
    of_owner.or(of_tag.map(String::as_str)).unwrap_or(&imported.title)
}

impl Draft<'_> {
    /// The external-name annotation, or `None` if the object finds its resource without one.
    fn external_name(&self) -> Option<&String> {
        let ImportedResource { name, title, for_provider, .. } = &self.imported;
        match self.kind.descriptor().naming {
            Naming::Assigned => Some(name),
            Naming::Given => Some(name).filter(|name| **name != self.name),
            Naming::Derived => {
                let declaration = self.kind.parse(for_provider).ok()?;
                Some(title).filter(|title| declaration.name(title) != declaration.name(&self.name))
            }
        }
    }
}
