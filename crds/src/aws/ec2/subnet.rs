use crate::aws::ARN;
use crate::aws::common::{Regional, VPC, VPC_ID};
use crate::schema::{fixed, rules};

managed!("ec2.aws.windlass.dev", "Subnet", "subnets", "A subnet of a VPC.";
    columns: [("CIDR", ".spec.forProvider.cidrBlock"), ("Zone", ".status.atProvider.availabilityZone")];
    references: [Reference::one("vpcId", VPC).attaches(), Reference::literal("outpostArn").mention()]);

objects!(
    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("!has(self.availabilityZone) || !has(self.availabilityZoneId)", "set either availabilityZone or availabilityZoneId"),
        ("!has(self.ipv6CidrBlock) || !has(self.ipv6CidrBlockIndex)", "set either ipv6CidrBlock or ipv6CidrBlockIndex"),
        ("has(self.cidrBlock) != (has(self.ipv6Native) && self.ipv6Native)", "set either cidrBlock or ipv6Native: true"),
        (
            "!has(self.ipv6Native) || !self.ipv6Native || has(self.ipv6CidrBlock) || has(self.ipv6CidrBlockIndex)",
            "ipv6Native needs ipv6CidrBlock or ipv6CidrBlockIndex",
        ),
    ])))]
    pub struct Parameters {
        #[serde(flatten)]
        pub common: Regional,
        /// The VPC. It cannot be changed.
        #[schemars(length(max = 32), pattern(VPC_ID), extend("x-kubernetes-validations" = fixed("vpcId")))]
        pub vpc_id: String,
        /// The IPv4 range, from /16 to /28. Only an IPv6-only subnet has none. It cannot be changed.
        #[schemars(length(max = 18), extend("format" = "cidr", "x-kubernetes-validations" = fixed("cidrBlock")))]
        pub cidr_block: Option<String>,
        /// The zone's name, such as eu-west-1a. Default: AWS picks one. It cannot be changed.
        #[schemars(length(min = 1, max = 64), extend("x-kubernetes-validations" = fixed("availabilityZone")))]
        pub availability_zone: Option<String>,
        /// The zone's id, such as euw1-az1, which is the same in every account. It cannot be changed.
        #[schemars(length(min = 1, max = 64), extend("x-kubernetes-validations" = fixed("availabilityZoneId")))]
        pub availability_zone_id: Option<String>,
        /// The Outpost to put it on. Set the Outpost's zone too. It cannot be changed.
        #[schemars(length(max = 2048), pattern(ARN), extend("x-kubernetes-validations" = fixed("outpostArn")))]
        pub outpost_arn: Option<String>,
        /// An IPv6 range within the VPC's.
        #[schemars(length(max = 49), extend("format" = "cidr"))]
        pub ipv6_cidr_block: Option<String>,
        /// Takes the /64 with this number, counted from 0, of the VPC's IPv6 range.
        #[schemars(range(min = 0, max = 1048575))]
        pub ipv6_cidr_block_index: Option<i32>,
        /// Makes an IPv6-only subnet. Default: false. It cannot be changed.
        #[schemars(extend("x-kubernetes-validations" = fixed("ipv6Native")))]
        pub ipv6_native: Option<bool>,
        /// Whether new instances get a public IPv4 address. Default: false.
        pub map_public_ip_on_launch: Option<bool>,
        /// Whether new network interfaces get an IPv6 address. Default: false, but a new IPv6-only subnet has true.
        pub assign_ipv6_address_on_creation: Option<bool>,
        /// Whether AWS's resolver gives IPv4-only names an IPv6 address. It needs a route for 64:ff9b::/96 to a NAT gateway. Default: false.
        pub enable_dns64: Option<bool>,
        /// Whether a new instance's host name holds its IPv4 address or its id. Default: ip-name, or resource-name in an IPv6-only subnet.
        #[schemars(extend("enum" = ["ip-name", "resource-name"]))]
        pub private_dns_hostname_type_on_launch: Option<String>,
        /// Whether a new instance's resource name gets an A record. Default: false.
        pub enable_resource_name_dns_a_record_on_launch: Option<bool>,
        /// Whether a new instance's resource name gets an AAAA record. Default: false.
        pub enable_resource_name_dns_aaaa_record_on_launch: Option<bool>,
    }

    pub struct Facts {
        #[serde(flatten)]
        pub ids: super::Ids,
        /// The zone that it is in.
        pub availability_zone: Option<String>,
        /// Its IPv6 range.
        pub ipv6_cidr_block: Option<String>,
    }
);
