//! Reads the owners of databases, and of the snapshots and groups that a database names.

use windlass_contract::OWNER_TAG;
use windlass_contract::parents::ParentOwner;
use windlass_contract::tags::Tags;

use crate::failure::Answer;
use crate::parents::lookup::Lookup;
use crate::rds::model::Scope;
use crate::rds::{cluster, from_list, group_calls, server, snapshots};

fn by_tags(tags: &Tags) -> ParentOwner {
    tags.get(OWNER_TAG).cloned().map_or(ParentOwner::Unmanaged, ParentOwner::Marked)
}

pub async fn db_instance(at: Lookup<'_>, name: &str) -> Answer<ParentOwner> {
    let found = server::list(&at.aws(), Some(("db-instance-id", &name.to_lowercase()))).await?.pop();
    Ok(found.map_or(ParentOwner::Missing, |it| {
        at.seen("DBInstance", &name.to_lowercase(), None, &from_list(it.tag_list()))
    }))
}

pub async fn db_cluster(at: Lookup<'_>, name: &str) -> Answer<ParentOwner> {
    let found = cluster::describe(&at.aws(), Some(name), None).await?.pop();
    Ok(found
        .map_or(ParentOwner::Missing, |it| at.seen("DBCluster", &name.to_lowercase(), None, &from_list(it.tag_list()))))
}

/// Only a generated kind manages option groups.
pub async fn option_group(_: Lookup<'_>, _: &str) -> Answer<ParentOwner> {
    Ok(ParentOwner::Unmanaged)
}

pub async fn db_snapshot(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    snapshot(at, Scope::Instance, id).await
}

pub async fn db_cluster_snapshot(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    snapshot(at, Scope::Cluster, id).await
}

pub async fn db_parameter_group(at: Lookup<'_>, name: &str) -> Answer<ParentOwner> {
    parameter_group(at, Scope::Instance, name).await
}

pub async fn db_cluster_parameter_group(at: Lookup<'_>, name: &str) -> Answer<ParentOwner> {
    parameter_group(at, Scope::Cluster, name).await
}

pub async fn db_subnet_group(at: Lookup<'_>, name: &str) -> Answer<ParentOwner> {
    let (aws, name) = (at.aws(), name.to_lowercase());
    if name == "default" {
        return Ok(ParentOwner::Public);
    }
    Ok(group_calls::subnet_group(&aws, &name).await?.map_or(ParentOwner::Missing, |group| by_tags(&group.tags)))
}

/// A snapshot without the owner tag holds the data of its database all the same, and so belongs to that one's owner.
async fn snapshot(at: Lookup<'_>, scope: Scope, id: &str) -> Answer<ParentOwner> {
    let aws = at.aws();
    let Some(snapshot) = snapshots::named(&aws, scope, id).await? else { return Ok(ParentOwner::Missing) };
    let Some(id) = snapshot.resource_id.as_deref().filter(|_| !snapshot.tags.contains_key(OWNER_TAG)) else {
        return Ok(by_tags(&snapshot.tags));
    };
    let tags = match scope {
        Scope::Instance => server::with_id(&aws, id).await?.and_then(|instance| instance.tag_list),
        Scope::Cluster => cluster::describe(&aws, None, Some(id)).await?.pop().and_then(|cluster| cluster.tag_list),
    };
    Ok(by_tags(&from_list(&tags.unwrap_or_default())))
}

/// RDS makes a default group when it is first used.
async fn parameter_group(at: Lookup<'_>, scope: Scope, name: &str) -> Answer<ParentOwner> {
    if name.starts_with("default.") {
        return Ok(ParentOwner::Public);
    }
    let found = group_calls::parameter_groups(&at.aws(), scope, |it| it.eq_ignore_ascii_case(name)).await?;
    Ok(found.first().map_or(ParentOwner::Missing, |group| by_tags(&group.tags)))
}
