//! A group's tags. AWS keeps one list, and says of each tag whether instances get it too.

use aws_sdk_autoscaling::types::{self as sdk, Tag};
use windlass_contract::OWNER_TAG;
use windlass_crds::aws::auto_scaling_group::Parameters;

use crate::resource::prelude::*;

pub fn all_tags(group: &sdk::AutoScalingGroup) -> Tags {
    group.tags().iter().filter_map(|tag| Some((tag.key.clone()?, tag.value.clone().unwrap_or_default()))).collect()
}

/// The group's own tags, and those that it passes on. Each stored tag counts where the spec expects it.
pub fn split_tags(stored: &[sdk::TagDescription], spec: &Parameters, context: &Context) -> (Tags, Tags) {
    let (mut own, mut passed_on) = (Tags::new(), Tags::new());
    let has = |tags: &Option<Tags>, key: &String| tags.as_ref().is_some_and(|tags| tags.contains_key(key));
    for tag in stored {
        let (key, value) = (tag.key.clone().unwrap_or_default(), tag.value.clone().unwrap_or_default());
        let (passes, default) = (tag.propagate_at_launch == Some(true), context.tag_policy.defaults.get(&key));
        if has(&spec.instance_tags, &key) {
            passed_on.extend(passes.then_some((key, value)));
        } else if !passes || key == OWNER_TAG || context.tag_policy.spares(&key) {
            own.insert(key, value);
        } else if !has(&spec.common.tagged.tags, &key) && default.is_none() {
            passed_on.insert(key, value);
        }
    }
    // instanceTags wins over the ProviderConfig's default for the same key.
    own.extend(context.tag_policy.defaults.clone().into_iter().filter(|(key, _)| has(&spec.instance_tags, key)));
    (own, passed_on)
}

pub fn tag(aws: &Caller<'_>, key: &str) -> sdk::builders::TagBuilder {
    Tag::builder().resource_id(aws.name()).resource_type("auto-scaling-group").key(key)
}

pub fn to_tags(aws: &Caller<'_>, tags: &Tags, passed_on: bool) -> Vec<Tag> {
    tags.iter().map(|(key, value)| tag(aws, key).value(value).propagate_at_launch(passed_on).build()).collect()
}

pub async fn put_tags(aws: &Caller<'_>, tags: Vec<Tag>) -> Answer<()> {
    call!(aws, "autoscaling:CreateOrUpdateTags", aws.autoscaling().create_or_update_tags().set_tags(Some(tags)))
        .map(drop)
}
