//! The converter for each kind of Crossplane's AWS provider, by service.

mod acm;
mod actions;
mod common;
mod compute;
mod config;
mod dynamodb;
mod ecr;
mod eks;
mod elbv2;
mod endpoints;
mod iam;
mod iam_users;
mod kms;
mod listener;
mod logs;
mod messaging;
mod network;
mod rds;
mod route53;
mod s3;
mod secrets_manager;
mod sns;

use self::common::Converter;
pub use self::common::namesake;

pub fn converters() -> impl Iterator<Item = &'static Converter> {
    [acm::KINDS, compute::KINDS, config::KINDS, eks::KINDS, elbv2::KINDS, iam::KINDS, messaging::KINDS]
        .into_iter()
        .chain([kms::KINDS, network::KINDS, rds::KINDS, route53::KINDS, s3::KINDS, secrets_manager::KINDS])
        .chain([dynamodb::KINDS, ecr::KINDS, endpoints::KINDS, iam_users::KINDS, logs::KINDS, sns::KINDS])
        .flatten()
}
