//! The Route 53 kinds, and what they share: names, and batches of changes.

mod address;
pub mod authority;
mod neighbours;
pub mod record;
mod routing;
pub mod text;
pub mod validation_record;
pub mod zone;

use aws_sdk_route53::types::{Change, ChangeAction, ChangeBatch, ResourceRecordSet, TagResourceType};

use crate::api_call::ApiCall;
use crate::resource::prelude::*;

const NO_ZONE: [&str; 1] = ["NoSuchHostedZone"];

/// The part of a descriptor that the Route 53 kinds share.
const ROUTE53: AwsDescriptor = AwsDescriptor { is_global: true, ..AwsDescriptor::new("route53") };

/// The id of the zone that a call is about.
fn zone_in(call: &ApiCall) -> Option<String> {
    call.request.first(&["hostedZoneId", "resourceId", "id"]).map(|id| last_part(&id))
}

/// Replies give ids as `/hostedzone/Z1`.
pub fn last_part(id: &str) -> String {
    id.rsplit('/').next().unwrap_or_default().into()
}

/// One spelling of a name: lower case, no final dot, and `*` where Route 53 writes `\052`.
pub fn plain(name: &str) -> String {
    name.trim_end_matches('.').replace("\\052", "*").to_lowercase()
}

pub async fn zone_tags(clients: &crate::clients::Clients, zone: &str) -> Answer<Tags> {
    let request =
        clients.route53().list_tags_for_resource().resource_type(TagResourceType::Hostedzone).resource_id(zone);
    let tags = call!(clients, "route53:ListTagsForResource", request)?.resource_tag_set.and_then(|set| set.tags);
    Ok(tags.into_iter().flatten().filter_map(|tag| Some((tag.key?, tag.value.unwrap_or_default()))).collect())
}

/// A batch is applied whole or not at all.
async fn send(aws: &Caller<'_>, zone: &str, changes: Vec<(ChangeAction, ResourceRecordSet)>) -> Answer<()> {
    let changes =
        changes.into_iter().map(|(action, set)| Change::builder().action(action).resource_record_set(set).build());
    let batch = built(ChangeBatch::builder().set_changes(Some(built(changes.collect())?)).build())?;
    let request = aws.route53().change_resource_record_sets().hosted_zone_id(zone).change_batch(batch);
    call!(aws, "route53:ChangeResourceRecordSets", request).map(drop)
}
