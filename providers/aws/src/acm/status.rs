//! Says why a certificate is not in service, and what to do about it. All of it is pure.

use std::time::Duration;

use aws_sdk_acm::types::{
    CertificateDetail, CertificateStatus, CertificateType, DomainStatus, FailureReason, RenewalStatus, ValidationMethod,
};
use itertools::Itertools;
use windlass_contract::Reason;
use windlass_crds::aws::certificate::Parameters;

use crate::resource::prelude::*;

/// ACM usually issues within half an hour of the records' arrival. It goes on trying for 72 hours.
const VALIDATION: Duration = Duration::from_secs(3600);
const CHECK_RECORDS: &str = "Check that public DNS answers for the records in status.atProvider.validationRecords";

pub fn is_issued(detail: &CertificateDetail) -> bool {
    detail.status == Some(CertificateStatus::Issued)
}

pub fn phase(detail: &CertificateDetail, spec: &Parameters, context: &Context) -> Phase {
    let is_imported = detail.r#type == Some(CertificateType::Imported);
    let replace = match () {
        () if spec.import_from.is_some() => "Put a valid certificate into the Secret of importFrom",
        () if is_imported => "Import a valid certificate under the same ARN, as importFrom does",
        () if context.pinned => "To get a new certificate, declare a second object and remove this one",
        () => "To get a new certificate, declare a second object and remove this one, or delete this one in ACM",
    };
    let why = match &detail.status {
        Some(CertificateStatus::Issued) => return Phase::Ready,
        Some(CertificateStatus::PendingValidation) | None => return pending(detail, spec),
        Some(CertificateStatus::Failed) => format!("ACM has refused the request {}", failure(detail.failure_reason())),
        Some(CertificateStatus::ValidationTimedOut) => {
            format!("ACM could not validate the names within 72 hours (VALIDATION_TIMED_OUT). {CHECK_RECORDS}")
        }
        Some(CertificateStatus::Expired) if is_imported => {
            "it has EXPIRED, and ACM renews no imported certificate".into()
        }
        Some(CertificateStatus::Expired) => {
            "it has EXPIRED. ACM renews a certificate only while it is in use and its names can be validated".into()
        }
        Some(CertificateStatus::Revoked) => {
            format!("it was REVOKED ({})", text(&detail.revocation_reason).unwrap_or("UNSPECIFIED".into()))
        }
        Some(other) => format!("ACM says that it is {}", other.as_str()),
    };
    Phase::Unavailable(Error::terminal(Reason::Failed, format!("{why}. {replace}")))
}

fn pending(detail: &CertificateDetail, spec: &Parameters) -> Phase {
    let options = detail.domain_validation_options();
    let open = options.iter().filter(|option| option.validation_status != Some(DomainStatus::Success)).collect_vec();
    let remedy = if open.iter().any(|option| option.validation_method == Some(ValidationMethod::Email)) {
        "Answer the email that ACM has sent"
    } else if open.is_empty() || open.iter().any(|option| option.resource_record.is_none()) {
        // ACM fills in the names and their records some seconds after the request.
        return Phase::Creating;
    } else if spec.validation.is_some() {
        "If this lasts, check that the domain is delegated to the zone's name servers"
    } else {
        "Create the DNS records in status.atProvider.validationRecords, or set spec.forProvider.validation"
    };
    let names = open.iter().map(|option| &option.domain_name).sorted().join(", ");
    Phase::Pending(Error::waiting(
        Reason::Provisioning,
        VALIDATION,
        format!("waiting for ACM to validate {names}. {remedy}"),
    ))
}

/// A renewal that is stuck leaves the certificate in service for some weeks, which is the time to mend it.
pub fn renewal_problem(detail: &CertificateDetail) -> Option<Error> {
    let renewal = detail.renewal_summary().filter(|_| is_issued(detail))?;
    match renewal.renewal_status {
        RenewalStatus::Failed => {
            let message = format!("ACM has failed to renew it {}", failure(renewal.renewal_status_reason()));
            Some(Error::terminal(Reason::Impaired, message))
        }
        RenewalStatus::PendingValidation => {
            let message = format!("ACM cannot renew it until its names are validated again. {CHECK_RECORDS}");
            Some(Error::waiting(Reason::Impaired, VALIDATION, message))
        }
        _ => None,
    }
}

/// ACM's reason in brackets, and the remedy for it.
fn failure(reason: Option<&FailureReason>) -> String {
    let reason = reason.map_or("OTHER", FailureReason::as_str);
    let remedy = match reason {
        "CAA_ERROR" => "Let amazon.com issue in the domain's CAA records",
        "INVALID_PUBLIC_DOMAIN" => "Use names in a public top-level domain, or set certificateAuthorityArn",
        "PCA_ACCESS_DENIED" => "Allow acm-pca:IssueCertificate and acm-pca:GetCertificate on the private CA",
        _ if reason.starts_with("PCA_") => "Check the private CA's ARN, state, validity and name constraints",
        "NO_AVAILABLE_CONTACTS" | "DOMAIN_VALIDATION_DENIED" => "Validate the names by DNS instead of by email",
        _ => "Ask AWS Support about the names",
    };
    format!("({reason}). {remedy}")
}
