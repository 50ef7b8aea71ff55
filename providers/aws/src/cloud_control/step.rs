//! The writes to Cloud Control.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};
use windlass_contract::{AnyStep, Context, Error, Ids, Outcome, Result, Session, typed};

use super::api::Api;
use super::desired::Desired;

#[derive(Debug, PartialEq)]
pub enum Step {
    /// With `is_repeat`, an earlier call with this token may have reached AWS.
    Create {
        client_token: String,
        document: Value,
        is_repeat: bool,
    },
    Update(Vec<PatchOperation>),
    /// Takes over a resource that cannot bear the owner tag. Only the record changes, and it gets this id.
    Adopt(String),
    Delete,
}

/// One operation of a JSON Patch.
#[derive(Clone, Debug, PartialEq)]
pub struct PatchOperation {
    /// A JSON pointer.
    pub path: String,
    /// The value to add there, as [`Desired::document`] has it. `None` removes what is there.
    pub value: Option<Value>,
}

/// A step, with the resource that it is for.
pub struct BoundStep {
    pub desired: Arc<Desired>,
    pub identifier: String,
    pub step: Step,
}

#[async_trait]
impl AnyStep for BoundStep {
    async fn apply(&self, session: &dyn Session, context: &Context, _: &Ids) -> Result<Outcome> {
        let (api, desired) = (Api::new(typed(session)?, self.desired.type_, context), &self.desired);
        let with_secrets = |at: &str, value: &Value| {
            let mut value = value.clone();
            desired.insert_secrets(context, at, &mut value).map(|()| value)
        };
        let request_token = match &self.step {
            Step::Create { client_token, document, is_repeat } => {
                let sent = async { Ok(api.create(client_token, &with_secrets("", document)?).await?) }.await;
                // The refusal of a repeat says nothing about the first call, so its client token has to be kept.
                sent.map_err(|error: Error| if *is_repeat { error.unanswered() } else { error })?
            }
            Step::Update(operations) => {
                let operation = |PatchOperation { path, value }: &PatchOperation| match value {
                    Some(value) => Ok(json!({"op": "add", "path": path, "value": with_secrets(path, value)?})),
                    None => Ok(json!({"op": "remove", "path": path})),
                };
                api.update(&self.identifier, &operations.iter().map(operation).collect::<Result<Value>>()?).await?
            }
            Step::Adopt(id) => return Ok(Outcome::Made(id.clone())),
            Step::Delete => api.delete(&self.identifier).await?,
        };
        Ok(Outcome::Started(request_token))
    }
}
