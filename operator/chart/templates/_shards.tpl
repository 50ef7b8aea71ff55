{{- /*
A JSON list of the shards, the default one first. `name` is that of the Deployment and of the Lease.
The default Deployment selects by app.kubernetes.io/name alone, and a selector cannot be changed, so
the pods of the others have another value there.
*/}}
{{- define "windlass.shards" -}}
{{- $shards := list (dict "shard" "default" "name" "windlass" "selector" (include "windlass.selector" . | fromYaml)) }}
{{- range .Values.shards }}
  {{- if eq . "default" }}{{ fail "shards must not include default, which always runs" }}{{ end }}
  {{- if not $.Values.leaderElection }}
    {{- fail "shards need leaderElection: a shard's Lease is how the others know that it still works" }}
  {{- end }}
  {{- $selector := dict "app.kubernetes.io/name" "windlass-shard" "windlass.dev/shard" . }}
  {{- $shards = append $shards (dict "shard" . "name" (print "windlass-" .) "selector" $selector) }}
{{- end }}
{{- toJson $shards }}
{{- end }}

{{- /* The values of app.kubernetes.io/name on the pods of all shards. */}}
{{- define "windlass.podNames" -}}
[windlass, windlass-shard]
{{- end }}
