//! Applies a ProviderConfig's limits to an object: to its spec before the read, and to its plan before any write.

use serde_json::Value;
use windlass_contract::limits::{
    Check, Limits, check_listed, check_region, check_started_name, given_part, refuse_boundary_itself,
    refuse_privileged,
};
use windlass_contract::tags::Tags;
use windlass_contract::{Error, Found, Goal, Reason};
use windlass_crds::config::{Allow, NAMESPACE};
use windlass_runtime::{Event, Object, Phase, Problem};

use super::parents::{is_inherited, served};
use super::state::{External, Inputs, Reconcile, Rights, View};

/// Adds the enforced tags and the required permissions boundary to the spec, and notes what in it breaks a limit.
/// It fails only for what no resource may keep: another permissions boundary, control of a boundary, or a privileged kind.
pub fn apply(
    inputs: &Inputs,
    object: &Object,
    allow: &Allow,
    enforced_tags: &Tags,
    may_exist: bool,
    external: &mut External,
) -> Result<(), Error> {
    if external.context.goal == Goal::Gone {
        return Ok(());
    }
    let External { declaration, config, context, resolution, limits, .. } = external;
    let (config, limited, engine) = (config.key.name.as_str(), inputs.kind.descriptor().limited, inputs.engine);
    let kind = &inputs.kind.descriptor().name;
    refuse_privileged(config, allow, kind, &limited)?;
    let listed = check_listed(config, allow, !enforced_tags.is_empty(), kind, &limited);
    // No call is made for a kind that is not listed, unless the object may have a resource from before the limit.
    if context.claimant.observer || (listed.is_err() && !may_exist) {
        return listed;
    }
    let mut check = Check { config, limited, for_provider: &mut resolution.for_provider, limits: Limits::default() };
    let (namespace, mut is_rewritten) = (object.key.namespace.as_str(), false);

    check.note(listed);
    check.note(check_region(config, allow, &context.region));
    check.replica_regions(allow);
    // Windlass derives these names itself. The networking controllers check a name that an annotation gives.
    let served = served(engine, object);
    if allow.name_prefix.is_some() && served.is_none() {
        let given = given_part(inputs.naming, declaration.as_ref(), object.given_name());
        check.names(given, &object.key.name, |name| engine.check_name(config, allow, namespace, name));
    }
    if !enforced_tags.is_empty() {
        // A generated object that serves several namespaces, or the whole cluster, counts as Windlass's own.
        let only = served.as_ref().filter(|all| all.len() == 1).and_then(|all| all.keys().next());
        let namespace = only.map_or(namespace, String::as_str);
        let expanded = |(key, value): (&String, &String)| (key.clone(), value.replace(NAMESPACE, namespace));
        let enforced: Tags = enforced_tags.iter().map(expanded).collect();
        is_rewritten |= check.tags(&enforced);
        let defaults = &mut context.tag_policy.defaults;
        defaults.retain(|default, _| enforced.keys().all(|key| key.to_lowercase() != default.to_lowercase()));
        defaults.extend(enforced);
    }
    if let Some(required) = &allow.permissions_boundary {
        if limited.can_be_boundary {
            // The boundary of another team's ProviderConfig is protected too.
            let configs = engine.store.keys_where(inputs.config_kind, |_| true);
            let facts = configs.iter().filter_map(|key| engine.config(key.kind, &key.name).ok());
            for boundary in facts.filter_map(|(_, facts)| facts.allow.permissions_boundary) {
                refuse_boundary_itself(config, &boundary, &context.account, &context.name)?;
            }
        }
        is_rewritten |= check.boundary(required)?;
    }
    *limits = check.limits;
    if is_rewritten {
        *declaration = inputs.kind.parse(&resolution.for_provider)?;
    }
    Ok(())
}

/// Fails with the first of the refusals, and adds the rest to the problems.
pub fn refuse(refusals: Vec<Error>, problems: &mut Vec<Problem>) -> Result<(), Problem> {
    let mut refusals = refusals.into_iter().map(|error| Phase::Initialize.problem(error));
    let first = refusals.next();
    problems.extend(refusals);
    first.map_or(Ok(()), Err)
}

/// Checks the plan for a resource that exists, and warns once of each limit that the resource already breaks.
pub fn check_plan(
    inputs: &Inputs,
    reconcile: &mut Reconcile,
    external: &External,
    view: &mut View,
) -> Result<(), Problem> {
    let (limits, claimant, View { found, plan, rights }) = (&external.limits, &external.context.claimant, view);
    let Some(found) = found else { return Ok(()) };
    if *rights == Rights::Claim {
        let mut refusals = limits.against_adoption(claimant, found.mark.owner(), plan);
        if refusals.is_empty() && !is_inherited(&reconcile.object, found) {
            refusals.extend(check_actual_name(inputs, &reconcile.object, external, found).err());
        }
        refuse(refusals, &mut reconcile.problems)?;
    }
    limits.check_changes(claimant, plan).map_err(|error| Phase::Initialize.problem(error))?;

    let violations = limits.violations();
    for error in violations.iter().filter(|error| !reconcile.state.warned_of.contains(error)) {
        let message = format!("the resource exists already, so it is still managed. {error}");
        reconcile.events.push(Event::warning(Reason::NotAllowed, message));
    }
    reconcile.state.warned_of = violations;
    Ok(())
}

/// An annotation can name a resource by its id, and the spec then need not have the resource's name.
fn check_actual_name(inputs: &Inputs, object: &Object, external: &External, found: &Found<Value>) -> Result<(), Error> {
    let (engine, config, limited) = (inputs.engine, &external.config.key.name, inputs.kind.descriptor().limited);
    let Some(name) = limited.name.and_then(|field| found.at_provider[field].as_str()) else { return Ok(()) };
    let allow = engine.config(inputs.config_kind, config)?.1.allow;
    check_started_name(limited.name_starts, name, |name| engine.check_name(config, &allow, &object.key.namespace, name))
}
