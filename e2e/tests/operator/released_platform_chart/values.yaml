region: ""
zones: []
cidr: 10.0.0.0/16
singleNatGateway: true
kubernetesVersion: "1.35"
publicAccessCidrs: []
admins: []
logging: [api, audit, authenticator]
kmsKeyArn: ""
forceDestroy: false
deletionProtection: null
nodeGroups:
  general: {instanceTypes: [m6i.large], minSize: 2, maxSize: 6}
addons:
  vpc-cni: {afterNodes: false}
  kube-proxy: {afterNodes: false}
  eks-pod-identity-agent: {afterNodes: false}
  coredns: {afterNodes: true}
tags: {}
providerConfig: default
