//! The list of AWS kinds. The CRDs, the IAM policy, imports, sweeps and events all come from it.

use std::marker::PhantomData;
use std::sync::{Arc, LazyLock};

use windlass_contract::inventory::Inventory;

use crate::arn::Arn;
use crate::descriptor::AwsDescriptor;
use crate::inventory::ResourceInventory;
use crate::resource::Resource;
use crate::{elbv2, s3};

/// Calls a generic function for each kind that is a [`Resource`]. A new kind needs one line here.
macro_rules! each_resource {
    ($($function:ident)::+) => {
        [
            $($function)::+::<$crate::ec2::vpc::Vpc>(),
            $($function)::+::<$crate::ec2::subnet::Subnet>(),
            $($function)::+::<$crate::ec2::internet_gateway::InternetGateway>(),
            $($function)::+::<$crate::ec2::egress_only_gateway::EgressOnlyInternetGateway>(),
            $($function)::+::<$crate::ec2::nat_gateway::NatGateway>(),
            $($function)::+::<$crate::ec2::route_table::RouteTable>(),
            $($function)::+::<$crate::ec2::security_group::SecurityGroup>(),
            $($function)::+::<$crate::ec2::security_group_rule::SecurityGroupRule>(),
            $($function)::+::<$crate::ec2::launch_template::LaunchTemplate>(),
            $($function)::+::<$crate::autoscaling::AutoScalingGroup>(),
            $($function)::+::<$crate::iam::role::Role>(),
            $($function)::+::<$crate::iam::policy::Policy>(),
            $($function)::+::<$crate::iam::instance_profile::InstanceProfile>(),
            $($function)::+::<$crate::iam::oidc_provider::OidcProvider>(),
            $($function)::+::<$crate::kms::Key>(),
            $($function)::+::<$crate::eks::cluster::Cluster>(),
            $($function)::+::<$crate::eks::node_group::NodeGroup>(),
            $($function)::+::<$crate::eks::fargate_profile::FargateProfile>(),
            $($function)::+::<$crate::eks::addon::Addon>(),
            $($function)::+::<$crate::eks::access_entry::AccessEntry>(),
            $($function)::+::<$crate::eks::pod_identity::PodIdentityAssociation>(),
            $($function)::+::<$crate::secrets_manager::Secret>(),
            $($function)::+::<$crate::route53::zone::Zone>(),
            $($function)::+::<$crate::route53::record::Record>(),
            $($function)::+::<$crate::acm::Certificate>(),
            $($function)::+::<$crate::sqs::Queue>(),
            $($function)::+::<$crate::events::Rule>(),
            $($function)::+::<$crate::rds::instance::DbInstance>(),
            $($function)::+::<$crate::rds::cluster::DbCluster>(),
        ]
    };
}

pub struct Entry {
    pub descriptor: AwsDescriptor,
    /// It also gives the kind itself.
    pub inventory: Arc<dyn Inventory>,
}

pub static KINDS: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    fn entry<R: Resource>() -> Entry {
        Entry { descriptor: R::DESCRIPTOR, inventory: Arc::new(ResourceInventory::<R>(PhantomData)) }
    }
    let bucket = Entry { descriptor: s3::kind::DESCRIPTOR, inventory: Arc::new(s3::inventory::Buckets) };
    let balancer = Entry { descriptor: elbv2::kind::DESCRIPTOR, inventory: Arc::new(elbv2::inventory::Balancers) };
    [bucket, balancer].into_iter().chain(each_resource!(entry)).collect()
});

pub fn descriptors() -> impl Iterator<Item = &'static AwsDescriptor> {
    KINDS.iter().map(|entry| &entry.descriptor)
}

/// The descriptor with the longest prefix that fits the ARN, or for `None` that of the kind without an ARN.
pub fn descriptor_of(arn: Option<Arn>) -> Option<&'static AwsDescriptor> {
    let fits = |kind: &&AwsDescriptor| match (arn, kind.arn_prefix) {
        (Some(arn), Some(prefix)) => arn.service == kind.service && arn.resource.starts_with(prefix),
        (arn, prefix) => arn.is_none() && prefix.is_none(),
    };
    descriptors().filter(fits).max_by_key(|kind| kind.arn_prefix.map(str::len))
}
