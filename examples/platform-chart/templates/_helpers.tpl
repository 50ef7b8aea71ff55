{{- /* `helm upgrade --reuse-values` does not read a newer chart's defaults, so every optional value may be missing. */}}

{{- /* Opens an object, down into its spec. Takes the root, the service, the kind, and what follows the release's name. */}}
{{- define "platform.object" -}}
{{- $root := index . 0 -}}
---
apiVersion: {{ index . 1 }}.aws.windlass.dev/v1beta1
kind: {{ index . 2 }}
metadata:
  name: {{ prepend (slice . 3) $root.Release.Name | join "-" | quote }}
  {{- if include "platform.hasAdmissionPolicy" $root }}
  labels: {platform.windlass.dev/release: {{ quote $root.Release.Name }}}
  annotations: {platform.windlass.dev/fixed-values: {{ include "platform.fixedValues" $root | quote }}}
  {{- end }}
spec:
  providerConfigRef: {name: {{ quote $root.Values.providerConfig }}}
{{- end }}

{{- /* Opens forProvider for a regional kind. */}}
{{- define "platform.regional" -}}
  forProvider:
    region: {{ .Values.region }}
    tags: {{ toJson (.Values.tags | default dict) }}
{{- end }}

{{- /* Opens a part of the network, down into forProvider. Takes the root, the kind, its own tags, and what follows the release's name. */}}
{{- define "platform.network" -}}
{{- $root := index . 0 -}}
{{- $tags := merge (dict) (index . 2) ($root.Values.tags | default dict) -}}
{{- if and (ne (toString $root.Values.nameTags) "false") (not (hasKey $tags "Name")) -}}
  {{- $_ := set $tags "Name" (prepend (slice . 3) $root.Release.Name | join "-") -}}
{{- end -}}
{{ include "platform.object" (concat (list $root "ec2" (index . 1)) (slice . 3)) }}
  forProvider:
    region: {{ $root.Values.region }}
    tags: {{ toJson $tags }}
{{- end }}

{{- /* Takes the root and a list of zones. */}}
{{- define "platform.privateSubnets" -}}
subnetIdRefs:
{{- range index . 1 }}
  - name: {{ (index $ 0).Release.Name }}-private-{{ . }}
{{- end }}
{{- end }}

{{- /* As JSON, each zone with the number that its subnets' ranges are made from. */}}
{{- define "platform.zoneNumbers" -}}
{{- $numbers := dict }}
{{- range $number, $zone := .Values.zones }}
  {{- $_ := set $numbers $zone $number }}
{{- end }}
{{- range $zone, $number := .Values.addedZones }}
  {{- if hasKey $numbers $zone }}
    {{- fail (printf "addedZones: %s is in zones already" $zone) }}
  {{- end }}
  {{- range $other, $taken := $numbers }}
    {{- if eq (int $number) (int $taken) }}
      {{- fail (printf "addedZones: %s cannot have the number %d, which %s has" $zone (int $number) $other) }}
    {{- end }}
  {{- end }}
  {{- $_ := set $numbers $zone $number }}
{{- end }}
{{- toJson $numbers }}
{{- end }}

{{- /* Takes the root, public or private, and the chart's own routes for such a table. */}}
{{- define "platform.routes" -}}
{{- $routes := index . 2 -}}
{{- range get ((index . 0).Values.routes | default dict) (index . 1) | default list }}
  {{- $extra := . }}
  {{- range $routes }}
    {{- if eq .destination $extra.destination }}
      {{- fail (printf "routes.%s: the table has a route for %s already" (index $ 1) .destination) }}
    {{- end }}
  {{- end }}
  {{- $routes = append $routes $extra }}
{{- end -}}
routes: {{ toJson $routes }}
{{- end }}

{{- /* Not empty if the cluster's pods and Services have IPv6 addresses. */}}
{{- define "platform.isIpv6Cluster" -}}
{{- if eq (toString .Values.ipFamily) "ipv6" }}true{{ end }}
{{- end }}

{{- /* Not empty if admission-policy.yaml is rendered. Of the ways to render the chart, only a plain `helm template` knows no CRDs. */}}
{{- define "platform.hasAdmissionPolicy" -}}
{{- if kindIs "bool" .Values.admissionPolicy }}
  {{- if .Values.admissionPolicy }}true{{ end }}
{{- else if not (.Capabilities.APIVersions.Has "eks.aws.windlass.dev/v1beta1") }}true{{ end }}
{{- end }}

{{- /* The values that cannot change, as admission-policy.yaml spells those of the ConfigMap. */}}
{{- define "platform.fixedValues" -}}
region={{ .Values.region }} zones={{ join "," .Values.zones }} cidr={{ .Values.cidr }} ipFamily={{ .Values.ipFamily | default "ipv4" }}
{{- end }}
