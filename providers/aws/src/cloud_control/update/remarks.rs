//! What `windlass plan` cannot see or cannot promise about a resource.

use itertools::Itertools;

use super::leaves::Leaf;
use super::notes::Notes;
use crate::cloud_control::resource_type::{ResourceType, paths};

/// `unread` are the fields whose Secrets are not known.
pub fn of_resource(leaves: &[Leaf], unread: &[&Leaf], notes: &Notes) -> impl Iterator<Item = String> {
    let (fixed, others): (Vec<_>, Vec<_>) =
        leaves.iter().filter(|it| it.has_write_only()).partition(|it| it.is_fixed());
    [
        (names(others), "AWS does not return these values, so a change made by hand cannot be seen"),
        (names(fixed), "AWS takes these values only at creation, and does not return them"),
        (names(unread.iter().copied()), "the Secret has not been read, so an update may be due"),
        (notes.assumed(), "the record does not say that these values were sent, so they are taken to be applied"),
        (notes.remembered(), "AWS returns another form of these values, which Windlass has remembered"),
    ]
    .into_iter()
    .filter_map(remark)
}

/// `edited` are the fields that differ, and `resent` those that the update sends although they do not.
pub fn of_update(type_: &ResourceType, leaves: &[Leaf], edited: &[&Leaf], resent: &[&Leaf]) -> Vec<String> {
    let conditional = paths(&type_.schema["conditionalCreateOnlyProperties"]).collect_vec();
    let is_within = |inner: &str, outer: &str| format!("{inner}.").starts_with(&format!("{outer}."));
    let is_conditional = |leaf: &&Leaf| {
        conditional.iter().any(|path| is_within(path, &leaf.property.path) || is_within(&leaf.property.path, path))
    };
    let is_required = |leaf: &&Leaf| leaf.keys.first().is_some_and(|name| type_.root().is_required(name));
    let unsendable = leaves.iter().filter(|it| it.property.is_create_only() && it.property.is_write_only());
    [
        (
            names(edited.iter().copied().filter(is_conditional)),
            "AWS makes only some edits of these in place. It refuses the others, and nothing is replaced",
        ),
        (names(resent.iter().copied()), "the update sends these values again, which undoes a change made by hand"),
        (
            names(unsendable.filter(is_required)),
            "the schema requires these values and lets no update send them, so AWS may refuse every update",
        ),
    ]
    .into_iter()
    .filter_map(remark)
    .collect()
}

fn names<'a>(leaves: impl IntoIterator<Item = &'a Leaf>) -> String {
    leaves.into_iter().map(|leaf| &leaf.field).join(", ")
}

fn remark((fields, text): (String, &str)) -> Option<String> {
    (!fields.is_empty()).then(|| format!("{fields}: {text}"))
}
