# One key encrypts all of the application's data. docs/application.md is the guide to this folder.
apiVersion: kms.aws.windlass.dev/v1beta1
kind: Key
metadata: {name: orders}
spec:
  forProvider:
    region: ap-northeast-2
    aliases: [alias/orders]
    enableRotation: true
---
apiVersion: s3.aws.windlass.dev/v1beta1
kind: Bucket
metadata: {name: orders-invoices}
spec:
  forProvider:
    region: ap-northeast-2
    encryption: {sseAlgorithm: "aws:kms", kmsKeyIdRef: {name: orders}}
---
apiVersion: rds.aws.windlass.dev/v1beta1
kind: DBInstance
metadata: {name: orders}
spec:
  writeConnectionSecretToRef: {name: orders-database} # the application reads its address and password here
  forProvider:
    region: ap-northeast-2
    engine: postgres
    engineVersion: "17"
    instanceClass: db.t4g.micro
    allocatedStorage: 20
    databaseName: orders
    username: orders
    kmsKeyIdRef: {name: orders}
    subnetIdRefs: [{name: orders-a}, {name: orders-c}]
    securityGroupIdRefs: [{name: orders-database}]
    parameters: {log_min_duration_statement: "500"}
---
# A copy of the connection Secret, for programs that run outside the cluster.
apiVersion: secretsmanager.aws.windlass.dev/v1beta1
kind: Secret
metadata: {name: orders-database}
spec:
  forProvider:
    region: ap-northeast-2
    kmsKeyIdRef: {name: orders}
    valueFrom: {secretRef: {name: orders-database}}
