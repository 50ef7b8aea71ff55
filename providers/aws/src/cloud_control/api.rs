//! The calls of the Cloud Control API, for one type in one region.

use std::sync::Arc;
use std::time::Duration;

use aws_sdk_cloudcontrol::Client;
use aws_sdk_cloudcontrol::types::{
    HandlerErrorCode as Code, Operation, OperationStatus, ProgressEvent, ResourceRequestStatusFilter,
};
use jiff::Timestamp;
use serde_json::Value;
use windlass_contract::{Context, Error, Reason};

use super::resource_type::ResourceType;
use crate::clients::Clients;
use crate::failure::{Answer, AnswerExt, Failure, stable};
use crate::session::AwsSession;

/// The longest that AWS lets a handler run.
pub const LONGEST_REQUEST: Duration = Duration::from_secs(36 * 3600);

/// AWS's answers to a text that cannot be an identifier of the type.
pub const NO_IDENTIFIER: [&str; 2] = ["InvalidRequestException", "ValidationException"];

pub struct Api<'a> {
    pub type_: &'static ResourceType,
    pub context: &'a Context,
    pub clients: Arc<Clients>,
}

/// A create, an update or a delete, which AWS carries out after it has answered.
#[derive(Clone, Debug)]
pub struct Request {
    pub operation: Option<Operation>,
    pub state: State,
    /// After a failure it may be a stranger's, or that of nothing.
    pub identifier: Option<String>,
    /// The time since its state last changed, by AWS's clock and ours.
    pub age: Duration,
}

#[derive(Clone, Debug)]
pub enum State {
    InProgress,
    Succeeded,
    /// The error has the handler's code, and its class says whether trying again can help.
    Failed(Error),
}

impl Request {
    pub fn has_failed_with(&self, codes: &[Code]) -> bool {
        matches!(&self.state, State::Failed(error) if codes.iter().any(|it| error.code.as_deref() == Some(it.as_str())))
    }
}

impl<'a> Api<'a> {
    pub fn new(session: &AwsSession, type_: &'static ResourceType, context: &'a Context) -> Self {
        Self { type_, context, clients: session.clients(&context.region) }
    }

    fn client(&self) -> Client {
        self.clients.client(Client::new)
    }

    /// The resource's properties, with any secrets that AWS returns.
    pub async fn get(&self, identifier: &str) -> Answer<Option<Value>> {
        let request = self.client().get_resource().type_name(self.type_.name).identifier(identifier);
        let reply = call!(self.clients, "cloudformation:GetResource", request).map_err(|it| self.explain(it));
        let Some(reply) = reply.none_on(&["ResourceNotFoundException"])? else { return Ok(None) };
        let text = reply.resource_description.and_then(|description| description.properties);
        match text.and_then(|text| serde_json::from_str(&text).ok()) {
            Some(properties @ Value::Object(_)) => Ok(Some(properties)),
            _ => Err(Error::retryable(Reason::CloudError, "cloudformation:GetResource returned no properties").into()),
        }
    }

    /// The identifiers of the type's resources. `model` holds the properties that some types need, such as a parent.
    pub async fn list(&self, model: Option<&Value>) -> Answer<Vec<String>> {
        let request = self.client().list_resources().type_name(self.type_.name);
        let request = request.set_resource_model(model.map(Value::to_string));
        let listed = pages!(self.clients, "cloudformation:ListResources", request, resource_descriptions);
        let listed = listed.map_err(|it| self.explain(it)).none_on(&["ResourceNotFoundException"])?;
        Ok(listed.into_iter().flatten().filter_map(|description| description.identifier).collect())
    }

    /// Like [`Self::list`], in one call. Returns `None` if that does not show them all.
    pub async fn list_if_short(&self, model: Option<&Value>) -> Answer<Option<Vec<String>>> {
        let request = self.client().list_resources().type_name(self.type_.name);
        let request = request.set_resource_model(model.map(Value::to_string));
        let page = call!(self.clients, "cloudformation:ListResources", request)?;
        let identifiers = page.resource_descriptions.into_iter().flatten().filter_map(|it| it.identifier);
        Ok(page.next_token.is_none().then(|| identifiers.collect()))
    }

    /// Returns `None` once AWS has forgotten the request, which it does after seven days.
    pub async fn request(&self, token: &str) -> Answer<Option<Request>> {
        let request = self.client().get_resource_request_status().request_token(token);
        let reply = call!(self.clients, "cloudformation:GetResourceRequestStatus", request);
        let reply = reply.none_on(&["RequestTokenNotFoundException"])?;
        reply.map(|reply| Ok(self.read_event(reply.progress_event.ok_or_else(no_event)?))).transpose()
    }

    /// The creates of this type that anybody in the account has sent in the last seven days.
    pub async fn creates(&self) -> Answer<Vec<Request>> {
        let filter = ResourceRequestStatusFilter::builder().operations(Operation::Create).build();
        let request = self.client().list_resource_requests().resource_request_status_filter(filter).max_results(100);
        let action = "cloudformation:ListResourceRequests";
        let events = pages!(self.clients, action, request, resource_request_status_summaries)?;
        let of_type = events.into_iter().filter(|event| event.type_name() == Some(self.type_.name));
        Ok(of_type.map(|event| self.read_event(event)).collect())
    }

    /// Returns the request token. For a client token that AWS has seen, it is that of the first request.
    pub async fn create(&self, client_token: &str, document: &Value) -> Answer<String> {
        let request = self.client().create_resource().type_name(self.type_.name).client_token(client_token);
        let request = request.desired_state(document.to_string());
        match call!(self.clients, "cloudformation:CreateResource", request) {
            Err(failure) if failure.is(&["ClientTokenConflictException"]) => {
                first_request(&failure.error.message).ok_or(Failure::from(failure.error.unanswered()))
            }
            reply => token_of(reply.map_err(|it| self.explain(it))?.progress_event),
        }
    }

    pub async fn update(&self, identifier: &str, patch: &Value) -> Answer<String> {
        let request = self.client().update_resource().type_name(self.type_.name).identifier(identifier);
        let reply = call!(self.clients, "cloudformation:UpdateResource", request.patch_document(patch.to_string()));
        token_of(reply.map_err(|it| self.explain(it))?.progress_event)
    }

    pub async fn delete(&self, identifier: &str) -> Answer<String> {
        let request = self.client().delete_resource().type_name(self.type_.name).identifier(identifier);
        token_of(
            call!(self.clients, "cloudformation:DeleteResource", request)
                .map_err(|it| self.explain(it))?
                .progress_event,
        )
    }

    fn explain(&self, mut failure: Failure) -> Failure {
        failure.error.message = self.context.redact(&failure.error.message);
        if failure.is(&["TypeNotFoundException"]) {
            failure.error.reason = Reason::NotSupported;
            failure.error.message += ". AWS does not offer this type in this region";
        }
        failure.waiting_on(&["ConcurrentOperationException", "ResourceConflictException"], LONGEST_REQUEST)
    }

    fn read_event(&self, event: ProgressEvent) -> Request {
        let state = match event.operation_status {
            Some(OperationStatus::Success) => State::Succeeded,
            Some(OperationStatus::Failed | OperationStatus::CancelComplete) => State::Failed(self.failure(&event)),
            _ => State::InProgress,
        };
        let seconds = event.event_time.map_or(0, |time| Timestamp::now().as_second().saturating_sub(time.secs()));
        let age = Duration::from_secs(seconds.try_into().unwrap_or_default());
        Request { operation: event.operation, state, identifier: event.identifier.filter(|it| !it.is_empty()), age }
    }

    fn failure(&self, event: &ProgressEvent) -> Error {
        let code = event.error_code().map_or("Cancelled", Code::as_str);
        let operation = event.operation().map_or("request", Operation::as_str).to_lowercase();
        // A secret has to go before the message is shortened, which could cut it in two.
        let said = stable(&self.context.redact(event.status_message().unwrap_or_default()));
        let message = format!("the {operation} failed ({code}{}{said})", if said.is_empty() { "" } else { ": " });
        let error = match event.error_code() {
            Some(Code::Throttling) => Error::retryable(Reason::Throttled, message),
            Some(Code::ResourceConflict) => Error::retryable(Reason::CloudBusy, message),
            Some(Code::NetworkFailure | Code::ServiceInternalError | Code::ServiceTimeout) => {
                Error::retryable(Reason::CloudError, message)
            }
            Some(Code::AccessDenied | Code::UnauthorizedTaggingOperation) => {
                let remedy = format!("`windlass iam-policy --type {}` prints what the type needs", self.type_.name);
                Error::terminal(Reason::AccessDenied, format!("{message}. {remedy}"))
            }
            Some(Code::InvalidCredentials) => Error::terminal(Reason::InvalidCredentials, message),
            _ => Error::terminal(Reason::RefusedByCloud, message),
        };
        Error { code: Some(code.into()), ..error }
    }
}

/// AWS gives the first request's token only in its message: "... operation with RequestToken 1a2b".
fn first_request(message: &str) -> Option<String> {
    let (_, rest) = message.rsplit_once("RequestToken ")?;
    let token = rest.split(|it: char| !it.is_ascii_alphanumeric() && !"-+/=".contains(it)).next()?;
    (!token.is_empty()).then(|| token.into())
}

fn token_of(event: Option<ProgressEvent>) -> Answer<String> {
    event.and_then(|event| event.request_token).ok_or_else(|| no_event().unanswered().into())
}

fn no_event() -> Error {
    Error::retryable(Reason::CloudError, "Cloud Control's answer did not describe the request")
}
