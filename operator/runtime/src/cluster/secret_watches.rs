//! Watches each Secret and ConfigMap that an object names, by its name. No other one is ever listed.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;
use windlass_contract::Priority;

use super::follow::{Mirror, follow};
use super::interface::{ApiError, Events, SecretContent};
use crate::{Store, Use};

const FIRST_READ: Duration = Duration::from_secs(15);
/// How often a watch checks that an object still names its Secret.
const CHECK_USE_EVERY: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct SecretWatches(Arc<Mutex<HashMap<Use, watch::Receiver<SecretContent>>>>);

impl SecretWatches {
    /// `events` starts the watch, if there is none yet.
    pub async fn content<K: Into<SecretContent> + Send + 'static>(
        &self,
        secret: Use,
        store: &Arc<Store>,
        events: impl FnOnce() -> Events<K>,
    ) -> SecretContent {
        let start = || {
            let (sender, content) = watch::channel(SecretContent::Unread);
            let (watches, store, secret) = (self.0.clone(), store.clone(), secret.clone());
            let following = follow(events(), WatchedSecret { sender, store: store.clone(), secret: secret.clone() });
            tokio::spawn(async move {
                tokio::select! {
                    () = following => {}
                    () = until_unused(&store, &secret) => {}
                }
                watches.lock().remove(&secret);
            });
            content
        };
        let mut content = self.0.lock().entry(secret.clone()).or_insert_with(start).clone();
        drop(tokio::time::timeout(FIRST_READ, content.wait_for(|content| *content != SecretContent::Unread)).await);
        content.borrow().clone()
    }
}

async fn until_unused(store: &Store, secret: &Use) {
    loop {
        tokio::time::sleep(CHECK_USE_EVERY).await;
        if store.count_users(secret) == 0 {
            return;
        }
    }
}

/// Wakes whatever depends on a Secret.
pub fn wake_dependents(store: &Store, secret: &Use) {
    store.wake_users(secret, Priority::Edit);
    store.wake_readers(secret);
}

struct WatchedSecret {
    sender: watch::Sender<SecretContent>,
    store: Arc<Store>,
    secret: Use,
}

impl WatchedSecret {
    fn publish(&self, content: SecretContent) {
        let before = self.sender.send_replace(content.clone());
        if before != content && before != SecretContent::Unread {
            wake_dependents(&self.store, &self.secret);
        }
    }
}

impl<K: Into<SecretContent>> Mirror<K> for WatchedSecret {
    type Name = ();

    fn put(&mut self, secret: K, _: bool) {
        self.publish(secret.into());
    }

    fn remove(&mut self, _: K) {
        self.publish(SecretContent::Absent);
    }

    fn keep_only(&mut self, listed: Vec<()>) {
        if listed.is_empty() {
            self.publish(SecretContent::Absent);
        }
    }

    fn failed(&mut self, error: &ApiError) {
        // A starting API server denies everything for a moment, which must not lose a Secret that has been read.
        if error.has_status(403) && *self.sender.borrow() == SecretContent::Unread {
            self.publish(SecretContent::Forbidden);
        }
    }
}
