{{- /* Stops an upgrade that the running cluster cannot follow, before any object changes. `helm template` sees no cluster. */}}
{{- $cluster := lookup "eks.aws.windlass.dev/v1beta1" "Cluster" .Release.Namespace .Release.Name }}
{{- if dig "status" "atProvider" "arn" "" $cluster }}
{{- $live := $cluster.spec.forProvider }}

{{- $zones := list }}
{{- range dig "vpcConfig" "subnetIdRefs" list $live }}
  {{- $zones = append $zones (trimPrefix (printf "%s-private-" $.Release.Name) .name) }}
{{- end }}
{{- /* The order counts too: it fixes the subnets' ranges and the NAT gateway's zone. An edit that EKS has refused may be undone. */}}
{{- $isRefused := false }}
{{- range dig "status" "drift" list $cluster }}
  {{- $isRefused = or $isRefused (eq .field "vpcConfig.subnetIds") }}
{{- end }}
{{- if and (ne (join "," $zones) (join "," .Values.zones)) (not $isRefused) }}
  {{- fail (printf "zones: EKS keeps a cluster in the zones that it was created in. Leave them %v, and put a new one in addedZones instead" $zones) }}
{{- end }}

{{- if and (dig "encryptionConfig" "keyArnRef" "" $live) (not .Values.createKmsKey) }}
  {{- fail "createKmsKey: the cluster cannot be read without its key. Leave it true" }}
{{- end }}
{{- if and (dig "encryptionConfig" "keyArn" "" $live) .Values.createKmsKey }}
  {{- fail "createKmsKey: EKS cannot change a cluster's key. Keep kmsKeyArn" }}
{{- end }}

{{- $family := dig "kubernetesNetworkConfig" "ipFamily" "ipv4" $live }}
{{- if ne $family (.Values.ipFamily | default "ipv4") }}
  {{- fail (printf "ipFamily: EKS cannot change it. Leave it %s" $family) }}
{{- end }}

{{- if and (dig "autoMode" "enabled" false $live) (not (kindIs "bool" .Values.autoMode)) }}
  {{- fail "autoMode: the cluster runs in Auto Mode, which needs its roles. Set it to true, or to false to turn it off" }}
{{- end }}
{{- end }}
