//! Finds the object's ProviderConfig, checks what it allows, and checks the recorded identity of the resource.

use std::sync::Arc;
use std::time::Duration;

use windlass_contract::limits::check_region;
use windlass_contract::references::is_unresolved;
use windlass_contract::{Claimant, Context, Declaration, Error, Goal, Naming, Reason};
use windlass_crds::config::Allow;
use windlass_crds::envelope::{AdoptionPolicy, ManagementAction, annotation};
use windlass_crds::status::Stage;
use windlass_runtime::{Exit, Object, Phase, Requeue};

use super::owners::{Owners, derived_name};
use super::state::{External, Inputs, Reconcile, describe, external_name};
use super::{limits, values};
use crate::values::Filled;

/// A ProviderConfig normally wakes its users sooner, once it has been tried.
const WHILE_UNCONNECTED: Duration = Duration::from_secs(5);

pub async fn connect(inputs: &Inputs<'_>, reconcile: &mut Reconcile, goal: Goal) -> Result<External, Exit> {
    connect_through(inputs, reconcile, &inputs.envelope.provider_config_ref.name, goal).await
}

pub async fn connect_through(
    inputs: &Inputs<'_>,
    reconcile: &mut Reconcile,
    config_name: &str,
    goal: Goal,
) -> Result<External, Exit> {
    let (engine, object, exists) = (inputs.engine, reconcile.object.clone(), reconcile.status.record.is_some());
    let (invalid, unconnected) = (|error| Phase::Initialize.problem(error), |error| Phase::Connect.problem(error));
    let resolution = values::resolve(inputs, reconcile, goal).await.map_err(invalid)?;
    let declaration = inputs.kind.parse(&resolution.for_provider).map_err(invalid)?;
    let derived = derive_name(inputs, &object, exists, &resolution.filled, declaration.as_ref(), goal);
    if let Some(name) = derived.map_err(invalid)? {
        reconcile.state.attempt.name = name;
    }
    let (config, facts) = engine.allowed_config(&object.key, inputs.config_kind, config_name).map_err(unconnected)?;
    // No call goes to a region that is not allowed, unless the object may have a resource there from before the limit.
    let may_exist = exists || (reconcile.state.was_restored && object.has_finalizer(object.dialect.finalizer()));
    if goal == Goal::Exist && !may_exist {
        check_region(config_name, &facts.allow, object.region()).map_err(unconnected)?;
    }
    // The ProviderConfig has arrived since the reconcile began, and has woken the object again.
    if !object.has_finalizer(object.dialect.finalizer()) {
        return Err(Exit::Superseded);
    }
    let session = engine.session(&config, &facts).await.ok_or(Exit::Skip(Some(Requeue::retry(WHILE_UNCONNECTED))))?;
    let session = session.map_err(|error| unconnected(error.about(format!("ProviderConfig {config_name}"))))?;

    let pinned = inputs.naming == Naming::Assigned && object.annotation(annotation::EXTERNAL_NAME).is_some();
    // A person has answered the question what the create has made.
    let mut problems = reconcile.status.problems.iter().flatten();
    if pinned && problems.any(|problem| Reason::parse(&problem.reason) == Some(Reason::Unconfirmed)) {
        reconcile.status.record.take_if(|record| record.stage == Stage::Requested);
    }
    check_identity(inputs, reconcile, session.account(), pinned, goal).map_err(unconnected)?;
    if pinned || (inputs.naming == Naming::Derived && goal == Goal::Exist) {
        let name = &reconcile.state.attempt.name;
        reconcile.status.record.take_if(|record| record.stage == Stage::Vanished && record.name != *name);
    }
    let context = Context {
        name: external_name(reconcile).into(),
        region: reconcile.status.record.as_ref().map_or(object.region(), |record| &record.region).into(),
        account: session.account().into(),
        pinned,
        object_name: object.key.name.clone(),
        goal,
        purpose: inputs.purpose,
        claimant: claimant(inputs, &object, config_name, &facts.allow),
        tag_policy: facts.tags,
        consistency_window: engine.options.consistency_window,
        ..Default::default()
    };
    let (digest, missing_secrets, limits) = Default::default();
    let mut external = External { declaration, session, config, context, digest, resolution, limits, missing_secrets };
    limits::apply(inputs, &object, &facts.allow, &facts.enforced_tags, may_exist, &mut external).map_err(invalid)?;
    if goal == Goal::Gone {
        super::secrets::fetch_for_deletion(inputs, &object, &mut external).await;
    }
    Ok(external)
}

/// Returns `None` if the kind does not derive its names, or if the name is not known yet.
fn derive_name(
    inputs: &Inputs,
    object: &Object,
    exists: bool,
    filled: &Filled,
    declaration: &dyn Declaration,
    goal: Goal,
) -> Result<Option<String>, Error> {
    if inputs.naming != Naming::Derived || !filled.guesses.is_empty() {
        return Ok(None);
    }
    // A deletion resolves no references, but without a record nothing else names the resource.
    let name =
        (goal == Goal::Gone && !exists).then(|| derived_name(inputs.engine, inputs.kind, object, filled)).flatten();
    let name = name.unwrap_or_else(|| declaration.name(object.given_name()));
    if is_unresolved(&name) {
        return Ok(None);
    }
    let unused = object.annotation(annotation::EXTERNAL_NAME).filter(|given| !name.ends_with(given));
    let Some(given) = unused.filter(|_| goal == Goal::Exist) else { return Ok(Some(name)) };
    let message = format!(
        "the spec names the resource {name}, and the annotation crossplane.io/external-name says {given}. Remove it"
    );
    Err(Error::terminal(Reason::InvalidName, message))
}

/// A deletion acts on the recorded name and region, whatever the object now says.
fn check_identity(
    inputs: &Inputs,
    reconcile: &Reconcile,
    account: &str,
    pinned: bool,
    goal: Goal,
) -> Result<(), Error> {
    let Some(record) = &reconcile.status.record else { return Ok(()) };
    let name = match inputs.naming {
        Naming::Given => &reconcile.state.attempt.name,
        // The id of a resource that has vanished no longer binds the object.
        Naming::Assigned if pinned && record.stage != Stage::Vanished => &reconcile.state.attempt.name,
        // A derived name is checked once the cloud has been read.
        _ => &record.name,
    };
    let parts = [
        ("account", &record.account, account, "the credentials or spec.providerConfigRef"),
        ("region", &record.region, reconcile.object.region(), "spec.forProvider.region"),
        ("name", &record.name, name, "the annotation crossplane.io/external-name"),
    ];
    let checked = &parts[..if goal == Goal::Gone { 1 } else { parts.len() }];
    let Some((part, recorded, now, source)) = checked.iter().find(|(_, recorded, now, _)| recorded != now) else {
        return Ok(());
    };
    Err(identity_changed(&describe(inputs, reconcile), part, recorded, now, source))
}

pub fn identity_changed(resource: &str, part: &str, recorded: &str, now: &str, source: &str) -> Error {
    let message = format!(
        "{resource} has the {part} {recorded}, and this object now points at {now}. Restore {source}. \
         For a second resource, declare a second object"
    );
    Error::terminal(Reason::IdentityChanged, message)
}

fn claimant(Inputs { engine, envelope, .. }: &Inputs, object: &Object, config_name: &str, allow: &Allow) -> Claimant {
    let writes = [ManagementAction::Create, ManagementAction::Update, ManagementAction::Delete];
    let owners = Owners::new(engine);
    Claimant {
        owner: owners.of(&object.key),
        lacks_update: !envelope.permits(ManagementAction::Update),
        observer: engine.options.observe_only || !writes.into_iter().any(|action| envelope.permits(action)),
        adopts_unowned: envelope.adoption_policy == AdoptionPolicy::IfUnowned,
        adopts_from: object.annotation(annotation::ADOPT_FROM).map(|owner| owner.trim().into()),
        takes_over_from: engine.options.take_over_from.clone(),
        config_name: config_name.into(),
        config_allows_adoption: allow.adoption == Some(true),
        config_allows_other_namespaces: allow.adoption_from_other_namespaces == Some(true),
        // Generated objects share a namespace, although they work for different teams.
        inherits: !object.is_generated(),
        others: Some(Arc::new(owners)),
    }
}
