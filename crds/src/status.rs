//! The `status` of a managed resource. Releases must keep reading every form stored here.

use std::collections::{BTreeMap, BTreeSet};

pub use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};

objects!(
    /// What Windlass last saw and did.
    pub struct ManagedStatus<AtProvider> {
        /// The generation of spec that this status describes; -1 until Windlass has seen the object.
        pub observed_generation: Option<i64>,
        /// Synced and Ready, then Reconciling or Stalled while one of them applies.
        #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["type"]))]
        pub conditions: Option<Vec<Condition>>,
        /// The most telling reason among the conditions.
        pub reason: Option<String>,
        /// Each problem behind the Reconciling or Stalled condition.
        pub problems: Option<Vec<Problem>>,
        /// The resource's name in the cloud.
        pub external_name: Option<String>,
        /// The account that the resource is in, or is to be created in.
        pub account: Option<String>,
        /// Facts that the cloud reports about the resource.
        pub at_provider: Option<AtProvider>,
        /// Where the cloud differs from spec and has not been put right.
        pub drift: Option<Vec<Difference>>,
        /// The most recent repair of drift.
        pub last_repair: Option<Repair>,
        /// Set for good once the resource has vanished from the cloud, because its data does not come back.
        pub last_loss: Option<Loss>,
        /// The last few writes to the cloud, oldest first. The operator's log has every write in full.
        pub recent_writes: Option<Vec<CloudWrite>>,
        /// The owner tag of the object that has taken this object's resource over.
        pub adopted_by: Option<String>,
        /// The value of crossplane.io/reconcile-requested-at that was last acted on.
        pub last_handled_reconcile_at: Option<String>,
        /// The connection Secret last written, with its namespace if this object has none.
        pub connection_secret: Option<String>,
        /// The last accepted value for each entry of spec.valuesFrom, as JSON. Secret and large values are left out.
        pub values_from: Option<BTreeMap<String, String>>,
        /// What Windlass remembers about the resource that this object owns. Do not edit it.
        pub record: Option<Record>,
    }

    pub struct Problem {
        /// The kind of problem, as one CamelCase word.
        pub reason: String,
        /// The path under spec.forProvider of the field that it is about. List items go by their name, id or port.
        pub field: Option<String>,
        /// The cloud's own error code.
        pub code: Option<String>,
        /// The cause and the remedy.
        pub message: String,
    }

    #[derive(Eq, Hash)]
    pub struct Difference {
        /// The field's path under spec.forProvider. List items go by their name, id or port.
        pub field: String,
        /// The value in the cloud; left out if there is none.
        pub actual: Option<String>,
        /// The declared value; left out if there should be none.
        pub desired: Option<String>,
    }

    pub struct Repair {
        /// When the repair was confirmed.
        pub time: Option<Time>,
        /// Each field that was put right.
        pub changes: Vec<Difference>,
        /// Who last changed the resource before the repair, if an event has told.
        pub actor: Option<String>,
        /// The call that they made.
        pub action: Option<String>,
        /// The generation of spec that the repair restored.
        pub generation: Option<i64>,
        /// What the repaired fields held in the cloud, as JSON in the shape of spec.forProvider. windlass drift reads it.
        pub overwritten: Option<String>,
    }

    pub struct CloudWrite {
        /// The id of its audit record in the log.
        pub id: String,
        /// When the call ended.
        pub time: Option<Time>,
        /// The call, by its name in IAM.
        pub call: String,
        /// Why it was made.
        pub cause: WriteCause,
        /// How it ended. An unanswered call may have taken effect.
        pub result: WriteResult,
        /// The cloud's error code, or else Windlass's reason.
        pub error: Option<String>,
        /// The first field that it changed.
        pub field: Option<String>,
        /// The start of that field's value before the call.
        pub actual: Option<String>,
        /// The start of the value that was written.
        pub desired: Option<String>,
        /// How many other fields it changed.
        pub more_fields: Option<i32>,
        /// For a repair, who had changed the resource, if an event has told.
        pub actor: Option<String>,
        /// For an edit, the client that had set the field in Kubernetes, if that is certain.
        pub field_manager: Option<String>,
    }

    pub struct Loss {
        /// When the resource was found to be gone.
        pub time: Option<Time>,
        /// What was lost.
        pub message: String,
    }

    pub struct Record {
        /// The ProviderConfig that last reached the resource.
        pub provider_config: String,
        /// The account that holds the resource.
        pub account: String,
        /// The region that holds the resource.
        pub region: String,
        /// The resource's name in the cloud.
        pub name: String,
        /// Tells this very resource from a later one of the same name.
        pub id: Option<String>,
        /// Requested, Adopting: a create or a claim may have reached the cloud. Configuring: it exists, and its first settings are being applied. Established. Vanished.
        pub stage: Stage,
        /// When the last create was sent. It is written before the call.
        pub create_requested_at: Option<Time>,
        /// When a read first showed the result of that create.
        pub first_seen_at: Option<Time>,
        /// The fields under management, so that one removed from spec can go back to its default.
        pub managed: Option<BTreeSet<String>>,
        /// Choices and facts that the kind keeps between reads, such as discovered subnets.
        pub notes: Option<BTreeMap<String, String>>,
        /// A hash of the desired state last worked through. While it holds, a difference is drift rather than an edit.
        pub digest: Option<String>,
        /// Fields of that desired state that have never been applied.
        pub unapplied: Option<BTreeSet<String>>,
        /// The objects, as kind/name, whose values the resource may hold. They stay in use until an edit has been applied.
        pub uses: Option<BTreeSet<String>>,
        /// The update that the cloud is carrying out.
        pub operation: Option<Operation>,
        /// Updates that have failed and are not to be repeated yet.
        pub failed_operations: Option<Vec<Operation>>,
    }

    pub struct Operation {
        /// The id that the cloud gave it.
        pub id: String,
        /// The change that started it.
        pub change: String,
        /// A hash of the desired state that it was for.
        pub digest: String,
        /// When it was accepted or, if it has failed, when that was seen.
        pub time: Option<Time>,
        /// Why it failed.
        pub failure: Option<String>,
    }
);

choices!(
    pub enum Stage {
        Requested,
        Adopting,
        Configuring,
        #[default]
        Established,
        Vanished,
    }

    #[serde(rename_all = "lowercase")]
    pub enum WriteCause {
        #[default]
        Edit,
        Repair,
        Deletion,
    }

    #[serde(rename_all = "lowercase")]
    pub enum WriteResult {
        #[default]
        Succeeded,
        Failed,
        Unanswered,
    }
);
