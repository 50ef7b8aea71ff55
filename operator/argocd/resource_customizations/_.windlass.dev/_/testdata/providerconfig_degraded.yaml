apiVersion: aws.windlass.dev/v1beta1
kind: ProviderConfig
metadata:
  creationTimestamp: '2026-12-25T12:24:40Z'
  finalizers:
  - windlass.dev/in-use
  generation: 1
  name: example
  resourceVersion: '636'
  uid: d703380a-2adc-408a-8cb6-779e3ada3e93
spec:
  credentials:
    secretRef:
      key: creds
      name: aws
      namespace: example
    source: Secret
status:
  conditions:
  - lastTransitionTime: '2026-12-25T12:24:41Z'
    message: 'key creds of Secret example/aws is not an AWS credentials file:
      it is one unbroken word, so perhaps a bare key, or base64 applied twice. It
      needs the lines [default], aws_access_key_id = ... and aws_secret_access_key
      = ...'
    observedGeneration: 1
    reason: ReconcileError
    status: 'False'
    type: Synced
  - lastTransitionTime: '2026-12-25T12:24:41Z'
    message: 'key creds of Secret example/aws is not an AWS credentials file:
      it is one unbroken word, so perhaps a bare key, or base64 applied twice. It
      needs the lines [default], aws_access_key_id = ... and aws_secret_access_key
      = ...'
    observedGeneration: 1
    reason: Unavailable
    status: 'False'
    type: Ready
  - lastTransitionTime: '2026-12-25T12:24:41Z'
    message: 'key creds of Secret example/aws is not an AWS credentials file:
      it is one unbroken word, so perhaps a bare key, or base64 applied twice. It
      needs the lines [default], aws_access_key_id = ... and aws_secret_access_key
      = ...'
    observedGeneration: 1
    reason: InvalidCredentials
    status: 'True'
    type: Stalled
  observedGeneration: 1
  reason: InvalidCredentials
  users: 1
