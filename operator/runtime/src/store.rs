//! The cache of watched objects, and the one index of what depends on what.
//!
//! An object's dependencies come from its kind's indexer. A reconcile's dependencies are what it has read.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use parking_lot::RwLock;
use serde_json::Value;
use windlass_contract::Priority;

use crate::queue::{Queue, Request};
use crate::{Document, Key, KindId, Object, Registry, Role, Use};

pub struct Store {
    pub registry: Arc<Registry>,
    pub queue: Queue,
    state: RwLock<State>,
    subscribers: RwLock<Vec<Subscriber>>,
    /// `None` if the store is given every object.
    scope: RwLock<Option<Scope>>,
}

/// The kinds that a command could list, each with a namespace or with `None` for all.
type Scope = BTreeSet<(KindId, Option<String>)>;

type Subscriber = Box<dyn Fn(&Change) + Send + Sync>;

/// An object has been added, changed or removed.
pub struct Change<'a> {
    pub key: &'a Key,
    pub old: Option<&'a Object>,
    pub new: Option<&'a Object>,
}

impl<'a> Change<'a> {
    /// Whether the object has been added or removed, or `differs` holds for its old and its new form.
    pub fn affects(&self, differs: impl Fn(&Object, &Object) -> bool) -> bool {
        self.old.zip(self.new).is_none_or(|(old, new)| differs(old, new))
    }

    /// What the object used before, and what it uses now.
    pub fn uses(&self) -> [&'a BTreeSet<Use>; 2] {
        static NONE: BTreeSet<Use> = BTreeSet::new();
        [self.old, self.new].map(|object| object.map_or(&NONE, |object| &object.index.uses))
    }

    /// After a restart every object is added, although few of them have changed.
    pub fn priority(&self) -> Priority {
        match self.new.filter(|new| self.old.is_none() && new.is_current() && !new.is_terminating()) {
            Some(new) if new.condition("Reconciling").is_null() => Priority::Poll,
            Some(_) => Priority::Hint,
            None => Priority::Edit,
        }
    }
}

#[derive(Default)]
struct State {
    objects: BTreeMap<Key, Arc<Packed>>,
    users: HashMap<Use, Users>,
    reads: HashMap<Request, Vec<Use>>,
}

#[derive(Default)]
struct Users {
    objects: BTreeSet<Key>,
    readers: BTreeSet<Request>,
}

impl Store {
    pub fn new(registry: Arc<Registry>) -> Self {
        let (queue, state, subscribers, scope) = Default::default();
        Self { registry, queue, state, subscribers, scope }
    }

    /// Says that the store has been filled with only this part of the cluster.
    pub fn limit_to(&self, scope: Scope) {
        *self.scope.write() = Some(scope);
    }

    /// Whether the store would have such an object if there were one.
    pub fn covers(&self, kind: KindId, namespace: &str) -> bool {
        let has = |scope: &Scope| scope.contains(&(kind, None)) || scope.contains(&(kind, Some(namespace.into())));
        !self.registry.is_hidden(kind) && self.scope.read().as_ref().is_none_or(has)
    }

    /// Calls `subscriber` after every change from now on. It may read the store and wake objects.
    pub fn subscribe(&self, subscriber: impl Fn(&Change) + Send + Sync + 'static) {
        self.subscribers.write().push(Box::new(subscriber));
    }

    pub fn get(&self, key: &Key) -> Option<Arc<Object>> {
        let packed = self.state.read().objects.get(key).cloned();
        Some(packed?.unpack())
    }

    /// Unpacks one object at a time, so that going through thousands takes little memory.
    pub fn all(&self, kind: KindId) -> impl Iterator<Item = Arc<Object>> + use<> {
        let packed: Vec<_> = self.state.read().range(kind, None).cloned().collect();
        packed.into_iter().map(|packed| packed.unpack())
    }

    pub fn in_namespace(&self, kind: KindId, namespace: &str) -> Vec<Arc<Object>> {
        self.labelled(kind, namespace, &BTreeMap::new())
    }

    pub fn labelled(&self, kind: KindId, namespace: &str, labels: &BTreeMap<String, String>) -> Vec<Arc<Object>> {
        let matches = |packed: &&Arc<Packed>| labels.iter().all(|(key, value)| packed.shell.label(key) == Some(value));
        self.state.read().range(kind, Some(namespace)).filter(matches).map(|packed| packed.unpack()).collect()
    }

    /// The objects of a kind that pass a test of their metadata. The test may not see a spec or a status.
    pub fn keys_where(&self, kind: KindId, test: impl Fn(&Object) -> bool) -> Vec<Key> {
        let state = self.state.read();
        let shells = state.range(kind, None).map(|packed| &packed.shell);
        shells.filter(|shell| test(shell)).map(|shell| shell.key.clone()).collect()
    }

    /// The objects of a kind that are being deleted, in one namespace or in all.
    pub fn terminating(&self, kind: KindId, namespace: Option<&str>) -> Vec<Key> {
        let state = self.state.read();
        let shells = state.range(kind, namespace).map(|packed| &packed.shell);
        shells.filter(|shell| shell.is_terminating()).map(|shell| shell.key.clone()).collect()
    }

    pub fn is_terminating(&self, key: &Key) -> bool {
        self.state.read().shell(key).is_some_and(Object::is_terminating)
    }

    pub fn users(&self, used: &Use) -> Vec<Arc<Object>> {
        self.user_keys(used).iter().filter_map(|key| self.get(key)).collect()
    }

    pub fn user_keys(&self, used: &Use) -> Vec<Key> {
        self.state.read().users.get(used).into_iter().flat_map(|users| &users.objects).cloned().collect()
    }

    pub fn count_users(&self, used: &Use) -> usize {
        self.state.read().users.get(used).map_or(0, |users| users.objects.len())
    }

    /// Records that a reconcile depends on something. Call it before the read, so that no change is missed.
    pub fn track(&self, reader: &Request, used: Use) {
        let State { users, reads, .. } = &mut *self.state.write();
        if users.entry(used.clone()).or_default().readers.insert(reader.clone()) {
            reads.entry(reader.clone()).or_default().push(used);
        }
    }

    /// Forgets what a reconcile has read, and returns it.
    pub fn untrack(&self, reader: &Request) -> Vec<Use> {
        let mut state = self.state.write();
        let reads = state.reads.remove(reader).unwrap_or_default();
        reads.iter().for_each(|used| state.unindex(used, |users| users.readers.remove(reader)));
        reads
    }

    pub fn reads(&self, reader: &Request) -> Vec<Use> {
        self.state.read().reads.get(reader).cloned().unwrap_or_default()
    }

    /// Asks for a reconcile.
    pub fn enqueue(&self, request: &Request, priority: Priority) {
        let lane = self.state.read().shell(&request.key).and_then(|object| object.index.lane.clone());
        self.queue.wake(request, (request.controller, lane), priority);
    }

    /// Asks for a reconcile of the object by its kind's controller, if the kind has one.
    pub fn wake(&self, key: &Key, priority: Priority) {
        if let Some(controller) = self.registry[key.kind].controller {
            self.enqueue(&Request { controller, key: key.clone() }, priority);
        }
    }

    /// Wakes the objects that use something.
    pub fn wake_users(&self, used: &Use, priority: Priority) {
        self.user_keys(used).iter().for_each(|user| self.wake(user, priority));
    }

    /// Wakes the reconciles that have read something.
    pub fn wake_readers(&self, used: &Use) {
        let readers = self.state.read().users.get(used).map(|users| users.readers.clone());
        readers.iter().flatten().for_each(|reader| self.enqueue(reader, Priority::Edit));
    }

    /// Takes an object from a watch. `is_listed` says that it comes from a list, which is never out of date.
    pub fn watched(&self, kind: KindId, document: Document, is_listed: bool) {
        let registered = self.registry.count();
        let object = Arc::new(self.registry.object(kind, document));
        let is_outdated = |held: &Object| held.uid() == object.uid() && is_newer(held, &object);
        self.replace(&object.key, Some(&object), |held| is_listed || !held.is_some_and(is_outdated));
        // A kind that was registered meanwhile may have had its `reindex` before this object was stored.
        if self.registry.count() != registered {
            self.watched(kind, Document::from(&*object), is_listed);
        }
    }

    /// Takes the API server's answer to one of our own requests, so that the next reconcile does not see an old version.
    pub fn answered(&self, kind: KindId, document: Document) -> Arc<Object> {
        let object = Arc::new(self.registry.object(kind, document));
        // Only the watch adds objects, because it may already have reported this one's deletion.
        let is_update = |held: &Object| held.uid() == object.uid() && is_newer(&object, held);
        self.replace(&object.key, Some(&object), |held| held.is_some_and(is_update));
        object
    }

    pub fn remove(&self, key: &Key) {
        self.replace(key, None, |held| held.is_some());
    }

    /// Removes the objects that a complete list of a kind, in one namespace or in all, does not have.
    pub fn keep_only(&self, kind: KindId, namespace: Option<&str>, listed: &HashSet<Key>) {
        let held: Vec<_> = self.state.read().range(kind, namespace).map(|packed| packed.shell.key.clone()).collect();
        held.iter().filter(|key| !listed.contains(key)).for_each(|key| self.remove(key));
    }

    /// Indexes every object again, because it may depend on a kind that has only now been registered.
    pub fn reindex(&self) {
        for old in self.registry.iter().flat_map(|(kind, _)| self.all(kind)) {
            let new = Arc::new(self.registry.object(old.key.kind, Document::from(&*old)));
            if new.index.uses != old.index.uses {
                let version = &old.metadata.resource_version;
                self.replace(&old.key, Some(&new), |held| {
                    held.is_some_and(|it| it.metadata.resource_version == *version)
                });
                self.wake(&old.key, Priority::Edit);
            }
        }
    }

    /// `accepts` gets the object that the store holds now, without its spec and status.
    fn replace(&self, key: &Key, new: Option<&Arc<Object>>, accepts: impl FnOnce(Option<&Object>) -> bool) {
        let mut state = self.state.write();
        if !accepts(state.shell(key)) {
            return;
        }
        // Many reconciles read the other objects, so those stay parsed.
        let is_managed = matches!(self.registry[key.kind].role, Role::Managed { .. });
        let old = match new {
            Some(new) => state.objects.insert(key.clone(), Packed::new(new, is_managed && !new.is_generated()).into()),
            None => state.objects.remove(key),
        };
        let old = old.map(|packed| packed.unpack());
        let change = Change { key, old: old.as_deref(), new: new.map(|new| &**new) };
        let [before, after] = change.uses();
        before.difference(after).for_each(|used| state.unindex(used, |users| users.objects.remove(key)));
        for used in after.difference(before) {
            state.users.entry(used.clone()).or_default().objects.insert(key.clone());
        }
        drop(state);

        let lists = before.union(after).map(|used| Use::UsersOf(used.clone().into()));
        let read = [Use::Object(key.clone()), Use::Child(key.clone()), Use::Kind(key.kind)].into_iter().chain(lists);
        read.for_each(|used| self.wake_readers(&used));
        self.subscribers.read().iter().for_each(|subscriber| subscriber(&change));
    }
}

impl State {
    fn shell(&self, key: &Key) -> Option<&Object> {
        self.objects.get(key).map(|packed| &*packed.shell)
    }

    fn range<'a>(&'a self, kind: KindId, namespace: Option<&'a str>) -> impl Iterator<Item = &'a Arc<Packed>> {
        let from_first = self.objects.range(Key::new(kind, namespace.unwrap_or_default(), "")..);
        let is_within = move |key: &Key| key.kind == kind && namespace.is_none_or(|only| key.namespace == only);
        from_first.take_while(move |(key, _)| is_within(key)).map(|(_, packed)| packed)
    }

    fn unindex(&mut self, used: &Use, remove: impl FnOnce(&mut Users) -> bool) {
        let is_unused = |users: &mut Users| remove(users) && users.objects.is_empty() && users.readers.is_empty();
        if self.users.get_mut(used).is_some_and(is_unused) {
            self.users.remove(used);
        }
    }
}

/// An object as the store holds it. Parsed JSON takes eight times the memory of its text.
struct Packed {
    /// The object, without `spec` and `status` if those are in `text`.
    shell: Arc<Object>,
    text: Option<Box<[u8]>>,
}

impl Packed {
    fn new(object: &Arc<Object>, as_text: bool) -> Self {
        let Some(Ok(text)) = as_text.then(|| serde_json::to_vec(&(&object.spec, &object.status))) else {
            return Self { shell: object.clone(), text: None };
        };
        Self { shell: with_content(object, Value::Null, Value::Null), text: Some(text.as_slice().into()) }
    }

    fn unpack(&self) -> Arc<Object> {
        let Some(text) = &self.text else { return self.shell.clone() };
        // This cannot fail, because the same parser has read the same values before.
        let (spec, status) = serde_json::from_slice(text).unwrap_or_default();
        with_content(&self.shell, spec, status)
    }
}

fn with_content(Object { key, dialect, metadata, index, .. }: &Object, spec: Value, status: Value) -> Arc<Object> {
    let (key, metadata, index) = (key.clone(), metadata.clone(), index.clone());
    Arc::new(Object { key, dialect: *dialect, metadata, spec, status, index })
}

/// The versions of one resource are increasing integers.
fn is_newer(one: &Object, other: &Object) -> bool {
    let version = |object: &Object| object.metadata.resource_version.as_ref()?.parse::<u128>().ok();
    version(one).zip(version(other)).is_some_and(|(one, other)| one > other)
}
