{{- /*
Names are fixed, so Helm refuses a second release in a cluster. It would have a Lease of its own,
and work on the same objects under the same owner tag.
*/}}

{{- define "windlass.selector" -}}
app.kubernetes.io/name: windlass
{{- end }}

{{- define "windlass.labels" -}}
{{ include "windlass.selector" . }}
app.kubernetes.io/part-of: windlass
{{- end }}

{{- define "windlass.image" -}}
{{- with .Values.image }}{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}{{ end }}
{{- end }}

{{- /* A JSON list of the CRDs in the given text. */}}
{{- define "windlass.parse" -}}
{{- $crds := list }}
{{- range regexSplit "(?m)^---\\s*$" . -1 }}
  {{- with fromYaml . }}
    {{- if .Error }}{{ fail (print "cannot read a CRD: " .Error) }}{{ end }}
    {{- $crds = append $crds . }}
  {{- end }}
{{- end }}
{{- toJson $crds }}
{{- end }}

{{- define "windlass.nativeCrds" -}}
{{ include "windlass.parse" (.Subcharts.schemas.Files.Get "files/crds.yaml") }}
{{- end }}

{{- define "windlass.upboundCrds" -}}
{{ include "windlass.parse" (.Subcharts.schemas.Files.Get "files/upbound.yaml") }}
{{- end }}

{{- /* The service of a CRD. Empty for a cloud's own group, such as aws.windlass.dev. */}}
{{- define "windlass.service" -}}
{{- $labels := splitList "." .spec.group }}
{{- if or (gt (len $labels) 3) (eq (first $labels) "pkg") }}{{ first $labels }}{{ end }}
{{- end }}

{{- /* RBAC rules that give `verbs` on `crds`, or on their `subresource`: one for each group. */}}
{{- define "windlass.rules" -}}
{{- $groups := dict }}
{{- range .crds }}
  {{- $resource := list .spec.names.plural $.subresource | compact | join "/" }}
  {{- $_ := set $groups .spec.group (append (get $groups .spec.group | default list) $resource) }}
{{- end }}
{{- range $group, $resources := $groups }}
  - apiGroups: [{{ $group }}]
    resources: [{{ join ", " $resources }}]
    verbs: [{{ $.verbs }}]
{{- end }}
{{- end }}

{{- /* Binds the ServiceAccount to the role `name`: a Role in `namespace`, or else a ClusterRole. */}}
{{- define "windlass.binding" -}}
{{- $kind := empty .namespace | ternary "ClusterRole" "Role" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ .name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ .name }}}
subjects:
  - kind: ServiceAccount
    name: {{ quote .root.Values.serviceAccount.name }}
    namespace: {{ quote .root.Release.Namespace }}
{{- end }}

{{- define "windlass.secretRule" }}
  # list and watch for the Secrets that objects name, and the rest for connection Secrets and stored passwords.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch, create, update, delete]
  # For the ConfigMaps that spec.valuesFrom names.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list, watch]
{{- end }}
