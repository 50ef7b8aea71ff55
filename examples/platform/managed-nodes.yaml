# Nodes that EKS manages. They have a role of their own, because EKS makes and removes its access entry.
apiVersion: iam.aws.windlass.dev/v1beta1
kind: Role
metadata: {name: prod-managed-nodes}
spec:
  forProvider:
    trust: {services: [ec2.amazonaws.com]}
    awsManagedPolicies: [AmazonEKSWorkerNodePolicy, AmazonEKS_CNI_Policy, AmazonEC2ContainerRegistryPullOnly]
---
apiVersion: eks.aws.windlass.dev/v1beta1
kind: NodeGroup
metadata: {name: general}
spec:
  dependsOn: [{kind: RouteTable, name: private}]
  forProvider:
    region: ap-northeast-2
    clusterNameRef: {name: prod}
    nodeRoleArnRef: {name: prod-managed-nodes}
    subnetIdRefs: [{name: private-a}, {name: private-c}]
    version: "1.35" # an edit replaces the nodes
    amiType: AL2023_x86_64_STANDARD
    capacityType: ON_DEMAND
    instanceTypes: [m6i.large]
    labels: {pool: general}
    updateConfig: {maxUnavailable: 1}
    scalingConfig: {minSize: 2, maxSize: 6, initialSize: 2} # after creation, the size is the autoscaler's
