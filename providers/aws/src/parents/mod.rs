//! Reads the owner of a resource that a spec attaches to, writes into or passes on.

mod keys;
mod lookup;
mod readers;
#[cfg(test)]
mod tests;

use async_trait::async_trait;
use windlass_contract::parents::{Freshness, IsServed, Parent, ParentFinder, ParentOwner};
use windlass_contract::{Result, Session};
use windlass_crds::reference::{Reference, Relation};

use crate::arn::Arn;
use crate::cloud_control;
use crate::failure::AnswerExt;
use crate::session::AwsSession;
use lookup::{Lookup, is_region};
use readers::{READERS, Reader};

/// The kinds of which AWS makes untagged resources for a VPC, a cluster or a role.
const PARTS: &[Reference] = &[
    Reference::literal("name").of_type("AutoScalingGroup"),
    Reference::literal("arn").of_type("InstanceProfile"),
    Reference::literal("id").of_type("LaunchTemplate"),
    Reference::literal("id").of_type("RouteTable"),
    Reference::literal("id").of_type("SecurityGroup"),
];

/// A generated kind may name any parent by its ARN. These readers take an ARN of any account and region.
const READ_ANY_ARN: [&str; 6] = ["Certificate", "InstanceProfile", "Key", "Policy", "Queue", "Role"];
/// These take one of the account and region that they are asked in. All others take its last part.
const READ_LOCAL_ARN: [&str; 5] = ["DBClusterSnapshot", "DBSnapshot", "LoadBalancer", "Secret", "TargetGroup"];

/// How the services refuse a text that cannot be a name.
const NO_NAME: [&str; 5] =
    ["InvalidInput", "InvalidParameterException", "InvalidParameterValue", "ValidationError", "ValidationException"];

/// The region in the parent's ARN, or else that of the spec.
fn region_of<'a>(parent: &'a Parent, region: &'a str) -> &'a str {
    Arn::parse(&parent.id).map(|arn| arn.region).filter(|its| is_region(its)).unwrap_or(region)
}

fn as_part(kind: &str) -> Option<&'static Reference> {
    PARTS.iter().find(|part| part.parent_type == kind)
}

fn reader(reference: &Reference) -> Option<&'static Reader> {
    READERS.iter().find(|reader| reader.parent_type == reference.parent_type)
}

/// The IAM actions that reading the parents in these fields needs, and the owner of a resource that the kind adopts.
pub fn read_actions(kind: &str, references: &'static [Reference]) -> impl Iterator<Item = &'static str> + use<> {
    let checked = references.iter().filter(|reference| reference.relation != Relation::Mention);
    // Any field of a generated kind may hold an ARN of any type.
    let of_any = if kind.contains('.') { READERS } else { &[] };
    checked.chain(as_part(kind)).filter_map(reader).chain(of_any).map(|reader| reader.actions)
}

#[async_trait]
impl ParentFinder for AwsSession {
    async fn find(&self, parent: &Parent, region: &str, freshness: Freshness) -> Result<ParentOwner> {
        let reader = reader(parent.reference).ok_or_else(|| parent.unknown_type())?;
        let (region, id) = match Arn::parse(&parent.id).filter(|_| parent.reference.inferred.is_some()) {
            Some(_) if READ_ANY_ARN.contains(&reader.parent_type) => (region, parent.id.as_str()),
            Some(arn) if !arn.account.is_empty() && arn.account != self.account() => return Ok(ParentOwner::Unmanaged),
            Some(_) if READ_LOCAL_ARN.contains(&reader.parent_type) => (region_of(parent, region), parent.id.as_str()),
            Some(arn) => (region_of(parent, region), arn.resource.rsplit(['/', ':']).next().unwrap_or_default()),
            None => (region, parent.id.as_str()),
        };
        let question = (reader.parent_type, region.to_owned(), id.to_owned());
        let clients = &|region: &str| self.clients(region);
        let lookup = Lookup { account: self.account(), is_aws: self.aws_account().is_some(), region, clients };
        let refusals: &[&str] = if parent.reference.inferred.is_some_and(|it| it.is_guess) { &NO_NAME } else { &[] };
        let read = async {
            let owner: Result<_> = (reader.read)(lookup, id).await.none_on(refusals).map_err(Into::into);
            owner.map(|owner| owner.unwrap_or(ParentOwner::Missing))
        };
        self.parent_cache.answer(question, freshness, read).await
    }

    async fn find_generated(
        &self,
        parent: &Parent,
        region: &str,
        freshness: Freshness,
        is_served: IsServed<'_>,
    ) -> Result<ParentOwner> {
        cloud_control::find_owner(self, parent, region_of(parent, region), freshness, is_served).await
    }

    async fn zones_holding(&self, domains: &[String]) -> Result<Vec<(String, Parent)>> {
        crate::route53::authority::zones_holding(self, domains).await.map_err(Into::into)
    }

    fn as_part(&self, kind: &str) -> Option<&'static Reference> {
        as_part(kind)
    }
}
