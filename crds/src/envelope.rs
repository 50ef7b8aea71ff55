//! The part of `spec` that every managed resource shares, and the names in its metadata.

use crate::config::NamespaceSelector;
use crate::schema::{OBJECT_NAME, rules, text};
use crate::values_from::ValueFrom;

/// Windlass writes an annotation only on Crossplane's own kinds.
pub mod annotation {
    pub const EXTERNAL_NAME: &str = "crossplane.io/external-name";
    pub const CREATE_PENDING: &str = "crossplane.io/external-create-pending";
    pub const CREATE_SUCCEEDED: &str = "crossplane.io/external-create-succeeded";
    pub const PAUSED: &str = "crossplane.io/paused";
    pub const POLL_INTERVAL: &str = "crossplane.io/poll-interval";
    pub const RECONCILE_REQUESTED_AT: &str = "crossplane.io/reconcile-requested-at";
    pub const ADOPT_FROM: &str = "windlass.dev/adopt-from";
    pub const CONFIRM_ABSENT: &str = "windlass.dev/confirm-absent";
    pub const ALLOW_ADOPTION_BY: &str = "windlass.dev/allow-adoption-by";
}

objects!(
    pub struct Envelope {
        /// The ProviderConfig whose credentials and limits apply.
        #[serde(default = "default_config")]
        pub provider_config_ref: NameRef,
        /// What happens to the cloud resource when this object is deleted. Orphan always keeps it.
        #[serde(default)]
        pub deletion_policy: DeletionPolicy,
        /// IfUnowned takes over an existing resource that bears no owner's mark. The ProviderConfig must allow adoption.
        #[serde(default)]
        pub adoption_policy: AdoptionPolicy,
        /// What Windlass may do in the cloud. [Observe] only watches and reports; an empty list pauses the object.
        #[serde(default = "all_actions")]
        #[schemars(length(max = 6), extend("x-kubernetes-validations" = policy_rules()))]
        pub management_policies: Vec<ManagementAction>,
        /// A Secret in this namespace that receives the connection details. It is deleted with this object.
        pub write_connection_secret_to_ref: Option<NameRef>,
        /// Objects that must be Ready before this one is created, and that are deleted after it.
        #[schemars(length(max = 64), extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["kind", "name"]))]
        pub depends_on: Option<Vec<KindRef>>,
        /// Fills fields of forProvider from other objects, from ConfigMaps or, for secret fields, from Secrets.
        #[schemars(length(min = 1, max = 64), extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["to"]))]
        pub values_from: Option<Vec<ValueFrom>>,
        /// Who outside this namespace may refer to this object, or attach to its resource by a literal id. Default: nobody.
        #[schemars(length(max = 16))]
        pub share_with: Option<Vec<Share>>,
    }

    pub struct Share {
        /// The namespaces that get the share; {} means all.
        pub namespaces: NamespaceSelector,
        /// The kinds that may use it there, such as Record. Default: all.
        #[schemars(length(min = 1, max = 200), extend("items" = text(63)))]
        pub kinds: Option<Vec<String>>,
    }

    pub struct NameRef {
        /// The object's name.
        #[schemars(length(max = 253), pattern(OBJECT_NAME))]
        pub name: String,
    }

    pub struct KindRef {
        /// The object's kind, such as Bucket or Topic.sns.
        #[schemars(length(min = 1, max = 63))]
        pub kind: String,
        /// The object's name.
        #[schemars(length(max = 253), pattern(OBJECT_NAME))]
        pub name: String,
        /// Where to look. Default: this namespace. In another, only shared objects count.
        #[schemars(length(max = 63), pattern(OBJECT_NAME))]
        pub namespace: Option<String>,
    }

    pub struct SecretKeyRef {
        /// The name of a Secret in this object's namespace.
        #[schemars(length(max = 253), pattern(OBJECT_NAME))]
        pub name: String,
        /// The key in that Secret.
        #[schemars(length(min = 1, max = 253))]
        pub key: String,
    }
);

choices!(
    pub enum DeletionPolicy {
        #[default]
        Delete,
        Orphan,
    }

    pub enum AdoptionPolicy {
        #[default]
        Never,
        IfUnowned,
    }

    pub enum ManagementAction {
        #[default]
        #[serde(rename = "*")]
        All,
        Observe,
        Create,
        Update,
        Delete,
        // Accepted so that Crossplane's lists carry over. Windlass never writes `spec`.
        LateInitialize,
    }
);

impl Envelope {
    pub fn permits(&self, action: ManagementAction) -> bool {
        self.management_policies.iter().any(|listed| [action, ManagementAction::All].contains(listed))
    }
}

impl Share {
    pub fn is_for(&self, kind: &str) -> bool {
        self.kinds.as_ref().is_none_or(|kinds| kinds.iter().any(|listed| listed == kind))
    }
}

pub(crate) fn policy_rules() -> serde_json::Value {
    rules(&[(
        "size(self) == 0 || ('*' in self ? size(self) == 1 : 'Observe' in self)",
        "give ['*'] alone, or a list that includes Observe",
    )])
}

pub(crate) fn default_config() -> NameRef {
    NameRef { name: "default".into() }
}

pub(crate) fn all_actions() -> Vec<ManagementAction> {
    vec![ManagementAction::All]
}
