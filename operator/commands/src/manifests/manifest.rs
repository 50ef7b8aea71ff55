//! One Kubernetes object, with the file and the lines that it was read from.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value;

use windlass_managed::schema::FieldError;

#[derive(Clone, Default)]
pub struct Manifest {
    pub value: Value,
    pub(super) file: Arc<str>,
    pub(super) lines: Lines,
}

impl Manifest {
    /// A manifest that a command has made, which has no file.
    pub fn generated(value: Value) -> Self {
        Self { value, ..Default::default() }
    }

    pub fn file(&self) -> &Path {
        Path::new(&*self.file)
    }

    pub fn kind(&self) -> &str {
        self.value["kind"].as_str().unwrap_or_default()
    }

    /// Empty for the core group.
    pub fn group(&self) -> &str {
        self.api_version().rsplit_once('/').unwrap_or_default().0
    }

    pub fn api_version(&self) -> &str {
        self.value["apiVersion"].as_str().unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.value["metadata"]["name"].as_str().unwrap_or_default()
    }

    pub fn namespace(&self) -> Option<&str> {
        self.value["metadata"]["namespace"].as_str().filter(|namespace| !namespace.is_empty())
    }

    pub fn is_secret(&self) -> bool {
        (self.api_version(), self.kind()) == ("v1", "Secret")
    }

    /// The file and line of a field or, if it is absent, of its nearest parent.
    pub fn location(&self, field: &str) -> String {
        format!("{}:{}", self.file, self.lines.of(field))
    }

    pub fn explain(&self, error: &FieldError) -> String {
        let subject = format!("{} {}", self.kind(), self.name());
        let parts = [self.location(&error.field), subject.trim().to_owned(), error.to_string()];
        parts.iter().filter(|part| !part.is_empty()).join(": ")
    }
}

/// The line number of each field of a document.
#[derive(Clone, Debug, Default)]
pub struct Lines {
    pub line: u64,
    /// By key, or by `[index]`.
    pub within: Vec<(String, Lines)>,
}

impl Lines {
    /// The line of a field or, if it is absent, of its nearest parent. A key may hold dots, so the longest match wins.
    pub fn of(&self, field: &str) -> u64 {
        let field = field.trim_start_matches('.');
        let fitting = self.within.iter().filter_map(|(step, lines)| {
            let rest = field.strip_prefix(step.as_str()).filter(|_| !step.is_empty())?;
            (rest.is_empty() || rest.starts_with(['.', '['])).then_some((rest, lines))
        });
        fitting.min_by_key(|(rest, _)| rest.len()).map_or(self.line, |(rest, lines)| lines.of(rest))
    }

    pub fn take(&mut self, step: &str) -> Self {
        let found = self.within.iter_mut().find(|(known, _)| known == step);
        found.map(|(_, lines)| std::mem::take(lines)).unwrap_or_default()
    }

    pub fn shift(&mut self, by: u64) {
        self.line += by;
        self.within.iter_mut().for_each(|(_, lines)| lines.shift(by));
    }
}
