//! The owners of keys and certificates.
//!
//! Most of these belong to no object, and AWS may not let Windlass read them at all. That must not stop their use.
//! So a tag that cannot be read counts as none, and the objects' own records then tell whether one of them owns it.

use windlass_contract::change_feed::SweepResult;
use windlass_contract::parents::{Identity, ParentOwner};
use windlass_contract::tags::Tags;
use windlass_contract::{Class, OWNER_TAG, Reason};
use windlass_crds::aws::key::ALIAS;

use super::lookup::{Lookup, is_region};
use crate::arn::Arn;
use crate::clients::Clients;
use crate::failure::Answer;
use crate::kms::{self, AWS_ALIAS, short_name};
use crate::partition::Partition;
use crate::sweep_source::TAGGING;

/// An id, an alias, or the ARN of either.
pub async fn key(at: Lookup<'_>, key: &str) -> Answer<ParentOwner> {
    let (account, region) = Arn::parse(key).map_or((at.account, at.region), |arn| (arn.account, arn.region));
    let name = short_name(key);
    if !at.is_aws || name.starts_with(AWS_ALIAS) || !is_region(region) {
        return Ok(ParentOwner::Public);
    }
    let unclaimed = |name: &str| unclaimed("Key", account, region, name);
    if account != at.account {
        return Ok(unclaimed(name));
    }
    let (aws, partition, resource) = ((at.clients)(region), Partition::of(region).id, &format!("key/{name}"));
    let arn = match name.starts_with(ALIAS) {
        true => if_readable(kms::resolve_arn(&aws, name).await)?.flatten(),
        false => Some(Arn { partition, service: "kms", region, account, resource }.to_string()),
    };
    let Some(arn) = arn else { return Ok(unclaimed(name)) };
    let mark = owner_tag(&aws, &arn, kms::tags(&aws, &arn).await).await?;
    Ok(mark.map_or_else(|| unclaimed(short_name(&arn)), ParentOwner::Marked))
}

/// A listener also takes the ARN of an IAM server certificate, which no kind manages.
pub async fn certificate(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    let Some(arn) = Arn::parse(id).filter(|arn| arn.service == "acm" && is_region(arn.region)) else {
        return Ok(ParentOwner::Public);
    };
    let unclaimed = unclaimed("Certificate", arn.account, arn.region, id);
    if arn.account != at.account {
        return Ok(unclaimed);
    }
    let aws = (at.clients)(arn.region);
    let tags = crate::acm::tags(&aws, id).await;
    Ok(owner_tag(&aws, id, tags).await?.map_or(unclaimed, ParentOwner::Marked))
}

fn unclaimed(kind: &'static str, account: &str, region: &str, name: &str) -> ParentOwner {
    ParentOwner::Unclaimed(Identity { kind, account: Some(account.into()), region: region.into(), name: name.into() })
}

/// The tagging API is asked only if the service refuses, because it lags. No key policy governs it.
async fn owner_tag(aws: &Clients, arn: &str, from_service: Answer<Tags>) -> Answer<Option<String>> {
    let is_denied = from_service.as_ref().is_err_and(|failure| failure.error.reason == Reason::AccessDenied);
    let mut tags = if_readable(from_service)?;
    if is_denied {
        let arns = [arn];
        let indexed = if_readable((TAGGING.read)(aws, &arns).await)?;
        if let Some(SweepResult::Tagged(shown)) = indexed.and_then(|mut results| results.pop()) {
            tags = Some(shown);
        }
    }
    Ok(tags.and_then(|mut tags| tags.remove(OWNER_TAG)))
}

/// A private network may have no way to the service. A throttle or a server error passes, and so is waited for.
fn if_readable<T>(answer: Answer<T>) -> Answer<Option<T>> {
    match answer {
        Err(failure) if failure.error.class == Class::Terminal || failure.error.reason == Reason::Unreachable => {
            Ok(None)
        }
        answer => answer.map(Some),
    }
}
