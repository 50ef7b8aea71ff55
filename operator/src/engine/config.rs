//! ProviderConfigs. Only their own pass connects to a cloud, so a dead account costs one worker and
//! a thousand objects cause one sign-in.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::task::JoinSet;
use windlass_contract::{Class, Cloud, ConfigFacts, Error, Oversight, Result, SecretValue, Session, Urgency};
use windlass_crds::config::ConfigStatus;

use super::api::ApiError;
use super::health::{Phase, Problem, Readiness, in_use};
use super::object::{Key, Object, Use};
use super::shard::Tenure;
use super::{Engine, Recollection};

const AFTER_API_FAILURE: Duration = Duration::from_secs(1);
/// Keeps a stream of new users from causing a stream of sign-ins with broken credentials.
const SOONEST_RECHECK: Duration = Duration::from_millis(400);

const RECOUNT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Connections(Mutex<HashMap<Key, Connection>>);

#[derive(Clone)]
struct Connection {
    basis: Basis,
    session: Result<Arc<dyn Session>>,
    /// The latest session that worked for this spec, whatever has become of the Secret since.
    last_good: Option<Arc<dyn Session>>,
    /// What the last check found. A passing failure leaves the session in use.
    failure: Option<Error>,
    recheck_at: Instant,
    recount_at: Instant,
    /// The sweeps and listeners of `session`, which end when this is dropped.
    lookout: Option<Arc<JoinSet<()>>>,
}

/// All that a session is made from.
#[derive(Clone, PartialEq)]
struct Basis {
    uid: String,
    spec: Value,
    terminating: bool,
    secret: Result<Option<SecretValue>>,
}

impl Connections {
    pub fn forget(&self, key: &Key) {
        self.0.lock().remove(key);
    }
}

impl Engine {
    /// The session of a ProviderConfig. `None` means that it has changed and is about to be tried,
    /// after which its users are woken.
    pub async fn session(&self, config: &Object, facts: &ConfigFacts) -> Option<Result<Arc<dyn Session>>> {
        if let Some(rehearsal) = &self.rehearsal {
            return Some(rehearsal.session(self, config, facts).await);
        }
        if let Err(error) = self.check_served(config) {
            return Some(Err(error));
        }
        let basis = self.basis(config, Ok(facts)).await;
        let connections = self.connections.0.lock();
        connections
            .get(&config.key)
            .filter(|connection| connection.basis == basis)
            .map(|connection| connection.session.clone())
    }

    async fn basis(&self, config: &Object, facts: Result<&ConfigFacts, &Error>) -> Basis {
        let secret = match facts.map(|facts| &facts.secret) {
            Ok(Some(source)) => self.secrets.value(&source.namespace, &source.name, &source.key).await.map(Some),
            Ok(None) => Ok(None),
            Err(error) => Err(error.clone()),
        };
        Basis { uid: config.uid().into(), spec: config.spec.clone(), terminating: config.is_terminating(), secret }
    }
}

pub async fn reconcile(
    engine: &Arc<Engine>,
    cloud: &dyn Cloud,
    config: Arc<Object>,
    memory: &mut Recollection,
) -> Option<Duration> {
    match pass(engine, cloud, config, memory).await {
        Ok(next) => next,
        Err(ApiError::Superseded) => Some(SOONEST_RECHECK),
        Err(error) => {
            tracing::warn!(cause = error.cause(), "a request to Kubernetes failed");
            Some(AFTER_API_FAILURE)
        }
    }
}

async fn pass(
    engine: &Arc<Engine>,
    cloud: &dyn Cloud,
    config: Arc<Object>,
    Recollection { patience, rival, .. }: &mut Recollection,
) -> Result<Option<Duration>, ApiError> {
    if !engine.serves(&config) {
        engine.connections.forget(&config.key);
    }
    let mut config = match engine.tenure(config, rival).await? {
        Tenure::Held(config) => config,
        Tenure::NotHeld(next) => return Ok(next),
    };
    let (used, finalizer) = (Use::Object(config.key.clone()), config.dialect.in_use_finalizer());
    let (users, held) = (engine.store.count_users(&used), config.has_finalizer(finalizer));
    if config.is_terminating() && users == 0 {
        if held {
            engine.api.set_finalizer(&config, finalizer, false).await?;
        }
        return Ok(None);
    }
    if !held && !config.is_terminating() {
        config = engine.api.set_finalizer(&config, finalizer, true).await?;
    }

    let (mut connection, checked) = connect(engine, cloud, &config).await;
    if !engine.fence.is_open() {
        return Err(ApiError::Superseded);
    }
    let mut problems: Vec<Problem> =
        connection.failure.clone().map(|error| Phase::Connect.problem(error)).into_iter().collect();
    if config.is_terminating() {
        problems.push(in_use(&engine.registry, &engine.store.user_keys(&used), "use another ProviderConfig"));
    }

    let stored = ConfigStatus::deserialize(&config.status).unwrap_or_default();
    let (before, generation, now) =
        (stored.conditions.clone().unwrap_or_default(), config.metadata.generation, Instant::now());
    let health = patience.judge(&problems, &before, now);
    if checked {
        let failures = &problems[..usize::from(connection.failure.is_some())];
        connection.recheck_at = now
            + patience
                .next_pass(failures, config.poll_interval().unwrap_or(engine.options.pace.poll), now)
                .max(SOONEST_RECHECK);
        publish(engine, &config.key, connection.clone());
    }

    let mut status = ConfigStatus { users: Some(users as i64), ..stored.clone() };
    let quiet = health.is_blip() && status.observed_generation == generation;
    if !quiet {
        let readiness = if connection.failure.is_none() { Readiness::Available } else { Readiness::Unavailable };
        let conditions = health.conditions(Some(readiness), &before, generation);
        status.observed_generation = generation;
        status.reason = health.reason(&conditions);
        status.conditions = Some(conditions);
        status.account = connection.session.as_ref().ok().map(|session| session.account().to_owned());
    }
    let (status, mut next) = (json!(status), connection.recheck_at.saturating_duration_since(Instant::now()));
    // A thousand new users must not cause a thousand writes.
    let only_counts = status == json!(ConfigStatus { users: Some(users as i64), ..stored });
    match connection.recount_at.checked_duration_since(now).filter(|_| only_counts && status != config.status) {
        Some(wait) => next = next.min(wait),
        None if status == config.status => {}
        None => {
            engine.api.report_status(&config, &status).await?;
            engine.connections.0.lock().entry(config.key.clone()).and_modify(|known| known.recount_at = now + RECOUNT);
        }
    }
    engine.publish(&config, health.event(&before).filter(|_| !quiet)).await;
    Ok(Some(next))
}

/// The connection as it now stands, and whether it has just been made or checked.
async fn connect(engine: &Arc<Engine>, cloud: &dyn Cloud, config: &Object) -> (Connection, bool) {
    let facts = cloud.config_facts(&config.spec);
    let basis = engine.basis(config, facts.as_ref()).await;
    let known = engine.connections.0.lock().get(&config.key).cloned();
    let last_good = known.as_ref().filter(|known| (&known.basis.uid, &known.basis.spec) == (&basis.uid, &basis.spec));
    let last_good = last_good.and_then(|known| known.last_good.clone());

    let known = known.filter(|known| known.basis == basis);
    let lookout = known.as_ref().and_then(|known| known.lookout.clone());
    let (session, failure) = match (known, &basis.secret, &last_good) {
        (Some(known), ..) if Instant::now() < known.recheck_at => return (known, false),
        (Some(Connection { session: Ok(session), .. }), ..) => match session.verify().await {
            Err(error) if error.class == Class::Terminal => (Err(error), None),
            verified => (Ok(session), verified.err()),
        },
        (_, Ok(secret), _) => {
            let oversight = Oversight { fence: engine.fence.clone(), meter: engine.metrics.calls.clone() };
            (cloud.connect(&config.spec, secret.as_ref(), oversight).await, None)
        }
        // When everything is deleted at once, the Secret goes first, and the deletions still need it.
        (_, Err(_), Some(session)) if config.is_terminating() => (Ok(session.clone()), None),
        (_, Err(error), _) => (Err(error.clone()), None),
    };
    let (last_good, failure) = (session.clone().ok().or(last_good), session.clone().err().or(failure));
    let working = session.as_ref().ok().zip(facts.ok());
    let lookout = working
        .map(|(session, facts)| lookout.unwrap_or_else(|| engine.keep_lookout(&config.key, session, facts).into()));
    (
        Connection {
            basis,
            session,
            last_good,
            failure,
            recheck_at: Instant::now(),
            recount_at: Instant::now(),
            lookout,
        },
        true,
    )
}

fn publish(engine: &Engine, key: &Key, connection: Connection) {
    let before = engine.connections.0.lock().insert(key.clone(), connection.clone());
    if before.is_none_or(|before| before.basis != connection.basis || before.session.err() != connection.session.err())
    {
        engine.store.wake_users(&Use::Object(key.clone()), Urgency::Poll);
    }
}
