use std::time::Duration;

use aws_sdk_eks::types::{self as sdk, NodegroupScalingConfig};
use windlass_contract::Reason;
use windlass_crds::aws::common::{Scaling, Taint, TemplateVersion};
use windlass_crds::aws::eks::node_group::{Facts, Object, Parameters, UpdateConfig};

use super::{LastUpdate, names, numbers, started};
use crate::ec2::launch_template::conflicts::{self, Launcher};
use crate::resource::CREATE;
use crate::resource::field::exact;
use crate::resource::prelude::*;
use crate::scaling;

/// A control plane's upgrade usually takes 15 minutes.
const CLUSTER_UPGRADE: Duration = Duration::from_secs(3600);
const EFFECTS: [(&str, &str); 3] =
    [("NoSchedule", "NO_SCHEDULE"), ("PreferNoSchedule", "PREFER_NO_SCHEDULE"), ("NoExecute", "NO_EXECUTE")];

pub struct NodeGroup;

#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    Config,
    Version,
}

#[derive(Clone, Default)]
pub struct Extra {
    /// The cluster's version, if the group is to move to another.
    cluster_version: Option<String>,
    /// An update replaces each of these two whole, with the parts that the spec cannot express.
    update_config: Option<sdk::NodegroupUpdateConfig>,
    repair: Option<sdk::NodeRepairConfig>,
    /// Why EKS cannot make the group, or move it to the declared template.
    unfit: Option<Error>,
}

impl Resource for NodeGroup {
    type Api = Object;
    type Call = Call;
    type Extra = Extra;

    const CAPACITY_FOR: Option<&str> = Some("Cluster");
    const DESCRIPTOR: AwsDescriptor = AwsDescriptor {
        read_actions: "ec2:DescribeLaunchTemplateVersions eks:DescribeCluster eks:DescribeNodegroup eks:DescribeUpdate",
        write_actions: "ec2:CreateTags ec2:DescribeSubnets ec2:RunInstances
            eks:CreateNodegroup eks:DeleteNodegroup eks:TagResource eks:UntagResource eks:UpdateNodegroupConfig
            eks:UpdateNodegroupVersion iam:GetRole iam:ListAttachedRolePolicies",
        command_actions: "eks:ListClusters eks:ListNodegroups",
        passes_roles_to: "eks",
        links_roles_for: "eks-nodegroup",
        ..super::EKS
    };
    const NAME: NameRule = NameRule::Derived(Some((63, "-_")));
    const FIELDS: &[Field<Call>] = &[
        Field::fixed("nodeRoleArn"),
        Field::fixed("subnetIds"),
        Field::fixed("amiType"),
        Field::fixed("capacityType"),
        Field::fixed("instanceTypes"),
        Field::fixed("diskSize"),
        Field::fixed("launchTemplate.id"),
        Field::value("scalingConfig.minSize", Call::Config),
        Field::value("scalingConfig.maxSize", Call::Config),
        Field::value("scalingConfig.desiredSize", Call::Config),
        Field::value("labels", Call::Config).or("{}").by(exact),
        Field::value("taints", Call::Config).or("[]"),
        Field::value("updateConfig", Call::Config).or(r#"{"maxUnavailable": 1}"#),
        Field::value("nodeRepair", Call::Config).or("false"),
        Field::value("version", Call::Version),
        Field::value("releaseVersion", Call::Version),
        Field::value("launchTemplate.version", Call::Version),
        Field::uncompared("clusterName"),
        Field::uncompared("scalingConfig.initialSize"),
        Field::uncompared("forceUpdate"),
    ];
    const IMPLIED: &[(&str, &str)] = &[
        ("scalingConfig.desiredSize", ANY),
        ("releaseVersion", ANY),
        ("capacityType", r#""ON_DEMAND""#),
        ("amiType", r#""CUSTOM""#),
    ];

    fn name(spec: &Parameters, given: &str) -> String {
        super::within(&spec.common, given)
    }

    async fn read(aws: &Caller<'_>, spec: &Parameters) -> Answer<Reading<Self>> {
        let update = LastUpdate::read(aws, aws.eks().describe_update().nodegroup_name(names(aws).1)).await?;
        let request = request!(aws, describe_nodegroup, nodegroup_name);
        let group =
            call!(aws, "eks:DescribeNodegroup", request).none_on(&super::NOT_FOUND)?.and_then(|reply| reply.nodegroup);
        let moves = spec.version.is_some() && spec.version != group.as_ref().and_then(|group| group.version.clone());
        let extra = Extra {
            cluster_version: if moves && !aws.is_deleting() { super::cluster_version(aws).await? } else { None },
            update_config: group.as_ref().and_then(|group| group.update_config.clone()),
            repair: group.as_ref().and_then(|group| group.node_repair_config.clone()),
            unfit: obstacle(aws, spec, group.as_ref().map(settings)).await?,
        };
        let Some(group) = group else { return Ok(Reading { live: None, extra }) };

        let groups = group.resources().into_iter().flat_map(|resources| resources.auto_scaling_groups());
        let facts = Facts {
            arn: group.nodegroup_arn.clone(),
            version: group.version.clone(),
            release_version: group.release_version.clone(),
            auto_scaling_groups: Some(groups.filter_map(|each| each.name.clone()).collect()),
        };
        let tags = super::from_map(group.tags.clone());
        let live = Live::new(facts.arn.clone().unwrap_or_default(), tags, settings(&group), facts);
        Ok(Reading { live: Some(update.applied_to(live, text(&group.status), issues!(group))), extra })
    }

    fn refine(planner: &mut Planner<Self>) {
        let State { want, have, extra: Extra { cluster_version: cluster, unfit, .. }, .. } = &*planner.state.clone();
        if planner.plan.refusals.iter().any(|refusal| refusal.field == "launchTemplate.id") {
            planner.plan.changes.retain(|change| change.key != "version");
        }
        if let Some(error) = unfit {
            planner.refuse(CREATE, error.clone());
            planner.refuse("version", error.clone());
        }
        planner.plan.warn("version", "replaces every node");
        if scaling::shrinks(&want.scaling_config, &have.scaling_config) {
            planner.plan.warn("scalingConfig.minSize", "ends nodes");
        }
        let Some(wanted) = &want.version else { return };
        if let Some(present) = have.version.as_ref().filter(|present| numbers(present) > numbers(wanted)) {
            let problem = format!("the nodes already run {present}, and are never downgraded. Declare {present}");
            planner.refuse("version", Error::invalid("version", problem));
        }
        if let Some(cluster) = cluster.as_ref().filter(|cluster| numbers(cluster) < numbers(wanted)) {
            let message = format!("version: waiting for the cluster, which runs {cluster}, to be upgraded to {wanted}");
            for key in [CREATE, "version"] {
                planner.refuse(key, Error::waiting(Reason::ClusterBehind, CLUSTER_UPGRADE, &message));
            }
        }
        if let Some(cluster) = cluster.as_ref().filter(|cluster| numbers(cluster) > numbers(wanted))
            && planner.live.is_none()
        {
            let problem = format!("EKS makes a node group only at its cluster's version. Declare {cluster}, or none");
            planner.refuse(CREATE, Error::invalid("version", problem));
        }
    }

    async fn create(aws: &Caller<'_>, State { want, extra, .. }: &State<Self>, tags: &Tags) -> Answer<Outcome> {
        let request = request!(aws, create_nodegroup, nodegroup_name)
            .node_role(&want.node_role_arn)
            .set_subnets(Some(want.subnet_ids.clone()))
            .scaling_config(size(&want.scaling_config, Some(scaling::initial(&want.scaling_config))))
            .set_version(want.version.clone())
            .set_release_version(want.release_version.clone())
            .set_ami_type(choice(&want.ami_type))
            .set_capacity_type(choice(&want.capacity_type))
            .set_instance_types(want.instance_types.clone())
            .set_disk_size(want.disk_size)
            .set_launch_template(want.launch_template.as_ref().map(template))
            .set_labels(want.labels.as_ref().and_then(super::to_map))
            .set_taints(want.taints.as_ref().map(|taints| taints.iter().map(taint).collect()))
            .set_update_config(update_config(want, extra))
            .set_node_repair_config(repair(want, extra))
            .set_tags(super::to_map(tags));
        done(call!(aws, "eks:CreateNodegroup", request))
    }

    async fn edit(aws: &Caller<'_>, state: &State<Self>, edit: &Edit<Call>) -> Answer<Outcome> {
        let State { want, have, extra, .. } = state;
        if edit.call == Call::Version {
            // Without a version EKS moves the nodes to the cluster's. With an image of the user's own it refuses one.
            let version =
                want.version.clone().or(have.version.clone()).filter(|_| have.ami_type.as_deref() != Some("CUSTOM"));
            let request = request!(aws, update_nodegroup_version, nodegroup_name)
                .set_version(version)
                .set_release_version(want.release_version.clone())
                .set_launch_template(want.launch_template.as_ref().map(template))
                .set_force(want.force_update);
            return started(call!(aws, "eks:UpdateNodegroupVersion", request)?.update);
        }
        let scaling = size(&want.scaling_config, scaling::forced(&want.scaling_config, &have.scaling_config));
        let request = request!(aws, update_nodegroup_config, nodegroup_name)
            .set_scaling_config(edit.touches("scalingConfig").then_some(scaling))
            .set_labels(edit.touches("labels").then(|| relabel(want, have)))
            .set_taints(edit.touches("taints").then(|| retaint(want, have)))
            .set_update_config(update_config(want, extra).filter(|_| edit.touches("updateConfig")))
            .set_node_repair_config(repair(want, extra).filter(|_| edit.touches("nodeRepair")));
        started(call!(aws, "eks:UpdateNodegroupConfig", request)?.update)
    }

    tagging!();

    async fn delete(aws: &Caller<'_>, _: &State<Self>) -> Answer<()> {
        call!(aws, "eks:DeleteNodegroup", request!(aws, delete_nodegroup, nodegroup_name)).map(drop)
    }

    async fn list(aws: &Caller<'_>) -> Answer<Vec<Listed>> {
        Ok(in_each_cluster!(aws, "eks:ListNodegroups", list_nodegroups.nodegroups).map(super::listed).collect())
    }

    fn locate(name: &str) -> Option<(&str, Value)> {
        Some((name, json!({"clusterName": name.split_once(':')?.0})))
    }

    async fn finish_import(_: &Caller<'_>, live: &Live<Self>, imported: &mut ImportedResource) -> Answer<()> {
        super::drop_cluster_from_title(imported);
        if live.spec.disk_size == Some(if is_windows(&live.spec) { 50 } else { 20 }) {
            imported.for_provider["diskSize"].take();
        }
        // With an image of the user's own, EKS takes no version.
        if live.spec.ami_type.as_deref() == Some("CUSTOM") {
            imported.for_provider["version"].take();
        }
        Ok(())
    }
}

fn is_windows(spec: &Parameters) -> bool {
    spec.ami_type.as_ref().is_some_and(|type_| type_.starts_with("WINDOWS_"))
}

/// EKS accepts some of these groups and lets them fail later, and a group that has failed is never replaced.
async fn obstacle(aws: &Caller<'_>, want: &Parameters, have: Option<Parameters>) -> Answer<Option<Error>> {
    let cluster = if have.is_none() && !aws.is_deleting() { super::describe_cluster(aws).await? } else { None };
    if cluster.as_ref().is_some_and(|cluster| cluster.outpost_config.is_some()) {
        let problem = "a local cluster on an Outpost has no managed node groups. Use an AutoScalingGroup";
        return Ok(Some(Error::invalid("clusterName", problem)));
    }
    let family = cluster.and_then(|cluster| cluster.kubernetes_network_config?.ip_family);
    if is_windows(want) && family == Some(sdk::IpFamily::Ipv6) {
        return Ok(Some(Error::invalid("amiType", "Windows nodes cannot join an IPv6 cluster. Choose a Linux type")));
    }
    let present = have.and_then(|have| have.launch_template);
    let Some(new) = want.launch_template.as_ref().filter(|wanted| present.as_ref() != Some(*wanted)) else {
        return Ok(None);
    };
    // The types of an existing group may have come from its template, so EKS decides about those.
    let launcher = Launcher::NodeGroup { has_instance_types: want.instance_types.is_some() && present.is_none() };
    conflicts::with_launcher(aws, launcher, &new.id, &new.version).await
}

fn settings(group: &sdk::Nodegroup) -> Parameters {
    let scaling_config = group.scaling_config().map(|size| Scaling {
        min_size: size.min_size.unwrap_or(0),
        max_size: size.max_size.unwrap_or(0),
        initial_size: None,
        desired_size: size.desired_size,
    });
    let taint = |taint: &sdk::Taint| {
        let effect = text(&taint.effect).unwrap_or_default();
        let effect =
            EFFECTS.iter().find(|(_, theirs)| *theirs == effect).map_or(effect.clone(), |(ours, _)| ours.to_string());
        Taint { key: taint.key.clone().unwrap_or_default(), value: taint.value.clone(), effect }
    };
    Parameters {
        common: Default::default(),
        node_role_arn: group.node_role.clone().unwrap_or_default(),
        subnet_ids: group.subnets().to_vec(),
        scaling_config: scaling_config.unwrap_or_default(),
        version: group.version.clone(),
        release_version: group.release_version.clone(),
        ami_type: text(&group.ami_type),
        capacity_type: text(&group.capacity_type),
        instance_types: group.instance_types.clone(),
        disk_size: group.disk_size,
        launch_template: (group.launch_template()).map(|each| TemplateVersion {
            id: each.id.clone().unwrap_or_default(),
            version: each.version.clone().unwrap_or_default(),
        }),
        labels: Some(super::from_map(group.labels.clone())),
        taints: Some(group.taints().iter().map(taint).collect()),
        update_config: (group.update_config()).map(|config| UpdateConfig {
            max_unavailable: config.max_unavailable,
            max_unavailable_percentage: config.max_unavailable_percentage,
        }),
        node_repair: group.node_repair_config().and_then(|repair| repair.enabled).or(Some(false)),
        force_update: None,
    }
}

fn size(Scaling { min_size, max_size, .. }: &Scaling, desired: Option<i32>) -> NodegroupScalingConfig {
    NodegroupScalingConfig::builder().min_size(*min_size).max_size(*max_size).set_desired_size(desired).build()
}

fn template(TemplateVersion { id, version }: &TemplateVersion) -> sdk::LaunchTemplateSpecification {
    sdk::LaunchTemplateSpecification::builder().id(id).version(version).build()
}

fn taint(taint: &Taint) -> sdk::Taint {
    let effect =
        EFFECTS.iter().find(|(ours, _)| *ours == taint.effect).map_or(taint.effect.as_str(), |(_, theirs)| theirs);
    sdk::Taint::builder().key(&taint.key).set_value(taint.value.clone()).effect(effect.into()).build()
}

fn update_config(want: &Parameters, extra: &Extra) -> Option<sdk::NodegroupUpdateConfig> {
    let declared = want.update_config.as_ref()?;
    let mut config = extra.update_config.clone().unwrap_or_else(|| sdk::NodegroupUpdateConfig::builder().build());
    (config.max_unavailable, config.max_unavailable_percentage) =
        (declared.max_unavailable, declared.max_unavailable_percentage);
    Some(config)
}

fn repair(want: &Parameters, extra: &Extra) -> Option<sdk::NodeRepairConfig> {
    let mut config = extra.repair.clone().unwrap_or_else(|| sdk::NodeRepairConfig::builder().build());
    config.enabled = Some(want.node_repair?);
    Some(config)
}

fn relabel(want: &Parameters, have: &Parameters) -> sdk::UpdateLabelsPayload {
    let [want, have] = [want, have].map(|spec| spec.labels.clone().unwrap_or_default());
    let removed = non_empty(have.keys().filter(|key| !want.contains_key(*key)).cloned());
    let changed = want.into_iter().filter(|(key, value)| have.get(key) != Some(value)).collect();
    let changed = super::to_map(&changed).filter(|all| !all.is_empty());
    sdk::UpdateLabelsPayload::builder().set_add_or_update_labels(changed).set_remove_labels(removed).build()
}

fn retaint(want: &Parameters, have: &Parameters) -> sdk::UpdateTaintsPayload {
    let [want, have] = [want, have].map(|spec| spec.taints.clone().unwrap_or_default());
    let is_wanted = |old: &&Taint| want.iter().any(|new| (&new.key, &new.effect) == (&old.key, &old.effect));
    let removed = non_empty(have.iter().filter(|old| !is_wanted(old)).map(taint));
    let changed = non_empty(want.iter().filter(|new| !have.contains(new)).map(taint));
    sdk::UpdateTaintsPayload::builder().set_add_or_update_taints(changed).set_remove_taints(removed).build()
}
