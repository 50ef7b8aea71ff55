//! Local clusters, whose control plane runs on an Outpost.
//!
//! EKS has two sorts. On an Outpost with instance store, etcd has instances of its own, and the cluster works much as
//! one in a region does. On an Outpost with EBS, tokens name the cluster by its id.

use aws_sdk_eks::types as sdk;
use windlass_crds::aws::eks::cluster::{ControlPlanePlacement, OutpostConfig, Parameters, Spread};

use crate::resource::prelude::*;

pub const FIELD: &str = "outpostConfig";

pub fn has_ebs(spec: &Parameters) -> bool {
    spec.outpost_config.as_ref().is_some_and(|outpost| outpost.etcd_instance_type.is_none())
}

/// The id that takes the place of the cluster's name in tokens, if any does.
pub fn token_id(cluster: &sdk::Cluster) -> Option<String> {
    cluster.id.clone().filter(|_| cluster.outpost_config().is_some_and(|outpost| outpost.etcd_instance_type.is_none()))
}

/// EKS's own default, a public endpoint alone, is not valid for a local cluster.
pub fn default_to_private(spec: &mut Parameters) {
    if spec.outpost_config.is_some() {
        spec.vpc_config.endpoint_private_access.get_or_insert(true);
        spec.vpc_config.endpoint_public_access.get_or_insert(false);
    }
}

pub fn from_sdk(stored: &sdk::OutpostConfigResponse) -> OutpostConfig {
    OutpostConfig {
        outpost_arn: stored.outpost_arns.first().cloned().unwrap_or_default(),
        control_plane_instance_type: stored.control_plane_instance_type.clone(),
        control_plane_placement: stored.control_plane_placement().map(|place| ControlPlanePlacement {
            group_name: place.group_name.clone(),
            spread: Spread { spread_level: text(&place.spread_level) },
        }),
        etcd_instance_type: stored.etcd_instance_type.clone(),
        etcd_placement: stored.etcd_placement().map(|place| Spread { spread_level: text(&place.spread_level) }),
    }
}

pub fn to_sdk(declared: &OutpostConfig) -> Result<sdk::OutpostConfigRequest> {
    let control_plane = declared.control_plane_placement.as_ref().map(|place| {
        let request = sdk::ControlPlanePlacementRequest::builder().set_group_name(place.group_name.clone());
        request.set_spread_level(choice(&place.spread.spread_level)).build()
    });
    let etcd = (declared.etcd_placement.as_ref())
        .map(|place| sdk::EtcdPlacementRequest::builder().set_spread_level(choice(&place.spread_level)).build());
    let request = (sdk::OutpostConfigRequest::builder().outpost_arns(&declared.outpost_arn))
        .control_plane_instance_type(&declared.control_plane_instance_type)
        .set_control_plane_placement(control_plane)
        .set_etcd_instance_type(declared.etcd_instance_type.clone())
        .set_etcd_placement(etcd);
    built(request.build())
}
