//! The schemas that AWS publishes, as they are compiled in.
//!
//! Each schema is a gzip member of its own, so reading one decompresses no other. The index lists their sizes in order.

use std::sync::LazyLock;

use flate2::read::GzDecoder;
use serde_json::Value;

const INDEX: &str = include_str!("../../schemas/index.tsv");
const SCHEMAS: &[u8] = include_bytes!("../../schemas/schemas.jsonl.gz");

fn entries() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    INDEX.lines().scan(SCHEMAS, |rest, line| {
        let (name, size) = line.split_once('\t')?;
        Some((name, rest.split_off(..size.trim().parse::<usize>().ok()?)?))
    })
}

/// Such as `AWS::SNS::Topic`, in alphabetical order.
pub fn type_names() -> impl Iterator<Item = &'static str> {
    entries().map(|(name, _)| name)
}

/// Also returns the name, to be kept for good.
pub fn schema(type_name: &str) -> Option<(&'static str, Value)> {
    static ENTRIES: LazyLock<Vec<(&str, &[u8])>> = LazyLock::new(|| entries().collect());
    let (name, compressed) = ENTRIES[ENTRIES.binary_search_by(|(name, _)| (*name).cmp(type_name)).ok()?];
    Some((name, serde_json::from_str(&std::io::read_to_string(GzDecoder::new(compressed)).ok()?).ok()?))
}
