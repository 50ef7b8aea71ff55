//! Finds a resource whose identifier AWS has assigned, by its owner tag or by its name.

use aws_sdk_resourcegroupstagging::Client;
use aws_sdk_resourcegroupstagging::types::TagFilter;
use itertools::Itertools;
use serde_json::Value;
use windlass_contract::references::is_unresolved;
use windlass_contract::tags::Tags;
use windlass_contract::{Class, Context, OWNER_TAG, Reason};

use super::api::{Api, NO_IDENTIFIER};
use super::desired::Desired;
use super::facts;
use super::resource_type::{as_text, value_at};
use crate::arn::Arn;
use crate::failure::{Answer, AnswerExt, Failure};
use crate::resource::lookup::{rank, refuse_duplicates};

/// A list shows no tags, so each resource costs a read.
const MOST_READS: usize = 500;
/// This many reads are spent although nothing suggests that the object has a resource.
const FEW_READS: usize = 20;

/// An identifier, and the resource's properties.
pub type Match = (String, Value);

/// Asks the tagging API. That is cheap, but it lags and does not know every type.
pub async fn in_tag_index(api: &Api<'_>, desired: &Desired) -> Answer<Option<Match>> {
    // The API has no wildcard, and the same object in another installation must match too.
    let filter = TagFilter::builder().key(OWNER_TAG).build();
    let request = api.clients.client(Client::new).get_resources().tag_filters(filter).resources_per_page(100);
    let tagged = pages!(api.clients, "tag:GetResources", request, set_pagination_token <- pagination_token, resource_tag_mapping_list)?;
    let arns = tagged.into_iter().filter_map(|each| {
        let tags: Tags = each.tags.into_iter().flatten().map(|tag| (tag.key, tag.value)).collect();
        rank(api.context, &tags).and(each.resource_arn)
    });
    let arns = arns.collect_vec();
    if arns.is_empty() {
        return Ok(None);
    }
    // An identifier is the ARN, or is made of its parts.
    let steps = |arn: &String| arn.split([':', '/']).skip(5).map(String::from).collect_vec();
    let candidates = match list(api, desired).await? {
        Some(mut listed) => {
            let steps = arns.iter().flat_map(steps).collect_vec();
            listed.retain(|it| it.split('|').any(|part| arns.iter().chain(&steps).any(|known| known == part)));
            listed
        }
        None => arns.iter().flat_map(|arn| steps(arn).pop().into_iter().chain([arn.clone()])).collect(),
    };
    among(api, candidates).await
}

/// Finds what the tagging API does not show, if the type has only a few resources.
pub async fn among_few(api: &Api<'_>, desired: &Desired) -> Answer<Option<Match>> {
    let Some(model) = list_input(api, desired) else { return Ok(None) };
    let search = async {
        let listed = api.list_if_short(model.as_ref()).await?;
        among(api, listed.filter(|listed| listed.len() <= FEW_READS).unwrap_or_default()).await
    };
    as_precaution(search.await)
}

/// Finds the resource whose ARN is made of the name that a create would ask for.
/// Some creates succeed for such a resource, and would take it from its owner.
pub async fn namesake(api: &Api<'_>, desired: &Desired) -> Answer<Option<Match>> {
    let (type_, context) = (api.type_, api.context);
    if let Some(identifier) = predicted_identifier(desired, context).filter(|_| !type_.has_owner_tag()) {
        let properties = api.get(&identifier).await.none_on(&NO_IDENTIFIER)?.flatten();
        return Ok(properties.map(|properties| (identifier, properties)));
    }
    let is_arn = matches!(&type_.identifier[..], [part] if part.to_lowercase().ends_with("arn"));
    let Some(property) = type_.name_property.as_ref().filter(|_| is_arn) else { return Ok(None) };
    let name = desired.properties[property].as_str().unwrap_or(&context.object_name);
    let search = async {
        let mut listed = list(api, desired).await?.into_iter().flatten();
        let Some(arn) = listed.find(|arn| is_arn_of(arn, name, &context.account)) else { return Ok(None) };
        let properties = api.get(&arn).await?.filter(|properties| properties[property] == name);
        Ok(properties.map(|properties| (arn, properties)))
    };
    as_precaution(search.await)
}

/// The identifier of a setting of the account, such as a registry's policy. Its create would overwrite what is there.
fn predicted_identifier(Desired { type_, properties, .. }: &Desired, context: &Context) -> Option<String> {
    let part = |part: &String| match (part.as_str(), value_at(properties, part)) {
        ("AccountId" | "AwsAccountId" | "RegistryId", Value::Null) => Some(context.account.clone()),
        ("Region", Value::Null) => Some(context.region.clone()),
        (_, Value::Null) => (type_.name_property.as_ref() == Some(part)).then(|| context.object_name.clone()),
        (_, value) => Some(as_text(value)).filter(|text| !is_unresolved(text)),
    };
    Some(type_.identifier.iter().map(part).collect::<Option<Vec<_>>>()?.join("|"))
}

/// An ARN that has more than a type and the name may be that of a namesake under another parent.
fn is_arn_of(arn: &str, name: &str, account: &str) -> bool {
    let Some(Arn { resource, .. }) = Arn::parse(arn).filter(|arn| arn.account == account) else { return false };
    resource.split_once([':', '/']).map_or(resource, |(_, rest)| rest) == name
}

/// A stranger's resource that cannot be read must not stop a create.
fn as_precaution(search: Answer<Option<Match>>) -> Answer<Option<Match>> {
    match search {
        Err(Failure { error, .. }) if error.class == Class::Terminal && error.reason != Reason::DuplicateResources => {
            Ok(None)
        }
        found => found,
    }
}

/// Every identifier of the type, or `None` if they cannot be listed or are too many to read.
pub async fn everything(api: &Api<'_>, desired: &Desired) -> Answer<Option<Vec<String>>> {
    Ok(list(api, desired).await?.filter(|listed| listed.len() <= MOST_READS))
}

async fn list(api: &Api<'_>, desired: &Desired) -> Answer<Option<Vec<String>>> {
    let Some(model) = list_input(api, desired) else { return Ok(None) };
    // Some handlers need input that their schema does not mention.
    api.list(model.as_ref()).await.none_on(&["InvalidRequestException", "UnsupportedActionException"])
}

/// The properties that the list handler takes, if it takes any. Returns `None` if the type cannot be listed.
fn list_input(api: &Api, desired: &Desired) -> Option<Option<Value>> {
    let input = &api.type_.schema["handlers"]["list"]["handlerSchema"];
    let names = input["properties"].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
    let required = || input["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let known = |name: &str| {
        let value = desired.properties.get(name).filter(|it| !it.is_null() && !is_unresolved(&it.to_string()))?;
        Some((name.to_owned(), value.clone()))
    };
    if !api.type_.has_handler("list") || required().any(|name| known(name).is_none()) {
        return None;
    }
    Some(input.is_object().then(|| names.chain(required()).filter_map(known).collect()))
}

/// Reads each candidate, and returns the one whose owner tag fits this object best.
pub async fn among(api: &Api<'_>, candidates: Vec<String>) -> Answer<Option<Match>> {
    let Some(tagging) = &api.type_.tagging else { return Ok(None) };
    let mut found = Vec::new();
    for identifier in candidates.into_iter().unique() {
        // A candidate may be a guess that is no identifier at all.
        let read = api.get(&identifier).await.none_on(&NO_IDENTIFIER)?;
        let Some(properties) = read.flatten() else { continue };
        let tags = tagging.read(&properties);
        // AWS accepts other spellings of an identifier, and these must not count as two resources.
        let identifier = facts::identifier(api.type_, &properties).unwrap_or(identifier);
        found.extend(rank(api.context, &tags).map(|rank| (rank, identifier, tags, properties)));
    }
    refuse_duplicates(api.context, found.iter().map(|(_, identifier, tags, _)| (identifier, tags)))?;
    Ok(found.into_iter().min_by_key(|it| it.0).map(|(_, identifier, _, properties)| (identifier, properties)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_arn_that_is_nothing_but_the_name_is_a_namesakes() {
        let is_namesakes = |end: &str| is_arn_of(&format!("arn:aws:x:eu-west-1:{end}"), "orders", "1");
        assert_eq!(["1:orders", "1:stateMachine:orders", "1:group/orders"].map(is_namesakes), [true; 3]);
        let others = ["2:orders", "1:old-orders", "1:app/a1/profile/orders", "1:group/orders/a1"];
        assert_eq!(others.map(is_namesakes), [false; 4]);
    }
}
