pub use super::Ids as Facts;
use crate::aws::common::{Regional, SUBNET, SUBNET_ID, VPC, VPC_ID};
use crate::reference::{Source, fact};
use crate::schema::{fixed, matching};

managed!("ec2.aws.windlass.dev", "RouteTable", "routetables", "A route table, with its routes and subnets.";
columns: [("VPC", ".status.atProvider.vpcId")];
references: [
    Reference::one("vpcId", VPC).attaches(),
    Reference::many("subnetIds", SUBNET).late().exclusive().attaches(),
    Reference::one("routes.target", GATEWAY).of_type("RouteTarget").late().attaches(),
    Reference::literal("routes.destination").mention(),
]);

const GATEWAY: &[Source] = &[
    fact("InternetGateway", "id"),
    fact("NATGateway", "id"),
    fact("EgressOnlyInternetGateway", "id"),
    fact("TransitGateway.ec2", "id"),
    fact("VPCPeeringConnection.ec2", "id"),
];

objects!(
    pub struct Parameters {
        #[serde(flatten)]
        pub common: Regional,
        /// The VPC. It cannot be changed.
        #[schemars(length(max = 32), pattern(VPC_ID), extend("x-kubernetes-validations" = fixed("vpcId")))]
        pub vpc_id: String,
        /// Every route, apart from local, propagated and gateway-endpoint ones and those whose target this kind cannot name; [] means none.
        #[schemars(length(max = 1000), extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["destination"]))]
        pub routes: Option<Vec<Route>>,
        /// Every subnet that uses the table; [] means none.
        #[schemars(length(max = 200), extend("items" = matching(32, SUBNET_ID)))]
        pub subnet_ids: Option<Vec<String>>,
    }

    pub struct Route {
        /// An IPv4 or IPv6 range, or a prefix list's id.
        #[schemars(length(max = 49), pattern(r"^(pl-[0-9a-z]+|[0-9A-Fa-f.:]+/[0-9]{1,3})$"))]
        pub destination: String,
        /// The id of a gateway, peering connection, network interface or load balancer endpoint.
        #[schemars(length(max = 32), pattern(r"^(igw|nat|tgw|pcx|eni|eigw|vgw|vpce)-[0-9a-z]+$"))]
        pub target: String,
    }
);
