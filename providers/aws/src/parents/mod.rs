//! Reads the owner of a resource that a spec attaches to, writes into or passes on.

mod keys;
mod lookup;
mod readers;
#[cfg(test)]
mod tests;

use async_trait::async_trait;
use windlass_contract::parents::{Freshness, Parent, ParentFinder, ParentOwner};
use windlass_contract::{Result, Session};
use windlass_crds::reference::{Reference, Relation};

use crate::session::AwsSession;
use lookup::Lookup;
use readers::{READERS, Reader};

/// The kinds of which AWS makes untagged resources for a VPC, a cluster or a role.
const PARTS: &[Reference] = &[
    Reference::literal("name").of_type("AutoScalingGroup"),
    Reference::literal("arn").of_type("InstanceProfile"),
    Reference::literal("id").of_type("LaunchTemplate"),
    Reference::literal("id").of_type("RouteTable"),
    Reference::literal("id").of_type("SecurityGroup"),
];

fn as_part(kind: &str) -> Option<&'static Reference> {
    PARTS.iter().find(|part| part.parent_type == kind)
}

fn reader(reference: &Reference) -> Option<&'static Reader> {
    READERS.iter().find(|reader| reader.parent_type == reference.parent_type)
}

/// The IAM actions that reading the parents in these fields needs, and the owner of a resource that the kind adopts.
pub fn read_actions(kind: &str, references: &'static [Reference]) -> impl Iterator<Item = &'static str> + use<> {
    let checked = references.iter().filter(|reference| reference.relation != Relation::Mention);
    checked.chain(as_part(kind)).filter_map(reader).map(|reader| reader.actions)
}

#[async_trait]
impl ParentFinder for AwsSession {
    async fn find(&self, parent: &Parent, region: &str, freshness: Freshness) -> Result<ParentOwner> {
        let reader = reader(parent.reference).ok_or_else(|| parent.unknown_type())?;
        let question = (reader.parent_type, region.to_owned(), parent.id.clone());
        if let Some(answer) = self.parent_cache.recent(&question).filter(|_| freshness == Freshness::Recent) {
            return answer;
        }
        let clients = &|region: &str| self.clients(region);
        let lookup = Lookup { account: self.account(), is_aws: self.aws_account().is_some(), region, clients };
        let answer: Result<ParentOwner> = (reader.read)(lookup, &parent.id).await.map_err(Into::into);
        self.parent_cache.keep(question, &answer);
        answer
    }

    async fn zones_holding(&self, domains: &[String]) -> Result<Vec<(String, Parent)>> {
        crate::route53::authority::zones_holding(self, domains).await.map_err(Into::into)
    }

    fn as_part(&self, kind: &str) -> Option<&'static Reference> {
        as_part(kind)
    }
}
