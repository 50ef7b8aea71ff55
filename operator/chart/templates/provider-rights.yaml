{{- if .Values.rbac.installCrds }}
{{- /* Argo CD applies the policy before the right, and prunes it after the right. */}}
{{- $first := dict "argocd.argoproj.io/sync-wave" "-1" }}
{{ include "windlass.crdPolicy" (dict "root" $ "value" "rbac.installCrds" "name" "windlass-providers" "account" .Values.serviceAccount.name "onlyOwn" true "annotations" $first) }}
{{- if .Values.rbac.create }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-providers
  labels: {{- include "windlass.labels" . | nindent 4 }}
rules:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [create, patch, delete]
---
{{ include "windlass.binding" (dict "root" $ "name" "windlass-providers") }}
{{- end }}
{{- end }}
