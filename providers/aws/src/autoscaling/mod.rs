//! The AutoScalingGroup kind.

mod launch;
mod tags;

use std::collections::HashMap;

use aws_sdk_autoscaling::types::{self as sdk, InstanceRefreshStatus, LifecycleState, RefreshPreferences};
use windlass_contract::{Purpose, Reason};
use windlass_crds::aws::auto_scaling_group::{Facts, Object, PROCESSES, Parameters};
use windlass_crds::aws::common::Scaling;

use self::tags::{all_tags, put_tags, split_tags, tag, to_tags};
use crate::clients::Clients;
use crate::ec2::listed_with;
use crate::failure::Meaning;
use crate::resource::field::{itself, ordered};
use crate::resource::prelude::*;
use crate::scaling;
use crate::sweep_source::{self, SweepResults, SweepSource};

const TERMINATE: &str = "Terminate";
const INSTANCES_A_CALL: usize = 50;

pub struct AutoScalingGroup;

#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    Launch,
    Size,
    Settings,
    Process,
    TargetGroup,
    InstanceTags,
    Refresh,
    Drain,
    Unprotect,
}

#[derive(Clone, Default)]
pub struct Extra {
    /// As AWS has it, with the parts that the spec cannot express.
    mixed: Option<sdk::MixedInstancesPolicy>,
    /// Whether an instance in service came from another launch template version than the group's.
    outdated: bool,
    protected: bool,
    /// The instances that are protected from scale-in.
    pinned: Vec<String>,
    /// Why it cannot launch from the declared template.
    unfit: Option<Error>,
}

impl Resource for AutoScalingGroup {
    type Api = Object;
    type Call = Call;
    type Extra = Extra;

    const CAPACITY_FOR: Option<&str> = Some("Cluster");
    const DESCRIPTOR: AwsDescriptor = AwsDescriptor {
        holds_data: false,
        read_actions: "autoscaling:DescribeAutoScalingGroups autoscaling:DescribeInstanceRefreshes
            ec2:DescribeLaunchTemplateVersions",
        write_actions: "autoscaling:AttachLoadBalancerTargetGroups autoscaling:CreateAutoScalingGroup
            autoscaling:CreateOrUpdateTags autoscaling:DeleteAutoScalingGroup autoscaling:DeleteTags
            autoscaling:DetachLoadBalancerTargetGroups autoscaling:ResumeProcesses autoscaling:SetInstanceProtection
            autoscaling:StartInstanceRefresh autoscaling:SuspendProcesses autoscaling:UpdateAutoScalingGroup
            ec2:CreateTags ec2:RunInstances ssm:GetParameters",
        passes_roles_to: "ec2",
        links_roles_for: "autoscaling spot",
        busy_codes: &["ScalingActivityInProgress", "InstanceRefreshInProgress", "ResourceContention"],
        stale_codes: &["AlreadyExists"],
        sweep: &[SWEEP],
        names_in_call: |call| call.request.named(&["autoScalingGroupName", "resourceId"]),
        name_in_arn: |arn| arn.after_type().into(),
        ..AwsDescriptor::new("autoscaling")
    };
    const NAME: NameRule = NameRule::Given(1, 255, "-_.+=@/");
    const FIELDS: &[Field<Call>] = &[
        Field::value("instanceTags", Call::InstanceTags).or("{}"),
        Field::value("launchTemplate", Call::Launch),
        Field::value("mixedInstancesPolicy", Call::Launch).or("null").by(ordered),
        Field::value("subnetIds", Call::Settings),
        Field::value("capacityRebalance", Call::Settings).or("false"),
        Field::value("healthCheckType", Call::Settings).or("\"EC2\""),
        Field::value("healthCheckGracePeriod", Call::Settings).or("0"),
        Field::value("maxInstanceLifetime", Call::Settings).or("0"),
        Field::value("protectFromScaleIn", Call::Settings).or("false"),
        Field::value("terminationPolicies", Call::Settings).or("[\"Default\"]").by(ordered),
        Field::members("suspendedProcesses", Call::Process, itself).or("[]"),
        Field::members("targetGroupArns", Call::TargetGroup, itself),
        Field::value("scalingConfig.minSize", Call::Size),
        Field::value("scalingConfig.maxSize", Call::Size),
        Field::value("scalingConfig.desiredSize", Call::Size),
        Field::uncompared("scalingConfig.initialSize"),
        Field::uncompared("instanceRefresh"),
    ];
    const IMPLIED: &[(&str, &str)] = &[("scalingConfig.desiredSize", ANY)];

    fn prepare(spec: &mut Parameters, _: &Context) -> Result<()> {
        spec.mixed_instances_policy.iter_mut().for_each(launch::fill_defaults);
        let version = spec.launch_template.as_ref().map(|template| template.version.as_str());
        if spec.mixed_instances_policy.is_some() && version.is_none() {
            return Err(Error::invalid("mixedInstancesPolicy", "it needs a launchTemplate. Declare one"));
        }
        // An instance shows the number of its version, so under these names every instance would look outdated.
        if spec.instance_refresh.is_some() && matches!(version, None | Some("$Latest" | "$Default")) {
            let problem = "it needs a launchTemplate with the number of a version. Declare one";
            return Err(Error::invalid("instanceRefresh", problem));
        }
        let is_own = |key: &&String| spec.common.tagged.tags.as_ref().is_some_and(|tags| tags.contains_key(*key));
        let Some(key) = spec.instance_tags.iter().flat_map(Tags::keys).find(is_own) else { return Ok(()) };
        Err(Error::invalid("instanceTags", format!("{key} is also in tags. Keep it here, which tags the group too")))
    }

    async fn read(aws: &Caller<'_>, spec: &Parameters) -> Answer<Reading<Self>> {
        let groups = describe(aws, Some(vec![aws.name().into()])).await?;
        let Some(group) = groups.into_iter().next() else {
            let unfit = launch::check_template(aws, spec, &Parameters::default()).await?;
            return Ok(Reading { live: None, extra: Extra { unfit, ..Default::default() } });
        };
        let (tags, instance_tags) = split_tags(group.tags(), spec, aws.context);
        let (launch_template, mut mixed_instances_policy) = launch::from_sdk(&group);
        if let Some(mixed) = &mut mixed_instances_policy {
            launch::drop_undeclared(
                mixed,
                spec.mixed_instances_policy.as_ref(),
                aws.context.purpose == Purpose::Import,
            );
        }
        let in_service =
            group.instances().iter().filter(|instance| instance.lifecycle_state == Some(LifecycleState::InService));
        let outdated = in_service.clone().any(|instance| !launch::is_current(instance, &group));
        let is_serving = in_service.clone().next().is_some();
        let pinned = in_service.filter(|instance| instance.protected_from_scale_in == Some(true));
        let pinned = pinned.filter_map(|instance| instance.instance_id.clone()).collect();

        // AWS also lists processes of its own, which a spec cannot name. They are left as they are.
        let suspended = group.suspended_processes().iter().filter_map(|each| each.process_name());
        let have = Parameters {
            common: Default::default(),
            launch_template,
            subnet_ids: (group.vpc_zone_identifier().filter(|ids| !ids.is_empty()))
                .map(|ids| ids.split(',').map(|id| id.trim().into()).collect()),
            scaling_config: Scaling {
                min_size: group.min_size.unwrap_or(0),
                max_size: group.max_size.unwrap_or(0),
                initial_size: None,
                desired_size: group.desired_capacity,
            },
            mixed_instances_policy,
            capacity_rebalance: group.capacity_rebalance.or(Some(false)),
            health_check_type: group.health_check_type.clone(),
            health_check_grace_period: group.health_check_grace_period.or(Some(0)),
            max_instance_lifetime: group.max_instance_lifetime.or(Some(0)),
            protect_from_scale_in: group.new_instances_protected_from_scale_in.or(Some(false)),
            termination_policies: group.termination_policies.clone(),
            suspended_processes: Some(suspended.filter(|name| PROCESSES.contains(name)).map(Into::into).collect()),
            target_group_arns: group.target_group_arns.clone(),
            instance_refresh: None,
            instance_tags: Some(instance_tags),
        };
        let have = launch::OPT_IN.managed_part::<Self>(&have, spec, aws.context)?;
        let unfit = launch::check_template(aws, spec, &have).await?;
        let arn = group.auto_scaling_group_arn.clone();
        let mut live = Live::new(arn.clone().unwrap_or_default(), tags, have, Facts { arn });
        if group.status.is_some() {
            live.phase = Phase::Deleting;
        } else if !aws.is_deleting()
            && (aws.context.memory.operation.is_some() || (outdated && spec.instance_refresh.is_some()))
        {
            (live.phase, live.failure) = refresh(aws).await?;
        }
        // A group that is to replace another must not count as Ready while it runs nothing.
        if live.phase == Phase::Ready && group.desired_capacity > Some(0) && !is_serving {
            live.phase = Phase::Degraded("no instance is in service yet".into());
        }
        let protected = text(&group.deletion_protection).is_some_and(|level| level == "prevent-all-deletion");
        Ok(live.with(Extra { mixed: group.mixed_instances_policy, outdated, protected, pinned, unfit }))
    }

    fn refine(planner: &mut Planner<Self>) {
        // A refresh can take hours, and must not keep a group from growing.
        let deleting = planner.live.is_some_and(|live| live.phase == Phase::Deleting);
        for change in &mut planner.plan.changes {
            change.takes_turns &= deleting || change.key == "launchTemplate";
        }
        let State { want, have, extra, .. } = &*planner.state.clone();
        let needed = [("launchTemplate", want.launch_template.is_some()), ("subnetIds", want.subnet_ids.is_some())];
        if let Some((field, _)) = needed.iter().find(|(_, is_declared)| !is_declared && planner.live.is_none()) {
            planner.refuse(crate::resource::CREATE, Error::invalid(field, "a new group needs it. Declare it"));
        }
        let relaunches = planner.change("launchTemplate").is_some();
        launch::OPT_IN.remember(planner);
        if let Some(error) = &extra.unfit {
            planner.refuse(crate::resource::CREATE, error.clone());
            planner.refuse("launchTemplate", error.clone());
        }
        let managed = &planner.context.memory.managed;
        let policies = want.mixed_instances_policy.as_ref().zip(extra.mixed.as_ref());
        if let Some(setting) = policies.and_then(|(declared, stored)| launch::conflict(declared, stored, managed)) {
            planner.refuse("launchTemplate", crate::unmodelled::refusal("mixedInstancesPolicy", setting));
        }
        if let Some(template) = want.launch_template.as_ref().filter(|_| want.instance_refresh.is_some()) {
            if extra.outdated && !relaunches {
                let desired = format!("all from version {}", template.version);
                let differences = diff::one("instanceRefresh", Some("older instances"), Some(&desired));
                planner.edit("instanceRefresh", differences, Call::Refresh, Verb::Set, ());
            }
            planner.plan.warn("instanceRefresh", "replaces the older instances");
            if want.launch_template != have.launch_template {
                planner.plan.warn("launchTemplate", "replaces every instance");
            }
        }
        if scaling::shrinks(&want.scaling_config, &have.scaling_config) {
            planner.plan.warn("scalingConfig.minSize", "ends instances");
        }
    }

    /// Scaling in runs the lifecycle hooks that drain nodes, which a forced deletion would skip.
    fn teardown(planner: &mut Planner<Self>) -> Result<()> {
        if planner.state.extra.protected {
            let message = "the group has deletion protection. Lift it in AWS, or set spec.deletionPolicy: Orphan";
            return Err(Error::terminal(Reason::DeletionProtected, message));
        }
        let differences = diff::between("scalingConfig.maxSize", &planner.state.have.scaling_config.max_size, &0);
        if !differences.is_empty() {
            planner.edit("scalingConfig", differences, Call::Drain, Verb::Set, ());
        }
        // Either would keep the group from ever emptying.
        let State { have, extra, .. } = &*planner.state.clone();
        if have.suspended_processes.iter().flatten().any(|process| process == TERMINATE) {
            let differences = diff::one("suspendedProcesses", Some(TERMINATE), None);
            planner.edit("suspendedProcesses", differences, Call::Process, Verb::Remove, TERMINATE);
        }
        for (number, ids) in extra.pinned.chunks(INSTANCES_A_CALL).enumerate() {
            let differences = diff::between("protectFromScaleIn", &true, &false);
            planner.edit(&format!("protectFromScaleIn/{number}"), differences, Call::Unprotect, Verb::Set, ids);
        }
        Ok(())
    }

    async fn create(aws: &Caller<'_>, State { want, .. }: &State<Self>, tags: &Tags) -> Answer<Outcome> {
        let (template, mixed) =
            launch::to_sdk(want, want.launch_template.as_ref(), None, false, &aws.context.memory.managed);
        let passed_on = want.instance_tags.clone().unwrap_or_default();
        let own = tags.clone().into_iter().filter(|(key, _)| !passed_on.contains_key(key)).collect();
        let request = (aws.autoscaling().create_auto_scaling_group().auto_scaling_group_name(aws.name()))
            .set_launch_template(template)
            .set_mixed_instances_policy(mixed)
            .set_vpc_zone_identifier(subnets(want))
            .min_size(want.scaling_config.min_size)
            .max_size(want.scaling_config.max_size)
            .desired_capacity(scaling::initial(&want.scaling_config))
            .set_capacity_rebalance(want.capacity_rebalance)
            .set_health_check_type(want.health_check_type.clone())
            .set_health_check_grace_period(want.health_check_grace_period)
            .set_max_instance_lifetime(want.max_instance_lifetime)
            .set_new_instances_protected_from_scale_in(want.protect_from_scale_in)
            .set_termination_policies(want.termination_policies.clone())
            .set_target_group_arns(want.target_group_arns.clone().filter(|arns| !arns.is_empty()))
            .set_tags(Some([to_tags(aws, &own, false), to_tags(aws, &passed_on, true)].concat()));
        done(call!(aws, "autoscaling:CreateAutoScalingGroup", request))
    }

    async fn edit(aws: &Caller<'_>, state: &State<Self>, edit: &Edit<Call>) -> Answer<Outcome> {
        let (State { want, have, extra, .. }, client, name) = (state, aws.autoscaling(), aws.name());
        let member = || edit.item::<String>();
        let update = client.update_auto_scaling_group().auto_scaling_group_name(name);
        let update = match (edit.call, edit.verb) {
            (Call::Launch, _) => {
                let is_kept = !edit.touches("mixedInstancesPolicy");
                let template = want.launch_template.as_ref().or(have.launch_template.as_ref());
                let (template, mixed) =
                    launch::to_sdk(want, template, extra.mixed.as_ref(), is_kept, &aws.context.memory.managed);
                update.set_launch_template(template).set_mixed_instances_policy(mixed)
            }
            (Call::Size, _) => {
                let (size, desired) =
                    (&want.scaling_config, scaling::forced(&want.scaling_config, &have.scaling_config));
                update.min_size(size.min_size).max_size(size.max_size).set_desired_capacity(desired)
            }
            (Call::Drain, _) => update.min_size(0).max_size(0).desired_capacity(0),
            (Call::Unprotect, _) => {
                let request = client.set_instance_protection().auto_scaling_group_name(name);
                let request = request.set_instance_ids(Some(edit.item()?)).protected_from_scale_in(false);
                return done(call!(aws, "autoscaling:SetInstanceProtection", request));
            }
            (Call::Settings, _) => (update.set_vpc_zone_identifier(subnets(want)))
                .set_capacity_rebalance(want.capacity_rebalance)
                .set_health_check_type(want.health_check_type.clone())
                .set_health_check_grace_period(want.health_check_grace_period)
                .set_max_instance_lifetime(want.max_instance_lifetime)
                .set_new_instances_protected_from_scale_in(want.protect_from_scale_in)
                .set_termination_policies(want.termination_policies.clone()),
            (Call::Process, Verb::Remove) => {
                let request = client.resume_processes().auto_scaling_group_name(name).scaling_processes(member()?);
                return done(call!(aws, "autoscaling:ResumeProcesses", request));
            }
            (Call::Process, _) => {
                let request = client.suspend_processes().auto_scaling_group_name(name).scaling_processes(member()?);
                return done(call!(aws, "autoscaling:SuspendProcesses", request));
            }
            (Call::TargetGroup, Verb::Remove) => {
                let request = client.detach_load_balancer_target_groups().auto_scaling_group_name(name);
                let request = request.target_group_arns(member()?);
                return done(call!(aws, "autoscaling:DetachLoadBalancerTargetGroups", request));
            }
            (Call::TargetGroup, _) => {
                let request = client.attach_load_balancer_target_groups().auto_scaling_group_name(name);
                let request = request.target_group_arns(member()?);
                return done(call!(aws, "autoscaling:AttachLoadBalancerTargetGroups", request));
            }
            (Call::InstanceTags, _) => return done(set_instance_tags(aws, state).await),
            (Call::Refresh, _) => {
                let how = want.instance_refresh.clone().unwrap_or_default();
                let how = RefreshPreferences::builder()
                    .set_min_healthy_percentage(how.min_healthy_percentage)
                    .set_instance_warmup(how.instance_warmup)
                    .set_scale_in_protected_instances(choice(&how.scale_in_protected_instances));
                let request = client.start_instance_refresh().auto_scaling_group_name(name).preferences(how.build());
                let reply = call!(aws, "autoscaling:StartInstanceRefresh", request)?;
                return Ok(reply.instance_refresh_id.map_or(Outcome::Done, Outcome::Started));
            }
        };
        done(call!(aws, "autoscaling:UpdateAutoScalingGroup", update))
    }

    async fn tag(aws: &Caller<'_>, _: &State<Self>, tags: &Tags) -> Answer<()> {
        put_tags(aws, to_tags(aws, tags, false)).await
    }

    async fn untag(aws: &Caller<'_>, _: &State<Self>, keys: &[String]) -> Answer<()> {
        let tags = keys.iter().map(|key| tag(aws, key).build()).collect();
        call!(aws, "autoscaling:DeleteTags", aws.autoscaling().delete_tags().set_tags(Some(tags))).map(drop)
    }

    async fn delete(aws: &Caller<'_>, _: &State<Self>) -> Answer<()> {
        let request = aws.autoscaling().delete_auto_scaling_group().auto_scaling_group_name(aws.name());
        let deleted = call!(aws, "autoscaling:DeleteAutoScalingGroup", request).map(drop);
        deleted.or_else(|failure| if failure.means(Meaning::Gone) { Ok(()) } else { Err(failure) })
    }

    async fn list(aws: &Caller<'_>) -> Answer<Vec<Listed>> {
        let groups = describe(aws, None).await?;
        Ok(groups.iter().map(|group| listed_with(group.auto_scaling_group_name(), all_tags(group), false)).collect())
    }
}

pub async fn describe(aws: &Clients, names: Option<Vec<String>>) -> Answer<Vec<sdk::AutoScalingGroup>> {
    let request = aws.autoscaling().describe_auto_scaling_groups().set_auto_scaling_group_names(names);
    pages!(aws, "autoscaling:DescribeAutoScalingGroups", request, auto_scaling_groups)
}

fn subnets(spec: &Parameters) -> Option<String> {
    spec.subnet_ids.as_ref().map(|ids| ids.join(","))
}

async fn set_instance_tags(aws: &Caller<'_>, state: &State<AutoScalingGroup>) -> Answer<()> {
    let wanted = state.want.instance_tags.clone().unwrap_or_default();
    let present = state.have.instance_tags.iter().flat_map(Tags::keys);
    let strays: Vec<_> = present.filter(|key| !wanted.contains_key(*key)).cloned().collect();
    if !strays.is_empty() {
        AutoScalingGroup::untag(aws, state, &strays).await?;
    }
    if wanted.is_empty() { Ok(()) } else { put_tags(aws, to_tags(aws, &wanted, true)).await }
}

/// The state of the newest instance refresh.
async fn refresh(aws: &Caller<'_>) -> Answer<(Phase, Option<String>)> {
    use InstanceRefreshStatus::*;
    let request = aws.autoscaling().describe_instance_refreshes().auto_scaling_group_name(aws.name()).max_records(1);
    let newest =
        call!(aws, "autoscaling:DescribeInstanceRefreshes", request)?.instance_refreshes.into_iter().flatten().next();
    let Some(newest) = newest else { return Ok((Phase::Ready, None)) };
    Ok(match &newest.status {
        Some(Failed | Cancelled | RollbackFailed | RollbackSuccessful) => {
            let why = newest.status_reason.or(text(&newest.status));
            (Phase::Ready, why.filter(|_| newest.instance_refresh_id == aws.context.memory.operation))
        }
        Some(Successful) | None => (Phase::Ready, None),
        Some(_) => (Phase::Updating, None),
    })
}

const SWEEP: SweepSource = SweepSource {
    action: "autoscaling:DescribeAutoScalingGroups",
    spans_regions: false,
    read: |aws, arns| Box::pin(sweep(aws, arns)),
};

async fn sweep(aws: &Clients, arns: &[&str]) -> SweepResults {
    let (names, mut found) = (sweep_source::names(arns), HashMap::new());
    for batch in names.chunks(50) {
        for group in describe(aws, sweep_source::owned(batch)).await? {
            found.insert(group.auto_scaling_group_name.clone().unwrap_or_default(), all_tags(&group));
        }
    }
    Ok(sweep_source::by_id(names, found))
}
