use windlass_contract::{Class, Plan, Reason};

use super::ipv6_index::{Range, block};
use super::*;
use crate::resource::Step;
use crate::resource::planner::plan;
use crate::testing::{context, keys, typed};

const AMAZON: (&str, bool) = ("2600:1f18:2de0:6e00::/56", true);
const SECOND: (&str, bool) = ("2600:1f18:1:100::/56", true);
const OWN: (&str, bool) = ("2001:db8::/48", false);

fn indexed(ranges: &[(&str, bool)], index: i32, current: Option<&str>) -> Result<String> {
    let range = |(block, is_from_amazon): &(&str, bool)| Range {
        block: block.parse().unwrap(),
        is_from_amazon: *is_from_amazon,
    };
    block("vpc-1", &ranges.iter().map(range).collect::<Vec<_>>(), index, current)
}

/// The plan for a subnet that had a declared range before. Its first change, the claim, is left out.
fn planned(have: Value, want: Value, indexed_block: Option<Result<String>>) -> Plan<Step<Subnet>> {
    let spec = |fields: &Value| -> Parameters {
        typed(crate::inventory::imported::overlaid(json!({"region": "eu-west-1", "vpcId": "vpc-1"}), fields))
    };
    let mut context = context("subnet-1");
    context.memory.managed.insert(IPV6_BLOCK.into());
    let live = Live::<Subnet>::new("subnet-1", Tags::new(), spec(&have), Facts::default());
    let mut plan = plan(spec(&want), &context, &live.with(Extra { indexed_block, ..Default::default() })).unwrap();
    plan.changes.remove(0);
    plan
}

#[test]
fn an_index_counts_the_64s_of_a_range_of_any_size() {
    assert_eq!(indexed(&[AMAZON], 0, None).unwrap(), "2600:1f18:2de0:6e00::/64");
    assert_eq!(indexed(&[AMAZON], 255, None).unwrap(), "2600:1f18:2de0:6eff::/64");
    assert_eq!(indexed(&[OWN], 0, None).unwrap(), "2001:db8::/64");
    assert_eq!(indexed(&[OWN], 4096, None).unwrap(), "2001:db8:0:1000::/64");
    for index in [256, -1] {
        assert!(indexed(&[AMAZON], index, None).unwrap_err().message.ends_with("Give an index below 256"));
    }
}

#[test]
fn of_several_ranges_the_subnets_own_counts_and_then_amazons() {
    assert_eq!(indexed(&[OWN, AMAZON], 1, None).unwrap(), "2600:1f18:2de0:6e01::/64");
    assert_eq!(indexed(&[AMAZON, OWN], 1, Some("2001:db8:0:7::/64")).unwrap(), "2001:db8:0:1::/64");
    assert_eq!(indexed(&[AMAZON, SECOND], 1, Some("2600:1f18:1:101::/64")).unwrap(), "2600:1f18:1:101::/64");
    assert_eq!(indexed(&[AMAZON, SECOND], 1, None).unwrap_err().reason, Reason::InvalidSpec);
}

#[test]
fn a_stale_read_of_the_vpc_takes_no_range_away() {
    let current = "2001:db8:0:1::/64";
    for shown in [&[][..], &[AMAZON]] {
        let answer = indexed(shown, 1, Some(current));
        let plan = planned(json!({"ipv6CidrBlock": current}), json!({"ipv6CidrBlockIndex": 1}), Some(answer));
        assert!(plan.changes.is_empty());
        assert!(matches!(plan.refusals[0].error.class, Class::Waiting { .. }));
    }
}

#[test]
fn settings_go_off_before_the_range_changes_and_on_after_it() {
    let have = json!({"ipv6CidrBlock": "2001:db8::/64", "enableDns64": true});
    let want = json!({"ipv6CidrBlockIndex": 1, "enableDns64": false, "assignIpv6AddressOnCreation": true});
    let plan = planned(have, want, Some(indexed(&[OWN], 1, None)));
    assert_eq!(keys(&plan), ["enableDns64", IPV6_BLOCK, "assignIpv6AddressOnCreation"]);
    assert!(plan.changes[2].needs.contains(&IPV6_BLOCK.to_owned()));
}

#[test]
fn an_ipv6_only_subnet_keeps_its_range() {
    let native = |block| json!({"ipv6Native": true, "ipv6CidrBlock": block});
    let plan = planned(native("2001:db8::/64"), native("2001:db8:0:1::/64"), None);
    assert!(plan.changes.is_empty());
    assert_eq!(plan.refusals[0].error.reason, Reason::InvalidSpec);
}
