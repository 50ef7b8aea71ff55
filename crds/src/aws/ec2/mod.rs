//! The `ec2.aws.windlass.dev` group.

pub mod egress_only_gateway;
pub mod internet_gateway;
pub mod launch_template;
pub mod nat_gateway;
pub mod route_table;
pub mod security_group;
pub mod security_group_rule;
pub mod subnet;
pub mod vpc;

objects!(
    pub struct Ids {
        /// The id that AWS gave it.
        pub id: Option<String>,
        /// Its ARN.
        pub arn: Option<String>,
        /// The VPC that it belongs to.
        pub vpc_id: Option<String>,
    }
);
