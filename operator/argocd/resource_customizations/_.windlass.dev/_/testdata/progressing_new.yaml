apiVersion: s3.aws.windlass.dev/v1beta1
kind: Bucket
metadata:
  creationTimestamp: '2026-12-25T12:24:40Z'
  generation: 1
  name: assets
  namespace: example
  resourceVersion: '611'
  uid: d2de44a0-96cc-45d9-817d-0ae174825925
spec:
  adoptionPolicy: Never
  deletionPolicy: Delete
  dependsOn:
  - kind: Bucket
    name: logs
  forProvider:
    region: ap-northeast-2
  managementPolicies:
  - '*'
  providerConfigRef:
    name: example
status:
  observedGeneration: -1
