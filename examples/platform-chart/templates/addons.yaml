{{- range $key, $addon := .Values.addons }}
{{ include "platform.object" (list $ "eks" "Addon" $key) }}
  {{- if and $addon.afterNodes $.Values.nodeGroups }}
  dependsOn:
    {{- range $group, $_ := $.Values.nodeGroups }}
    - {kind: NodeGroup, name: {{ $.Release.Name }}-{{ $group }}}
    {{- end }}
  {{- end }}
  {{ include "platform.regional" $ }}
    clusterNameRef: {name: {{ quote $.Release.Name }}}
    addonName: {{ $key }}
    addonVersion: {{ $addon.version | default "Default" | quote }}
    configurationValues: {{ toJson ($addon.configurationValues | default dict) }}
    resolveConflictsOnCreate: OVERWRITE
    resolveConflictsOnUpdate: OVERWRITE
{{- end }}
