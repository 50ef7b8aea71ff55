//! A fake cloud, and a fake kind for each way of naming a resource.
//!
//! The cloud is as unforgiving as a real one can be. Its reads can lag, and it takes no idempotency token. A create
//! under a name that exists reports success and changes nothing, as S3 does.

mod untagged;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use kube::api::{ApiResource, GroupVersionKind};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::Instant;
use windlass_contract::tags::Tags;
use windlass_contract::{
    AnyKind, AnyStep, Availability, Cloud, ConfigFacts, Context, Declaration, Descriptor, Effect, Error, Found, Goal,
    Ids, Mark, Naming, Need, NewPassword, Observation, Outcome, Plan, Presence, Reason, Result, SecretValue, Session,
    SessionHooks, Settling, diff, typed,
};
use windlass_crds::CustomResourceDefinition;
use windlass_crds::limited::Limited;

use crate::faults::{Fault, Process};

pub const NAMINGS: [Naming; 3] = [Naming::Given, Naming::Derived, Naming::Assigned];

pub fn resource(kind: &str) -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk("fake.windlass.dev", "v1", kind))
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Disk {
    pub id: String,
    pub name: String,
    pub owner: Option<String>,
    /// It is set by an update after the create.
    pub size: String,
}

#[derive(Default)]
pub struct Account {
    /// The disks after each change, oldest first.
    history: Vec<(Instant, Vec<Disk>)>,
    /// A read shows the disks as they were this long ago.
    pub lag: Duration,
    /// How long each reply takes, after the call has had its effect.
    pub latency: Duration,
    pub reads: usize,
    /// Every write that has reached the cloud.
    pub writes: Vec<Effect>,
    /// How many disks the writes have made.
    pub created: usize,
    /// Every password that a write has set.
    pub passwords: Vec<String>,
    /// By client token: when a create of an untagged disk arrived, and the disk's name.
    requests: BTreeMap<String, (Instant, String)>,
}

impl Account {
    pub fn disks(&self) -> Vec<Disk> {
        self.history.last().map(|(_, disks)| disks.clone()).unwrap_or_default()
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Vec<Disk>)) {
        let mut disks = self.disks();
        change(&mut disks);
        self.history.push((Instant::now(), disks));
    }

    pub fn count(&self, effect: Effect) -> usize {
        self.writes.iter().filter(|write| **write == effect).count()
    }

    fn read(&mut self) -> Vec<Disk> {
        self.reads += 1;
        let shown = self.history.iter().rfind(|(time, _)| time.elapsed() >= self.lag);
        shown.map(|(_, disks)| disks.clone()).unwrap_or_default()
    }

    fn write(&mut self, Step { effect, disk }: &Step, password: Option<String>) -> Outcome {
        self.writes.push(*effect);
        if *effect != Effect::Create {
            self.passwords.extend(password);
            self.change(|disks| match disks.iter().position(|other| other.id == disk.id) {
                Some(at) if *effect == Effect::Claim => disks[at].owner = disk.owner.clone(),
                Some(at) if *effect == Effect::Update => disks[at].size = disk.size.clone(),
                Some(at) => drop(disks.remove(at)),
                None => {}
            });
        } else if disk.name.is_empty() || self.disks().iter().all(|other| other.name != disk.name) {
            self.created += 1;
            self.passwords.extend(password);
            let id = format!("disk-{}", self.created);
            let name = if disk.name.is_empty() { id.clone() } else { disk.name.clone() };
            self.change(|disks| disks.push(Disk { id: id.clone(), name, owner: disk.owner.clone(), size: "0".into() }));
            return Outcome::Made(id);
        }
        Outcome::Done
    }
}

#[derive(Clone)]
pub struct FakeCloud {
    pub account: Arc<Mutex<Account>>,
    pub process: Process,
    pub kinds: Vec<Arc<dyn AnyKind>>,
}

#[async_trait]
impl Cloud for FakeCloud {
    fn config_crd(&self) -> CustomResourceDefinition {
        let ApiResource { group, version, kind, plural, .. } = resource("ProviderConfig");
        let versions = json!([{"name": version, "storage": true}]);
        let spec = json!({"group": group, "names": {"kind": kind, "plural": plural}, "versions": versions});
        serde_json::from_value(json!({"spec": spec})).unwrap()
    }

    fn kinds(&self) -> Vec<Arc<dyn AnyKind>> {
        self.kinds.clone()
    }

    fn config_facts(&self, spec: &Value) -> Result<ConfigFacts> {
        Ok(ConfigFacts {
            allow: serde_json::from_value(spec["allow"].clone()).unwrap_or_default(),
            ..Default::default()
        })
    }

    async fn connect(&self, _: &Value, _: Option<&SecretValue>, hooks: SessionHooks) -> Result<Arc<dyn Session>> {
        let session = FakeSession { cloud: self.clone(), hooks };
        session.verify().await?;
        Ok(Arc::new(session))
    }

    fn callers_config(&self) -> Value {
        json!({})
    }

    async fn connect_as_caller(&self, spec: &Value, _: Option<&str>, hooks: SessionHooks) -> Result<Arc<dyn Session>> {
        self.connect(spec, None, hooks).await
    }
}

struct FakeSession {
    cloud: FakeCloud,
    hooks: SessionHooks,
}

impl FakeSession {
    async fn call<T>(&self, call: impl FnOnce(&mut Account) -> T + Send) -> Result<T> {
        self.hooks.fence.check()?;
        let answer = self.cloud.process.send(async { call(&mut self.cloud.account.lock()) }).await;
        let latency = self.cloud.account.lock().latency;
        tokio::time::sleep(latency).await;
        answer.map_err(|fault| match fault {
            Fault::Busy => Error::retryable(Reason::Throttled, "the cloud is throttling"),
            _ => Error::retryable(Reason::CloudError, "no answer came").unanswered(),
        })
    }
}

#[async_trait]
impl Session for FakeSession {
    fn account(&self) -> &str {
        "1"
    }

    async fn verify(&self) -> Result<()> {
        self.call(|_| ()).await
    }
}

pub struct FakeKind(Descriptor);

impl FakeKind {
    pub fn shared(kind: &str, naming: Naming) -> Arc<dyn AnyKind> {
        let (resource, settling) = (resource(kind), Settling::USUAL);
        Arc::new(Self(Descriptor {
            name: kind.into(),
            resource,
            references: &[],
            limited: Limited::USUAL,
            naming,
            settling,
            polled_together: 1,
            capacity_for: None,
            irreplaceable: false,
        }))
    }
}

impl AnyKind for FakeKind {
    fn descriptor(&self) -> &Descriptor {
        &self.0
    }

    fn crd(&self) -> CustomResourceDefinition {
        let fixed = json!([{"rule": "self == oldSelf", "message": "pool cannot be changed"}]);
        let for_provider = json!({"type": "object", "required": ["size"], "properties": {
            "size": {"type": "string"},
            "count": {"type": "integer", "minimum": 1},
            "pool": {"type": "string", "x-kubernetes-validations": fixed},
        }});
        let spec = json!({"x-kubernetes-preserve-unknown-fields": true, "properties": {"forProvider": for_provider}});
        let version = json!({"storage": true, "schema": {"openAPIV3Schema": {"properties": {"spec": spec}}}});
        serde_json::from_value(json!({"spec": {"versions": [version]}})).unwrap()
    }

    fn spec_fields(&self, field: &str) -> Vec<String> {
        vec![field.into()]
    }

    fn parse(&self, for_provider: &Value) -> Result<Box<dyn Declaration>> {
        if for_provider["untagged"] == true {
            return Ok(Box::new(untagged::Untagged { is_restored: for_provider["restored"] == true }));
        }
        Ok(Box::new(Spec {
            naming: self.0.naming,
            size: for_provider["size"].as_str().unwrap().into(),
            has_password: for_provider["hasPassword"] == true,
            password_secret: for_provider["passwordSecret"].as_str().map(|name| Need::secret(name, "password")),
        }))
    }
}

struct Spec {
    naming: Naming,
    size: String,
    has_password: bool,
    password_secret: Option<Need>,
}

impl Spec {
    /// Gives a new disk its password, and an existing one that of the user's Secret if the two differ.
    fn plan_password(&self, plan: &mut Plan<Box<dyn AnyStep>>, context: &Context, found: Option<&Disk>) {
        let given = self.password_secret.as_ref().and_then(|need| context.secrets.get(need));
        let password = Some(given.cloned().map_or(NewPassword::Generated, NewPassword::Given));
        let step = |effect, disk| Box::new(PasswordStep(Step { effect, disk })) as Box<dyn AnyStep>;
        match found {
            None => {
                let owner = Some(context.claimant.owner.mark());
                let step = step(Effect::Create, Disk { name: context.name.clone(), owner, ..Default::default() });
                (plan.changes[0].password, plan.changes[0].step) = (password, step);
            }
            Some(disk) if given.is_some() && given != context.password.as_ref() => {
                let (differences, step) =
                    (diff::one("password", None, Some("new")), step(Effect::Update, disk.clone()));
                plan.push(Effect::Update, "password", differences, step).password = password;
            }
            Some(_) => {}
        }
    }
}

#[async_trait]
impl Declaration for Spec {
    fn name(&self, given: &str) -> String {
        format!("pool:{given}")
    }

    fn needs(&self) -> Vec<Need> {
        self.password_secret.iter().cloned().collect()
    }

    fn has_password(&self) -> bool {
        self.has_password
    }

    fn allows_deletion(&self) -> Option<bool> {
        None
    }

    fn tags(&self, _: &Context) -> Option<Tags> {
        None
    }

    fn validate(&self, _: &Context) -> Result<()> {
        Ok(())
    }

    fn actual(&self) -> Option<Value> {
        None
    }

    async fn look(&self, session: &dyn Session, context: &Context) -> Result<Observation> {
        let (disks, owner) =
            (typed::<FakeSession>(session)?.call(Account::read).await?, Some(context.claimant.owner.mark()));
        let is_assigned = self.naming == Naming::Assigned;
        let by_tag = || disks.iter().find(|disk| is_assigned && !context.pinned && disk.owner == owner);
        let found = disks.iter().find(|disk| disk.name == context.name).or_else(by_tag);

        let mut plan = Plan::<Box<dyn AnyStep>>::default();
        let wanted = Disk { owner: owner.clone(), size: self.size.clone(), ..found.cloned().unwrap_or_default() };
        let mut push = |effect, field: &str, actual: Option<&str>, desired: Option<&str>, disk| {
            if actual != desired {
                plan.push(effect, field, diff::one(field, actual, desired), Box::new(Step { effect, disk }));
            }
        };
        match (found, context.goal) {
            (None, Goal::Gone) => {}
            (Some(disk), Goal::Gone) => push(Effect::Delete, "disk", Some(&disk.id), None, wanted),
            (None, Goal::Exist) => {
                let name = if is_assigned { String::new() } else { context.name.clone() };
                push(Effect::Create, "disk", None, Some("new"), Disk { name, ..wanted });
            }
            (Some(disk), Goal::Exist) => {
                push(Effect::Claim, "owner", disk.owner.as_deref(), owner.as_deref(), wanted.clone());
                push(Effect::Update, "size", Some(&disk.size), Some(&self.size), wanted);
            }
        }
        if self.has_password && context.goal == Goal::Exist {
            self.plan_password(&mut plan, context, found);
        }
        let presence = found.map_or(Presence::Absent, |disk| {
            Presence::Found(Found {
                id: Some(disk.id.clone()),
                mark: disk.owner.clone().map_or(Mark::Missing, Mark::Owner),
                availability: Availability::Available,
                at_provider: json!({"size": disk.size}),
                connection: password(context).map(|password| ("password".into(), password)).into_iter().collect(),
            })
        });
        Ok(Observation { presence, plan: Ok(plan) })
    }
}

struct Step {
    effect: Effect,
    disk: Disk,
}

impl Step {
    async fn send(&self, session: &dyn Session, password: Option<String>) -> Result<Outcome> {
        let session = typed::<FakeSession>(session)?;
        session.hooks.check_write("Write")?;
        session.call(|account| account.write(self, password)).await
    }
}

#[async_trait]
impl AnyStep for Step {
    async fn apply(&self, session: &dyn Session, _: &Context, _: &Ids) -> Result<Outcome> {
        self.send(session, None).await
    }
}

/// A step that also sends the password.
struct PasswordStep(Step);

#[async_trait]
impl AnyStep for PasswordStep {
    async fn apply(&self, session: &dyn Session, context: &Context, _: &Ids) -> Result<Outcome> {
        self.0.send(session, password(context)).await
    }
}

fn password(context: &Context) -> Option<String> {
    context.password.as_ref()?.expose_text().map(Into::into)
}
