//! Errors, classed by what should happen next.

use std::time::Duration;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Something else has to happen first. It counts as a failure only once `patience` has run out.
    Waiting { patience: Duration },
    /// A throttle, a server error or a time-out: tried again with back-off.
    Retryable,
    /// Only an edit or a permission can help: tried again at the poll interval.
    Terminal,
}

/// The message goes into conditions and events. It names the cause and the remedy, and holds no
/// secret, timestamp or request id, so that it stays the same from one pass to the next.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub class: Class,
    /// A fixed CamelCase word for conditions.
    pub reason: &'static str,
    pub message: String,
    /// The call may have taken effect although no answer says so.
    pub unanswered: bool,
    /// A deletion is refused for what other resources have put there, and so may go through once those are gone.
    pub is_from_users: bool,
}

impl Error {
    pub fn waiting(reason: &'static str, patience: Duration, message: impl Into<String>) -> Self {
        Self::new(Class::Waiting { patience }, reason, message)
    }

    pub fn retryable(reason: &'static str, message: impl Into<String>) -> Self {
        Self::new(Class::Retryable, reason, message)
    }

    pub fn terminal(reason: &'static str, message: impl Into<String>) -> Self {
        Self::new(Class::Terminal, reason, message)
    }

    /// A spec that the schema let through and the cloud would not.
    pub fn invalid(field: &str, problem: impl std::fmt::Display) -> Self {
        Self::terminal("InvalidSpec", format!("spec.forProvider.{field}: {problem}"))
    }

    pub fn unanswered(self) -> Self {
        Self { unanswered: true, ..self }
    }

    pub fn because_of_users(self) -> Self {
        Self { is_from_users: true, ..self }
    }

    /// Puts the subject, such as a field, before the message.
    pub fn about(self, subject: impl std::fmt::Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    fn new(class: Class, reason: &'static str, message: impl Into<String>) -> Self {
        Self { class, reason, message: message.into(), unanswered: false, is_from_users: false }
    }
}
