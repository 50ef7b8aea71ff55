//! What would become of one object's resource.

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;
use windlass_contract::references::is_unresolved;
use windlass_contract::{Change, Class, Difference, Effect, Error, Reason};
use windlass_runtime::{Key, Object};

/// These say that the command could not find out. Other reasons say that the operator would not go on.
const CANNOT_READ: [Reason; 5] = [
    Reason::AccessDenied,
    Reason::InvalidCredentials,
    Reason::Forbidden,
    Reason::WrongAccount,
    Reason::UntrustedEndpoint,
];
/// Applying the manifests would not end these waits.
const ENDLESS_WAITS: [Reason; 5] = [
    Reason::ReferenceNotFound,
    Reason::NotShared,
    Reason::SecretNotFound,
    Reason::ProviderConfigNotFound,
    Reason::InUse,
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Adopt,
    Update,
    Delete,
    Orphan,
    /// The object is no longer in the files, and has no resource of its own to delete.
    Prune,
    /// It differs from its spec, and stays so until a pause ends.
    Paused,
    /// It differs from its spec, and the object's policies leave that so.
    Observe,
    /// It depends on something that cannot be known yet.
    Unknown,
    Refuse,
    Error,
    #[default]
    None,
}

#[derive(Clone, Debug, Default)]
pub struct PlannedChange {
    pub action: Action,
    /// The resource's name in the cloud, if that is known.
    pub name: Option<String>,
    /// The key of its ProviderConfig.
    pub config: Option<Key>,
    pub account: Option<String>,
    pub edits: Vec<Edit>,
    /// What would be refused, or could not be read.
    pub problems: Vec<String>,
    pub notes: Vec<String>,
    /// A part of it could not be planned, so an edit or a mark may be missing.
    pub is_incomplete: bool,
    /// The object is deleted because the files no longer have it.
    pub is_pruned: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub difference: Difference,
    pub is_destructive: bool,
    pub harm: Option<&'static str>,
    /// Whom it lets in that was not let in before.
    pub widens_access: Option<String>,
    pub is_refused: bool,
}

impl Edit {
    /// Taking anything but a tag away counts as destructive.
    pub fn new(difference: Difference) -> Self {
        let is_tag = difference.field.split('.').any(|step| ["tags", "metadata"].contains(&step));
        let is_nothing =
            |value: &Option<String>| value.as_deref().is_none_or(|value| ["", "[]", "{}"].contains(&value));
        let is_destructive = !is_nothing(&difference.actual) && is_nothing(&difference.desired) && !is_tag;
        Self { difference, is_destructive, harm: None, widens_access: None, is_refused: false }
    }

    pub fn refused(difference: Difference) -> Self {
        Self { is_destructive: false, is_refused: true, ..Self::new(difference) }
    }

    pub fn of<Step>(change: &Change<Step>) -> Vec<Self> {
        let whole = || Difference { field: change.key.clone(), actual: None, desired: None };
        let unnamed = change.differences.is_empty().then(whole);
        let edits = change.differences.iter().cloned().chain(unnamed).map(Self::new);
        let mark = |edit: Self| {
            let (harm, widens_access) = change.warnings(&edit.difference.field);
            let is_destructive = edit.is_destructive || change.effect == Effect::Delete || harm.is_some();
            Self { is_destructive, harm, widens_access, ..edit }
        };
        edits.map(mark).collect()
    }

    /// Whether this is an edit of the field, of a part of it, or of something that holds it.
    pub fn touches(&self, field: &str) -> bool {
        let is_within =
            |inner: &str, outer| inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        is_within(&self.difference.field, field) || is_within(field, self.difference.field.as_str())
    }

    /// The fields of a new resource, with the warnings of the changes that make it and set it up.
    pub fn of_create<Step>(fields: &Value, changes: &[Change<Step>]) -> Vec<Self> {
        let mut edits = Self::of_new("", fields);
        for change in changes {
            // A create can destroy something too, such as the record set whose place it takes.
            if change.effect == Effect::Create && change.harm.is_some() {
                edits.extend(Self::of(change));
            } else if change.widens_access.is_some() {
                let own = Self::of(change).into_iter().map(|edit| Self { is_destructive: false, harm: None, ..edit });
                for edit in own.filter(|edit| edit.widens_access.is_some()) {
                    let mut declared = edits.iter_mut().filter(|it| it.touches(&edit.difference.field)).peekable();
                    if declared.peek().is_none() {
                        edits.push(edit);
                        continue;
                    }
                    declared.for_each(|it| it.widen(edit.widens_access.as_deref()));
                }
            }
        }
        edits
    }

    /// Adds to what the edit says about access.
    pub fn widen(&mut self, warning: Option<&str>) {
        let all = self.widens_access.as_deref().into_iter().chain(warning).unique().join("; ");
        self.widens_access = Some(all).filter(|all| !all.is_empty());
    }

    /// One for each field of something new. The items of a list go by their name, id or port.
    pub fn of_new(field: &str, value: &Value) -> Vec<Self> {
        let within = |step: &str, inner| Self::of_new(format!("{field}.{step}").trim_start_matches('.'), inner);
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        match value {
            Value::Null => vec![],
            Value::Object(fields) if !fields.is_empty() => {
                fields.iter().flat_map(|(key, inner)| within(key, inner)).collect()
            }
            Value::Array(items) if items.iter().any(Value::is_object) => {
                let is_key = |key: &&str| {
                    items.iter().all(|item| !item[key].is_null()) && items.iter().map(|item| &item[key]).all_unique()
                };
                let is_known = |key: &&str| !items.iter().any(|item| is_unresolved(&text(&item[key])));
                let key = ["name", "id", "port"].into_iter().find(is_key).filter(is_known);
                let item = |(index, item): (usize, &Value)| {
                    let mut rest = item.clone();
                    let step = key.and_then(|key| rest.as_object_mut()?.remove(key));
                    let step = step.map_or(index.to_string(), |step| text(&step));
                    Self::of_new(&format!("{field}.{step}"), &rest)
                };
                items.iter().enumerate().flat_map(item).collect()
            }
            _ => vec![Self::new(Difference { field: field.into(), actual: None, desired: Some(text(value)) })],
        }
    }
}

impl Action {
    /// The action of an object whose reconcile has met only this error.
    pub fn after(error: &Error) -> Self {
        match error.class {
            _ if CANNOT_READ.contains(&error.reason) => Self::Error,
            Class::Retryable => Self::Error,
            Class::Waiting { .. } if !ENDLESS_WAITS.contains(&error.reason) => Self::Unknown,
            _ => Self::Refuse,
        }
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::Refuse | Self::Error)
    }
}

impl PlannedChange {
    /// No change, to the resource that the object has recorded.
    pub(super) fn none(object: &Object) -> Self {
        let account = object.status["record"]["account"].as_str().map(String::from);
        Self { config: object.index.lane.clone(), account, ..Default::default() }
    }

    /// Turns what would happen into what waits for the end of a pause. The marks stay, because a pause can be ended
    /// without another plan. The operator reports no refusal while it is paused, so a refusal is only a note.
    pub fn pause(&mut self, why: String) {
        if !matches!(self.action, Action::None | Action::Error) {
            self.action = Action::Paused;
            self.notes.append(&mut self.problems);
            self.notes.insert(0, why);
        }
    }

    /// Forgets what an earlier reconcile has met.
    pub fn clear_errors(&mut self) {
        (self.problems, self.notes, self.is_incomplete) = Default::default();
        if self.edits.is_empty() {
            self.action = Action::None;
        }
    }

    /// Takes note of an error. It decides the action only if nothing else would happen.
    pub fn add_error(&mut self, error: &Error) {
        let action = Action::after(error);
        self.is_incomplete |= action == Action::Unknown;
        let list = if action.is_failure() { &mut self.problems } else { &mut self.notes };
        if !list.contains(&error.message) {
            list.push(error.message.clone());
        }
        if self.action == Action::None
            || (action.is_failure() && matches!(self.action, Action::Unknown | Action::Observe))
        {
            self.action = action;
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn list_items_go_by_their_key_if_each_has_its_own() {
        let spec = json!({"ids": ["a"], "listeners": [{"port": 80, "rules": [{"a": 1}]}], "twice": [{"id": "x"}, {"id": "x"}]});
        let fields = Edit::of_new("", &spec).into_iter().map(|edit| edit.difference.field).collect::<Vec<_>>();
        assert_eq!(fields, ["ids", "listeners.80.rules.0.a", "twice.0.id", "twice.1.id"]);
    }

    #[test]
    fn only_the_removal_of_a_tag_is_harmless() {
        let removal =
            |field: &str| Edit::new(Difference { field: field.into(), actual: Some("x".into()), desired: None });
        assert_eq!(
            ["tags.a", "targetGroups.web.tags.a", "listeners.80"].map(|field| removal(field).is_destructive),
            [false, false, true]
        );
    }
}
