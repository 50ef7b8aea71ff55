//! Finds the members of a stack, and translates what each asks for now.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use windlass_aws::Arn;
use windlass_contract::{Error, Reason};
use windlass_runtime::{DELETION_POLICY, Key, Object, Use};

use super::handover::has_moved;
use super::limits::stated;
use super::location::arriving;
use super::members::{Member, Members, Role};
use super::state::Stack;
use crate::announce::Note;
use crate::balancers::{balancer_with, dns_name};
use crate::certificates::{self, Offer};
use crate::claim::{Assignment, Claim, claim, class_fields};
use crate::cloud::Resolver;
use crate::contribution::{Contribution, Translation};
use crate::environment::{Environment, Translated, refuse};
use crate::names::{StackKind, finalizer};
use crate::reader::Reader;
use crate::stack_record::Record;
use crate::stacks::Memory;
use crate::{ingress, service};

/// The sources that ask for the stack, have its finalizer, or are in its record.
pub fn members(stack: &Stack, memory: Memory) -> Members {
    let (reader, finalizer) = (stack.reader, finalizer(stack.id));
    let kind = if stack.kind == StackKind::Service { reader.kinds.service } else { reader.kinds.ingress };
    let mut keys: BTreeSet<_> = reader.claimants.lock().of(&reader.task);
    let holders = reader.users(Use::Generator(stack.id.into()));
    keys.extend(holders.iter().filter(|holder| holder.has_finalizer(&finalizer)).map(|holder| holder.key.clone()));
    let recorded = stack.record.members.keys().filter_map(|name| name.split_once('/'));
    keys.extend(recorded.map(|(namespace, name)| Key::new(kind, namespace, name)));

    keys.extend(arriving(stack));

    let mut members = Members { memory, ..Default::default() };
    for (index, key) in keys.into_iter().filter(|key| key.kind == kind).enumerate() {
        let (name, source) = (format!("{}/{}", key.namespace, key.name), reader.get(&key));
        let recorded = stack.record.members.get(&name);
        let has_finalizer = source.as_ref().is_some_and(|source| source.has_finalizer(&finalizer));
        let good = recorded.and_then(|recorded| recorded.good.clone());
        members.push(Member { name, source: source.clone(), has_finalizer, good, ..Default::default() });

        let Some(source) = source.filter(|source| !source.is_terminating()) else { continue };
        let is_registered = recorded.is_some() || has_finalizer;
        members[index].role = match claim(reader, &source) {
            Claim::Member(assignment) if assignment.stack.id == stack.id => {
                members[index].assignment = Some(*assignment);
                Role::Present
            }
            Claim::LeftAlone(name, _) if !is_registered && name.id == stack.id => Role::Foreign,
            _ if !is_registered => Role::Leaving,
            // Without a record, a member that has no last good rules may be served all the same.
            Claim::Member(_) if members[index].good.is_none() && !stack.record.members.is_empty() => Role::Leaving,
            Claim::Member(_) if has_moved(stack, &mut members, index) => Role::Leaving,
            Claim::Member(_) => Role::Moving,
            Claim::Refused(_) | Claim::LeftAlone(..) => Role::Frozen,
            Claim::None if recorded.is_some_and(|recorded| recorded.class_fields == class_fields(&source)) => {
                let message = "Windlass's flags or the IngressClasses no longer make it Windlass's, \
                    and it keeps its last good rules. Restore them, or name another class, or delete it";
                members.notify(index, Note::warning(Reason::FailedLoadGroupID, message));
                Role::Frozen
            }
            Claim::None => Role::Leaving,
        };
    }
    members
}

/// Orphan is a protection, so only an explicit Delete lifts it. One member's Orphan outweighs the others' Delete.
pub fn asks_for_orphan(record: &Record, members: &mut Members) -> bool {
    let counts = |it: &Member| it.role == Role::Present || it.has_finalizer || record.members.contains_key(&it.name);
    let mut orphan = None;
    for index in members.indices(counts) {
        let Some(word) = members[index].source.as_ref().and_then(|it| it.annotation(DELETION_POLICY)) else { continue };
        orphan = orphan.max(Some(word != "Delete"));
        if !["Delete", "Orphan"].contains(&word) {
            let message = format!(
                "annotation {DELETION_POLICY}: {word:?} is not Delete or Orphan, and counts as Orphan. Correct it"
            );
            members.notify(index, Note::warning(Reason::FailedBuildModel, message));
        }
    }
    orphan.unwrap_or(record.orphan)
}

pub async fn translate_all(reader: &Reader<'_>, resolver: &mut Resolver<'_>, members: &mut Members) {
    for index in 0..members.len() {
        let Member { source: Some(source), assignment: Some(assignment), good, .. } = &members[index] else { continue };
        let mut notes = assignment.notes.clone();
        match resolver.translate(|env| translate(reader, source, assignment, good.as_ref(), env)).await {
            Ok(translation) => {
                notes.extend(translation.notes.clone());
                members[index].limits = stated(&translation.contribution);
                members[index].wanted = Some(translation);
            }
            Err(error) => {
                let limits = resolver.translate(|env| limits(reader, source, assignment, env)).await;
                members[index].limits = stated(&limits.unwrap_or_default());
                members.reject(index, Reason::FailedBuildModel, &error);
            }
        }
        notes.into_iter().for_each(|note| members.notify(index, note));
    }
}

/// Fails where going on could take rules away from a member.
pub fn has_anyone_to_serve(stack: &Stack, members: &Members) -> Result<bool, Error> {
    if let Some(foreign) = members.iter().find(|member| member.role == Role::Foreign)
        && stack.balancers.is_empty()
        && members.iter().flat_map(|member| &member.assignment).any(|assignment| assignment.is_lbc_class)
    {
        let remedy = "Move the whole group with --take-over-load-balancers, or run Windlass with --side-by-side";
        let message = format!("the AWS Load Balancer Controller holds {} of the same group. {remedy}", foreign.name);
        return Err(Error::waiting(Reason::LeftAlone, Default::default(), message));
    }
    let staying = || members.iter().filter(|member| member.is_staying());
    let has_anyone = staying().any(|member| member.wanted.is_some() || member.good.is_some());
    // A load balancer can outlive its object, and then there is no address to compare with.
    let knows_no_address = stack.balancers.iter().all(|balancer| dns_name(balancer).is_none());
    let may_be_served = |member: &Member| {
        let is_unrecorded = !stack.record.members.contains_key(&member.name);
        let is_unsure = knows_no_address || member.role == Role::Moving;
        member.is_served_by(&stack.balancers) || (is_unsure && is_unrecorded && member.address().is_some())
    };
    let is_lost = |it: &&Member| it.has_finalizer && it.wanted.is_none() && it.good.is_none() && may_be_served(it);
    if let Some(Member { name, role, .. }) =
        staying().find(is_lost).filter(|_| stack.awaited().is_none() || !has_anyone)
    {
        let until = if *role == Role::Moving { "has moved" } else { "is mended or deleted" };
        let message = format!("the last good rules of {name} have been lost, so nothing changes until it {until}");
        return Err(Error::terminal(Reason::InvalidRecord, message));
    }
    Ok(has_anyone)
}

fn spec<Spec: DeserializeOwned + Default>(source: &Object) -> Translated<Spec> {
    let read = <Option<Spec> as serde::Deserialize>::deserialize(&source.spec);
    read.map(Option::unwrap_or_default).or_else(|error| refuse(format!("spec cannot be read ({error}). Correct it")))
}

fn limits(reader: &Reader, source: &Object, assignment: &Assignment, env: &Environment) -> Translated<Contribution> {
    let (metadata, params) = (&source.metadata, &assignment.params);
    match source.key.kind == reader.kinds.service {
        true => service::limits(metadata, &spec(source)?, env),
        false => {
            let offer = &|_: &str, _: Option<&str>| Offer::NotShared;
            ingress::limits(&ingress::Input { metadata, spec: &spec(source)?, params, services: reader, env, offer })
        }
    }
}

fn translate(
    reader: &Reader,
    source: &Object,
    assignment: &Assignment,
    good: Option<&Contribution>,
    env: &Environment,
) -> Translated<Translation> {
    let metadata = &source.metadata;
    if source.key.kind == reader.kinds.service {
        return service::translate(metadata, &spec(source)?, env);
    }
    let (spec, params) = (&spec(source)?, &assignment.params);
    let offer = &|arn: &str, mark: Option<&str>| certificates::offer(reader, &source.key.namespace, good, arn, mark);
    let translation = ingress::translate(&ingress::Input { metadata, spec, params, services: reader, env, offer })?;
    // Forwarding to a generated target group would bypass the sign-in and the conditions of its own Ingress.
    let is_taken = |name: &&String| Arn::is_arn(name) && balancer_with(reader, name).is_some();
    let taken = translation.contribution.groups().find(is_taken);
    match taken {
        Some(arn) => refuse(format!(
            "an action forwards to {arn}, which Windlass made for another backend. \
             Name a Service, or a group of your own"
        )),
        None => Ok(translation),
    }
}
