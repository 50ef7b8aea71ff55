//! Certificates.

use super::common::{Converter, becomes, part_of};
use crate::convert::fields::Fields;

pub const CERTIFICATE: &str = "acm.Certificate";
const VALIDATION: &str = "acm.CertificateValidation";
/// The community provider's first version has it outside `options`.
const LOGGING: [&str; 2] =
    ["options.certificateTransparencyLoggingPreference", "certificateTransparencyLoggingPreference"];

pub const KINDS: &[Converter] = &[
    becomes(CERTIFICATE, "Certificate", certificate).late_init(&["keyAlgorithm=RSA_2048"]),
    part_of(VALIDATION, "certificateArn", CERTIFICATE),
];

fn certificate(certificate: &mut Fields) {
    // It only waits until the certificate is issued, as the condition Ready does.
    certificate.fold(VALIDATION, &[], |validation| validation.ignore(&["validationRecordFqdns"]));
    for field in LOGGING.into_iter().filter(|field| certificate.take_text(field).as_deref() == Some("DISABLED")) {
        certificate.note(field, "it is left out, because ACM no longer lets a certificate opt out of the logs");
    }
    let export = certificate.take_text("options.export");
    if certificate.has("certificateBody") {
        return imported(certificate);
    }
    certificate.set("exportable", (export.as_deref() == Some("ENABLED")).then_some(true));
    let first = certificate.take_text("domainName");
    let first = first.or_else(|| certificate.source.observed("domainName").as_str().map(String::from));
    certificate.set("domainNames", first.map(|name| [name]));
    certificate.rename(&[("subjectAlternativeNames", "domainNames")]);
    certificate.keep(&["keyAlgorithm", "certificateAuthorityArn"]);
    // These are the community provider's. It fills in the second by itself, and only email validation uses that.
    certificate.rename(&[("certificateAuthorityARN", "certificateAuthorityArn")]);
    certificate.ignore(&["domainValidationOptions"]);
    match certificate.take_text("validationMethod").as_deref() {
        Some("EMAIL") if certificate.source.external_name().is_some() => {
            certificate.ignore(&["validationOption"]);
            certificate
                .note("validationMethod", "this certificate keeps it, but Windlass would validate a new one by DNS");
        }
        Some("EMAIL") => certificate.lose("validationMethod", "Windlass validates a new certificate by DNS. Set DNS"),
        Some("DNS") => certificate.note(
            "validationMethod",
            "its validation records stay as they are. Add validation to have Windlass write and repair them",
        ),
        _ => {}
    }
}

/// Windlass reads the certificate and its key from one Secret, which a manifest cannot be turned into.
fn imported(certificate: &mut Fields) {
    certificate.ignore(&["certificateBody", "certificateChain", "privateKeySecretRef"]);
    certificate.ignore(&["domainName", "subjectAlternativeNames", "keyAlgorithm", "validationMethod"]);
    let remedy = "Put it into a Secret with the keys tls.crt and tls.key, and add importFrom";
    if certificate.source.external_name().is_some() {
        certificate.note("certificateBody", &format!("ACM keeps it, and Windlass does not import it again. {remedy}"));
    } else {
        certificate.lose("certificateBody", format!("Windlass imports only from a Secret. {remedy}"));
    }
}
