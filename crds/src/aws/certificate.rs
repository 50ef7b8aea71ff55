use super::common::Regional;
use super::route53::ZONE_ID;
use crate::reference::{Source, fact};
use crate::schema::{OBJECT_NAME, fixed, matching, rules};

const ZONE: &[Source] = &[fact("Zone", "id")];
const DOMAIN_NAME: &str =
    r"^(\*\.)?([A-Za-z0-9]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?\.)+[A-Za-z0-9][-A-Za-z0-9]{0,61}[A-Za-z0-9]$";

// cert-manager has the plural `certificates` and the singular `certificate`.
managed!("acm.aws.windlass.dev", "Certificate", "acmcertificates", "An ACM certificate. It is Ready once it is issued.";
singular: "acmcertificate";
columns: [
    ("Domain", ".status.atProvider.domainName"),
    ("Status", ".status.atProvider.status"),
    ("Expires", ".status.atProvider.notAfter"),
];
references: [
    Reference::one("validation.zoneId", ZONE).attaches(),
    Reference::many("validation.additionalZoneIds", ZONE).attaches(),
    Reference::literal("certificateAuthorityArn").attaches(),
]);

objects!(
    #[schemars(extend("x-kubernetes-validations" = rules(&[
        (
            "!has(self.importFrom) || !(has(self.domainNames) || has(self.validation) || has(self.keyAlgorithm) || has(self.exportable) || has(self.certificateAuthorityArn))",
            "importFrom goes without domainNames, validation, keyAlgorithm, exportable and certificateAuthorityArn",
        ),
        (
            "!has(self.certificateAuthorityArn) || !(has(self.validation) || has(self.exportable))",
            "validation and exportable are for public certificates, so they go without certificateAuthorityArn",
        ),
    ])))]
    pub struct Parameters {
        #[serde(flatten)]
        pub common: Regional,
        /// The names that it covers. The first is its common name. They cannot be changed.
        #[schemars(length(min = 1, max = 100), extend("items" = matching(253, DOMAIN_NAME)))]
        #[schemars(extend("x-kubernetes-list-type" = "set", "x-kubernetes-validations" = fixed("domainNames")))]
        pub domain_names: Option<Vec<String>>,
        /// Where Windlass writes the validation records. Without it, make those in status.atProvider.validationRecords yourself.
        pub validation: Option<Validation>,
        /// The type of its key. It cannot be changed. Default: RSA_2048.
        #[schemars(extend("enum" = ["RSA_2048", "EC_prime256v1", "EC_secp384r1"], "x-kubernetes-validations" = fixed("keyAlgorithm")))]
        pub key_algorithm: Option<String>,
        /// Lets the private key of a public certificate be exported, which AWS charges for. It cannot be changed. Default: false.
        #[schemars(extend("x-kubernetes-validations" = fixed("exportable")))]
        pub exportable: Option<bool>,
        /// The private CA that issues it, in place of Amazon's public one. It cannot be changed.
        #[schemars(length(max = 256), pattern(r"^arn:[-a-z]+:acm-pca:[^\s]+$"))]
        #[schemars(extend("x-kubernetes-validations" = fixed("certificateAuthorityArn")))]
        pub certificate_authority_arn: Option<String>,
        /// Imports a certificate that somebody else has issued, and imports it again when it changes.
        pub import_from: Option<ImportFrom>,
        /// Lets deletion destroy an imported certificate, whose private key ACM never gives back. Default: false.
        pub force_destroy: Option<bool>,
    }

    pub struct Validation {
        /// The public hosted zone, in the same account, that holds the names.
        #[schemars(length(max = 32), pattern(ZONE_ID))]
        pub zone_id: String,
        /// Further zones. Each name goes to the zone with the longest domain that holds it.
        #[schemars(length(max = 100), extend("items" = matching(32, ZONE_ID)))]
        pub additional_zone_ids: Option<Vec<String>>,
    }

    pub struct ImportFrom {
        /// A Secret with the keys tls.crt and tls.key, in PEM.
        pub secret_ref: TlsSecret,
    }

    pub struct TlsSecret {
        /// The name of a Secret in this object's namespace.
        #[schemars(length(max = 253), pattern(OBJECT_NAME))]
        pub name: String,
    }

    pub struct Facts {
        /// The certificate's ARN.
        pub arn: Option<String>,
        /// The ARN, but only while the status is ISSUED. A listener's reference waits for it.
        pub issued_arn: Option<String>,
        /// The ARN again. The certificate is not deleted while a live object names it in this way.
        pub identifiers: Option<Vec<String>>,
        /// Its common name.
        pub domain_name: Option<String>,
        /// ACM's status, such as PENDING_VALIDATION or ISSUED.
        pub status: Option<String>,
        /// AMAZON_ISSUED, PRIVATE or IMPORTED.
        #[serde(rename = "type")]
        pub type_: Option<String>,
        /// When it expires.
        pub not_after: Option<String>,
        /// How ACM's last renewal stands.
        pub renewal_status: Option<String>,
        /// The DNS records that ACM needs to issue it, and to renew it.
        pub validation_records: Option<Vec<ValidationRecord>>,
        /// The domains that it is validated by in DNS. Another namespace needs a share to get a certificate for one of them.
        pub domains: Option<Vec<Domain>>,
    }

    pub struct Domain {
        /// A name and its wildcard have the same domain.
        pub name: String,
        /// The zone in which Windlass keeps the domain's validation record.
        pub zone_id: Option<String>,
    }

    pub struct ValidationRecord {
        /// The record's full name.
        pub name: String,
        /// Always CNAME.
        #[serde(rename = "type")]
        pub type_: String,
        /// The record's value.
        pub value: String,
    }
);
