//! The CNAME record that proves control of a name to ACM.
//!
//! One record serves every certificate for that name in the account, so no single object owns it. Its owner's TXT record
//! names the Certificate that wrote it last, and lets any Certificate repair or remove it. A Record keeps off it.

use aws_sdk_route53::types::{ChangeAction, ResourceRecordSet, RrType};
use itertools::Itertools;

use super::address::Address;
use super::plain;
use super::record::{DEFAULT_TTL, owner_record, values};
use super::text::mark_of;
use crate::resource::prelude::*;

/// What a zone holds under the name of one validation record.
#[derive(Clone, Debug, Default)]
pub struct StoredRecord {
    pub zone: String,
    pub name: String,
    pub cname: Option<ResourceRecordSet>,
    pub owner: Option<ResourceRecordSet>,
}

impl StoredRecord {
    /// The owner is not read if the record has the `wanted` value.
    pub async fn read(aws: &Caller<'_>, zone: &str, name: &str, wanted: Option<&str>) -> Answer<Self> {
        let (aws, at) = (&aws.in_region(""), address(zone, name));
        let cname = at.group(aws).await?.into_iter().next();
        let mut stored = Self { zone: zone.into(), name: name.into(), cname, owner: None };
        if wanted.is_none_or(|wanted| !stored.has(wanted)) {
            stored.owner = at.owner(aws).await?;
        }
        Ok(stored)
    }

    pub fn value(&self) -> Option<String> {
        Some(self.cname.as_ref()?.resource_records().iter().map(|record| plain(&record.value)).join(" "))
    }

    pub fn has(&self, wanted: &str) -> bool {
        self.value() == Some(plain(wanted))
    }

    pub fn mark(&self) -> Option<&str> {
        mark_of(self.owner.as_ref()?)
    }

    pub fn is_from_certificate(&self) -> bool {
        self.mark().and_then(|mark| mark.split('/').nth(1)) == Some("Certificate")
    }

    pub fn is_free(&self) -> bool {
        self.cname.is_none() && self.owner.is_none()
    }

    /// Puts the record with this value, or nothing, in the place of what was read. It fails if that has changed since.
    pub async fn replace(&self, aws: &Caller<'_>, value: Option<&String>) -> Answer<()> {
        let mut changes =
            self.cname.iter().chain(&self.owner).map(|old| (ChangeAction::Delete, old.clone())).collect_vec();
        if value.is_some() {
            let cname = ResourceRecordSet::builder().name(&self.name).r#type(RrType::Cname).ttl(DEFAULT_TTL);
            let cname = built(cname.set_resource_records(values(value)?).build())?;
            let owner = owner_record(aws.context, address(&self.zone, &self.name), self.owner.as_ref(), None)?;
            changes.extend([cname, owner].map(|new| (ChangeAction::Create, new)));
        }
        super::send(&aws.in_region(""), &self.zone, changes).await
    }
}

fn address<'a>(zone: &'a str, name: &'a str) -> Address<'a> {
    Address { zone, name, type_: "CNAME", set_identifier: None }
}

/// The zone's domain and whether it is private, or `None` if the account has no such zone.
pub async fn zone_domain(aws: &Caller<'_>, id: &str) -> Answer<Option<(String, bool)>> {
    let aws = aws.in_region("");
    let reply = call!(aws, "route53:GetHostedZone", aws.route53().get_hosted_zone().id(id)).none_on(&super::NO_ZONE)?;
    let zone = reply.and_then(|reply| reply.hosted_zone);
    Ok(zone.map(|zone| (plain(&zone.name), zone.config.is_some_and(|config| config.private_zone))))
}
