//! The parts of a ProviderConfig that are the same for every cloud.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};

use crate::aws::REGION;
use crate::schema::{OBJECT_NAME, matching, text};
use crate::status::{Condition, Problem};

/// In a name prefix or an enforced tag, it stands for the object's namespace.
pub const NAMESPACE: &str = "$(namespace)";

objects!(
    pub struct SecretRef {
        /// The Secret's namespace.
        #[schemars(length(max = 63), pattern(OBJECT_NAME))]
        pub namespace: String,
        /// The Secret's name.
        #[schemars(length(max = 253), pattern(OBJECT_NAME))]
        pub name: String,
        /// The key in that Secret.
        #[schemars(length(min = 1, max = 253))]
        pub key: String,
    }

    pub struct IgnoreTags {
        /// Tag keys to leave alone.
        #[schemars(length(max = 200), extend("items" = text(128)))]
        pub keys: Option<Vec<String>>,
        /// Leave alone every tag whose key starts with one of these.
        #[schemars(length(max = 200), extend("items" = text(128)))]
        pub key_prefixes: Option<Vec<String>>,
    }

    pub struct Allow {
        /// The namespaces whose objects may use this ProviderConfig. Default: all.
        pub namespaces: Option<NamespaceSelector>,
        /// The kinds that may use this ProviderConfig, such as Bucket or Topic.sns. * is every hand-written kind, *.sns is a service's generated kinds, and *.* is every generated kind. Default: all, but a ProviderConfig with a limit allows no generated kind, and a kind that acts on the whole account must always be listed by name.
        #[schemars(length(max = 200), extend("items" = text(63)))]
        pub kinds: Option<Vec<String>>,
        /// The regions in which objects may create or adopt a resource. Global kinds are not affected. Default: all.
        #[schemars(length(max = 100), extend("items" = matching(32, REGION)))]
        pub regions: Option<Vec<String>>,
        /// How every new name in the cloud that a user chooses must start. $(namespace) stands for the object's namespace. DNS names are exempt.
        #[schemars(length(max = 128), pattern(r"^([-A-Za-z0-9_.+=,@/]|\$\(namespace\))+$"))]
        pub name_prefix: Option<String>,
        /// The ARN of the policy that every Role and User.iam gets as its permissions boundary. One that declares another is refused.
        #[schemars(length(max = 2048), pattern(r"^arn:[a-z-]+:iam::([0-9]{12}|aws):policy/[^\s$]+$"))]
        pub permissions_boundary: Option<String>,
        /// Whether objects may take over resources that they did not create. Default: false.
        pub adoption: Option<bool>,
        /// Whether adoption extends to a resource left behind by an object of another namespace or cluster. Default: false.
        pub adoption_from_other_namespaces: Option<bool>,
        /// False makes every object behave as if its deletionPolicy were Orphan. Default: true.
        pub deletion: Option<bool>,
        /// False refuses to write into, or to pass on, a resource that no object owns. Default: true.
        pub unmanaged_parents: Option<bool>,
    }

    pub struct NamespaceSelector {
        /// Labels that it must have.
        #[schemars(extend("maxProperties" = 64, "additionalProperties" = text(63)))]
        pub match_labels: Option<BTreeMap<String, String>>,
        /// Further tests of its labels, all of which must hold.
        #[schemars(length(max = 64))]
        pub match_expressions: Option<Vec<LabelTest>>,
    }

    pub struct LabelTest {
        /// The label's key.
        #[schemars(length(min = 1, max = 317))]
        pub key: String,
        /// In and NotIn take values; Exists and DoesNotExist take none.
        #[schemars(extend("enum" = ["In", "NotIn", "Exists", "DoesNotExist"]))]
        pub operator: String,
        /// The values to look for.
        #[schemars(length(max = 1000), extend("items" = text(63)))]
        pub values: Option<Vec<String>>,
    }

    /// Whether the credentials work, and who uses them.
    pub struct ConfigStatus {
        /// The generation of spec that this status describes; -1 until Windlass has seen the object.
        pub observed_generation: Option<i64>,
        /// Synced and Ready, then Reconciling or Stalled while one of them applies.
        #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["type"]))]
        pub conditions: Option<Vec<Condition>>,
        /// The most telling reason among the conditions.
        pub reason: Option<String>,
        /// Each problem behind the Reconciling or Stalled condition.
        pub problems: Option<Vec<Problem>>,
        /// The account that the credentials belong to.
        pub account: Option<String>,
        /// The namespaces whose objects may use it, or * for all.
        pub namespaces: Option<Vec<String>>,
        /// How many managed resources use this ProviderConfig, counting those being deleted.
        pub users: Option<i64>,
        /// The shard that holds it; left out for the default one. It follows the label windlass.dev/shard once the last holder has stopped.
        pub shard: Option<String>,
    }
);

impl Allow {
    /// Whether `kinds` has the kind, by its name or by a pattern. A `*` does not stand for the dot before a service.
    pub fn lists(&self, kind: &str) -> bool {
        let fits = |entry: &String| match kind.split_once('.') {
            Some((_, service)) => entry.strip_prefix("*.").is_some_and(|its| its == "*" || its == service),
            None => entry == "*",
        };
        self.kinds.iter().flatten().any(|entry| entry == kind || fits(entry))
    }
}

impl From<NamespaceSelector> for LabelSelector {
    fn from(NamespaceSelector { match_labels, match_expressions }: NamespaceSelector) -> Self {
        let requirement = |LabelTest { key, operator, values }| LabelSelectorRequirement { key, operator, values };
        Self {
            match_labels,
            match_expressions: match_expressions.map(|all| all.into_iter().map(requirement).collect()),
        }
    }
}
