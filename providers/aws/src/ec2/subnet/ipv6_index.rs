//! Finds the /64 that a Subnet's `ipv6CidrBlockIndex` stands for.

use std::net::Ipv6Addr;
use std::time::Duration;

use aws_sdk_ec2::types as sdk;
use ipnet::Ipv6Net;
use itertools::Itertools;
use windlass_contract::Reason;
use windlass_contract::references::{is_unresolved, unknown};

use crate::ec2::{self, Describe, vpc};
use crate::resource::prelude::*;

const FIELD: &str = "ipv6CidrBlockIndex";
/// The VPC may get its range from the same commit, and AWS takes up to some minutes to assign one.
const ASSIGNMENT: Duration = Duration::from_secs(600);

/// One of a VPC's IPv6 ranges.
pub struct Range {
    pub block: Ipv6Net,
    pub is_from_amazon: bool,
}

/// The outer error is that of the read. The inner one says why the index stands for no range.
pub async fn read(aws: &Caller<'_>, vpc_id: &str, index: i32, current: Option<&str>) -> Answer<Result<String>> {
    let not_known = || Ok(Ok(unknown(format!("/64 number {index} of the VPC's range"))));
    if is_unresolved(vpc_id) {
        return not_known();
    }
    let (action, by) = (sdk::Vpc::ACTION, sdk::Vpc::ID_FILTER);
    let by_ids = |ids: Vec<String>| sdk::Vpc::describe(aws, Some(ec2::filter(by, ids)));
    let vpcs = aws.batches.describe((action, by), vec![vpc_id.into()], by_ids, sdk::Vpc::id).await?;
    let ranges = vpcs.iter().filter(|it| it.id() == Some(vpc_id)).flat_map(usable_ranges).collect_vec();

    let expected = aws.context.expected_facts.get(&("VPC".into(), vpc_id.into()));
    let gets_range = expected.and_then(|facts| facts.get("ipv6CidrBlock")).is_some_and(Value::is_string);
    if gets_range && current.is_none() {
        return not_known();
    }
    Ok(block(vpc_id, &ranges, index, current))
}

fn usable_ranges(vpc: &sdk::Vpc) -> Vec<Range> {
    let is_usable = |state| ec2::is_associated(state) && state != Some("associating");
    let usable = vpc.ipv6_cidr_block_association_set().iter().filter(|it| is_usable(vpc::ipv6_state(it)));
    let range = |it: &sdk::VpcIpv6CidrBlockAssociation| {
        Some(Range { block: it.ipv6_cidr_block()?.parse().ok()?, is_from_amazon: vpc::is_from_amazon(it) })
    };
    usable.filter_map(range).collect()
}

/// A subnet stays within the range that it is in, so a VPC's further range never renumbers it.
pub fn block(vpc_id: &str, ranges: &[Range], index: i32, current: Option<&str>) -> Result<String> {
    let has_amazons = ranges.iter().any(|range| range.is_from_amazon);
    let candidates = ranges.iter().filter(|range| match current.and_then(|block| block.parse::<Ipv6Net>().ok()) {
        Some(current) => range.block.contains(&current),
        None => range.is_from_amazon || !has_amazons,
    });
    match candidates.map(|range| range.block).sorted().collect_vec()[..] {
        [range] => nth(range, index),
        [] => {
            let message = format!(
                "waiting for {vpc_id} to have an IPv6 range. If it has none, set amazonProvidedIpv6CidrBlock: true on the VPC"
            );
            Err(Error::waiting(Reason::NotPropagated, ASSIGNMENT, message).at(FIELD))
        }
        ref several => {
            let ranges = several.iter().join(", ");
            Err(Error::invalid(
                FIELD,
                format!("{vpc_id} has several IPv6 ranges ({ranges}). Set ipv6CidrBlock instead"),
            ))
        }
    }
}

fn nth(range: Ipv6Net, index: i32) -> Result<String> {
    let count = 64_u8.checked_sub(range.prefix_len()).map_or(0, |bits| 1_u128 << bits);
    match u128::try_from(index) {
        Ok(index) if index < count => Ok(format!("{}/64", Ipv6Addr::from(u128::from(range.network()) | index << 64))),
        _ => Err(Error::invalid(FIELD, format!("{range} holds {count} /64 ranges. Give an index below {count}"))),
    }
}
