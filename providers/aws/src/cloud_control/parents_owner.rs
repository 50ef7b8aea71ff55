//! Reads the owner of a parent that has no reader of its own: through Cloud Control, or else from the tagging API.

use itertools::Itertools;
use windlass_contract::change_feed::SweepResult;
use windlass_contract::parents::{Freshness, Identity, IsServed, Parent, ParentOwner};
use windlass_contract::{Class, Context, OWNER_TAG, Reason, Result, Session};

use super::api::Api;
use super::corrections::CORRECTIONS;
use super::facts;
use super::parent_ids::{ID_TYPES, first_part, id_start};
use super::relations::{ArnForm, arn_forms, kind_name};
use super::resource_type::ResourceType;
use crate::arn::Arn;
use crate::failure::AnswerExt;
use crate::partition::Partition;
use crate::session::AwsSession;
use crate::sweep_source::TAGGING;

/// The types of the plain names that hand-written kinds take, by their reader.
const OF_READERS: [(&str, &str); 2] = [("EventBus", "Events::EventBus"), ("OptionGroup", "RDS::OptionGroup")];

/// `region` is that of the parent, and is safe to call.
pub async fn find_owner(
    session: &AwsSession,
    parent: &Parent,
    region: &str,
    freshness: Freshness,
    is_served: IsServed<'_>,
) -> Result<ParentOwner> {
    let (own, inferred, arn) = (session.account(), parent.reference.inferred, Arn::parse(&parent.id));
    let account = arn.map(|arn| arn.account).filter(|it| !it.is_empty()).unwrap_or(own);
    let id = parent.id.trim_end_matches(":*").trim_end_matches("/*");
    // A pattern has no single owner.
    if id.contains('*') || session.aws_account().is_none() {
        return Ok(ParentOwner::Unmanaged);
    }
    let of_reader = OF_READERS.iter().find(|it| it.0 == parent.reference.parent_type).map(|it| it.1);
    let mut candidates = locate(id, inferred.and_then(|it| it.type_name).or(of_reader), own, region);
    candidates.retain(|it| is_served(kind_name(it.0)));
    let mut absent = None;
    for (type_name, name) in candidates {
        let full_name = format!("AWS::{type_name}");
        let Some(type_) = ResourceType::load(&full_name).filter(|_| !CORRECTIONS.hand_written.contains_key(&full_name))
        else {
            continue;
        };
        let region = if type_.is_global { "" } else { region };
        let identity =
            Identity { kind: kind_name(type_name), account: Some(account.into()), region: region.into(), name };
        if account != own {
            return Ok(ParentOwner::Unmarked(identity));
        }
        let question = (type_.name, region.to_owned(), identity.name.clone());
        match session.parent_cache.answer(question, freshness, read(session, type_, &identity)).await {
            Ok(ParentOwner::Missing) => absent = absent.or(Some(identity)),
            // A hand-written kind has not needed this permission before, so its absence must not stop that kind.
            Err(error)
                if inferred.is_none() && (error.class == Class::Terminal || error.reason == Reason::Unreachable) =>
            {
                return Ok(ParentOwner::Unmarked(identity));
            }
            answer => return answer,
        }
    }
    match absent {
        Some(identity) => Ok(ParentOwner::Absent(identity)),
        None if inferred.is_some() && arn.is_some() && account == own => {
            let question = (TAGGING.action, region.to_owned(), id.to_owned());
            session.parent_cache.answer(question, freshness, in_tag_index(session, region, id)).await
        }
        None => Ok(ParentOwner::Unmanaged),
    }
}

async fn read(session: &AwsSession, type_: &'static ResourceType, identity: &Identity) -> Result<ParentOwner> {
    let context = Context { region: identity.region.clone(), ..Default::default() };
    let reply = Api::new(session, type_, &context).get(&identity.name).await;
    // The name may be a guess that is no identifier at all.
    let found = reply.none_on(&["InvalidRequestException", "ValidationException"])?;
    let Some(properties) = found.flatten() else { return Ok(ParentOwner::Missing) };
    let mark = type_.tagging.as_ref().and_then(|tagging| tagging.read(&properties).remove(OWNER_TAG));
    let name = facts::identifier(type_, &properties).unwrap_or_else(|| identity.name.clone());
    Ok(mark.map_or_else(|| ParentOwner::Unmarked(Identity { name, ..identity.clone() }), ParentOwner::Marked))
}

/// The index lags and lacks some types, so the engine asks the objects' records when it shows no tag.
async fn in_tag_index(session: &AwsSession, region: &str, arn: &str) -> Result<ParentOwner> {
    let (aws, arns) = (session.clients(region), [arn]);
    // It refuses an ARN whose form it does not know.
    let results = (TAGGING.read)(&aws, &arns).await.none_on(&["InvalidParameterException"])?;
    Ok(match results.and_then(|mut results| results.pop()) {
        Some(SweepResult::Tagged(mut tags)) => {
            tags.remove(OWNER_TAG).map_or(ParentOwner::Unmanaged, ParentOwner::Marked)
        }
        _ => ParentOwner::Unmanaged,
    })
}

/// The types that the resource may be of, each with its identifier. `type_name` is that of a plain name.
pub fn locate(id: &str, type_name: Option<&'static str>, account: &str, region: &str) -> Vec<(&'static str, String)> {
    let of_id = |id: &str| {
        let listed = ID_TYPES.iter().filter(|(start, _)| Some(*start) == id_start(id));
        listed.flat_map(|it| it.1.split_whitespace()).map(|type_name| (type_name, id.to_owned())).collect_vec()
    };
    match (Arn::parse(id), type_name) {
        (Some(arn), _) if arn.service == "ec2" && !of_id(arn.name()).is_empty() => of_id(arn.name()),
        (Some(arn), _) => {
            let forms = arn_forms().filter(|form| form.service == arn.service && arn.resource.starts_with(form.start));
            let best = forms.max_set_by_key(|form| form.start.len());
            best.into_iter().map(|form| (form.type_name, identifier_in(arn, form))).collect()
        }
        (None, Some(type_name)) => {
            let form = arn_forms().find(|form| form.type_name == type_name && form.is_identifier);
            let as_arn = |ArnForm { service, start, .. }| {
                let (partition, resource) = (Partition::of(region).id, &format!("{start}{id}"));
                Arn { partition, service, region, account, resource }.to_string()
            };
            vec![(type_name, form.map_or_else(|| id.to_owned(), as_arn))]
        }
        (None, None) => of_id(id),
    }
}

/// The ARN may be that of a part of the resource, such as a table's stream or a function's alias.
fn identifier_in(arn: Arn, form: ArnForm) -> String {
    let rest = arn.resource.strip_prefix(form.start).unwrap_or_default();
    let name = match (arn.service, form.start) {
        _ if !form.is_simple => rest.to_owned(),
        ("ssm", "parameter/") if rest.contains('/') => format!("/{rest}"),
        ("cloudwatch" | "ecr" | "ecr-public" | "events", _) => rest.to_owned(),
        ("logs", _) => first_part(rest, &[':']).to_owned(),
        ("iam", _) if !form.is_identifier => arn.name().to_owned(),
        _ => first_part(rest, &['/', ':']).to_owned(),
    };
    if form.is_identifier { Arn { resource: &format!("{}{name}", form.start), ..arn }.to_string() } else { name }
}
