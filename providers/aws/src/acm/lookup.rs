//! Finds certificates: by ARN, by the owner tag, or all of a region.

use std::time::Duration;

use aws_sdk_acm::operation::list_certificates::builders::ListCertificatesFluentBuilder;
use aws_sdk_acm::types::{
    CertificateDetail, CertificateKeyPairOrigin, CertificateStatus, CertificateSummary, CertificateType, Filters,
    KeyAlgorithm,
};
use itertools::Itertools;
use windlass_contract::Reason;
use windlass_crds::aws::certificate::Parameters;

use super::model::{Certificate, acm};
use super::n2;
use crate::clients::Clients;
use crate::resource::lookup::Lookup;
use crate::resource::prelude::*;
use crate::route53::plain;

pub const NOT_FOUND: [&str; 1] = ["ResourceNotFoundException"];
const EMPTY_REPLIES: Duration = Duration::from_secs(120);

/// The list lags behind requests and deletions. It has neither Amazon N2 certificates nor those of ACME clients.
pub async fn list(aws: &Clients, status: Option<CertificateStatus>) -> Answer<Vec<CertificateSummary>> {
    let request = with_every_key(acm(aws)).set_certificate_statuses(non_empty(status));
    pages!(aws, "acm:ListCertificates", request, certificate_summary_list)
}

/// Also has the sorts that ACM lists only on request. No single request gives them all.
pub async fn list_every_sort(aws: &Clients) -> Answer<Vec<CertificateSummary>> {
    let mut all = Vec::new();
    for client in [acm(aws), n2::client(aws)] {
        let origins = CertificateKeyPairOrigin::values().iter().map(|&name| name.into()).collect();
        let request = with_every_key(client).set_certificate_key_pair_origins(Some(origins));
        all.extend(pages!(aws, "acm:ListCertificates", request, certificate_summary_list)?);
    }
    Ok(all)
}

/// Left alone, ACM lists only those with RSA keys of up to 2048 bits.
fn with_every_key(client: aws_sdk_acm::Client) -> ListCertificatesFluentBuilder {
    let every_key = KeyAlgorithm::values().iter().map(|&name| name.into()).collect();
    client.list_certificates().includes(Filters::builder().set_key_types(Some(every_key)).build())
}

pub async fn describe(aws: &Clients, arn: &str) -> Answer<Option<CertificateDetail>> {
    let request = acm(aws).describe_certificate().certificate_arn(arn);
    let Some(reply) = call!(aws, "acm:DescribeCertificate", request).none_on(&NOT_FOUND)? else { return Ok(None) };
    // Only ACM's own code says that a certificate is gone.
    let empty =
        || Error::waiting(Reason::StaleRead, EMPTY_REPLIES, "acm:DescribeCertificate answered without a certificate");
    Ok(Some(reply.certificate.ok_or_else(empty)?))
}

pub async fn tags(aws: &Clients, arn: &str) -> Answer<Tags> {
    let reply = call!(aws, "acm:ListTagsForCertificate", acm(aws).list_tags_for_certificate().certificate_arn(arn))?;
    Ok(reply.tags.into_iter().flatten().map(|tag| (tag.key, tag.value.unwrap_or_default())).collect())
}

/// The common name comes first.
pub fn names(detail: &CertificateDetail) -> Vec<String> {
    detail.domain_name.iter().chain(detail.subject_alternative_names()).map(|name| plain(name)).unique().collect()
}

/// The certificate with the known ARN, or else the one with the object's owner tag.
pub async fn find(aws: &Caller<'_>, spec: &Parameters) -> Answer<Option<(String, Tags, CertificateDetail)>> {
    if !aws.name().is_empty()
        && let Some(detail) = describe(aws, aws.name()).await?
    {
        let tags = tags(aws, aws.name()).await.map_err(Certificate::stale_if_missing)?;
        return Ok(Some((aws.name().into(), tags, detail)));
    }
    if aws.context.pinned {
        return Ok(None);
    }
    let mut tagged = Vec::new();
    let candidates = list(aws, None).await?.into_iter().filter(|summary| may_be_declared(summary, spec));
    for arn in candidates.filter_map(|summary| summary.certificate_arn).collect_vec() {
        let tags = tags(aws, &arn).await.none_on(&NOT_FOUND)?;
        tagged.extend(tags.map(|tags| (arn, tags, ())));
    }
    let Some((arn, tags, ())) = Lookup::Marks(vec![]).choose(aws.context, tagged)? else { return Ok(None) };
    Ok(describe(aws, &arn).await?.map(|detail| (arn, tags, detail)))
}

/// ACM cannot list by tag, and each certificate's tags take a call. A summary that lacks a field rules nothing out.
fn may_be_declared(summary: &CertificateSummary, spec: &Parameters) -> bool {
    match &spec.domain_names {
        Some(names) => summary.domain_name().is_none_or(|name| names.contains(&plain(name))),
        None => spec.import_from.is_none() || summary.r#type().is_none_or(|it| *it == CertificateType::Imported),
    }
}
