# The release's name is the cluster's, and starts the name of everything else.

# region and zones are required. These three cannot be changed later.
region: ""
# Two to four, such as [eu-west-1a, eu-west-1b].
zones: []
# A /16. Each zone gets a public /24 and a private /19.
cidr: 10.0.0.0/16
# Zones that come later, each with a number up to 6 that fixes its ranges, such as {eu-west-1c: 2}.
# Those in `zones` have the numbers from 0. To run nodes there, add a node group that lists the zone.
addedZones: {}

# false gives each zone its own, so that the others outlive a zone's failure.
singleNatGateway: true
# Further routes, such as {destination: 10.100.0.0/16, target: tgw-0123456789abcdef0}.
routes: {public: [], private: []}
# Gives the VPC and its subnets IPv6 ranges and routes. It can be turned on later.
ipv6: false
# With IPv6, lets IPv6-only clients in the private subnets reach IPv4-only names through NAT. Pods do not need it.
dns64: false

# Raise it by one at a time.
kubernetesVersion: "1.35"
# The addresses of pods and Services. ipv6 also turns the value ipv6 on. It cannot be changed later.
ipFamily: ipv4
# true lets EKS Auto Mode run nodes. To turn it off again, set false.
autoMode: null
# Who may reach the API server from the internet. Empty means that it answers only inside the VPC.
publicAccessCidrs: []
# The ARNs of the roles and users that administer the cluster. Nobody else does, not even Windlass.
admins: []
# Of api, audit, authenticator, controllerManager and scheduler.
logging: [api, audit, authenticator]
# By name, further rules for the security group of the cluster and its nodes, each with the fields of a SecurityGroupRule.
securityGroupRules: {}
# Makes a KMS key for the cluster's data. This cannot be undone, and the cluster is lost if the key is.
createKmsKey: false
# A KMS key that exists, in place of that one.
kmsKeyArn: ""
# Uninstalling deletes nothing unless this is true, because the cluster holds data.
forceDestroy: false
# true also makes EKS itself refuse to delete the cluster. false lifts that, and acts like forceDestroy.
deletionProtection: null

# By name; null removes one. A group may also set zones, amiType, capacityType, labels, taints, and a version that holds it back.
nodeGroups:
  general: {instanceTypes: [m6i.large], minSize: 2, maxSize: 6}

# By EKS's name; null removes one. An add-on may also set version (default: Default) and configurationValues.
addons:
  vpc-cni: {afterNodes: false}
  kube-proxy: {afterNodes: false}
  eks-pod-identity-agent: {afterNodes: false}
  coredns: {afterNodes: true}

# For every resource.
tags: {}
providerConfig: default
# Tags each part of the network with its object's name, which AWS's console shows.
nameTags: true
# Has the API server refuse objects that were rendered with another region, zones, cidr or ipFamily.
# By default only a plain `helm template` adds this cluster-scoped policy, because Helm and Argo CD have other checks.
admissionPolicy: null
