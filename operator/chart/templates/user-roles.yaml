{{- if .Values.rbac.create }}
{{- $crds := include "windlass.nativeCrds" . | fromJsonArray }}
{{- if .Values.upbound.enabled }}
  {{- $crds = concat $crds (include "windlass.upboundCrds" . | fromJsonArray) }}
{{- end }}
{{- $writable := list }}
{{- $configs := list }}
{{- range $crds }}
  {{- if and (eq .spec.scope "Namespaced") (has "managed" .spec.names.categories) }}
    {{- $writable = append $writable . }}
  {{- else if and (eq .spec.scope "Cluster") (has "windlass" .spec.names.categories) }}
    {{- $configs = append $configs . }}
  {{- end }}
{{- end }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-view
  labels: {{- include "windlass.labels" . | nindent 4 }}
    {{- if .Values.rbac.aggregate }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    {{- end }}
rules:
  {{- include "windlass.rules" (dict "crds" $crds "verbs" "get, list, watch") }}
  {{- include "windlass.generatedRule" (dict "root" $ "verbs" "get, list, watch") }}
---
# No status, whose record decides ownership, and no ProviderConfig, which can name any Secret.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-edit
  labels: {{- include "windlass.labels" . | nindent 4 }}
    {{- if .Values.rbac.aggregateWrite }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    {{- end }}
rules:
  {{- $verbs := "get, list, watch, create, update, patch, delete, deletecollection" }}
  {{- include "windlass.rules" (dict "crds" $writable "verbs" $verbs) }}
  # The generated kinds are named one by one, because "*" would include their status.
  {{- range $group, $plurals := include "windlass.generatedTypes" . | fromJson }}
  - {apiGroups: [{{ $group }}], resources: [{{ values $plurals | sortAlpha | join ", " }}], verbs: [{{ $verbs }}]}
  {{- end }}
---
# `kubectl get windlass` lists these cluster-scoped kinds too, and no RoleBinding can allow that.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-view-configs
  labels: {{- include "windlass.labels" . | nindent 4 }}
rules:
  {{- include "windlass.rules" (dict "crds" $configs "verbs" "get, list, watch") }}
{{- with .Values.rbac.configReaders }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: windlass-view-configs
  labels: {{- include "windlass.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: windlass-view-configs}
subjects:
  {{- range . }}
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: {{ quote . }}}
  {{- end }}
{{- end }}
{{- end }}
