//! Completes the desired state with its Secrets. What is missing is reported, and holds up only what needs it.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::json;
use windlass_contract::references::UnknownFields;
use windlass_contract::{Error, Purpose, Reason, short_hash};
use windlass_crds::status::Record;
use windlass_runtime::{Object, Phase, Problem, Readiness};

use super::resolution::check_dependency;
use super::secrets;
use super::state::{External, Inputs, Reconcile};

/// Fetches the Secrets, computes the digest, and validates the spec.
pub async fn finish(inputs: &Inputs<'_>, reconcile: &mut Reconcile, external: &mut External) -> Result<(), Problem> {
    let Reconcile { object, status, problems, state, .. } = reconcile;
    // No check on a parent looks at a value that is not known yet, so a spec must not pose as one.
    if inputs.purpose == Purpose::Converge && !UnknownFields::of(&object.spec["forProvider"]).is_empty() {
        let message = "spec.forProvider has a text with \"(unresolved~\", which Windlass reserves. Reword it";
        return Err(Phase::Initialize.problem(Error::terminal(Reason::InvalidSpec, message)));
    }
    problems.extend(external.resolution.errors.drain(..).map(|error| Phase::Resolve.problem(error)));
    if external.resolution.has_gaps && !problems.is_empty() {
        if status.record.is_none() {
            reconcile.readiness = Some(Readiness::Unavailable);
        }
        return Err(problems.remove(0));
    }
    let mut revisions = Vec::new();
    for need in external.declaration.needs().into_iter().collect::<BTreeSet<_>>() {
        match secrets::fetch(inputs, object, &need).await {
            Ok((value, revision)) => {
                external.context.secret_revisions.insert(need.clone(), revision.clone());
                external.context.secrets.insert(need, value);
                revisions.push(revision);
            }
            Err(error) => {
                external.resolution.blocks_create = true;
                external.missing_secrets.insert(need.to_string());
                problems.push(Phase::Resolve.problem(error));
            }
        }
    }
    external.digest = digest(object, status.record.as_ref(), &revisions, external);
    state.expectations.set_desired(&external.digest);

    validate(external)?;
    // There is no resource to look after yet, and perhaps not even a name to look for.
    if external.resolution.lacks_essentials && status.record.is_none() {
        reconcile.readiness = Some(Readiness::Unavailable);
        wait_before_create(inputs, object, external, problems)?;
    }
    Ok(())
}

/// A value that is not known yet is not a wrong one.
pub fn validate(external: &External) -> Result<(), Problem> {
    match external.declaration.validate(&external.context) {
        Err(error) if !external.resolution.unknown.may_cause(&error) => Err(Phase::Initialize.problem(error)),
        _ => Ok(()),
    }
}

/// Fails with the first problem if anything that has to precede the create is missing.
pub fn wait_before_create(
    inputs: &Inputs,
    object: &Object,
    external: &External,
    problems: &mut Vec<Problem>,
) -> Result<(), Problem> {
    let on = inputs.envelope.depends_on.iter().flatten();
    let unready = on.filter_map(|on| check_dependency(&inputs.engine.store, object, on).err());
    let unready = unready.map(|error| Phase::Resolve.problem(error.about("spec.dependsOn"))).collect_vec();
    let is_blocked = external.resolution.blocks_create || !unready.is_empty();
    problems.extend(unready);
    if is_blocked && !problems.is_empty() { Err(problems.remove(0)) } else { Ok(()) }
}

/// A hash of what the user has written, followed by a hash of the references' values.
/// It goes into the status, so a Secret counts by its revision: a hash of its value would confirm a guess.
fn digest(object: &Object, record: Option<&Record>, revisions: &[String], external: &External) -> String {
    let External { context, resolution, .. } = external;
    let mut written = vec![object.spec["forProvider"].clone(), json!(revisions), json!(context.tag_policy.defaults)];
    written.extend(object.spec.get("valuesFrom").cloned());
    let written = json!(written);
    let [written, values] = [&written, &resolution.for_provider].map(|part| short_hash(&[&part.to_string()], 12));
    // A value that is missing for a while is not an edit, so what differs once it is back is still drift.
    let recorded = record.and_then(|record| record.digest.clone());
    let kept = recorded.filter(|digest| !resolution.is_complete() && digest.starts_with(&written));
    kept.unwrap_or(written + &values)
}
