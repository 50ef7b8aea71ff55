//! The reconcile of a dry run. It resolves, observes and plans like the real one, and then says what it would do.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use windlass_contract::references::{self, is_unresolved, unknown, with_unknowns_in_words};
use windlass_contract::{Availability, Class, Error, Goal, Naming, Progress, Purpose, Reason};
use windlass_crds::status::{Record, Stage};
use windlass_runtime::{Document, Exit, Health, Object, Phase, Problem, Readiness, conditions, graph};

use super::expected;
use super::findings::Findings;
use super::planned::{Action, Edit, PlannedChange};
use crate::deletion::{self, Next, Outcome};
use crate::engine::Engine;
use crate::reconcile::ownership::Ownership;
use crate::reconcile::record::{self, non_empty};
use crate::reconcile::state::{External, Inputs, Plan, Reconcile, Rights, State, Status, View, external_name};
use crate::reconcile::{admit, apply, connect, observe, owners, parents, resolve};
use crate::values::{self, OTHER_FACTS};

const ATTEMPTS: u32 = 3;
const BETWEEN_ATTEMPTS: Duration = Duration::from_millis(400);
const UNTIL_KNOWN: Class = Class::Waiting { timeout: Duration::ZERO };

/// `pause` says why nothing is written for the object, if that is so.
pub async fn preview(
    engine: &Engine,
    findings: &Mutex<Findings>,
    has_cluster: bool,
    pause: Option<String>,
    object: Arc<Object>,
) {
    let real = findings.lock().real.entry(object.uid().into()).or_insert_with(|| object.status.clone()).clone();
    let Ok(status) = Option::<Status>::deserialize(&real) else {
        let problems = vec!["its status cannot be read. Use the release of Windlass that wrote it".into()];
        *findings.lock().change_of(&object) =
            PlannedChange { action: Action::Error, problems, ..PlannedChange::none(&object) };
        return;
    };
    let reconcile = Reconcile::new(object.clone(), status.unwrap_or_default(), Box::<State>::default());
    let mut preview =
        Preview { engine, findings, has_cluster, pause, reconcile, planned: PlannedChange::none(&object) };
    let mut ending = preview.run().await;
    for attempt in 1..ATTEMPTS {
        match &ending {
            Err(Exit::Superseded) => {}
            Err(Exit::Problem(Problem { phase: Phase::Observe, error })) if error.class == Class::Retryable => {
                tokio::time::sleep(BETWEEN_ATTEMPTS * attempt).await;
            }
            _ => break,
        }
        (preview.reconcile.problems, preview.planned) = (vec![], PlannedChange::none(&object));
        ending = preview.run().await;
    }
    preview.report(ending).await;
    *findings.lock().change_of(&object) = preview.planned;
}

struct Preview<'a> {
    engine: &'a Engine,
    findings: &'a Mutex<Findings>,
    has_cluster: bool,
    pause: Option<String>,
    reconcile: Reconcile,
    planned: PlannedChange,
}

impl Preview<'_> {
    async fn run(&mut self) -> Result<(), Exit> {
        let (engine, object) = (self.engine, self.reconcile.object.clone());
        let (mut inputs, finalizer) =
            (admit::admit(engine, &mut self.reconcile, Purpose::Preview)?, object.dialect.finalizer());
        let ids = references::written_out(inputs.kind.descriptor().references, values::declared(inputs.kind, &object));
        self.findings.lock().named.extend(ids.into_iter().map(|(_, id)| id));
        let used = graph::dependencies(&engine.store, &object);
        self.findings.lock().used.extend(used.iter().map(|used| used.key.clone()));
        match (object.is_terminating(), object.has_finalizer(finalizer), object.is_paused()) {
            (true, false, _) => return Err(Exit::Skip(None)),
            (true, true, false) => return self.delete(&inputs).await,
            (true, true, true) => {
                let message = "it is paused, and so is its deletion. Resume it first";
                return Err(Phase::Delete.problem(Error::terminal(Reason::Paused, message)).into());
            }
            // It is previewed as if it were resumed. Its copy gets no finalizer, because the real one does not.
            (false, false, true) => {
                let mut resumed = Document::from(&*object);
                resumed.metadata.finalizers.get_or_insert_default().push(finalizer.into());
                self.reconcile.object = engine.registry.object(object.key.kind, resumed).into();
            }
            (false, false, false) if admit::needs_finalizer(engine, &object) => {
                self.reconcile.object = engine.set_finalizer(&object, finalizer, true).await?;
            }
            (false, _, _) => {}
        }
        let mut external = connect::connect(&inputs, &mut self.reconcile, Goal::Exist).await?;
        self.planned.account = Some(external.context.account.clone());
        external.context.expected_facts = expected::facts(self.findings, &external.context);
        // The former owner has agreed, but the cloud still shows its tag when its object is gone.
        external.context.claimant.config_allows_other_namespaces |= self.findings.lock().heirs.contains(&object.key);
        if !self.has_cluster {
            inputs.envelope.depends_on = None;
            self.planned.notes.extend(ignore_missing_objects(&mut external));
        }
        resolve::finish(&inputs, &mut self.reconcile, &mut external).await?;
        let mut view = self.view(&inputs, &mut external).await?;
        parents::guard(&inputs, &mut self.reconcile, &external, &mut view).await?;
        for refusal in &mut view.plan.refusals {
            let is_guess = refusal.differences.iter().flat_map(|it| &it.desired).any(|value| is_unresolved(value));
            if is_guess || (refusal.differences.is_empty() && external.resolution.unknown.may_cause(&refusal.error)) {
                refusal.error = refusal.error.clone().reclassified(UNTIL_KNOWN, Reason::ReferenceNotReady);
            }
        }
        self.findings.lock().seen.insert(object.uid().into(), json!(self.reconcile.status));
        self.describe(&inputs, &external, &view);
        if self.pause.is_none() {
            expected::publish(self.findings, &inputs, &external.context, &view);
            self.assume_applied(&inputs, &external, view);
        }
        Ok(())
    }

    /// A resource that builds on one that has yet to be created cannot exist, whatever the cloud makes of the question.
    async fn view(&mut self, inputs: &Inputs<'_>, external: &mut External) -> Result<View, Exit> {
        let (reconcile, resolution) = (&mut self.reconcile, &external.resolution);
        let used = graph::dependencies(&self.engine.store, &reconcile.object);
        let builds_on_new = resolution.is_complete()
            && (!resolution.unknown.is_empty()
                || used.iter().any(|used| self.findings.lock().will(Action::Create, used)));
        let is_new = builds_on_new && reconcile.status.record.is_none();
        let absent = |reconcile: &mut Reconcile, external: &External, planned: &mut PlannedChange| {
            let rights = observe::right_to_create(inputs, reconcile, external)?;
            // The kind has made no plan, so nothing has checked whom the resource lets in.
            planned.is_incomplete = true;
            Ok(View { found: None, plan: Plan::default(), rights })
        };
        if inputs.naming == Naming::Derived && external_name(reconcile).is_empty() {
            let message = "it cannot be looked for until its references are known";
            let unnamed = Phase::Resolve.problem(Error::waiting(Reason::ReferenceNotReady, Duration::ZERO, message));
            return if is_new { absent(reconcile, external, &mut self.planned) } else { Err(unnamed.into()) };
        }
        let reading = observe::read(inputs, reconcile, external).await;
        let until_known = |error: Error| match external.resolution.unknown.may_cause(&error) {
            true => error.reclassified(UNTIL_KNOWN, Reason::ReferenceNotReady),
            false => error,
        };
        let mut reading = match reading {
            Err(problem) if is_new && Action::after(&problem.error) != Action::Error => {
                return absent(reconcile, external, &mut self.planned);
            }
            reading => reading.map_err(|problem| problem.phase.problem(until_known(problem.error)))?,
        };
        // The kind has planned with a stand-in, so only whether the resource exists can be believed.
        if let Some((path, value)) = external.resolution.filled.guesses.first() {
            if reading.ownership == Ownership::Absent {
                return absent(reconcile, external, &mut self.planned);
            }
            let (field, value) = (path.outside_lists(), with_unknowns_in_words(value));
            let message = format!("its changes cannot be told, because {field} is {value}");
            return Err(Phase::Resolve
                .problem(Error::waiting(Reason::ReferenceNotReady, Duration::ZERO, message))
                .into());
        }
        reading.plan = reading.plan.map_err(until_known);
        note_installation(self.findings, reading.found.as_ref().and_then(|found| found.mark.owner()), external);
        let is_absent = reading.ownership == Ownership::Absent;
        match observe::accept(inputs, reconcile, external, reading) {
            Err(Exit::Problem(Problem { phase: Phase::Create, error }))
                if is_absent && Action::after(&error) == Action::Unknown =>
            {
                self.planned.notes.extend((!builds_on_new).then_some(error.message));
                absent(reconcile, external, &mut self.planned)
            }
            view => view,
        }
    }

    fn describe(&mut self, inputs: &Inputs, external: &External, View { found, plan, rights }: &View) {
        let (reconcile, planned) = (&mut self.reconcile, &mut self.planned);
        let mut not_done: HashSet<&String> =
            external.missing_secrets.iter().chain(plan.refusals.iter().map(|refusal| &refusal.field)).collect();
        for change in plan.changes.iter().filter(|_| *rights != Rights::Create) {
            let obstacle = apply::obstacle(inputs, reconcile, plan, change).filter(|_| *rights != Rights::Watch);
            planned.notes.extend(obstacle.map(|problem| problem.error.message));
            match change.needs.iter().any(|need| not_done.contains(need)) {
                true => {
                    not_done.insert(&change.key);
                    planned.edits.extend(change.differences.iter().cloned().map(Edit::refused));
                }
                false => planned.edits.extend(Edit::of(change)),
            }
        }
        planned.action = match rights {
            Rights::Create => Action::Create,
            Rights::Claim => Action::Adopt,
            Rights::Watch if planned.edits.is_empty() && plan.refusals.is_empty() => Action::None,
            Rights::Watch => Action::Observe,
            Rights::Change if planned.edits.iter().any(|edit| !edit.is_refused) => Action::Update,
            Rights::Change => Action::None,
        };
        if *rights == Rights::Create {
            planned.edits = Edit::of_create(&fields_of_create(external, plan), &plan.changes);
        }
        for refusal in &plan.refusals {
            let is_postponed = Action::after(&refusal.error) == Action::Unknown;
            let edits = refusal.differences.iter().cloned().map(if is_postponed { Edit::new } else { Edit::refused });
            planned.edits.extend(edits.filter(|_| *rights != Rights::Create));
            if *rights != Rights::Watch || refusal.differences.is_empty() {
                reconcile.problems.push(Phase::Update.problem(refusal.error.clone()));
            }
        }
        if *rights == Rights::Watch {
            for edit in &mut planned.edits {
                (edit.is_destructive, edit.harm, edit.widens_access, edit.is_refused) = Default::default();
            }
        }
        if let Some(Availability::Unavailable(error)) = found.as_ref().map(|found| &found.availability) {
            planned.notes.push(error.message.clone());
        }
        planned.notes.extend(plan.remarks.iter().cloned());
        if let Progress::Busy(error) = &plan.progress {
            planned.notes.push(error.message.clone());
        }
    }

    /// Gives the status what others will read in it once the plan has been carried out.
    fn assume_applied(&mut self, inputs: &Inputs, external: &External, View { found, plan, rights }: View) {
        let reconcile = &mut self.reconcile;
        if found.is_none() {
            reconcile.status.record = None;
            reconcile.state.attempt.name = match inputs.naming {
                Naming::Given => reconcile.state.attempt.name.clone(),
                Naming::Derived if !external.resolution.filled.guesses.is_empty() => {
                    unknown(fact_of(inputs, &reconcile.object, "name"))
                }
                Naming::Derived => external.declaration.name(reconcile.object.given_name()),
                Naming::Assigned => unknown(fact_of(inputs, &reconcile.object, "id")),
            };
        }
        let mut facts = found.map_or_else(|| unknown_facts(inputs, &reconcile.object), |found| found.at_provider);
        if let Some(facts) = facts.as_object_mut().filter(|_| !plan.changes.is_empty() && rights != Rights::Watch) {
            facts.extend(plan.expected_facts);
        }
        if !external.context.claimant.observer {
            let uses = non_empty(external.resolution.used.clone());
            reconcile.status.record =
                Some(Record { stage: Stage::Established, uses, ..record::existing_or_new(reconcile, external) });
        }
        let refused = self.planned.edits.iter().filter(|edit| edit.is_refused).map(|edit| edit.difference.clone());
        (reconcile.status.at_provider, reconcile.status.drift) = (Some(facts), non_empty(refused.collect()));
        reconcile.readiness = Some(Readiness::Available);
    }

    async fn delete(&mut self, inputs: &Inputs<'_>) -> Result<(), Exit> {
        let next = match deletion::prepare(inputs, &mut self.reconcile).await? {
            Some(outcome) => Ok(Next::Finish(outcome)),
            None => self.examine(inputs).await,
        };
        let Self { reconcile, planned, findings, pause, .. } = self;
        let takes_over = |successor: &Object| {
            successor.key.namespace == reconcile.object.key.namespace || findings.lock().will(Action::Adopt, successor)
        };
        let outcome = match next {
            Ok(Next::Finish(outcome)) => outcome,
            Ok(Next::AwaitSuccessor(successor)) if takes_over(&successor) => {
                findings.lock().heirs.insert(successor.key.clone());
                Outcome::HandedOver(successor.key.clone())
            }
            Ok(Next::AwaitSuccessor(successor)) => {
                return Err(owners::waiting_for(self.engine, &reconcile.object, &successor).into());
            }
            Ok(Next::Delete(view)) => {
                planned.edits = view.plan.changes.iter().flat_map(Edit::of).collect();
                Outcome::Deleted
            }
            // The cloud still shows the users that the dry run has deleted.
            Err(Exit::Problem(Problem { error, .. }))
                if error.is_from_users && findings.lock().was_used(&reconcile.object) =>
            {
                planned.notes.push(format!("only if what uses it goes first, as planned. For now, {error}"));
                Outcome::Deleted
            }
            Err(exit) => deletion::explain_without_record(reconcile, exit)?,
        };
        if let Outcome::Deleted = outcome {
            planned.action = Action::Delete;
            planned.notes.extend(pause.clone());
        } else if let Some(event) = outcome.event(inputs, reconcile) {
            planned.action = Action::Orphan;
            planned.notes.push(event.message);
        }
        self.engine.set_finalizer(&reconcile.object, reconcile.object.dialect.finalizer(), false).await?;
        Err(Exit::Skip(None))
    }

    async fn examine(&mut self, inputs: &Inputs<'_>) -> Result<Next, Exit> {
        let mut external = deletion::connect(inputs, &mut self.reconcile).await?;
        self.planned.account = Some(external.context.account.clone());
        // Another deletion may be previewed meanwhile, and leave behind something that needs this resource.
        let next = loop {
            external.context.expected_facts = expected::facts(self.findings, &external.context);
            let next = deletion::examine(inputs, &mut self.reconcile, &mut external).await?;
            if external.context.expected_facts == expected::facts(self.findings, &external.context) {
                break next;
            }
        };
        if let Next::Delete(view) = &next {
            expected::publish(self.findings, inputs, &external.context, view);
        }
        // While the installation is not known, the object's own resource seems to be another's.
        if matches!(next, Next::Finish(Outcome::OwnsNothing)) && is_unresolved(&external.context.claimant.owner.mark())
        {
            let reading = observe::read(inputs, &mut self.reconcile, &mut external).await?;
            note_installation(self.findings, reading.found.as_ref().and_then(|found| found.mark.owner()), &external);
        }
        Ok(next)
    }

    async fn report(&mut self, ending: Result<(), Exit>) {
        let (Self { engine, reconcile, planned, pause, .. }, is_applied) = (self, ending.is_ok());
        if let Err(Exit::Problem(problem)) = ending {
            reconcile.problems.insert(0, problem);
        }
        reconcile.problems.iter().for_each(|problem| planned.add_error(&problem.error));
        planned.notes.extend(reconcile.events.iter().filter(|event| event.warning).map(|event| event.message.clone()));
        reconcile.status.external_name = Some(external_name(reconcile).to_owned()).filter(|name| !name.is_empty());
        planned.name = reconcile.status.external_name.clone().filter(|name| !is_unresolved(name));
        // Nothing is written, so the objects that refer to this one go on seeing the status that it has.
        if let Some(why) = pause.take().filter(|_| !reconcile.object.is_terminating()) {
            if planned.action != Action::Observe || reconcile.object.is_paused() {
                planned.pause(why);
            }
            return;
        }

        let (failures, waits): (Vec<_>, Vec<_>) =
            reconcile.problems.drain(..).partition(|problem| Action::after(&problem.error).is_failure());
        let health = match () {
            () if !failures.is_empty() => Health::Stalled(failures),
            () if is_applied => Health::Well,
            () if waits.is_empty() => return,
            () => Health::Progressing(waits),
        };
        let Reconcile { object, status, readiness, .. } = reconcile;
        conditions::set(status, &health, *readiness, object.metadata.generation, engine.clock.time());
        // This cannot conflict, because nothing else writes the object's copy during its preview.
        drop(engine.report_status(object, &json!(status)).await);
    }
}

/// Notes the installation in an owner tag that names an object like this one.
fn note_installation(findings: &Mutex<Findings>, mark: Option<&str>, external: &External) {
    let installation = mark.and_then(|mark| mark.strip_suffix(&external.context.claimant.owner.suffix()));
    findings.lock().installations.extend(installation.map(String::from));
}

/// Without a cluster, an object that is not among the files may well exist. Returns a note on each such reference.
fn ignore_missing_objects(External { resolution, .. }: &mut External) -> Vec<String> {
    let missing = resolution.errors.extract_if(.., |error| error.reason == Reason::ReferenceNotFound);
    let fields = missing.filter_map(|error| error.field).unique();
    let notes = fields.map(|field| format!("{field} leads out of the files, so its value is not compared")).collect();
    if resolution.errors.is_empty() {
        (resolution.blocks_create, resolution.lacks_essentials) = (false, false);
    }
    notes
}

/// The declared fields, with the default tags and with each managed field whose value the kind has worked out.
fn fields_of_create(external: &External, plan: &Plan) -> Value {
    let mut fields = external.resolution.shown();
    for (fact, value) in &plan.expected_facts {
        if plan.managed.contains(fact) && fields[fact].is_null() {
            fields[fact] = value.clone();
        }
    }
    for (key, value) in &external.context.tag_policy.defaults {
        if plan.managed.contains(&format!("tags.{key}")) && fields["tags"][key].is_null() {
            fields["tags"][key] = json!(value);
        }
    }
    fields
}

fn fact_of(inputs: &Inputs, object: &Object, fact: &str) -> String {
    format!("{fact} of {} {}", inputs.kind.descriptor().name, object.key.name)
}

/// A placeholder for each fact of the kind that is a text or a list of texts, and one for all the others.
fn unknown_facts(inputs: &Inputs, object: &Object) -> Value {
    let crd = json!(inputs.kind.crd());
    let facts =
        crd.pointer("/spec/versions/0/schema/openAPIV3Schema/properties/status/properties/atProvider/properties");
    let placeholders = facts.and_then(Value::as_object).into_iter().flatten().filter_map(|(fact, schema)| {
        let placeholder = unknown(fact_of(inputs, object, fact));
        let value = if schema["items"]["type"] == "string" { json!([placeholder]) } else { json!(placeholder) };
        (schema["type"] == "string" || value.is_array()).then(|| (fact.clone(), value))
    });
    let others = (OTHER_FACTS.to_owned(), json!(unknown(fact_of(inputs, object, "a fact"))));
    placeholders.chain([others]).collect::<Map<_, _>>().into()
}
