//! What a key's plan needs besides its table of fields. All of it is pure.

use std::time::Duration;

use itertools::Itertools;
use windlass_contract::{Effect, Reason};
use windlass_crds::aws::key::Parameters;

use super::ids::AWS_ALIAS;
use super::model::{Call, ENCRYPT, Key, SYMMETRIC};
use crate::resource::prelude::*;

/// The keys of changes.
const CANCEL: &str = "keyState";
const ENABLED: &str = "enabled";
const ROTATION: &str = "enableRotation";
/// An alias that moves between two objects in one commit is free within seconds.
const ALIAS_MOVE: Duration = Duration::from_secs(120);
/// A condition's message has room for this many snapshots.
const MOST_NAMED: usize = 8;

pub fn validate(spec: &Parameters, context: &Context) -> Result<()> {
    if let Some(alias) = spec.aliases.iter().flatten().find(|alias| alias.starts_with(AWS_ALIAS)) {
        return Err(Error::invalid(
            "aliases",
            format!("{alias} starts with {AWS_ALIAS}, which AWS reserves. Rename it"),
        ));
    }
    let primary = spec.primary_key_arn.as_deref().and_then(Arn::parse);
    let problem = primary.and_then(|arn| match () {
        () if !arn.name().starts_with("mrk-") => Some("that is no multi-Region key. Name a key with multiRegion: true"),
        () if arn.region == context.region => Some("that key is in this region. Give the replica another region"),
        () if arn.account != context.account => {
            Some("that key is in another account, and KMS cannot replicate it here")
        }
        () => None,
    });
    if let Some(problem) = problem {
        return Err(Error::invalid("primaryKeyArn", problem));
    }
    let key_spec = spec.key_spec.as_deref().unwrap_or(SYMMETRIC);
    let usage = spec.key_usage.as_deref().or((key_spec == SYMMETRIC).then_some(ENCRYPT));
    if !usage.is_some_and(|usage| usages(key_spec).contains(&usage)) {
        let problem = format!("set it to {} for the keySpec {key_spec}", usages(key_spec).join(" or "));
        return Err(Error::invalid("keyUsage", problem));
    }
    Ok(())
}

/// What CreateKey allows for each type of key.
fn usages(key_spec: &str) -> &'static [&'static str] {
    match key_spec {
        SYMMETRIC => &[ENCRYPT],
        "SM2" => &[ENCRYPT, "SIGN_VERIFY", "KEY_AGREEMENT"],
        _ if key_spec.starts_with("HMAC_") => &["GENERATE_VERIFY_MAC"],
        _ if key_spec.starts_with("RSA_") => &[ENCRYPT, "SIGN_VERIFY"],
        _ if key_spec.starts_with("ECC_NIST_P") => &["SIGN_VERIFY", "KEY_AGREEMENT"],
        _ if key_spec.starts_with("ML_KEM_") => &["ENCAPSULATE_DECAPSULATE"],
        _ => &["SIGN_VERIFY"],
    }
}

pub fn check_create(Planner { state, context, .. }: &Planner<Key>) -> Result<()> {
    let loss = match (context.memory.existed, context.memory.may_have_existed) {
        (true, _) => Some(format!("the key {} no longer exists", context.name)),
        (false, true) => Some("this object has come without its status, and no key has its owner tag".into()),
        (false, false) => None,
    };
    // A new replica has the same key material as the one that was lost.
    if let Some(loss) = loss.filter(|_| state.want.primary_key_arn.is_none()) {
        let message = format!(
            "{loss}. A new key could not decrypt what the old one has encrypted, so none is made. \
             To start afresh, declare a second Key, or delete this object and apply it again"
        );
        return Err(Error::terminal(Reason::Vanished, message));
    }
    // The key that has the alias may well be the one that this object is meant to adopt.
    state.extra.taken_aliases.first().map_or(Ok(()), |(alias, key)| Err(alias_is_taken(alias, key)))
}

fn alias_is_taken(alias: &str, key: &str) -> Error {
    let message = format!("{alias} points at the key {key}. Choose another alias, remove it there, or import that key");
    Error::waiting(Reason::NameTaken, ALIAS_MOVE, message).at("aliases")
}

pub fn refine(planner: &mut Planner<Key>) {
    let State { want, have, extra, facts, .. } = &*planner.state.clone();
    planner.refuse_rewritten_principals("policy");
    for (alias, key) in &extra.taken_aliases {
        planner.refuse(&format!("aliases/{alias}"), alias_is_taken(alias, key));
    }
    for alias in have.aliases.iter().flatten() {
        planner.plan.warn(&format!("aliases/{alias}"), "whatever names the key by this alias stops working");
    }
    if extra.is_scheduled_for_deletion {
        return cancel_deletion(planner, facts.key_state.as_deref());
    }
    // KMS changes the rotation only while the key is enabled.
    match (have.enabled, want.enabled) {
        (Some(false), Some(false)) => {
            let problem = "KMS cannot change the rotation of a disabled key. Set enabled: true first";
            planner.refuse(ROTATION, Error::invalid(ROTATION, problem));
        }
        (Some(true), Some(false)) => {
            planner.plan.changes.sort_by_key(|change| change.key == ENABLED);
            planner.warn(ENABLED, "nothing that the key has encrypted can be read until it is enabled again");
        }
        _ => planner.change(ROTATION).into_iter().for_each(|change| change.needs.push(ENABLED.into())),
    }
}

/// The cancellation leaves the key disabled. Until then KMS takes no other change but that of the policy, which may
/// be what forbids the cancellation.
fn cancel_deletion(planner: &mut Planner<Key>, state: Option<&str>) {
    let is_adopted = planner.plan.changes.iter().any(|change| change.effect == Effect::Claim);
    // KMS shows the rotation as off meanwhile, and brings it back by itself.
    planner.plan.changes.retain(|change| change.key != ROTATION);
    for change in planner.plan.changes.iter_mut().filter(|change| change.key != "policy") {
        change.after([CANCEL]);
    }
    let differences = diff::one(CANCEL, state, Some("Disabled"));
    let cancellation = planner.edit(CANCEL, differences, Call::CancelDeletion, Verb::Set, ());
    // The owner tag cannot be written before it, so it is a part of the adoption.
    if is_adopted {
        cancellation.effect = Effect::Claim;
    }
    planner.plan.changes.rotate_right(1);
}

/// The aliases go after the deletion is scheduled, so a key that cannot be deleted keeps them.
pub fn teardown(planner: &mut Planner<Key>) -> Result<()> {
    if planner.live.is_some() && planner.state.want.force_destroy != Some(true) {
        let message = "deleting a key destroys all that it has encrypted. \
            Set spec.forProvider.forceDestroy: true, or spec.deletionPolicy: Orphan";
        return Err(Error::terminal(Reason::DeletionProtected, message));
    }
    check_snapshots(planner.state.extra.final_snapshots.clone())?;
    for alias in planner.state.extra.leftover_aliases.clone() {
        planner.remove("aliases", &alias, Call::Alias);
    }
    Ok(())
}

/// A final snapshot is what makes a database's deletion safe, so `forceDestroy` on the key does not give it up.
fn check_snapshots(listed: Option<Result<Vec<String>>>) -> Result<()> {
    let unknown = |error: Error| error.about("the key may encrypt the final snapshot of a database");
    let names = listed.transpose().map_err(unknown)?.unwrap_or_default();
    if names.is_empty() {
        return Ok(());
    }
    let more = names.get(MOST_NAMED..).filter(|rest| !rest.is_empty()).map(|rest| format!(" and {} more", rest.len()));
    let message = format!(
        "these final snapshots of databases cannot be restored without the key: {}{}. \
         To keep them usable, set spec.deletionPolicy: Orphan. To give them up, delete them in RDS",
        names.iter().take(MOST_NAMED).join(", "),
        more.unwrap_or_default()
    );
    Err(Error::terminal(Reason::DeletionProtected, message))
}
