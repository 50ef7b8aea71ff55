# ACM issues the certificate only once the parent domain delegates to this zone's name servers.
apiVersion: route53.aws.windlass.dev/v1beta1
kind: Zone
metadata: {name: orders}
spec:
  forProvider: {name: orders.example.org}
---
apiVersion: acm.aws.windlass.dev/v1beta1
kind: Certificate
metadata: {name: orders}
spec:
  forProvider:
    region: ap-northeast-2
    domainNames: [orders.example.org, "*.orders.example.org"]
    validation: {zoneIdRef: {name: orders}}
