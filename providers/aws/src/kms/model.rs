//! What the read, the plan and the calls of a key share.

use windlass_contract::Result;

pub const SYMMETRIC: &str = "SYMMETRIC_DEFAULT";
pub const ENCRYPT: &str = "ENCRYPT_DECRYPT";
/// A key has one policy, under this name.
pub const POLICY_NAME: &str = "default";
pub const DEFAULT_ROTATION_DAYS: i32 = 365;

pub struct Key;

#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    CancelDeletion,
    Enabled,
    Policy,
    Description,
    Rotation,
    Alias,
}

#[derive(Clone, Default)]
pub struct Extra {
    pub is_scheduled_for_deletion: bool,
    /// The declared aliases that point at another key, each with that key's ARN.
    pub taken_aliases: Vec<(String, String)>,
    /// The aliases that are still on this object's key after its deletion has been scheduled.
    pub leftover_aliases: Vec<String>,
    /// For a deletion: the final snapshots that the key encrypts, or why they could not be listed.
    pub final_snapshots: Option<Result<Vec<String>>>,
}
