//! Route 53 records for the host names of Ingresses and Services, as Record objects.

mod records;
mod registry;
mod request;
mod zones;

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use windlass_aws::survey::{HostedZone, Survey};
use windlass_contract::short_hash;

use super::Stop;
use super::announce::{Note, Notes};
use super::generated::is_synced;
use super::options::DnsPolicy;
use super::reader::Reader;
use super::task::HOST;
use crate::engine::object::Object;
use request::Request;

const REASON: &str = "FailedDNS";
/// On a Record: the Ingress or Service that holds its name.
pub const SOURCE: &str = "windlass.dev/source";

/// A stored form, in the label of each Record.
fn host_id(host: &str) -> String {
    format!("{HOST}{}", short_hash(&[host], 20))
}

fn hosts(reader: &Reader, source: &Object) -> (Vec<String>, Vec<Note>) {
    match reader.setup.options.dns.policy {
        Some(_) => request::hosts(source, source.key.kind == reader.kinds.ingress),
        None => Default::default(),
    }
}

/// The ids of the names that a source asks for, and what is wrong with how it asks.
pub fn hosts_of(reader: &Reader, source: &Object) -> (Vec<String>, Vec<Note>) {
    let (hosts, notes) = hosts(reader, source);
    (hosts.iter().map(|host| host_id(host)).collect(), notes)
}

/// A Record for one of the source's names that may still lead to `address`.
pub fn lagging_record(reader: &Reader, source: &Object, address: &str) -> Option<String> {
    let mut records =
        hosts(reader, source).0.into_iter().flat_map(|host| reader.generated(&host_id(&host), reader.kinds.record));
    let lags = |record: &Arc<Object>| {
        let declared = &record.spec["forProvider"];
        let is_owned = record.status["record"].is_object();
        declared["alias"]["target"]["dnsName"] == address
            || declared["values"][0] == address
            || (is_owned && !is_synced(record))
    };
    records.find(lags).map(|record| reader.engine.registry.describe(&record.key))
}

/// A source that asks for the name. Its request is `None` if that cannot be read, or awaits an address.
struct Claimant {
    source: Arc<Object>,
    name: String,
    request: Option<Request>,
}

struct Pass<'a> {
    reader: &'a Reader<'a>,
    id: &'a str,
    host: String,
    claimants: Vec<Claimant>,
    live: Vec<Arc<Object>>,
    notes: Notes,
}

pub async fn reconcile(reader: &Reader<'_>, id: &str) -> Result<Option<Duration>, Stop> {
    if reader.setup.options.dns.policy.is_none() {
        return Ok(None);
    }
    let live = reader.generated(id, reader.kinds.record);
    let host = live.first().and_then(|record| record.spec["forProvider"]["name"].as_str()).unwrap_or_default().into();
    let mut pass = Pass { reader, id, host, claimants: vec![], live, notes: vec![] };
    pass.gather();
    let mut next = (!pass.claimants.is_empty()).then(|| reader.poll());
    match pass.converge().await {
        Err(Stop::Failed(error)) if !pass.claimants.is_empty() => {
            next = Some(reader.retry_after(&error));
            pass.tell_all(Note::failure(REASON, &error.about(&pass.host)));
        }
        converged => converged?,
    }
    Ok(reader.announce(pass.notes).await.into_iter().chain(next).min())
}

impl Pass<'_> {
    fn gather(&mut self) {
        let reader = self.reader;
        let keys = reader.claimants.lock().of(&reader.task);
        for source in keys.iter().filter_map(|key| reader.get(key)).filter(|source| !source.is_terminating()) {
            let Some(host) = hosts(reader, &source).0.into_iter().find(|host| host_id(host) == self.id) else {
                continue;
            };
            self.host = host;
            // What is wrong with a request is said by the source's own task.
            let request = request::read(&source).ok();
            let has_no_target = request.as_ref().is_some_and(|request| request.targets.is_empty());
            let gets_an_address = source.key.kind == reader.kinds.ingress || source.spec["type"] == "LoadBalancer";
            if !has_no_target || gets_an_address {
                let (name, request) =
                    (reader.engine.registry.describe(&source.key), request.filter(|_| !has_no_target));
                self.claimants.push(Claimant { name, source, request });
            }
        }
    }

    fn tell_all(&mut self, note: Note) {
        self.notes.extend(self.claimants.iter().map(|claimant| (claimant.source.clone(), note.clone())));
    }

    fn is_orphan(&self) -> bool {
        self.reader.setup.options.dns.policy == Some(DnsPolicy::UpsertOnly)
    }

    async fn converge(&mut self) -> Result<(), Stop> {
        let reader = self.reader;
        let is_allowed = zones::is_allowed(&reader.setup.options.dns, &self.host);
        if self.live.is_empty() && (self.claimants.is_empty() || !is_allowed) {
            return Ok(());
        }
        let survey = Survey::new(reader.own_session().await?.as_ref(), "")?;
        let eligible = if is_allowed { zones::eligible(reader, &survey).await? } else { vec![] };
        // A new zone may not be delegated yet, so a record stays where it is while its name is wanted.
        let holds_one =
            |zone: &&HostedZone| self.live.iter().any(|record| record.spec["forProvider"]["zoneId"] == zone.id);
        let chosen = zones::for_host(&eligible, &self.host).into_iter().chain(eligible.iter().filter(holds_one));
        let chosen = chosen.unique_by(|zone| &zone.id).collect_vec();
        if chosen.is_empty() && is_allowed {
            self.report_no_zone();
        }

        let identifiers =
            self.claimants.iter().filter_map(|claimant| Some(claimant.request.as_ref()?.set_identifier.clone()));
        let identifiers = identifiers.unique().collect_vec();
        let mut in_the_way = Vec::new();
        for record in &self.live {
            let (zone, identifier) =
                (&record.spec["forProvider"]["zoneId"], record.spec["forProvider"]["setIdentifier"].as_str());
            // A record that the filters no longer cover is let go, as ExternalDNS would leave it.
            let is_covered = eligible.iter().any(|eligible| *zone == eligible.id);
            let is_awaited = |claimant: &Claimant| {
                claimant.request.is_none()
                    && (identifiers.is_empty() || record.annotation(SOURCE) == Some(&claimant.name))
            };
            if is_covered
                && (identifiers.iter().any(|wanted| wanted.as_deref() == identifier)
                    || self.claimants.iter().any(is_awaited))
            {
                continue;
            }
            // A plain record cannot stand beside a weighted one, and making way is an update under either policy.
            let makes_way = is_covered && identifiers.iter().any(|wanted| wanted.is_some() != identifier.is_some());
            in_the_way.extend(zone.as_str().filter(|_| makes_way).map(String::from));
            if !record.is_terminating() {
                reader
                    .remove(&*reader.set_policy(record, !makes_way && (self.is_orphan() || !is_covered)).await?)
                    .await?;
            }
        }
        let clear = chosen.into_iter().filter(|zone| !in_the_way.contains(&zone.id));
        for (zone, identifier) in clear.cartesian_product(&identifiers).collect_vec() {
            self.declare(&survey, zone, identifier.as_deref()).await?;
        }
        Ok(())
    }

    /// The hosts of an Ingress are often served by some other DNS, so only a name in the annotation is missed.
    fn report_no_zone(&mut self) {
        let is_filtered = !self.reader.setup.options.dns.domains.is_empty();
        let message = format!(
            "no hosted zone that Windlass may use holds {}. Create one, or widen the --dns-zone filters",
            self.host
        );
        let missing = self
            .claimants
            .iter()
            .filter(|claimant| is_filtered || request::names_outright(&claimant.source, &self.host));
        self.notes.extend(missing.map(|claimant| (claimant.source.clone(), Note::warning(REASON, &message))));
    }
}
