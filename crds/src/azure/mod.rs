//! The `azure.windlass.dev` groups.

pub mod container;
pub mod provider_config;
