# Two public and two private subnets, with one NAT gateway. The private subnets have IPv6 too.
# docs/platform.md is the guide to this folder.
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: VPC
metadata: {name: prod}
spec:
  forProvider:
    region: ap-northeast-2
    cidrBlock: 10.0.0.0/16
    amazonProvidedIpv6CidrBlock: true
    enableDnsHostnames: true # the cluster's private endpoint needs it
---
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: Subnet
metadata: {name: public-a}
spec:
  forProvider:
    region: ap-northeast-2
    vpcIdRef: {name: prod}
    availabilityZone: ap-northeast-2a
    cidrBlock: 10.0.0.0/24
    tags: {kubernetes.io/role/elb: "1"}
---
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: Subnet
metadata: {name: public-c}
spec:
  forProvider:
    region: ap-northeast-2
    vpcIdRef: {name: prod}
    availabilityZone: ap-northeast-2c
    cidrBlock: 10.0.1.0/24
    tags: {kubernetes.io/role/elb: "1"}
---
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: Subnet
metadata: {name: private-a, labels: {tier: private}}
spec:
  forProvider:
    region: ap-northeast-2
    vpcIdRef: {name: prod}
    availabilityZone: ap-northeast-2a
    cidrBlock: 10.0.32.0/19
    ipv6CidrBlockIndex: 16 # the /64 with this number in the range that AWS gives the VPC
    tags: {kubernetes.io/role/internal-elb: "1", karpenter.sh/discovery: prod}
---
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: Subnet
metadata: {name: private-c, labels: {tier: private}}
spec:
  forProvider:
    region: ap-northeast-2
    vpcIdRef: {name: prod}
    availabilityZone: ap-northeast-2c
    cidrBlock: 10.0.64.0/19
    ipv6CidrBlockIndex: 17
    tags: {kubernetes.io/role/internal-elb: "1", karpenter.sh/discovery: prod}
---
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: InternetGateway
metadata: {name: prod}
spec:
  forProvider:
    region: ap-northeast-2
    vpcIdRef: {name: prod}
---
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: RouteTable
metadata: {name: public}
spec:
  forProvider:
    region: ap-northeast-2
    vpcIdRef: {name: prod}
    subnetIdRefs: [{name: public-a}, {name: public-c}]
    routes:
      - {destination: 0.0.0.0/0, targetRef: {kind: InternetGateway, name: prod}}
---
# Its address goes with it. To keep one, give allocationId.
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: NATGateway
metadata: {name: prod}
spec:
  dependsOn: [{kind: RouteTable, name: public}]
  forProvider:
    region: ap-northeast-2
    subnetIdRef: {name: public-a}
---
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: EgressOnlyInternetGateway
metadata: {name: prod}
spec:
  forProvider:
    region: ap-northeast-2
    vpcIdRef: {name: prod}
---
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: RouteTable
metadata: {name: private}
spec:
  forProvider:
    region: ap-northeast-2
    vpcIdRef: {name: prod}
    subnetIdSelector: {matchLabels: {tier: private}, count: 2} # waits until exactly two match
    routes:
      - {destination: 0.0.0.0/0, targetRef: {kind: NATGateway, name: prod}}
      - {destination: "::/0", targetRef: {kind: EgressOnlyInternetGateway, name: prod}}
