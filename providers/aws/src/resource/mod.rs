//! What most kinds share. A [`Resource`] reads the cloud into the shape of its spec, lists its fields in a
//! table, and makes the calls. Comparing, tagging, ordering, waiting and tearing down are written here, once.

pub mod adapter;
pub mod errors;
pub mod field;
pub mod lookup;
mod marks;
pub mod planner;
pub mod prelude;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use windlass_contract::inventory::{ImportedResource, Listed};
use windlass_contract::tags::{Retag, Tags};
use windlass_contract::{
    Change, Class, Context, Difference, Effect, Error, Goal, Need, Outcome, Plan, Reason, Result, Settling, diff,
};
use windlass_crds::manifest::Managed;

use crate::clients::Clients;
use crate::descriptor::AwsDescriptor;
use crate::failure::{Answer, Failure};
use crate::names::NameRule;
use crate::sdk::built;
use crate::session::AwsSession;

/// The key of the change that makes the resource.
pub const CREATE: &str = "resource";
/// In [`Resource::IMPLIED`], any value.
pub const ANY: &str = "";

pub type Spec<R> = <<R as Resource>::Api as Managed>::Parameters;
pub type Facts<R> = <<R as Resource>::Api as Managed>::AtProvider;

pub trait Resource: Sized + Send + Sync + 'static {
    type Api: Managed<Parameters: Serialize + Clone + Default, AtProvider: Clone + Default + Send + Sync>;
    /// The calls that change it. Fields that share one are changed together.
    type Call: Copy + PartialEq + Send + Sync + 'static;
    /// What a read finds that is neither in the spec nor a fact, such as the ids of members.
    type Extra: Clone + Default + Send + Sync;

    const DESCRIPTOR: AwsDescriptor;
    /// In the order to change them.
    const FIELDS: &'static [field::Field<Self::Call>];
    const NAME: NameRule;
    const SETTLING: Settling = Settling::USUAL;
    /// If false, the owner tag is the only tag that the kind reads and writes.
    const TAKES_TAGS: bool = true;
    /// Its `read` goes through [`crate::batch::Batches::describe`].
    const SHARES_READS: bool = false;
    /// See [`windlass_contract::Kind::CAPACITY_FOR`].
    const CAPACITY_FOR: Option<&'static str> = None;
    /// See [`windlass_contract::Kind::IRREPLACEABLE`], and [`Resource::check_create`].
    const IRREPLACEABLE: bool = false;
    /// Fields that an import leaves out while they have this JSON, besides the defaults in [`Resource::FIELDS`].
    const IMPLIED: &'static [(&'static str, &'static str)] = &[];
    /// Each shorthand, with the field that it is folded into.
    const SHORTHANDS: &'static [(&'static str, &'static str)] = &[];

    /// The name under [`NameRule::Derived`].
    fn name(_spec: &Spec<Self>, given: &str) -> String {
        given.into()
    }

    /// See [`windlass_contract::Kind::needs`].
    fn needs(_spec: &Spec<Self>) -> Vec<Need> {
        vec![]
    }

    /// See [`windlass_contract::Kind::has_password`].
    fn has_password(_spec: &Spec<Self>) -> bool {
        false
    }

    /// See [`windlass_contract::Kind::allows_deletion`].
    fn allows_deletion(_spec: &Spec<Self>) -> Option<bool> {
        None
    }

    /// Checks the spec and puts it in the form that `read` gives, with shorthands written out. Pure.
    fn prepare(_spec: &mut Spec<Self>, _context: &Context) -> Result<()> {
        Ok(())
    }

    fn read(aws: &Caller<'_>, spec: &Spec<Self>) -> impl Future<Output = Answer<Reading<Self>>> + Send;

    /// Fills in what depends on the reading. Pure.
    fn complete(_want: &mut Spec<Self>, _reading: &Reading<Self>) -> Result<()> {
        Ok(())
    }

    /// Refuses to create the resource, as when an empty one would take the place of one that was lost. Pure.
    fn check_create(_planner: &Planner<Self>) -> Result<()> {
        Ok(())
    }

    /// Amends the plan that the table gave. Pure.
    fn refine(_planner: &mut Planner<Self>) {}

    /// Plans what must precede the deletion or, once the resource is gone, follow it; or refuses it. Pure.
    /// A kind that holds data overrides it to allow the deletion of a resource that is empty.
    fn teardown(planner: &mut Planner<Self>) -> Result<()> {
        if Self::DESCRIPTOR.holds_data && planner.live.is_some() && json!(planner.state.want)["forceDestroy"] != true {
            let message = "it may hold data. Set spec.forProvider.forceDestroy: true, or spec.deletionPolicy: Orphan";
            return Err(Error::terminal(Reason::DeletionProtected, message));
        }
        Ok(())
    }

    fn create(aws: &Caller<'_>, state: &State<Self>, tags: &Tags) -> impl Future<Output = Answer<Outcome>> + Send;

    fn edit(
        aws: &Caller<'_>,
        state: &State<Self>,
        edit: &Edit<Self::Call>,
    ) -> impl Future<Output = Answer<Outcome>> + Send;

    fn tag(aws: &Caller<'_>, state: &State<Self>, tags: &Tags) -> impl Future<Output = Answer<()>> + Send;

    fn untag(aws: &Caller<'_>, state: &State<Self>, keys: &[String]) -> impl Future<Output = Answer<()>> + Send;

    fn delete(aws: &Caller<'_>, state: &State<Self>) -> impl Future<Output = Answer<()>> + Send;

    /// Amends what [`windlass_contract::Kind::as_spec`] has made of the reading, where `prepare` has changed a form.
    fn finish_as_spec(_spec: &Spec<Self>, _context: &Context, _live: &Live<Self>, _actual: &mut Value) {}

    /// Lists what exists, for `windlass import`.
    fn list(aws: &Caller<'_>) -> impl Future<Output = Answer<Vec<Listed>>> + Send;

    /// Splits a listed name into the name to read by and the fields that it implies. `None` if it is malformed.
    fn locate(name: &str) -> Option<(&str, Value)> {
        Some((name, json!({})))
    }

    /// Amends what an import has made of the resource.
    fn finish_import(
        _aws: &Caller<'_>,
        _live: &Live<Self>,
        _imported: &mut ImportedResource,
    ) -> impl Future<Output = Answer<()>> + Send {
        async { Ok(()) }
    }

    /// For a second read of what the first has just found. "Not found" then means that one of the two lags.
    fn stale_if_missing(mut failure: Failure) -> Failure {
        if errors::is_not_found(&Self::DESCRIPTOR, &failure) {
            failure.error = failure.error.reclassified(Class::Retryable, Reason::StaleRead);
        }
        failure
    }
}

/// The clients of the resource's region, and what is known about its object.
#[derive(derive_more::Deref)]
pub struct Caller<'a> {
    #[deref(forward)]
    clients: Arc<Clients>,
    session: &'a AwsSession,
    pub context: &'a Context,
}

impl<'a> Caller<'a> {
    pub fn new(session: &'a AwsSession, context: &'a Context) -> Self {
        Self { clients: session.clients(&context.region), session, context }
    }

    /// The same caller, with the clients of another region. An empty one stands for the global services.
    pub fn in_region(&self, region: &str) -> Self {
        Self { clients: self.session.clients(region), session: self.session, context: self.context }
    }

    pub fn name(&self) -> &str {
        &self.context.name
    }

    pub fn is_deleting(&self) -> bool {
        self.context.goal == Goal::Gone
    }

    /// Whether the field is managed. A read makes no call for one that is not.
    pub fn manages<T>(&self, field: &str, declared: &Option<T>) -> bool {
        !self.is_deleting() && self.context.manages(field, declared.is_some())
    }
}

pub struct Reading<R: Resource> {
    pub live: Option<Live<R>>,
    pub extra: R::Extra,
}

/// A resource that exists.
pub struct Live<R: Resource> {
    /// Distinguishes this resource from a later one with the same name.
    pub id: String,
    pub tags: Tags,
    pub spec: Spec<R>,
    pub facts: Facts<R>,
    pub phase: Phase,
    /// Why the operation that Windlass last started has failed.
    pub failure: Option<String>,
    /// This object has just created it, with a call that takes no tags.
    pub just_made: bool,
    /// What the connection Secret holds besides id, arn and region.
    pub connection: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Ready,
    Creating,
    Updating,
    Deleting,
    /// It may recover. The text is AWS's.
    Degraded(String),
    Failed(String),
    /// It has never been in service, for a reason that the kind words itself. Changes do not wait for it.
    Pending(Error),
    /// It is out of service, for a reason that the kind words itself. Changes do not wait for it.
    Unavailable(Error),
}

impl<R: Resource> Reading<R> {
    pub fn absent() -> Self {
        Self { live: None, extra: Default::default() }
    }
}

impl<R: Resource> Live<R> {
    pub fn new(id: impl Into<String>, tags: Tags, spec: Spec<R>, facts: Facts<R>) -> Self {
        let (phase, failure, just_made, connection) = Default::default();
        Self { id: id.into(), tags, spec, facts, phase, failure, just_made, connection }
    }

    pub fn with(self, extra: R::Extra) -> Reading<R> {
        Reading { live: Some(self), extra }
    }
}

/// What a plan was made from, for its calls to draw on.
pub struct State<R: Resource> {
    /// The spec, with the default for each field that has just left it.
    pub want: Spec<R>,
    /// Like `id` and `facts`, empty while the resource is absent.
    pub have: Spec<R>,
    pub id: String,
    pub facts: Facts<R>,
    pub extra: R::Extra,
}

pub struct Edit<Call> {
    pub call: Call,
    pub verb: Verb,
    /// The paths of the fields that differ.
    fields: Vec<&'static str>,
    item: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    /// A value, or a member that is there and differs.
    Set,
    Add,
    Remove,
}

impl<Call> Edit<Call> {
    pub fn touches(&self, prefix: &str) -> bool {
        self.fields.iter().any(|path| path.starts_with(prefix))
    }

    /// The member: as it is for a removal, and otherwise as it should be.
    pub fn item<T: DeserializeOwned>(&self) -> Result<T> {
        built(T::deserialize(&self.item))
    }
}

/// The outcome of a call whose reply says nothing more.
pub fn done<T>(answer: Answer<T>) -> Answer<Outcome> {
    answer.map(|_| Outcome::Done)
}

/// The outcome of a create that answers with the new id.
pub fn made(id: Option<String>) -> Answer<Outcome> {
    Ok(id.map_or(Outcome::Done, Outcome::Made))
}

pub struct Step<R: Resource> {
    pub state: Arc<State<R>>,
    pub action: Action<R::Call>,
}

pub enum Action<Call> {
    Create(Tags),
    Retag(Retag),
    Edit(Edit<Call>),
    Delete,
}

pub struct Planner<'a, R: Resource> {
    pub plan: Plan<Step<R>>,
    pub state: Arc<State<R>>,
    pub context: &'a Context,
    pub live: Option<&'a Live<R>>,
}

impl<R: Resource> Planner<'_, R> {
    /// Adds a call on one member, or on something that is not a field.
    pub fn edit(
        &mut self,
        key: &str,
        differences: Vec<Difference>,
        call: R::Call,
        verb: Verb,
        item: impl Serialize,
    ) -> &mut Change<Step<R>> {
        self.push(key, differences, Edit { call, verb, fields: vec![], item: json!(item) })
    }

    /// Adds the removal of `member` from a list that is not in the table of fields.
    pub fn remove(&mut self, list: &str, member: &str, call: R::Call) -> &mut Change<Step<R>> {
        self.edit(&format!("{list}/{member}"), diff::one(list, Some(member), None), call, Verb::Remove, member)
    }

    pub fn change(&mut self, key: &str) -> Option<&mut Change<Step<R>>> {
        self.plan.changes.iter_mut().find(|change| change.key == key)
    }

    /// Shows `windlass plan` the ARN of a resource that is yet to be made.
    pub fn preview_arn(&mut self, arn: String) {
        if self.live.is_none() {
            self.plan.preview("arn", arn);
        }
    }

    /// Says what the change of this field destroys. Fields that share a call share one change, and so its key.
    pub fn warn(&mut self, field: &str, harm: &'static str) {
        let changes = self.plan.changes.iter_mut();
        let touching =
            changes.filter(|change| matches!(&change.step.action, Action::Edit(edit) if edit.touches(field)));
        touching.for_each(|change| change.harm = Some(harm));
    }

    /// Turns a planned change into a refusal, if there is one.
    pub fn refuse(&mut self, key: &str, error: Error) {
        for change in self.plan.changes.extract_if(.., |change| change.key == key).collect_vec() {
            self.plan.refuse(key, change.differences, error.clone());
        }
    }

    /// Refuses to write the policy in this field if AWS would store one of its principals under another name.
    pub fn refuse_rewritten_principals(&mut self, field: &str) {
        let text = json!(self.state.want)[field].take();
        if let Err(error) = crate::policy::refuse_rewritten_principals(field, text.as_str().unwrap_or_default()) {
            self.refuse(CREATE, error.clone());
            self.refuse(field, error);
        }
    }

    pub fn refuse_as_fixed(&mut self, field: &str, differences: Vec<Difference>) {
        let Some(first) = differences.first() else { return };
        let actual = first.actual.as_deref().unwrap_or("none");
        let problem = format!(
            "cannot be changed in place, and AWS has {actual}. Restore it, or declare a second object and remove this one"
        );
        let error = Error::invalid(&first.field, problem);
        self.plan.refuse(field, differences, error);
    }

    fn step(&self, action: Action<R::Call>) -> Step<R> {
        Step { state: self.state.clone(), action }
    }

    fn push(&mut self, key: &str, differences: Vec<Difference>, edit: Edit<R::Call>) -> &mut Change<Step<R>> {
        let (exists, step) = (self.context.goal == Goal::Exist, self.step(Action::Edit(edit)));
        let change = self.plan.push(if exists { Effect::Update } else { Effect::Delete }, key, differences, step);
        change.takes_turns = exists;
        change
    }
}
