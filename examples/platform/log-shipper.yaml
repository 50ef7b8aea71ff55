# A workload's access to AWS through IRSA: one service account may write to one bucket.
apiVersion: s3.aws.windlass.dev/v1beta1
kind: Bucket
metadata: {name: prod-logs} # bucket names are global, so choose your own
spec:
  forProvider:
    region: ap-northeast-2
---
apiVersion: iam.aws.windlass.dev/v1beta1
kind: Policy
metadata: {name: prod-write-logs}
spec:
  forProvider:
    arnRefs:
      logs: {kind: Bucket, name: prod-logs}
    policy: |
      {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:PutObject", "Resource": "$(logs)/pods/*"}]}
---
# Annotate the service account with eks.amazonaws.com/role-arn: arn:aws:iam::ACCOUNT:role/prod-log-shipper
apiVersion: iam.aws.windlass.dev/v1beta1
kind: Role
metadata: {name: prod-log-shipper}
spec:
  forProvider:
    trust:
      serviceAccounts: [{providerRef: {name: prod}, namespace: logging, name: shipper}]
    policyArnRefs: [{name: prod-write-logs}]
