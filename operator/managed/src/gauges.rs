//! The Prometheus metrics that are computed at each scrape.

use std::collections::HashMap;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry as Prometheus;
use windlass_contract::Reason;
use windlass_runtime::{Activity, Object, Role};

use crate::engine::Engine;
use crate::metrics::{ByKind, registered};
use crate::shard;

const STATES: [&str; 5] = ["ready", "progressing", "stalled", "paused", "deleting"];

/// Every metric, in the OpenMetrics text format.
pub fn scrape(engine: &Engine, activity: Activity) -> String {
    let mut gauges = Prometheus::with_prefix("windlass");
    let leaders = registered(&mut gauges, "leader", "1 while this replica leads", Family::<_, Gauge>::default());
    let leads = matches!(activity, Activity::Listing | Activity::Working);
    leaders.get_or_create(&[("shard", engine.options.shard.clone())]).set(leads.into());
    let help = "Objects that are due and wait for a worker";
    registered(&mut gauges, "queue_depth", help, Gauge::<i64>::default()).set(engine.store.queue.depth() as i64);
    let builds = registered(&mut gauges, "build_info", "The release", Family::<_, Gauge>::default());
    builds.get_or_create(&[("version", env!("CARGO_PKG_VERSION"))]).set(1);
    if activity == Activity::Working {
        count_objects(engine, &mut gauges);
        let help = "1 for a generated kind whose objects cannot be listed, which holds back every deletion";
        let unlisted: ByKind<Gauge> = registered(&mut gauges, "kind_unlisted", help, Family::default());
        for (id, _) in engine.registry.managed() {
            let kind = [("kind", engine.registry.name(id).to_owned())];
            unlisted.get_or_create(&kind).set(engine.registry.is_hidden(id).into());
        }
    }

    // An alert on an increase needs each kind's counters to exist before their first count.
    for (id, _) in engine.registry.iter().filter(|(_, kind)| matches!(kind.role, Role::Managed { .. })) {
        let (metrics, kind) = (&engine.metrics, engine.registry.name(id));
        drop((metrics.time_to_ready(kind), metrics.repairs(kind), metrics.vanished(kind)));
    }
    let mut text = String::new();
    // Writing to a string does not fail.
    let _ = prometheus_client::encoding::text::encode_registry(&mut text, &engine.metrics.registry);
    let _ = prometheus_client::encoding::text::encode(&mut text, &gauges);
    text
}

fn count_objects(engine: &Engine, gauges: &mut Prometheus) {
    let states = registered(gauges, "resources", "Objects by kind and state", Family::<_, Gauge>::default());
    let help = "Objects with drift that has not been repaired";
    let drifted: ByKind<Gauge> = registered(gauges, "resources_drifted", help, Family::default());
    let help = "The longest time since an object read its resource";
    let ages: ByKind<Gauge<f64, AtomicU64>> =
        registered(gauges, "oldest_observation_age_seconds", help, Family::default());

    // Otherwise nobody would count a ProviderConfig whose shard does not run.
    let is_stray = |object: &Object| {
        engine.options.shard == shard::DEFAULT && Reason::of(&object.status) == Some(Reason::WaitingForShard)
    };
    let is_counted = |object: &Object| shard::serves(&engine.options.shard, &engine.store, object) || is_stray(object);
    for (id, registered_kind) in engine.registry.iter().filter(|(_, registered_kind)| registered_kind.has_conditions) {
        let (mut in_state, mut with_drift, mut oldest) = (HashMap::new(), 0, Duration::ZERO);
        for object in engine.store.all(id).filter(|object| is_counted(object)) {
            *in_state.entry(state_of(&object)).or_default() += 1;
            with_drift += i64::from(object.status["drift"].is_array());
            let age = engine.metrics.observation_age(&object.key);
            oldest = oldest.max(age.filter(|_| is_watching(&object)).unwrap_or_default());
        }
        let kind = [("kind", engine.registry.name(id).to_owned())];
        for state in STATES {
            let count = in_state.get(state).copied().unwrap_or_default();
            states.get_or_create(&[kind[0].clone(), ("state", state.into())]).set(count);
        }
        if let Role::Managed { .. } = registered_kind.role {
            drifted.get_or_create(&kind).set(with_drift);
            ages.get_or_create(&kind).set(oldest.as_secs_f64());
        }
    }
}

fn state_of(object: &Object) -> &'static str {
    match () {
        () if Reason::of(object.condition("Synced")) == Some(Reason::ReconcilePaused) => "paused",
        () if object.condition("Stalled")["status"] == "True" => "stalled",
        () if object.is_terminating() => "deleting",
        () if object.is_current() && object.ready().0 && object.condition("Reconciling").is_null() => "ready",
        () => "progressing",
    }
}

/// An object that is being deleted may wait for its users without reading anything.
fn is_watching(object: &Object) -> bool {
    object.status["atProvider"].is_object() && !object.is_terminating() && !object.is_paused()
}
