//! Plans the update of a resource that exists.

use serde_json::Value;
use windlass_contract::{Context, Plan};

use super::desired::Desired;
use super::read::Live;
use super::step::Step;

/// Completes the plan of a create. `document` is what it sends. With `is_repeat`, AWS may have taken an earlier one.
pub fn plan_create(
    _plan: &mut Plan<Step>,
    _desired: &Desired,
    _context: &Context,
    _document: &Value,
    _is_repeat: bool,
) {
}

/// `live` holds no secret.
pub fn plan(_plan: &mut Plan<Step>, _desired: &Desired, _context: &Context, _live: &Live) {}

/// The `spec.forProvider` that would leave the resource as it is.
pub fn as_spec(_desired: &Desired, _context: &Context, _live: &Live) -> Option<Value> {
    None
}
