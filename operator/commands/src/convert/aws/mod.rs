//! The converter for each kind of Crossplane's AWS provider, by service.

mod acm;
mod actions;
mod common;
mod compute;
mod config;
mod eks;
mod elbv2;
mod iam;
mod kms;
mod listener;
mod messaging;
mod network;
mod rds;
mod route53;
mod s3;
mod secrets_manager;

pub fn converters() -> impl Iterator<Item = &'static common::Converter> {
    [acm::KINDS, compute::KINDS, config::KINDS, eks::KINDS, elbv2::KINDS, iam::KINDS, messaging::KINDS]
        .into_iter()
        .chain([kms::KINDS, network::KINDS, rds::KINDS, route53::KINDS, s3::KINDS, secrets_manager::KINDS])
        .flatten()
}
