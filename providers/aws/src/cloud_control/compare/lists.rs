//! Whether the order of a list counts, whether AWS adds items to it, and which of its items belong together.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::Value;

use super::property::Property;
use crate::cloud_control::node::Form;
use crate::cloud_control::resource_type::as_text;

/// These are sequences, even where a schema says otherwise.
const COMMAND_LINES: [&str; 7] = ["Args", "Arguments", "Cmd", "Command", "Commands", "EntryPoint", "Entrypoint"];
/// These are sequences, unless the schema says otherwise.
const SEQUENCES: [&str; 14] = [
    "Actions",
    "Activities",
    "Behaviors",
    "Columns",
    "KeySchema",
    "Layers",
    "Order",
    "Path",
    "Processors",
    "Rules",
    "NameServers",
    "Stages",
    "Steps",
    "Transformations",
];
/// These are sets, even where a schema says otherwise.
const SETS: [&str; 7] = ["Attributes", "Configurations", "Ids", "SecurityGroups", "Subnets", "Tags", "Zones"];
/// An item with such a field says itself where it comes.
const RANKS: [&str; 6] = ["Order", "Position", "Precedence", "Priority", "RuleNumber", "RulePriority"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Counts,
    IsFree,
    /// Nothing says. AWS returns many such lists in an order of its own, so only an edit of the order is sent.
    Unknown,
}

pub fn order(list: &Property, items: &[Value]) -> Order {
    let is_ranked = |item: &Value| RANKS.iter().any(|rank| !item[*rank].is_null());
    let says_so = |text: &str| {
        let mut words = text.split(|it: char| !it.is_ascii_alphabetic()).map(str::to_lowercase);
        words.any(|word| ["order", "ordered", "precedence", "priority", "sequence"].contains(&word.as_str()))
    };
    match list.keyword("insertionOrder").and_then(Value::as_bool) {
        _ if list.form() != Form::List => Order::Counts,
        _ if list.is_called(&COMMAND_LINES) && !items.iter().any(Value::is_object) => Order::Counts,
        Some(false) => Order::IsFree,
        _ if items.iter().all(is_ranked) => Order::Unknown,
        None if list.keyword("description").and_then(Value::as_str).is_some_and(says_so) => Order::Counts,
        _ if list.is_called(&SETS) => Order::Unknown,
        Some(true) => Order::Counts,
        // A list of texts that is called Actions holds permissions or ARNs.
        None if list.is_called(&["Actions"]) && !items.iter().any(Value::is_object) => Order::Unknown,
        None if list.is_called(&SEQUENCES) => Order::Counts,
        None => Order::Unknown,
    }
}

/// The fields that name an item, for a list to which AWS adds items: settings with their defaults, or the devices of
/// an instance. Each item of such a list is declared by itself. For any other list there are none.
pub fn key_fields(list: &Property) -> Vec<&'static str> {
    let item = list.item();
    let names = item.node.iter().flat_map(|node| node.field_names()).unique().collect_vec();
    let is_settings = list.keyword("arrayType").is_some_and(|it| it == "AttributeList")
        || (list.holds_settings() && names.iter().any(|name| name.ends_with("Value")));
    let is_key = |name: &&str| match is_settings {
        true => ["Key", "Name", "Namespace"].iter().any(|end| name.ends_with(end)) && *name != "ResourceName",
        false => ["Device", "DeviceName"].contains(name) && list.is_called(&["Mappings", "Volumes"]),
    };
    let keys = names.iter().copied().filter(is_key).collect_vec();
    // The undeclared items are sent back in an update, which a hidden secret cannot be.
    if keys.is_empty() || names.iter().any(|name| item.child(name).is_secret()) { vec![] } else { keys }
}

pub fn key_of(key_fields: &[&str], item: &Value) -> String {
    key_fields.iter().map(|field| &item[*field]).filter(|part| !part.is_null()).map(as_text).join(":")
}

/// Whether each declared item can be given a live item of its own that it matches.
pub fn can_pair(declared: &[&Value], live: &[&Value], matches: &dyn Fn(&Value, &Value) -> bool) -> bool {
    // Equal items are taken out first, so that a set of thousands of addresses costs little.
    let mut spare: HashMap<&Value, usize> = live.iter().copied().counts();
    let mut take = |item: &Value| spare.get_mut(item).filter(|count| **count > 0).map(|count| *count -= 1).is_some();
    let declared = declared.iter().copied().filter(|item| !take(item)).collect_vec();
    let live = live.iter().copied().filter(|item| take(item)).collect_vec();

    let fits = |one: usize, other: usize| matches(declared[one], live[other]);
    let mut partners = vec![None; live.len()];
    (0..declared.len()).all(|one| place(one, &fits, &mut partners, &mut vec![false; live.len()]))
}

/// Finds a partner for a declared item. An item that declares little may have to give up the partner that it has.
fn place(one: usize, fits: &dyn Fn(usize, usize) -> bool, partners: &mut [Option<usize>], tried: &mut [bool]) -> bool {
    let free = (0..partners.len()).find(|other| partners[*other].is_none() && fits(one, *other));
    let partner = free.or_else(|| {
        (0..partners.len()).find(|other| {
            let Some(rival) = partners[*other].filter(|_| !tried[*other] && fits(one, *other)) else { return false };
            tried[*other] = true;
            place(rival, fits, partners, tried)
        })
    });
    partner.map(|other| partners[other] = Some(one)).is_some()
}
