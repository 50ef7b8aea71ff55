//! `windlass plan`: what applying or deleting manifests would do, found by a dry run of the operator itself.

mod applying;
mod environment;
mod gate;
mod guards;
mod labels;
mod markdown;
mod object_edits;
mod placeholders;
mod providers;
mod removal;
mod report;
mod text;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value;
use windlass_contract::references::unknown;
use windlass_managed::dry_run::{Action, DryRun, PlannedChange};
use windlass_networking as networking;
use windlass_runtime::cluster::{ApiError, Write};
use windlass_runtime::{Key, KindId, Object, Role, graph};

pub use self::environment::{Environment, Operator, kinds, registry};
pub use self::gate::Gate;
pub use self::labels::Selector;
pub use self::markdown::to_markdown;
use self::object_edits::Originals;
pub use self::placeholders::config_for_caller;
pub use self::removal::Scope;
pub use self::report::{Entry, Report};
pub use self::text::to_text;
use crate::Failure;
use crate::cluster::Snapshot;
use crate::manifests::{KeyedManifest, Manifest};
use crate::terminal::{Progress, counted};

/// The longest chain of references and handovers needs far fewer rounds.
const MAX_ROUNDS: usize = 300;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub objects: &'a [KeyedManifest],
    /// Every manifest that was read, including Secrets and unknown kinds.
    pub manifests: &'a [Manifest],
    pub destroy: bool,
    pub scope: &'a Scope,
}

pub async fn plan(env: &Environment, request: Request<'_>, progress: &Progress) -> Result<Report, Failure> {
    let (mut report, installations) = attempt(env, request, env.installation(), progress).await?;
    let caveat = match (env.installation(), Vec::from_iter(installations).as_slice()) {
        (Some(_), _) | (None, []) => return Ok(report),
        (None, [only]) => {
            report = attempt(env, request, Some(only), progress).await?.0;
            format!("The objects are taken to be in the installation {only}, whose owner tags their resources bear.")
        }
        (None, several) => {
            let several = several.join(", ");
            let caveat =
                format!("The resources bear the tags of the installations {several}. Name yours in --installation.");
            report.unseen.push(caveat.clone());
            caveat
        }
    };
    report.caveats.push(caveat);
    Ok(report)
}

/// Also returns the installations that the owner tags of the resources name.
async fn attempt(
    env: &Environment,
    request: Request<'_>,
    installation: Option<&str>,
    progress: &Progress,
) -> Result<(Report, BTreeSet<String>), Failure> {
    progress.set_message("reading the cluster");
    let dry_run = env.dry_run(installation.map_or_else(|| unknown("installation"), String::from));
    let Request { scope, destroy, .. } = request;
    let keys: HashSet<Key> = request.objects.iter().map(|object| object.key.clone()).collect();
    let (base, namespaces) = (scope.base_objects(env, &dry_run), scope.namespaces(env, request.objects));
    scope.check(env, &namespaces)?;
    let snapshot = env.fill(&dry_run, &namespaces | &scope.namespaces(env, &base), &keys).await?;
    let snapshot = snapshot.as_ref();
    let objects = env.plannable(&dry_run, request.objects, snapshot)?;
    let dropped = env.plannable(&dry_run, base.iter().filter(|object| !keys.contains(&object.key)), snapshot)?;
    let undeclared = scope.undeclared(env, &dry_run, &namespaces, &keys);
    let unlisted = snapshot.and_then(|snapshot| scope.describe_unlisted(env, snapshot, &namespaces));
    unlisted.into_iter().for_each(|caveat| dry_run.add_caveat(caveat));
    // Without a cluster, the base stands in for it.
    let stand_in = env.plannable(&dry_run, base.iter().filter(|_| snapshot.is_none()), snapshot)?;
    placeholders::add(env, &dry_run, &[&objects[..], &stand_in[..]].concat(), snapshot);
    let (client, region) = (env.cluster.as_ref().map(|cluster| &cluster.client), env.callers_region().await);
    let networking = networking::DryRun::start(&dry_run, env.operator.networking.clone(), client, region).await;
    dry_run.start();

    let former = base.iter().map(|object| (&object.key, &object.manifest.value)).collect();
    let mut run = Run { env, dry_run: &dry_run, networking, progress, former, refused: vec![] };
    if let Some(base) = &scope.base {
        if snapshot.is_none() {
            run.apply_all(&stand_in, base, snapshot);
            run.settle().await?;
            run.refused.clear();
            dry_run.findings.lock().take_as_recorded();
        }
        placeholders::empty_removed_secrets(env, &dry_run, base, request.manifests);
    }
    let (undeclared, mut unmentioned) = if scope.prune { (undeclared, vec![]) } else { (vec![], undeclared) };
    // An empty base may come from a render that has failed, so it does not vouch for the other live objects.
    unmentioned.retain(|object| !destroy && base.is_empty() && removal::is_served(&dry_run, object));
    let dropped = dropped.iter().filter_map(|object| dry_run.store.get(&object.key));
    let removed = dropped.filter(|object| removal::can_be_pruned(object)).chain(undeclared);
    let removed = removed.unique_by(|object| object.key.clone()).collect_vec();
    let pruned = removed.iter().filter(|object| removal::is_served(&dry_run, object)).cloned().collect_vec();

    let originals = Originals::watch(&dry_run);
    if !destroy || snapshot.is_none() {
        run.apply_all(&objects, request.manifests, snapshot);
        // The deletions are planned together with the applies, so that a renamed object finds its predecessor.
        run.delete(removed.iter().map(|object| &object.key));
        run.settle().await?;
    }
    if destroy {
        let earlier = dry_run.findings.lock().take_changes();
        run.refused.extend(earlier.into_iter().filter(|(_, planned)| planned.action == Action::Error));
        dry_run.findings.lock().take_as_recorded();
        run.delete(objects.iter().map(|object| &object.key));
        run.settle().await?;
    }
    let failures = run.networking.map(networking::DryRun::conclude).unwrap_or_default();
    if !destroy {
        originals.add_edits(&dry_run, &pruned, snapshot.is_some() || scope.base.is_some());
        removal::add_entries(&dry_run, &pruned);
    }
    providers::review(&dry_run, keys.iter().chain(removed.iter().map(|object| &object.key)), snapshot);
    let changes = dry_run.findings.lock().take_changes().into_iter().chain(run.refused).collect_vec();
    env.add_caveats(&dry_run, &objects, &pruned);
    let hidden_users = snapshot.and_then(|snapshot| describe_hidden_users(&dry_run, snapshot, &changes));
    let caveats = scope.describe_unmentioned(&unmentioned).into_iter().chain(hidden_users);
    caveats.for_each(|caveat| dry_run.add_caveat(caveat));
    let installations = dry_run.findings.lock().installations.clone();
    let report = Report { unmentioned: unmentioned.len(), ..Report::new(&dry_run, &objects, changes, failures) };
    Ok((report, installations))
}

/// The update of a shared resource can have consequences in namespaces that the caller may not list.
fn describe_hidden_users(dry_run: &DryRun, snapshot: &Snapshot, changes: &[(Key, PlannedChange)]) -> Option<String> {
    if dry_run.registry.managed().all(|(kind, _)| snapshot.covers(kind, "")) {
        return None;
    }
    let is_shared = |object: &Arc<Object>| !object.spec["shareWith"][0].is_null();
    let updated = changes.iter().filter(|(_, planned)| planned.action == Action::Update);
    let shared = updated.filter_map(|(key, _)| dry_run.store.get(key)).filter(is_shared);
    let shared = shared.map(|object| dry_run.registry.describe(&object.key)).join(", ");
    (!shared.is_empty()).then(|| format!("You may not list every namespace, so the users of {shared} are left out."))
}

struct Run<'a> {
    env: &'a Environment,
    dry_run: &'a Arc<DryRun>,
    networking: Option<networking::DryRun>,
    progress: &'a Progress,
    /// The manifests of the base.
    former: HashMap<&'a Key, &'a Value>,
    /// The objects that failed before any reconcile.
    refused: Vec<(Key, PlannedChange)>,
}

impl Run<'_> {
    fn apply_all(&mut self, objects: &[&KeyedManifest], manifests: &[Manifest], snapshot: Option<&Snapshot>) {
        placeholders::supply_secrets(self.env, self.dry_run, manifests);
        objects.iter().for_each(|object| self.apply(object, snapshot));
        objects.iter().for_each(|object| self.consider(&object.key));
    }

    fn apply(&mut self, object: &KeyedManifest, snapshot: Option<&Snapshot>) {
        let (dry_run, key) = (self.dry_run, &object.key);
        let live = snapshot.and_then(|snapshot| snapshot.whole.get(key));
        let mut value = applying::applied(object.value(), live, self.former.get(key).copied());
        let served = &dry_run.registry[key.kind];
        let is_service = served.short_name() == "Service";
        if is_service && applying::complete_service(&mut value, live) && self.networking.is_some() {
            let first = applying::FIRST_NODE_PORT;
            dry_run.add_note(format!("Kubernetes has yet to pick node ports; those from {first} up stand in."));
        }
        if is_service && live.is_none() && self.networking.is_some() {
            let note = "A new Service has no endpoints yet. Its targets, and their security group rules, will follow.";
            dry_run.add_note(note);
        }
        if let Role::Config(cloud) = &served.role {
            let endpoint = |spec| cloud.config_facts(spec).ok().and_then(|facts| facts.endpoint);
            let is_new_endpoint = endpoint(&value["spec"]) != live.and_then(|live| endpoint(&live.data["spec"]));
            if is_new_endpoint && !self.env.trusts_endpoints {
                dry_run.sessions.distrust(key);
            }
        }
        if dry_run.store.get(key).is_some_and(|held| live.is_some() && applying::is_same(&held, &value)) {
            return;
        }
        if let Err(ApiError::Failed { cause, .. }) = dry_run.copy.apply(key, value) {
            let problems = vec![format!("the API server would refuse it: {cause}")];
            self.refused.push((key.clone(), PlannedChange { action: Action::Refuse, problems, ..Default::default() }));
        }
    }

    /// Previews the object, and each of its dependencies that is not settled yet.
    fn consider(&self, key: &Key) {
        let is_refused = self.refused.iter().any(|(refused, _)| refused == key);
        let Some(object) = self.dry_run.store.get(key).filter(|_| !is_refused) else { return };
        let needed = graph::reachable(&self.dry_run.store, &object).into_iter().skip(1);
        for used in needed.filter(|used| !used.is_settled()) {
            self.dry_run.consider(&used.key);
        }
        match &self.networking {
            Some(networking) => networking.consider(key),
            None => drop(self.dry_run.consider(key)),
        }
    }

    /// Deleting a namespace deletes every object in it. ProviderConfigs are skipped, because they stay while in use.
    fn delete<'k>(&self, keys: impl Iterator<Item = &'k Key>) {
        let dry_run = self.dry_run;
        let (namespaces, others): (Vec<_>, Vec<_>) = keys.partition(|key| key.kind == KindId::NAMESPACE);
        let within = namespaces.iter().cartesian_product(dry_run.registry.iter().collect_vec());
        let within = within.flat_map(|(namespace, (kind, _))| dry_run.store.in_namespace(kind, &namespace.name));
        let named = others.into_iter().filter(|key| !matches!(dry_run.registry[key.kind].role, Role::Config(_)));
        let named = named.filter_map(|key| dry_run.store.get(key));
        for object in named.chain(within).unique_by(|object| object.key.clone()).collect_vec() {
            drop(dry_run.copy.write_to_store(&object.key, Write::Delete(Default::default())));
            dry_run.store.wake(&object.key, windlass_contract::Priority::Edit);
        }
    }

    /// Runs the controllers until nothing changes. The networking controllers run only while the managed controller is
    /// idle, so that they do not report a resource that is still pending as a failure.
    async fn settle(&self) -> Result<(), Failure> {
        let tell = |done| self.progress.set_message(format!("reading the cloud: {}", counted(done, "resource")));
        for _ in 0..MAX_ROUNDS {
            if self.dry_run.round(&tell).await {
                continue;
            }
            match &self.networking {
                Some(networking) if networking.round().await => {}
                _ => return Ok(()),
            }
        }
        Err(format!("the objects still keep changing each other after {MAX_ROUNDS} rounds; report it as a bug").into())
    }
}
