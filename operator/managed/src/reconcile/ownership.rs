//! Decides from a read of the cloud whose the resource is. Every write depends on this one pure function.

use std::time::Duration;

use tokio::time::Instant;
use windlass_contract::{Claimant, Error, Goal, Mark, Naming, Presence, Reason, Settling, Verdict};
use windlass_crds::status::{Record, Stage};

/// The reads that miss a resource with a name of its own must span this long.
const CONFIRMING_NAMED: Duration = Duration::from_secs(5);
const FEWEST_READS: u32 = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ownership {
    /// There is no such resource, and that can be believed.
    Absent,
    /// A create may yet show, so this read decides nothing.
    Unsettled,
    /// A resource that was there does not show. Further reads have to confirm that.
    Missing,
    /// The cloud's create has not ended, or a person has to say what it has made. The record must be kept.
    Undecided(Error),
    /// The create has left nothing.
    CreateFailed(Error),
    Ours,
    Adoptable,
    /// The name stands for something that this object may not touch.
    Foreign(Error),
}

/// How long "absent" is doubted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timeouts {
    /// After a create whose result no read has shown.
    pub unseen: Duration,
    /// From the first read that has shown it.
    pub seen: Duration,
    /// From the first read that misses it.
    pub missing: Duration,
}

impl Timeouts {
    /// The cloud refuses or ignores a second create of one name, so that may be sent early. A second resource
    /// with an assigned id, or an object that is let go, cannot be taken back, so those wait the whole `window`.
    pub fn new(kind: Settling, naming: Naming, goal: Goal, window: Duration) -> Self {
        if naming == Naming::Assigned {
            return Self { unseen: window, seen: window, missing: window / 10 };
        }
        let unseen = if goal == Goal::Gone { window } else { kind.unseen.min(window) };
        Self { unseen, seen: kind.seen.min(window), missing: CONFIRMING_NAMED.min(window / 10) }
    }
}

/// Counts the reads in a row that say the same, because one of them may be stale.
#[derive(Clone, Copy, Default)]
pub struct Streak {
    reads: u32,
    /// When the first and the last of them were sent.
    span: Option<(Instant, Instant)>,
}

impl Streak {
    /// A read that does not agree ends the streak.
    pub fn after(self, agrees: bool, sent: Instant) -> Self {
        if !agrees {
            return Self::default();
        }
        Self { reads: self.reads.saturating_add(1), span: Some((self.span.map_or(sent, |span| span.0), sent)) }
    }

    pub fn has_begun(&self) -> bool {
        self.reads > 0
    }

    pub fn has_lasted(&self, time: Duration) -> bool {
        self.reads >= FEWEST_READS && self.span.is_some_and(|(first, last)| last - first >= time)
    }
}

pub struct Evidence<'a, AtProvider> {
    /// Such as `Bucket site`.
    pub resource: &'a str,
    pub presence: &'a Presence<AtProvider>,
    pub claimant: &'a Claimant,
    pub record: Option<&'a Record>,
    /// The time since the create, or since its result first showed, unless this object has deleted its result.
    pub since_create: Option<Duration>,
    /// The reads that have missed the resource, this one included. `None` if it would be no surprise that the resource is absent.
    pub absence: Option<Streak>,
    pub timeouts: Timeouts,
}

pub fn ownership<AtProvider>(evidence: &Evidence<AtProvider>) -> Ownership {
    let Evidence { resource, presence, claimant, record, since_create, absence, timeouts } = evidence;
    let stage = record.map(|record| record.stage);
    let within = |limit| since_create.is_some_and(|elapsed| elapsed < limit);
    let awaited = stage == Some(Stage::Requested) && within(timeouts.unseen);
    let fresh = matches!(stage, Some(Stage::Configuring | Stage::Established)) && within(timeouts.seen);

    let found = match presence {
        Presence::Found(found) => found,
        Presence::Pending(error) => return Ownership::Undecided(error.clone()),
        Presence::Unconfirmed(cause) => return Ownership::Undecided(Error::terminal(Reason::Unconfirmed, cause)),
        Presence::CreateFailed(error) => return Ownership::CreateFailed(error.clone()),
        _ if awaited => return Ownership::Unsettled,
        _ if fresh || absence.is_some_and(|absence| !absence.has_lasted(timeouts.missing)) => {
            return Ownership::Missing;
        }
        Presence::Absent => return Ownership::Absent,
        Presence::Taken(message) => return Ownership::Foreign(Error::terminal(Reason::NameTaken, message)),
    };
    let recorded = match found.mark {
        Mark::Dropped => stage == Some(Stage::Requested),
        Mark::Unproven => false,
        _ => found.id.is_some() && record.is_some_and(|record| record.id == found.id),
    };
    match claimant.judge(resource, found.mark.owner(), recorded) {
        Verdict::Ours => Ownership::Ours,
        Verdict::Adoptable => Ownership::Adoptable,
        // The tags of a new resource can show later than the resource does.
        Verdict::Refused(_) if matches!(found.mark, Mark::Missing | Mark::Unproven) && (awaited || fresh) => {
            Ownership::Unsettled
        }
        Verdict::Refused(error) => Ownership::Foreign(error),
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

    const WINDOW: Duration = Duration::from_secs(300);

    fn timeouts(naming: Naming, goal: Goal) -> Timeouts {
        Timeouts::new(Settling::USUAL, naming, goal, WINDOW)
    }

    fn judged(presence: Presence<()>, record: Option<(Stage, Option<&str>)>, seconds_since_create: u64) -> String {
        judged_with(timeouts(Naming::Given, Goal::Exist), None, presence, record, seconds_since_create)
    }

    fn judged_with(
        timeouts: Timeouts,
        absence: Option<Streak>,
        presence: Presence<()>,
        record: Option<(Stage, Option<&str>)>,
        seconds_since_create: u64,
    ) -> String {
        let record = record.map(|(stage, id)| Record { stage, id: id.map(Into::into), ..Default::default() });
        let ownership = ownership(&Evidence {
            resource: "it",
            presence: &presence,
            claimant: &Claimant { owner: Owner::new("here", "Bucket", "web", "site"), ..Default::default() },
            record: record.as_ref(),
            since_create: Some(Duration::from_secs(seconds_since_create)),
            absence,
            timeouts,
        });
        match ownership {
            Ownership::Foreign(error) => error.reason.to_string(),
            other => format!("{other:?}"),
        }
    }

    #[test]
    fn absence_is_believed_only_after_the_settling_time() {
        assert_eq!(judged(Presence::Absent, None, 0), "Absent");
        assert_eq!(judged(Presence::Absent, Some((Stage::Requested, None)), 29), "Unsettled");
        assert_eq!(judged(Presence::Absent, Some((Stage::Requested, None)), 30), "Absent");
        assert_eq!(judged(Presence::Absent, Some((Stage::Established, None)), 4), "Missing");
        assert_eq!(judged(Presence::Absent, Some((Stage::Established, None)), 5), "Absent");
    }

    #[test]
    fn what_cannot_be_taken_back_waits_five_minutes_after_a_create() {
        let absent =
            |timeouts, stage, id, seconds| judged_with(timeouts, None, Presence::Absent, Some((stage, id)), seconds);
        let assigned = timeouts(Naming::Assigned, Goal::Exist);
        for (timeouts, id) in [(assigned, None), (assigned, Some("vpc-1")), (timeouts(Naming::Given, Goal::Gone), None)]
        {
            assert_eq!(
                [299, 300].map(|seconds| absent(timeouts, Stage::Requested, id, seconds)),
                ["Unsettled", "Absent"]
            );
        }
        assert_eq!(
            [299, 300].map(|seconds| absent(assigned, Stage::Established, None, seconds)),
            ["Missing", "Absent"]
        );
    }

    #[test]
    fn a_known_resource_is_gone_only_after_three_reads_in_a_row_that_span_some_time() {
        let start = Instant::now();
        let after = |naming, reads: &[(u64, bool)]| {
            let absence = reads.iter().fold(Streak::default(), |absence, &(second, shows)| {
                absence.after(!shows, start + Duration::from_secs(second))
            });
            let record = Some((Stage::Established, Some("1")));
            judged_with(timeouts(naming, Goal::Exist), Some(absence), Presence::Absent, record, 9999)
        };
        assert_eq!(after(Naming::Assigned, &[(0, false), (600, false)]), "Missing");
        assert_eq!(after(Naming::Assigned, &[(0, false), (1, false), (29, false)]), "Missing");
        assert_eq!(after(Naming::Assigned, &[(0, false), (1, true), (30, false), (60, false)]), "Missing");
        assert_eq!(after(Naming::Assigned, &[(0, false), (1, false), (30, false)]), "Absent");
        assert_eq!(after(Naming::Given, &[(0, false), (1, false), (4, false)]), "Missing");
        assert_eq!(after(Naming::Given, &[(0, false), (1, false), (5, false)]), "Absent");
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
        assert_eq!(judged(found(Some("1"), Mark::Unproven), recorded(Some("1")), 99), "NotOwned");
        assert_eq!(judged(found(Some("1"), Mark::Owner("other".into())), recorded(Some("1")), 0), "OwnedByAnother");
    }
}
