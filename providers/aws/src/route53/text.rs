//! TXT values, and the TXT record that names a Record's owner. Its name and value are stored forms.

use itertools::Itertools;
use windlass_contract::{OWNER_TAG, short_hash};

/// DNS carries text in pieces of this many bytes at most.
const PIECE: usize = 255;

pub fn quoted(value: &str) -> String {
    // Route 53 gives back every other byte in octal.
    let printable = |byte: &u8| match byte {
        b' '..=b'~' => char::from(*byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    if value.starts_with('"') {
        return value.as_bytes().iter().map(printable).collect();
    }
    let escaped = |byte: &u8| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(*byte)),
        _ => printable(byte),
    };
    let pieces = value.as_bytes().chunks(PIECE).map(|piece| piece.iter().map(escaped).join(""));
    format!("\"{}\"", pieces.format("\" \""))
}

/// It lies below the record's name, so it is inside the zone even for the apex, and clashes with no CNAME.
pub fn owner_name(name: &str, type_: &str, set_identifier: Option<&str>) -> String {
    let (wildcard, name) = name.strip_prefix("*.").map_or(("", name), |rest| ("-wildcard", rest));
    let set = set_identifier.map(|identifier| format!("-{}", short_hash(&[identifier], 16))).unwrap_or_default();
    format!("_windlass-{}{wildcard}{set}.{name}", type_.to_lowercase())
}

pub fn owner_value(mark: &str) -> String {
    format!("\"{OWNER_TAG}\" \"{mark}\"")
}

pub fn mark_in(value: &str) -> Option<&str> {
    value.strip_prefix('"')?.strip_prefix(OWNER_TAG)?.strip_prefix("\" \"")?.strip_suffix('"')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_owner_record_keeps_its_form() {
        assert_eq!(owner_name("example.com", "A", None), "_windlass-a.example.com");
        assert_eq!(
            owner_name("*.example.com", "CNAME", Some("abc")),
            "_windlass-cname-wildcard-ba7816bf8f01cfea.example.com"
        );
        assert_eq!(owner_value("i/Record/ns/x"), r#""windlass.dev/owner" "i/Record/ns/x""#);
        assert_eq!(mark_in(&owner_value("m")), Some("m"));
    }

    #[test]
    fn text_is_escaped_and_split_by_bytes() {
        assert_eq!(quoted(r#"a "b" \ é"#), r#""a \"b\" \\ \303\251""#);
        assert_eq!(quoted(&"x".repeat(256)), format!("\"{}\" \"x\"", "x".repeat(255)));
        assert_eq!([quoted(""), quoted(r#""a" "b""#)], [r#""""#, r#""a" "b""#]);
    }
}
