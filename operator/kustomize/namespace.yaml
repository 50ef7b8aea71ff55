apiVersion: v1
kind: Namespace
metadata:
  name: windlass-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
