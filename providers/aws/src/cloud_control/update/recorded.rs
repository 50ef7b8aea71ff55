//! Plans recorded pairs of what was declared and what AWS returned. The recordings are not in this repository, so
//! the test does nothing unless `WINDLASS_CORPUS` names a folder that has them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};
use windlass_contract::{Context, OWNER_TAG, Plan, short_hash};

use super::leaves::Leaf;
use super::{declared, is_within, plan};
use crate::cloud_control::compare::property::Property;
use crate::cloud_control::compare::{Comparison, decoded, is_empty};
use crate::cloud_control::corrections::CORRECTIONS;
use crate::cloud_control::desired::Desired;
use crate::cloud_control::fields::{TAGS, spec_path};
use crate::cloud_control::read::Live;
use crate::cloud_control::resource_type::{ResourceType, as_text};

/// It stands for a declared value that was not recorded.
const UNRECORDED: &str = "__cdkrd_corpus_unresolved__";

#[derive(Deserialize)]
struct Case {
    r#type: String,
    id: Option<String>,
    declared: Value,
    live: Value,
    drifted: Vec<String>,
}

/// By what is counted, how many have passed and how many there are.
#[derive(Default)]
struct Figures(BTreeMap<String, (usize, usize)>);

impl Figures {
    fn count(&mut self, what: &str, has_passed: bool) {
        let (passed, all) = self.0.entry(what.into()).or_default();
        (*passed, *all) = (*passed + usize::from(has_passed), *all + 1);
    }

    fn assert_percent(&self, what: &str, least: usize) {
        let (passed, all) = self.0[what];
        assert!(passed * 100 >= all * least, "{what}: {passed} of {all}");
    }
}

#[test]
#[ignore = "needs the recordings in WINDLASS_CORPUS"]
fn recorded_resources_plan_only_their_real_drift() {
    let corpus = PathBuf::from(std::env::var_os("WINDLASS_CORPUS").unwrap());
    let lines = std::fs::read_to_string(corpus.join("aws-recorded/declared-and-live.jsonl")).unwrap();
    let mut figures = Figures::default();
    for mut case in lines.lines().map(|line| serde_json::from_str::<Case>(line).unwrap()) {
        let type_ = ResourceType::load(&case.r#type);
        figures.count(if case.drifted.is_empty() { "has a schema" } else { "has a schema, drifted" }, type_.is_some());
        let Some(type_) = type_ else { continue };
        let (desired, context) = prepare(type_, &mut case);
        let (mut planned, live) =
            (Plan::default(), Live { identifier: context.name.clone(), properties: case.live, request: None });
        plan(&mut planned, &desired, &context, &live);
        let refused = planned.refusals.iter().flat_map(|refusal| &refusal.differences);
        let differences = planned.changes.iter().flat_map(|change| &change.differences).chain(refused);
        let differences = differences.filter(|it| !format!("{it:?}").contains(UNRECORDED)).collect_vec();

        for path in case.drifted.iter().map(|path| spec_path(type_, path)) {
            let overlaps = |field: &str| is_within(field, &path, '.') || is_within(&path, field, '.');
            let is_found = differences.iter().any(|difference| overlaps(&difference.field));
            figures.count("listed drift found", is_found);
            if !is_found {
                println!("missed: {} {path}", type_.name);
            }
        }
        if !case.drifted.is_empty() {
            continue;
        }
        let is_held_out = u8::from_str_radix(&short_hash(&[type_.name], 2), 16).unwrap().is_multiple_of(5);
        let is_twin = CORRECTIONS.hand_written.contains_key(type_.name);
        figures.count("no change", differences.is_empty());
        figures
            .count(if is_held_out { "no change, held out" } else { "no change, designed on" }, differences.is_empty());
        figures.count(if is_twin { "no change, hand-written" } else { "no change, served" }, differences.is_empty());
        differences.iter().for_each(|difference| println!("false drift: {} {difference:?}", type_.name));
        for leaf in declared(&desired, &context).0 {
            mutate(&mut figures, &context, &leaf, &leaf.value_in(&live.properties));
        }
    }
    figures.0.iter().for_each(|(what, (passed, all))| println!("{what}: {passed} of {all}"));
    figures.assert_percent("no change", 97);
    figures.assert_percent("listed drift found", 100);
    figures.assert_percent("found: another value", 99);
    figures.assert_percent("found: removed item", 95);
    figures.assert_percent("found: added item", 90);
}

/// The spec that a user would write, for a resource that has this object's owner tag.
fn prepare(type_: &'static ResourceType, case: &mut Case) -> (Desired, Context) {
    let mut context = crate::testing::context("recorded");
    (context.name, context.account) = (case.id.clone().unwrap_or_default(), "111111111111".into());
    let live = case.live.to_string();
    let regions = live.split("arn:aws:").skip(1).filter_map(|arn| arn.split(':').nth(1));
    context.region = regions.into_iter().find(|region| !region.is_empty()).unwrap_or("us-east-1").into();
    context.tag_policy.ignored.key_prefixes = Some(vec!["aws:".into()]);

    let root = Leaf::root(type_, Value::Null);
    let mut spec = root.spelt(&root.property.without(&case.declared, &Property::is_read_only));
    if let Some(tagging) = &type_.tagging {
        if !spec[TAGS].is_null() {
            spec[TAGS] = json!(tagging.read(&case.declared));
        }
        let mut tags = tagging.read(&case.live);
        tags.extend(tagging.holds_owner.then(|| (OWNER_TAG.into(), context.claimant.owner.mark())));
        case.live[&tagging.property] = tagging.write(&tags);
    }
    (Desired::parse(type_, &spec).unwrap(), context)
}

/// Changes each declared part of a live value in turn, as somebody might by hand, and counts what is found.
fn mutate(figures: &mut Figures, context: &Context, leaf: &Leaf, live: &Value) {
    let is_same = |live: &Value| Comparison::new(context).is_same(&leaf.property, &leaf.value, live);
    if leaf.is_fixed() || leaf.has_write_only() || is_empty(live) || !is_same(live) {
        return;
    }
    let (declared, live) = (decoded(&leaf.value), decoded(live));
    let name = |pointer: &str| pointer.rsplit('/').find(|key| key.parse::<usize>().is_err()).map(String::from);
    let label = |pointer: &str, value: &Value| (name(pointer), (!value.is_array()).then(|| as_text(value)));
    let declared = parts("", &declared).into_iter().map(|(pointer, value)| label(&pointer, value)).collect_vec();
    // The items that AWS has added to a list of settings are not declared, although they may have the same values.
    let named = leaf.named_items(&leaf.value).map(|(field, _)| field).collect_vec();
    let foreign = leaf.named_items(&live).positions(|(field, _)| !named.contains(&field)).collect_vec();

    figures.count("found: removed field", !is_same(&Value::Null));
    for (pointer, value) in parts("", &live) {
        if !declared.contains(&label(&pointer, value))
            || foreign.iter().any(|at| is_within(&pointer, &format!("/{at}"), '/'))
        {
            continue;
        }
        for (what, other) in mutations(value).into_iter().filter(|(_, other)| other != value) {
            let mut changed = live.clone().into_owned();
            *changed.pointer_mut(&pointer).unwrap() = other;
            let is_found = !is_same(&changed);
            figures.count(&format!("found: {what}"), is_found);
            if !is_found && !["another case", "reversed list"].contains(&what) {
                println!("unseen: {what} at {} {}{pointer}", leaf.property.type_.name, leaf.field);
            }
        }
    }
}

fn mutations(value: &Value) -> Vec<(&'static str, Value)> {
    match value {
        Value::Bool(value) => vec![("another value", json!(!value))],
        Value::Number(value) => vec![("another value", json!(value.as_f64().unwrap() + 1.0))],
        Value::String(text) if *text == text.to_uppercase() => {
            vec![("another value", json!(format!("{text}1"))), ("another case", json!(text.to_lowercase()))]
        }
        Value::String(text) => {
            vec![("another value", json!(format!("{text}1"))), ("another case", json!(text.to_uppercase()))]
        }
        Value::Array(items) if !items.is_empty() => {
            let new =
                if items[0].is_object() { json!({"Effect": "Allow", "Name": "by-hand"}) } else { json!("by-hand") };
            vec![
                ("added item", items.iter().chain([&new]).cloned().collect()),
                ("removed item", json!(items[1..])),
                ("reversed list", items.iter().rev().cloned().collect()),
            ]
        }
        _ => vec![],
    }
}

/// The lists and the plain values, with their JSON pointers.
fn parts<'a>(pointer: &str, value: &'a Value) -> Vec<(String, &'a Value)> {
    let within = |key: &str, inner| parts(&format!("{pointer}{}", super::pointer(&[key.into()])), inner);
    let inner = match value {
        Value::Object(fields) => return fields.iter().flat_map(|(key, inner)| within(key, inner)).collect(),
        Value::Array(items) => items.iter().enumerate().flat_map(|(at, item)| within(&at.to_string(), item)).collect(),
        _ => vec![],
    };
    [(pointer.to_owned(), value)].into_iter().chain(inner).collect()
}
