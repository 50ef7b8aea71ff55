# Put in your account's id: each Queue shows its URL in status.atProvider.url. No other program may read these queues.
# The credentials need what `windlass iam-policy --service drift-events` prints.
apiVersion: aws.windlass.dev/v1beta1
kind: ProviderConfig
metadata:
  name: default
spec:
  credentials:
    source: Secret
    secretRef: {namespace: windlass-system, name: aws-secret, key: creds}
  events:
    queueURLs:
      - https://sqs.ap-northeast-2.amazonaws.com/111122223333/windlass-events
      - https://sqs.us-east-1.amazonaws.com/111122223333/windlass-global-events
