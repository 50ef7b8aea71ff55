//! Tells which resource a text names: by its form, or else by the name of its field.

use windlass_crds::reference::NO_KIND;

use crate::arn::Arn;

/// A resource, and how its owner is read.
#[derive(Debug, PartialEq, Eq)]
pub struct Named {
    /// A reader in `parents/readers.rs`, or [`NO_KIND`].
    pub reader: &'static str,
    /// Without a reader, the type that a plain name is of. An ARN or an id of EC2 needs none.
    pub type_name: Option<&'static str>,
    pub id: String,
}

/// The types that have a reader of their own: the type, its reader, and the service and the start of its ARN.
/// DocumentDB and Neptune share RDS's resources.
const READERS: &[(&str, &str, &str, &str)] = &[
    ("AutoScaling::AutoScalingGroup", "AutoScalingGroup", "autoscaling", "autoScalingGroup:"),
    ("CertificateManager::Certificate", "Certificate", "acm", "certificate/"),
    ("EC2::LaunchTemplate", "LaunchTemplate", "ec2", "launch-template/"),
    ("EKS::Cluster", "Cluster", "eks", "cluster/"),
    ("ElasticLoadBalancingV2::Listener", "LoadBalancer", "elasticloadbalancing", "listener"),
    ("ElasticLoadBalancingV2::LoadBalancer", "LoadBalancer", "elasticloadbalancing", "loadbalancer/"),
    ("ElasticLoadBalancingV2::TargetGroup", "TargetGroup", "elasticloadbalancing", "targetgroup/"),
    ("IAM::InstanceProfile", "InstanceProfile", "iam", "instance-profile/"),
    ("IAM::ManagedPolicy", "Policy", "iam", "policy/"),
    ("IAM::Role", "Role", "iam", "role/"),
    ("KMS::Alias", "Key", "kms", "alias/"),
    ("KMS::Key", "Key", "kms", "key/"),
    ("KMS::ReplicaKey", "Key", "kms", "key/"),
    ("RDS::ClusterSnapshot", "DBClusterSnapshot", "rds", "cluster-snapshot:"),
    ("RDS::DBCluster", "DBCluster", "rds", "cluster:"),
    ("RDS::DBClusterParameterGroup", "DBClusterParameterGroup", "rds", "cluster-pg:"),
    ("RDS::DBInstance", "DBInstance", "rds", "db:"),
    ("RDS::DBParameterGroup", "DBParameterGroup", "rds", "pg:"),
    ("RDS::DBSnapshot", "DBSnapshot", "rds", "snapshot:"),
    ("RDS::DBSubnetGroup", "DBSubnetGroup", "rds", "subgrp:"),
    ("Route53::HostedZone", "Zone", "route53", "hostedzone/"),
    // A bucket's ARN is known by its lack of a region and an account.
    ("S3::Bucket", "Bucket", "", ""),
    ("SQS::Queue", "Queue", "sqs", ""),
    ("SecretsManager::Secret", "Secret", "secretsmanager", "secret:"),
];

/// By the start of an id, its reader.
const ID_READERS: &[(&str, &str)] = &[
    ("eigw", "RouteTarget"),
    ("eipalloc", "Address"),
    ("igw", "RouteTarget"),
    ("lt", "LaunchTemplate"),
    ("nat", "RouteTarget"),
    ("rtb", "RouteTable"),
    ("sg", "SecurityGroup"),
    ("subnet", "Subnet"),
    ("vpc", "VPC"),
];

/// By the start of an id, the types that have it as their identifier. No type manages a snapshot.
pub const ID_TYPES: &[(&str, &str)] = &[
    ("acl", "EC2::NetworkAcl"),
    ("cagw", "EC2::CarrierGateway"),
    ("cgw", "EC2::CustomerGateway"),
    ("cr", "EC2::CapacityReservation"),
    ("dopt", "EC2::DHCPOptions"),
    ("eni", "EC2::NetworkInterface"),
    ("fs", "EFS::FileSystem"),
    ("fsap", "EFS::AccessPoint"),
    ("h", "EC2::Host"),
    ("i", "EC2::Instance"),
    ("ipam", "EC2::IPAM"),
    ("ipam-pool", "EC2::IPAMPool"),
    ("ipam-res-disco", "EC2::IPAMResourceDiscovery"),
    ("ipam-scope", "EC2::IPAMScope"),
    ("lgw-rtb", "EC2::LocalGatewayRouteTable"),
    ("nip", "EC2::NetworkInsightsPath"),
    ("pcx", "EC2::VPCPeeringConnection"),
    ("rs", "EC2::RouteServer"),
    ("rse", "EC2::RouteServerEndpoint"),
    ("snap", ""),
    ("tgw", "EC2::TransitGateway"),
    (
        "tgw-attach",
        "EC2::TransitGatewayAttachment EC2::TransitGatewayVpcAttachment EC2::TransitGatewayPeeringAttachment EC2::TransitGatewayConnect",
    ),
    ("tgw-mcast-domain", "EC2::TransitGatewayMulticastDomain"),
    ("tgw-mp", "EC2::TransitGatewayMeteringPolicy"),
    ("tgw-ptb", "EC2::TransitGatewayPolicyTable"),
    ("tgw-rtb", "EC2::TransitGatewayRouteTable"),
    ("tmf", "EC2::TrafficMirrorFilter"),
    ("tmt", "EC2::TrafficMirrorTarget"),
    ("vagr", "EC2::VerifiedAccessGroup"),
    ("vai", "EC2::VerifiedAccessInstance"),
    ("vatp", "EC2::VerifiedAccessTrustProvider"),
    ("vgw", "EC2::VPNGateway"),
    ("vol", "EC2::Volume"),
    ("vpce", "EC2::VPCEndpoint"),
    ("vpce-svc", "EC2::VPCEndpointService"),
    ("vpn", "EC2::VPNConnection"),
];

/// The endings of field names that mean one type in every service. `Name`, `Id`, `Identifier` or `Arn` may follow.
pub const FIELDS: &[(&str, &str)] = &[
    ("autoscalinggroup", "AutoScaling::AutoScalingGroup"),
    ("bucket", "S3::Bucket"),
    ("dbcluster", "RDS::DBCluster"),
    ("dbclustersnapshot", "RDS::ClusterSnapshot"),
    ("dbinstance", "RDS::DBInstance"),
    ("dbsnapshot", "RDS::DBSnapshot"),
    ("deliverystream", "KinesisFirehose::DeliveryStream"),
    ("encryptionkey", "KMS::Key"),
    ("eventbus", "Events::EventBus"),
    ("hostedzone", "Route53::HostedZone"),
    ("instanceprofile", "IAM::InstanceProfile"),
    ("jobdefinition", "Batch::JobDefinition"),
    ("kmsalias", "KMS::Key"),
    ("kmskey", "KMS::Key"),
    ("kmsmasterkey", "KMS::Key"),
    ("lambda", "Lambda::Function"),
    ("lambdafunction", "Lambda::Function"),
    ("launchtemplate", "EC2::LaunchTemplate"),
    ("loggroup", "Logs::LogGroup"),
    ("queueurl", "SQS::Queue"),
    ("role", "IAM::Role"),
    ("secret", "SecretsManager::Secret"),
    ("snstopic", "SNS::Topic"),
    ("targetfunction", "Lambda::Function"),
    ("taskdefinition", "ECS::TaskDefinition"),
];

/// The starts of Application Auto Scaling's ids. What follows is the name of the resource that it scales.
const SCALED: &[(&str, &str)] = &[
    ("cache-cluster/", "ElastiCache::CacheCluster"),
    ("cluster:", "RDS::DBCluster"),
    ("endpoint/", "SageMaker::Endpoint"),
    ("function:", "Lambda::Function"),
    ("keyspace/", "Cassandra::Keyspace"),
    ("replication-group/", "ElastiCache::ReplicationGroup"),
    ("service/", "ECS::Cluster"),
    ("table/", "DynamoDB::Table"),
];

/// The text before the first of the separators.
pub fn first_part<'a>(text: &'a str, separators: &[char]) -> &'a str {
    text.split(separators).next().unwrap_or_default()
}

/// The start of an id of EC2's form, such as `tgw-attach` in `tgw-attach-0123456789abcdef0`.
pub fn id_start(text: &str) -> Option<&str> {
    let (start, digits) = text.rsplit_once('-')?;
    (digits.len() >= 8 && digits.bytes().all(|it| it.is_ascii_hexdigit())).then_some(start)
}

pub fn is_account(text: &str) -> bool {
    text.len() == 12 && text.bytes().all(|it| it.is_ascii_digit())
}

/// Whether the text is an ARN or an S3 URI, which says all about itself.
pub fn is_address(text: &str) -> bool {
    Arn::is_arn(text) || text.starts_with("s3://")
}

/// `None` for what is there for everybody, as AWS's own policies, models and images are.
pub fn by_address(text: &str) -> Option<Named> {
    if let Some(path) = text.strip_prefix("s3://") {
        return by_name("S3::Bucket", path);
    }
    // API Gateway names a function by an ARN inside one of its own.
    let inner = text.split_once("/functions/").filter(|(outer, _)| outer.split(':').nth(2) == Some("apigateway"));
    let text = inner.map_or(text, |(_, inner)| inner.trim_end_matches("/invocations"));
    let arn = Arn::parse(text)?;
    let named = |reader| Some(Named { reader, type_name: None, id: text.into() });
    let has_no_account = match arn.service {
        "s3" if arn.region.is_empty() && arn.account.is_empty() => {
            return by_name("S3::Bucket", arn.resource).or_else(|| named(NO_KIND));
        }
        "ec2" => arn.resource.starts_with("snapshot/"),
        service => ["apigateway", "route53"].contains(&service),
    };
    let is_private = is_account(arn.account) || arn.account.contains('*') || (has_no_account && arn.account.is_empty());
    // AWS makes a service-linked role when it is first needed, and only its own service can use it.
    // The path alone proves nothing, because IAM finds a role by its name.
    let is_linked = arn.resource.starts_with("role/aws-service-role/") && arn.name().starts_with("AWSServiceRole");
    if !is_private || arn.resource == "root" || is_linked {
        return None;
    }
    let of_id = || by_id(arn.name()).filter(|_| arn.service == "ec2").map(|it| it.reader);
    let listed =
        READERS.iter().find(|(_, _, service, start)| arn.service == *service && arn.resource.starts_with(start));
    named(listed.map(|it| it.1).or_else(of_id).filter(|_| !text.contains('*')).unwrap_or(NO_KIND))
}

pub fn by_id(text: &str) -> Option<Named> {
    let id = text.to_lowercase();
    let start = id_start(&id)?;
    let is_known = || ID_TYPES.iter().any(|(known, _)| *known == start).then_some(NO_KIND);
    let reader = ID_READERS.iter().find(|(known, _)| *known == start).map(|it| it.1).or_else(is_known)?;
    Some(Named { reader, type_name: None, id })
}

/// The resource of this type that a plain name stands for, in any spelling that AWS takes.
pub fn by_name(type_name: &'static str, text: &str) -> Option<Named> {
    let name = match type_name {
        "S3::Bucket" => first_part(text, &['/']).split(".s3.").next().unwrap_or_default(),
        "IAM::InstanceProfile" | "IAM::Role" => text.rsplit('/').next().unwrap_or_default(),
        "Lambda::Function" => first_part(text.split_once(":function:").map_or(text, |(_, name)| name), &[':']),
        "Events::EventBus" if text == "default" => return None,
        _ => text,
    };
    let in_rds = type_name.strip_prefix("Neptune::").or(type_name.strip_prefix("DocDB::"));
    let is_its =
        |known: &str| known == type_name || in_rds.is_some_and(|kind| known.strip_prefix("RDS::") == Some(kind));
    let reader = READERS.iter().find(|it| is_its(it.0)).map(|it| it.1);
    let is_name = !name.is_empty() && name.len() <= 1024 && !name.contains(['*', '$', '{', '\n']);
    is_name.then(|| Named {
        reader: reader.unwrap_or(NO_KIND),
        type_name: reader.is_none().then_some(type_name),
        id: name.into(),
    })
}

/// The type that the last field of a path is called after. A field that is only called `Name` goes by its holder.
pub fn type_of_field(path: &str) -> Option<&'static str> {
    let stem = |field: &str| {
        let field = field.to_lowercase();
        let one = field.strip_suffix("list").or(field.strip_suffix('s')).filter(|_| !field.ends_with("bus"));
        let one = one.unwrap_or(&field);
        ["name", "identifier", "id", "arn"].iter().find_map(|ending| one.strip_suffix(ending)).unwrap_or(one).to_owned()
    };
    let stem = path.rsplit('.').take(2).map(stem).find(|stem| !stem.is_empty())?;
    // A field that is called ClientSecret holds the secret itself, which must go into no call and no message.
    let names_secret = ["SecretId", "SecretName", "SecretArn", "SecretARN"].iter().any(|it| path.ends_with(it));
    FIELDS.iter().find(|(ending, _)| stem.ends_with(ending) && (names_secret || *ending != "secret")).map(|it| it.1)
}

/// For a resource id of Application Auto Scaling, such as `table/orders/index/by-day`.
pub fn by_scaled_id(text: &str) -> Option<Named> {
    let (type_name, rest) =
        SCALED.iter().find_map(|(start, type_name)| Some((*type_name, text.strip_prefix(start)?)))?;
    by_name(type_name, first_part(rest, &['/', '|']))
}
