//! A cluster, a cloud account and an operator that restarts after a crash, with the actions of a user.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use k8s_openapi::api::core::v1::Namespace;
use kube::api::ApiResource;
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::{Instant, sleep};
use tokio_util::task::AbortOnDropHandle;
use windlass_contract::{Cloud, Fence, Naming};
use windlass_crds::CustomResourceDefinition;
use windlass_managed::budget::PollConfig;
use windlass_managed::{Options, kinds, shard};
use windlass_runtime::cluster::{Address, Cluster, MemoryCluster, Write};
use windlass_runtime::{Api, Clock, Manager, Registry, Store};

use crate::cloud::{Account, FakeCloud, FakeKind, resource};
use crate::faults::{Faults, Process};
use crate::faulty_cluster::{FaultyCluster, Link};

pub const POLL: Duration = Duration::from_secs(20);
/// The usual object is `Disk web/data`.
pub const OWNER: &str = "here/Disk/web/data";

pub struct World {
    pub naming: Naming,
    pub options: Options,
    pub faults: Arc<Mutex<Faults>>,
    pub link: watch::Sender<Link>,
    pub registry: Arc<Registry>,
    account: Arc<Mutex<Account>>,
    cluster: Arc<MemoryCluster>,
    clock: Clock,
    operator: Option<(Process, AbortOnDropHandle<()>)>,
}

/// Runs one schedule on a runtime of its own, and names the schedule if it fails.
pub fn simulate<T>(schedule: impl Debug, seed: u64, naming: Naming, test: impl AsyncFnOnce(&mut World) -> T) -> T {
    fastrand::seed(seed);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    let run = || runtime.block_on(async { test(&mut World::new(naming).await).await });
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
    result.unwrap_or_else(|_| panic!("with {naming:?} names and the seed {seed}, this schedule fails: {schedule:?}"))
}

impl World {
    async fn new(naming: Naming) -> Self {
        let clock = Clock::Simulated(jiff::Timestamp::constant(1_800_000_000, 0), Instant::now());
        let options = Options {
            polling: PollConfig { poll: POLL, longest: POLL, budget: 2.0 },
            sweep: None,
            shard: shard::DEFAULT.into(),
            namespace: "windlass-system".into(),
            observe_only: false,
            take_over_from: vec![],
            deletion_delay: Duration::from_secs(10),
            consistency_window: Duration::from_secs(300),
        };
        let (faults, registry, account, operator) = Default::default();
        let (link, cluster) = (watch::Sender::new(Link::Up), Arc::new(MemoryCluster::new(clock)));
        let world = Self { naming, options, faults, link, registry, account, cluster, clock, operator };
        world.create(&ApiResource::erase::<Namespace>(&()), "", "web", json!({})).await;
        world.install("ProviderConfig").await;
        world.install("Disk").await;
        world.create(&resource("ProviderConfig"), "", "default", json!({"spec": {}})).await;
        world
    }

    pub fn account(&self) -> MutexGuard<'_, Account> {
        self.account.lock()
    }

    pub async fn install(&self, kind: &str) {
        let name = format!("{}.fake.windlass.dev", resource(kind).plural);
        self.create(&ApiResource::erase::<CustomResourceDefinition>(&()), "", &name, json!({})).await;
    }

    pub async fn create(&self, resource: &ApiResource, namespace: &str, name: &str, object: Value) {
        self.write_in(resource, namespace, name, Write::Create { object, check_only: false }).await;
    }

    /// Creates an object in the namespace `web`. `more` is merged into it.
    pub async fn apply_as(&self, kind: &str, name: &str, more: Value) {
        let mut object = json!({"spec": {"forProvider": {"size": "1"}, "providerConfigRef": {"name": "default"}}});
        json_patch::merge(&mut object, &more);
        self.create(&resource(kind), "web", name, object).await;
    }

    pub async fn apply(&self) {
        self.apply_as("Disk", "data", json!({})).await;
    }

    pub async fn write(&self, kind: &str, name: &str, write: Write) {
        let namespace = if kind == "ProviderConfig" { "" } else { "web" };
        self.write_in(&resource(kind), namespace, name, write).await;
    }

    pub async fn write_in(&self, resource: &ApiResource, namespace: &str, name: &str, write: Write) {
        self.cluster.write(Address { resource, namespace, name }, write).await.unwrap();
    }

    pub async fn edit(&self, patch: Value) {
        self.write("Disk", "data", Write::Merge(patch)).await;
    }

    pub async fn edit_config(&self, name: &str, patch: Value) {
        self.write("ProviderConfig", name, Write::Merge(patch)).await;
    }

    pub async fn delete(&self) {
        self.write("Disk", "data", Write::Delete(Default::default())).await;
    }

    /// Removes the finalizer of the deleted object by hand, and applies the object again.
    pub async fn force_and_apply(&self) {
        if !self.is_gone() {
            self.edit(json!({"metadata": {"finalizers": []}})).await;
        }
        self.apply().await;
    }

    /// Returns null if there is no such object.
    pub fn get(&self, kind: &str, name: &str) -> Value {
        let namespace = if kind == "ProviderConfig" { "" } else { "web" };
        self.cluster.read(Address { resource: &resource(kind), namespace, name }).unwrap_or_default()
    }

    /// Reads an object of any kind in the namespace `web`.
    pub fn read(&self, resource: &ApiResource, name: &str) -> Option<Value> {
        self.read_in(resource, "web", name)
    }

    pub fn read_in(&self, resource: &ApiResource, namespace: &str, name: &str) -> Option<Value> {
        self.cluster.read(Address { resource, namespace, name })
    }

    pub fn object(&self) -> Value {
        self.get("Disk", "data")
    }

    pub fn is_gone(&self) -> bool {
        self.object().is_null()
    }

    pub fn is_settled(&self) -> bool {
        is_settled(&self.object())
    }

    /// Starts the operator. A running one is killed first.
    pub fn start(&mut self) {
        let (process, registry) = (Process::new(&self.faults), Arc::new(Registry::default()));
        let kinds = vec![FakeKind::shared("Disk", self.naming)];
        let cloud: Arc<dyn Cloud> =
            Arc::new(FakeCloud { account: self.account.clone(), process: process.clone(), kinds });
        kinds::register_cloud(&registry, &cloud);
        let cluster =
            FaultyCluster { cluster: self.cluster.clone(), process: process.clone(), link: self.link.subscribe() };
        let api = Api::new(Arc::new(cluster), self.clock, Fence::default(), Store::new(registry.clone()).into());
        let (_, controllers) = windlass_managed::start(api.clone(), "here".into(), self.options.clone());
        let task =
            tokio::spawn(
                async move { Manager::new(api, "test", controllers).run(Default::default(), None).await.unwrap() },
            );
        (self.operator, self.registry) = (Some((process, AbortOnDropHandle::new(task))), registry);
    }

    pub fn is_down(&self) -> bool {
        self.operator.as_ref().is_none_or(|(process, _)| process.has_crashed())
    }

    /// Keeps the operator running until the condition holds. Fails after an hour.
    pub async fn until(&mut self, what: &str, condition: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !condition(self) {
            assert!(
                began.elapsed().as_secs() < 3600,
                "never {what}: {:#}\n{:?}",
                self.object(),
                self.account().disks()
            );
            if self.is_down() {
                self.start();
            }
            sleep(Duration::from_secs(1)).await;
        }
    }

    pub async fn pass(&mut self, time: Duration) {
        let began = Instant::now();
        self.until("on time", |_| began.elapsed() >= time).await;
    }

    /// Waits until the object is Ready, and the cloud has exactly one disk, which is the object's and has this size.
    pub async fn converge(&mut self, size: &str) {
        let has_disk = |world: &Self| matches!(&world.account().disks()[..], [only] if only.size == size && only.owner.as_deref() == Some(OWNER));
        self.until("converged", |world| has_disk(world) && world.is_settled()).await;
    }

    /// Checks that nothing more is written in the next poll.
    pub async fn assert_idle(&mut self) {
        let writes = self.account().writes.len();
        let reads = self.account().reads;
        self.until("polled", |world| world.account().reads > reads && world.is_settled()).await;
        assert_eq!(self.account().writes.len(), writes, "an idle poll has written to the cloud");
    }
}

pub fn is_settled(object: &Value) -> bool {
    let is_current = object["status"]["observedGeneration"] == object["metadata"]["generation"];
    is_current && object["status"]["reason"] == "Available" && object["metadata"]["deletionTimestamp"].is_null()
}
