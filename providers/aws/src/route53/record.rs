//! A record set. Every write also replaces its owner's TXT record, in one batch that names both as they
//! were read. So it fails whole if anyone else has touched either since.

use aws_sdk_route53::types::{self as sdk, ChangeAction, ResourceRecord, ResourceRecordSet, RrType};
use itertools::Itertools;
use windlass_contract::{OWNER_TAG, Purpose, Reason, Verdict, short_hash};
use windlass_crds::aws::route53::record::{Alias, AliasTarget, Facts, Object, Parameters, Routing};

use super::address::Address;
use super::neighbours::{self, Batch};
use super::text::{mark_in, mark_of, next_ttl, owner_name, owner_values, quoted, request_of};
use super::{plain, routing};
use crate::resource::CREATE;
use crate::resource::field::{itself, unordered};
use crate::resource::prelude::*;

pub(super) const DEFAULT_TTL: i64 = 300;
const MAX_NAME: usize = 253;
/// Among the managed fields: every routing policy that has a field counts as drift.
const ROUTING: &str = "routing";

pub struct Record;

#[derive(Clone, Default)]
pub struct Stored {
    set: Option<ResourceRecordSet>,
    owner: Option<ResourceRecordSet>,
    /// The other sets that change when this one is written or deleted.
    others: Batch,
    /// The declared routing, and why it cannot be applied yet.
    waiting: Option<(Routing, Error)>,
}

impl Resource for Record {
    type Api = Object;
    type Call = ();
    type Extra = Stored;

    const DESCRIPTOR: AwsDescriptor = AwsDescriptor {
        arn_prefix: None,
        holds_data: false,
        read_actions: "route53:ListResourceRecordSets",
        write_actions: "route53:ChangeResourceRecordSets",
        command_actions: "route53:ListHostedZones route53:ListTagsForResource",
        not_found_codes: &super::NO_ZONE,
        names_in_call: |call| {
            let Some(zone) = super::zone_in(call) else { return vec![] };
            call.request.named(&["name"]).iter().map(|name| event_name(&zone, name)).collect()
        },
        related_names: |_, facts| {
            let record = facts["zoneId"].as_str().zip(facts["fqdn"].as_str());
            Vec::from_iter(record.map(|(zone, name)| event_name(zone, name)))
        },
        ..super::ROUTE53
    };
    const NAME: NameRule = NameRule::Derived(None);
    const TAKES_TAGS: bool = false;
    const FIELDS: &[Field<()>] = &[
        Field::value("values", ()).always(),
        Field::value("ttl", ()).always(),
        Field::value("alias", ()).always(),
        Field::value("weight", ()).always(),
        Field::value("failover", ()).always(),
        Field::value("latencyRegion", ()).always(),
        Field::value("geolocation", ()).always(),
        Field::value("multivalueAnswer", ()).always(),
        Field::value("healthCheckId", ()).or("\"\""),
        Field::uncompared("formerOwnerRecords"),
        Field::uncompared("replaces"),
        Field::uncompared("zoneId"),
        Field::uncompared("name"),
        Field::uncompared("type"),
        Field::uncompared("setIdentifier"),
    ];
    const IMPLIED: &[(&str, &str)] = &[("ttl", "300"), ("alias.evaluateTargetHealth", "false")];

    fn name(spec: &Parameters, _: &str) -> String {
        let set = spec.set_identifier.as_ref().map(|identifier| format!(":{identifier}")).unwrap_or_default();
        format!("{}:{}:{}{set}", spec.zone_id, plain(&spec.name), spec.type_)
    }

    fn prepare(spec: &mut Parameters, context: &Context) -> Result<()> {
        spec.former_owner_records.take_if(|_| !context.claimant.config_allows_adoption);
        spec.routing.multivalue_answer.take_if(|is_on| !*is_on);
        if spec.set_identifier.is_some() && spec.type_ == "NS" {
            return Err(Error::invalid("setIdentifier", "an NS record cannot have a routing policy. Remove it"));
        }
        let excess =
            owner_name(&plain(&spec.name), &spec.type_, spec.set_identifier.as_deref()).len().saturating_sub(MAX_NAME);
        if excess > 0 {
            let problem = format!("it leaves no room for the owner's TXT record. Shorten it by {excess}");
            return Err(Error::invalid("name", problem));
        }
        match &mut spec.alias {
            Some(alias) => {
                alias.target.dns_name = plain(&alias.target.dns_name);
                alias.evaluate_target_health.get_or_insert(false);
            }
            None => drop(spec.ttl.get_or_insert(DEFAULT_TTL)),
        }
        spec.values
            .iter_mut()
            .flatten()
            .filter(|_| ["TXT", "SPF"].contains(&spec.type_.as_str()))
            .for_each(|value| *value = quoted(value));
        Ok(())
    }

    async fn read(aws: &Caller<'_>, spec: &Parameters) -> Answer<Reading<Self>> {
        let (at, context) = (Address::of(aws), aws.context);
        let (set, others) = at.read(aws).await?;
        let mut extra = Stored { set, owner: at.owner(aws).await?, ..Default::default() };
        let needs_room = extra
            .set
            .as_ref()
            .is_none_or(|set| routing::of(set) != spec.routing && refusal(context, &spec.routing, set, "").is_none());
        if aws.is_deleting() {
            for name in spec.former_owner_records.iter().flatten().unique() {
                let (former, _) = Address { name, type_: "TXT", ..at }.read(aws).await?;
                extra.others.deleted.extend(former.filter(neighbours::is_former_owner));
            }
        } else if needs_room && context.purpose != Purpose::Import && !context.claimant.observer {
            match neighbours::make_room(aws, spec, others).await? {
                Ok(batch) => extra.others = batch,
                Err(obstacle) => extra.waiting = Some((spec.routing.clone(), obstacle)),
            }
        }
        let Some(set) = &extra.set else { return Ok(Reading { live: None, extra }) };
        let have = Parameters {
            ttl: set.ttl.filter(|_| set.alias_target.is_none()),
            values: Some(set.resource_records().iter().map(|record| record.value.clone()).collect()),
            alias: set.alias_target().map(|alias| Alias {
                target: AliasTarget { dns_name: plain(&alias.dns_name), hosted_zone_id: alias.hosted_zone_id.clone() },
                evaluate_target_health: Some(alias.evaluate_target_health),
            }),
            routing: routing::of(set),
            health_check_id: set.health_check_id.clone(),
            ..Default::default()
        };
        // A record set has no id, so a hash of its content identifies it.
        let id = short_hash(&[&unordered(json!(have)).to_string()], 16);
        let tags = extra.mark().map(|mark| (OWNER_TAG.into(), mark.into())).into_iter().collect();
        let facts = Facts { fqdn: Some(at.name.into()), zone_id: Some(at.zone.into()) };
        Ok(Live::new(id, tags, have, facts).with(extra))
    }

    fn complete(want: &mut Parameters, reading: &Reading<Self>) -> Result<()> {
        let Some(have) = reading.live.as_ref().map(|live| &live.spec).filter(|_| want.set_identifier.is_some()) else {
            return Ok(());
        };
        // A routing that has to wait must not hold up new values, unless those need the new routing.
        if reading.extra.waiting.is_some() {
            want.routing = have.routing.clone();
            if want.alias.is_some() && have.routing.multivalue_answer.is_some() {
                (want.alias, want.values, want.ttl) = (None, have.values.clone(), have.ttl);
            }
        }
        // Route 53 refuses a TTL that differs from those of the name's other sets, which must not hold up a new weight.
        let rest = |spec: &Parameters| (unordered(json!(spec.values)), spec.routing.clone());
        if want.ttl.is_some() && have.ttl.is_some() && rest(want) != rest(have) {
            want.ttl = have.ttl;
        }
        Ok(())
    }

    fn refine(planner: &mut Planner<Self>) {
        let (State { want, have, extra, .. }, context) = (&*planner.state.clone(), planner.context);
        // An owner whose record has vanished is about to make it again.
        if let Verdict::Refused(error) = context.claimant.judge("this name", extra.mark(), true) {
            planner.refuse(CREATE, error);
        }
        let first = planner.change("values").and_then(|change| change.differences.first().cloned());
        let field = &first.map(|difference| difference.field).unwrap_or_default();
        match extra.set.as_ref().and_then(|set| refusal(context, &want.routing, set, field)) {
            Some(error) => planner.refuse("values", error),
            None => planner.plan.managed.extend(want.set_identifier.as_ref().map(|_| ROUTING.to_owned())),
        }
        let replaced = want.replaces.iter().flatten().map(|name| neighbours::replaced_field(name));
        let is_done = |field: &String| extra.set.is_some() || context.memory.managed.contains(field);
        planner.plan.managed.extend(replaced.filter(is_done));
        if let Some(harm) = extra.others.harm {
            [CREATE, "values"].into_iter().for_each(|key| planner.plan.warn(key, harm));
        }
        match &extra.waiting {
            Some((_, obstacle)) if planner.live.is_none() => planner.refuse(CREATE, obstacle.clone()),
            Some((wanted, obstacle)) => {
                let (field, [old, new]) = (wanted.field(), [&have.routing, wanted].map(routing::to_text));
                planner.plan.refuse(field, diff::one(field, Some(&old), Some(&new)), obstacle.clone());
            }
            None => {}
        }
        // Any other write brings the request up to date too.
        let stored = extra.owner.as_ref().and_then(request_of);
        let [old, new] = [stored.as_ref(), extra.request()].map(|request| request.map(routing::to_text));
        if planner.live.is_some() && planner.plan.changes.is_empty() && old != new {
            let differences = diff::one("requestedRouting", old.as_deref(), new.as_deref());
            planner.edit("requestedRouting", differences, (), Verb::Add, ()).follows = true;
        }
    }

    fn teardown(planner: &mut Planner<Self>) -> Result<()> {
        let mark = planner.context.claimant.owner.mark();
        if planner.live.is_none() && planner.state.extra.mark() == Some(&mark) {
            planner.edit("owner", diff::one("owner", Some(&mark), None), (), Verb::Remove, ());
        }
        Ok(())
    }

    async fn create(aws: &Caller<'_>, state: &State<Self>, _: &Tags) -> Answer<Outcome> {
        done(replace(aws, &state.extra, Some(desired(aws, state)?), &state.extra.others).await)
    }

    async fn edit(aws: &Caller<'_>, state: &State<Self>, edit: &Edit<()>) -> Answer<Outcome> {
        done(match edit.verb {
            Verb::Set => replace(aws, &state.extra, Some(desired(aws, state)?), &state.extra.others).await,
            Verb::Add => rewrite_owner(aws, &state.extra).await,
            Verb::Remove => Self::delete(aws, state).await,
        })
    }

    async fn tag(aws: &Caller<'_>, state: &State<Self>, _: &Tags) -> Answer<()> {
        rewrite_owner(aws, &state.extra).await
    }

    async fn untag(_: &Caller<'_>, _: &State<Self>, _: &[String]) -> Answer<()> {
        Ok(())
    }

    async fn delete(aws: &Caller<'_>, state: &State<Self>) -> Answer<()> {
        replace(aws, &state.extra, None, &state.extra.others).await
    }

    /// A record has no tags, and is chosen by those of its zone.
    async fn list(aws: &Caller<'_>) -> Answer<Vec<Listed>> {
        let mut all = Vec::new();
        for zone in super::zone::Zone::list(aws).await?.into_iter().filter(|zone| !zone.is_built_in) {
            let tags = super::zone_tags(aws, &zone.name).await?;
            let first = aws.route53().list_resource_record_sets().hosted_zone_id(&zone.name);
            let mut request = Some(first.clone());
            while let Some(next) = request.take() {
                let page = call!(aws, "route53:ListResourceRecordSets", next)?;
                for set in &page.resource_record_sets {
                    let (name, type_) = (plain(&set.name), set.r#type.as_str());
                    let is_mark = set.resource_records().iter().any(|record| mark_in(&record.value).is_some());
                    all.push(Listed {
                        is_built_in: is_mark || type_ == "SOA" || (type_ == "NS" && Some(&name) == zone.title.as_ref()),
                        tags: Some(tags.clone()),
                        name: [&zone.name, &name, type_].into_iter().chain(set.set_identifier()).join(":"),
                        title: Some(name.clone()),
                        region: None,
                    });
                }
                request = page.next_record_name.filter(|_| page.is_truncated).map(|name| {
                    let next = first.clone().start_record_name(name).set_start_record_type(page.next_record_type);
                    next.set_start_record_identifier(page.next_record_identifier)
                });
            }
        }
        Ok(all)
    }

    fn locate(name: &str) -> Option<(&str, Value)> {
        let mut parts = name.splitn(4, ':');
        let (zone, record, type_) = parts.next_tuple()?;
        Some((name, json!({"zoneId": zone, "name": record, "type": type_, "setIdentifier": parts.next()})))
    }

    async fn finish_import(aws: &Caller<'_>, live: &Live<Self>, imported: &mut ImportedResource) -> Answer<()> {
        if imported.for_provider["setIdentifier"].is_string() && live.spec.routing == Routing::default() {
            let message = "it has geoproximity or IP-based routing, which a Record has no field for. Leave it out";
            return Err(Error::terminal(Reason::UnmodelledSetting, message).into());
        }
        imported.title = imported.name.split_once(':').unwrap_or_default().1.replace('*', "wildcard");
        let spec = Parameters { type_: itself(&imported.for_provider["type"]), ..Default::default() };
        Self::finish_as_spec(&spec, aws.context, live, &mut imported.for_provider);
        Ok(())
    }

    fn finish_as_spec(spec: &Parameters, _: &Context, live: &Live<Self>, actual: &mut Value) {
        if spec.type_ == "TXT" {
            let bare = |value: &String| {
                let inner = value.trim_matches('"');
                if quoted(inner) == *value && !inner.is_empty() { inner.to_owned() } else { value.clone() }
            };
            actual["values"] = live.spec.values.iter().flatten().map(bare).collect();
        }
    }
}

impl Stored {
    fn mark(&self) -> Option<&str> {
        mark_of(self.owner.as_ref()?)
    }

    fn request(&self) -> Option<&Routing> {
        self.waiting.as_ref().map(|(routing, _)| routing)
    }
}

pub(super) fn values<'a>(values: impl IntoIterator<Item = &'a String>) -> Result<Option<Vec<ResourceRecord>>> {
    let records: Vec<_> =
        built(values.into_iter().map(|value| ResourceRecord::builder().value(value).build()).collect())?;
    Ok(Some(records).filter(|records| !records.is_empty()))
}

/// Says what an edit of the set would lose, if it must not be made.
fn refusal(context: &Context, wanted: &Routing, set: &ResourceRecordSet, field: &str) -> Option<Error> {
    if let Some(setting) = routing::unmodelled(set) {
        return Some(crate::unmodelled::refusal(field, setting));
    }
    // A stored record without the entry ROUTING comes from a time when a switch by hand to the other policies was
    // kept. An upgrade must not undo that switch.
    let (memory, present) = (&context.memory, routing::of(set));
    let is_unmanaged = memory.id.is_some() && !memory.managed.contains(ROUTING) && !context.claimant.observer;
    let was_modelled = |routing: &Routing| routing.weight.is_some() || routing.failover.is_some();
    (is_unmanaged && was_modelled(wanted) && !was_modelled(&present)).then(|| {
        let problem = format!(
            "the record's routing was changed to {} outside Windlass. Declare {} as AWS has it, or change it back there",
            routing::to_text(&present),
            present.field()
        );
        Error::invalid(wanted.field(), problem)
    })
}

fn desired(aws: &Caller<'_>, State { want, have, .. }: &State<Record>) -> Result<ResourceRecordSet> {
    let at = Address::of(aws);
    let alias = want.alias.as_ref().map(|Alias { target, evaluate_target_health }| {
        let alias = sdk::AliasTarget::builder().dns_name(&target.dns_name).hosted_zone_id(&target.hosted_zone_id);
        alias.set_evaluate_target_health(*evaluate_target_health).build()
    });
    let set = (ResourceRecordSet::builder().name(at.name).r#type(at.type_.into()))
        .set_set_identifier(at.set_identifier.map(Into::into))
        .set_ttl(want.ttl)
        .set_resource_records(values(want.values.iter().flatten().unique())?)
        .set_alias_target(built(alias.transpose())?)
        .set_health_check_id(want.health_check_id.clone().or(have.health_check_id.clone()).filter(|id| !id.is_empty()));
    Ok(routing::applied(built(set.build())?, &want.routing))
}

async fn rewrite_owner(aws: &Caller<'_>, stored: &Stored) -> Answer<()> {
    replace(aws, stored, stored.set.clone(), &Batch::default()).await
}

/// The TXT record with our mark, to take the place of `old`.
pub(super) fn owner_record(
    context: &Context,
    at: Address,
    old: Option<&ResourceRecordSet>,
    request: Option<&Routing>,
) -> Result<ResourceRecordSet> {
    let mark = values(&owner_values(&context.claimant.owner.mark(), request))?;
    let owner = ResourceRecordSet::builder().name(at.owner_name()).r#type(RrType::Txt);
    built(owner.ttl(old.map_or(DEFAULT_TTL, next_ttl)).set_resource_records(mark).build())
}

/// Puts `set` with our mark, or nothing, in the place of what was read.
async fn replace(aws: &Caller<'_>, stored: &Stored, set: Option<ResourceRecordSet>, others: &Batch) -> Answer<()> {
    let at = Address::of(aws);
    let owner = owner_record(aws.context, at, stored.owner.as_ref(), stored.request())?;
    let old = stored.set.iter().chain(&stored.owner).chain(&others.deleted);
    let deletions = old.map(|old| (ChangeAction::Delete, old.clone()));
    let new = set.into_iter().flat_map(|set| [set, owner.clone()]).chain(others.created.iter().cloned());
    let creations = new.map(|new| (ChangeAction::Create, new));
    super::send(aws, at.zone, deletions.chain(creations).collect()).await
}

/// The name by which events match a record. The TXT record that names its owner has the same one.
fn event_name(zone: &str, name: &str) -> String {
    let name = plain(name);
    let below = name.split_once('.').filter(|(first, _)| *first == "*" || first.starts_with("_windlass-"));
    format!("{zone}:{}", below.map_or(&*name, |(_, rest)| rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upgrade_keeps_a_policy_that_was_set_by_hand() {
        let set =
            ResourceRecordSet::builder().name("a").r#type(RrType::A).set_identifier("x").region("eu-west-1".into());
        let (set, mut context) = (set.build().unwrap(), crate::testing::context("x"));
        let is_refused =
            |context: &Context, text| refusal(context, &routing::from_text(text).unwrap(), &set, "").is_some();
        assert!(!is_refused(&context, "weight=1"));
        context.memory.id = Some("id".into());
        assert!(is_refused(&context, "weight=1") && !is_refused(&context, "region=eu-west-1"));
        context.memory.managed.insert(ROUTING.into());
        assert!(!is_refused(&context, "weight=1"));
    }
}
