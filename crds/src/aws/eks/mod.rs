//! The `eks.aws.windlass.dev` group.

pub mod access_entry;
pub mod addon;
pub mod cluster;
pub mod fargate_profile;
pub mod node_group;
pub mod pod_identity;

use super::common::{CLUSTER_NAME, Regional};
use crate::schema::fixed;

objects!(
    pub struct InCluster {
        #[serde(flatten)]
        pub regional: Regional,
        /// The cluster's name. It cannot be changed.
        #[schemars(length(max = 100), pattern(CLUSTER_NAME), extend("x-kubernetes-validations" = fixed("clusterName")))]
        pub cluster_name: String,
    }
);
