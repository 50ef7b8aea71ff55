//! What a secret's plan needs beyond its table of fields. All of it is pure.

use windlass_contract::Reason;
use windlass_crds::aws::secret::{Parameters, Replica};

use super::value::{self, Comparison};
use super::{Call, OWN_ARN, Secret, not_compared};
use crate::kms::is_same_key;
use crate::resource::prelude::*;

const RESTORE: &str = "scheduledDeletion";

pub fn check_replicas(spec: &Parameters, context: &Context) -> Result<()> {
    for Replica { region, kms_key_id } in spec.replicas.iter().flatten() {
        if *region == context.region {
            return Err(Error::invalid("replicas", format!("{region} is the secret's own region. Remove that entry")));
        }
        if let Some(key) = kms_key_id.as_deref().and_then(Arn::parse).filter(|key| key.region != region) {
            return Err(Error::invalid("replicas", format!("the key {key} is not in {region}. Give one that is")));
        }
    }
    Ok(())
}

pub fn complete(want: &mut Parameters, reading: &Reading<Secret>) -> Result<()> {
    if let Some(error) = &reading.extra.off_limits {
        return Err(error.clone());
    }
    let Some(live) = &reading.live else { return Ok(()) };
    if let Some((policy, arn)) = want.policy.as_mut().zip(live.facts.arn.as_ref()) {
        *policy = policy.replace(OWN_ARN, arn);
    }
    // A replica keeps its key if the spec names none, or the same one in another spelling.
    for replica in want.replicas.iter_mut().flatten() {
        let existing = live.spec.replicas.iter().flatten().rfind(|other| other.region == replica.region);
        let Some(actual) = existing.map(|existing| existing.kms_key_id.clone()) else { continue };
        let is_actual = |key: &str| is_same_key(key, actual.as_deref().unwrap_or(super::DEFAULT_KEY));
        if replica.kms_key_id.as_deref().is_none_or(is_actual) {
            replica.kms_key_id = actual;
        }
    }
    Ok(())
}

pub fn refine(planner: &mut Planner<Secret>) {
    planner.refuse_rewritten_principals("policy");
    if planner.live.is_none() {
        return;
    }
    refine_replicas(planner);
    if planner.state.extra.is_scheduled_for_deletion { restore(planner) } else { value::plan(planner) }
}

fn refine_replicas(planner: &mut Planner<Secret>) {
    let state = planner.state.clone();
    let readd = "Remove the replica from the spec, wait until it has gone, and add it again";
    for Replica { region, .. } in state.want.replicas.iter().flatten() {
        let key = format!("replicas/{region}");
        if state.have.replicas.iter().flatten().any(|existing| existing.region == *region) {
            planner.refuse(&key, Error::invalid("replicas", format!("the key in {region} cannot be changed. {readd}")));
        }
        if let Some((_, why)) = state.extra.failed_replicas.iter().find(|(failed, _)| failed == region) {
            let message = format!("AWS could not replicate the secret to {region} ({why}). Mend the cause. {readd}");
            let differences = diff::one(&format!("replicas.{region}"), Some("Failed"), Some("InSync"));
            planner.plan.refuse(&key, differences, Error::terminal(Reason::Failed, message));
        }
    }
    // The only change that is left for an existing replica is its removal.
    for Replica { region, .. } in state.have.replicas.iter().flatten() {
        planner.plan.warn(&format!("replicas/{region}"), "deletes the copy in that region, for whoever reads it there");
    }
}

/// The restore goes first, and the policy and the value cannot be read before it.
fn restore(planner: &mut Planner<Secret>) {
    planner.plan.changes.retain(|change| change.key != "policy");
    let want = &planner.state.want;
    let unread = [("policy", want.policy.is_some()), (value::KEY, want.value_from.is_some())];
    for (field, _) in unread.into_iter().filter(|(_, is_managed)| *is_managed) {
        planner.plan.refuse(field, vec![], not_compared(field, "the secret has yet to be restored"));
    }
    for change in &mut planner.plan.changes {
        change.after([RESTORE]);
    }
    planner.edit(RESTORE, diff::one(RESTORE, Some("true"), Some("false")), Call::Restore, Verb::Set, ());
    planner.plan.changes.rotate_right(1);
}

/// Without `forceDestroy`, a secret goes only if it has no value, or if it is a recoverable copy of a Kubernetes Secret.
pub fn teardown(planner: &mut Planner<Secret>) -> Result<()> {
    let State { want, facts, extra, .. } = &*planner.state;
    if planner.live.is_none() || want.force_destroy == Some(true) {
        return Ok(());
    }
    let cause = match &extra.value {
        _ if facts.version_id.is_none() => None,
        Comparison::Same if want.recovery_window_days == Some(0) => Some("recoveryWindowDays is 0".to_owned()),
        Comparison::Same => None,
        Comparison::Unreadable(error) => Some(format!("it cannot be compared with its source ({error})")),
        Comparison::Unknown | Comparison::Different | Comparison::LacksPassword => {
            Some("no Kubernetes Secret in valueFrom has a copy".into())
        }
    };
    let Some(cause) = cause else {
        // Somebody may have written a value that this read does not show yet.
        planner.plan.only_seems_empty = true;
        return Ok(());
    };
    let remedy = "Set spec.forProvider.forceDestroy: true, or spec.deletionPolicy: Orphan";
    Err(Error::terminal(Reason::DeletionProtected, format!("the secret holds a value, and {cause}. {remedy}")))
}
