//! Keeps a pruned object's resource until Argo CD has applied the rest of the commit, which may hold its new name.
//!
//! With sync waves, Argo CD waits for a pruned object to go before it starts the next wave. To hold the deletion
//! would stop the sync for ever. So the object's tracking annotation is set aside for as long as it is held, and
//! Argo CD then no longer waits for it.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use kube::api::{ApiResource, GroupVersionKind, ObjectMeta};
use serde::Deserialize;
use serde_json::{Value, json};
use windlass_contract::{Error, Reason};
use windlass_crds::envelope::annotation::ALLOW_ADOPTION_BY;
use windlass_runtime::cluster::Filter;
use windlass_runtime::{ARRIVAL, ApiError, Exit, Key, KindId, Object, Phase, Use};

use super::outcome::Outcome;
use super::replacement::{LONGEST_WAIT, capacity_for};
use crate::engine::Engine;
use crate::kinds::managed;
use crate::reconcile::state::Reconcile;
use crate::values;

/// Where the Application cannot be read, its sync counts as over after this many deletion delays without a change.
const QUIET_DELAYS: u32 = 30;

/// One way in which Argo CD marks an Application's objects.
struct Tracking {
    is_label: bool,
    key: &'static str,
    /// The annotation that holds the value while it is set aside.
    aside: &'static str,
}

const INSTANCE_LABEL: &str = "app.kubernetes.io/instance";

const TRACKINGS: [Tracking; 3] = [
    Tracking { is_label: false, key: "argocd.argoproj.io/tracking-id", aside: "windlass.dev/argocd-tracking-id" },
    Tracking { is_label: true, key: "argocd.argoproj.io/instance", aside: "windlass.dev/argocd-instance" },
    Tracking { is_label: true, key: INSTANCE_LABEL, aside: "windlass.dev/app-instance" },
];

impl Tracking {
    fn in_place<'a>(&self, object: &'a Object) -> Option<&'a str> {
        if self.is_label { object.label(self.key).map(String::as_str) } else { object.annotation(self.key) }
    }

    fn value<'a>(&self, object: &'a Object) -> Option<&'a str> {
        self.in_place(object).or(object.annotation(self.aside))
    }

    /// The Application's `<name>`, or `<namespace>_<name>`.
    fn application<'a>(&self, object: &'a Object) -> Option<&'a str> {
        self.value(object)?.split(':').next()
    }

    fn patch(&self, object: &Object, sets_aside: bool) -> Value {
        let (value, mut metadata) = (self.value(object), json!({}));
        metadata[if self.is_label { "labels" } else { "annotations" }][self.key] = json!(value.filter(|_| !sets_aside));
        metadata["annotations"][self.aside] = json!(value.filter(|_| sets_aside));
        json!({"metadata": metadata})
    }
}

/// How far the sync that has pruned an object has come.
enum Progress {
    /// Git declares the object.
    Declared,
    /// Each object that Git declares has been applied.
    Applied,
    /// These objects are still to be applied.
    Awaits(Vec<Key>),
    /// The Application does not show what is still to come, for this reason.
    Unknown(&'static str),
}

/// Adds the wait for Argo CD to the other waits of a deletion, whose result is `prepared`.
pub async fn await_sync(
    engine: &Engine,
    reconcile: &mut Reconcile,
    waited: Duration,
    prepared: Result<Option<Outcome>, Exit>,
) -> Result<Option<Outcome>, Exit> {
    let object = reconcile.object.clone();
    let tracked = TRACKINGS.iter().find_map(|tracking| Some((tracking, tracking.application(&object)?)));
    // Within the delay, the Application's status may not show the commit yet.
    let is_due = waited >= engine.options.deletion_delay && matches!(prepared, Ok(None) | Err(Exit::Problem(_)));
    let Some((tracking, application)) = tracked.filter(|_| is_due && !object.is_generated()) else { return prepared };

    let progress = match read(engine, application).await? {
        Some(found) => found.progress(engine, &object.key),
        // Helm charts set this label too.
        None if tracking.key == INSTANCE_LABEL => Progress::Applied,
        // No length of time proves that a sync is over, so only a person can let data go.
        None if may_destroy_data(engine, &object) && !is_inherited(engine, &object) => {
            Progress::Unknown("Windlass cannot read it, and the deletion would destroy the resource's data")
        }
        None if is_quiet(engine, &object, tracking, waited) => Progress::Applied,
        None => Progress::Unknown("Windlass cannot read it, and so waits until its objects have stopped changing"),
    };
    let is_aside = object.annotation(tracking.aside).is_some();
    if is_aside && (matches!(progress, Progress::Declared) || tracking.in_place(&object).is_some()) {
        return Ok(Some(Outcome::Kept(format!("Argo CD's Application {application} declares the object again"))));
    }

    let has_something_to_lose = reconcile.status.record.is_some() && !reconcile.state.expectations.deleted;
    let hold = cause_to_hold(engine, &object, &progress).filter(|_| has_something_to_lose);
    let result = match (prepared, hold) {
        (Ok(None), Some(cause)) => {
            let message = format!(
                "waiting for Argo CD's Application {application}, which may give the resource to another object: \
                 {cause}. To delete the resource now, add the annotation {ALLOW_ADOPTION_BY}: nobody"
            );
            Err(Phase::Delete.problem(Error::waiting(Reason::WaitingForSync, LONGEST_WAIT + ARRIVAL, message)).into())
        }
        (prepared, _) => prepared,
    };
    // An object that waits for its users would stop the sync too, and they may be waiting for the sync.
    let sets_aside = result.is_err() && matches!(progress, Progress::Awaits(_) | Progress::Unknown(_));
    if sets_aside != is_aside {
        reconcile.object = engine.merge(&object, tracking.patch(&object, sets_aside)).await?;
    }
    if sets_aside {
        // Applications are not watched.
        reconcile.state.attempt.wake_in = Some(engine.options.deletion_delay.max(Duration::from_secs(1)));
    }
    result
}

fn cause_to_hold(engine: &Engine, object: &Object, progress: &Progress) -> Option<String> {
    let capacity = |kind: KindId| capacity_for(engine, kind);
    let may_succeed = |new: &&Key| {
        let is_alike = engine.registry[new.kind].short_name() == engine.registry[object.key.kind].short_name();
        is_alike || capacity(new.kind).is_some_and(|parent| Some(parent) == capacity(object.key.kind))
    };
    match progress {
        _ if object.annotation(ALLOW_ADOPTION_BY).map(str::trim) == Some("nobody") => None,
        Progress::Declared | Progress::Applied => None,
        Progress::Unknown(cause) => Some((*cause).into()),
        // Anybody can write a tracking annotation, so another namespace's objects are not named.
        Progress::Awaits(keys) => {
            keys.iter().find(may_succeed).map(|new| match new.namespace == object.key.namespace {
                true => format!("it has yet to apply {}", engine.registry.describe(new)),
                false => format!("it has yet to apply a {} in another namespace", engine.registry.name(new.kind)),
            })
        }
    }
}

/// Without either of these, only a resource that is empty is deleted.
fn may_destroy_data(engine: &Engine, object: &Object) -> bool {
    let allowed =
        managed(&engine.registry, object.key.kind).and_then(|(kind, _)| values::allows_deletion(kind, object));
    allowed == Some(true) || object.spec["forProvider"]["forceDestroy"] == true
}

/// Whether a live object has the same resource in its record.
fn is_inherited(engine: &Engine, object: &Object) -> bool {
    let (kind, record) = (engine.registry[object.key.kind].short_name().to_owned(), &object.status["record"]);
    let naming = engine.store.users(&Use::ExternalName { kind, name: object.reported_name().into() });
    let has_it =
        |other: &Object| ["account", "region", "name"].iter().all(|part| other.status["record"][part] == record[part]);
    naming.iter().any(|other| !other.is_terminating() && has_it(other))
}

/// Whether no object of the same Application and namespace has been on its way to Ready of late.
fn is_quiet(engine: &Engine, object: &Object, tracking: &Tracking, waited: Duration) -> bool {
    let quiet = engine.options.deletion_delay * QUIET_DELAYS;
    let is_changing = |other: &Arc<Object>| {
        let changed = Timestamp::deserialize(&other.condition("Ready")["lastTransitionTime"]);
        let is_recent = changed.is_ok_and(|time| engine.clock.since(&time.into()) < quiet);
        let is_on_its_way = !other.ready().0 && other.condition("Stalled").is_null() && !other.is_paused();
        let is_sibling = tracking.application(other) == tracking.application(object) && !other.is_terminating();
        is_sibling && (is_recent || is_on_its_way)
    };
    let others = engine.registry.managed().flat_map(|(kind, _)| engine.store.in_namespace(kind, &object.key.namespace));
    waited >= quiet && (waited >= LONGEST_WAIT || !others.into_iter().any(|other| is_changing(&other)))
}

/// Returns `None` if the Application is in another cluster, or Windlass may not read it.
async fn read(engine: &Engine, application: &str) -> Result<Option<Application>, ApiError> {
    let resource = ApiResource::from_gvk(&GroupVersionKind::gvk("argoproj.io", "v1alpha1", "Application"));
    let (namespace, name) = application.split_once('_').unwrap_or(("", application));
    let is_name = |text: &str| text.chars().all(|it| it.is_ascii_alphanumeric() || "-.".contains(it));
    if !is_name(namespace) || !is_name(name) {
        return Ok(None);
    }
    match engine.cluster.list(&resource, namespace, Filter::Name(name)).await {
        // Of two with one name, either could be meant.
        Ok(listed) => Ok(<[Value; 1]>::try_from(listed).ok().and_then(|[only]| serde_json::from_value(only).ok())),
        Err(ApiError::Superseded | ApiError::Failed { status: Some(403), .. }) => Ok(None),
        Err(error) => Err(error),
    }
}

#[derive(Deserialize)]
struct Application {
    metadata: ObjectMeta,
    status: ApplicationStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ApplicationStatus {
    resources: Vec<ResourceStatus>,
    sync: Revisions,
    reconciled_at: Option<Timestamp>,
    operation_state: Option<OperationState>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ResourceStatus {
    group: String,
    kind: String,
    namespace: String,
    name: String,
    hook: bool,
    requires_pruning: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct OperationState {
    sync_result: Revisions,
    finished_at: Option<Timestamp>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default)]
struct Revisions {
    revision: String,
    revisions: Vec<String>,
}

impl Application {
    fn progress(&self, engine: &Engine, pruned: &Key) -> Progress {
        let ApplicationStatus { resources, sync, reconciled_at, operation_state } = &self.status;
        if self.metadata.deletion_timestamp.is_some() {
            return Progress::Applied;
        }
        // A sync that is started by hand can take a commit that the status has not been compared with.
        // Until the next comparison the status still declares the pruned object, even if the sync has succeeded.
        if let Some(OperationState { sync_result, finished_at }) = operation_state
            && sync_result != sync
            && finished_at.is_none_or(|finished| *reconciled_at <= Some(finished))
        {
            return Progress::Unknown("its status does not show the commit that is being synced");
        }
        let declared = resources.iter().filter(|it| !it.hook && !it.requires_pruning).filter_map(|it| {
            let kind = engine.registry.find(&ApiResource::from_gvk(&GroupVersionKind::gvk(&it.group, "", &it.kind)))?;
            managed(&engine.registry, kind).map(|_| Key::new(kind, &it.namespace, &it.name))
        });
        let awaited: Vec<_> = declared.filter(|key| key == pruned || engine.store.get(key).is_none()).collect();
        match awaited {
            keys if keys.contains(pruned) => Progress::Declared,
            keys if keys.is_empty() => Progress::Applied,
            keys => Progress::Awaits(keys),
        }
    }
}
