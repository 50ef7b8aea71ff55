//! Sweeps the resources of one ProviderConfig.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use windlass_contract::{Errand, Urgency};

use super::Duty;
use crate::engine::events::Event;

impl Duty {
    pub(super) async fn sweep_every(self: Arc<Self>, interval: Duration) {
        let (Some(scout), engine) = (self.session.scout(), &self.engine) else { return };
        // Accounts that start together do not sweep together.
        let (mut pause, mut said) = (interval.mul_f64(0.2 + 0.8 * fastrand::f64()), HashSet::new());
        loop {
            tokio::time::sleep(pause).await;
            let (began, (keys, addresses)) = (Instant::now(), engine.lookout.addresses(&self.config));
            let sweep = Errand::run(Urgency::Poll, scout.sweep(&addresses)).await;
            for (key, glimpse) in keys.iter().zip(sweep.glimpses) {
                if engine.lookout.swept(key, &glimpse, &self.facts.tags, began, interval * 2) {
                    engine.metrics.hints.count("sweep");
                    engine.store.wake_key(key, Urgency::Hint);
                }
            }
            for refusal in sweep.refusals.into_iter().filter(|refusal| said.insert(refusal.message.clone())) {
                self.warn(Event::warning(
                    "CannotSweep",
                    format!("sweeps go without a bulk call, so polls alone find some drift: {refusal}"),
                ))
                .await;
            }
            // A sweep that takes long is followed by a rest as long.
            pause = interval.saturating_sub(began.elapsed()).max(began.elapsed());
        }
    }

    pub(super) async fn warn(&self, event: Event) {
        if let Some(config) = self.engine.store.get(&self.config) {
            self.engine.publish(&config, [event]).await;
        }
    }
}
