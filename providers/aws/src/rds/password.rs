//! The master user's password, and the connection Secret. The engine stores the password.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use windlass_contract::references::is_unresolved;
use windlass_contract::{Need, NewPassword, PasswordDoubt, Reason, SecretValue};
use windlass_crds::aws::rds::{Database, DatabaseFacts};

use super::changes;
use super::model::{Call, Rds, Task};
use crate::resource::CREATE;
use crate::resource::prelude::*;

const FIELD: &str = "passwordSecretRef";
const NOTE: &str = "password";
/// The database has a password that Windlass does not know, as after a restore, and is to get a new one.
const DUE: &str = "due";
/// Windlass has known the password, so one that is missing has been lost.
const STORED: &str = "stored";
/// Like [`STORED`], while RDS sets the first password of a restored database.
const FIRST: &str = "first";
/// The note of the last secret in which AWS has managed the password.
const MANAGED_IN: &str = "password/managedIn";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// What a request says about the password.
#[derive(Default)]
pub struct Credentials {
    pub password: Option<String>,
    pub is_managed: Option<bool>,
    pub key: Option<String>,
}

impl Credentials {
    /// For a change that sets the password, or hands it to AWS.
    pub fn new(context: &Context, want: &Database, have: &Database) -> Self {
        if is_managed(want) {
            return Self { password: None, is_managed: Some(true), key: want.master_user_secret_kms_key_id.clone() };
        }
        let password = context.password.as_ref().and_then(SecretValue::expose_text).map(String::from);
        Self { password, is_managed: is_managed(have).then_some(false), key: None }
    }
}

fn is_managed(database: &Database) -> bool {
    database.manage_master_user_password == Some(true)
}

pub fn need(spec: &Database) -> Option<Need> {
    let reference = spec.password_secret_ref.as_ref()?;
    Some(Need::secret(&reference.name, reference.key.as_deref().unwrap_or("password")))
}

fn is_noted(context: &Context, value: &str) -> bool {
    context.memory.notes.get(NOTE).is_some_and(|noted| noted == value)
}

/// The note is all that an earlier release has stored. The engine's doubt also reaches a renamed object.
fn is_due(context: &Context, have: &Database) -> bool {
    is_managed(have) || is_noted(context, DUE) || context.password_doubt == Some(PasswordDoubt::Due)
}

/// Whether no password that Windlass knows has worked yet.
pub fn is_first(context: &Context) -> bool {
    is_noted(context, FIRST)
}

/// The stored password, unless it is left from before a restore, or from before AWS took over.
pub fn known<'a>(context: &'a Context, have: &Database) -> Option<&'a str> {
    context.password.as_ref()?.expose_text().filter(|_| !is_due(context, have))
}

/// The password in the user's Secret. `None` if there is no such Secret, which the engine reports.
fn given<'a>(context: &'a Context, want: &Database) -> Result<Option<&'a str>> {
    let Some((value, need)) = need(want).and_then(|need| Some((context.secrets.get(&need)?, need))) else {
        return Ok(None);
    };
    let longest = match want.engine.as_str() {
        "aurora-mysql" | "mariadb" | "mysql" => 41,
        "aurora-postgresql" => 99,
        engine if engine.starts_with("oracle") => 30,
        engine if engine.starts_with("db2") => 255,
        _ => 128,
    };
    let text = value.expose_text().unwrap_or_default();
    let is_allowed = |c: char| c.is_ascii_graphic() && !"/\"@".contains(c);
    if is_unresolved(text) || ((8..=longest).contains(&text.len()) && text.chars().all(is_allowed)) {
        return Ok(Some(text));
    }
    let message = format!(
        "{need} is no password that RDS takes. Give 8 to {longest} printable ASCII characters, without /, \", @ or spaces"
    );
    Err(Error::terminal(Reason::InvalidSecret, message).at(FIELD))
}

/// The password from before AWS took over does not come back, because a leak may have been the reason to hand it over.
fn new_password(given: Option<&str>, managed_in: Option<String>) -> NewPassword {
    match given {
        Some(text) => NewPassword::Given(SecretValue::new(text)),
        None => managed_in.map_or(NewPassword::Generated, NewPassword::Replacing),
    }
}

/// Keeps the note [`MANAGED_IN`], and returns it.
fn note_managed_secret<R: Rds>(planner: &mut Planner<R>) -> Option<String> {
    let arn = planner.state.extra.managed_secret.as_ref().or(planner.context.memory.notes.get(MANAGED_IN))?.clone();
    planner.plan.notes.insert(MANAGED_IN.into(), arn.clone());
    Some(arn)
}

pub fn check_create(context: &Context, want: &Database) -> Result<()> {
    given(context, want).map(drop)
}

pub fn plan_create<R: Rds>(planner: &mut Planner<R>) {
    let (context, state) = (planner.context, planner.state.clone());
    let want = R::database(&state.want);
    let managed_in = note_managed_secret(planner);
    // A restore takes no password, and leaves the database with that of the snapshot.
    if want.restore_from.is_some() {
        planner.plan.notes.insert(NOTE.into(), DUE.into());
        if let Some(create) = planner.change(CREATE).filter(|_| !is_managed(want)) {
            create.password = Some(NewPassword::Later);
        }
        return;
    }
    if is_managed(want) {
        return;
    }
    planner.plan.notes.insert(NOTE.into(), STORED.into());
    if let Some(create) = planner.change(CREATE) {
        create.password = Some(new_password(given(context, want).unwrap_or_default(), managed_in));
        create.after(need(want));
    }
}

pub fn refine<R: Rds>(planner: &mut Planner<R>) {
    let (context, state) = (planner.context, planner.state.clone());
    let (want, have) = (R::database(&state.want), R::database(&state.have));
    let managed_in = note_managed_secret(planner);
    let key = have.master_user_secret_kms_key_id.as_deref();
    changes::refuse_new_key(planner, Call::Password, "masterUserSecretKmsKeyId", key);
    if want.manage_master_user_password.unwrap_or(is_managed(have)) {
        // Until AWS has taken over, the stored password is as right or as wrong as it was.
        if !is_managed(have) {
            changes::carry_note(planner, NOTE);
        }
        return;
    }
    let (known, is_due) = (known(context, have), is_due(context, have));
    let was_stored = is_noted(context, STORED) || is_first(context);
    let note = match is_due {
        // RDS may show its own secret until it has set the password that ends it.
        true if is_noted(context, STORED) && state.extra.is_setting_password => Some(STORED),
        true => Some(DUE),
        false if is_first(context) && state.extra.is_setting_password => Some(FIRST),
        false => (known.is_some() || was_stored).then_some(STORED),
    };
    planner.plan.notes.extend(note.map(|note| (NOTE.to_owned(), note.to_owned())));
    let given = match given(context, want) {
        Ok(given) => given,
        Err(error) if is_managed(have) => return changes::refuse(planner, Call::Password, error),
        Err(error) => return planner.plan.refuse(FIELD, difference(want), error),
    };
    // A dry run may not be allowed to read either Secret, and then cannot tell.
    let differs = |given: &str| known.is_none_or(|it| it != given && !is_unresolved(it) && !is_unresolved(given));
    if !is_due && context.password_doubt.is_none() && !given.is_some_and(differs) {
        if known.is_none() && was_stored && want.password_secret_ref.is_none() {
            let message = "the Secret in which Windlass stored the password is gone, and AWS cannot show a password. \
                The database still has it. Restore that Secret, or set a new password with spec.forProvider.passwordSecretRef";
            planner.plan.refuse(FIELD, vec![], Error::terminal(Reason::SecretNotFound, message));
        }
        return;
    }
    let is_already_set = want.password_secret_ref.as_ref().is_some_and(|it| it.already_set == Some(true));
    if is_already_set && !is_due && known.is_none() && !was_stored {
        let differences = diff::one(FIELD, None, Some("stored as the password that the database has"));
        let change = changes::add(planner, FIELD, differences, Task::StorePassword);
        (change.password, change.takes_turns) = (Some(new_password(given, None)), false);
        return;
    }
    if !is_managed(have) {
        planner.edit(FIELD, difference(want), Call::Password, Verb::Set, ());
    }
    if let Some(change) = changes::find(planner, Call::Password) {
        change.password = Some(new_password(given, managed_in));
        change.notes.push((NOTE.into(), if is_due && !is_managed(have) { FIRST } else { STORED }.into()));
        change.after(need(want));
    }
}

fn difference(want: &Database) -> Vec<windlass_contract::Difference> {
    let source = need(want).map_or("a generated password".into(), |need| format!("the password in {need}"));
    diff::one(FIELD, Some("another password"), Some(&source))
}

pub fn connection(
    context: &Context,
    have: &Database,
    facts: &DatabaseFacts,
    reader_host: Option<&str>,
) -> BTreeMap<String, String> {
    let scheme = match have.engine.trim_start_matches("aurora-").split('-').next().unwrap_or_default() {
        "postgres" | "postgresql" => "postgresql",
        "mariadb" => "mysql",
        other => other,
    };
    let database = have.database_name.as_deref().or((scheme == "postgresql").then_some("postgres"));
    let (username, password) = (have.username.as_deref(), known(context, have));
    let escaped = |before: &str, text: Option<&str>| {
        text.map(|text| format!("{before}{}", utf8_percent_encode(text, ESCAPED))).unwrap_or_default()
    };
    let uri = |host: Option<&str>| {
        let (user, path) = (escaped("", username) + &escaped(":", password), escaped("/", database));
        Some(format!("{scheme}://{user}@{}:{}{path}", host?, facts.port?))
    };
    let entries = [
        ("host", facts.host.clone()),
        ("port", facts.port.map(|port| port.to_string())),
        ("database", database.map(Into::into)),
        ("username", username.map(Into::into)),
        ("password", password.map(Into::into)),
        ("uri", uri(facts.host.as_deref())),
        ("readerHost", reader_host.map(Into::into)),
        ("readerUri", uri(reader_host)),
        ("masterUserSecretArn", facts.master_user_secret_arn.clone()),
    ];
    entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}
