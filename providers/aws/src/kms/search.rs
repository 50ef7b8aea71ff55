//! Finds a key by its owner tag, for an object that knows no id.
//!
//! KMS lists keys without their tags, and each key's own policy decides who may read them. The tagging API shows all
//! tags in a few calls, but it lags. So the keys that may be too new for it are read one by one.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use aws_sdk_kms::types::KeyManagerType;
use aws_sdk_resourcegroupstagging::Client;
use aws_sdk_resourcegroupstagging::types::TagFilter;
use futures::StreamExt;
use itertools::Itertools;
use tokio::sync::Mutex;
use windlass_contract::{OWNER_TAG, Reason, Verdict};
use windlass_crds::aws::key::Parameters;

use super::found::{Found, by_id, tags};
use super::ids::{self, is_denied, short_name};
use super::model::{ENCRYPT, Key, SYMMETRIC};
use crate::clients::Clients;
use crate::resource::lookup::{rank, refuse_duplicates};
use crate::resource::prelude::*;

/// The tagging API is trusted to show a key that is this old.
const INDEXED_AFTER: Duration = Duration::from_secs(3600);
/// How long a key that has denied a read is left alone.
const DENIED_FOR: Duration = Duration::from_secs(600);
/// The same after a create without a reply. A policy that goes by tags denies the new key until its tags have spread,
/// and the search has to ask again before the create is repeated.
const DENIED_AFTER_CREATE: Duration = Duration::from_secs(60);
const CONCURRENT_READS: usize = 8;

/// The keys of one account and region that a search need not read, each with the time of its denial, if that is why.
#[derive(Clone, Default)]
struct Skipped(Arc<Mutex<HashMap<String, Option<Instant>>>>);

pub async fn by_owner_tag(aws: &Caller<'_>, spec: &Parameters) -> Answer<Option<Found>> {
    let (indexed, mut found) = (indexed(aws).await?, Vec::new());
    for (id, tags) in &indexed {
        if rank(aws.context, tags).is_some() {
            found.extend(by_id(aws, id).await?);
        }
    }
    found.extend(too_new_for_index(aws, &indexed).await?);
    Ok(choose(aws.context, spec, found)?)
}

/// A key in service comes before one that is scheduled for deletion, and of those the newest comes first.
pub fn choose(context: &Context, spec: &Parameters, mut found: Vec<Found>) -> Result<Option<Found>> {
    found.retain(|key| !key.is_scheduled_for_deletion() || can_be_restored(context, spec, key));
    let in_service = found.iter().filter(|key| !key.is_scheduled_for_deletion());
    refuse_duplicates(context, in_service.map(|key| (&key.metadata.key_id, &key.tags)))?;
    let ranked = found.into_iter().filter_map(|key| {
        let made = key.metadata.creation_date.map_or(0, |time| time.secs());
        Some(((key.is_scheduled_for_deletion(), rank(context, &key.tags)?, -made), key))
    });
    Ok(ranked.min_by_key(|(order, _)| *order).map(|(_, key)| key))
}

/// A key that was deleted must not stand in the way of an object that could not use it.
fn can_be_restored(context: &Context, spec: &Parameters, key: &Found) -> bool {
    let (mark, metadata) = (key.tags.get(OWNER_TAG).map(String::as_str), &key.metadata);
    let is_of_same_type = text(&metadata.key_spec).as_deref() == spec.key_spec.as_deref().or(Some(SYMMETRIC))
        && text(&metadata.key_usage).as_deref() == spec.key_usage.as_deref().or(Some(ENCRYPT))
        && metadata.multi_region.unwrap_or(false) == spec.multi_region.unwrap_or(false);
    is_of_same_type && !matches!(context.claimant.judge("", mark, false), Verdict::Refused(_))
}

/// The tags of the keys that have an owner tag, by id.
async fn indexed(aws: &Clients) -> Answer<HashMap<String, Tags>> {
    let request = aws.client(Client::new).get_resources().resource_type_filters("kms:key").resources_per_page(100);
    let request = request.tag_filters(TagFilter::builder().key(OWNER_TAG).build());
    let listed =
        pages!(aws, "tag:GetResources", request, set_pagination_token <- pagination_token, resource_tag_mapping_list)?;
    let by_id = listed.into_iter().filter_map(|each| {
        let tags = each.tags.into_iter().flatten().map(|tag| (tag.key, tag.value)).collect();
        Some((short_name(&each.resource_arn?).to_owned(), tags))
    });
    Ok(by_id.collect())
}

/// It learns the age of each other key once, so a later search costs no call for it.
async fn too_new_for_index(aws: &Caller<'_>, indexed: &HashMap<String, Tags>) -> Answer<Vec<Found>> {
    let shared = aws.client(|_| Skipped::default());
    // Searches take turns, so that many new objects do not each read every key.
    let mut skipped = shared.0.lock().await;
    let listed: HashSet<_> = ids::all_keys(aws).await?.into_iter().collect();
    let pause = if aws.context.memory.create_sent.is_some() { DENIED_AFTER_CREATE } else { DENIED_FOR };
    skipped.retain(|id, denied| listed.contains(id) && denied.is_none_or(|denied| denied.elapsed() < pause));
    let unknown = listed.into_iter().filter(|id| !indexed.contains_key(id) && !skipped.contains_key(id)).collect_vec();

    let reads = unknown.into_iter().map(|id| async move { (if_new(aws, &id).await, id) }).collect_vec();
    let (mut answers, mut found) = (futures::stream::iter(reads).buffer_unordered(CONCURRENT_READS), Vec::new());
    while let Some((answer, id)) = answers.next().await {
        match answer {
            Ok(Some(key)) => found.push(key),
            Ok(None) => drop(skipped.insert(id, None)),
            Err(failure) if is_denied(&failure) => drop(skipped.insert(id, Some(Instant::now()))),
            Err(failure) => return Err(failure),
        }
    }
    Ok(found)
}

async fn if_new(aws: &Clients, id: &str) -> Answer<Option<Found>> {
    let lags = || Error::retryable(Reason::StaleRead, "KMS lists a key that it does not describe yet");
    let metadata = ids::describe(aws, id).await?.ok_or_else(lags)?;
    let made = metadata.creation_date.and_then(|time| SystemTime::try_from(time).ok());
    let is_old = made.and_then(|time| time.elapsed().ok()).is_some_and(|age| age > INDEXED_AFTER);
    if is_old || metadata.key_manager == Some(KeyManagerType::Aws) {
        return Ok(None);
    }
    Ok(Some(Found { tags: tags(aws, id).await.map_err(Key::stale_if_missing)?, metadata }))
}
