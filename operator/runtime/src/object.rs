//! A watched object, and what it depends on.

use std::collections::BTreeSet;
use std::time::Duration;

use kube::api::ObjectMeta;
use serde::Deserialize;
use serde_json::Value;
use windlass_contract::references::ObjectSelector;
use windlass_contract::{Naming, Reason};
use windlass_crds::dialect::Dialect;
use windlass_crds::envelope::{AdoptionPolicy, Envelope, ManagementAction, annotation};
use windlass_crds::status::Problem;

use crate::{Key, KindId, parse_interval};

/// On a generated object: what a controller has made it for.
pub const GENERATED_FOR: &str = "windlass.dev/generated-for";
/// On an Ingress or a Service, and on what is generated for it: the policy for when nothing needs the resource.
pub const DELETION_POLICY: &str = "windlass.dev/deletion-policy";

/// Something that an object or a reconcile depends on. The store has an index of each one's users.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Use {
    Object(Key),
    /// An object that the reconcile has declared as its child.
    Child(Key),
    /// Every object of a kind.
    Kind(KindId),
    /// The objects of a kind in one namespace, among which a selector picks.
    Members {
        kind: KindId,
        namespace: String,
    },
    /// Every object that uses this.
    UsersOf(Box<Use>),
    Secret {
        namespace: String,
        name: String,
    },
    ConfigMap {
        namespace: String,
        name: String,
    },
    /// A name in the cloud, which several objects may claim. Like the owner tag, it has the kind's short name.
    ExternalName {
        kind: String,
        name: String,
    },
    /// The value of the label [`GENERATED_FOR`].
    Generator(String),
    /// Anything else that a controller keeps an index of: a topic, and a name within it.
    Custom(&'static str, String),
}

/// A reference, a selector, an entry in `dependsOn`, or a reference whose value the cloud may still hold.
#[derive(Clone, Debug)]
pub struct Dependency {
    pub kind: KindId,
    /// `None` stands for the user's own. In another, it leads only to objects that are shared with the user.
    pub namespace: Option<String>,
    pub which: ObjectSelector,
    /// The resource can be created before the one that this leads to.
    pub late: bool,
    /// Either resource can be deleted first, as when a policy only mentions a bucket.
    pub mention: bool,
}

impl Dependency {
    /// The namespace that it leads to.
    pub fn namespace<'a>(&'a self, user: &'a Key) -> &'a str {
        self.namespace.as_deref().unwrap_or(&user.namespace)
    }
}

/// What a kind's indexer finds in an object.
#[derive(Clone, Debug, Default)]
pub struct Index {
    pub dependencies: Vec<Dependency>,
    pub uses: BTreeSet<Use>,
    /// Objects with the same value share a lane of the work queue. It is the key of their ProviderConfig.
    pub lane: Option<Key>,
}

/// The spec and the status are held as JSON, so that one malformed object cannot fail a watch.
#[derive(Debug)]
pub struct Object {
    pub key: Key,
    pub dialect: Dialect,
    pub metadata: ObjectMeta,
    pub spec: Value,
    pub status: Value,
    pub index: Index,
}

impl Object {
    pub fn uid(&self) -> &str {
        self.metadata.uid.as_deref().unwrap_or_default()
    }

    pub fn is_terminating(&self) -> bool {
        self.metadata.deletion_timestamp.is_some()
    }

    pub fn has_finalizer(&self, finalizer: &str) -> bool {
        self.metadata.finalizers.iter().flatten().any(|present| present == finalizer)
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.metadata.annotations.as_ref()?.get(key).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn label(&self, key: &str) -> Option<&String> {
        self.metadata.labels.as_ref()?.get(key)
    }

    pub fn is_generated(&self) -> bool {
        self.label(GENERATED_FOR).is_some()
    }

    pub fn is_paused(&self) -> bool {
        self.annotation(annotation::PAUSED) == Some("true")
            || self.spec["managementPolicies"].as_array().is_some_and(Vec::is_empty)
    }

    /// As in Crossplane, an annotation that cannot be read is ignored.
    pub fn poll_interval(&self) -> Option<Duration> {
        self.annotation(annotation::POLL_INTERVAL).and_then(|text| parse_interval(text).ok())
    }

    pub fn config_name(&self) -> &str {
        self.spec["providerConfigRef"]["name"].as_str().unwrap_or_default()
    }

    /// Returns null if the object has no such condition.
    pub fn condition(&self, type_: &str) -> &Value {
        let mut conditions = self.status["conditions"].as_array().into_iter().flatten();
        conditions.find(|condition| condition["type"] == type_).unwrap_or(&Value::Null)
    }

    /// Whether the status describes the current generation of the spec.
    pub fn is_current(&self) -> bool {
        self.status["observedGeneration"].as_i64() == self.metadata.generation
    }

    /// Whether the last reconcile of the current spec left nothing to do.
    pub fn is_settled(&self) -> bool {
        let is_well = self.condition("Synced")["status"] == "True" && self.condition("Reconciling").is_null();
        self.is_current() && !self.is_terminating() && self.ready().0 && is_well
    }

    /// The problems that have stalled the object, as its status lists them.
    pub fn stalled_by(&self) -> Vec<Problem> {
        let is_stalled = self.condition("Stalled")["status"] == "True";
        Vec::deserialize(&self.status["problems"]).ok().filter(|_| is_stalled).unwrap_or_default()
    }

    /// The status and reason of the Ready condition.
    pub fn ready(&self) -> (bool, &str) {
        let ready = self.condition("Ready");
        (ready["status"] == "True", ready["reason"].as_str().unwrap_or_default())
    }

    /// Whether somebody has changed the object since `old`. Windlass's own writes of status and finalizers do not count.
    pub fn is_edited_since(&self, old: &Self) -> bool {
        let (before, after) = (&old.metadata, &self.metadata);
        before.uid != after.uid
            || before.generation != after.generation
            || before.annotations != after.annotations
            || before.deletion_timestamp != after.deletion_timestamp
            || before.finalizers.iter().flatten().any(|finalizer| !self.has_finalizer(finalizer))
    }
}

/// What the object of a managed resource says about itself.
impl Object {
    pub fn envelope(&self) -> Result<Envelope, serde_json::Error> {
        let mut envelope = Envelope::deserialize(&self.spec)?;
        if self.dialect == Dialect::Crossplane {
            envelope.adoption_policy = AdoptionPolicy::IfUnowned;
        }
        Ok(envelope)
    }

    /// Empty for a global kind.
    pub fn region(&self) -> &str {
        self.spec["forProvider"]["region"].as_str().unwrap_or_default()
    }

    /// The annotation `crossplane.io/external-name`, or else the object's name.
    pub fn given_name(&self) -> &str {
        self.annotation(annotation::EXTERNAL_NAME).unwrap_or(&self.key.name)
    }

    /// `status.externalName`, or empty.
    pub fn reported_name(&self) -> &str {
        self.status["externalName"].as_str().unwrap_or_default()
    }

    /// The name in the cloud, as far as it is known without resolving references. Otherwise it is empty.
    pub fn apparent_name(&self, naming: Naming) -> &str {
        match naming {
            Naming::Given => self.given_name(),
            Naming::Derived => self.reported_name(),
            Naming::Assigned => self.annotation(annotation::EXTERNAL_NAME).unwrap_or_default(),
        }
    }

    /// Whether the object owns a resource, or has owned one.
    pub fn has_record(&self) -> bool {
        !self.status["record"].is_null()
    }

    /// The account of the resource that it owns now. An object that only observes may have an old record.
    pub fn owned_account(&self) -> Option<&str> {
        let (record, envelope) = (&self.status["record"], self.envelope().ok()?);
        let writes = [ManagementAction::Create, ManagementAction::Update, ManagementAction::Delete];
        let is_owner = self.is_paused() || writes.into_iter().any(|action| envelope.permits(action));
        let has_resource = !["Adopting", "Vanished"].iter().any(|stage| record["stage"] == *stage);
        record["account"].as_str().filter(|_| is_owner && has_resource)
    }

    /// Whether it may own a resource that it has not found yet, as after a restore without its status.
    pub fn is_unread(&self) -> bool {
        let is_denied = matches!(Reason::of(&self.status), Some(Reason::AccessDenied | Reason::InvalidCredentials));
        self.has_finalizer(self.dialect.finalizer()) && !self.has_record() && (is_denied || !self.is_current())
    }

    pub fn has_deletion_protection(&self) -> bool {
        self.status["atProvider"]["deletionProtection"] == true
    }
}
