//! The reasons of conditions and events. Users' scripts and alerts match on them, so never rename one.

use serde_json::Value;

macro_rules! reasons {
    ($($name:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, derive_more::Display)]
        pub enum Reason {
            $($name,)*
        }

        impl Reason {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name),)*
                }
            }
        }
    };
}

reasons! {
    // The spec cannot be applied as it is.
    DependencyCycle, IdentityChanged, InvalidName, InvalidSpec, NotAllowed, Rejected, UnmodelledSetting,
    // Another Kubernetes object is missing, or stands in the way.
    BackendNotFound, InvalidSecret, NoCrd, NoNamespace, ProviderConfigNotFound, ReferenceNotFound,
    ReferenceNotReady, SecretNotFound, SecretNotOwned,
    // The resource belongs to somebody else, or is not there.
    Conflict, DuplicateResources, NameTaken, NotFound, NotOwned, NotShared, OwnedByAnother, SubnetTaken, UnsafeAdoption,
    Unconfirmed, Vanished,
    // A deletion is held back.
    BucketNotEmpty, ContainerNotEmpty, DeletionDelay, DeletionProtected, InUse, ObserveOnly, Paused, QueueNotEmpty,
    ReplacementNotReady, WaitingForSync, ZoneNotEmpty,
    // A ProviderConfig of the account is paused.
    AccountFrozen,
    // Windlass cannot sign in, or lacks a permission.
    AccessDenied, Forbidden, InvalidCredentials, NoRegion, UntrustedEndpoint, WrongAccount,
    // The cloud has refused a call, or has not answered it.
    CloudBusy, CloudError, NotPropagated, NotSupported, QuotaExceeded, RateLimited, RefusedByCloud, ServerError,
    StaleRead, Throttled, Unreachable,
    // The resource is not as declared yet, or is not in service.
    ClusterBehind, Deleting, Failed, Impaired, InProgress, IneffectiveWrite, NoSubnets, Outdated, Provisioning, Settling,
    StillChanging, SubnetLeaving, SubnetMoving, UpdateFailed, Updating, WaitingForCloud,
    // The trouble is with Windlass itself.
    InternalError, InvalidRecord, KubernetesError, NotLeading, WaitingForShard, WrongShard,
    // The reasons of the Synced condition.
    ReconcileError, ReconcilePaused, ReconcilePending, ReconcileSuccess,
    // The reasons of events. Those that Crossplane has are spelt as it spells them.
    AdoptedExternalResource, CannotConnectToProvider, CannotCreateExternalResource, CannotDeleteExternalResource,
    CannotInitializeManagedResource, CannotObserveExternalResource, CannotPublishConnectionDetails,
    CannotReceiveEvents, CannotResolveResourceReferences, CannotSweep, CannotUpdateExternalResource,
    CreatedExternalResource, DeletedExternalResource, OrphanedExternalResource, PendingExternalResource,
    ReconcileRequestHandled, ReconciliationPaused, UpdatedExternalResource, VanishedExternalResource,
    // The reasons of events on Ingresses, Services and bindings.
    AccessLimitKept, AwaitingMembers, DNSRecordKept, DNSZoneSkipped, FailedBuildModel, FailedDNS, FailedDeployModel,
    FailedLoadGroupID, FailedNetworkReconcile, FailedReconcile, FailedRemoveFinalizer, LeftAlone, NotServed, Pending,
    Resolved, SuccessfullyReconciled, UnsupportedAnnotation,
}

impl Reason {
    /// Returns `None` for a reason that this release does not have.
    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|reason| reason.as_str() == text)
    }

    /// Reads the field `reason` of a status or a condition.
    pub fn of(holder: &Value) -> Option<Self> {
        Self::parse(holder["reason"].as_str()?)
    }

    /// Whether an event with this reason says that an Ingress, a Service or a binding is not served as it asks.
    pub fn is_failure_event(self) -> bool {
        use Reason::*;
        matches!(
            self,
            FailedBuildModel
                | FailedDNS
                | FailedDeployModel
                | FailedLoadGroupID
                | FailedNetworkReconcile
                | FailedReconcile
                | FailedRemoveFinalizer
        )
    }
}
