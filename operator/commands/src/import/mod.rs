//! `windlass import`: manifests for what exists in a cloud.

mod manifest;
mod search;

use std::collections::HashSet;

use itertools::Itertools;
use serde_json::Value;
use windlass_contract::inventory::Inventory;
use windlass_contract::{Context, OWNER_TAG, Purpose};
use windlass_runtime::{Key, KindId, Role};

pub use self::search::Query;
use self::search::Search;
use crate::Failure;
use crate::cluster::Snapshot;
use crate::manifests::Manifest;
use crate::plan::{self, Entry, Environment, Request};
use crate::terminal::Progress;

const DEFAULT_CONFIG: &str = "default";
const MAX_FIELDS_SHOWN: usize = 5;

#[derive(Default)]
pub struct Output {
    pub objects: Vec<Value>,
    pub warnings: Vec<String>,
    /// What could not be read or found, and so is missing from `objects`.
    pub errors: Vec<String>,
}

pub async fn import(env: &Environment, query: &Query, progress: &Progress) -> Result<Output, Failure> {
    let (engine, registry, mut output) = (env.dry_run(String::new()), &env.kinds.registry, Output::default());
    let snapshot = env.fill(&engine, Default::default(), &HashSet::new()).await?;
    let (name, mut matches) = (query.config.as_deref().unwrap_or(DEFAULT_CONFIG), Vec::new());
    for (config_kind, served) in registry.iter() {
        let Role::Config(cloud) = &served.role else { continue };
        let generated = query.kinds.iter().filter_map(|kind| cloud.catalogue()?.inventory(registry[*kind].type_name?));
        let inventories = cloud.inventories().into_iter().chain(generated);
        let mut inventories = inventories
            .filter_map(|inventory| Some((registry.find(&inventory.kind().descriptor().resource)?, inventory)))
            .filter(|(kind, inventory)| query.kinds.contains(kind) || (query.is_all && inventory.holder().is_none()))
            .collect_vec();
        let needs_holder = |inventory: &dyn Inventory| query.names.is_empty() && inventory.holder().is_some();
        for (kind, inventory) in inventories.extract_if(.., |(_, inventory)| needs_holder(inventory.as_ref())) {
            let (kind, holder) = (registry.name(kind), inventory.holder().unwrap_or_default());
            output.errors.push(format!("{kind} is listed for one {holder} at a time. Name that, or one resource"));
        }
        if inventories.is_empty() {
            continue;
        }
        // If the flag names a ProviderConfig that the cluster lacks, fail rather than use the caller's credentials.
        let key = Key::new(config_kind, "", name);
        let must_exist =
            query.config.is_some() && snapshot.as_ref().is_some_and(|snapshot| snapshot.covers(config_kind, ""));
        if engine.store.get(&key).is_none() && !must_exist {
            plan::config_for_caller(&engine, &key);
        }
        let missing = |_| format!("ProviderConfig {name} cannot be used. Check that it exists, or add --no-cluster");
        let (config, facts) = engine.config(config_kind, name).map_err(missing)?;
        let session = engine.session(&config, &facts).await.ok_or("there is no session; report it as a bug")?;
        let session = session.map_err(|error| error.about(format!("ProviderConfig {name}")))?;
        let context = Context {
            region: query.region.clone().or(cloud.callers_region().await).unwrap_or_default(),
            account: session.account().into(),
            purpose: Purpose::Import,
            tag_policy: facts.tags,
            ..Default::default()
        };
        if context.region.is_empty() && inventories.iter().any(|(_, inventory)| inventory.needs_region()) {
            return Err("no region is known. Give --region, or set AWS_REGION".into());
        }
        for (kind, inventory) in inventories {
            let (inventory, session) = (inventory.as_ref(), session.as_ref());
            let search = Search { inventory, session, context: &context, query, progress };
            matches.extend(search.run(&mut output.errors).await.into_iter().map(|imported| (kind, imported)));
        }
    }
    output.objects = manifest::write(&env.kinds, query, matches, &mut output.warnings);
    if output.objects.is_empty() && output.errors.is_empty() {
        output.warnings.push("nothing was found. Check the account, the region and the tags".into());
    }
    output.warnings.extend(types_remark(env, snapshot.as_ref(), &query.kinds));
    output.warnings.extend(plan_warnings(env, &output.objects, progress).await);
    Ok(output)
}

/// Names the generated kinds whose CRDs the cluster lacks.
fn types_remark(env: &Environment, snapshot: Option<&Snapshot>, kinds: &[KindId]) -> Option<String> {
    let missing = kinds.iter().filter(|kind| snapshot.is_some_and(|snapshot| snapshot.unserved.contains(kind)));
    let types = missing.filter_map(|kind| env.kinds.registry[*kind].type_name).join(", ");
    (!types.is_empty()).then(|| format!("the cluster does not serve {types}. Add that to spec.types of a Provider"))
}

/// Plans the manifests, and says what applying them would do besides writing the owner tag.
async fn plan_warnings(env: &Environment, objects: &[Value], progress: &Progress) -> Vec<String> {
    let manifests = objects.iter().cloned().map(Manifest::generated).collect_vec();
    let planned = async {
        let objects = &env.kinds.identify(&manifests, &env.namespace, false)?;
        plan::plan(
            env,
            Request { objects, manifests: &manifests, destroy: false, scope: &Default::default() },
            progress,
        )
        .await
    };
    match planned.await {
        Ok(report) => report.objects.iter().filter(|entry| entry.source.is_some()).flat_map(warnings_of).collect(),
        Err(error) => vec![format!("the manifests could not be planned: {error}")],
    }
}

fn warnings_of(entry: &Entry) -> Vec<String> {
    // A resource that has no tags is adopted by a change of this name, which writes nothing to the cloud.
    let changes = entry.changes.iter().filter(|change| change.field != "owner" || change.actual.is_some());
    let changed = changes.map(|change| &change.field).filter(|field| !is_owner_tag(field));
    let changed = Some(changed.take(MAX_FIELDS_SHOWN).join(", ")).filter(|fields| !fields.is_empty());
    let changed = changed.map(|fields| format!("applying it would change {fields}. See windlass plan"));
    let refused = entry.problems.iter().map(|problem| format!("applying it would be refused: {problem}"));
    changed
        .into_iter()
        .chain(refused)
        .map(|warning| format!("{} {}: {warning}", entry.short_name, entry.name))
        .collect()
}

/// Whether the field is the owner tag. Clouds allow different punctuation in a key, so that is ignored.
fn is_owner_tag(field: &str) -> bool {
    let letters = |text: &str| text.replace(|letter: char| !letter.is_alphanumeric(), "");
    letters(field).ends_with(&letters(OWNER_TAG))
}
