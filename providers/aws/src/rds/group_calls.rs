//! The calls on subnet groups and parameter groups.

use std::collections::BTreeMap;

use aws_sdk_rds::types::{self as sdk, Filter};

use super::model::{Group, Parameter, Scope, WantedGroup};
use super::{client, filter, from_list, to_list};
use crate::clients::Clients;
use crate::resource::prelude::*;

const NO_GROUP: [&str; 3] =
    ["DBClusterParameterGroupNotFound", "DBParameterGroupNotFound", "DBSubnetGroupNotFoundFault"];
const DESCRIPTION: &str = "Managed by Windlass";
const PARAMETERS_PER_CALL: usize = 20;

async fn with_tags(aws: &Clients, name: String, arn: String) -> Answer<Option<Group>> {
    let request = client(aws).list_tags_for_resource().resource_name(&arn);
    let reply = call!(aws, "rds:ListTagsForResource", request).none_on(&NO_GROUP)?;
    Ok(reply.map(|reply| Group { name, arn, tags: from_list(reply.tag_list()), subnet_ids: vec![] }))
}

pub async fn subnet_group(aws: &Clients, name: &str) -> Answer<Option<Group>> {
    let request = client(aws).describe_db_subnet_groups().db_subnet_group_name(name);
    let reply = call!(aws, "rds:DescribeDBSubnetGroups", request).none_on(&NO_GROUP)?;
    let Some(found) = reply.and_then(|reply| reply.db_subnet_groups?.pop()) else { return Ok(None) };
    let subnet_ids = found.subnets().iter().filter_map(|subnet| subnet.subnet_identifier.clone()).collect();
    let group = with_tags(aws, name.into(), found.db_subnet_group_arn.unwrap_or_default()).await?;
    Ok(group.map(|group| Group { subnet_ids, ..group }))
}

pub async fn create_subnet_group(aws: &Clients, name: &str, subnet_ids: &[String], tags: &Tags) -> Answer<()> {
    let request = (client(aws).create_db_subnet_group().db_subnet_group_name(name))
        .db_subnet_group_description(DESCRIPTION)
        .set_subnet_ids(Some(subnet_ids.to_vec()))
        .set_tags(to_list(tags));
    call!(aws, "rds:CreateDBSubnetGroup", request).map(drop)
}

pub async fn set_subnets(aws: &Clients, name: &str, subnet_ids: &[String]) -> Answer<()> {
    let request = client(aws).modify_db_subnet_group().db_subnet_group_name(name);
    call!(aws, "rds:ModifyDBSubnetGroup", request.set_subnet_ids(Some(subnet_ids.to_vec()))).map(drop)
}

pub async fn delete_subnet_group(aws: &Clients, name: &str) -> Answer<()> {
    let request = client(aws).delete_db_subnet_group().db_subnet_group_name(name);
    call!(aws, "rds:DeleteDBSubnetGroup", request).none_on(&NO_GROUP).map(drop)
}

/// The groups whose names pass the test. RDS cannot filter them, and an account has few.
pub async fn parameter_groups(aws: &Clients, scope: Scope, test: impl Fn(&str) -> bool) -> Answer<Vec<Group>> {
    let listed: Vec<(String, String)> = match scope {
        Scope::Instance => {
            let request = client(aws).describe_db_parameter_groups();
            let all = pages!(aws, "rds:DescribeDBParameterGroups", request, set_marker <- marker, db_parameter_groups)?;
            all.into_iter().filter_map(|it| it.db_parameter_group_name.zip(it.db_parameter_group_arn)).collect()
        }
        Scope::Cluster => {
            let (action, request) =
                ("rds:DescribeDBClusterParameterGroups", client(aws).describe_db_cluster_parameter_groups());
            let all = pages!(aws, action, request, set_marker <- marker, db_cluster_parameter_groups)?.into_iter();
            all.filter_map(|it| it.db_cluster_parameter_group_name.zip(it.db_cluster_parameter_group_arn)).collect()
        }
    };
    let mut groups = Vec::new();
    for (name, arn) in listed {
        if test(&name) {
            groups.extend(with_tags(aws, name, arn).await?);
        }
    }
    Ok(groups)
}

pub async fn create_parameter_group(aws: &Clients, scope: Scope, group: &WantedGroup, tags: &Tags) -> Answer<()> {
    let WantedGroup { name, family, .. } = group;
    match scope {
        Scope::Instance => {
            let request = client(aws).create_db_parameter_group().db_parameter_group_name(name);
            let request = request.db_parameter_group_family(family).description(DESCRIPTION).set_tags(to_list(tags));
            call!(aws, "rds:CreateDBParameterGroup", request).map(drop)
        }
        Scope::Cluster => {
            let request = client(aws).create_db_cluster_parameter_group().db_cluster_parameter_group_name(name);
            let request = request.db_parameter_group_family(family).description(DESCRIPTION).set_tags(to_list(tags));
            call!(aws, "rds:CreateDBClusterParameterGroup", request).map(drop)
        }
    }
}

pub async fn delete_parameter_group(aws: &Clients, scope: Scope, name: &str) -> Answer<()> {
    let answer = match scope {
        Scope::Instance => {
            let request = client(aws).delete_db_parameter_group().db_parameter_group_name(name);
            call!(aws, "rds:DeleteDBParameterGroup", request).map(drop)
        }
        Scope::Cluster => {
            let request = client(aws).delete_db_cluster_parameter_group().db_cluster_parameter_group_name(name);
            call!(aws, "rds:DeleteDBClusterParameterGroup", request).map(drop)
        }
    };
    answer.none_on(&NO_GROUP).map(drop)
}

/// With no filter, it reads those that are set.
async fn describe(aws: &Clients, scope: Scope, group: &str, only: Option<Filter>) -> Answer<Vec<sdk::Parameter>> {
    let (source, filters) = (only.is_none().then(|| "user".to_owned()), only.map(|only| vec![only]));
    match scope {
        Scope::Instance => {
            let request = client(aws).describe_db_parameters().db_parameter_group_name(group);
            let request = request.set_source(source).set_filters(filters);
            pages!(aws, "rds:DescribeDBParameters", request, set_marker <- marker, parameters)
        }
        Scope::Cluster => {
            let request = client(aws).describe_db_cluster_parameters().db_cluster_parameter_group_name(group);
            let request = request.set_source(source).set_filters(filters);
            pages!(aws, "rds:DescribeDBClusterParameters", request, set_marker <- marker, parameters)
        }
    }
}

/// The parameters that are set, and the `wanted` ones. One that has been set to its default is not among the former.
pub async fn parameters(
    aws: &Clients,
    scope: Scope,
    group: &str,
    wanted: &[String],
) -> Answer<BTreeMap<String, Parameter>> {
    fn entry(found: sdk::Parameter, is_set: bool) -> Option<(String, Parameter)> {
        let (name, is_dynamic) = (found.parameter_name?, found.apply_type.as_deref() == Some("dynamic"));
        let (is_set, value) = (is_set && found.parameter_value.is_some(), found.parameter_value.unwrap_or_default());
        Some((name.to_lowercase(), Parameter { name, value, is_set, is_dynamic }))
    }
    let set = describe(aws, scope, group, None).await?;
    let mut present: BTreeMap<_, _> = set.into_iter().filter_map(|found| entry(found, true)).collect();
    let missing: Vec<_> = wanted.iter().map(|it| it.to_lowercase()).filter(|it| !present.contains_key(it)).collect();
    for names in missing.chunks(PARAMETERS_PER_CALL) {
        let found = describe(aws, scope, group, Some(filter("parameter-name", names.to_vec()))).await?;
        present.extend(found.into_iter().filter_map(|it| entry(it, false)).filter(|(name, _)| names.contains(name)));
    }
    Ok(present)
}

pub async fn set_parameters(aws: &Clients, scope: Scope, group: &str, all: &[sdk::Parameter]) -> Answer<()> {
    for some in all.chunks(PARAMETERS_PER_CALL) {
        let some = Some(some.to_vec());
        if scope == Scope::Instance {
            let request = client(aws).modify_db_parameter_group().db_parameter_group_name(group);
            call!(aws, "rds:ModifyDBParameterGroup", request.set_parameters(some))?;
        } else {
            let request = client(aws).modify_db_cluster_parameter_group().db_cluster_parameter_group_name(group);
            call!(aws, "rds:ModifyDBClusterParameterGroup", request.set_parameters(some))?;
        }
    }
    Ok(())
}

pub async fn reset_parameters(aws: &Clients, scope: Scope, group: &str, all: &[sdk::Parameter]) -> Answer<()> {
    for some in all.chunks(PARAMETERS_PER_CALL) {
        let some = Some(some.to_vec());
        if scope == Scope::Instance {
            let request = client(aws).reset_db_parameter_group().db_parameter_group_name(group);
            call!(aws, "rds:ResetDBParameterGroup", request.reset_all_parameters(false).set_parameters(some))?;
        } else {
            let request = client(aws).reset_db_cluster_parameter_group().db_cluster_parameter_group_name(group);
            call!(aws, "rds:ResetDBClusterParameterGroup", request.reset_all_parameters(false).set_parameters(some))?;
        }
    }
    Ok(())
}
