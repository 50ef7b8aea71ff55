//! Decides whether a database may be created. One that was lost comes back only from a snapshot chosen since.

use std::time::Duration;

use windlass_contract::Reason;
use windlass_crds::aws::rds::Database;

use super::changes;
use super::model::{Extra, Rds, Scope};
use crate::resource::prelude::*;

const FIELD: &str = "restoreFrom.snapshot";
/// The note of the resource id, and of what `restoreFrom` named when that database was first seen.
const FIRST: &str = "restoreFrom/first";
/// The note of what `restoreFrom` named when the database was last seen.
const LAST: &str = "restoreFrom/last";
const SNAPSHOT: Duration = Duration::from_secs(6 * 3600);

fn declared(want: &Database) -> String {
    want.restore_from.as_ref().map(|from| from.snapshot.to_lowercase()).unwrap_or_default()
}

fn first(context: &Context) -> Option<(&str, &str)> {
    context.memory.notes.get(FIRST)?.split_once(':')
}

/// What `restoreFrom` named before the loss. An object that has come without its status cannot tell.
fn named_before(context: &Context) -> Option<[&str; 2]> {
    Some([first(context)?.1, context.memory.notes.get(LAST)?.as_str()])
}

pub fn check_loss(context: &Context, want: &Database, extra: &Extra) -> Result<()> {
    let is_lost = context.memory.existed || context.memory.may_have_existed;
    let (stale, before) = (declared(want), named_before(context));
    let is_chosen = !stale.is_empty() && before.is_some_and(|before| !before.contains(&stale.as_str()));
    if !is_lost || is_chosen {
        return Ok(());
    }
    let mut sentences = vec![match stale.as_str() {
        "" => "the database has vanished, and Windlass does not put an empty one in its place".to_owned(),
        stale => format!("the database has vanished, and {stale} in restoreFrom may lack what it held"),
    }];
    sentences.push(match &extra.latest_snapshot {
        Some(latest) if *latest == stale => "That is its latest snapshot".into(),
        Some(latest) => {
            let then = if before.is_some() { "" } else { ", then delete this object and apply it again" };
            format!("To restore its latest snapshot, set spec.forProvider.{FIELD}: {latest}{then}")
        }
        None => "It has no snapshot".into(),
    });
    sentences.extend(extra.retained_backups.iter().map(|id| {
        format!(
            "AWS has retained its automated backups as {id}, which you can restore to a point in time under its name"
        )
    }));
    sentences.push("To create it as the spec stands, delete this object and apply it again".into());
    Err(Error::terminal(Reason::Vanished, sentences.join(". ")))
}

/// Refuses a restore whose result would differ from the spec in a field that cannot be changed.
pub fn check_source(scope: Scope, want: &Database, extra: &Extra) -> Result<()> {
    let Some(name) = want.restore_from.as_ref().map(|from| &from.snapshot) else { return Ok(()) };
    let Some(source) = &extra.source else {
        let message = format!("this account and region have no {scope} snapshot {name}. Correct the name");
        return Err(Error::terminal(Reason::NotFound, message).at(FIELD));
    };
    if source.status != "available" {
        let message = format!("waiting for the snapshot {name}, which is {}", source.status);
        return Err(Error::waiting(Reason::WaitingForCloud, SNAPSHOT, message));
    }
    // Only the restore of a cluster takes a key.
    let gets_key = scope == Scope::Cluster && want.kms_key_id.is_some();
    let is_other_user = |(one, other): (&String, &String)| !one.eq_ignore_ascii_case(other);
    let (field, problem) = match (source.is_encrypted || gets_key, want.storage_encrypted.unwrap_or(true)) {
        _ if source.engine != want.engine => ("engine", format!("is of {}. Declare that", source.engine)),
        _ if want.username.as_ref().zip(source.username.as_ref()).is_some_and(is_other_user) => {
            ("username", "has another master user. Leave the field out".into())
        }
        (false, true) => {
            ("storageEncrypted", "is not encrypted. Restore an encrypted copy of it, or declare false".into())
        }
        (true, false) => ("storageEncrypted", "is encrypted. Leave the field out".into()),
        _ if !gets_key && want.kms_key_id.is_some() && want.kms_key_id != source.key => {
            ("kmsKeyId", "has another key. Restore a copy that has this key, or leave the field out".into())
        }
        _ => return Ok(()),
    };
    Err(Error::invalid(field, format!("the snapshot {name} {problem}")))
}

/// Keeps the notes, and refuses an edit of `restoreFrom` that only a replacement could carry out.
pub fn refine<R: Rds>(planner: &mut Planner<R>) {
    // Whoever sees that the database is being deleted may name its snapshot before it has gone.
    let Some(live) = planner.live.filter(|live| live.phase != Phase::Deleting) else {
        return [FIRST, LAST].into_iter().for_each(|note| changes::carry_note(planner, note));
    };
    let declared = declared(R::database(&planner.state.want));
    let first = first(planner.context).filter(|(id, _)| *id == live.id).map_or(declared.as_str(), |(_, first)| first);
    planner.plan.notes.extend([(FIRST.into(), format!("{}:{first}", live.id)), (LAST.into(), declared.clone())]);
    if !declared.is_empty() && declared != first {
        let problem =
            "never replaces a database that exists. Remove it here, and restore the snapshot in a second object";
        let differences = diff::one(FIELD, Some(first).filter(|first| !first.is_empty()), Some(&declared));
        planner.plan.refuse(FIELD, differences, Error::invalid(FIELD, problem));
    }
}
