pub use super::Ids as Facts;
use crate::aws::common::{Regional, VPC, VPC_ID};
use crate::schema::fixed;

managed!("ec2.aws.windlass.dev", "EgressOnlyInternetGateway", "egressonlyinternetgateways", "A VPC's gateway for outbound IPv6 connections.";
    columns: [("VPC", ".status.atProvider.vpcId")];
    references: [Reference::one("vpcId", VPC).attaches()]);

objects!(
    pub struct Parameters {
        #[serde(flatten)]
        pub common: Regional,
        /// The VPC. It cannot be changed.
        #[schemars(length(max = 32), pattern(VPC_ID), extend("x-kubernetes-validations" = fixed("vpcId")))]
        pub vpc_id: String,
    }
);
