# The queue through which Windlass hears of changes in one region. Make a copy for each region in use.
# API calls reach EventBridge only while a CloudTrail trail logs management events. Tag changes need no trail.
apiVersion: sqs.aws.windlass.dev/v1beta1
kind: Queue
metadata: {name: windlass-events}
spec:
  forProvider:
    region: ap-northeast-2
    messageRetentionSeconds: 300 # a poll finds what an older event would tell
    sqsManagedSseEnabled: true
    forceDestroy: true
    arnRefs:
      calls: {kind: Rule, name: windlass-calls}
      ec2: {kind: Rule, name: windlass-ec2-calls}
      tags: {kind: Rule, name: windlass-tags}
    # Whoever can send to the queue can put a name on a repair, so only these rules may.
    policy: |
      {"Version": "2012-10-17", "Statement": [
        {"Effect": "Allow", "Principal": {"Service": "events.amazonaws.com"}, "Action": "sqs:SendMessage", "Resource": "$(self)",
         "Condition": {"ArnEquals": {"aws:SourceArn": ["$(calls)", "$(ec2)", "$(tags)"]}}}]}
---
# SQS's calls are named one by one: a trail with data events would report each deletion of an event as another event.
# The last two entries are for generated kinds. Add the services of the types that you have turned on.
apiVersion: events.aws.windlass.dev/v1beta1
kind: Rule
metadata: {name: windlass-calls}
spec:
  forProvider:
    region: ap-northeast-2
    description: Tells Windlass of calls that may have changed what it manages
    eventPattern: |
      {"detail-type": ["AWS API Call via CloudTrail"], "detail": {"errorCode": [{"exists": false}], "$or": [
        {"eventSource": ["acm.amazonaws.com", "eks.amazonaws.com", "elasticloadbalancing.amazonaws.com", "rds.amazonaws.com",
           "secretsmanager.amazonaws.com"]},
        {"eventSource": ["s3.amazonaws.com"],
         "eventName": [{"prefix": "PutBucket"}, {"prefix": "DeleteBucket"}, "TagResource", "UntagResource"]},
        {"eventSource": ["autoscaling.amazonaws.com"],
         "eventName": [{"suffix": "AutoScalingGroup"}, {"suffix": "Tags"}, {"suffix": "Processes"},
           {"suffix": "TargetGroups"}, {"suffix": "TrafficSources"}, "SetDesiredCapacity"]},
        {"eventSource": ["events.amazonaws.com"],
         "eventName": [{"suffix": "Rule"}, {"suffix": "Targets"}, "TagResource", "UntagResource"]},
        {"eventSource": ["kms.amazonaws.com"],
         "eventName": ["ScheduleKeyDeletion", "CancelKeyDeletion", "DisableKey", "EnableKey", {"suffix": "KeyRotation"},
           "PutKeyPolicy", "UpdateKeyDescription", {"suffix": "Alias"}, "TagResource", "UntagResource"]},
        {"eventSource": ["sqs.amazonaws.com"],
         "eventName": ["SetQueueAttributes", "AddPermission", "RemovePermission", "TagQueue", "UntagQueue", "DeleteQueue"]},
        {"eventSource": ["wafv2.amazonaws.com"], "eventName": ["AssociateWebACL", "DisassociateWebACL"]},
        {"eventSource": ["cloudcontrolapi.amazonaws.com"], "eventName": ["UpdateResource", "DeleteResource"]},
        {"eventSource": ["dynamodb.amazonaws.com", "ecr.amazonaws.com", "logs.amazonaws.com", "sns.amazonaws.com"],
         "eventName": [{"prefix": "Update"}, {"prefix": "Delete"}, {"prefix": "Set"}, {"suffix": "Policy"}, "Unsubscribe"]}]}}
    targets: [{id: windlass, arnRef: {name: windlass-events}}]
---
# Instances, volumes and network interfaces make most of EC2's calls, and are left out.
apiVersion: events.aws.windlass.dev/v1beta1
kind: Rule
metadata: {name: windlass-ec2-calls}
spec:
  forProvider:
    region: ap-northeast-2
    description: Tells Windlass of calls that may have changed its networks and launch templates
    eventPattern: |
      {"detail-type": ["AWS API Call via CloudTrail"], "source": ["aws.ec2"], "detail": {"errorCode": [{"exists": false}], "$or": [
        {"eventName": ["ModifyVpcAttribute", "DeleteVpc", "ModifySubnetAttribute", "DeleteSubnet", {"suffix": "CidrBlock"},
          "AttachInternetGateway", "DetachInternetGateway", "DeleteInternetGateway", "DeleteNatGateway", "ReleaseAddress",
          "DeleteEgressOnlyInternetGateway", "CreateRoute", "ReplaceRoute", "DeleteRoute", "DeleteRouteTable",
          "AssociateRouteTable", "DisassociateRouteTable", "ReplaceRouteTableAssociation",
          {"prefix": "AuthorizeSecurityGroup"}, {"prefix": "RevokeSecurityGroup"}, {"prefix": "UpdateSecurityGroupRule"},
          "ModifySecurityGroupRules", "DeleteSecurityGroup",
          "CreateLaunchTemplateVersion", "ModifyLaunchTemplate", {"prefix": "DeleteLaunchTemplate"}]},
        {"eventName": ["CreateTags", "DeleteTags"], "requestParameters": {"resourcesSet": {"items": {"resourceId": [
          {"prefix": "vpc-"}, {"prefix": "subnet-"}, {"prefix": "igw-"}, {"prefix": "nat-"}, {"prefix": "eipalloc-"},
          {"prefix": "eigw-"}, {"prefix": "rtb-"}, {"prefix": "sg-"}, {"prefix": "sgr-"}, {"prefix": "lt-"}]}}}}]}}
    targets: [{id: windlass, arnRef: {name: windlass-events}}]
---
apiVersion: events.aws.windlass.dev/v1beta1
kind: Rule
metadata: {name: windlass-tags}
spec:
  forProvider:
    region: ap-northeast-2
    description: Tells Windlass of tag changes on what bears its owner tag, or has just lost it
    eventPattern: |
      {"detail-type": ["Tag Change on Resource"], "source": ["aws.tag"], "detail": {"$or": [
        {"tags": {"windlass.dev/owner": [{"exists": true}]}},
        {"changed-tag-keys": ["windlass.dev/owner"]}]}}
    targets: [{id: windlass, arnRef: {name: windlass-events}}]
