//! Hosted zones, and what stands at a name in one.

use windlass_contract::Result;
use windlass_contract::tags::Tags;

use super::plain;
use super::text::{mark_in, owner_name};
use crate::survey::Survey;

/// Enough for the usual name in one call.
const PAGE: i32 = 20;

#[derive(Clone, Debug, Default)]
pub struct HostedZone {
    pub id: String,
    pub name: String,
    pub private: bool,
}

#[derive(Clone, Debug, Default)]
pub struct RecordSet {
    pub type_: String,
    pub set_identifier: Option<String>,
    /// Its values, or the host name that it is an alias for.
    pub values: Vec<String>,
}

impl Survey {
    pub async fn zones(&self) -> Result<Vec<HostedZone>> {
        let request = self.global.route53().list_hosted_zones();
        let zones = pages!(self.global, "route53:ListHostedZones", request, set_marker <- next_marker, hosted_zones)?;
        let zone = |zone: aws_sdk_route53::types::HostedZone| HostedZone {
            id: zone.id.rsplit('/').next().unwrap_or_default().into(),
            name: plain(&zone.name),
            private: zone.config.is_some_and(|config| config.private_zone),
        };
        Ok(zones.into_iter().map(zone).collect())
    }

    pub async fn zone_tags(&self, zone: &str) -> Result<Tags> {
        Ok(super::zone_tags(&self.global, zone).await?)
    }

    /// Every set of that name.
    pub async fn record_sets(&self, zone: &str, name: &str) -> Result<Vec<RecordSet>> {
        let first = self.global.route53().list_resource_record_sets().hosted_zone_id(zone).max_items(PAGE);
        let first = first.start_record_name(name.replace('*', "\\052"));
        let (mut request, mut sets) = (first.clone(), Vec::new());
        loop {
            let page = call!(self.global, "route53:ListResourceRecordSets", request)?;
            let before = sets.len();
            sets.extend(page.resource_record_sets.iter().filter(|set| plain(&set.name) == name).map(|set| {
                RecordSet {
                    type_: set.r#type.as_str().into(),
                    set_identifier: set.set_identifier.clone(),
                    values: (set.resource_records().iter().map(|record| record.value.clone()))
                        .chain(set.alias_target().map(|alias| plain(&alias.dns_name)))
                        .collect(),
                }
            }));
            if sets.len() == before || page.next_record_name.is_none_or(|next| plain(&next) != name) {
                return Ok(sets);
            }
            request = first
                .clone()
                .set_start_record_type(page.next_record_type)
                .set_start_record_identifier(page.next_record_identifier);
        }
    }

    /// The mark of the Windlass object that owns a set, if one does.
    pub async fn record_owner(&self, zone: &str, name: &str, set: &RecordSet) -> Result<Option<String>> {
        let found = self.record_sets(zone, &owner_name(name, &set.type_, set.set_identifier.as_deref())).await?;
        Ok(found.iter().flat_map(|set| &set.values).find_map(|value| mark_in(value)).map(Into::into))
    }
}
