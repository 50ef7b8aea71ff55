//! Imports a certificate from a Kubernetes Secret, and imports it again under the same ARN when the Secret changes.

use aws_sdk_acm::types::Tag;
use aws_smithy_types::Blob;
use itertools::Itertools;
use windlass_contract::references::is_unresolved;
use windlass_contract::{Need, Reason, SecretValue, short_hash};
use windlass_crds::aws::certificate::Parameters;

use super::model::{Call, Certificate, acm, is_imported};
use crate::resource::prelude::*;

const FIELD: &str = "importFrom";
const CERTIFICATES: &str = "tls.crt";
const PRIVATE_KEY: &str = "tls.key";
const BEGIN: &str = "-----BEGIN CERTIFICATE-----";
const END: &str = "-----END CERTIFICATE-----";

pub fn needs(spec: &Parameters) -> Vec<Need> {
    let keys = |name: &str| [CERTIFICATES, PRIVATE_KEY].map(|key| Need::secret(name, key));
    spec.import_from.iter().flat_map(|from| keys(&from.secret_ref.name)).collect()
}

fn secret<'a>(spec: &Parameters, context: &'a Context, key: &str) -> Option<&'a SecretValue> {
    context.secret(&spec.import_from.as_ref()?.secret_ref.name, key)
}

/// Each certificate in PEM text, in one spelling: its lines without carriage returns, and nothing around it.
pub fn blocks(text: &str) -> Vec<String> {
    let bodies = text.split(BEGIN).skip(1).filter_map(|rest| Some(rest.split_once(END)?.0));
    bodies.map(|body| format!("{BEGIN}\n{}\n{END}\n", body.split_whitespace().join("\n"))).collect()
}

/// The Secret's certificate and then its chain. It is empty while the Secret is missing, or a preview may not read it.
pub fn in_secret(spec: &Parameters, context: &Context) -> Result<Vec<String>> {
    let (Some(value), Some(_)) = (secret(spec, context, CERTIFICATES), secret(spec, context, PRIVATE_KEY)) else {
        return Ok(vec![]);
    };
    let text = value.expose_text().unwrap_or_default();
    let found = blocks(text);
    if found.is_empty() && !is_unresolved(text) {
        let message = format!("the Secret's key {CERTIFICATES} holds no certificate in PEM. Put one there");
        return Err(Error::terminal(Reason::InvalidSecret, message).at(FIELD));
    }
    Ok(found)
}

pub async fn held(aws: &Caller<'_>, arn: &str) -> Answer<Vec<String>> {
    let reply = call!(aws, "acm:GetCertificate", acm(aws).get_certificate().certificate_arn(arn));
    let reply = reply.map_err(Certificate::stale_if_missing)?;
    Ok(reply.certificate.iter().chain(&reply.certificate_chain).flat_map(|text| blocks(text)).collect())
}

pub fn plan(planner: &mut Planner<Certificate>) {
    let State { want, facts, extra, .. } = &*planner.state.clone();
    if want.import_from.is_none() || planner.live.is_none() {
        return;
    }
    let not_imported =
        || Error::invalid(FIELD, "ACM has issued this certificate. Declare a second object for the import");
    let wanted = match if is_imported(facts) { in_secret(want, planner.context) } else { Err(not_imported()) } {
        Ok(wanted) => wanted,
        Err(error) => return planner.plan.refuse(FIELD, vec![], error),
    };
    let digests =
        |blocks: &[String]| blocks.iter().map(|block| short_hash(&[&block.replace('\n', "")], 12)).collect_vec();
    let (wanted, held) = (digests(&wanted), digests(&extra.held));
    // ACM may add the root to the chain.
    if wanted.is_empty() || (wanted.first() == held.first() && wanted.iter().all(|one| held.contains(one))) {
        return;
    }
    let [actual, desired] = [held, wanted].map(|all| format!("certificates with hashes {}", all.join(", ")));
    planner.edit(FIELD, diff::one(FIELD, Some(&actual), Some(&desired)), Call::Import, Verb::Set, ()).harm =
        Some("replaces the certificate and its private key, wherever it is in use");
}

/// ACM takes tags only with the first import, which has no `arn`.
pub async fn send(
    aws: &Caller<'_>,
    spec: &Parameters,
    arn: Option<String>,
    tags: Option<Vec<Tag>>,
) -> Answer<Option<String>> {
    let mut blocks = in_secret(spec, aws.context)?.into_iter();
    let request = (acm(aws).import_certificate().set_certificate_arn(arn).set_tags(tags))
        .set_certificate(blocks.next().map(Blob::new))
        .set_certificate_chain(non_empty(blocks).map(|chain| Blob::new(chain.concat())))
        .set_private_key(secret(spec, aws.context, PRIVATE_KEY).map(|key| Blob::new(key.expose())));
    Ok(call!(aws, "acm:ImportCertificate", request)?.certificate_arn)
}
