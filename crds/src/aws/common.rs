//! Fields and references that many AWS kinds share.

use super::{REGION, Tags, tag_rules};
use crate::reference::{NAME, Reference, Source, fact, facts};
use crate::schema::{fixed, text};

objects!(
    pub struct Regional {
        /// The resource's region. It cannot be changed.
        #[schemars(length(max = 32), pattern(REGION), extend("x-kubernetes-validations" = fixed("region")))]
        pub region: String,
        #[serde(flatten)]
        pub tagged: Tagged,
    }

    pub struct Tagged {
        /// The resource's tags. Others are removed, apart from aws:* and the ProviderConfig's ignoreTags.
        #[schemars(extend("maxProperties" = 50, "additionalProperties" = text(256), "x-kubernetes-validations" = tag_rules()))]
        pub tags: Option<Tags>,
    }

    pub struct TemplateVersion {
        /// The launch template's id.
        #[schemars(length(max = 32), pattern(r"^lt-[0-9a-z]+$"))]
        pub id: String,
        /// The version's number.
        #[schemars(length(max = 10), pattern(r"^[1-9][0-9]*$"))]
        pub version: String,
    }

    #[schemars(extend("x-kubernetes-validations" = crate::schema::rules(&[
        ("self.minSize <= self.maxSize", "minSize cannot exceed maxSize"),
        ("!has(self.initialSize) || !has(self.desiredSize)", "set either initialSize or desiredSize"),
        (
            "!has(self.desiredSize) || (self.minSize <= self.desiredSize && self.desiredSize <= self.maxSize)",
            "desiredSize must be between minSize and maxSize",
        ),
    ])))]
    pub struct Scaling {
        /// The fewest nodes.
        #[schemars(range(min = 0))]
        pub min_size: i32,
        /// The most nodes.
        #[schemars(range(min = 0))]
        pub max_size: i32,
        /// The size to start with, kept within the bounds. It is never compared, so an autoscaler may change the size. Default: minSize.
        #[schemars(range(min = 0))]
        pub initial_size: Option<i32>,
        /// A size to enforce. Leave it out if an autoscaler runs.
        #[schemars(range(min = 0))]
        pub desired_size: Option<i32>,
    }

    pub struct Taint {
        /// The taint's key.
        #[schemars(length(max = 317), pattern(r"^[A-Za-z0-9][-A-Za-z0-9_./]*$"))]
        pub key: String,
        /// The taint's value.
        #[schemars(length(max = 63), pattern(r"^[-A-Za-z0-9_.]*$"))]
        pub value: Option<String>,
        /// What happens to pods that do not tolerate it.
        #[schemars(extend("enum" = ["NoSchedule", "PreferNoSchedule", "NoExecute"]))]
        pub effect: String,
    }
);

pub(super) const VPC_ID: &str = r"^vpc-[0-9a-z]+$";
pub(super) const SUBNET_ID: &str = r"^subnet-[0-9a-z]+$";
pub(super) const GROUP_ID: &str = r"^sg-[0-9a-z]+$";
pub(super) const IAM_PATH: &str = r"^/([!-~]+/)?$";
pub(super) const CLUSTER_NAME: &str = r"^[0-9A-Za-z][-A-Za-z0-9_]*$";
pub(super) const KUBERNETES_VERSION: &str = r"^1\.[0-9]{1,3}$";

pub(super) const VPC: &[Source] = &[fact("VPC", "id")];
pub(super) const SUBNET: &[Source] = &[fact("Subnet", "id")];
/// A Cluster stands for the group that EKS made for it.
pub(super) const GROUP: &[Source] = &[fact("SecurityGroup", "id"), fact("Cluster", "securityGroupId")];
pub(super) const ROLE: &[Source] = &[fact("Role", "arn")];
pub(super) const BUCKET: &[Source] = &[fact("Bucket", NAME)];
pub(super) const QUEUE: &[Source] = &[fact("Queue", "arn")];
pub(super) const KEY: &[Source] = &[fact("Key", "arn")];
pub(super) const TOPIC: &[Source] = &[fact("Topic.sns", "arn")];
pub(super) const FUNCTION: &[Source] = &[fact("Function.lambda", "arn")];
pub(super) const TEMPLATE: &[Source] = &[facts("LaunchTemplate", &[("id", "id"), ("version", "version")])];

pub(super) const IN_CLUSTER: Reference = Reference::one("clusterName", &[fact("Cluster", NAME)]).inside();

macro_rules! arns {
    ($($kind:ident)*; $($generated:literal)*) => { &[$(fact(stringify!($kind), "arn"),)* $(fact($generated, "arn")),*] };
}

pub(super) const ARNS: Reference = Reference::named(
    "arns",
    arns!(AccessEntry Addon AutoScalingGroup Bucket Certificate Cluster DBCluster DBInstance FargateProfile
        InstanceProfile InternetGateway Key LaunchTemplate LoadBalancer NATGateway NodeGroup OpenIDConnectProvider
        PodIdentityAssociation Policy Queue Role RouteTable Rule Secret SecurityGroup SecurityGroupRule Subnet VPC Zone;
        "DeliveryStream.kinesisfirehose" "EventBus.events" "FileSystem.efs" "Function.lambda" "GlobalTable.dynamodb"
        "LogGroup.logs" "Repository.ecr" "StateMachine.stepfunctions" "Stream.kinesis" "Table.dynamodb" "Topic.sns"
        "User.iam"),
)
.across_regions()
.mention();
