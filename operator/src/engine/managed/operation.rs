//! Updates that the cloud carries out over minutes. No worker waits for one: each pass asks how it stands.

use std::time::Duration;

use windlass_contract::{Error, Progress};
use windlass_crds::status::Operation;

use super::record::elapsed;
use super::{Change, Link, Pass, Plan};
use crate::engine::health::now;

/// A failed update may have replaced nodes before it gave up, so it is not repeated at every poll.
const AFTER_FAILURE: Duration = Duration::from_secs(3600);

impl Pass<'_> {
    pub(super) fn operation(&self) -> Option<&Operation> {
        self.status.record.as_ref()?.operation.as_ref()
    }

    pub(super) fn record_operation(&mut self, link: &Link, change: &Change, id: String) {
        if let Some(record) = &mut self.status.record {
            let (change, digest) = (change.key.clone(), link.digest.clone());
            record.operation = Some(Operation { id, change, digest, started_at: Some(now()) });
        }
    }

    /// Forgets an operation that has ended, unless it failed and its change is still wanted as it was.
    pub(super) fn review_operation(&mut self, link: &Link, plan: &Plan) {
        let Some(record) = &mut self.status.record else { return };
        let failure_stands = |operation: &Operation| {
            operation.digest == link.digest
                && operation.started_at.as_ref().is_some_and(|time| elapsed(time) < AFTER_FAILURE)
                && plan.changes.iter().any(|change| change.key == operation.change)
        };
        record.operation.take_if(|operation| match plan.progress {
            Progress::Idle => true,
            Progress::Busy(_) => false,
            Progress::Failed(_) => !failure_stands(operation),
        });
    }

    /// Lets a failed operation be tried again at once.
    pub(super) fn forgive_operation(&mut self) {
        if let Some(operation) = self.status.record.as_mut().and_then(|record| record.operation.as_mut()) {
            operation.digest.clear();
        }
    }

    /// Why an operation keeps this change from being sent.
    pub(super) fn held_by_operation(&self, plan: &Plan, change: &Change) -> Option<Error> {
        match &plan.progress {
            Progress::Busy(error) if change.takes_turns => Some(error.clone()),
            Progress::Failed(error) if self.operation()?.change == change.key => Some(error.clone().about(&change.key)),
            _ => None,
        }
    }
}
