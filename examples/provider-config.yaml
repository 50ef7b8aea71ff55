# The Secret's key holds an AWS credentials file. docs/provider-config.md lists the other fields.
apiVersion: aws.windlass.dev/v1beta1
kind: ProviderConfig
metadata:
  name: default
spec:
  credentials:
    source: Secret
    secretRef: {namespace: windlass-system, name: aws-secret, key: creds}
