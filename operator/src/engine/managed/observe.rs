//! Looks at the cloud, and brings the record up to date with what it shows.

use std::sync::Arc;

use serde_json::Value;
use windlass_contract::{Error, Found, Naming, Presence, Sighting, short_hash};
use windlass_crds::envelope::ManagementAction;
use windlass_crds::envelope::annotation::ADOPT_FROM;
use windlass_crds::status::Stage;

use super::stance::{ANSWERED, Evidence, Stance, stance};
use super::{Link, Pass, Plan, Stop};
use crate::engine::health::{Phase, Readiness};
use crate::engine::object::{Object, Use};

/// What one look at the cloud showed, and what may be done about it.
pub struct View {
    pub found: Option<Found<Value>>,
    pub plan: Plan,
    pub rights: Rights,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rights {
    /// Differences are reported and left.
    Watch,
    /// Only the create may be sent: what it returns has yet to be checked.
    Create,
    /// Only the owner tag may be written.
    Claim,
    Change,
}

impl Pass<'_> {
    pub(super) async fn observe(&mut self, link: &mut Link) -> Result<View, Stop> {
        let began = jiff::Timestamp::now();
        let (sighting, stance) = self.look(link).await?;
        self.take_in(link, sighting, stance, began)
    }

    pub(super) fn take_in(
        &mut self,
        link: &Link,
        Sighting { presence, plan }: Sighting,
        stance: Stance,
        began: jiff::Timestamp,
    ) -> Result<View, Stop> {
        self.check_derived_name(&stance)?;
        let found = if let Presence::Found(found) = presence { Some(found) } else { None };
        let rights = match link.context.claimant.observer && found.is_some() {
            true => Ok(Rights::Watch),
            false => self.rights(link, stance, found.as_ref()),
        };
        // Facts about a resource that is not this object's must not reach what refers to the object.
        let shown = found.as_ref().filter(|_| matches!(rights, Ok(Rights::Watch | Rights::Change)));
        self.status.at_provider = shown.map(|found| found.at_provider.clone());
        self.status.drift.take_if(|_| shown.is_none());
        self.readiness = match (&rights, self.stage()) {
            (Ok(Rights::Create), _) | (_, Some(Stage::Requested | Stage::Configuring)) => Some(Readiness::Creating),
            _ if shown.is_none() => Some(Readiness::Unavailable),
            _ => None,
        };

        let rights = rights?;
        let plan =
            plan.map_err(|error| if rights == Rights::Create { Phase::Create } else { Phase::Update }.problem(error))?;
        self.announce_confirmed(&plan);
        if plan.changes.is_empty() {
            self.memory.inquiry.found_clean(began);
        }
        self.review_operation(link, &plan);
        Ok(View { found, plan, rights })
    }

    pub(super) async fn look(&mut self, link: &mut Link) -> Result<(Sighting, Stance), Stop> {
        self.begin_reading(link);
        link.context.memory = self.memory_for(link);
        link.context.name = self.external_name().into();
        // The name is that of the last resource, if there was one, so that its successor gets a token of its own.
        link.context.token = short_hash(&[self.object.uid(), &link.context.name, &link.digest], 32);
        // Taken before the read: an answer is only as fresh as its question.
        let since_create = self.since_create().filter(|_| !self.memory.ledger.deleted);
        let mut sighting = link
            .declaration
            .look(link.session.as_ref(), &link.context)
            .await
            .map_err(|error| Phase::Observe.problem(error))?;
        self.engine.metrics.observed(&self.object.key);
        sighting.plan.iter_mut().for_each(|plan| plan.withhold(&link.resolution.unresolved));
        if let (Naming::Assigned, Presence::Found(Found { id: Some(id), .. })) =
            (self.kind.naming(), &sighting.presence)
        {
            self.name = id.clone();
        }
        let stance = stance(&Evidence {
            resource: &self.resource(),
            presence: &sighting.presence,
            claimant: &link.context.claimant,
            record: self.status.record.as_ref(),
            since_create,
            settling: self.kind.settling(),
        });
        Ok((sighting, stance))
    }

    /// A derived name moves with a reference, as when a zone is made again. It may, once the old resource is gone.
    fn check_derived_name(&mut self, stance: &Stance) -> Result<(), Stop> {
        let recorded = self.external_name().to_owned();
        if self.kind.naming() != Naming::Derived || recorded == self.name {
            return Ok(());
        }
        Err(match stance {
            Stance::Unsettled => self.unsettled(Phase::Observe),
            Stance::Absent => {
                self.record_absent();
                Stop::Superseded
            }
            _ => {
                let source = "the fields or the annotation that name it";
                Phase::Connect.problem(self.identity_changed("name", &recorded, &self.name, source)).into()
            }
        })
    }

    pub(super) fn unsettled(&self, phase: Phase) -> Stop {
        let message = format!("waiting to see whether the create of {} took effect", self.resource());
        phase.problem(Error::waiting("Settling", self.kind.settling().unseen * (ANSWERED + 1), message)).into()
    }

    fn rights(&mut self, link: &Link, stance: Stance, found: Option<&Found<Value>>) -> Result<Rights, Stop> {
        let may_update = self.envelope.permits(ManagementAction::Update);
        match stance {
            Stance::Unsettled => Err(self.unsettled(Phase::Create)),
            Stance::Absent => self.right_to_create(link),
            Stance::Ours => {
                self.record_found(link, found.and_then(|found| found.id.clone()));
                // A resource's first settings are part of its creation.
                Ok(if may_update || self.stage() == Some(Stage::Configuring) { Rights::Change } else { Rights::Watch })
            }
            Stance::Adoptable => {
                self.refuse_tug_of_war(link, found.and_then(|found| found.mark.owner()))?;
                // Any other record was about another resource, or from before another owner had this one.
                self.status.record.take_if(|record| record.stage != Stage::Adopting);
                Ok(Rights::Claim)
            }
            Stance::Foreign(error) => {
                match error.reason {
                    _ if link.context.claimant.observer => {}
                    "OwnedByAnother" => self.stand_down(),
                    "NameTaken" => self.record_absent(),
                    _ if matches!(self.stage(), Some(Stage::Requested | Stage::Adopting)) => self.forget_intent(),
                    _ => {}
                }
                Err(Phase::Observe.problem(error).into())
            }
        }
    }

    /// Two objects that name each other in `adopt-from` would swap the tag for ever, so its holder keeps it.
    fn refuse_tug_of_war(&self, link: &Link, mark: Option<&str>) -> Result<(), Stop> {
        let holds_it = |rival: &&Arc<Object>| Some(&*self.owner(&rival.key).mark()) == mark && adopts_from(rival, link);
        let rivals = self.rivals(link);
        let Some(holder) = rivals.iter().find(holds_it) else { return Ok(()) };
        let holder = self.engine.registry.describe(&holder.key);
        let message = format!("this object and {holder} name each other in {ADOPT_FROM}. Remove it from {holder}");
        Err(Phase::Observe.problem(Error::terminal("OwnedByAnother", message)).into())
    }

    /// The live objects that name the same resource.
    pub(super) fn rivals(&self, link: &Link) -> Vec<Arc<Object>> {
        let kind = self.engine.registry[self.object.key.kind].resource.kind.clone();
        let mut rivals = self.engine.store.users(&Use::ExternalName { kind, name: link.context.name.clone() });
        rivals.extend(self.engine.store.users(&Use::Adoption(link.context.claimant.owner.mark())));
        rivals.retain(|rival| !rival.is_terminating() && rival.region() == link.context.region);
        rivals
    }

    pub(super) fn right_to_create(&mut self, link: &Link) -> Result<Rights, Stop> {
        if !link.context.claimant.observer {
            self.record_absent();
        }
        if link.context.claimant.observer || !self.envelope.permits(ManagementAction::Create) {
            let remedy = match self.engine.options.observe_only {
                true => "Windlass runs with --observe-only, so it creates nothing",
                false => "Correct the name and region, or add Create to spec.managementPolicies",
            };
            let message = format!("{} does not exist. {remedy}", self.resource());
            return Err(Phase::Observe.problem(Error::terminal("NotFound", message)).into());
        }
        if self.is_pinned() {
            let message = format!(
                "{} does not exist, and the cloud picks the id of a new one. \
                 Correct the annotation crossplane.io/external-name, or remove it to create one",
                self.resource()
            );
            return Err(Phase::Observe.problem(Error::terminal("NotFound", message)).into());
        }
        self.wait_before_create(link).map(|()| Rights::Create)
    }
}

/// Whether `rival` asks to take over from the object that the link is for.
pub fn adopts_from(rival: &Object, link: &Link) -> bool {
    rival.annotation(ADOPT_FROM).map(str::trim) == Some(&link.context.claimant.owner.mark())
}
