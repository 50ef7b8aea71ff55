//! The kinds that the runtime watches, by group and kind. A kind can be registered while the process runs.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use k8s_openapi::api::core::v1::Namespace;
use kube::api::ApiResource;
use parking_lot::RwLock;
use tokio::sync::watch;
use windlass_contract::catalogue::{Catalogue, GeneratedKind};
use windlass_contract::{AnyKind, Cloud, Error, Reason};
use windlass_crds::dialect::Dialect;

use crate::{ARRIVAL, Document, GENERATED_FOR, Index, Key, KindId, Object, Use};

pub enum Role {
    /// `config` is the kind of its cloud's ProviderConfig.
    Managed {
        kind: Arc<dyn AnyKind>,
        config: KindId,
    },
    Config(Arc<dyn Cloud>),
    Other,
}

pub struct RegisteredKind {
    pub resource: ApiResource,
    /// `None` for a kind that is built into Kubernetes.
    pub crd_name: Option<String>,
    /// For a generated kind, the cloud's name of its type.
    pub type_name: Option<&'static str>,
    pub dialect: Dialect,
    pub role: Role,
    /// The name of the controller that reconciles its objects.
    pub controller: Option<&'static str>,
    /// Whether Windlass reports the conditions Synced and Ready on its objects.
    pub has_conditions: bool,
    pub indexer: fn(&Registry, &Object) -> Index,
}

impl RegisteredKind {
    /// A kind of Kubernetes' own that is only watched.
    pub fn built_in(resource: ApiResource) -> Self {
        let (crd_name, type_name, dialect, controller, has_conditions) = Default::default();
        let indexer = |_: &Registry, _: &Object| Index::default();
        Self { resource, crd_name, type_name, dialect, role: Role::Other, controller, has_conditions, indexer }
    }

    /// A kind with a CRD that is only watched.
    pub fn custom(resource: ApiResource) -> Self {
        Self { crd_name: Some(format!("{}.{}", resource.plural, resource.group)), ..Self::built_in(resource) }
    }

    /// `Queue`, or `Topic.sns`. Owner tags, limits and shares have this name. Crossplane's Bucket shares it with ours.
    pub fn short_name(&self) -> &str {
        match &self.role {
            Role::Managed { kind, .. } => &kind.descriptor().name,
            _ => &self.resource.kind,
        }
    }
}

/// How much the store knows of a kind's objects. A hand-written kind is only ever pending or complete.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Listing {
    Pending,
    Complete,
    /// Its CRD is not installed.
    Off,
    /// The CRD of its name does not serve the version that Windlass reads.
    Foreign,
    /// It may have objects that cannot be seen, for this reason.
    Failed(String),
}

/// Makes what is registered for a generated kind.
type Describe = Box<dyn Fn(Arc<dyn AnyKind>) -> RegisteredKind + Send + Sync>;

struct Entry {
    kind: RegisteredKind,
    name: String,
    listing: RwLock<Listing>,
}

pub struct Registry {
    entries: boxcar::Vec<Entry>,
    /// Every kind is in here as `Kind.group`. The first one of each name is also in here by its short name.
    by_name: RwLock<HashMap<String, KindId>>,
    catalogues: boxcar::Vec<(&'static dyn Catalogue, Describe)>,
    changes: watch::Sender<()>,
}

impl Default for Registry {
    fn default() -> Self {
        let (entries, by_name, catalogues) = Default::default();
        let registry = Self { entries, by_name, catalogues, changes: watch::Sender::new(()) };
        registry.register(RegisteredKind::built_in(ApiResource::erase::<Namespace>(&())));
        registry
    }
}

impl Registry {
    /// If the group and kind are registered already, this returns their id and changes nothing.
    pub fn register(&self, kind: RegisteredKind) -> KindId {
        let (short, full) = (kind.short_name().to_owned(), qualified(&kind.resource));
        let mut by_name = self.by_name.write();
        if let Some(known) = by_name.get(&full) {
            return *known;
        }
        let name = if by_name.contains_key(&short) { full.clone() } else { short };
        let id = KindId(self.entries.push(Entry { kind, name: name.clone(), listing: Listing::Pending.into() }));
        by_name.extend([(name, id), (full, id)]);
        self.changes.send_replace(());
        id
    }

    /// Makes a catalogue's kinds known by name. None of them is registered before it is loaded.
    pub fn add_catalogue(&self, catalogue: &'static dyn Catalogue, describe: Describe) {
        self.catalogues.push((catalogue, describe));
    }

    pub fn catalogues(&self) -> impl Iterator<Item = &'static dyn Catalogue> {
        self.catalogues.iter().map(|(_, (catalogue, _))| *catalogue)
    }

    /// Every generated kind, whether or not it is registered.
    pub fn generated(&self) -> impl Iterator<Item = GeneratedKind> {
        self.catalogues().flat_map(|catalogue| catalogue.all())
    }

    /// Finds a generated kind by `Topic.sns`, or by its kind and its whole group.
    pub fn generated_kind(&self, name: &str) -> Option<GeneratedKind> {
        name.contains('.').then(|| self.generated().find(|it| it.name == name || qualified(&it.resource) == name))?
    }

    /// `name` is that of an API group or of a CRD.
    pub fn is_in_generated_group(&self, name: &str) -> bool {
        self.catalogues().any(|it| name.strip_suffix(it.domain()).is_some_and(|start| start.ends_with('.')))
    }

    /// Registers a generated kind for a command, which lists the objects by itself.
    pub fn load(&self, type_name: &str) -> Result<KindId, Error> {
        self.load_unlisted(type_name).inspect(|id| self.set_listed(*id))
    }

    pub(crate) fn load_unlisted(&self, type_name: &str) -> Result<KindId, Error> {
        if let Some((id, _)) = self.iter().find(|(_, kind)| kind.type_name == Some(type_name)) {
            return Ok(id);
        }
        let mut outcome = Err(Error::terminal(Reason::InvalidSpec, format!("Windlass has no type {type_name}")));
        for (_, (catalogue, describe)) in &self.catalogues {
            outcome = outcome.or_else(|_| {
                let kind = describe(catalogue.load(type_name)?);
                let type_name = catalogue.select(type_name)?.first().map(|kind| kind.type_name);
                Ok(self.register(RegisteredKind { type_name, ..kind }))
            });
        }
        outcome
    }

    pub fn find(&self, resource: &ApiResource) -> Option<KindId> {
        self.by_name.read().get(&qualified(resource)).copied()
    }

    pub(crate) fn count(&self) -> usize {
        self.entries.count()
    }

    pub fn iter(&self) -> impl Iterator<Item = (KindId, &RegisteredKind)> {
        self.entries.iter().map(|(position, entry)| (KindId(position), &entry.kind))
    }

    /// The kinds that a reference can name, with their names.
    pub fn managed(&self) -> impl Iterator<Item = (KindId, &str)> {
        self.iter().filter(|(id, _)| self.can_be_referenced(*id)).map(|(id, _)| (id, self.name(id)))
    }

    /// Finds one of [`Self::managed`] by `Kind` or by `Kind.group`.
    pub fn managed_kind(&self, name: &str) -> Option<KindId> {
        self.by_name.read().get(name).copied().filter(|id| self.can_be_referenced(*id))
    }

    /// Like [`Self::managed_kind`], for a kind whose objects can be seen. The error says what to do.
    pub fn referenced_kind(&self, name: &str) -> Result<KindId, Error> {
        if let Some(id) = self.managed_kind(name) {
            return self.check_listed(id).map(|()| id);
        }
        if let Some(kind) = self.generated_kind(name) {
            return Err(turned_off(&kind.name, kind.type_name));
        }
        let bare = name.split('.').next().unwrap_or_default();
        let written = || self.managed().filter(|(id, _)| self[*id].type_name.is_none()).map(|(_, known)| known);
        let generated = self.generated().filter(|it| it.resource.kind.eq_ignore_ascii_case(bare)).map(|it| it.name);
        let alike = written().filter(|known| known.eq_ignore_ascii_case(bare)).map(String::from).chain(generated);
        let remedy = match alike.collect_vec() {
            alike if alike.is_empty() => {
                format!("Use one of {}, or a generated kind such as Topic.sns", written().join(", "))
            }
            alike => format!("Did you mean {}?", alike.join(" or ")),
        };
        Err(Error::terminal(Reason::InvalidSpec, format!("{name} is not a kind of managed resource. {remedy}")))
    }

    fn can_be_referenced(&self, id: KindId) -> bool {
        self[id].dialect == Dialect::Windlass && matches!(self[id].role, Role::Managed { .. })
    }

    /// Each cloud's ProviderConfig.
    pub fn configs(&self) -> impl Iterator<Item = KindId> {
        self.iter().filter(|(_, kind)| matches!(kind.role, Role::Config(_))).map(|(id, _)| id)
    }

    /// The kind's short name, followed by its group if an earlier kind has the same name.
    pub fn name(&self, id: KindId) -> &str {
        &self.entries[id.0].name
    }

    /// Such as `Bucket web/site`.
    pub fn describe(&self, key: &Key) -> String {
        let separator = if key.namespace.is_empty() { "" } else { "/" };
        format!("{} {}{separator}{}", self.name(key.kind), key.namespace, key.name)
    }

    /// Makes an object of a document, and indexes it.
    pub fn object(&self, kind: KindId, Document { metadata, spec, status }: Document) -> Object {
        let (key, dialect) = (Key::of(kind, &metadata), self[kind].dialect);
        let mut object = Object { key, dialect, metadata, spec, status, index: Index::default() };
        object.index = (self[kind].indexer)(self, &object);
        object.index.uses.extend(object.label(GENERATED_FOR).cloned().map(Use::Generator));
        object
    }

    /// Records that the store holds every object of the kind that there is.
    pub fn set_listed(&self, id: KindId) {
        self.set_listing(id, Listing::Complete);
    }

    /// Returns whether that is a change.
    pub(crate) fn set_listing(&self, id: KindId, listing: Listing) -> bool {
        let is_new = std::mem::replace(&mut *self.entries[id.0].listing.write(), listing.clone()) != listing;
        if is_new {
            self.changes.send_replace(());
        }
        is_new
    }

    pub fn listing(&self, id: KindId) -> Listing {
        self.entries[id.0].listing.read().clone()
    }

    /// Whether it is a generated kind that may have objects which the store lacks.
    pub fn is_hidden(&self, id: KindId) -> bool {
        self[id].type_name.is_some() && matches!(self.listing(id), Listing::Pending | Listing::Failed(_))
    }

    /// Fails for a generated kind that is not being served, and says why.
    pub fn check_listed(&self, id: KindId) -> Result<(), Error> {
        let (name, ApiResource { plural, group, version, .. }) = (self.name(id), &self[id].resource);
        let Some(type_name) = self[id].type_name else { return Ok(()) };
        let (reason, message) = match self.listing(id) {
            Listing::Complete => return Ok(()),
            Listing::Off => return Err(turned_off(name, type_name)),
            Listing::Pending => (Reason::Settling, format!("the objects of {name} are being listed")),
            Listing::Foreign => (
                Reason::NoCrd,
                format!(
                    "the CRD {plural}.{group} does not serve {version}. \
                     Replace it with that of `windlass crds --type {type_name}`"
                ),
            ),
            Listing::Failed(cause) => (
                Reason::Forbidden,
                format!(
                    "the objects of {name} cannot be listed ({cause}). \
                     Give Windlass the chart's rights on the group {group}, or remove the CRD {plural}.{group}"
                ),
            ),
        };
        Err(Error::waiting(reason, ARRIVAL, message))
    }

    /// Whether each kind has been listed, or is known not to be listable.
    pub fn is_settled(&self) -> bool {
        self.iter().all(|(id, _)| self.listing(id) != Listing::Pending)
    }

    /// Until this succeeds, the store cannot tell that nothing uses an object.
    pub fn check_all_listed(&self) -> Result<(), Error> {
        let is_unseen = |id: &KindId| matches!(self.listing(*id), Listing::Pending | Listing::Failed(_));
        let Some(id) = self.iter().map(|(id, _)| id).find(is_unseen) else { return Ok(()) };
        let cause = self.check_listed(id).err().map_or_else(|| "a new kind is being listed".into(), |it| it.message);
        Err(Error::waiting(
            Reason::InUse,
            ARRIVAL,
            format!("an object that Windlass cannot see may use this one: {cause}"),
        ))
    }

    /// The receiver is marked as changed whenever a kind has been registered or listed.
    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }
}

impl std::ops::Index<KindId> for Registry {
    type Output = RegisteredKind;

    fn index(&self, id: KindId) -> &RegisteredKind {
        &self.entries[id.0].kind
    }
}

fn turned_off(name: &str, type_name: &str) -> Error {
    let message = format!(
        "{name} is not turned on. Add {type_name} to spec.types of a Provider, \
         or install its CRD from `windlass crds --type {type_name}`"
    );
    Error::waiting(Reason::NoCrd, ARRIVAL, message)
}

fn qualified(resource: &ApiResource) -> String {
    format!("{}.{}", resource.kind, resource.group)
}
