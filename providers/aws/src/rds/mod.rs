//! RDS. A DBInstance and a DBCluster share all but their own calls and a few fields.

#[macro_use]
mod fields;
#[macro_use]
mod requests;

mod changes;
pub mod cluster;
mod database;
mod deletion;
pub mod group_calls;
mod groups;
pub mod instance;
mod loss;
mod members;
pub mod model;
mod password;
mod pending;
pub mod server;
pub mod snapshots;
mod status;
mod storage;
#[cfg(test)]
mod tests;
mod version;

use aws_sdk_rds::Client;
use aws_sdk_rds::types::{Filter, Tag};

use crate::clients::Clients;
use crate::resource::prelude::*;

const NO_INSTANCE: [&str; 1] = ["DBInstanceNotFound"];
const NO_CLUSTER: [&str; 1] = ["DBClusterNotFoundFault"];

const RDS: AwsDescriptor = AwsDescriptor {
    passes_roles_to: "monitoring.rds rds",
    links_roles_for: "rds",
    not_found_codes: &[
        "DBClusterNotFoundFault",
        "DBClusterParameterGroupNotFound",
        "DBInstanceNotFound",
        "DBParameterGroupNotFound",
        "DBSubnetGroupNotFoundFault",
    ],
    busy_codes: &[
        "InsufficientDBInstanceCapacity",
        "InvalidDBClusterSnapshotStateFault",
        "InvalidDBClusterStateFault",
        "InvalidDBInstanceState",
        "InvalidDBParameterGroupState",
        "InvalidDBSnapshotState",
        "InvalidDBSubnetGroupStateFault",
    ],
    stale_codes: &[
        "DBClusterAlreadyExistsFault",
        "DBClusterSnapshotAlreadyExistsFault",
        "DBInstanceAlreadyExists",
        "DBParameterGroupAlreadyExists",
        "DBSnapshotAlreadyExists",
        "DBSubnetGroupAlreadyExists",
    ],
    names_in_call: |call| {
        call.parameters.named(&[
            "dBClusterIdentifier",
            "dBClusterParameterGroupName",
            "dBInstanceIdentifier",
            "dBParameterGroupName",
            "dBSubnetGroupName",
        ])
    },
    related_names: |_, facts| {
        let groups = ["subnetGroupName", "parameterGroupName", "instanceParameterGroupName"];
        let groups = groups.into_iter().filter_map(|fact| facts[fact].as_str()).filter(|name| name.contains(INFIX));
        let members = facts["instances"].as_object().into_iter().flat_map(|members| members.keys().cloned());
        groups.map(String::from).chain(members).collect()
    },
    ..AwsDescriptor::new("rds")
};

/// Follows the database's name in the names of its own groups. Those names are a stored form.
const INFIX: &str = "-windlass-";
/// A modification can take this long to show, even as pending.
const SETTLING: Settling = Settling { shown: std::time::Duration::from_secs(10), ..Settling::USUAL };

fn client(aws: &Clients) -> Client {
    aws.client(Client::new)
}

fn filter(name: &str, values: impl IntoIterator<Item = String>) -> Filter {
    Filter::builder().name(name).set_values(Some(values.into_iter().collect())).build()
}

pub fn from_list(tags: &[Tag]) -> Tags {
    tags.iter().filter_map(|tag| Some((tag.key.clone()?, tag.value.clone().unwrap_or_default()))).collect()
}

fn to_list(tags: &Tags) -> Option<Vec<Tag>> {
    non_empty(tags.iter().map(|(key, value)| Tag::builder().key(key).value(value).build()))
}

async fn tag(aws: &Clients, arn: &str, tags: &Tags) -> Answer<()> {
    let request = client(aws).add_tags_to_resource().resource_name(arn).set_tags(to_list(tags));
    call!(aws, "rds:AddTagsToResource", request).map(drop)
}

async fn untag(aws: &Clients, arn: &str, keys: &[String]) -> Answer<()> {
    let request = client(aws).remove_tags_from_resource().resource_name(arn).set_tag_keys(Some(keys.to_vec()));
    call!(aws, "rds:RemoveTagsFromResource", request).map(drop)
}
