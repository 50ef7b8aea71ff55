//! Reads a bucket: its tags, which also tell that it exists, and the settings that are managed.

use std::time::{Duration, SystemTime};

use aws_sdk_s3::types::{
    BlockedEncryptionTypes, EventHoldDuration, LoggingEnabled, ReplicationConfiguration,
    TransitionDefaultMinimumObjectSize,
};
use aws_smithy_types::DateTime;
use aws_smithy_types::date_time::Format;
use windlass_contract::tags::Tags;
use windlass_contract::{Class, Context, Error, Goal, Mark, Purpose, Result};
use windlass_crds::aws::bucket::{
    BucketParameters, CorsRule, Encryption, LifecycleRule, Notifications, PublicAccessBlock, Retention, Website,
};

use super::{BucketClient, RENAME, from_sdk, s3, taken_by_another_account};
use crate::failure::{Answer, AnswerExt, Failure};
use crate::kms::KeyHistory;
use crate::partition::Partition;
use crate::sdk::word;
use crate::session::AwsSession;

/// The note that counts failed attempts to learn the creation date, so that they come to an end.
pub const DATE_ATTEMPTS: &str = "creationDateAttempts";
const MAX_DATE_ATTEMPTS: u32 = 5;
/// How long after it was sent a create may still take effect.
const CREATE_WINDOW: Duration = Duration::from_secs(60);
/// HTTP dates and the recorded time of a create are both whole seconds.
const CLOCK_GRAIN: Duration = Duration::from_secs(2);
const WRONG_REGION: [&str; 3] =
    ["PermanentRedirect", "AuthorizationHeaderMalformed", "IllegalLocationConstraintException"];

pub enum Observed {
    Absent,
    Taken(String),
    Present(Box<Bucket>),
}

pub struct Bucket {
    pub tags: Tags,
    pub mark: Mark,
    /// Names are reused, so the creation date is what identifies a bucket.
    pub created: Option<String>,
    pub date_attempts: u32,
    pub custom_endpoint: Option<String>,
    pub settings: Settings,
    /// It is read only for the dry run of a deletion.
    pub holds_objects: bool,
}

/// `None` if the setting is not managed. One that cannot be read does not hold up the others.
pub type Reading<T> = Option<Result<T>>;

/// Where a setting is a pair, its second half is a part that Windlass does not manage and must write back.
#[derive(Default)]
pub struct Settings {
    pub versioning: Reading<Option<String>>,
    /// The inner `None` means that Object Lock is off.
    pub object_lock: Reading<Option<(Retention, Option<EventHoldDuration>)>>,
    pub encryption: Reading<(Option<Encryption>, Option<BlockedEncryptionTypes>)>,
    pub public_access_block: Reading<PublicAccessBlock>,
    pub object_ownership: Reading<Option<String>>,
    pub policy: Reading<Option<String>>,
    pub lifecycle: Reading<(Vec<LifecycleRule>, Option<TransitionDefaultMinimumObjectSize>)>,
    pub cors: Reading<Vec<CorsRule>>,
    pub website: Reading<Website>,
    pub logging: Reading<Option<LoggingEnabled>>,
    pub replication: Reading<Option<ReplicationConfiguration>>,
    pub notifications: Reading<Notifications>,
}

impl Settings {
    /// The bucket's key stays in use when `encryption` leaves the spec and is no longer read.
    pub fn keys(&self, context: &Context) -> KeyHistory {
        let noted = KeyHistory::noted(&context.memory.notes);
        match &self.encryption {
            Some(Ok((encryption, _))) => noted.with(encryption.as_ref().and_then(|it| it.kms_key_id.clone())),
            _ => noted,
        }
    }
}

pub async fn observe(session: &AwsSession, spec: &BucketParameters, context: &Context) -> Result<Observed> {
    let bucket = BucketClient::new(session, context);
    let (tags, no_tags_reply) = match s3!(bucket, "GetBucketTagging", get_bucket_tagging()) {
        Ok(reply) => (from_sdk::tags(reply.tag_set), None),
        Err(failure) if failure.is(&["NoSuchTagSet", "NoSuchTagSetError"]) => (Tags::new(), Some(failure)),
        Err(failure) if failure.is(&["NoSuchBucket"]) => return Ok(Observed::Absent),
        Err(failure) if failure.is(&["AccessDenied"]) || failure.is(&WRONG_REGION) => {
            return explain_refusal(session, context, failure).await;
        }
        Err(failure) => return Err(failure.into()),
    };

    // Some stores say "no tags" of a bucket that does not exist.
    if tags.is_empty() && may_be_other_store(session, no_tags_reply.as_ref()) {
        match s3!(bucket, "ListBucket", head_bucket()) {
            Err(failure) if failure.status == Some(404) => return Ok(Observed::Absent),
            answer => drop(answer?),
        }
    }

    let mut found = Bucket {
        mark: Mark::in_tags(&tags),
        tags,
        created: None,
        date_attempts: 0,
        custom_endpoint: session.custom_endpoint(),
        settings: Settings::default(),
        holds_objects: false,
    };
    identify(session, &bucket, context, &mut found, no_tags_reply.as_ref()).await?;
    if context.goal == Goal::Exist {
        found.settings = read_settings(&bucket, spec, context).await;
    } else if context.purpose == Purpose::Preview {
        // A read-only role is denied this call, which must not fail its dry run.
        let listed = s3!(bucket, "ListBucketVersions", list_object_versions().max_keys(1));
        found.holds_objects = listed.is_ok_and(|page| page.versions().len() + page.delete_markers().len() > 0);
    }
    Ok(Observed::Present(Box::new(found)))
}

/// S3 answers a denial and another account's bucket alike. The account's own list tells them apart.
async fn explain_refusal(session: &AwsSession, context: &Context, failure: Failure) -> Result<Observed> {
    let Context { name, region, .. } = context;
    let listed = match listing(session, context).await {
        Ok(listed) => listed,
        Err(unlisted) if unlisted.error.class == Class::Retryable => return Err(unlisted.into()),
        Err(_) => {
            let hint = format!(". If the name {name} belongs to another account or region, {RENAME}");
            return Err(Error { message: failure.error.message + &hint, ..failure.error });
        }
    };
    match listed.map(|bucket| bucket.bucket_region) {
        // A store may list only what the key can reach, so there a missing entry proves nothing.
        None if session.aws_account().is_some() => Ok(Observed::Taken(taken_by_another_account(name))),
        Some(Some(actual)) if actual != *region => Ok(Observed::Taken(format!(
            "this account's bucket {name} is in {actual}, not {region}. Declare it with that region, or {RENAME}"
        ))),
        _ => Err(failure.into()),
    }
}

/// Reads the creation date if it is needed: to record an owned bucket, or to recognise one that lacks its owner tag.
async fn identify(
    session: &AwsSession,
    bucket: &BucketClient,
    context: &Context,
    found: &mut Bucket,
    no_tags_reply: Option<&Failure>,
) -> Result<()> {
    let memory = &context.memory;
    if found.mark.owner() == Some(&context.claimant.owner.mark()) {
        found.created = memory.id.clone();
        let attempts = memory.notes.get(DATE_ATTEMPTS).filter(|_| memory.settled);
        found.date_attempts = attempts.and_then(|count| count.parse().ok()).unwrap_or(0);
        if found.created.is_none() && found.date_attempts < MAX_DATE_ATTEMPTS && !context.claimant.observer {
            found.created = creation_date(session, context).await.ok().flatten().map(|date| date.to_string());
            found.date_attempts = if found.created.is_some() { 0 } else { found.date_attempts + 1 };
        }
    } else if found.mark == Mark::Missing && (memory.id.is_some() || memory.create_sent.is_some()) {
        let created = creation_date(session, context).await?;
        found.created = created.map(|date| date.to_string());
        // AWS applies the tags in a create together with it. Some S3-compatible stores ignore them.
        if let (Some(created), Some(sent), true) = (created, memory.create_sent, found.tags.is_empty())
            && may_be_other_store(session, no_tags_reply)
            && is_result_of_create(age(created, no_tags_reply), sent)
            && s3!(bucket, "ListBucket", list_objects_v2().max_keys(1))?.contents().is_empty()
        {
            found.mark = Mark::Dropped;
        }
    }
    Ok(())
}

fn may_be_other_store(session: &AwsSession, no_tags_reply: Option<&Failure>) -> bool {
    session.custom_endpoint().is_some() && no_tags_reply.and_then(|reply| reply.header("server")) != Some("AmazonS3")
}

/// The bucket's age. It uses the store's clock if the reply has a date, to avoid clock skew.
fn age(created: DateTime, reply: Option<&Failure>) -> Duration {
    let store_time = reply.and_then(|reply| DateTime::from_str(reply.header("date")?, Format::HttpDate).ok());
    let now = store_time.unwrap_or_else(|| SystemTime::now().into());
    Duration::from_secs(now.secs().saturating_sub(created.secs()).try_into().unwrap_or(0))
}

fn is_result_of_create(age: Duration, create_sent: Duration) -> bool {
    age <= create_sent + CLOCK_GRAIN && create_sent <= age + CREATE_WINDOW
}

async fn creation_date(session: &AwsSession, context: &Context) -> Answer<Option<DateTime>> {
    Ok(listing(session, context).await?.and_then(|bucket| bucket.creation_date))
}

async fn listing(session: &AwsSession, context: &Context) -> Answer<Option<aws_sdk_s3::types::Bucket>> {
    // Other regions report the time of the last change of settings as the creation date.
    let home = session.aws_account().map(|_| Partition::of(&context.region).home_region);
    let clients = session.clients(home.unwrap_or(&context.region));
    let request = clients.s3().list_buckets().prefix(&context.name).max_buckets(1000);
    let buckets =
        pages!(clients, "s3:ListAllMyBuckets", request, set_continuation_token <- continuation_token, buckets)?;
    Ok(buckets.into_iter().find(|bucket| bucket.name() == Some(&context.name)))
}

pub async fn read_settings(bucket: &BucketClient, spec: &BucketParameters, context: &Context) -> Settings {
    let is_import = context.purpose == Purpose::Import;
    let mut settings = Settings::default();
    if is_import || spec.versioning.is_some() || spec.object_lock_enabled == Some(true) {
        let answer = s3!(bucket, "GetBucketVersioning", get_bucket_versioning());
        settings.versioning = reading(answer, &[], |reply| reply.status.map(word));
    }
    if is_import || spec.object_lock_enabled.is_some() || spec.object_lock_retention.is_some() {
        let answer = s3!(bucket, "GetBucketObjectLockConfiguration", get_object_lock_configuration());
        settings.object_lock = reading(answer, &["ObjectLockConfigurationNotFoundError"], from_sdk::object_lock);
    }
    if is_import || spec.encryption.is_some() {
        let answer = s3!(bucket, "GetEncryptionConfiguration", get_bucket_encryption());
        settings.encryption =
            reading(answer, &["ServerSideEncryptionConfigurationNotFoundError"], from_sdk::encryption);
    }
    if is_import || spec.public_access_block.is_some() {
        let answer = s3!(bucket, "GetBucketPublicAccessBlock", get_public_access_block());
        // A bucket without the setting has all four flags off, which is not the type's default.
        let block =
            reading(answer, &["NoSuchPublicAccessBlockConfiguration"], |reply| reply.public_access_block_configuration);
        settings.public_access_block = block.map(|block| block.map(from_sdk::public_access_block));
    }
    if context.manages("objectOwnership", spec.object_ownership.is_some()) {
        let answer = s3!(bucket, "GetBucketOwnershipControls", get_bucket_ownership_controls());
        settings.object_ownership = reading(answer, &["OwnershipControlsNotFoundError"], |reply| {
            Some(word(&reply.ownership_controls?.rules.first()?.object_ownership))
        });
    }
    if context.manages("policy", spec.policy.is_some()) {
        let answer = s3!(bucket, "GetBucketPolicy", get_bucket_policy());
        // A store that does not know the sub-resource may answer with a listing instead.
        let is_json = |text: &String| text.trim_start().starts_with('{');
        settings.policy = reading(answer, &["NoSuchBucketPolicy"], |reply| reply.policy.filter(is_json));
    }
    if context.manages("lifecycleRules", spec.lifecycle_rules.is_some()) {
        let answer = s3!(bucket, "GetLifecycleConfiguration", get_bucket_lifecycle_configuration());
        settings.lifecycle = reading(answer, &["NoSuchLifecycleConfiguration"], from_sdk::lifecycle);
    }
    if context.manages("corsRules", spec.cors_rules.is_some()) {
        let answer = s3!(bucket, "GetBucketCORS", get_bucket_cors());
        settings.cors = reading(answer, &["NoSuchCORSConfiguration"], |reply| from_sdk::cors(reply.cors_rules));
    }
    if context.manages("website", spec.website.is_some()) {
        let answer = s3!(bucket, "GetBucketWebsite", get_bucket_website());
        settings.website = reading(answer, &["NoSuchWebsiteConfiguration"], from_sdk::website);
    }
    if context.manages("logging", spec.logging.is_some()) {
        let answer = s3!(bucket, "GetBucketLogging", get_bucket_logging());
        settings.logging = reading(answer, &[], |reply| reply.logging_enabled);
    }
    if context.manages("replication", spec.replication.is_some()) {
        let answer = s3!(bucket, "GetReplicationConfiguration", get_bucket_replication());
        settings.replication =
            reading(answer, &["ReplicationConfigurationNotFoundError"], |reply| reply.replication_configuration);
    }
    if is_import || spec.notifications.is_some() || context.managed_under("notifications").next().is_some() {
        let answer = s3!(bucket, "GetBucketNotification", get_bucket_notification_configuration());
        settings.notifications = reading(answer, &[], from_sdk::notifications);
    }
    settings
}

/// Converts a reply. `unset` holds the error codes with which S3 says that the bucket lacks the setting.
fn reading<Reply, T: Default>(answer: Answer<Reply>, unset: &[&str], convert: impl FnOnce(Reply) -> T) -> Reading<T> {
    let reply = answer.none_on(unset).map_err(|failure| failure.stale_on(&["NoSuchBucket"]).error);
    Some(reply.map(|reply| reply.map(convert).unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bucket_made_just_after_the_create_was_sent_can_be_its_result() {
        let born = |age, sent| is_result_of_create(Duration::from_secs(age), Duration::from_secs(sent));
        assert!(born(0, 0) && born(3600, 3605));
        assert!(!born(10, 1), "it was there before");
        assert!(!born(10, 3600), "it came long after");
    }
}
