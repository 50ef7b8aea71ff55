//! The other objects that name a resource: its owner, and those that would inherit or adopt it.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use serde_json::json;
use windlass_contract::references::{self, ReferenceQuery, may_become, unknown};
use windlass_contract::{AnyKind, Context, Error, Naming, OtherOwner, OtherOwners, Owner, Reason};
use windlass_crds::envelope::annotation::{ADOPT_FROM, ALLOW_ADOPTION_BY};
use windlass_crds::reference::{Gives, NAME};
use windlass_runtime::{Key, Object, Phase, Problem, Role, Store, Use};

use super::resolution::selected;
use crate::engine::Engine;
use crate::kinds::{adopters_of, managed, unnamed};
use crate::values::{self, Filled};

/// A successor takes over within seconds, unless it has to wait for something that it refers to.
const TAKE_OVER: Duration = Duration::from_secs(120);

/// Turns objects into owner tags, and back.
#[derive(Clone, derive_more::Debug)]
#[debug("the objects of installation {installation}")]
pub struct Owners {
    installation: String,
    store: Arc<Store>,
}

impl Owners {
    pub fn new(engine: &Engine) -> Self {
        Self { installation: engine.installation.clone(), store: engine.store.clone() }
    }

    pub fn of(&self, key: &Key) -> Owner {
        Owner::new(&self.installation, self.store.registry[key.kind].short_name(), &key.namespace, &key.name)
    }

    pub fn object(&self, mark: &str) -> Option<Arc<Object>> {
        let (_, kind, namespace, name) = mark.splitn(4, '/').collect_tuple()?;
        // Crossplane's Bucket shares its kind with the native one.
        let kinds = self.store.registry.iter().filter(|(_, served)| matches!(served.role, Role::Managed { .. }));
        let mut candidates = kinds.filter(|(_, served)| served.short_name() == kind).flat_map(|(kind, _)| {
            match Owner::is_shortened(mark) {
                true => self.store.in_namespace(kind, namespace),
                false => self.store.get(&Key::new(kind, namespace, name)).into_iter().collect(),
            }
        });
        candidates.find(|object| self.of(&object.key).mark() == mark)
    }
}

impl OtherOwners for Owners {
    fn find(&self, mark: &str) -> Option<OtherOwner> {
        // An owner that cannot be listed may be alive, and so must not count as gone.
        let kind = mark.split('/').nth(1).and_then(|name| self.store.registry.managed_kind(name));
        if kind.is_some_and(|kind| self.store.registry.is_hidden(kind)) {
            return Some(OtherOwner::default());
        }
        let object = self.object(mark)?;
        let allows_adoption_by = object.annotation(ALLOW_ADOPTION_BY).map(|whom| whom.trim().into());
        Some(OtherOwner {
            is_terminating: object.is_terminating(),
            is_generated: object.is_generated(),
            allows_adoption_by,
        })
    }
}

/// Whether `other` asks to take over from the object that the context is for.
pub fn adopts_from(other: &Object, context: &Context) -> bool {
    other.annotation(ADOPT_FROM).map(str::trim) == Some(&context.claimant.owner.mark())
}

/// A live object that names the resource of `owner`, which therefore must not be deleted.
pub fn successor(engine: &Engine, kind: &dyn AnyKind, owner: &Object, context: &Context) -> Option<Arc<Object>> {
    let (store, name) = (&engine.store, &context.name);
    let by_name =
        Use::ExternalName { kind: engine.registry[owner.key.kind].short_name().to_owned(), name: name.clone() };
    let named = [by_name, adopters_of(&context.claimant.owner.mark())].into_iter().flat_map(|it| store.users(&it));
    // An object that has only just been applied has yet to report the name that it derives.
    let mut unnamed = store.user_keys(&unnamed(&engine.registry, owner.key.kind));
    unnamed.retain(|key| key.namespace == owner.key.namespace);
    let unnamed = unnamed.iter().filter_map(|key| store.get(key));
    let unnamed = unnamed.filter(|other| {
        let derived = derived_name(engine, kind, other, &values::as_stored(kind, other));
        derived.is_some_and(|text| may_become(&text, name))
    });

    let is_refused = |other: &Object| {
        let allowed = owner.annotation(ALLOW_ADOPTION_BY).map(str::trim);
        other.key.namespace != owner.key.namespace
            && allowed.is_some_and(|allowed| allowed != Owners::new(engine).of(&other.key).address())
    };
    named.chain(unnamed).find(|other| {
        other.key != owner.key
            && !other.is_terminating()
            && other.region() == context.region
            && may_reach(engine, other, &context.account)
            // A controller decides for itself when one of its generated objects makes way for another.
            && (adopts_from(other, context) || !(other.is_generated() || owner.is_generated()))
            && !is_refused(other)
    })
}

/// What the deletion of `owner` says while it waits for its successor.
pub fn waiting_for(engine: &Engine, owner: &Object, successor: &Object) -> Problem {
    let remedy = match successor.key.namespace == owner.key.namespace {
        true => "It goes once that object has taken the resource over, or is deleted too".into(),
        false => format!(
            "To hand the resource over, add the annotation {ALLOW_ADOPTION_BY}: {} here. \
             To delete it anyway, give that annotation the value nobody",
            Owners::new(engine).of(&successor.key).address()
        ),
    };
    let message = format!("{} names the same resource. {remedy}", engine.registry.describe(&successor.key));
    Phase::Delete.problem(Error::waiting(Reason::InUse, TAKE_OVER, message))
}

/// False if the object is known to work in another account, or may not use its ProviderConfig.
pub fn may_reach(engine: &Engine, object: &Object, account: &str) -> bool {
    let Some((_, config)) = managed(&engine.registry, object.key.kind) else { return false };
    if let Some(recorded) = object.status["record"]["account"].as_str() {
        return recorded == account;
    }
    let Ok((config, facts)) = engine.config(config, object.config_name()) else { return true };
    config.status["account"].as_str().is_none_or(|theirs| theirs == account)
        && engine.check_allowed(&object.key, object.config_name(), &facts.allow).is_ok()
}

/// The name that the object's spec gives, without waiting for what it refers to to be Ready.
/// What is not known yet is a placeholder.
pub fn derived_name(engine: &Engine, kind: &dyn AnyKind, object: &Object, filled: &Filled) -> Option<String> {
    if !filled.guesses.is_empty() {
        return Some(unknown("name"));
    }
    let value = |query: &ReferenceQuery, used: &Object| match (query.source.gives, &engine.registry[used.key.kind].role)
    {
        (Gives::Fact(NAME), Role::Managed { kind, .. }) if kind.descriptor().naming == Naming::Given => {
            Some(json!(used.given_name()))
        }
        _ => query.value(&used.status),
    };
    let for_provider = references::fill(kind.descriptor().references, &filled.for_provider, |query| {
        let used = selected(&engine.store, object, query);
        used.iter().map(|used| value(query, used)).collect::<Option<Vec<_>>>().filter(|values| !values.is_empty())
    });
    Some(kind.parse(&for_provider).ok()?.name(object.given_name()))
}
