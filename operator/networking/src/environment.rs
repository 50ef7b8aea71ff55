//! What a pure translation knows about AWS and about Secrets. For a value that is missing, it fails with a
//! [`Query`] and runs again after the lookup. So nothing is looked up that no translation needs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ipnet::IpNet;
use windlass_aws::survey::{Certificate, SecurityGroup, Subnet};
use windlass_contract::{Error, Reason, SecretValue, short_hash};

#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    Subnets,
    PublicSubnets,
    VpcRanges,
    SecurityGroups,
    Certificates,
    CertificateOwner(String),
    WebAcls,
    TargetGroup(String),
    OidcClient(SecretName),
}

/// A namespace and a name.
pub type SecretName = (String, String);

#[derive(Debug, PartialEq)]
pub enum TranslateError {
    NeedsLookup(Query),
    Failed(Error),
}

pub type Translated<T> = Result<T, TranslateError>;

/// Fails with a message that names the cause and the remedy.
pub fn refuse<T>(message: impl Into<String>) -> Translated<T> {
    Err(TranslateError::Failed(Error::terminal(Reason::InvalidSpec, message)))
}

/// `None` in place of a failure. A request for a lookup is still passed on.
pub fn unless_failed<T>(result: Translated<Option<T>>) -> Translated<Option<T>> {
    if let Err(TranslateError::Failed(_)) = result { Ok(None) } else { result }
}

#[derive(Clone)]
pub struct OidcClient {
    pub id: String,
    pub secret: SecretValue,
}

/// How the name of a client secret's copy ends.
pub fn oidc_copy_suffix((namespace, name): &SecretName, client_id: &str) -> String {
    short_hash(&[namespace, name, client_id], 10)
}

pub type Fetched<T> = Result<Arc<T>, Error>;

#[derive(Default)]
pub struct Environment {
    pub cluster: String,
    pub region: String,
    pub vpc_id: String,
    /// The load balancer is outside the cluster's VPC or account.
    pub is_remote: bool,
    pub subnets: Option<Fetched<Vec<Subnet>>>,
    pub public_subnets: Option<Fetched<BTreeSet<String>>>,
    pub vpc_ranges: Option<Fetched<Vec<IpNet>>>,
    pub security_groups: Option<Fetched<Vec<SecurityGroup>>>,
    pub certificates: Option<Fetched<Vec<Certificate>>>,
    pub certificate_owners: BTreeMap<String, Fetched<Option<String>>>,
    pub web_acls: Option<Fetched<BTreeMap<String, String>>>,
    pub target_groups: BTreeMap<String, Fetched<Option<String>>>,
    pub oidc_clients: BTreeMap<SecretName, Fetched<OidcClient>>,
}

fn known<T>(fetched: Option<&Fetched<T>>, query: Query) -> Translated<&T> {
    fetched.ok_or(TranslateError::NeedsLookup(query))?.as_deref().map_err(|error| TranslateError::Failed(error.clone()))
}

impl Environment {
    pub fn subnets(&self) -> Translated<&Vec<Subnet>> {
        known(self.subnets.as_ref(), Query::Subnets)
    }

    pub fn public_subnets(&self) -> Translated<&BTreeSet<String>> {
        known(self.public_subnets.as_ref(), Query::PublicSubnets)
    }

    pub fn vpc_ranges(&self) -> Translated<&Vec<IpNet>> {
        known(self.vpc_ranges.as_ref(), Query::VpcRanges)
    }

    pub fn security_groups(&self) -> Translated<&Vec<SecurityGroup>> {
        known(self.security_groups.as_ref(), Query::SecurityGroups)
    }

    pub fn certificates(&self) -> Translated<&Vec<Certificate>> {
        known(self.certificates.as_ref(), Query::Certificates)
    }

    /// The value of the certificate's owner tag.
    pub fn certificate_owner(&self, arn: &str) -> Translated<&Option<String>> {
        known(self.certificate_owners.get(arn), Query::CertificateOwner(arn.into()))
    }

    pub fn web_acls(&self) -> Translated<&BTreeMap<String, String>> {
        known(self.web_acls.as_ref(), Query::WebAcls)
    }

    /// The ARN of the target group, if it exists.
    pub fn target_group(&self, name: &str) -> Translated<&Option<String>> {
        known(self.target_groups.get(name), Query::TargetGroup(name.into()))
    }

    pub fn oidc_client(&self, secret: &SecretName) -> Translated<&OidcClient> {
        known(self.oidc_clients.get(secret), Query::OidcClient(secret.clone()))
    }

    /// The ids of subnets that are given by id or by their Name tag, in the same order.
    pub fn subnet_ids(&self, given: &[String]) -> Translated<Vec<String>> {
        let mut chosen: Vec<&Subnet> = Vec::new();
        for name in given {
            let is_it = |subnet: &&Subnet| subnet.id == *name || subnet.tags.get("Name") == Some(name);
            let subnet = self.only("subnet", name, self.subnets()?.iter().filter(is_it))?;
            if let Some(other) = chosen.iter().find(|other| other.zone == subnet.zone) {
                let (one, two, zone) = (&other.id, &subnet.id, &subnet.zone);
                return refuse(format!(
                    "the subnets {one} and {two} are both in {zone}, and AWS takes one to a zone. Remove one"
                ));
            }
            chosen.push(subnet);
        }
        Ok(chosen.into_iter().map(|subnet| subnet.id.clone()).collect())
    }

    /// The ids of security groups that are given by id, by their Name tag or by their name.
    pub fn security_group_ids(&self, given: &[String]) -> Translated<Vec<String>> {
        let id = |name: &String| {
            if name.starts_with("sg-") {
                return Ok(name.clone());
            }
            let all = self.security_groups()?;
            let tagged = all.iter().any(|group| group.tags.get("Name") == Some(name));
            let is_it = |group: &&SecurityGroup| {
                if tagged { group.tags.get("Name") == Some(name) } else { group.name == *name }
            };
            Ok(self.only("security group", name, all.iter().filter(is_it))?.id.clone())
        };
        given.iter().map(id).collect()
    }

    fn only<T>(&self, what: &str, name: &str, mut found: impl Iterator<Item = T>) -> Translated<T> {
        match (found.next(), found.next()) {
            (Some(only), None) => Ok(only),
            (None, _) => refuse(format!("{} has no {what} with the id or name {name:?}. Correct it", self.vpc_id)),
            _ => refuse(format!("{} has more than one {what} named {name:?}. Give its id", self.vpc_id)),
        }
    }
}
