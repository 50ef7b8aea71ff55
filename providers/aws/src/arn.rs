//! The parts of an ARN.

use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arn<'a> {
    pub service: &'a str,
    pub region: &'a str,
    pub account: &'a str,
    pub resource: &'a str,
}

impl<'a> Arn<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (_partition, service, region, account, resource) =
            text.strip_prefix("arn:")?.splitn(5, ':').collect_tuple()?;
        Some(Self { service, region, account, resource })
    }

    /// What follows the resource's type, such as the id in `vpc/vpc-1`.
    pub fn after_type(&self) -> &'a str {
        self.resource.split_once('/').map_or(self.resource, |(_, rest)| rest)
    }
}
