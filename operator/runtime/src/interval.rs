//! Poll intervals and delays, as people write them.

use std::time::Duration;

/// How long a missing ProviderConfig, Secret or referenced object counts as still being applied.
pub const ARRIVAL: Duration = Duration::from_secs(30);

const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_INTERVAL: Duration = Duration::from_secs(365 * 24 * 3600);

/// Reads a Go-style duration such as `90s` or `1h30m`, and keeps it between a second and a year.
pub fn parse_interval(text: &str) -> Result<Duration, String> {
    match text.trim().parse::<jiff::SignedDuration>() {
        Ok(duration) if duration.is_positive() => {
            Ok(duration.unsigned_abs().clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL))
        }
        _ => Err("give a positive duration with a unit, such as 30s, 10m or 1h30m".into()),
    }
}

/// Like [`parse_interval`], and takes `0s` too.
pub fn parse_delay(text: &str) -> Result<Duration, String> {
    match text.trim().parse::<jiff::SignedDuration>() {
        Ok(duration) if duration.is_zero() => Ok(Duration::ZERO),
        _ => parse_interval(text).map_err(|advice| advice + ", or 0s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_read_as_go_writes_them() {
        let seconds = |text| parse_interval(text).map(|interval| interval.as_secs()).ok();
        assert_eq!([seconds("90s"), seconds("1h30m"), seconds("1.5m")], [Some(90), Some(5400), Some(90)]);
        assert_eq!([seconds("1ms"), seconds("999999h")], [Some(1), Some(LONGEST_INTERVAL.as_secs())]);
        assert_eq!(["", "10", "0s", "-1m", "soon", "1e999h"].map(seconds), [None; 6]);
    }
}
