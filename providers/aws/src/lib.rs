//! The AWS provider: credentials, clients, error mapping, and a module for each kind.

#[macro_use]
mod clients;
#[macro_use]
mod registry;

mod access;
mod acm;
mod api_call;
mod arn;
mod as_spec;
mod autoscaling;
mod batch;
mod caller;
mod change_feed;
mod cidr;
pub mod cloud_control;
mod credentials;
mod credentials_file;
mod descriptor;
mod ec2;
mod eks;
mod elbv2;
mod events;
mod failure;
mod final_snapshots;
mod iam;
pub mod iam_policy;
mod inventory;
mod kms;
mod limiter;
mod names;
mod parent_cache;
mod parents;
mod partition;
mod policy;
mod provider;
mod rds;
mod resource;
mod route53;
mod s3;
mod scaling;
mod sdk;
mod secrets_manager;
mod session;
mod sqs;
pub mod survey;
mod sweep;
mod sweep_source;
mod tags;
pub mod targets;
#[cfg(test)]
mod testing;
mod trail;
mod transport;
mod unmodelled;
mod upbound;

pub use arn::Arn;
pub use provider::Aws;
pub use upbound::Upbound;
