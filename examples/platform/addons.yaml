# The add-ons that run on nodes. CoreDNS is in fargate.yaml.
apiVersion: eks.aws.windlass.dev/v1beta1
kind: Addon
metadata: {name: prod-vpc-cni}
spec:
  forProvider:
    region: ap-northeast-2
    clusterNameRef: {name: prod}
    addonName: vpc-cni
    addonVersion: Default
    configurationValues: {env: {ENABLE_PREFIX_DELEGATION: "true"}}
    resolveConflictsOnCreate: OVERWRITE # takes over the copy that came with the cluster
    resolveConflictsOnUpdate: OVERWRITE
    preserveOnDelete: true # pods keep their network while the nodes drain
---
apiVersion: eks.aws.windlass.dev/v1beta1
kind: Addon
metadata: {name: prod-kube-proxy}
spec:
  forProvider:
    region: ap-northeast-2
    clusterNameRef: {name: prod}
    addonName: kube-proxy
    addonVersion: Default
    resolveConflictsOnCreate: OVERWRITE
    resolveConflictsOnUpdate: OVERWRITE
---
# Hands pods the role of their PodIdentityAssociation.
apiVersion: eks.aws.windlass.dev/v1beta1
kind: Addon
metadata: {name: prod-pod-identity-agent}
spec:
  forProvider:
    region: ap-northeast-2
    clusterNameRef: {name: prod}
    addonName: eks-pod-identity-agent
    addonVersion: Default
---
apiVersion: iam.aws.windlass.dev/v1beta1
kind: Role
metadata: {name: prod-ebs-csi}
spec:
  forProvider:
    trust:
      serviceAccounts: [{providerRef: {name: prod}, namespace: kube-system, name: ebs-csi-controller-sa}]
    awsManagedPolicies: [AmazonEBSCSIDriverPolicy]
---
apiVersion: eks.aws.windlass.dev/v1beta1
kind: Addon
metadata: {name: prod-ebs-csi}
spec:
  dependsOn: # its controller needs a node to run on, and DNS to reach AWS
    - {kind: NodeGroup, name: general}
    - {kind: Addon, name: prod-coredns}
  forProvider:
    region: ap-northeast-2
    clusterNameRef: {name: prod}
    addonName: aws-ebs-csi-driver
    addonVersion: Latest
    serviceAccountRoleArnRef: {name: prod-ebs-csi}
