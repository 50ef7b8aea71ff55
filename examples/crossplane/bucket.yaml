# Crossplane's own kinds. They need the CRDs of `windlass crds --upbound`.
apiVersion: aws.upbound.io/v1beta1
kind: ProviderConfig
metadata: {name: default}
spec:
  credentials:
    source: Secret
    secretRef: {namespace: windlass-system, name: aws-secret, key: creds}
---
apiVersion: s3.aws.upbound.io/v1beta1
kind: Bucket
metadata: {name: from-crossplane}
spec:
  forProvider: {region: ap-northeast-2, tags: {team: web, Team: Web}}
  providerConfigRef: {name: default}
