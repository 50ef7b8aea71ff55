//! `windlass drift`: the edit of a manifest that keeps a change made by hand.
//!
//! The values come from the cloud while the change stands, and from `status.lastRepair` once it has been repaired.
//! The edited spec is planned before it is printed, so whatever the edit fails to keep is reported.

mod edit;

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};
use windlass_contract::sensitive::is_sensitive;
use windlass_contract::{AnyKind, Difference, FieldPath};
use windlass_crds::status::{Loss, Repair};
use windlass_managed::{MOST_DIFFERENCES, Overwritten, StandingDrift, read_drift};
use windlass_runtime::{Key, Object, Role};

use self::edit::{Editor, Forms, merge_patch};
use crate::Failure;
use crate::manifests::FieldError;
use crate::plan::Environment;
use crate::status::ago;

const RESTORE: &str = "No edit brings it or its data back. Restore the data from a backup. \
    If it should stay deleted, delete the object";

pub struct Output {
    /// What the patch is for, as a sentence.
    pub summary: String,
    /// A JSON merge patch of the object. It is empty if there is nothing to keep.
    pub patch: Value,
    /// What the patch does not keep, each with its remedy.
    pub losses: Vec<String>,
    pub warnings: Vec<String>,
}

/// A change made by hand.
struct Change {
    fields: Vec<String>,
    /// The resource with that change, in the shape of `spec.forProvider`.
    actual: Value,
    is_repaired: bool,
    /// The fields that the change had left without any value.
    removed: Vec<String>,
}

/// With `wants_repair`, it takes the last repair even if another change stands.
pub async fn keep(env: &Environment, key: &Key, wants_repair: bool) -> Result<Output, Failure> {
    let (registry, name) = (&env.kinds.registry, env.kinds.registry.describe(key));
    let Role::Managed { kind, .. } = &registry[key.kind].role else {
        let remedy = "Windlass derives its settings from an Ingress or a Service and its endpoints, so change those";
        return Err(format!("{name} is not a managed resource. {remedy}").into());
    };
    let installation = env.installation().ok_or("the installation's id is not known. Give --installation")?;
    let engine = env.dry_run(installation.into());
    env.fill(&engine, [key.namespace.clone()].into(), &HashSet::new()).await?;
    let absent = format!("{name} does not exist, or you may not list its kind. Check the name and --namespace");
    let object = engine.store.get(key).ok_or(absent)?;
    if object.is_generated() {
        return Err(format!(
            "{name} is generated from an Ingress or a Service, so Windlass would undo an edit of it. Change that \
             source instead. To hold the change until then, annotate this object crossplane.io/paused=true"
        )
        .into());
    }
    if object.is_terminating() {
        return Err(format!("{name} is being deleted. To keep its resource, set spec.deletionPolicy: Orphan").into());
    }
    let before = read_drift(&engine, object.clone()).await.map_err(|error| error.about(&name))?;
    let mut output = Output { summary: String::new(), patch: json!({}), losses: vec![], warnings: vec![] };
    let Some(mut change) = choose(&name, kind.as_ref(), &object, &before, wants_repair, &mut output)? else {
        return Ok(output);
    };

    let patcher = Patcher { env, kind: kind.as_ref(), object: &object, resolved: &before.resolved };
    // Each round adds a field, so the rounds come to an end.
    let after = loop {
        let edited = Arc::new(Object {
            key: key.clone(),
            dialect: object.dialect,
            metadata: object.metadata.clone(),
            spec: patcher.admitted(&mut change, &mut output.losses),
            status: object.status.clone(),
            index: object.index.clone(),
        });
        let refused = format!("{name}: the operator would refuse the edit that keeps the change");
        let after = read_drift(&engine, edited).await.map_err(|error| error.about(refused))?;
        if change.is_repaired || !patcher.add_revealed(&mut change, &after.differences) {
            break after;
        }
    };
    // An edit that has no effect, such as another value for an enforced tag, is left out.
    drop_ineffective(kind.as_ref(), &mut change, &before, &after, &mut output);
    let spec = patcher.admitted(&mut change, &mut output.losses);
    output.patch = merge_patch(&json!({"spec": object.spec}), &json!({"spec": spec}));
    Ok(output)
}

/// The change that stands, or else the one that the last repair has undone.
fn choose(
    name: &str,
    kind: &dyn AnyKind,
    object: &Object,
    standing: &StandingDrift,
    wants_repair: bool,
    output: &mut Output,
) -> Result<Option<Change>, String> {
    let actual = standing.actual.as_ref().ok_or(format!("the resource of {name} does not exist. {RESTORE}"))?;
    let fields = |differences: &[Difference]| differences.iter().map(|it| it.field.clone()).unique().collect_vec();
    let (repair, loss) =
        (Repair::deserialize(&object.status["lastRepair"]), Loss::deserialize(&object.status["lastLoss"]));
    let mut change = match (repair.ok(), loss.ok()) {
        _ if !standing.differences.is_empty() && !wants_repair => {
            output.summary = format!("Keeps what differs now between {name} and the cloud.");
            let pending = "the spec has an edit that is not applied yet, and the patch may undo it. Check each field";
            output.warnings.extend(standing.has_unapplied_edit.then(|| pending.into()));
            Change {
                fields: fields(&standing.differences),
                actual: actual.clone(),
                is_repaired: false,
                removed: vec![],
            }
        }
        (repair, Some(loss)) if repair.as_ref().is_none_or(|repair| repair.time < loss.time) => {
            let ago = ago(loss.time.as_ref());
            return Err(format!("the resource of {name} was deleted{ago}, and has been created again. {RESTORE}"));
        }
        (None, _) => {
            output.summary = format!("{name} has no change to keep, and no repair is on record.");
            return Ok(None);
        }
        (Some(repair), _) => {
            let by = repair.actor.iter().map(|actor| format!(" by {actor}")).join("");
            output.summary =
                format!("Brings back the change{by} that was repaired{} in {name}.", ago(repair.time.as_ref()));
            let edited = "the spec has been edited since that repair, and the patch may undo that. Check each field";
            output.warnings.extend((repair.generation != object.metadata.generation).then(|| edited.into()));
            let (overwritten, mut fields) =
                (Overwritten::parse(repair.overwritten.as_deref()), fields(&repair.changes));
            // The status lists only so many differences, and there may have been more.
            if repair.changes.len() >= MOST_DIFFERENCES {
                fields.extend(overwritten.keys().cloned());
            }
            let is_lost = |field: &mut String| {
                !is_sensitive(field) && !kind.spec_fields(field).iter().all(|path| overwritten.contains_key(top(path)))
            };
            output.losses.extend(fields.extract_if(.., is_lost).map(|field| {
                format!(
                    "{field}: its value was not stored, as it was too large or may hold a secret. \
                     Pause the object, make the change again, and repeat this command"
                )
            }));
            // A repair may have to change a field that was right, as a step on its way.
            fields.retain(|field| {
                let was_right = |path: &String| overwritten.get(top(path)) == Some(&standing.resolved[top(path)]);
                is_sensitive(field) || !kind.spec_fields(field).iter().all(was_right)
            });
            let had_value =
                |field: &&String| repair.changes.iter().any(|it| it.field == **field && it.actual.is_some());
            let removed = fields.iter().filter(|field| !had_value(field)).cloned().collect();
            Change { fields, actual: json!(*overwritten), is_repaired: true, removed }
        }
    };
    let remedy = match change.is_repaired {
        true => "Its old value was not stored. Ask whoever made the change, and set it yourself",
        false => "Set it yourself. Unless it comes from a Secret, windlass import shows the value if the cloud does",
    };
    let secrets = change.fields.extract_if(.., |field| is_sensitive(field));
    output.losses.extend(secrets.map(|field| format!("{field}: it may hold a secret, so it is not printed. {remedy}")));
    change.fields.retain(|field| {
        let Some(source) = windlass_managed::values::source_of(kind, &object.spec, field) else { return true };
        output.losses.push(format!("{field}: spec.valuesFrom fills it from the {source}. Change it there"));
        false
    });
    Ok(Some(change))
}

fn top(path: &str) -> &str {
    path.split(['.', '[']).next().unwrap_or_default()
}

struct Patcher<'a> {
    env: &'a Environment,
    kind: &'a dyn AnyKind,
    object: &'a Object,
    resolved: &'a Value,
}

impl Patcher<'_> {
    /// The edited spec. A field whose edit the API server would refuse moves from `change` to `losses`.
    fn admitted(&self, change: &mut Change, losses: &mut Vec<String>) -> Value {
        loop {
            let errors = match self.attempt(change) {
                Ok(spec) => return spec,
                Err(_) if change.fields.is_empty() => return self.object.spec.clone(),
                Err(errors) => errors,
            };
            let is_named = |field: &String| {
                errors
                    .iter()
                    .filter_map(|error| error.field.strip_prefix("spec.forProvider."))
                    .any(|it| top(it) == top(field))
            };
            // A rule across fields names none of them.
            let names_none = !change.fields.iter().any(is_named);
            let (refused, cause) =
                (change.fields.extract_if(.., |field| names_none || is_named(field)), errors.iter().join("; "));
            losses.extend(refused.map(|field| {
                format!("{field}: the API server would refuse the value ({cause}). Undo the change in the cloud")
            }));
        }
    }

    /// A plan may hold a difference back until another is gone, as with a subnet's IPv6 range and its use.
    /// Adds each field of the new plan that the edit can take too, and returns whether there was any.
    fn add_revealed(&self, change: &mut Change, planned: &[Difference]) -> bool {
        let known = change.fields.len();
        for Difference { field, .. } in planned.iter().filter(|difference| !is_sensitive(&difference.field)) {
            if windlass_managed::values::source_of(self.kind, &self.object.spec, field).is_some() {
                continue;
            }
            let before = self.attempt(change).ok();
            change.fields.push(field.clone());
            if self.attempt(change).ok().is_none_or(|after| Some(after) == before) {
                change.fields.pop();
            }
        }
        change.fields.len() > known
    }

    fn attempt(&self, change: &Change) -> Result<Value, Vec<FieldError>> {
        let Object { key, spec, status, .. } = self.object;
        let named = self.resolved["arns"].as_object().into_iter().flatten().map(|(name, arn)| (name.as_str(), arn));
        let arns = named.chain([("self", &status["atProvider"]["arn"])]);
        let arns = arns.filter_map(|(name, arn)| Some((name.to_owned(), arn.as_str()?.to_owned()))).collect();
        let editor = Editor { references: self.kind.descriptor().references, arns };
        let paths = change.fields.iter().flat_map(|field| self.kind.spec_fields(field)).collect_vec();
        let forms = Forms { written: &spec["forProvider"], resolved: self.resolved, actual: &change.actual };
        let mut edited = spec.clone();
        edited["forProvider"] = editor.edit(forms, &paths.iter().map(String::as_str).collect_vec());

        let object = |spec: &Value| json!({"metadata": {"name": key.name}, "spec": spec});
        let admit =
            |edited: Value| self.env.kinds.schema(key.kind).admit(object(&edited), Some(&object(spec))).map(|_| edited);
        // An empty list stays managed, but some lists may only be left out.
        admit(edited.clone()).or_else(|errors| {
            for field in errors.iter().filter_map(|error| error.field.strip_prefix("spec")) {
                let pointer = field.replace(['.', '['], "/").replace(']', "");
                let (holder, name) = pointer.rsplit_once('/').unwrap_or_default();
                // The error is about the list itself, or comes from a rule of the object that holds it.
                for (place, only) in [(holder, Some(name)), (pointer.as_str(), None)] {
                    if let Some(fields) = edited.pointer_mut(place).and_then(Value::as_object_mut) {
                        fields.retain(|key, value| only.is_some_and(|name| name != key) || *value != json!([]));
                    }
                }
            }
            admit(edited)
        })
    }
}

/// Compares the plans before and after the edit. A change that stands must have left the plan, and a repaired one entered it.
fn drop_ineffective(
    kind: &dyn AnyKind,
    change: &mut Change,
    before: &StandingDrift,
    after: &StandingDrift,
    output: &mut Output,
) {
    let overlap = |one: &str, other: &str| {
        let [one, other] =
            [one, other].map(|field| kind.spec_fields(field).iter().map(|it| FieldPath::new(it)).collect_vec());
        one.iter().cartesian_product(&other).any(|(one, other)| one.overlaps(other))
    };
    let new = after.differences.iter().filter(|difference| !before.differences.contains(difference)).collect_vec();
    let is_planned = |field: &str| new.iter().any(|difference| overlap(&difference.field, field));
    // Leaving some fields out gives them a default, which is not the same as no value.
    let gets_default = |field: &String| {
        let is_absent = change.removed.contains(field) && change.actual.get(field).is_some_and(Value::is_null);
        is_absent && new.iter().any(|it| it.field == *field && it.desired.is_some())
    };
    let is_lost = |field: &mut String| match change.is_repaired {
        true => !is_planned(field) || gets_default(field),
        false => after.differences.iter().any(|difference| difference.field == *field),
    };
    // Without such a field the cloud keeps what it has now, but the next removal by hand is no longer repaired.
    let is_removal =
        |field: &mut String| change.is_repaired && change.actual[top(field)].is_null() && !is_planned(field);
    let removals = change.fields.extract_if(.., is_removal).collect_vec();
    let lost = change.fields.extract_if(.., is_lost).collect_vec();
    let remedy = match change.is_repaired {
        true => "No spec can express it. Pause the object, and make the change again",
        false => "No spec can express it, as with a removed default tag or owner tag. To hold it, pause the object",
    };
    output.losses.extend(lost.iter().map(|field| format!("{field}: the patch does not keep it. {remedy}")));
    output.losses.extend(removals.iter().map(|field| {
        format!("{field}: a spec can only stop managing it. Apply the patch, and then remove it in the cloud again")
    }));
    change.fields.extend(removals);
    let problems = after.problems.iter().filter(|problem| !before.problems.contains(problem));
    output.losses.extend(problems.map(|problem| format!("the operator would refuse the edited spec: {problem}")));

    let is_meant = |field: &&String| {
        lost.contains(field) || (change.is_repaired && change.fields.iter().any(|meant| overlap(meant, field)))
    };
    let others = new.iter().map(|difference| &difference.field).filter(|field| !is_meant(field)).unique().join(", ");
    output.warnings.extend((!others.is_empty()).then(|| format!("the patch also changes {others}. See windlass plan")));
}
