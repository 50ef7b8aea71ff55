# Karpenter's side in AWS. Install its chart with settings.clusterName=prod and settings.interruptionQueue=prod-karpenter,
# and give its EC2NodeClass instanceProfile: prod-nodes. Compare the policy with what your release of Karpenter asks for.
apiVersion: iam.aws.windlass.dev/v1beta1
kind: Policy
metadata: {name: prod-karpenter}
spec:
  forProvider:
    description: Lets Karpenter run the nodes of the cluster prod
    arnRefs:
      cluster: {kind: Cluster, name: prod}
      nodes: {kind: Role, name: prod-nodes}
      queue: {kind: Queue, name: prod-karpenter}
    policy: |
      {"Version": "2012-10-17", "Statement": [
        {"Sid": "Look", "Effect": "Allow", "Resource": "*",
         "Action": ["ec2:DescribeCapacityReservations", "ec2:DescribeImages", "ec2:DescribeInstances",
           "ec2:DescribeInstanceTypeOfferings", "ec2:DescribeInstanceTypes", "ec2:DescribeLaunchTemplates",
           "ec2:DescribeSecurityGroups", "ec2:DescribeSpotPriceHistory", "ec2:DescribeSubnets",
           "iam:GetInstanceProfile", "iam:ListInstanceProfiles", "pricing:GetProducts"]},
        {"Sid": "FindImages", "Effect": "Allow", "Action": "ssm:GetParameter", "Resource": "arn:aws:ssm:*::parameter/aws/service/*"},
        {"Sid": "FindCluster", "Effect": "Allow", "Action": "eks:DescribeCluster", "Resource": "$(cluster)"},
        {"Sid": "LaunchFrom", "Effect": "Allow", "Action": ["ec2:CreateFleet", "ec2:RunInstances"],
         "Resource": ["arn:aws:ec2:*::image/*", "arn:aws:ec2:*::snapshot/*", "arn:aws:ec2:*:*:capacity-reservation/*",
           "arn:aws:ec2:*:*:security-group/*", "arn:aws:ec2:*:*:subnet/*"]},
        {"Sid": "MakeItsOwn", "Effect": "Allow", "Resource": "*",
         "Action": ["ec2:CreateFleet", "ec2:CreateLaunchTemplate", "ec2:RunInstances"],
         "Condition": {"StringEquals": {"aws:RequestTag/kubernetes.io/cluster/prod": "owned"},
           "StringLike": {"aws:RequestTag/karpenter.sh/nodepool": "*"}}},
        {"Sid": "TagWhileMaking", "Effect": "Allow", "Action": "ec2:CreateTags", "Resource": "*",
         "Condition": {"StringEquals": {"ec2:CreateAction": ["CreateFleet", "CreateLaunchTemplate", "RunInstances"]}}},
        {"Sid": "UseItsOwn", "Effect": "Allow", "Resource": ["arn:aws:ec2:*:*:instance/*", "arn:aws:ec2:*:*:launch-template/*"],
         "Action": ["ec2:CreateFleet", "ec2:CreateTags", "ec2:DeleteLaunchTemplate", "ec2:RunInstances", "ec2:TerminateInstances"],
         "Condition": {"StringEquals": {"aws:ResourceTag/kubernetes.io/cluster/prod": "owned"},
           "StringLike": {"aws:ResourceTag/karpenter.sh/nodepool": "*"}}},
        {"Sid": "GiveNodesTheirRole", "Effect": "Allow", "Action": "iam:PassRole", "Resource": "$(nodes)",
         "Condition": {"StringEquals": {"iam:PassedToService": "ec2.amazonaws.com"}}},
        {"Sid": "HearOfInterruptions", "Effect": "Allow", "Resource": "$(queue)",
         "Action": ["sqs:DeleteMessage", "sqs:GetQueueUrl", "sqs:ReceiveMessage"]}]}
---
# Fargate has no Pod Identity. So Karpenter gets the role through Pod Identity in kube-system, where it runs on
# the managed nodes, or through IRSA in the namespace karpenter, where it runs on Fargate.
apiVersion: iam.aws.windlass.dev/v1beta1
kind: Role
metadata: {name: prod-karpenter}
spec:
  forProvider:
    trust:
      services: [pods.eks.amazonaws.com]
      serviceAccounts: [{providerRef: {name: prod}, namespace: karpenter, name: karpenter}]
    policyArnRefs: [{name: prod-karpenter}]
---
apiVersion: eks.aws.windlass.dev/v1beta1
kind: PodIdentityAssociation
metadata: {name: prod-karpenter}
spec:
  dependsOn: [{kind: Addon, name: prod-pod-identity-agent}]
  forProvider:
    region: ap-northeast-2
    clusterNameRef: {name: prod}
    namespace: kube-system
    serviceAccount: karpenter
    roleArnRef: {name: prod-karpenter}
---
apiVersion: sqs.aws.windlass.dev/v1beta1
kind: Queue
metadata: {name: prod-karpenter}
spec:
  forProvider:
    region: ap-northeast-2
    messageRetentionSeconds: 300 # an older notice is of no use
    sqsManagedSseEnabled: true
    forceDestroy: true
    policy: |
      {"Version": "2012-10-17", "Statement": [
        {"Effect": "Allow", "Principal": {"Service": "events.amazonaws.com"}, "Action": "sqs:SendMessage", "Resource": "$(self)"},
        {"Effect": "Deny", "Principal": "*", "Action": "sqs:*", "Resource": "$(self)",
         "Condition": {"Bool": {"aws:SecureTransport": "false"}}}]}
---
apiVersion: events.aws.windlass.dev/v1beta1
kind: Rule
metadata: {name: prod-karpenter-instances}
spec:
  forProvider:
    region: ap-northeast-2
    eventPattern: |
      {"source": ["aws.ec2"], "detail-type": ["EC2 Spot Instance Interruption Warning",
        "EC2 Instance Rebalance Recommendation", "EC2 Instance State-change Notification"]}
    targets: [{id: karpenter, arnRef: {name: prod-karpenter}}]
---
apiVersion: events.aws.windlass.dev/v1beta1
kind: Rule
metadata: {name: prod-karpenter-health}
spec:
  forProvider:
    region: ap-northeast-2
    eventPattern: |
      {"source": ["aws.health"], "detail-type": ["AWS Health Event"]}
    targets: [{id: karpenter, arnRef: {name: prod-karpenter}}]
