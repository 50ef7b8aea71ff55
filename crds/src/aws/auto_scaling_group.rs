use super::common::{Regional, SUBNET, SUBNET_ID, Scaling, TEMPLATE};
use super::ec2::launch_template::PRICE;
use super::{ARN, Tags, tag_rules};
use crate::schema::{matching, rules, text};

managed!("autoscaling.aws.windlass.dev", "AutoScalingGroup", "autoscalinggroups", "A group of self-managed instances.";
limited: {tags: &["instanceTags"]};
columns: [("Min", ".spec.forProvider.scalingConfig.minSize"), ("Max", ".spec.forProvider.scalingConfig.maxSize")];
references: [
    Reference::one("launchTemplate", TEMPLATE).attaches(),
    Reference::many("subnetIds", SUBNET).attaches(),
    Reference::literal("targetGroupArns").of_type("TargetGroup").late().attaches(),
]);

/// The scaling processes that AWS documents.
pub const PROCESSES: [&str; 9] = [
    "AZRebalance",
    "AddToLoadBalancer",
    "AlarmNotification",
    "HealthCheck",
    "InstanceRefresh",
    "Launch",
    "ReplaceUnhealthy",
    "ScheduledActions",
    "Terminate",
];

objects!(
    pub struct Parameters {
        #[serde(flatten)]
        pub common: Regional,
        /// What new instances start from. A new group needs it. Running ones are replaced only if instanceRefresh is set.
        pub launch_template: Option<GroupTemplate>,
        /// The subnets to launch in. A new group needs them.
        #[schemars(length(min = 1, max = 64), extend("items" = matching(32, SUBNET_ID)))]
        pub subnet_ids: Option<Vec<String>>,
        /// The group's size.
        pub scaling_config: Scaling,
        /// Mixes instance types, and on-demand with spot instances.
        pub mixed_instances_policy: Option<MixedInstances>,
        /// Replaces a spot instance before AWS takes it back. Default: false.
        pub capacity_rebalance: Option<bool>,
        /// ELB also replaces instances that a target group finds unhealthy. Default: EC2.
        #[schemars(extend("enum" = ["EC2", "ELB"]))]
        pub health_check_type: Option<String>,
        /// Seconds before a new instance's health counts. Default: 0.
        #[schemars(range(min = 0))]
        pub health_check_grace_period: Option<i32>,
        /// Seconds after which an instance is replaced: 0, the default, or at least 86400.
        #[schemars(range(min = 0, max = 31536000))]
        pub max_instance_lifetime: Option<i32>,
        /// Keeps new instances from being scaled in, until the group is deleted. Default: false.
        pub protect_from_scale_in: Option<bool>,
        /// How instances are chosen for termination, in order. Default: [Default].
        #[schemars(length(min = 1, max = 10), extend("items" = text(1600)))]
        pub termination_policies: Option<Vec<String>>,
        /// Every process that is suspended; [] means none. Cluster Autoscaler wants AZRebalance.
        #[schemars(length(max = 9), extend("items" = serde_json::json!({"type": "string", "enum": PROCESSES})))]
        pub suspended_processes: Option<Vec<String>>,
        /// Every target group that the instances are registered with; [] means none. Leaving it out later detaches none.
        #[schemars(length(max = 50), extend("items" = matching(511, ARN)))]
        pub target_group_arns: Option<Vec<String>>,
        /// Replaces all instances, a few at a time, when one of them came from another launch template version.
        pub instance_refresh: Option<InstanceRefresh>,
        /// Tags that the group passes on to new instances, as it does not those in tags.
        #[schemars(extend("maxProperties" = 50, "additionalProperties" = text(256), "x-kubernetes-validations" = tag_rules()))]
        pub instance_tags: Option<Tags>,
    }

    pub struct GroupTemplate {
        /// The launch template's id.
        #[schemars(length(max = 32), pattern(r"^lt-[0-9a-z]+$"))]
        pub id: String,
        /// The version's number, $Latest or $Default. instanceRefresh needs a number.
        #[schemars(length(max = 10), pattern(r"^([1-9][0-9]*|\$Latest|\$Default)$"))]
        pub version: String,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[(
        "!has(self.spotInstancePools) || !has(self.spotAllocationStrategy) || self.spotAllocationStrategy == 'lowest-price'",
        "spotInstancePools needs spotAllocationStrategy: lowest-price",
    )])))]
    pub struct MixedInstances {
        /// The capacity that is always on-demand. Default: 0.
        #[schemars(range(min = 0))]
        pub on_demand_base_capacity: Option<i32>,
        /// The on-demand share of the rest. Default: 100.
        #[schemars(range(min = 0, max = 100))]
        pub on_demand_percentage_above_base_capacity: Option<i32>,
        /// How spot pools are chosen. Default: lowest-price.
        #[schemars(extend("enum" = ["lowest-price", "capacity-optimized", "capacity-optimized-prioritized", "price-capacity-optimized"]))]
        pub spot_allocation_strategy: Option<String>,
        /// How many of the cheapest pools the spot instances are spread over. Default: 2.
        #[schemars(range(min = 1, max = 20))]
        pub spot_instance_pools: Option<i32>,
        /// The most US dollars an hour for a spot instance. Default: the on-demand price.
        #[schemars(length(max = 32), pattern(PRICE))]
        pub spot_max_price: Option<String>,
        /// How on-demand types are chosen. Leaving it out later does not change it.
        #[schemars(extend("enum" = ["prioritized", "lowest-price"]))]
        pub on_demand_allocation_strategy: Option<String>,
        /// The instance types, in order of priority.
        #[schemars(length(max = 40))]
        pub overrides: Option<Vec<InstanceType>>,
    }

    pub struct InstanceType {
        /// Such as m6i.large.
        #[schemars(length(min = 1, max = 64))]
        pub instance_type: String,
        /// How much of the group's size one instance counts for.
        #[schemars(range(min = 1, max = 999))]
        pub weighted_capacity: Option<i32>,
    }

    pub struct InstanceRefresh {
        /// The share of the group that stays in service. Default: 90.
        #[schemars(range(min = 0, max = 100))]
        pub min_healthy_percentage: Option<i32>,
        /// Seconds before a new instance counts as in service.
        #[schemars(range(min = 0))]
        pub instance_warmup: Option<i32>,
        /// For instances that are protected from scale-in: Refresh replaces them too. With Wait, the default, AWS fails the refresh unless their protection is lifted within an hour.
        #[schemars(extend("enum" = ["Wait", "Refresh"]))]
        pub scale_in_protected_instances: Option<String>,
    }

    pub struct Facts {
        /// The group's ARN.
        pub arn: Option<String>,
    }
);
