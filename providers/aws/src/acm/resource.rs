//! The calls of a Certificate, and its reading in the shape of the spec.

use std::time::Duration;

use aws_sdk_acm::types::{
    CertificateDetail, CertificateExport, CertificateOptions, CertificateStatus, CertificateSummary, CertificateType,
    Tag, ValidationMethod,
};
use itertools::Itertools;
use windlass_contract::{Need, Reason};
use windlass_crds::aws::certificate::{Domain, Facts, Object, Parameters, ValidationRecord};

use super::model::{Call, Certificate, Extra, acm, is_imported};
use super::{cleanup, imported, lookup, status, validation};
use crate::resource::prelude::*;
use crate::route53::plain;

/// X.509 allows no longer common name.
const LONGEST_FIRST_NAME: usize = 64;
/// ACM goes on showing a load balancer as a user for some minutes after it has let go.
const RELEASE: Duration = Duration::from_secs(1800);

impl Resource for Certificate {
    type Api = Object;
    type Call = Call;
    type Extra = Extra;

    const DESCRIPTOR: AwsDescriptor = AwsDescriptor {
        // Its id and its validation records are unique across regions, and Route 53's events come from one region.
        is_global: true,
        read_actions: "acm:DescribeCertificate acm:GetCertificate acm:ListCertificates acm:ListTagsForCertificate
            ec2:DescribeRegions route53:GetHostedZone route53:ListHostedZones route53:ListResourceRecordSets",
        write_actions: "acm:AddTagsToCertificate acm:DeleteCertificate acm:ImportCertificate
            acm:RemoveTagsFromCertificate acm:RequestCertificate route53:ChangeResourceRecordSets",
        not_found_codes: &["NoSuchHostedZone"],
        busy_codes: &["ConflictException"],
        // Another Certificate has just written or removed the same record.
        stale_codes: &["InvalidChangeBatch"],
        names_in_call: |call| {
            let names = call.request.named(&["name"]).into_iter().map(|name| plain(&name));
            names.filter(|name| name.starts_with('_')).collect()
        },
        related_names: |_, facts| {
            let records = facts["validationRecords"].as_array().into_iter().flatten();
            records.filter_map(|record| record["name"].as_str().map(plain)).collect()
        },
        changed_through: &["route53"],
        ..AwsDescriptor::new("acm")
    };
    const NAME: NameRule = NameRule::Assigned("arn:");
    const FIELDS: &[Field<Call>] = &[
        Field::fixed("domainNames"),
        Field::fixed("keyAlgorithm"),
        Field::fixed("exportable").widens(|it| it.turned_on("lets its private key be exported")),
        Field::fixed("certificateAuthorityArn"),
        // `refine` compares what these two stand for.
        Field::uncompared("validation"),
        Field::uncompared("importFrom"),
        Field::uncompared("forceDestroy"),
    ];
    const IMPLIED: &[(&str, &str)] = &[("keyAlgorithm", r#""RSA_2048""#), ("exportable", "false")];

    fn needs(spec: &Parameters) -> Vec<Need> {
        imported::needs(spec)
    }

    fn prepare(spec: &mut Parameters, context: &Context) -> Result<()> {
        spec.domain_names =
            spec.domain_names.take().map(|names| names.iter().map(|name| plain(name)).unique().collect());
        match Arn::parse(&context.name).filter(|_| context.pinned) {
            Some(arn) if arn.service != "acm" || arn.region != context.region => {
                let message = format!(
                    "{arn} is not an ACM certificate in {}. Correct the annotation crossplane.io/external-name",
                    context.region
                );
                Err(Error::terminal(Reason::InvalidName, message))
            }
            _ => Ok(()),
        }
    }

    async fn read(aws: &Caller<'_>, spec: &Parameters) -> Answer<Reading<Self>> {
        let (found, mut extra) = (lookup::find(aws, spec).await?, Extra::default());
        let mut live = found.map(|(arn, tags, detail)| {
            (extra.users, extra.renewal_problem) = (detail.in_use_by().to_vec(), status::renewal_problem(&detail));
            let (have, facts) = (parameters(&detail), facts(&arn, &detail));
            let phase = if aws.is_deleting() { Phase::Ready } else { status::phase(&detail, spec, aws.context) };
            Live { phase, ..Live::<Self>::new(arn, tags, have, facts) }
        });
        if aws.is_deleting() {
            extra.unused = cleanup::unused_records(aws, live.as_ref().map(|live| live.id.as_str())).await?;
            return Ok(Reading { live, extra });
        }
        extra.placement = validation::read(aws, spec, live.as_ref()).await?;
        if let Some(live) = &mut live {
            live.spec.validation = spec.validation.clone().filter(|_| extra.placement.is_complete());
            for domain in live.facts.domains.iter_mut().flatten() {
                let mut placed = extra.placement.records.iter().map(|(_, stored)| stored);
                let own = placed.find(|stored| validation::validated_by(&stored.name) == domain.name);
                domain.zone_id = own.map(|stored| stored.zone.clone());
            }
            if spec.import_from.is_some() && is_imported(&live.facts) {
                extra.held = imported::held(aws, &live.id).await?;
            }
        }
        Ok(Reading { live, extra })
    }

    fn check_create(planner: &Planner<Self>) -> Result<()> {
        let State { want, extra, .. } = &*planner.state;
        match want.domain_names.iter().flatten().next() {
            _ if want.import_from.is_some() => imported::in_secret(want, planner.context).map(drop),
            None => Err(Error::invalid("domainNames", "a new certificate needs it, or importFrom. Add one of the two")),
            Some(first) if first.len() > LONGEST_FIRST_NAME => {
                let problem =
                    format!("the first name may have {LONGEST_FIRST_NAME} characters. Put a shorter one first");
                Err(Error::invalid("domainNames", problem))
            }
            Some(_) => extra.placement.obstacle.clone().map_or(Ok(()), Err),
        }
    }

    fn refine(planner: &mut Planner<Self>) {
        validation::plan(planner);
        imported::plan(planner);
        if let Some(error) = planner.state.extra.renewal_problem.clone() {
            planner.plan.refuse("renewalStatus", vec![], error);
        }
        if let Some(live) = planner.live.filter(|live| matches!(live.phase, Phase::Pending(_))) {
            planner.plan.preview("issuedArn", live.id.as_str());
        }
    }

    fn teardown(planner: &mut Planner<Self>) -> Result<()> {
        let State { want, facts, extra, .. } = &*planner.state.clone();
        if is_imported(facts) && want.force_destroy != Some(true) {
            let message = "it is imported, and ACM never gives its private key back. \
                Set spec.forProvider.forceDestroy: true, or spec.deletionPolicy: Orphan";
            return Err(Error::terminal(Reason::DeletionProtected, message));
        }
        if let Some(user) = extra.users.iter().min() {
            let message =
                format!("{user} uses the certificate. Give that another one, or set spec.deletionPolicy: Orphan");
            return Err(Error::waiting(Reason::InUse, RELEASE, message).because_of_users());
        }
        cleanup::plan(planner);
        Ok(())
    }

    async fn create(aws: &Caller<'_>, State { want, .. }: &State<Self>, tags: &Tags) -> Answer<Outcome> {
        if want.import_from.is_some() {
            return made(imported::send(aws, want, None, Some(to_sdk(tags)?)).await?);
        }
        let names = want.domain_names.clone().unwrap_or_default();
        let exportable = CertificateOptions::builder().export(CertificateExport::Enabled).build();
        // The token counts for an hour. After that, the owner tag finds the result of an earlier request.
        let request = (acm(aws).request_certificate().idempotency_token(&aws.context.token))
            .set_domain_name(names.first().cloned())
            .set_subject_alternative_names(non_empty(names.into_iter().skip(1)))
            .set_validation_method(want.certificate_authority_arn.is_none().then_some(ValidationMethod::Dns))
            .set_certificate_authority_arn(want.certificate_authority_arn.clone())
            .set_key_algorithm(choice(&want.key_algorithm))
            .set_options((want.exportable == Some(true)).then_some(exportable))
            .set_tags(Some(to_sdk(tags)?));
        made(call!(aws, "acm:RequestCertificate", request)?.certificate_arn)
    }

    async fn edit(aws: &Caller<'_>, State { want, id, extra, .. }: &State<Self>, edit: &Edit<Call>) -> Answer<Outcome> {
        let no_record = || Error::terminal(Reason::InternalError, "the record was not read; report it as a bug");
        match edit.call {
            Call::WriteRecord => {
                let (value, stored) = extra.placement.records.get(edit.item::<usize>()?).ok_or_else(no_record)?;
                done(stored.replace(aws, Some(value)).await)
            }
            Call::DeleteRecord => {
                let stored = extra.unused.get(edit.item::<usize>()?).ok_or_else(no_record)?;
                done(stored.replace(aws, None).await)
            }
            Call::Import => done(imported::send(aws, want, Some(id.clone()), None).await),
        }
    }

    async fn tag(aws: &Caller<'_>, state: &State<Self>, tags: &Tags) -> Answer<()> {
        let request = acm(aws).add_tags_to_certificate().certificate_arn(&state.id).set_tags(Some(to_sdk(tags)?));
        call!(aws, "acm:AddTagsToCertificate", request).map(drop)
    }

    async fn untag(aws: &Caller<'_>, state: &State<Self>, keys: &[String]) -> Answer<()> {
        let keys: Vec<Tag> = built(keys.iter().map(|key| Tag::builder().key(key).build()).collect())?;
        let request = acm(aws).remove_tags_from_certificate().certificate_arn(&state.id).set_tags(Some(keys));
        call!(aws, "acm:RemoveTagsFromCertificate", request).map(drop)
    }

    async fn delete(aws: &Caller<'_>, state: &State<Self>) -> Answer<()> {
        call!(aws, "acm:DeleteCertificate", acm(aws).delete_certificate().certificate_arn(&state.id)).map(drop)
    }

    async fn list(aws: &Caller<'_>) -> Answer<Vec<Listed>> {
        let listed = |summary: CertificateSummary| Listed {
            title: summary.domain_name,
            is_built_in: summary.managed_by.is_some(),
            ..Listed::named(summary.certificate_arn.unwrap_or_default())
        };
        Ok(lookup::list(aws, None).await?.into_iter().map(listed).collect())
    }

    async fn finish_import(_: &Caller<'_>, live: &Live<Self>, imported: &mut ImportedResource) -> Answer<()> {
        imported.title = live.facts.domain_name.as_deref().unwrap_or("certificate").replace('*', "wildcard");
        // These follow from what was imported, and may be values that cannot be requested.
        if is_imported(&live.facts) {
            ["domainNames", "keyAlgorithm"].into_iter().for_each(|field| imported.for_provider[field] = Value::Null);
        }
        if live.facts.validation_records.is_some() {
            imported
                .remarks
                .push("ACM needs its validation records to renew it. Add validation to have them repaired".into());
        }
        Ok(())
    }
}

fn to_sdk(tags: &Tags) -> Result<Vec<Tag>> {
    built(tags.iter().map(|(key, value)| Tag::builder().key(key).value(value).build()).collect())
}

pub fn parameters(detail: &CertificateDetail) -> Parameters {
    let is_public = detail.r#type == Some(CertificateType::AmazonIssued);
    let export = detail.options().and_then(|options| options.export());
    Parameters {
        domain_names: Some(lookup::names(detail)),
        // ACM takes RSA_2048, and answers RSA-2048.
        key_algorithm: text(&detail.key_algorithm).map(|name| name.replace('-', "_")),
        exportable: Some(is_public && export == Some(&CertificateExport::Enabled)),
        certificate_authority_arn: detail.certificate_authority_arn.clone(),
        ..Default::default()
    }
}

pub fn facts(arn: &str, detail: &CertificateDetail) -> Facts {
    let records = detail.domain_validation_options().iter().filter_map(|option| option.resource_record());
    // A name and its wildcard have the same record.
    let records = records.unique_by(|record| &record.name).sorted_by_key(|record| &record.name);
    let records =
        records.map(|it| ValidationRecord { name: word(&it.name), type_: word(&it.r#type), value: word(&it.value) });
    let records = records.collect_vec();
    // A request that is pending counts, because ACM issues it as soon as anybody in the account makes its record.
    let has_failed = matches!(detail.status, Some(CertificateStatus::Failed | CertificateStatus::ValidationTimedOut));
    let domain = |it: &ValidationRecord| Domain { name: plain(validation::validated_by(&it.name)), zone_id: None };
    Facts {
        domains: non_empty(records.iter().filter(|_| !has_failed).map(domain)),
        arn: Some(arn.into()),
        issued_arn: status::is_issued(detail).then(|| arn.into()),
        identifiers: Some(vec![arn.into()]),
        domain_name: detail.domain_name.clone(),
        status: text(&detail.status),
        type_: text(&detail.r#type),
        not_after: detail.not_after.map(|time| time.to_string()),
        renewal_status: detail.renewal_summary().map(|renewal| word(&renewal.renewal_status)),
        validation_records: non_empty(records),
    }
}
