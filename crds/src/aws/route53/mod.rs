//! The `route53.aws.windlass.dev` group.

pub mod record;
pub mod zone;

pub(super) const ZONE_ID: &str = r"^[A-Za-z0-9]+$";
/// Route 53 allows any character in a name, and returns the unusual ones as a backslash and three octal digits.
const DOMAIN: &str = r"^([-A-Za-z0-9_*]|\\[0-7]{3}){1,63}(\.([-A-Za-z0-9_*]|\\[0-7]{3}){1,63})*\.?$";
