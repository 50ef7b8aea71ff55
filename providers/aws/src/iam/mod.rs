//! The IAM kinds, and what they share: tags, ARNs and documents.

/// The `tag` and `untag` of an IAM kind. The last argument sets the parameter that names the resource in both calls.
macro_rules! tagging {
    ($type_:literal, $tag:ident, $untag:ident, |$aws:ident, $state:pat_param| $parameter:ident($value:expr)) => {
        async fn tag($aws: &Caller<'_>, $state: &State<Self>, tags: &Tags) -> Answer<()> {
            let request = $aws.iam().$tag().$parameter($value).set_tags($crate::iam::to_tags(tags)?);
            call!($aws, concat!("iam:Tag", $type_), request).map(drop)
        }

        async fn untag($aws: &Caller<'_>, $state: &State<Self>, keys: &[String]) -> Answer<()> {
            let request = $aws.iam().$untag().$parameter($value).set_tag_keys(Some(keys.to_vec()));
            call!($aws, concat!("iam:Untag", $type_), request).map(drop)
        }
    };
}

pub mod auto_mode;
mod denials;
pub mod instance_profile;
pub mod oidc_provider;
pub mod policy;
pub mod role;

use aws_sdk_iam::types::Tag;

use crate::resource::prelude::*;

const NOT_FOUND: [&str; 1] = ["NoSuchEntity"];
const PUNCTUATION: &str = "-_+=,.@";
const ROOT_PATH: (&str, &str) = ("path", r#""/""#);

/// The part of a descriptor that the IAM kinds share.
const IAM: AwsDescriptor = AwsDescriptor {
    is_global: true,
    holds_data: false,
    not_found_codes: &NOT_FOUND,
    busy_codes: &["DeleteConflict"],
    stale_codes: &["EntityAlreadyExists"],
    ..AwsDescriptor::new("iam")
};

/// `type_and_path` is such as `role/`.
fn arn(context: &Context, type_and_path: &str) -> String {
    Arn::new(context, "iam", &format!("{type_and_path}{}", context.name)).to_string()
}

fn tags_of(tags: &[Tag]) -> Tags {
    tags.iter().map(|tag| (tag.key.clone(), tag.value.clone())).collect()
}

fn to_tags(tags: &Tags) -> Result<Option<Vec<Tag>>> {
    built(tags.iter().map(|(key, value)| Tag::builder().key(key).value(value).build()).collect::<Result<_, _>>())
        .map(Some)
}
