use windlass_contract::{Claimant, Owner};

use super::*;
use crate::engine::registry::KindId;

const SWEEP: Duration = Duration::from_secs(15);

struct Bench {
    lookout: Lookout,
    key: Key,
    context: Context,
    now: Instant,
}

fn tags(pairs: &[(&str, &str)]) -> Tags {
    let owner = (OWNER_TAG, "here/Bucket/web/site");
    pairs.iter().chain([&owner]).map(|(key, value)| (key.to_string(), value.to_string())).collect()
}

impl Bench {
    fn new(declared: Option<Tags>) -> Self {
        let claimant = Claimant { owner: Owner::new("here", "Bucket", "web", "site"), ..Default::default() };
        let mut context = Context { claimant, ..Default::default() };
        context.tag_policy.ignored.key_prefixes = Some(vec!["aws:".into()]);
        let key = Key::new(KindId::NAMESPACE, "web", "site");
        let bench = Self { lookout: Lookout::default(), key, context, now: Instant::now() };
        bench.pass(declared, true);
        bench
    }

    fn pass(&self, declared: Option<Tags>, has_written: bool) {
        let address = Some(Address { region: String::new(), id: "arn".into() });
        let (trace, tagging) = (Trace { address, handles: vec!["site".into()] }, Some((&self.context, declared)));
        self.lookout.post(
            &self.key,
            Posting { config: &self.key, trace, tagging, has_written, is_drifted: false },
            self.now,
        );
    }

    fn sweep(&mut self, glimpse: &Glimpse) -> bool {
        self.now += SWEEP;
        self.lookout.swept(&self.key, glimpse, &self.context.tag_policy, self.now, SWEEP * 2)
    }

    fn hear(&self, handle: &str, tags: Option<Tags>) -> bool {
        let clue = Clue { time: jiff::Timestamp::now(), author: None };
        let report = Report { handles: vec![handle.into()], tags: tags.map(|tags| ("arn".into(), tags)), clue };
        !self.lookout.heard(&report, &self.context.tag_policy).is_empty()
    }
}

fn team() -> Option<Tags> {
    Some([("team".into(), "web".into())].into())
}

#[test]
fn only_tags_that_the_object_manages_count() {
    let foreign = Glimpse::Tagged(tags(&[("team", "web"), ("other", "x")]));
    assert!(!Bench::new(team()).sweep(&Glimpse::Tagged(tags(&[("team", "web"), ("aws:stack", "x")]))));
    assert!(Bench::new(team()).sweep(&foreign));
    assert!(!Bench::new(None).sweep(&foreign));
    assert!(Bench::new(None).sweep(&Glimpse::Tagged(Tags::new())), "the owner tag has gone");
}

#[test]
fn a_stale_index_costs_one_read_and_drift_that_returns_is_found_again() {
    let (mut bench, drifted) = (Bench::new(team()), Glimpse::Tagged(tags(&[("team", "ops")])));
    assert!(bench.sweep(&drifted));
    bench.pass(team(), true);
    assert!(bench.sweep(&drifted));
    bench.pass(team(), false);
    assert!(!bench.sweep(&drifted));
}

#[test]
fn a_new_resource_gets_time_to_show_and_one_that_has_shown_gets_none() {
    let mut bench = Bench::new(team());
    assert_eq!([(); 3].map(|()| bench.sweep(&Glimpse::Missing)), [false, true, false]);
    let mut bench = Bench::new(team());
    assert!(!bench.sweep(&Glimpse::Listed));
    bench.pass(team(), false);
    assert!(bench.sweep(&Glimpse::Missing));
}

#[test]
fn an_event_is_news_unless_it_shows_the_declared_tags() {
    let bench = Bench::new(team());
    assert!(!bench.hear("other", None) && !bench.hear("site", Some(tags(&[("team", "web")]))));
    assert_eq!(bench.lookout.take_clues(&bench.key), None);
    assert!((0..100).all(|_| bench.hear("site", Some(tags(&[("team", "ops")])))));
    assert_eq!(bench.lookout.take_clues(&bench.key).unwrap().len(), MOST_CLUES);
    bench.lookout.forget(&bench.key);
    assert!(!bench.hear("site", None) && bench.lookout.0.lock().by_handle.is_empty());
}
