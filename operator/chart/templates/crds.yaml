{{- /* Templates, because Helm never upgrades what is in a chart's crds/ folder. */}}
{{- $crds := include "windlass.nativeCrds" . | fromJsonArray }}
{{- $services := list }}
{{- range $crds }}
  {{- $services = append $services (include "windlass.service" .) | compact | uniq | sortAlpha }}
{{- end }}
{{- range .Values.crds.services }}
  {{- if not (has . $services) }}
    {{- fail (printf "crds.services: there is no service %q. Choose from: %s" . (join ", " $services)) }}
  {{- end }}
{{- end }}
{{- $wanted := .Values.crds.services | default $services }}
{{- if .Values.rbac.installCrds }}{{ $wanted = append $wanted "pkg" }}{{ end }}
{{- /* A cloud's ProviderConfig is installed only with one of its services. The generated kinds use AWS's. */}}
{{- $groups := list }}
{{- if or .Values.crds.types (has "pkg" $wanted) }}{{ $groups = list "aws.windlass.dev" }}{{ end }}
{{- range $crds }}
  {{- if has (include "windlass.service" .) $wanted }}
    {{- $groups = concat $groups (list .spec.group (splitList "." .spec.group | rest | join ".")) }}
  {{- end }}
{{- end }}
{{- range $crds }}
  {{- if not (has .spec.group $groups) }}{{ $crds = without $crds . }}{{ end }}
{{- end }}
{{- if .Values.upbound.enabled }}
  {{- $crds = concat $crds (include "windlass.upboundCrds" . | fromJsonArray) }}
{{- end }}
{{- $chosen := append $wanted "" }}
{{- /* Helm compresses a release into one Secret. As JSON, a CRD is short enough for gzip to see what it shares with the last. */}}
{{- $keep := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Prune=false,Delete=false" }}
{{- range $crds }}
{{- if and $.Values.crds.install (has (include "windlass.service" .) $chosen) }}
---
{{ merge . (dict "metadata" (dict "annotations" $keep)) | toJson }}
{{- end }}
{{- end }}
