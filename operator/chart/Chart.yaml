apiVersion: v2
name: windlass
description: A cloud control plane for Kubernetes
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [aws, crossplane, gitops]
dependencies:
  - {name: schemas, version: 0.1.0}
