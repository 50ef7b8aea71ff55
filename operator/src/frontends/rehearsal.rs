//! The front ends' part in a rehearsal. Only the tasks that the changed objects concern are run.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use windlass_contract::Error;

use super::reader::Reader;
use super::stack::held_by;
use super::task::{Task, Topic};
use super::{Hub, Options, Setup, Stop, mirror, source};
use crate::engine::Engine;
use crate::engine::guest::Notice;
use crate::engine::object::{Key, Object};
use crate::engine::rehearsal::Action;

const BINDINGS_AT_ONCE: usize = 8;

pub struct Rehearsal {
    hub: Hub,
    notices: UnboundedReceiver<Notice>,
    /// The bindings as the rehearsal found them.
    bindings: Vec<Arc<Object>>,
    failures: parking_lot::Mutex<std::collections::BTreeMap<Task, Error>>,
}

impl Rehearsal {
    /// For an engine whose store has been filled. `None` if the front ends are off.
    pub async fn start(engine: &Arc<Engine>, options: Options, callers_region: Option<String>) -> Option<Self> {
        let (rehearsal, namespace) = (engine.rehearsal.as_ref()?, engine.options.namespace.clone());
        let options = Options { handover: Duration::ZERO, ..options };
        let mut hub = Hub::new(engine.clone(), Setup { cluster: options.cluster_name.clone()?, namespace, options })?;
        hub.targets.are_hidden = mirror::fill_once(&hub).await.is_err();
        let lacks_records = hub.stacks.try_to_load(&hub).await.is_err();
        let caveats = [
            (
                hub.targets.are_hidden,
                "Nodes and EndpointSlices cannot be listed, so targets and their security group rules are left out.",
            ),
            (
                lacks_records,
                "The ConfigMaps in Windlass's namespace cannot be listed, so the last good rules of each Ingress are not known.",
            ),
        ];
        let caveats = caveats.into_iter().filter(|(holds, _)| *holds && rehearsal.has_cluster);
        rehearsal.caveats.lock().extend(caveats.map(|(_, caveat)| caveat.into()));
        // The caller's own region may be another than the cluster's.
        let nodes = hub.mirrors.nodes.in_topic(&Topic::Nodes);
        let of_node = nodes.iter().find_map(|node| node.labels.get(super::lookups::REGION_LABEL).cloned());
        hub.setup.options.aws_region = hub.setup.options.aws_region.take().or(of_node).or(callers_region);

        for source in [hub.kinds.ingress, hub.kinds.service].into_iter().flat_map(|kind| engine.store.all(kind)) {
            source::index(&Reader::new(&hub, Task::Source(source.key.clone())), &source.key);
        }
        hub.queue.drain();
        let (sender, notices) = unbounded_channel();
        engine.store.subscribe(sender);
        Some(Self {
            bindings: engine.store.all(hub.kinds.binding).collect(),
            hub,
            notices,
            failures: Default::default(),
        })
    }

    /// One pass of each task that has been woken. Says whether there was any.
    pub async fn round(&mut self) -> bool {
        while let Ok(notice) = self.notices.try_recv() {
            let (Notice::Changed { key, .. } | Notice::Woken { key, .. }) = &notice;
            self.wake_readers(key, matches!(notice, Notice::Changed { .. }));
            self.hub.heed(notice);
        }
        let mut tasks = self.hub.queue.drain();
        // The rules on the targets' groups, and the group that they name, serve load balancers that are not in sight.
        tasks.retain(|task| {
            !matches!(task, Task::Gates(_)) && (*task != Task::Firewall || !self.hub.targets.are_hidden)
        });
        let (bindings, others): (Vec<_>, Vec<_>) = tasks.iter().partition(|task| matches!(task, Task::Binding(_)));
        for task in others {
            self.run(task).await;
        }
        futures::stream::iter(bindings).for_each_concurrent(BINDINGS_AT_ONCE, |task| self.run(task)).await;
        !tasks.is_empty()
    }

    async fn run(&self, task: &Task) {
        self.failures.lock().remove(task);
        match self.hub.pass(task).await {
            Ok(Some(next)) if next.after.is_zero() => self.hub.wake(task.clone()),
            Err(Stop::Superseded) => self.hub.wake(task.clone()),
            Err(Stop::Failed(error)) => drop(self.failures.lock().insert(task.clone(), error)),
            Ok(_) => {}
        }
    }

    /// A task that has not run has not said what it reads, so whoever may read the object is woken.
    fn wake_readers(&self, key: &Key, has_changed: bool) {
        let (hub, store, kinds) = (&self.hub, &self.hub.engine.store, &self.hub.kinds);
        let mentions = |object: &Arc<Object>| {
            object.key.namespace == key.namespace
                && format!("{} {:?}", object.spec, object.metadata.annotations).contains(&key.name)
        };
        let mut sources = BTreeSet::from_iter(kinds.is_source(key.kind).then(|| key.clone()));
        if key.kind == kinds.service {
            sources.extend(store.all(kinds.ingress).filter(mentions).map(|ingress| ingress.key.clone()));
            store.all(kinds.binding).filter(mentions).for_each(|binding| hub.wake(Task::Binding(binding.key.clone())));
        } else if has_changed && [kinds.class, kinds.params, kinds.original_params].contains(&key.kind) {
            sources.extend(store.all(kinds.ingress).map(|ingress| ingress.key.clone()));
        } else if let Some(before) = self.bindings.iter().find(|binding| binding.key == *key) {
            // A rule is narrowed only once every binding has said what it needs.
            if store.get(key).is_none_or(|now| now.spec != before.spec) {
                self.bindings.iter().for_each(|binding| hub.engine.consider(&binding.key));
            }
        }
        for source in sources {
            let held: Vec<_> =
                store.get(&source).iter().flat_map(|source| held_by(source).map(|id| Task::Stack(id.into()))).collect();
            let asked = hub.claimants.lock().asked_by(&source);
            asked.into_iter().chain(held).chain([Task::Source(source)]).for_each(|task| hub.wake(task));
        }
    }

    /// Adds to the forecasts what the tasks have to say about each object. Returns the failures that are no object's.
    pub fn conclude(self) -> Vec<String> {
        let Self { hub, failures, .. } = self;
        let (engine, mut notes) = (&hub.engine, hub.announcer.standing());
        notes.sort_by(|(_, one), (_, other)| one.event.message.cmp(&other.event.message));
        for (key, note) in notes {
            let Some((rehearsal, object)) = engine.rehearsal.as_ref().zip(engine.store.get(&key)) else { continue };
            rehearsal.amend(&object, |forecast| match (note.is_failure(), note.event.reason) {
                (true, _) => forecast.meet(&Error::terminal(note.event.reason, &note.event.message)),
                (false, "Pending") => {
                    forecast.notes.push(note.event.message.clone());
                    if forecast.action == Action::None {
                        forecast.action = Action::Unknown;
                    }
                }
                (false, _) => forecast.notes.push(note.event.message.clone()),
            });
        }
        failures
            .into_inner()
            .iter()
            .map(|(task, error)| format!("{}: {error}", task.describe(&engine.registry)))
            .collect()
    }
}
