//! What the parts of the Certificate kind share.

use aws_sdk_acm::types::CertificateType;
use windlass_contract::Error;
use windlass_crds::aws::certificate::Facts;

use crate::clients::Clients;
use crate::route53::validation_record::StoredRecord;

pub struct Certificate;

#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    WriteRecord,
    DeleteRecord,
    Import,
}

#[derive(Clone, Default)]
pub struct Extra {
    pub placement: Placement,
    /// For a deletion: the validation records that no other certificate needs.
    pub unused: Vec<StoredRecord>,
    /// The ARNs of the resources that use the certificate.
    pub users: Vec<String>,
    /// For `importFrom`: the certificate that ACM holds, and then its chain.
    pub held: Vec<String>,
    pub renewal_problem: Option<Error>,
}

/// Where the records go, and what is there now.
#[derive(Clone, Default)]
pub struct Placement {
    /// Why some of them cannot go anywhere.
    pub obstacle: Option<Error>,
    /// Each domain with the placeholder of a zone that is yet to be created, for a preview.
    pub expected: Vec<(String, String)>,
    /// The value that ACM asks for, and what the zone holds.
    pub records: Vec<(String, StoredRecord)>,
}

impl Placement {
    pub fn is_complete(&self) -> bool {
        self.records.iter().all(|(value, stored)| stored.has(value))
    }
}

pub fn acm(clients: &Clients) -> aws_sdk_acm::Client {
    clients.client(aws_sdk_acm::Client::new)
}

pub fn is_imported(facts: &Facts) -> bool {
    facts.type_.as_deref() == Some(CertificateType::Imported.as_str())
}
