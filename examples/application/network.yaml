# Two private subnets for the database. If you have a cluster, refer to its subnets instead.
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: VPC
metadata: {name: orders}
spec:
  forProvider: {region: ap-northeast-2, cidrBlock: 10.8.0.0/16}
---
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: Subnet
metadata: {name: orders-a}
spec:
  forProvider:
    region: ap-northeast-2
    vpcIdRef: {name: orders}
    availabilityZone: ap-northeast-2a
    cidrBlock: 10.8.0.0/24
---
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: Subnet
metadata: {name: orders-c}
spec:
  forProvider:
    region: ap-northeast-2
    vpcIdRef: {name: orders}
    availabilityZone: ap-northeast-2c
    cidrBlock: 10.8.1.0/24
---
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: SecurityGroup
metadata: {name: orders-database}
spec:
  forProvider:
    region: ap-northeast-2
    vpcIdRef: {name: orders}
    description: PostgreSQL from within the VPC
    ingress:
      - {protocol: tcp, fromPort: 5432, toPort: 5432, cidrBlocks: [10.8.0.0/16]}
