//! Shorthands for amending the plan that the table has given.

use windlass_contract::tags::Retag;
use windlass_contract::{Change, Difference, Effect, OWNER_TAG, Verdict};

use super::model::{Call, Rds, Task};
use crate::resource::prelude::*;
use crate::resource::{Action, Step};

pub fn call_of<R: Rds>(change: &Change<Step<R>>) -> Option<Call> {
    if let Action::Edit(edit) = &change.step.action { Some(edit.call) } else { None }
}

pub fn find<'a, R: Rds>(planner: &'a mut Planner<'_, R>, call: Call) -> Option<&'a mut Change<Step<R>>> {
    planner.plan.changes.iter_mut().find(|change| call_of(change) == Some(call))
}

pub fn is_planned<R: Rds>(planner: &Planner<R>, field: &str) -> bool {
    planner.plan.changes.iter().flat_map(|change| &change.differences).any(|difference| difference.field == field)
}

/// Turns the change that this call would make into a refusal, if the plan has one.
pub fn refuse<R: Rds>(planner: &mut Planner<R>, call: Call, error: Error) {
    if let Some(key) = find(planner, call).map(|change| change.key.clone()) {
        planner.refuse(&key, error);
    }
}

/// RDS takes the key of a feature only when the feature is turned on. `present` is the key in use.
pub fn refuse_new_key<R: Rds>(planner: &mut Planner<R>, call: Call, field: &str, present: Option<&str>) {
    if let Some(present) = present.filter(|_| is_planned(planner, field)) {
        let problem = format!("cannot be changed while it is in use, and AWS has {present}. Restore it");
        refuse(planner, call, Error::invalid(field, problem));
    }
}

pub fn add<'a, R: Rds>(
    planner: &'a mut Planner<'_, R>,
    key: &str,
    differences: Vec<Difference>,
    task: Task,
) -> &'a mut Change<Step<R>> {
    planner.edit(key, differences, Call::Task, Verb::Set, task)
}

pub fn carry_note<R: Rds>(planner: &mut Planner<R>, key: &str) {
    planner.plan.notes.extend(planner.context.memory.notes.get(key).map(|value| (key.into(), value.clone())));
}

pub fn is_ours(context: &Context, tags: &Tags) -> bool {
    tags.get(OWNER_TAG) == Some(&context.claimant.owner.mark())
}

/// Refuses a child that this object may not have. One that the database uses is its own, even without a tag.
pub fn check_owner(context: &Context, what: &str, tags: &Tags, is_in_use: bool) -> Result<()> {
    match context.claimant.judge(what, tags.get(OWNER_TAG).map(String::as_str), is_in_use) {
        Verdict::Refused(error) if !context.claimant.observer => Err(error),
        _ => Ok(()),
    }
}

/// Gives a child the database's tags. `child` is its key in the plan.
pub fn retag<R: Rds>(planner: &mut Planner<R>, child: &str, arn: &str, actual: &Tags) {
    let declared = R::database(&planner.state.want).regional.tagged.tags.as_ref();
    let Retag { set, remove, result } = Retag::new(planner.context, declared, actual);
    let key = format!("{child}.tags");
    let differences = diff::between(&key, actual, &result);
    if !differences.is_empty() {
        let effect = if set.contains_key(OWNER_TAG) { Effect::Claim } else { Effect::Update };
        let change = add(planner, &key, differences, Task::Retag { arn: arn.into(), set, remove });
        (change.effect, change.takes_turns) = (effect, false);
        change.after(["tags"]);
    }
}
