//! A fake kind without tags, whose create takes a while and a client token.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};
use tokio::time::Instant;
use windlass_contract::tags::Tags;
use windlass_contract::{
    AnyStep, Availability, Context, Declaration, Effect, Error, Found, Goal, Ids, Mark, Need, Observation, Outcome,
    Plan, Presence, Reason, Result, Session, diff, typed,
};

use super::{Account, Disk, FakeSession};

/// It is longer than the consistency window.
const CREATE_TAKES: Duration = Duration::from_secs(400);

pub struct Untagged {
    /// It stands for `Memory::may_have_existed`, which the engine tells from `managedFields`. The cluster in memory has none.
    pub is_restored: bool,
}

enum Step {
    Create(String),
    Adopt(String),
    Delete(String),
}

#[async_trait]
impl Declaration for Untagged {
    fn name(&self, given: &str) -> String {
        given.into()
    }

    fn needs(&self) -> Vec<Need> {
        vec![]
    }

    fn has_password(&self) -> bool {
        false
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
        let read = |account: &mut Account| (account.read(), account.requests.clone());
        let ((disks, requests), memory) = (typed::<FakeSession>(session)?.call(read).await?, &context.memory);
        let request = memory.operation.as_ref().and_then(|token| requests.get(token));
        let name = request.map_or(&context.name, |(_, name)| name);
        let found = disks.iter().find(|disk| disk.name.eq_ignore_ascii_case(name));
        let (is_sent, mut plan) = (memory.create_sent.is_some(), Plan::<Box<dyn AnyStep>>::default());
        let pending = Presence::Pending(Error::waiting(Reason::Provisioning, CREATE_TAKES * 2, "creating"));
        let presence = match (request, found) {
            (Some((sent, _)), _) if sent.elapsed() < CREATE_TAKES => pending,
            (None, _) if is_sent => pending,
            (_, None) if self.is_restored => Presence::Unconfirmed("lost".into()),
            (_, None) => Presence::Absent,
            (_, Some(disk)) => Presence::Found(Found {
                id: Some(disk.id.clone()),
                mark: Mark::Unsupported { is_created: request.is_some() },
                availability: Availability::Available,
                at_provider: json!({}),
                connection: Default::default(),
            }),
        };
        let mut push = |effect, step: Step| {
            plan.push(effect, "disk", diff::one("disk", None, None), Box::new(step));
        };
        match (&presence, context.goal) {
            (Presence::Found(Found { id: Some(id), .. }), Goal::Gone) => push(Effect::Delete, Step::Delete(id.clone())),
            (_, Goal::Gone) => {}
            _ if request.is_some() => {}
            (Presence::Found(Found { id: Some(id), .. }), _) if memory.id.as_ref() != Some(id) => {
                push(Effect::Claim, Step::Adopt(id.clone()));
            }
            (Presence::Found(_), _) => {}
            _ => {
                let token = memory.notes.get("token").filter(|_| is_sent).cloned();
                let token = token.unwrap_or_else(|| fastrand::u64(..).to_string());
                push(Effect::Create, Step::Create(token.clone()));
                plan.notes.insert("token".into(), token);
            }
        }
        Ok(Observation { presence, plan: Ok(plan) })
    }
}

#[async_trait]
impl AnyStep for Step {
    async fn apply(&self, session: &dyn Session, context: &Context, _: &Ids) -> Result<Outcome> {
        let write = |account: &mut Account| match self {
            Self::Create(token) => {
                if !account.requests.contains_key(token) {
                    account.created += 1;
                    let id = format!("disk-{}", account.created);
                    let name = if context.name.is_empty() { id.clone() } else { context.name.clone() };
                    account.requests.insert(token.clone(), (Instant::now(), name.clone()));
                    account.change(|disks| disks.push(Disk { id, name, ..Default::default() }));
                }
                Outcome::Started(token.clone())
            }
            Self::Adopt(id) => Outcome::Made(id.clone()),
            Self::Delete(id) => {
                account.change(|disks| disks.retain(|disk| disk.id != *id));
                Outcome::Done
            }
        };
        // The refusal of a repeat says nothing about the first call.
        typed::<FakeSession>(session)?.call(write).await.map_err(Error::unanswered)
    }
}
