# Bottlerocket on spot and on-demand instances. Karpenter's nodes share the role, the profile and the security group.
apiVersion: iam.aws.windlass.dev/v1beta1
kind: Role
metadata: {name: prod-nodes}
spec:
  forProvider:
    trust: {services: [ec2.amazonaws.com]}
    awsManagedPolicies: [AmazonEKSWorkerNodePolicy, AmazonEKS_CNI_Policy, AmazonEC2ContainerRegistryPullOnly]
---
apiVersion: iam.aws.windlass.dev/v1beta1
kind: InstanceProfile
metadata: {name: prod-nodes}
spec:
  forProvider:
    roleRef: {name: prod-nodes}
---
# Lets the nodes join.
apiVersion: eks.aws.windlass.dev/v1beta1
kind: AccessEntry
metadata: {name: nodes}
spec:
  forProvider:
    region: ap-northeast-2
    clusterNameRef: {name: prod}
    principalArnRef: {name: prod-nodes}
    type: EC2_LINUX
---
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: SecurityGroup
metadata: {name: nodes}
spec:
  forProvider:
    region: ap-northeast-2
    vpcIdRef: {name: prod}
    description: Self-managed and Karpenter nodes
    ingress:
      - {protocol: all, self: true}
      - {protocol: all, peerRef: {kind: Cluster, name: prod}} # the group that EKS made for the cluster
    egress:
      - {protocol: all, cidrBlocks: [0.0.0.0/0]}
    tags: {karpenter.sh/discovery: prod, kubernetes.io/cluster/prod: owned}
---
# The other direction: one rule in EKS's group, whose other rules are left alone.
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: SecurityGroupRule
metadata: {name: nodes-to-cluster}
spec:
  forProvider:
    region: ap-northeast-2
    securityGroupIdRef: {kind: Cluster, name: prod}
    type: ingress
    protocol: all
    peerRef: {name: nodes}
---
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: LaunchTemplate
metadata: {name: prod-bottlerocket}
spec:
  forProvider:
    region: ap-northeast-2
    imageId: "resolve:ssm:/aws/service/bottlerocket/aws-k8s-1.35/x86_64/latest/image_id"
    eksBootstrap: {clusterRef: {name: prod}, family: Bottlerocket, labels: {pool: mixed}} # becomes the user data
    instanceProfileRef: {name: prod-nodes}
    securityGroupIdRefs: [{name: nodes}]
    metadataOptions: {httpTokens: required}
---
apiVersion: autoscaling.aws.windlass.dev/v1beta1
kind: AutoScalingGroup
metadata: {name: prod-mixed}
spec:
  dependsOn: # all that a node needs in order to join
    - {kind: AccessEntry, name: nodes}
    - {kind: SecurityGroupRule, name: nodes-to-cluster}
    - {kind: RouteTable, name: private}
  forProvider:
    region: ap-northeast-2
    launchTemplateRef: {name: prod-bottlerocket} # add instanceRefresh to have an edit replace running nodes
    subnetIdRefs: [{name: private-a}, {name: private-c}]
    scalingConfig: {minSize: 0, maxSize: 10, initialSize: 2}
    mixedInstancesPolicy:
      onDemandBaseCapacity: 0
      onDemandPercentageAboveBaseCapacity: 20
      spotAllocationStrategy: capacity-optimized
      overrides:
        - {instanceType: m5.large, weightedCapacity: 1}
        - {instanceType: m6i.large, weightedCapacity: 1}
    tags: {k8s.io/cluster-autoscaler/enabled: "true", k8s.io/cluster-autoscaler/prod: owned}
    instanceTags: {kubernetes.io/cluster/prod: owned}
