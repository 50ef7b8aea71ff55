{{- $labels := include "windlass.labels" . | fromYaml }}
{{- if .Values.podMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: windlass
  namespace: {{ quote .Release.Namespace }}
  labels: {{- merge dict (.Values.podMonitor.labels | default dict) $labels | toYaml | nindent 4 }}
spec:
  jobLabel: app.kubernetes.io/part-of
  selector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: {{ include "windlass.podNames" . }}}
  podMetricsEndpoints:
    - {port: http, path: /metrics, interval: {{ .Values.podMonitor.interval }}}
{{- end }}
{{- if .Values.prometheusRule.enabled }}
{{- $alerts := .Files.Get "files/alerts.yaml" | fromYaml }}
{{- /* A shard with no pod has no series, so the rule must name it to miss it. */}}
{{- range $rule := (first $alerts.groups).rules }}
  {{- if eq $rule.alert "WindlassNoLeader" }}
    {{- range $.Values.shards }}
      {{- $_ := set $rule "expr" (printf "%s  or absent(windlass_leader{shard=%q})\n" $rule.expr .) }}
    {{- end }}
  {{- end }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: windlass
  namespace: {{ quote .Release.Namespace }}
  labels: {{- merge dict (.Values.prometheusRule.labels | default dict) $labels | toYaml | nindent 4 }}
spec: {{- toYaml $alerts | nindent 2 }}
{{- end }}
