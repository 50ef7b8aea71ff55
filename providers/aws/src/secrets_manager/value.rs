//! Compares and writes a secret's value. No value, and nothing that is derived from one, leaves this module.

use aws_sdk_secretsmanager::primitives::Blob;
use windlass_contract::references::is_unresolved;
use windlass_contract::{Class, Need, Purpose, Reason, SecretValue, short_hash};
use windlass_crds::aws::secret::{Facts, Parameters, ValueFrom};

pub use super::Comparison;
use super::{Call, NOT_FOUND, Secret, client};
use crate::resource::prelude::*;

pub const CURRENT: &str = "AWSCURRENT";
/// The key of the change, and of the note that says which version holds the declared value.
pub const KEY: &str = "valueFrom";
/// Its last word makes the engine and the commands treat the difference as one that holds a secret.
const FIELD: &str = "valueFrom.secret";
const MOST_BYTES: usize = 65536;
/// The keys of a database's connection Secret that lead to its password.
const PASSWORD: &str = "password";
const MANAGED_PASSWORD: &str = "masterUserSecretArn";

pub fn need(from: &ValueFrom) -> Need {
    Need { name: from.secret_ref.name.clone(), key: from.secret_ref.key.clone() }
}

/// The declared value, if it is known.
fn declared<'a>(spec: &Parameters, context: &'a Context) -> Option<&'a SecretValue> {
    let value = context.secrets.get(&need(spec.value_from.as_ref()?))?;
    Some(value).filter(|value| !value.expose_text().is_some_and(is_unresolved))
}

/// SecretString and SecretBinary. The value goes byte for byte, so a final line break stays.
pub fn to_send(spec: &Parameters, context: &Context) -> (Option<String>, Option<Blob>) {
    let Some(bytes) = declared(spec, context).map(SecretValue::expose) else { return (None, None) };
    let is_binary = spec.value_from.as_ref().is_some_and(|from| from.binary == Some(true));
    match str::from_utf8(bytes) {
        Ok(text) if !is_binary => (Some(text.into()), None),
        _ => (None, Some(Blob::new(bytes))),
    }
}

pub fn check_size(spec: &Parameters, context: &Context) -> Result<()> {
    let is_too_large = declared(spec, context).is_some_and(|value| value.expose().len() > MOST_BYTES);
    let Some(need) = spec.value_from.as_ref().filter(|_| is_too_large).map(need) else { return Ok(()) };
    let message = format!("the value of {need} exceeds the {MOST_BYTES} bytes that AWS takes. Split it into several");
    Err(Error::terminal(Reason::InvalidSecret, message).at(KEY))
}

/// Says that this version holds the declared value. No version ever changes, and the token changes with the
/// Kubernetes Secret's revision, so the value need not be read again while the note still fits.
fn note(context: &Context, version: &str) -> String {
    format!("{version} {}", context.token)
}

pub async fn compare(aws: &Caller<'_>, spec: &Parameters, facts: &Facts) -> Answer<Comparison> {
    if declared(spec, aws.context).is_none() || (aws.is_deleting() && spec.force_destroy == Some(true)) {
        return Ok(Comparison::Unknown);
    }
    let Some(version) = &facts.version_id else { return Ok(Comparison::Different) };
    if aws.context.memory.notes.get(KEY) == Some(&note(aws.context, version)) {
        return Ok(Comparison::Same);
    }
    let request = client(aws).get_secret_value().set_secret_id(facts.arn.clone()).version_id(version);
    let held = match call!(aws, "secretsmanager:GetSecretValue", request).map_err(Secret::stale_if_missing) {
        Ok(held) => (held.secret_string, held.secret_binary),
        // The repair of the policy or of the key may be what makes the value readable again.
        Err(failure) if failure.error.class == Class::Terminal => return Ok(Comparison::Unreadable(failure.error)),
        Err(failure) => return Err(failure),
    };
    let wanted = to_send(spec, aws.context);
    let is_whole = spec.value_from.as_ref().is_some_and(|from| from.secret_ref.key.is_none());
    let as_json = |text: &Option<String>| serde_json::from_str::<Value>(text.as_deref()?).ok();
    Ok(match as_json(&held.0).zip(as_json(&wanted.0)).filter(|_| is_whole) {
        Some((held, wanted)) => compare_whole(&held, &wanted),
        None if held == wanted => Comparison::Same,
        None => Comparison::Different,
    })
}

/// A database that a rebuilt cluster has adopted writes its connection Secret without the password.
/// The copy in AWS is then the only one.
pub fn compare_whole(held: &Value, wanted: &Value) -> Comparison {
    let has = |json: &Value, key: &str| json[key].as_str().is_some_and(|text| !text.trim().is_empty());
    if held == wanted {
        Comparison::Same
    } else if has(held, PASSWORD) && !has(wanted, PASSWORD) && !has(wanted, MANAGED_PASSWORD) {
        Comparison::LacksPassword
    } else {
        Comparison::Different
    }
}

/// Adds the change of the value, or says why there can be none.
pub fn plan(planner: &mut Planner<Secret>) {
    let (state, context) = (planner.state.clone(), planner.context);
    let State { want, have, facts, extra, .. } = &*state;
    let Some(from) = &want.value_from else { return };
    let differences = diff::one(FIELD, facts.version_id.as_deref(), Some(&need(from).to_string()));
    match &extra.value {
        Comparison::Same => {
            planner.plan.notes.insert(KEY.into(), note(context, facts.version_id.as_deref().unwrap_or_default()));
            return;
        }
        Comparison::Unreadable(error) => {
            // Whoever runs a plan need not have the right to read values.
            let error = match context.purpose == Purpose::Preview && error.reason == Reason::AccessDenied {
                true => super::not_compared(KEY, "your credentials may not read the value"),
                false => error.clone().at(KEY),
            };
            return planner.plan.refuse(KEY, vec![], error);
        }
        Comparison::LacksPassword => {
            let message = format!(
                "the value in AWS has the key {PASSWORD} and the Kubernetes {} has none, so writing would lose it. \
                 Bring the password back from AWS, or remove it from the value there",
                need(from)
            );
            return planner.plan.refuse(KEY, differences, Error::terminal(Reason::InvalidSecret, message).at(KEY));
        }
        Comparison::Unknown => return,
        Comparison::Different => {}
    }
    if let Err(error) = check_size(want, context) {
        return planner.plan.refuse(KEY, differences, error);
    }
    if have.rotation.is_some() && planner.change("rotation").is_none() {
        let message = "the secret has rotation turned on, and writing the value would undo it. \
            Remove valueFrom, or run: aws secretsmanager cancel-rotate-secret";
        return planner.plan.refuse(KEY, differences, Error::terminal(Reason::Conflict, message).at(KEY));
    }
    // A new value must not be readable under the old key or the old policy.
    let change = planner.edit(KEY, differences, Call::Value, Verb::Set, ()).after(["kmsKeyId", "policy", "rotation"]);
    change.harm = facts.version_id.as_ref().map(|_| "replaces the value. AWS keeps only the last one, as AWSPREVIOUS");
}

/// AWS limits the number of versions, so a version is made once for each value and each version that it replaces.
pub async fn write(aws: &Caller<'_>, State { want, id, facts, .. }: &State<Secret>) -> Answer<Outcome> {
    let version = short_hash(&[&aws.context.token, facts.version_id.as_deref().unwrap_or_default()], 32);
    // Somebody may have made the replaced version current again. AWS would then ignore a write with the same token.
    if let Some(current) = &facts.version_id {
        let request = client(aws).get_secret_value().secret_id(id).version_id(&version);
        if let Some(made) = call!(aws, "secretsmanager:GetSecretValue", request).none_on(&NOT_FOUND)? {
            if made.version_stages().iter().any(|stage| stage == CURRENT) {
                return Ok(Outcome::Done);
            }
            let request = client(aws).update_secret_version_stage().secret_id(id).version_stage(CURRENT);
            let request = request.move_to_version_id(version).remove_from_version_id(current);
            let answer = call!(aws, "secretsmanager:UpdateSecretVersionStage", request);
            return done(answer.map_err(|failure| failure.stale_on(&["InvalidParameterException"])));
        }
    }
    let (string, binary) = to_send(want, aws.context);
    let request = client(aws).put_secret_value().secret_id(id).client_request_token(version);
    done(call!(aws, "secretsmanager:PutSecretValue", request.set_secret_string(string).set_secret_binary(binary)))
}
