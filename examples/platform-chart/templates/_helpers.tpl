{{- /* Opens an object, down into its spec. Takes the root, the service, the kind, and what follows the release's name. */}}
{{- define "platform.object" -}}
{{- $root := index . 0 -}}
---
apiVersion: {{ index . 1 }}.aws.windlass.dev/v1beta1
kind: {{ index . 2 }}
metadata:
  name: {{ prepend (slice . 3) $root.Release.Name | join "-" | quote }}
spec:
  providerConfigRef: {name: {{ quote $root.Values.providerConfig }}}
{{- end }}

{{- /* Opens forProvider for a regional kind. */}}
{{- define "platform.regional" -}}
  forProvider:
    region: {{ .Values.region }}
    tags: {{ toJson (.Values.tags | default dict) }}
{{- end }}

{{- define "platform.privateSubnets" -}}
subnetIdRefs:
{{- range .Values.zones }}
  - name: {{ $.Release.Name }}-private-{{ . }}
{{- end }}
{{- end }}
