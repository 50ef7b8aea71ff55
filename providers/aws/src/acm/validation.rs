//! Keeps a certificate's validation records in the zones that its spec names.

use itertools::Itertools;
use windlass_contract::references::is_unresolved;
use windlass_contract::{Purpose, Reason};
use windlass_crds::aws::certificate::Parameters;

use super::model::{Call, Certificate, Placement, is_imported};
use crate::resource::prelude::*;
use crate::route53::plain;
use crate::route53::validation_record::{StoredRecord, zone_domain};

pub const FIELD: &str = "validation";
/// A DNS name has 253 characters. ACM's label takes 34 of them, and that of the owner's TXT record 16.
const LONGEST_DOMAIN: usize = 203;
/// The values of a record's note: it is about to be written for the first time, or a read has shown it.
const REQUESTED: &str = "requested";
const SEEN: &str = "seen";

/// The domain that a name is validated by. A name and its wildcard have the same.
pub fn domain_of(name: &str) -> &str {
    name.strip_prefix("*.").unwrap_or(name)
}

/// The zone and the name of each record that the object has placed. A deletion has nothing else to go by, because it
/// resolves no reference and removes the certificate first.
pub fn noted(context: &Context) -> impl Iterator<Item = (&str, &str)> {
    context.memory.notes.keys().filter_map(|key| key.strip_prefix(FIELD)?.strip_prefix('/')?.split_once('/'))
}

pub async fn read(aws: &Caller<'_>, spec: &Parameters, live: Option<&Live<Certificate>>) -> Answer<Placement> {
    let Some(validation) = &spec.validation else { return Ok(Placement::default()) };
    let refused = |error| Ok(Placement { obstacle: Some(error), ..Default::default() });
    let records = live.and_then(|live| live.facts.validation_records.as_deref()).unwrap_or_default();
    if records.is_empty() && live.is_some_and(|live| matches!(live.phase, Phase::Ready | Phase::Pending(_))) {
        return refused(Error::invalid(FIELD, "ACM does not validate this certificate by DNS. Remove the field"));
    }
    let names = live.map_or(spec, |live| &live.spec).domain_names.iter().flatten();
    let domains = names.map(|name| domain_of(name).to_owned()).unique().collect_vec();
    let ids = validation.additional_zone_ids.iter().flatten().chain([&validation.zone_id]).unique().collect_vec();
    // Any name may belong in a zone that is not known yet.
    if let Some(unknown) = ids.iter().find(|id| is_unresolved(id)) {
        let expected = domains.into_iter().map(|domain| (domain, unknown.to_string())).collect();
        return Ok(Placement { expected, ..Default::default() });
    }

    let mut zones = Vec::new();
    for id in ids {
        let problem = match zone_domain(aws, id).await? {
            Some((domain, false)) => {
                zones.push((domain, id.clone()));
                continue;
            }
            Some((_, true)) => format!("zone {id} is private, and ACM looks only in public DNS. Name a public zone"),
            None => format!("this account has no zone {id}. Name one of its zones, or leave the field out"),
        };
        return refused(Error::invalid(FIELD, problem));
    }
    let obstacle = domains.iter().find_map(|domain| zone_for(domain, &zones).err());
    let mut placement = Placement { obstacle, ..Default::default() };
    for record in records {
        let name = plain(&record.name);
        if let Ok(zone) = zone_for(validated_by(&name), &zones) {
            let stored = StoredRecord::read(aws, zone, &name, Some(&record.value)).await?;
            placement.records.push((record.value.clone(), stored));
        }
    }
    Ok(placement)
}

/// The domain that a record with this name validates.
pub fn validated_by(record: &str) -> &str {
    record.split_once('.').map_or(record, |(_, domain)| domain)
}

/// `zones` has each zone's domain and id. The longest domain wins, because the others delegate to it.
pub fn zone_for<'a>(domain: &str, zones: &'a [(String, String)]) -> Result<&'a str> {
    let holds = |apex: &String| domain == apex || domain.ends_with(&format!(".{apex}"));
    let problem = match zones.iter().filter(|(apex, _)| holds(apex)).max_by_key(|(apex, _)| apex.len()) {
        Some(_) if domain.len() > LONGEST_DOMAIN => {
            format!(
                "{domain} leaves no room for the owner's TXT record. Leave the field out, and make the records yourself"
            )
        }
        Some((_, id)) => return Ok(id),
        None => format!(
            "{domain} is outside {}. Add its zone to additionalZoneIds, or leave the field out and make the records yourself",
            zones.iter().map(|(apex, _)| apex).join(" and ")
        ),
    };
    Err(Error::invalid(FIELD, problem))
}

/// ACM validates the names of a public certificate only. The others do not profit from anybody's records.
fn public_domains(planner: &Planner<Certificate>) -> Vec<String> {
    let spec = planner.live.map_or(&planner.state.want, |live| &live.spec);
    let is_public = spec.certificate_authority_arn.is_none() && !is_imported(&planner.state.facts);
    let names = spec.domain_names.iter().flatten().filter(|name| is_public && !is_unresolved(name));
    names.map(|name| domain_of(name).to_owned()).unique().collect()
}

pub fn plan(planner: &mut Planner<Certificate>) {
    let (state, context) = (planner.state.clone(), planner.context);
    planner.plan.domains = public_domains(planner);
    let Placement { obstacle, expected, records } = &state.extra.placement;
    // A record stays after its zone has left the spec. That zone may still be the one that the world asks.
    planner.plan.notes = context.memory.notes.clone();
    if let Some(error) = obstacle {
        planner.plan.refuse(FIELD, vec![], error.clone());
    }
    for (domain, zone) in expected.iter().filter(|_| context.purpose == Purpose::Preview) {
        let differences = diff::one(FIELD, None, Some(&format!("a CNAME record for {domain} in zone {zone}")));
        planner.edit(&format!("{FIELD}/{domain}"), differences, Call::WriteRecord, Verb::Add, ());
    }
    for (index, (value, stored)) in records.iter().enumerate() {
        let (StoredRecord { zone, name, .. }, is_in_place) = (stored, stored.has(value));
        let key = format!("{FIELD}/{zone}/{name}");
        let was_seen = context.memory.notes.get(&key).is_some_and(|note| note == SEEN);
        planner.plan.notes.insert(key.clone(), if was_seen || is_in_place { SEEN } else { REQUESTED }.into());
        if is_in_place {
            continue;
        }
        // The check of the zone's share looks for the zone's id at the end of the new value.
        let desired = format!("{name} CNAME {} in zone {zone}", plain(value));
        let actual = stored.value().map(|actual| format!("{name} CNAME {actual}"));
        let differences = diff::one(FIELD, actual.as_deref(), Some(&desired));
        if stored.is_free() || stored.is_from_certificate() {
            // ACM names the record only after the request, so its first write is no repair.
            planner.edit(&key, differences, Call::WriteRecord, Verb::Add, index).follows = !was_seen;
        } else {
            let owner = stored.mark().unwrap_or("somebody else");
            let message = format!(
                "ACM needs the CNAME record {name} with the value {value}, and {owner} has that name in zone {zone}. \
                 Correct that record, or remove it"
            );
            planner.plan.refuse(&key, differences, Error::terminal(Reason::Conflict, message));
        }
    }
}
