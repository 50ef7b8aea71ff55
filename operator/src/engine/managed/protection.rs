//! What deletion protection means for the objects around a protected resource.
//!
//! Deleting a whole platform by mistake must not strip a protected cluster of its nodes and network.
//! A kind takes part by reporting `deletionProtection` among its facts.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use windlass_contract::{Error, Goal, Presence};
use windlass_crds::envelope::DeletionPolicy;

use super::record::elapsed;
use super::{Pass, Stop};
use crate::engine::health::Phase;
use crate::engine::object::Object;

/// `kubectl delete` and a prune mark objects one by one, so the protected one may not be marked yet.
const REST_OF_THE_BATCH: Duration = Duration::from_secs(10);

impl Pass<'_> {
    /// Holds a deletion back while a protected object that this one leads to is being deleted too. An object
    /// that keeps its resource stays only to keep what that uses from being deleted.
    pub(super) fn wait_for_protected(&self, keeps: bool) -> Result<(), Stop> {
        let reachable = self.engine.store.reachable(&self.object, |_| true).into_iter().skip(usize::from(!keeps));
        let protected = reachable.map(|(object, _)| object).filter(|object| is_protected(object)).collect_vec();
        let Some(first) = protected.first().filter(|_| self.status.record.is_some()) else { return Ok(()) };
        let is_held = |used| self.engine.store.reachable(used, |_| true).iter().any(|(object, _)| is_protected(object));
        let dependencies = self.doomed_dependencies();
        let doomed = dependencies.iter().filter(|used| !is_held(used)).collect_vec();
        if keeps && doomed.is_empty() {
            return Ok(());
        }
        let name = |object: &Object| self.engine.registry.describe(&object.key);
        let going = doomed.iter().filter(|used| used.is_terminating()).map(|used| name(used)).join(", ");
        let just_deleted = self.object.metadata.deletion_timestamp.iter().any(|time| elapsed(time) < REST_OF_THE_BATCH);

        let error = match protected.iter().find(|object| object.is_terminating()) {
            Some(object) if !(keeps && going.is_empty()) => {
                let remedy = match keeps {
                    true => format!("This one is kept, and uses {going}. To keep those, set their spec.deletionPolicy: Orphan too"),
                    false => "To delete both, lift the protection in the cloud. To keep this one, set spec.deletionPolicy: Orphan".into(),
                };
                let cause = format!("{} has deletion protection and its object is being deleted too", name(object));
                Error::terminal("DeletionProtected", format!("held back, because {cause}. {remedy}"))
            }
            _ if just_deleted => {
                let message = format!("waiting to see what else is being deleted around the protected {}", name(first));
                Error::waiting("InUse", REST_OF_THE_BATCH * 6, message)
            }
            _ => return Ok(()),
        };
        Err(Phase::Delete.problem(error).into())
    }

    /// Others are held back by what this object's status says, so it must notice when the protection is lifted.
    pub(super) async fn refresh_protection(&mut self) -> Result<(), Stop> {
        if !is_protected(&self.object) {
            return Ok(());
        }
        let mut link = self.connect(Goal::Gone).await?;
        let (sighting, _) = self.look(&mut link).await?;
        self.status.at_provider =
            if let Presence::Found(found) = sighting.presence { Some(found.at_provider) } else { None };
        match sighting.plan {
            Err(error) if self.reason_to_keep().is_none() => Err(Phase::Delete.problem(error).into()),
            _ => Ok(()),
        }
    }

    /// The objects that this one uses, and that would take their resources with them.
    pub(super) fn doomed_dependencies(&self) -> Vec<Arc<Object>> {
        let used = self.object.ties.iter().flat_map(|tie| self.engine.store.tied(&self.object, tie));
        let deletes = |used: &Object| used.envelope().is_ok_and(|spec| spec.deletion_policy == DeletionPolicy::Delete);
        let doomed = used.filter(|used| !used.status["record"].is_null() && deletes(used));
        doomed.unique_by(|used| used.key.clone()).collect()
    }
}

fn is_protected(object: &Object) -> bool {
    object.status["atProvider"]["deletionProtection"] == true
}
