//! Finds the zones that answer for a name.
//!
//! Anybody can create a zone for any domain, so the closest zone is not the only one that counts. A zone answers for
//! every name below its domain, until it delegates the name with an NS record.

use itertools::Itertools;
use windlass_contract::parents::Parent;
use windlass_crds::reference::Reference;

use super::address::Address;
use super::{last_part, plain};
use crate::resource::prelude::*;
use crate::session::AwsSession;

const ZONE: &Reference = &Reference::literal("domainNames").of_type("Zone").attaches();

pub async fn zones_holding(session: &AwsSession, domains: &[String]) -> Answer<Vec<(String, Parent)>> {
    let context = Context::default();
    let aws = &Caller::new(session, &context);
    let request = aws.route53().list_hosted_zones();
    let zones = pages!(aws, "route53:ListHostedZones", request, set_marker <- next_marker, hosted_zones)?;
    let public = zones.into_iter().filter(|zone| !zone.config().is_some_and(|config| config.private_zone));
    let public = public.map(|zone| (plain(&zone.name), last_part(&zone.id))).collect_vec();
    let mut found = Vec::new();
    for domain in domains {
        for (apex, id) in &public {
            if let Some(names) = names_between(domain, apex)
                && !delegates(aws, id, names).await?
            {
                found.push((domain.clone(), Parent { reference: ZONE, id: id.clone() }));
            }
        }
    }
    Ok(found)
}

async fn delegates(aws: &Caller<'_>, zone: &str, names: Vec<&str>) -> Answer<bool> {
    for name in names {
        let address = Address { zone, name, type_: "NS", set_identifier: None };
        if !address.group(aws).await?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The domain and its parents below `apex`. `None` if the domain is outside `apex`.
fn names_between<'a>(domain: &'a str, apex: &str) -> Option<Vec<&'a str>> {
    let mut names = std::iter::successors(Some(domain), |name| Some(name.split_once('.')?.1)).collect_vec();
    names.truncate(names.iter().position(|name| *name == apex)?);
    Some(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delegation_can_be_at_any_label_below_the_apex() {
        let between = |domain| names_between(domain, "example.com");
        assert_eq!(between("a.shop.example.com"), Some(vec!["a.shop.example.com", "shop.example.com"]));
        assert_eq!(between("example.com"), Some(vec![]));
        assert_eq!(["badexample.com", "com", "example.com.org"].map(between), [None, None, None]);
    }
}
