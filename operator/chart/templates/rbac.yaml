{{- if .Values.rbac.create }}
{{- /* Not narrowed by crds.services: a kept CRD that Windlass may not list would stop it from starting. */}}
{{- $native := include "windlass.nativeCrds" . | fromJsonArray }}
{{- $known := concat $native (include "windlass.upboundCrds" . | fromJsonArray) }}
{{- /* A kind without a status is only read, by the networking controllers. */}}
{{- $reconciled := list }}
{{- range include "windlass.needsUpboundRights" . | empty | ternary $native $known }}
  {{- if hasKey ((first .spec.versions).subresources | default dict) "status" }}
    {{- $reconciled = append $reconciled . }}
  {{- end }}
{{- end }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass
  labels: {{- include "windlass.labels" . | nindent 4 }}
rules:
  {{- include "windlass.rules" (dict "crds" $reconciled "verbs" "get, list, watch, patch") }}
  {{- include "windlass.rules" (dict "crds" $reconciled "subresource" "status" "verbs" "patch") }}
  {{- include "windlass.generatedRule" (dict "root" $ "verbs" "get, list, watch, patch") }}
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # A pruned object's resource is kept while its Application has yet to apply an object that may inherit it.
  - apiGroups: [argoproj.io]
    resources: [applications]
    verbs: [list]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  {{- if not .Values.rbac.secretNamespaces }}
  {{- include "windlass.secretRule" . }}
  {{- end }}
---
{{ include "windlass.binding" (dict "root" $ "name" "windlass") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: windlass-lease
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames:
      {{- range include "windlass.shards" . | fromJsonArray }}
      - {{ .name }}
      {{- end }}
    verbs: [list, watch, update]
  # RBAC cannot limit a create by name. get shows whether a shard, perhaps a removed one, still works.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create]
---
{{ include "windlass.binding" (dict "root" $ "name" "windlass-lease" "namespace" .Release.Namespace) }}
{{- with .Values.rbac.secretNamespaces }}
{{- range append . $.Release.Namespace | uniq }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: windlass-secrets
  namespace: {{ quote . }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
rules:
  {{- include "windlass.secretRule" . }}
---
{{ include "windlass.binding" (dict "root" $ "name" "windlass-secrets" "namespace" .) }}
{{- end }}
{{- end }}
{{- end }}
