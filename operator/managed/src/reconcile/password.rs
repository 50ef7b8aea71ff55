//! Stores the password of a resource, because the cloud never shows it again.
//!
//! The Secret is named after the resource and has no owner. So it outlives an object that is renamed or orphaned.

use std::collections::BTreeMap;

use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::Secret;
use kube::ResourceExt;
use kube::api::ObjectMeta;
use serde_json::json;
use windlass_contract::{Context, Effect, Error, Goal, NewPassword, Purpose, Reason, SecretValue, short_hash};
use windlass_runtime::cluster::Write;
use windlass_runtime::{Object, unchanged};

use super::owners::successor;
use super::state::{Change, External, Inputs};

const TYPE: &str = "windlass.dev/password";
const KEY: &str = "password";
/// The annotation that holds the text of the last [`NewPassword::Replacing`].
const REPLACED_AFTER: &str = "windlass.dev/replaced-after";
/// Oracle takes 30 characters at most.
const LENGTH: usize = 30;
/// These need no escaping in a URL or a shell.
const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/// The password that the resource has, as far as Windlass knows.
pub async fn load(inputs: &Inputs<'_>, object: &Object, external: &External) -> Result<Option<SecretValue>, Error> {
    let context = &external.context;
    if !external.declaration.has_password() || context.goal == Goal::Gone {
        return Ok(None);
    }
    let (namespace, name) = (&object.key.namespace, secret_name(inputs, context));
    if inputs.purpose != Purpose::Converge {
        return Ok(inputs.engine.secret(namespace, &name, KEY).await.ok());
    }
    // A cached copy could be stale, and a password would then be sent twice.
    if let Some(password) = get(inputs, object, context).await?.as_ref().and_then(password_in) {
        return Ok(Some(password));
    }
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
    store(inputs, object, context, &password, None).await?;
    Ok(Some(password))
}

/// The context to send a change with, if the change sets a password. A generated password is stored before a create,
/// because no later call could recover it.
pub async fn prepare(
    inputs: &Inputs<'_>,
    object: &Object,
    context: &Context,
    change: &Change,
) -> Result<Option<Context>, Error> {
    let password = match (&change.password, &context.password) {
        (None, _) => return Ok(None),
        (Some(NewPassword::Given(password)), _) | (Some(NewPassword::Generated), Some(password)) => password.clone(),
        (Some(NewPassword::Generated), None) => {
            let password = generate()?;
            if change.effect == Effect::Create {
                store(inputs, object, context, &password, None).await?;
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
    store(inputs, object, context, &password, Some(cause)).await?;
    Ok(password)
}

/// Stores the password that the cloud has accepted. `context` is what [`prepare`] has returned.
pub async fn confirm(inputs: &Inputs<'_>, object: &Object, context: &Context) -> Result<(), Error> {
    let Some(password) = &context.password else { return Ok(()) };
    store(inputs, object, context, password, None).await
}

/// Deletes the Secret of a resource that is gone, or was never created.
pub async fn forget(inputs: &Inputs<'_>, object: &Object, external: &External) -> Result<(), Error> {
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

async fn store(
    inputs: &Inputs<'_>,
    object: &Object,
    context: &Context,
    password: &SecretValue,
    replaced_after: Option<&str>,
) -> Result<(), Error> {
    let name = secret_name(inputs, context);
    let data = Some(BTreeMap::from([(KEY.into(), ByteString(password.expose().into()))]));
    let annotations = replaced_after.map(|cause| BTreeMap::from([(REPLACED_AFTER.to_owned(), cause.to_owned())]));
    let write = match get(inputs, object, context).await? {
        Some(secret) if secret.data == data => return Ok(()),
        Some(mut secret) => {
            secret.annotations_mut().extend(annotations.into_iter().flatten());
            Write::Replace(json!(Secret { data, ..secret }))
        }
        None => {
            let metadata = ObjectMeta { name: Some(name.clone()), annotations, ..Default::default() };
            let object = json!(Secret { metadata, data, type_: Some(TYPE.into()), ..Default::default() });
            Write::Create { object, check_only: false }
        }
    };
    Ok(inputs.engine.write::<Secret>(&object.key.namespace, &name, write).await?)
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
