//! Makes a [`Kind`] of a [`Resource`].

use std::marker::PhantomData;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};
use windlass_contract::tags::Tags;
use windlass_contract::{
    Availability, Context, Error, Found, Goal, Ids, Kind, Mark, Naming, Need, Outcome, Plan, Presence, Progress,
    Reason, Result, Settling,
};

use super::{Action, Caller, Facts, Live, Phase, Reading, Resource, Spec, Step, Verb, done, errors, planner};
use crate::batch::MOST_IDS;
use crate::failure::Answer;
use crate::session::AwsSession;

/// A node group takes up to 40 minutes to create, and hours to replace all its nodes.
const CREATING: Duration = Duration::from_secs(3600);
const UPDATING: Duration = Duration::from_secs(6 * 3600);
const RECOVERING: Duration = Duration::from_secs(1200);

pub struct Adapter<R>(PhantomData<R>);

#[async_trait]
impl<R: Resource> Kind for Adapter<R> {
    type Api = R::Api;
    type Session = AwsSession;
    /// With the prepared spec that it was read for.
    type Observed = (Spec<R>, Reading<R>);
    type Step = Step<R>;

    const SETTLING: Settling = R::SETTLING;
    const NAMING: Naming = R::NAME.naming();
    const POLLED_TOGETHER: usize = if R::SHARES_READS { MOST_IDS } else { 1 };
    const CAPACITY_FOR: Option<&'static str> = R::CAPACITY_FOR;
    const IRREPLACEABLE: bool = R::IRREPLACEABLE;

    fn name(spec: &Spec<R>, given: &str) -> String {
        R::name(spec, given)
    }

    fn needs(spec: &Spec<R>) -> Vec<Need> {
        R::needs(spec)
    }

    fn has_password(spec: &Spec<R>) -> bool {
        R::has_password(spec)
    }

    fn allows_deletion(spec: &Spec<R>) -> Option<bool> {
        R::allows_deletion(spec)
    }

    fn tags(spec: &Spec<R>, _: &Context) -> Option<Tags> {
        serde_json::from_value(json!(spec)["tags"].take()).unwrap_or_default()
    }

    fn validate(spec: &Spec<R>, context: &Context) -> Result<()> {
        // An assigned id that no annotation names is the one that the cloud returned.
        if Self::NAMING != Naming::Assigned || context.pinned {
            R::NAME.check(&context.name)?;
        }
        if R::TAKES_TAGS {
            crate::tags::validate_for(R::DESCRIPTOR.service, "tags", context, Self::tags(spec, context).as_ref())?;
        }
        R::prepare(&mut spec.clone(), context)
    }

    async fn observe(session: &AwsSession, spec: &Spec<R>, context: &Context) -> Result<Self::Observed> {
        let mut spec = spec.clone();
        // An invalid spec does not stop a deletion.
        R::prepare(&mut spec, context).or_else(|error| if context.goal == Goal::Gone { Ok(()) } else { Err(error) })?;
        let reading = R::read(&Caller::new(session, context), &spec).await?;
        Ok((spec, reading))
    }

    fn presence(_: &Spec<R>, context: &Context, (_, reading): &Self::Observed) -> Presence<Facts<R>> {
        let Some(live) = &reading.live else { return Presence::Absent };
        let name = if Self::NAMING == Naming::Assigned { &live.id } else { &context.name };
        let facts = json!(live.facts);
        let usual =
            [("id", name.as_str()), ("arn", facts["arn"].as_str().unwrap_or_default()), ("region", &context.region)];
        let usual =
            usual.into_iter().filter(|(_, value)| !value.is_empty()).map(|(key, value)| (key.into(), value.into()));
        Presence::Found(Found {
            id: Some(live.id.clone()),
            mark: if live.just_made { Mark::Dropped } else { Mark::in_tags(&live.tags) },
            availability: progress(live, context.goal).0,
            at_provider: live.facts.clone(),
            connection: usual.chain(live.connection.clone()).collect(),
        })
    }

    fn plan(_: &Spec<R>, context: &Context, (spec, reading): &Self::Observed) -> Result<Plan<Step<R>>> {
        let progress = reading.live.as_ref().map(|live| progress(live, context.goal).1).unwrap_or_default();
        Ok(Plan { progress, ..planner::plan(spec.clone(), context, reading)? })
    }

    fn as_spec(spec: &Spec<R>, context: &Context, (_, reading): &Self::Observed) -> Option<Value> {
        let live = reading.live.as_ref()?;
        let mut actual = json!(live.spec);
        actual["tags"] = json!(crate::as_spec::tags(context, Self::tags(spec, context).as_ref(), &live.tags));
        R::finish_as_spec(spec, context, live, &mut actual);
        Some(actual)
    }

    fn spec_fields(field: &str) -> Vec<String> {
        let shorthands = R::SHORTHANDS.iter().filter(|(_, into)| field.split('.').next() == Some(*into));
        shorthands.map(|(shorthand, _)| *shorthand).chain([field]).map(String::from).collect()
    }

    async fn apply(session: &AwsSession, context: &Context, step: &Step<R>, _: &Ids) -> Result<Outcome> {
        let removes = match &step.action {
            Action::Edit(edit) => edit.verb == Verb::Remove,
            action => matches!(action, Action::Delete),
        };
        match send(&Caller::new(session, context), step).await {
            Err(failure) if removes && errors::is_not_found(&R::DESCRIPTOR, &failure) => Ok(Outcome::Done),
            answer => answer.map_err(|failure| errors::classify(&R::DESCRIPTOR, failure)),
        }
    }
}

async fn send<R: Resource>(aws: &Caller<'_>, Step { state, action }: &Step<R>) -> Answer<Outcome> {
    match action {
        Action::Create(tags) => R::create(aws, state, tags).await,
        Action::Edit(edit) => R::edit(aws, state, edit).await,
        Action::Delete => done(R::delete(aws, state).await),
        // Removing first makes room under the limit of 50.
        Action::Retag(retag) => {
            if !retag.remove.is_empty() {
                R::untag(aws, state, &retag.remove).await?;
            }
            if !retag.set.is_empty() {
                R::tag(aws, state, &retag.set).await?;
            }
            Ok(Outcome::Done)
        }
    }
}

fn progress<R: Resource>(live: &Live<R>, goal: Goal) -> (Availability, Progress) {
    let wait = |reason, timeout, doing| Error::waiting(reason, timeout, format!("waiting while AWS {doing} it"));
    let at_rest = live.failure.as_ref().map_or(Progress::Idle, |why| {
        let remedy = "Mend the cause, then edit the spec or set the annotation crossplane.io/reconcile-requested-at";
        Progress::Failed(Error::terminal(Reason::UpdateFailed, format!("the update failed ({why}). {remedy}")))
    });
    match &live.phase {
        Phase::Ready => (Availability::Available, at_rest),
        Phase::Updating => (Availability::Available, Progress::Busy(wait(Reason::Updating, UPDATING, "updates"))),
        Phase::Creating => {
            let error = wait(Reason::Provisioning, CREATING, "creates");
            (Availability::Starting(error.clone()), Progress::Busy(error))
        }
        Phase::Deleting => {
            let error = wait(Reason::Deleting, CREATING, "deletes");
            (Availability::Unavailable(error.clone()), Progress::Busy(error))
        }
        Phase::Pending(error) => (Availability::Starting(error.clone()), at_rest),
        Phase::Unavailable(error) => (Availability::Unavailable(error.clone()), at_rest),
        Phase::Degraded(why) => {
            let error = Error::waiting(Reason::Impaired, RECOVERING, format!("AWS says that it is degraded ({why})"));
            (Availability::Unavailable(error), at_rest)
        }
        Phase::Failed(why) => {
            let remedy = match goal {
                Goal::Exist => "Mend the cause and delete it in AWS; it will be made again",
                Goal::Gone => "Mend the cause; the deletion is being repeated",
            };
            let message = format!("AWS says that it failed ({why}). {remedy}");
            (Availability::Unavailable(Error::terminal(Reason::Failed, message)), at_rest)
        }
    }
}
