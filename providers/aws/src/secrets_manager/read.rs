//! Reads a secret into the shape of its spec.

use aws_sdk_secretsmanager::operation::describe_secret::DescribeSecretOutput;
use aws_sdk_secretsmanager::types::{ReplicationStatusType, StatusType, Tag};
use itertools::Itertools;
use windlass_contract::references::is_unresolved;
use windlass_contract::{OWNER_TAG, Purpose, Reason};
use windlass_crds::aws::secret::{Facts, Parameters, Replica, Rotation};

use super::{DEFAULT_KEY, Extra, NOT_FOUND, Secret, client, value};
use crate::kms::{is_same_key, resolve_arn};
use crate::resource::prelude::*;

pub async fn secret(aws: &Caller<'_>, spec: &Parameters) -> Answer<Reading<Secret>> {
    let request = client(aws).describe_secret().secret_id(aws.name());
    let Some(found) = call!(aws, "secretsmanager:DescribeSecret", request).none_on(&NOT_FOUND)? else {
        return Ok(Reading::absent());
    };
    let unnamed = || Error::retryable(Reason::StaleRead, "secretsmanager:DescribeSecret answered without an ARN");
    let (arn, tags) = (found.arn.clone().ok_or_else(unnamed)?, tags(found.tags.clone()));
    let is_scheduled = found.deleted_date.is_some();
    let controller = controller(aws, &found.owning_service, &found.primary_region);
    // A scheduled deletion is as far as a deletion goes, and what something else controls is never deleted.
    let is_import = aws.context.purpose == Purpose::Import;
    if (is_scheduled && is_import) || (aws.is_deleting() && (is_scheduled || controller.is_some())) {
        return Ok(Reading::absent());
    }
    let off_limits = match controller {
        Some(why) => Some(Error::terminal(
            Reason::UnsafeAdoption,
            format!("{why}, so Windlass can only observe it. Set spec.managementPolicies: [Observe]"),
        )),
        None => (is_scheduled && !is_ours(aws.context, &arn, &tags)).then(|| name_taken(aws.name())),
    };

    let mut stages = found.version_ids_to_stages.iter().flatten();
    let current = stages.find(|(_, stages)| stages.iter().any(|stage| stage == value::CURRENT));
    let version_id = current.map(|(id, _)| id.clone());
    let mut have = as_spec(&found);
    let replica_kms_key_ids = non_empty(have.replicas.iter().flatten().filter_map(|it| it.kms_key_id.clone()).sorted());
    let facts = Facts { arn: Some(arn.clone()), version_id, kms_key_id: found.kms_key_id.clone(), replica_kms_key_ids };
    let mut extra = Extra {
        is_scheduled_for_deletion: is_scheduled,
        off_limits: off_limits.filter(|_| !aws.context.claimant.observer),
        failed_replicas: found.replication_status().iter().filter_map(failure).collect(),
        value: value::Comparison::Unknown,
    };
    if let Some(declared) = spec.kms_key_id.as_ref().filter(|_| !aws.is_deleting())
        && is_one_key(aws, declared, have.kms_key_id.as_deref().unwrap_or_default()).await?
    {
        have.kms_key_id = Some(declared.clone());
    }
    if !is_scheduled && aws.manages("policy", &spec.policy) {
        let request = client(aws).get_resource_policy().secret_id(&arn);
        let reply = call!(aws, "secretsmanager:GetResourcePolicy", request).map_err(Secret::stale_if_missing)?;
        have.policy = reply.resource_policy;
    }
    // Comparing another's value would tell whoever wrote the spec whether they have guessed it.
    // A command reads with its user's own credentials.
    if !is_scheduled && (is_ours(aws.context, &arn, &tags) || aws.context.purpose == Purpose::Preview) {
        extra.value = value::compare(aws, spec, &facts).await?;
    }
    let phase = if is_scheduled { Phase::Degraded("it is scheduled for deletion".into()) } else { Phase::Ready };
    Ok(Live { phase, ..Live::new(arn, tags, have, facts) }.with(extra))
}

pub fn tags(listed: Option<Vec<Tag>>) -> Tags {
    listed.into_iter().flatten().filter_map(|tag| Some((tag.key?, tag.value.unwrap_or_default()))).collect()
}

/// Says what controls the secret, if that is another service or a secret in another region.
pub fn controller(aws: &Caller<'_>, service: &Option<String>, primary_region: &Option<String>) -> Option<String> {
    let primary = primary_region.as_ref().filter(|region| **region != aws.context.region);
    let replica = primary.map(|region| format!("it is a replica of the secret in {region}"));
    service.as_ref().map(|service| format!("the service {service} owns it")).or(replica)
}

fn is_ours(context: &Context, arn: &str, tags: &Tags) -> bool {
    let is_recorded = context.memory.id.as_deref() == Some(arn);
    tags.get(OWNER_TAG).map_or(is_recorded, |mark| *mark == context.claimant.owner.mark())
}

fn name_taken(name: &str) -> Error {
    let message = format!(
        "the secret {name} is scheduled for deletion, and was not this object's. Choose another name, or have its \
         owner run: aws secretsmanager restore-secret --secret-id {name}"
    );
    Error::terminal(Reason::NameTaken, message)
}

pub fn as_spec(found: &DescribeSecretOutput) -> Parameters {
    let replica = |status: &ReplicationStatusType| Replica {
        region: status.region.clone().unwrap_or_default(),
        kms_key_id: status.kms_key_id.clone().filter(|key| !key.is_empty() && !is_same_key(key, DEFAULT_KEY)),
    };
    // AWS goes on showing the rules of a rotation that is off. Beside a schedule, it shows days that it has derived.
    let rules = found.rotation_rules.as_ref().filter(|_| found.rotation_enabled == Some(true));
    let rotation = rules.map(|rules| Rotation {
        lambda_arn: found.rotation_lambda_arn.clone().unwrap_or_default(),
        schedule: (rules.schedule_expression.clone())
            .or(rules.automatically_after_days.map(|days| format!("rate({days} days)")))
            .unwrap_or_default(),
        duration: rules.duration.clone(),
        rotate_immediately: None,
    });
    Parameters {
        description: found.description.clone(),
        kms_key_id: found.kms_key_id.clone(),
        replicas: Some(found.replication_status().iter().map(replica).collect()),
        rotation,
        ..Default::default()
    }
}

fn failure(status: &ReplicationStatusType) -> Option<(String, String)> {
    let why = crate::failure::stable(status.status_message.as_deref().unwrap_or_default());
    status.region.clone().filter(|_| status.status == Some(StatusType::Failed)).map(|region| (region, why))
}

/// AWS may show a key in another spelling than it was given in, and leaves out the default key.
async fn is_one_key(aws: &Caller<'_>, declared: &str, actual: &str) -> Answer<bool> {
    let [declared, actual] = [declared, actual].map(|key| if key.is_empty() { DEFAULT_KEY } else { key });
    if is_same_key(declared, actual) || is_unresolved(declared) {
        return Ok(!is_unresolved(declared));
    }
    let declared = resolve_arn(aws, declared).await?;
    Ok(declared.is_some() && declared == resolve_arn(aws, actual).await?)
}
