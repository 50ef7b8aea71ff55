use windlass_contract::{Claimant, Owner};

use super::*;
use windlass_runtime::KindId;

const SWEEP: Duration = Duration::from_secs(15);

struct Fixture {
    drift: DriftDetector,
    key: Key,
    context: Context,
    now: Instant,
    is_generated: bool,
}

fn tags(pairs: &[(&str, &str)]) -> Tags {
    let owner = (OWNER_TAG, "here/Bucket/web/site");
    pairs.iter().chain([&owner]).map(|(key, value)| (key.to_string(), value.to_string())).collect()
}

impl Fixture {
    fn new(declared: Option<Tags>) -> Self {
        let claimant = Claimant { owner: Owner::new("here", "Bucket", "web", "site"), ..Default::default() };
        let mut context = Context { claimant, ..Default::default() };
        context.tag_policy.ignored.key_prefixes = Some(vec!["aws:".into()]);
        let key = Key::new(KindId::NAMESPACE, "web", "site");
        let fixture = Self { drift: DriftDetector::default(), key, context, now: Instant::now(), is_generated: false };
        fixture.reconcile(declared, true);
        fixture
    }

    fn reconcile(&self, declared: Option<Tags>, has_written: bool) {
        let address = Some(Address { region: String::new(), id: "arn".into(), is_generated: self.is_generated });
        let (resource_ids, tagging) =
            (ResourceIds { address, handles: vec!["site".into()] }, Some((&self.context, declared)));
        self.drift.register(
            &self.key,
            Registration { config: &self.key, resource_ids, tagging, has_written, is_drifted: false },
            self.now,
        );
    }

    fn sweep(&mut self, result: &SweepResult) -> bool {
        self.now += SWEEP;
        self.drift.on_sweep(&self.key, result, &self.context.tag_policy, self.now, SWEEP * 2)
    }

    fn on_event(&self, handle: &str, tags: Option<Tags>) -> bool {
        let audit_event = AuditEvent { time: jiff::Timestamp::now(), author: None };
        let report = Report { handles: vec![handle.into()], tags: tags.map(|tags| ("arn".into(), tags)), audit_event };
        !self.drift.on_event(&report, &self.context.tag_policy).is_empty()
    }
}

fn team() -> Option<Tags> {
    Some([("team".into(), "web".into())].into())
}

#[test]
fn only_tags_that_the_object_manages_count() {
    let foreign = SweepResult::Tagged(tags(&[("team", "web"), ("other", "x")]));
    assert!(!Fixture::new(team()).sweep(&SweepResult::Tagged(tags(&[("team", "web"), ("aws:stack", "x")]))));
    assert!(Fixture::new(team()).sweep(&foreign));
    assert!(!Fixture::new(None).sweep(&foreign));
    assert!(Fixture::new(None).sweep(&SweepResult::Tagged(Tags::new())), "the owner tag has gone");
}

#[test]
fn a_stale_index_costs_one_read_and_drift_that_returns_is_found_again() {
    let (mut fixture, drifted) = (Fixture::new(team()), SweepResult::Tagged(tags(&[("team", "ops")])));
    assert!(fixture.sweep(&drifted));
    fixture.reconcile(team(), true);
    assert!(fixture.sweep(&drifted));
    fixture.reconcile(team(), false);
    assert!(!fixture.sweep(&drifted));
}

#[test]
fn a_new_resource_gets_time_to_show_and_one_that_has_shown_gets_none() {
    let mut fixture = Fixture::new(team());
    assert_eq!([(); 3].map(|()| fixture.sweep(&SweepResult::Missing)), [false, true, false]);
    let mut fixture = Fixture::new(team());
    assert!(!fixture.sweep(&SweepResult::Listed));
    fixture.reconcile(team(), false);
    assert!(fixture.sweep(&SweepResult::Missing));
}

#[test]
fn a_generated_kind_that_the_index_never_lists_causes_no_read() {
    let mut fixture = Fixture { is_generated: true, ..Fixture::new(team()) };
    fixture.reconcile(team(), true);
    assert_eq!([(); 4].map(|()| fixture.sweep(&SweepResult::Missing)), [false; 4]);
    assert!(!fixture.sweep(&SweepResult::Listed));
    assert!(fixture.sweep(&SweepResult::Missing));
}

#[test]
fn an_event_is_news_unless_it_shows_the_declared_tags() {
    let fixture = Fixture::new(team());
    assert!(!fixture.on_event("other", None) && !fixture.on_event("site", Some(tags(&[("team", "web")]))));
    assert_eq!(fixture.drift.take_audit_events(&fixture.key), None);
    assert!((0..100).all(|_| fixture.on_event("site", Some(tags(&[("team", "ops")])))));
    assert_eq!(fixture.drift.take_audit_events(&fixture.key).unwrap().len(), attribution::MOST_AUDIT_EVENTS);
    fixture.drift.forget(&fixture.key);
    assert!(!fixture.on_event("site", None) && fixture.drift.0.lock().by_handle.is_empty());
}
