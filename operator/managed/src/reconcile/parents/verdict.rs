//! Finds out who owns a parent, and whether that owner consents.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use windlass_contract::parents::{Freshness, Identity, Parent, ParentFinder, ParentOwner};
use windlass_contract::references::is_unresolved;
use windlass_contract::{Context, Error, OWNER_TAG, Reason, Result};
use windlass_crds::envelope::Share;
use windlass_crds::reference::{NO_KIND, Relation};
use windlass_runtime::shares::{self, Consent};
use windlass_runtime::{ARRIVAL, Key, KindId, Listing, Object, Request, Use};

use super::contested;
use super::records::{arn_owner, identified_owner, recorded_owner};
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
        let (reference, config) = (self.parent.reference, &external.config.key.name);
        let allows_unmanaged = engine.config(inputs.config_kind, config)?.1.allow.unmanaged_parents != Some(false);
        let read = self.read(engine, external, freshness, allows_unmanaged).await;
        let parent_owner = read.map_err(|error| error.about(format!("the owner of {id} cannot be read")))?;
        let mark_of = |owner: Arc<Object>| Owners::new(engine).of(&owner.key).mark();
        let by_record = |identity: &Identity| -> Result<Option<String>> {
            let registry = &engine.registry;
            let hidden = registry.managed_kind(identity.kind).filter(|kind| registry.is_hidden(*kind));
            hidden.filter(|_| reference.inferred.is_some()).map_or(Ok(()), |kind| registry.check_listed(kind))?;
            Ok(recorded_owner(engine, identity, &context.account).map(mark_of))
        };
        let is_inside = reference.relation == Relation::Inside;
        // A resource that exists may have outlived what it was made from, such as a snapshot.
        let need_not_exist = reference.inferred.is_some_and(|it| it.is_guess || (is_inside && context.memory.existed));
        let mark = match parent_owner {
            ParentOwner::Public => return Ok(()),
            ParentOwner::Missing if need_not_exist => {
                let (kind, account) = (reference.parent_type, Some(context.account.clone()));
                let mark = by_record(&Identity { kind, account, region: context.region.clone(), name: id.clone() })?;
                let Some(mark) = mark else { return Ok(()) };
                Some(mark)
            }
            ParentOwner::Missing => return Err(self.missing()),
            ParentOwner::Absent(identity) => match by_record(&identity)? {
                // AWS makes some of these when they are first used, as it does a function's log group.
                None if need_not_exist || (allows_unmanaged && !is_inside) => return Ok(()),
                None => return Err(self.missing()),
                mark => mark,
            },
            ParentOwner::Marked(mark) => Some(mark),
            ParentOwner::Unmarked(identity) => by_record(&identity)?,
            ParentOwner::Unclaimed(identity) => match identified_owner(engine, &identity) {
                Some(owner) => Some(mark_of(owner)),
                None => return Ok(()),
            },
            ParentOwner::Unmanaged => reference.inferred.and_then(|_| arn_owner(engine, id)).map(mark_of),
        };
        match mark.as_deref().and_then(|mark| as_local(engine, mark)) {
            Some(mark) if mark == context.claimant.owner.mark() => Ok(()),
            Some(mark) => {
                self.ask_owner(engine, &mark, None)?;
                let owner = reference.inferred.and_then(|_| Owners::new(engine).object(&mark));
                owner.map_or(Ok(()), |owner| contested::refuse_write(engine, &self.reader, self.parent, &owner))
            }
            None if allows_unmanaged || self.is_open() => Ok(()),
            None => self.refuse_unmanaged(config, mark),
        }
    }

    async fn read(
        &self,
        engine: &Engine,
        External { session, context, .. }: &External,
        freshness: Freshness,
        allows_unmanaged: bool,
    ) -> Result<ParentOwner> {
        let (parent, region, finder) = (self.parent, &context.region, session.parent_finder());
        let found = match parent.reference.parent_type {
            NO_KIND => ParentOwner::Unmanaged,
            // Only an object's own `shareWith` can refuse it, so the objects' records tell all that matters.
            kind if self.is_open() => {
                ParentOwner::Unmarked(Identity { kind, account: None, region: String::new(), name: parent.id.clone() })
            }
            _ => finder.ok_or_else(|| parent.unknown_type())?.find(parent, region, freshness).await?,
        };
        let Some(finder) = finder.filter(|_| found == ParentOwner::Unmanaged) else { return Ok(found) };
        // A guess is refused as unmanaged only once a read has shown that there is such a resource.
        let must_read = !allows_unmanaged && parent.reference.inferred.is_some_and(|it| it.is_guess);
        let registry = &engine.registry;
        let is_served = |kind: &str| {
            must_read || registry.managed_kind(kind).is_some_and(|id| registry.listing(id) != Listing::Off)
        };
        finder.find_generated(parent, region, freshness, &is_served).await
    }

    fn missing(&self) -> Error {
        let message =
            format!("{} does not exist, or does not show yet. Create it, or correct the field", self.parent.id);
        let timeout = if self.is_generated { PROPAGATION_FOR_GENERATED } else { PROPAGATION };
        Error::waiting(Reason::NotPropagated, timeout, message)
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
        // A share for all kinds may be older than the generated ones, which can rewrite a bucket's or a role's policy.
        let is_part = self.parent.reference.inferred.is_some() && self.parent.reference.relation == Relation::Inside;
        let needs_name = is_part && engine.registry[owner.key.kind].type_name.is_none();
        let counts = |share: &Share| share.is_for(kind_name) && (share.kinds.is_some() || !needs_name);
        let answers = self.namespaces.iter().map(|it| shares::consent_among(store, &owner, it, counts)).collect_vec();
        if answers.contains(&Consent::Given) || (self.is_open() && !shares::covers(store, &owner, kind)) {
            return Ok(());
        }
        if answers.contains(&Consent::Unknown) {
            return unseen();
        }
        refuse(format!(
            "{id} belongs to {}, which is not shared with the kind {kind_name} in namespace {}. \
             Use one of your own, or ask the owner to add you to spec.shareWith{}",
            engine.registry.describe(&owner.key),
            self.namespaces.join(" or "),
            if needs_name { ", in an entry that lists this kind" } else { "" }
        ))
    }

    fn refuse_unmanaged(&self, config: &str, mark: Option<String>) -> Result<()> {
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

/// Whether the object that has this resource in its record denies it to `user`. It reads no cloud.
pub fn is_withheld(engine: &Engine, kind: &'static str, id: &str, context: &Context, user: &Object) -> bool {
    let (account, region) = (Some(context.account.clone()), context.region.clone());
    let owner = recorded_owner(engine, &Identity { kind, account, region, name: id.into() }, &context.account);
    let consent = |owner: Arc<Object>| shares::consent(&engine.store, &owner, user.key.kind, &user.key.namespace);
    owner.map(consent) == Some(Consent::Withheld)
}
