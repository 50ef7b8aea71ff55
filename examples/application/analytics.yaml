# Aurora Serverless v2, with one instance that pauses while it is idle.
apiVersion: rds.aws.windlass.dev/v1beta1
kind: DBCluster
metadata: {name: orders-analytics}
spec:
  writeConnectionSecretToRef: {name: orders-analytics}
  forProvider:
    region: ap-northeast-2
    engine: aurora-postgresql
    engineVersion: "16"
    databaseName: analytics
    kmsKeyIdRef: {name: orders}
    subnetIdRefs: [{name: orders-a}, {name: orders-c}]
    securityGroupIdRefs: [{name: orders-database}]
    serverlessV2Scaling: {minCapacity: 0, maxCapacity: 2}
    instances: [{name: a, instanceClass: db.serverless}]
