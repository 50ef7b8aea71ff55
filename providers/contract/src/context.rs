//! Everything that a kind is told about an object, apart from `spec.forProvider`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use windlass_crds::config::IgnoreTags;

use crate::{Claimant, short_hash};

/// A shorter value of a whole Secret, such as `1`, occurs in any message. Blanking it out there would give it away.
const SHORTEST_PART: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Context {
    /// The resource's name in the cloud. Like `region`, it is the recorded one once there is a record.
    pub name: String,
    /// Empty for a global kind.
    pub region: String,
    pub account: String,
    /// An annotation names the id that the cloud assigned, so no other resource may be taken for this one.
    pub pinned: bool,
    /// An idempotency token that stays the same while one create is repeated.
    pub token: String,
    pub object_name: String,
    pub goal: Goal,
    pub purpose: Purpose,
    pub claimant: Claimant,
    pub tag_policy: TagPolicy,
    /// The needs that could be met. The engine reports the rest; a plan leaves their fields as they are.
    pub secrets: BTreeMap<Need, SecretValue>,
    /// For each of `secrets`, a text that changes when its Secret does, and that says nothing about the value.
    pub secret_revisions: BTreeMap<Need, String>,
    /// How long the cloud's reads may fail to show something new.
    pub consistency_window: Duration,
    /// For a kind that [has a password](crate::Kind::has_password): the one that the resource has, if Windlass knows it.
    /// While a change with a [`crate::Change::password`] is applied, it is the new one.
    pub password: Option<SecretValue>,
    /// Why the resource may have another password. The kind ends the doubt with a change that sets one.
    pub password_doubt: Option<PasswordDoubt>,
    pub memory: Memory,
    /// For a kind with an exclusive reference. It is empty while the object has nothing left to do.
    pub siblings: Vec<Sibling>,
    /// Empty outside a dry run.
    pub expected_facts: ExpectedFacts,
}

/// It is stored beside the password, so it outlives a crash and a rename of the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PasswordDoubt {
    /// Another password has been sent, and the cloud may have accepted it.
    Unconfirmed,
    /// The resource was created with [`crate::NewPassword::Later`].
    Due,
}

/// By kind and name: the facts that a plan is going to change in the resources of this account and region.
pub type ExpectedFacts = BTreeMap<(String, String), serde_json::Map<String, serde_json::Value>>;

/// Another object of the same kind, account and region, and what it lists in the kind's exclusive field.
#[derive(Clone, Debug, Default)]
pub struct Sibling {
    /// Its owner tag.
    pub mark: String,
    /// Empty if it is being deleted.
    pub members: BTreeSet<String>,
    /// It is going to give up every member that it has and does not list.
    pub releases_others: bool,
}

impl Context {
    /// Whether a field is worth reading: it is declared, or was and has yet to go back to its default.
    pub fn manages(&self, field: &str, declared: bool) -> bool {
        declared || self.purpose == Purpose::Import || self.memory.managed.contains(field)
    }

    /// The rest of each managed field that starts with `prefix` and a dot.
    pub fn managed_under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        self.memory.managed.iter().filter_map(move |field| field.strip_prefix(prefix)?.strip_prefix('.'))
    }

    pub fn secret(&self, name: &str, key: &str) -> Option<&SecretValue> {
        self.secrets.get(&Need::secret(name, key))
    }

    /// Blanks out any secret that a cloud has echoed in a message.
    pub fn redact(&self, message: &str) -> String {
        let values = self.secrets.values().chain(&self.password).filter_map(SecretValue::expose_text);
        let whole = self.secrets.iter().filter(|(need, _)| need.key.is_none());
        let parts = whole.filter_map(|(_, json)| serde_json::from_slice::<BTreeMap<String, String>>(&json.0).ok());
        // A field that takes a list of secrets gets them as JSON.
        let lists = self.secrets.values().filter_map(|json| serde_json::from_slice::<Vec<String>>(&json.0).ok());
        let parts = parts.flat_map(BTreeMap::into_values).chain(lists.flatten()).map(|part| part.trim().to_owned());
        let parts = parts.filter(|part| part.len() >= SHORTEST_PART);
        let mut secrets: Vec<_> = values.map(String::from).chain(parts).filter(|text| !text.is_empty()).collect();
        // One value may hold another, as a URI holds a password, and must not be left half readable.
        secrets.sort_by_key(|secret| Reverse(secret.len()));
        secrets.iter().fold(message.to_owned(), |message, secret| message.replace(secret, "[redacted]"))
    }
}

pub type Tags = BTreeMap<String, String>;

/// A ProviderConfig's default and ignored tags.
#[derive(Clone, Debug, Default)]
pub struct TagPolicy {
    pub defaults: Tags,
    /// Includes the prefixes that the cloud reserves.
    pub ignored: IgnoreTags,
}

impl TagPolicy {
    pub fn spares(&self, key: &str) -> bool {
        key.starts_with("windlass.dev/")
            || self.ignored.keys.iter().flatten().any(|ignored| ignored == key)
            || self.ignored.key_prefixes.iter().flatten().any(|prefix| key.starts_with(prefix))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    #[default]
    Exist,
    /// Deletion: the plan towards nothing.
    Gone,
}

/// What a read is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Converge,
    /// Nothing will be applied, so it is worth reading what a change would run into.
    Preview,
    /// Every field is wanted, declared or not.
    Import,
}

/// What the object's record holds from earlier reconciles.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    /// [`crate::Found::id`] of the resource that this object owns.
    pub id: Option<String>,
    pub managed: BTreeSet<String>,
    pub notes: BTreeMap<String, String>,
    /// How long ago a create was sent whose result has not been seen yet.
    pub create_sent: Option<Duration>,
    /// The current spec has been worked through, so nothing half-made can be missing from `notes`.
    pub settled: bool,
    /// The id from the last [`crate::Outcome::Started`], until a plan has reported its end.
    pub operation: Option<String>,
    /// The object has had a resource, so one that is absent has been lost.
    pub existed: bool,
    /// The object has come without its status, as from a backup, so it may have had a resource.
    pub may_have_existed: bool,
}

/// A Secret in the object's own namespace.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
#[display("{}Secret {name}", key.as_ref().map(|key| format!("key {key} of ")).unwrap_or_default())]
pub struct Need {
    pub name: String,
    /// Without a key, the value is the whole Secret as one JSON object of texts.
    pub key: Option<String>,
}

impl Need {
    pub fn secret(name: &str, key: &str) -> Self {
        Self { name: name.into(), key: Some(key.into()) }
    }
}

/// The value of a Secret's key. It cannot be printed by accident.
#[derive(Clone, PartialEq, Eq, derive_more::Debug)]
#[debug("[redacted]")]
pub struct SecretValue(Vec<u8>);

impl SecretValue {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self(bytes.into())
    }

    pub fn expose(&self) -> &[u8] {
        &self.0
    }

    /// The value as text, without the line break that `echo` and editors add.
    pub fn expose_text(&self) -> Option<&str> {
        str::from_utf8(&self.0).ok().map(str::trim)
    }

    /// Tells that the value has changed. Whoever knows the salt can check a guess against it, so it suits only a
    /// value that cannot be guessed.
    pub fn fingerprint(&self, salt: &str) -> String {
        short_hash(&[salt, &hex::encode(&self.0)], 8)
    }
}
