//! From a table of fields and a reading to a plan. All of it is pure.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};
use windlass_contract::tags::{self, Tags};
use windlass_contract::{Context, Effect, Goal, Plan, Purpose, Result, diff};
use windlass_crds::manifest::Managed;
use windlass_crds::reference::Relation;

use super::field::{Field, Rule};
use super::{Action, CREATE, Edit, Phase, Planner, Reading, Resource, Spec, State, Step, Verb};
use crate::sdk::built;

pub fn plan<R: Resource>(mut spec: Spec<R>, context: &Context, reading: &Reading<R>) -> Result<Plan<Step<R>>> {
    let (mut plan, live) = (Plan::default(), reading.live.as_ref());
    let mut enforced = Vec::new();
    if context.goal == Goal::Exist {
        R::complete(&mut spec, reading)?;
        let mut want = json!(spec);
        enforced.extend(R::FIELDS.iter().filter(|field| enforce(field, &mut want, &mut plan, context)));
        spec = built(serde_json::from_value(want))?;
    }
    let (have, id, facts) =
        live.map(|live| (live.spec.clone(), live.id.clone(), live.facts.clone())).unwrap_or_default();
    let state = Arc::new(State { want: spec, have, id, facts, extra: reading.extra.clone() });
    let mut planner = Planner { plan, state, context, live };
    if context.goal == Goal::Exist && live.is_none() {
        R::check_create(&planner)?;
    }
    match context.goal {
        Goal::Exist => converge(&mut planner, &enforced),
        Goal::Gone => remove(&mut planner)?,
    }
    // What AWS shows of a resource that is coming or going is incomplete.
    if live.is_some_and(|live| matches!(live.phase, Phase::Creating | Phase::Deleting | Phase::Failed(_))) {
        planner.plan.refusals.clear();
    }
    // In a part of another resource, the mark also decides whether a repair needs that resource's share.
    let is_part = R::Api::REFERENCES.iter().any(|reference| reference.relation == Relation::Inside);
    let is_needed = context.purpose == Purpose::Preview || (is_part && !planner.plan.changes.is_empty());
    // What a resource loses on its way to deletion lets nobody in.
    if is_needed && context.goal == Goal::Exist {
        super::marks::mark(&mut planner, &enforced);
    }
    Ok(planner.plan)
}

/// Whether the field is under management. One that has just left the spec gets its default in `want`.
fn enforce<Call: Copy, Step>(field: &Field<Call>, want: &mut Value, plan: &mut Plan<Step>, context: &Context) -> bool {
    let declared = !field.of(want).is_null();
    let Some(default) = field.default else { return declared || field.always };
    if declared {
        plan.managed.insert(field.path.into());
    } else if context.memory.managed.contains(field.path) {
        *field.path.split('.').fold(want, |value, step| &mut value[step]) =
            serde_json::from_str(default).unwrap_or_default();
    } else {
        return false;
    }
    true
}

fn converge<R: Resource>(planner: &mut Planner<R>, fields: &[&Field<R::Call>]) {
    let (want, have) = (json!(planner.state.want), json!(planner.state.have));
    let mut tagging = planner.context.clone();
    tagging.tag_policy.defaults.retain(|_, _| R::TAKES_TAGS);
    let declared: Option<Tags> = serde_json::from_value(want["tags"].clone()).unwrap_or_default();
    let initial = tags::desired(&tagging, declared.as_ref());
    let (state, actual) = (planner.state.clone(), planner.live.map_or(&initial, |live| &live.tags));
    let step = |retag| Step { state, action: Action::Retag(retag) };
    planner.plan.tags(&tagging, "tags", declared.as_ref(), actual, step);

    if planner.live.is_none() {
        let step = planner.step(Action::Create(initial));
        planner.plan.push(Effect::Create, CREATE, diff::one(CREATE, None, Some(&planner.context.object_name)), step);
        return R::refine(planner);
    }
    let differences = |field: &Field<_>| {
        diff::between(field.path, &(field.meaning)(field.of(&have)), &(field.meaning)(field.of(&want)))
    };
    for field in R::FIELDS {
        let is_enforced = |field: &Field<_>| fields.iter().any(|enforced| enforced.path == field.path);
        match field.rule {
            Rule::Fixed if is_enforced(field) => planner.refuse_as_fixed(field.path, differences(field)),
            Rule::Members { .. } if is_enforced(field) => members(planner, field, field.of(&have), field.of(&want)),
            Rule::Value(call) => {
                let sharing =
                    R::FIELDS.iter().filter(|other| matches!(other.rule, Rule::Value(theirs) if theirs == call));
                let first = sharing.clone().next().is_some_and(|first| first.path == field.path);
                let differing =
                    sharing.filter(|other| first && is_enforced(other) && !differences(other).is_empty()).collect_vec();
                if !differing.is_empty() {
                    let fields = differing.iter().map(|field| field.path).collect();
                    let differences = differing.into_iter().flat_map(differences).collect();
                    planner.push(field.path, differences, Edit { call, verb: Verb::Set, fields, item: Value::Null });
                }
            }
            _ => {}
        }
    }
    R::refine(planner);
}

fn members<R: Resource>(planner: &mut Planner<R>, field: &Field<R::Call>, have: Value, want: Value) {
    let Rule::Members { call, key, .. } = field.rule else { return };
    let by_key = |list: Value| -> BTreeMap<_, _> {
        list.as_array().into_iter().flatten().map(|member| (key(member), member.clone())).collect()
    };
    let (have, want, path) = (by_key(have), by_key(want), field.path);
    let meaning = |member: Option<&Value>| member.cloned().map(field.meaning);
    let mut additions = Vec::new();
    for (key, member) in &want {
        let (verb, shown) =
            if have.contains_key(key) { (Verb::Set, format!("{path}.{key}")) } else { (Verb::Add, path.into()) };
        let differences = diff::between(&shown, &meaning(have.get(key)), &meaning(Some(member)));
        if !differences.is_empty() {
            additions.push(planner.edit(&format!("{path}/{key}"), differences, call, verb, member).key.clone());
        }
    }
    // An edit adds before it removes. A member that drift added is removed even if an addition fails.
    additions.retain(|_| !planner.context.memory.settled);
    for (key, member) in have.iter().filter(|(key, _)| !want.contains_key(*key)) {
        let differences = diff::between(path, &meaning(Some(member)), &None);
        planner.edit(&format!("{path}/{key}"), differences, call, Verb::Remove, member).after(&additions);
    }
}

fn remove<R: Resource>(planner: &mut Planner<R>) -> Result<()> {
    let have = json!(planner.state.have);
    for field in R::FIELDS.iter().filter(|field| matches!(field.rule, Rule::Members { emptied_first: true, .. })) {
        members(planner, field, field.of(&have), Value::Null);
    }
    R::teardown(planner)?;
    if let Some(live) = planner.live {
        let parts = planner.plan.changes.iter().map(|change| change.key.clone()).collect_vec();
        let (differences, step) = (diff::one(CREATE, Some(&planner.context.name), None), planner.step(Action::Delete));
        planner.plan.push(Effect::Delete, "deletion", differences, step).after(parts).takes_turns =
            live.phase == Phase::Deleting;
    }
    Ok(())
}
