//! Removes validation records after the last certificate that needs them.
//!
//! A record serves every certificate for its domain in the account, in any region, whoever has requested it. So ACM is
//! asked, and not the cluster. The certificate goes first: of two that are deleted together, the later then sees neither.

use std::collections::BTreeSet;

use aws_sdk_acm::types::{CertificateSummary, CertificateType};
use futures::future::join_all;
use itertools::Itertools;
use windlass_contract::{Class, Purpose};

use super::lookup;
use super::model::{Call, Certificate};
use super::validation::{FIELD, domain_of, noted, validated_by};
use crate::resource::prelude::*;
use crate::route53::plain;
use crate::route53::validation_record::StoredRecord;

/// `own` is the object's certificate, while that exists. A preview looks ahead to when it has gone.
pub async fn unused_records(aws: &Caller<'_>, own: Option<&str>) -> Answer<Vec<StoredRecord>> {
    let mut records = Vec::new();
    if own.is_none() || aws.context.purpose == Purpose::Preview {
        for (zone, name) in noted(aws.context).collect_vec() {
            records.push(StoredRecord::read(aws, zone, name, None).await?);
        }
    }
    records.retain(StoredRecord::is_from_certificate);
    let domains = records.iter().map(|record| validated_by(&record.name).to_owned()).collect();
    let unused = unused_domains(aws, domains, own).await?;
    records.retain(|record| unused.contains(validated_by(&record.name)));
    Ok(records)
}

pub fn plan(planner: &mut Planner<Certificate>) {
    for (index, StoredRecord { zone, name, .. }) in planner.state.clone().extra.unused.iter().enumerate() {
        let differences = diff::one(FIELD, Some(&format!("{name} in zone {zone}")), None);
        planner.edit(&format!("{FIELD}/{zone}/{name}"), differences, Call::DeleteRecord, Verb::Remove, index);
        // A certificate that somebody has just requested may not be listed yet.
        planner.plan.only_seems_empty = true;
    }
}

async fn unused_domains(aws: &Caller<'_>, domains: BTreeSet<String>, own: Option<&str>) -> Answer<BTreeSet<String>> {
    let mut unused = unused_in(aws, &aws.context.region, &domains, own).await?;
    if unused.is_empty() {
        return Ok(unused);
    }
    let regions = call!(aws, "ec2:DescribeRegions", aws.ec2().describe_regions())?.regions.unwrap_or_default();
    let others =
        regions.into_iter().filter_map(|it| it.region_name).filter(|it| *it != aws.context.region).collect_vec();
    let reads = others.iter().map(|region| unused_in(aws, region, &unused, None)).collect_vec();
    let answers = join_all(reads).await;
    for (region, answer) in others.iter().zip(answers) {
        match answer {
            Ok(there) => unused.retain(|domain| there.contains(domain)),
            // Many organizations deny the regions that they do not use. A spare record is harmless, and a missing one is not.
            Err(failure) if failure.error.class == Class::Terminal => {
                tracing::warn!(region = %region, error = %failure.error, "keeping validation records that may be needed");
                return Ok(BTreeSet::new());
            }
            Err(failure) => {
                return Err(failure
                    .error
                    .about(format!("looking for other users of its validation records in {region}"))
                    .into());
            }
        }
    }
    Ok(unused)
}

/// Those of the domains that no certificate of this region is validated by.
async fn unused_in(
    aws: &Caller<'_>,
    region: &str,
    domains: &BTreeSet<String>,
    own: Option<&str>,
) -> Answer<BTreeSet<String>> {
    let (aws, mut unused) = (&aws.in_region(region), domains.clone());
    let listed = if unused.is_empty() { vec![] } else { lookup::list_every_sort(aws).await? };
    for summary in listed {
        let Some(arn) = summary.certificate_arn().filter(|arn| Some(*arn) != own && may_need(&summary, &unused)) else {
            continue;
        };
        // The list goes on showing a certificate for a while after its deletion.
        if let Some(detail) = lookup::describe(aws, arn).await? {
            let names = lookup::names(&detail);
            unused.retain(|domain| names.iter().all(|name| domain_of(name) != domain));
        }
    }
    Ok(unused)
}

pub fn may_need(summary: &CertificateSummary, domains: &BTreeSet<String>) -> bool {
    let names = summary.subject_alternative_name_summaries();
    let is_partial = names.is_empty() || summary.has_additional_subject_alternative_names == Some(true);
    !matches!(summary.r#type, Some(CertificateType::Imported | CertificateType::Private))
        && (is_partial
            || names.iter().chain(&summary.domain_name).any(|name| domains.contains(domain_of(&plain(name)))))
}
