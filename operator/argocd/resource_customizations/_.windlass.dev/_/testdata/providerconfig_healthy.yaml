apiVersion: aws.windlass.dev/v1beta1
kind: ProviderConfig
metadata:
  creationTimestamp: '2026-12-25T12:24:40Z'
  finalizers:
  - windlass.dev/in-use
  generation: 1
  name: example
  resourceVersion: '615'
  uid: d703380a-2adc-408a-8cb6-779e3ada3e93
spec:
  credentials:
    secretRef:
      key: creds
      name: aws
      namespace: example
    source: Secret
status:
  account: '123456789012'
  conditions:
  - lastTransitionTime: '2026-12-25T12:24:40Z'
    message: ''
    observedGeneration: 1
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-25T12:24:40Z'
    message: ''
    observedGeneration: 1
    reason: Available
    status: 'True'
    type: Ready
  observedGeneration: 1
  reason: Available
  users: 1
