//! The read for each type of parent. Each takes every spelling that its fields take. Any other does not show, and so
//! is never attached.

mod databases;

use std::pin::Pin;
use std::sync::Arc;

use aws_sdk_ec2::types as ec2;
use windlass_contract::parents::{Identity, ParentOwner};
use windlass_contract::tags::Tags;
use windlass_contract::{OWNER_TAG, Reason};
use windlass_crds::reference::WEB_ACL;

use self::databases::{
    db_cluster, db_cluster_parameter_group, db_cluster_snapshot, db_instance, db_parameter_group, db_snapshot,
    db_subnet_group, option_group,
};
use super::keys::{certificate, key};
use super::lookup::{Lookup, is_region};
use crate::arn::Arn;
use crate::clients::Clients;
use crate::ec2::{Describe, filter, tags_of};
use crate::failure::{Answer, AnswerExt};
use crate::partition::Partition;

const NO_ENTITY: [&str; 1] = ["NoSuchEntity"];
/// EKS puts one of these on the security group, launch templates and Auto Scaling groups that it makes for a cluster.
const CLUSTER_TAGS: [&str; 2] = ["aws:eks:cluster-name", "eks:cluster-name"];

type Reading<'a> = Pin<Box<dyn Future<Output = Answer<ParentOwner>> + Send + 'a>>;

pub struct Reader {
    pub parent_type: &'static str,
    /// The IAM actions that it needs, as a descriptor lists them.
    pub actions: &'static str,
    pub read: for<'a> fn(Lookup<'a>, &'a str) -> Reading<'a>,
}

macro_rules! readers {
    ($($type_:literal: $read:ident $actions:literal,)*) => {
        &[$(Reader { parent_type: $type_, actions: $actions, read: |at, id| Box::pin($read(at, id)) }),*]
    };
}

pub const READERS: &[Reader] = readers! {
    "Address": address "ec2:DescribeAddresses",
    "AutoScalingGroup": auto_scaling_group "autoscaling:DescribeAutoScalingGroups eks:DescribeCluster",
    "Bucket": bucket "s3:GetBucketTagging s3:ListAllMyBuckets",
    "Certificate": certificate "acm:ListTagsForCertificate tag:GetResources",
    "Cluster": cluster "eks:DescribeCluster",
    "DBCluster": db_cluster "rds:DescribeDBClusters",
    "DBClusterParameterGroup": db_cluster_parameter_group "rds:DescribeDBClusterParameterGroups rds:ListTagsForResource",
    "DBClusterSnapshot": db_cluster_snapshot "rds:DescribeDBClusterSnapshots rds:DescribeDBClusters",
    "DBInstance": db_instance "rds:DescribeDBInstances",
    "DBParameterGroup": db_parameter_group "rds:DescribeDBParameterGroups rds:ListTagsForResource",
    "DBSnapshot": db_snapshot "rds:DescribeDBInstances rds:DescribeDBSnapshots",
    "DBSubnetGroup": db_subnet_group "rds:DescribeDBSubnetGroups rds:ListTagsForResource",
    "EventBus": event_bus "",
    "InstanceProfile": instance_profile "iam:GetInstanceProfile iam:GetRole",
    "Key": key "kms:DescribeKey kms:ListAliases kms:ListResourceTags tag:GetResources",
    "LaunchTemplate": launch_template "ec2:DescribeLaunchTemplates eks:DescribeCluster",
    "LoadBalancer": load_balancer "elb:DescribeTags",
    "OptionGroup": option_group "",
    "Policy": policy "iam:GetPolicy",
    "Queue": queue "sqs:GetQueueUrl sqs:ListQueueTags",
    "Role": role "iam:GetRole",
    "RouteTable": route_table "ec2:DescribeRouteTables ec2:DescribeVpcs",
    "RouteTarget": route_target "ec2:DescribeEgressOnlyInternetGateways ec2:DescribeInternetGateways ec2:DescribeNatGateways",
    "Secret": secret "secretsmanager:DescribeSecret",
    "SecurityGroup": security_group "ec2:DescribeSecurityGroups ec2:DescribeVpcs eks:DescribeCluster",
    "Subnet": subnet "ec2:DescribeSubnets",
    "TargetGroup": target_group "elb:DescribeTags",
    "VPC": vpc "ec2:DescribeVpcs",
    "WebACL.wafv2": web_acl "",
    "Zone": zone "route53:ListTagsForResource",
};

impl<'a> Lookup<'a> {
    fn aws(self) -> Arc<Clients> {
        (self.clients)(self.region)
    }

    fn within(self, region: &'a str) -> Self {
        Self { region, ..self }
    }

    /// For a resource that has been read. `holder` is the account that has it, if the reply says.
    fn seen(self, kind: &'static str, name: &str, holder: Option<&str>, tags: &Tags) -> ParentOwner {
        let (account, region) = (Some(holder.unwrap_or(self.account).into()), self.region.into());
        let unmarked = || ParentOwner::Unmarked(Identity { kind, account, region, name: name.into() });
        tags.get(OWNER_TAG).cloned().map_or_else(unmarked, ParentOwner::Marked)
    }

    /// For an ARN in another account, whose tags cannot be read from this one.
    fn elsewhere(self, kind: &'static str, id: &str) -> Option<ParentOwner> {
        let arn = Arn::parse(id).filter(|arn| arn.account != self.account)?;
        let (account, region, name) = (Some(arn.account.into()), arn.region.into(), arn.name().into());
        Some(ParentOwner::Unmarked(Identity { kind, account, region, name }))
    }

    /// What EKS has made for a cluster belongs to that cluster's owner.
    async fn or_its_cluster(self, own: ParentOwner, tags: &Tags) -> Answer<ParentOwner> {
        match (&own, CLUSTER_TAGS.iter().find_map(|key| tags.get(*key))) {
            (ParentOwner::Unmarked(_), Some(name)) => Ok(or_inherited(own, cluster(self, name).await?)),
            _ => Ok(own),
        }
    }
}

fn or_inherited(own: ParentOwner, holder: ParentOwner) -> ParentOwner {
    if matches!(holder, ParentOwner::Marked(_)) { holder } else { own }
}

/// IAM finds a role or a profile by its name alone, whatever the path.
fn iam_name(id: &str) -> &str {
    Arn::parse(id).map_or(id, |arn| arn.name())
}

fn iam_tags(tags: &[aws_sdk_iam::types::Tag]) -> Tags {
    tags.iter().map(|tag| (tag.key.clone(), tag.value.clone())).collect()
}

async fn describe<Item: Describe>(at: Lookup<'_>, id: &str) -> Answer<Option<Item>> {
    let found = Item::describe(&at.aws(), Some(filter(Item::ID_FILTER, [id]))).await?;
    Ok(found.into_iter().find(|item| item.id() == Some(id)))
}

/// An id, an ARN, `<region>/<id>` or `default`.
async fn vpc(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    if let Some(elsewhere) = at.elsewhere("VPC", id) {
        return Ok(elsewhere);
    }
    let in_arn = Arn::parse(id).map(|arn| (arn.region, arn.name()));
    let (region, id) = in_arn.or(id.split_once('/')).unwrap_or((at.region, id));
    let at = at.within(region);
    let found = match id {
        _ if !is_region(region) => None,
        "default" => ec2::Vpc::describe(&at.aws(), Some(filter("is-default", ["true"]))).await?.pop(),
        id => describe::<ec2::Vpc>(at, id).await?,
    };
    let seen = |it: ec2::Vpc| at.seen("VPC", it.vpc_id().unwrap_or(id), it.owner_id(), &tags_of(it.tags()));
    Ok(found.map_or(ParentOwner::Missing, seen))
}

async fn subnet(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    let found = describe::<ec2::Subnet>(at, id).await?;
    Ok(found.map_or(ParentOwner::Missing, |it| at.seen("Subnet", id, it.owner_id(), &tags_of(it.tags()))))
}

/// A VPC's default group belongs to the VPC's owner.
async fn security_group(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    let Some(group) = describe::<ec2::SecurityGroup>(at, id).await? else { return Ok(ParentOwner::Missing) };
    let tags = tags_of(group.tags());
    let own = at.seen("SecurityGroup", id, group.owner_id(), &tags);
    match (&own, group.group_name(), group.vpc_id()) {
        (ParentOwner::Unmarked(_), Some("default"), Some(vpc_id)) => Ok(or_inherited(own, vpc(at, vpc_id).await?)),
        _ => at.or_its_cluster(own, &tags).await,
    }
}

/// A VPC's main table belongs to the VPC's owner.
async fn route_table(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    let Some(table) = describe::<ec2::RouteTable>(at, id).await? else { return Ok(ParentOwner::Missing) };
    let own = at.seen("RouteTable", id, table.owner_id(), &tags_of(table.tags()));
    let is_main = table.associations().iter().any(|association| association.main == Some(true));
    match (&own, table.vpc_id()) {
        (ParentOwner::Unmarked(_), Some(vpc_id)) if is_main => Ok(or_inherited(own, vpc(at, vpc_id).await?)),
        _ => Ok(own),
    }
}

async fn auto_scaling_group(at: Lookup<'_>, name: &str) -> Answer<ParentOwner> {
    let found = crate::autoscaling::describe(&at.aws(), Some(vec![name.into()])).await?.pop();
    let Some(group) = found else { return Ok(ParentOwner::Missing) };
    let tags: Tags = group.tags.into_iter().flatten().filter_map(|tag| tag.key.zip(tag.value)).collect();
    at.or_its_cluster(at.seen("AutoScalingGroup", name, None, &tags), &tags).await
}

async fn route_target(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    let seen = match id.split_once('-') {
        Some(("igw", _)) => describe::<ec2::InternetGateway>(at, id)
            .await?
            .map(|it| at.seen("InternetGateway", id, it.owner_id(), &tags_of(it.tags()))),
        Some(("nat", _)) => {
            describe::<ec2::NatGateway>(at, id).await?.map(|it| at.seen("NATGateway", id, None, &tags_of(it.tags())))
        }
        // A role that may not read these gateways still routes to them. The objects' records then tell the owner.
        Some(("eigw", _)) => match describe::<ec2::EgressOnlyInternetGateway>(at, id).await {
            Err(failure) if failure.error.reason == Reason::AccessDenied => {
                Some(at.seen("EgressOnlyInternetGateway", id, None, &Tags::new()))
            }
            answer => answer?.map(|it| at.seen("EgressOnlyInternetGateway", id, None, &tags_of(it.tags()))),
        },
        _ => Some(ParentOwner::Unmanaged),
    };
    Ok(seen.unwrap_or(ParentOwner::Missing))
}

/// A NATGateway owns the Elastic IP that it has allocated.
async fn address(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    let aws = at.aws();
    let request = aws.ec2().describe_addresses().filters(filter("allocation-id", [id]));
    let addresses = call!(aws, "ec2:DescribeAddresses", request)?.addresses.unwrap_or_default();
    let found = addresses.iter().find(|address| address.allocation_id() == Some(id));
    Ok(found.map_or(ParentOwner::Missing, |it| at.seen("Address", id, None, &tags_of(it.tags()))))
}

async fn launch_template(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    let aws = at.aws();
    let request = aws.ec2().describe_launch_templates();
    let request =
        if id.starts_with("lt-") { request.launch_template_ids(id) } else { request.launch_template_names(id) };
    let not_found = ["InvalidLaunchTemplateId.NotFound", "InvalidLaunchTemplateName.NotFoundException"];
    let reply = call!(aws, "ec2:DescribeLaunchTemplates", request).none_on(&not_found)?;
    let Some(template) = reply.and_then(|reply| reply.launch_templates?.pop()) else { return Ok(ParentOwner::Missing) };
    let (id, tags) = (template.launch_template_id().unwrap_or(id), tags_of(template.tags()));
    at.or_its_cluster(at.seen("LaunchTemplate", id, None, &tags), &tags).await
}

async fn cluster(at: Lookup<'_>, name: &str) -> Answer<ParentOwner> {
    let aws = at.aws();
    let reply = call!(aws, "eks:DescribeCluster", aws.eks().describe_cluster().name(name));
    let found = reply.none_on(&["ResourceNotFoundException"])?.and_then(|reply| reply.cluster);
    let tags = found.map(|cluster| cluster.tags.into_iter().flatten().collect::<Tags>());
    Ok(tags.map_or(ParentOwner::Missing, |tags| at.seen("Cluster", name, None, &tags)))
}

async fn role(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    if let Some(elsewhere) = at.elsewhere("Role", id) {
        return Ok(elsewhere);
    }
    let aws = at.aws();
    let reply = call!(aws, "iam:GetRole", aws.iam().get_role().role_name(iam_name(id))).none_on(&NO_ENTITY)?;
    let found = reply.and_then(|reply| reply.role);
    Ok(found.map_or(ParentOwner::Missing, |it| at.within("").seen("Role", &it.role_name, None, &iam_tags(it.tags()))))
}

/// A profile that no object owns, as those that EKS makes, passes on its role, and so belongs to the role's owner.
async fn instance_profile(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    if let Some(elsewhere) = at.elsewhere("InstanceProfile", id) {
        return Ok(elsewhere);
    }
    let aws = at.aws();
    let request = aws.iam().get_instance_profile().instance_profile_name(iam_name(id));
    let reply = call!(aws, "iam:GetInstanceProfile", request).none_on(&NO_ENTITY)?;
    let Some(profile) = reply.and_then(|reply| reply.instance_profile) else { return Ok(ParentOwner::Missing) };
    let own = at.within("").seen("InstanceProfile", &profile.instance_profile_name, None, &iam_tags(profile.tags()));
    match (&own, profile.roles.first()) {
        (ParentOwner::Unmarked(_), Some(held)) => Ok(or_inherited(own, role(at, &held.role_name).await?)),
        _ => Ok(own),
    }
}

async fn policy(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    if Arn::parse(id).is_some_and(|arn| arn.account == "aws") {
        return Ok(ParentOwner::Public);
    }
    if let Some(elsewhere) = at.elsewhere("Policy", id) {
        return Ok(elsewhere);
    }
    let aws = at.aws();
    let reply = call!(aws, "iam:GetPolicy", aws.iam().get_policy().policy_arn(id)).none_on(&NO_ENTITY)?;
    let tags = reply.and_then(|reply| reply.policy).map(|policy| iam_tags(policy.tags()));
    Ok(tags.map_or(ParentOwner::Missing, |tags| at.within("").seen("Policy", iam_name(id), None, &tags)))
}

async fn zone(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    let id = &crate::route53::last_part(id);
    let tags = crate::route53::zone_tags(&at.aws(), id).await.none_on(&["NoSuchHostedZone"])?;
    Ok(tags.map_or(ParentOwner::Missing, |tags| at.within("").seen("Zone", id, None, &tags)))
}

/// The target of a Rule may be of any service. In a queue's URL, SQS goes by the account and the name alone.
async fn queue(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    let mut steps = id.trim_end_matches('/').rsplit('/');
    let (resource, account) = (steps.next().unwrap_or_default(), steps.next().unwrap_or(at.account));
    let from_url = Arn { partition: Partition::of(at.region).id, service: "sqs", region: at.region, account, resource };
    let id = &if Arn::is_arn(id) { id.to_owned() } else { from_url.to_string() };
    let Some(arn) = Arn::parse(id).filter(|arn| arn.service == "sqs") else { return Ok(ParentOwner::Unmanaged) };
    if let Some(elsewhere) = at.elsewhere("Queue", id) {
        return Ok(elsewhere);
    }
    if !is_region(arn.region) {
        return Ok(ParentOwner::Missing);
    }
    let at = at.within(arn.region);
    let (aws, not_found) = (at.aws(), &crate::sqs::NOT_FOUND);
    let reply = call!(aws, "sqs:GetQueueUrl", aws.sqs().get_queue_url().queue_name(arn.resource)).none_on(not_found)?;
    let Some(url) = reply.and_then(|reply| reply.queue_url) else { return Ok(ParentOwner::Missing) };
    let reply = call!(aws, "sqs:ListQueueTags", aws.sqs().list_queue_tags().queue_url(url)).none_on(not_found)?;
    let tags = reply.map(|reply| reply.tags.into_iter().flatten().collect::<Tags>());
    Ok(tags.map_or(ParentOwner::Missing, |tags| at.seen("Queue", arn.resource, None, &tags)))
}

async fn event_bus(_: Lookup<'_>, name: &str) -> Answer<ParentOwner> {
    Ok(if name == "default" { ParentOwner::Public } else { ParentOwner::Unmanaged })
}

/// Anything but an ARN names one of the load balancer's own groups.
async fn target_group(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    if !Arn::is_arn(id) {
        return Ok(ParentOwner::Public);
    }
    Ok(elb_tags(at, id).await?.map_or(ParentOwner::Missing, |tags| at.seen("TargetGroup", id, None, &tags)))
}

async fn elb_tags(at: Lookup<'_>, arn: &str) -> Answer<Option<Tags>> {
    let aws = at.aws();
    let reply = call!(aws, "elasticloadbalancing:DescribeTags", aws.elb().describe_tags().resource_arns(arn));
    let found = reply.none_on(&crate::elbv2::observe::VANISHED)?.and_then(|reply| reply.tag_descriptions?.pop());
    Ok(found.map(|it| it.tags.into_iter().flatten().filter_map(|tag| tag.key.zip(tag.value)).collect()))
}

/// The ARN of a load balancer, or of its listener or rule. A part without an owner belongs to the load balancer's.
async fn load_balancer(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    let Some(arn) = Arn::parse(id) else { return Ok(ParentOwner::Missing) };
    let steps: Vec<_> = arn.resource.split('/').collect();
    // The ARN of a classic load balancer has only its name.
    let [_, type_, name, number, parts @ ..] = &steps[..] else { return Ok(ParentOwner::Unmanaged) };
    let Some(mut tags) = elb_tags(at, id).await? else { return Ok(ParentOwner::Missing) };
    if !parts.is_empty() && !tags.contains_key(OWNER_TAG) {
        let whole = Arn { resource: &format!("loadbalancer/{type_}/{name}/{number}"), ..arn }.to_string();
        tags = elb_tags(at, &whole).await?.unwrap_or_default();
    }
    Ok(at.seen("LoadBalancer", name, None, &tags))
}

/// A name, or an ARN with or without its random ending. ECS appends a key and a version to the ARN.
async fn secret(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    let (aws, id) = (at.aws(), id.split(':').take(7).collect::<Vec<_>>().join(":"));
    let request = aws.client(aws_sdk_secretsmanager::Client::new).describe_secret().secret_id(&id);
    let found = call!(aws, "secretsmanager:DescribeSecret", request).none_on(&["ResourceNotFoundException"])?;
    let Some(found) = found else { return Ok(ParentOwner::Missing) };
    let tags: Tags = found.tags.into_iter().flatten().filter_map(|tag| tag.key.zip(tag.value)).collect();
    Ok(at.seen("Secret", found.name.as_deref().unwrap_or(&id), None, &tags))
}

/// Only the objects' records tell its owner, so a load balancer needs no further permission.
async fn web_acl(_: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    let Some(Arn { account, region, .. }) = Arn::parse(id) else { return Ok(ParentOwner::Public) };
    let identity = Identity { kind: WEB_ACL, account: Some(account.into()), region: region.into(), name: id.into() };
    Ok(ParentOwner::Unclaimed(identity))
}

/// S3 refuses alike for another region, another account and a missing permission. The account's list tells which.
async fn bucket(at: Lookup<'_>, id: &str) -> Answer<ParentOwner> {
    let name = Arn::parse(id).map_or(id, |arn| arn.resource);
    let failure = match bucket_in(at, name).await {
        Err(failure) if at.is_aws && matches!(failure.status, Some(301 | 400 | 403)) => failure,
        answer => return answer,
    };
    let aws = at.aws();
    let request = aws.s3().list_buckets().prefix(name).max_buckets(1000);
    let own = pages!(aws, "s3:ListAllMyBuckets", request, set_continuation_token <- continuation_token, buckets)?;
    match own.iter().find(|bucket| bucket.name() == Some(name)).map(|bucket| bucket.bucket_region()) {
        None => Ok(unmarked_bucket(name)),
        Some(Some(region)) if region != at.region => bucket_in(at.within(region), name).await,
        Some(_) => Err(failure),
    }
}

async fn bucket_in(at: Lookup<'_>, name: &str) -> Answer<ParentOwner> {
    let (aws, holder) = (at.aws(), at.is_aws.then(|| at.account.to_owned()));
    let request = aws.s3().get_bucket_tagging().bucket(name).set_expected_bucket_owner(holder);
    let tags = match call!(aws, "s3:GetBucketTagging", request) {
        Err(failure) if failure.is(&["NoSuchBucket"]) => return Ok(ParentOwner::Missing),
        answer => answer.none_on(&["NoSuchTagSet", "NoSuchTagSetError"])?.map(|reply| reply.tag_set),
    };
    let mark = tags.into_iter().flatten().find(|tag| tag.key == OWNER_TAG);
    Ok(mark.map_or_else(|| unmarked_bucket(name), |tag| ParentOwner::Marked(tag.value)))
}

fn unmarked_bucket(name: &str) -> ParentOwner {
    ParentOwner::Unmarked(Identity { kind: "Bucket", account: None, region: String::new(), name: name.into() })
}
