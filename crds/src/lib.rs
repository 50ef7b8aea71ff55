//! The Kubernetes API of Windlass: types, schemas and validation rules. This crate does no I/O.

#[macro_use]
mod schema;
#[macro_use]
mod managed;

pub mod aws;
pub mod azure;
pub mod config;
pub mod dialect;
pub mod envelope;
pub mod limited;
pub mod manifest;
pub mod provider;
pub mod reference;
pub mod status;
pub mod upbound;
pub mod values_from;

pub use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
pub use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
pub use kube::CustomResourceExt;
pub use kube::core::ApiResource;

/// A port's number or name, as text.
pub fn port_text(port: &IntOrString) -> String {
    match port {
        IntOrString::Int(number) => number.to_string(),
        IntOrString::String(name) => name.clone(),
    }
}
