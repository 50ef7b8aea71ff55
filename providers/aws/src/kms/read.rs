//! Reads a key into the shape of its spec.

use aws_sdk_kms::types::{KeySpec, KeyState, MultiRegionKeyType, OriginType};
use itertools::Itertools;
use windlass_contract::{OWNER_TAG, Purpose};
use windlass_crds::aws::key::{Facts, Parameters};

use super::found::{Found, by_id};
use super::ids::{self, kms, short_name};
use super::model::{DEFAULT_ROTATION_DAYS, Extra, Key, POLICY_NAME};
use super::search;
use crate::resource::prelude::*;

pub async fn key(aws: &Caller<'_>, spec: &Parameters) -> Answer<Reading<Key>> {
    let mut extra = Extra::default();
    let Some(found) = find(aws, spec).await? else {
        extra.taken_aliases = taken_aliases(aws, spec, &[], "").await?;
        return Ok(Reading { live: None, extra });
    };
    let (id, arn) = (&found.metadata.key_id, found.metadata.arn.clone().unwrap_or_default());
    let aliases = ids::aliases(aws, Some(id)).await.map_err(Key::stale_if_missing)?;
    let names = aliases.iter().map(|alias| alias.name.clone()).sorted().collect_vec();
    extra.is_scheduled_for_deletion = found.is_scheduled_for_deletion();
    if extra.is_scheduled_for_deletion && (aws.is_deleting() || aws.context.purpose == Purpose::Import) {
        if found.tags.get(OWNER_TAG) == Some(&aws.context.claimant.owner.mark()) {
            extra.leftover_aliases = names;
        }
        return Ok(Reading { live: None, extra });
    }
    extra.taken_aliases = taken_aliases(aws, spec, &names, &arn).await?;
    // RDS takes only symmetric keys. A failure must not stop a hand-over, so it is left to the plan.
    if aws.is_deleting()
        && spec.force_destroy == Some(true)
        && found.metadata.key_spec == Some(KeySpec::SymmetricDefault)
    {
        let listed = crate::final_snapshots::encrypted_with(aws, aws.context, &arn).await;
        extra.final_snapshots = Some(listed.map_err(|failure| failure.error));
    }

    let mut have = Parameters { aliases: Some(names), ..settings(&found, spec) };
    if aws.manages("policy", &spec.policy) {
        let request = kms(aws).get_key_policy().key_id(id).policy_name(POLICY_NAME);
        have.policy = call!(aws, "kms:GetKeyPolicy", request).map_err(Key::stale_if_missing)?.policy;
    }
    let can_rotate =
        found.metadata.key_spec == Some(KeySpec::SymmetricDefault) && found.metadata.origin == Some(OriginType::AwsKms);
    if can_rotate && aws.manages("rotationPeriodDays", &spec.enable_rotation) {
        let request = kms(aws).get_key_rotation_status().key_id(id);
        let reply = call!(aws, "kms:GetKeyRotationStatus", request).map_err(Key::stale_if_missing)?;
        let period = reply.rotation_period_in_days.filter(|_| reply.key_rotation_enabled);
        have.enable_rotation = Some(reply.key_rotation_enabled);
        have.rotation_period_days = period.or(have.rotation_period_days);
    }

    let of_aliases = aliases.into_iter().flat_map(|alias| [alias.name, alias.arn]).sorted();
    let identifiers = Some([id.clone(), arn.clone()].into_iter().chain(of_aliases).collect());
    let facts = Facts { arn: Some(arn), id: Some(id.clone()), key_state: text(&found.metadata.key_state), identifiers };
    Ok(Live { phase: phase(&found, spec), ..Live::new(id, found.tags.clone(), have, facts) }.with(extra))
}

/// A poll asks for the id that it knows, and so makes no search.
async fn find(aws: &Caller<'_>, spec: &Parameters) -> Answer<Option<Found>> {
    // A replica has the id of its primary key.
    let of_primary = spec.primary_key_arn.as_deref().filter(|arn| Arn::is_arn(arn)).map(short_name);
    let found = match Some(aws.name()).filter(|id| !id.is_empty()).or(of_primary) {
        Some(id) => by_id(aws, id).await?,
        None => None,
    };
    // An import is told which key to read, and has no owner tag to look for.
    let is_pinned = aws.context.pinned || of_primary.is_some() || aws.context.object_name.is_empty();
    if found.is_some() || is_pinned { Ok(found) } else { search::by_owner_tag(aws, spec).await }
}

/// The declared aliases that point at a key other than the one with `own_arn`, which has the aliases `own`.
async fn taken_aliases(
    aws: &Caller<'_>,
    spec: &Parameters,
    own: &[String],
    own_arn: &str,
) -> Answer<Vec<(String, String)>> {
    let mut taken = Vec::new();
    for alias in spec.aliases.as_deref().unwrap_or_default() {
        if !aws.is_deleting() && !own.contains(alias) {
            let other = ids::resolve_arn(aws, alias).await?.filter(|arn| arn != own_arn);
            taken.extend(other.map(|arn| (alias.clone(), arn)));
        }
    }
    Ok(taken)
}

/// The fields that the key's description shows.
fn settings(found: &Found, spec: &Parameters) -> Parameters {
    let metadata = &found.metadata;
    // A replica that has become the primary key is still the key that its object declares.
    let family = metadata.multi_region_configuration.as_ref().filter(|family| {
        family.multi_region_key_type == Some(MultiRegionKeyType::Replica) || spec.primary_key_arn.is_some()
    });
    Parameters {
        description: metadata.description.clone(),
        enabled: Some(metadata.key_state != Some(KeyState::Disabled) && !found.is_scheduled_for_deletion()),
        enable_rotation: Some(false),
        rotation_period_days: Some(DEFAULT_ROTATION_DAYS),
        key_spec: text(&metadata.key_spec),
        key_usage: text(&metadata.key_usage),
        multi_region: Some(metadata.multi_region == Some(true)),
        primary_key_arn: family.and_then(|family| family.primary_key.as_ref()?.arn.clone()),
        ..Default::default()
    }
}

fn phase(found: &Found, spec: &Parameters) -> Phase {
    match &found.metadata.key_state {
        Some(KeyState::Enabled) => Phase::Ready,
        Some(KeyState::Disabled) if spec.enabled == Some(false) => Phase::Ready,
        Some(KeyState::Creating) => Phase::Creating,
        Some(KeyState::Updating) => Phase::Updating,
        state => Phase::Degraded(format!("its state is {}", text(state).unwrap_or_default())),
    }
}
