//! Shards. A shard is a set of ProviderConfigs, which the holder of its Lease serves together with their objects.
//!
//! A label asks for a shard, and `status.shard` says which shard holds the ProviderConfig. A shard serves it only
//! while both name that shard. The status changes only once the holder has stopped, so two never serve it at once.

use windlass_runtime::{Key, Object, Role, Store};

pub const DEFAULT: &str = "default";
pub(crate) const LABEL: &str = "windlass.dev/shard";

pub fn parse_name(text: &str) -> Result<String, String> {
    let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '-';
    match (1..=40).contains(&text.len()) && text.chars().all(is_plain) && text.trim_matches('-') == text {
        true => Ok(text.into()),
        false => Err("give up to 40 lower-case letters, digits and inner hyphens".into()),
    }
}

pub fn lease_name(shard: &str) -> String {
    if shard == DEFAULT { "windlass".into() } else { format!("windlass-{shard}") }
}

/// The shard that a ProviderConfig asks for, and the one that holds it.
pub fn of(config: &Object) -> (&str, &str) {
    let wanted = config.label(LABEL).filter(|name| !name.is_empty());
    (wanted.map_or(DEFAULT, String::as_str), config.status["shard"].as_str().unwrap_or(DEFAULT))
}

/// An object whose ProviderConfig does not exist belongs to the default shard.
pub(crate) fn serves(shard: &str, store: &Store, object: &Object) -> bool {
    match store.registry[object.key.kind].role {
        Role::Config(_) => of(object) == (shard, shard),
        Role::Managed { config, .. } => (store.get(&Key::new(config, "", object.config_name())))
            .map_or(shard == DEFAULT, |config| of(&config) == (shard, shard)),
        Role::Other => shard == DEFAULT,
    }
}
