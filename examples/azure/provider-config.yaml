# The Secret's key holds JSON with tenantId, clientId and clientSecret. docs/azure.md has the other ways.
apiVersion: azure.windlass.dev/v1beta1
kind: ProviderConfig
metadata:
  name: default
spec:
  credentials:
    source: Secret
    secretRef: {namespace: windlass-system, name: azure-secret, key: creds}
