//! The last answer about each parent's owner, so that neither polls nor a zone's thousand Records each read it.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;
use windlass_contract::parents::{Freshness, ParentOwner};
use windlass_contract::{Class, Result};

const KEPT: Duration = Duration::from_secs(3600);

/// A parent's type, the region of the spec that names it, and its id.
type Question = (&'static str, String, String);

#[derive(Default)]
pub struct ParentCache(Mutex<HashMap<Question, (Instant, Result<ParentOwner>)>>);

impl ParentCache {
    /// Awaits `read`, unless an earlier answer will do.
    pub async fn answer(
        &self,
        question: Question,
        freshness: Freshness,
        read: impl Future<Output = Result<ParentOwner>>,
    ) -> Result<ParentOwner> {
        if let Some(answer) = self.recent(&question).filter(|_| freshness == Freshness::Recent) {
            return answer;
        }
        let answer = read.await;
        self.keep(question, &answer);
        answer
    }

    fn recent(&self, question: &Question) -> Option<Result<ParentOwner>> {
        self.0.lock().get(question).filter(|(read, _)| read.elapsed() < KEPT).map(|(_, answer)| answer.clone())
    }

    /// A failure that a retry can get past is not kept.
    fn keep(&self, question: Question, answer: &Result<ParentOwner>) {
        if !answer.as_ref().is_err_and(|error| error.class == Class::Retryable) {
            let mut known = self.0.lock();
            known.retain(|_, (read, _)| read.elapsed() < KEPT);
            known.insert(question, (Instant::now(), answer.clone()));
        }
    }
}
