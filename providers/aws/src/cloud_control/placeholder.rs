//! Values that stand in for a user's own, and that are within a field's bounds.

use regex::Regex;
use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::{Value, json};

use super::crd_patterns;
use super::node::Node;

pub const EXAMPLE: &str = "example";
const ACCOUNT: &str = "111122223333";

pub fn number(node: &Node) -> Value {
    let outside = |keyword: &str, is_outside: fn(f64) -> bool| {
        node.keyword(keyword).filter(|bound| bound.as_f64().is_some_and(is_outside)).cloned()
    };
    outside("minimum", |least| least > 1.0).or(outside("maximum", |most| most < 1.0)).unwrap_or(json!(1))
}

/// A readable text if one fits, or else one that is made from the pattern.
pub fn text(path: &str, node: &Node) -> String {
    let bound = |keyword: &str| node.keyword(keyword).and_then(Value::as_u64).map(|bound| bound as usize);
    let (least, most) = (bound("minLength").unwrap_or(0), bound("maxLength").unwrap_or(usize::MAX));
    let pattern = node.keyword("pattern").and_then(Value::as_str).and_then(crd_patterns::portable);
    let pattern = pattern.unwrap_or_default();
    let is_arn = path.to_lowercase().trim_end_matches('s').ends_with("arn");
    let readable = match is_arn {
        true if path.contains("Role") => format!("arn:aws:iam::{ACCOUNT}:role/{EXAMPLE}"),
        true => format!("arn:aws:service:us-east-1:{ACCOUNT}:{EXAMPLE}"),
        false => EXAMPLE.into(),
    };
    let readable: String = format!("{readable:x<least$}").chars().take(most).collect();
    let (Ok(regex), Ok(parsed)) = (Regex::new(&pattern), regex_syntax::parse(&pattern)) else { return readable };

    let made = |mut spare: usize| {
        let mut text = String::new();
        write(&parsed, &mut spare, &mut text);
        text
    };
    let lacking = least.saturating_sub(made(0).chars().count());
    let candidates = [made(lacking.max(EXAMPLE.len())), made(lacking), format!("{:x<least$}", made(lacking))];
    let fits = |text: &&String| (least.max(1)..=most).contains(&text.chars().count()) && regex.is_match(text);
    [&readable].into_iter().chain(&candidates).find(fits).unwrap_or(&readable).clone()
}

/// Appends a short match. Repeats of one character make it up to `spare` characters longer.
fn write(pattern: &Hir, spare: &mut usize, text: &mut String) {
    match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => text.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |sign: &char| class.iter().any(|range| (range.start()..=range.end()).contains(sign));
            text.extend("x1Xa0A".chars().chain('!'..='~').find(has).or(class.iter().next().map(|it| it.start())));
        }
        HirKind::Class(Class::Bytes(class)) => text.extend(class.iter().next().map(|it| char::from(it.start()))),
        HirKind::Capture(group) => write(&group.sub, spare, text),
        HirKind::Concat(parts) => parts.iter().for_each(|part| write(part, spare, text)),
        // An empty branch is seldom the one that is meant.
        HirKind::Alternation(branches) => {
            let branch = branches.iter().find(|branch| branch.properties().maximum_len() != Some(0));
            branch.into_iter().for_each(|branch| write(branch, spare, text));
        }
        HirKind::Repetition(repeat) => {
            let (least, most) = (repeat.min as usize, repeat.max.map_or(usize::MAX, |most| most as usize));
            let is_single = matches!(repeat.sub.kind(), HirKind::Class(_));
            let more = if is_single { (most - least).min(*spare) } else { 0 };
            *spare -= more;
            (0..least + more).for_each(|_| write(&repeat.sub, spare, text));
        }
    }
}
