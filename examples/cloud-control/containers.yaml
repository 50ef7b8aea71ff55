# A worker on Fargate that writes invoices, with its image, its network and a file system for its output.
apiVersion: ecr.awscc.windlass.dev/v1alpha1
kind: Repository
metadata: {name: invoices}
spec:
  forProvider:
    region: ap-northeast-2
    imageScanningConfiguration: {scanOnPush: true}
    lifecyclePolicy:
      lifecyclePolicyText: |
        {"rules": [{"rulePriority": 1, "action": {"type": "expire"},
          "selection": {"tagStatus": "untagged", "countType": "sinceImagePushed", "countUnit": "days", "countNumber": 14}}]}
---
# For a build system that cannot assume a role. Cloud Control has no type for its access key.
apiVersion: iam.awscc.windlass.dev/v1alpha1
kind: User
metadata: {name: invoices-build}
spec:
  forProvider:
    policies:
      - policyName: push
        policyDocument:
          Version: "2012-10-17"
          Statement:
            - {Effect: Allow, Action: "ecr:GetAuthorizationToken", Resource: "*"}
            - Effect: Allow
              Action: ["ecr:BatchCheckLayerAvailability", "ecr:BatchGetImage", "ecr:CompleteLayerUpload", "ecr:InitiateLayerUpload",
                "ecr:PutImage", "ecr:UploadLayerPart"]
              Resource: "arn:aws:ecr:ap-northeast-2:*:repository/invoices"
---
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: VPC
metadata: {name: shop}
spec:
  forProvider: {region: ap-northeast-2, cidrBlock: 10.9.0.0/16}
---
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: Subnet
metadata: {name: shop}
spec:
  forProvider: {region: ap-northeast-2, vpcIdRef: {name: shop}, availabilityZone: ap-northeast-2a, cidrBlock: 10.9.0.0/24}
---
# It declares no routes, because the endpoint adds its own.
apiVersion: ec2.aws.windlass.dev/v1beta1
kind: RouteTable
metadata: {name: shop}
spec:
  forProvider: {region: ap-northeast-2, vpcIdRef: {name: shop}, subnetIdRefs: [{name: shop}]}
---
apiVersion: ec2.awscc.windlass.dev/v1alpha1
kind: VPCEndpoint
metadata: {name: dynamodb}
spec:
  forProvider:
    region: ap-northeast-2
    vpcIdRef: {name: shop}
    vpcEndpointType: Gateway
    serviceName: com.amazonaws.ap-northeast-2.dynamodb
    routeTableIdRefs: [{name: shop}]
---
# To mount it, add an AWS::EFS::MountTarget in the subnet.
apiVersion: efs.awscc.windlass.dev/v1alpha1
kind: FileSystem
metadata: {name: invoices}
spec:
  forProvider:
    region: ap-northeast-2
    encrypted: true
    lifecyclePolicies: [{transitionToIA: AFTER_30_DAYS}]
    tags: {Name: invoices}
---
apiVersion: iam.aws.windlass.dev/v1beta1
kind: Role
metadata: {name: invoices-execution}
spec:
  forProvider:
    trust: {services: [ecs-tasks.amazonaws.com]}
    inlinePolicies:
      - name: pull
        policy: |
          {"Version": "2012-10-17", "Statement": [
            {"Effect": "Allow", "Action": "ecr:GetAuthorizationToken", "Resource": "*"},
            {"Effect": "Allow", "Action": ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"],
             "Resource": "arn:aws:ecr:ap-northeast-2:*:repository/invoices"}]}
---
apiVersion: ecs.awscc.windlass.dev/v1alpha1
kind: Cluster
metadata: {name: shop}
spec: {forProvider: {region: ap-northeast-2}}
---
# AWS cannot edit a task definition. For a new revision, add an object with another name and point the service at it.
apiVersion: ecs.awscc.windlass.dev/v1alpha1
kind: TaskDefinition
metadata: {name: invoices-1}
spec:
  valuesFrom:
    - {to: "containerDefinitions[0].image", from: {kind: Repository.ecr, name: invoices, field: repositoryUri}}
  forProvider:
    region: ap-northeast-2
    family: invoices
    requiresCompatibilities: [FARGATE]
    networkMode: awsvpc
    cpu: "256"
    memory: "512"
    executionRoleArnRef: {name: invoices-execution}
    containerDefinitions: [{name: worker, essential: true}]
---
apiVersion: ecs.awscc.windlass.dev/v1alpha1
kind: Service
metadata: {name: invoices}
spec:
  valuesFrom:
    - {to: cluster, from: {kind: Cluster.ecs, name: shop, field: clusterName}}
    - {to: taskDefinition, from: {kind: TaskDefinition.ecs, name: invoices-1, field: taskDefinitionArn}}
  forProvider:
    region: ap-northeast-2
    launchType: FARGATE
    desiredCount: 0 # raise it once the repository has an image, and the subnet a way to reach ECR
    networkConfiguration:
      awsvpcConfiguration:
        subnetRefs: [{name: shop}]
