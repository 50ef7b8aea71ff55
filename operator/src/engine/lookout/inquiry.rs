//! Who has caused the drift, as far as events tell. They come late, twice and out of order.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use windlass_contract::scout::{Author, Clue};

use super::keep_latest;

/// A read may go on showing the old state for this long after a change.
const LAG: SignedDuration = SignedDuration::from_secs(10);
/// An event's time is in whole seconds, by another clock.
const GRAIN: SignedDuration = SignedDuration::from_secs(2);

#[derive(Default)]
pub struct Inquiry {
    /// Oldest first.
    clues: Vec<Clue>,
    /// When a read last found nothing amiss.
    clean: Option<Timestamp>,
    /// The span in which the drift came about that was last repaired, if no event has told of it yet.
    unexplained: Option<(Option<Timestamp>, Timestamp)>,
}

impl Inquiry {
    /// Returns the author of the last repair's drift, if that has only now come to light.
    pub fn learn(&mut self, clues: Vec<Clue>) -> Option<Author> {
        self.clues.extend(clues);
        keep_latest(&mut self.clues);
        let (from, until) = self.unexplained?;
        let author = self.latest_author(from, until.saturating_add(GRAIN).ok()?)?;
        self.unexplained = None;
        Some(author)
    }

    pub fn suspect(&self) -> Option<Author> {
        self.latest_author(self.clean, Timestamp::MAX)
    }

    /// Drift has been repaired. Returns its author.
    pub fn close(&mut self, now: Timestamp) -> Option<Author> {
        let author = self.suspect();
        self.unexplained = author.is_none().then_some((self.clean, now));
        self.clues = Vec::new();
        author
    }

    /// A read that began at that time has found nothing amiss.
    pub fn found_clean(&mut self, began: Timestamp) {
        self.clean = Some(began);
        self.clues.retain(|clue| began.duration_since(clue.time) < LAG);
        self.clues.shrink_to_fit();
    }

    /// How soon to read again, because an event has told of a change that the last read may not have shown yet.
    pub fn second_look(&self) -> Option<Duration> {
        let told =
            self.clues.last().filter(|clue| self.clean.is_some_and(|clean| clean.duration_since(clue.time) < LAG))?;
        (LAG - Timestamp::now().duration_since(told.time)).try_into().ok()
    }

    fn latest_author(&self, clean: Option<Timestamp>, until: Timestamp) -> Option<Author> {
        let fits = |clue: &&Clue| {
            clue.time <= until && clean.is_none_or(|clean| clean.duration_since(clue.time) < LAG + GRAIN)
        };
        self.clues.iter().rev().filter(fits).find_map(|clue| clue.author.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(second: i64) -> Timestamp {
        Timestamp::from_second(second).unwrap()
    }

    fn clue(second: i64, actor: &str) -> Clue {
        Clue { time: at(second), author: Some(Author { actor: actor.into(), action: "Put".into() }) }
    }

    fn clean_at(second: i64) -> Inquiry {
        let mut inquiry = Inquiry::default();
        inquiry.found_clean(at(second));
        inquiry
    }

    #[test]
    fn the_latest_change_is_blamed_in_whatever_order_they_come() {
        let mut inquiry = clean_at(100);
        inquiry.learn(vec![clue(120, "late"), Clue { time: at(121), author: None }, clue(110, "early")]);
        assert_eq!(inquiry.close(at(130)).unwrap().actor, "late");
        assert_eq!(inquiry.suspect(), None);
    }

    #[test]
    fn a_change_from_before_a_clean_read_is_not_blamed() {
        let mut inquiry = clean_at(100);
        inquiry.learn(vec![clue(50, "old")]);
        assert_eq!(inquiry.close(at(130)), None);
    }

    #[test]
    fn an_event_that_comes_after_the_repair_explains_it_once() {
        let mut inquiry = clean_at(100);
        assert_eq!(inquiry.close(at(130)), None);
        inquiry.found_clean(at(130));
        assert_eq!(inquiry.learn(vec![clue(50, "before"), clue(140, "after")]), None);
        assert_eq!(inquiry.learn(vec![clue(125, "ops")]).unwrap().actor, "ops");
        assert_eq!(inquiry.learn(vec![clue(126, "other")]), None);
    }

    #[test]
    fn only_a_fresh_event_calls_for_a_second_look() {
        let (mut inquiry, now) = (Inquiry::default(), Timestamp::now());
        for (age, wanted) in [(60, false), (1, true)] {
            inquiry.learn(vec![clue(now.as_second() - age, "ops")]);
            inquiry.found_clean(now);
            assert_eq!(inquiry.second_look().is_some(), wanted);
        }
    }
}
