//! What happens when a managed resource's object is deleted.

use std::sync::Arc;

use itertools::Itertools;
use windlass_contract::{Availability, Class, Error, Goal, Naming, Presence};
use windlass_crds::envelope::{AdoptionPolicy, DeletionPolicy, ManagementAction};

use super::observe::{Rights, View, adopts_from};
use super::stance::Stance;
use super::{Link, Pass, Plan, ROUNDS, Stop};
use crate::engine::api::Crd;
use crate::engine::events::Event;
use crate::engine::health::{Phase, Problem, Readiness, in_use};
use crate::engine::object::Object;

const UNINSTALLED: &str = "its CRD is being removed";

/// How an object parts with its resource.
pub enum Parting {
    Deleted,
    /// In a rehearsal: this plan would delete it.
    Foreseen(Box<Plan>),
    Kept(String),
    OwnsNothing,
}

impl Pass<'_> {
    pub(super) async fn delete(&mut self) -> Result<(), Stop> {
        self.readiness = Some(Readiness::Deleting);
        let event = match self.part().await? {
            Parting::Deleted => Some(Event::normal("DeletedExternalResource", format!("deleted {}", self.resource()))),
            Parting::Kept(why) if self.memory.ledger.deleted => Some(Event::warning(
                "OrphanedExternalResource",
                format!("stopped deleting {} part of the way, because {why}", self.resource()),
            )),
            Parting::Kept(why) if self.status.record.is_some() => Some(self.orphaned(&why)),
            Parting::Kept(_) | Parting::OwnsNothing | Parting::Foreseen(_) => None,
        };
        self.engine.api.set_finalizer(&self.object, self.object.dialect.finalizer(), false).await?;
        self.engine.publish(&self.object, event).await;
        Err(Stop::Released)
    }

    pub(super) fn orphaned(&self, why: &str) -> Event {
        let kept = format!("kept {}, because {why}", self.resource());
        match self.doomed_dependencies().iter().map(|used| self.engine.registry.describe(&used.key)).join(", ") {
            // As a rule the CRDs of what it uses are going too, and then those resources are kept as well.
            doomed if doomed.is_empty() || why == UNINSTALLED => Event::normal("OrphanedExternalResource", kept),
            doomed => Event::warning(
                "OrphanedExternalResource",
                format!(
                    "{kept}. It uses {doomed}, whose deletionPolicy is Delete. Set that to Orphan too, or it will break"
                ),
            ),
        }
    }

    pub(super) async fn part(&mut self) -> Result<Parting, Stop> {
        match self.engine.api.crd(self.object.key.kind).await? {
            Crd::Served => {}
            Crd::Foreign => return Err(Stop::Released),
            // Kubernetes deletes every object of a CRD that is removed, which nobody means for their data.
            Crd::Absent | Crd::BeingRemoved => return Ok(Parting::Kept(UNINSTALLED.into())),
        }
        let reason_to_keep = self.reason_to_keep();
        if let Err(wait) = self.wait_for_users().and_then(|()| self.wait_for_protected(reason_to_keep.is_some())) {
            self.refresh_protection().await?;
            return Err(wait);
        }
        if let Some(why) = reason_to_keep {
            return Ok(Parting::Kept(why));
        }
        // A refused create can leave parts behind, so a read that may yet succeed is worth the wait.
        let may_own = |Problem { phase, error }: &Problem| {
            *phase == Phase::Delete || (*phase == Phase::Observe && error.class == Class::Retryable)
        };
        match self.destroy().await {
            // With no record there was never a create or a claim, so broken credentials must not trap the object.
            Err(Stop::Problem(problem)) if self.status.record.is_none() && !may_own(&problem) => {
                Ok(Parting::OwnsNothing)
            }
            parting => parting,
        }
    }

    fn wait_for_users(&self) -> Result<(), Stop> {
        let store = &self.engine.store;
        let mut users = store.dependents(&self.object.key);
        // Objects that use each other, and are all being deleted, would wait for ever.
        users.retain(|user| {
            !(user.is_terminating() && store.path(&self.object, &user.key, |_| true).is_some() && !self.outlasts(user))
        });
        if users.is_empty() {
            return Ok(());
        }
        let users = users.iter().map(|user| user.key.clone()).collect_vec();
        Err(in_use(&self.engine.registry, &users, "no longer refer to it").into())
    }

    /// Whether the user could not have been made without this object, and so cannot be left without it.
    fn outlasts(&self, user: &Arc<Object>) -> bool {
        let needs =
            |from, to: &Object| self.engine.store.path(from, &to.key, |tie| !tie.late && !tie.mention).is_some();
        needs(user, &self.object) && !needs(&self.object, user)
    }

    /// None of these needs credentials.
    pub(super) fn reason_to_keep(&self) -> Option<String> {
        if self.envelope.deletion_policy == DeletionPolicy::Orphan {
            return Some("spec.deletionPolicy is Orphan".into());
        }
        if !self.envelope.permits(ManagementAction::Delete) {
            return Some("spec.managementPolicies does not include Delete".into());
        }
        let recorded = self.status.record.iter().map(|record| &record.provider_config);
        let mut configs = [&self.envelope.provider_config_ref.name].into_iter().chain(recorded);
        let forbids = |name: &&String| self.config(name).is_ok_and(|(_, facts)| facts.allow.deletion == Some(false));
        configs.find(forbids).map(|name| format!("ProviderConfig {name} does not allow deletion"))
    }

    async fn destroy(&mut self) -> Result<Parting, Stop> {
        if self.engine.options.observe_only {
            let message = "Windlass runs with --observe-only, so it deletes nothing. \
                Restart it without, or set spec.deletionPolicy: Orphan";
            return Err(Phase::Connect.problem(Error::terminal("ObserveOnly", message)).into());
        }
        let mut link = self.connect_for_deletion().await?;
        for round in 1..=ROUNDS {
            let (sighting, stance) = self.look(&mut link).await?;
            let found = if let Presence::Found(found) = sighting.presence { Some(found) } else { None };
            match stance {
                Stance::Unsettled => return Err(self.unsettled(Phase::Delete)),
                Stance::Adoptable | Stance::Foreign(_) => return Ok(Parting::OwnsNothing),
                Stance::Ours => self.record_found(&link, found.as_ref().and_then(|found| found.id.clone())),
                Stance::Absent => {}
            }
            if let Some(heir) = self.heir(&link, found.as_ref().map(|found| found.mark.owner())) {
                return Ok(Parting::Kept(format!("{heir} is adopting it")));
            }
            let plan = sighting.plan.map_err(|error| Phase::Delete.problem(error))?;
            if plan.changes.is_empty() {
                return Ok(if self.memory.ledger.deleted { Parting::Deleted } else { Parting::OwnsNothing });
            }
            if self.engine.rehearsal.is_some() {
                return Ok(Parting::Foreseen(plan.into()));
            }
            let (view, is_repeat) = (View { found, plan, rights: Rights::Change }, self.memory.ledger.deleted);
            if round == ROUNDS || !self.apply(&link, &view).await? {
                self.collect_obstacles(&view);
                break;
            }
            // The next read shows the new attempt, and no longer why the last one failed.
            if let Some(Availability::Unavailable(error)) = view.found.map(|found| found.availability)
                && is_repeat
                && error.class == Class::Terminal
            {
                self.events.push(Event::warning("CannotDeleteExternalResource", error.message));
            }
        }
        Err(self.problems.pop().map_or(Stop::Superseded, Stop::Problem))
    }

    /// If the object's ProviderConfig no longer leads to the resource, the recorded one may.
    async fn connect_for_deletion(&mut self) -> Result<Link, Stop> {
        let recorded = self.status.record.as_ref().map(|record| record.provider_config.clone());
        match (self.connect(Goal::Gone).await, recorded) {
            (Err(Stop::Problem(_)), Some(config)) if config != self.envelope.provider_config_ref.name => {
                self.connect_through(&config, Goal::Gone).await
            }
            (Ok(_), None) if self.kind.naming() == Naming::Derived && self.name.is_empty() => {
                Err(Phase::Initialize.problem(Error::terminal("InvalidName", "it never had a name")).into())
            }
            (Ok(link), None) => {
                // A name that was never valid must not be sent to the cloud, where it could mean something else.
                link.validate()?;
                Ok(link)
            }
            (linked, _) => linked,
        }
    }

    /// A live object that is set to take the resource over. `mark` is `None` if the resource is absent.
    fn heir(&self, link: &Link, mark: Option<Option<&str>>) -> Option<String> {
        let unmarked = mark?.is_none();
        let adopts_unowned =
            |rival: &Object| rival.envelope().is_ok_and(|spec| spec.adoption_policy == AdoptionPolicy::IfUnowned);
        let heir = self
            .rivals(link)
            .into_iter()
            .find(|rival| adopts_from(rival, link) || (unmarked && adopts_unowned(rival)))?;
        Some(self.engine.registry.describe(&heir.key))
    }
}
