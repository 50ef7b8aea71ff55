{{- /* Renders nothing. `lookup` finds nothing under `helm template`, so there it refuses nothing. */}}
{{- range include "windlass.upboundCrds" . | fromJsonArray }}
  {{- with lookup .apiVersion .kind "" .metadata.name }}
    {{- $ours := eq (dig "metadata" "labels" "windlass.dev/served" "" .) "true" }}
    {{- if and $.Values.upbound.enabled (not $ours) }}
      {{- fail (printf "upbound.enabled: the CRD %s lacks the label windlass.dev/served=true, so it is Crossplane's, and Windlass will not overwrite it. Set upbound.enabled=false to run beside Crossplane" .metadata.name) }}
    {{- else if and $ours (not $.Values.upbound.enabled) $.Values.rbac.create }}
      {{- fail (printf "upbound.enabled: Windlass serves the CRD %s, and without the right to its objects their deletion would hang. Set upbound.enabled=true, or delete that CRD first" .metadata.name) }}
    {{- end }}
  {{- end }}
{{- end }}
