//! Sessions with AWS, and lookups in a VPC.

use std::fmt::Debug;
use std::sync::Arc;

use ipnet::IpNet;
use serde::Deserialize;
use windlass_aws::survey::{SecurityGroup, Survey};
use windlass_contract::references::is_unresolved;
use windlass_contract::{ConfigFacts, Error, Reason, Result, Session};
use windlass_crds::aws::listener::Listener;
use windlass_runtime::ARRIVAL;

use crate::Stop;
use crate::environment::{
    Environment, Fetched, OidcClient, Query, SecretName, TranslateError, Translated, oidc_copy_suffix,
};
use crate::location::Location;
use crate::lookups::REGION_LABEL;
use crate::reader::Reader;

pub async fn session(reader: &Reader<'_>, config_name: &str) -> Result<(Arc<dyn Session>, ConfigFacts), Stop> {
    let (config, facts) = reader.engine.config(reader.kinds.config, config_name)?;
    let session = reader.engine.session(&config, &facts).await.ok_or(Stop::Superseded)?;
    Ok((session.map_err(|error| error.about(format!("ProviderConfig {config_name}")))?, facts))
}

/// The session of the ProviderConfig in `--provider-config`.
pub async fn own_session(reader: &Reader<'_>) -> Result<Arc<dyn Session>, Stop> {
    let name = &reader.options.provider_config;
    match session(reader, name).await {
        Err(Stop::Failed(error)) if error.reason == Reason::ProviderConfigNotFound => {
            let message =
                format!("ProviderConfig {name} does not exist. Create it, or name another in --provider-config");
            Err(Error { message, ..error }.into())
        }
        session => Ok(session?.0),
    }
}

pub fn region(reader: &Reader<'_>) -> Result<String> {
    if let Some(known) = reader.lookups.region.get() {
        return Ok(known.clone());
    }
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let of_node = || reader.nodes().iter().find_map(|node| node.labels.get(REGION_LABEL).cloned());
    let given = reader.options.aws_region.clone();
    let found = given.or_else(|| variable("AWS_REGION")).or_else(|| variable("AWS_DEFAULT_REGION")).or_else(of_node);
    let unknown = || {
        Error::waiting(Reason::NoRegion, ARRIVAL, "the cluster's region is not known. Run Windlass with --aws-region")
    };
    found.map(|found| reader.lookups.region.get_or_init(|| found).clone()).ok_or_else(unknown)
}

/// A VPC, with a client for its account and region.
pub struct Vpc {
    pub id: String,
    pub region: String,
    pub survey: Survey,
    pub account: String,
}

impl Vpc {
    pub async fn of_cluster(reader: &Reader<'_>) -> Result<Self, Stop> {
        let (session, region) = (own_session(reader).await?, region(reader)?);
        let survey = Survey::new(session.as_ref(), &region)?;
        let id = match reader.options.aws_vpc_id.as_ref().or(reader.lookups.vpc_id.get()) {
            Some(known) => known.clone(),
            None => {
                let found = reader.lookups.get("cluster", survey.vpc_of_cluster(&reader.cluster)).await;
                let found = found.map_err(|error| {
                    let remedy = "Mend that, or run Windlass with --aws-vpc-id";
                    Error { message: format!("the cluster's VPC is not known: {error}. {remedy}"), ..error }
                })?;
                reader.lookups.vpc_id.get_or_init(|| found.to_string()).clone()
            }
        };
        Ok(Self { id, region, survey, account: session.account().into() })
    }

    pub async fn at(reader: &Reader<'_>, location: &Location) -> Result<Self, Stop> {
        let session = match &location.provider_config {
            Some(name) => session(reader, name).await?.0,
            None => own_session(reader).await?,
        };
        let region = location.region.clone().map_or_else(|| region(reader), Ok)?;
        let survey = Survey::new(session.as_ref(), &region)?;
        Ok(Self { id: location.vpc_id.clone(), region, survey, account: session.account().into() })
    }

    /// Empty if the account has no such VPC in the region.
    pub async fn ranges(&self, reader: &Reader<'_>) -> Fetched<Vec<IpNet>> {
        reader.lookups.get(&self.cache_key(Query::VpcRanges), self.survey.vpc_ranges(&self.id)).await
    }

    /// The account is part of the key, because new credentials may lead to another one.
    pub fn cache_key(&self, query: impl Debug) -> String {
        format!("{} {} {} {query:?}", self.account, self.region, self.id)
    }

    pub async fn security_groups(&self, reader: &Reader<'_>) -> Fetched<Vec<SecurityGroup>> {
        reader.lookups.get(&self.cache_key(Query::SecurityGroups), self.survey.security_groups(&self.id)).await
    }
}

/// Runs pure translations, and looks up what they ask for.
pub struct Resolver<'a> {
    reader: &'a Reader<'a>,
    pub vpc: &'a Vpc,
    pub env: Environment,
}

impl<'a> Resolver<'a> {
    pub fn new(reader: &'a Reader<'a>, vpc: &'a Vpc) -> Self {
        let (cluster, region, vpc_id) = (reader.cluster.clone(), vpc.region.clone(), vpc.id.clone());
        Self { reader, vpc, env: Environment { cluster, region, vpc_id, ..Default::default() } }
    }

    /// Runs a translation again after each lookup that it asks for.
    pub async fn translate<T>(&mut self, run: impl Fn(&Environment) -> Translated<T>) -> Result<T> {
        loop {
            match run(&self.env) {
                Ok(result) => return Ok(result),
                Err(TranslateError::Failed(error)) => return Err(error),
                Err(TranslateError::NeedsLookup(query)) => self.fetch(query).await,
            }
        }
    }

    async fn fetch(&mut self, query: Query) {
        let (Vpc { survey, id, .. }, key) = (self.vpc, &self.vpc.cache_key(&query));
        let (reader, env) = (self.reader, &mut self.env);
        match query {
            Query::Subnets => env.subnets = Some(reader.lookups.get(key, survey.subnets(id)).await),
            Query::PublicSubnets => {
                let fetch = async { survey.public_subnets(id, &survey.subnets(id).await?).await };
                env.public_subnets = Some(reader.lookups.get(key, fetch).await);
            }
            Query::VpcRanges => env.vpc_ranges = Some(self.vpc.ranges(reader).await),
            Query::SecurityGroups => env.security_groups = Some(self.vpc.security_groups(reader).await),
            Query::Certificates => env.certificates = Some(reader.lookups.get(key, survey.certificates()).await),
            Query::CertificateOwner(arn) => {
                env.certificate_owners
                    .insert(arn.clone(), reader.lookups.get(key, survey.certificate_owner(&arn)).await);
            }
            Query::WebAcls => env.web_acls = Some(reader.lookups.get(key, survey.web_acls()).await),
            Query::TargetGroup(group) => {
                let fetch = async { Ok(survey.target_group(&group).await?.map(|found| found.arn)) };
                env.target_groups.insert(group.clone(), reader.lookups.get(key, fetch).await);
            }
            Query::OidcClient(secret) => {
                env.oidc_clients.insert(secret.clone(), oidc_client(reader, &secret).await.map(Arc::new));
            }
        }
    }
}

/// The client id that a load balancer has got from this Secret.
/// A plan that may not read the Secret would otherwise take the id for a new one, which lets other users in.
fn client_id_in_use(reader: &Reader<'_>, secret: &SecretName) -> Option<String> {
    let balancers = reader.engine.store.in_namespace(reader.kinds.balancer, &reader.namespace);
    let listeners = balancers
        .iter()
        .flat_map(|it| Vec::<Listener>::deserialize(&it.spec["forProvider"]["listeners"]).unwrap_or_default());
    let sign_ins = listeners.flat_map(|listener| {
        listener.rules.into_iter().flatten().map(|rule| rule.authenticate).chain([listener.default_authenticate])
    });
    let mut clients = sign_ins.filter_map(|authenticate| authenticate?.oidc);
    clients
        .find(|it| it.client_secret_ref.name.ends_with(&oidc_copy_suffix(secret, &it.client_id)))
        .map(|it| it.client_id)
}

async fn oidc_client(reader: &Reader<'_>, source: &SecretName) -> Result<OidcClient> {
    let (namespace, name) = source;
    let value = |key| reader.secret(namespace, name, key);
    let id = match value("clientID").await {
        Err(error) => value("clientId").await.map_err(|_| error)?,
        Ok(id) => id,
    };
    let secret = value("clientSecret").await?;
    match [&id, &secret].map(|value| value.expose_text().filter(|text| !text.is_empty())) {
        [Some(id), Some(_)] => {
            let in_use = is_unresolved(id).then(|| client_id_in_use(reader, source)).flatten();
            Ok(OidcClient { id: in_use.unwrap_or_else(|| id.into()), secret: secret.clone() })
        }
        _ => Err(Error::terminal(
            Reason::InvalidSecret,
            format!("Secret {namespace}/{name} needs text under both clientID and clientSecret. Fill them in"),
        )),
    }
}
