//! The `route53.aws.windlass.dev` group.

pub mod record;
pub mod zone;

const ZONE_ID: &str = r"^[A-Z0-9]+$";
