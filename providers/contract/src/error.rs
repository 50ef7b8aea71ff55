//! Errors, classed by what should happen next.

use std::time::Duration;

use crate::{FieldPath, Reason};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Something else has to happen first. It counts as a failure only once `timeout` has passed.
    Waiting { timeout: Duration },
    /// A throttle, a server error or a time-out: tried again with back-off.
    Retryable,
    /// Only an edit or a permission can help: tried again at the poll interval.
    Terminal,
}

/// The message goes into conditions and events. It names the cause and the remedy, and holds no
/// secret, timestamp or request id, so that it stays the same from one reconcile to the next.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub class: Class,
    pub reason: Reason,
    pub message: String,
    /// The field that the error is about, if it is about one.
    pub field: Option<FieldPath>,
    /// The cloud's own code for the error, such as `InvalidPermission.Duplicate`.
    pub code: Option<Box<str>>,
    /// The call may have taken effect although no answer says so.
    pub unanswered: bool,
    /// A deletion or a removal is refused for the sake of other resources, and so may go through once those are gone.
    pub is_from_users: bool,
}

impl Error {
    pub fn waiting(reason: Reason, timeout: Duration, message: impl Into<String>) -> Self {
        Self::new(Class::Waiting { timeout }, reason, message)
    }

    pub fn retryable(reason: Reason, message: impl Into<String>) -> Self {
        Self::new(Class::Retryable, reason, message)
    }

    pub fn terminal(reason: Reason, message: impl Into<String>) -> Self {
        Self::new(Class::Terminal, reason, message)
    }

    /// A spec that the schema let through and the cloud would not.
    pub fn invalid(field: &str, problem: impl std::fmt::Display) -> Self {
        let error = Self::terminal(Reason::InvalidSpec, format!("spec.forProvider.{field}: {problem}"));
        error.with_field(field)
    }

    pub fn unanswered(self) -> Self {
        Self { unanswered: true, ..self }
    }

    pub fn because_of_users(self) -> Self {
        Self { is_from_users: true, ..self }
    }

    /// Records the field that the error is about, and puts its path before the message.
    pub fn at(self, field: &str) -> Self {
        self.about(field).with_field(field)
    }

    /// Records the field that the error is about, and leaves the message as it is.
    pub fn with_field(self, field: &str) -> Self {
        Self { field: Some(FieldPath::new(field)), ..self }
    }

    /// Gives the error another class and reason, and keeps the rest.
    pub fn reclassified(self, class: Class, reason: Reason) -> Self {
        Self { class, reason, ..self }
    }

    /// Puts a subject that is not a field, such as another object, before the message.
    pub fn about(self, subject: impl std::fmt::Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    fn new(class: Class, reason: Reason, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { class, reason, message, field: None, code: None, unanswered: false, is_from_users: false }
    }
}
