//! Address ranges, in the form that AWS gives them back.

use std::ops::RangeInclusive;

use ipnet::IpNet;
use windlass_contract::{Error, Result};

/// Clears the host bits, and writes IPv6 in its short form.
pub fn canonical(field: &str, text: &mut String) -> Result<IpNet> {
    let remedy = "Give an address and a prefix length, such as 10.0.0.0/16";
    let range: IpNet =
        text.parse().map_err(|_| Error::invalid(field, format!("{text} is not a CIDR block. {remedy}")))?;
    *text = range.trunc().to_string();
    Ok(range.trunc())
}

pub fn all<'a>(field: &str, texts: impl IntoIterator<Item = &'a mut String>) -> Result<()> {
    texts.into_iter().try_for_each(|text| canonical(field, text).map(drop))
}

/// For a block of a VPC, a subnet or a cluster's Services, whose size AWS limits.
pub fn ipv4(field: &str, text: &mut String, lengths: RangeInclusive<u8>) -> Result<()> {
    match canonical(field, text)? {
        IpNet::V4(range) if lengths.contains(&range.prefix_len()) => Ok(()),
        _ => {
            let (shortest, longest) = lengths.into_inner();
            Err(Error::invalid(field, format!("AWS refuses {text}. Give an IPv4 block from /{shortest} to /{longest}")))
        }
    }
}

pub fn is_ipv6(text: &str) -> bool {
    text.contains(':')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn host_bits_and_spelling_do_not_count() {
        let mut texts = ["10.0.3.7/16".to_owned(), "2001:0DB8:0:0::1/64".to_owned()];
        all("x", &mut texts).unwrap();
        assert_eq!(texts, ["10.0.0.0/16", "2001:db8::/64"]);
    }

    #[test]
    fn a_bad_block_is_refused_by_its_field() {
        for bad in ["10.0.0.0/8", "10.0.0.0/33", "::/16", "10.0.0.0"] {
            assert!(ipv4("cidrBlock", &mut bad.into(), 16..=28).unwrap_err().message.contains("forProvider.cidrBlock"));
        }
    }
}
