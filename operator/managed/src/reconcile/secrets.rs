//! Fetches the Kubernetes Secrets that a spec names.

use std::sync::Arc;
use std::time::Duration;

use windlass_contract::references::unknown;
use windlass_contract::{Error, Need, Purpose, Reason, SecretValue};
use windlass_runtime::{ARRIVAL, Object};

use super::state::{External, Inputs};

/// A database can take most of an hour to write its connection Secret.
const UNTIL_WRITTEN: Duration = Duration::from_secs(3600);

/// The value, and the revision of its Secret. An empty value counts as missing, so that it never replaces a good one.
pub async fn fetch(inputs: &Inputs<'_>, object: &Object, need: &Need) -> Result<(SecretValue, String), Error> {
    let fetched = match inputs.engine.secret_with_revision(&object.key.namespace, need).await {
        Ok((value, _)) if value.expose().trim_ascii().is_empty() => {
            Err(Error::waiting(Reason::SecretNotFound, ARRIVAL, format!("the {need} is empty. Put a value in it")))
        }
        fetched => fetched,
    };
    let writer = match &fetched {
        Err(error) if error.reason == Reason::SecretNotFound => future_writer(inputs, object, &need.name),
        // While a database is being created, its connection Secret exists and has no host.
        Ok(_) if need.key.is_none() => {
            future_writer(inputs, object, &need.name).filter(|writer| matches!(writer.ready().1, "Creating" | ""))
        }
        _ => None,
    };
    let Some(writer) = writer else { return fetched };
    if inputs.purpose == Purpose::Preview {
        return Ok((SecretValue::new(unknown(need)), String::new()));
    }
    let writer = inputs.engine.registry.describe(&writer.key);
    let message = format!("waiting for {writer} to write its connection Secret {}", need.name);
    Err(Error::waiting(Reason::ReferenceNotReady, UNTIL_WRITTEN, message))
}

/// A kind may allow the deletion of a copy of a Secret. One that is missing holds up no deletion by itself.
pub async fn fetch_for_deletion(inputs: &Inputs<'_>, object: &Object, external: &mut External) {
    for need in external.declaration.needs() {
        if let Ok((value, _)) = fetch(inputs, object, &need).await {
            external.context.secrets.insert(need, value);
        }
    }
}

/// Another object that is not Ready yet, and that writes its connection details to the Secret with this name.
fn future_writer(Inputs { engine, .. }: &Inputs, user: &Object, name: &str) -> Option<Arc<Object>> {
    let mut all = engine.registry.managed().flat_map(|(kind, _)| engine.store.in_namespace(kind, &user.key.namespace));
    all.find(|other| {
        let has_written = other.ready().0 && other.status["connectionSecret"] == name;
        let is_named = other.spec["writeConnectionSecretToRef"]["name"] == name;
        is_named && !has_written && other.key != user.key && !other.is_terminating()
    })
}
