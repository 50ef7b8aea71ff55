//! The four ways to name a key: its id, its ARN, an alias, and the ARN of an alias.

use aws_sdk_kms::Client;
use aws_sdk_kms::types::KeyMetadata;
use windlass_contract::{Error, Reason};
use windlass_crds::aws::key::ALIAS;

use crate::arn::Arn;
use crate::clients::Clients;
use crate::failure::{Answer, AnswerExt, Failure};

pub const NOT_FOUND: [&str; 1] = ["NotFoundException"];
/// How the aliases of the keys that AWS manages start.
pub const AWS_ALIAS: &str = "alias/aws/";

pub struct Alias {
    pub name: String,
    pub arn: String,
    /// The id of its key.
    pub target: String,
}

pub fn kms(aws: &Clients) -> Client {
    aws.client(Client::new)
}

/// The id in a key's ARN, or the alias in an alias's ARN. Any other text stays as it is.
pub fn short_name(key: &str) -> &str {
    Arn::parse(key).map_or(key, |arn| arn.resource.strip_prefix("key/").unwrap_or(arn.resource))
}

/// Whether both spell the same id, or the same alias. Only a call can compare an alias with an id.
pub fn is_same_key(one: &str, other: &str) -> bool {
    if Arn::is_arn(one) && Arn::is_arn(other) { one == other } else { short_name(one) == short_name(other) }
}

/// The ARN of the key that any spelling stands for. `None` if there is none, or if Windlass may not find out.
pub async fn resolve_arn(aws: &Clients, key: &str) -> Answer<Option<String>> {
    let name = short_name(key);
    if Arn::is_arn(key) && !name.starts_with(ALIAS) {
        return Ok(Some(key.into()));
    }
    match describe(aws, key).await {
        Err(failure) if is_denied(&failure) && name.starts_with(ALIAS) => {}
        Err(failure) if is_denied(&failure) => return Ok(None),
        answer => return Ok(answer?.and_then(|found| found.arn)),
    }
    // No key policy governs the list of aliases.
    let listed = match aliases(aws, None).await {
        Err(failure) if is_denied(&failure) => vec![],
        listed => listed?,
    };
    let alias = listed.iter().find(|alias| alias.name == key || alias.arn == key);
    Ok(alias.and_then(|alias| Some(format!("{}key/{}", alias.arn.strip_suffix(&alias.name)?, alias.target))))
}

pub fn is_denied(failure: &Failure) -> bool {
    failure.error.reason == Reason::AccessDenied
}

/// Only KMS's own word for it counts as "there is none".
pub async fn describe(aws: &Clients, key: &str) -> Answer<Option<KeyMetadata>> {
    let reply = call!(aws, "kms:DescribeKey", kms(aws).describe_key().key_id(key)).none_on(&NOT_FOUND)?;
    let empty = || Error::retryable(Reason::StaleRead, "kms:DescribeKey answered without a key").into();
    reply.map(|reply| reply.key_metadata.ok_or_else(empty)).transpose()
}

/// The aliases of one key, or of all.
pub async fn aliases(aws: &Clients, key_id: Option<&str>) -> Answer<Vec<Alias>> {
    let request = kms(aws).list_aliases().set_key_id(key_id.map(Into::into)).limit(100);
    let listed = pages!(aws, "kms:ListAliases", request, set_marker <- next_marker, aliases)?.into_iter();
    let aliases =
        listed.filter_map(|it| Some(Alias { name: it.alias_name?, arn: it.alias_arn?, target: it.target_key_id? }));
    Ok(aliases.collect())
}

pub async fn all_keys(aws: &Clients) -> Answer<Vec<String>> {
    let listed = pages!(aws, "kms:ListKeys", kms(aws).list_keys().limit(1000), set_marker <- next_marker, keys)?;
    Ok(listed.into_iter().filter_map(|key| key.key_id).collect())
}
