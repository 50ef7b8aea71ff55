//! Errors in the manifests that a command was given.

use std::fmt;

use itertools::Itertools;

/// The first error often causes the rest, and more would scroll it off the screen.
const MAX_ERRORS_SHOWN: usize = 30;

/// Messages that each start with a file and a line.
#[derive(Debug, Default)]
pub struct InputErrors(pub Vec<String>);

impl InputErrors {
    pub fn into_result<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl fmt::Display for InputErrors {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = self.0.iter().take(MAX_ERRORS_SHOWN).map(|error| crate::terminal::one_line(error));
        let more = self.0.len().checked_sub(MAX_ERRORS_SHOWN).filter(|more| *more > 0);
        formatter.write_str(&shown.chain(more.map(|more| format!("and {more} more mistakes"))).join("\n"))
    }
}

impl std::error::Error for InputErrors {}
