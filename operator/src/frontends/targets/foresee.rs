//! A binding's pass in a rehearsal: which targets would come and go, once every wait is over.

use windlass_aws::survey::Survey;
use windlass_aws::targets::{Address, TargetGroup};
use windlass_contract::Difference;
use windlass_contract::references::is_unresolved;

use super::Pass;
use super::wanted::Wanted;
use crate::engine::health::Readiness;
use crate::engine::rehearsal::{Action, Edit, Rehearsal};
use crate::frontends::Stop;

impl Pass<'_> {
    pub(super) async fn foresee(
        &mut self,
        rehearsal: &Rehearsal,
        survey: &Survey,
        group: &TargetGroup,
        wanted: &Wanted,
    ) -> Result<(), Stop> {
        self.readiness.get_or_insert(Readiness::Available);
        if self.reader.targets.are_hidden {
            return Ok(());
        }
        if self.memory.read.is_none() && !is_unresolved(&group.arn) {
            self.read(survey, group).await?;
        }
        let surplus = self.memory.roster.surplus(wanted, Default::default(), std::time::Instant::now());
        let leaving: Vec<_> =
            surplus.into_iter().map(|(target, _)| target).filter(|target| self.is_own(target)).collect();
        self.leave_forecast(rehearsal, &self.memory.roster.missing(wanted), &leaving);
        Ok(())
    }

    pub(super) fn leave_forecast(&self, rehearsal: &Rehearsal, coming: &[Address], leaving: &[Address]) {
        let edit = |target: &Address, comes: bool| {
            let word = |is_so: bool| is_so.then(|| "registered".into());
            Edit::new(Difference { field: format!("targets.{target}"), actual: word(!comes), desired: word(comes) })
        };
        rehearsal.amend(&self.binding, |forecast| {
            let edits =
                coming.iter().map(|target| edit(target, true)).chain(leaving.iter().map(|target| edit(target, false)));
            forecast.edits = edits.collect();
            forecast.action = match self.reader.engine.options.observe_only {
                _ if forecast.edits.is_empty() => Action::None,
                true => Action::Observe,
                false => Action::Update,
            };
        });
    }
}
