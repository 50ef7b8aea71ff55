//! The IAM kinds, and what they share: tags, ARNs and documents.

mod instance_profile;
mod oidc_provider;
mod policy;
mod role;
mod trust;

use aws_sdk_iam::types::Tag;
pub use instance_profile::InstanceProfile;
pub use oidc_provider::OidcProvider;
pub use policy::Policy;
pub use role::Role;

use crate::resource::prelude::*;

const NOT_FOUND: [&str; 1] = ["NoSuchEntity"];
const PUNCTUATION: &str = "-_+=,.@";

/// `type_and_path` is such as `role/`.
fn arn(context: &Context, type_and_path: &str) -> String {
    crate::resource::arn(context, "iam", &format!("{type_and_path}{}", context.name))
}

fn tags_of(tags: &[Tag]) -> Tags {
    tags.iter().map(|tag| (tag.key.clone(), tag.value.clone())).collect()
}

fn to_tags(tags: &Tags) -> Result<Option<Vec<Tag>>> {
    built(tags.iter().map(|(key, value)| Tag::builder().key(key).value(value).build()).collect::<Result<_, _>>())
        .map(Some)
}

/// IAM returns documents URL-encoded.
fn decoded(document: &str) -> String {
    percent_encoding::percent_decode_str(document).decode_utf8_lossy().into()
}
