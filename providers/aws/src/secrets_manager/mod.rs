//! The Secret kind of Secrets Manager.

mod kind;
mod plan;
mod read;
#[cfg(test)]
mod tests;
mod value;

use std::time::Duration;

use aws_sdk_secretsmanager::Client;
use windlass_contract::Reason;

use crate::resource::prelude::*;

const NOT_FOUND: [&str; 1] = ["ResourceNotFoundException"];
const PROPAGATION: Duration = Duration::from_secs(120);
const DEFAULT_KEY: &str = "alias/aws/secretsmanager";
/// It stays in a policy until a read has shown the ARN, whose end AWS picks.
const OWN_ARN: &str = "$(self)";

pub struct Secret;

#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    Restore,
    Description,
    Key,
    Policy,
    Rotation,
    Replica,
    Value,
}

#[derive(Clone, Default)]
pub struct Extra {
    /// It is within its recovery window, where AWS allows nothing but a description and a restore.
    is_scheduled_for_deletion: bool,
    /// Why this object may not change it, whatever its adoption policy says.
    off_limits: Option<Error>,
    /// The region of each replica that AWS could not make, with AWS's reason.
    failed_replicas: Vec<(String, String)>,
    value: Comparison,
}

/// How the current version compares with the Kubernetes Secret.
#[derive(Clone, Default, PartialEq)]
pub enum Comparison {
    /// There is nothing to compare it with, or this object does not own the secret.
    #[default]
    Unknown,
    Same,
    Different,
    /// The current version has a password, and the whole Kubernetes Secret has none.
    LacksPassword,
    Unreadable(Error),
}

fn client(aws: &Caller<'_>) -> Client {
    aws.client(Client::new)
}

fn not_compared(field: &str, why: &str) -> Error {
    Error::waiting(Reason::WaitingForCloud, PROPAGATION, format!("it is not compared, because {why}")).at(field)
}
