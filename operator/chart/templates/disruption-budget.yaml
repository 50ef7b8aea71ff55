{{- if and .Values.podDisruptionBudget.enabled (gt (int .Values.replicas) 1) }}
{{- range include "windlass.shards" . | fromJsonArray }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ .name }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  # Pods that cannot start must not hold up a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- toYaml .selector | nindent 6 }}
{{- end }}
{{- end }}
