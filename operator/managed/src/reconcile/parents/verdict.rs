//! Finds out who owns a parent, and whether that owner consents.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use windlass_contract::parents::{Freshness, Identity, Parent, ParentFinder, ParentOwner, identifiers};
use windlass_contract::references::is_unresolved;
use windlass_contract::{Context, Error, OWNER_TAG, Reason, Result};
use windlass_crds::reference::NO_KIND;
use windlass_runtime::shares::{self, Consent};
use windlass_runtime::{ARRIVAL, Key, KindId, Object, Request, Use};

use crate::engine::Engine;
use crate::kinds::shares_in;
use crate::reconcile::owners::Owners;
use crate::reconcile::state::{External, Inputs};

/// A new resource usually shows everywhere within seconds.
const PROPAGATION: Duration = Duration::from_secs(120);
/// A wrong id in an annotation is likelier than a new one, and holds up a whole group of Ingresses.
const PROPAGATION_FOR_GENERATED: Duration = Duration::from_secs(5);

/// The check of one parent that one object names.
pub struct ParentCheck<'a> {
    /// The object's reconcile, which a change of the answer wakes.
    pub reader: Request,
    pub parent: &'a Parent,
    /// The consent for one of them is enough.
    pub namespaces: Vec<&'a str>,
    pub is_generated: bool,
}

impl ParentCheck<'_> {
    /// Whether it is granted unless the owner has said who may use the parent for this kind.
    fn is_open(&self) -> bool {
        self.is_generated && self.parent.reference.open_to_generated
    }

    pub async fn decide(&self, inputs: &Inputs<'_>, external: &External, freshness: Freshness) -> Result<()> {
        let (engine, id, context) = (inputs.engine, &self.parent.id, &external.context);
        let parent_owner = match self.parent.reference.parent_type {
            NO_KIND => ParentOwner::Unmanaged,
            // Only an object's own `shareWith` can refuse it, so the objects' records tell all that matters.
            kind if self.is_open() => {
                ParentOwner::Unmarked(Identity { kind, account: None, region: String::new(), name: id.clone() })
            }
            _ => {
                let finder = external.session.parent_finder().ok_or_else(|| self.parent.unknown_type())?;
                let read = finder.find(self.parent, &context.region, freshness).await;
                read.map_err(|error| error.about(format!("the owner of {id} cannot be read")))?
            }
        };
        let mark = match parent_owner {
            ParentOwner::Public => return Ok(()),
            ParentOwner::Missing => {
                let message = format!("{id} does not exist, or does not show yet. Create it, or correct the field");
                let timeout = if self.is_generated { PROPAGATION_FOR_GENERATED } else { PROPAGATION };
                return Err(Error::waiting(Reason::NotPropagated, timeout, message));
            }
            ParentOwner::Marked(mark) => Some(mark),
            ParentOwner::Unmarked(identity) => {
                let owner = recorded_owner(engine, &identity, &context.account);
                owner.map(|owner| Owners::new(engine).of(&owner.key).mark())
            }
            ParentOwner::Unclaimed(identity) => match identified_owner(engine, &identity) {
                Some(owner) => Some(Owners::new(engine).of(&owner.key).mark()),
                None => return Ok(()),
            },
            ParentOwner::Unmanaged => None,
        };
        match mark.as_deref().and_then(|mark| as_local(engine, mark)) {
            Some(mark) if mark == context.claimant.owner.mark() => Ok(()),
            Some(mark) => self.ask_owner(engine, &mark, None),
            None => self.ask_config(inputs, &external.config.key.name, mark),
        }
    }

    /// For the adoption of an untagged resource, which the cloud may have made as a part of a tagged one.
    pub async fn decide_adoption(&self, engine: &Engine, finder: &dyn ParentFinder, region: &str) -> Result<()> {
        let id = &self.parent.id;
        let read = finder.find(self.parent, region, Freshness::Now).await;
        let mark = match read.map_err(|error| error.about(format!("the owner of {id} cannot be read")))? {
            ParentOwner::Marked(mark) => as_local(engine, &mark),
            ParentOwner::Missing => {
                return Err(Error::waiting(Reason::NotPropagated, PROPAGATION, format!("{id} does not show yet")));
            }
            _ => None,
        };
        // A share that lets a team put its own security groups into a VPC must not give away the VPC's default one.
        // So this takes a share for the kind of the owner itself.
        let its_kind = |mark: &str| Owners::new(engine).object(mark).map(|owner| owner.key.kind);
        mark.map_or(Ok(()), |mark| self.ask_owner(engine, &mark, its_kind(&mark)))
    }

    /// The share has to admit `as_kind`, which by default is the kind of the object that asks.
    fn ask_owner(&self, engine: &Engine, mark: &str, as_kind: Option<KindId>) -> Result<()> {
        let (store, id, kind) = (&engine.store, &self.parent.id, as_kind.unwrap_or(self.reader.key.kind));
        let (_, its_kind, namespace, _) = mark.splitn(4, '/').collect_tuple().unwrap_or_default();
        if self.namespaces.contains(&namespace) {
            return Ok(());
        }
        store.track(&self.reader, shares_in(namespace));
        for asking in &self.namespaces {
            store.track(&self.reader, Use::Object(Key::new(KindId::NAMESPACE, "", asking)));
        }
        let unseen = || {
            let message = format!("{id} belongs to {mark}, and it cannot be seen whether that is shared");
            Err(Error::waiting(Reason::ReferenceNotReady, ARRIVAL, message))
        };
        let Some(owner) = Owners::new(engine).object(mark) else {
            if engine.registry.managed_kind(its_kind).is_some_and(|its| !store.covers(its, namespace)) {
                return unseen();
            }
            // The object may be absent only for a rename or a restore, so its absence lets nobody in.
            return refuse(format!(
                "{id} belongs to {mark}, which no longer exists. \
                 Have that object declared again with spec.shareWith, or the tag {OWNER_TAG} removed"
            ));
        };
        let kind_name = engine.registry[kind].short_name();
        let answers = self.namespaces.iter().map(|asking| shares::consent(store, &owner, kind, asking)).collect_vec();
        if answers.contains(&Consent::Given) || (self.is_open() && !shares::covers(store, &owner, kind)) {
            return Ok(());
        }
        if answers.contains(&Consent::Unknown) {
            return unseen();
        }
        refuse(format!(
            "{id} belongs to {}, which is not shared with the kind {kind_name} in namespace {}. \
             Use one of your own, or ask the owner to add you to spec.shareWith",
            engine.registry.describe(&owner.key),
            self.namespaces.join(" or ")
        ))
    }

    fn ask_config(&self, inputs: &Inputs, config: &str, mark: Option<String>) -> Result<()> {
        let (_, facts) = inputs.engine.config(inputs.config_kind, config)?;
        if self.is_open() || facts.allow.unmanaged_parents != Some(false) {
            return Ok(());
        }
        let tagged = mark.map(|mark| format!(" (its owner tag is {mark})")).unwrap_or_default();
        refuse(format!(
            "{} belongs to no namespace of this cluster{tagged}, and ProviderConfig {config} has \
             spec.allow.unmanagedParents: false. Use one of your own, or have it adopted and shared",
            self.parent.id
        ))
    }
}

fn refuse(message: String) -> Result<()> {
    Err(Error::terminal(Reason::NotShared, message))
}

/// The mark as this installation would write it, if it stands for an object in one of this cluster's namespaces.
/// That includes the installations that are being taken over, and any for a command that does not know its own.
fn as_local(engine: &Engine, mark: &str) -> Option<String> {
    let (installation, kind, namespace, name) = mark.splitn(4, '/').collect_tuple()?;
    let is_local = installation == engine.installation
        || is_unresolved(&engine.installation)
        || engine.options.take_over_from.iter().any(|named| named == installation);
    (is_local && !namespace.is_empty()).then(|| format!("{}/{kind}/{namespace}/{name}", engine.installation))
}

/// The object whose record names a resource that shows no tag. The tag may lag, or be in another account.
fn recorded_owner(engine: &Engine, identity: &Identity, own_account: &str) -> Option<Arc<Object>> {
    let Identity { kind, account, region, name } = identity;
    let mut candidates = engine.store.users(&Use::ExternalName { kind: (*kind).into(), name: name.clone() });
    // No read has given the name's true case.
    if candidates.is_empty() && account.as_ref().is_some_and(|account| account != own_account) {
        candidates.extend(engine.registry.managed_kind(kind).into_iter().flat_map(|kind| engine.store.all(kind)));
    }
    candidates.into_iter().find(|object| {
        let record = &object.status["record"];
        object.owned_account().is_some_and(|its| account.as_ref().is_none_or(|account| account == its))
            && (region.is_empty() || record["region"] == *region)
            && record["name"].as_str().is_some_and(|its| its.eq_ignore_ascii_case(name))
    })
}

/// The object that owns a resource which has several spellings.
fn identified_owner(engine: &Engine, Identity { kind, account, region, name }: &Identity) -> Option<Arc<Object>> {
    engine.store.all(engine.registry.managed_kind(kind)?).find(|object| {
        let (record, facts) = (&object.status["record"], &object.status["atProvider"]);
        object.owned_account().is_some_and(|its| account.as_deref() == Some(its))
            && record["region"] == *region
            && (record["name"] == *name || facts["arn"] == *name || identifiers(facts).any(|id| id == name))
    })
}

/// Whether the object that has this resource in its record denies it to `user`. It reads no cloud.
pub fn is_withheld(engine: &Engine, kind: &'static str, id: &str, context: &Context, user: &Object) -> bool {
    let (account, region) = (Some(context.account.clone()), context.region.clone());
    let owner = recorded_owner(engine, &Identity { kind, account, region, name: id.into() }, &context.account);
    let consent = |owner: Arc<Object>| shares::consent(&engine.store, &owner, user.key.kind, &user.key.namespace);
    owner.map(consent) == Some(Consent::Withheld)
}
