//! A plan as data. Its JSON is the form of `-o json`, which programs rely on.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use serde::Serialize;
use serde_with::skip_serializing_none;
use windlass_contract::references::{is_unresolved, with_unknowns_in_words};
use windlass_managed::dry_run::{Action, DryRun, Edit, PlannedChange};
use windlass_runtime::{Key, Role};

use super::guards;
use crate::manifests::KeyedManifest;

#[derive(Serialize)]
pub struct Report {
    pub objects: Vec<Entry>,
    /// How many objects have each action.
    pub summary: BTreeMap<Action, usize>,
    /// The errors that belong to no single object.
    pub errors: Vec<String>,
    /// The accounts that the plan is about, once for each ProviderConfig.
    pub accounts: Vec<Account>,
    /// What could not be known, and other remarks.
    pub caveats: Vec<String>,
    /// Those of the caveats that may hide a change.
    pub unseen: Vec<String>,
    /// How many live objects the files do not mention, if their removal was not planned.
    pub unmentioned: usize,
}

#[skip_serializing_none]
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Account {
    pub provider_config: String,
    /// `None` if the ProviderConfig could not sign in, or has not yet.
    pub account: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    /// How messages name the kind, such as `Topic.sns`.
    #[serde(skip)]
    pub short_name: String,
    pub api_version: String,
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
    pub external_name: Option<String>,
    #[serde(flatten)]
    pub account: Option<Account>,
    /// The file and line. `None` for a generated object, and for one in the cluster that another's change affects.
    pub source: Option<String>,
    pub action: Action,
    /// The files no longer have the object.
    pub pruned: bool,
    /// A part of it could not be planned, so a change or a mark may be missing.
    pub incomplete: bool,
    pub destructive: bool,
    pub widens_access: bool,
    pub changes: Vec<Change>,
    pub problems: Vec<String>,
    pub notes: Vec<String>,
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub field: String,
    pub actual: Option<String>,
    pub desired: Option<String>,
    /// Part of `desired` is known only after the apply.
    pub unknown: bool,
    pub destructive: bool,
    pub widens_access: bool,
    pub refused: bool,
    /// What it destroys.
    pub warning: Option<&'static str>,
    /// Whom it lets in.
    pub access_warning: Option<String>,
}

impl Report {
    pub fn new(
        dry_run: &DryRun,
        objects: &[&KeyedManifest],
        mut changes: Vec<(Key, PlannedChange)>,
        errors: Vec<String>,
    ) -> Self {
        let declared: HashMap<_, _> =
            objects.iter().enumerate().map(|(position, object)| (&object.key, (position, object))).collect();
        changes.retain(|(key, planned)| match planned.action {
            Action::None if matches!(dry_run.registry[key.kind].role, Role::Managed { .. }) => true,
            Action::None => declared.contains_key(key) && !planned.notes.is_empty(),
            _ => declared.contains_key(key) || planned.is_pruned || !was_refused_before(dry_run, key, planned),
        });
        changes.sort_by_key(|(key, _)| (declared.get(key).map_or(usize::MAX, |(position, _)| *position), key.clone()));
        let entry = |(key, mut planned): (Key, PlannedChange)| {
            if planned.action != Action::Observe {
                planned.edits.iter_mut().for_each(guards::mark_protection);
            }
            let account = account_of(dry_run, &key, &planned);
            let resource = &dry_run.registry[key.kind].resource;
            let in_words =
                |texts: Vec<String>| texts.iter().unique().map(|text| with_unknowns_in_words(text)).collect();
            Entry {
                short_name: dry_run.registry[key.kind].short_name().into(),
                api_version: resource.api_version.clone(),
                kind: resource.kind.clone(),
                namespace: Some(key.namespace.clone()).filter(|namespace| !namespace.is_empty()),
                name: key.name.clone(),
                external_name: planned.name,
                account,
                source: declared.get(&key).map(|(_, object)| object.manifest.location("")),
                action: planned.action,
                pruned: planned.is_pruned,
                incomplete: planned.is_incomplete || planned.action == Action::Unknown,
                destructive: planned.action == Action::Delete || planned.edits.iter().any(|edit| edit.is_destructive),
                widens_access: planned.edits.iter().any(|edit| edit.widens_access.is_some()),
                changes: planned.edits.into_iter().map(Change::from).collect(),
                problems: in_words(planned.problems),
                notes: in_words(planned.notes),
            }
        };
        let objects = changes.into_iter().map(entry).collect_vec();
        let findings = dry_run.findings.lock();
        Self {
            summary: objects.iter().counts_by(|entry| entry.action).into_iter().collect(),
            accounts: objects.iter().filter_map(|entry| entry.account.clone()).sorted().dedup().collect(),
            caveats: findings.caveats.iter().chain(&findings.notes).cloned().collect(),
            unseen: findings.caveats.iter().cloned().collect(),
            unmentioned: 0,
            objects,
            errors,
        }
    }

    pub fn has_failures(&self) -> bool {
        !self.errors.is_empty() || self.objects.iter().any(|entry| !entry.problems.is_empty())
    }

    pub fn has_changes(&self) -> bool {
        self.summary.keys().any(|action| ![Action::None, Action::Observe].contains(action))
    }
}

impl Entry {
    /// Such as `Bucket web/site`.
    pub fn title(&self) -> String {
        let namespace = self.namespace.iter().map(|namespace| format!("{namespace}/")).join("");
        format!("{} {namespace}{}", self.short_name, self.name)
    }
}

/// The account that the preview has read, or else the one that the object or its ProviderConfig has recorded.
fn account_of(dry_run: &DryRun, key: &Key, planned: &PlannedChange) -> Option<Account> {
    let config = planned.config.clone().or_else(|| dry_run.store.get(key)?.index.lane.clone())?;
    let of_config = || Some(dry_run.store.get(&config)?.status["account"].as_str()?.to_owned());
    Some(Account { provider_config: config.name.clone(), account: planned.account.clone().or_else(of_config) })
}

/// Whether the object's status in the cluster already lists every problem for which it would be refused.
fn was_refused_before(dry_run: &DryRun, key: &Key, planned: &PlannedChange) -> bool {
    let real = dry_run.store.get(key).and_then(|object| dry_run.findings.lock().real_status(&object).cloned());
    let real = real.iter().flat_map(|status| status["problems"].as_array().into_iter().flatten());
    let messages = real.filter_map(|problem| problem["message"].as_str()).collect_vec();
    planned.action == Action::Refuse && planned.problems.iter().all(|problem| messages.contains(&problem.as_str()))
}

impl From<Edit> for Change {
    fn from(Edit { difference, is_destructive, harm, widens_access, is_refused }: Edit) -> Self {
        Self {
            unknown: difference.desired.iter().chain([&difference.field]).any(|text| is_unresolved(text)),
            field: with_unknowns_in_words(&difference.field),
            actual: difference.actual,
            desired: difference.desired.as_deref().map(with_unknowns_in_words),
            destructive: is_destructive,
            refused: is_refused,
            warning: harm,
            widens_access: widens_access.is_some(),
            access_warning: widens_access.as_deref().map(with_unknowns_in_words),
        }
    }
}
