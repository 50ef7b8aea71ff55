//! Collects the selected objects, and everything that they depend on.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use windlass_contract::Reason;
use windlass_contract::references::{self, ObjectSelector};
use windlass_networking as networking;
use windlass_networking::unclaimed::{self, Attention};
use windlass_runtime::graph::select;
use windlass_runtime::{Dependency, Key, KindId, Object, Registry, Role, Store};

use super::events::{SourceEvent, SourceEvents};
use super::node::{Node, State};
use super::report::Report;
use crate::cluster::Snapshot;
use crate::manifests::Kinds;

/// The objects that the user has asked about.
pub enum Selection {
    /// `None` stands for every kind, or every namespace.
    All { kind: Option<KindId>, namespace: Option<String> },
    /// The objects that the user has named, or that the files declare.
    Objects(Vec<Key>),
}

/// The selection, and the copy of the cluster in which it is looked up.
pub struct View {
    pub kinds: Arc<Kinds>,
    pub networking: networking::Kinds,
    pub store: Arc<Store>,
    pub snapshot: Snapshot,
    pub selection: Selection,
    /// The operator's flags, if its Deployment can be seen.
    pub options: Option<networking::Options>,
}

impl View {
    /// Adds the reason why an Ingress or a Service is not served. The operator tells it only once, and not at all
    /// without --cluster-name. Its Event counts only while its flags are not known.
    fn explain_unserved(&self, events: &mut SourceEvents) {
        let options = &self.options.clone().unwrap_or_else(networking::Options::usual);
        let kinds = &self.networking;
        let classes = self.snapshot.covers(kinds.class, "").then(|| self.store.all(kinds.class).collect_vec());
        for source in kinds.sources().flat_map(|kind| self.store.all(kind)) {
            let found = match (source.key.kind == kinds.ingress, &classes) {
                _ if networking::is_served(&source) => None,
                (true, None) => continue,
                (true, Some(classes)) => unclaimed::ingress(options, &source, classes),
                (false, _) => unclaimed::service(options, &source),
            };
            let told = events.entry(source.uid().into()).or_default();
            if self.options.is_some() || networking::has_address(&source) {
                told.retain(|event| event.reason != Reason::NotServed);
            }
            let is_named = matches!(self.selection, Selection::Objects(_));
            let found = found.filter(|found| told.is_empty() && (is_named || found.attention == Attention::Warning));
            told.extend(found.map(|found| SourceEvent::not_served(found.message)));
        }
    }
}

pub fn can_show(registry: &Registry, kind: KindId) -> bool {
    registry[kind].has_conditions || networking::Kinds::find(registry).is_some_and(|kinds| kinds.is_source(kind))
}

impl Selection {
    /// `None` stands for every namespace.
    pub(super) fn namespaces(&self) -> Option<BTreeSet<String>> {
        match self {
            Self::All { namespace, .. } => namespace.clone().map(|namespace| [namespace].into()),
            Self::Objects(keys) => {
                Some(keys.iter().map(|key| key.namespace.clone()).filter(|name| !name.is_empty()).collect())
            }
        }
    }
}

pub struct Graph<'a> {
    view: &'a View,
    events: SourceEvents,
    /// Finds the object behind an id or an ARN that a spec gives literally, or that was discovered.
    by_cloud_id: HashMap<String, Key>,
}

impl<'a> Graph<'a> {
    pub fn new(view: &'a View, mut events: SourceEvents) -> Self {
        view.explain_unserved(&mut events);
        let managed = view.kinds.registry.managed().flat_map(|(kind, _)| view.store.all(kind));
        let ids = |object: Arc<Object>| {
            ["id", "arn"]
                .map(|field| Some((object.status["atProvider"][field].as_str()?.to_owned(), object.key.clone())))
        };
        Self { view, events, by_cloud_id: managed.flat_map(ids).flatten().collect() }
    }

    pub fn report(&self, caveats: Vec<String>) -> Report {
        let (registry, selected) = (&self.view.kinds.registry, self.selected());
        let (mut open, mut seen, mut nodes) = (selected.clone(), HashSet::new(), BTreeMap::new());
        while let Some(key) = open.pop() {
            if seen.insert(key.clone()) {
                let (node, needs, unmanaged) = self.node(&key);
                let ids = unmanaged.iter().map(|node| node.id.clone());
                let ids = ids.chain(needs.iter().map(|need| registry.describe(need)));
                let node = Node { needs: ids.unique().collect(), ..node };
                nodes.extend(unmanaged.into_iter().chain([node]).map(|node| (node.id.clone(), node)));
                open.extend(needs);
            }
        }
        let is_overview = matches!(self.view.selection, Selection::All { .. });
        Report::new(nodes, selected.iter().map(|key| registry.describe(key)).collect(), is_overview, caveats)
    }

    fn selected(&self) -> Vec<Key> {
        let View { kinds, store, networking, selection, .. } = self.view;
        let (wanted, namespace) = match selection {
            Selection::Objects(keys) => return keys.clone(),
            Selection::All { kind, namespace } => (kind, namespace.as_ref()),
        };
        let shown = kinds.registry.iter().map(|(kind, _)| kind).filter(|kind| can_show(&kinds.registry, *kind));
        let objects = shown.filter(|kind| wanted.is_none_or(|wanted| wanted == *kind)).flat_map(|kind| store.all(kind));
        let is_in_scope = |key: &Key| {
            namespace.is_none_or(|name| key.namespace == *name || (key.namespace.is_empty() && wanted.is_some()))
        };
        let is_ours = |object: &Object| {
            !networking.is_source(object.key.kind)
                || networking::is_served(object)
                || self.events.get(object.uid()).is_some_and(|events| !events.is_empty())
        };
        objects.filter(|object| is_in_scope(&object.key) && is_ours(object)).map(|object| object.key.clone()).collect()
    }

    /// The object's node, the objects that it needs, and nodes for the unmanaged resources that it needs.
    fn node(&self, key: &Key) -> (Node, Vec<Key>, Vec<Node>) {
        let View { kinds, store, networking, snapshot, .. } = self.view;
        let node = Node::named(&kinds.registry, key);
        let Some(object) = store.get(key) else {
            let (state, reason, message) = match snapshot.covers(key.kind, &key.namespace) {
                true => (State::Missing, "NotFound", "it does not exist. Create it, or correct whatever names it"),
                false => (State::Unknown, "Forbidden", "you may not list its kind"),
            };
            return (node.with_state(state, reason, message), vec![], vec![]);
        };
        if networking.is_source(key.kind) {
            let children = networking::children(&kinds.registry, store, networking, &object);
            let events = self.events.get(object.uid()).map(Vec::as_slice).unwrap_or_default();
            let node = node.with_events(&object, events, networking::is_served(&object));
            return (node, children.iter().map(|child| child.key.clone()).collect(), vec![]);
        }
        let (mut needs, mut unmanaged) = (self.dependencies(&object), Vec::new());
        for (kind, id) in self.written_out(&object) {
            match self.by_cloud_id.get(&id) {
                Some(owner) => needs.extend((owner != key).then(|| owner.clone())),
                None if kind == "Subnet" => {
                    unmanaged.push(Node { id: format!("{kind} {id}"), kind: kind.into(), name: id, ..Node::default() })
                }
                None => {}
            }
        }
        let config = match &kinds.registry[key.kind].role {
            Role::Managed { config, .. } => Some(*config),
            _ => (key.kind == networking.binding).then_some(networking.config),
        };
        needs.extend(config.map(|kind| Key::new(kind, "", object.config_name())));
        (node.with_conditions(&object), needs, unmanaged)
    }

    fn dependencies(&self, object: &Object) -> Vec<Key> {
        let (store, user) = (&self.view.store, &object.key);
        // A deletion resolves no references, and the record may remember an object that has gone.
        let shows_missing = !object.is_terminating() && !object.is_settled();
        let each = object.index.dependencies.iter().flat_map(|dependency| {
            let (Dependency { kind, which, .. }, namespace) = (dependency, dependency.namespace(user));
            // The object's own status says what it lacks in another namespace.
            let is_shown_anyway = match namespace == user.namespace {
                true => shows_missing,
                false => !self.view.snapshot.covers(*kind, namespace),
            };
            match which {
                ObjectSelector::Name(name) if is_shown_anyway => vec![Key::new(*kind, namespace, name)],
                _ => select(store, user, *kind, namespace, which).iter().map(|found| found.key.clone()).collect(),
            }
        });
        each.filter(|need| *need != object.key).collect()
    }

    /// The kind and id of each resource that the spec gives literally, and of a load balancer's discovered subnets.
    fn written_out(&self, object: &Object) -> Vec<(&'static str, String)> {
        let Role::Managed { kind, .. } = &self.view.kinds.registry[object.key.kind].role else { return vec![] };
        let mut fields = windlass_managed::values::declared(kind.as_ref(), object);
        if let Some((fields, discovered)) = fields.as_object_mut().zip(object.status["atProvider"].get("subnetIds")) {
            fields.insert("subnetIds".into(), discovered.clone());
        }
        references::written_out(kind.descriptor().references, fields)
    }
}
