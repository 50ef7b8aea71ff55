{{- /*
Argo CD renders the chart as for an install, and without `lookup`, so checks.yaml does nothing there. It applies this
ConfigMap first. The API server refuses a change to it, and that ends the sync before a route or a gateway is removed.
admission-policy.yaml compares the other objects with it.
*/}}
{{- if or (include "platform.hasAdmissionPolicy" $) (and .Release.IsInstall (.Capabilities.APIVersions.Has "eks.aws.windlass.dev/v1beta1")) }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-fixed-values
  annotations: {argocd.argoproj.io/sync-wave: "-1"}
immutable: true
data:
  region: {{ quote .Values.region }}
  zones: {{ join "," .Values.zones | quote }}
  cidr: {{ quote .Values.cidr }}
  ipFamily: {{ .Values.ipFamily | default "ipv4" | quote }}
{{- end }}
