//! Where a parent is looked up.

use std::sync::Arc;

use crate::clients::Clients;

/// The account and region in which an id is looked up.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    pub account: &'a str,
    /// False for an S3-compatible store.
    pub is_aws: bool,
    pub region: &'a str,
    pub clients: &'a (dyn Fn(&str) -> Arc<Clients> + Sync),
}

/// A region from a spec becomes part of a host name.
pub fn is_region(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
}
