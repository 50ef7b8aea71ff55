//! The least IAM policy under which the kinds of each service work.

use itertools::Itertools;
use serde_json::{Value, json};

struct Service {
    /// The first part of its kinds' API group.
    name: &'static str,
    /// What observing takes, and what changing takes besides. AWS checks some of the latter on
    /// behalf of another call, such as the EC2 reads behind CreateLoadBalancer.
    observe: &'static str,
    change: &'static str,
    /// An action that is granted only towards one AWS service: action, condition key, service.
    conditional: (&'static str, &'static str, &'static str),
}

const SERVICES: [Service; 2] = [
    Service {
        name: "s3",
        observe: "s3:GetAccelerateConfiguration s3:GetBucketAcl s3:GetBucketRequestPayment
            s3:GetBucketCORS s3:GetBucketLogging s3:GetBucketNotification s3:GetBucketObjectLockConfiguration
            s3:GetBucketOwnershipControls s3:GetBucketPolicy s3:GetBucketPublicAccessBlock s3:GetBucketTagging
            s3:GetBucketVersioning s3:GetBucketWebsite s3:GetEncryptionConfiguration s3:GetLifecycleConfiguration
            s3:GetReplicationConfiguration s3:ListAllMyBuckets",
        change: "s3:CreateBucket s3:DeleteBucket s3:DeleteBucketPolicy s3:DeleteBucketWebsite s3:DeleteObject
            s3:DeleteObjectVersion s3:ListBucket s3:ListBucketVersions s3:PutBucketCORS s3:PutBucketLogging
            s3:PutBucketNotification s3:PutBucketObjectLockConfiguration s3:PutBucketOwnershipControls
            s3:PutBucketPolicy s3:PutBucketPublicAccessBlock s3:PutBucketTagging s3:PutBucketVersioning
            s3:PutBucketWebsite s3:PutEncryptionConfiguration s3:PutLifecycleConfiguration
            s3:PutReplicationConfiguration s3:TagResource",
        conditional: ("iam:PassRole", "iam:PassedToService", "s3.amazonaws.com"),
    },
    Service {
        name: "elbv2",
        observe: "ec2:DescribeSecurityGroups ec2:DescribeSubnets ec2:DescribeVpcs elb:DescribeListenerCertificates
            elb:DescribeListeners elb:DescribeLoadBalancerAttributes elb:DescribeLoadBalancers elb:DescribeRules
            elb:DescribeTags elb:DescribeTargetGroupAttributes elb:DescribeTargetGroups elb:DescribeTargetHealth
            wafv2:GetWebACL wafv2:GetWebACLForResource",
        change: "acm:DescribeCertificate cognito-idp:DescribeUserPoolClient ec2:DescribeAccountAttributes
            ec2:DescribeAddresses ec2:DescribeInstances ec2:DescribeInternetGateways ec2:GetSecurityGroupsForVpc
            elb:AddListenerCertificates elb:AddTags elb:CreateListener elb:CreateLoadBalancer elb:CreateRule
            elb:CreateTargetGroup elb:DeleteListener elb:DeleteLoadBalancer elb:DeleteRule elb:DeleteTargetGroup
            elb:DeregisterTargets elb:ModifyListener elb:ModifyLoadBalancerAttributes elb:ModifyRule
            elb:ModifyTargetGroup elb:ModifyTargetGroupAttributes elb:RegisterTargets elb:RemoveListenerCertificates
            elb:RemoveTags elb:SetIpAddressType elb:SetRulePriorities elb:SetSecurityGroups elb:SetSubnets
            elb:SetWebAcl wafv2:AssociateWebACL wafv2:DisassociateWebACL",
        conditional: ("iam:CreateServiceLinkedRole", "iam:AWSServiceName", "elasticloadbalancing.amazonaws.com"),
    },
];

pub fn services() -> impl Iterator<Item = &'static str> {
    SERVICES.iter().map(|service| service.name)
}

/// The policy document for the chosen services, or for all if none is chosen.
pub fn document(chosen: &[String], read_only: bool) -> Value {
    let mut statements = Vec::new();
    for service in SERVICES.iter().filter(|service| chosen.is_empty() || chosen.iter().any(|name| name == service.name))
    {
        let allow = |suffix: &str, actions: &str| {
            let actions = actions.split_whitespace().map(|action| action.replace("elb:", "elasticloadbalancing:"));
            json!({"Sid": format!("{}{suffix}", service.name), "Effect": "Allow", "Action": actions.collect_vec(), "Resource": "*"})
        };
        statements.push(allow("Observe", service.observe));
        if !read_only {
            let (action, key, principal) = service.conditional;
            let mut conditional = allow("Delegate", action);
            conditional["Condition"] = json!({"StringEquals": {key: principal}});
            statements.extend([allow("Change", service.change), conditional]);
        }
    }
    json!({"Version": "2012-10-17", "Statement": statements})
}
