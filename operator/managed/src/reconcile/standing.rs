//! Reads how a resource differs from its object, for `windlass drift`.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use windlass_contract::{Class, Difference, Error, Goal, Purpose, Reason};
use windlass_runtime::{Exit, Object, Phase};

use super::overwritten::differences;
use super::ownership::Ownership;
use super::state::{Reconcile, State, Status};
use super::{admit, connect, observe, record, resolve};
use crate::engine::Engine;

/// How a resource differs from its object now.
pub struct StandingDrift {
    /// `spec.forProvider` with the values of its references.
    pub resolved: Value,
    /// The resource in the shape of `spec.forProvider`. It is `None` if the resource does not exist.
    pub actual: Option<Value>,
    pub differences: Vec<Difference>,
    /// The spec has an edit that the operator has not applied, so a difference may come from either side.
    pub has_unapplied_edit: bool,
    /// Why the operator cannot carry out the whole spec.
    pub problems: Vec<String>,
}

/// Reads the object's resource, even if the object is paused. `engine` is that of a dry run, which cannot write.
pub async fn read_drift(engine: &Engine, object: Arc<Object>) -> Result<StandingDrift, Error> {
    let status = Option::<Status>::deserialize(&object.status).map_err(|error| {
        let message = format!("its status cannot be read ({error}). Use the release of Windlass that wrote it");
        Error::terminal(Reason::InvalidSpec, message)
    })?;
    let mut reconcile = Reconcile::new(object, status.unwrap_or_default(), Box::<State>::default());
    read(engine, &mut reconcile).await.map_err(|exit| match exit {
        Exit::Problem(problem) => problem.error,
        Exit::Superseded | Exit::Skip(_) => {
            Error::terminal(Reason::NotFound, "the operator has not worked on it yet. See windlass status")
        }
    })
}

async fn read(engine: &Engine, reconcile: &mut Reconcile) -> Result<StandingDrift, Exit> {
    let inputs = admit::admit(engine, reconcile, Purpose::Preview)?;
    let mut external = connect::connect(&inputs, reconcile, Goal::Exist).await?;
    resolve::finish(&inputs, reconcile, &mut external).await?;
    // With a reference that has no value, an edit could drop that reference.
    if !external.resolution.is_complete() && !reconcile.problems.is_empty() {
        return Err(reconcile.problems.remove(0).into());
    }
    let reading = observe::read(&inputs, reconcile, &mut external).await?;
    let failed = |error: Error| Phase::Observe.problem(error);
    if let Ownership::Foreign(error) | Ownership::Undecided(error) = reading.ownership {
        return Err(failed(error).into());
    }
    let plan = reading.plan.map_err(failed)?;
    // A field that could not be read must not pass for one that has not drifted.
    if let Some(unread) = plan.refusals.iter().find(|refusal| refusal.differences.is_empty()) {
        return Err(failed(unread.error.clone()).into());
    }
    let is_edit = |difference: &Difference| {
        let record = reconcile.status.record.as_ref().filter(|_| !external.context.claimant.observer);
        record.is_some_and(|record| !record::is_drift(record, &difference.field, &external.digest))
    };
    let refusals = plan.refusals.iter().map(|refusal| &refusal.error);
    let lasting = refusals.filter(|error| error.class == Class::Terminal);
    let problems = reconcile.problems.iter().map(|problem| &problem.error).chain(lasting);
    Ok(StandingDrift {
        actual: reading.found.map(|_| external.declaration.actual().unwrap_or_default()),
        differences: differences(&plan).cloned().collect(),
        has_unapplied_edit: differences(&plan).any(is_edit),
        problems: problems.map(|error| error.message.clone()).collect(),
        resolved: external.resolution.for_provider.clone(),
    })
}
