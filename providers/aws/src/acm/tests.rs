use aws_sdk_acm::types::{CertificateDetail, CertificateSummary, DomainValidation, RenewalSummary, ResourceRecord};
use aws_sdk_route53::types as route53;
use itertools::Itertools;
use windlass_contract::{Goal, Plan, Reason, SecretValue, tags as tagging};
use windlass_crds::aws::certificate::Parameters;

use super::model::{Certificate, Extra};
use super::resource::{facts, parameters};
use super::{cleanup, imported, status, validation};
use crate::resource::prelude::*;
use crate::resource::{Step, planner};
use crate::route53::validation_record::StoredRecord;
use crate::testing::{context, keys, remember, typed};

const NAME: &str = "_1.shop.example.com";
const KEY: &str = "validation/Z1/_1.shop.example.com";
const VALUE: &str = "_2.acm-validations.aws.";

fn spec() -> Parameters {
    typed(
        json!({"region": "r", "domainNames": ["shop.example.com", "*.shop.example.com"], "validation": {"zoneId": "Z1"}}),
    )
}

fn detail(status: &str, type_: &str) -> CertificateDetail {
    let record =
        ResourceRecord::builder().name(format!("{NAME}.")).r#type("CNAME".into()).value(VALUE).build().unwrap();
    let option = |name| DomainValidation::builder().domain_name(name).resource_record(record.clone()).build().unwrap();
    (CertificateDetail::builder().status(status.into()).r#type(type_.into()).key_algorithm("RSA-2048".into()))
        .domain_name("shop.example.com")
        .subject_alternative_names("*.shop.example.com")
        .subject_alternative_names("shop.example.com")
        .domain_validation_options(option("shop.example.com"))
        .domain_validation_options(option("*.shop.example.com"))
        .build()
}

fn planned(
    spec: Parameters,
    context: &Context,
    detail: &CertificateDetail,
    extra: Extra,
) -> Result<Plan<Step<Certificate>>> {
    let live = Live::new("arn", tagging::desired(context, None), parameters(detail), facts("arn", detail));
    planner::plan(spec, context, &live.with(extra))
}

/// The zone has a CNAME record with this value, and a TXT record with this owner.
fn in_zone(value: Option<&str>, mark: Option<&str>) -> Extra {
    let set = |value: String| {
        let set = route53::ResourceRecordSet::builder().name(NAME).r#type("CNAME".into());
        set.resource_records(route53::ResourceRecord::builder().value(value).build().unwrap()).build().unwrap()
    };
    let owner = mark.map(|mark| set(format!(r#""windlass.dev/owner" "{mark}""#)));
    let stored = StoredRecord { zone: "Z1".into(), name: NAME.into(), cname: value.map(word).map(set), owner };
    let mut extra = Extra::default();
    extra.placement.records.push((VALUE.into(), stored));
    extra
}

#[test]
fn a_name_and_its_wildcard_have_one_record_and_acms_spellings_are_no_drift() {
    let issued = detail("ISSUED", "AMAZON_ISSUED");
    assert_eq!(facts("arn", &issued).validation_records.unwrap().len(), 1);
    let declared = Parameters { key_algorithm: Some("RSA_2048".into()), exportable: Some(false), ..spec() };
    let plan = planned(declared, &context("x"), &issued, in_zone(Some("_2.ACM-validations.aws"), None)).unwrap();
    assert!(plan.changes.is_empty() && plan.refusals.is_empty());
}

#[test]
fn a_record_is_written_only_where_there_is_none_or_a_certificate_has_written_it() {
    let outcome = |value, mark| {
        let plan = planned(spec(), &context("x"), &detail("ISSUED", "AMAZON_ISSUED"), in_zone(value, mark)).unwrap();
        (plan.changes.len(), plan.refusals.len())
    };
    let (certificate, record) = (Some("there/Certificate/a/b"), Some("here/Record/web/x"));
    assert_eq!([outcome(None, None), outcome(None, certificate), outcome(Some("x"), certificate)], [(1, 0); 3]);
    assert_eq!([outcome(Some("x"), None), outcome(Some("x"), record), outcome(None, record)], [(0, 1); 3]);
    assert_eq!([outcome(Some(VALUE), None), outcome(Some(VALUE), record)], [(0, 0); 2]);
}

#[test]
fn only_a_record_that_has_been_seen_can_drift_and_its_note_outlives_the_field() {
    let (mut context, issued) = (context("x"), detail("ISSUED", "AMAZON_ISSUED"));
    let mut follows = |value| {
        let plan = planned(spec(), &context, &issued, in_zone(value, None)).unwrap();
        remember(&mut context, &plan);
        plan.changes.first().map(|change| change.follows)
    };
    assert_eq!([None, None, Some(VALUE), None].map(&mut follows), [Some(true), Some(true), None, Some(false)]);
    let plan = planned(Parameters { validation: None, ..spec() }, &context, &issued, Extra::default()).unwrap();
    assert_eq!(plan.notes, [(KEY.into(), "seen".into())].into());
    assert_eq!(validation::noted(&context).collect_vec(), [("Z1", NAME)]);
}

#[test]
fn a_name_goes_to_the_closest_zone_that_holds_it() {
    let zones = [("shop.example.com", "Z2"), ("example.com", "Z1")].map(|(apex, id)| (word(apex), word(id)));
    let zone = |name| validation::zone_for(name, &zones).ok();
    assert_eq!(
        ["example.com", "workshop.example.com", "a.shop.example.com"].map(zone),
        [Some("Z1"), Some("Z1"), Some("Z2")]
    );
    let long = format!("{}example.com", "a.".repeat(100));
    assert_eq!(["badexample.com", "example.org", &long].map(zone), [None; 3]);
}

#[test]
fn only_an_issued_certificate_is_ready_and_every_other_status_has_a_remedy() {
    let said = |detail: &CertificateDetail, spec: &Parameters| match status::phase(detail, spec, &context("x")) {
        Phase::Pending(error) | Phase::Unavailable(error) => error.message,
        other => format!("{other:?}"),
    };
    for (status, type_, words) in [
        ("ISSUED", "AMAZON_ISSUED", "Ready"),
        ("PENDING_VALIDATION", "AMAZON_ISSUED", "delegated"),
        ("VALIDATION_TIMED_OUT", "AMAZON_ISSUED", "72 hours"),
        ("FAILED", "AMAZON_ISSUED", "(CAA_ERROR). Let amazon.com issue"),
        ("EXPIRED", "AMAZON_ISSUED", "only while it is in use"),
        ("EXPIRED", "IMPORTED", "under the same ARN"),
        ("REVOKED", "PRIVATE", "REVOKED (UNSPECIFIED). To get a new certificate"),
        ("INACTIVE", "AMAZON_ISSUED", "it is INACTIVE"),
    ] {
        let mut detail = detail(status, type_);
        detail.failure_reason = Some("CAA_ERROR".into());
        assert!(said(&detail, &spec()).contains(words), "{status}: {}", said(&detail, &spec()));
        assert_eq!(facts("arn", &detail).issued_arn.is_some(), status == "ISSUED");
    }
    let mut pending = detail("PENDING_VALIDATION", "AMAZON_ISSUED");
    assert!(said(&pending, &Parameters::default()).contains("Create the DNS records"));
    pending.domain_validation_options = None;
    assert_eq!(said(&pending, &spec()), "Creating");
}

#[test]
fn only_a_public_certificate_needs_consent_for_its_domains_and_a_failed_one_holds_none() {
    let domains =
        |detail: &CertificateDetail| planned(spec(), &context("x"), detail, Extra::default()).unwrap().domains;
    let mut private = detail("ISSUED", "PRIVATE");
    private.certificate_authority_arn = Some("arn:ca".into());
    assert_eq!(domains(&detail("ISSUED", "AMAZON_ISSUED")), ["shop.example.com"]);
    assert!(domains(&private).is_empty() && domains(&detail("ISSUED", "IMPORTED")).is_empty());

    let held = |status| json!(facts("arn", &detail(status, "AMAZON_ISSUED")).domains);
    for status in ["PENDING_VALIDATION", "ISSUED", "EXPIRED"] {
        assert_eq!(held(status), json!([{"name": "shop.example.com"}]));
    }
    assert!(held("FAILED").is_null() && held("VALIDATION_TIMED_OUT").is_null());
}

#[test]
fn a_renewal_that_is_stuck_is_reported() {
    let is_reported = |status: &str| {
        let renewal =
            RenewalSummary::builder().renewal_status(status.into()).set_domain_validation_options(Some(vec![]));
        let mut issued = detail("ISSUED", "AMAZON_ISSUED");
        issued.renewal_summary = Some(renewal.updated_at(aws_smithy_types::DateTime::from_secs(0)).build().unwrap());
        status::renewal_problem(&issued).is_some()
    };
    assert_eq!(
        ["PENDING_AUTO_RENEWAL", "SUCCESS", "PENDING_VALIDATION", "FAILED"].map(is_reported),
        [false, false, true, true]
    );
}

#[test]
fn a_certificate_in_use_stays_and_an_imported_one_needs_force_destroy() {
    let context = Context { goal: Goal::Gone, ..context("x") };
    let refusal = |type_, force_destroy, users: &[&str]| {
        let extra = Extra { users: users.iter().map(word).collect(), ..Default::default() };
        planned(Parameters { force_destroy, ..spec() }, &context, &detail("ISSUED", type_), extra)
            .err()
            .map(|it| it.reason)
    };
    assert_eq!([refusal("AMAZON_ISSUED", None, &[]), refusal("IMPORTED", Some(true), &[])], [None; 2]);
    assert_eq!(refusal("IMPORTED", None, &[]), Some(Reason::DeletionProtected));
    assert_eq!(refusal("IMPORTED", Some(true), &["arn:balancer"]), Some(Reason::InUse));
}

#[test]
fn a_summary_rules_out_a_certificate_only_if_it_shows_all_the_names() {
    let needs = |type_: &str, name: Option<&str>, has_more| {
        let summary =
            (CertificateSummary::builder().r#type(type_.into()).has_additional_subject_alternative_names(has_more))
                .set_subject_alternative_name_summaries(name.map(|name| vec![name.into()]));
        cleanup::may_need(&summary.build(), &["example.com".into()].into())
    };
    let (public, other) = ("AMAZON_ISSUED", Some("a.example.com"));
    assert!(needs(public, Some("*.Example.com"), false) && needs(public, other, true) && needs(public, None, false));
    assert!(!needs(public, other, false) && !needs("IMPORTED", Some("example.com"), false));
}

#[test]
fn a_secret_is_imported_again_only_if_acm_lacks_one_of_its_certificates() {
    let pem = |bodies: &[&str]| {
        bodies
            .iter()
            .map(|body| format!("# a\r\n-----BEGIN CERTIFICATE-----\r\n{body}\r\n-----END CERTIFICATE-----"))
            .join("")
    };
    let outcome = |bodies: &[&str]| {
        let (mut context, spec) =
            (context("x"), typed(json!({"region": "r", "importFrom": {"secretRef": {"name": "s"}}})));
        context.secrets =
            imported::needs(&spec).into_iter().map(|need| (need, SecretValue::new(pem(bodies)))).collect();
        let extra = Extra { held: imported::blocks(&pem(&["le\naf", "chain", "root"])), ..Default::default() };
        let plan = planned(spec, &context, &detail("ISSUED", "IMPORTED"), extra).unwrap();
        (keys(&plan).len(), plan.refusals.len())
    };
    assert_eq!([outcome(&["leaf"]), outcome(&["leaf", "chain"])], [(0, 0); 2]);
    assert_eq!([outcome(&["new", "chain"]), outcome(&["leaf", "other"]), outcome(&["chain"])], [(1, 0); 3]);
    assert_eq!(outcome(&[]), (0, 1));
}
