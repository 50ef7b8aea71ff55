{{- $name := .Release.Name }}
{{- if .Values.nodeGroups }}
{{ include "platform.object" (list $ "iam" "Role" "nodes") }}
  forProvider:
    tags: {{ toJson (.Values.tags | default dict) }}
    trust: {services: [ec2.amazonaws.com]}
    awsManagedPolicies: [AmazonEKSWorkerNodePolicy, AmazonEKS_CNI_Policy, AmazonEC2ContainerRegistryPullOnly]
{{- end }}

{{- range $key, $group := .Values.nodeGroups }}
{{ include "platform.object" (list $ "eks" "NodeGroup" $key) }}
  dependsOn:
    {{- range $.Values.zones }}
    - {kind: RouteTable, name: {{ $name }}-private-{{ . }}}
    {{- end }}
  {{ include "platform.regional" $ }}
    clusterNameRef: {name: {{ quote $name }}}
    nodeRoleArnRef: {name: {{ $name }}-nodes}
    {{- include "platform.privateSubnets" $ | nindent 4 }}
    version: {{ $group.version | default $.Values.kubernetesVersion | quote }}
    amiType: {{ $group.amiType | default "AL2023_x86_64_STANDARD" | quote }}
    capacityType: {{ $group.capacityType | default "ON_DEMAND" }}
    instanceTypes: {{ toJson $group.instanceTypes }}
    labels: {{ toJson ($group.labels | default dict) }}
    taints: {{ toJson ($group.taints | default list) }}
    scalingConfig: {minSize: {{ $group.minSize }}, maxSize: {{ $group.maxSize }}}
{{- end }}
