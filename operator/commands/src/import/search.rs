//! Finds the resources of one kind that a query asks for.

use futures::StreamExt;
use itertools::Itertools;
use windlass_contract::inventory::{ImportedResource, Inventory, Listed};
use windlass_contract::tags::Tags;
use windlass_contract::{Context, Error, Purpose, Reason, Result, Session};
use windlass_runtime::KindId;

use crate::terminal::Progress;

const CONCURRENT_READS: usize = 8;

pub struct Query {
    pub kinds: Vec<KindId>,
    /// Every hand-written kind is wanted too.
    pub is_all: bool,
    pub names: Vec<String>,
    /// Each is `key` or `key=value`.
    pub tags: Vec<String>,
    pub region: Option<String>,
    pub config: Option<String>,
    /// The namespace to write into the manifests.
    pub namespace: Option<String>,
}

pub struct Search<'a> {
    pub inventory: &'a dyn Inventory,
    pub session: &'a dyn Session,
    pub context: &'a Context,
    pub query: &'a Query,
    pub progress: &'a Progress,
}

impl Search<'_> {
    /// A resource that cannot be read is added to `errors`, and the others are still returned.
    pub async fn run(&self, errors: &mut Vec<String>) -> Vec<ImportedResource> {
        let mut results = if self.query.names.is_empty() { self.all().await } else { vec![] };
        for name in &self.query.names {
            match self.named(name).await {
                Ok(found) => results.extend(found.into_iter().map(Ok)),
                Err(error) => results.push(Err(error.about(name))),
            }
        }
        let (mut found, failures): (Vec<ImportedResource>, Vec<Error>) = results.into_iter().partition_result();
        let kind = self.inventory.kind().descriptor().name.clone();
        errors.extend(failures.iter().map(|error| format!("{kind} {error}")));
        found.sort_by(|one, other| one.name.cmp(&other.name));
        found.dedup_by(|one, other| one.name == other.name);
        found
    }

    async fn all(&self) -> Vec<Result<ImportedResource>> {
        let mut listed = match self.list().await {
            Ok(listed) => listed,
            Err(error) => return vec![Err(error.about("cannot be listed"))],
        };
        listed.retain(|listed| !listed.is_built_in && listed.tags.as_ref().is_none_or(|tags| self.matches(tags)));
        let plural = self.inventory.kind().descriptor().resource.plural.clone();
        let reads = listed.iter().enumerate().map(async |(index, one)| {
            self.progress.set_message(format!("reading {plural}: {} of {}", index + 1, listed.len()));
            self.if_matching(one).await.map_err(|error| error.about(&one.name)).transpose()
        });
        futures::stream::iter(reads).buffered(CONCURRENT_READS).filter_map(std::future::ready).collect().await
    }

    async fn if_matching(&self, listed: &Listed) -> Result<Option<ImportedResource>> {
        // An ordinary read of an empty spec shows the tags, and takes far fewer calls than an import.
        if listed.tags.is_none() && !self.query.tags.is_empty() {
            let observed = self.import(listed, Purpose::Converge).await?;
            if !observed.is_some_and(|observed| self.matches(&observed.tags)) {
                return Ok(None);
            }
        }
        self.import(listed, Purpose::Import).await
    }

    /// Every resource with the name. There may be several, such as the records of one host name.
    async fn named(&self, name: &str) -> Result<Vec<ImportedResource>> {
        self.progress.set_message(format!("reading {name}"));
        if let Some(imported) = self.import(&Listed::named(name), Purpose::Import).await? {
            return Ok(vec![imported]);
        }
        let is_holder = self.inventory.holder().is_some();
        let listed = if is_holder {
            self.inventory.list_within(self.session, &self.context.region, name).await?
        } else {
            self.list().await?
        };
        let mut found = Vec::new();
        let candidates = listed.iter().filter(|listed| {
            is_holder || listed.name == name || listed.title.as_deref() == Some(name.trim_end_matches('.'))
        });
        for listed in candidates.min_set_by_key(|listed| listed.is_built_in) {
            found.extend(self.import(listed, Purpose::Import).await?);
        }
        let region = self.inventory.needs_region().then_some(&self.context.region).or(self.query.region.as_ref());
        let place = region.map_or(String::new(), |region| format!(" and the region {region}"));
        let message =
            format!("there is none in the account {}{place}. Check those, and the name", self.context.account);
        if found.is_empty() { Err(Error::terminal(Reason::NotFound, message)) } else { Ok(found) }
    }

    async fn list(&self) -> Result<Vec<Listed>> {
        self.progress.set_message(format!("listing {}", self.inventory.kind().descriptor().resource.plural));
        let mut listed = self.inventory.list(self.session, &self.context.region).await?;
        listed.retain(|listed| {
            listed.region.as_ref().zip(self.query.region.as_ref()).is_none_or(|(own, wanted)| own == wanted)
        });
        Ok(listed)
    }

    async fn import(&self, listed: &Listed, purpose: Purpose) -> Result<Option<ImportedResource>> {
        let region = listed.region.as_ref().unwrap_or(&self.context.region).clone();
        let context = Context { name: listed.name.clone(), region, purpose, ..self.context.clone() };
        self.inventory.import(self.session, &context).await
    }

    fn matches(&self, tags: &Tags) -> bool {
        self.query.tags.iter().all(|test| match test.split_once('=') {
            Some((key, wanted)) => tags.get(key).is_some_and(|value| value == wanted),
            None => tags.contains_key(test),
        })
    }
}
