# CoreDNS on Fargate, so that names resolve before there is a node.
apiVersion: iam.aws.windlass.dev/v1beta1
kind: Role
metadata: {name: prod-fargate}
spec:
  forProvider:
    trust: {services: [eks-fargate-pods.amazonaws.com]}
    awsManagedPolicies: [AmazonEKSFargatePodExecutionRolePolicy]
---
# EKS cannot edit a profile. To change one, add another, and remove this one when that is Ready.
apiVersion: eks.aws.windlass.dev/v1beta1
kind: FargateProfile
metadata: {name: system}
spec:
  dependsOn: [{kind: RouteTable, name: private}] # the way out, for pulling images
  forProvider:
    region: ap-northeast-2
    clusterNameRef: {name: prod}
    podExecutionRoleArnRef: {name: prod-fargate}
    subnetIdRefs: [{name: private-a}, {name: private-c}]
    selectors:
      - {namespace: kube-system, labels: {k8s-app: kube-dns}}
      - {namespace: karpenter}
---
apiVersion: eks.aws.windlass.dev/v1beta1
kind: Addon
metadata: {name: prod-coredns}
spec:
  dependsOn: [{kind: FargateProfile, name: system}] # Fargate takes only pods that are newer than the profile
  forProvider:
    region: ap-northeast-2
    clusterNameRef: {name: prod}
    addonName: coredns
    addonVersion: Default # Default | Latest | an exact version
    configurationValues: {computeType: Fargate}
    resolveConflictsOnCreate: OVERWRITE
    resolveConflictsOnUpdate: PRESERVE
