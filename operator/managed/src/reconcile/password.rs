//! Stores the password of a resource, because the cloud never shows it again.
//!
//! The Secret is named after the resource and has no owner. So it outlives an object that is renamed or orphaned.

use std::collections::BTreeMap;

use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::Secret;
use kube::ResourceExt;
use kube::api::ObjectMeta;
use serde_json::json;
use windlass_contract::{
    Context, Effect, Error, Goal, NewPassword, Outcome, PasswordDoubt, Purpose, Reason, SecretValue, short_hash,
};
use windlass_runtime::cluster::Write;
use windlass_runtime::{Object, unchanged};

use super::owners::successor;
use super::state::{Change, External, Inputs, Reconcile};

const TYPE: &str = "windlass.dev/password";
const KEY: &str = "password";
/// The annotation that holds the text of the last [`NewPassword::Replacing`].
const REPLACED_AFTER: &str = "windlass.dev/replaced-after";
/// The annotation that holds a [`PasswordDoubt`], and its values.
const DOUBT: &str = "windlass.dev/password-state";
const DOUBTS: [(PasswordDoubt, &str); 2] = [(PasswordDoubt::Unconfirmed, "unconfirmed"), (PasswordDoubt::Due, "due")];
/// Oracle takes 30 characters at most.
const LENGTH: usize = 30;
/// These need no escaping in a URL or a shell.
const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/// What a change has done, as far as its password is concerned.
#[derive(Clone, Copy)]
pub enum Ending {
    Accepted,
    Refused,
    Unknown,
}

impl Ending {
    pub fn of(outcome: &Result<Outcome, Error>) -> Self {
        match outcome {
            Ok(Outcome::Done | Outcome::Made(_) | Outcome::Started(_)) => Self::Accepted,
            Err(error) if !error.unanswered => Self::Refused,
            _ => Self::Unknown,
        }
    }
}

/// Tells the context which password the resource has, as far as Windlass knows.
pub async fn load(inputs: &Inputs<'_>, object: &Object, external: &mut External) -> Result<(), Error> {
    let context = &mut external.context;
    (context.password, context.password_doubt) = (None, None);
    if !external.declaration.has_password() || context.goal == Goal::Gone {
        return Ok(());
    }
    // A cached copy could be stale, and a password would then be sent twice.
    let stored = get(inputs, object, context).await;
    if inputs.purpose != Purpose::Converge {
        // Whoever runs a plan may not be allowed to read Secrets.
        context.password_doubt = stored.ok().flatten().as_ref().and_then(doubt_in);
        context.password = inputs.engine.secret(&object.key.namespace, &secret_name(inputs, context), KEY).await.ok();
        return Ok(());
    }
    if let Some(secret) = stored? {
        (context.password, context.password_doubt) = (password_in(&secret), doubt_in(&secret));
    }
    if context.password.is_none() && context.password_doubt.is_none() {
        context.password = recover(inputs, object, context).await?;
    }
    Ok(())
}

async fn recover(inputs: &Inputs<'_>, object: &Object, context: &Context) -> Result<Option<SecretValue>, Error> {
    let namespace = &object.key.namespace;
    // If somebody has deleted the Secret, the connection Secret has the only copy.
    let Some(connection) = object.status["connectionSecret"].as_str() else { return Ok(None) };
    let is_ours = |secret: &Secret| secret.metadata.owner_references.iter().flatten().any(|it| it.uid == object.uid());
    // An object that only observes can be pointed at another resource, and its Secret then still has the last one's.
    let is_current = |secret: &Secret| {
        let mut identity = [("id", &context.name), ("region", &context.region)].into_iter();
        identity.all(|(key, value)| value_in(secret, key).is_none_or(|it| it == value.as_bytes()))
    };
    let copy = inputs.engine.get::<Secret>(namespace, connection).await?.filter(is_ours).filter(is_current);
    let Some(password) = copy.as_ref().and_then(password_in) else { return Ok(None) };
    edit(inputs, object, context, |secret| set_password(secret, &password)).await?;
    Ok(Some(password))
}

/// Stores what a crash after the change must not lose. Returns the context to send it with, if it sets a password.
/// A generated password is stored before a create, because no later call could recover it.
pub async fn prepare(
    inputs: &Inputs<'_>,
    object: &Object,
    context: &Context,
    change: &Change,
) -> Result<Option<Context>, Error> {
    let password = match (&change.password, &context.password) {
        (None, _) => return Ok(None),
        (Some(NewPassword::Later), _) => {
            return store_doubt(inputs, object, context, Some(PasswordDoubt::Due)).await.map(|()| None);
        }
        (Some(NewPassword::Given(password)), stored) => {
            // After a crash the user may go back to the stored password, which the resource then no longer has.
            if stored.as_ref().is_some_and(|stored| stored != password) && context.password_doubt.is_none() {
                store_doubt(inputs, object, context, Some(PasswordDoubt::Unconfirmed)).await?;
            }
            password.clone()
        }
        (Some(NewPassword::Generated), Some(password)) => password.clone(),
        (Some(NewPassword::Generated), None) => {
            let password = generate()?;
            if change.effect == Effect::Create {
                edit(inputs, object, context, |secret| set_password(secret, &password)).await?;
            }
            password
        }
        (Some(NewPassword::Replacing(cause)), _) => replace(inputs, object, context, cause).await?,
    };
    Ok(Some(Context { password: Some(password), ..context.clone() }))
}

/// The new password is stored before it is sent, so that a crash in between cannot bring the old one back.
async fn replace(inputs: &Inputs<'_>, object: &Object, context: &Context, cause: &str) -> Result<SecretValue, Error> {
    let is_replaced = |secret: &Secret| secret.annotations().get(REPLACED_AFTER).is_some_and(|it| it == cause);
    if let Some(password) = get(inputs, object, context).await?.filter(is_replaced).as_ref().and_then(password_in) {
        return Ok(password);
    }
    let password = generate()?;
    let store = |secret: &mut Secret| {
        set_password(secret, &password);
        secret.annotations_mut().insert(REPLACED_AFTER.into(), cause.into());
    };
    edit(inputs, object, context, store).await?;
    Ok(password)
}

/// Stores a password that the cloud has accepted, or takes back what [`prepare`] has stored for a refused change.
/// `prepared` is what that function has returned.
pub async fn finish(
    inputs: &Inputs<'_>,
    object: &Object,
    external: &External,
    change: &Change,
    prepared: Option<&Context>,
    ending: Ending,
) -> Result<(), Error> {
    let (before, sent) = (&external.context, prepared.and_then(|context| context.password.as_ref()));
    match (ending, &change.password, sent) {
        (Ending::Accepted, _, Some(password)) => {
            let confirm = |secret: &mut Secret| {
                set_password(secret, password);
                set_doubt(secret, None);
            };
            edit(inputs, object, before, confirm).await
        }
        (Ending::Accepted | Ending::Unknown, ..) | (_, None, _) => Ok(()),
        // This refusal says nothing about the earlier attempt, which may even be its cause.
        (_, Some(NewPassword::Later), _) if before.password_doubt == Some(PasswordDoubt::Due) => Ok(()),
        // No resource has what was just stored, and a namesake may be adopted later.
        _ if change.effect == Effect::Create && before.password.is_none() && before.password_doubt.is_none() => {
            forget(inputs, object, external).await
        }
        _ => store_doubt(inputs, object, before, before.password_doubt).await,
    }
}

/// For the end of a deletion. A resource that is still there, under another owner, still has its password.
pub async fn forget_if_gone(inputs: &Inputs<'_>, reconcile: &Reconcile, external: &External) -> Result<(), Error> {
    if reconcile.state.absence.has_begun() { forget(inputs, &reconcile.object, external).await } else { Ok(()) }
}

/// Deletes the Secret of a resource that is gone, or was never created.
async fn forget(inputs: &Inputs<'_>, object: &Object, external: &External) -> Result<(), Error> {
    if !external.declaration.has_password() {
        return Ok(());
    }
    // A successor in this namespace uses the same Secret, and may have sent its own create with that password.
    let successor = successor(inputs.engine, inputs.kind, object, &external.context);
    if successor.is_some_and(|successor| successor.key.namespace == object.key.namespace) {
        return Ok(());
    }
    let (namespace, name) = (&object.key.namespace, secret_name(inputs, &external.context));
    if let Some(secret) = inputs.engine.get::<Secret>(namespace, &name).await?.filter(has_our_type) {
        inputs.engine.write::<Secret>(namespace, &name, Write::Delete(unchanged(&secret.metadata))).await?;
    }
    Ok(())
}

async fn store_doubt(
    inputs: &Inputs<'_>,
    object: &Object,
    context: &Context,
    doubt: Option<PasswordDoubt>,
) -> Result<(), Error> {
    edit(inputs, object, context, |secret| set_doubt(secret, doubt)).await
}

/// Writes the Secret if `change` alters it. One that does not exist counts as empty.
async fn edit(
    inputs: &Inputs<'_>,
    object: &Object,
    context: &Context,
    change: impl FnOnce(&mut Secret),
) -> Result<(), Error> {
    let (name, stored) = (secret_name(inputs, context), get(inputs, object, context).await?);
    let (exists, metadata) = (stored.is_some(), ObjectMeta { name: Some(name.clone()), ..Default::default() });
    let before = stored.unwrap_or_else(|| Secret { metadata, type_: Some(TYPE.into()), ..Default::default() });
    let mut secret = before.clone();
    change(&mut secret);
    let write = match () {
        () if secret == before => return Ok(()),
        () if exists => Write::Replace(json!(secret)),
        () => Write::Create { object: json!(secret), check_only: false },
    };
    Ok(inputs.engine.write::<Secret>(&object.key.namespace, &name, write).await?)
}

fn set_password(secret: &mut Secret, password: &SecretValue) {
    secret.data = Some(BTreeMap::from([(KEY.into(), ByteString(password.expose().into()))]));
}

fn set_doubt(secret: &mut Secret, doubt: Option<PasswordDoubt>) {
    match DOUBTS.iter().find(|(it, _)| Some(*it) == doubt) {
        Some((_, text)) => drop(secret.annotations_mut().insert(DOUBT.into(), (*text).into())),
        None => drop(secret.metadata.annotations.as_mut().and_then(|all| all.remove(DOUBT))),
    }
}

fn doubt_in(secret: &Secret) -> Option<PasswordDoubt> {
    let stored = secret.annotations().get(DOUBT)?;
    DOUBTS.iter().find(|(_, text)| *text == stored.as_str()).map(|(doubt, _)| *doubt)
}

async fn get(inputs: &Inputs<'_>, object: &Object, context: &Context) -> Result<Option<Secret>, Error> {
    let name = secret_name(inputs, context);
    match inputs.engine.get::<Secret>(&object.key.namespace, &name).await? {
        Some(secret) if !has_our_type(&secret) => Err(Error::terminal(
            Reason::SecretNotOwned,
            format!("Windlass stores the password in Secret {name}, but another Secret has that name. Rename that one"),
        )),
        secret => Ok(secret),
    }
}

/// Later releases must find the Secret, so this name is a stored form.
fn secret_name(inputs: &Inputs, Context { name, account, region, .. }: &Context) -> String {
    let kind = &inputs.kind.descriptor().resource.kind;
    format!("{kind}-{name}-password-{}", short_hash(&[account, region], 6)).to_lowercase()
}

fn has_our_type(secret: &Secret) -> bool {
    secret.type_.as_deref() == Some(TYPE)
}

fn value_in<'a>(secret: &'a Secret, key: &str) -> Option<&'a [u8]> {
    Some(secret.data.as_ref()?.get(key)?.0.as_slice()).filter(|value| !value.is_empty())
}

fn password_in(secret: &Secret) -> Option<SecretValue> {
    Some(SecretValue::new(value_in(secret, KEY)?.to_vec()))
}

/// It starts with a letter and has a capital, a small letter and a digit, so that every engine accepts it.
fn generate() -> Result<SecretValue, Error> {
    loop {
        let mut random = [0; LENGTH];
        getrandom::fill(&mut random)
            .map_err(|error| Error::retryable(Reason::InternalError, format!("no password could be made: {error}")))?;
        let password = random.map(|byte| ALPHABET[usize::from(byte) % ALPHABET.len()]);
        let classes = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit];
        if password[0].is_ascii_alphabetic() && classes.iter().all(|class| password.iter().any(class)) {
            return Ok(SecretValue::new(password));
        }
    }
}
