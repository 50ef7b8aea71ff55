apiVersion: s3.aws.windlass.dev/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/external-name: example
  creationTimestamp: '2026-12-25T12:24:40Z'
  finalizers:
  - windlass.dev/managed
  generation: 5
  name: assets
  namespace: example
  resourceVersion: '631'
  uid: d2de44a0-96cc-45d9-817d-0ae174825925
spec:
  adoptionPolicy: Never
  deletionPolicy: Delete
  forProvider:
    region: ap-northeast-2
    tags:
      team: web
  managementPolicies:
  - Observe
  providerConfigRef:
    name: example
status:
  atProvider:
    arn: arn:aws:s3:::example
    bucketDomainName: example.s3.amazonaws.com
    bucketRegionalDomainName: example.s3.ap-northeast-2.amazonaws.com
    region: ap-northeast-2
  conditions:
  - lastTransitionTime: '2026-12-25T12:24:41Z'
    message: ''
    observedGeneration: 5
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-25T12:24:41Z'
    message: ''
    observedGeneration: 5
    reason: Available
    status: 'True'
    type: Ready
  drift:
  - desired: web
    field: tags.team
  externalName: example
  observedGeneration: 5
  reason: Available
  record:
    account: '123456789012'
    createRequestedAt: '2026-12-25T12:24:41Z'
    digest: 94f6d9036538064e
    firstSeenAt: '2026-12-25T12:24:41Z'
    id: '2026-12-25T12:24:41.115Z'
    managed:
    - tags.team
    name: example
    providerConfig: example
    region: ap-northeast-2
    stage: Established
    unapplied:
    - tags.team
