//! Which properties hold secrets. Such a property is set only from a Kubernetes Secret, and never shows.

use windlass_contract::sensitive::is_sensitive;

use super::node::{Form, Node};
use super::resource_type::ResourceType;

/// `node` is the property at `path`.
pub fn is_secret(_type: &ResourceType, path: &str, node: &Node) -> bool {
    node.form() == Form::String && is_sensitive(path.rsplit('.').next().unwrap_or_default())
}
