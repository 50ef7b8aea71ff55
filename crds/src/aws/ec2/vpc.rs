use crate::aws::common::Regional;
use crate::schema::{cidr, fixed};

managed!("ec2.aws.windlass.dev", "VPC", "vpcs", "A virtual private cloud.";
    columns: [("CIDR", ".spec.forProvider.cidrBlock")];
    references: []);

objects!(
    pub struct Parameters {
        #[serde(flatten)]
        pub common: Regional,
        /// The primary IPv4 range, from /16 to /28. It cannot be changed.
        #[schemars(length(max = 18), extend("format" = "cidr", "x-kubernetes-validations" = fixed("cidrBlock")))]
        pub cidr_block: String,
        /// Every further IPv4 range; [] means none.
        #[schemars(length(max = 49), extend("items" = cidr()))]
        pub secondary_cidr_blocks: Option<Vec<String>>,
        /// Has AWS assign an IPv6 /56. Default: false.
        pub amazon_provided_ipv6_cidr_block: Option<bool>,
        /// Whether instances get hardware of their own. It cannot be changed.
        #[schemars(extend("enum" = ["default", "dedicated"], "x-kubernetes-validations" = fixed("instanceTenancy")))]
        pub instance_tenancy: Option<String>,
        /// Whether AWS's resolver answers in the VPC. Default: true.
        pub enable_dns_support: Option<bool>,
        /// Whether instances get DNS names, as EKS needs. Default: false.
        pub enable_dns_hostnames: Option<bool>,
    }

    pub struct Facts {
        /// The VPC's id.
        pub id: Option<String>,
        /// The VPC's ARN.
        pub arn: Option<String>,
        /// The IPv6 range that AWS assigned.
        pub ipv6_cidr_block: Option<String>,
    }
);
