//! The controllers of managed resources and ProviderConfigs, and drift detection. It knows no particular provider.

pub mod budget;
mod change_feed;
mod controller;
mod deletion;
pub mod drift;
pub mod dry_run;
mod engine;
pub mod gauges;
pub mod history;
pub mod kinds;
mod metrics;
pub mod provider;
mod provider_config;
mod reconcile;
pub mod schema;
pub mod shard;
mod triggers;
pub mod values;

use std::sync::Arc;

use windlass_runtime::{Api, Controller, ObjectController};

use controller::ManagedReconciler;
pub use engine::{Engine, Options};
use provider::ProviderReconciler;
use provider_config::{ConfigReconciler, Connections};
pub use reconcile::overwritten::Overwritten;
pub use reconcile::report::MOST_DIFFERENCES;
pub use reconcile::standing::{StandingDrift, read_drift};

/// `installation` is the first part of every owner tag. The controllers are for a `Manager` to run.
pub fn start(api: Api, installation: String, options: Options) -> (Arc<Engine>, Vec<Arc<dyn Controller>>) {
    let connections = Arc::new(Connections::default());
    let engine = Arc::new(Engine::new(api, installation, options, connections.clone()));
    let controllers = vec![
        ObjectController::shared(&engine, ManagedReconciler { engine: engine.clone() }),
        ObjectController::shared(&engine, ConfigReconciler { engine: engine.clone(), connections }),
        ObjectController::shared(&engine, ProviderReconciler::new(engine.clone())),
    ];
    (engine, controllers)
}
