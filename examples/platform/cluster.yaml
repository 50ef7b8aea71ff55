# The control plane, and who may use it.
apiVersion: iam.aws.windlass.dev/v1beta1
kind: Role
metadata: {name: prod-cluster}
spec:
  forProvider:
    trust: {services: [eks.amazonaws.com]}
    awsManagedPolicies: [AmazonEKSClusterPolicy, AmazonEKSVPCResourceController]
---
apiVersion: eks.aws.windlass.dev/v1beta1
kind: Cluster
metadata: {name: prod}
spec:
  writeConnectionSecretToRef: {name: prod-cluster}
  forProvider:
    region: ap-northeast-2
    version: "1.35"
    roleArnRef: {name: prod-cluster}
    vpcConfig:
      subnetIdRefs: [{name: private-a}, {name: private-c}]
      endpointPrivateAccess: true
      endpointPublicAccess: true
      publicAccessCidrs: [203.0.113.0/24] # put your own range here
    accessConfig: {authenticationMode: API, bootstrapClusterCreatorAdminPermissions: false}
---
apiVersion: eks.aws.windlass.dev/v1beta1
kind: AccessEntry
metadata: {name: admins}
spec:
  forProvider:
    region: ap-northeast-2
    clusterNameRef: {name: prod}
    principalArn: "arn:aws:iam::111122223333:role/admin" # put your own role here
    accessPolicies:
      - {name: AmazonEKSClusterAdminPolicy, scope: {type: cluster}}
---
# Lets roles trust the cluster's service accounts (IRSA).
apiVersion: iam.aws.windlass.dev/v1beta1
kind: OpenIDConnectProvider
metadata: {name: prod}
spec:
  forProvider:
    urlRef: {name: prod}
    clientIds: [sts.amazonaws.com]
