//! Shared by the unit tests.

use serde::de::DeserializeOwned;
use windlass_contract::{Context, Owner, Plan};

pub fn context(name: &str) -> Context {
    let mut context = Context { name: name.into(), region: "eu-west-1".into(), ..Default::default() };
    context.claimant.owner = Owner::new("here", "Kind", "web", name);
    context
}

pub fn typed<T: DeserializeOwned>(value: serde_json::Value) -> T {
    serde_json::from_value(value).unwrap()
}

pub fn keys<Step>(plan: &Plan<Step>) -> Vec<&str> {
    plan.changes.iter().map(|change| change.key.as_str()).collect()
}

/// What the engine keeps of a plan that has been worked through.
pub fn remember<Step>(context: &mut Context, plan: &Plan<Step>) {
    context.memory.managed = plan.managed.clone();
    context.memory.notes = plan.notes.clone();
}

/// The same cases on every run, unless PROPTEST_RNG_SEED or PROPTEST_CASES says otherwise.
pub fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    let default = Config::default();
    let rng_seed = if default.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { default.rng_seed };
    Config { rng_seed, failure_persistence: None, ..default }
}
