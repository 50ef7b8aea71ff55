//! Decides what a read of the cloud entitles an object to. Every write hangs on this one pure function.

use std::time::Duration;

use windlass_contract::{Claimant, Error, Mark, Presence, Settling, Verdict};
use windlass_crds::status::{Record, Stage};

/// A create that was answered with an id did happen, so its result is awaited this many times as long.
pub const ANSWERED: u32 = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stance {
    /// There is no such resource, and that can be believed.
    Absent,
    /// A create may yet show, so this read decides nothing.
    Unsettled,
    Ours,
    Adoptable,
    /// The name stands for something that this object may not touch.
    Foreign(Error),
}

pub struct Evidence<'a, AtProvider> {
    /// Such as `Bucket site`.
    pub resource: &'a str,
    pub presence: &'a Presence<AtProvider>,
    pub claimant: &'a Claimant,
    pub record: Option<&'a Record>,
    /// The time since the create, or since its result first showed, unless this object has deleted its result.
    pub since_create: Option<Duration>,
    pub settling: Settling,
}

pub fn stance<AtProvider>(evidence: &Evidence<AtProvider>) -> Stance {
    let Evidence { resource, presence, claimant, record, since_create, settling } = evidence;
    let stage = record.map(|record| record.stage);
    let within = |limit| since_create.is_some_and(|elapsed| elapsed < limit);
    let answered = record.is_some_and(|record| record.id.is_some());
    let awaited = stage == Some(Stage::Requested) && within(settling.unseen * if answered { ANSWERED } else { 1 });
    let fresh = matches!(stage, Some(Stage::Configuring | Stage::Established)) && within(settling.seen);

    let found = match presence {
        Presence::Found(found) => found,
        _ if awaited || fresh => return Stance::Unsettled,
        Presence::Absent => return Stance::Absent,
        Presence::Taken(message) => return Stance::Foreign(Error::terminal("NameTaken", message)),
    };
    let recorded = match found.mark {
        Mark::Dropped => stage == Some(Stage::Requested),
        _ => found.id.is_some() && record.is_some_and(|record| record.id == found.id),
    };
    match claimant.judge(resource, found.mark.owner(), recorded) {
        Verdict::Ours => Stance::Ours,
        Verdict::Adoptable => Stance::Adoptable,
        // The tags of a new resource can show later than the resource does.
        Verdict::Refused(_) if found.mark == Mark::Missing && (awaited || fresh) => Stance::Unsettled,
        Verdict::Refused(error) => Stance::Foreign(error),
    }
}

#[cfg(test)]
mod tests {
    use windlass_contract::{Availability, Found, Owner};

    use super::*;

    const OURS: &str = "here/Bucket/web/site";

    fn found(id: Option<&str>, mark: Mark) -> Presence<()> {
        let availability = Availability::Available;
        Presence::Found(Found {
            id: id.map(Into::into),
            mark,
            availability,
            at_provider: (),
            connection: Default::default(),
        })
    }

    fn judged(presence: Presence<()>, record: Option<(Stage, Option<&str>)>, seconds_since_create: u64) -> String {
        let record = record.map(|(stage, id)| Record { stage, id: id.map(Into::into), ..Default::default() });
        let stance = stance(&Evidence {
            resource: "it",
            presence: &presence,
            claimant: &Claimant { owner: Owner::new("here", "Bucket", "web", "site"), ..Default::default() },
            record: record.as_ref(),
            since_create: Some(Duration::from_secs(seconds_since_create)),
            settling: Settling::USUAL,
        });
        match stance {
            Stance::Foreign(error) => error.reason.into(),
            other => format!("{other:?}"),
        }
    }

    #[test]
    fn absence_is_believed_only_after_the_settling_time() {
        assert_eq!(judged(Presence::Absent, None, 0), "Absent");
        assert_eq!(judged(Presence::Absent, Some((Stage::Requested, None)), 29), "Unsettled");
        assert_eq!(judged(Presence::Absent, Some((Stage::Requested, None)), 30), "Absent");
        assert_eq!(judged(Presence::Absent, Some((Stage::Requested, Some("vpc-1"))), 149), "Unsettled");
        assert_eq!(judged(Presence::Absent, Some((Stage::Requested, Some("vpc-1"))), 150), "Absent");
        assert_eq!(judged(Presence::Absent, Some((Stage::Established, None)), 4), "Unsettled");
        assert_eq!(judged(Presence::Absent, Some((Stage::Established, None)), 5), "Absent");
    }

    #[test]
    fn a_marked_result_is_used_at_once() {
        assert_eq!(judged(found(None, Mark::Owner(OURS.into())), Some((Stage::Requested, None)), 0), "Ours");
    }

    #[test]
    fn an_intent_to_create_does_not_make_an_unmarked_resource_ours() {
        let unmarked = || found(Some("1"), Mark::Missing);
        assert_eq!(judged(unmarked(), Some((Stage::Requested, None)), 1), "Unsettled");
        assert_eq!(judged(unmarked(), Some((Stage::Requested, None)), 30), "NotOwned");
        assert_eq!(judged(found(Some("1"), Mark::Dropped), Some((Stage::Requested, None)), 99), "Ours");
        assert_eq!(judged(found(Some("1"), Mark::Dropped), None, 1), "NotOwned");
    }

    #[test]
    fn a_missing_tag_is_drift_only_on_the_very_resource_recorded() {
        let recorded = |id| Some((Stage::Established, id));
        assert_eq!(judged(found(Some("1"), Mark::Missing), recorded(Some("1")), 99), "Ours");
        assert_eq!(judged(found(Some("2"), Mark::Missing), recorded(Some("1")), 99), "NotOwned");
        assert_eq!(judged(found(None, Mark::Missing), recorded(None), 99), "NotOwned");
        assert_eq!(judged(found(Some("1"), Mark::Owner("other".into())), recorded(Some("1")), 0), "OwnedByAnother");
    }
}
