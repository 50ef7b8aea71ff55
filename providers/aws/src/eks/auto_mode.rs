//! Auto Mode. EKS has three switches for it, and takes them only together and with one value.

use std::time::Duration;

use aws_sdk_eks::types::{self as sdk, ElasticLoadBalancing};
use windlass_contract::Reason;
use windlass_crds::aws::eks::cluster::{AutoMode, Object, Parameters};

use super::MODE;
use crate::access::Compared;
use crate::iam::auto_mode::allows_tags;
use crate::resource::CREATE;
use crate::resource::prelude::*;

const CHANGE: &str = "autoMode";
/// The role may be edited in the same commit, and IAM shows an edit late.
const ROLE_EDIT: Duration = Duration::from_secs(600);

pub fn is_on(spec: &Parameters) -> bool {
    spec.auto_mode.as_ref().is_some_and(|auto| auto.enabled)
}

/// EKS takes a role only with pools, so one that it still shows without them does not count.
pub fn from_sdk(cluster: &sdk::Cluster) -> AutoMode {
    let compute = cluster.compute_config().filter(|compute| compute.enabled == Some(true));
    let with_pools = compute.filter(|compute| !compute.node_pools().is_empty());
    AutoMode {
        enabled: compute.is_some(),
        node_pools: with_pools.and_then(|compute| compute.node_pools.clone()),
        node_role_arn: with_pools.and_then(|compute| compute.node_role_arn.clone()),
    }
}

/// A spec that leaves the pools out keeps them, with their role, while Auto Mode stays on.
pub fn keep_pools(want: &mut Parameters, have: &Parameters) {
    let wanted = want.auto_mode.as_mut().filter(|wanted| wanted.enabled && wanted.node_pools.is_none());
    if let Some((wanted, present)) = wanted.zip(have.auto_mode.as_ref().filter(|present| present.enabled)) {
        *wanted = present.clone();
    }
}

pub fn admitted_role(it: &Compared) -> Vec<String> {
    let role = Compared { before: &it.before["nodeRoleArn"], after: &it.after["nodeRoleArn"], ..*it };
    role.added("lets nodes with the role {} into the cluster")
}

pub struct Switches {
    pub compute: sdk::ComputeConfigRequest,
    pub storage: sdk::StorageConfigRequest,
    pub load_balancing: ElasticLoadBalancing,
}

/// `stored` has the load balancing settings that the spec cannot express. They stay while Auto Mode stays on.
pub fn switches(want: &AutoMode, stored: Option<&ElasticLoadBalancing>) -> Switches {
    let enabled = want.enabled;
    let compute = sdk::ComputeConfigRequest::builder().enabled(enabled).set_node_role_arn(want.node_role_arn.clone());
    let storage = sdk::BlockStorage::builder().enabled(enabled).build();
    let kept = stored.filter(|stored| enabled && stored.enabled == Some(true)).cloned();
    Switches {
        compute: compute.set_node_pools(want.node_pools.clone().filter(|_| enabled)).build(),
        storage: sdk::StorageConfigRequest::builder().block_storage(storage).build(),
        load_balancing: kept.unwrap_or_else(|| ElasticLoadBalancing::builder().enabled(enabled).build()),
    }
}

/// Whether the cluster's role is known to refuse session tags. EKS accepts such a role, and then starts no node.
pub async fn role_refuses_tags(aws: &Caller<'_>, role: &str) -> Answer<bool> {
    let Some(name) = Arn::parse(role).map(|arn| arn.name()) else { return Ok(false) };
    let reply =
        call!(aws, "iam:GetRole", aws.iam().get_role().role_name(name)).none_on(&["NoSuchEntity", "AccessDenied"])?;
    let document = reply.and_then(|reply| reply.role?.assume_role_policy_document);
    let policy = document.and_then(|text| serde_json::from_str(&crate::sdk::decoded(&text)).ok());
    Ok(policy.is_some_and(|policy| !allows_tags(&policy)))
}

/// `lacks_entries` says that the cluster is to stay in the mode CONFIG_MAP.
pub fn refine<R: Resource<Api = Object>>(planner: &mut Planner<R>, lacks_entries: bool, role_refuses_tags: bool) {
    let State { want, have, .. } = &*planner.state.clone();
    let Some(wanted) = &want.auto_mode else { return };
    if !wanted.enabled {
        planner.plan.preview("autoModeRoleArn", Value::Null);
        return planner.plan.warn(CHANGE, "ends Auto Mode's nodes and deletes its load balancers");
    }
    let present = have.auto_mode.clone().unwrap_or_default();
    let is_dropped = |pool: &String| wanted.node_pools.as_ref().is_some_and(|pools| !pools.contains(pool));
    if present.node_pools.iter().flatten().any(is_dropped) {
        planner.plan.warn(CHANGE, "ends the nodes of the node pools that it removes");
    }
    if let Some(change) = planner.change(CHANGE) {
        change.after([MODE]);
    }
    if let Some(role) = present.node_role_arn.filter(|role| wanted.node_role_arn.as_ref().is_some_and(|it| it != role))
    {
        let problem = format!("cannot be changed once it is set, and AWS has {role}. Restore it");
        planner.refuse(CHANGE, Error::invalid("autoMode.nodeRoleArn", problem));
    }
    if lacks_entries {
        let problem = format!("Auto Mode needs access entries. Set {MODE} to API_AND_CONFIG_MAP or API");
        planner.refuse(CHANGE, Error::invalid("autoMode", problem));
    }
    if want.bootstrap_self_managed_addons == Some(true) {
        let problem = "EKS installs no unmanaged add-ons in a new cluster with Auto Mode. Leave the field out";
        planner.refuse(CREATE, Error::invalid("bootstrapSelfManagedAddons", problem));
    }
    if role_refuses_tags {
        let message = format!(
            "autoMode: waiting for the trust policy of {} to allow sts:TagSession, which Auto Mode needs. Add that action",
            want.role_arn
        );
        for key in [CREATE, CHANGE] {
            planner.refuse(key, Error::waiting(Reason::ReferenceNotReady, ROLE_EDIT, &message));
        }
    }
}

#[cfg(test)]
mod tests {
    use windlass_contract::Plan;

    use super::*;
    use crate::access::items;
    use crate::eks::cluster::Cluster;
    use crate::inventory::imported::overlaid;
    use crate::resource::Step;
    use crate::resource::planner::plan;
    use crate::testing::{context, typed};

    /// A null `have` is a create.
    fn planned(have: &Value, want: &Value, context: &Context) -> Plan<Step<Cluster>> {
        let usual = json!({"region": "r", "roleArn": "a", "vpcConfig": {"subnetIds": []}, "accessConfig": {"authenticationMode": "API"}});
        let live = Live::new("id", Tags::new(), typed(overlaid(usual.clone(), have)), Default::default());
        let reading = if have.is_null() { Reading::absent() } else { live.with(Default::default()) };
        let want = typed(overlaid(overlaid(usual, &json!({"accessConfig": null})), want));
        plan(want, context, &reading).unwrap()
    }

    /// The harm of the change to Auto Mode, or the message of its refusal.
    fn outcome(have: &Value, want: &Value) -> String {
        let planned = planned(have, want, &context("it"));
        let change = planned.changes.iter().find(|change| change.key == CHANGE);
        let refusal = planned.refusals.first().map(|refusal| refusal.error.message.as_str());
        refusal.or(change.map(|change| change.harm.unwrap_or("harmless"))).unwrap_or("nothing").into()
    }

    #[test]
    fn each_edit_is_marked_or_refused() {
        let on = |pools: &[&str], role: &str| json!({"autoMode": {"enabled": true, "nodePools": pools, "nodeRoleArn": role}});
        let (both, off) = (on(&["general-purpose", "system"], "a"), json!({"autoMode": {"enabled": false}}));
        let bare = json!({"autoMode": {"enabled": true}});
        let rows = json!([
            [off, both, "harmless"],
            [both, {}, "nothing"],
            [both, bare, "nothing"],
            [both, off, "deletes its load balancers"],
            [both, on(&["system"], "a"), "node pools that it removes"],
            [both, {"autoMode": {"enabled": true, "nodePools": []}}, "node pools that it removes"],
            [on(&["system"], "a"), both, "harmless"],
            [bare, both, "harmless"],
            [on(&["system"], "b"), both, "nodeRoleArn: cannot be changed"],
            [{"accessConfig": {"authenticationMode": "CONFIG_MAP"}}, bare, "needs access entries"],
            [null, overlaid(bare.clone(), &json!({"bootstrapSelfManagedAddons": true})), "bootstrapSelfManagedAddons"],
            [off, overlaid(bare.clone(), &json!({"bootstrapSelfManagedAddons": true})), "harmless"],
        ]);
        for row in items(&rows) {
            let found = outcome(&row[0], &row[1]);
            assert!(found.contains(row[2].as_str().unwrap()), "{row}: {found}");
        }
    }

    #[test]
    fn the_node_role_widens_access_and_a_local_cluster_is_private() {
        let outpost = json!({"outpostConfig": {"outpostArn": "o", "controlPlaneInstanceType": "m5.large"}});
        let pools = json!({"autoMode": {"enabled": true, "nodePools": ["system"], "nodeRoleArn": "n"}});
        let rows = json!([
            [{}, pools, "lets nodes with the role n into the cluster"],
            [pools, {"autoMode": {"enabled": false}}, ""],
            [null, outpost, ""],
        ]);
        let previewing = Context { purpose: windlass_contract::Purpose::Preview, ..context("it") };
        crate::access::tests::check(rows, |have, want| planned(have, want, &previewing));
    }
}
