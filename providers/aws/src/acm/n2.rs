//! Lists Amazon N2 certificates. ACM hides them unless the request has `RootHierarchyTypes`, which the SDK lacks.

use aws_sdk_acm::Client;
use aws_sdk_acm::config::interceptors::BeforeTransmitInterceptorContextMut;
use aws_sdk_acm::config::{Builder, ConfigBag, Intercept, RuntimeComponents};
use aws_sdk_acm::error::BoxError;
use serde_json::{Map, Value, json};

use crate::clients::Clients;

const ROOTS: [&str; 2] = ["N2_AMAZON_MANAGED", "N2_SFG2_AMAZON_MANAGED"];

/// [`Clients`] keeps one client of each type.
#[derive(Clone)]
struct N2Client(Client);

#[derive(Debug)]
struct AddRoots;

/// A client for ListCertificates alone, which then lists only Amazon N2 certificates.
pub fn client(aws: &Clients) -> Client {
    aws.client(|config| N2Client(Client::from_conf(Builder::from(config).interceptor(AddRoots).build()))).0
}

impl Intercept for AddRoots {
    fn name(&self) -> &'static str {
        "AddRoots"
    }

    fn modify_before_signing(
        &self,
        context: &mut BeforeTransmitInterceptorContextMut<'_>,
        _: &RuntimeComponents,
        _: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        let request = context.request_mut();
        let mut members: Map<String, Value> = serde_json::from_slice(request.body().bytes().unwrap_or_default())?;
        members.insert("RootHierarchyTypes".into(), json!(ROOTS));
        let body = serde_json::to_vec(&members)?;
        request.headers_mut().try_insert("content-length", body.len().to_string())?;
        *request.body_mut() = body.into();
        Ok(())
    }
}
