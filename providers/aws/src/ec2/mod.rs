//! The EC2 kinds, and what they share: tags, and finding a resource by id or by owner.

use std::collections::HashMap;
use std::time::Duration;

use async_trait::async_trait;
use aws_sdk_ec2::types::{self as sdk, Filter, ResourceType, Tag, TagSpecification};
use windlass_contract::{OWNER_TAG, Reason};
use windlass_crds::aws::ec2::Ids;

use crate::api_call::ApiCall;
use crate::clients::Clients;
use crate::resource::errors::is_not_found;
use crate::resource::lookup::{Lookup, lookups};
use crate::resource::prelude::*;
use crate::sweep_source::{self, SweepResults, SweepSource};

/// The `tag` and `untag` of a kind that is one resource.
macro_rules! tagging {
    () => {
        async fn tag(aws: &Caller<'_>, state: &State<Self>, tags: &Tags) -> Answer<()> {
            $crate::ec2::tag(aws, vec![state.id.clone()], tags).await
        }

        async fn untag(aws: &Caller<'_>, state: &State<Self>, keys: &[String]) -> Answer<()> {
            $crate::ec2::untag(aws, vec![state.id.clone()], keys).await
        }
    };
}

mod access;
pub mod egress_only_gateway;
pub mod internet_gateway;
pub mod launch_template;
pub mod nat_gateway;
pub mod permission;
pub mod route_table;
pub mod security_group;
pub mod security_group_rule;
pub mod subnet;
pub mod vpc;

/// The part of a descriptor that the EC2 kinds share. One kind's call can be refused for another kind's resource.
pub const EC2: AwsDescriptor = AwsDescriptor {
    holds_data: false,
    not_found_codes: &["NatGatewayNotFound", "Gateway.NotAttached"],
    busy_codes: &["DependencyViolation", "IncorrectState", "InvalidIPAddress.InUse"],
    stale_codes: &["InvalidPermission.Duplicate", "RouteAlreadyExists", "Resource.AlreadyAssociated"],
    sweep: &[SWEEP],
    name_in_arn: |arn| arn.after_type().into(),
    ..AwsDescriptor::new("ec2")
};

const MADE_BY_EKS: [&str; 2] = ["eks:nodegroup-name", "aws:eks:cluster-name"];

/// EC2 may call a new id unknown even after a read has shown it.
const SETTLING: Settling =
    Settling { unseen: Duration::from_secs(60), seen: Duration::from_secs(15), ..Settling::USUAL };

/// An SDK type that one describe call lists, filters, or looks up by id.
#[async_trait]
pub trait Describe: Clone + Send + Sync + 'static {
    const ACTION: &'static str;
    const ID_FILTER: &'static str;
    /// Whether a request for an id that does not exist gets an error. Otherwise it gets an empty list.
    const REFUSES_UNKNOWN_IDS: bool = true;

    fn id(&self) -> Option<&str>;
    fn tag_list(&self) -> &[Tag];
    async fn describe(aws: &Clients, filter: Option<Filter>) -> Answer<Vec<Self>>;
    async fn describe_id(aws: &Clients, id: &str) -> Answer<Vec<Self>>;
}

/// A row has the call with its parameters for filters and for ids, its reply's list, and the id's filter and field.
macro_rules! describe {
    ($($type_:ident: $action:literal $call:ident($set_filters:ident, $ids:ident)
        -> $items:ident, $id_filter:literal = $id:ident;)*) => {$(
        #[async_trait]
        impl Describe for sdk::$type_ {
            const ACTION: &'static str = $action;
            const ID_FILTER: &'static str = $id_filter;

            fn id(&self) -> Option<&str> {
                self.$id()
            }

            fn tag_list(&self) -> &[Tag] {
                self.tags()
            }

            async fn describe(aws: &Clients, filter: Option<Filter>) -> Answer<Vec<Self>> {
                let request = aws.ec2().$call().$set_filters(filter.map(|filter| vec![filter]));
                pages!(aws, $action, request, $items)
            }

            async fn describe_id(aws: &Clients, id: &str) -> Answer<Vec<Self>> {
                Ok(call!(aws, $action, aws.ec2().$call().$ids(id))?.$items.unwrap_or_default())
            }
        }
    )*};
}

describe! {
    InternetGateway: "ec2:DescribeInternetGateways" describe_internet_gateways(set_filters, internet_gateway_ids)
        -> internet_gateways, "internet-gateway-id" = internet_gateway_id;
    NatGateway: "ec2:DescribeNatGateways" describe_nat_gateways(set_filter, nat_gateway_ids)
        -> nat_gateways, "nat-gateway-id" = nat_gateway_id;
    RouteTable: "ec2:DescribeRouteTables" describe_route_tables(set_filters, route_table_ids)
        -> route_tables, "route-table-id" = route_table_id;
    SecurityGroup: "ec2:DescribeSecurityGroups" describe_security_groups(set_filters, group_ids)
        -> security_groups, "group-id" = group_id;
    SecurityGroupRule: "ec2:DescribeSecurityGroupRules"
        describe_security_group_rules(set_filters, security_group_rule_ids)
        -> security_group_rules, "security-group-rule-id" = security_group_rule_id;
    Subnet: "ec2:DescribeSubnets" describe_subnets(set_filters, subnet_ids) -> subnets, "subnet-id" = subnet_id;
    Vpc: "ec2:DescribeVpcs" describe_vpcs(set_filters, vpc_ids) -> vpcs, "vpc-id" = vpc_id;
}

/// Finds the object's resource. Returns its id, its tags and its description.
async fn find<Item: Describe>(aws: &Caller<'_>) -> Answer<Option<(String, Tags, Item)>> {
    find_among(aws, |_: &Item| true).await
}

/// Like [`find`], but ignores every resource for which `counts` is false.
async fn find_among<Item: Describe>(
    aws: &Caller<'_>,
    counts: impl Fn(&Item) -> bool,
) -> Answer<Option<(String, Tags, Item)>> {
    for lookup in lookups(aws.context) {
        let mut items: Vec<Item> = match &lookup {
            Lookup::Owned(_) => {
                let by_marks = |marks: Vec<String>| Item::describe(aws, Some(marked(&marks)));
                let mark = vec![aws.context.claimant.owner.mark()];
                aws.batches.describe((Item::ACTION, "owner"), mark, by_marks, mark_of::<Item>).await?
            }
            // An empty answer to a filter may come from an index that lags. Asked for the id itself,
            // EC2 says that the resource does not exist.
            Lookup::Id(id) if aws.context.memory.id.as_ref() == Some(id) => match Item::describe_id(aws, id).await {
                Ok(items) if items.is_empty() && (Item::REFUSES_UNKNOWN_IDS || still_has_tags(aws, id).await?) => {
                    let message = format!("EC2 neither shows {id} nor says that it is gone");
                    return Err(Error::retryable(Reason::StaleRead, message).into());
                }
                Err(failure) if is_not_found(&EC2, &failure) => vec![],
                answer => answer?,
            },
            // A filter, unlike a list of ids, answers "none" in place of an error.
            Lookup::Id(id) => {
                let by_ids = |ids: Vec<String>| Item::describe(aws, Some(filter(Item::ID_FILTER, ids)));
                aws.batches.describe((Item::ACTION, Item::ID_FILTER), vec![id.clone()], by_ids, Item::id).await?
            }
            Lookup::Marks(marks) => Item::describe(aws, Some(marked(marks))).await?,
        };
        items.retain(&counts);
        let entry = |item: Item| (item.id().unwrap_or_default().to_owned(), tags_of(item.tag_list()), item);
        if let Some(found) = lookup.choose(aws.context, items.into_iter().map(entry).collect())? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// A second opinion, for a type whose describe call has no error for a missing id. Tags can outlast their resource
/// for a while, so a deletion does not wait for them.
async fn still_has_tags(aws: &Caller<'_>, id: &str) -> Answer<bool> {
    if aws.is_deleting() {
        return Ok(false);
    }
    let request = aws.ec2().describe_tags().filters(filter("resource-id", [id]));
    Ok(!pages!(aws, "ec2:DescribeTags", request, tags)?.is_empty())
}

async fn list<Item: Describe>(aws: &Caller<'_>, is_built_in: impl Fn(&Item) -> bool) -> Answer<Vec<Listed>> {
    let items = Item::describe(aws, None).await?;
    Ok(items.iter().map(|item| listed(item.id(), item.tag_list(), is_built_in(item))).collect())
}

/// The network interfaces that match, with those of instances that AWS manages, such as EKS Auto Mode's nodes.
/// An account may hide these from every call that does not ask for them.
pub async fn interfaces(aws: &Clients, filters: Vec<Filter>) -> Answer<Vec<sdk::NetworkInterface>> {
    const ACTION: &str = "ec2:DescribeNetworkInterfaces";
    let request = aws.ec2().describe_network_interfaces().set_filters(Some(filters));
    match pages!(aws, ACTION, request.clone().include_managed_resources(true), network_interfaces) {
        // A region that does not know the parameter hides nothing.
        Err(failure) if failure.is(&["UnknownParameter"]) => pages!(aws, ACTION, request, network_interfaces),
        answer => answer,
    }
}

fn mark_of<Item: Describe>(item: &Item) -> Option<&str> {
    item.tag_list().iter().find(|tag| tag.key() == Some(OWNER_TAG))?.value()
}

pub fn filter(name: &str, values: impl IntoIterator<Item = impl Into<String>>) -> Filter {
    Filter::builder().name(name).set_values(Some(values.into_iter().map(Into::into).collect())).build()
}

fn marked(marks: &[String]) -> Filter {
    filter(&format!("tag:{OWNER_TAG}"), marks)
}

pub fn tags_of(tags: &[Tag]) -> Tags {
    tags.iter().filter_map(|tag| Some((tag.key.clone()?, tag.value.clone().unwrap_or_default()))).collect()
}

fn to_tags(tags: &Tags) -> Option<Vec<Tag>> {
    Some(tags.iter().map(|(key, value)| Tag::builder().key(key).value(value).build()).collect())
}

fn tagged(type_: ResourceType, tags: &Tags) -> TagSpecification {
    TagSpecification::builder().resource_type(type_).set_tags(to_tags(tags)).build()
}

async fn tag(aws: &Caller<'_>, ids: Vec<String>, tags: &Tags) -> Answer<()> {
    call!(aws, "ec2:CreateTags", aws.ec2().create_tags().set_resources(Some(ids)).set_tags(to_tags(tags))).map(drop)
}

async fn untag(aws: &Caller<'_>, ids: Vec<String>, keys: &[String]) -> Answer<()> {
    let tags = keys.iter().map(|key| Tag::builder().key(key).build()).collect();
    call!(aws, "ec2:DeleteTags", aws.ec2().delete_tags().set_resources(Some(ids)).set_tags(Some(tags))).map(drop)
}

fn arn(aws: &Caller<'_>, type_: &str, id: &str) -> Option<String> {
    Some(Arn::new(aws.context, "ec2", &format!("{type_}/{id}")).to_string())
}

fn ids(aws: &Caller<'_>, type_: &str, id: &str, vpc_id: &Option<String>) -> Ids {
    Ids { id: Some(id.into()), arn: arn(aws, type_, id), vpc_id: vpc_id.clone() }
}

/// Whether a listed association of an address range or a subnet is in force. One in an unknown state is.
pub(crate) fn is_associated(state: Option<&str>) -> bool {
    !matches!(state, Some("disassociating" | "disassociated" | "failing" | "failed"))
}

fn listed(name: Option<&str>, tags: &[Tag], is_built_in: bool) -> Listed {
    listed_with(name, tags_of(tags), is_built_in)
}

pub fn listed_with(name: Option<&str>, tags: Tags, is_built_in: bool) -> Listed {
    Listed {
        title: tags.get("Name").cloned(),
        is_built_in: is_built_in || MADE_BY_EKS.iter().any(|key| tags.contains_key(*key)),
        tags: Some(tags),
        ..Listed::named(name.unwrap_or_default())
    }
}

/// The ids with this prefix in a call whose name has one of the words. Other calls only mention such ids.
fn changed_ids(call: &ApiCall, words: &[&str], prefix: &str) -> Vec<String> {
    if ["CreateTags", "DeleteTags"].contains(&call.operation) {
        return call.request.named(&["resourceId"]);
    }
    let is_changed = words.iter().any(|word| call.operation.contains(word));
    let values = call.request.values().chain(call.response.values());
    values.filter(|value| is_changed && value.starts_with(prefix)).map(Into::into).collect()
}

const SWEEP: SweepSource =
    SweepSource { action: "ec2:DescribeTags", spans_regions: false, read: |aws, arns| Box::pin(sweep(aws, arns)) };

async fn sweep(aws: &Clients, arns: &[&str]) -> SweepResults {
    let (ids, mut found) = (sweep_source::names(arns), HashMap::<_, Tags>::new());
    for batch in ids.chunks(200) {
        let filter = filter("resource-id", batch.iter().copied());
        let request = aws.ec2().describe_tags().filters(filter).max_results(1000);
        for tag in pages!(aws, "ec2:DescribeTags", request, tags)? {
            let Some((id, key)) = tag.resource_id.zip(tag.key) else { continue };
            found.entry(id).or_default().insert(key, tag.value.unwrap_or_default());
        }
    }
    Ok(sweep_source::by_id(ids, found))
}
