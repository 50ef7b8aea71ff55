//! What each status of an instance or a cluster means.

use std::time::Duration;

use windlass_contract::Reason;

use crate::resource::prelude::*;

/// The database serves, and AWS does nothing that Windlass has to wait for.
const AT_REST: [&str; 4] = ["available", "backing-up", "storage-initialization", "storage-optimization"];
const CREATING: [&str; 4] = ["cloning", "creating", "migrating", "preparing-data-migration"];
const DELETING: [&str; 2] = ["delete-precheck", "deleting"];
const STOPPED: [&str; 2] = ["stopped", "stopping"];
/// A change of the spec can mend these.
const MENDABLE: [&str; 3] = ["incompatible-option-group", "incompatible-parameters", "storage-full"];
/// RDS takes no snapshot in these.
const BROKEN: [&str; 9] = [
    "cloning-failed",
    "failed",
    "inaccessible-encryption-credentials",
    "incompatible-create",
    "incompatible-network",
    "incompatible-restore",
    "insufficient-capacity",
    "migration-failed",
    "restore-error",
];
const BACKUP: Duration = Duration::from_secs(6 * 3600);

/// No status gives [`Phase::Failed`], whose remedy is to delete the resource.
pub fn phase(status: &str) -> Phase {
    let degraded = |remedy| Phase::Degraded(format!("{status}: {remedy}"));
    match status {
        _ if AT_REST.contains(&status) => Phase::Ready,
        _ if CREATING.contains(&status) => Phase::Creating,
        _ if DELETING.contains(&status) => Phase::Deleting,
        _ if STOPPED.contains(&status) => degraded("Windlass does not start it, so start it in AWS"),
        "starting" => degraded("wait for it"),
        "storage-full" => degraded("raise allocatedStorage, with applyImmediately"),
        "inaccessible-encryption-credentials-recoverable" => degraded("enable its KMS key again, and start it"),
        _ if MENDABLE.contains(&status) => degraded("correct its parameters or options, and reboot it"),
        _ if is_broken(status) || status.ends_with("failed") => degraded("its events in RDS give the cause"),
        // AWS adds a status for each new kind of modification.
        _ => Phase::Updating,
    }
}

pub fn is_setting_password(status: &str, pending: Option<&str>) -> bool {
    pending.is_some() || status == "resetting-master-credentials"
}

pub fn is_broken(status: &str) -> bool {
    BROKEN.contains(&status)
}

pub fn serves(status: &str) -> bool {
    matches!(phase(status), Phase::Ready | Phase::Updating)
}

/// Why RDS would refuse a modification, in a status that its phase does not hold changes back for.
pub fn obstacle(status: &str) -> Option<Error> {
    let wait = |doing| Error::waiting(Reason::CloudBusy, BACKUP, format!("waiting while AWS {doing}"));
    match phase(status) {
        _ if status == "backing-up" => Some(wait("backs it up")),
        _ if status == "starting" => Some(wait("starts it")),
        Phase::Degraded(why) if !MENDABLE.contains(&status) => {
            Some(Error::terminal(Reason::Impaired, format!("AWS takes no change in this status ({why})")))
        }
        _ => None,
    }
}
