apiVersion: s3.aws.windlass.dev/v1beta1
kind: Bucket
metadata:
  creationTimestamp: '2026-12-25T12:24:40Z'
  finalizers:
  - windlass.dev/managed
  generation: 1
  name: assets
  namespace: example
  resourceVersion: '616'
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
  conditions:
  - lastTransitionTime: '2026-12-25T12:24:40Z'
    message: 'spec.dependsOn: Bucket logs does not exist in namespace example.
      Create it, or correct the reference'
    observedGeneration: 1
    reason: ReconcilePending
    status: Unknown
    type: Synced
  - lastTransitionTime: '2026-12-25T12:24:40Z'
    message: 'spec.dependsOn: Bucket logs does not exist in namespace example.
      Create it, or correct the reference'
    observedGeneration: 1
    reason: Unavailable
    status: 'False'
    type: Ready
  - lastTransitionTime: '2026-12-25T12:24:40Z'
    message: 'spec.dependsOn: Bucket logs does not exist in namespace example.
      Create it, or correct the reference'
    observedGeneration: 1
    reason: ReferenceNotFound
    status: 'True'
    type: Reconciling
  externalName: assets
  observedGeneration: 1
  reason: ReferenceNotFound
